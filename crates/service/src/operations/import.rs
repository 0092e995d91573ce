//! Stores a file as a new survey, or adds it to the survey that has its id.

use domain::{DateOrder, DecimalMark, Outline, names::quoted};
use import::{Allowance, Merged, OnProgress, Report};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use store::{PackedSurvey, Rewrite, StoredColumns};

use super::{
    collect::{as_stored, check_importable},
    managing,
    weight::check_not_raked,
};
use crate::{
    Code, Context, Effect, Error, Export, NamedFile, Operation, Policy, Result,
    actions::Withdrawal,
    compute::Lane,
    library::check_name,
    memory::{load_within, too_large},
};

/// Imports a file. It is stored whole or not at all.
pub struct ImportSurvey {
    /// The id of the survey to create or add to.
    pub survey: String,
    /// The responses.
    pub file: NamedFile,
    /// A survey definition or a Qualtrics `.qsf`. Without one, it is inferred.
    pub definition: Option<NamedFile>,
    /// All else.
    pub options: ImportOptions,
    /// Is told which share of the file has been read.
    pub progress: Option<Box<dyn Fn(f64) + Send + Sync>>,
}

/// The settings of an import.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct ImportOptions {
    /// The workspace, which is created on first use. By default a survey stays where it is, and a
    /// new one goes to `default`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workspace: Option<String>,
    /// How to read a date such as 03/04/2026 when the file does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    /// How to read a number such as 1,250 when the file does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    /// Discard what is stored under this id, instead of adding to it.
    pub replace: bool,
    /// Respondents were promised anonymity: store only the masked table, which never changes.
    pub anonymous: bool,
    /// Report what would happen, and store nothing.
    pub dry_run: bool,
}

/// What an import did, or in a dry run would do.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ImportOutcome {
    /// The survey's id.
    pub survey: String,
    /// Its workspace.
    pub workspace: String,
    /// Whether there was no survey with this id.
    pub created: bool,
    /// Responses that are new.
    pub added: usize,
    /// Stored responses that changed.
    pub updated: usize,
    /// All responses of the survey afterwards.
    pub responses: usize,
    /// What was recognised in the file, and what was left out.
    pub report: Report,
}

impl Operation for ImportSurvey {
    type Output = ImportOutcome;
    const POLICY: Policy = managing("import_survey", Effect::Change);

    fn arguments(&self) -> Value {
        let describe = |file: &NamedFile| json!({ "name": file.name, "bytes": file.bytes.len() });
        json!({
            "survey": self.survey,
            "file": describe(&self.file),
            "definition": self.definition.as_ref().map(describe),
            "options": self.options,
        })
    }

    async fn run(self, context: &Context) -> Result<ImportOutcome> {
        let Self { survey, file, definition, options, progress } = self;
        check_name("survey", &survey)?;
        let account = context.account()?;
        let old = account.survey(&survey).await?;
        old.iter().try_for_each(check_importable)?;
        let workspace = options.workspace.or_else(|| Some(old.as_ref()?.workspace.clone()));
        let workspace = workspace.unwrap_or(context.stored()?.default_workspace());
        check_name("workspace", &workspace)?;
        let old = old.map(|head| head.version);
        let stored = match old.filter(|_| !options.replace) {
            Some(version) => Some(account.open_survey(version).await?),
            None => None,
        };
        let before = stored.as_ref().map(|stored| stored.outline().questionnaire.clone());

        let ImportOptions { date_order, decimal_mark, .. } = options;
        let export = Export { file, definition, date_order, decimal_mark };
        let memory = context.file_memory();
        let prepare = move || {
            let progress = progress.as_deref().map(|progress| progress as OnProgress);
            let (mut merged, report) = combine(export, stored, memory, progress)?;
            merged.dataset = as_stored(merged.dataset, options.anonymous)?;
            let packed = (!options.dry_run).then(|| PackedSurvey::new(&merged.dataset));
            let outline = merged.dataset.outline().clone();
            Ok((packed.transpose()?, (merged.added, merged.updated), outline, report))
        };
        let (packed, (added, updated), outline, report) =
            context.compute().run(Lane::Import, prepare).await?;
        if let Some(packed) = packed {
            let withdrawal = match before.filter(|_| outline.masking.is_none()) {
                Some(before) => Withdrawal::if_stricter(&survey, &before, &outline.questionnaire),
                None => Some(Withdrawal(&survey)),
            };
            let rewrite = withdrawal.as_ref().map(|withdrawal| withdrawal as &dyn Rewrite);
            account.save_survey_and(&survey, &workspace, packed, old, rewrite).await?;
        }
        let (responses, created) = (outline.rows, old.is_none());
        Ok(ImportOutcome { survey, workspace, created, added, updated, responses, report })
    }
}

/// Reads the file, and adds it to what is stored.
fn combine(
    export: Export,
    stored: Option<StoredColumns>,
    memory: Allowance,
    progress: Option<OnProgress>,
) -> Result<(Merged, Report)> {
    let definition = stored.as_ref().map(|stored| stored.outline().questionnaire.definition());
    let import::Imported { dataset, mut report } = export.read_for(definition, memory, progress)?;
    let name = quoted(&export.file.name);
    drop(export);
    let Some(stored) = stored else {
        return Ok((
            Merged { added: dataset.outline().rows, updated: 0, note: None, dataset },
            report,
        ));
    };
    check_not_raked(stored.outline())?;
    let new_bytes = dataset.heap_bytes();
    let (stored, left) = load_within(&stored, memory.less_columns(new_bytes).map_err(too_large)?)?;
    // Each side gets blanks for the columns that only the other has.
    let (old, new) = (stored.outline(), dataset.outline());
    let blanks = |own: &Outline, other: &Outline| {
        own.rows.saturating_mul(other.fields().count().saturating_sub(own.fields().count()))
    };
    left.less_columns((blanks(old, new) + blanks(new, old)) * size_of::<f64>())
        .map_err(too_large)?;
    let mut merged = import::merge(&stored, dataset).map_err(|cause| {
        let advice = "Nothing was changed. To start again from this file, import it with replace.";
        Error::new(Code::Conflict, format!("Cannot add {name} to the survey: {cause}. {advice}"))
    })?;
    report.notes.extend(merged.note.take());
    Ok((merged, report))
}
