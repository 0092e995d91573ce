//! What the masked level answers and refuses, case by case.

mod batches;
mod classes;
mod own_group;
mod pools;

use serde_json::{Value, json};

use crate::fixture::Survey;

fn single(code: &str, text: &str, options: &[&str]) -> Value {
    json!({ "code": code, "text": text, "kind": "single", "options": options })
}

fn scale(code: &str) -> Value {
    json!({ "code": code, "kind": "scale", "min": 1, "max": 5 })
}

fn any_of(question: &str, labels: &[&str]) -> Value {
    json!({ "question": question, "any_of": labels })
}

fn masked(survey: &Survey) -> Survey {
    Survey::of(survey.snapshot.masked().unwrap())
}

/// Thirty staff, who are asked for their team last. Nobody has named a breakdown.
fn small_staff() -> Survey {
    Survey::new(
        json!([
            single("stay", "Do you plan to stay?", &["Yes", "No", "Not sure"]),
            scale("trust"),
            { "code": "comment", "kind": "text" },
            single("team", "Which team are you in?", &["Sales", "Support", "Facilities", "Legal"]),
        ]),
        "stay, trust, comment, team
         5 * Yes, 4, fine, Sales
         3 * No, 2, long hours, Sales
         2 * Not sure, 3, fine, Sales
         8 * Yes, 5, fine, Support
         3 * Not sure, 3, fine, Support
         4 * Yes, 4, fine, Facilities
         3 * No, 3, fine, Facilities
         2 * No, 1, my manager, Legal",
    )
}
