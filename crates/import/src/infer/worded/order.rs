//! Puts the labels of a worded scale in order by their words, so that more is higher.

use std::{cmp::Reverse, collections::BTreeSet, sync::LazyLock};

use foldhash::HashMap;

use super::{
    MAX_POINTS,
    forms::{self, first_clause, has_topic},
    frequency, gist,
    wording::{EXTREME, Form, MILD, PLAIN, STRONG, TWO_SIDED, Wording},
};
use crate::spelling::{
    CONTRAST, DENIAL, FILLER, LOWEST, MAX_PHRASE_BYTES, NEGATION, NO, YES, is_non_answer,
    lexicon::{self, OrderedList, OrderedLists, steps_by_list},
    words,
};

/// Whole scales, as they are commonly offered.
pub(super) static SCALES: LazyLock<Vec<OrderedList>> =
    LazyLock::new(|| lexicon::ordered_lists("scale"));
static LADDERS: LazyLock<Vec<OrderedList>> = LazyLock::new(|| lexicon::ordered_lists("ladder"));
/// The same, for labels that have other words around their phrase.
static LADDER_PHRASES: LazyLock<OrderedLists> = LazyLock::new(|| OrderedLists::named(&["ladder"]));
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
const MIN_POINTS: usize = 3;
/// It takes this many points to show that another label is not one of them.
const MIN_POINTS_BESIDE_OFF_SCALE: usize = 4;
const MAX_OFF_SCALE: usize = 2;
/// A longer label in unknown words is a remark, not the middle of a scale.
const MAX_MIDDLE_WORDS: usize = 5;
/// A shorter label in unknown words may be a point like the others.
const MIN_REMARK_WORDS: usize = 4;
/// An abbreviation this short, such as "SA", is a point only beside the others of its scale.
const MAX_ABBREVIATION_BYTES: usize = 2;
/// The degree of "not at all". No author offers that, or "never", except at the end of a scale.
const NOT_AT_ALL: i32 = -60;
/// A list that may be a scale has at most this many options.
const MAX_RESEMBLING_POINTS: usize = 7;

/// The labels that are points of a scale. Any others are off it.
#[derive(Clone)]
pub(in crate::infer) struct Arrangement {
    /// Their indexes, from low to high.
    pub(in crate::infer) points: Vec<usize>,
    /// Whether the place of some label is a guess.
    pub(in crate::infer) is_guessed: bool,
}

/// The order of labels that are known only from people's answers.
pub(in crate::infer) fn arrange(labels: &[&str]) -> Option<Arrangement> {
    if let Some(points) = order(labels) {
        return Some(Arrangement { points, is_guessed: false });
    }
    let all = || 0..labels.len();
    let ungraded: Vec<usize> = all().filter(|&at| !is_graded(labels[at])).collect();
    // "I have no car" and "Not relevant" get a degree from their negation, so each label that is
    // about something else is also tried as the odd one out.
    let may_be_odd = |&at: &usize| {
        degree(labels[at]).is_none()
            || is_none_beside_opinions(labels[at], labels)
            || Wording::of(labels[at]).is_some_and(|own| own.degree.abs() == PLAIN)
                && is_negative(labels[at])
                && !forms::shares_topic(labels[at], &[&labels[..at], &labels[at + 1..]].concat())
    };
    let each_alone = all().filter(may_be_odd).map(|odd| vec![odd]);
    let has_degrees = labels.iter().filter(|label| is_step(label)).count() > 1
        || labels.iter().all(|label| label.len() <= MAX_ABBREVIATION_BYTES);
    let mut odd_ones = [ungraded].into_iter().chain(each_alone.filter(|_| has_degrees));
    let has_stray_none = labels.iter().any(|label| is_none_beside_opinions(label, labels));
    let by_gist = gist::arrange(labels).filter(|_| !has_stray_none);
    (by_gist.clone().filter(|order| !order.is_guessed))
        .or_else(|| between_two_qualities(labels))
        .or_else(|| odd_ones.find_map(|odd| arrange_around(labels, &odd)))
        .or(by_gist)
}

/// Orders a scale between two qualities of which one is an unknown word, as from "very boring" to
/// "very useful". Both must come in the same strengths. If neither word is known, the longer one is
/// taken as the low end, since opposites are usually formed with an affix. That counts as a guess
/// unless the longer word contains the shorter.
fn between_two_qualities(labels: &[&str]) -> Option<Arrangement> {
    let all: Vec<Wording> = labels.iter().map(|label| Wording::of(label)).collect::<Option<_>>()?;
    let qualities: BTreeSet<&str> = all.iter().map(|wording| wording.quality.as_str()).collect();
    let mut sides = qualities.into_iter().filter(|quality| !quality.is_empty());
    let (Some(first), Some(second), None) = (sides.next(), sides.next(), sides.next()) else {
        return None;
    };
    let polarity = |quality: &str| degree(quality).map_or(0, i32::signum);
    let height = |quality: &str| (polarity(quality), Reverse(quality.len()));
    let (low, high) =
        if height(first) > height(second) { (second, first) } else { (first, second) };
    let mut letters = low.chars();
    let is_derived = high.chars().all(|letter| letters.any(|other| other == letter));
    let is_guessed = polarity(low) == polarity(high) && !is_derived;
    let signed = |wording: &Wording| wording.degree * if wording.quality == low { -1 } else { 1 };
    let degrees: Vec<i32> = all.iter().map(signed).collect();
    let is_mirrored = labels.len() >= MIN_POINTS_BESIDE_OFF_SCALE
        && all.iter().all(|wording| wording.degree >= 0)
        && degrees.iter().all(|degree| degrees.contains(&-degree))
        && are_distinct(&degrees);
    let mut points: Vec<usize> = (0..labels.len()).collect();
    points.sort_by_key(|&at| degrees[at]);
    is_mirrored.then_some(Arrangement { points, is_guessed })
}

