//! How often the scans find something in noise, and how often they find what was planted.

use analytics_core::{
    Condition, Dataset, Questionnaire, Responses, Scope, Snapshot,
    analyses::{FindStandoutGroups, GetOverview, ProfileGroup},
};
use fastrand::Rng;
use serde_json::json;

const SURVEYS: u32 = 200;

#[derive(Clone, Copy, Debug)]
struct World {
    people: usize,
    /// The chances of the five points of every scale.
    points: [u32; 5],
    is_weighted: bool,
    /// How many points lower the second team answers the first scale.
    planted: usize,
}

const PLAIN: World =
    World { people: 200, points: [10, 20, 40, 20, 10], is_weighted: false, planted: 0 };
const SKEWED: World = World { points: [3, 3, 6, 18, 70], ..PLAIN };
/// The smaller teams have five to ten people.
const TEAMS: [u32; 8] = [35, 25, 15, 8, 5, 4, 4, 4];

fn draw(random: &mut Rng, chances: &[u32]) -> usize {
    let mut left = random.u32(..chances.iter().sum::<u32>());
    let is_drawn = |&chance: &u32| left.checked_sub(chance).map(|rest| left = rest).is_none();
    chances.iter().position(is_drawn).unwrap()
}

fn questionnaire() -> Questionnaire {
    let single = |code: &str, options: usize| {
        let options: Vec<_> = (1..=options).map(|option| option.to_string()).collect();
        json!({ "code": code, "kind": "single", "options": options })
    };
    let scale = |code: &str| json!({ "code": code, "kind": "scale", "min": 1, "max": 5 });
    let questions = [
        single("team", 8),
        single("role", 3),
        single("site", 2),
        scale("a"),
        scale("b"),
        scale("c"),
    ];
    Questionnaire::from_json(&json!({ "questions": questions }).to_string()).unwrap()
}

impl World {
    fn survey(self, questionnaire: &Questionnaire, random: &mut Rng) -> Snapshot {
        let person = |_| {
            let chances: [&[u32]; 6] =
                [&TEAMS, &[80, 14, 6], &[1, 1], &self.points, &self.points, &self.points];
            let mut answers = chances.map(|chances| draw(random, chances));
            if answers[0] == 1 {
                answers[3] = answers[3].saturating_sub(self.planted);
            }
            answers.map(|answer| ["1", "2", "3", "4", "5", "6", "7", "8"][answer])
        };
        let mut responses =
            Responses::from_rows(questionnaire, (0..self.people).map(person)).unwrap();
        let weight = |_| 10_f64.powf(random.f64());
        responses.weights = self.is_weighted.then(|| (0..self.people).map(weight).collect());
        Snapshot::new(Dataset::new(questionnaire.clone(), responses).unwrap())
    }

    /// The percentage of surveys in which each of the three scans has a finding.
    fn rates(self) -> [f64; 3] {
        let (questionnaire, mut random) = (questionnaire(), Rng::with_seed(4));
        let standouts = FindStandoutGroups { question: "a".into(), ..Default::default() };
        let filter = vec![Condition::between("a", 1.0..=if self.planted > 0 { 2.0 } else { 3.0 })];
        let critics = Scope { filter, weighted: None };
        let mut rates = [0.0; 3];
        for _ in 0..SURVEYS {
            let survey = self.survey(&questionnaire, &mut random);
            let found = [
                survey.ask(&GetOverview {}).unwrap().found,
                survey.ask(&standouts).unwrap().found,
                survey.ask_within(&critics, &ProfileGroup {}).unwrap().found,
            ];
            for (rate, found) in rates.iter_mut().zip(found) {
                *rate += f64::from(u8::from(found > 0)) * 100.0 / f64::from(SURVEYS);
            }
        }
        println!("{self:?}: overview, standouts, profile {rates:?}");
        rates
    }
}

#[track_caller]
fn check_quiet(world: World) {
    let rates = world.rates();
    assert!(rates.iter().all(|&rate| rate <= 5.0), "{rates:?}");
}

#[test]
fn noise_gives_few_findings() {
    check_quiet(PLAIN);
}

#[test]
fn so_does_skewed_noise() {
    check_quiet(SKEWED);
}

#[test]
fn so_does_skewed_noise_with_unequal_weights() {
    check_quiet(World { is_weighted: true, ..SKEWED });
}

#[test]
fn a_planted_difference_is_found() {
    let rates = World { people: 300, planted: 1, is_weighted: true, ..PLAIN }.rates();
    assert!(rates.iter().all(|&rate| rate >= 80.0), "{rates:?}");
}
