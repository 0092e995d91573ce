//! Summaries and notes are for people. What a model needs to go on is in the next steps.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use analytics_core::{Analysis, ErrorCode, report::Report};
use serde_json::json;

use super::calls::{calls, check_all, takes_filter, with};
use crate::company;

/// Refuses a summary or a note with the name of a tool, or of an argument such as `split_by`. An
/// argument whose name is an ordinary word, such as `question`, cannot be checked.
pub(super) fn ensure_no_identifiers(report: &Report) -> Result<(), String> {
    let tools = Analysis::ALL.iter().map(|analysis| analysis.name());
    let arguments = Analysis::ALL.iter().flat_map(|analysis| analysis.arguments());
    let arguments = arguments.map(|argument| argument.name.as_str());
    let text = format!("{} {}", report.summary, report.notes.join(" "));
    match tools.chain(arguments).find(|name| name.contains('_') && text.contains(name)) {
        Some(name) => Err(format!("{name} is named in: {text}")),
        None => Ok(()),
    }
}

#[test]
fn findings_name_no_tool_and_their_next_steps_work_on_the_same_people() {
    let survey = company::survey(&company::large_groups());
    let managers = json!([{ "question": "role", "any_of": ["Manager"] }]);
    let steps_taken = AtomicUsize::new(0);
    check_all(|analysis| {
        let mut faults = Vec::new();
        let mut all = calls(analysis, &survey, &company::NAMES);
        if takes_filter(analysis) {
            all.push(with(&all[0], "filter", managers.clone()));
            all.push(with(&all[0], "weighted", json!(false)));
        }
        for call in all {
            let Ok(answer) = survey.run(analysis.name(), &call) else { continue };
            faults.extend(ensure_no_identifiers(&answer.report()).err());
            for (index, step) in answer.next_steps().iter().enumerate() {
                steps_taken.fetch_add(1, Relaxed);
                let sent = &answer.json()["next_steps"][index];
                let arguments = &sent["arguments"];
                let has_same_scope =
                    ["filter", "weighted"].iter().all(|&f| arguments[f] == call[f]);
                if takes_filter(step.analysis) && !has_same_scope {
                    faults.push(format!("{call} suggests other people: {sent}"));
                }
                // Only running a test shows whether the answers vary enough for it.
                let refusal = survey.run(sent["tool"].as_str().unwrap(), arguments).err();
                let refusal = refusal.filter(|error| error.code() != ErrorCode::CannotCompute);
                faults.extend(refusal.map(|error| format!("{call} suggests {sent}: {error}")));
            }
        }
        faults
    });
    let steps_taken = steps_taken.into_inner();
    assert!(steps_taken >= 10, "only {steps_taken} steps were suggested");
}
