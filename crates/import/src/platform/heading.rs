//! What a file says about one column, in terms that hold for every platform.

use domain::names::shorten;
use foldhash::HashMap;

use super::redcap::Occasion;
use crate::spelling::{NO, UNTICKED, is_placeholder, key, numbers, tidy};

/// How many separators, from the end of a text, are tried as the end of its question. It bounds the
/// work on a long text.
const MAX_STEM_CANDIDATES: usize = 16;
/// The length of a question text that is made up from its options.
const MAX_MADE_UP_TITLE_CHARS: usize = 120;

/// What the file says about one column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    /// Its header, made unique. A definition finds the column by it.
    pub(crate) name: String,
    /// Whether the header is a filler such as "Column 2", under a question that starts further
    /// left.
    pub(crate) is_unnamed: bool,
    pub(crate) role: ColumnRole,
    /// The question, if the column is a whole question.
    pub(crate) title: Title,
    /// The question or grid that the column is part of.
    pub(crate) block: Option<ColumnBlock>,
    /// In a REDCap project, the event and the repeat that it belongs to.
    pub(crate) occasion: Occasion,
    /// The option or grid row that the column stands for.
    pub(crate) part: String,
    pub(crate) entry: EntryMode,
    /// The options, where the file or a `.qsf` lists them.
    pub(crate) labels: Vec<ValueLabel>,
    /// Whether `labels` is known to cover every cell, so that there are no write-ins.
    pub(crate) lists_every_option: bool,
    /// The one value that counts as a tick.
    pub(crate) ticked: Option<String>,
    /// The grid that the question is a row of, if that grid has several columns per row.
    pub(crate) grid: Option<String>,
    /// The values that stand for an empty cell.
    pub(crate) blanks: Vec<String>,
    pub(crate) stored_as: StoredAs,
}

/// A question's code and text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Title {
    /// The platform's own name for it.
    pub(crate) code: Option<String>,
    pub(crate) text: String,
}

/// Columns that belong together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ColumnBlock {
    /// Shared by the columns of this block, and by no others.
    pub(crate) key: String,
    pub(crate) title: Title,
}

/// An option that the file lists.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ValueLabel {
    /// The value that a cell holds when this option was chosen.
    pub(crate) cell: String,
    pub(crate) text: String,
    pub(crate) is_missing: bool,
}

/// What a column is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ColumnRole {
    #[default]
    Answer,
    Id,
    Started,
    Submitted,
    /// The seconds that the response took.
    Duration,
    Completed,
    LastSeen,
    /// A weight that the file declares as such.
    Weight,
    Identifier,
    Metadata,
}

/// How the survey that the file is merged into reads a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum StoredAs {
    /// It does not have the column, or reads it in a way that constrains nothing.
    #[default]
    Unknown,
    /// The column is a question with one answer.
    Question,
    /// It is one of several columns of such a question.
    Alternative,
    /// It is one of several columns that name the options of a multi-select.
    Mention,
    /// It is an option of a multi-select or a ranking.
    Option {
        /// Whether people who say no to this option and to all others are counted.
        keeps_none_ticked: bool,
    },
}

/// How respondents entered the answers in a column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EntryMode {
    #[default]
    Unknown,
    /// They picked from a list.
    Picked,
    /// They picked from a list, and a number is an option's code rather than a rating.
    Coded,
    /// They ticked from a list, and the cell joins their ticks.
    Joined,
    /// They ticked this column's option, or did not.
    Tick,
    /// The column holds one of the options that they ticked: the first, the second, and so on.
    Mention,
    /// They gave this column's option a rank.
    Rank,
    /// They rated from 0 to 10 whether they would recommend.
    Nps,
    /// They typed.
    Typed,
    /// They typed an option of their own, which no other column records.
    WriteIn,
}

impl ValueLabel {
    /// Whether the label only repeats its code.
    pub(crate) fn is_bare(&self) -> bool {
        self.text == self.cell && numbers::parse(&self.cell).is_some()
    }
}

impl Heading {
    /// A column whose header is its question.
    pub(super) fn new(header: &str) -> Self {
        Self { name: header.to_owned(), title: Title::text(header), ..Self::default() }
    }

    /// Whether the survey that the file is merged into takes one answer from this column.
    pub(crate) fn is_stored_alone(&self) -> bool {
        matches!(self.stored_as, StoredAs::Question | StoredAs::Alternative)
    }

    pub(crate) fn is_blank(&self, cell: &str) -> bool {
        cell.is_empty() || self.blanks.iter().any(|blank| blank == cell)
    }

