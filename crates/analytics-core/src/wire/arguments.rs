//! Holds the arguments of a call to its schema, with errors that say how to mend them.

use domain::names::{fold, nearest, quoted, shorten};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Object, input_schema};
use crate::{Error, Result};

/// No name, label or search text is longer, so a longer string is refused before any work.
const STRING_CHARS: usize = 10_000;
/// The length of a list whose schema states none.
const LIST_ITEMS: usize = 5_000;

/// Checks `arguments` against the input schema of `T`, and reads them.
pub fn parse<T: DeserializeOwned + JsonSchema>(mut arguments: Value) -> Result<T> {
    conform(&input_schema::<T>(), &mut arguments)?;
    read(arguments)
}

pub(crate) fn read<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_path_to_error::deserialize(arguments)
        .map_err(|error| Error::argument(error.path().to_string(), error.inner()))
}

/// Checks `arguments` against a schema made by [`input_schema`].
///
/// What clients send for the same meaning is brought to one form: `null` for an absent field,
/// `10.0` for an integer, a number for a label, and a constant in another letter case.
pub fn conform(schema: &Object, arguments: &mut Value) -> Result<()> {
    if arguments.is_null() {
        *arguments = Value::Object(Object::new());
    }
    check(schema, arguments, "")
}

fn check(schema: &Object, value: &mut Value, path: &str) -> Result<()> {
    let expected = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    match (expected, &mut *value) {
        ("object", Value::Object(fields)) => check_object(schema, fields, path),
        ("array", Value::Array(items)) => check_array(schema, items, path),
        ("string", Value::String(text)) => check_string(schema, text, path),
        ("string", Value::Number(number)) => {
            *value = Value::String(number.as_f64().unwrap_or_default().to_string());
            check(schema, value, path)
        }
        ("number", Value::Number(number)) => {
            check_range(schema, number.as_f64().unwrap_or_default(), path)
        }
        ("integer", Value::Number(number)) if number.as_f64().is_some_and(|x| x.fract() == 0.0) => {
            let number = number.as_f64().unwrap_or_default();
            *value = Value::from(number as i64);
            check_range(schema, number, path)
        }
        ("boolean", Value::Bool(_)) | ("", _) => Ok(()),
        _ => {
            let found = shorten(&value.to_string(), 60);
            let field = if path.is_empty() { "arguments" } else { path };
            Err(Error::argument(field, format!("Expected a JSON {expected}, found {found}")))
        }
    }
}

fn check_object(schema: &Object, fields: &mut Object, path: &str) -> Result<()> {
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else {
        return Ok(());
    };
    let path_of = |name: &str| {
        let name = shorten(&name.escape_debug().to_string(), 60);
        if path.is_empty() { name } else { format!("{path}.{name}") }
    };
    if let Some(unknown) = fields.keys().find(|name| !properties.contains_key(*name)) {
        let known = nearest(unknown, properties.keys().map(String::as_str), properties.len());
        let message = format!("There is no such field. The fields are: {}", known.join(", "));
        return Err(Error::argument(path_of(unknown), message));
    }
    fields.retain(|_, value| !value.is_null());
    let required = schema.get("required").and_then(Value::as_array).into_iter().flatten();
    if let Some(absent) =
        required.filter_map(Value::as_str).find(|name| !fields.contains_key(*name))
    {
        return Err(Error::argument(path_of(absent), "This field is required"));
    }
    fields.iter_mut().try_for_each(|(name, value)| match &properties[name] {
        Value::Object(schema) => check(schema, value, &path_of(name)),
        _ => Ok(()),
    })
}

fn check_array(schema: &Object, items: &mut [Value], path: &str) -> Result<()> {
    let (least, most) = (count(schema, "minItems", 0), count(schema, "maxItems", LIST_ITEMS));
    if !(least..=most).contains(&items.len()) {
        return Err(Error::argument(
            path,
            format!("Give {least} to {most} items, not {}", items.len()),
        ));
    }
    let Some(Value::Object(schema)) = schema.get("items") else { return Ok(()) };
    let mut numbered = items.iter_mut().enumerate();
    numbered.try_for_each(|(index, item)| check(schema, item, &format!("{path}[{index}]")))
}

fn check_string(schema: &Object, text: &mut String, path: &str) -> Result<()> {
    let (least, most) = (count(schema, "minLength", 0), count(schema, "maxLength", STRING_CHARS));
    if !(least..=most).contains(&text.chars().count()) {
        return Err(Error::argument(path, format!("Give {least} to {most} characters")));
    }
    let Some(Value::Array(constants)) = schema.get("enum") else { return Ok(()) };
    let constants = constants.iter().filter_map(Value::as_str);
    let Some(constant) = constants.clone().find(|constant| fold(constant) == fold(text)) else {
        let error = Error::argument(path, format!("{} is not a valid value", quoted(text)));
        return Err(error.with_nearest(nearest(text, constants, 20)));
    };
    constant.clone_into(text);
    Ok(())
}

fn check_range(schema: &Object, number: f64, path: &str) -> Result<()> {
    let bound = |keyword: &str| schema.get(keyword).and_then(Value::as_f64);
    let (word, limit) = match (bound("minimum"), bound("maximum")) {
        (Some(least), _) if number < least => ("least", least),
        (_, Some(most)) if number > most => ("most", most),
        _ => return Ok(()),
    };
    let error = Error::argument(path, format!("The {word} allowed is {limit}"));
    Err(error.with_nearest([limit.to_string()]))
}

fn count(schema: &Object, keyword: &str, default: usize) -> usize {
    schema.get(keyword).and_then(Value::as_u64).map_or(default, |count| count as usize)
}
