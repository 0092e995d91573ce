//! Orders frequencies such as "2-3 times a week" by converting them to times per year.

use std::sync::LazyLock;

use crate::spelling::{
    MAX_PHRASE_BYTES, MORE, NEGATION, Vocabulary, is_unspaced,
    lexicon::{self, OrderedList},
    words,
};

/// These put "less than weekly" just below "weekly", and "more than weekly" just above it.
const LESS_FACTOR: f64 = 0.9;
const MORE_FACTOR: f64 = 1.1;
/// The rate of "not in the past month", between "never" and "seldom".
const NOT_LATELY: f64 = 0.001;

/// Each period, with the number of such periods per year.
static PERIODS: [(f64, Vocabulary); 9] = [
    (525_600.0, Vocabulary::named("minute")),
    (8_760.0, Vocabulary::named("hour")),
    (365.0, Vocabulary::named("day")),
    (52.0, Vocabulary::named("week")),
    (26.0, Vocabulary::named("fortnight")),
    (12.0, Vocabulary::named("month")),
    (4.0, Vocabulary::named("quarter")),
    (2.0, Vocabulary::named("semester")),
    (1.0, Vocabulary::named("year")),
];

/// The numbers from one on.
static NUMBERS: LazyLock<Vec<OrderedList>> = LazyLock::new(|| lexicon::ordered_lists("numbers"));
static VAGUE_COUNTS: [(f64, Vocabulary); 2] =
    [(2.5, Vocabulary::named("a few")), (3.5, Vocabulary::named("several"))];

/// Frequencies without a period. "Often" lies below "daily", and the rest beyond all that have one.
static ENDS: [(f64, Vocabulary); 5] = [
    (0.0, Vocabulary::named("never")),
    (0.01, Vocabulary::named("seldom")),
    (0.02, Vocabulary::named("now and then")),
    (300.0, Vocabulary::named("often")),
    (f64::MAX, Vocabulary::named("constantly")),
];

static EVERY: Vocabulary = Vocabulary::named("every");
static PER: Vocabulary = Vocabulary::named("per");
static LESS: Vocabulary = Vocabulary::named("less");
static PADDING: Vocabulary = Vocabulary::named("frequency padding");

/// The rate that each label expresses, if all are different frequencies.
pub(super) fn rates(labels: &[&str]) -> Option<Vec<f64>> {
    let rates: Vec<f64> = labels.iter().map(|label| times_a_year(label)).collect::<Option<_>>()?;
    let is_alone = |rate: &f64| rates.iter().filter(|other| *other == rate).count() == 1;
    rates.iter().all(is_alone).then_some(rates)
}

pub(in crate::infer) fn times_a_year(label: &str) -> Option<f64> {
    let words = words(Some(label).filter(|label| label.len() <= MAX_PHRASE_BYTES)?);
    // In "rarely or never", the first word counts.
    let is_vague = |word: &str| value_in(&ENDS, word).is_some() || PADDING.matches_words(word);
    let first = words.split(' ').next().filter(|_| words.split(' ').all(is_vague));
    if let Some(rate) = value_in(&ENDS, &words).or_else(|| value_in(&ENDS, first?)) {
        return Some(rate);
    }
    let mut period = None;
    let mut count = None;
    let mut length = 1.0;
    let mut factor = 1.0;
    let mut is_every = false;
    let mut recurs = false;
    let mut has_other_words = false;
    let words = spaced(&words);
    let words_in_order = || words.split(' ');
    for (word, next) in words_in_order().zip(words_in_order().skip(1).chain([""])) {
        if let Some(per_year) = periods_a_year(word) {
            period = Some(per_year);
        } else if let Some(number) = count_in(word) {
            // In "once in 3 months", the number is the length of the period.
            let is_counted = recurs && count.is_some() && !is_every && period.is_none();
            if is_counted && !PER.matches_words(word) && periods_a_year(next).is_some() {
                length = number;
                continue;
            }
            // In "every week 2 times", the number comes after the period, and counts the times.
            recurs |= is_every || PER.matches_words(word);
            is_every &= period.is_none() || count.is_some();
            count = count.or(Some(number));
        } else if EVERY.matches_words(word) {
            // In "once every 2 weeks", the number that matters comes after "every".
            is_every = true;
            count = None;
        } else if PER.matches_words(word) {
            // The "a" of "18 a 24 años" joins two numbers.
            recurs |= !next.starts_with(char::is_numeric);
        } else if LESS.matches_words(word) || MORE.matches_words(word) {
            factor = if LESS.matches_words(word) { LESS_FACTOR } else { MORE_FACTOR };
        } else {
            has_other_words |= !PADDING.matches_words(word);
        }
    }
    // "2 weeks" is a duration, "weekly" has no count, and "weekly plan" is something else.
    let times = match count {
        Some(count) if is_every => count.recip(),
        Some(count) => Some(count).filter(|_| recurs)?,
        None if words_in_order().next().is_some_and(|first| NEGATION.matches_words(first))
            && !is_every =>
        {
            return period.map(|_| NOT_LATELY);
        }
        None => Some(1.0).filter(|_| is_every || is_adverb(&words) && !has_other_words)?,
    };
    Some(period? / length * times * factor)
}

/// Makes a word of each character of a script without spaces.
fn spaced(words: &str) -> String {
    let apart = |c: char| if is_unspaced(c) { format!(" {c} ") } else { c.into() };
    if !words.contains(is_unspaced) {
        return words.to_owned();
    }
    Vec::from_iter(words.chars().map(apart).collect::<String>().split_whitespace()).join(" ")
}

/// The number of periods per year, for the period that `word` names.
fn periods_a_year(word: &str) -> Option<f64> {
    value_in(&PERIODS, word)
}

/// The same for the first period that no other follows. The "an" of "an hour" is not the French year.
pub(in crate::infer) fn period_in(words: &str) -> Option<f64> {
    let words = spaced(words);
    let periods = words.split(' ').map(periods_a_year).skip_while(Option::is_none);
    periods.map_while(|period| period).last()
}

/// The number of periods in a duration without digits, such as "two weeks" or "a year".
pub(in crate::infer) fn spelt_duration(words: &str) -> Option<f64> {
    period_in(words).filter(|_| !EVERY.occurs_in_words(words))?;
    Some(words.split(' ').find_map(count_in).unwrap_or(1.0))
}

/// The number that a word such as "twice" or "several" stands for.
pub(in crate::infer) fn count_in(word: &str) -> Option<f64> {
    let spelt = || NUMBERS.iter().find_map(|list| Some(*list.step_of.get(word)? as f64 + 1.0));
    value_in(&VAGUE_COUNTS, word).or_else(spelt).or(word
        .trim_end_matches('x')
        .parse::<u8>()
        .ok()
        .map(f64::from))
}

fn value_in(table: &[(f64, Vocabulary)], words: &str) -> Option<f64> {
    table.iter().find_map(|(value, list)| list.matches_words(words).then_some(*value))
}

fn is_adverb(words: &str) -> bool {
    static ENDINGS: LazyLock<Vec<String>> =
        LazyLock::new(|| lexicon::phrases("adverb ending").collect());
    words.split(' ').any(|word| ENDINGS.iter().any(|ending| word.ends_with(ending)))
}
