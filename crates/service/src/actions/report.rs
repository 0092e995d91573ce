//! `create_report`: the model chooses the analyses and comments on them; Peil computes them.

use analytics_core::{Analysis, report::Report, wire::Object};
use domain::names::{quoted, shorten};
use render::{Document, Section};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use store::{Deed, Recipients, SurveyHead};

use super::{
    Action, line,
    plan::{Place, Plan, Prepared, Proposable, named_survey},
};
use crate::{Code, Context, Error, Result, Tool, access::random_hex, paging::counted, tools};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CreateReport {
    survey: String,
    #[schemars(length(max = 200))]
    title: String,
    /// Your reading of the findings, in plain text. It is marked as written by a model.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(length(max = 5000))]
    commentary: Option<String>,
    #[schemars(length(min = 1, max = 20))]
    sections: Vec<AskedSection>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AskedSection {
    #[schemars(length(max = 200))]
    heading: String,
    #[schemars(schema_with = "analysis_names")]
    tool: String,
    /// That tool's arguments less survey, as JSON in a string: {"question":"ease"}
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<String>,
}

/// Findings as they were when a report was proposed, with a model's words around them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedReport {
    /// The model's title.
    pub title: String,
    /// The model's reading of the findings, in plain text.
    pub commentary: Option<String>,
    /// The findings.
    pub sections: Vec<ReportSection>,
}

/// One finding in a [`SavedReport`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReportSection {
    /// The model's heading.
    pub heading: String,
    /// What Peil computed. Its last note says what was asked.
    pub report: Report,
    tool: String,
    earlier_survey: Option<String>,
}

fn analysis_names(_: &mut SchemaGenerator) -> Schema {
    let names: Vec<_> = Analysis::ALL.iter().map(|analysis| analysis.name()).collect();
    json_schema!({ "type": "string", "enum": names })
}

/// A strict schema cannot hold every tool's arguments, so it asks for a string. An object means
/// the same.
pub(super) fn spell_out_arguments(mut call: Value) -> Value {
    let sections = call.get_mut("sections").and_then(Value::as_array_mut).into_iter().flatten();
    for arguments in sections.filter_map(|section| section.get_mut("arguments")) {
        if arguments.is_object() {
            *arguments = arguments.to_string().into();
        }
    }
    call
}

impl Proposable for CreateReport {
    const ACTION: Action = Action::CreateReport;

    async fn prepare(self, context: &Context) -> Result<Prepared> {
        let survey = named_survey(&self.survey, context).await?;
        let (title, mut sections) = (line("title", &self.title)?, Vec::new());
        for (place, asked) in self.sections.into_iter().enumerate() {
            let section = asked.answer(&survey, context).await;
            sections.push(section.map_err(|error| error.within(&format!("sections[{place}]")))?);
        }
        let intent = format!(
            "Save the report {} with {} on the survey {}.",
            quoted(&title),
            counted(sections.len(), "finding"),
            quoted(&survey.name),
        );
        let commentary = self.commentary.filter(|text| !text.trim().is_empty());
        let plan = Plan::Report(SavedReport { title, commentary, sections });
        Ok(Prepared {
            place: Place::Survey(survey),
            intent,
            plan,
            recipients: Recipients::default(),
        })
    }
}

impl AskedSection {
    async fn answer(self, survey: &SurveyHead, context: &Context) -> Result<ReportSection> {
        let heading = line("heading", &self.heading)?;
        let analysis = allowed(&self.tool, survey, context)?;
        let mut arguments = self.own_arguments(&survey.name)?;
        // Readers see what was asked, since a heading could claim anything.
        let asked = match arguments.is_empty() {
            true => format!("Computed by {}.", self.tool),
            false => {
                let spelled = json!(arguments).to_string();
                format!("Computed by {} with {}", self.tool, domain::untrusted::clean(&spelled))
            }
        };
        arguments.insert("survey".to_owned(), survey.name.as_str().into());
        let arguments = Value::Object(arguments);
        let earlier_survey = match analysis.earlier_survey(&arguments) {
            Some(name) => context.stored()?.head(name).await.ok().map(|head| head.name),
            None => None,
        };
        let answer = tools::analyse(analysis, arguments, context).await;
        let mut report = answer.map_err(|error| error.within("arguments"))?.report();
        report.notes.push(asked);
        Ok(ReportSection { heading, report, tool: self.tool, earlier_survey })
    }

