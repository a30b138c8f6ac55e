//! What `pathing.follow` remembers.

use super::bodies::Bodies;
use super::regions::Regions;
use super::request::Request;
use tickscope_core::prelude::*;
use tickscope_nav::Obstacle;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    pub(super) mode: Mode,
    /// Its route. It has none while the straight way is clear.
    pub(super) route: Option<Route>,
    /// The bodies that it has found standing in its way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) bodies: Option<Box<Bodies>>,
    /// The route that it is waiting for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) request: Option<Box<Request>>,
    /// Its share of what the queue has left of this tick's budget.
    #[serde(skip)]
    pub(super) share: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Mode {
    #[default]
    Idle,
    Walking,
    Arrived,
    Blocked,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Route {
    /// The point that it heads for: the furthest of the route that is in plain view.
    #[schemars(with = "[f32; 2]")]
    pub(super) aim: Vec2,
    /// The index of the first point at or past the aim.
    pub(super) next: usize,
    /// The bends of the route.
    #[schemars(with = "Vec<[f32; 2]>")]
    pub(super) points: Vec<Vec2>,
    /// About how many metres follow the last point, on a route too long to hold at once.
    pub(super) beyond: f32,
    /// Where it will stop.
    #[schemars(with = "[f32; 2]")]
    pub(super) end: Vec2,
    /// Where the destination was when it planned.
    #[schemars(with = "[f32; 2]")]
    pub(super) goal: Vec2,
    /// Why the end is not the destination.
    pub(super) blocked: Option<Obstacle>,
    /// Whether it came from a shared flow field.
    pub(super) shared: bool,
    /// Whether short cuts must mind the cost of the floor.
    pub(super) weighted: bool,
    /// A checksum of the level and the body that it was planned for.
    pub(super) planned_for: u32,
    /// How it goes round bodies, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) detour: Option<Detour>,
    /// Half the width of its narrowest place, if that leaves less than its margin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) room: Option<f32>,
    /// The doors, obstacles and costly regions that it was planned among.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) regions: Option<Box<Regions>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Detour {
    /// With its margin.
    Wide,
    /// With none, since that is the only way or much the shorter.
    Tight,
}
