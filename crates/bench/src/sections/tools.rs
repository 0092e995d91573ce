//! Every tool with its example arguments, weighted, through every interface.

use analytics_core::{Analysis, Snapshot};
use anyhow::{Context, Result};
use synthetic::Shape;

use super::{LARGE, SMALL, generate};
use crate::{
    Setup,
    callers::{McpOverHttp, Rest, ToolClient},
    site::{SURVEY, Site},
    timing::{median_of, ms, print_heading, print_row, timed},
};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    for shape in [Shape::new(SMALL), Shape::new(LARGE), Shape::wide(10_000)] {
        let dataset = generate(setup, shape);
        let site = Site::new(setup, &dataset)?;
        site.import(&site, SURVEY)?;
        let server = site.serve()?;
        let mut stdio = site.stdio()?;
        let snapshot = Snapshot::new(dataset);
        let mut rest = Rest(server.connect(SURVEY));
        let mut mcp = McpOverHttp(server.connect(SURVEY));
        let title = format!(
            "Every tool, {} responses to {} questions, in ms",
            shape.responses, shape.questions
        );
        print_heading(
            &title,
            &["Tool", "Library, first call", "Library", "REST", "MCP over HTTP", "MCP over stdio"],
        );
        for analysis in Analysis::ALL {
            let tool = analysis.name();
            let arguments =
                analysis.example(&snapshot).with_context(|| format!("{tool} has no example"))?;
            let time = |caller: &mut dyn ToolClient| Ok(timed(|| caller.call(tool, &arguments))?.0);
            let mut row = vec![format!("`{tool}`"), ms(time(&mut &snapshot)?)];
            for caller in [&mut &snapshot as &mut dyn ToolClient, &mut rest, &mut mcp, &mut stdio] {
                row.push(ms(median_of(7, || time(caller))?));
            }
            print_row(&row);
        }
    }
    Ok(())
}
