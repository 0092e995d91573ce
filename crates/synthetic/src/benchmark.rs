//! A survey of any length and width, with everything that makes real ones slow.

use domain::Dataset;
use serde_json::{Value, json};

use crate::Fieldwork;

/// The size of a [`benchmark`] survey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The number of responses.
    pub responses: usize,
    /// The number of questions. The 32 with a fixed code are always included.
    pub questions: usize,
    /// The same seed gives the same survey.
    pub seed: u64,
}

impl Shape {
    /// The usual shape, of 50 questions.
    pub fn new(responses: usize) -> Self {
        Self { responses, questions: 50, seed: 1 }
    }

    /// A survey of 2,000 questions.
    pub fn wide(responses: usize) -> Self {
        Self { questions: 2_000, ..Self::new(responses) }
    }
}

/// A weighted survey that ran through 2026, with gaps, branching and drop-outs.
///
/// | Code | Question |
/// | --- | --- |
/// | `customer` | Yes or No; No is screened out |
/// | `region` | 12 options, `Region 1` to `Region 12` |
/// | `plan` | 5 options, `Plan 1` to `Plan 5` |
/// | `role` | `Manager` or `Staff`, who differ on `nps` |
/// | `age` | A number |
/// | `features` | A multi-select of 8, `Feature 1` to `Feature 8` |
/// | `contacted` | Yes or No; No jumps past `support_speed` and `support_quality` |
/// | `driver_1` to `driver_20` | Correlated 5-point scales, in the grid `drivers` |
/// | `nps` | Follows the first five drivers |
/// | `improve` | Comments, asked of those who gave 6 or less |
/// | `comments` | Comments, asked of all |
/// | `q1` and on | Scales and choices that make up the number |
pub fn benchmark(shape: Shape) -> Dataset {
    let mut questions = background();
    questions.extend((1..=20).map(driver));
    questions.extend(outcomes());
    let fillers = shape.questions.min(domain::limits::QUESTIONS).saturating_sub(questions.len());
    questions.extend((1..=fillers).map(|number| filler(number, 0.05 / fillers as f64)));
    let fieldwork =
        Fieldwork { responses: shape.responses, days: 365, has_ids: false, seed: shape.seed };
    fieldwork
        .run(json!({ "title": "Benchmark (generated)", "weight": "w", "questions": questions }))
}

fn background() -> Vec<Value> {
    let jump_on_no = |code: &str, shares: [u8; 2], to: &str| {
        json!({ "code": code, "kind": "single", "options": ["Yes", "No"],
            "jumps": [{ "if": [{ "question": code, "any_of": ["No"] }], "to": to }],
            "behaviour": { "answers": { "choice": shares }, "skip": 0 } })
    };
    vec![
        jump_on_no("customer", [95, 5], "screen_out"),
        single("region", "Region", &[16, 14, 12, 10, 9, 8, 7, 6, 5, 5, 4, 4]),
        single("plan", "Plan", &[32, 26, 20, 13, 9]),
        json!({ "code": "role", "kind": "single", "options": ["Manager", "Staff"],
            "behaviour": { "answers": { "choice": [30, 70] } } }),
        json!({ "code": "age", "kind": "number", "min": 18, "max": 90, "bands": [30, 40, 50, 60],
            "behaviour": { "answers": { "number": { "median": 40, "spread": 0.3 } }, "skip": 0.05 } }),
        json!({ "code": "features", "kind": "multi", "options": labels("Feature", 8),
            "behaviour": { "answers": { "ticks": [0.7, 0.55, 0.45, 0.35, 0.3, 0.2, 0.15, 0.1] }, "leave": 0.03 } }),
        jump_on_no("contacted", [45, 55], "driver_1"),
        scale("support_speed", json!({ "centre": 2.9, "mood": 0.3 })),
        scale("support_quality", json!({ "centre": 3.7, "follows": { "support_speed": 0.4 } })),
    ]
}

fn driver(number: u8) -> Value {
    let centre = 2.8 + 0.15 * f64::from(number % 7);
    let mood = 0.75 - 0.025 * f64::from(number);
    let mut question =
        scale(&format!("driver_{number}"), json!({ "centre": centre, "mood": mood }));
    question["group"] = json!("drivers");
    question["behaviour"]["leave"] = json!(0.002);
    question
}

fn outcomes() -> [Value; 3] {
    let follows = json!({ "driver_1": 0.6, "driver_2": 0.45, "driver_3": 0.3, "driver_4": 0.2, "driver_5": 0.1 });
    let rating = json!({ "centre": 7.3, "noise": 1.4, "drift": 0.6, "follows": follows, "shifts": { "role": [0.3, -0.1] } });
    [
        json!({ "code": "nps", "kind": "nps", "behaviour": { "answers": { "rating": rating } } }),
        json!({ "code": "improve", "kind": "text", "show_if": [{ "question": "nps", "max": 6 }],
            "behaviour": { "answers": { "comment": "critical" }, "skip": 0.6, "leave": 0.03 } }),
        json!({ "code": "comments", "kind": "text",
            "behaviour": { "answers": { "comment": "candid" }, "skip": 0.75 } }),
    ]
}

fn filler(number: usize, leave: f64) -> Value {
    let code = format!("q{number}");
    let mut question = match number % 3 {
        0 => single(&code, "Option", &[40, 30, 20, 10]),
        _ => scale(&code, json!({ "centre": 3.3, "mood": 0.1 })),
    };
    question["behaviour"]["leave"] = json!(leave);
    question
}

fn single(code: &str, stem: &str, shares: &[u8]) -> Value {
    json!({ "code": code, "kind": "single", "options": labels(stem, shares.len()),
        "behaviour": { "answers": { "choice": shares } } })
}

fn scale(code: &str, rating: Value) -> Value {
    json!({ "code": code, "kind": "scale", "min": 1, "max": 5, "behaviour": { "answers": { "rating": rating } } })
}

fn labels(stem: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{stem} {number}")).collect()
}
