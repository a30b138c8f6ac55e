//! Game AI with a debugger that can re-run the past.
//!
//! This is the one crate that a game or a plugin depends on. It holds the core, and each cargo
//! feature adds a part:
//!
//! | Feature | Adds |
//! |---|---|
//! | `script`, `chase`, `monster`, `pathing`, `steering`, `driving`, `soccer`, `tactics` | That plugin, in [`registry`] |
//! | `decide` | That plugin, and `Condition` and `Score` for choosing layers of your own |
//! | `all-plugins` (default) | Every plugin, and no physics |
//! | `rapier2d`, `rapier3d` | That physics backend, in [`registry`] |
//! | `nav` | The module `nav`: clearance, sight lines and path search |
//! | `scenario` (default) | The module `scenario`: reading scenarios and levels |
//! | `timeline` (default) | The module `timeline`: history, branches and recordings |
//! | `analysis` (default) | The module `analysis`: queries, fault detectors and comparing runs |
//! | `full` | All of these |
//!
//! [`Game`] puts the brain in your own game. [`World`] runs it on our physics:
//!
//! ```
//! use tickscope::{AgentSpec, Kind, Setup, Vec2, Watch, World};
//!
//! let mut setup = Setup::default();
//! setup.kinds.insert("guard".into(), Kind::default());
//! setup.agents.push(AgentSpec::new("guard", Vec2::new(2.0, 1.0)));
//!
//! let mut world = World::new(&tickscope::registry(), setup)?;
//! let tick = world.step(&Watch::default());
//! assert_eq!(tick.frame.find("guard-1")?.at(), Vec2::new(2.0, 1.0));
//! # Ok::<(), tickscope::Error>(())
//! ```

mod game;

#[cfg(feature = "timeline")]
pub use game::FlightRecorder;
pub use game::{Game, GameAgent, GameFrame, Notice, Route};
pub use tickscope_core::*;

#[cfg(feature = "analysis")]
pub use tickscope_analysis as analysis;
#[cfg(feature = "nav")]
pub use tickscope_nav as nav;
#[cfg(feature = "decide")]
pub use tickscope_query::{Condition, Score};
#[cfg(feature = "scenario")]
pub use tickscope_scenario as scenario;
#[cfg(feature = "timeline")]
pub use tickscope_timeline as timeline;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/games.md")]
struct GamesGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/game-data.md")]
struct GameDataGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/decisions.md")]
struct DecisionsGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
struct LevelsGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/regions.md")]
struct RegionsGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;

/// Every plugin and physics backend that this crate's features enable.
///
/// Add your own with [`Registry::with`].
pub fn registry() -> Registry {
    let registry = Registry::new();
    #[cfg(feature = "script")]
    let registry = registry.with(tickscope_script::ScriptPlugin);
    #[cfg(feature = "chase")]
    let registry = registry.with(tickscope_chase::ChasePlugin);
    #[cfg(feature = "monster")]
    let registry = registry.with(tickscope_monster::MonsterPlugin);
    #[cfg(feature = "pathing")]
    let registry = registry.with(tickscope_pathing::PathingPlugin);
    #[cfg(feature = "steering")]
    let registry = registry.with(tickscope_steering::SteeringPlugin);
    #[cfg(feature = "driving")]
    let registry = registry.with(tickscope_driving::DrivingPlugin);
    #[cfg(feature = "soccer")]
    let registry = registry.with(tickscope_soccer::SoccerPlugin);
    #[cfg(feature = "decide")]
    let registry = registry.with(tickscope_decide::DecidePlugin);
    #[cfg(feature = "tactics")]
    let registry = registry.with(tickscope_tactics::TacticsPlugin);
    #[cfg(feature = "rapier2d")]
    let registry =
        registry.with_physics(PhysicsKind::Rapier2d, tickscope_physics2d::Rapier2d::default());
    #[cfg(feature = "rapier3d")]
    let registry =
        registry.with_physics(PhysicsKind::Rapier3d, tickscope_physics3d::Rapier3d::default());
    registry
}

/// A player, a walker, a guard and a few more, as RON for the inspector's `Gallery::with_kinds`.
pub const READY_KINDS: &str = include_str!("ready_kinds.ron");
