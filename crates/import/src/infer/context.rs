//! What the columns of a file show about one another: the scales that they share, the codes that
//! stand for no answer throughout, and the language in which each person answered.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, PoisonError},
};

use domain::RowSet;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{
    batteries::{Batteries, Span},
    choices::{MIN_SAFE_COUNT, SHORT_LIST},
    labelled, languages, missing_codes,
    tally::{AnswerCounts, DistinctAnswer, MAX_CLOSED_ANSWERS},
    worded::{self, Arrangement, Association},
};
use crate::{
    platform::{ColumnRole, EntryMode, PlatformExport},
    spelling::{NonAnswer, is_other, key},
};

/// How many distinct values of each column are looked at. A scale has fewer, even with its
/// non-answers, and a code that is used throughout a file comes early.
const SAMPLE_VALUES: usize = 24;
/// Only the most used sets of labels are tried as scales, which bounds the work on a wide file.
const MAX_LABEL_SETS: usize = 200;
/// A file of codes may have a few columns of words, such as a consent or a language.
const MIN_CODED_PER_WORDED_COLUMN: usize = 8;

#[derive(Default)]
pub(super) struct FileContext {
    /// The scales that columns of words use, the most used first.
    pub(super) scales: Vec<SharedScale>,
    /// The columns whose listed options the answers show to be in order.
    pub(super) ordered_columns: BTreeSet<usize>,
    pub(super) missing_codes: Vec<i64>,
    /// The [`key`] of each label that some column shows to be off its scale.
    asides: BTreeSet<String>,
    /// Who answered in each language, the main one first. It is empty if there is only one.
    pub(super) languages: Vec<RowSet>,
    pub(super) batteries: Batteries,
    /// Whether the file holds codes in place of labels, so that any small number may be one.
    pub(super) is_coded: bool,
    /// The short lists of answers that columns hold, by their [`key`]. Each answer was given twice
    /// or more in one of them.
    lists: Vec<BTreeSet<String>>,
    /// Caches the order of each sorted set of labels. A wide file repeats a few sets in many
    /// columns.
    arrangements: Mutex<HashMap<Vec<String>, Option<Arrangement>>>,
}

/// The points of a worded scale that one column, or a run of columns, shows.
pub(super) struct SharedScale {
    /// From low to high.
    pub(super) labels: Vec<String>,
    /// The [`key`] of each.
    pub(super) keys: Vec<String>,
    /// How many columns hold exactly these.
    pub(super) columns: usize,
    /// How often each was chosen, in all columns that hold no other labels.
    pub(super) counts: Vec<usize>,
    pub(super) is_guessed: bool,
}

impl SharedScale {
    pub(super) fn has_all(&self, labels: &[&str]) -> bool {
        labels.iter().all(|label| self.keys.contains(&key(label)))
    }
}

/// Maps each set of labels, by their [`key`], to the columns that hold exactly that set.
type LabelSets<'a> = BTreeMap<Vec<String>, (Vec<&'a str>, Vec<usize>)>;

impl FileContext {
    pub(super) fn of(export: &PlatformExport) -> Self {
        let tally = |column: usize| match export.headings[column].role {
            ColumnRole::Answer => AnswerCounts::of(export, &[column], SAMPLE_VALUES),
            _ => AnswerCounts::default(),
        };
        let tallies: Vec<_> = (0..export.headings.len()).into_par_iter().map(tally).collect();
        let missing_codes = missing_codes::of_file(&tallies);
        let asides = asides(&tallies);
        Self {
            scales: shared_scales(export, &tallies, &missing_codes, &asides),
            ordered_columns: ordered_columns(export),
            languages: languages::respondents(export),
            batteries: Batteries::of(export, &tallies, &missing_codes),
            is_coded: is_coded(export, &tallies),
            lists: short_lists(&tallies),
            arrangements: Mutex::default(),
            missing_codes,
            asides,
        }
    }

    /// The same as [`worded::arrange`], worked out once for each set of labels.
    pub(super) fn arrange(&self, labels: &[&str]) -> Option<Arrangement> {
        let mut places: Vec<usize> = (0..labels.len()).collect();
        places.sort_by_key(|&at| labels[at]);
        let sorted: Vec<&str> = places.iter().map(|&at| labels[at]).collect();
        let set: Vec<String> = sorted.iter().map(|&label| label.to_owned()).collect();
        let all = || self.arrangements.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().get(&set).cloned();
        let mut order = known.unwrap_or_else(|| {
            let order = worded::arrange(&sorted);
            all().insert(set, order.clone());
            order
        })?;
        order.points.iter_mut().for_each(|point| *point = places[*point]);
        Some(order)
    }

