//! The simulated respondents, whose earlier answers influence their later ones.

use domain::{Codes, Column, Question, Questionnaire, RowSet};
use fastrand::Rng;

use crate::chance::{normal, random_subset};

/// The share of respondents who rush through.
const SPEEDER_SHARE: f64 = 0.02;

/// The respondents, and what they have answered so far.
pub(crate) struct Respondents<'a> {
    pub(crate) questionnaire: &'a Questionnaire,
    /// Each person's overall satisfaction, which makes their ratings correlate.
    pub(crate) moods: Vec<f32>,
    /// Who rushes through.
    pub(crate) speeders: RowSet,
    pub(crate) answers: Vec<Column>,
}

impl<'a> Respondents<'a> {
    pub(crate) fn new(questionnaire: &'a Questionnaire, size: usize, random: &mut Rng) -> Self {
        let moods = (0..size).map(|_| normal(random)).collect();
        let speeders = random_subset(&RowSet::all(size), SPEEDER_SHARE, random);
        Self { questionnaire, moods, speeders, answers: Vec::new() }
    }

    /// An earlier choice or rating question, with its answers.
    pub(crate) fn earlier(&self, code: &str) -> Option<(&Question, &Codes)> {
        let index = self.questionnaire.find_code(code)?;
        let Column::Coded(codes) = self.answers.get(index)? else { return None };
        Some((&self.questionnaire.questions()[index], codes))
    }
}

/// For each code of a rating, its distance above the middle of the scale. It is 0 for no answer.
pub(crate) fn leanings(question: &Question) -> Vec<f32> {
    let middle = question.min().zip(question.max()).map_or(0.0, |(min, max)| min.midpoint(max));
    let points =
        question.choices().iter().map(|choice| choice.score.map_or(0.0, |score| score - middle));
    [0.0].into_iter().chain(points).map(|leaning| leaning as f32).collect()
}
