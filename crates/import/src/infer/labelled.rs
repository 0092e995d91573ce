//! Questions whose options the file lists: value labels, and the choices of a questionnaire.

use std::ops::RangeInclusive;

use domain::{Doubt, Kind, limits};
use foldhash::HashSet;

use super::{
    choices,
    clues::Clues,
    missing_codes, non_answers, numbered,
    numeric::{self, LARGE_SAMPLE},
    option_order,
    rating::rating,
    reading::{InferredOption, Reading, assumed_missing},
    tally::AnswerCounts,
    worded,
};
use crate::{
    platform::{EntryMode, ValueLabel},
    spelling::{NonAnswer, is_non_answer, is_other, is_placeholder, key, numbers},
};

const LISTED: &str = "the file lists its options";
const OUTDATED: &str = "its labels are for other codes than those in the cells";
/// With more distinct unlabelled numbers than this, a column holds measurements and not codes.
const MAX_UNLABELLED_CODES: usize = 12;
/// An anchored scale has labels at its ends and perhaps its middle, and 4 to 11 points.
const ANCHORS: RangeInclusive<usize> = 2..=3;
const ANCHORED_STEPS: RangeInclusive<i64> = 3..=10;
/// A scale whose codes start elsewhere is scored from 1.
const FIRST_CODES: RangeInclusive<i64> = -5..=1;
/// Up to this share of people may have an unlabelled value beside a scale that has all its labels.
const MAX_UNLABELLED_PERCENT: usize = 25;
/// Two points, such as "Favour" and "Oppose", are a choice.
const MIN_POINTS: usize = 3;

pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let labels = &clues.heading.labels;
    if labels.is_empty() {
        return None;
    }
    let mut options: Vec<InferredOption> = labels.iter().map(InferredOption::from).collect();
    let assumed = mark_negative_codes(&mut options, tally);
    if clues.entry == EntryMode::Joined && clues.heading.is_stored_alone() {
        return None;
    }
    if clues.entry == EntryMode::Joined {
        let has_write_ins = !clues.heading.lists_every_option && has_unlisted_ticks(tally, labels);
        return Some(Reading { has_write_ins, ..Reading::choice(Kind::Multi, options, LISTED) });
    }
    let listed: HashSet<String> =
        labels.iter().flat_map(|label| [key(&label.cell), key(&label.text)]).collect();
    let unlisted =
        tally.only(|answer| !listed.contains(&key(answer.text)) && !is_placeholder(answer.text));
    let values = unlisted.only(|answer| !answer.is_missing_code());
    let cells: HashSet<&str> = points(labels).map(|label| label.cell.as_str()).collect();
    let (points, missing): (Vec<_>, Vec<_>) =
        options.iter().cloned().partition(|option| cells.contains(option.cell.as_str()));
    let missing: Vec<_> = missing.into_iter().map(InferredOption::missing).collect();
    let is_whole = |cell| numbers::parse(cell) == numbers::whole(cell).map(|number| number as f64);
    let are_codes = values.answers.len() <= MAX_UNLABELLED_CODES && values.texts().all(is_whole);
    if points.is_empty() && (values.total > 0 || missing.len() == 1) || !are_codes {
        return Some(measured(&unlisted, missing, clues));
    }
    if are_outdated(&options, &values, tally) {
        options.retain(|option| !is_answer(option));
        let answers = tally.only(|answer| !options.iter().any(|own| own.cell == answer.text));
        let reading = Reading {
            reason: OUTDATED,
            has_write_ins: false,
            ..measured(&answers, options, clues)
        };
        return Some(reading.doubting(Some(Doubt::PossibleCodes)));
    }
    if let Some(mut scale) = scale(&points, &values, tally.total, clues) {
        scale.options.extend(missing.into_iter().chain(unlisted.non_answers()));
        return Some(scale);
    }
    // A count may label only its ends, as in 0 "None" and 6 "Six or more".
    let has_one_end = points.len() == 1 && values.answers.len() > worded::MAX_POINTS / 2;
    if has_one_end || clues.asks.quantity && values.answers.len() > points.len() {
        return Some(measured(&unlisted, missing, clues));
    }
    // The codes of a recoded text variable follow the alphabet.
    let are_words = options.iter().all(|option| option.label.contains(char::is_lowercase));
    if are_words && options.len() > 2 && options.is_sorted_by_key(|option| key(&option.label)) {
        option_order::sort(&mut options);
    }
    // Where the codes start at 1, a 0 without a label fills the gaps.
    let is_gap = |cell: &str| {
        cell == "0"
            && points.len() >= MIN_POINTS
            && points.first().is_some_and(|own| own.cell == "1")
    };
    let gaps = Vec::from_iter(values.texts().filter(|cell| is_gap(cell)).map(String::from));
    let gap_doubt = assumed_missing(gaps);
    let unlisted = unlisted.answers.iter().map(|answer| answer.option());
    options.extend(unlisted.map(|own| if is_gap(&own.cell) { own.missing() } else { own }));
    if values.total > 0 {
        options.sort_by_key(|option| numbers::whole(&option.cell).unwrap_or(i64::MAX));
    }
    if options.len() > limits::SINGLE_OPTIONS {
        return Some(Reading::text("it has too many options to list"));
    }
    let texts: Vec<&str> = points.iter().map(|option| option.label.as_str()).collect();
    let doubt = worded::resembles_scale(&texts).then_some(Doubt::PossibleScale);
    Some(Reading::choice(Kind::Single, options, LISTED).doubting(gap_doubt.or(assumed).or(doubt)))
}

