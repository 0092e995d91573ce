//! Decides whether a column's answers were picked from a list or typed.
//!
//! Every caller can see labels, so a text becomes a label only on evidence that it was offered:
//! enough people gave it, it is a stock answer, or the platform says that there was a list.

use domain::{Doubt, Kind, Questionnaire, limits, untrusted::redact};
use foldhash::HashSet;

use super::{
    clues::Clues,
    option_order::{self, ABOVE, BELOW},
    reading::{InferredOption, Reading},
    tally::{AnswerCounts, DistinctAnswer, MAX_CLOSED_ANSWERS},
    worded,
};
use crate::{
    platform::is_full_name,
    spelling::{
        FILLER, NO, NONE_OF, Vocabulary, YES, is_non_answer, is_other, is_placeholder, key, words,
    },
};

static ALL_OF: Vocabulary = Vocabulary::named("all of");

/// An answer that this many people gave identifies none of them.
pub(super) const MIN_SAFE_COUNT: usize = Questionnaire::DEFAULT_MIN_GROUP as usize;
/// Few lists of options are longer than this, so more distinct answers need more evidence.
pub(super) const SHORT_LIST: usize = 12;
/// A placeholder this short, such as "N/A", may have been offered as an option.
const MAX_OFFERED_PLACEHOLDER_BYTES: usize = 3;
/// A word this short, such as the "am" of a time, does not identify who wrote a text.
const MAX_MARK_BYTES: usize = 2;
/// A text of up to this many words is a phrase. A longer one is a sentence.
const MAX_PHRASE_WORDS: usize = 3;
/// Texts can share a shorter prefix or suffix by chance.
const MIN_AFFIX_BYTES: usize = 6;
/// An answer this many words longer than the known options was probably typed.
const MAX_EXTRA_WORDS: usize = 3;
/// Up to this many long answers that one person gave can still be unpopular options.
const MAX_RARE_OPTIONS: usize = 2;
/// More distinct write-ins than this show that the question had an "Other" box.
const MAX_WRITE_INS_WITHOUT_BOX: usize = 4;
/// A list with this many options that two to four people chose also has some that one person chose.
const MIN_RARE_IN_LONG_LIST: usize = 5;
/// Beside write-ins, it takes this many such options to show that the list has unpopular ones.
const MIN_RARE_BESIDE_WRITE_INS: usize = 3;
/// Among this many codes, "NC" and "NO" are codes too.
const MIN_CODES: usize = 8;
/// How many common answers show the style in which the author wrote the options.
const STYLE_SAMPLE: usize = 20;
/// People seldom type the same text by chance in more than one of this many responses.
const CHANCE_ONE_IN: usize = 25;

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

/// The size of a band such as "18-24 years". Anything longer could tell who typed it.
const MAX_BAND_BYTES: usize = 24;
const MAX_BAND_LETTERS: usize = 8;
/// The size of an open-ended band such as "Less than 5 years".
const MAX_OPEN_BAND_WORDS: usize = 4;
/// A number this short is a count or a rating.
const MAX_SMALL_NUMBER_BYTES: usize = 2;
/// The size of a stock answer. A longer text only starts like one.
const MAX_STOCK_BYTES: usize = 40;
const MAX_STOCK_WORDS: usize = 6;
/// In scripts without spaces, this many bytes count as a word.
const BYTES_PER_WORD: usize = 12;

pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let (options, has_write_ins) = options(tally, clues)?;
    if !(1..limits::SINGLE_OPTIONS).contains(&options.len()) {
        return None;
    }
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

/// Returns a doubt if most of a few supposed write-ins look like the options, or if one that looks
/// like them recurs. They may then be options that hardly anybody chose.
pub(super) fn doubt_about_write_ins(
    tally: &AnswerCounts<'_>,
    options: &[InferredOption],
) -> Option<Doubt> {
    let offered = keys_of(options, tally);
    let written =
        tally.only(|answer| !offered.contains(&key(answer.text)) && !is_placeholder(answer.text));
    let style = AuthorStyle::of(tally);
    let styled = written.only(|answer| {
        !answer.has_several_spellings
            && !style.lacks_capital(answer.text)
            && !style.is_far_longer(answer.text)
    });
    let are_few = written.answers.len() <= MAX_WRITE_INS_WITHOUT_BOX.max(options.len() * 2 / 3);
    let recurs = styled.answers.iter().any(|answer| answer.count > 1);
    (are_few && styled.total * 2 > written.total || recurs).then_some(Doubt::PossibleOptions)
}

/// The [`key`] of each answer that became one of the options. A label that held a link no longer
/// equals its answer.
pub(super) fn keys_of(options: &[InferredOption], tally: &AnswerCounts<'_>) -> HashSet<String> {
    let cells: HashSet<&str> = options.iter().map(|option| option.cell.as_str()).collect();
    let offered = tally.answers.iter().filter(|answer| cells.contains(&*answer.option().cell));
    offered.map(|answer| key(answer.text)).collect()
}

