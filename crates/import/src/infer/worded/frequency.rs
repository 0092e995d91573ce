//! Orders frequencies such as "2-3 times a week" by converting them to times per year.

use crate::{
    infer::numeric::MAX_SCALE_POINTS,
    spelling::{Vocabulary, words},
};

/// Two frequencies could be any pair of options.
const MIN_POINTS: usize = 3;
/// A longer label is a sentence.
const MAX_LABEL_BYTES: usize = 60;
/// These put "less than weekly" just below "weekly", and "more than weekly" just above it.
const LESS_FACTOR: f64 = 0.9;
const MORE_FACTOR: f64 = 1.1;

/// Each period, with how many of them a year has.
static PERIODS: [(f64, Vocabulary); 5] = [
    (
        365.0,
        Vocabulary::new(
            "day, days, daily, dag, dagen, dagelijks, tag, tage, taglich, jour, jours, dia, dias, diariamente, giorno, giorni",
        ),
    ),
    (
        52.0,
        Vocabulary::new(
            "week, weeks, weekly, weken, wekelijks, woche, wochen, wochentlich, semaine, semaines, semana, semanas, semanalmente, settimana",
        ),
    ),
    (
        12.0,
        Vocabulary::new(
            "month, months, monthly, maand, maanden, maandelijks, monat, monate, monatlich, mois, mes, meses, mensualmente, mensalmente, mese",
        ),
    ),
    (4.0, Vocabulary::new("quarter, quarterly, kwartaal, quartal, trimestre")),
    (
        1.0,
        Vocabulary::new(
            "year, years, yearly, annually, jaar, jaarlijks, jahr, jahrlich, an, ano, anno",
        ),
    ),
];

static COUNTS: [(f64, Vocabulary); 5] = [
    (1.0, Vocabulary::new("once, one, eens, een, einmal, une, una, uma")),
    (2.0, Vocabulary::new("twice, two, couple, other, twee, zweimal, deux, dos, due, duas")),
    (2.5, Vocabulary::new("few, paar, enkele, quelques, algunas, qualche, algumas")),
    (3.0, Vocabulary::new("three, drie, drei, trois, tres, tre")),
    (3.5, Vocabulary::new("several, multiple, meerdere, mehrmals, plusieurs, varias, piu")),
];

static NEVER: Vocabulary = Vocabulary::new("never, nooit, nie, niemals, jamais, nunca, mai");
static EVERY: Vocabulary = Vocabulary::new(
    "every, elke, iedere, jeden, jede, alle, tous, toutes, chaque, cada, todos, ogni",
);
static PER: Vocabulary = Vocabulary::new("a, per, pro, im, am, par, al, por, alla");
static LESS: Vocabulary = Vocabulary::new(
    "less, almost, nearly, minder, bijna, weniger, seltener, fast, moins, presque, menos, casi, meno, quasi, quase",
);
static MORE: Vocabulary = Vocabulary::new("more, meer, vaker, mehr, plus, mas, mais");
static FILLERS: Vocabulary = Vocabulary::new(
    "times, time, x, or, to, than, of, at, least, about, often, keer, dan, tot, mal, als, oder, bis,
     fois, les, ou, d, de, vez, veces, vezes, la, los, os, o, volta, volte, di",
);

/// Each label's rank, from 1 for the least frequent. It is `None` unless all are different
/// frequencies.
pub(super) fn ranks(labels: &[&str]) -> Option<Vec<i32>> {
    if !(MIN_POINTS..=MAX_SCALE_POINTS).contains(&labels.len()) {
        return None;
    }
    let rates: Vec<f64> = labels.iter().map(|label| times_a_year(label)).collect::<Option<_>>()?;
    let rank = |rate: &f64| {
        let is_alone = rates.iter().filter(|other| *other == rate).count() == 1;
        is_alone.then(|| rates.iter().filter(|other| *other < rate).count() as i32 + 1)
    };
    rates.iter().map(rank).collect()
}

fn times_a_year(label: &str) -> Option<f64> {
    let words = words(Some(label).filter(|label| label.len() <= MAX_LABEL_BYTES)?);
    if NEVER.matches_words(&words) {
        return Some(0.0);
    }
    let listed = |table: &[(f64, Vocabulary)], word| {
        table.iter().find_map(|(value, list)| list.matches_words(word).then_some(*value))
    };
    let mut period = None;
    let mut count = None;
    let mut factor = 1.0;
    let mut is_every = false;
    let mut recurs = false;
    for word in words.split(' ') {
        if let Some(per_year) = listed(&PERIODS, word) {
            period = Some(per_year);
        } else if let Some(number) =
            listed(&COUNTS, word).or(word.parse::<u8>().ok().map(f64::from))
        {
            count = count.or(Some(number));
        } else if EVERY.matches_words(word) {
            // In "once every 2 weeks", the number that matters comes after "every".
            is_every = true;
            count = None;
        } else if PER.matches_words(word) {
            recurs = true;
        } else if LESS.matches_words(word) || MORE.matches_words(word) {
            factor = if LESS.matches_words(word) { LESS_FACTOR } else { MORE_FACTOR };
        } else if !FILLERS.matches_words(word) {
            return None;
        }
    }
    // "2 weeks" is a duration, and "weekly" has no count.
    let times = match count {
        Some(count) if is_every => count.recip(),
        Some(count) => Some(count).filter(|_| recurs)?,
        None => Some(1.0).filter(|_| is_every || is_adverb(&words))?,
    };
    Some(period? * times * factor)
}

fn is_adverb(words: &str) -> bool {
    let has_ending =
        |word: &str| ["ly", "lijks", "lich", "mente"].iter().any(|end| word.ends_with(end));
    words.split(' ').any(has_ending)
}
