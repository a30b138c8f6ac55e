//! The shape of a kind's stack, with every nested stack laid out in reading order.
//!
//! It is read from the parameters alone, so a recording has it without the plugins.
//! A nested layer is named by the stacks above it, as in `fight:tactics.use`, and a stack by the
//! same with nothing after the last colon.

mod held;
mod merge;
mod reader;
mod stacks;

pub(crate) use held::same_stacks;
pub use merge::merged;
pub use stacks::Stacks;

use crate::{Error, Label, Registry, edit, unknown_name};
use serde_json::Value;
use std::ops::Range;

/// Every layer and stack of one kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    pub layers: Vec<LayerOutline>,
    pub stacks: Vec<StackOutline>,
    /// The layers of the kind's own stack.
    pub top: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LayerOutline {
    pub name: Label,
    /// The behaviour's registered name.
    pub behaviour: String,
    pub params: Value,
    /// The stack that it is in, unless that is the kind's own.
    pub within: Option<usize>,
    /// The stacks that it holds.
    pub stacks: Range<usize>,
    /// Where it is written, from `kinds` on.
    pub place: Vec<String>,
    /// Where this kind's changes to it go, if it is in a shared stack.
    pub override_place: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StackOutline {
    pub name: Label,
    /// The name that it was given, if it is one of several.
    pub mode: Option<Label>,
    /// The layer that holds it.
    pub chooser: usize,
    pub layers: Vec<usize>,
    /// Its list and its place in that, within the chooser's parameters.
    pub entry: Option<(&'static str, usize)>,
}

impl LayerOutline {
    /// Where this kind's parameters for it are written, from `kinds` on.
    pub fn params_place(&self) -> Vec<String> {
        self.override_place.clone().unwrap_or_else(|| joined(&self.place, ["1"]))
    }
}

impl Outline {
    /// With no registry, any layer whose parameters have the shape of a chooser's is taken for one.
    pub fn new(stacks: &Stacks, kind: Label, registry: Option<&Registry>) -> Result<Self, Error> {
        reader::read(stacks, kind, registry)
    }

    /// The layer of this name, or the only one whose name ends so.
    pub fn layer(&self, name: &str) -> Result<usize, Error> {
        position("layer", self.layers.iter().map(|layer| layer.name.as_str()), name)
    }

    /// The same for a stack, without its last colon.
    pub fn stack(&self, name: &str) -> Result<usize, Error> {
        let names = self.stacks.iter().map(|stack| stack.name.as_str().trim_end_matches(':'));
        position("option, state or step", names, name)
    }

    /// The fields of an option, state or step.
    pub fn entry(&self, stack: usize) -> &Value {
        let StackOutline { chooser, entry, .. } = self.stacks[stack];
        entry.map_or(&Value::Null, |(list, index)| &self.layers[chooser].params[list][index])
    }

    /// Whether it takes in another kind's stack.
    pub(crate) fn shares(&self, kind: Label) -> bool {
        self.layers.iter().any(|it| it.override_place.is_some() && kind == &*it.place[1])
    }

    /// Makes the changes that a layer gives for a shared stack, to its layers or to its options.
    fn apply_overrides(&mut self, overrides: &Value) -> Result<(), Error> {
        for (name, change) in overrides.as_object().into_iter().flatten() {
            let (layer, entry) = match (self.layer(name), self.stack(name)) {
                (Ok(layer), _) => (layer, None),
                (_, Ok(stack)) => (self.stacks[stack].chooser, self.stacks[stack].entry),
                (Err(error), _) if name.contains('.') => return Err(error.within(name)),
                (_, Err(error)) => return Err(error.within(name)),
            };
            let layer = &mut self.layers[layer];
            let before = layer.params.clone();
            let part = match entry {
                Some((list, index)) => &mut layer.params[list][index],
                None => &mut layer.params,
            };
            edit::patch(part, &[], change)?;
            if !layer.stacks.is_empty() && held::names(&before) != held::names(&layer.params) {
                let message =
                    "an override cannot add, remove or rename a stack; change the shared kind";
                return Err(Error::new(message).within(name));
            }
        }
        Ok(())
    }
}

/// Whether `short` is the whole of a layer's or stack's name, or its end from a colon on.
pub fn is_called(name: &str, short: &str) -> bool {
    name.strip_suffix(short).is_some_and(|above| above.is_empty() || above.ends_with(':'))
}

pub(crate) fn position<'a>(
    noun: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Result<usize, Error> {
    if let Some(exact) = names.clone().position(|other| other == name) {
        return Ok(exact);
    }
    let alike: Vec<_> = names.clone().enumerate().filter(|it| is_called(it.1, name)).collect();
    match alike[..] {
        [(only, _)] => Ok(only),
        [(_, first), (_, second), ..] => Err(Error::new(format!(
            "more than one {noun} is called `{name}`; write its whole name, such as `{first}` or `{second}`"
        ))),
        [] => {
            let ends = names.clone().filter_map(|whole| Some(whole.rsplit_once(':')?.1));
            Err(unknown_name(noun, name, names.chain(ends)))
        }
    }
}

/// The error, said to lie within `place`.
pub(crate) fn at(place: &[String], error: Error) -> Error {
    place.iter().rev().fold(error, Error::within)
}

fn joined<const N: usize>(place: &[String], more: [&str; N]) -> Vec<String> {
    place.iter().cloned().chain(more.map(str::to_owned)).collect()
}
