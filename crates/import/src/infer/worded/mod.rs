//! Scales whose points are words, such as "Agree" and "Often".
//!
//! `order` ranks labels by their words. `arrangement` and `listed` allow for some unknown ones, and
//! `association` uses people's answers where most are unknown. The file's other columns, and then
//! `completion`, supply the points that nobody chose.

mod arrangement;
mod asides;
mod association;
mod completion;
mod forms;
mod frequency;
mod gist;
mod hesitation;
mod listed;
mod order;
mod wording;

use domain::{Doubt, Kind};
use foldhash::HashMap;

use self::completion::Placement;
pub(super) use self::{
    arrangement::{Arrangement, arrange},
    asides::asides,
    association::Association,
    forms::has_misspelt_twin,
    frequency::{count_in, period_in, spelt_duration, times_a_year},
    listed::{descends, listed_order},
    order::{degree, is_graded, is_neutral, is_nothing, loose_degree, resembles_scale},
};
use super::{
    choices::MIN_SAFE_COUNT,
    clues::Clues,
    context::SharedScale,
    reading::{InferredOption, Reading, assumed_missing},
    tally::{AnswerCounts, DistinctAnswer},
};
use crate::spelling::{Vocabulary, key};

static ASIDE: Vocabulary = Vocabulary::named("aside");

/// The longest scale that is inferred runs from 0 to 10.
pub(super) const MAX_POINTS: usize = 11;
/// A longer text in unknown words is a remark, and no point.
const MAX_POINT_WORDS: usize = 4;
/// At most one answer in this many may be stray text.
const STRAYS_ONE_IN: usize = 15;

/// A scale, if the answers are its points, apart from non-answers and a rare stray text.
pub(super) fn reading(tally: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let rated = tally.only(|answer| !answer.is_non_answer());
    let usual = rated.only(|answer| !is_stray(answer, tally.total, clues));
    let has_few_strays = (rated.total - usual.total) * STRAYS_ONE_IN <= tally.total;
    // Only an answer that was surely offered may become an option off the scale.
    let is_clean = |reading: &Reading| {
        usual.total == rated.total || !reading.options.iter().any(|option| option.is_missing)
    };
    let mut reading = scale(&rated, clues).filter(is_clean).or_else(|| {
        let reading =
            (has_few_strays && usual.total < rated.total).then(|| scale(&usual, clues))??;
        // A short one may be the end of the scale, in words that are unknown.
        let strays = rated.only(|answer| is_stray(answer, tally.total, clues));
        let may_be_points = strays.answers.iter().any(|stray| stray.count > 1)
            || strays.answers.len() <= 2 && strays.texts().all(is_short);
        Some(
            Reading { has_write_ins: true, ..reading }
                .doubting(may_be_points.then_some(Doubt::PossibleOptions)),
        )
    })?;
    reading.options.extend(tally.non_answers());
    let mut unsure = tally.answers.iter().filter(|answer| answer.is_non_answer());
    Some(match unsure.find(|answer| hesitation::is_hesitation(answer)) {
        Some(unsure) => hesitation::place(reading, &unsure.option().label, clues),
        None => reading,
    })
}

fn is_short(text: &str) -> bool {
    text.split(' ').count() <= MAX_POINT_WORDS && !text.contains(';')
}

/// Whether an answer looks typed, or is several points that were ticked together.
fn is_stray(answer: &DistinctAnswer<'_>, people: usize, clues: Clues<'_>) -> bool {
    let min_count = if clues.mixes_write_ins { MIN_SAFE_COUNT } else { 2 };
    answer.count * STRAYS_ONE_IN <= people
        && (answer.text.contains([',', ';']) && answer.count < MIN_SAFE_COUNT
            || answer.count < min_count && !answer.is_known_option && degree(answer.text).is_none())
}

