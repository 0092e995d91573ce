//! What one label of a scale says: a quality ("satisfied"), perhaps with a strength ("very") and a
//! negation. That gives it a degree on one line, from -90 to 90.

use std::{cmp::Reverse, sync::LazyLock};

use super::forms::before_brackets;
use crate::spelling::{
    DENIAL, LOWEST, MAX_PHRASE_BYTES, NEGATION, Phrases, Vocabulary, lexicon, words,
};

/// The degree of "somewhat".
pub(super) const MILD: i32 = 20;
/// The degree of a quality without a strength, as in "agree".
pub(super) const PLAIN: i32 = 40;
/// A strength of at least this degree marks the end of a scale.
pub(super) const STRONG: i32 = 50;
/// The degree of "always" and "excellent". "Never" has the negative of this.
pub(super) const EXTREME: i32 = 90;
/// The degree of a negated strength, as in "not very".
const NOT_VERY: i32 = -20;
/// The lists of strengths, each with its degree. Those with a negative one include a negation.
const STRENGTHS: [(&str, i32); 10] = [
    ("not at all", -60),
    ("very little", -50),
    ("hardly", NOT_VERY),
    ("slightly", 10),
    ("somewhat", MILD),
    ("moderately", 30),
    ("fairly", 35),
    ("very", STRONG),
    ("extremely", 60),
    ("very strongly", 70),
];
/// What is left after a prefix such as "un" must be this long to be a quality.
const MIN_QUALITY_BYTES: usize = 3;

pub(super) static TWO_SIDED: Vocabulary = Vocabulary::named("two sided");
static HIGHEST: Vocabulary = Vocabulary::named("highest");
static MIDDLE: Vocabulary = Vocabulary::named("middle");
static NEUTRAL: Vocabulary = Vocabulary::named("neutral");
static NEUTRAL_START: Vocabulary = Vocabulary::named("neutral start");
static LESSER: Vocabulary = Vocabulary::named("lesser");
static PADDING: Vocabulary = Vocabulary::named("padding");
static POSITIVE: Vocabulary = Vocabulary::named("positive");
static NEGATIVE: Vocabulary = Vocabulary::named("negative");

#[derive(Clone, Debug, Default)]
pub(super) struct Wording {
    /// The degree before the quality's own polarity is applied.
    pub(super) degree: i32,
    /// Empty for a fixed phrase or a bare strength.
    pub(super) quality: String,
    pub(super) form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Form {
    #[default]
    Plain,
    Modified,
    Negated,
    Neutral,
    /// A phrase such as "never", which has its degree whatever the other labels are.
    Fixed,
}

impl Wording {
    pub(super) fn of(label: &str) -> Option<Self> {
        let words =
            words(Some(before_brackets(label)).filter(|own| own.len() <= MAX_PHRASE_BYTES)?);
        let fixed = [(-EXTREME, &LOWEST), (0, &MIDDLE), (EXTREME, &HIGHEST)];
        if let Some(&(degree, _)) = fixed.iter().find(|(_, list)| list.matches_words(&words)) {
            return Some(Self { degree, form: Form::Fixed, ..Self::default() });
        }
        if NEUTRAL.occurs_in_words(&words)
            || NEUTRAL_START.starts_words(&words)
            || denies_both(&words)
        {
            return Some(Self { form: Form::Neutral, ..Self::default() });
        }
        let mut rest = words;
        let strength = Strength::find(&rest);
        let is_negation = |word: &str| NEGATION.matches_words(word);
        let negates_strength = strength.is_some_and(|strength| {
            let mut before = rest[..strength.start].split_whitespace().rev();
            before
                .find(|word| is_negation(word) || !PADDING.matches_words(word))
                .is_some_and(is_negation)
        });
        if let Some(Strength { start, end, .. }) = strength {
            rest.replace_range(start..end, " ");
        }
        let is_negated = rest.split(' ').any(is_negation);
        let quality = rest
            .split_whitespace()
            .filter(|word| !is_negation(word) && !PADDING.matches_words(word));
        let quality = quality.collect::<Vec<_>>().join(" ");
        if let Some((first, quality)) = quality.split_once(' ')
            && strength.is_none()
            && !is_negated
            && LESSER.matches_words(first)
            && is_known(quality)
        {
            return Some(Self {
                degree: NOT_VERY,
                quality: quality.to_owned(),
                form: Form::Negated,
            });
        }
        let (degree, form) = match strength.map(|strength| strength.degree) {
            Some(degree @ ..0) => (degree, Form::Negated),
            // A negation just before the strength is mild ("not very"). One after it is strong, as in
            // the German "überhaupt nicht".
            Some(_) if negates_strength => (NOT_VERY, Form::Negated),
            Some(degree) if is_negated => (-degree, Form::Negated),
            Some(degree) => (degree, Form::Modified),
            None if quality.is_empty() => return None,
            None if is_negated => (-PLAIN, Form::Negated),
            None => (PLAIN, Form::Plain),
        };
        Some(Self { degree, quality, form })
    }

