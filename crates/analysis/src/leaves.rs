//! The plain values within a layer's state.

use serde_json::Value;
use std::fmt;

/// Visits each number, text, flag, null and empty collection, with its path such as `route/0/1`.
pub(crate) fn each_leaf<'a>(value: &'a Value, path: &str, visit: &mut impl FnMut(&str, &'a Value)) {
    let below = |step: &dyn fmt::Display| match path {
        "" => step.to_string(),
        _ => format!("{path}/{step}"),
    };
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            fields.iter().for_each(|(name, field)| each_leaf(field, &below(name), visit));
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(at, item)| each_leaf(item, &below(&at), visit));
        }
        leaf => visit(path, leaf),
    }
}
