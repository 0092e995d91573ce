//! Who used each phrase.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;

use domain::{Codes, RowSet, with_codes};
use foldhash::{HashMap, HashSet};

use super::Reader;
use super::reader::{Term, normalise};
use super::vocabulary::LANGUAGE_COUNT;

const LONGEST_PHRASE: usize = 5;
/// Only the most used phrases are kept, which bounds the memory and the time of a call.
const MOST_PHRASES: usize = 20_000;

/// The phrases of one to five terms in the comments on a question.
pub(crate) struct PhraseIndex {
    /// Most used first.
    phrases: Vec<Phrase>,
    head_starts: [f32; LANGUAGE_COUNT],
}

/// A run of terms, and the rows whose comment has it.
pub(crate) struct Phrase {
    terms: Vec<Term>,
    /// From each row to the next, which takes a byte or two for a common phrase.
    gaps: Codes,
}

impl PhraseIndex {
    /// Indexes the phrases that at least `fewest` of the comments have. Rows must ascend. The
    /// languages in use are judged from `sample`.
    pub(crate) fn new<'a>(
        comments: impl Iterator<Item = (usize, &'a str)>,
        sample: impl Iterator<Item = &'a str>,
        fewest: usize,
    ) -> Self {
        let mut reader = Reader::attuned_to(sample);
        let mut runs = Runs::of_one_term(comments, &mut reader);
        let (mut phrases, mut shorter) = (Vec::new(), Vec::new());
        for length in 1..=LONGEST_PHRASE {
            let mut found = runs.phrases();
            if length < LONGEST_PHRASE {
                let is_common: Vec<bool> =
                    found.iter().map(|phrase| phrase.people() >= fewest).collect();
                runs.lengthen(&is_common, fewest);
            }
            found.retain(|phrase| phrase.people() >= fewest && phrase.is_complete());
            drop_mere_parts(&mut shorter, &found);
            phrases.extend(std::mem::replace(&mut shorter, found));
        }
        phrases.extend(shorter);
        phrases.sort_unstable_by(|a, b| {
            b.people().cmp(&a.people()).then_with(|| a.terms.cmp(&b.terms))
        });
        phrases.truncate(MOST_PHRASES);
        phrases.shrink_to_fit();
        Self { phrases, head_starts: reader.head_starts }
    }

    /// Every phrase, most used first.
    pub(crate) fn phrases(&self) -> &[Phrase] {
        &self.phrases
    }

    /// The commonest spelling of a phrase, in lower case, in comments that each come with their
    /// number of writers. Of equals, it is the shortest.
    pub(crate) fn wording(&self, phrase: &Phrase, comments: &[(&str, usize)]) -> Option<String> {
        let mut reader = Reader::with_head_starts(self.head_starts);
        let mut spellings: BTreeMap<String, usize> = BTreeMap::new();
        for &(comment, writers) in comments {
            let found = reader.read(comment).windows(phrase.terms.len()).find(|run| {
                run.iter().map(|mention| &mention.term).eq(&phrase.terms)
                    && run[1..].iter().all(|mention| mention.continues)
            });
            if let Some(run) = found {
                let span = run[0].span.start..run[run.len() - 1].span.end;
                *spellings.entry(normalise(&comment[span])).or_default() += writers;
            }
        }
        let best =
            spellings.into_iter().min_by_key(|(spelling, count)| (Reverse(*count), spelling.len()));
        best.map(|(spelling, _)| spelling)
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        let held = |phrase: &Phrase| {
            size_of::<Phrase>() + size_of_val(&phrase.terms[..]) + phrase.gaps.heap_bytes()
        };
        self.phrases.iter().map(held).sum()
    }
}

/// Drops each phrase that everyone used only as a part of one `longer` phrase.
fn drop_mere_parts(phrases: &mut Vec<Phrase>, longer: &[Phrase]) {
    let mut parts: HashSet<(&[Term], usize)> = HashSet::default();
    for whole in longer {
        let (head, tail) = (&whole.terms[..whole.length() - 1], &whole.terms[1..]);
        parts.extend([(head, whole.people()), (tail, whole.people())]);
    }
    phrases.retain(|phrase| !parts.contains(&(phrase.terms.as_slice(), phrase.people())));
}

impl Phrase {
    /// How many rows have it. A comment counts once, however often it repeats the phrase.
    pub(crate) fn people(&self) -> usize {
        self.gaps.rows()
    }

    /// How many of `rows` have it.
    pub(crate) fn people_in(&self, rows: &RowSet) -> usize {
        let mut people = 0;
        self.for_each_row(|row| people += usize::from(rows.contains(row)));
        people
    }

