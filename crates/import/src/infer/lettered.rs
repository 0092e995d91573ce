//! Options that keep the letters under which they were listed, as in "a) Daily" and "b) Weekly".

use domain::{Doubt, Kind};

use super::{
    clues::Clues,
    reading::{InferredOption, Reading},
    tally::AnswerCounts,
    worded,
};
use crate::spelling::{NonAnswer, is_other};

const LETTERED: &str = "its options are lettered";
/// Texts that start with an initial look lettered too, but hardly recur.
const MIN_RECURRING_PERCENT: usize = 80;
/// Two points, such as "Agree" and "Disagree", are a choice.
const MIN_POINTS: usize = 3;

/// A choice in the order of its letters, or a scale if its words rise or fall with them.
pub(super) fn reading(tally: &AnswerCounts<'_>, _: Clues<'_>) -> Option<Reading> {
    let answers = tally.answers.iter().map(|answer| Some((split(answer.text)?, answer.text)));
    let mut answers: Vec<((u8, &str), &str)> = answers.collect::<Option<_>>()?;
    answers.sort_unstable();
    let recur = tally.count(|answer| answer.count > 1) * 100 >= tally.total * MIN_RECURRING_PERCENT;
    let is_joined =
        |cell: &str| cell.split([',', ';']).skip(1).any(|own| split(own.trim()).is_some());
    let is_one_list = answers.is_sorted_by(|a, b| a.0.0 < b.0.0) && !tally.texts().any(is_joined);
    if !recur || answers.len() < 2 || !is_one_list {
        return None;
    }
    let option = |&((_, words), cell): &((u8, &str), &str)| InferredOption {
        non_answer: NonAnswer::of(words),
        ..InferredOption::observed(cell)
    };
    let mut options: Vec<InferredOption> = answers.iter().map(option).collect();
    let is_point = |words: &str| NonAnswer::of(words).is_none() && !is_other(words);
    let points = answers.iter().map(|(own, _)| *own).take_while(|(_, words)| is_point(words));
    let (steps, words): (Vec<u8>, Vec<&str>) = points.unzip();
    let last = *steps.last()?;
    // Nobody skips more letters than they use.
    if usize::from(last) > 2 * steps.len() {
        return None;
    }
    let order = worded::listed_order(&words).filter(|_| words.len() >= MIN_POINTS);
    let rises = match order {
        Some(order) if order.is_sorted() => true,
        Some(order) if order.iter().rev().is_sorted() => false,
        _ => {
            let doubt = worded::resembles_scale(&words).then_some(Doubt::PossibleScale);
            return Some(Reading::choice(Kind::Single, options, LETTERED).doubting(doubt));
        }
    };
    for (at, option) in options.iter_mut().enumerate() {
        let score = |&step: &u8| i64::from(if rises { step } else { last - step }) + 1;
        (option.score, option.is_missing) = (steps.get(at).map(score), at >= steps.len());
    }
    options.sort_by_key(|option| (option.is_missing, option.score));
    let scale = Reading::new(Kind::Scale, options, "its lettered options are a worded scale");
    let is_guessed = words.iter().all(|words| worded::degree(words).is_none());
    let scale = Reading { range: Some((1, i64::from(last) + 1)), ..scale };
    Some(scale.doubting(is_guessed.then_some(Doubt::GuessedOrder)))
}

/// The place of a label's letter in the alphabet, and the words after it.
fn split(label: &str) -> Option<(u8, &str)> {
    let (letter, words) = label.trim_start_matches('(').split_once([')', '.'])?;
    let &[letter] = letter.as_bytes() else { return None };
    (letter.is_ascii_alphabetic() && words.starts_with(' '))
        .then(|| (letter.to_ascii_lowercase() - b'a', words.trim()))
}