/// Whether the answers were renumbered from 1 and kept their old labels. Then some `values` have no
/// label, and nobody has the several codes that are higher than the number of labels.
fn are_outdated(
    options: &[InferredOption],
    values: &AnswerCounts<'_>,
    tally: &AnswerCounts<'_>,
) -> bool {
    let cells = Vec::from_iter(options.iter().filter(|own| is_answer(own)).map(|own| &*own.cell));
    let is_new_code = |cell: &str| {
        numbers::whole(cell).is_some_and(|code| (1..=cells.len() as i64).contains(&code))
    };
    let old_codes = Vec::from_iter(cells.iter().copied().filter(|cell| !is_new_code(cell)));
    cells.len() > *ANCHORS.end()
        && old_codes.len() > 1
        && values.total > 0
        && tally.total >= LARGE_SAMPLE
        && values.texts().all(is_new_code)
        && !tally.texts().any(|cell| old_codes.contains(&cell))
}

/// Negative codes say why there is no answer, whatever their words, unless they are one side of a
/// scale. "None" is an answer, though it often has such a code too. Returns a doubt about those in
/// unknown words that anybody chose.
fn mark_negative_codes(options: &mut [InferredOption], tally: &AnswerCounts<'_>) -> Option<Doubt> {
    let codes = Vec::from_iter(options.iter().filter_map(|option| numbers::whole(&option.cell)));
    let (&lowest, &highest) = (codes.iter().min()?, codes.iter().max()?);
    let is_mirrored = lowest == -highest && codes.len() <= MIN_POINTS;
    if highest <= 0 || lowest >= -highest && codes.contains(&0) || is_mirrored {
        return None;
    }
    let mut labels = Vec::new();
    for option in options.iter_mut().filter(|option| option.cell.starts_with('-')) {
        if option.non_answer.is_none() && !worded::is_nothing(&option.label) {
            option.non_answer = Some(NonAnswer::NoAnswer);
            let is_chosen = tally.texts().any(|cell| cell == option.cell);
            let is_unsure = is_chosen && !option.is_missing && !is_bare(option);
            labels.extend(is_unsure.then(|| option.label.clone()));
        }
    }
    assumed_missing(labels)
}

