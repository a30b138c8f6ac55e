//! How wide a berth a body gives the walls.

use tickscope_core::{Grid, IVec2, Level, Vec2};

/// The longest side, in tiles, of a slanting step through a gap between two corners.
pub(crate) const LONGEST_SQUEEZE: i32 = 3;
/// The least difference between two radii of a berth, as a share of the body's. It covers rounding.
const LEAST_STEP: f32 = 3e-4;

/// Three radii between a body's own and the room that it has, widest first.
///
/// What was planned with one radius can be followed with a smaller one without failing by a hair.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Berth {
    /// Routes are laid out with this radius.
    pub plan: f32,
    /// The point to head for is chosen with this one.
    pub follow: f32,
    /// The body brakes to keep this one clear.
    pub guard: f32,
    /// The body's own radius.
    pub body: f32,
    /// What [`Berth::within`] last narrowed it to.
    #[doc(hidden)]
    pub room: Option<f32>,
}

impl Berth {
    /// For a body of `radius` that would like up to `margin` more. It gets less where that would
    /// shut it out of a passage that it fits through: on tiles everywhere, and among polygons on each
    /// [`crate::Plan`] that needs it.
    pub fn new(level: &Level, radius: f32, margin: f32) -> Self {
        let room = level
            .grid()
            .map_or(f32::INFINITY, |grid| Footprint::new(radius / grid.cell()).room * grid.cell());
        Self::up_to(room.min(radius + margin), radius)
    }

    /// The same, or less if a way has only so much `room` from its middle to its walls.
    #[doc(hidden)]
    #[must_use]
    pub fn within(self, room: f32) -> Self {
        let narrower = Self::up_to(room, self.body);
        if narrower.plan < self.plan { Self { room: Some(room), ..narrower } } else { self }
    }

    fn up_to(widest: f32, radius: f32) -> Self {
        let step = ((widest - radius) / 4.0).max(radius * LEAST_STEP);
        let [plan, follow, guard] = [1.0, 2.0, 3.0].map(|steps| widest - steps * step);
        Self { plan, follow, guard, body: radius, room: None }
    }

    /// The same with next to no margin, for squeezing past a body.
    #[must_use]
    pub fn tight(self) -> Self {
        const MARGIN: f32 = 0.02;
        let [plan, follow, guard] = [(self.plan, 0.75), (self.follow, 0.5), (self.guard, 0.25)]
            .map(|(radius, share)| radius.min(self.body * (1.0 + MARGIN * share)));
        Self { plan, follow, guard, ..self }
    }
}

/// The same place, or one just beside it at which a circle no longer overlaps a wall.
pub fn stand_clear(level: &Level, mut place: Vec2, radius: f32) -> Vec2 {
    /// Two pushes settle a corner, and a third a pair of corners.
    const PUSHES: usize = 3;
    for _ in 0..PUSHES {
        let Some(wall) = level.nearest_wall(place, radius) else { break };
        place = wall.point + wall.normal * radius;
    }
    place
}

/// Like [`stand_clear`], but it tries harder, and gives `None` if the circle fits nowhere near.
pub(crate) fn settle(level: &Level, mut place: Vec2, radius: f32) -> Option<Vec2> {
    /// Slanting walls hand it back and forth.
    const PUSHES: usize = 12;
    for _ in 0..PUSHES {
        let least = radius * (1.0 - LEAST_STEP) - f32::EPSILON * place.abs().max_element();
        let Some(wall) = level.nearest_wall(place, least.max(radius / 2.0)) else {
            return Some(place);
        };
        place = wall.point + wall.normal.try_normalize()? * radius;
    }
    None
}

/// The passages that a body fits through, in tiles. Bodies of similar size share one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    /// The side of the smallest square of tiles that holds the body.
    pub(crate) side: i32,
    /// Half the width of the narrowest passage that it fits through.
    pub(crate) room: f32,
}

impl Footprint {
    pub(crate) fn new(radius: f32) -> Self {
        let radius = radius * (1.0 - 1e-5);
        let square = Self { side: ((2.0 * radius).ceil() as i32).max(1), room: radius };
        let squeezes = square.squeezes().map(|step| square.room_on(step));
        Self { room: squeezes.fold(square.side as f32 / 2.0, f32::min), ..square }
    }

    pub(crate) fn key(self) -> u64 {
        (self.side as u64) << 32 | u64::from(self.room.to_bits())
    }

    /// The centre of the square that has this tile in its south-west corner.
    #[inline]
    pub(crate) fn place(self, grid: &Grid, tile: IVec2) -> Vec2 {
        grid.origin() + (tile.as_vec2() + self.side as f32 / 2.0) * grid.cell()
    }

    /// A round body passes slantwise between two corners that would stop its square. These are
    /// the north-easterly steps that do so.
    pub(crate) fn squeezes(self) -> impl Iterator<Item = IVec2> {
        let sides = move || 1..=LONGEST_SQUEEZE.min(self.side - 1);
        let steps = sides().flat_map(move |x| sides().map(move |y| IVec2::new(x, y)));
        steps.filter(move |&step| self.room_on(step) >= self.room)
    }

    /// How far such a step passes from each of the two corners.
    fn room_on(self, step: IVec2) -> f32 {
        let step = step.as_vec2();
        let gap = self.side as f32 - step;
        (gap.x * step.y + gap.y * step.x) / (2.0 * step.length())
    }
}
