//! Decides whether a column's answers were picked from a list or typed.
//!
//! Every caller can see labels, so a text becomes a label only on evidence that it was offered:
//! enough people gave it, it is a stock answer, or the platform says that there was a list.

use domain::{Doubt, Kind, Questionnaire, limits};

use super::{
    clues::Clues,
    option_order,
    reading::{InferredOption, Reading},
    stock::{is_stock, word_count},
    tally::{AnswerCounts, DistinctAnswer, MAX_CLOSED_ANSWERS},
    worded,
    write_ins::{
        AuthorStyle, MAX_EXTRA_WORDS, MAX_RARE_OPTIONS, doubt_about_write_ins, has_typed_tail,
        lone_answers, without_write_ins,
    },
};
use crate::{
    platform::is_full_name,
    spelling::{FILLER, NO, YES, is_other, is_placeholder},
};

/// An answer that this many people gave identifies none of them.
pub(super) const MIN_SAFE_COUNT: usize = Questionnaire::DEFAULT_MIN_GROUP as usize;
/// Few lists of options are longer than this, so more distinct answers need more evidence.
pub(super) const SHORT_LIST: usize = 12;
/// A placeholder this short, such as "N/A", may have been offered as an option.
const MAX_OFFERED_PLACEHOLDER_BYTES: usize = 3;
/// A text of up to this many words is a phrase. A longer one is a sentence.
const MAX_PHRASE_WORDS: usize = 3;
/// Among this many codes, "NC" and "NO" are codes too.
const MIN_CODES: usize = 8;

/// A question is open if less than this share of its answers recur.
const MIN_RECURRING_SHARE: f64 = 0.6;
/// The same when the other answers are sentences, which makes an open question more likely.
const MIN_RECURRING_SHARE_BESIDE_SENTENCES: f64 = 0.7;
/// The same when the question also asks for people's own words.
const MIN_RECURRING_SHARE_IN_COMMENTS: f64 = 0.85;
/// Recurring answers that average this many words are prose.
const MIN_PROSE_WORDS: f64 = 4.0;
/// No author lists more sentences than this as options.
const MAX_PROSE_OPTIONS: usize = 40;
/// Sentences that were offered are each chosen by this many people, on average.
const MIN_PEOPLE_PER_PROSE_OPTION: usize = 3;

pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let (mut options, has_write_ins) = options(tally, clues)?;
    if !(1..limits::SINGLE_OPTIONS).contains(&options.len()) {
        return None;
    }
    option_order::sort(&mut options);
    let points = options.iter().filter(|option| option.non_answer.is_none());
    let points: Vec<&str> = points.map(|option| option.label.as_str()).collect();
    let has_long_tail =
        options.len() > MAX_PROSE_OPTIONS && lone_answers(tally) * 2 > tally.answers.len();
    let doubt = (worded::resembles_scale(&points).then_some(Doubt::PossibleScale))
        .or((has_long_tail && !clues.is_listed()).then_some(Doubt::PossibleText))
        .or_else(|| has_write_ins.then(|| doubt_about_write_ins(tally, &options))?);
    let reason = match clues.is_listed() {
        true => "the file says that people picked from a list",
        false => "the same answers recur",
    };
    Some(
        Reading { has_write_ins, ..Reading::choice(Kind::Single, options, reason) }.doubting(doubt),
    )
}

