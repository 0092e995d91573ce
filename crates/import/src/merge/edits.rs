//! Google Forms gives an edited response a new time, and has no ids. In an export that repeats most
//! stored responses, one that is gone is looked for among those that seem new.

use domain::{Answer, Column, Times};

use super::rows::Matcher;

/// The most pairs of rows that are compared by their answers alone.
const PAIRS: usize = 200_000;
/// No two people write the same comment of this many bytes.
const OWN_WORDS: usize = 40;

/// What tells whether a newer row is an edit of a stored one.
pub(super) struct Edits<'a> {
    /// Each question's stored and newer answers.
    pub(super) shared: &'a [(&'a Column, &'a Column)],
    pub(super) old_times: &'a [i64],
    pub(super) new_times: &'a [i64],
    pub(super) may_be_one: &'a dyn Fn(usize, usize) -> bool,
}

impl Edits<'_> {
    pub(super) fn pair(&self, matcher: &mut Matcher) {
        let stored = matcher.is_taken.len();
        let gone = matcher.is_taken.iter().filter(|&&is_taken| !is_taken).count();
        if gone == 0 || gone * 2 > stored {
            return;
        }
        let few_are_gone = gone <= 2 + stored / 10;
        self.pair_in_place(matcher, few_are_gone);
        // Rows before the first match may simply lie outside the period that was exported.
        let first = matcher.is_taken.iter().position(|&is_taken| is_taken).unwrap_or(0);
        if few_are_gone {
            self.pair_moved(matcher, first);
        }
        if let Some(fresh) = matcher.matches.iter().position(Option::is_none) {
            let gone = (first..stored).filter(|&row| !matcher.is_taken[row]);
            matcher.doubtful = gone.filter(|&row| (self.may_be_one)(row, fresh)).count();
        }
    }

    /// In a sheet an edited response keeps its row, whereas new ones come last.
    fn pair_in_place(&self, matcher: &mut Matcher, few_are_gone: bool) {
        let taken = matcher.is_taken.iter().enumerate().map(|(row, taken)| taken.then_some(row));
        let (old_next, new_next) =
            (next_matched(taken), next_matched(matcher.matches.iter().copied()));
        let half_agree = |stored, row| {
            let (same, all) = self.agreement(stored, row);
            few_are_gone && same * 2 >= all && (self.may_be_one)(stored, row)
        };
        matcher.pair_by(|row| old_next[row], |row| new_next[row], half_agree);

        // Where rows are in order of arrival, only an edit has a later time than a row below it.
        let descents = self.old_times.windows(2).filter(|pair| pair[0] > pair[1]).count();
        if descents * 4 > self.old_times.len() + 1 {
            return;
        }
        let (old_late, new_late) = (out_of_turn(self.old_times), out_of_turn(self.new_times));
        let is_edit = |stored: usize, row: usize| {
            let is_newer = self.new_times[row] > self.old_times[stored];
            (if is_newer { new_late[row] } else { old_late[stored] })
                && (self.may_be_one)(stored, row)
        };
        matcher.pair_by(|row| Some(old_next[row]), |row| Some(new_next[row]), is_edit);
    }

    /// Elsewhere only answers tell: a comment or nearly all of them, the same in just one row.
    fn pair_moved(&self, matcher: &mut Matcher, first: usize) {
        let Matcher { matches, is_taken, .. } = matcher;
        let gone: Vec<usize> = (first..is_taken.len()).filter(|&row| !is_taken[row]).collect();
        let fresh: Vec<usize> = (0..matches.len()).filter(|&row| matches[row].is_none()).collect();
        if gone.len() * fresh.len() > PAIRS {
            return;
        }
        for stored in gone {
            let mut alike = fresh.iter().filter(|&&row| {
                let (same, all) = self.agreement(stored, row);
                matches[row].is_none()
                    && (self.may_be_one)(stored, row)
                    && (all >= 4 && same * 4 >= all * 3 || self.share_comment(stored, row))
            });
            if let (Some(&row), None) = (alike.next(), alike.next()) {
                (matches[row], is_taken[stored]) = (Some(stored), true);
            }
        }
    }

    /// Of the questions that either row answers, on how many they agree, and how many there are.
    fn agreement(&self, stored: usize, row: usize) -> (usize, usize) {
        let answers = self.shared.iter().map(|(old, new)| (old.answer(stored), new.answer(row)));
        let given = answers.filter(|(old, new)| *old != Answer::Blank || *new != Answer::Blank);
        given.fold((0, 0), |(same, all), (old, new)| (same + usize::from(old == new), all + 1))
    }

    fn share_comment(&self, stored: usize, row: usize) -> bool {
        self.shared.iter().any(|pair| match pair {
            (Column::Texts(old), Column::Texts(new)) => {
                old.get(stored).len() >= OWN_WORDS && old.get(stored) == new.get(row)
            }
            _ => false,
        })
    }
}

/// For each row, the first stored row among those after it that have a match.
fn next_matched(rows: impl DoubleEndedIterator<Item = Option<usize>>) -> Vec<Option<usize>> {
    let later = rows.rev().scan(None, |next, own| Some(std::mem::replace(next, own.or(*next))));
    let mut next: Vec<_> = later.collect();
    next.reverse();
    next
}

/// For each row, whether one after it has an earlier time.
fn out_of_turn(times: &[i64]) -> Vec<bool> {
    let (mut late, mut earliest) = (vec![false; times.len()], i64::MAX);
    for (row, &time) in times.iter().enumerate().rev().filter(|(_, time)| **time != Times::NONE) {
        (late[row], earliest) = (time > earliest, earliest.min(time));
    }
    late
}