/// The reading of answers that fit no rule. If they are few and mostly recur, they may still have
/// come from a list.
pub(super) fn open(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Reading {
    let common = tally.only(|answer| answer.count >= MIN_SAFE_COUNT && !is_filler(answer));
    let may_be_list = (2..=SHORT_LIST).contains(&common.answers.len())
        && common.total as f64 >= MIN_RECURRING_SHARE * tally.total as f64
        && !clues.asks.own_words;
    Reading::text("the answers vary as typed ones do")
        .doubting(may_be_list.then_some(Doubt::PossibleList))
}

/// The options that were offered, and whether some answers are write-ins. It is `None` for an open
/// question.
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
    option_order::sort(&mut options);
    Some((options, offered.total < tally.total))
}

/// The style in which a survey's author wrote the options, judged by the most common answers.
struct AuthorStyle<'a> {
    common: Vec<&'a str>,
    uses_names: bool,
    uses_identifiers: bool,
    capitalises: bool,
    /// Whether every option is like "Term - explanation".
    explains: bool,
    max_words: usize,
}

impl<'a> AuthorStyle<'a> {
    fn of(tally: &AnswerCounts<'a>) -> Self {
        // Use the highest minimum count that leaves at least two answers, or else the most common
        // answer.
        let bars = [MIN_SAFE_COUNT, 3, 2].into_iter();
        let mut common = bars.map(|bar| tally.only(|answer| answer.count >= bar));
        let top_count = tally.answers.iter().map(|answer| answer.count).max().unwrap_or(0).max(2);
        let common = (common.find(|common| common.answers.len() > 1))
            .unwrap_or_else(|| tally.only(|answer| answer.count == top_count));
        let texts = || common.texts().take(STYLE_SAMPLE);
        Self {
            common: texts().collect(),
            uses_names: texts().any(is_full_name),
            uses_identifiers: texts().any(holds_identifier),
            capitalises: !texts().any(is_lower_case)
                && texts().any(|text| text.contains(char::is_uppercase)),
            explains: texts().count() > 1 && texts().all(|text| text.contains(" - ")),
            max_words: texts().map(word_count).max().unwrap_or(0),
        }
    }

    /// Whether a text holds a name or an identifier, although the common answers do not.
    fn is_personal(&self, text: &str) -> bool {
        !self.uses_names && is_full_name(text) || !self.uses_identifiers && holds_identifier(text)
    }

    fn lacks_capital(&self, text: &str) -> bool {
        self.capitalises && is_lower_case(text)
    }

    fn is_far_longer(&self, text: &str) -> bool {
        word_count(text) > self.max_words * 2 + MAX_EXTRA_WORDS
    }

    /// Whether a text is built like the common answers: it has their explanation, uses only their
    /// words, or is another step in their order. Such a text does not identify who gave it.
    fn is_echoed(&self, text: &str) -> bool {
        let known = format!(" {} ", words(&self.common.join(" ")));
        let own = words(text);
        let mut own = own.split(' ').filter(|word| word.contains(char::is_alphabetic));
        let is_rephrased = word_count(text) > 1
            && !text.contains([',', ';'])
            && own.clone().any(|word| word.len() > MAX_MARK_BYTES)
            && own.all(|word| known.contains(&format!(" {word} ")));
        self.explains && text.contains(" - ")
            || word_count(text) <= self.max_words
                && (is_rephrased
                    || self.has_pattern_of(text)
                    || option_order::continues(&self.common, text))
    }

    /// Whether a text is another band like the common ones, or has the first word or the ending that
    /// most of them have.
    fn has_pattern_of(&self, text: &str) -> bool {
        let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
        let is_band = (2..text.len()).contains(&without_digits(text).len())
            && self.common.iter().any(|common| without_digits(common) == without_digits(text));
        let is_usual = |has: &dyn Fn(&str) -> bool| {
            let having = self.common.iter().filter(|common| has(common)).count();
            having > 2 && having * 2 > self.common.len()
        };
        let start = text.split_inclusive(' ').next().filter(|start| start.len() >= MIN_AFFIX_BYTES);
        let end = text.len().checked_sub(MIN_AFFIX_BYTES).and_then(|at| text.get(at..));
        is_band
            || start.is_some_and(|start| is_usual(&|common| common.starts_with(start)))
            || end.is_some_and(|end| is_usual(&|common| common.ends_with(end)))
    }

    fn looks_typed(&self, answer: &DistinctAnswer<'_>) -> bool {
        answer.has_several_spellings
            || self.is_personal(answer.text)
            || self.lacks_capital(answer.text)
            || word_count(answer.text) > self.max_words
    }
}

fn is_lower_case(text: &str) -> bool {
    text.starts_with(char::is_lowercase) && !text.contains(char::is_uppercase)
}

fn holds_identifier(text: &str) -> bool {
    redact(text).contains('[') && !text.contains('[')
}

