//! Guesses at what a refused call meant. A guess is offered only after it has been seen to work.

use serde_json::Value;

use crate::Error;

/// `arguments` with the field at fault set to its nearest valid value, or else taken out.
pub(crate) fn repair(mut arguments: Value, error: &Error) -> Option<Value> {
    let field = error.field()?;
    let pointer = format!("/{}", field.replace(['.', '['], "/").replace(']', ""));
    if let (Some(nearest), Some(value)) = (error.nearest().first(), arguments.pointer_mut(&pointer))
    {
        *value = match (value.is_number(), nearest.parse()) {
            (true, Ok(number)) => Value::Number(number),
            _ => Value::from(nearest.as_str()),
        };
    } else {
        let outermost = field.split(['.', '[']).next()?;
        arguments.as_object_mut()?.shift_remove(outermost)?;
    }
    Some(arguments)
}
