//! Holds a value to its schema, since serde enforces neither ranges nor unknown fields.

use crate::{Error, Label, unknown_name};
use serde_json::{Map, Value};

/// Checks types, ranges, lengths, names of fields and variants, and that each
/// [`crate::KindName`] is among `kinds`. The schema comes from [`super::schema_of`].
pub(crate) fn validate(value: &Value, schema: &Value, kinds: &[Label]) -> Result<(), Error> {
    if let Some(options) = schema.get("oneOf").or(schema.get("anyOf")).and_then(Value::as_array) {
        any_option(value, options, kinds)?;
    }
    if !has_type(value, schema) {
        return Err(Error::new(format!("expected {}, found {}", expected(schema), found(value))));
    }
    match value {
        Value::Number(number) => in_range(number.as_f64().unwrap_or_default(), schema),
        Value::String(text) => known_text(text, schema, kinds),
        Value::Array(items) => each_item(items, schema, kinds),
        Value::Object(fields) => each_field(fields, schema, kinds),
        Value::Null | Value::Bool(_) => Ok(()),
    }
}

fn types(schema: &Value) -> Vec<&str> {
    match &schema["type"] {
        Value::Array(names) => names.iter().filter_map(Value::as_str).collect(),
        name => name.as_str().into_iter().collect(),
    }
}

fn has_type(value: &Value, schema: &Value) -> bool {
    let types = types(schema);
    let fits = |name: &&str| match *name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    types.is_empty() || types.iter().any(fits)
}

fn expected(schema: &Value) -> String {
    let word = |name| match name {
        "null" => "None",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a name or text",
        "array" => "a list or tuple",
        _ => "named fields",
    };
    types(schema).into_iter().map(word).collect::<Vec<_>>().join(" or ")
}

fn found(value: &Value) -> String {
    match value {
        Value::Null => "None".to_owned(),
        Value::Array(_) => "a list or tuple".to_owned(),
        Value::Object(fields) => match fields.keys().next() {
            Some(name) => format!("the field `{name}`"),
            None => "`()`".to_owned(),
        },
        other => other.to_string(),
    }
}

/// The names of the enum variants that a schema allows.
fn variants(schema: &Value) -> Vec<&str> {
    let listed = schema["enum"].as_array().into_iter().flatten().chain(schema.get("const"));
    let with_data =
        schema["required"].as_array().filter(|_| schema["additionalProperties"] == false);
    listed.chain(with_data.into_iter().flatten()).filter_map(Value::as_str).collect()
}

fn any_option(value: &Value, options: &[Value], kinds: &[Label]) -> Result<(), Error> {
    let mut errors = Vec::new();
    for option in options {
        match validate(value, option, kinds) {
            Ok(()) => return Ok(()),
            Err(error) => errors.push((option, error)),
        }
    }
    let names: Vec<&str> = options.iter().flat_map(variants).collect();
    let name = value.as_str().or_else(|| value.as_object()?.keys().next().map(String::as_str));
    if !names.is_empty() {
        match name {
            Some(name) if names.contains(&name) => {
                errors.retain(|(option, _)| variants(option).contains(&name))
            }
            Some(name) => return Err(unknown_name("choice", name, names)),
            None => {
                return Err(Error::new(format!(
                    "expected one of {}, found {}",
                    names.join(", "),
                    found(value)
                )));
            }
        }
    }
    errors.into_iter().next().map_or(Ok(()), |(_, error)| Err(error))
}

fn in_range(number: f64, schema: &Value) -> Result<(), Error> {
    if schema["format"] == "float" && (number as f32).is_infinite() {
        return Err(Error::new(format!("{number:e} is too large for a 32-bit number")));
    }
    // Limits and values alike may have been rounded to `f32` on their way here.
    let rounded =
        |number: f64| if schema["format"] == "float" { f64::from(number as f32) } else { number };
    type Comparison = fn(&f64, &f64) -> bool;
    let bounds: [(_, _, Comparison); 4] = [
        ("minimum", "at least", f64::ge),
        ("maximum", "at most", f64::le),
        ("exclusiveMinimum", "above", f64::gt),
        ("exclusiveMaximum", "below", f64::lt),
    ];
    for (key, words, holds) in bounds {
        if let Some(bound) = schema[key].as_f64()
            && !holds(&rounded(number), &rounded(bound))
        {
            return Err(Error::new(format!(
                "{number} is out of range; it must be {words} {bound}"
            )));
        }
    }
    Ok(())
}

fn known_text(text: &str, schema: &Value, kinds: &[Label]) -> Result<(), Error> {
    let names = variants(schema);
    if !names.is_empty() && !names.contains(&text) {
        return Err(unknown_name("choice", text, names));
    }
    if schema["format"] == "kind" && !kinds.iter().any(|kind| *kind == text) {
        return Err(unknown_name("kind", text, kinds.iter().map(|kind| kind.as_str())));
    }
    Ok(())
}

fn each_item(items: &[Value], schema: &Value, kinds: &[Label]) -> Result<(), Error> {
    let count = items.len() as u64;
    let (fewest, most) =
        (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64().unwrap_or(u64::MAX));
    if count < fewest || count > most {
        let wanted = match () {
            () if fewest == most => most.to_string(),
            () if count < fewest => format!("at least {fewest}"),
            () => format!("at most {most}"),
        };
        return Err(Error::new(format!("expected {wanted} values, found {count}")));
    }
    items.iter().enumerate().try_for_each(|(index, item)| {
        let schema = schema["prefixItems"].get(index).unwrap_or(&schema["items"]);
        validate(item, schema, kinds).map_err(|error| error.within(index))
    })
}

fn each_field(fields: &Map<String, Value>, schema: &Value, kinds: &[Label]) -> Result<(), Error> {
    let none = Map::new();
    let known = schema["properties"].as_object().unwrap_or(&none);
    let is_map = schema.get("patternProperties").is_some()
        || schema.get("additionalProperties").is_some_and(|rest| *rest != false);
    let is_struct = types(schema).contains(&"object") && !is_map;
    fields.iter().try_for_each(|(name, value)| {
        let checked = match known.get(name) {
            Some(schema) => validate(value, schema, kinds),
            None if is_struct => Err(unknown_name("field", name, known.keys())),
            None => validate(value, &schema["additionalProperties"], kinds),
        };
        checked.map_err(|error| error.within(name))
    })
}
