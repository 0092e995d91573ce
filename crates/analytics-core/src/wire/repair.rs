//! Guesses at what a refused call meant. A guess is offered only after it has been seen to work.

use serde_json::Value;

use super::encoded_len;
use crate::Error;

/// Longer arguments are not worth copying, trying or reading back.
const MOST_BYTES: usize = 2_000;

/// `arguments` with the field at fault set to its nearest valid value, or else taken out.
pub(crate) fn repair(arguments: &Value, error: &Error) -> Option<Value> {
    let field = error.field()?;
    let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
    let Some((nearest, given)) = error.nearest().first().zip(arguments.pointer(&pointer)) else {
        return without(arguments, field.split(['.', '[']).next()?);
    };
    if encoded_len(arguments) - encoded_len(given) + nearest.len() > MOST_BYTES {
        return None;
    }
    let mut mended = arguments.clone();
    *mended.pointer_mut(&pointer)? = match (given.is_number(), nearest.parse()) {
        (true, Ok(number)) => Value::Number(number),
        _ => Value::from(nearest.as_str()),
    };
    Some(mended)
}

fn without(arguments: &Value, field: &str) -> Option<Value> {
    let fields = arguments.as_object().filter(|fields| fields.contains_key(field))?;
    let others = || fields.iter().filter(|(name, _)| *name != field);
    let bytes: usize = others().map(|other| encoded_len(&other)).sum();
    (bytes <= MOST_BYTES).then(|| others().map(|(name, value)| (name, value.clone())).collect())
}