    pub(crate) fn label_of(&self, cell: &str) -> Option<&ValueLabel> {
        self.labels.iter().find(|label| label.cell == cell)
    }

    /// Whether a cell in an option's own column is a placeholder or a code for no answer. Access
    /// writes a tick as -1.
    pub(crate) fn is_missing(&self, cell: &str) -> bool {
        let is_code =
            || is_placeholder(cell) || numbers::parse(cell).is_some_and(|code| code < -1.0);
        self.label_of(cell).map_or_else(is_code, |label| label.is_missing)
    }

    /// The label of the option that the column stands for.
    pub(crate) fn option_label(&self) -> &str {
        if self.part.is_empty() { &self.title.text } else { &self.part }
    }

    /// Whether a cell in an option's own column says that the option was ticked.
    pub(crate) fn is_tick(&self, cell: &str) -> bool {
        if let Some(ticked) = &self.ticked {
            return cell == ticked;
        }
        let label = self.label_of(cell);
        if self.is_blank(cell)
            || self.entry != EntryMode::WriteIn
                && self.is_missing(cell)
                && key(cell) != key(&self.part)
        {
            return false;
        }
        let text = label.map_or(cell, |label| &label.text);
        let is_unticked = is_placeholder(text) || UNTICKED.matches(text) || NO.matches(text);
        !is_unticked || self.entry == EntryMode::WriteIn || key(text) == key(&self.part)
    }

    /// Adds the column to the block with this key.
    pub(crate) fn join(&mut self, key: impl ToString, title: Title) {
        self.block = Some(ColumnBlock { key: key.to_string(), title });
    }

    /// Adds the column to the block of `earlier`, which gets one if it has none.
    pub(super) fn follow(&mut self, earlier: &mut Self, column: usize) {
        let title = earlier.title.clone();
        let block = earlier.block.get_or_insert(ColumnBlock { key: format!("\0{column}"), title });
        self.block = Some(block.clone());
    }
}

impl Title {
    pub(crate) fn text(text: &str) -> Self {
        Self { code: None, text: tidy(text) }
    }

    /// For a question that the file does not word.
    pub(crate) fn of_options(options: &[&str]) -> Self {
        Self::text(&shorten(&options.join(" / "), MAX_MADE_UP_TITLE_CHARS))
    }

    pub(crate) fn coded(code: &str, text: &str) -> Self {
        Self { code: Some(tidy(code)).filter(|code| !code.is_empty()), text: tidy(text) }
    }
}

/// The text of a grid row or an option, with its question.
pub(crate) fn with_part(stem: &str, part: &str) -> String {
    if part.is_empty() { stem.to_owned() } else { format!("{stem} [{part}]") }
}

/// Splits `Question [Row]`. Either may hold brackets of its own.
pub(super) fn split_part(header: &str) -> Option<(&str, &str)> {
    let inner = header.strip_suffix(']')?;
    let mut depth = 0;
    let (open, _) = inner.char_indices().rfind(|&(_, character)| {
        depth += i32::from(character == ']') - i32::from(character == '[');
        depth < 0
    })?;
    Some((inner[..open].trim_end(), inner[open + 1..].trim()))
}

/// Where every text in a block is `Question - Part`, moves the question to the block and the part
/// to its column.
pub(super) fn split_shared_stems(headings: &mut [Heading]) {
    let mut blocks: HashMap<String, Vec<&mut Heading>> = HashMap::default();
    for heading in headings.iter_mut().filter(|heading| heading.part.is_empty()) {
        if let Some(block) = &heading.block {
            blocks.entry(block.key.clone()).or_default().push(heading);
        }
    }
    blocks.into_values().for_each(split_shared_stem);
}

fn split_shared_stem(block: Vec<&mut Heading>) {
    let [first, rest @ ..] = block.as_slice() else { return };
    if rest.is_empty() {
        return;
    }
    let text = &first.title.text;
    let is_shared =
        |end: &usize| rest.iter().all(|other| other.title.text.get(..*end) == Some(&text[..*end]));
    let shared_end = |mark: &str| {
        let ends = text.rmatch_indices(mark).map(|(at, _)| at + mark.len());
        ends.take(MAX_STEM_CANDIDATES).find(is_shared)
    };
    let Some(end) = [" - ", "-", ": ", "? "].into_iter().find_map(shared_end) else { return };
    let stem = text[..end].trim_end_matches([' ', '-']).to_owned();
    for heading in block {
        heading.part = heading.title.text[end..].trim().to_owned();
        heading.title.text = with_part(&stem, &heading.part);
        heading.block.iter_mut().for_each(|block| block.title.text.clone_from(&stem));
    }
}