/// The options in a column that also holds what people typed under "Other".
///
/// An answer that fewer than [`MIN_SAFE_COUNT`] people gave must match the author's style, and be
/// too common for people to have typed the same text by chance.
pub(super) fn without_write_ins<'a>(tally: &AnswerCounts<'a>) -> AnswerCounts<'a> {
    let style = AuthorStyle::of(tally);
    let is_plain_list = !tally.answers.iter().any(|answer| style.looks_typed(answer));
    // The more people typed an answer, the more likely it is that some typed the same one.
    let lone = tally.count(is_lone);
    // Most write-ins are one person's, whereas the rare options of a list trail off evenly.
    let rare = tally.only(|answer| (2..MIN_SAFE_COUNT).contains(&answer.count)).answers.len();
    let trails_off = rare >= lone.max(MIN_RARE_IN_LONG_LIST);
    // People who do write in often borrow the words of the options.
    let has_box = tally.count(|answer| is_lone(answer) && !style.is_echoed(answer.text))
        > MAX_WRITE_INS_WITHOUT_BOX;
    // The first `ignored` people do not count as evidence, since any recurring text has that many.
    let is_frequent =
        |count: usize, ignored: usize| (count - ignored) * CHANCE_ONE_IN >= tally.total;
    // People can type the same word by chance, or even the same two words if the options are single
    // words.
    let max_chance_words = if style.max_words > 1 { 1 } else { 2 };
    tally.only(|answer| match answer.count {
        MIN_SAFE_COUNT.. => true,
        _ if answer.is_missing_code() => true,
        _ if style.is_personal(answer.text) => false,
        count if style.lacks_capital(answer.text) => count > 2 && is_frequent(count, 2),
        _ if answer.is_known_option || is_stock(answer.text) => true,

        1 => is_plain_list && trails_off || !has_box && style.is_echoed(answer.text),
        _ if answer.is_non_answer() || style.is_echoed(answer.text) => true,
        count if answer.has_several_spellings => is_frequent(count, 2),
        // A typed sentence recurs when someone submits the form twice.
        count if style.is_far_longer(answer.text) => is_frequent(count, 2),
        _ if word_count(answer.text) > max_chance_words => true,
        count => {
            let is_among_others = trails_off || count > 2 && rare >= MIN_RARE_BESIDE_WRITE_INS;
            is_plain_list || is_among_others || count > lone + 1 || is_frequent(count, 1)
        }
    })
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

/// Whether one person gave an answer, and nothing shows that it was offered.
fn is_lone(answer: &DistinctAnswer<'_>) -> bool {
    answer.count == 1 && !answer.is_known_option && !is_stock(answer.text)
}

fn lone_answers(tally: &AnswerCounts<'_>) -> usize {
    tally.count(|answer| answer.count == 1)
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

/// Whether a list holds write-ins, although its platform is not known to mix those in. That shows
/// when many of the answers that one person gave are in another style than the common ones.
fn has_typed_tail(tally: &AnswerCounts<'_>) -> bool {
    let style = AuthorStyle::of(tally);
    let typed = tally.count(|answer| is_lone(answer) && style.looks_typed(answer));
    let common = tally.count(|answer| answer.count >= MIN_SAFE_COUNT);
    typed > MAX_RARE_OPTIONS && typed * 3 >= lone_answers(tally) && common * 2 > tally.total
}

fn mean_words(tally: &AnswerCounts<'_>) -> f64 {
    tally.texts().map(word_count).sum::<usize>() as f64 / tally.answers.len().max(1) as f64
}

/// Whether this is an answer that many questionnaires offer, and that identifies nobody.
fn is_stock(text: &str) -> bool {
    let is_band = text.len() <= MAX_BAND_BYTES
        && text.starts_with(|c: char| c.is_ascii_digit() || "<>$€£".contains(c))
        && text.chars().filter(|c| c.is_alphabetic()).count() <= MAX_BAND_LETTERS
        && domain::untrusted::recognise(text).is_none()
        && (text.contains(['-', '–', '+', '<', '>']) || text.len() <= MAX_SMALL_NUMBER_BYTES);
    let is_open_band = (BELOW.matches_start(text) || ABOVE.matches_start(text))
        && text.contains(|c: char| c.is_ascii_digit())
        && word_count(text) <= MAX_OPEN_BAND_WORDS;
    text.len() <= MAX_STOCK_BYTES
        && (is_band
            || is_open_band
            || YES.matches(text)
            || NO.matches(text)
            || is_other(text)
            || NONE_OF.matches(text)
            || ALL_OF.matches(text)
            || worded::degree(text).is_some()
            || worded::times_a_year(text).is_some()
            || is_non_answer(text))
        && word_count(text) <= MAX_STOCK_WORDS
}

fn word_count(text: &str) -> usize {
    // In a script without spaces, a paragraph would otherwise count as one word.
    text.split_whitespace().count().max(text.len() / BYTES_PER_WORD)
}
