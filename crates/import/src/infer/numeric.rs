//! Columns of numbers: a rating, an NPS question, a code or a quantity.

use std::{ops::Range, sync::LazyLock};

use domain::Kind;
use regex::Regex;

use super::{
    choices::{self, SHORT_LIST},
    kinds::Clues,
    shape::{InferredOption, QuestionShape},
    tally::{AnswerCounts, DistinctAnswer, MAX_CLOSED_ANSWERS},
    worded,
};
use crate::{
    platform::EntryMode,
    spelling::{
        BACKGROUND, COUNTING, RATING, RECOMMENDING, Vocabulary, is_placeholder, numbers, pattern,
        words,
    },
};

/// What stands for "don't know" or "refused" beside the points of a short scale.
const SENTINELS: [i64; 16] =
    [-999, -99, -98, -97, -88, -77, -9, -8, -1, 77, 88, 97, 98, 99, 998, 999];

/// With at least this many answers, a point that nobody chose was probably not offered.
pub(super) const LARGE_SAMPLE: usize = 30;
/// The longest scale that is inferred runs from 0 to 10.
pub(super) const MAX_SCALE_POINTS: usize = 11;
/// A column with a larger share of stray texts is not numeric.
const MAX_STRAY_PERCENT: usize = 10;
/// A spreadsheet's day numbers from 1927 to 2064.
const SERIAL_DAYS: Range<f64> = 1e4..6e4;
/// Bounds the options that differently worded non-answers can add.
const MAX_NON_ANSWERS: usize = 20;
/// Codes for groups, such as regions, have at most two digits and are not many.
const GROUP_CODES: Range<i64> = 0..100;
const MAX_GROUPS: usize = 30;
/// Where the platform says that numbers are codes, a list can be as long as one of countries.
const MAX_DECLARED_CODES: usize = 300;
/// A text this long is a full question, in which a word such as "team" says little.
const MAX_BACKGROUND_TEXT_BYTES: usize = 40;

static STARS: Vocabulary =
    Vocabulary::new("stars, sterren, sterne, etoiles, estrellas, stelle, estrelas");
static POINTS: Vocabulary = Vocabulary::new("points, out of, scale, punkte, puntos, punti, pontos");
/// The start of a question that asks for a count, even a count of ratings or recommendations.
static HOW_MANY: Vocabulary = Vocabulary::new(
    "how many, number of, wie viele, combien de, cuantos, cuantas, quantos, quantas",
);
static DATED: Vocabulary = Vocabulary::new("date, dob, datum, fecha, timestamp");
static AGED: Vocabulary = Vocabulary::new("age, how old, leeftijd, alter, edad, eta, idade");
static POSTAL: Vocabulary = Vocabulary::new("zip*, postcode, postal, plz, code postal");

/// The shape of a column that holds numbers, apart from "don't know" and a rare stray text.
pub(super) fn shape(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<QuestionShape> {
    if let Some(shape) =
        (tally.answers.len() <= MAX_CLOSED_ANSWERS).then(|| labelled_points(tally, clues)).flatten()
    {
        return Some(shape);
    }
    let is_number = |answer: &DistinctAnswer<'_>| numbers::parse(answer.text).is_some();
    let numbers = Some(tally.only(is_number)).filter(|numbers| numbers.total > 0)?;
    let words = tally.only(|answer| !is_number(answer));
    let strays = words.only(|answer| !answer.is_non_answer());
    // A word that recurs among few numbers is an option, as in 1, 2, 3+.
    let is_stray = |answer: &DistinctAnswer<'_>| {
        !clues.is_listed() && (answer.count == 1 || numbers.answers.len() > SHORT_LIST)
    };
    if strays.total * 100 > tally.total * MAX_STRAY_PERCENT
        || !strays.answers.iter().all(is_stray)
        || POSTAL.occurs_in(clues.text())
    {
        return None;
    }
    let whole: Option<Vec<i64>> = (clues.notation.grouping(numbers.texts()))
        .and_then(|grouping| numbers.texts().map(|cell| grouping.whole(cell)).collect());
    let rating = whole.as_ref().and_then(|whole| rating(whole, numbers.total, clues));
    let mut shape = match (rating, whole) {
        (Some(shape), _) => shape,
        (None, Some(whole)) if is_code(&whole, tally, clues) => {
            return choices::shape(tally, clues);
        }
        _ if words.texts().all(is_placeholder) && are_serial_dates(&numbers, clues) => {
            return Some(QuestionShape::new(Kind::Date, Vec::new()));
        }
        _ => QuestionShape::new(Kind::Number, sentinels(&numbers, clues)),
    };
    shape.options.extend(non_answers(&words));
    shape.has_write_ins = strays.total > 0;
    Some(shape)
}

/// Whether these are days since 1900, as a spreadsheet writes a date that has lost its format.
fn are_serial_dates(numbers: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let is_day = |cell| numbers::parse(cell).is_some_and(|days| SERIAL_DAYS.contains(&days));
    let name = words(clues.text());
    let ends_in_date = name.ends_with(" date") && name.split(' ').count() == 2;
    (DATED.matches_start(&name) || ends_in_date) && numbers.texts().all(is_day)
}

