//! Puts the labels of a worded scale in order by their words, so that more is higher.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::HashMap;

use super::{
    MAX_POINTS,
    forms::{self, first_clause, has_topic},
    frequency,
    wording::{EXTREME, Form, MILD, STRONG, TWO_SIDED, Wording},
};
use crate::spelling::{
    DENIAL, LOWEST, MAX_PHRASE_BYTES, NEGATION, NO, YES, is_plain_none,
    lexicon::{self, OrderedList, OrderedLists, steps_by_list},
    words,
};

/// Whole scales, as they are commonly offered.
pub(super) static SCALES: LazyLock<Vec<OrderedList>> =
    LazyLock::new(|| lexicon::ordered_lists("scale"));
static LADDERS: LazyLock<Vec<OrderedList>> = LazyLock::new(|| lexicon::ordered_lists("ladder"));
/// The same, for labels that have other words around their phrase.
pub(super) static LADDER_PHRASES: LazyLock<OrderedLists> =
    LazyLock::new(|| OrderedLists::named(&["ladder"]));
/// The degree of each phrase, by its step on the first scale or ladder that has it.
static LISTED_DEGREES: LazyLock<HashMap<&str, i32>> = LazyLock::new(|| {
    let degrees = SCALES.iter().chain(&*LADDERS).rev().flat_map(|list| {
        list.step_of.iter().rev().map(|(phrase, step)| {
            let share = *step as f64 / (list.steps - 1) as f64;
            (phrase.as_str(), ((share * 2.0 - 1.0) * f64::from(EXTREME)) as i32)
        })
    });
    degrees.collect()
});

/// Two labels could be any pair of options, unless they state an attitude.
pub(super) const MIN_POINTS: usize = 3;
/// It takes this many points to show that another label is not one of them.
pub(super) const MIN_POINTS_BESIDE_OFF_SCALE: usize = 4;
/// An abbreviation this short, such as "SA", is a point only beside the others of its scale.
pub(super) const MAX_ABBREVIATION_BYTES: usize = 2;
/// The degree of "not at all". No author offers that, or "never", except at the end of a scale.
pub(super) const NOT_AT_ALL: i32 = -60;
/// A list that may be a scale has at most this many options.
const MAX_RESEMBLING_POINTS: usize = 7;

/// Whether options that could not be ordered look like a scale all the same.
pub(in crate::infer) fn resembles_scale(labels: &[&str]) -> bool {
    let degrees: BTreeSet<i32> = labels.iter().filter_map(|label| loose_degree(label)).collect();
    (MIN_POINTS..=MAX_RESEMBLING_POINTS).contains(&labels.len())
        && degrees.len() >= MIN_POINTS
        && degrees.len() * 2 > labels.len()
}

/// The degree of a label, if it is recognisable as a scale point without seeing the other labels.
pub(in crate::infer) fn degree(label: &str) -> Option<i32> {
    if label.len() > MAX_PHRASE_BYTES {
        return None;
    }
    let familiar = Wording::of(label).filter(Wording::is_familiar);
    familiar.map(|wording| wording.signed(&[])).or_else(|| {
        let words = Some(words(label)).filter(|words| words.len() > MAX_ABBREVIATION_BYTES)?;
        LISTED_DEGREES.get(&*words).copied().filter(|_| !is_yes_or_no(label))
    })
}

/// Like [`degree`], but also for a label with an explanation, or with a strength beside unknown words.
pub(in crate::infer) fn loose_degree(label: &str) -> Option<i32> {
    let modified = || Wording::of(label).filter(|wording| wording.form != Form::Plain);
    (degree(label).or_else(|| degree(first_clause(label))))
        .or_else(|| modified().map(|wording| wording.signed(&[])))
}

/// Whether some word in a label expresses a degree.
pub(in crate::infer) fn is_graded(label: &str) -> bool {
    loose_degree(label).is_some()
}

