//! Times one more response to a large survey and the analysis after it, against a full reload.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use synthetic::Shape;

use super::{LARGE, generate};
use crate::{
    Setup,
    callers::{Rest, ToolClient},
    site::{SURVEY, Site},
    timing::{median_of, ms, print_heading, print_row, quantile, ratio, timed},
    workloads::{DRIVERS, NPS, filters},
};

const RELOADS: usize = 5;
const RESPONSES: usize = 51;

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let site = Site::new(setup, &generate(setup, Shape::new(LARGE)))?;
    site.import(&site, SURVEY)?;
    site.serve()?.connect(SURVEY).post_to_survey("publish", &json!({ "anonymous": false }))?;
    let filter = &filters(setup.seed)[0];
    let mut responses = LARGE;
    let response = json!({ "answers": { "nps": 9 }, "weight": 1 });
    let title = format!("One more response to a survey of {LARGE}, over REST, in ms");
    print_heading(
        &title,
        &[
            "Analysis",
            "Reload every column",
            "Reload only its columns",
            "Submit durably and answer",
            "Of which submit",
            "Faster than every column",
        ],
    );
    let after_restart = |answer: &dyn Fn(&mut Rest) -> Result<Value>| {
        median_of(RELOADS, || {
            let server = site.serve()?;
            Ok(timed(|| answer(&mut Rest(server.connect(SURVEY))))?.0)
        })
    };
    // The funnel is the one analysis that reads every question.
    let whole = after_restart(&|rest| rest.call("get_funnel", &json!({})))?;
    for workload in [NPS, DRIVERS] {
        let answer = |rest: &mut Rest| rest.call(workload.tool, &workload.arguments(filter));
        let reload = after_restart(&answer)?;
        let server = site.serve()?;
        let mut rest = Rest(server.connect(SURVEY));
        let mut submissions = Vec::new();
        answer(&mut rest)?;
        let extend = median_of(RESPONSES, || {
            let (submit, _) = timed(|| rest.0.post_to_survey("responses", &response))?;
            let (analyse, finding) = timed(|| answer(&mut rest))?;
            responses += 1;
            ensure!(
                finding["source"]["responses"] == responses,
                "the response is not in {finding}"
            );
            submissions.push(submit);
            Ok(submit + analyse)
        })?;
        let submit = quantile(submissions, 0.5);
        print_row(&[
            workload.tool.to_owned(),
            ms(whole),
            ms(reload),
            ms(extend),
            ms(submit),
            ratio(whole, extend, Some(10.0)),
        ]);
    }
    Ok(())
}
