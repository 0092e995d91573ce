//! Every import format, with no definition, through every interface.

use anyhow::{Result, ensure};
use serde_json::json;
use synthetic::Shape;

use super::{MEDIUM, SMALL, generate};
use crate::{
    Setup,
    callers::ToolClient,
    exports::{FORMATS, Sheet},
    site::{SURVEY, Site},
    timing::{ms, print_heading, print_row, timed},
};

pub(crate) fn run(setup: &Setup) -> Result<()> {
    for shape in [Shape::new(SMALL), Shape::new(MEDIUM), Shape::wide(1_000)] {
        let dataset = generate(setup, shape);
        let site = Site::new(setup, &dataset)?;
        let sheet = Sheet::of(&dataset);
        let server = site.serve()?;
        let title = format!(
            "Every format, {} responses to {} questions, in ms",
            shape.responses, shape.questions
        );
        print_heading(
            &title,
            &["Format", "MB", "Library", "`peil import`", "REST", "`peil stdio`, to first answer"],
        );
        for (format, number) in FORMATS.iter().zip(0..) {
            let bytes = (format.write)(&sheet)?;
            std::fs::write(site.file(), &bytes)?;
            let (library, imported) =
                timed(|| Ok(import::read(import::Input::new(SURVEY, &bytes))?))?;
            ensure!(
                imported.dataset.outline().rows == shape.responses,
                "{} was misread",
                format.name
            );
            let (command, ()) = timed(|| site.import_inferred(&format!("command-{number}")))?;
            let (rest, _) = timed(|| server.connect(&format!("rest-{number}")).upload(&bytes))?;
            let (stdio, _) = timed(|| {
                let mut stdio = site.stdio_inferred()?;
                Ok((stdio.call("get_funnel", &json!({}))?, stdio))
            })?;
            let size = format!("{:.1}", bytes.len() as f64 / 1e6);
            print_row(
                &[&[format.name.to_owned(), size][..], &[library, command, rest, stdio].map(ms)]
                    .concat(),
            );
        }
    }
    Ok(())
}
