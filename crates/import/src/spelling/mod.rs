//! How people and programs write numbers, dates and standard answers such as "Don't know".

pub(crate) mod dates;
pub(crate) mod numbers;
pub(crate) mod units;
mod vocabulary;

use std::{
    borrow::Cow,
    sync::{LazyLock, OnceLock},
};

use domain::{names::fold, untrusted::clean};

use regex::Regex;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

pub(crate) use self::vocabulary::*;

/// A longer text is prose, and is not compared with any list of phrases.
pub(crate) const MAX_PHRASE_BYTES: usize = 80;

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
    if spaced.is_ascii() { spaced } else { spaced.nfc().collect() }
}

/// Normalises an answer, so that different spellings of it compare equal.
pub(crate) fn key(text: &str) -> String {
    let mut text = tidy(text);
    if !text.is_ascii() {
        let straight = text.nfkc().map(|character| match character {
            '‘' | '’' => '\'',
            '“' | '”' => '"',
            '–' | '—' | '−' => '-',
            other => other,
        });
        text = straight.collect();
    }
    fold(text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(&text))
}

/// Lower-case words without accents or punctuation, as vocabularies list them.
pub(crate) fn words(text: &str) -> String {
    let mut words = String::with_capacity(text.len());
    let add = |character: char| match character {
        '\'' | '’' => {}
        'ß' => words.push_str("ss"),
        _ if character.is_ascii_alphanumeric() => words.push(character.to_ascii_lowercase()),
        _ if character.is_alphanumeric() => words.extend(character.to_lowercase()),
        _ if words.is_empty() || words.ends_with(' ') => {}
        _ => words.push(' '),
    };
    if text.is_ascii() {
        text.chars().for_each(add);
    } else {
        text.nfkd().filter(|&character| !is_combining_mark(character)).for_each(add);
    }
    words.truncate(words.trim_end().len());
    words
}

/// A comma-separated list of phrases, each normalised as by [`words`].
pub(crate) struct Vocabulary {
    list: &'static str,
    /// The phrases by their first byte.
    index: OnceLock<Vec<Vec<&'static str>>>,
}

impl Vocabulary {
    pub(crate) const fn new(list: &'static str) -> Self {
        Self { list, index: OnceLock::new() }
    }

    /// The phrases with the same first byte as `words`.
    fn candidates(&self, words: &str) -> &[&'static str] {
        let initial = |text: &str| usize::from(text.bytes().next().unwrap_or(0));
        let index = self.index.get_or_init(|| {
            let mut index = vec![Vec::new(); 256];
            self.list
                .split(',')
                .map(str::trim)
                .for_each(|phrase| index[initial(phrase)].push(phrase));
            index
        });
        &index[initial(words)]
    }

    /// Whether `words`, which is already normalised, is one of the phrases.
    pub(crate) fn matches_words(&self, words: &str) -> bool {
        self.candidates(words).contains(&words)
    }

    /// Whether `text` is one of the phrases, whatever its case, accents and punctuation.
    pub(crate) fn matches(&self, text: &str) -> bool {
        text.len() <= MAX_PHRASE_BYTES && self.matches_words(&words(text))
    }

    /// Whether `text` starts with one of the phrases.
    pub(crate) fn matches_start(&self, text: &str) -> bool {
        self.words_start_with_phrase(&words(text))
    }

    /// Whether one of the phrases occurs in `text`.
    pub(crate) fn occurs_in(&self, text: &str) -> bool {
        let words = words(text);
        let mut starts = words.match_indices(' ').map(|(at, _)| at + 1).chain([0]);
        starts.any(|start| self.words_start_with_phrase(&words[start..]))
    }

    /// A phrase that ends in `*` matches the start of a word.
    fn words_start_with_phrase(&self, words: &str) -> bool {
        self.candidates(words).iter().any(|phrase| match phrase.strip_suffix('*') {
            Some(stem) => words.starts_with(stem),
            None => words
                .strip_prefix(phrase)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ')),
        })
    }
}

/// Whether a program wrote this in place of an empty cell.
pub(crate) fn is_placeholder(cell: &str) -> bool {
    const PLACEHOLDERS: [&str; 9] = ["NA", "N/A", "NaN", "null", "<NA>", "-", "--", ".", "–"];
    const SHEET_ERRORS: [&str; 7] =
        ["#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"];
    PLACEHOLDERS.iter().chain(&SHEET_ERRORS).any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// Whether this is "don't know", "not applicable", a refusal or a placeholder.
pub(crate) fn is_non_answer(cell: &str) -> bool {
    let unnumbered = cell.trim_start_matches(|c: char| c.is_ascii_digit() || " .-=:()".contains(c));
    is_placeholder(cell)
        || cell.len() <= MAX_PHRASE_BYTES
            && (NON_ANSWERS.matches_start(unnumbered) || cell.ends_with("(N/A)"))
}

/// Whether this is the option under which people write their own answer.
pub(crate) fn is_other(label: &str) -> bool {
    let label = label.split(['(', ':', ',']).next().unwrap_or(label);
    OTHER.matches(label) || OTHER.matches_start(label) && SPECIFY.occurs_in(label)
}
