//! Tells the options in a column from what people typed under "Other", where the file mixes them.

use domain::{Doubt, untrusted::redact};
use foldhash::HashSet;

use super::{
    choices::MIN_SAFE_COUNT,
    option_order,
    reading::InferredOption,
    stock::{is_stock, word_count},
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::{
    platform::is_full_name,
    spelling::{is_placeholder, key, words},
};

/// A word this short, such as the "am" of a time, does not identify who wrote a text.
const MAX_MARK_BYTES: usize = 2;
/// Texts can share a shorter prefix or suffix by chance.
const MIN_AFFIX_BYTES: usize = 6;
/// An answer this many words longer than the known options was probably typed.
pub(super) const MAX_EXTRA_WORDS: usize = 3;
/// Up to this many long answers that one person gave can still be unpopular options.
pub(super) const MAX_RARE_OPTIONS: usize = 2;
/// More distinct write-ins than this show that the question had an "Other" box.
const MAX_WRITE_INS_WITHOUT_BOX: usize = 4;
/// A list with this many options that two to four people chose also has some that one person chose.
const MIN_RARE_IN_LONG_LIST: usize = 5;
/// Beside write-ins, it takes this many such options to show that the list has unpopular ones.
const MIN_RARE_BESIDE_WRITE_INS: usize = 3;
/// How many common answers show the style in which the author wrote the options.
const STYLE_SAMPLE: usize = 20;
/// People seldom type the same text by chance in more than one of this many responses.
const CHANCE_ONE_IN: usize = 25;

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

/// Whether a list holds write-ins, although its platform is not known to mix those in. That shows
/// when many of the answers that one person gave are in another style than the common ones.
pub(super) fn has_typed_tail(tally: &AnswerCounts<'_>) -> bool {
    let style = AuthorStyle::of(tally);
    let typed = tally.count(|answer| is_lone(answer) && style.looks_typed(answer));
    let common = tally.count(|answer| answer.count >= MIN_SAFE_COUNT);
    typed > MAX_RARE_OPTIONS && typed * 3 >= lone_answers(tally) && common * 2 > tally.total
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

/// Whether one person gave an answer, and nothing shows that it was offered.
fn is_lone(answer: &DistinctAnswer<'_>) -> bool {
    answer.count == 1 && !answer.is_known_option && !is_stock(answer.text)
}

pub(super) fn lone_answers(tally: &AnswerCounts<'_>) -> usize {
    tally.count(|answer| answer.count == 1)
}

/// The style in which a survey's author wrote the options, judged by the most common answers.
pub(super) struct AuthorStyle<'a> {
    common: Vec<&'a str>,
    uses_names: bool,
    uses_identifiers: bool,
    capitalises: bool,
    /// Whether every option is like "Term - explanation".
    explains: bool,
    max_words: usize,
}

impl<'a> AuthorStyle<'a> {
    pub(super) fn of(tally: &AnswerCounts<'a>) -> Self {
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
    pub(super) fn is_echoed(&self, text: &str) -> bool {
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