/// The order of the labels, given that those at the indexes in `odd` have unknown words.
fn arrange_around(labels: &[&str], odd: &[usize]) -> Option<Arrangement> {
    let rest: Vec<usize> = (0..labels.len()).filter(|at| !odd.contains(at)).collect();

    if rest.len() < MIN_POINTS || odd.len() > MAX_OFF_SCALE {
        return None;
    }
    let order = order(&rest.iter().map(|&at| labels[at]).collect::<Vec<_>>())?;
    let mut points: Vec<usize> = order.into_iter().map(|at| rest[at]).collect();
    let sorted: Vec<&str> = points.iter().map(|&at| labels[at]).collect();
    let degrees = degrees(&sorted, true).unwrap_or_default();
    let mut mirrored = degrees.iter().zip(degrees.iter().rev());
    let is_balanced = !degrees.is_empty() && mirrored.all(|(a, b)| a.signum() == -b.signum());
    let lowest_rate = frequency::rates(&sorted).map(|rates| rates[0]);
    // "Not tracked / Unknown" denies nothing.
    let is_denial =
        |label: &str| is_nothing(label) && !label.split('/').any(|own| is_non_answer(own.trim()));
    let are_denials = odd.iter().all(|&at| is_denial(labels[at]));
    let is_whole = rest.len() >= MIN_POINTS_BESIDE_OFF_SCALE
        && (is_balanced
            || lowest_rate == Some(0.0) && are_denials
            || super::completion::is_usual(&sorted))
        || has_both_ends(&sorted) && odd.iter().all(|&at| is_remark(labels[at], &sorted));
    let highest = sorted[sorted.len() - 1];
    let lacks_top = !is_balanced && degrees.last().is_some_and(|&degree| degree < STRONG);
    let has_bottom = loose_degree(sorted[0]).is_none_or(|degree| degree <= -STRONG);
    let guessed_place = match *odd {
        // "No, we have none" starts a scale that has no strong low end.
        [odd] if NO.matches(first_clause(labels[odd])) && !has_bottom => 0,
        // Among frequencies, "I do not cook" is the "never" that they lack.
        [odd] if are_denials && lowest_rate > Some(0.0) => {
            points.insert(0, odd);
            return Some(Arrangement { points, is_guessed: false });
        }
        // Between two equal sides, one more label is most often the middle. After "not at all",
        // "hardly", "useful" and "very", whose sides differ, it is the top.
        [odd]
            if is_whole
                && is_balanced
                && may_be_middle(labels[odd])
                && points.len().is_multiple_of(2) =>
        {
            let is_one_sided = degrees[0] == NOT_AT_ALL && degrees[degrees.len() - 1] == STRONG;
            if is_one_sided && !forms::shares_topic(labels[odd], &sorted) {
                points.len()
            } else {
                points.len() / 2
            }
        }
        // "Perfectly clear" is the strong end that "unclear" to "clear" lacks.
        [odd] if lacks_top && has_topic(&[words(highest), words(labels[odd])]) => points.len(),
        _ => return is_whole.then_some(Arrangement { points, is_guessed: false }),
    };
    points.insert(guessed_place, odd[0]);
    Some(Arrangement { points, is_guessed: true })
}

fn has_both_ends(points: &[&str]) -> bool {
    let [lowest, .., highest] = points else { return false };
    is_negative(lowest) && loose_degree(highest) >= Some(STRONG)
}

/// Whether a label is a sentence among phrases, and about something else.
fn is_remark(label: &str, points: &[&str]) -> bool {
    let length = |label: &str| label.split(' ').count();
    let is_longest = points.iter().all(|point| length(label) > length(point));
    is_longest
        && length(label) >= MIN_REMARK_WORDS
        && !CONTRAST.occurs_in(label)
        && !forms::shares_topic(label, points)
}

fn may_be_middle(label: &str) -> bool {
    !is_nothing(label) && !is_negative(label) && label.split(' ').count() <= MAX_MIDDLE_WORDS
}

