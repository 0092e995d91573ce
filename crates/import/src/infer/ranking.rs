//! Joins the columns of a ranking. They hold each option's rank, or each rank's option, and so
//! nobody has one value in two of them.

use domain::{Kind, limits};

use super::{
    Draft,
    blocks::{Part, Reader},
    choices,
    kinds::Clues,
    numeric::MANY,
    shape::{Offer, Shape},
    tally::Tally,
};
use crate::{
    platform::{Entry, Export},
    spelling::{Vocabulary, is_non_answer, is_placeholder, numbers},
};

static RANKING: Vocabulary = Vocabulary::new(
    "rank*, order, rang*, volgorde, reihenfolge, classez, classer, classifi*, orden*, ordin*",
);

pub(super) fn draft(reader: Reader<'_>, parts: &[Part]) -> Option<Draft> {
    let (first, columns) = (reader.heading(parts.first()?), parts.concat());
    if !(2..limits::MULTI_OPTIONS).contains(&parts.len())
        || columns.len() > parts.len()
        || !first.labels.is_empty()
    {
        return None;
    }
    let tally = Tally::of(reader.export, &columns, parts.len() + MANY)
        .only(|said| !is_placeholder(said.text));
    let is_rank = |cell: &str| {
        numbers::whole(cell).is_some_and(|rank| (1..=parts.len() as i64).contains(&rank))
    };
    let is_place = |(part, place): (&Part, usize)| {
        reader.heading(part).option_label().ends_with(&place.to_string())
    };
    let holds_ranks = tally.texts().all(is_rank);
    let holds_options = parts.iter().zip(1..).all(is_place)
        && tally.texts().all(|cell| numbers::parse(cell).is_none() && !is_non_answer(cell));
    if tally.is_sample || !holds_ranks && !holds_options {
        return None;
    }
    let (compared, tied) = ties(reader.export, &columns);
    let least = match parts.len() {
        _ if RANKING.occurs_in(&first.title.text) => 1,
        2 => MANY,
        _ => 8,
    };
    // Some platforms let people give two options one rank, but never one option two ranks.
    // Nor does anybody tie on separate questions, each with options of its own.
    let own = |part: &Part| Tally::of(reader.export, part, parts.len() + MANY).answers.len();
    let shares_options = parts.iter().map(own).sum::<usize>() > tally.answers.len();
    let is_plain = (shares_options || least == 1)
        && compared >= least
        && tied * 20 <= if holds_ranks { compared } else { 0 };
    if !is_plain && first.entry != Entry::Rank {
        return None;
    }
    let options = if holds_ranks {
        let headings = parts.iter().map(|part| reader.heading(part));
        headings.map(|heading| Offer::listed(&heading.name, heading.option_label())).collect()
    } else {
        let (options, has_write_ins) =
            choices::options(&tally, Clues::of(reader.export, columns[0], true))?;
        Some(options).filter(|options| !has_write_ins && options.len() >= parts.len())?
    };
    reader.joined(&columns, Shape::new(Kind::Ranking, options))
}

/// How many rows fill several of the columns, and how many of those have one value twice.
fn ties(export: &Export, columns: &[usize]) -> (usize, usize) {
    let mut cells: Vec<_> = columns
        .iter()
        .map(|&column| (&export.headings[column], export.cells(column).iter()))
        .collect();
    let (mut compared, mut tied, mut row) = (0, 0, Vec::new());
    for _ in 0..export.table.rows() {
        row.clear();
        row.extend(cells.iter_mut().filter_map(|(heading, cells)| {
            cells.next().filter(|cell| !heading.is_blank(cell) && !is_placeholder(cell))
        }));
        row.sort_unstable();
        compared += usize::from(row.len() > 1);
        tied += usize::from(row.windows(2).any(|pair| pair[0] == pair[1]));
        if tied > 50 && tied * 2 > compared {
            break;
        }
    }
    (compared, tied)
}
