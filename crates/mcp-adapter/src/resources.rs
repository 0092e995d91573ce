//! Each survey's questionnaire as a resource, for a person to attach to a conversation.
//!
//! It is the result of `describe_survey`, so it needs the same scope and is cleaned and audited in
//! the same way.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rmcp::{
    ErrorData,
    model::{ListResourcesResult, Resource, ResourceContents, ResourceTemplate},
};
use serde_json::{Value, json};
use service::{
    Analysis, Caller, Code, Error, Operation, SurveyEntry, Tool, names::quoted,
    operations::ListSurveys,
};

use crate::error::{Result, protocol_error};

pub(crate) const DESCRIBE: Tool = Tool::Analysis(Analysis::DescribeSurvey);
const PREFIX: &str = "peil://surveys/";
const SUFFIX: &str = "/questionnaire";
const JSON: &str = "application/json";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Whether the caller may read questionnaires at all.
pub(crate) fn may_read(caller: &Caller) -> bool {
    caller.tools().any(|tool| tool == DESCRIBE)
}

pub(crate) async fn list(caller: &Caller, cursor: Option<String>) -> Result<ListResourcesResult> {
    if !may_read(caller) || !caller.may(&ListSurveys::POLICY) {
        return Ok(ListResourcesResult::default());
    }
    let page = caller.run(ListSurveys { cursor, ..ListSurveys::default() }).await;
    let page = page.map_err(protocol_error)?;
    let resource = |SurveyEntry { id, title, .. }| {
        Resource::new(uri_of(&id), id).with_title(title).with_mime_type(JSON)
    };
    let list =
        ListResourcesResult::with_all_items(page.surveys.into_iter().map(resource).collect());
    Ok(ListResourcesResult { next_cursor: page.next_cursor, ..list })
}

pub(crate) fn templates(caller: &Caller) -> Vec<ResourceTemplate> {
    let template = ResourceTemplate::new(format!("{PREFIX}{{survey}}{SUFFIX}"), "questionnaire")
        .with_description("A survey's questions, options and routing. It holds no answers.")
        .with_mime_type(JSON);
    may_read(caller).then_some(template).into_iter().collect()
}

pub(crate) async fn read(caller: &Caller, uri: &str) -> Result<ResourceContents> {
    let encoded = uri.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(SUFFIX));
    let outcome = match encoded {
        Some(id) => questionnaire(caller, &percent_decode_str(id).decode_utf8_lossy()).await,
        None => {
            let error =
                Error::new(Code::NotFound, format!("There is no resource {}.", quoted(uri)));
            Err(caller.refuse(DESCRIBE.policy(), json!({ "uri": uri }), error).await)
        }
    };
    outcome.map_err(|error| match error.code() {
        Code::NotFound => {
            ErrorData::resource_not_found(error.to_string(), Some(json!({ "uri": uri })))
        }
        _ => protocol_error(error),
    })
}

/// The first page of a survey's questionnaire.
pub(crate) async fn questionnaire(
    caller: &Caller,
    survey: &str,
) -> service::Result<ResourceContents> {
    let reply = caller.call(DESCRIBE.name(), json!({ "survey": survey })).await?;
    let text = Value::Object(reply.into_json()).to_string();
    Ok(ResourceContents::text(text, uri_of(survey)).with_mime_type(JSON))
}

fn uri_of(survey: &str) -> String {
    format!("{PREFIX}{}{SUFFIX}", utf8_percent_encode(survey, RESERVED))
}