/// Whether more than one label expresses a degree or a frequency.
pub(super) fn has_several_steps(labels: &[&str]) -> bool {
    let is_step = |label: &&&str| is_graded(label) || frequency::times_a_year(label).is_some();
    labels.iter().filter(is_step).nth(1).is_some()
}

/// Whether a label can only be the middle of a scale, as "Neither" and "Unchanged" can.
pub(in crate::infer) fn is_neutral(label: &str) -> bool {
    Wording::of(label).is_some_and(|wording| wording.form == Form::Neutral)
}

/// Whether a label is on the low side of a scale.
pub(super) fn is_negative(label: &str) -> bool {
    loose_degree(label).is_some_and(|degree| degree < 0)
}

/// Whether a label says that there is none, as "No children" and "I don't drive" do.
pub(in crate::infer) fn is_nothing(label: &str) -> bool {
    let words = words(label);
    [&LOWEST, &NEGATION, &DENIAL].iter().any(|list| list.occurs_in_words(&words))
        || NO.starts_words(&words)
}

/// The position of the missing middle, if the ordered labels have equally many on each side.
pub(super) fn missing_middle(labels: &[&str]) -> Option<usize> {
    let signs = |form: &Vec<String>| {
        let degrees = degrees(&Vec::from_iter(form.iter().map(String::as_str)), true);
        degrees.or_else(|| form.iter().map(|label| degree(label)).collect())
    };
    let degrees = forms::simplifications(labels).iter().find_map(signs)?;
    let (low, high) = degrees.split_at(degrees.len() / 2);
    let is_balanced =
        low.len() == high.len() && low.iter().zip(high).all(|(&a, &b)| a < 0 && b > 0);
    (is_balanced && labels.len() >= MIN_POINTS_BESIDE_OFF_SCALE).then_some(low.len())
}

pub(super) fn is_yes_or_no(label: &str) -> bool {
    YES.matches(label) || NO.matches(label)
}

/// The indexes of the labels from low to high, if all are distinct points of one scale.
pub(super) fn order(labels: &[&str]) -> Option<Vec<usize>> {
    let has_stray_none = labels.iter().any(|label| is_none_beside_opinions(label, labels));
    if !(2..=MAX_POINTS).contains(&labels.len()) || has_stray_none {
        return None;
    }
    let forms = forms::simplifications(labels);
    let forms = forms.iter().map(|labels| labels.iter().map(String::as_str).collect::<Vec<_>>());
    let places = forms.into_iter().find_map(|labels| places(&labels));
    let places = places.or_else(|| places_by_phrase(labels))?;
    let mut order: Vec<usize> = (0..labels.len()).collect();
    order.sort_by(|&a, &b| places[a].total_cmp(&places[b]));
    Some(order)
}

/// "None" is the bottom of an amount, but does not lie below "strongly disagree".
pub(super) fn is_none_beside_opinions(label: &str, labels: &[&str]) -> bool {
    let is_against = |other: &&str| {
        Wording::of(other)
            .is_some_and(|own| own.form == Form::Modified && own.signed(&[]) <= -STRONG)
    };
    is_plain_none(label)
        && labels.iter().any(is_against)
        && labels.iter().any(|other| TWO_SIDED.occurs_in(other))
}

/// Numbers that are in the order of the labels: steps on a list, degrees or times a year.
fn places(labels: &[&str]) -> Option<Vec<f64>> {
    let by_degree = || Some(degrees(labels, false)?.into_iter().map(f64::from).collect());
    if labels.len() < MIN_POINTS {
        return by_degree();
    }
    let words: Vec<String> = labels.iter().map(|label| words(label)).collect();
    let steps = SCALES.iter().chain(&*LADDERS).find_map(|list| steps_on(list, &words));
    (steps.map(|steps| steps.into_iter().map(|step| step as f64).collect()))
        .or_else(by_degree)
        .or_else(|| frequency::rates(labels))
}

