//! Finds the column that weights the responses.

use std::{cmp::Reverse, ops::Range};

use domain::{Doubt, limits};

use crate::{
    platform::{ColumnRole, Heading, PlatformExport},
    spelling::{
        Vocabulary,
        numbers::{self, Grouping},
        words,
    },
};

static SURVEY_WEIGHT: Vocabulary = Vocabulary::named("survey weight");
static WEIGHT: Vocabulary = Vocabulary::named("weight");
static SAMPLING: Vocabulary = Vocabulary::named("sampling");
static FINAL: Vocabulary = Vocabulary::named("final weight");

/// A longer header that mentions weight is a question.
const MAX_NAME_BYTES: usize = 40;
/// A longer label without a word for weight is a question.
const MAX_LABEL_WORDS: usize = 4;
/// Under any name, this many ratios with a mean this close to one may be weights.
const MIN_UNNAMED_ROWS: usize = 50;
const MAX_ROUNDING: f64 = 1e-4;
const MIN_RATIO_BYTES: usize = "0.123".len();
/// The mean of weights that were scaled to one, allowing for rows that were removed since.
const SCALED_MEAN: Range<f64> = 0.8..1.25;
/// The same for a part of the sample. It counts only for numbers that nobody could have measured.
const SUBSAMPLE_MEAN: Range<f64> = 0.5..2.0;
const MEASURED_STEPS_PER_UNIT: f64 = 1_000.0;
/// Weights that add up to a population have a higher mean than any body weight.
const MIN_POPULATION_MEAN: f64 = 500.0;
/// Such a mean counts only under a bare name such as "weight", and not under "weight_g".
const MAX_BARE_NAME_BYTES: usize = 7;
/// The range of a mean body weight, in kilograms or pounds, and the limit on the ratio of the
/// largest body weight to the smallest.
const BODY_MEAN: Range<f64> = 30.0..250.0;
const MIN_WEIGHT_RATIO: f64 = 8.0;

/// The column to weight by, if any, and a doubt if another looks like a weight.
#[derive(Default)]
pub(super) struct Weight {
    pub(super) column: Option<usize>,
    pub(super) doubt: Option<Doubt>,
}

/// How much a column looks like the survey's weight, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Its values could be weights, or it has gaps. It is not applied.
    Possible,
    Likely,
    /// It is likely, and its name says that it is the final one, or is just "weight".
    Final,
    Declared,
}

pub(super) fn find(export: &PlatformExport) -> Weight {
    let mut candidates: Vec<(Likeness, usize)> = (0..export.headings.len())
        .filter_map(|column| Some((likeness(export, column)?, column)))
        .collect();
    candidates.sort_by_cached_key(|&(likeness, at)| Reverse((likeness, export.filled(at).count())));
    let Some(&(best, column)) = candidates.first() else { return Weight::default() };
    let is_applied = best > Likeness::Possible;
    let unused = candidates
        .get(usize::from(is_applied))
        .filter(|(other, _)| *other == best || best == Likeness::Likely);
    Weight {
        column: is_applied.then_some(column),
        doubt: unused
            .map(|&(_, at)| Doubt::UnusedWeight { column: export.headings[at].name.clone() }),
    }
}

fn likeness(export: &PlatformExport, column: usize) -> Option<Likeness> {
    let heading = &export.headings[column];
    let is_declared = heading.role == ColumnRole::Weight;
    if !is_declared && heading.role != ColumnRole::Answer {
        return None;
    }
    let name = name_of(heading);
    let is_certain = is_declared
        || SURVEY_WEIGHT.occurs_in_words(&name)
        || WEIGHT.occurs_in_words(&name) && SAMPLING.occurs_in_words(&name);
    // A variable such as `w2` may be labelled with its question.
    let text = &heading.title.text;
    let is_question = || text.split(' ').count() > MAX_LABEL_WORDS && !WEIGHT.occurs_in(text);
    let names_weight = |word: &str| {
        word.ends_with("wt")
            || word.ends_with("weight")
            || WEIGHT.matches_start(word) && (word.len() > 1 || !is_question())
    };
    let is_named = is_certain || name.split(' ').any(names_weight);
    if !is_named && !starts_with_ratios(export, column) {
        return None;
    }
    let grouping = export.grouping(column).unwrap_or(Grouping::Neither);
    let values = export.weights(column, grouping);
    let positive = || values.iter().copied().filter(|&value| value > 0.0);
    let (least, most) = (positive().reduce(f64::min)?, positive().reduce(f64::max)?);
    let mean = positive().sum::<f64>() / positive().count() as f64;
    let has_fractions = positive().any(|value| value.fract() != 0.0);
    // Survey weights average one or add up to a population. Body weights and ratings do neither.
    let is_measured =
        |value: f64| (value * MEASURED_STEPS_PER_UNIT).round() / MEASURED_STEPS_PER_UNIT == value;
    let is_scaled = SCALED_MEAN.contains(&mean)
        || SUBSAMPLE_MEAN.contains(&mean) && !positive().all(is_measured);
    let is_population = mean > MIN_POPULATION_MEAN && heading.name.len() <= MAX_BARE_NAME_BYTES;
    let is_spread = most >= MIN_WEIGHT_RATIO * least;
    let is_body_weight = BODY_MEAN.contains(&mean) && !is_spread;
    if !is_named {
        let is_whole_sample =
            values.len() >= MIN_UNNAMED_ROWS && positive().count() == values.len();
        return (is_whole_sample && (mean - 1.0).abs() < MAX_ROUNDING)
            .then_some(Likeness::Possible);
    }
    let is_likely = is_declared
        || is_certain && !is_body_weight
        || has_fractions && (is_scaled || is_population);
    let is_usable =
        values.iter().all(|&value| limits::is_weight(value)) && !heading.is_stored_alone();
    match (is_likely, is_usable) {
        (true, true) if is_declared => Some(Likeness::Declared),
        (true, true)
            if name.contains("final")
                || FINAL.occurs_in_words(&name)
                || heading.name.eq_ignore_ascii_case("weight") =>
        {
            Some(Likeness::Final)
        }
        (true, true) => Some(Likeness::Likely),
        // Equal weights would change nothing, so they are not worth a doubt.
        (true, false) => (least < most).then_some(Likeness::Possible),
        (false, _) => (has_fractions && is_spread && is_usable).then_some(Likeness::Possible),
    }
}

/// Whether a column's first cells are numbers with many decimals, which nobody typed.
fn starts_with_ratios(export: &PlatformExport, column: usize) -> bool {
    let is_ratio = |cell: &str| {
        cell.len() >= MIN_RATIO_BYTES
            && numbers::parse(cell).is_some_and(|number| number.fract() != 0.0)
    };
    export.answers(column).take(2).filter(|cell| is_ratio(cell)).count() == 2
}

/// The words of a short header and of its label. A capital or a digit inside a name starts a word.
fn name_of(heading: &Heading) -> String {
    let mut spaced = String::new();
    let names = [&heading.name, &heading.title.text].into_iter();
    for name in names.filter(|name| name.len() <= MAX_NAME_BYTES && !name.contains('?')) {
        for character in name.chars() {
            if !character.is_lowercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(character);
        }
        spaced.push(' ');
    }
    words(&spaced)
}
