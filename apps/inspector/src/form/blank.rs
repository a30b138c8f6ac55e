//! A value to start from: for a new item of a list, or an option that is switched on.

use super::Names;
use super::number::Bounds;
use serde_json::{Value, json};
use tickscope_core::edit::{Schema, SchemaType, Variant};

/// A value that fits the schema.
pub(crate) fn blank(schema: Schema<'_>, names: &Names<'_>) -> Value {
    if let ("option", Some(first)) = (schema.format(), names.options.first()) {
        return json!(first);
    }
    if let Some(default) = schema.default_value().filter(|default| !default.is_null()) {
        return default.clone();
    }
    match schema.describes() {
        SchemaType::Optional(_) | SchemaType::Opaque => Value::Null,
        SchemaType::Flag => json!(false),
        SchemaType::Number => {
            // Zero is seldom a useful limit, radius or time.
            let bounds = Bounds::of(schema);
            bounds.value(bounds.clamp(f64::from(bounds.max.is_some())))
        }
        SchemaType::Agent => json!(names.tick.frame.agents.first().map_or(0, |agent| agent.id.0)),
        SchemaType::AgentName => {
            json!(names.tick.frame.agents.first().map_or("", |agent| &agent.name))
        }
        SchemaType::Kind => json!(names.setup.kinds.keys().next().copied().unwrap_or_default()),
        SchemaType::Text => json!(""),
        SchemaType::Enum(variants) => blank_variant(&variants[0], names),
        SchemaType::Point(items) | SchemaType::Tuple(items) => {
            items.into_iter().map(|item| blank(item, names)).collect()
        }
        SchemaType::List(item) => (0..schema.lengths().0).map(|_| blank(item, names)).collect(),
        SchemaType::Struct => {
            schema.fields().map(|(name, field)| (name, blank(field, names))).collect()
        }
        SchemaType::Stack => json!([]),
        SchemaType::Map(_) => json!({}),
    }
}

/// This variant with blank data.
pub(super) fn blank_variant(&Variant { name, data, .. }: &Variant<'_>, names: &Names<'_>) -> Value {
    data.map_or_else(|| json!(name), |data| json!({ name: blank(data, names) }))
}
