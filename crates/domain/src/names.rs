//! Matching the names that people type against the names in a survey.

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Only this many characters of a name are compared, which bounds the cost of a very long name.
const COMPARED_CHARS: usize = 120;
/// A shorter substring occurs in too many names to indicate a match.
const MIN_PART_BYTES: usize = 3;
/// A quoted name is cut to this length, so that a message stays readable.
const QUOTED_CHARS: usize = 80;

/// Normalises a name, so that names which differ only in letter case or spacing become equal.
///
/// ```
/// assert_eq!(domain::names::fold("  Very\u{a0} GOOD "), "very good");
/// ```
pub fn fold(name: &str) -> String {
    let lower = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    if lower.is_ascii() || is_nfc(&lower) { lower } else { lower.nfc().collect() }
}

/// Up to `count` of the candidates, the most similar to `wanted` first.
///
/// ```
/// let roles = ["Staff", "Manager", "Director"];
/// assert_eq!(domain::names::nearest("Manger", roles, 1), ["Manager"]);
///
/// let codes = ["rate_price", "rate_help_desk", "help"];
/// assert_eq!(domain::names::nearest("Help desk", codes, 1), ["rate_help_desk"]);
/// ```
pub fn nearest<'a>(
    wanted: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    count: usize,
) -> Vec<&'a str> {
    nearest_by(wanted, candidates.into_iter().map(|name| (name, name)), count)
}

/// Like [`nearest`], for items that have several names. Each item is returned once.
pub fn nearest_by<'a, T: PartialEq>(
    wanted: &str,
    candidates: impl IntoIterator<Item = (&'a str, T)>,
    count: usize,
) -> Vec<T> {
    let wanted = fold(&shorten(wanted, COMPARED_CHARS));
    let mut scored: Vec<_> = candidates
        .into_iter()
        .map(|(name, thing)| (likeness(&wanted, &fold(&shorten(name, COMPARED_CHARS))), thing))
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best = Vec::new();
    for (_, thing) in scored {
        if best.len() < count && !best.contains(&thing) {
            best.push(thing);
        }
    }
    best
}

/// The candidate that `typed` misspells, if there is exactly one. A misspelling is one letter off,
/// in a word that is long enough to be recognised. A word with a digit is never corrected, because
/// "q12" and "q13" are different names.
///
/// ```
/// use domain::names::corrected_spelling;
/// assert_eq!(corrected_spelling("Manger", ["Manager", "Staff"]), Some("Manager"));
/// assert_eq!(corrected_spelling("Female", ["Male"]), None);
/// assert_eq!(corrected_spelling("Team C", ["Team A"]), None);
/// assert_eq!(corrected_spelling("wave2026", ["wave2025"]), None);
/// ```
pub fn corrected_spelling<'a>(
    typed: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const MIN_WORD_CHARS: usize = 4;

    let words = |name: &str| fold(&shorten(name, COMPARED_CHARS).replace(['_', '-'], " "));
    let typed = words(typed);
    let is_meant = |candidate: &&str| {
        let candidate = words(candidate);
        let is_same_word = |(typed, meant): (&str, &str)| {
            let has_digits = typed.chars().chain(meant.chars()).any(|c| c.is_numeric());
            typed == meant || (meant.chars().count() >= MIN_WORD_CHARS && !has_digits)
        };
        strsim::osa_distance(&typed, &candidate) <= 1
            && typed.split(' ').count() == candidate.split(' ').count()
            && typed.split(' ').zip(candidate.split(' ')).all(is_same_word)
    };
    let mut meant = candidates.into_iter().filter(is_meant);
    meant.next().filter(|_| meant.next().is_none())
}

fn likeness(wanted: &str, name: &str) -> f64 {
    let is_part = wanted.len() >= MIN_PART_BYTES
        && name.replace('_', " ").contains(&wanted.replace('_', " "));
    strsim::jaro_winkler(wanted, name) + if is_part { 1.0 } else { 0.0 }
}

/// "1 survey" or "12 surveys".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most `max_chars` characters of `text`, ending in an ellipsis when it was cut.
///
/// ```
/// assert_eq!(domain::names::shorten("abcdef", 4), "abc…");
/// assert_eq!(domain::names::shorten("abcd", 4), "abcd");
/// ```
pub fn shorten(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    let mut kept: String = text.chars().take(max_chars.saturating_sub(1)).collect();
    kept.truncate(kept.trim_end().len());
    kept + "…"
}

/// Like [`shorten`], but cuts between words, unless that would leave less than half of the allowed
/// length.
///
/// ```
/// assert_eq!(domain::names::shorten_at_word("Quick and friendly, mostly", 22), "Quick and friendly…");
/// ```
pub fn shorten_at_word(text: &str, max_chars: usize) -> String {
    let Some((limit, _)) = text.char_indices().nth(max_chars) else { return text.to_owned() };
    match text[..limit].rfind(' ').filter(|&space| 2 * space >= limit) {
        Some(space) => {
            format!("{}…", text[..space].trim_end_matches([' ', ',', ';', ':', '.', '-']))
        }
        None => shorten(text, max_chars),
    }
}

/// `text` with its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Questionnaire wording in quotation marks, for use in a finding.
pub fn in_quotes(text: &str) -> String {
    format!("“{text}”")
}

/// A name as it appears in a message: short, in quotes, and with control characters escaped.
///
/// ```
/// assert_eq!(domain::names::quoted("a\u{1b}b"), r#""a\u{1b}b""#);
/// ```
pub fn quoted(name: &str) -> String {
    let mut text = String::from('"');
    for character in shorten(name, QUOTED_CHARS).chars() {
        if character.is_control() {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    text + "\""
}

/// One of the options in a cell, without the quotation marks that keep a label with a `;` whole.
pub fn unquoted(option: &str) -> &str {
    option.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(option)
}

/// Several [`quoted`] names, separated by commas.
pub fn quoted_list<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| quoted(name.as_ref())).collect::<Vec<_>>().join(", ")
}
