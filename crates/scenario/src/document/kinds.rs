//! Kinds and their stacks.

use super::{Draft, tree};
use serde_json::{Value, json};
use tickscope_core::edit::{Found, Schema, SchemaType, walk_stack};
use tickscope_core::outline::is_called;
use tickscope_core::{Error, Label, Owner, Registry};

impl Draft<'_> {
    pub(super) fn add_kind(&mut self, name: Label, kind: &Value) -> Result<(), Error> {
        self.check_free(name)?;
        self.tree["kinds"][&*name] = kind.clone();
        Ok(())
    }

    pub(super) fn check_free(&self, name: Label) -> Result<(), Error> {
        super::agents::usable(&name)?;
        match self.tree["kinds"].get(&*name) {
            Some(_) => Err(Error::new(format!("there is already a kind named `{name}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn remove_kind(&mut self, name: Label) {
        tree::remove(&mut self.tree, &["kinds", &name]);
        let agents = self.world.frame().agents.iter().filter(|agent| agent.kind == name);
        self.freed.extend(agents.map(|agent| agent.name.clone()));
        for entry in
            tree::list(&mut self.tree, "agents").iter_mut().filter(|entry| entry["kind"] == *name)
        {
            *entry = Value::Null;
        }
        self.each_parameter(&mut |found| {
            if let (SchemaType::List(item), Value::Array(items)) =
                (found.schema.describes(), found.value)
                && item.describes() == SchemaType::Kind
            {
                items.retain(|kind| *kind != *name);
            }
        });
    }

    /// Visits what is written of the parameters of every kind and agent.
    pub(super) fn each_parameter(&mut self, visit: &mut dyn FnMut(Found<'_>)) {
        let registry = &self.base.registry;
        for stack in tree::parts(self.tree.get_mut("kinds"))
            .into_iter()
            .filter_map(|kind| kind.get_mut("stack"))
        {
            walk_stack(stack, registry, visit);
        }
        let entries = tree::parts(self.tree.get_mut("agents")).into_iter();
        for (layer, params) in
            entries.filter_map(|entry| entry.get_mut("overrides")?.as_object_mut()).flatten()
        {
            walk_layer(layer, params, registry, visit);
        }
    }

    /// Takes out of a kind's new stack the fields that only repeat a default, unless the old one wrote them too.
    pub(super) fn trim_stack(&self, kind: Label, stack: &mut Value) {
        let (registry, mut old) =
            (&self.base.registry, self.tree["kinds"][&*kind]["stack"].clone());
        let mut written = Vec::new();
        walk_stack(&mut old, registry, &mut |found| {
            let defaults = found
                .value
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(name, value)| is_default(found.schema.field(name), value));
            written.extend(defaults.map(|(name, _)| (found.schema.doc().to_owned(), name.clone())));
        });
        walk_stack(stack, registry, &mut |Found { value, schema, .. }| {
            let Some(fields) = value.as_object_mut() else { return };
            let was_written =
                |name: &str| written.iter().any(|it| (&*it.0, &*it.1) == (schema.doc(), name));
            fields
                .retain(|name, value| was_written(name) || !is_default(schema.field(name), value));
            // A list at the end can hang below the rest.
            let mut order: Vec<&str> = schema.fields().map(|(name, _)| name).collect();
            order.sort_by_key(|name| *name == "stack");
            tree::sort(value, &order);
        });
    }

    /// An agent's own values for a layer go with the layer.
    pub(super) fn drop_lost_overrides(&mut self) {
        let brain = self.world.brain();
        for (entry, spec) in
            tree::list(&mut self.tree, "agents").iter_mut().zip(&self.base.setup().agents)
        {
            let is_lost = |layer: &&String| {
                !brain.layers(Owner::Kind(spec.kind)).any(|(name, _)| is_called(&name, layer))
            };
            spec.overrides
                .keys()
                .filter(is_lost)
                .for_each(|layer| tree::remove(entry, &["overrides", layer]));
        }
    }
}

/// Visits the parameters of the layer that has this name in its stack.
pub(super) fn walk_layer(
    name: &str,
    params: &mut Value,
    registry: &Registry,
    visit: &mut dyn FnMut(Found<'_>),
) {
    let behaviour = name.rsplit(':').next().and_then(|own| own.split('#').next());
    let mut stack = json!([[behaviour, params.take()]]);
    walk_stack(&mut stack, registry, visit);
    *params = stack[0][1].take();
}

fn is_default(schema: Option<Schema<'_>>, value: &Value) -> bool {
    // A nested default has the digits of an `f64`.
    let short = |number: &Value| number.as_f64().map(|number| number as f32);
    let default = schema.and_then(Schema::default_value);
    default.is_some_and(|default| {
        default == value || (value.is_number() && short(default) == short(value))
    })
}