/// The steps of labels that each hold a phrase of one ladder, as "Not a problem", "A small problem"
/// and "A very big problem" do. Most must also share a word, which shows that they measure one thing.
fn places_by_phrase(labels: &[&str]) -> Option<Vec<f64>> {
    let words = forms::normalised(labels);
    let is_short = |label: &&str| label.len() <= 2 * MAX_PHRASE_BYTES;
    let all_but_one_graded = labels.iter().filter(|label| degree(label).is_none()).count() <= 1;
    if labels.len() < MIN_POINTS
        || !labels.iter().all(is_short)
        || !all_but_one_graded && !has_topic(&words)
    {
        return None;
    }
    let steps = Vec::from_iter(words.iter().map(|label| LADDER_PHRASES.steps_in(label)));
    let mut whole = steps_by_list(&steps).filter_map(Option::<Vec<usize>>::from_iter);
    Some(whole.find(|steps| are_distinct(steps))?.into_iter().map(|step| step as f64).collect())
}

/// The step of each normalised label on a list, if all are on different steps of it.
pub(super) fn steps_on(list: &OrderedList, labels: &[String]) -> Option<Vec<usize>> {
    let steps = labels.iter().map(|label| list.step_of.get(label).copied());
    steps.collect::<Option<Vec<_>>>().filter(|steps| are_distinct(steps))
}

/// Each label's degree, if together they are distinct points of one scale. Where a scale
/// `is_expected`, two labels are enough.
pub(super) fn degrees(labels: &[&str], is_expected: bool) -> Option<Vec<i32>> {
    let all: Vec<Wording> = labels.iter().map(|label| Wording::of(label)).collect::<Option<_>>()?;
    let qualified = all.iter().filter(|wording| !wording.quality.is_empty());
    let (low, high): (Vec<&Wording>, Vec<&Wording>) = qualified.partition(|w| w.is_low(&all));
    // The strongest point may have a word of its own, as "Absolutely essential" has.
    let has_one_quality = |side: &[&Wording]| {
        let usual = side.iter().filter(|w| w.degree <= STRONG || side.len() <= MIN_POINTS);
        side.iter().all(|wording| wording.is_familiar())
            || usual.map(|wording| &wording.quality).collect::<BTreeSet<_>>().len() == 1
    };
    // An unknown word could mean anything, unless it has a strength or another label has it too.
    let is_understood = |wording: &Wording| {
        let holding = all.iter().filter(|other| {
            other.quality.contains(&wording.quality)
                || !other.quality.is_empty() && wording.quality.ends_with(&other.quality)
        });
        let is_beside_bare = wording.form == Form::Negated && all.iter().any(Wording::is_bare);
        wording.form != Form::Plain && !is_beside_bare
            || wording.is_familiar()
            || holding.count() > 1
    };
    let is_familiar = all.iter().all(Wording::is_familiar);
    let is_enough = if labels.len() >= MIN_POINTS {
        is_familiar || all.iter().any(|wording| wording.form == Form::Modified)
    } else {
        is_familiar && (is_expected || all.iter().any(|w| TWO_SIDED.starts_words(&w.quality)))
    };
    let mut degrees: Vec<i32> = all.iter().map(|wording| wording.signed(&all)).collect();
    if all.iter().any(|wording| wording.form == Form::Negated) {
        centre_on_neutral(&mut degrees);
    }
    let is_scale = has_one_quality(&low)
        && has_one_quality(&high)
        && is_enough
        && all.iter().all(is_understood);
    (is_scale && are_distinct(&degrees)).then_some(degrees)
}

/// In "Not", "Slightly", "Neutral", "Quite" and "Very", the mild one is below the middle.
fn centre_on_neutral(degrees: &mut [i32]) {
    let count = |sign: i32| degrees.iter().filter(|degree| degree.signum() == sign).count();
    if [count(-1), count(0), count(1)] == [1, 1, 3] {
        let mildest = degrees.iter_mut().filter(|degree| (1..=MILD).contains(*degree)).min();
        mildest.into_iter().for_each(|degree| *degree = -1);
    }
}

pub(super) fn are_distinct<T: Ord>(values: &[T]) -> bool {
    values.iter().collect::<BTreeSet<_>>().len() == values.len()
}
