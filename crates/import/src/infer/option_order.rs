//! Lists the options of a single choice in their natural order, where the file gives none: bands by
//! their edges, education by its level, and anything else alphabetically.

use std::sync::LazyLock;

use regex::Regex;

use super::{reading::InferredOption, worded};
use crate::spelling::{
    MORE, NEGATION, NO, Vocabulary, YES, is_other, key,
    lexicon::{OrderedLists, Steps, steps_by_list},
    pattern, words,
};

pub(super) static BELOW: Vocabulary = Vocabulary::named("below");
pub(super) static ABOVE: Vocabulary = Vocabulary::named("above");
static UNFINISHED: Vocabulary = Vocabulary::named("unfinished");
static FALL: Vocabulary = Vocabulary::named("fall");
static RISE: Vocabulary = Vocabulary::named("rise");
static MULTIPLES: [(f64, Vocabulary); 7] = [
    (1e-3, Vocabulary::named("thousandth")),
    (1e3, Vocabulary::named("thousand")),
    (1e4, Vocabulary::named("ten thousand")),
    (1e5, Vocabulary::named("hundred thousand")),
    (1e6, Vocabulary::named("million")),
    (1e9, Vocabulary::named("billion")),
    (1e12, Vocabulary::named("trillion")),
];
static LISTS: LazyLock<OrderedLists> =
    LazyLock::new(|| OrderedLists::named(&["order", "ladder", "scale"]));

/// A longer list holds names, such as countries, and is checked only for bands.
const MAX_ORDERED_OPTIONS: usize = 16;
/// Puts "under 5" just before "5 to 9", and "over 5" just after "5".
const NUDGE: f64 = 1e-6;
/// A spelt-out number must be within this many words of the start of a band.
const MAX_WORDS_TO_NUMBER: usize = 5;
const HALF_STEP: f64 = 0.4;
const INCHES_PER_FOOT: f64 = 12.0;

/// The sorts of option, in the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Yes,
    /// "No" and "None", which are also the lowest of any order.
    Nothing,
    Placed,
    Ordinary,
    /// The "No" of a list that has a "Yes" and something between the two.
    No,
    Other,
}

/// Each label's place in an order, if it has one.
type Places = Vec<Option<f64>>;

pub(super) fn sort(options: &mut Vec<InferredOption>) {
    let (mut non_answers, answers): (Vec<_>, Vec<_>) =
        options.iter().cloned().partition(|option| option.non_answer.is_some());
    non_answers.sort_by_cached_key(|option| key(&option.label));
    let labels: Vec<&str> = answers.iter().map(|option| option.label.as_str()).collect();
    // A bare "Yes" or "No" has its own place.
    let is_bare = |label: &&str| YES.matches(label) || NO.matches(label);
    let to_place: Vec<&str> =
        labels.iter().map(|label| if is_bare(label) { "" } else { label }).collect();
    let places = best_places(&to_place);
    let starts_with = |list: &Vocabulary, label: &str| {
        // "Da" is a yes in some languages, and the "from" of a band in Italian.
        let first = label.split([',', ' ']).next().filter(|first| list.matches(first));
        first.is_some_and(|first| !label[first.len()..].trim_start().starts_with(char::is_numeric))
    };
    let has_yes = labels.iter().any(|label| starts_with(&YES, label));
    // The one label beside bands that have an open top, such as "Just me", is their bottom.
    let is_open_top =
        |label: &&str| label.ends_with('+') || ABOVE.occurs_in(label) || MORE.occurs_in(label);
    let unplaced =
        labels.iter().zip(&places).filter(|(label, at)| at.is_none() && !is_other(label));
    let lacks_bottom = unplaced.count() == 1
        && labels.iter().any(is_open_top)
        && !labels.iter().any(|label| BELOW.occurs_in(label));
    let is_bottom = |label: &str| {
        worded::is_nothing(label)
            || BELOW.matches_start(label)
            || lacks_bottom && !is_open_top(&label)
    };
    let tier = |label: &str, place: Option<f64>| match place {
        _ if is_other(label) => Tier::Other,
        _ if starts_with(&YES, label) => Tier::Yes,
        _ if has_yes && starts_with(&NO, label) => Tier::No,
        Some(_) => Tier::Placed,
        None if places.iter().any(Option::is_some) && is_bottom(label) => Tier::Nothing,
        None => Tier::Ordinary,
    };
    let keys = labels.iter().zip(&places).map(|(label, &place)| {
        // After a "Yes", the strongest comes first.
        let place = place.map(|place| if has_yes { -place } else { place });
        (tier(label, place), place.unwrap_or(0.0), key(label))
    });
    let keys: Vec<_> = keys.collect();
    let mut keyed: Vec<_> = keys.into_iter().zip(answers).collect();
    keyed.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
    *options = keyed.into_iter().map(|(_, option)| option).chain(non_answers).collect();
}

