//! Editing any struct by path: serialise, patch, check against the schema, deserialise, swap.
//!
//! JSON values are used at this edge only; the simulation never reads one.

mod path;
mod schema;
mod validate;
mod walk;

pub use path::{AgentField, LayerPath, Part, Path};
#[doc(hidden)]
pub use schema::{Bound, Schema, SchemaType, Variant};
pub(crate) use validate::validate;
#[doc(hidden)]
pub use walk::{Found, walk, walk_stack};

use crate::{Body, Error, unknown_name};
use glam::Vec2;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use std::sync::LazyLock;

/// A value as JSON. An `f32` gets its shortest decimal, so 0.3 stays 0.3.
pub fn to_json(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

/// A value from JSON. The error's place leads to the field at fault.
pub fn read<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let name = |segment: &serde_path_to_error::Segment| match segment {
            serde_path_to_error::Segment::Seq { index } => index.to_string(),
            other => other.to_string(),
        };
        error
            .path()
            .iter()
            .map(name)
            .rev()
            .fold(Error::new(error.inner().to_string()), Error::within)
    })
}

pub(crate) fn point(value: &Value) -> Result<Vec2, Error> {
    let bare = value.get("Vec2").unwrap_or(value);
    read(bare).map_err(|_| Error::new(format!("expected (x, y), found {value}")))
}

/// Makes each `Vec2(x, y)` within a value into `(x, y)`.
pub(crate) fn drop_vector_names(value: &mut Value) {
    let is_vector = |name: &str| ["Vec2", "Vec3", "IVec2"].contains(&name);
    match value {
        Value::Object(fields) if fields.len() == 1 && fields.keys().all(|name| is_vector(name)) => {
            *value = fields.values_mut().next().map(Value::take).unwrap_or_default();
        }
        Value::Object(fields) => fields.values_mut().for_each(drop_vector_names),
        Value::Array(items) => items.iter_mut().for_each(drop_vector_names),
        _ => {}
    }
}

/// The JSON schema of `T` with nothing behind a `$ref`, and each field's default filled in.
pub(crate) fn schema_of<T: JsonSchema + Serialize + Default>() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    let defaults = to_json(&T::default());
    if let Some(fields) = schema.get_mut("properties").and_then(Value::as_object_mut) {
        for (name, field) in fields {
            if let (Some(field), Some(default)) = (field.as_object_mut(), defaults.get(name)) {
                field.insert("default".to_owned(), default.clone());
            }
        }
        // Whatever is left out keeps its default.
        schema.as_object_mut().map(|schema| schema.shift_remove("required"));
    }
    schema
}

/// The fields of a body as a JSON object, and their schema.
pub fn body_fields(body: &Body) -> (Value, &'static Value) {
    static DISC: LazyLock<Value> = LazyLock::new(schema_of::<crate::Disc>);
    static BALL: LazyLock<Value> = LazyLock::new(schema_of::<crate::Ball>);
    static CAR: LazyLock<Value> = LazyLock::new(schema_of::<crate::Car>);
    match body {
        Body::Disc(disc) => (to_json(disc), &DISC),
        Body::Ball(ball) => (to_json(ball), &BALL),
        Body::Car(car) => (to_json(car), &CAR),
    }
}

/// The value at `fields` within a body.
#[doc(hidden)]
pub fn body_field(body: &Body, fields: &[String]) -> Result<Value, Error> {
    field(&mut body_fields(body).0, fields).map(Value::take)
}

/// `body` with the value at `fields` replaced. With no fields, an object changes those that it names.
/// It may be wrapped in the body's own name, as in `Disc(radius: 0.2)`.
pub fn patched_body(body: &Body, fields: &[String], value: &Value) -> Result<Body, Error> {
    let (mut json, schema) = body_fields(body);
    let value = if fields.is_empty() { without_name(body, value)? } else { value };
    patch(&mut json, fields, value)?;
    validate(&json, schema, &[])?;
    match body {
        Body::Disc(_) => read(&json).map(Body::Disc),
        Body::Ball(_) => read(&json).map(Body::Ball),
        Body::Car(_) => read(&json).map(Body::Car),
    }
}

/// The fields within `Disc(..)` and the like, which must name the kind of body that `body` is.
fn without_name<'a>(body: &Body, value: &'a Value) -> Result<&'a Value, Error> {
    let only_entry = value.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
    match only_entry {
        Some((name, fields)) if name == body.name() => Ok(fields),
        Some((name, _)) if name.starts_with(char::is_uppercase) => Err(Error::new(format!(
            "the kind of body cannot change from {} to {name}; use a kind with that body",
            body.name()
        ))),
        _ => Ok(value),
    }
}

/// The value that `fields` lead to within `root`.
pub fn field<'a>(root: &'a mut Value, fields: &[String]) -> Result<&'a mut Value, Error> {
    let Some((name, rest)) = fields.split_first() else { return Ok(root) };
    let child = match root {
        Value::Object(object) if !object.contains_key(name) => {
            Err(unknown_name("field", name, object.keys()))
        }
        Value::Object(object) => Ok(&mut object[name]),
        Value::Array(items) => {
            let refusal =
                Error::new(format!("expected an index below {}, found `{name}`", items.len()));
            name.parse().ok().and_then(|index: usize| items.get_mut(index)).ok_or(refusal)
        }
        other => Err(Error::new(format!("the value {other} has no field `{name}`"))),
    };
    child.and_then(|child| field(child, rest)).map_err(|error| error.within(name))
}

/// Replaces the value at `fields`. With no fields, an object changes only those that it names.
pub(crate) fn patch(root: &mut Value, fields: &[String], value: &Value) -> Result<(), Error> {
    if fields.is_empty() {
        merge(root, value);
    } else {
        *field(root, fields)? = value.clone();
    }
    Ok(())
}

fn merge(old: &mut Value, new: &Value) {
    // An enum with data is an object too, but one variant replaces another.
    let is_variant = |name: &String| name.starts_with(char::is_uppercase);
    match (old, new) {
        (Value::Object(old), Value::Object(new))
            if !new.keys().any(|name| is_variant(name) && !old.contains_key(name)) =>
        {
            for (name, value) in new {
                merge(old.entry(name).or_insert(Value::Null), value);
            }
        }
        // RON's `()` is both an empty struct and the unit value.
        (Value::Null, Value::Object(new)) if new.is_empty() => {}
        (old, new) => *old = new.clone(),
    }
}
