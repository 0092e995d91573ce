//! A set of responses, as one bit each.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

/// A subset of the rows `0..rows()`. The operators `&`, `|`, `-` and `!` are those of sets.
///
/// ```
/// use domain::RowSet;
/// let even = RowSet::from_fn(5, |row| row % 2 == 0);
/// assert_eq!((!&even).iter().collect::<Vec<_>>(), [1, 3]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowSet {
    /// Bits past `rows` are always zero, so that counting needs no special last word.
    words: Vec<u64>,
    rows: usize,
}

impl RowSet {
    /// No row out of `rows`.
    pub fn none(rows: usize) -> Self {
        Self { words: vec![0; rows.div_ceil(64)], rows }
    }

    /// Every row out of `rows`.
    pub fn all(rows: usize) -> Self {
        Self::from_words(vec![u64::MAX; rows.div_ceil(64)], rows)
    }

    /// The rows for which `is_member` holds. It is asked about each row once, in order.
    pub fn from_fn(rows: usize, mut is_member: impl FnMut(usize) -> bool) -> Self {
        let word = |start: usize| {
            (start..rows.min(start + 64))
                .fold(0, |word, row| word | u64::from(is_member(row)) << (row - start))
        };
        Self { words: (0..rows).step_by(64).map(word).collect(), rows }
    }

    /// Row `r` is bit `r % 64` of word `r / 64`. Missing words are zero and spare bits are dropped.
    pub fn from_words(mut words: Vec<u64>, rows: usize) -> Self {
        words.resize(rows.div_ceil(64), 0);
        if let (Some(last), spare @ 1..) = (words.last_mut(), rows.wrapping_neg() % 64) {
            *last &= u64::MAX >> spare;
        }
        Self { words, rows }
    }

    /// The rows that are in any of `sets`.
    pub fn union<'a>(rows: usize, sets: impl IntoIterator<Item = &'a Self>) -> Self {
        sets.into_iter().fold(Self::none(rows), |union, set| union | set)
    }

    /// The bits, laid out as in [`RowSet::from_words`].
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The number of rows that this is a subset of.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of members.
    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether there is no member.
    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    /// Whether `row` is a member.
    #[inline]
    pub fn contains(&self, row: usize) -> bool {
        self.words.get(row / 64).is_some_and(|word| word >> (row % 64) & 1 == 1)
    }

    /// Makes `row` a member. A row past the end is ignored.
    #[inline]
    pub fn insert(&mut self, row: usize) {
        if row < self.rows {
            self.words[row / 64] |= 1 << (row % 64);
        }
    }

    /// Adds one row at the end.
    #[inline]
    pub fn push(&mut self, is_member: bool) {
        match (self.words.last_mut(), self.rows % 64) {
            (Some(last), bit @ 1..) => *last |= u64::from(is_member) << bit,
            _ => self.words.push(u64::from(is_member)),
        }
        self.rows += 1;
    }

    /// Adds the rows of `other` at the end.
    pub fn append(&mut self, other: &Self) {
        let shift = self.rows % 64;
        if shift == 0 {
            self.words.extend_from_slice(&other.words);
        } else {
            for &word in &other.words {
                let last = self.words.len() - 1;
                self.words[last] |= word << shift;
                self.words.push(word >> (64 - shift));
            }
        }
        self.rows += other.rows;
        self.words.truncate(self.rows.div_ceil(64));
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        *self = Self::from_words(std::mem::take(&mut self.words), rows.min(self.rows));
    }

    /// The members, in ascending order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(index * 64 + bit)
            })
        })
    }

    /// The memory that the bits take.
    pub fn heap_bytes(&self) -> usize {
        self.words.capacity() * size_of::<u64>()
    }
}

macro_rules! set_operator {
    ($Op:ident::$op:ident, $Assign:ident::$assign:ident, $combine:expr) => {
        impl $Assign<&RowSet> for RowSet {
            fn $assign(&mut self, other: &RowSet) {
                debug_assert_eq!(self.rows, other.rows);
                for (word, &other) in self.words.iter_mut().zip(&other.words) {
                    *word = $combine(*word, other);
                }
            }
        }

        impl $Op<&RowSet> for RowSet {
            type Output = RowSet;

            fn $op(mut self, other: &RowSet) -> RowSet {
                self.$assign(other);
                self
            }
        }

        impl $Op for &RowSet {
            type Output = RowSet;

            fn $op(self, other: &RowSet) -> RowSet {
                self.clone().$op(other)
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign, |a: u64, b: u64| a & b);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign, |a: u64, b: u64| a | b);
set_operator!(Sub::sub, SubAssign::sub_assign, |a: u64, b: u64| a & !b);

impl Not for &RowSet {
    type Output = RowSet;

    fn not(self) -> RowSet {
        RowSet::from_words(self.words.iter().map(|word| !word).collect(), self.rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_flags(random: &mut fastrand::Rng, rows: usize) -> (Vec<bool>, RowSet) {
        let flags: Vec<bool> = (0..rows).map(|_| random.bool()).collect();
        let set = RowSet::from_fn(rows, |row| flags[row]);
        (flags, set)
    }

    #[test]
    fn operators_agree_with_booleans_at_every_length() {
        let mut random = fastrand::Rng::with_seed(1);
        for rows in 0..200 {
            let (a, left) = random_flags(&mut random, rows);
            let (b, right) = random_flags(&mut random, rows);
            let check = |set: RowSet, holds: &dyn Fn(usize) -> bool| {
                let expected: Vec<usize> = (0..rows).filter(|&row| holds(row)).collect();
                assert_eq!(set.iter().collect::<Vec<_>>(), expected);
                assert_eq!(set.count(), expected.len());
            };
            check(&left & &right, &|row| a[row] && b[row]);
            check(&left | &right, &|row| a[row] || b[row]);
            check(&left - &right, &|row| a[row] && !b[row]);
            check(!&left, &|row| !a[row]);
            check(RowSet::all(rows), &|_| true);
        }
    }

    #[test]
    fn appending_equals_pushing_each_row() {
        let mut random = fastrand::Rng::with_seed(2);
        for rows in 0..200 {
            let (_, mut appended) = random_flags(&mut random, rows);
            let (flags, tail) = random_flags(&mut random, rows * 7 % 131);
            let mut pushed = appended.clone();
            appended.append(&tail);
            flags.iter().for_each(|&flag| pushed.push(flag));
            assert_eq!(appended, pushed);
        }
    }
}
