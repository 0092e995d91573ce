//! Infers the rows of a grid together, since all were offered the same options even if some were
//! never chosen.

use domain::Kind;
use foldhash::HashSet;

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, QuestionBuilder},
    choices::SHORT_LIST,
    clues::Clues,
    numeric::LARGE_SAMPLE,
    reading::Reading,
    rules,
};
use crate::{
    platform::EntryMode,
    spelling::{is_placeholder, key, numbers},
};

/// One question per row of the grid.
pub(super) fn drafts(builder: QuestionBuilder<'_>, parts: &[ColumnCopies]) -> Vec<DraftQuestion> {
    let own: Vec<Option<Reading>> = parts.iter().map(|part| builder.reading(part, true)).collect();
    let own = with_quantities_alike(builder, parts, own);
    let pooled = pooled(builder, parts, &own);
    let options = pooled.iter().flat_map(|reading| &reading.options);
    let cells = options.flat_map(|option| option.aliases.iter().chain([&option.cell]));
    let offered: HashSet<String> = cells.map(|cell| key(cell)).collect();
    let range = pooled.as_ref().and_then(|reading| reading.range);
    let is_point = |cell: &str| {
        numbers::whole(cell).zip(range).is_some_and(|(own, (min, max))| (min..=max).contains(&own))
    };
    let is_stray =
        |cell: &str| !offered.contains(&key(cell)) && !is_placeholder(cell) && !is_point(cell);
    let reading_of = |part: &ColumnCopies, own: Option<Reading>| {
        let Some(pooled) = &pooled else { return own };
        let mut cells = part.iter().flat_map(|&column| builder.export.answers(column));
        own.map(|_| Reading {
            has_write_ins: pooled.has_write_ins && cells.any(is_stray),
            ..pooled.clone()
        })
    };
    parts
        .iter()
        .zip(own)
        .flat_map(|(part, own)| builder.question(part, reading_of(part, own), parts.len() > 1))
        .collect()
}

/// If most rows hold quantities, so does one whose numbers happen to be small.
fn with_quantities_alike(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    own: Vec<Option<Reading>>,
) -> Vec<Option<Reading>> {
    let quantities = own.iter().flatten().filter(|reading| reading.kind.is_open_number()).count();
    if quantities * 2 <= parts.len() {
        return own;
    }
    let reread = |(part, own): (&ColumnCopies, Option<Reading>)| {
        let clues = Clues { entry: EntryMode::Typed, ..builder.clues(part, true) };
        let is_marked = !clues.heading.part.is_empty() && !clues.is_labelled;
        let typed = is_marked.then(|| rules::read(clues)).flatten();
        typed.filter(|reading| reading.kind.is_open_number()).or(own)
    };
    parts.iter().zip(own).map(reread).collect()
}

/// The reading of all rows together, if they seem to share one.
fn pooled(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    own: &[Option<Reading>],
) -> Option<Reading> {
    let own = || own.iter().flatten();
    let is_declared = parts.iter().any(|part| !builder.heading(part).labels.is_empty());
    if parts.len() < 2 || is_declared || own().any(|reading| is_never_pooled(reading.kind)) {
        return None;
    }
    let pooled = builder.reading(&parts.concat(), true)?;
    let is_shared = |own: &Reading| {
        own.options.len() * 2 >= pooled.options.len() || builder.export.table.rows() < LARGE_SAMPLE
    };
    // Columns that only have numbered names may be on scales of different lengths.
    let is_as_long =
        |own: &Reading| own.range.zip(pooled.range).is_some_and(|(own, all)| own.1 + 1 >= all.1);
    let is_marked = !builder.heading(&parts[0]).part.is_empty();
    let fits = match pooled.kind {
        Kind::Scale if is_marked => true,
        // A scale of words finds its other points among all of the file's columns instead.
        Kind::Scale => {
            pooled.options.iter().all(|option| option.score.is_none()) && own().all(is_as_long)
        }
        Kind::Single => {
            // Rows that are scales on their own, and not together, are on different scales.
            is_marked
                && own().filter(|own| own.kind.is_scale()).count() * 2 <= own().count()
                && !pooled.has_write_ins
                && own().all(is_shared)
                && pooled.options.len() <= SHORT_LIST
        }
        Kind::Multi | Kind::Nps | Kind::Number | Kind::Date | Kind::Text | Kind::Ranking => false,
    };
    fits.then_some(pooled)
}

/// Whether a column of this kind keeps its own reading, whatever its neighbours hold.
fn is_never_pooled(kind: Kind) -> bool {
    match kind {
        Kind::Nps | Kind::Number | Kind::Date => true,
        Kind::Single | Kind::Multi | Kind::Scale | Kind::Text | Kind::Ranking => false,
    }
}
