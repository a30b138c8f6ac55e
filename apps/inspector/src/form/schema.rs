//! Reads a JSON schema as the widget that it calls for.

use serde_json::{Map, Value, json};

/// What a schema describes.
#[derive(Debug, PartialEq)]
pub(super) enum Shape<'a> {
    /// This, or nothing.
    Optional(Value),
    Flag,
    Number(Bounds),
    /// An agent's id.
    Agent,
    /// An agent's name.
    AgentName,
    Kind,
    Text,
    Enum(Vec<Variant<'a>>),
    /// Two or three numbers, shown on one line.
    Point(Vec<&'a Value>),
    Tuple(Vec<&'a Value>),
    List(&'a Value),
    Struct(&'a Map<String, Value>),
    /// Any keys, with values of this schema.
    Map(&'a Value),
    /// Nothing that can be edited, such as `()`.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    pub(super) whole: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Variant<'a> {
    pub(super) name: &'a str,
    pub(super) doc: &'a str,
    pub(super) data: Option<&'a Value>,
}

impl<'a> Shape<'a> {
    pub(super) fn of(schema: &'a Value) -> Self {
        if let Some(inner) = without_null(schema) {
            return Self::Optional(inner);
        }
        let variants = variants(schema);
        if !variants.is_empty() {
            return Self::Enum(variants);
        }
        match (schema["type"].as_str(), schema["format"].as_str()) {
            (Some("integer"), Some("agent")) => Self::Agent,
            (Some("string"), Some("agent")) => Self::AgentName,
            (Some("string"), Some("kind")) => Self::Kind,
            (Some("string"), _) => Self::Text,
            (Some("boolean"), _) => Self::Flag,
            (Some("integer" | "number"), _) => Self::Number(Bounds::of(schema)),
            (Some("array"), _) => Self::of_array(schema),
            (Some("object"), _) => Self::of_object(schema),
            _ => Self::Opaque,
        }
    }

    fn of_array(schema: &'a Value) -> Self {
        let length = schema["minItems"].as_u64().filter(|&length| schema["maxItems"] == length);
        let items: Vec<&Value> = match (schema["prefixItems"].as_array(), length) {
            (Some(items), _) => items.iter().collect(),
            (None, Some(length)) => vec![&schema["items"]; length as usize],
            (None, None) => return Self::List(&schema["items"]),
        };
        let numbers = items.iter().all(|item| matches!(Shape::of(item), Shape::Number(_)));
        if numbers && matches!(items.len(), 2 | 3) {
            Self::Point(items)
        } else {
            Self::Tuple(items)
        }
    }

    fn of_object(schema: &'a Value) -> Self {
        let patterned = schema["patternProperties"].as_object().and_then(|all| all.values().next());
        let rest = schema.get("additionalProperties").filter(|rest| rest.is_object());
        match (schema["properties"].as_object(), patterned.or(rest)) {
            (Some(fields), _) => Self::Struct(fields),
            (None, Some(values)) => Self::Map(values),
            (None, None) => Self::Opaque,
        }
    }
}

impl Bounds {
    pub(super) fn of(schema: &Value) -> Self {
        let bound = |key: &str, or: &str| schema[key].as_f64().or(schema[or].as_f64());
        Self {
            min: bound("minimum", "exclusiveMinimum"),
            max: bound("maximum", "exclusiveMaximum"),
            whole: schema["type"] == "integer",
        }
    }

    pub(super) fn clamp(self, number: f64) -> f64 {
        number.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX))
    }

    /// The number as JSON, with no more digits than an `f32` holds.
    pub(super) fn value(self, number: f64) -> Value {
        if self.whole {
            json!(number.round() as i64)
        } else {
            tickscope_core::edit::to_json(&(number as f32))
        }
    }
}

impl Variant<'_> {
    /// This variant with blank data.
    pub(super) fn blank(&self, names: &super::Names<'_>) -> Value {
        self.data.map_or_else(|| json!(self.name), |data| json!({ self.name: blank(data, names) }))
    }
}

/// The schema of `T`, if this is the schema of `Option<T>`.
fn without_null(schema: &Value) -> Option<Value> {
    if let Some([some, none]) = schema["anyOf"].as_array().map(Vec::as_slice)
        && none["type"] == "null"
    {
        return Some(some.clone());
    }
    let types = schema["type"].as_array().filter(|types| types.contains(&json!("null")))?;
    let mut inner = schema.clone();
    inner["type"] = types.iter().find(|name| *name != "null")?.clone();
    Some(inner)
}

fn variants(schema: &Value) -> Vec<Variant<'_>> {
    let options = schema["oneOf"].as_array();
    let mut found = Vec::new();
    for option in options.map_or(std::slice::from_ref(schema), Vec::as_slice) {
        let doc = option["description"].as_str().filter(|_| options.is_some()).unwrap_or_default();
        let plain = option["enum"].as_array().into_iter().flatten().chain(option.get("const"));
        found.extend(plain.filter_map(Value::as_str).map(|name| Variant { name, doc, data: None }));
        let with_data = option["properties"].as_object().filter(|_| options.is_some());
        if let Some((name, data)) = with_data.and_then(|fields| fields.iter().next()) {
            found.push(Variant { name, doc, data: Some(data) });
        }
    }
    found
}

/// A value that fits the schema: for a new item of a list, or an option that is switched on.
pub(super) fn blank(schema: &Value, names: &super::Names<'_>) -> Value {
    if let Some(default) = schema.get("default").filter(|default| !default.is_null()) {
        return default.clone();
    }
    match Shape::of(schema) {
        Shape::Optional(_) | Shape::Opaque => Value::Null,
        Shape::Flag => json!(false),
        // Zero is seldom a useful limit, radius or time.
        Shape::Number(bounds) => bounds.value(bounds.clamp(f64::from(bounds.max.is_some()))),
        Shape::Agent => json!(names.agents.first().map_or(0, |agent| agent.id.0)),
        Shape::AgentName => json!(names.agents.first().map_or("", |agent| &agent.name)),
        Shape::Kind => json!(names.kinds.first().copied().unwrap_or_default()),
        Shape::Text => json!(""),
        Shape::Enum(variants) => variants[0].blank(names),
        Shape::Point(items) | Shape::Tuple(items) => {
            items.into_iter().map(|item| blank(item, names)).collect()
        }
        Shape::List(item) => {
            (0..schema["minItems"].as_u64().unwrap_or(0)).map(|_| blank(item, names)).collect()
        }
        Shape::Struct(fields) => {
            fields.iter().map(|(name, field)| (name.clone(), blank(field, names))).collect()
        }
        Shape::Map(_) => json!({}),
    }
}
