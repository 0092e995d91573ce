//! What a file says about one column, in terms that hold for every platform.

use foldhash::HashMap;

use crate::spelling::{NO, UNTICKED, is_placeholder, key, tidy};

/// What the file says about one column.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heading {
    /// Its header, made unique. A definition finds the column by it.
    pub(crate) name: String,
    /// Whether that header is a mere position, under a question that starts further left.
    pub(crate) is_unnamed: bool,
    pub(crate) role: Role,
    /// The question, if the column is one by itself.
    pub(crate) title: Title,
    /// The question or grid that it is a part of.
    pub(crate) block: Option<Block>,
    /// The option or the grid row that it stands for.
    pub(crate) part: String,
    pub(crate) entry: Entry,
    /// The options, where the file or a `.qsf` lists them.
    pub(crate) labels: Vec<Label>,
    /// The one value that counts as a tick.
    pub(crate) ticked: Option<String>,
    /// The grid that its question is a row of, where a row has several columns.
    pub(crate) grid: Option<String>,
    /// What stands for an empty cell.
    pub(crate) blanks: Vec<String>,
}

/// How a question is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Title {
    /// The platform's own name for it.
    pub(crate) code: Option<String>,
    pub(crate) text: String,
}

/// Columns that belong together.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Block {
    /// The same for all of them, and for no other column.
    pub(crate) key: String,
    pub(crate) title: Title,
}

/// An option that the file lists.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    /// What a cell holds for it.
    pub(crate) cell: String,
    pub(crate) text: String,
    pub(crate) is_missing: bool,
}

/// What a column is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Answer,
    Id,
    Started,
    Submitted,
    Completed,
    LastSeen,
    /// A weight that the file declares as such.
    Weight,
    Identifier,
    Metadata,
}

/// How respondents gave what a column holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Entry {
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
    /// The column holds one of their ticks.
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

impl Heading {
    /// A column whose header is its question.
    pub(super) fn new(header: &str) -> Self {
        Self { name: header.to_owned(), title: Title::text(header), ..Self::default() }
    }

    pub(crate) fn is_blank(&self, cell: &str) -> bool {
        cell.is_empty() || self.blanks.iter().any(|blank| blank == cell)
    }

    pub(crate) fn label_of(&self, cell: &str) -> Option<&Label> {
        self.labels.iter().find(|label| label.cell == cell)
    }

    /// The label of the option that the column stands for.
    pub(crate) fn option_label(&self) -> &str {
        if self.part.is_empty() { &self.title.text } else { &self.part }
    }

    /// Whether a cell in the column for one option says that it was ticked.
    pub(crate) fn is_tick(&self, cell: &str) -> bool {
        if let Some(ticked) = &self.ticked {
            return cell == ticked;
        }
        let said = self.label_of(cell);
        if self.is_blank(cell) || said.is_some_and(|label| label.is_missing) {
            return false;
        }
        let said = said.map_or(cell, |label| &label.text);
        let is_denial = is_placeholder(said) || UNTICKED.has(said) || NO.has(said);
        !is_denial || self.entry == Entry::WriteIn || key(said) == key(&self.part)
    }

    /// Makes this a part of the block with this key.
    pub(crate) fn join(&mut self, key: impl ToString, title: Title) {
        self.block = Some(Block { key: key.to_string(), title });
    }

    /// Makes this a part of the question that `earlier` is, or is a part of.
    pub(super) fn follow(&mut self, earlier: &mut Self, column: usize) {
        let title = earlier.title.clone();
        let block = earlier.block.get_or_insert(Block { key: format!("\0{column}"), title });
        self.block = Some(block.clone());
    }
}

impl Title {
    pub(crate) fn text(text: &str) -> Self {
        Self { code: None, text: tidy(text) }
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

/// Where the texts of a block are all `Question - Part`, gives the block and each part their own.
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
        text.rmatch_indices(mark).map(|(at, _)| at + mark.len()).take(16).find(is_shared)
    };
    let Some(end) = [" - ", "-", ": ", "? "].into_iter().find_map(shared_end) else { return };
    let stem = text[..end].trim_end_matches([' ', '-']).to_owned();
    for heading in block {
        heading.part = heading.title.text[end..].trim().to_owned();
        heading.title.text = with_part(&stem, &heading.part);
        heading.block.iter_mut().for_each(|block| block.title.text.clone_from(&stem));
    }
}
