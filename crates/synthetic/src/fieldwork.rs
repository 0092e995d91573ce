//! Walks a crowd through a questionnaire, one question at a time.

use domain::routing::Routes;
use domain::{Codes, Column, Dataset, Progress, Questionnaire, Responses, RowSet, Times};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::Value;

use crate::answers::{Answers, Crowd};
use crate::built_in;
use crate::chance::{bell, some_of};

/// Midnight in UTC on 1 January 2026.
const OPENS_AT: i64 = 1_767_225_600;
const SECONDS_A_DAY: f64 = 86_400.0;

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
    answers: Answers,
    /// The share who move on without answering.
    #[serde(default = "usual_skip")]
    skip: f64,
    /// The share who give up here.
    #[serde(default)]
    leave: f64,
}

fn usual_skip() -> f64 {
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
        let mut crowd = Crowd::new(&questionnaire, self.responses, random);
        let progress = interview(&mut crowd, &behaviours, random);
        let (started_at, submitted_at) = self.times(&crowd, &progress.unfinished, random);
        let responses = Responses {
            weights: questionnaire.definition().weight.is_some().then(|| weights(&crowd, random)),
            ids: self
                .has_ids
                .then(|| (1..=self.responses).map(|row| format!("R{row:05}")).collect()),
            answers: crowd.answers,
            started_at: Some(started_at),
            submitted_at: Some(submitted_at),
            progress: Some(progress),
            ..Responses::default()
        };
        built_in(Dataset::new(questionnaire, responses))
    }

    /// Responses start in row order. Only the finished ones are handed in.
    fn times(&self, crowd: &Crowd, unfinished: &RowSet, random: &mut Rng) -> (Times, Times) {
        // The last hour stays free, so that nobody finishes after the last day.
        let interval = (f64::from(self.days) * SECONDS_A_DAY - 3_600.0) / self.responses as f64;
        let usual_duration = 15.0 * crowd.answers.len().min(60) as f32;
        let times = (0..self.responses).map(|row| {
            let start = OPENS_AT + ((row as f64 + random.f64()) * interval) as i64;
            let pace = if crowd.hasty.contains(row) { 0.15 } else { 1.0 };
            let duration = (pace * usual_duration * (0.35 * bell(random)).exp()) as i64;
            (start, if unfinished.contains(row) { Times::NONE } else { start + duration })
        });
        let (started, submitted) = times.unzip();
        (Times::from_seconds(started), Times::from_seconds(submitted))
    }
}

/// Fills in the crowd's answers, and tells how far each person got.
fn interview(crowd: &mut Crowd, behaviours: &[Behaviour], random: &mut Rng) -> Progress {
    let (questionnaire, rows) = (crowd.questionnaire, crowd.moods.len());
    let questions = questionnaire.questions();
    let replay = |answers: &[Column]| Routes::of(questionnaire, rows, answers);
    let mut routes = replay(&[]);
    let mut present = RowSet::all(rows);
    let mut last_seen = vec![0_u16; rows];
    for (index, (question, behaviour)) in questions.iter().zip(behaviours).enumerate() {
        let follows_jump = questions[..index].last().is_some_and(|last| !last.jumps.is_empty());
        if follows_jump || question.show_if.is_some() {
            routes = replay(&crowd.answers);
        }
        let asked = present.clone() & &routes.on_route()[index];
        let leaving = some_of(&asked, behaviour.leave, random);
        leaving.iter().for_each(|row| last_seen[row] = index as u16 + 1);
        present -= &leaving;
        let skipping = some_of(&asked, behaviour.skip, random);
        let column = behaviour.answers.draw(crowd, &(asked - &leaving - &skipping), random);
        crowd.answers.push(column);
    }
    let last_seen = Codes::collect(questions.len(), last_seen.into_iter().map(usize::from));
    Progress { unfinished: !&present, last_seen: Some(last_seen) }
}

/// Unhappy people weigh a little more, so that weighting moves the results.
fn weights(crowd: &Crowd, random: &mut Rng) -> Vec<f64> {
    let weight = |mood: &f32| f64::from((0.4 * bell(random) - 0.1 * mood).exp());
    crowd.moods.iter().map(weight).map(|weight| (weight * 1e4).round() / 1e4).collect()
}
