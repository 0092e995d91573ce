//! Memory, and how time and memory grow with ten times the responses.

use analytics_core::Snapshot;
use anyhow::Result;
use domain::Column;
use serde_json::json;
use synthetic::Shape;

use super::{LARGE, generate};
use crate::{
    Setup,
    callers::ToolClient,
    site::Site,
    timing::{median_of, memory_read_time, ms, print_heading, print_row, timed},
    workloads::{WORKLOADS, filters},
};

struct Measured {
    seconds: Vec<(&'static str, f64)>,
    bytes: usize,
    bytes_per_closed_answer: f64,
}

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let one = measure(setup, LARGE)?;
    let ten = measure(setup, 10 * LARGE)?;
    print_heading(
        "Growth",
        &["Work", "1,000,000 responses", "10,000,000 responses", "Times as much"],
    );
    let report = |what: &str, one: f64, ten: f64, show: fn(f64) -> String| {
        print_row(&[what.to_owned(), show(one), show(ten), format!("{:.1}", ten / one)]);
    };
    for ((name, one), (_, ten)) in one.seconds.iter().zip(&ten.seconds) {
        report(&format!("{name}, ms"), *one, *ten, ms);
    }
    report("Memory, MB", one.bytes as f64, ten.bytes as f64, |bytes| format!("{:.0}", bytes / 1e6));
    report(
        "Bytes a closed answer",
        one.bytes_per_closed_answer,
        ten.bytes_per_closed_answer,
        |bytes| format!("{bytes:.2}"),
    );
    Ok(())
}

fn measure(setup: &Setup, responses: usize) -> Result<Measured> {
    let dataset = generate(setup, Shape::new(responses));
    let site = Site::new(setup, &dataset)?;
    let mut ids = (0..).map(|run| format!("run_{run}"));
    let import = || Ok(timed(|| site.import(&site, &ids.next().unwrap_or_default()))?.0);
    let mut seconds = vec![("import", median_of(3, import)?)];
    let texts = dataset.columns().filter(|(_, column)| matches!(column, Column::Texts(_)));
    let text_bytes: usize = texts.map(|(_, column)| column.heap_bytes()).sum();
    // As in a server, only what the questions load and derive is counted.
    let snapshot = Snapshot::lazy(dataset.outline().clone(), Box::new(dataset));
    for workload in &WORKLOADS {
        seconds.push((workload.name, workload.time(&mut &snapshot, &filters(setup.seed))?.0));
    }
    seconds.push(("reading 16 bytes a response", memory_read_time(128 * responses)?));
    // Indexes are built on first use, so every question is asked before memory is counted.
    let questions = snapshot.outline().questionnaire.questions();
    let closed: Vec<_> =
        questions.iter().filter(|question| !question.kind().is_open_text()).collect();
    for question in &closed {
        (&snapshot).call("get_distribution", &json!({ "question": question.code }))?;
    }
    let bytes = snapshot.heap_bytes();
    Ok(Measured {
        seconds,
        bytes,
        bytes_per_closed_answer: (bytes - text_bytes) as f64 / (closed.len() * responses) as f64,
    })
}