/// The reading of answers that fit no rule. If they are few and mostly recur, they may still have
/// come from a list.
pub(super) fn open(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Reading {
    let common = tally.only(|answer| answer.count >= MIN_SAFE_COUNT && !is_filler(answer));
    let may_be_list = (2..=SHORT_LIST).contains(&common.answers.len())
        && common.total as f64 >= MIN_RECURRING_SHARE * tally.total as f64
        && !clues.asks.own_words
        || common.answers.len() > 1 && lone_answers(tally) == 0;
    Reading::text("the answers vary as typed ones do")
        .doubting(may_be_list.then_some(Doubt::PossibleList))
}

/// The options that were offered, in no order, and whether some answers are write-ins. It is `None`
/// for an open question.
pub(super) fn options(
    tally: &AnswerCounts<'_>,
    clues: Clues<'_>,
) -> Option<(Vec<InferredOption>, bool)> {
    let tally = tally.only(|answer| {
        !is_placeholder(answer.text)
            || answer.text.contains(char::is_alphabetic)
                && answer.text.len() <= MAX_OFFERED_PLACEHOLDER_BYTES
    });
    let is_sure = |answer: &DistinctAnswer<'_>| {
        answer.count > 1
            || answer.is_known_option
            || tally.answers.len() <= MAX_CLOSED_ANSWERS && is_stock(answer.text)
    };
    let sure = tally.only(is_sure);
    let rare = tally.only(|answer| !is_sure(answer));
    let is_listed =
        clues.is_listed() && (rare.total * 2 <= tally.total || tally.answers.len() <= SHORT_LIST);
    if !is_listed && (is_open(&sure, &rare, clues) || is_typed_freely(&tally)) {
        return None;
    }
    let offered = if is_listed {
        tally.clone()
    } else if clues.mixes_write_ins || has_typed_tail(&tally) {
        without_write_ins(&tally)
    } else {
        let style = AuthorStyle::of(&tally);
        let longest = sure.texts().map(word_count).max().unwrap_or(0);
        tally.only(|answer| match word_count(answer.text) {
            _ if is_sure(answer) || answer.is_missing_code() || is_stock(answer.text) => true,
            _ if is_full_name(answer.text) => false,
            _ if style.is_echoed(answer.text) => true,
            ..=MAX_PHRASE_WORDS => true,
            words => {
                words <= longest + MAX_EXTRA_WORDS
                    && words <= longest * 2
                    && rare.total <= MAX_RARE_OPTIONS
            }
        })
    };
    // Some platforms write "Other: " before what was typed.
    let is_marked = |answer: &DistinctAnswer<'_>| {
        let typed =
            answer.text.split_once([':', '：', '〖']).filter(|(_, typed)| !typed.is_empty());
        typed.is_some() && is_other(answer.text)
    };
    let are_marked = offered.answers.iter().filter(|answer| is_marked(answer)).count() > 1;
    let offered = offered.only(|answer| !(are_marked && is_marked(answer)));
    let mut options: Vec<InferredOption> =
        offered.answers.iter().map(DistinctAnswer::option).collect();
    // Among codes such as "EU" and "APAC", "NA" is North America.
    let is_code =
        |label: &str| label.len() > 1 && label.bytes().all(|byte| byte.is_ascii_uppercase());
    let codes = || options.iter().filter(|option| is_code(&option.label));
    if codes().count() >= MIN_CODES.max(options.len() / 2)
        || codes().filter(|code| !NO.matches(&code.label)).count() == options.len()
    {
        options
            .iter_mut()
            .filter(|option| option.label.len() == 2)
            .for_each(|na| na.non_answer = None);
    }
    Some((options, offered.total < tally.total))
}

/// Whether a question is open, given the answers that may have been offered and the rest.
fn is_open(sure: &AnswerCounts<'_>, rare: &AnswerCounts<'_>, clues: Clues<'_>) -> bool {
    let has_sentences = mean_words(rare) > MAX_PHRASE_WORDS as f64;
    // "No" and "nothing" recur in any comment box. They count as options only beside a "yes".
    let has_yes = sure.texts().any(|text| YES.matches(text));
    let says_nothing = |answer: &DistinctAnswer<'_>| {
        answer.is_missing_code() || has_sentences && !has_yes && is_filler(answer)
    };
    let recurring = sure.total - sure.count(says_nothing);
    let share = recurring as f64 / (recurring + rare.total).max(1) as f64;
    let min_share =
        if has_sentences { MIN_RECURRING_SHARE_BESIDE_SENTENCES } else { MIN_RECURRING_SHARE };

    let distinct = sure.answers.len();
    let is_prose = mean_words(sure) >= MIN_PROSE_WORDS;
    let is_scattered = distinct > MAX_PROSE_OPTIONS
        || sure.total < distinct * MIN_PEOPLE_PER_PROSE_OPTION && rare.total > 0;

    let asks_for_words = clues.asks.own_words && !has_yes && distinct + rare.answers.len() > 1;
    let has_short_header = word_count(clues.text()) <= MAX_PHRASE_WORDS;
    let holds_comments = has_sentences && share < MIN_RECURRING_SHARE_IN_COMMENTS
        || is_prose && (has_short_header || distinct > SHORT_LIST);

    share < min_share || is_prose && is_scattered || asks_for_words && holds_comments
}

fn is_filler(answer: &DistinctAnswer<'_>) -> bool {
    FILLER.matches(answer.text) || answer.non_answer.is_some()
}

/// Whether a field such as "Job title" was free text, although many typed the same answer. Listed
/// options have one spelling each, so in a list only the write-ins vary, not the common answers.
fn is_typed_freely(tally: &AnswerCounts<'_>) -> bool {
    let respelt =
        tally.count(|answer| answer.has_several_spellings && answer.count >= MIN_SAFE_COUNT);
    let steady =
        tally.count(|answer| !answer.has_several_spellings && answer.count >= MIN_SAFE_COUNT);
    tally.answers.len() > SHORT_LIST
        && lone_answers(tally) * 3 >= tally.answers.len()
        && respelt > steady
}

fn mean_words(tally: &AnswerCounts<'_>) -> f64 {
    tally.texts().map(word_count).sum::<usize>() as f64 / tally.answers.len().max(1) as f64
}
