//! Every kind's stack as data, kept up to date with edits.

use super::{Outline, held};
use crate::edit::{self, LayerPath, Part};
use crate::{BrainEdit, Error, Label, Owner, Setup, unknown_name};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// For each kind, a list of `[name, parameters]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stacks(BTreeMap<Label, Value>);

impl Stacks {
    /// The last part of the path whose value is a kind's whole stack.
    pub const WHOLE: &str = "stack";

    pub fn new(setup: &Setup) -> Self {
        let list =
            |kind: &crate::Kind| kind.stack.iter().map(|it| json!([it.name, it.params])).collect();
        Self(setup.kinds.iter().map(|(name, kind)| (*name, list(kind))).collect())
    }

    pub(crate) fn from_all(all: BTreeMap<Label, Value>) -> Self {
        Self(all)
    }

    pub(crate) fn all(&self) -> &BTreeMap<Label, Value> {
        &self.0
    }

    /// Gives an empty stack to each of these kinds that has none.
    pub(crate) fn declare(&mut self, kinds: &[Label]) {
        kinds.iter().for_each(|&kind| _ = self.0.entry(kind).or_insert(json!([])));
    }

    pub fn of(&self, kind: Label) -> Result<&Value, Error> {
        let kinds = self.0.keys().map(|kind| kind.as_str());
        self.0.get(&kind).ok_or_else(|| unknown_name("kind", &kind, kinds))
    }

    /// Follows an edit that a brain has accepted, if that could change the shape of a tree.
    /// Returns whether it did.
    pub fn follow(&mut self, edit: &BrainEdit) -> bool {
        if let BrainEdit::Declare { kinds, .. } = edit {
            self.declare(kinds);
        }
        let BrainEdit::Set(
            Owner::Kind(kind),
            LayerPath { layer, part: Part::Params, fields },
            value,
        ) = edit
        else {
            return false;
        };
        let Ok(outline) = Outline::new(self, *kind, None) else { return false };
        let place = match outline.layer(layer).map(|index| &outline.layers[index]) {
            // The shape of a shared stack is changed only in its own kind.
            Ok(layer) if layer.override_place.is_some() => return false,
            Ok(layer) if fields.first().is_none_or(|name| held::is_shape(name)) => {
                layer.params_place()
            }
            Err(_) if *layer == Self::WHOLE => Self::whole_place(*kind),
            _ => return false,
        };
        self.set(&place, fields, value).is_ok()
    }

    pub(crate) fn whole_place(kind: Label) -> Vec<String> {
        super::joined(&[], ["kinds", &kind, Self::WHOLE])
    }

    /// Patches what is at `place`, which starts `kinds`, a kind, `stack`. Missing fields are added.
    pub(crate) fn set(
        &mut self,
        place: &[String],
        fields: &[String],
        value: &Value,
    ) -> Result<(), Error> {
        let mut node =
            self.0.get_mut(&*place[1]).ok_or_else(|| Error::new("there is no such kind"))?;
        for name in place[3..].iter().chain(fields) {
            if node.is_null() {
                *node = json!({});
            }
            if let Value::Object(object) = node {
                object.entry(name).or_insert(Value::Null);
            }
            node = edit::field(node, std::slice::from_ref(name))?;
        }
        match fields {
            [] => edit::patch(node, &[], value)?,
            _ => *node = value.clone(),
        }
        Ok(())
    }
}
