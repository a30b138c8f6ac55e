//! Laying a kind's stack out as an outline, with the stacks that it shares taken in.

use super::held::{self, Held};
use super::{LayerOutline, Outline, StackOutline, Stacks, at, joined};
use crate::{Error, Label, Registry, Role, limits};
use serde_json::Value;

pub(super) fn read(
    stacks: &Stacks,
    kind: Label,
    registry: Option<&Registry>,
) -> Result<Outline, Error> {
    Reader { stacks, registry, sharers: &[], outline: Outline::default() }.kind(kind, 0)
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
