//! The rows of a grid, which were all offered the same options though not all were chosen.

use domain::Kind;
use foldhash::HashSet;

use super::{
    Draft,
    blocks::{Group, Part, Reader},
    numeric::MANY,
    shape::Shape,
    tally::Tally,
    worded,
};
use crate::{
    platform::Entry,
    spelling::{is_non_answer, is_placeholder, key, numbers},
};

/// How many columns on either side may be rows of the same unmarked grid.
const NEIGHBOURS: usize = 6;

/// One question a part.
pub(super) fn drafts(reader: Reader<'_>, parts: &[Part]) -> Vec<Draft> {
    let own: Vec<Option<Shape>> = parts.iter().map(|part| reader.shape(part, true)).collect();
    let pooled = pooled(reader, parts, &own);
    let offered: HashSet<String> =
        pooled.iter().flat_map(|shape| &shape.options).map(|offer| key(&offer.cell)).collect();
    let is_stray = |cell: &str| {
        !offered.contains(&key(cell)) && !is_placeholder(cell) && numbers::parse(cell).is_none()
    };
    let shape_of = |part: &Part, own: Option<Shape>| {
        let Some(pooled) = &pooled else { return own };
        let mut cells = part.iter().flat_map(|&column| reader.export.answers(column));
        own.map(|_| Shape {
            has_write_ins: pooled.has_write_ins && cells.any(is_stray),
            ..pooled.clone()
        })
    };
    parts
        .iter()
        .zip(own)
        .flat_map(|(part, own)| reader.question(part, shape_of(part, own), parts.len() > 1))
        .collect()
}

/// The shape of all rows together, if they seem to share one.
fn pooled(reader: Reader<'_>, parts: &[Part], own: &[Option<Shape>]) -> Option<Shape> {
    let own = || own.iter().flatten();
    let is_declared = parts.iter().any(|part| !reader.heading(part).labels.is_empty());
    if parts.len() < 2
        || is_declared
        || own().any(|shape| matches!(shape.kind, Kind::Number | Kind::Date | Kind::Nps))
    {
        return None;
    }
    let pooled = reader.shape(&parts.concat(), true)?;
    let is_shared = |own: &Shape| {
        own.options.len() * 2 >= pooled.options.len() || reader.export.table.rows() < MANY
    };
    // Columns that merely have numbered names may well be on scales of different lengths.
    let is_as_long =
        |own: &Shape| own.range.zip(pooled.range).is_some_and(|(own, all)| own.1 + 1 >= all.1);
    let is_marked = !reader.heading(&parts[0]).part.is_empty();
    let fits = match pooled.kind {
        Kind::Scale => is_marked || own().all(is_as_long),
        Kind::Single => {
            is_marked && !pooled.has_write_ins && own().all(is_shared) && pooled.options.len() <= 12
        }
        _ => false,
    };
    fits.then_some(pooled)
}

/// The worded scale of a neighbouring column, where that only adds points that few would choose.
/// Some platforms export a grid's rows with nothing to show that they belong together.
pub(super) fn shared_scale(reader: Reader<'_>, groups: &[Group], at: usize) -> Option<Shape> {
    let scale_of = |group| Worded::of(reader, group);
    let own = scale_of(&groups[at])?;
    let before = groups[..at].iter().rev().take(NEIGHBOURS).map_while(scale_of);
    let after = groups[at + 1..].iter().take(NEIGHBOURS).map_while(scale_of);
    let most_added = if own.people < MANY { 4 } else { 1 };
    let fuller = before.chain(after).filter(|other| {
        other.points.is_superset(&own.points)
            && (1..=most_added).contains(&(other.points.len() - own.points.len()))
    });
    let fullest = fuller.max_by_key(|other| other.points.len())?;
    reader
        .shape(&[own.part, fullest.part].concat(), false)
        .filter(|shape| shape.kind == Kind::Scale)
}

/// A single column that holds only points of a worded scale.
struct Worded<'a> {
    part: &'a [usize],
    points: HashSet<String>,
    people: usize,
}

impl<'a> Worded<'a> {
    fn of(reader: Reader<'_>, group: &'a Group) -> Option<Self> {
        let [part] = group.parts.as_slice() else { return None };
        let (heading, tally) = (reader.heading(part), Tally::of(reader.export, part, 16));
        let points = tally.texts().filter(|cell| !is_non_answer(cell));
        let points: HashSet<String> =
            points.map(|cell| worded::degree(cell).map(|_| key(cell))).collect::<Option<_>>()?;
        let is_open =
            heading.entry == Entry::Typed || !heading.labels.is_empty() || tally.is_sample;
        (!is_open && !points.is_empty()).then_some(Self { part, points, people: tally.total })
    }
}
