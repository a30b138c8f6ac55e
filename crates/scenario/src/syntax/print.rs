//! Values as one line of RON.

use serde_json::{Map, Value};

/// Words that RON takes for something other than a name.
const RESERVED: [&str; 6] = ["None", "Some", "true", "false", "inf", "NaN"];

/// The fields of a scenario that hold a user's own keys, and those that hold a user's own text.
const MAPS: [&str; 4] = ["kinds", "teams", "props", "overrides"];
const TEXTS: [&str; 11] =
    ["name", "about", "kind", "team", "target", "path", "remove", "what", "source", ITEM, ENTRY];
/// Stand for the key of an item of a list, and of an entry of a map.
pub(super) const ITEM: &str = "[]";
pub(super) const ENTRY: &str = "{}";

/// A value as one line of RON, which [`crate::parse_value`] reads back unchanged.
pub fn to_ron(value: &Value) -> String {
    print(value, None)
}

/// The same for the value of the field `key` of a scenario, so that no user's text is written as a variant.
pub(crate) fn line(value: &Value, key: &str) -> String {
    print(value, Some(key))
}

fn print(value: &Value, key: Option<&str>) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::String(name) if is_variant(name) && !key.is_some_and(|key| TEXTS.contains(&key)) => {
            name.clone()
        }
        Value::String(text) => quoted(text),
        Value::Array(items) if is_tuple(items) => format!("({})", joined(items.iter().map(to_ron))),
        _ if let Some((name, params)) = layer(value) => {
            format!("({}, {})", quoted(name), print(params, key.and(Some(""))))
        }
        Value::Array(items) => {
            format!("[{}]", joined(items.iter().map(|item| print(item, key.and(Some(ITEM))))))
        }
        Value::Object(fields) => object(value, fields, key),
    }
}

/// The name and parameters of `("name", (..))`.
pub(super) fn layer(value: &Value) -> Option<(&str, &Value)> {
    match &value.as_array()?[..] {
        [Value::String(name), params @ Value::Object(_)] => Some((name, params)),
        _ => None,
    }
}

/// The name and contents of `Name(..)`.
pub(crate) fn variant(value: &Value) -> Option<(&str, &Value)> {
    let (name, contents) = value.as_object().filter(|it| it.len() == 1)?.iter().next()?;
    is_variant(name).then_some((name, contents))
}

/// Whether an object is written in braces, with its keys in quotes.
pub(super) fn is_map(fields: &Map<String, Value>, key: &str) -> bool {
    MAPS.contains(&key) || !fields.keys().all(|name| is_name(name))
}

/// A variant's name before its contents, which need brackets unless they have some.
pub(super) fn named(name: &str, contents: String) -> String {
    if contents.starts_with('(') {
        format!("{name}{contents}")
    } else {
        format!("{name}({contents})")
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

fn object(value: &Value, fields: &Map<String, Value>, key: Option<&str>) -> String {
    if is_map(fields, key.unwrap_or_default()) {
        let entry = |(name, value): (&String, _)| {
            format!("{}: {}", quoted(name), print(value, key.and(Some(ENTRY))))
        };
        return format!("{{{}}}", joined(fields.iter().map(entry)));
    }
    if let Some((name, contents)) = variant(value) {
        return named(name, print(contents, key.and(Some(ITEM))));
    }
    let field =
        |(name, value): (&String, _)| format!("{name}: {}", print(value, key.and(Some(name))));
    format!("({})", joined(fields.iter().map(field)))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

/// A point or a colour.
pub(super) fn is_tuple(items: &[Value]) -> bool {
    (2..=4).contains(&items.len()) && items.iter().all(Value::is_number)
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !RESERVED.contains(&text.trim_end_matches("f32").trim_end_matches("f64"))
}

fn is_variant(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && is_name(text)
}
