//! Infers the rows of a grid together, since all were offered the same options even if some were
//! never chosen.

use domain::Kind;
use foldhash::HashSet;

use super::{
    DraftQuestion,
    blocks::{ColumnCopies, ColumnGroup, QuestionBuilder},
    choices::SHORT_LIST,
    numeric::LARGE_SAMPLE,
    shape::QuestionShape,
    tally::AnswerCounts,
    worded,
};
use crate::{
    platform::EntryMode,
    spelling::{is_non_answer, is_placeholder, key, numbers},
};

/// How many columns on either side may be rows of the same unmarked grid.
const NEIGHBOURS: usize = 6;
/// How many points a neighbour's scale may add to a column's own. In a small sample more points go
/// unchosen by chance.
const MAX_ADDED_POINTS: usize = 1;
const MAX_ADDED_POINTS_IN_SMALL_SAMPLE: usize = 4;
/// A column with this many distinct values is not a worded scale, even with non-answers.
const MAX_DISTINCT_VALUES: usize = 16;

/// One question per row of the grid.
pub(super) fn drafts(builder: QuestionBuilder<'_>, parts: &[ColumnCopies]) -> Vec<DraftQuestion> {
    let own: Vec<Option<QuestionShape>> =
        parts.iter().map(|part| builder.shape(part, true)).collect();
    let pooled = pooled(builder, parts, &own);
    let offered: HashSet<String> =
        pooled.iter().flat_map(|shape| &shape.options).map(|option| key(&option.cell)).collect();
    let is_stray = |cell: &str| {
        !offered.contains(&key(cell)) && !is_placeholder(cell) && numbers::parse(cell).is_none()
    };
    let shape_of = |part: &ColumnCopies, own: Option<QuestionShape>| {
        let Some(pooled) = &pooled else { return own };
        let mut cells = part.iter().flat_map(|&column| builder.export.answers(column));
        own.map(|_| QuestionShape {
            has_write_ins: pooled.has_write_ins && cells.any(is_stray),
            ..pooled.clone()
        })
    };
    parts
        .iter()
        .zip(own)
        .flat_map(|(part, own)| builder.question(part, shape_of(part, own), parts.len() > 1))
        .collect()
}

/// The shape of all rows together, if they seem to share one.
fn pooled(
    builder: QuestionBuilder<'_>,
    parts: &[ColumnCopies],
    own: &[Option<QuestionShape>],
) -> Option<QuestionShape> {
    let own = || own.iter().flatten();
    let is_declared = parts.iter().any(|part| !builder.heading(part).labels.is_empty());
    if parts.len() < 2 || is_declared || own().any(|shape| is_never_pooled(shape.kind)) {
        return None;
    }
    let pooled = builder.shape(&parts.concat(), true)?;
    let is_shared = |own: &QuestionShape| {
        own.options.len() * 2 >= pooled.options.len() || builder.export.table.rows() < LARGE_SAMPLE
    };
    // Columns that only have numbered names may be on scales of different lengths.
    let is_as_long = |own: &QuestionShape| {
        own.range.zip(pooled.range).is_some_and(|(own, all)| own.1 + 1 >= all.1)
    };
    let is_marked = !builder.heading(&parts[0]).part.is_empty();
    let fits = match pooled.kind {
        Kind::Scale => is_marked || own().all(is_as_long),
        Kind::Single => {
            is_marked
                && !pooled.has_write_ins
                && own().all(is_shared)
                && pooled.options.len() <= SHORT_LIST
        }
        Kind::Multi | Kind::Nps | Kind::Number | Kind::Date | Kind::Text | Kind::Ranking => false,
    };
    fits.then_some(pooled)
}

/// Completes a column's worded scale from a neighbour that has the same points and a few more. Some
/// platforms export a grid's rows with nothing to show that they belong together.
pub(super) fn shared_scale(
    builder: QuestionBuilder<'_>,
    groups: &[ColumnGroup],
    at: usize,
) -> Option<QuestionShape> {
    let scale_of = |group| WordedColumn::of(builder, group);
    let own = scale_of(&groups[at])?;
    let before = groups[..at].iter().rev().take(NEIGHBOURS).map_while(scale_of);
    let after = groups[at + 1..].iter().take(NEIGHBOURS).map_while(scale_of);
    let max_added =
        if own.people < LARGE_SAMPLE { MAX_ADDED_POINTS_IN_SMALL_SAMPLE } else { MAX_ADDED_POINTS };
    let fuller = before.chain(after).filter(|other| {
        other.points.is_superset(&own.points)
            && (1..=max_added).contains(&(other.points.len() - own.points.len()))
    });
    let fullest = fuller.max_by_key(|other| other.points.len())?;
    builder.shape(&[own.part, fullest.part].concat(), false).filter(|shape| shape.kind.is_scale())
}

/// A single column that holds only points of a worded scale.
struct WordedColumn<'a> {
    part: &'a [usize],
    points: HashSet<String>,
    people: usize,
}

impl<'a> WordedColumn<'a> {
    fn of(builder: QuestionBuilder<'_>, group: &'a ColumnGroup) -> Option<Self> {
        let [part] = group.parts.as_slice() else { return None };
        let heading = builder.heading(part);
        let tally = AnswerCounts::of(builder.export, part, MAX_DISTINCT_VALUES);
        let points = tally.texts().filter(|cell| !is_non_answer(cell));
        let points: HashSet<String> =
            points.map(|cell| worded::degree(cell).map(|_| key(cell))).collect::<Option<_>>()?;
        let is_open =
            heading.entry == EntryMode::Typed || !heading.labels.is_empty() || tally.is_sample;
        (!is_open && !points.is_empty()).then_some(Self { part, points, people: tally.total })
    }
}

/// Whether a column of this kind keeps its own shape, whatever its neighbours hold.
fn is_never_pooled(kind: Kind) -> bool {
    match kind {
        Kind::Nps | Kind::Number | Kind::Date => true,
        Kind::Single | Kind::Multi | Kind::Scale | Kind::Text | Kind::Ranking => false,
    }
}
