//! The resource that holds the game's brain, and which entity is which agent.

use crate::Space;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use tickscope::{AgentId, Fact, Game, Input, Pen, Source, Stimulus};

/// The [`Game`], to which it dereferences: use it to set the level, record, or start the flight
/// recorder. The plugin describes the frames.
#[derive(Resource)]
pub struct Ai {
    pub(crate) game: Game,
    pub(crate) space: Space,
    pub(crate) roster: Roster,
    pub(crate) input: Input,
    pub(crate) stimuli: Vec<Stimulus>,
    pub(crate) facts: BTreeMap<String, Option<Fact>>,
}

/// One line of a gizmo, in the game's own axes and units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoLine {
    /// One end.
    pub from: Vec3,
    /// The other.
    pub to: Vec3,
    /// Its group and its meaning, by which to choose a colour.
    pub pen: Pen,
    /// Who drew it, unless a coach did.
    pub agent: Option<Entity>,
}

#[derive(Default)]
pub(crate) struct Roster {
    /// An entity's bits would make ids and names that nobody can read.
    last_id: u64,
    pub(crate) known: BTreeMap<Entity, Known>,
    entities: BTreeMap<AgentId, Entity>,
    names: BTreeSet<String>,
}

pub(crate) struct Known {
    pub(crate) id: u64,
    pub(crate) name: String,
    /// The unknown kind that it has been refused for, so that this is said once.
    pub(crate) refused_kind: Option<String>,
}

impl Ai {
    pub(crate) fn new(game: Game, space: Space) -> Self {
        let (roster, input, stimuli, facts) = Default::default();
        Self { game, space, roster, input, stimuli, facts }
    }

    /// How the game's world lies over Tickscope's plane.
    pub fn space(&self) -> Space {
        self.space
    }

    /// The entity of an agent.
    pub fn entity(&self, id: AgentId) -> Option<Entity> {
        self.roster.entities.get(&id).copied()
    }

    /// The agent of an entity, once a step has seen it.
    pub fn id(&self, entity: Entity) -> Option<AgentId> {
        self.roster.known.get(&entity).map(|known| AgentId(known.id))
    }

    /// Puts a stimulus, such as a noise, in the next step. Its range is in metres.
    pub fn emit(&mut self, what: &str, at: Vec3, range: f32, source: Option<Entity>) {
        let mut stimulus = Stimulus::new(what, self.space.to_plane(at), range);
        stimulus.source = source.and_then(|entity| self.id(entity));
        self.stimuli.push(stimulus);
    }

    /// Announces a fact, such as a score, or with `None` withdraws it.
    pub fn set_fact(&mut self, name: &str, fact: Option<Fact>) {
        self.facts.insert(name.to_owned(), fact);
    }

    /// Sets the keys that the player holds, for `script.player` and the like.
    pub fn set_input(&mut self, input: Input) {
        self.input = input;
    }

    /// What the watched agents drew in the last step. Nobody is watched until [`Game::set_watch`].
    pub fn gizmo_lines(&self) -> impl Iterator<Item = GizmoLine> {
        let ticks = self.game.last_tick().into_iter();
        ticks.flat_map(|tick| tick.gizmos().map(move |gizmo| (tick, gizmo))).flat_map(
            |(tick, (source, gizmo))| {
                let drawer =
                    if let Source::Agent(id) = source { tick.frame.agent(id) } else { None };
                let lift = Vec3::Y * drawer.map_or(0.0, |agent| agent.pos.z);
                let (agent, space) = (drawer.and_then(|agent| self.entity(agent.id)), self.space);
                gizmo.shape.lines(&tick.frame.level).into_iter().map(move |ends| {
                    let [from, to] = ends.map(|end| space.to_world(end) + lift);
                    GizmoLine { from, to, pen: gizmo.pen, agent }
                })
            },
        )
    }
}

impl Roster {
    /// Gives a new entity an id, and a name that no other has. Bevy's names need not be unique.
    pub(crate) fn admit(&mut self, entity: Entity, name: Option<&str>, kind: &str) {
        if self.known.contains_key(&entity) {
            return;
        }
        self.last_id += 1;
        let (id, name) = (self.last_id, name.filter(|name| !name.is_empty()));
        let mut own = name.unwrap_or(kind).replace('/', "-");
        let mut needs_number = name.is_none();
        while std::mem::take(&mut needs_number) || !self.names.insert(own.clone()) {
            own = format!("{own}-{id}");
        }
        self.entities.insert(AgentId(id), entity);
        self.known.insert(entity, Known { id, name: own, refused_kind: None });
    }

    /// Drops those that have gone, and gives their ids.
    pub(crate) fn retain(&mut self, exists: impl Fn(Entity) -> bool) -> Vec<u64> {
        let gone = self.known.extract_if(.., |&entity, _| !exists(entity)).map(|(_, known)| {
            self.entities.remove(&AgentId(known.id));
            self.names.remove(&known.name);
            known.id
        });
        gone.collect()
    }
}

impl Deref for Ai {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl DerefMut for Ai {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.game
    }
}
