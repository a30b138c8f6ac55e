//! Tickscope's game AI as a Bevy plugin. `docs/bevy.md` is the guide.
//!
//! Add [`TickscopePlugin`], put an [`Agent`] on an entity, and read its [`Intent`]. Actions arrive
//! as [`Acted`] messages. Nothing is moved unless it has a [`Mover`].

mod ai;
mod components;
mod mover;
mod space;
mod think;

pub use ai::{Ai, GizmoLine};
pub use components::{Acted, Agent, Intent, Noticed, Refused};
pub use mover::Mover;
pub use space::Space;
pub use tickscope;

use bevy_app::{App, FixedPostUpdate, FixedPreUpdate, Plugin};
use bevy_ecs::prelude::*;
use std::path::Path;
use std::sync::Mutex;
use tickscope::Game;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Guide;

/// Adds the [`Ai`] resource, and has every [`Agent`] think once in each fixed step.
pub struct TickscopePlugin {
    /// Bevy builds a plugin through a shared reference.
    game: Mutex<Option<Game>>,
    space: Space,
}

/// The plugin's systems. Yours in `FixedUpdate` run between the two.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickscopeSystems {
    /// In `FixedPreUpdate`: reads the agents, and writes their intents and the messages.
    Think,
    /// In `FixedPostUpdate`: moves each [`Mover`].
    Move,
}

impl TickscopePlugin {
    /// For a game that you have set up, in 3D with y up.
    pub fn new(game: Game) -> Self {
        Self { game: Some(game).into(), space: Space::YUp }
    }

    /// For the kinds in this file, with the built-in behaviours. It takes in every change to the file.
    pub fn load(kinds: impl AsRef<Path>) -> Result<Self, tickscope::Error> {
        let registry = tickscope::registry();
        let setup = tickscope::scenario::load_kinds(&kinds, &registry);
        let setup = setup.map_err(|error| tickscope::Error::new(error.to_string()))?;
        let mut game = Game::new(&registry, setup)?;
        game.watch_kinds(kinds).map(|()| Self::new(game))
    }

    /// The same for a 2D game, in which so many units or pixels make a metre.
    ///
    /// # Panics
    ///
    /// Unless that is finite and above 0.
    #[must_use]
    pub fn in_2d(self, units_per_metre: f32) -> Self {
        assert!(
            units_per_metre.is_finite() && units_per_metre > 0.0,
            "a metre cannot be {units_per_metre} units"
        );
        Self { space: Space::Flat(units_per_metre), ..self }
    }
}

impl Plugin for TickscopePlugin {
    fn build(&self, app: &mut App) {
        let game = self.game.lock().ok().and_then(|mut game| game.take());
        app.insert_resource(Ai::new(game.expect("a plugin is built once"), self.space))
            .add_message::<Acted>()
            .add_message::<Noticed>()
            .add_message::<Refused>()
            .add_systems(FixedPreUpdate, think::think.in_set(TickscopeSystems::Think))
            .add_systems(FixedPostUpdate, mover::move_agents.in_set(TickscopeSystems::Move));
    }
}
