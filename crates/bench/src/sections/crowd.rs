//! Many clients on small surveys, with and without one that runs drivers on a large survey.

use std::{
    thread,
    time::{Duration, Instant},
};

use analytics_core::Snapshot;
use anyhow::{Result, anyhow};
use serde_json::Value;
use synthetic::Shape;

use super::{LARGE, SMALL, generate};
use crate::{
    Setup,
    callers::{McpOverHttp, ToolClient},
    site::{SURVEY, Server, Site},
    timing::{ms, print_heading, print_row, quantile, timed},
    workloads::{DRIVERS, NPS, Workload},
};

const CLIENTS: usize = 32;
const SMALL_SURVEYS: usize = 8;
const DURATION: Duration = Duration::from_secs(4);

pub(crate) fn run(setup: &Setup) -> Result<()> {
    let site = Site::new(setup, &generate(setup, Shape::new(LARGE)))?;
    let dataset = generate(setup, Shape::new(SMALL));
    let small = Site::new(setup, &dataset)?;
    site.import(&site, SURVEY)?;
    (0..SMALL_SURVEYS).try_for_each(|number| site.import(&small, &format!("small-{number}")))?;
    let server = &site.serve()?;
    let filters = &NPS.permitted_filters(setup.seed, &Snapshot::new(dataset))?;

    let title = format!("{CLIENTS} clients on small surveys over MCP, without a pause, in ms");
    print_heading(&title, &["Meanwhile", "Small calls", "Median", "p99", "Large calls"]);
    for (meanwhile, large_clients) in [("Nothing", 0), ("Drivers on 1,000,000 responses", 1)] {
        let (small, large) = thread::scope(|scope| {
            let start = |survey: String, workload: &'static Workload| {
                scope.spawn(move || keep_calling(server, &survey, workload, filters))
            };
            let small =
                (0..CLIENTS).map(|client| start(format!("small-{}", client % SMALL_SURVEYS), &NPS));
            let large = (0..large_clients).map(|_| start(SURVEY.to_owned(), &DRIVERS));
            let [small, large] = [small.collect::<Vec<_>>(), large.collect()].map(|clients| {
                let seconds = clients
                    .into_iter()
                    .map(|client| client.join().map_err(|_| anyhow!("a client panicked"))?);
                Ok::<_, anyhow::Error>(seconds.collect::<Result<Vec<_>>>()?.concat())
            });
            Ok::<_, anyhow::Error>((small?, large?))
        })?;
        let [median, p99] = [0.5, 0.99].map(|share| ms(quantile(small.clone(), share)));
        print_row(&[
            meanwhile.to_owned(),
            small.len().to_string(),
            median,
            p99,
            large.len().to_string(),
        ]);
    }
    Ok(())
}

/// The seconds of each call. Any error ends the benchmark.
fn keep_calling(
    server: &Server,
    survey: &str,
    workload: &Workload,
    filters: &[Value],
) -> Result<Vec<f64>> {
    let mut caller = McpOverHttp(server.connect(survey));
    let start = Instant::now();
    let filters = filters.iter().cycle().take_while(|_| start.elapsed() < DURATION);
    filters
        .map(|filter| Ok(timed(|| caller.call(workload.tool, &workload.arguments(filter)))?.0))
        .collect()
}
