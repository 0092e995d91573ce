//! A page for every analysis of the registry, with the same gate and the same figures as MCP.

mod arguments;
mod filter;
mod menu;

use askama::Template;
use axum::{Router, extract::Path, routing::get};
use render::{Document, Fragment, Section};
use serde_json::{Value, json};
use service::{
    Analysis, Code, Error, Reply,
    operations::{ExportFormat, SuggestArguments},
    wire::Object,
};

use self::{
    arguments::{Control, Input},
    filter::Filter,
};
use super::{
    person::Owner,
    survey::{Survey, SurveyId},
};
use crate::{
    Site,
    fields::Fields,
    page::{Failure, Outcome, download, show},
};

/// The field that tells a form that was sent from a first visit, on which arguments are suggested.
const ASKED: &str = "asked";

pub(super) fn routes() -> Router<Site> {
    let first = async |owner, id, query| show_results(owner, id, menu::first(), query).await;
    let named = async |owner, Path((id, name)): Path<(String, String)>, query| {
        let analysis = Analysis::from_name(&name).ok_or_else(Failure::not_found)?;
        show_results(owner, SurveyId(id), analysis, query).await
    };
    Router::new()
        .route("/surveys/{survey}/results", get(first))
        .route("/surveys/{survey}/results/{analysis}", get(named))
}

#[derive(Template)]
#[template(path = "owner/results.html")]
struct ResultsPage {
    owner: Owner,
    survey: Survey,
    analysis: Analysis,
    controls: Vec<Control>,
    /// None for an analysis that takes no filter.
    filter: Option<Filter>,
    /// The part of the query that keeps the filter on the way to another analysis.
    kept: String,
    sections: Vec<Section>,
    /// Why there is no result, or no further one.
    refusal: Option<Error>,
}

async fn show_results(owner: Owner, id: SurveyId, analysis: Analysis, query: Fields) -> Outcome {
    let survey = Survey::view(&owner, id).await?;
    let mut filter = Filter::read(&query, &survey, &owner).await;
    let is_asked = query.get(ASKED).is_some();
    let mut arguments = match is_asked || survey.status.results_withheld.is_some() {
        true => arguments::read(analysis, &query, &survey),
        false => owner.run(SuggestArguments { survey: survey.id(), analysis }).await?,
    };
    filter.default_to(arguments.shift_remove("filter"), &survey);
    let controls = arguments::controls(analysis, &arguments, &survey, &owner).await?;
    let filter = Some(filter).filter(|_| arguments::takes(analysis, "filter"));
    arguments
        .extend(filter.iter().filter_map(|filter| Some(("filter".to_owned(), filter.argument()?))));

    let fault = filter.as_ref().and_then(Filter::fault);
    let (sections, refusal) = match fault.or_else(|| obstacle(&controls, is_asked)) {
        Some(obstacle) => (Vec::new(), Some(obstacle)),
        None => answer(analysis, &arguments, &survey, &owner).await,
    };
    let kept = filter::query_of(&query);
    let page = ResultsPage { owner, survey, analysis, controls, filter, kept, sections, refusal };
    match query.get("download").filter(|_| !page.sections.is_empty()) {
        Some(format) => page.download(format),
        None => Ok(show(&page)),
    }
}

/// Why there is no point in asking yet.
fn obstacle(controls: &[Control], is_asked: bool) -> Option<Error> {
    if !is_asked && controls.iter().any(Control::holds_figure) {
        let advice = "The figures above are only an example. Fill in your own, and press Show.";
        return Some(Error::new(Code::InvalidArgument, advice));
    }
    let lacking = controls.iter().find(|control| control.is_lacking()).map(Control::request);
    controls.iter().find_map(Control::fault).or(lacking)
}

/// The report of the analysis and of any that goes with it, as far as there are answers.
async fn answer(
    first: Analysis,
    arguments: &Object,
    survey: &Survey,
    owner: &Owner,
) -> (Vec<Section>, Option<Error>) {
    let mut arguments = arguments.clone();
    arguments.shift_insert(0, "survey".to_owned(), json!(survey.id()));
    let mut sections = Vec::new();
    for analysis in [first].into_iter().chain(menu::companion(first)) {
        match owner.person.caller.analyse(analysis.name(), Value::Object(arguments.clone())).await {
            Ok(Reply::Finding(found)) => {
                let mut report = found.report();
                report
                    .notes
                    .iter_mut()
                    .chain([&mut report.summary])
                    .for_each(|text| *text = menu::retitled(text));
                sections.push(Section { heading: menu::title(analysis), report });
            }
            Ok(_) => {}
            Err(refusal) => return (sections, Some(refusal)),
        }
    }
    (sections, None)
}

impl ResultsPage {
    fn download(self, format: &str) -> Outcome {
        let asked = self.controls.iter().filter_map(Control::in_words);
        let asked: Vec<_> = asked.chain(self.filter.iter().filter_map(Filter::in_words)).collect();
        let introduction = Vec::from_iter((!asked.is_empty()).then(|| asked.join(" · ")));
        let title = self.survey.status.survey.title;
        let document = Document { title, introduction, sections: self.sections };
        let (media_type, extension, bytes) = match format {
            "xlsx" => (ExportFormat::Xlsx.media_type(), "xlsx", document.xlsx()),
            _ => ("text/html; charset=utf-8", "html", document.html().map(String::into_bytes)),
        };
        let bytes =
            bytes.map_err(|cause| Failure::new(Code::CannotCompute, format!("Peil {cause}.")))?;
        let name =
            format!("{} {}.{extension}", self.survey.status.survey.id, menu::title(self.analysis));
        Ok(download(&name, media_type, bytes.into()))
    }
}