/// The scale that the answers are on. One or two of them may be off it. Two points, such as "Agree"
/// and "Disagree", are a choice, since their mean says less than their shares.
fn scale(answers: &AnswerCounts<'_>, clues: Clues<'_>) -> Option<Reading> {
    let texts: Vec<&str> = answers.texts().collect();
    let own = clues.context.arrange(&texts);
    let points: Vec<&DistinctAnswer<'_>> = match &own {
        Some(own) => own.points.iter().map(|&at| &answers.answers[at]).collect(),
        None => answers.answers.iter().collect(),
    };
    let shared = shared_scale(&points, clues);
    let (labels, is_guessed, reason) = match (shared, own) {
        (Some(shared), _) => {
            let labels = shared.labels.iter().map(String::as_str).collect();
            (labels, shared.is_guessed, "its answers are points of a scale that the file uses")
        }
        (None, Some(own)) => {
            let labels = points.iter().map(|point| point.text).collect();
            (labels, own.is_guessed, "its answers are points of a worded scale")
        }
        (None, None) => return None,
    };
    let labels: Vec<&str> = labels;
    let by_key: HashMap<String, _> = points.iter().map(|point| (key(point.text), point)).collect();
    let answer_for = |label: &str| by_key.get(&key(label));
    let counts: Vec<usize> = labels.iter().map(|l| answer_for(l).map_or(0, |a| a.count)).collect();
    let in_file = shared.map_or(&counts, |shared| &shared.counts);
    let in_file: Vec<usize> = in_file.iter().zip(&counts).map(|(a, b)| *a.max(b)).collect();
    let Placement { steps, length, is_sure } = completion::place(&labels, &counts, &in_file);
    if length <= 2 {
        return None;
    }
    let point = |(label, step): (&&str, usize)| {
        let text = answer_for(label).map_or(*label, |answer| answer.text);
        InferredOption::observed(text).scored(step as i64 + 1)
    };
    let off_scale = texts.iter().filter(|text| answer_for(text).is_none());
    let off_scale = Vec::from_iter(off_scale.map(|text| InferredOption::observed(text).missing()));
    let assumed = doubt_about_off_scale(&off_scale);
    let options = labels.iter().zip(steps).map(point).chain(off_scale).collect();
    let reading =
        Reading { range: Some((1, length as i64)), ..Reading::new(Kind::Scale, options, reason) };
    let doubt = is_guessed.then_some(Doubt::GuessedOrder);
    Some(reading.doubting(doubt.or((!is_sure).then_some(Doubt::UnchosenPoints))).doubting(assumed))
}

/// A label in unknown words that is left off a scale may be a point after all.
pub(super) fn doubt_about_off_scale(options: &[InferredOption]) -> Option<Doubt> {
    let is_unknown =
        |label: &String| is_short(label) && !is_nothing(label) && !ASIDE.occurs_in(label);
    assumed_missing(options.iter().map(|option| option.label.clone()).filter(is_unknown).collect())
}

