//! Listing and calling tools.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use rmcp::model::{self, CallToolRequestParams, CallToolResult, ContentBlock, ToolAnnotations};
use serde_json::Value;
use service::{Caller, Code, Effect, Error, Tool};

use crate::{
    apps, descriptions,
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
        .open_world(false);
    let (title, description) = descriptions::of(tool);
    let mut definition = model::Tool::new(tool.name(), description, tool.input_schema())
        .with_title(title)
        .with_raw_output_schema(Arc::new(tool.output_schema()))
        .with_annotations(hints);
    definition.meta = apps::link(tool);
    definition
}

pub(crate) fn list(caller: &Caller) -> Vec<model::Tool> {
    caller.tools().filter_map(|tool| DEFINITIONS.get(tool.name()).cloned()).collect()
}

/// Where the client `draws`, an answer comes with its picture.
pub(crate) async fn call(
    caller: &Caller,
    request: CallToolRequestParams,
    draws: bool,
) -> Result<CallToolResult> {
    let arguments = Value::Object(request.arguments.unwrap_or_default());
    match caller.call(&request.name, arguments).await {
        Ok(reply) => {
            let drawing = draws.then(|| apps::drawing(&request.name, &reply)).flatten();
            Ok(CallToolResult::structured(Value::Object(reply.into_json())).with_meta(drawing))
        }
        Err(error) if error.code() == Code::UnknownTool => Err(protocol_error(error)),
        // Text only: some clients hold even an error's structured content to the output schema.
        Err(error) => {
            Ok(CallToolResult::error(vec![ContentBlock::text(advice(&request.name, &error))]))
        }
    }
}

fn advice(tool: &str, error: &Error) -> String {
    match error.example() {
        Some(arguments) => format!("{error} A call that works: {tool} {arguments}"),
        None => error.to_string(),
    }
}
