//! The shape of a kind's stack, with every nested stack laid out in reading order.
//!
//! It is read from the parameters alone, so a recording has it without the plugins.
//! A nested layer is named by the stacks above it, as in `fight:tactics.use`, and a stack by the
//! same with nothing after the last colon.

mod held;
mod stacks;

pub(crate) use held::same_stacks;
pub use stacks::Stacks;

use crate::{Error, Label, Registry, Role, edit, limits, unknown_name};
use held::Held;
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
        Reader { stacks, registry, sharers: &[], outline: Self::default() }.kind(kind, 0)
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

/// `name`, with `#2` for its second use among `used`.
fn numbered(name: &str, used: &mut Vec<String>) -> String {
    used.push(name.to_owned());
    match used.iter().filter(|other| *other == name).count() {
        1 => name.to_owned(),
        count => format!("{name}#{count}"),
    }
}

struct Reader<'a> {
    stacks: &'a Stacks,
    registry: Option<&'a Registry>,
    /// The kinds that lead to this one by sharing it, outermost first.
    sharers: &'a [Label],
    outline: Outline,
}

impl Reader<'_> {
    fn kind(mut self, kind: Label, depth: usize) -> Result<Outline, Error> {
        let sharers = [self.sharers, &[kind]].concat();
        let (list, outline) = (self.stacks.of(kind)?, std::mem::take(&mut self.outline));
        let mut reader = Reader { sharers: &sharers, outline, ..self };
        let place = joined(&[], ["kinds", &kind, "stack"]);
        reader.outline.top = reader.stack(list, &place, None, depth)?;
        Ok(reader.outline)
    }

    fn stack(
        &mut self,
        list: &Value,
        place: &[String],
        within: Option<usize>,
        depth: usize,
    ) -> Result<Vec<usize>, Error> {
        let specs = held::layers(list).map_err(|error| at(place, error))?;
        let above = within.map_or("", |stack| self.outline.stacks[stack].name.as_str());
        let (mut layers, mut behaviours, mut stack_names) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (behaviour, params)) in specs.into_iter().enumerate() {
            let (layer, place) = (self.outline.layers.len(), joined(place, [&index.to_string()]));
            let params_place = joined(&place, ["1"]);
            let held = self.held(behaviour, params).map_err(|error| at(&params_place, error))?;
            let first = self.outline.stacks.len();
            self.outline.layers.push(LayerOutline {
                name: Label::intern(&format!("{above}{}", numbered(behaviour, &mut behaviours))),
                behaviour: behaviour.to_owned(),
                params: params.clone(),
                within,
                stacks: first..first + held.len(),
                place,
                override_place: None,
            });
            self.outline.stacks.extend(held.iter().map(|held| {
                let name = numbered(held.name(behaviour), &mut stack_names);
                StackOutline {
                    name: Label::intern(&format!("{above}{name}:")),
                    mode: held.entry().map(|_| Label::intern(held.name(behaviour))),
                    chooser: layer,
                    layers: Vec::new(),
                    entry: held.entry(),
                }
            }));
            for (stack, held) in (first..).zip(&held) {
                self.outline.stacks[stack].layers =
                    self.inner(held, &params_place, stack, depth)?;
            }
            self.check_size().map_err(|error| at(&params_place, error))?;
            layers.push(layer);
        }
        Ok(layers)
    }

    fn held<'v>(&self, behaviour: &str, params: &'v Value) -> Result<Vec<Held<'v>>, Error> {
        match self.registry.map(|registry| registry.definition(Role::Behaviour, behaviour)) {
            Some(Ok(definition)) if definition.is_chooser() => held::stacks(params),
            Some(_) => Ok(Vec::new()),
            None => Ok(held::stacks(params).unwrap_or_default()),
        }
    }

    fn inner(
        &mut self,
        held: &Held<'_>,
        params_place: &[String],
        stack: usize,
        depth: usize,
    ) -> Result<Vec<usize>, Error> {
        if depth == limits::DEPTH {
            let message = format!("stacks nest past the limit of {} deep", limits::DEPTH);
            return Err(at(params_place, Error::new(message)));
        }
        let (list, place) = match *held {
            Held::Only(list) => (list, joined(params_place, ["stack"])),
            Held::Named { list, index, stack, .. } => {
                (stack, joined(params_place, [list, &index.to_string(), "stack"]))
            }
            Held::Shared { kind, overrides } => {
                let kind =
                    self.shareable(kind).map_err(|it| at(params_place, it.within("stack_of")))?;
                let mut shared =
                    Reader { outline: Outline::default(), ..*self }.kind(kind, depth + 1)?;
                let place = joined(params_place, ["overrides"]);
                shared.apply_overrides(overrides).map_err(|error| at(&place, error))?;
                return Ok(self.take_in(shared, stack, &place));
            }
        };
        self.stack(list, &place, Some(stack), depth + 1)
    }

    fn shareable(&self, kind: &str) -> Result<Label, Error> {
        let kind = Label::intern(kind);
        self.stacks.of(kind)?;
        let Some(start) = self.sharers.iter().position(|sharer| *sharer == kind) else {
            return Ok(kind);
        };
        let ring: Vec<_> = self.sharers[start..].iter().map(|it| it.as_str()).collect();
        Err(Error::new(format!(
            "the stack of `{kind}` holds itself ({} -> {kind}); move what they share to a kind of its own",
            ring.join(" -> ")
        )))
    }

    /// Adds the whole of another kind's outline as the layers of `stack`.
    fn take_in(&mut self, shared: Outline, stack: usize, overrides: &[String]) -> Vec<usize> {
        let Outline { layers, stacks, .. } = &mut self.outline;
        let (first_layer, first_stack, above) = (layers.len(), stacks.len(), stacks[stack].name);
        let moved = |inner: Vec<usize>| inner.into_iter().map(|it| it + first_layer).collect();
        layers.extend(shared.layers.into_iter().map(|layer| LayerOutline {
            name: Label::intern(&format!("{above}{}", layer.name)),
            within: Some(layer.within.map_or(stack, |inner| inner + first_stack)),
            stacks: layer.stacks.start + first_stack..layer.stacks.end + first_stack,
            override_place: Some(joined(overrides, [&layer.name])),
            ..layer
        }));
        stacks.extend(shared.stacks.into_iter().map(|inner| StackOutline {
            name: Label::intern(&format!("{above}{}", inner.name)),
            chooser: inner.chooser + first_layer,
            layers: moved(inner.layers),
            ..inner
        }));
        moved(shared.top)
    }

    fn check_size(&self) -> Result<(), Error> {
        match self.outline.layers.len() + self.outline.stacks.len() <= limits::TREE {
            true => Ok(()),
            false => Err(Error::new(format!(
                "one kind's layers and nested stacks are past the limit of {} in all",
                limits::TREE
            ))),
        }
    }
}