    fn own_arguments(&self, survey: &str) -> Result<Object> {
        let text = self.arguments.as_deref().filter(|text| !text.trim().is_empty());
        let mut arguments: Object =
            serde_json::from_str(text.unwrap_or("{}")).map_err(|cause| {
                let cause = shorten(&cause.to_string(), 200);
                Error::argument("arguments", format!("Expected a JSON object: {cause}."))
            })?;
        match arguments.shift_remove("survey") {
            Some(other) if other != survey => {
                Err(Error::argument("arguments.survey", "A report is on one survey; leave it out."))
            }
            _ => Ok(arguments),
        }
    }
}

impl SavedReport {
    /// Tells the model's words from Peil's figures, wherever a report is shown.
    pub const ATTRIBUTION: &str = "The title, the headings and the commentary were written by an \
        AI model. Peil computed the findings under each heading.";
    /// What goes above the commentary.
    pub const COMMENTARY_LABEL: &str = "Commentary by an AI model";

    /// The report as a file to keep.
    pub fn document(&self) -> Document {
        let paragraphs = self.commentary.iter().flat_map(|text| text.lines());
        let commentary = paragraphs
            .filter(|paragraph| !paragraph.trim().is_empty())
            .map(|paragraph| format!("{}: {paragraph}", Self::COMMENTARY_LABEL));
        let section = |section: &ReportSection| Section {
            heading: section.heading.clone(),
            report: section.report.clone(),
        };
        Document {
            title: self.title.clone(),
            introduction: [Self::ATTRIBUTION.to_owned()].into_iter().chain(commentary).collect(),
            sections: self.sections.iter().map(section).collect(),
        }
    }

    /// Says whether it had any.
    pub(super) fn remove_quotes(&mut self) -> bool {
        let has_quotes = |section: &&mut ReportSection| {
            section.tool == Analysis::GetVerbatims.name() && !section.report.tables.is_empty()
        };
        let remove = |section: &mut ReportSection| {
            section.report.tables.clear();
            section.report.summary =
                "These quotes were removed when a response was erased.".to_owned();
        };
        self.sections.iter_mut().filter(has_quotes).map(remove).count() > 0
    }

    pub(super) async fn deed(self, survey: &SurveyHead, context: &Context) -> Result<Deed> {
        for section in &self.sections {
            allowed(&section.tool, survey, context)?;
        }
        self.check_readable(survey, context).await?;
        let contents = json!(self).to_string();
        Ok(Deed::Report { id: random_hex::<8>()?, title: self.title, contents })
    }

    /// A report is no way round a caller's rights to quotes, or to a survey that it compares with.
    pub(super) async fn check_readable(
        &self,
        survey: &SurveyHead,
        context: &Context,
    ) -> Result<()> {
        let account = context.account()?;
        for section in &self.sections {
            if Analysis::from_name(&section.tool).is_none_or(Analysis::reads_verbatims) {
                allowed(&section.tool, survey, context)?;
            }
            if let Some(earlier) = &section.earlier_survey
                && account.survey(earlier).await?.is_none()
                && account.is_taken(earlier).await?
            {
                let message = "This report compares with a survey that you cannot see.";
                return Err(Error::new(Code::Forbidden, message));
            }
        }
        Ok(())
    }
}

/// The analysis with this name, if the caller could run it themselves.
fn allowed(tool: &str, survey: &SurveyHead, context: &Context) -> Result<Analysis> {
    let may_run = |&analysis: &Analysis| context.may_on(&Tool::Analysis(analysis).policy(), survey);
    Analysis::from_name(tool).filter(may_run).ok_or_else(|| {
        let message = format!("This report holds findings of {tool}, which you may not run.");
        Error::new(Code::Forbidden, message).at("tool")
    })
}
