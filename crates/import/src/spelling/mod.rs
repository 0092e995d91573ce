//! How people and programs write numbers, dates and standard answers such as "Don't know".

pub(crate) mod dates;
pub(crate) mod lexicon;
pub(crate) mod numbers;
mod phrases;
pub(crate) mod units;
mod vocabulary;

use std::{borrow::Cow, sync::LazyLock};

use domain::{names::fold, untrusted::clean};

use regex::Regex;
use unicode_normalization::{
    UnicodeNormalization,
    char::{decompose_compatible, is_combining_mark},
    is_nfc, is_nfkc,
};

pub(crate) use self::{
    phrases::{Phrases, is_unspaced},
    vocabulary::*,
};

/// A longer text is prose, and is not compared with any list of phrases.
pub(crate) const MAX_PHRASE_BYTES: usize = 80;
/// What separates a label from an explanation or a translation.
pub(crate) const CLAUSE_MARKS: [char; 10] = ['(', '[', ':', ',', ';', '/', '-', '–', '—', '.'];

/// Compiles a pattern that is written in the source.
#[expect(clippy::expect_used, reason = "every pattern is a literal that the tests compile")]
pub(crate) fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

/// A question or a label as a respondent saw it: no markup, no hidden characters, single spaces.
pub(crate) fn tidy(text: &str) -> String {
    static BREAKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?is)<(?:style|script)\b.*?</(?:style|script)>|</?(?:br|p|div|li|ul|ol|t[rdh]|tbody|table|h\d|hr|img)\b[^<>]*>",
        )
    });
    static STYLES: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)</?(?:[abiu]|em|strong|span|font|sub|sup|small|big|center)(?:\s[^<>]*)?>")
    });
    let mut text = Cow::Borrowed(text);
    if text.contains('<') {
        text = STYLES.replace_all(&BREAKS.replace_all(&text, " "), "").into_owned().into();
    }
    let text = html_escape::decode_html_entities(&text);
    let spaced = clean(&text).split_whitespace().collect::<Vec<_>>().join(" ");
    if spaced.is_ascii() || is_nfc(&spaced) { spaced } else { spaced.nfc().collect() }
}

/// Normalises an answer, so that different spellings of it compare equal.
pub(crate) fn key(text: &str) -> String {
    let straight = |character| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '–' | '—' | '−' => '-',
        other => other,
    };
    let mut text = tidy(text);
    if !text.is_ascii() && (!is_nfkc(&text) || text.contains(|own| straight(own) != own)) {
        text = text.nfkc().map(straight).collect();
    }
    fold(text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(&text))
}

/// Lower-case words without accents or punctuation, as vocabularies list them.
pub(crate) fn words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    // An apostrophe may have been typed as an accent, or lost where a label was made into a name.
    let text = match text.contains(['´', '_']) {
        true => Cow::Owned(text.replace('´', "").replace("n_t_", "nt_")),
        false => Cow::Borrowed(text),
    };
    let mut add = |character: char| match character {
        '\'' | '’' | '‘' | '`' => {}
        'ß' => words.push_str("ss"),
        // The Turkish dotless i, whose capital is a plain I.
        'ı' => words.push('i'),
        // Persian is often typed with the Arabic forms of two letters.
        'ي' => words.push('ی'),
        'ك' => words.push('ک'),
        'ς' => words.push('σ'),
        _ if character.is_ascii_alphanumeric() => words.push(character.to_ascii_lowercase()),
        _ if !character.is_ascii() && is_combining_mark(character) => {}
        _ if character.is_lowercase() => words.push(character),
        _ if character.is_alphanumeric() => words.extend(character.to_lowercase()),
        _ if words.is_empty() || words.ends_with(' ') => {}
        _ => words.push(' '),
    };
    for character in text.chars() {
        match character.is_ascii() {
            true => add(character),
            false => decompose_compatible(character, &mut add),
        }
    }
    words.truncate(words.trim_end().len());
    words
}

/// Starts a word at each capital that follows a small letter, as in the name `workDays`, or in a label
/// that lost its line breaks.
pub(crate) fn split_at_capitals(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced
}

