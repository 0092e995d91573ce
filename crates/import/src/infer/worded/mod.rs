//! Orders the points of a worded scale, so that more is higher.
//!
//! A label is either a fixed phrase ("often") or a quality ("satisfied") with a strength ("very")
//! and perhaps a negation. Each gets a degree on one line, from -90 to 90.

use std::{collections::BTreeSet, sync::LazyLock};

use domain::Kind;

use super::{
    kinds::Clues,
    numeric::{self, LARGE_SAMPLE, MAX_SCALE_POINTS},
    shape::{InferredOption, QuestionShape},
    tally::{AnswerCounts, MAX_CLOSED_ANSWERS},
};
use crate::spelling::{MAX_PHRASE_BYTES, Vocabulary, words};

mod frequency;
mod lexicon;

/// The degree of a quality without a strength, as in "agree".
const PLAIN: i32 = 40;
/// A strength of at least this degree marks the end of a scale.
const STRONG: i32 = 50;
/// The degree of a negated strength, as in "not very".
const NOT_VERY: i32 = -20;
/// At most one answer in this many may be stray text.
const STRAYS_ONE_IN: usize = 15;
/// A two-sided scale has at most seven points: this many on each side, and a middle.
const MAX_POINTS_PER_SIDE: usize = 3;
/// What is left after a prefix such as "un" must be this long to be a quality.
const MIN_QUALITY_BYTES: usize = 3;

