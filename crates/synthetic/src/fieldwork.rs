//! Simulates respondents going through a questionnaire, one question at a time.

use domain::routing::Routes;
use domain::{Codes, Column, Dataset, Progress, Questionnaire, Responses, RowSet, Times};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::Value;

use crate::answers::AnswerModel;
use crate::built_in;
use crate::chance::{normal, random_subset};
use crate::respondents::Respondents;

/// Midnight in UTC on 1 January 2026.
const OPENS_AT: i64 = 1_767_225_600;
const SECONDS_PER_DAY: f64 = 86_400.0;

/// How many people respond, and over how long.
pub(crate) struct Fieldwork {
    pub(crate) responses: usize,
    pub(crate) days: u32,
    pub(crate) has_ids: bool,
    pub(crate) seed: u64,
}

/// What people do at one question.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Behaviour {
    answers: AnswerModel,
    /// The share who move on without answering.
    #[serde(default = "default_skip")]
    skip: f64,
    /// The share who give up here.
    #[serde(default)]
    leave: f64,
}

fn default_skip() -> f64 {
    0.02
}

impl Fieldwork {
    /// Collects responses to a definition in which each question has a `behaviour`.
    pub(crate) fn run(&self, mut survey: Value) -> Dataset {
        let questions = survey["questions"].as_array_mut().into_iter().flatten();
        let behaviours =
            questions.filter_map(|question| question.as_object_mut()?.remove("behaviour"));
        let behaviours: Vec<Behaviour> = built_in(serde_json::from_value(behaviours.collect()));
        let questionnaire: Questionnaire = built_in(serde_json::from_value(survey));

        let random = &mut Rng::with_seed(self.seed);
        let mut respondents = Respondents::new(&questionnaire, self.responses, random);
        let progress = interview(&mut respondents, &behaviours, random);
        let (started_at, submitted_at) = self.times(&respondents, &progress.unfinished, random);
        let responses = Responses {
            weights: questionnaire
                .definition()
                .weight
                .is_some()
                .then(|| weights(&respondents, random)),
            ids: self
                .has_ids
                .then(|| (1..=self.responses).map(|row| format!("R{row:05}")).collect()),
            answers: respondents.answers,
            started_at: Some(started_at),
            submitted_at: Some(submitted_at),
            progress: Some(progress),
            ..Responses::default()
        };
        built_in(Dataset::new(questionnaire, responses))
    }

    /// The start and submission times. Responses start in row order, and only finished ones are
    /// submitted.
    fn times(
        &self,
        respondents: &Respondents,
        unfinished: &RowSet,
        random: &mut Rng,
    ) -> (Times, Times) {
        // Nobody starts in the last hour, so that nobody finishes after the last day.
        let interval = (f64::from(self.days) * SECONDS_PER_DAY - 3_600.0) / self.responses as f64;
        let usual_duration = 15.0 * respondents.answers.len().min(60) as f32;
        let times = (0..self.responses).map(|row| {
            let start = OPENS_AT + ((row as f64 + random.f64()) * interval) as i64;
            let pace = if respondents.speeders.contains(row) { 0.15 } else { 1.0 };
            let duration = (pace * usual_duration * (0.35 * normal(random)).exp()) as i64;
            (start, if unfinished.contains(row) { Times::NONE } else { start + duration })
        });
        let (started, submitted) = times.unzip();
        (Times::from_seconds(started), Times::from_seconds(submitted))
    }
}

/// Fills in everybody's answers, and returns how far each person got.
fn interview(
    respondents: &mut Respondents,
    behaviours: &[Behaviour],
    random: &mut Rng,
) -> Progress {
    let questionnaire = respondents.questionnaire;
    let rows = respondents.moods.len();
    let questions = questionnaire.questions();
    let replay = |answers: &[Column]| Routes::of(questionnaire, rows, answers);
    let mut routes = replay(&[]);
    let mut present = RowSet::all(rows);
    let mut last_seen = vec![0_u16; rows];
    for (index, (question, behaviour)) in questions.iter().zip(behaviours).enumerate() {
        let follows_jump = questions[..index].last().is_some_and(|last| !last.jumps.is_empty());
        if follows_jump || question.show_if.is_some() {
            routes = replay(&respondents.answers);
        }
        let asked = present.clone() & &routes.on_route()[index];
        let leaving = random_subset(&asked, behaviour.leave, random);
        leaving.iter().for_each(|row| last_seen[row] = index as u16 + 1);
        present -= &leaving;
        let skipping = random_subset(&asked, behaviour.skip, random);
        let column = behaviour.answers.draw(respondents, &(asked - &leaving - &skipping), random);
        respondents.answers.push(column);
    }
    let last_seen = Codes::collect(questions.len(), last_seen.into_iter().map(usize::from));
    Progress { unfinished: !&present, last_seen: Some(last_seen) }
}

/// Unhappy people get slightly higher weights, so that weighting changes the results.
fn weights(respondents: &Respondents, random: &mut Rng) -> Vec<f64> {
    let weight = |mood: &f32| f64::from((0.4 * normal(random) - 0.1 * mood).exp());
    respondents.moods.iter().map(weight).map(|weight| (weight * 1e4).round() / 1e4).collect()
}
