//! `peil import` and `peil inspect`.

use std::{
    io::{Write, stderr, stdout},
    path::PathBuf,
};

use anyhow::Result;
use clap::Args;
use serde_json::json;
use service::{
    Export, NamedFile, Service, Settings,
    names::quoted,
    operations::{DEFAULT_NAME, ImportOptions, ImportOutcome, ImportSurvey},
};

use super::{reading::Reading, with_service};
use crate::terminal;

#[derive(Args)]
pub(crate) struct Import {
    /// The export, untouched: CSV, TSV, XLSX, .sav or .zsav
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
    /// The survey's id. If it exists, the file is added to it [default: the file's name]
    #[arg(long)]
    id: Option<String>,
    /// The account, which is created on first use
    #[arg(long, default_value = DEFAULT_NAME)]
    account: String,
    /// The workspace, which is created on first use [default: where the survey is, or default]
    #[arg(long)]
    workspace: Option<String>,
    /// Discard what is stored under this id, instead of adding to it
    #[arg(long)]
    replace: bool,
    /// Respondents were promised anonymity: store only the masked table, which never changes
    #[arg(long)]
    anonymous: bool,
    /// Print what is recognised in the file, and leave the database alone
    #[arg(long)]
    dry_run: bool,
}

#[derive(Args)]
pub(crate) struct Inspect {
    /// The export, untouched: CSV, TSV, XLSX, .sav or .zsav
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Import {
    pub(super) async fn run(self, settings: Settings) -> Result<()> {
        let export = self.reading.export(&self.file)?;
        if self.dry_run {
            let report = export.read(Some(&terminal::progress_bar(&export.file)))?.report;
            return Ok(writeln!(stdout(), "{report}\nThis was a dry run: nothing was stored.")?);
        }
        let Export { file, definition, date_order, decimal_mark } = export;
        let Self { workspace, replace, anonymous, .. } = self;
        let import = ImportSurvey {
            survey: self.id.unwrap_or_else(|| NamedFile::stem_of(&self.file)),
            progress: Some(Box::new(terminal::progress_bar(&file))),
            options: ImportOptions {
                workspace,
                date_order,
                decimal_mark,
                replace,
                anonymous,
                dry_run: false,
            },
            file,
            definition,
        };
        let store = async |service: &Service| {
            Ok(service.operator_creating(&self.account).await?.run(import).await?)
        };
        let outcome = with_service(settings, store).await?;
        Ok(writeln!(stdout(), "{}\n{}", outcome.report, conclusion(&outcome, replace))?)
    }
}

fn conclusion(outcome: &ImportOutcome, replace: bool) -> String {
    let ImportOutcome { added, updated, responses, .. } = outcome;
    let survey = format!("{} in workspace {}", quoted(&outcome.survey), quoted(&outcome.workspace));
    match (outcome.created, replace) {
        (true, _) => format!("Stored as {survey}. Responses: {responses}."),
        (false, true) => format!("Replaced {survey}. Responses: {responses}."),
        (false, false) => {
            format!(
                "Merged into {survey}. New: {added}. Updated: {updated}. Responses: {responses}."
            )
        }
    }
}

impl Inspect {
    /// Only the definition goes to standard output, so that it can be redirected to a file.
    pub(super) fn run(self) -> Result<()> {
        let export = self.reading.export(&self.file)?;
        let imported = export.read(Some(&terminal::progress_bar(&export.file)))?;
        write!(stderr(), "{}", imported.report)?;
        let definition = json!(imported.dataset.outline().questionnaire);
        Ok(writeln!(stdout(), "{}", terminal::json(&definition, true))?)
    }
}