/// Of the orders that place at least half of the labels, the one that tells most of them apart.
fn best_places(labels: &[&str]) -> Places {
    if let Some(numbers) = labels.iter().map(|label| list_number(label).map(Some)).collect() {
        return numbers;
    }
    let mut orders = vec![band_edges(labels)];
    if labels.len() <= MAX_ORDERED_OPTIONS {
        let words: Vec<String> = labels.iter().map(|label| words(label)).collect();
        let shifts: Vec<f64> = words.iter().map(|label| shift(label)).collect();
        orders.insert(0, labels.iter().map(|label| worded::times_a_year(label)).collect());
        let steps = Vec::from_iter(words.iter().map(|label| LISTS.steps_in(label)));
        orders.extend(steps_by_list(&steps).map(|steps| {
            steps.iter().zip(&shifts).map(|(step, shift)| Some((*step)? as f64 + shift)).collect()
        }));
        orders
            .push(labels.iter().map(|label| worded::loose_degree(label).map(f64::from)).collect());
    }
    let ordinary = labels.iter().filter(|label| !label.is_empty() && !is_other(label)).count();
    let steps = |places: &Places| {
        let mut steps: Vec<u64> = places.iter().flatten().map(|place| place.to_bits()).collect();
        steps.sort_unstable();
        steps.dedup();
        steps.len()
    };
    orders.retain(|places| places.iter().flatten().count() * 2 >= ordinary && steps(places) > 1);
    orders.into_iter().rev().max_by_key(steps).unwrap_or_else(|| vec![None; labels.len()])
}

/// The 2 of "2 - Over a year" or "2) Over a year", which is its place in a list.
fn list_number(label: &str) -> Option<f64> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]{1,2}) ?[-.)=:] \pL"));
    NUMBERED.captures(label)?[1].parse().ok()
}

/// Puts "No diploma" and "Some college" before the step that they name, and "More than once" after it.
fn shift(words: &str) -> f64 {
    if [&UNFINISHED, &BELOW, &NEGATION].iter().any(|list| list.occurs_in_words(words)) {
        -HALF_STEP
    } else {
        f64::from(ABOVE.occurs_in_words(words)) * HALF_STEP
    }
}

/// Whether a label such as "No experience" is the zero that some levels or amounts of time lack.
pub(super) fn is_missing_bottom(options: &[&str], label: &str) -> bool {
    let is_time = |option: &&&str| worded::period_in(&words(option)).is_some();
    !options.iter().any(|option| worded::is_nothing(option))
        && (options.iter().filter(is_time).count() * 2 > options.len()
            || LISTS.is_first_step(&words(label)) && continues(options, label))
}

/// Whether `label` is on the same ordered list as most of `options`, as "Doctorate" is beside other
/// levels of education.
pub(super) fn continues(options: &[&str], label: &str) -> bool {
    let own = LISTS.steps_in(&words(label));
    if own.is_empty() {
        return false;
    }
    let options: Vec<Steps> = options.iter().map(|option| LISTS.steps_in(&words(option))).collect();
    own.keys().any(|list| {
        let placed = options.iter().filter(|steps| steps.contains_key(list)).count();
        placed > 1 && placed * 2 > options.len()
    })
}

