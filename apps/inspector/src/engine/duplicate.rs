//! Copying agents, with their own values.

use super::{Engine, Fallible};
use serde_json::Value;
use std::collections::BTreeSet;
use tickscope_core::edit::{LayerPath, Part};
use tickscope_core::{Agent, AgentSpec, Command, Name, Owner, Vec2, World};
use tickscope_scenario::Edit;

/// A copy stands so many radii from its original, or a few times that if there is no room.
const APART: f32 = 2.5;
const FURTHEST: u8 = 6;
const WAYS: [Vec2; 4] = [Vec2::X, Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y];

/// Hands out `guard`, `guard-2` and so on.
pub(super) struct FreeNames(BTreeSet<Name>);

impl FreeNames {
    pub(super) fn new<'a>(agents: impl Iterator<Item = &'a Agent>) -> Self {
        Self(agents.map(|agent| agent.name.clone()).collect())
    }

    pub(super) fn take(&mut self, like: &str) -> Name {
        let numbered = like
            .rsplit_once('-')
            .and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
        let (stem, number) = numbered.unwrap_or((like, 1));
        let later = (u64::from(number) + 1..).map(|number| format!("{stem}-{number}"));
        let mut names = std::iter::once(like.to_owned()).chain(later).map(Name::from);
        names.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

impl Engine {
    /// The copies keep their places among themselves, if there is room for that.
    pub(super) fn duplicate(&mut self, names: &[Name], at_start: bool) -> Fallible {
        let world =
            self.bare_start(at_start)?.map_or_else(|| self.timeline.world_at(self.now), Ok)?;
        let frame = world.frame();
        let wanted = BTreeSet::from_iter(names);
        let agents: Vec<&Agent> =
            frame.agents.iter().filter(|agent| wanted.contains(&agent.name)).collect();
        let senses = tickscope_core::Senses::new(frame);
        let fits = |agent: &Agent, offset: &Vec2| {
            let (at, radius) = (agent.at() + *offset, agent.radius());
            let is_in_the_way = |other: &Agent| other.at().distance(at) < radius + other.radius();
            let near = senses.neighbours(agent, offset.length() + radius + senses.largest_radius());
            !frame.level.for_kind(agent.kind).is_wall(at)
                && frame.level.for_kind(agent.kind).nearest_wall(at, radius).is_none()
                && !near.iter().any(|it| is_in_the_way(it.agent))
        };
        let step = APART * agents.iter().map(|agent| agent.radius()).fold(0.0, f32::max);
        let offsets =
            (1..=FURTHEST).flat_map(|steps| WAYS.map(|way| way * step * f32::from(steps)));
        let shared = offsets.clone().find(|offset| agents.iter().all(|agent| fits(agent, offset)));
        let mut free = FreeNames::new(frame.agents.iter());
        let copies = agents.iter().map(|agent| {
            let offset = shared.or_else(|| offsets.clone().find(|offset| fits(agent, offset)));
            let at = ((agent.at() + offset.unwrap_or_default()) * 100.0).round() / 100.0;
            Command::Spawn(Box::new(spec_of(agent, at, &world).named(free.take(&agent.name))))
        });
        let copies: Vec<_> = copies.collect();
        if at_start {
            self.edit_scene(copies.into_iter().map(Edit::Start).collect())
        } else {
            self.edit(copies)
        }
    }
}

fn spec_of(agent: &Agent, at: Vec2, world: &World) -> AgentSpec {
    let mut spec = AgentSpec::new(agent.kind, at);
    (spec.team, spec.goal) = (agent.team, agent.goal);
    spec.target = agent.target.and_then(|id| Some(world.frame().agent(id)?.name.clone()));
    spec.heading_deg = Some((agent.heading.to_degrees() * 100.0).round() / 100.0)
        .filter(|&degrees| degrees != 0.0);
    let usual = world.setup().kinds.get(&agent.kind).map(|kind| &kind.props);
    for (key, prop) in
        agent.props.iter().filter(|(key, prop)| usual.and_then(|it| it.get(key)) != Some(prop))
    {
        // The original holds it, so it is within the limits.
        let _ = spec.props.set(key, prop.clone());
    }
    for (layer, _) in world.brain().layers(Owner::Kind(agent.kind)) {
        let params = |owner| {
            world.brain().get(owner, &LayerPath { layer, part: Part::Params, fields: Vec::new() })
        };
        let (Ok(Value::Object(mut own)), Ok(shared)) =
            (params(Owner::Agent(agent.id, agent.kind)), params(Owner::Kind(agent.kind)))
        else {
            continue;
        };
        own.retain(|name, value| shared[name] != *value);
        if !own.is_empty() {
            spec.overrides.insert(layer.to_string(), own.into());
        }
    }
    spec
}
