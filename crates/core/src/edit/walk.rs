//! Going through a value together with its schema.

use super::{Schema, SchemaType};
use crate::{Registry, Role};
use serde_json::Value;

/// One part of a value.
pub struct Found<'a> {
    /// The names and indices that lead to it.
    pub fields: &'a [String],
    /// The part, which may be changed.
    pub value: &'a mut Value,
    /// Its schema.
    pub schema: Schema<'a>,
}

/// Visits a value, and then each of its parts. It does not go into nested stacks.
pub fn walk(value: &mut Value, schema: Schema<'_>, visit: &mut dyn FnMut(Found<'_>)) {
    walk_from(&mut Vec::new(), value, schema, visit);
}

/// [`walk`] for the parameters of every layer of a stack, nested ones included.
pub fn walk_stack(stack: &mut Value, registry: &Registry, visit: &mut dyn FnMut(Found<'_>)) {
    for layer in stack.as_array_mut().into_iter().flatten() {
        let definition =
            registry.definition(Role::Behaviour, layer[0].as_str().unwrap_or_default());
        let (Ok(definition), Some(params)) = (definition, layer.get_mut(1)) else { continue };
        walk(
            params,
            Schema::new(&definition.schema),
            &mut |found| match found.schema.describes() {
                SchemaType::Stack => walk_stack(found.value, registry, visit),
                _ => visit(found),
            },
        );
    }
}

fn walk_from(
    fields: &mut Vec<String>,
    value: &mut Value,
    schema: Schema<'_>,
    visit: &mut dyn FnMut(Found<'_>),
) {
    visit(Found { fields, value, schema });
    let (schema, described) = match schema.describes() {
        SchemaType::Optional(inner) => (inner, inner.describes()),
        described => (schema, described),
    };
    let parts: Vec<(String, &mut Value)> = match value {
        Value::Object(parts) => parts.iter_mut().map(|(name, part)| (name.clone(), part)).collect(),
        Value::Array(parts) => (0..).map(|index: usize| index.to_string()).zip(parts).collect(),
        _ => return,
    };
    for (index, (name, part)) in parts.into_iter().enumerate() {
        let inner = match &described {
            SchemaType::Struct => schema.field(&name),
            SchemaType::List(item) | SchemaType::Map(item) => Some(*item),
            SchemaType::Tuple(items) => items.get(index).copied(),
            SchemaType::Enum(variants) => {
                variants.iter().find(|it| it.name == name).and_then(|it| it.data)
            }
            _ => None,
        };
        if let Some(inner) = inner {
            fields.push(name);
            walk_from(fields, part, inner, visit);
            fields.pop();
        }
    }
}
