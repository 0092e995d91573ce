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
    handler::{Result, protocol_error},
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

/// What a client can do with the answer to one call.
pub(crate) struct Client {
    /// Show its picture.
    pub(crate) draws: bool,
    /// Offer its approval's page to the user.
    pub(crate) opens_links: bool,
}

pub(crate) async fn call(
    caller: &Caller,
    request: CallToolRequestParams,
    Client { draws, opens_links }: Client,
) -> Result<CallToolResponse> {
    let arguments = Value::Object(request.arguments.unwrap_or_default());
    match caller.call(&request.name, arguments).await {
        Ok(reply) => {
            if let Some(page) = opens_links.then(|| elicitation::of(&reply)).flatten() {
                return Ok(page.into());
            }
            let drawing = draws.then(|| apps::drawing(&request.name, &reply)).flatten();
            Ok(CallToolResult::structured(Value::Object(reply.into_json()))
                .with_meta(drawing)
                .into())
        }
        Err(error) if error.code() == Code::UnknownTool => Err(protocol_error(error)),
        // Text only: some clients hold even an error's structured content to the output schema.
        Err(error) => {
            Ok(CallToolResult::error(vec![ContentBlock::text(advice(&request.name, &error))])
                .into())
        }
    }
}

fn advice(tool: &str, error: &Error) -> String {
    match error.example() {
        Some(arguments) => format!("{error} A call that works: {tool} {arguments}"),
        None => error.to_string(),
    }
}
