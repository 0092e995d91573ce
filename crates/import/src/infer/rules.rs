//! Reads a question whose answer fills one cell per response, by the first rule that fits.
//!
//! A rule gives a [`Reading`]: a kind, the reason for it, and a doubt if it is not sure.

use std::sync::LazyLock;

use domain::Kind;
use regex::Regex;

use super::{
    choices,
    clues::Clues,
    labelled, languages, lettered, missing_codes, numbered, numeric,
    reading::Reading,
    tally::{AnswerCounts, SAMPLE_VALUES},
    ticks, worded,
};
use crate::{
    platform::EntryMode,
    spelling::{dates::Stamp, is_placeholder, numbers, pattern, units::SharedUnit},
};

type Rule = fn(&AnswerCounts<'_>, Clues<'_>) -> Option<Reading>;

/// For a column in which people typed.
const TYPED_RULES: [Rule; 3] = [numeric::reading, dates, measures];

/// For any other column. Rules that use what the file states come first, and the most error-prone
/// last.
const RULES: [Rule; 12] = [
    labelled::reading,
    stated_ticks,
    lettered::reading,
    answer_codes,
    |tally, clues| numbered::reading(&clues.context.with_asides_marked(tally)?, clues),
    numeric::reading,
    dates,
    many_measures,
    |tally, clues| worded::reading(&clues.context.with_asides_marked(tally)?, clues),
    ticks::reading,
    choices::reading,
    measures,
];

/// The reading of the question's columns. It is `None` if there are neither answers nor options.
pub(super) fn read(clues: Clues<'_>) -> Option<Reading> {
    let sample = AnswerCounts::of(clues.export, clues.columns, SAMPLE_VALUES);
    let reading = read_counted(sample.clone(), clues)?;
    if !sample.is_sample || holds_for_all(&reading, &sample, clues) {
        return Some(reading);
    }
    read_counted(AnswerCounts::of(clues.export, clues.columns, usize::MAX), clues)
}

fn read_counted(mut tally: AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let is_empty = tally.total == 0 || tally.texts().all(is_placeholder) && !clues.is_listed();
    if is_empty && (!clues.is_labelled || clues.is_typed()) {
        return None;
    }
    let doubt = missing_codes::mark(&mut tally, clues);
    clues.context.mark_known_options(&mut tally);
    let mut reading = languages::reading(&tally, clues).unwrap_or_else(|| apply(&tally, clues));
    if reading.kind.is_numeric() {
        reading.doubts.extend(doubt);
    } else if !reading.kind.has_choices() {
        let codes = tally.answers.iter().filter(|answer| answer.is_missing_code());
        reading.blanks = codes.map(|answer| answer.text.to_owned()).collect();
    }
    Some(reading)
}

/// The reading that the first fitting rule gives, or else open text.
pub(super) fn apply(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Reading {
    let first_of = |rules: &[Rule]| rules.iter().find_map(|rule| rule(tally, clues));
    if clues.is_typed() {
        let reading = first_of(&TYPED_RULES).filter(|reading| !reading.kind.is_single_choice());
        return reading.unwrap_or_else(|| Reading::text("the file says that people typed here"));
    }
    first_of(&RULES).unwrap_or_else(|| choices::open(tally, clues))
}

/// Whether a reading of the first distinct values also holds for the rest.
fn holds_for_all(reading: &Reading, sample: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let mut cells = clues.columns.iter().flat_map(|&column| clues.export.answers(column));
    let is_known = |cell: &str| {
        is_placeholder(cell)
            || reading.blanks.iter().any(|blank| blank == cell)
            || reading.options.iter().any(|option| option.cell == cell)
    };
    match reading.kind {
        Kind::Text => true,
        Kind::Number => {
            let real = || sample.real_numbers().map(|(number, _)| number);
            let seen = real().fold(f64::MAX, f64::min)..=real().fold(f64::MIN, f64::max);
            let is_real = |number| seen.contains(&number) || !missing_codes::may_be_code(number);
            cells.all(|cell| numbers::parse(cell).is_some_and(is_real) || is_known(cell))
        }
        Kind::Date => cells.all(|cell| Stamp::parse(cell).is_some() || is_known(cell)),
        Kind::Single | Kind::Multi | Kind::Scale | Kind::Nps | Kind::Ranking => false,
    }
}

/// Reads codes that are joined with commas, which could be mistaken for decimals. The platform or
/// the question may say so, or a cell such as "1,3,5" shows it.
fn stated_ticks(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let is_code = |piece: &str| piece.len() <= 2 && piece.parse::<u8>().is_ok();
    let are_codes = || tally.texts().all(|cell| cell.split(',').all(is_code));
    let lists_three = || tally.texts().any(|cell| cell.split(',').count() > 2);
    let is_stated = matches!(clues.entry, EntryMode::Joined | EntryMode::Coded)
        || are_codes() && (clues.asks.several || lists_three());
    is_stated.then(|| ticks::reading(tally, clues))?
}

/// LimeSurvey's codes, such as `A2` and `AO02`, number the options as they were made. They show
/// neither a scale nor its ends.
fn answer_codes(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:AO?[0-9]{1,3}|-oth-)$"));
    let are_codes = tally.answers.len() > 1 && tally.texts().all(|cell| CODE.is_match(cell));
    let reading =
        are_codes.then(|| choices::reading(tally, Clues { entry: EntryMode::Picked, ..clues }))?;
    Some(reading?.because("the cells are the codes of options"))
}

/// A few measures, such as "5 min" and "10 min", may be options. Many distinct ones were typed.
fn many_measures(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    (tally.answers.len() > choices::SHORT_LIST).then(|| measures(tally, clues))?
}

/// Numbers that were typed with their unit.
fn measures(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let mut units = clues.columns.iter().map(|&column| clues.export.unit(column));
    let unit: SharedUnit = units.next().filter(|first| units.all(|unit| unit == *first))?;
    if clues.is_listed() || !unit.holds_for(tally.texts()) {
        return None;
    }
    let counts = tally.answers.iter().map(|answer| (unit.strip(answer.text), answer.count));
    let mut numbers = AnswerCounts::from_counts(counts);
    let doubt = missing_codes::mark(&mut numbers, clues);
    let reading = numeric::reading(&numbers, Clues { entry: EntryMode::Typed, ..clues })?;
    let reading = reading.because("the cells are numbers with one unit").doubting(doubt);
    reading.kind.is_open_number().then_some(reading)
}

fn dates(tally: &AnswerCounts<'_>, _: Clues<'_>) -> Option<Reading> {
    let answers = tally.answers.iter();
    let filled = answers.filter(|answer| !is_placeholder(answer.text) && !answer.is_missing_code());
    let stamps: Vec<Stamp> =
        filled.map(|answer| Stamp::parse(answer.text)).collect::<Option<_>>()?;
    let mut orders = stamps.iter().filter_map(|stamp| stamp.order_shown());
    let first = orders.next();
    (!stamps.is_empty() && orders.all(|order| Some(order) == first))
        .then(|| Reading::new(Kind::Date, Vec::new(), "the cells are dates"))
}
