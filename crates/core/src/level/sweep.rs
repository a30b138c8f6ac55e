//! Where a moving circle first meets a wall.

use super::scan::SPARE;
use super::{Grid, Rect, Tiling};
use glam::{IVec2, Vec2};
use std::ops::ControlFlow;

/// A distance along a sweep, and the normal of what it meets there.
pub(super) type Contact = (f32, Vec2);

/// A circle that moves in a straight line.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub from: Vec2,
    pub direction: Vec2,
    pub length: f32,
    pub radius: f32,
}

impl Sweep {
    /// Visits every tile that the circle may touch, roughly in order, with a distance before which
    /// it touches neither that tile nor any later one. It stops one tile outside the grid.
    pub fn each_tile(self, grid: &Grid, visit: impl FnMut(IVec2, f32) -> ControlFlow<()>) {
        self.each_square(grid.tiling(), visit);
    }

    pub(super) fn each_square(
        self,
        Tiling { origin, cell, size }: Tiling,
        mut visit: impl FnMut(IVec2, f32) -> ControlFlow<()>,
    ) {
        let along = self.direction.abs().max_position();
        let across = 1 - along;
        let (from, reach) = ((self.from - origin) / cell, self.radius / cell + SPARE);
        let (pace, length) = (self.direction[along], self.length / cell);
        let index = |at: f32, axis: usize| (at.floor() as i32).clamp(-1, size[axis]);
        let first = index(from[along] - reach.copysign(pace), along);
        let last = index(from[along] + pace * length + reach.copysign(pace), along);
        for step in 0..=(last - first).abs() {
            let line = first + step * (last - first).signum();
            let ends = [line as f32 - reach, line as f32 + 1.0 + reach]
                .map(|edge| ((edge - from[along]) / pace).clamp(0.0, length));
            let sides = ends.map(|gone| from[across] + self.direction[across] * gone);
            let low = index(sides[0].min(sides[1]) - reach, across);
            for row in low..=index(sides[0].max(sides[1]) + reach, across) {
                let tile = if along == 0 { IVec2::new(line, row) } else { IVec2::new(row, line) };
                if visit(tile, ends[0].min(ends[1]) * cell).is_break() {
                    return;
                }
            }
        }
    }

    /// How far the circle goes before it meets a wall tile, and the normal there.
    pub fn against_tiles(self, grid: &Grid) -> Option<Contact> {
        // Of two tiles that it meets at once, the first by lines across its way counts.
        let along = self.direction.abs().max_position();
        let order =
            |tile: IVec2| (tile[along] * self.direction[along].signum() as i32, tile[1 - along]);
        let mut first: Option<(Contact, IVec2)> = None;
        self.each_wall_tile(grid, |tile| {
            if let Some(contact) = self.against_rect(grid.rect(tile))
                && first.is_none_or(|(old, old_tile)| {
                    contact
                        .0
                        .total_cmp(&old.0)
                        .then_with(|| order(tile).cmp(&order(old_tile)))
                        .is_lt()
                })
            {
                first = Some((contact, tile));
            }
            first.map_or(self.length, |(contact, _)| contact.0)
        });
        first.map(|(contact, _)| contact)
    }

    pub(super) fn against_sides(self, size: Vec2) -> Option<Contact> {
        let side = |axis: usize| {
            let pace = self.direction[axis];
            let limit = if pace > 0.0 { size[axis] - self.radius } else { self.radius };
            let distance = ((limit - self.from[axis]) / pace).max(0.0);
            (pace != 0.0 && distance <= self.length)
                .then(|| (distance, Vec2::AXES[axis] * -pace.signum()))
        };
        earlier(side(0), side(1))
    }

    /// An edge has the open side on its left. Its end is left to the edge that starts there.
    /// A start up to `on_edge` behind it is on it.
    #[inline]
    pub(super) fn against_edge(self, [from, to]: [Vec2; 2], on_edge: f32) -> Option<Contact> {
        let (start, end) = (from - self.from, to - self.from);
        let [one, other] = [start, end].map(|it| self.direction.perp_dot(it));
        if one.min(other) > self.radius || one.max(other) < -self.radius {
            return None;
        }
        let (along, length) = (to - from).normalize_and_length();
        let (height, closing) = (start.perp_dot(along), self.direction.perp_dot(along));
        if height >= -on_edge && closing > 0.0 {
            let distance = ((height - self.radius) / closing).max(0.0);
            // A ray has passed between the ends already, and rounding must not let it by a corner.
            let is_on_face = self.radius == 0.0
                || (0.0..=length).contains(&(self.direction * distance - start).dot(along));
            if is_on_face {
                return (distance <= self.length).then_some((distance, along.perp()));
            }
        }
        self.against_corner(start)
    }

    /// The centre meets the rectangle grown by the radius: a larger box with rounded corners.
    fn against_rect(self, rect: Rect) -> Option<Contact> {
        let (min, max) = (rect.min - self.from, rect.max - self.from);
        let (enter, _, normal) = self.through_box(min - self.radius, max + self.radius)?;
        let centre = self.direction * enter;
        let nearest = centre.clamp(min, max);
        let beside_corner = self.radius > 0.0 && nearest.cmpne(centre).all();
        if beside_corner { self.against_corner(nearest) } else { Some((enter, normal)) }
    }

    /// Where the centre enters and leaves a box, given relative to its start, and by which face.
    pub fn through_box(self, min: Vec2, max: Vec2) -> Option<(f32, f32, Vec2)> {
        let (mut enter, mut leave, mut normal) = (0.0, f32::INFINITY, -self.direction);
        for axis in 0..2 {
            let pace = self.direction[axis];
            if pace == 0.0 {
                if min[axis] > 0.0 || max[axis] < 0.0 {
                    return None;
                }
                continue;
            }
            let (a, b) = (min[axis] / pace, max[axis] / pace);
            if a.min(b) >= enter {
                (enter, normal) = (a.min(b), Vec2::AXES[axis] * -pace.signum());
            }
            leave = leave.min(a.max(b));
        }
        let crosses = enter <= leave && leave > 0.0 && enter <= self.length;
        crosses.then_some((enter, leave.min(self.length), normal))
    }

    fn against_corner(self, corner: Vec2) -> Option<Contact> {
        let (ahead, aside) = (corner.dot(self.direction), corner.perp_dot(self.direction));
        if ahead <= 0.0 || aside.abs() >= self.radius {
            return None;
        }
        let distance = (ahead - (self.radius * self.radius - aside * aside).sqrt()).max(0.0);
        let normal = (self.direction * distance - corner).normalize_or(-self.direction);
        (distance <= self.length).then_some((distance, normal))
    }
}

pub(super) fn earlier(a: Option<Contact>, b: Option<Contact>) -> Option<Contact> {
    a.into_iter().chain(b).min_by(|a, b| a.0.total_cmp(&b.0))
}
