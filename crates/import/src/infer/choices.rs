//! Tells a list of options from what people typed.
//!
//! A label is shown to every caller, so a text becomes one only on evidence that it was offered:
//! enough people gave it, it is a stock answer, or the platform says that there was a list.

use domain::{Kind, Questionnaire, limits, untrusted::redact};

use super::{
    kinds::Clues,
    shape::{Offer, Shape},
    tally::{FEW, Said, Tally},
    worded,
};
use crate::{
    platform::is_full_name,
    spelling::{
        FILLER, NO, OWN_WORDS, Vocabulary, YES, is_non_answer, is_other, is_placeholder, key,
        numbers,
    },
};

/// What so many people say points at none of them.
pub(super) const CROWD: usize = Questionnaire::DEFAULT_MIN_GROUP as usize;

static BELOW: Vocabulary = Vocabulary::new(
    "less, under, below, fewer, up to, minder, jonger, weniger, unter, bis, moins, menos, meno, ate",
);

static ABOVE: Vocabulary = Vocabulary::new(
    "more than, over, above, meer dan, ouder dan, mehr als, uber, plus de, mas de, piu di, mais de",
);

pub(super) fn shape(tally: &Tally<'_>, clues: Clues<'_>) -> Option<Shape> {
    let (options, has_write_ins) = options(tally, clues)?;
    let is_listable = (1..limits::SINGLE_OPTIONS).contains(&options.len());
    is_listable.then(|| Shape { has_write_ins, ..Shape::new(Kind::Single, options) })
}

/// The answers that were offered, and whether any others are left. Nothing for open answers.
pub(super) fn options(tally: &Tally<'_>, clues: Clues<'_>) -> Option<(Vec<Offer>, bool)> {
    let tally = tally.only(|said| {
        !is_placeholder(said.text)
            || said.text.contains(char::is_alphabetic) && said.text.len() <= 3
    });
    let is_sure = |said: &Said<'_>| {
        said.count > 1 || said.is_vouched || tally.answers.len() <= FEW && is_stock(said.text)
    };
    let (sure, rare) = (tally.only(is_sure), tally.only(|said| !is_sure(said)));
    let is_listed =
        clues.is_listed() && (rare.total * 2 <= tally.total || tally.answers.len() <= 12);
    if !is_listed && is_open(&sure, &rare, clues) {
        return None;
    }
    let offered = if is_listed {
        tally.clone()
    } else if clues.mixes_write_ins {
        without_write_ins(&tally)
    } else {
        let longest = sure.texts().map(word_count).max().unwrap_or(0);
        tally.only(|said| match word_count(said.text) {
            _ if said.count > 1 || is_stock(said.text) => true,
            _ if is_full_name(said.text) => false,
            words => words <= 3 || words <= longest + 3 && words <= longest * 2 && rare.total <= 2,
        })
    };
    let mut options: Vec<Offer> = offered.texts().map(Offer::said).collect();
    options.sort_by_cached_key(|offer| place(&offer.label));
    Some((options, offered.total < tally.total))
}

/// The options in a column that also holds what people typed under "Other". Short of a crowd, an
/// answer must be in the author's manner, and be too common for people to have typed it alike.
pub(super) fn without_write_ins<'a>(tally: &Tally<'a>) -> Tally<'a> {
    let mut common = [CROWD, 3, 2].into_iter().map(|least| tally.only(|said| said.count >= least));
    let most_common = tally.answers.iter().map(|said| said.count).max().unwrap_or(0).max(2);
    let usual = (common.find(|usual| usual.answers.len() > 1))
        .unwrap_or_else(|| tally.only(|said| said.count == most_common));
    let usual: Vec<&str> = usual.texts().take(20).collect();

    let is_lower_case =
        |text: &str| text.starts_with(char::is_lowercase) && !text.contains(char::is_uppercase);
    let holds_identifier: fn(&str) -> bool =
        |text| redact(text).contains('[') && !text.contains('[');
    let mut oddities = vec![is_full_name, holds_identifier];
    oddities.retain(|is_odd| !usual.iter().any(|text| is_odd(text)));
    let is_odd = |said: &Said<'_>| oddities.iter().any(|is_odd| is_odd(said.text));
    let capitalises = !usual.iter().any(|text| is_lower_case(text));
    let lacks_capital = |said: &Said<'_>| capitalises && is_lower_case(said.text);
    let explains = usual.len() > 1 && usual.iter().all(|text| text.contains(" - "));
    let longest = usual.iter().copied().map(word_count).max().unwrap_or(0);
    let looks_typed = |said: &Said<'_>| {
        said.is_varied || is_odd(said) || lacks_capital(said) || word_count(said.text) > longest
    };
    let is_plain_list = !tally.answers.iter().any(looks_typed);

    // The more people wrote in, the more often some write the same.
    let is_lone = |said: &Said<'_>| said.count == 1 && !said.is_vouched && !is_stock(said.text);
    let lone = tally.count(is_lone);
    // One in 25 is more than chance gives, once those are set aside who merely make it recur.
    let is_frequent = |count: usize, copies: usize| (count - copies) * 25 >= tally.total;
    tally.only(|said| match said.count {
        CROWD.. => true,
        _ if is_odd(said) => false,
        count if lacks_capital(said) => count > 2 && is_frequent(count, 2),
        _ if said.is_vouched || is_stock(said.text) || explains && said.text.contains(" - ") => {
            true
        }
        1 => false,
        count if said.is_varied => is_frequent(count, 2),
        // A sentence recurs when its author sends the form twice.
        count if word_count(said.text) > longest * 2 + 3 => is_frequent(count, 2),
        // A word is typed alike by chance, and so are two where the options are single words.
        _ if word_count(said.text) > if longest > 1 { 1 } else { 2 } => true,
        count => is_plain_list || count > lone + 1 || is_frequent(count, 1),
    })
}

