//! JSON Schemas without the features that some client refuses: no `$ref`, `$schema`, type lists,
//! formats or unions of constants.

use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Value, json};

use super::Object;

/// The schema of `T` as arguments. An optional field is left out of `required` and is not nullable.
pub fn input_schema<T: JsonSchema>() -> Object {
    let settings =
        SchemaSettings::draft2020_12().with_transform(RecursiveTransform(|node: &mut Schema| {
            drop_null(node);
            simplify(node);
            if node.get("type") == Some(&json!("object")) {
                // A model reads every byte of an input schema; a type's own comment is for programmers.
                node.remove("description");
                node.ensure_object().entry("properties").or_insert(json!({}));
            }
        }));
    generate::<T>(settings)
}

/// The schema of `T` as a result.
pub fn output_schema<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let mut schema =
        generate::<T>(settings.with_transform(RecursiveTransform(|node: &mut Schema| {
            simplify(node);
            spell_out_type_list(node);
        })));
    schema.shift_remove("description");
    schema
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> Object {
    settings.inline_subschemas = true;
    settings.meta_schema = None;
    std::mem::take(settings.into_generator().into_root_schema_for::<T>().ensure_object())
}

fn simplify(node: &mut Schema) {
    for noise in ["format", "title", "default"] {
        node.remove(noise);
    }
    if let Some(Value::String(description)) = node.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    let variants = node.get("oneOf").and_then(Value::as_array).into_iter().flatten();
    let constants: Option<Vec<Value>> =
        variants.map(|variant| variant.get("const").cloned()).collect();
    if let Some(constants) = constants.filter(|constants| !constants.is_empty()) {
        node.remove("oneOf");
        node.insert("type".to_owned(), json!("string"));
        node.insert("enum".to_owned(), Value::Array(constants));
    }
}

fn drop_null(node: &mut Schema) {
    if let Some(Value::Array(types)) = node.get("type") {
        let only = types.iter().find(|name| *name != "null").cloned();
        node.insert("type".to_owned(), only.unwrap_or_default());
    }
    if let Some(Value::Array(values)) = node.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(variants)) = node.get("anyOf")
        && let [Value::Object(only), null] = variants.as_slice()
        && null["type"] == "null"
    {
        let only = only.clone();
        node.remove("anyOf");
        for (keyword, value) in only {
            node.ensure_object().entry(keyword).or_insert(value);
        }
    }
}

fn spell_out_type_list(node: &mut Schema) {
    if node.get("type").is_some_and(Value::is_array) {
        let description = node.remove("description");
        drop_null(node);
        let mut nullable = schemars::json_schema!({ "anyOf": [node, { "type": "null" }] });
        nullable.ensure_object().extend(description.map(|text| ("description".to_owned(), text)));
        *node = nullable;
    }
}