    /// Marks rare answers as options if they recur in another column with mostly the same answers,
    /// since both columns then offered the same list.
    pub(super) fn mark_known_options(&self, tally: &mut AnswerCounts<'_>) {
        let is_rare = |answer: &DistinctAnswer<'_>| answer.count == 1 && answer.number.is_none();
        if tally.answers.len() > SHORT_LIST || !tally.answers.iter().any(is_rare) {
            return;
        }
        let keys: Vec<String> = tally.texts().map(key).collect();
        for list in &self.lists {
            let shared = keys.iter().filter(|key| list.contains(*key)).count();
            if shared > 1 && shared * 2 > keys.len() {
                let answers = tally.answers.iter_mut().zip(&keys);
                answers.for_each(|(answer, key)| {
                    answer.is_known_option |= answer.count == 1 && list.contains(key)
                });
            }
        }
    }

    /// The answers as a scale would have them, on which "Other" and "I have no car" are no points.
    /// It is `None` if there are too many for a scale.
    pub(super) fn with_asides_marked<'a>(
        &self,
        tally: &AnswerCounts<'a>,
    ) -> Option<AnswerCounts<'a>> {
        let mut tally = (tally.answers.len() <= MAX_CLOSED_ANSWERS).then(|| tally.clone())?;
        for answer in &mut tally.answers {
            if is_off_scale(answer.text, &self.asides) {
                answer.non_answer.get_or_insert(NonAnswer::NoOpinion);
            }
        }
        Some(tally)
    }
}

/// The [`key`] of each label that is off a column's scale. What few people gave may have been typed,
/// and must not become a label in this way.
fn asides(tallies: &[AnswerCounts<'_>]) -> BTreeSet<String> {
    let of_column = |tally: &AnswerCounts<'_>| {
        let rated = tally.only(|answer| !answer.is_non_answer());
        let labels = worded::asides(&Vec::from_iter(rated.texts()));
        let own = rated.answers.iter().filter(|answer| labels.contains(&answer.text));
        Vec::from_iter(own.map(|answer| (key(answer.text), answer.count)))
    };
    let mut uses: BTreeMap<String, usize> = BTreeMap::new();
    for (key, count) in tallies.par_iter().flat_map_iter(of_column).collect::<Vec<_>>() {
        *uses.entry(key).or_default() += count;
    }
    uses.into_iter().filter(|(_, count)| *count >= MIN_SAFE_COUNT).map(|(key, _)| key).collect()
}

fn is_off_scale(label: &str, asides: &BTreeSet<String>) -> bool {
    // After a colon comes what someone typed.
    let is_offered_other =
        is_other(label) && !label.trim_end_matches(':').contains([':', '：', '〖']);
    is_offered_other || asides.contains(&key(label))
}

/// Whether nearly all columns with a few recurring answers hold numbers without labels.
fn is_coded(export: &PlatformExport, tallies: &[AnswerCounts<'_>]) -> bool {
    let is_closed = |tally: &AnswerCounts<'_>| {
        (2..=SHORT_LIST).contains(&tally.answers.len()) && tally.total > tally.answers.len() * 2
    };
    let closed = export.headings.iter().zip(tallies).filter(|(_, tally)| is_closed(tally));
    let (coded, worded): (Vec<_>, Vec<_>) =
        closed.partition(|(heading, tally)| heading.labels.is_empty() && Span::of(tally).is_some());
    coded.len() >= MIN_CODED_PER_WORDED_COLUMN * worded.len().max(1)
}

