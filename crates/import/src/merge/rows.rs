//! Finds, for each response of the newer export, the stored response that it is.

use std::hash::{BuildHasher, Hash};

use domain::{Answer, Column, Field, Times};
use foldhash::{HashMap, quality::FixedState};

use super::{MergeError, Plan, Side};

/// For each newer row, its stored row.
type Matches = Vec<Option<usize>>;

pub(super) fn match_rows(old: &Side, new: &Side, plan: &Plan) -> Result<Matches, MergeError> {
    let mut matcher = Matcher { matches: vec![None; new.rows], is_taken: vec![false; old.rows] };
    let (old_id, new_id) = (|row| id(old, row), |row| id(new, row));
    matcher.pair_by(old_id, new_id, |_, _| true);
    if (0..old.rows).all(|row| old_id(row).is_some())
        && (0..new.rows).all(|row| new_id(row).is_some())
    {
        return Ok(matcher.matches);
    }
    // Two responses that both have an id, and not the same, are two people whatever they said.
    let may_be_one = |stored, row| old_id(stored).is_none() || new_id(row).is_none();
    let shared: Vec<(&Column, &Column)> =
        plan.comparable().filter_map(|field| old.get(field).zip(new.get(field))).collect();
    let old_prints = fingerprints(old.rows, shared.iter().map(|pair| pair.0));
    let new_prints = fingerprints(new.rows, shared.iter().map(|pair| pair.1));
    let Some((old_times, new_times)) = times(old, new) else {
        matcher.pair_by(|row| Some(old_prints[row]), |row| Some(new_prints[row]), may_be_one);
        let matched = matcher.matches.iter().flatten().count();
        let is_clear = matched == 0 || matched == old.rows || matched == new.rows;
        return if is_clear { Ok(matcher.matches) } else { Err(MergeError::Unmatchable) };
    };
    // A spreadsheet that saves the file again may drop the seconds.
    for unit in [1, 60] {
        let key = |times: &[i64], prints: &[u64], row: usize| {
            Some((times[row].div_euclid(unit), prints[row]))
        };
        let is_coarse = |stored: usize, row: usize| {
            old_times[stored] % unit == 0 || new_times[row] % unit == 0 || unit == 1
        };
        matcher.pair_by(
            |row| key(old_times, &old_prints, row),
            |row| key(new_times, &new_prints, row),
            |stored, row| may_be_one(stored, row) && is_coarse(stored, row),
        );
    }
    // The same second and mostly the same answers: the owner corrected a cell.
    let second = |times: &[i64], row: usize| {
        Some(times[row]).filter(|&time| time != Times::NONE && time % 3600 != 0)
    };
    let mostly_agree = |stored, row| {
        shared.iter().filter(|(old, new)| old.answer(stored) == new.answer(row)).count() * 2
            >= shared.len()
    };
    matcher.pair_by(
        |row| second(old_times, row),
        |row| second(new_times, row),
        |stored, row| may_be_one(stored, row) && mostly_agree(stored, row),
    );
    matcher.pair_edits(&shared, may_be_one);
    Ok(matcher.matches)
}

/// Whether the newer export's version of a response is in fact the older one.
pub(super) fn is_outdated(old: &Side, stored: usize, new: &Side, row: usize) -> bool {
    let has_left =
        |side: &Side, row| side.get(Field::Exit).map(|exits| exits.answer(row) != Answer::Blank);
    let is_earlier = times(old, new).is_some_and(|(old, new)| {
        new[row] != Times::NONE && new[row].div_euclid(60) < old[stored].div_euclid(60)
    });
    has_left(old, stored) == Some(false) && has_left(new, row) == Some(true) || is_earlier
}

fn id(side: &Side, row: usize) -> Option<&str> {
    let Some(Column::Texts(ids)) = side.get(Field::Id) else { return None };
    Some(ids.get(row)).filter(|id| !id.is_empty())
}

/// The times that both sides have.
fn times<'a>(old: &'a Side, new: &'a Side) -> Option<(&'a [i64], &'a [i64])> {
    [Field::SubmittedAt, Field::StartedAt].into_iter().find_map(|field| {
        match (old.get(field)?, new.get(field)?) {
            (Column::Times(old), Column::Times(new)) => Some((old.seconds(), new.seconds())),
            _ => None,
        }
    })
}