/// The file's scale that has all these points. Of several, it is the longest whose other points may
/// have gone unchosen by chance.
fn shared_scale<'a>(points: &[&DistinctAnswer<'_>], clues: Clues<'a>) -> Option<&'a SharedScale> {
    if points.iter().all(|point| order::is_yes_or_no(point.text)) {
        return None;
    }
    let keys: Vec<String> = points.iter().map(|point| key(point.text)).collect();
    let placed = |scale: &'a SharedScale| {
        let step = |key: &String| scale.keys.iter().position(|own| own == key);
        let steps = points.iter().zip(&keys).map(|(point, key)| Some((step(key)?, point.count)));
        let mut steps: Vec<(usize, usize)> = steps.collect::<Option<_>>()?;
        steps.sort_unstable();
        Some((scale, steps))
    };
    let scales: Vec<_> = clues.context.scales.iter().filter_map(placed).collect();
    // Each column that lacks the same points adds evidence that those points were not offered.
    let exact = scales.iter().find(|(scale, _)| scale.labels.len() == points.len());
    let alike =
        exact.filter(|_| clues.columns.len() == 1).map_or(1, |(scale, _)| scale.columns.max(1));
    let is_plausible = |(scale, steps): &&(&SharedScale, Vec<(usize, usize)>)| {
        let (steps, counts): (Vec<_>, Vec<_>) =
            steps.iter().map(|&(at, n)| (at, n * alike)).unzip();
        let placement = Placement { steps, length: scale.labels.len(), is_sure: true };
        completion::may_be_unchosen(&placement, &counts)
    };
    // One person's "Disagree" between two points is a slip if more columns do without it.
    let rests_on_slip = |(scale, _): &&(&SharedScale, _)| {
        let inner = scale.counts.get(1..scale.counts.len().saturating_sub(1)).unwrap_or_default();
        inner.contains(&1)
            && scales.iter().any(|(other, _)| other.columns > scale.columns.max(1) * 2)
    };
    let plausible = scales.iter().filter(is_plausible).filter(|own| !rests_on_slip(own));
    plausible.max_by_key(|(scale, _)| (scale.labels.len(), scale.columns)).map(|(scale, _)| *scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each label's score and the length of the scale, if `people` chose the labels evenly.
    fn scores(labels: &[&str], people: usize) -> Option<(Vec<i64>, i64)> {
        let order = arrange(labels)?.points;
        let sorted: Vec<&str> = order.iter().map(|&at| labels[at]).collect();
        let counts = vec![people / sorted.len(); sorted.len()];
        let placement = completion::place(&sorted, &counts, &counts);
        let mut scores = vec![0; labels.len()];
        order.iter().zip(placement.steps).for_each(|(&at, step)| scores[at] = step as i64 + 1);
        Some((scores, placement.length as i64))
    }

    #[test]
    fn scales_are_ordered_from_low_to_high() {
        for scale in [
            "Strongly disagree|Disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree",
            "Very unfavorably|Somewhat unfavorably|Neither favorably nor unfavorably (neutral)|Somewhat favorably|Very favorably",
            "Not at all important|Slightly important|Moderately important|Very important|Extremely important",
            "Not at all manly|Not very manly|Somewhat manly|Very manly",
            "Not at all difficult|Somewhat difficult|Very difficult",
            "Not at all|Slightly confusing|Moderately confusing|Very confusing",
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
            "Not a priority|Low priority|Medium priority|High priority|Top priority",
            "Not at all important|Slightly important|Important|Very important|Absolutely essential",
            "Never, I have no bike|Rarely, on holidays|Sometimes, if it is dry|Often, to work",
            "a. Very dissatisfied|b. Dissatisfied|c. Neutral|d. Satisfied|e. Very satisfied",
            "Strongly disagree|Disgree|Neutral|Agree|Strongly agree",
            "Very boring|Boring|Neutral|Interesting|Very interesting",
            "Not at all true|Hardly true|Moderately true|Exactly true",
            "Trifft gar nicht zu|Trifft wenig zu|Trifft teilweise zu|Trifft ziemlich zu|Trifft völlig zu",
            "gar nicht|selten|eher selten|eher häufig|sehr häufig",
            "Zdecydowanie się nie zgadzam|Raczej się nie zgadzam|Raczej się zgadzam|Zdecydowanie się zgadzam",
            "Совершенно не согласен|Скорее не согласен|Скорее согласен|Полностью согласен",
            "Sangat tidak setuju|Tidak setuju|Netral|Setuju|Sangat setuju",
        ] {
            let labels: Vec<&str> = scale.split('|').collect();
            let length = labels.len() as i64;
            assert_eq!(scores(&labels, 100), Some(((1..=length).collect(), length)), "{scale}");
        }
    }

    #[test]
    fn points_that_nobody_chose_keep_their_place() {
        assert_eq!(scores(&["Neutral", "Agree", "Strongly agree"], 100), Some((vec![3, 4, 5], 5)));
        let well = ["Moderately well", "Very well", "Extremely well"];
        assert_eq!(scores(&well, 100), Some((vec![3, 4, 5], 5)));
        assert_eq!(scores(&["Strongly disagree", "Agree"], 6), Some((vec![1, 4], 5)));
        assert_eq!(scores(&["Disagree", "Agree", "Strongly agree"], 100), Some((vec![2, 3, 4], 4)));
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
            assert_eq!(scores(&options.split('|').collect::<Vec<_>>(), 100), None, "{options}");
        }
    }
}
