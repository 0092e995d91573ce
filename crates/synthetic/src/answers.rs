//! Draws everybody's answers to one question.

use std::collections::BTreeMap;

use domain::{Codes, Column, Numbers, Question, Questionnaire, RowSet};
use fastrand::Rng;
use serde::Deserialize;

use crate::built_in;
use crate::chance::{bell, some_of};
use crate::comments::Tone;

/// The respondents, and what they have answered so far.
pub(crate) struct Crowd<'a> {
    pub(crate) questionnaire: &'a Questionnaire,
    /// How content each is overall, which is what makes their ratings correlate.
    pub(crate) moods: Vec<f32>,
    /// Who rushes through.
    pub(crate) hasty: RowSet,
    pub(crate) answers: Vec<Column>,
}

impl<'a> Crowd<'a> {
    pub(crate) fn new(questionnaire: &'a Questionnaire, size: usize, random: &mut Rng) -> Self {
        let moods = (0..size).map(|_| bell(random)).collect();
        let hasty = some_of(&RowSet::all(size), 0.02, random);
        Self { questionnaire, moods, hasty, answers: Vec::new() }
    }

    /// An earlier choice or rating question, with its answers.
    pub(crate) fn earlier(&self, code: &str) -> Option<(&Question, &Codes)> {
        let index = self.questionnaire.find_code(code)?;
        let Column::Coded(codes) = self.answers.get(index)? else { return None };
        Some((&self.questionnaire.questions()[index], codes))
    }
}

/// For each code of a rating, how far it lies above the middle of the scale. No answer is 0.
pub(crate) fn leanings(question: &Question) -> Vec<f32> {
    let middle = question.min.zip(question.max).map_or(0.0, |(min, max)| min.midpoint(max));
    let points =
        question.choices.iter().map(|choice| choice.score.map_or(0.0, |score| score - middle));
    [0.0].into_iter().chain(points).map(|leaning| leaning as f32).collect()
}

/// How a question is answered.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answers {
    /// One option, in these proportions.
    Choice(Vec<usize>),
    /// Each option with its own chance.
    Ticks(Vec<f64>),
    /// By each option's appeal, give or take.
    Ranking(Vec<f32>),
    /// A whole number with a long upper tail; `spread` is the deviation of its logarithm.
    Number {
        median: f32,
        spread: f32,
    },
    Rating(Rating),
    Comment(Tone),
}

impl Answers {
    /// The column of the crowd's next question, blank for all but `answering`.
    pub(crate) fn draw(&self, crowd: &Crowd, answering: &RowSet, random: &mut Rng) -> Column {
        let question = &crowd.questionnaire.questions()[crowd.answers.len()];
        match self {
            Self::Choice(shares) => {
                let lots: Vec<u8> =
                    (1..).zip(shares).flat_map(|(code, &share)| vec![code; share]).collect();
                Column::Coded(Codes::Byte(fill(answering, 0, |_| lots[random.usize(..lots.len())])))
            }
            Self::Ticks(chances) => Column::Ticks(
                chances.iter().map(|&chance| some_of(answering, chance, random)).collect(),
            ),
            Self::Ranking(appeals) => Column::Ranks(rankings(appeals, answering, random)),
            Self::Number { median, spread } => {
                let (min, max) = (question.min.unwrap_or(0.0), question.max.unwrap_or(f64::MAX));
                let number =
                    |_| f64::from(median * (spread * bell(random)).exp()).round().clamp(min, max);
                Column::Numbers(Numbers {
                    values: fill(answering, f64::NAN, number),
                    instead: Vec::new(),
                })
            }
            Self::Rating(rating) => Column::Coded(rating.draw(question, crowd, answering, random)),
            Self::Comment(tone) => Column::Texts(tone.write(crowd, answering, random)),
        }
    }
}

/// A point on a scale of whole numbers, as a sum of influences measured in points.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Rating {
    centre: f32,
    /// Points for each standard deviation of mood.
    mood: f32,
    noise: f32,
    /// The rise from the first response to the last.
    drift: f32,
    /// Points for each point that an earlier rating lies above its middle.
    follows: BTreeMap<String, f32>,
    /// Points for each option of an earlier choice.
    shifts: BTreeMap<String, Vec<f32>>,
    /// The share who pick the option after the last point.
    dont_know: f64,
}

impl Default for Rating {
    fn default() -> Self {
        let (follows, shifts) = Default::default();
        Self { centre: 3.0, mood: 0.0, noise: 0.9, drift: 0.0, follows, shifts, dont_know: 0.0 }
    }
}

impl Rating {
    fn draw(
        &self,
        question: &Question,
        crowd: &Crowd,
        answering: &RowSet,
        random: &mut Rng,
    ) -> Codes {
        let influences = self.influences(crowd);
        let (min, max) = (question.min.unwrap_or(0.0) as f32, question.max.unwrap_or(0.0) as f32);
        let (start, step) = (self.centre - self.drift / 2.0, self.drift / answering.rows() as f32);
        let mut codes = fill(answering, 0, |row| {
            let earlier: f32 =
                influences.iter().map(|(codes, points)| points[codes.get(row)]).sum();
            let own = self.mood * crowd.moods[row] + self.noise * bell(random);
            let score = (start + step * row as f32 + earlier + own).clamp(min, max);
            (score - min + 1.5) as u8
        });
        let top = (max - min) as u8 + 1;
        if question.group.is_some() {
            (crowd.hasty.clone() & answering).iter().for_each(|row| codes[row] = top - 1);
        }
        some_of(answering, self.dont_know, random).iter().for_each(|row| codes[row] = top + 1);
        Codes::Byte(codes)
    }

    /// Earlier answers, each with the points that its codes add.
    fn influences<'a>(&self, crowd: &'a Crowd) -> Vec<(&'a Codes, Vec<f32>)> {
        let earlier = |code: &String| built_in(crowd.earlier(code).ok_or(code.clone()));
        let follows = self.follows.iter().map(|(code, slope)| {
            let (question, codes) = earlier(code);
            (codes, leanings(question).iter().map(|leaning| slope * leaning).collect())
        });
        let shifts = self
            .shifts
            .iter()
            .map(|(code, points)| (earlier(code).1, [&[0.0], &points[..]].concat()));
        follows.chain(shifts).collect()
    }
}

fn rankings(appeals: &[f32], answering: &RowSet, random: &mut Rng) -> Vec<Codes> {
    let felt: Vec<_> =
        appeals.iter().map(|appeal| fill(answering, 0.0, |_| appeal + bell(random))).collect();
    let rank = |option: usize, row: usize| {
        let is_ahead = |&other: &usize| (felt[other][row], other) > (felt[option][row], option);
        (0..felt.len()).filter(is_ahead).count() as u8 + 1
    };
    (0..felt.len()).map(|option| Codes::Byte(fill(answering, 0, |row| rank(option, row)))).collect()
}

fn fill<T: Clone>(answering: &RowSet, blank: T, mut answer: impl FnMut(usize) -> T) -> Vec<T> {
    let mut values = vec![blank; answering.rows()];
    answering.iter().for_each(|row| values[row] = answer(row));
    values
}