/// The codes for "no answer" among quantities: -99 where nothing else is negative, 999 for an age.
fn sentinels(numbers: &AnswerCounts<'_>, clues: Clues<'_>) -> Vec<InferredOption> {
    const NEGATIVE: [f64; 7] = [-9999.0, -999.0, -99.0, -98.0, -97.0, -88.0, -77.0];
    let values: Vec<f64> = numbers.texts().filter_map(numbers::parse).collect();
    let is_signed = values.iter().any(|value| *value < 0.0 && !NEGATIVE.contains(value));
    let negative = NEGATIVE.into_iter().filter(|_| !is_signed);
    let too_old = [998.0, 999.0].into_iter().filter(|_| AGED.occurs_in(clues.text()));
    let used = negative.chain(too_old).filter(|code| values.contains(code));
    used.map(|code| InferredOption::observed(&code.to_string()).missing()).collect()
}

/// The non-answers, as options that are marked missing. "N/A" is the only placeholder that can have
/// been offered.
pub(super) fn non_answers(tally: &AnswerCounts<'_>) -> Vec<InferredOption> {
    let missing = tally.only(DistinctAnswer::is_non_answer);
    let offered = missing.texts().filter(|cell| !is_placeholder(cell) || *cell == "N/A");
    let mut candidates: Vec<InferredOption> = offered
        .take(MAX_NON_ANSWERS)
        .map(|cell| InferredOption::observed(cell).missing())
        .collect();
    candidates.sort_by(|a, b| a.label.cmp(&b.label));
    candidates
}

/// Whether a few whole numbers name groups rather than count something.
fn is_code(whole: &[i64], tally: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let is_binary = whole.iter().all(|number| (0..=2).contains(number)) && whole.len() <= 2;
    let names_groups = BACKGROUND.occurs_in(clues.text())
        && whole.iter().all(|number| GROUP_CODES.contains(number));
    let is_typed = clues.is_typed();
    let recurs = whole.len() <= MAX_GROUPS && tally.total >= whole.len() * 2;
    clues.entry == EntryMode::Coded && whole.len() <= MAX_DECLARED_CODES
        || !is_typed && recurs && (is_binary || names_groups) && !COUNTING.occurs_in(clues.text())
}

/// The scale or NPS question that these whole numbers are points of, if they are a rating.
pub(super) fn rating(whole: &[i64], people: usize, clues: Clues<'_>) -> Option<QuestionShape> {
    let text = clues.text();
    let is_bipolar = whole.iter().any(|point| (-5..=-2).contains(point));
    let is_sentinel = |point: &i64| SENTINELS.contains(point) && !(is_bipolar && *point == -1);
    let (sentinels, points): (Vec<i64>, Vec<i64>) =
        whole.iter().partition(|point| is_sentinel(point));
    let low = *points.iter().min()?;
    let high = *points.iter().max()?;
    let stated = stated_range(text).filter(|&(min, max)| min <= low && high <= max);
    let counts = HOW_MANY.matches_start(text) && !STARS.occurs_in(text) && !POINTS.occurs_in(text);
    let asks_rating = !counts && (RATING.occurs_in(text) || RECOMMENDING.occurs_in(text));
    let is_labelled = clues.is_labelled;
    let is_unlikely = COUNTING.occurs_in(text)
        || BACKGROUND.occurs_in(text) && text.len() < MAX_BACKGROUND_TEXT_BYTES
        || matches!(clues.entry, EntryMode::Coded | EntryMode::Typed | EntryMode::WriteIn)
        || high <= 2 && !is_bipolar && !(clues.is_grid_row && high == 2);
    // The ends may have gone unchosen, so the range is widened to a usual one: 0 to 10, 1 to 10,
    // 1 to 7, 1 to 5, or symmetric around 0.
    let range = match (low, high) {
        (0.., ..=10) if clues.entry == EntryMode::Nps => (0, 10),
        _ if stated.is_some() => stated?,
        _ if is_unlikely && !asks_rating && !is_labelled || low < -5 || high > 10 => return None,
        (0.., ..=1) => return None,
        (..0, _) => Some(high.max(-low)).filter(|&end| end <= 5).map(|end| (-end, end))?,
        (_, 8..) | (0, 7) if RECOMMENDING.occurs_in(text) => (0, 10),
        _ if is_labelled => (low.min(1), high),
        (_, 8..) => (low.min(1), 10),
        (_, ..=4) if people < LARGE_SAMPLE => (low.min(1), 5),
        (_, 6) if people < LARGE_SAMPLE && low > 0 => (1, 7),
        _ => (low.min(1), high),
    };
    let is_nps =
        range == (0, 10) && (clues.entry == EntryMode::Nps || RECOMMENDING.occurs_in(text));
    let mut sentinels: Vec<i64> =
        sentinels.into_iter().filter(|point| !(range.0..=range.1).contains(point)).collect();
    sentinels.sort_unstable();
    let options = sentinels
        .iter()
        .map(|point| InferredOption::observed(&point.to_string()).missing())
        .collect();
    Some(QuestionShape {
        range: Some(range),
        ..QuestionShape::new(if is_nps { Kind::Nps } else { Kind::Scale }, options)
    })
}

