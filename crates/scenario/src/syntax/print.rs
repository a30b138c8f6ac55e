//! Values as one line of RON.

use serde_json::{Map, Value};

/// Words that RON takes for something other than a name.
const RESERVED: [&str; 6] = ["None", "Some", "true", "false", "inf", "NaN"];

/// A value as one line of RON, which [`crate::parse_value`] reads back unchanged.
pub fn to_ron(value: &Value) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::String(name) if is_variant(name) => name.clone(),
        Value::String(text) => quoted(text),
        Value::Array(items) if is_tuple(items) => format!("({})", joined(items.iter().map(to_ron))),
        Value::Array(items)
            if let [Value::String(name), params @ Value::Object(_)] = &items[..] =>
        {
            format!("({}, {})", quoted(name), to_ron(params))
        }
        Value::Array(items) => format!("[{}]", joined(items.iter().map(to_ron))),
        Value::Object(fields) => object(fields),
    }
}

/// Text in quotes, even if it looks like a variant.
pub(crate) fn quoted(text: &str) -> String {
    // Queries are full of single quotes, which need no backslash.
    let escaped = |part| {
        let quoted = ron::to_string(part).expect("any text can be written");
        quoted[1..quoted.len() - 1].to_owned()
    };
    format!("\"{}\"", text.split('\'').map(escaped).collect::<Vec<_>>().join("'"))
}

/// An object whose keys and text are a user's own, so that none is written as a variant.
pub(crate) fn map_to_ron(map: &Value) -> String {
    let entry = |(name, value): (&String, _)| format!("{}: {}", quoted(name), plain_to_ron(value));
    format!("{{{}}}", joined(map.as_object().into_iter().flatten().map(entry)))
}

/// [`to_ron`], but text is always in quotes.
pub(super) fn plain_to_ron(value: &Value) -> String {
    value.as_str().map_or_else(|| to_ron(value), quoted)
}

fn object(fields: &Map<String, Value>) -> String {
    match fields.iter().next() {
        Some((name, contents)) if fields.len() == 1 && is_variant(name) => match to_ron(contents) {
            bracketed if bracketed.starts_with('(') => format!("{name}{bracketed}"),
            bare => format!("{name}({bare})"),
        },
        _ if fields.keys().all(|name| is_name(name)) => {
            let field = |(name, value)| format!("{name}: {}", to_ron(value));
            format!("({})", joined(fields.iter().map(field)))
        }
        _ => {
            let entry =
                |(name, value): (&String, _)| format!("{}: {}", quoted(name), to_ron(value));
            format!("{{{}}}", joined(fields.iter().map(entry)))
        }
    }
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// A point or a colour.
fn is_tuple(items: &[Value]) -> bool {
    (2..=4).contains(&items.len()) && items.iter().all(Value::is_number)
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !RESERVED.contains(&text.trim_end_matches("f32").trim_end_matches("f64"))
}

fn is_variant(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && is_name(text)
}
