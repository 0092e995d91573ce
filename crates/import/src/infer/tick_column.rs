//! What a column holds that may stand for one option of a multi-select.

use super::tally::AnswerCounts;
use crate::{
    platform::{Heading, PlatformExport},
    spelling::{NO, TICKED, UNTICKED, YES, is_placeholder, key, numbers},
};

/// Columns of yes and no are whole questions by themselves, so it takes this many to be one.
pub(super) const MIN_BINARY_COLUMNS: usize = 3;
/// A column of ticks has two or three distinct values, so this many are enough to rule it out.
const SAMPLE_VALUES: usize = 8;
/// A check mark, with its emoji variation selector.
const MAX_CHECK_MARK_BYTES: usize = 6;
/// A value this short, such as "0" or "false", could be an answer. "Not selected" could not.
const MAX_ZERO_BYTES: usize = 5;

pub(super) struct TickColumn<'a> {
    pub(super) heading: &'a Heading,
    /// How many different values would count as a tick.
    pub(super) spellings: usize,
    /// How many people ticked.
    pub(super) people: usize,
    /// The value that marks a tick, unless it is just a 1, an x or a yes.
    pub(super) label: Option<&'a str>,
    /// Whether some cell says explicitly that the option was not ticked.
    pub(super) has_denial: bool,
    pub(super) says_no: bool,
    pub(super) says_zero: bool,
}

impl<'a> TickColumn<'a> {
    pub(super) fn of(export: &'a PlatformExport, copies: &[usize]) -> Self {
        let heading = &export.headings[copies[0]];
        let listed = heading.labels.iter().filter(|label| !heading.is_missing(&label.cell));
        // Each column of some multi-selects has all the labels, and holds only its own code.
        let own_code = heading.name.rsplit('_').next().filter(|_| heading.block.is_some());
        let holds_own_code = export
            .answers(copies[0])
            .all(|cell| Some(cell) == own_code || cell == "0" && heading.label_of(cell).is_none());
        let mut marks = Self {
            heading,
            spellings: if holds_own_code { 0 } else { listed.count().saturating_sub(2) * 2 },
            people: 0,
            label: None,
            has_denial: false,
            says_no: false,
            says_zero: false,
        };
        for answer in AnswerCounts::of(export, copies, SAMPLE_VALUES).answers {
            let text = heading.label_of(answer.text).map_or(answer.text, |label| &label.text);
            if heading.is_tick(answer.text) {
                marks.spellings += 1;
                marks.people += answer.count;
                marks.label = Some(text).filter(|text| !is_mark(text));
            } else if !heading.is_missing(answer.text) {
                marks.has_denial = true;
                marks.says_no |= NO.matches(text) && !text.eq_ignore_ascii_case("false");
                marks.says_zero |= !is_placeholder(text)
                    && (text.len() <= MAX_ZERO_BYTES || !UNTICKED.matches(text));
            }
        }
        marks
    }

    /// Whether its one value is a mark, a code or its own header.
    pub(super) fn is_plain_tick(&self) -> bool {
        self.label.is_none_or(|label| {
            numbers::parse(label).is_some() || key(&self.heading.title.text).ends_with(&key(label))
        })
    }
}

fn is_mark(text: &str) -> bool {
    TICKED.matches(text)
        || YES.matches(text)
        || text.starts_with(['✓', '✔', '☑', '✅']) && text.len() <= MAX_CHECK_MARK_BYTES
}
