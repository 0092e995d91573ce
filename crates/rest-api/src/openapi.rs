//! The OpenAPI 3.1 document, from the same declarations as the routes.

use schemars::{SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};
use service::wire::Object;

use crate::{PREFIX, Problem, endpoint::Endpoint, problem, resources};

/// The document that `/api/v1/openapi.json` serves.
pub fn document() -> Value {
    let mut settings = SchemaSettings::draft2020_12();
    settings.definitions_path = "/components/schemas".into();
    let mut bodies = settings.clone().for_deserialize().into_generator();
    let mut schemas = settings.for_serialize().into_generator();
    let mut paths = json!({});
    for endpoint in resources::all() {
        let method = endpoint.method.as_str().to_lowercase();
        paths[format!("{PREFIX}{}", endpoint.path)][method] =
            operation(&endpoint, &mut bodies, &mut schemas);
    }
    let problem = json!({
        "description": "An RFC 9457 problem document.",
        "content": { problem::MEDIA_TYPE: { "schema": schemas.subschema_for::<Problem>() } },
    });
    // A type that is used in both requests and replies gets its request schema, which allows more.
    let mut definitions = schemas.take_definitions(true);
    definitions.extend(bodies.take_definitions(true));
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "Peil",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Survey analytics. The account comes from the token.",
        },
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "responses": { "Problem": problem },
            "schemas": definitions,
        },
    })
}

fn operation(
    endpoint: &Endpoint,
    bodies: &mut SchemaGenerator,
    schemas: &mut SchemaGenerator,
) -> Value {
    let content = json!({ "schema": (endpoint.reply)(schemas) });
    let reply: Object =
        endpoint.media_types.iter().map(|&name| (name.into(), content.clone())).collect();
    let header = endpoint.header.map(|(name, about)| {
        json!({ "name": name, "in": "header", "description": about, "schema": { "type": "string" } })
    });
    let scopes = endpoint.policy.scopes().iter().map(|scope| json!({ "token": [scope] }));
    let mut operation = json!({
        "operationId": endpoint.policy.name,
        "summary": endpoint.summary,
        "security": scopes.collect::<Vec<_>>(),
        "parameters": path_parameters(&endpoint.path).chain(query_parameters(&endpoint.query)).chain(header).collect::<Vec<_>>(),
        "responses": {
            "200": { "description": "The answer.", "content": reply },
            "default": { "$ref": "#/components/responses/Problem" },
        },
    });
    if let Some((media_type, describe)) = &endpoint.body {
        let schema = describe(bodies).to_value();
        let required = has_required_field(&schema, bodies);
        let content = json!({ *media_type: { "schema": schema } });
        operation["requestBody"] = json!({ "required": required, "content": content });
    }
    operation
}

/// Whether a request body is required. A missing body is read as an empty object.
fn has_required_field(schema: &Value, bodies: &SchemaGenerator) -> bool {
    let name = schema["$ref"].as_str().and_then(|pointer| pointer.rsplit('/').next());
    let schema = name.and_then(|name| bodies.definitions().get(name)).unwrap_or(schema);
    schema["required"].as_array().is_some_and(|fields| !fields.is_empty())
}

fn path_parameters(path: &str) -> impl Iterator<Item = Value> {
    let names = path.split('/').filter_map(|segment| segment.strip_prefix('{')?.strip_suffix('}'));
    let schema = json!({ "type": "string", "minLength": 1 });
    names.map(move |name| json!({ "name": name, "in": "path", "required": true, "schema": schema }))
}

fn query_parameters(query: &Object) -> impl Iterator<Item = Value> {
    let fields = query.get("properties").and_then(Value::as_object).into_iter().flatten();
    fields.map(|(name, schema)| json!({ "name": name, "in": "query", "schema": schema }))
}