/// A hash of each row's answers.
fn fingerprints<'a>(rows: usize, columns: impl Iterator<Item = &'a Column>) -> Vec<u64> {
    let mut prints = vec![0; rows];
    let hasher = FixedState::default();
    for column in columns {
        for (row, print) in prints.iter_mut().enumerate() {
            *print = match column.answer(row) {
                Answer::Blank => hasher.hash_one((*print, 0)),
                Answer::Choice(choice) => hasher.hash_one((*print, 1, choice)),
                Answer::Ticks(list) | Answer::Ranks(list) => hasher.hash_one((*print, 2, list)),
                Answer::Number(number) => hasher.hash_one((*print, 3, number.to_bits())),
                Answer::Date(date) => hasher.hash_one((*print, 4, date)),
                Answer::Text(text) => hasher.hash_one((*print, 5, crate::spelling::key(&text))),
            };
        }
    }
    prints
}

struct Matcher {
    matches: Matches,
    is_taken: Vec<bool>,
}

/// Of the questions that either row answers, on how many they agree, and how many there are.
fn agreement(shared: &[(&Column, &Column)], stored: usize, row: usize) -> (usize, usize) {
    let answers = shared.iter().map(|(old, new)| (old.answer(stored), new.answer(row)));
    let given = answers.filter(|(old, new)| *old != Answer::Blank || *new != Answer::Blank);
    given.fold((0, 0), |(same, all), (old, new)| (same + usize::from(old == new), all + 1))
}

/// For each row, the first stored row among those after it that have a match.
fn next_matched(rows: impl DoubleEndedIterator<Item = Option<usize>>) -> Vec<Option<usize>> {
    let later = rows.rev().scan(None, |next, own| Some(std::mem::replace(next, own.or(*next))));
    let mut next: Vec<_> = later.collect();
    next.reverse();
    next
}

impl Matcher {
    /// Google Forms gives an edited response a new time, and has no ids. In an export that repeats
    /// nearly all stored responses, one that is gone is looked for among those that seem new.
    fn pair_edits(&mut self, shared: &[(&Column, &Column)], fits: impl Fn(usize, usize) -> bool) {
        /// The most pairs of rows that are compared.
        const PAIRS: usize = 200_000;
        let stored = self.is_taken.len();
        let gone = self.is_taken.iter().filter(|&&is_taken| !is_taken).count();
        if gone == 0 || gone * 2 > stored || gone > 2 + stored / 10 {
            return;
        }
        // In a sheet it keeps its row, whereas new responses come last.
        let old_next = next_matched((0..stored).map(|row| self.is_taken[row].then_some(row)));
        let new_next = next_matched(self.matches.iter().copied());
        let half_agree = |stored, row| {
            let (same, all) = agreement(shared, stored, row);
            fits(stored, row) && same * 2 >= all
        };
        self.pair_by(|row| old_next[row], |row| new_next[row], half_agree);

        // Elsewhere only answers tell: enough of them, nearly all the same, in just one row.
        // Rows before the first match may simply lie outside the period that was exported.
        let first = self.is_taken.iter().position(|&is_taken| is_taken).unwrap_or(0);
        let fresh: Vec<usize> =
            (0..self.matches.len()).filter(|&row| self.matches[row].is_none()).collect();
        if gone * fresh.len() > PAIRS {
            return;
        }
        for stored in first..stored {
            let mut alike = fresh.iter().filter(|&&row| {
                if self.is_taken[stored] || self.matches[row].is_some() || !fits(stored, row) {
                    return false;
                }
                let (same, all) = agreement(shared, stored, row);
                all >= 4 && same * 4 >= all * 3
            });
            if let (Some(&row), None) = (alike.next(), alike.next()) {
                (self.matches[row], self.is_taken[stored]) = (Some(stored), true);
            }
        }
    }

    /// Pairs the rows that are still free and have the same key, each with at most one other.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> Option<K>,
        new_key: impl Fn(usize) -> Option<K>,
        fits: impl Fn(usize, usize) -> bool,
    ) {
        /// How many stored rows with one key are tried for each newer row.
        const TRIES: usize = 8;
        let mut free: HashMap<K, Vec<usize>> = HashMap::default();
        for stored in (0..self.is_taken.len()).rev().filter(|&stored| !self.is_taken[stored]) {
            if let Some(key) = old_key(stored) {
                free.entry(key).or_default().push(stored);
            }
        }
        for (row, matched) in
            self.matches.iter_mut().enumerate().filter(|(_, matched)| matched.is_none())
        {
            let Some(candidates) = new_key(row).and_then(|key| free.get_mut(&key)) else {
                continue;
            };
            if let Some(at) =
                (0..candidates.len()).rev().take(TRIES).find(|&at| fits(candidates[at], row))
            {
                let stored = candidates.remove(at);
                (*matched, self.is_taken[stored]) = (Some(stored), true);
            }
        }
    }
}