fn short_lists(tallies: &[AnswerCounts<'_>]) -> Vec<BTreeSet<String>> {
    let short = tallies.iter().filter(|tally| tally.answers.len() <= SHORT_LIST);
    let recurring =
        short.map(|tally| tally.only(|answer| answer.count > 1 && answer.number.is_none()));
    let lists: BTreeSet<BTreeSet<String>> =
        recurring.map(|own| own.texts().map(key).collect()).collect();
    lists.into_iter().filter(|list| list.len() > 1).take(MAX_LABEL_SETS).collect()
}

fn shared_scales(
    export: &PlatformExport,
    tallies: &[AnswerCounts<'_>],
    missing_codes: &[i64],
    asides: &BTreeSet<String>,
) -> Vec<SharedScale> {
    let mut sets = LabelSets::new();
    let mut run: Vec<&str> = Vec::new();
    for (column, tally) in tallies.iter().enumerate() {
        let heading = &export.headings[column];
        let is_code = |number: f64| missing_codes.contains(&(number as i64));
        let rated = tally.only(|answer| {
            !answer.is_non_answer()
                && !answer.number.is_some_and(is_code)
                && !is_off_scale(answer.text, asides)
        });
        let is_worded = heading.labels.is_empty()
            && heading.entry != EntryMode::Typed
            && (1..=worded::MAX_POINTS).contains(&rated.answers.len())
            && rated.real_numbers().next().is_none();
        let labels: Vec<&str> = rated.texts().collect();
        if !is_worded || holds_joined_ticks(&labels) || worded::has_misspelt_twin(&labels) {
            continue;
        }
        entry_for(&mut sets, &labels).push(column);
        // In a small sample no row of a grid may show every point, so neighbours are also pooled.
        let known: Vec<String> = run.iter().map(|label| key(label)).collect();
        let is_new = |label: &&str| !known.contains(&key(label));
        let new: Vec<&str> = labels.iter().copied().filter(is_new).collect();
        if labels.len() - new.len() <= new.len() || run.len() + new.len() > worded::MAX_POINTS {
            run = labels;
        } else if !new.is_empty() {
            run.extend(new);
            entry_for(&mut sets, &run);
        }
    }
    let mut sets: Vec<_> = sets.into_iter().collect();
    sets.sort_by_key(|(_, (_, columns))| std::cmp::Reverse(columns.len()));
    sets.truncate(MAX_LABEL_SETS);
    let scale = |(keys, (labels, columns)): &(Vec<String>, (Vec<&str>, Vec<usize>))| {
        // A row of the battery uses most of the scale's points, unlike a yes/no question beside it.
        let is_row = |other: &[String]| {
            other.len() * 2 > keys.len() && other.iter().all(|key| keys.contains(key))
        };
        let rows = sets.iter().filter(|(other, _)| is_row(other) && !columns.is_empty());
        let battery: Vec<usize> = rows.flat_map(|(_, (_, columns))| columns).copied().collect();
        let order = worded::arrange(labels)
            .or_else(|| Association::of(export, &battery, labels)?.arrange(labels))?;
        let labels: Vec<String> = order.points.iter().map(|&at| labels[at].to_owned()).collect();
        let within = sets.iter().filter(|(other, _)| other.iter().all(|key| keys.contains(key)));
        let users = within.flat_map(|(_, (_, columns))| columns).map(|&column| &tallies[column]);
        let keys: Vec<String> = labels.iter().map(|label| key(label)).collect();
        let counts = times_chosen(&keys, users);
        let Arrangement { is_guessed, .. } = order;
        Some(SharedScale { labels, keys, columns: columns.len(), counts, is_guessed })
    };
    sets.par_iter().filter_map(scale).collect()
}

/// Whether one label is others joined together.
fn holds_joined_ticks(labels: &[&str]) -> bool {
    let is_joined = |label: &&str| {
        let halves = label.split_once([',', ';']);
        halves.is_some_and(|(first, rest)| labels.contains(&first) && labels.contains(&rest.trim()))
    };
    labels.iter().any(is_joined)
}

fn times_chosen<'a>(
    keys: &[String],
    columns: impl Iterator<Item = &'a AnswerCounts<'a>>,
) -> Vec<usize> {
    let mut counts = vec![0; keys.len()];
    for answer in columns.flat_map(|tally| &tally.answers) {
        let own = key(answer.text);
        if let Some(step) = keys.iter().position(|key| *key == own) {
            counts[step] += answer.count;
        }
    }
    counts
}

fn entry_for<'a, 's>(sets: &'s mut LabelSets<'a>, labels: &[&'a str]) -> &'s mut Vec<usize> {
    let mut keys: Vec<String> = labels.iter().map(|label| key(label)).collect();
    keys.sort_unstable();
    &mut sets.entry(keys).or_insert_with(|| (labels.to_vec(), Vec::new())).1
}

fn ordered_columns(export: &PlatformExport) -> BTreeSet<usize> {
    let mut batteries: BTreeMap<Vec<(&str, &str)>, Vec<usize>> = BTreeMap::new();
    for (column, heading) in export.headings.iter().enumerate() {
        let points = labelled::points(&heading.labels);
        let points: Vec<_> = points.map(|label| (&*label.cell, &*label.text)).collect();
        batteries.entry(points).or_default().push(column);
    }
    let is_ordered = |(points, columns): &(Vec<(&str, &str)>, Vec<usize>)| {
        let cells: Vec<&str> = points.iter().map(|(cell, _)| *cell).collect();
        let texts: Vec<&str> = points.iter().map(|(_, text)| *text).collect();
        // The search is costly, so it is only for labels whose words show no order.
        let is_unknown = |_: &Association| worded::listed_order(&texts).is_none();
        Association::of(export, columns, &cells)
            .filter(is_unknown)
            .is_some_and(|answers| answers.are_in_order())
    };
    batteries.into_iter().filter(is_ordered).flat_map(|(_, columns)| columns).collect()
}