/// The range in "(0-10)" or "on a scale of 1 to 7".
fn stated_range(text: &str) -> Option<(i64, i64)> {
    static RANGE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^|[\s(\[])([01]) ?(?:-|–|to|tot|t/m|bis|à|a) ?(3|4|5|6|7|9|10)(?:$|[^\w-])")
    });
    let found = RANGE.captures(text)?;
    Some((found[1].parse().ok()?, found[2].parse().ok()?))
}

/// The point in "7", "1 - Not at all" or "Very likely (10)", and the words beside it.
pub(super) fn point_in(label: &str) -> Option<(i64, &str)> {
    static POINT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^\(?(-?[0-9]{1,2})(?:$|[\s\-–=:.)(]+([^0-9]*?)\)?$)|^([^0-9]+?)[\s\-–=:(]*([0-9]{1,2})\)?$",
        )
    });
    let found = POINT.captures(label)?;
    let point = found.get(1).or(found.get(4))?.as_str().parse().ok()?;
    Some((point, found.get(2).or(found.get(3)).map_or("", |words| words.as_str())))
}

/// A scale whose cells are numbers. Some may have words added, and the ends may be only words.
fn labelled_points(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<QuestionShape> {
    let rated = tally.only(|answer| !answer.is_non_answer());
    if rated.answers.len() > MAX_SCALE_POINTS
        || rated.texts().all(|cell| numbers::parse(cell).is_some())
    {
        return None;
    }
    let candidates: Vec<InferredOption> = rated.texts().map(InferredOption::observed).collect();
    let mut shape = numbered_scale(candidates, rated.total, clues)?;
    shape.options.extend(non_answers(tally));
    Some(shape)
}

/// Scores options by the numbers in their labels, if those are points of a scale.
pub(super) fn numbered_scale(
    candidates: Vec<InferredOption>,
    people: usize,
    clues: Clues<'_>,
) -> Option<QuestionShape> {
    let numbered: Vec<Option<(i64, &str)>> =
        candidates.iter().map(|option| point_in(&option.label)).collect();
    let worded = || numbered.iter().flatten().filter(|(_, words)| !words.is_empty());
    let bare = numbered.iter().flatten().count() - worded().count();
    // "1 day" and "2. Sales" are numbered too, but their words express no degree.
    let has_degrees =
        worded().any(|(_, words)| worded::degree(words).is_some() || STARS.matches(words));
    let mut points: Vec<i64> = numbered.iter().flatten().map(|(point, _)| *point).collect();
    let low = *points.iter().min()?;
    let high = *points.iter().max()?;
    let is_anchored = bare >= 2
        && !COUNTING.occurs_in(clues.text())
        && worded().all(|(_, words)| !words.starts_with(char::is_lowercase));
    if worded().count() > 0 && !has_degrees && !is_anchored {
        return None;
    }
    let score = |(option, numbered): (&InferredOption, &Option<(i64, &str)>)| match numbered {
        Some((point, _)) => Some(*point),
        None if bare >= 2 => {
            worded::degree(&option.label).map(|degree| if degree < 0 { low - 1 } else { high + 1 })
        }
        None => None,
    };
    let scores: Vec<i64> = candidates.iter().zip(&numbered).map(score).collect::<Option<_>>()?;
    points.clone_from(&scores);
    points.sort_unstable();
    points.dedup();
    let entry = if clues.entry == EntryMode::Nps { EntryMode::Nps } else { EntryMode::Unknown };
    let mut shape = rating(&points, people.max(LARGE_SAMPLE), Clues { entry, ..clues })?;
    let (min, max) = shape.range?;
    let mut options: Vec<InferredOption> =
        candidates.into_iter().zip(scores).map(|(option, score)| option.scored(score)).collect();
    options.sort_by_key(|option| option.score);
    let is_sound =
        points.len() == options.len() && points.iter().all(|point| (min..=max).contains(point));
    shape.options = options;
    is_sound.then(|| ascending(shape))
}

/// Reverses a scale if its labels show that the lowest number is the high end, as in "1 = Best".
pub(super) fn ascending(mut shape: QuestionShape) -> QuestionShape {
    shape.options.sort_by_key(|option| option.score);
    let labels = shape.options.iter().map(|option| option.label.as_str());
    let words = labels.map(|label| point_in(label).map_or(label, |(_, words)| words));
    let words: Vec<&str> = words.filter(|words| !words.is_empty()).collect();
    let Some((min, max)) = shape.range.filter(|_| shape.kind.is_scale()) else { return shape };
    let [first, .., last] = &words[..] else { return shape };
    if worded::descends(first, last) {
        // Each point keeps the number that respondents saw as its label.
        let reversed = (min..=max).rev().map(|point| {
            let option = shape.options.iter().find(|option| option.score == Some(point)).cloned();
            option
                .unwrap_or_else(|| InferredOption::observed(&point.to_string()))
                .scored(min + max - point)
        });
        shape.options = reversed.collect();
    }
    shape
}
