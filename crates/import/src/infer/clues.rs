//! What is known about a question besides its answers. It is worked out once, for all rules.

use super::{batteries::Span, context::FileContext};
use crate::{
    Format,
    platform::{EntryMode, Heading, PlatformExport},
    spelling::{COUNTING, Vocabulary, split_at_capitals, words},
};

static RECOMMENDING: Vocabulary = Vocabulary::named("recommending");
static RANKING: Vocabulary = Vocabulary::named("ranking");
static TICK_ALL: Vocabulary = Vocabulary::named("tick all");
static PICK_ONE: Vocabulary = Vocabulary::named("pick one");
static RATING: Vocabulary = Vocabulary::named("rating");
static HOW_MANY: Vocabulary = Vocabulary::named("how many");
pub(super) static STARS: Vocabulary = Vocabulary::named("stars");
static HOW: Vocabulary = Vocabulary::named("how");
pub(super) static STOP_WORDS: Vocabulary = Vocabulary::named("stop words");
static POINTS: Vocabulary = Vocabulary::named("points");
static PERCENT: Vocabulary = Vocabulary::named("percent");
static BACKGROUND: Vocabulary = Vocabulary::named("background");
static OWN_WORDS: Vocabulary = Vocabulary::named("own words");
static DATED: Vocabulary = Vocabulary::named("dated");
static AGED: Vocabulary = Vocabulary::named("aged");
static SEX: Vocabulary = Vocabulary::named("sex");
static GROUPED: Vocabulary = Vocabulary::named("grouped");
static POSTAL: Vocabulary = Vocabulary::named("postal");

/// The first words of a question say what it asks for.
const OPENING_WORDS: usize = 4;

/// One question's columns, and what the file says about them.
#[derive(Clone, Copy)]
pub(super) struct Clues<'a> {
    pub(super) export: &'a PlatformExport,
    pub(super) context: &'a FileContext,
    pub(super) columns: &'a [usize],
    pub(super) heading: &'a Heading,
    pub(super) entry: EntryMode,
    pub(super) asks: Asks,
    /// Whether the file gives labels to the points that a rating has.
    pub(super) is_labelled: bool,
    pub(super) is_grid_row: bool,
    /// Whether the platform puts what people type under "Other" in the same cell as an option.
    pub(super) mixes_write_ins: bool,
}

/// What the words of a question suggest that it asks for.
#[derive(Clone, Copy)]
pub(super) struct Asks {
    pub(super) rating: bool,
    pub(super) recommendation: bool,
    pub(super) ranking: bool,
    /// It says "tick all that apply".
    pub(super) several: bool,
    /// A count or a measure.
    pub(super) quantity: bool,
    /// It starts with "How many".
    pub(super) count: bool,
    pub(super) percentage: bool,
    pub(super) age: bool,
    pub(super) sex: bool,
    /// Who someone is, rather than what they think.
    pub(super) background: bool,
    pub(super) own_words: bool,
    pub(super) date: bool,
    pub(super) postcode: bool,
}

impl<'a> Clues<'a> {
    pub(super) fn of(
        export: &'a PlatformExport,
        context: &'a FileContext,
        columns: &'a [usize],
        is_grid_row: bool,
    ) -> Self {
        let heading = &export.headings[columns[0]];
        let mixes = matches!(
            export.table.format,
            Format::GoogleForms | Format::MicrosoftForms | Format::Typeform
        );
        Self {
            export,
            context,
            columns,
            heading,
            // In a file of codes, "select one" shows that a number is an option's code.
            entry: match heading.entry {
                EntryMode::Unknown
                    if context.is_coded
                        && !is_grid_row
                        && PICK_ONE.occurs_in(&heading.title.text) =>
                {
                    EntryMode::Coded
                }
                entry => entry,
            },
            asks: Asks::of(&heading.title.text),
            is_labelled: !heading.labels.is_empty(),
            is_grid_row,
            mixes_write_ins: mixes && heading.entry != EntryMode::Picked,
        }
    }

    pub(super) fn text(&self) -> &'a str {
        &self.heading.title.text
    }

    /// What the columns of whole numbers on both sides hold.
    pub(super) fn neighbours(&self) -> Vec<Span> {
        self.context.batteries.neighbours(self.columns[0]).concat()
    }

    pub(super) fn is_typed(&self) -> bool {
        matches!(self.entry, EntryMode::Typed | EntryMode::WriteIn)
    }

    /// Whether the platform says that respondents picked from a list.
    pub(super) fn is_listed(&self) -> bool {
        matches!(
            self.entry,
            EntryMode::Picked | EntryMode::Coded | EntryMode::Mention | EntryMode::Nps
        )
    }
}

impl Asks {
    pub(super) fn of(text: &str) -> Self {
        let words = if text.contains(' ') { words(text) } else { words(&split_at_capitals(text)) };
        let has = |cues: &Vocabulary| cues.occurs_in_words(&words);
        // "How many people did you recommend us to?" asks for a count, and "How many stars?" does not.
        let counts = HOW_MANY.starts_words(&words) && !has(&STARS) && !has(&POINTS);
        let recommendation = has(&RECOMMENDING);
        // "Age group" holds the codes of bands.
        let is_grouped = has(&COUNTING) && has(&GROUPED);
        let quantity = counts || has(&COUNTING) && !is_grouped;
        // "How far, in minutes" asks for a quantity, and "How fair is the price of it?" does not.
        let opening = Vec::from_iter(words.split(' ').take(OPENING_WORDS));
        let asks_how_much = matches!(opening[..], [how, quality, ..]
            if HOW.matches_words(how) && !STOP_WORDS.matches_words(quality))
            && !COUNTING.occurs_in_words(&opening.join(" "));
        Self {
            rating: !counts && (has(&RATING) || recommendation || asks_how_much),
            count: counts,
            recommendation,
            ranking: has(&RANKING),
            several: has(&TICK_ALL),
            quantity,
            percentage: has(&PERCENT) || text.contains('%'),
            age: has(&AGED),
            sex: SEX.matches_words(&words),
            background: has(&BACKGROUND) || is_grouped,
            own_words: has(&OWN_WORDS),
            // "Visit date" is one, and "Sales to date" is not.
            date: DATED.starts_words(&words) || matches!(words.split_once(' '), Some((_, "date"))),
            postcode: has(&POSTAL),
        }
    }
}
