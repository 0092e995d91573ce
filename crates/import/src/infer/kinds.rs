//! Infers the kind of a question whose answer fills one cell per response.

use domain::Kind;

use super::{choices, labelled, numeric, shape::QuestionShape, tally::AnswerCounts, ticks, worded};
use crate::{
    Format,
    platform::{EntryMode, Heading, Notation, PlatformExport},
    spelling::{dates::Stamp, is_placeholder, numbers, units::SharedUnit},
};

/// This many distinct values are enough to tell numbers, dates and text apart.
pub(super) const SAMPLE_VALUES: usize = 1500;

/// What is known about a question besides its answers.
#[derive(Clone, Copy)]
pub(super) struct Clues<'a> {
    pub(super) heading: &'a Heading,
    pub(super) notation: &'a Notation,
    pub(super) entry: EntryMode,
    /// Whether the file gives labels to the points that a rating has.
    pub(super) is_labelled: bool,
    pub(super) is_grid_row: bool,
    /// Whether the platform puts what people type under "Other" in the same cell as an option.
    pub(super) mixes_write_ins: bool,
}

impl<'a> Clues<'a> {
    pub(super) fn of(export: &'a PlatformExport, column: usize, is_grid_row: bool) -> Self {
        let heading = &export.headings[column];
        let mixes = matches!(
            export.table.format,
            Format::GoogleForms | Format::MicrosoftForms | Format::Typeform
        );
        let entry = heading.entry;
        let is_labelled = !heading.labels.is_empty();
        Self {
            heading,
            notation: &export.notation,
            entry,
            is_labelled,
            is_grid_row,
            mixes_write_ins: mixes && entry != EntryMode::Picked,
        }
    }

    pub(super) fn text(&self) -> &'a str {
        &self.heading.title.text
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

/// The shape of the answers in `columns`. It is `None` if there are neither answers nor options.
pub(super) fn infer(
    export: &PlatformExport,
    columns: &[usize],
    clues: Clues<'_>,
) -> Option<QuestionShape> {
    let sample = AnswerCounts::of(export, columns, SAMPLE_VALUES);
    let unit = export.unit(columns[0]);
    let is_shared = columns[1..].iter().all(|&column| export.unit(column) == unit);
    let unit = if is_shared { unit } else { SharedUnit::default() };
    let shape = shape_of(&sample, &unit, clues)?;
    let mut cells = columns.iter().flat_map(|&column| export.answers(column));
    let holds_for_all = !sample.is_sample
        || match shape.kind {
            Kind::Text => true,
            Kind::Number => {
                cells.all(|cell| numbers::parse(cell).is_some() || is_placeholder(cell))
            }
            Kind::Date => cells.all(|cell| Stamp::parse(cell).is_some() || is_placeholder(cell)),
            Kind::Single | Kind::Multi | Kind::Scale | Kind::Nps | Kind::Ranking => false,
        };
    if holds_for_all {
        Some(shape)
    } else {
        shape_of(&AnswerCounts::of(export, columns, usize::MAX), &unit, clues)
    }
}

fn shape_of(
    tally: &AnswerCounts<'_>,
    unit: &SharedUnit,
    clues: Clues<'_>,
) -> Option<QuestionShape> {
    if let Some(shape) = labelled::shape(tally, clues) {
        return Some(shape);
    }
    if tally.texts().all(is_placeholder) && !clues.is_listed() || tally.total == 0 {
        return None;
    }
    let is_typed = clues.is_typed();
    let may_join = matches!(clues.entry, EntryMode::Joined | EntryMode::Coded);
    let shape = (ticks::shape(tally, clues).filter(|_| may_join && !is_typed))
        .or_else(|| numeric::shape(tally, clues))
        .or_else(|| dates(tally))
        // A few measures, such as "5 min" and "10 min", may have been offered as options.
        .or_else(|| {
            let is_measured = is_typed || tally.answers.len() > choices::SHORT_LIST;
            is_measured.then(|| measures(tally, unit, clues))?
        });
    if is_typed {
        return Some(shape.filter(|shape| !shape.kind.is_single_choice()).unwrap_or_default());
    }
    let shape = (shape)
        .or_else(|| worded::shape(tally, clues))
        .or_else(|| ticks::shape(tally, clues))
        .or_else(|| choices::shape(tally, clues))
        .or_else(|| measures(tally, unit, clues));
    Some(shape.unwrap_or_default())
}

/// Numbers that were typed with their unit.
fn measures(
    tally: &AnswerCounts<'_>,
    unit: &SharedUnit,
    clues: Clues<'_>,
) -> Option<QuestionShape> {
    if clues.is_listed() || !unit.holds_for(tally.texts()) {
        return None;
    }
    let counts = tally.answers.iter().map(|answer| (unit.strip(answer.text), answer.count));
    numeric::shape(&AnswerCounts::from_counts(counts), Clues { entry: EntryMode::Typed, ..clues })
        .filter(|shape| shape.kind.is_open_number())
}

fn dates(tally: &AnswerCounts<'_>) -> Option<QuestionShape> {
    let stamps = tally.texts().filter(|cell| !is_placeholder(cell)).map(Stamp::parse);
    let stamps: Vec<Stamp> = stamps.collect::<Option<_>>()?;
    let mut orders = stamps.iter().filter_map(|stamp| stamp.order_shown());
    let first = orders.next();
    (!stamps.is_empty() && orders.all(|order| Some(order) == first))
        .then(|| QuestionShape::new(Kind::Date, Vec::new()))
}