/// The listed options that may be points of a scale. "Not sure" counts only at the exact middle of
/// the list. An outlying code such as 98 never counts, whatever its label.
pub(super) fn points(labels: &[ValueLabel]) -> impl Iterator<Item = &ValueLabel> {
    let plain = labels.iter().filter(|label| !label.is_missing && !is_non_answer(&label.text));
    let plain = Vec::from_iter(plain.map(|label| label.text.as_str()));
    let has_words = plain.iter().filter(|text| numbers::parse(text).is_none()).count() > 1;
    let is_declined = move |label: &ValueLabel| {
        let is_point = |kind| non_answers::is_point(&label.text, kind, &plain);
        // A text variable that was recoded keeps a code such as -999 as a label.
        let is_code = has_words && numbers::parse(&label.text).is_some_and(missing_codes::is_usual);
        label.is_missing
            || is_code
            || NonAnswer::of(&label.text).is_some_and(|kind| !is_point(kind))
    };
    let rated = labels.iter().filter(|label| !is_declined(label));
    let asides = worded::asides(&Vec::from_iter(rated.map(|label| label.text.as_str())));
    let is_worded_missing = move |label: &ValueLabel| {
        is_declined(label) || is_other(&label.text) || asides.contains(&label.text.as_str())
    };
    let answers: Vec<usize> =
        (0..labels.len()).filter(|&at| !is_worded_missing(&labels[at])).collect();
    let mut codes: Vec<i64> =
        answers.iter().filter_map(|&at| numbers::whole(&labels[at].cell)).collect();
    codes.sort_unstable();
    let apart = missing_codes::apart_among_labelled(&codes);
    let is_point = move |&(at, label): &(usize, &ValueLabel)| {
        let before = answers.partition_point(|&other| other < at);
        let is_middle = !label.is_missing && before > 1 && before * 2 == answers.len();
        let is_apart = numbers::whole(&label.cell).is_some_and(|code| apart.contains(&code));
        if is_worded_missing(label) {
            is_middle
        } else {
            !is_apart || label.text.contains(&label.cell) && !label.is_bare()
        }
    };
    labels.iter().enumerate().filter(is_point).map(|(_, label)| label)
}

/// The scale that the labelled `points` make, with the unlabelled `values`.
fn scale(
    points: &[InferredOption],
    values: &AnswerCounts<'_>,
    people: usize,
    clues: Clues<'_>,
) -> Option<Reading> {
    let unlabelled = || values.texts().map(InferredOption::observed);
    // Bare numbers between labelled ends are placed by the codes of those ends.
    let is_worded =
        points.iter().all(|own| is_bare(own) || numbered::point_in(&own.label).is_none());
    let with_values = (anchored(points, values, clues).filter(|_| is_worded))
        .or_else(|| numbered::scale(points.iter().cloned().chain(unlabelled()).collect(), clues))
        .or_else(|| anchored(points, values, clues));
    if with_values.is_some() || values.total * 100 > people * MAX_UNLABELLED_PERCENT {
        return with_values;
    }
    // The last option may be off the scale, as "It depends" is.
    let (last, rest) = points.split_last()?;
    let labels: Vec<&str> = points.iter().map(|option| option.label.as_str()).collect();
    let is_odd = worded::arrange(&labels).is_some_and(|order| {
        let place = order.points.iter().position(|&at| at == rest.len());
        place.is_none_or(|place| order.is_guessed && place == order.points.len() / 2)
    });
    let is_off_scale = is_odd && worded::degree(&last.label).is_none();
    let mut scale = whole_scale(if is_off_scale { rest } else { points }, clues)?;
    let off_scale = is_off_scale.then(|| last.clone());
    let doubt = worded::doubt_about_off_scale(off_scale.as_slice())
        .or_else(|| assumed_missing(values.texts().map(String::from).collect()));
    scale.options.extend(off_scale.into_iter().chain(unlabelled()).map(InferredOption::missing));
    Some(scale.doubting(doubt))
}

fn is_answer(option: &InferredOption) -> bool {
    !option.is_missing && option.non_answer.is_none()
}

fn is_bare(option: &InferredOption) -> bool {
    option.label == option.cell && numbers::whole(&option.cell).is_some()
}

fn consecutive_codes<'a>(points: impl IntoIterator<Item = &'a InferredOption>) -> Option<Vec<i64>> {
    let codes = points.into_iter().map(|option| numbers::whole(&option.cell));
    codes.collect::<Option<Vec<i64>>>().filter(|codes| codes.is_sorted_by(|a, b| a + 1 == *b))
}