/// Whether a program wrote this in place of an empty cell.
pub(crate) fn is_placeholder(cell: &str) -> bool {
    const PLACEHOLDERS: [&str; 9] =
        ["NA", "__NA__", "N/A", "NaN", "null", "<NA>", "(blank)", "[]", "(空)"];
    const SHEET_ERRORS: [&str; 8] =
        ["#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#ERROR!"];
    !cell.is_empty() && cell.trim_start_matches(['-', '–', '—', '.', '_']).is_empty()
        || PLACEHOLDERS.iter().chain(&SHEET_ERRORS).any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// The kinds of non-answer that a cell can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NonAnswer {
    /// "Don't know" and the like. It is not a point of a scale, but is an answer to an unordered
    /// choice.
    NoOpinion,
    /// "Not applicable", a refusal, a placeholder or a code such as 999.
    NoAnswer,
    NotAsked,
}

impl NonAnswer {
    pub(crate) fn of(label: &str) -> Option<Self> {
        if is_placeholder(label) {
            return Some(Self::NoAnswer);
        }
        // An interviewer's instruction can come first, as in "[DO NOT READ] Refused".
        let instructed =
            label.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']));
        // "NA/Don't know" offers two non-answers at once.
        let either = || {
            label.strip_prefix("NA").or(label.strip_prefix("N/A"))?.trim_start().strip_prefix('/')
        };
        Self::of_words(label)
            .or_else(|| Self::of_words(instructed.map(|own| own.1).or_else(either)?))
    }

    fn of_words(label: &str) -> Option<Self> {
        static NO_OPINION: Vocabulary = Vocabulary::named("no opinion");
        static NO_ANSWER: Vocabulary = Vocabulary::named("no answer");
        static NOT_APPLICABLE: Vocabulary = Vocabulary::named("not applicable");
        static NOT_ASKED: Vocabulary = Vocabulary::named("not asked");
        static NOT_AT_ALL: Vocabulary = Vocabulary::named("not at all");
        let unnumbered = label.trim_start_matches(|c: char| !c.is_alphabetic());
        if unnumbered.is_empty() || label.len() > MAX_PHRASE_BYTES {
            return None;
        }
        let words = words(&split_at_capitals(unnumbered));
        // "Refused (do not read out)" is a non-answer, but "Refused treatment" is a real answer.
        // Nor is a code such as "NA-3801".
        let is_clause = |(end, mark): (usize, &str)| {
            NO_ANSWER.matches(&unnumbered[..end])
                && !unnumbered[end + mark.len()..].starts_with(char::is_numeric)
        };
        if NOT_APPLICABLE.starts_words(&words) && NOT_AT_ALL.occurs_in_words(&words) {
            // "Does not apply at all" is the bottom of a scale.
            None
        } else if NOT_ASKED.starts_words(&words) {
            Some(Self::NotAsked)
        } else if NO_ANSWER.matches_words(&words)
            || NOT_APPLICABLE.starts_words(&words)
            || unnumbered.match_indices(CLAUSE_MARKS).any(is_clause)
        {
            Some(Self::NoAnswer)
        } else {
            let is_marked = ["(N/A)", "/ NA", "/ N/A"].iter().any(|mark| label.ends_with(mark));
            (is_marked || NO_OPINION.starts_words(&words) || pleads_ignorance(&words))
                .then_some(Self::NoOpinion)
        }
    }
}

/// Whether some words are just a negation and a verb such as "know", with pronouns around them:
/// "non lo conosco", "I really can't judge this".
fn pleads_ignorance(words: &str) -> bool {
    static PRONOUNS: Vocabulary = Vocabulary::named("pronouns");
    let each = || words.split(' ');
    let denies = |word: &str| NEGATION.matches_words(word) || DENIAL.matches_words(word);
    each().all(|word| denies(word) || KNOWING.starts_words(word) || PRONOUNS.matches_words(word))
        && each().any(|word| !denies(word) && KNOWING.starts_words(word))
        && each().any(denies)
}

/// Whether this is "don't know", "not applicable", a refusal or a placeholder.
pub(crate) fn is_non_answer(cell: &str) -> bool {
    NonAnswer::of(cell).is_some()
}

/// Whether this is the "None" that ends a list of options.
pub(crate) fn is_none_option(label: &str) -> bool {
    NONE_OF.matches(label) || is_plain_none(label)
}

/// Whether a label says only "None" or "Nothing".
pub(crate) fn is_plain_none(label: &str) -> bool {
    LOWEST.matches(label) && FILLER.matches(label)
}

/// Whether this is the option under which people write their own answer.
pub(crate) fn is_other(label: &str) -> bool {
    static OTHER: Vocabulary = Vocabulary::named("other");
    static SPECIFY: Vocabulary = Vocabulary::named("specify");
    let label = label.split(['(', ':', ',', '（', '：', '〖']).next().unwrap_or(label);
    OTHER.matches(label) || OTHER.matches_start(label) && SPECIFY.occurs_in(label)
}
