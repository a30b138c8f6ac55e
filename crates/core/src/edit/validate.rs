//! Holds a value to its schema, since serde enforces neither ranges nor unknown fields.

use super::{Bound, Schema};
use crate::{Error, Label, unknown_name};
use serde_json::{Map, Value};

/// Checks types, ranges, lengths, names of fields and variants, and that each
/// [`crate::KindName`] is among `kinds`. The schema comes from [`super::schema_of`].
pub(crate) fn validate(value: &Value, schema: &Value, kinds: &[Label]) -> Result<(), Error> {
    check(value, Schema::new(schema), kinds)
}

fn check(value: &Value, schema: Schema<'_>, kinds: &[Label]) -> Result<(), Error> {
    if let Some(options) = schema.options() {
        any_option(value, &options.collect::<Vec<_>>(), kinds)?;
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

fn has_type(value: &Value, schema: Schema<'_>) -> bool {
    let fits = |name: &str| match name {
        "null" => value.is_null(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "string" => value.is_string(),
        "array" => value.is_array(),
        _ => value.is_object(),
    };
    schema.json_types().next().is_none() || schema.json_types().any(fits)
}

fn expected(schema: Schema<'_>) -> String {
    let word = |name| match name {
        "null" => "None",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a name or text",
        "array" => "a list or tuple",
        _ => "named fields",
    };
    schema.json_types().map(word).collect::<Vec<_>>().join(" or ")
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

fn variants(schema: Schema<'_>) -> Vec<&str> {
    schema.own_variants("").into_iter().map(|variant| variant.name).collect()
}

fn any_option(value: &Value, options: &[Schema<'_>], kinds: &[Label]) -> Result<(), Error> {
    let mut errors = Vec::new();
    for &option in options {
        match check(value, option, kinds) {
            Ok(()) => return Ok(()),
            Err(error) => errors.push((option, error)),
        }
    }
    let names: Vec<&str> = options.iter().copied().flat_map(variants).collect();
    let name = value.as_str().or_else(|| value.as_object()?.keys().next().map(String::as_str));
    if !names.is_empty() {
        match name {
            Some(name) if names.contains(&name) => {
                errors.retain(|(option, _)| variants(*option).contains(&name))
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

fn in_range(number: f64, schema: Schema<'_>) -> Result<(), Error> {
    let is_single = schema.format() == "float";
    if is_single && (number as f32).is_infinite() {
        return Err(Error::new(format!("{number:e} is too large for a 32-bit number")));
    }
    // Limits and values alike may have been rounded to `f32` on their way here.
    let rounded = |number: f64| if is_single { f64::from(number as f32) } else { number };
    let ends = [(1.0, ["at least", "above"]), (-1.0, ["at most", "below"])];
    for (bound, (inwards, words)) in schema.bounds().into_iter().zip(ends) {
        let Some(Bound { number: bound, is_exclusive }) = bound else { continue };
        let inside_by = (rounded(number) - rounded(bound)) * inwards;
        if inside_by < 0.0 || (is_exclusive && inside_by == 0.0) {
            let words = words[usize::from(is_exclusive)];
            return Err(Error::new(format!(
                "{number} is out of range; it must be {words} {bound}"
            )));
        }
    }
    Ok(())
}

fn known_text(text: &str, schema: Schema<'_>, kinds: &[Label]) -> Result<(), Error> {
    let names = variants(schema);
    if !names.is_empty() && !names.contains(&text) {
        return Err(unknown_name("choice", text, names));
    }
    if schema.format() == "kind" && !kinds.iter().any(|kind| *kind == text) {
        return Err(unknown_name("kind", text, kinds.iter().map(|kind| kind.as_str())));
    }
    Ok(())
}

fn each_item(items: &[Value], schema: Schema<'_>, kinds: &[Label]) -> Result<(), Error> {
    let count = items.len() as u64;
    let (fewest, most) = schema.lengths();
    if count < fewest || count > most {
        let wanted = match () {
            () if fewest == most => most.to_string(),
            () if count < fewest => format!("at least {fewest}"),
            () => format!("at most {most}"),
        };
        return Err(Error::new(format!("expected {wanted} values, found {count}")));
    }
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(item, schema.item(index), kinds).map_err(|error| error.within(index))
    })
}

fn each_field(
    fields: &Map<String, Value>,
    schema: Schema<'_>,
    kinds: &[Label],
) -> Result<(), Error> {
    let is_struct = schema.json_types().any(|name| name == "object");
    fields.iter().try_for_each(|(name, value)| {
        let checked = match schema.field(name).or(schema.map_values()) {
            Some(schema) => check(value, schema, kinds),
            None if is_struct => Err(unknown_name("field", name, schema.fields().map(|it| it.0))),
            None => Ok(()),
        };
        checked.map_err(|error| error.within(name))
    })
}