/// What one label says.
#[derive(Clone, Debug, Default)]
struct Wording {
    /// The degree before the quality's own polarity is applied.
    degree: i32,
    /// Empty for a fixed phrase or a bare strength.
    quality: String,
    form: WordingForm,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum WordingForm {
    #[default]
    Plain,
    Modified,
    Negated,
    Neutral,
    Fixed,
}

/// A scale, if the answers are its points, apart from "don't know" and a rare stray text.
pub(super) fn shape(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<QuestionShape> {
    let rated = Some(tally)
        .filter(|tally| tally.answers.len() <= MAX_CLOSED_ANSWERS)?
        .only(|answer| !answer.is_non_answer());
    let is_stray = |answer: &super::tally::DistinctAnswer<'_>| {
        answer.count * STRAYS_ONE_IN <= tally.total
            && (answer.text.contains([',', ';'])
                || answer.count == 1 && degree(answer.text).is_none())
    };
    let usual = rated.only(|answer| !is_stray(answer));
    let candidates = [
        Some(&rated),
        Some(&usual).filter(|usual| (rated.total - usual.total) * STRAYS_ONE_IN <= tally.total),
    ];
    let (points, scores) = candidates.into_iter().flatten().find_map(|points| {
        Some((
            points,
            scores(&points.texts().collect::<Vec<_>>(), points.total, clues.is_grid_row)?,
        ))
    })?;
    let (scores, length) = scores;
    let mut options: Vec<InferredOption> = points
        .texts()
        .zip(scores)
        .map(|(cell, score)| InferredOption::observed(cell).scored(score))
        .collect();
    options.sort_by_key(|option| option.score);
    options.extend(numeric::non_answers(tally));
    Some(QuestionShape {
        kind: Kind::Scale,
        range: Some((1, length)),
        options,
        has_write_ins: points.total < rated.total,
    })
}

/// The degree of a label, if it is recognisable as a scale point without seeing the other labels.
pub(super) fn degree(label: &str) -> Option<i32> {
    let wording = Wording::of(label)?;
    let is_known = wording.form != WordingForm::Plain && wording.quality.is_empty()
        || is_known(&wording.quality);
    let sign = if is_negative(&wording.quality, &[]) && wording.form != WordingForm::Negated {
        -1
    } else {
        1
    };
    is_known.then_some(wording.degree * sign)
}

/// The indexes of a complete list of points, from the lowest to the highest.
pub(super) fn listed_order(labels: &[&str]) -> Option<Vec<usize>> {
    let mut order: Vec<usize> = (0..labels.len()).collect();
    if let Some(degrees) = degrees(labels, false) {
        order.sort_by_key(|&at| degrees[at].0);
        return Some(order);
    }
    // An author lists a scale in order, so its ends are enough to tell which way it runs.
    let [first, _, .., last] = labels else { return None };
    let ends = degrees(&[first, last], true)
        .filter(|ends| labels.len() <= MAX_SCALE_POINTS && ends[0].0 * ends[1].0 < 0)?;
    if ends[0].0 > ends[1].0 {
        order.reverse();
    }
    Some(order)
}

/// Whether the two ends of a scale are given from high to low.
pub(super) fn descends(first: &str, last: &str) -> bool {
    // These may not be the true ends, if nobody chose one half of the scale. So two mild words on
    // the same side are not enough.
    let is_plain = |high: i32, low: i32| high > low && (high >= STRONG || high >= 0 && low < 0);
    degrees(&[first, last], true).is_some_and(|ends| is_plain(ends[0].0, ends[1].0))
}

/// Each label's score, and the length of the scale including points that nobody chose.
fn scores(labels: &[&str], people: usize, is_grid_row: bool) -> Option<(Vec<i64>, i64)> {
    let degrees = degrees(labels, is_grid_row)?;
    let mut line: BTreeSet<i32> = degrees.iter().map(|(degree, _)| *degree).collect();
    line.extend(unchosen(&degrees, people));
    let score = |(degree, _): &(i32, Wording)| line.range(..=degree).count() as i64;
    Some((degrees.iter().map(score).collect(), line.len() as i64))
}

/// The degrees of points that nobody chose, as implied by the symmetry of a two-sided scale or by
/// the usual five frequencies.
fn unchosen(degrees: &[(i32, Wording)], people: usize) -> Vec<i32> {
    let has = |form| degrees.iter().any(|(_, wording)| wording.form == form);
    if has(WordingForm::Fixed)
        && degrees
            .iter()
            .any(|(degree, wording)| wording.form == WordingForm::Fixed && *degree != 0)
    {
        let is_usual = degrees.iter().all(|(degree, _)| lexicon::FREQUENCIES.contains(degree));
        return if is_usual && people < LARGE_SAMPLE && degrees.len() > 2 {
            lexicon::FREQUENCIES.into()
        } else {
            Vec::new()
        };
    }
    let side = |sign: i32| {
        degrees.iter().map(|(degree, _)| degree * sign).filter(|&d| d > 0).collect::<BTreeSet<_>>()
    };
    let low = side(-1);
    let high = side(1);
    let levels = &low | &high;
    let has_middle = degrees.iter().any(|(degree, _)| *degree == 0);
    let is_two_sided = !has(WordingForm::Negated)
        && levels.len() <= MAX_POINTS_PER_SIDE
        && degrees.iter().any(|(_, wording)| lexicon::TWO_SIDED.matches_start(&wording.quality))
        && (!low.is_empty() || has_middle || levels.len() <= 2 && levels.contains(&PLAIN));
    let spans_classes =
        levels.len() == 2 && levels.first() < Some(&STRONG) && levels.last() >= Some(&STRONG);
    let is_lopsided =
        low != high && (low.is_subset(&high) || high.is_subset(&low) || spans_classes);
    if !is_two_sided || !is_lopsided || !has_middle && levels.last() < Some(&STRONG) {
        return Vec::new();
    }
    let middle = (people < LARGE_SAMPLE).then_some(0);
    levels.iter().flat_map(|&level| [-level, level]).chain(middle).collect()
}

/// Each label's degree, if together they are distinct points of one scale.
fn degrees(labels: &[&str], is_expected: bool) -> Option<Vec<(i32, Wording)>> {
    let fixed =
        |degree| (degree, Wording { degree, form: WordingForm::Fixed, ..Wording::default() });
    let by_rate = || Some(frequency::ranks(labels)?.into_iter().map(fixed).collect());
    by_rate().or_else(|| worded_degrees(labels, is_expected))
}

fn worded_degrees(labels: &[&str], is_expected: bool) -> Option<Vec<(i32, Wording)>> {
    if !(2..=MAX_SCALE_POINTS).contains(&labels.len()) {
        return None;
    }
    let wordings: Vec<Wording> =
        labels.iter().map(|label| Wording::of(label)).collect::<Option<_>>()?;
    let qualities: Vec<&str> =
        wordings.iter().map(|w| w.quality.as_str()).filter(|q| !q.is_empty()).collect();
    // "Not at all difficult" to "very difficult" measures difficulty, and has no negative side.
    let is_low = |quality: &str| {
        is_negative(quality, &qualities)
            && !wordings.iter().any(|w| w.form == WordingForm::Negated && w.quality == quality)
    };
    let (low, high): (Vec<&str>, Vec<&str>) = qualities.iter().partition(|quality| is_low(quality));
    let is_one_quality = |side: &[&str]| {
        side.iter().all(|quality| is_known(quality))
            || side.windows(2).all(|pair| pair[0] == pair[1])
    };
    let is_graded = wordings.iter().any(|w| w.form == WordingForm::Modified);
    let is_familiar = qualities.iter().all(|quality| is_known(quality));
    let is_attitude =
        is_familiar && qualities.iter().any(|quality| lexicon::TWO_SIDED.matches_start(quality));
    let is_enough = if labels.len() > 2 {
        is_familiar || is_graded
    } else {
        is_attitude || is_familiar && is_expected
    };
    let degrees: Vec<i32> =
        wordings.iter().map(|w| if is_low(&w.quality) { -w.degree } else { w.degree }).collect();
    let is_distinct = degrees.iter().collect::<BTreeSet<_>>().len() == degrees.len();
    let is_scale = is_one_quality(&low) && is_one_quality(&high) && is_enough && is_distinct;
    is_scale.then(|| degrees.into_iter().zip(wordings.clone()).collect())
}

fn is_known(quality: &str) -> bool {
    !quality.contains(' ') && (lexicon::is_positive(quality) || is_negative(quality, &[]))
}

/// Whether a quality is negative, or the opposite of a positive one or of one among `others`.
fn is_negative(quality: &str, others: &[&str]) -> bool {
    let is_positive = |rest: &str| {
        rest.len() >= MIN_QUALITY_BYTES && (lexicon::is_positive(rest) || others.contains(&rest))
    };
    lexicon::NEGATIVE.matches_start(quality)
        || lexicon::PREFIXES
            .iter()
            .any(|prefix| quality.strip_prefix(prefix).is_some_and(is_positive))
}

/// A word such as "very" in a label.
#[derive(Clone, Copy)]
struct Strength {
    start: usize,
    end: usize,
    degree: i32,
}

impl Strength {
    /// The longest strength in `words`, which must start and end with a space.
    fn find(words: &str) -> Option<Self> {
        static STRENGTHS: LazyLock<Vec<(&str, i32)>> = LazyLock::new(|| {
            let phrases = lexicon::STRENGTHS
                .iter()
                .flat_map(|(degree, list)| list.split(',').map(|phrase| (phrase.trim(), *degree)));
            let mut phrases: Vec<_> = phrases.collect();
            phrases.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len()));
            phrases
        });
        let initials: Vec<u8> = words.split(' ').filter_map(|word| word.bytes().next()).collect();
        let mut likely = STRENGTHS.iter().filter(|(phrase, _)| {
            initials.contains(&phrase.as_bytes()[0]) && words.contains(phrase)
        });
        likely.find_map(|&(phrase, degree)| {
            let found = words.match_indices(phrase);
            let mut found =
                found.map(|(start, _)| Self { start, end: start + phrase.len(), degree });
            found.find(|at| words[..at.start].ends_with(' ') && words[at.end..].starts_with(' '))
        })
    }
}