    /// The meaning of the known words among some normalised words. The degree includes their
    /// polarity.
    pub(super) fn gist(words: &str) -> Self {
        let whole = Self::of(words).filter(|own| matches!(own.form, Form::Fixed | Form::Neutral));
        let neutral = || Self { form: Form::Neutral, ..Self::default() };
        if let Some(whole) = whole.or_else(|| NEUTRAL.occurs_in_words(words).then(neutral)) {
            return whole;
        }
        let strength = Strength::find(words);
        let (before, after) =
            strength.map_or(("", words), |found| (&words[..found.start], &words[found.end..]));
        let denies = |part: &str| NEGATION.occurs_in_words(part) || DENIAL.occurs_in_words(part);
        let rest = || before.split(' ').chain(after.split(' '));
        let sign =
            if rest().filter(|word| is_negative(word, &[])).count() % 2 == 1 { -1 } else { 1 };
        let (degree, form) = match strength.map(|strength| strength.degree) {
            Some(degree @ ..0) => (degree, Form::Negated),
            Some(_) if denies(before) => (NOT_VERY, Form::Negated),
            Some(degree) if denies(after) => (-degree, Form::Negated),
            Some(degree) => (degree, Form::Modified),
            None if denies(after) => (-PLAIN, Form::Negated),
            None if sign < 0 => (PLAIN, Form::Modified),
            None => (PLAIN, Form::Plain),
        };
        Self { degree: degree * sign, form, ..Self::default() }
    }

    /// Whether it is only a strength or a neutral phrase, which could be about anything.
    pub(super) fn is_bare(&self) -> bool {
        self.quality.is_empty() && (self.form != Form::Fixed || self.degree == 0)
    }

    /// Whether every word in it is known.
    pub(super) fn is_familiar(&self) -> bool {
        self.quality.is_empty() || is_known(&self.quality)
    }

    /// Its degree with the polarity of its quality, among the wordings of `all` labels. "Not at all
    /// difficult" to "very difficult" measures difficulty, and has no negative side.
    pub(super) fn signed(&self, all: &[Self]) -> i32 {
        if self.is_low(all) { -self.degree } else { self.degree }
    }

    pub(super) fn is_low(&self, all: &[Self]) -> bool {
        let is_only_quality =
            all.iter().all(|other| other.quality.is_empty() || other.quality == self.quality);
        let is_negated = |other: &Self| {
            other.form == Form::Negated && (is_only_quality || other.quality == self.quality)
        };
        let others: Vec<&str> = all.iter().map(|other| other.quality.as_str()).collect();
        is_negative(&self.quality, &others) && !is_negated(self) && !all.iter().any(is_negated)
    }
}

/// Whether some words deny two things in the same way, as "not safe, not unsafe" does.
fn denies_both(words: &str) -> bool {
    matches!(Vec::from_iter(words.split(' '))[..], [not, _, again, _]
        if not == again && NEGATION.matches_words(not))
}

pub(super) fn is_known(quality: &str) -> bool {
    !quality.contains(' ') && (POSITIVE.starts_words(quality) || is_negative(quality, &[]))
}

/// Whether a quality is negative, or the opposite of a positive one or of one among `others`.
fn is_negative(quality: &str, others: &[&str]) -> bool {
    static PREFIXES: LazyLock<Vec<String>> =
        LazyLock::new(|| lexicon::phrases("opposite prefix").collect());
    let is_positive = |rest: &str| {
        rest.len() >= MIN_QUALITY_BYTES && (POSITIVE.starts_words(rest) || others.contains(&rest))
    };
    NEGATIVE.starts_words(quality)
        || PREFIXES.iter().any(|prefix| quality.strip_prefix(prefix).is_some_and(is_positive))
}

/// Whether a word is a strength or a negation, or is part of one.
pub(super) fn is_modifier(word: &str) -> bool {
    NEGATION.matches_words(word) || has_strength(word)
}

pub(super) fn has_strength(words: &str) -> bool {
    Strength::find(words).is_some()
}

/// A word such as "very" in a label.
#[derive(Clone, Copy)]
struct Strength {
    start: usize,
    end: usize,
    degree: i32,
}

impl Strength {
    /// The longest strength in some normalised words.
    fn find(words: &str) -> Option<Self> {
        static PHRASES: LazyLock<Phrases<i32>> = LazyLock::new(|| {
            let with_degree = |(name, degree)| lexicon::phrases(name).map(move |own| (own, degree));
            STRENGTHS.into_iter().flat_map(with_degree).collect()
        });
        let found = PHRASES.find_all(words).min_by_key(|(_, (phrase, _))| Reverse(phrase.len()));
        found.map(|(start, (phrase, degree))| Self {
            start,
            end: start + phrase.trim_end_matches('*').len(),
            degree: *degree,
        })
    }
}
