//! The part of the ground that is worth looking at.

use crate::overlay;
use tickscope_core::{Gizmo, Rect, Shape, Tick, Vec2, limits};

/// On the endless plane, at least so many of the largest agent's radii are in view.
const LEAST_RADII: f32 = 24.0;
/// The room left north of a level for its scoreboard, as a share of its height.
const SCOREBOARD_ROOM: f32 = 0.1;

/// The level; or on the endless plane the agents, their goals and their gizmos.
pub fn extent(tick: &Tick) -> Rect {
    if let Some(mut bounds) = tick.frame.level.bounds() {
        if overlay::has_scoreboard(&tick.frame.facts) {
            bounds.max.y += SCOREBOARD_ROOM * (bounds.max.y - bounds.min.y);
        }
        return bounds;
    }
    let mut bounds = Bounds::default();
    let mut radius = 0.0_f32;
    for agent in &tick.frame.agents {
        bounds.add(agent.at(), 3.0 * agent.radius());
        radius = radius.max(agent.radius().min(limits::COORDINATE));
    }
    let goals = tick.decisions.intents().iter().filter_map(|intent| intent.goal);
    goals.for_each(|goal| bounds.add(goal, radius));
    let agents = tick.decisions.details.values().flat_map(|detail| &detail.layers);
    let others = tick.decisions.reports.iter().filter_map(|report| report.detail.as_ref());
    agents.chain(others).flat_map(|layer| &layer.gizmos).for_each(|gizmo| bounds.add_gizmo(gizmo));

    let Some(Rect { min, max }) = bounds.0 else {
        return Rect { min: Vec2::splat(-10.0), max: Vec2::splat(10.0) };
    };
    let (middle, size) = ((min + max) / 2.0, (max - min).max(Vec2::splat(LEAST_RADII * radius)));
    Rect { min: middle - size / 2.0, max: middle + size / 2.0 }
}

#[derive(Default)]
struct Bounds(Option<Rect>);

impl Bounds {
    fn add(&mut self, centre: Vec2, radius: f32) {
        let (min, max) = (centre - radius, centre + radius);
        if (centre.abs() + radius.abs()).cmple(Vec2::splat(limits::COORDINATE)).all() {
            let before = self.0.unwrap_or(Rect { min, max });
            self.0 = Some(Rect { min: before.min.min(min), max: before.max.max(max) });
        }
    }

    /// Only routes and ranges count: they say where the action will be.
    fn add_gizmo(&mut self, gizmo: &Gizmo) {
        match &gizmo.shape {
            Shape::Path(points) => points.iter().for_each(|point| self.add(*point, 0.0)),
            Shape::Circle(centre, radius) => self.add(*centre, *radius),
            Shape::Sphere(centre, radius) => self.add(centre.truncate(), *radius),
            _ => {}
        }
    }
}