/// The lower edge of each band. Durations are in years, provided that every band has a unit of time.
fn band_edges(labels: &[&str]) -> Places {
    let edges: Vec<_> = labels.iter().map(|label| edge(label)).collect();
    let are_durations = edges.iter().flatten().all(|(_, per_year)| per_year.is_some());
    let in_years = |(edge, per_year): (f64, Option<f64>)| {
        edge / per_year.filter(|_| are_durations).unwrap_or(1.0)
    };
    let mut edges: Places = edges.into_iter().map(|edge| edge.map(in_years)).collect();
    // In "10% less" to "10% more", the bands lie on both sides of "the same".
    let count = |list: &Vocabulary| labels.iter().filter(|label| list.occurs_in(label)).count();
    if count(&FALL) > 1 && count(&RISE) > 1 && count(&FALL) + count(&RISE) + 1 >= labels.len() {
        for (edge, label) in edges.iter_mut().zip(labels) {
            let size = edge.unwrap_or(0.0);
            *edge = Some(if FALL.occurs_in(label) { -size } else { size });
        }
    }
    edges
}

/// The feet in 5'10", or the hour of the day in "2 pm".
fn height_or_hour(label: &str) -> Option<f64> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)^([0-9]{1,2})(?:['’] ?([0-9]{1,2})\b|(?::[0-9]{2})? ?([ap])\.?m\b)")
    });
    let parts = PARTS.captures(label)?;
    let first: f64 = parts[1].parse().ok()?;
    Some(match parts.get(3) {
        Some(half) => first % 12.0 + f64::from(half.as_str().eq_ignore_ascii_case("p")) * 12.0,
        None => first + parts.get(2)?.as_str().parse::<f64>().ok()? / INCHES_PER_FOOT,
    })
}

/// The first number in a label and, if a unit of time follows it, the number of those units per
/// year.
fn edge(label: &str) -> Option<(f64, Option<f64>)> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"([0-9]{1,3}(?:,[0-9]{2})*(?:[,.' ][0-9]{3})+)(?-u:\b)|[0-9]+(?:[.,][0-9]+)?")
    });
    if let Some(number) = height_or_hour(label) {
        return Some((number, None));
    }
    let (before, number, after) = match NUMBER.captures(label) {
        Some(parts) => {
            let found = parts.get_match();
            let digits = match parts.get(1) {
                Some(grouped) => grouped.as_str().replace(|c: char| !c.is_ascii_digit(), ""),
                None => found.as_str().replace(',', "."),
            };
            (&label[..found.start()], digits.parse().ok()?, &label[found.end()..])
        }
        // "Twice" and "Less than a year" have no digits.
        None => {
            let words = words(label);
            let count = words.split(' ').take(MAX_WORDS_TO_NUMBER).find_map(worded::count_in);
            (label, worded::spelt_duration(&words).or(count)?, label)
        }
    };
    let next = NUMBER.find(after);
    let multiple_in = |text: &str| {
        // A capital M is millions, and a small one metres or minutes unless it follows money.
        let text = NUMBER.replace_all(text, " ");
        let is_money = label.contains(['$', '€', '£']);
        let mut letters = text.split(|c: char| !c.is_alphabetic());
        let has_million = letters.any(|word| word == "M" || is_money && word == "m");
        let words = words(&text);
        MULTIPLES
            .iter()
            .find(|(_, list)| list.occurs_in_words(&words))
            .map(|(factor, _)| *factor)
            .or(has_million.then_some(1e6))
    };
    // In "10-20k" the multiple holds for both numbers, and in "500-1k" only for the second.
    let is_shared = next.is_some_and(|next| next.as_str().parse().is_ok_and(|n: f64| n >= number));
    let own = &after[..next.map_or(after.len(), |next| next.start())];
    let number =
        number * multiple_in(own).or(multiple_in(after).filter(|_| is_shared)).unwrap_or(1.0);
    let is_below = before.contains(['<', '≤'])
        || BELOW.occurs_in(before)
        || next.is_none() && BELOW.occurs_in(after);
    let is_above = before.contains(['>', '≥']) || ABOVE.occurs_in(before) || next.is_some();
    let nudge = if is_below { -NUDGE } else { f64::from(is_above) * NUDGE };
    Some((number + nudge * number.max(1.0), worded::period_in(&words(after))))
}