impl Wording {
    fn of(label: &str) -> Option<Self> {
        static FIXED: LazyLock<Vec<(i32, Vocabulary)>> = LazyLock::new(|| {
            lexicon::FIXED.iter().map(|&(degree, list)| (degree, Vocabulary::new(list))).collect()
        });
        let label = Some(label).filter(|label| label.len() <= MAX_PHRASE_BYTES)?;
        let words =
            words(label.split('(').next().filter(|start| !start.is_empty()).unwrap_or(label));
        if let Some((degree, _)) = FIXED.iter().find(|(_, phrases)| phrases.matches_words(&words)) {
            return Some(Self { degree: *degree, form: WordingForm::Fixed, ..Self::default() });
        }
        if lexicon::NEUTRAL.occurs_in(&words) || lexicon::NEUTRAL_START.matches_start(&words) {
            return Some(Self { form: WordingForm::Neutral, ..Self::default() });
        }
        let mut rest = format!(" {words} ");
        let strength = Strength::find(&rest);
        let is_negation = |word: &str| lexicon::NEGATIONS.matches_words(word);
        let negates_strength =
            strength.is_some_and(|strength| rest[..strength.start].split(' ').any(is_negation));
        if let Some(Strength { start, end, .. }) = strength {
            rest.replace_range(start..end, "");
        }
        let is_negated = rest.split(' ').any(is_negation);
        let quality = rest
            .split_whitespace()
            .filter(|word| !is_negation(word) && !lexicon::FILLERS.matches_words(word));
        let quality = quality.collect::<Vec<_>>().join(" ");
        let (degree, form) = match strength.map(|strength| strength.degree) {
            Some(degree @ ..0) => (degree, WordingForm::Negated),
            // A negation before the strength is mild ("not very"). One after it is strong, as in
            // the German "überhaupt nicht".
            Some(_) if negates_strength => (NOT_VERY, WordingForm::Negated),
            Some(degree) if is_negated => (-degree, WordingForm::Negated),
            Some(degree) => (degree, WordingForm::Modified),
            None if quality.is_empty() => return None,
            None if is_negated => (-PLAIN, WordingForm::Negated),
            None => (PLAIN, WordingForm::Plain),
        };
        Some(Self { degree, quality, form })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scales_are_ordered_from_low_to_high() {
        for scale in [
            "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree",
            "Very unfavorably|Somewhat unfavorably|Neither favorably nor unfavorably (neutral)|Somewhat favorably|Very favorably",
            "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
            "Not at all manly|Not very manly|Somewhat manly|Very manly",
            "Not at all difficult|Somewhat difficult|Very difficult",
            "Very difficult|Difficult|Neutral|Easy|Very easy",
            "Never|Rarely|Sometimes|Often|Always",
            "Poor|Fair|Good|Very good|Excellent",
            "Far below expectations|Below expectations|Met expectations|Exceeded expectations",
            "Very low|Low|Middle|High|Very high",
            "Much worse|Worse|About the same|Better|Much better",
            "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
            "Helemaal mee oneens|Mee oneens|Neutraal|Mee eens|Helemaal mee eens",
            "Zeer ontevreden|Ontevreden|Niet tevreden, niet ontevreden|Tevreden|Zeer tevreden",
            "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu",
            "Sehr unzufrieden|Eher unzufrieden|Eher zufrieden|Sehr zufrieden",
            "Pas du tout d'accord|Plutôt pas d'accord|Ni d'accord ni pas d'accord|Plutôt d'accord|Tout à fait d'accord",
            "Pas du tout satisfait|Peu satisfait|Assez satisfait|Très satisfait",
            "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Totalmente de acuerdo",
            "Nada|Poco|Bastante|Mucho",
            "Per niente soddisfatto|Poco soddisfatto|Abbastanza soddisfatto|Molto soddisfatto",
            "Fortemente in disaccordo|In disaccordo|Né d'accordo né in disaccordo|D'accordo|Fortemente d'accordo",
            "Discordo totalmente|Discordo parcialmente|Indiferente|Concordo parcialmente|Concordo totalmente",
            "Never|Once a year or less|Once a month or less|A few times per month|2-3 times a week|Every day",
            "Less than once a month|Every few weeks|At least once per week|Daily|Multiple times per day",
            "Nie|Einmal im Jahr|Mehrmals im Monat|Mehrmals pro Woche|Täglich",
            "Nunca|Casi nunca|De vez en cuando|Casi siempre|Siempre",
            "Very poor|Poor|Satisfactory|Good|Very good",
            "Dislike a great deal|Dislike somewhat|Neither like nor dislike|Like somewhat|Like a great deal",
            "Much too slow|Too slow|About right|Too fast|Much too fast",
            "None of the time|A little of the time|Some of the time|Most of the time|All of the time",
            "Not at all|To a small extent|To some extent|To a great extent|To a very great extent",
            "Lehne stark ab|Lehne ab|Neutral|Stimme zu|Stimme stark zu",
            "Decreased a lot|Decreased a little|Stayed the same|Increased a little|Increased a lot",
            "Péssimo|Ruim|Regular|Bom|Ótimo",
        ] {
            let labels: Vec<&str> = scale.split('|').collect();
            let length = labels.len() as i64;
            assert_eq!(
                scores(&labels, 100, false),
                Some(((1..=length).collect(), length)),
                "{scale}"
            );
        }
    }

    #[test]
    fn points_that_nobody_chose_keep_their_place() {
        assert_eq!(
            scores(&["Neutral", "Agree", "Strongly agree"], 100, false),
            Some((vec![3, 4, 5], 5))
        );
        assert_eq!(scores(&["Strongly disagree", "Agree"], 6, false), Some((vec![1, 4], 5)));
        assert_eq!(
            scores(&["Disagree", "Agree", "Strongly agree"], 100, false),
            Some((vec![2, 3, 4], 4))
        );
    }

    #[test]
    fn groups_of_people_are_not_a_scale() {
        for options in [
            "Yes|No",
            "Employed|Unemployed",
            "Married|Not married|Never married",
            "None|Dog|Cat",
            "1 day|2 weeks|3 months",
            "Monthly plan|Yearly plan|Never",
            "Rare|Medium rare|Medium|Well",
            "Very liberal|Liberal|Moderate|Conservative",
            "High school|Some college|Graduate",
        ] {
            assert_eq!(
                scores(&options.split('|').collect::<Vec<_>>(), 100, false),
                None,
                "{options}"
            );
        }
    }
}
