//! Sixty weighted responses made by formulas, so that R can make the same.
//!
//! In the R calls beside the expected values, `d` holds these rows with `i <- 0:59`, and `s` is
//! `svydesign(ids = ~1, weights = ~w, data = d)`.

use serde_json::json;

use crate::fixture::Survey;

pub(crate) fn customers() -> Survey {
    let row = |i: usize| {
        let (site, north) = (["North", "South", "West"][i % 3], usize::from(i.is_multiple_of(3)));
        let plan = if (i * i + i / 7) % 5 < 2 + north { "Free" } else { "Paid" };
        let (ease, speed) = (1 + (i * 7 + i / 4) % 4 + north, 1 + (i * 3 + i / 5) % 5);
        let (nps, w) = ((ease + speed + i % 4 - 1).min(10), 0.5 + (i % 7) as f64 / 4.0);
        let help = match (i.is_multiple_of(4) || north == 1, i % 5 < 3) {
            (true, true) => "Chat;Mail",
            (true, false) => "Chat",
            (false, _) => "Mail",
        };
        format!("{site}, {plan}, {help}, {ease}, {speed}, {nps}, {w}\n")
    };
    let questions = json!([
        { "code": "site", "kind": "single", "options": ["North", "South", "West"] },
        { "code": "plan", "kind": "single", "options": ["Free", "Paid", "Trial"] },
        { "code": "help", "kind": "multi", "options": ["Chat", "Mail"] },
        { "code": "ease", "text": "How easy is it?", "kind": "scale", "min": 1, "max": 5 },
        { "code": "speed", "kind": "scale", "min": 1, "max": 5 },
        { "code": "nps", "kind": "nps" },
    ]);
    let rows: String = (0..60).map(row).collect();
    Survey::new(questions, &format!("site, plan, help, ease, speed, nps, _weight\n{rows}"))
}
