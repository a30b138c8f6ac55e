//! Walls that are smooth to slide along and impossible to enter.

use crate::mover::Mover;
use rapier2d::prelude::*;
use tickscope_core::{Contours, Level, Rect, Vec2};

/// Two pushes settle a corner; the rest are for rounding.
const MOST_PUSHES: usize = 4;
/// The share of its radius by which rounding may leave a body in a wall.
const SLACK: f32 = 1e-3;

pub(crate) fn rects(level: &Level) -> Vec<Rect> {
    level.wall_rects(level.bounds().map_or(0.0, |bounds| (bounds.max - bounds.min).min_element()))
}

pub(crate) fn of_rect(rect: Rect) -> ColliderBuilder {
    let half = (rect.max - rect.min) / 2.0;
    smooth(ColliderBuilder::cuboid(half.x, half.y).translation(rect.min + half))
}

/// One collider for all the edges of each wall that is no rectangle.
pub(crate) fn of_edges(level: &Level) -> impl Iterator<Item = ColliderBuilder> {
    let edges = level.wall_contours().map(|(area, is_solid)| {
        let make = || polyline(area, is_solid);
        // A terrain's edges are many, and stay when a door shuts.
        ColliderBuilder::new(if is_solid {
            make()
        } else {
            (*level.cached_for_terrain([0; 2], make)).clone()
        })
    });
    edges.map(smooth)
}

fn smooth(wall: ColliderBuilder) -> ColliderBuilder {
    wall.friction(0.0).active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
}

/// One-sided, so that a body does not catch on the corner between two edges.
fn polyline(area: &Contours, is_solid: bool) -> SharedShape {
    let (mut corners, mut edges) = (Vec::new(), Vec::new());
    for ring in area.rings() {
        let (first, count) = (corners.len() as u32, ring.len() as u32);
        corners.extend(ring.iter().map(|&corner| area.snap().metres(corner)));
        let ends = (0..count).map(|index| [first + index, first + (index + 1) % count]);
        edges.extend(ends.map(|[from, to]| if is_solid { [from, to] } else { [to, from] }));
    }
    ColliderBuilder::oriented_polyline(corners, Some(edges)).shape
}

/// The point of a wall's face that is nearest to a body's centre.
pub(crate) fn face(wall: &Collider, centre: Vec2) -> Vec2 {
    match wall.shape().as_polyline() {
        Some(edges) => edges.project_local_point(centre, false).point,
        None => centre.clamp(wall.compute_aabb().mins, wall.compute_aabb().maxs),
    }
}

/// Drops contacts with the corners where two rectangles of one flat wall meet. A sliding body
/// would catch on them.
pub(crate) struct Seams<'a>(pub &'a Level);

impl PhysicsHooks for Seams<'_> {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let (mut wall, mut body) =
            (&context.colliders[context.collider1], &context.colliders[context.collider2]);
        if wall.parent().is_some() {
            std::mem::swap(&mut wall, &mut body);
        }
        let is_seam = match wall.shape().as_polyline() {
            Some(_) => self.is_flush(face(wall, body.translation()), body.translation()),
            None => self.is_seam(wall.compute_aabb(), body.translation()),
        };
        if is_seam && let Some(contacts) = context.rigid_mut() {
            contacts.solver_contacts.clear();
        }
    }
}

impl Seams<'_> {
    /// Whether a point of one wall is level with the face of a nearer one, as a door's corner is.
    fn is_flush(&self, point: Vec2, centre: Vec2) -> bool {
        let distance = point.distance(centre);
        let nearer = self.0.nearest_wall(centre, distance * (1.0 - SLACK));
        nearer.is_some_and(|wall| (point - wall.point).dot(wall.normal) <= SLACK * distance)
    }

    /// Whether the wall's nearest point to `centre` is a corner with more wall beside it.
    fn is_seam(&self, wall: Aabb, centre: Vec2) -> bool {
        if !self.0.has_inner_walls() {
            return false;
        }
        let nearest = centre.clamp(wall.mins, wall.maxs);
        let outwards = centre - nearest;
        let aside = (outwards.signum() * self.0.wall_scale() / 2.0) * Vec2::new(1.0, -1.0);
        outwards.cmpne(Vec2::ZERO).all()
            && (self.0.is_wall(nearest + aside) || self.0.is_wall(nearest - aside))
    }
}

/// The solver's contacts are springs, so a crowd can press a body into a wall. This undoes that.
pub(crate) fn keep_out(level: &Level, from: Vec2, mover: &mut Mover) {
    let radius = mover.radius;
    let depth = |at| level.nearest_wall(at, radius).map_or(0.0, |wall| radius - wall.distance);
    // One that was put inside a wall is left to the solver, which eases it out.
    if depth(mover.at) == 0.0 || level.is_wall(from) {
        return;
    }
    for _ in 0..MOST_PUSHES {
        let Some(wall) = level.nearest_wall(mover.at, radius) else { return };
        mover.at = wall.point + wall.normal * radius;
        let inwards = mover.velocity.dot(wall.normal).min(0.0);
        mover.velocity -= wall.normal * inwards * (1.0 + mover.bounce.unwrap_or(0.0));
    }
    // In a gap narrower than the body, the pushes fight each other and never settle.
    if level.is_wall(mover.at) || depth(mover.at) > depth(from).max(radius * SLACK) {
        (mover.at, mover.velocity) = (from, Vec2::ZERO);
    }
}