    /// Which of a survey's `size` rows have it.
    pub(crate) fn rows(&self, size: usize) -> RowSet {
        let mut rows = RowSet::none(size);
        self.for_each_row(|row| rows.insert(row));
        rows
    }

    #[inline]
    fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        let mut row = 0;
        with_codes!(&self.gaps, gaps => for &gap in gaps {
            row += gap as usize;
            visit(row);
        });
    }

    /// The number of terms.
    pub(crate) fn length(&self) -> usize {
        self.terms.len()
    }

    fn is_complete(&self) -> bool {
        self.terms.last().is_some_and(|term| !term.is_degree)
    }

    /// Whether either is a part of the other.
    pub(crate) fn nests_with(&self, other: &Self) -> bool {
        let holds = |long: &Self, short: &Self| {
            long.terms.windows(short.length()).any(|run| run == short.terms)
        };
        holds(self, other) || holds(other, self)
    }

    pub(crate) fn shares_a_term_with(&self, other: &Self) -> bool {
        self.terms.iter().any(|term| other.terms.contains(term))
    }
}

/// Stands where no run starts, and between clauses.
const NONE: u32 = u32::MAX;

/// All comments as one sequence of terms, read as runs of one length.
struct Runs {
    /// The terms that each number stands for.
    terms: Vec<Vec<Term>>,
    /// For each place in the sequence, the number of the run that starts there.
    at: Vec<u32>,
    /// Each comment's row, and where it ends in the sequence.
    comments: Vec<(usize, usize)>,
}

impl Runs {
    fn of_one_term<'a>(
        comments: impl Iterator<Item = (usize, &'a str)>,
        reader: &mut Reader<'a>,
    ) -> Self {
        let (mut at, mut numbering) = (Vec::new(), Numbering::default());
        let read = |(row, comment)| {
            for mention in reader.read(comment) {
                if !mention.continues {
                    at.push(NONE);
                }
                at.push(numbering.number(mention.term));
            }
            (row, at.len())
        };
        let comments = comments.map(read).collect();
        Self { terms: numbering.keys.into_iter().map(|term| vec![term]).collect(), at, comments }
    }

    fn phrases(&self) -> Vec<Phrase> {
        let unused = |terms: &Vec<Term>| Phrase { terms: terms.clone(), gaps: Codes::default() };
        let mut phrases: Vec<_> = self.terms.iter().map(unused).collect();
        let mut last_rows = vec![None; phrases.len()];
        let mut start = 0;
        for &(row, end) in &self.comments {
            for run in
                self.at[start..end].iter().filter(|&&run| run != NONE).map(|&run| run as usize)
            {
                let last_row = last_rows[run].replace(row);
                if last_row != Some(row) {
                    phrases[run].gaps.push(row - last_row.unwrap_or(0));
                }
            }
            start = end;
        }
        phrases
    }

    /// Moves on to the runs of one term more. A run can be common only if it is two common runs
    /// that overlap, and that spares counting most of them.
    fn lengthen(&mut self, is_common: &[bool], fewest: usize) {
        let is_common = |run: u32| is_common.get(run as usize) == Some(&true);
        let mut pairs = Numbering::default();
        let mut mentions: Vec<usize> = Vec::new();
        for place in 0..self.at.len() {
            let pair = [self.at[place], self.at.get(place + 1).copied().unwrap_or(NONE)];
            self.at[place] = NONE;
            if pair.into_iter().all(is_common) {
                self.at[place] = pairs.number(pair);
                mentions.resize(pairs.keys.len(), 0);
                mentions[self.at[place] as usize] += 1;
            }
        }
        let shorter = std::mem::take(&mut self.terms);
        let renumber = |([first, second], mentions): ([u32; 2], usize)| {
            if mentions < fewest {
                return NONE;
            }
            self.terms.push([&shorter[first as usize][..1], &shorter[second as usize]].concat());
            self.terms.len() as u32 - 1
        };
        let numbers: Vec<u32> = pairs.keys.into_iter().zip(mentions).map(renumber).collect();
        for run in &mut self.at {
            *run = numbers.get(*run as usize).copied().unwrap_or(NONE);
        }
    }
}

/// Numbers keys from 0, in the order in which they first appear.
struct Numbering<K> {
    numbers: HashMap<K, u32>,
    keys: Vec<K>,
}

impl<K> Default for Numbering<K> {
    fn default() -> Self {
        Self { numbers: HashMap::default(), keys: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash> Numbering<K> {
    fn number(&mut self, key: K) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.keys.push(key);
            self.keys.len() as u32 - 1
        })
    }
}