/// A scale whose points are all listed. It is reversed if the list starts at the high end.
fn whole_scale(points: &[InferredOption], clues: Clues<'_>) -> Option<Reading> {
    if points.len() < MIN_POINTS {
        return None;
    }
    if let Some(scale) = numbered::scale(points.to_vec(), clues) {
        return Some(scale);
    }
    let labels: Vec<&str> = points.iter().map(|option| option.label.as_str()).collect();
    let (order, reason) = match worded::listed_order(&labels) {
        Some(order) => (order, "the file lists the points of a worded scale"),
        None if clues.context.ordered_columns.contains(&clues.columns[0]) => {
            ((0..points.len()).collect(), "people's answers to its battery follow the listed order")
        }
        None => return None,
    };
    let ordered = || order.iter().map(|&at| &points[at]);
    let own_start = consecutive_codes(ordered()).and_then(|codes| codes.first().copied());
    let start = own_start.filter(|start| FIRST_CODES.contains(start)).unwrap_or(1);
    let options =
        ordered().zip(start..).map(|(point, score)| point.clone().scored(score)).collect();
    Some(Reading {
        range: Some((start, start + order.len() as i64 - 1)),
        is_reversed: consecutive_codes(ordered().rev()).is_some(),
        ..Reading::new(Kind::Scale, options, reason)
    })
}

fn has_unlisted_ticks(tally: &AnswerCounts<'_>, labels: &[ValueLabel]) -> bool {
    let pieces: HashSet<String> =
        labels.iter().flat_map(|label| label.cell.split(',')).map(key).collect();
    tally.texts().flat_map(|cell| cell.split(',')).any(|piece| !pieces.contains(&key(piece)))
}

/// A number or a rating in which only "don't know" and the like have labels.
fn measured(values: &AnswerCounts<'_>, missing: Vec<InferredOption>, clues: Clues<'_>) -> Reading {
    let clues = Clues { is_labelled: false, ..clues };
    let mut reading = if values.answers.iter().all(|answer| answer.number.is_some()) {
        numeric::reading(values, clues).unwrap_or_else(|| {
            Reading::new(Kind::Number, values.non_answers(), "the cells are numbers")
        })
    } else {
        choices::reading(values, clues).unwrap_or_else(|| choices::open(values, clues))
    };
    // On a number, a labelled value such as 90 for "90 or older" stays a number.
    let is_left_over = |label: &ValueLabel| {
        let is_number = reading.kind.is_open_number() && numbers::parse(&label.cell).is_some();
        !is_number && !missing.iter().any(|missing_option| missing_option.cell == label.cell)
    };
    if reading.kind.has_choices() {
        reading.has_write_ins |= clues.heading.labels.iter().any(is_left_over);
        reading.options.extend(missing);
    }
    reading
}

/// A scale of whole numbers with labels at its ends, and not at all points between them.
fn anchored(
    points: &[InferredOption],
    values: &AnswerCounts<'_>,
    clues: Clues<'_>,
) -> Option<Reading> {
    let (bare, points): (Vec<_>, Vec<_>) = points.iter().partition(|option| is_bare(option));
    let between = Vec::from_iter(values.texts().chain(bare.iter().map(|option| &*option.cell)));
    let codes: Vec<i64> =
        points.iter().map(|option| numbers::whole(&option.cell)).collect::<Option<_>>()?;
    let low = *codes.iter().min()?;
    let high = *codes.iter().max()?;
    let is_inside =
        |cell: &str| numbers::whole(cell).is_some_and(|code| (low..=high).contains(&code));
    let has_degrees = points.iter().any(|option| worded::degree(&option.label).is_some());
    let is_anchored = ANCHORS.contains(&codes.len())
        && ANCHORED_STEPS.contains(&(high - low))
        && between.iter().copied().all(is_inside);
    // With codes 1, 2 and 9, and nothing between, the 9 is an option of another sort.
    let is_even = codes.iter().all(|&code| [low * 2, low + high, high * 2].contains(&(code * 2)));
    if !is_anchored || between.is_empty() && !(has_degrees && is_even) {
        return None;
    }
    let ends = [(low, LARGE_SAMPLE), (high, LARGE_SAMPLE)];
    let is_nps = rating(&ends, clues).is_some_and(|reading| reading.kind.is_nps());
    let options =
        points.into_iter().zip(codes).map(|(option, code)| option.clone().scored(code)).collect();
    let kind = if is_nps { Kind::Nps } else { Kind::Scale };
    let reading = Reading::new(kind, options, "the file labels the ends of a scale");
    Some(numbered::ascending(Reading { range: Some((low, high)), ..reading }))
}