/// The indexes of a complete list of points, from the lowest to the highest. An author lists a scale
/// in order, so the words need only show that it is one, and which way it runs.
pub(in crate::infer) fn listed_order(labels: &[&str]) -> Option<Vec<usize>> {
    let last = labels.len().checked_sub(1).filter(|&last| (1..MAX_POINTS).contains(&last))?;
    let order = arrange(labels).filter(|order| order.points.len() == labels.len());
    let is_guessed = order.as_ref().is_some_and(|order| order.is_guessed);
    let is_descending = match order.as_ref().map(|order| order.points.as_slice()) {
        Some(&[0, .., high]) if high == last => false,
        Some(&[low, .., 0]) if low == last => {
            !is_guessed
                || descends(labels[0], labels[last])
                || listed_direction(labels) == Some(true)
        }
        // The codes of a recoded text variable follow the alphabet.
        Some(order) if !is_guessed => return Some(order.to_vec()),
        _ => listed_direction(labels)?,
    };
    Some(if is_descending { (0..=last).rev().collect() } else { (0..=last).collect() })
}

/// Whether listed labels, some of whose words are unknown, run from high to low. It is `None` if
/// nothing shows that they are a scale.
fn listed_direction(labels: &[&str]) -> Option<bool> {
    let [first, _, .., last] = labels else { return None };
    if let Some(&[first, last]) = degrees(&[first, last], true).as_deref()
        && first * last < 0
    {
        return Some(first > last);
    }
    let words: Vec<String> = labels.iter().map(|label| words(label)).collect();
    let by_degree: Vec<i32> = labels.iter().filter_map(|label| loose_degree(label)).collect();
    let has_topic = has_topic(&words);
    let steps = Vec::from_iter(words.iter().map(|label| LADDER_PHRASES.steps_in(label)));
    let ladders = steps_by_list(&steps)
        .filter(|_| has_topic)
        .map(|steps| Vec::from_iter(steps.into_iter().flatten().map(|step| step as i32)));
    let is_in_order = |known: &Vec<i32>| {
        (known.is_sorted() || known.is_sorted_by(|a, b| a >= b))
            && known.iter().collect::<BTreeSet<_>>().len() >= MIN_POINTS
            && known.len() * 2 > labels.len()
    };
    if let Some(known) = [by_degree].into_iter().chain(ladders).find(is_in_order) {
        return Some(known.first() > known.last());
    }
    let is_nil = |label: &str| {
        let own = Wording::of(first_clause(label));
        own.is_some_and(|own| own.degree == NOT_AT_ALL && own.form == Form::Negated)
            || frequency::times_a_year(label) == Some(0.0) && !FILLER.matches(label)
    };
    let ends = [first, last].map(|label| loose_degree(label).unwrap_or(0));
    if labels.len() > MIN_POINTS {
        // A list of things may start with "Nothing" too.
        let has_more_degrees = labels.iter().filter(|label| is_step(label)).count() > 1;
        if is_nil(first) != is_nil(last) && (has_more_degrees || has_topic) {
            return Some(is_nil(last));
        }
        if ends[0] * ends[1] <= -STRONG * STRONG && !LOWEST.matches(first) && !LOWEST.matches(last)
        {
            return Some(ends[0] > ends[1]);
        }
    }
    // "Very dull", "Dull", "Neither", "Lively", "Very lively" is a scale, and keeps its direction.
    let strengths: Vec<Option<i32>> =
        labels.iter().map(|label| Some(Wording::of(label)?.degree)).collect();
    let half = &strengths[..labels.len().div_ceil(2)];
    let is_mirrored = strengths.iter().eq(strengths.iter().rev())
        && half.is_sorted_by(|a, b| a > b)
        && half[0] >= Some(STRONG);
    // Labels around "Neither cheap nor dear", or with bare numbers between the ends, are a scale
    // too. "Neutral" alone is not enough, as lists of moods have it too.
    let middle = labels[labels.len() / 2];
    let has_middle = labels.len() % 2 == 1 && middle.contains(' ') && is_neutral(middle);
    let has_bare_points = labels.iter().filter(|label| label.parse::<u8>().is_ok()).count() * 2
        >= labels.len()
        && (!last.contains(char::is_numeric) || is_graded(last));
    let is_scale = is_mirrored || has_middle || has_bare_points;
    (labels.len() > MIN_POINTS && is_scale).then(|| descends(first, last))
}

/// Whether the two ends of a scale are given from high to low.
pub(in crate::infer) fn descends(first: &str, last: &str) -> bool {
    // These may not be the true ends, if nobody chose one half of the scale. So two mild words on
    // the same side are not enough.
    let is_plain = |high: i32, low: i32| high > low && (high >= STRONG || high >= 0 && low < 0);
    let together = degrees(&[first, last], true).map(|ends| (ends[0], ends[1]));
    together.or_else(|| degree(first).zip(degree(last))).is_some_and(|(a, b)| is_plain(a, b))
}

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

/// Whether a label expresses a degree or a frequency.
fn is_step(label: &str) -> bool {
    is_graded(label) || frequency::times_a_year(label).is_some()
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
fn is_none_beside_opinions(label: &str, labels: &[&str]) -> bool {
    let is_against = |other: &&str| {
        Wording::of(other)
            .is_some_and(|own| own.form == Form::Modified && own.signed(&[]) <= -STRONG)
    };
    LOWEST.matches(label)
        && FILLER.matches(label)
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
