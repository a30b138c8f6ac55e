//! The names that a setup declares, against which a layer's parameters are checked on loading.

use crate::brain::layer::Layer;
use crate::edit::{AgentField, Path};
use crate::outline::{Outline, StackOutline};
use crate::{AgentSpec, Command, Error, Label, Name, Setup, unknown_name};
use serde_json::Value;
use std::collections::BTreeSet;

/// What a layer's parameters may name.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub(crate) names: &'a Names,
    /// The layers before this one in reading order. A shared stack does not know its own.
    pub(crate) earlier: Option<(&'a Outline, &'a [Layer])>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    kinds: Vec<Label>,
    props: BTreeSet<String>,
    /// The names of agents and of groups, unless a game or a rule may add others.
    agents: Option<BTreeSet<String>>,
    /// The same for regions.
    regions: Option<BTreeSet<Name>>,
    has_polygons: bool,
}

impl Names {
    pub(crate) fn of(setup: &Setup) -> Self {
        let commands = || setup.commands.iter().map(|due| &due.command);
        let spawned = commands().filter_map(|command| match command {
            Command::Spawn(spec) => Some(&**spec),
            _ => None,
        });
        let specs = || setup.agents.iter().chain(spawned.clone());
        let set = commands().filter_map(|command| match command {
            Command::Set {
                path: Path::Agent(_, AgentField::Props(key)) | Path::KindProps(_, key),
                ..
            } => key.first().map(String::as_str),
            _ => None,
        });
        let holders = setup.kinds.values().map(|it| &it.props).chain(specs().map(|it| &it.props));
        let props = holders.flat_map(|props| props.iter().map(|(key, _)| key)).chain(set);
        let recorded = setup.restaged.iter().flat_map(|it| &it.props_declared);
        let props = props.chain(recorded.map(String::as_str));
        let stem = |spec: &AgentSpec| spec.name.as_deref().unwrap_or(&spec.kind).to_owned();
        let is_closed =
            !setup.agents.is_empty() && setup.rules.is_empty() && setup.restaged.is_none();
        let added = commands().filter_map(|command| match command {
            Command::Set { path: Path::Region(name, _), .. } => Some(name.clone()),
            _ => None,
        });
        let regions = setup.level.regions().map(|(name, _)| name.into()).chain(added);
        Self {
            regions: is_closed.then(|| regions.collect()),
            // A game may have been given its polygons after its layers, and then ran them there.
            has_polygons: setup.level.polygons().is_some()
                && setup.memory.is_none()
                && setup.restaged.is_none(),
            kinds: setup.kinds.keys().copied().collect(),
            props: props.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect(),
            agents: is_closed.then(|| specs().map(stem).collect()),
        }
    }

    pub(crate) fn props(&self) -> impl Iterator<Item = &str> {
        self.props.iter().map(String::as_str)
    }

    pub(crate) fn declare(&mut self, all_kinds: &[Label], more_props: &[String]) {
        self.kinds = all_kinds.to_vec();
        self.props.extend(more_props.iter().cloned());
    }
}

impl<'a> Declared<'a> {
    /// Refuses a prop that no kind or agent has.
    pub fn prop(&self, key: &str) -> Result<(), Error> {
        match &self.names.props {
            props if props.contains(key) => Ok(()),
            props if props.is_empty() => {
                Err(Error::new(format!("unknown prop `{key}`; declare it in a kind's `props`")))
            }
            props => Err(unknown_name("prop", key, props)),
        }
    }

    #[doc(hidden)]
    pub fn kind(&self, name: &str) -> Result<(), Error> {
        let kinds = || self.names.kinds.iter().map(|kind| kind.as_str());
        kinds()
            .any(|kind| kind == name)
            .then_some(())
            .ok_or_else(|| unknown_name("kind", name, kinds()))
    }

    #[doc(hidden)]
    pub fn agent(&self, name: &str) -> Result<(), Error> {
        let Some(agents) = &self.names.agents else { return Ok(()) };
        let numbered = name.rsplit_once('-').filter(|(_, number)| number.parse::<u64>().is_ok());
        match agents.contains(name) || numbered.is_some_and(|(stem, _)| agents.contains(stem)) {
            true => Ok(()),
            false => Err(unknown_name("agent", name, agents)),
        }
    }

    #[doc(hidden)]
    pub fn region(&self, name: &str) -> Result<(), Error> {
        match &self.names.regions {
            Some(regions) if !regions.contains(name) => Err(unknown_name("region", name, regions)),
            _ => Ok(()),
        }
    }

    /// Whether the level is made of polygons, and so has walls but no tiles.
    pub fn has_polygons(&self) -> bool {
        self.names.has_polygons
    }

    /// The name and the state's schema of each earlier layer, if those are known.
    #[doc(hidden)]
    pub fn earlier_layers(&self) -> Option<Vec<(Label, &'a Value)>> {
        let (_, layers) = self.earlier?;
        Some(layers.iter().map(|layer| (layer.name, &layer.definition.state_schema)).collect())
    }

    /// The kind's nested stacks, if they are known.
    #[doc(hidden)]
    pub fn stacks(&self) -> Option<&'a [StackOutline]> {
        Some(&self.earlier?.0.stacks)
    }
}
