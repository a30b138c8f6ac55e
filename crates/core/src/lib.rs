//! The frame, the brain and the deterministic world of Tickscope.
//!
//! ```text
//! commands -> observe -> [ coach -> decide ] -> move -> referee
//!               Frame   ->     Brain     ->   Decisions
//! ```
//!
//! [`Brain::think`] is plain data both ways. [`World`] is one host of the brain; a game is another.
//! This crate reads no file and no clock.

mod agent;
mod agent_spec;
mod body;
mod brain;
mod choice;
mod command;
mod decisions;
mod declared;
mod digest;
pub mod edit;
mod error;
#[doc(hidden)]
pub mod fields;
mod frame;
mod intent;
mod kinematic;
mod label;
mod level;
pub mod limits;
mod log;
mod look;
pub mod math;
mod move_status;
mod naming;
#[doc(hidden)]
pub mod outline;
mod physics;
mod plugin;
mod props;
mod registry;
mod restaged;
mod rng;
mod senses;
mod setup;
mod stimulus;
mod tick;
mod trace;
mod world;

pub use agent::{Agent, AgentId, Chassis, Wheel};
pub use agent_spec::AgentSpec;
pub use body::{Ball, Body, Car, Disc, Drivetrain};
#[doc(hidden)]
pub use brain::{AgentMemory, Clock, Lap, Memory};
pub use brain::{Brain, BrainEdit, Owner, Threads, Watch};
#[doc(hidden)]
pub use choice::Deciding;
pub use choice::{ChoiceCx, Chooser, Stack, Status};
pub use command::{Command, Origin, Scheduled};
pub use decisions::{Decisions, Detail, Event, Failure, FailureCause, Note, Report, Source};
pub use declared::Declared;
pub use error::{Error, nearest_name, unknown_name};
pub use frame::{Fact, Facts, Frame, Input};
#[doc(hidden)]
pub use glam::I64Vec2;
pub use glam::{IVec2, Quat, Vec2, Vec3};
pub use intent::{Action, Intent, Motion, Pedals, Purpose};
pub use label::{KindName, Label, Name};
#[doc(hidden)]
pub use level::{
    Buckets, Contours, NamedRegion, Overlay, Overlays, Ring, Snap, Sweep, Triangulation, Walls,
    difference_with_all_corners,
};
pub use level::{
    Edges, Grid, Level, Polygons, Rect, Region, RegionKind, Terrain, Track, TrackPoint, WallPoint,
};
pub use log::Log;
pub use look::{Colour, Play, Sprite};
pub use move_status::MoveStatus;
pub use physics::{Contact, Movement, Physics, PhysicsKind};
pub use plugin::{
    Behaviour, Coach, CoachCx, Coordinated, Cx, Data, Job, Member, Order, Plugin, Rule, RuleCx,
};
pub use props::{Prop, PropKey, PropType, Props};
pub use registry::{Definition, Registry, Role};
#[doc(hidden)]
pub use restaged::{Restaged, RestagedAgent, TrailPoint};
pub use rng::Rng;
pub use senses::{Neighbour, Neighbours, Senses};
pub use setup::{Expectation, Kind, LayerSpec, Setup, Team};
pub use stimulus::Stimulus;
pub use tick::{Applied, Tick};
pub use trace::{
    Check, Choice, Gizmo, LayerDetail, Meaning, Pen, Relation, Shape, StateJson, Trace,
};
pub use world::World;

/// Everything that a behaviour, coach or rule usually needs.
pub mod prelude {
    pub use crate::math;
    pub use crate::{
        Action, Agent, AgentId, Behaviour, Body, Coach, CoachCx, Command, Cx, Facts, Frame, IVec2,
        Intent, Job, KindName, Label, Level, Meaning, Motion, MoveStatus, Order, Pedals, Pen,
        Plugin, PropKey, Purpose, Registry, Rule, RuleCx, Senses, Trace, Vec2, Vec3,
    };
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};
}
