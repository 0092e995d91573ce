//! Listing and calling tools.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ToolAnnotations,
};
use serde_json::Value;
use service::{Caller, Code, Effect, Error, Tool};

use crate::{
    apps, descriptions, elicitation,
    error::{Result, protocol_error},
};

/// Schemas take a while to generate, and never change.
static DEFINITIONS: LazyLock<HashMap<&str, model::Tool>> =
    LazyLock::new(|| Tool::all().map(|tool| (tool.name(), definition(tool))).collect());

/// A tool as `tools/list` gives it. Its hints follow from its declared effect.
pub fn definition(tool: Tool) -> model::Tool {
    let effect = tool.policy().effect;
    let hints = ToolAnnotations::new()
        .read_only(effect == Effect::Read)
        .destructive(effect == Effect::Change)
        .idempotent(true)
        .open_world(matches!(tool, Tool::Action(action) if action.sends_mail()));
    let (title, description) = descriptions::of(tool);
    let mut definition = model::Tool::new(tool.name(), description, tool.input_schema())
        .with_title(title)
        .with_raw_output_schema(Arc::new(tool.output_schema()))
        .with_annotations(hints);
    definition.meta = apps::link(tool);
    definition
}

pub(crate) fn list(caller: &Caller) -> Vec<model::Tool> {
    let tools = caller.tools().filter_map(|tool| DEFINITIONS.get(tool.name()).cloned());
    if caller.has_database() { tools.collect() } else { tools.map(without_segment).collect() }
}

fn without_segment(mut tool: model::Tool) -> model::Tool {
    if let Some(Value::Object(fields)) = Arc::make_mut(&mut tool.input_schema).get_mut("properties")
    {
        fields.shift_remove("segment");
    }
    tool
}

/// What a client can do with the result of a call.
pub(crate) struct ClientSupport {
    /// Whether it can show a chart.
    pub(crate) shows_charts: bool,
    /// Whether it can open an approval's page for the user.
    pub(crate) opens_links: bool,
}

pub(crate) async fn call(
    caller: &Caller,
    request: CallToolRequestParams,
    ClientSupport { shows_charts, opens_links }: ClientSupport,
) -> Result<CallToolResponse> {
    let arguments = Value::Object(request.arguments.unwrap_or_default());
    match caller.call(&request.name, arguments).await {
        Ok(reply) => {
            if let Some(page) = opens_links.then(|| elicitation::of(&reply)).flatten() {
                return Ok(page.into());
            }
            let drawing = shows_charts.then(|| apps::drawing(&request.name, &reply)).flatten();
            Ok(CallToolResult::structured(Value::Object(reply.into_json()))
                .with_meta(drawing)
                .into())
        }
        Err(error) if error.code() == Code::UnknownTool => Err(protocol_error(error)),
        // Errors are text only, because some clients validate even an error's structured content
        // against the output schema.
        Err(error) => {
            Ok(CallToolResult::error(vec![ContentBlock::text(error_text(&request.name, &error))])
                .into())
        }
    }
}

fn error_text(tool: &str, error: &Error) -> String {
    match error.example() {
        Some(arguments) => format!("{error} A call that works: {tool} {arguments}"),
        None => error.to_string(),
    }
}