fn is_open(sure: &Tally<'_>, rare: &Tally<'_>, clues: Clues<'_>) -> bool {
    let mean_words = |tally: &Tally<'_>| {
        tally.texts().map(word_count).sum::<usize>() as f64 / tally.answers.len().max(1) as f64
    };
    let has_sentences = mean_words(rare) > 3.0;
    // "No" and "nothing" recur in any comment box, unless they answer a question with a "yes".
    let is_filler = |said: &Said<'_>| FILLER.has(said.text) || is_non_answer(said.text);
    let has_yes = sure.texts().any(|text| YES.has(text));
    let recurring = sure.total - if has_sentences && !has_yes { sure.count(is_filler) } else { 0 };
    let share = recurring as f64 / (recurring + rare.total).max(1) as f64;
    let asks_for_words = OWN_WORDS.occurs_in(clues.text())
        && !has_yes
        && sure.answers.len() + rare.answers.len() > 1;
    let is_prose = mean_words(sure) >= 4.0;
    let is_bare_cue = word_count(clues.text()) <= 3;
    share < if has_sentences { 0.7 } else { 0.6 }
        || is_prose
            && (sure.answers.len() > 40 || sure.total < sure.answers.len() * 3 && rare.total > 0)
        || asks_for_words
            && (has_sentences && share < 0.85
                || is_prose && (is_bare_cue || sure.answers.len() > 12))
}

/// Whether a questionnaire could offer this, and it tells nothing about who gave it.
fn is_stock(text: &str) -> bool {
    let is_band = text.len() <= 24
        && text.starts_with(|c: char| c.is_ascii_digit() || "<>$€£".contains(c))
        && text.chars().filter(|c| c.is_alphabetic()).count() <= 8
        && domain::untrusted::recognise(text).is_none()
        && (text.contains(['-', '–', '+', '<', '>']) || text.len() <= 2);
    let is_open_band = (BELOW.opens(text) || ABOVE.opens(text))
        && text.contains(|c: char| c.is_ascii_digit())
        && word_count(text) <= 4;
    text.len() <= 40
        && (is_band
            || is_open_band
            || YES.has(text)
            || NO.has(text)
            || is_other(text)
            || worded::degree(text).is_some()
            || is_non_answer(text))
        && word_count(text) <= 5
}

fn word_count(text: &str) -> usize {
    // Scripts without spaces would otherwise pass a paragraph off as one word.
    text.split_whitespace().count().max(text.len() / 12)
}

/// Yes before no, bands by their lower edge, then the alphabet, and "other" and "don't know" last.
fn place(label: &str) -> (u8, i64, String) {
    let start = label.find(|c: char| c.is_ascii_digit()).filter(|&at| at <= 12);
    let digits =
        start.and_then(|at| label[at..].split(|c: char| !c.is_ascii_digit() && c != ',').next());
    let edge = digits.and_then(|digits| numbers::whole(digits.trim_end_matches(',')));
    let is_below = label.starts_with(['<', '≤']) || BELOW.opens(label);
    let is_above = label.starts_with(['>', '≥']);
    let tier = match edge {
        _ if is_non_answer(label) => 6,
        _ if is_other(label) => 5,
        _ if label.split(',').next().is_some_and(|first| YES.has(first)) => 0,
        _ if label.split(',').next().is_some_and(|first| NO.has(first)) => 1,
        _ if is_below => 2,
        Some(_) => 3,
        None => 4,
    };
    (tier, edge.map_or(0, |edge| edge * 2 + i64::from(is_above)), key(label))
}
