//! The shape of the floor round a walker: where it can step, and where two cannot pass.

use tickscope_core::prelude::*;
use tickscope_nav::{Circle, Spots, sweep_circle};

/// A passage is followed for at most so many spots.
pub(super) const LONGEST_PASSAGE: usize = 60;
/// Bounds how many spots make one stride.
const LONGEST_STRIDE: f32 = 16.0;

/// A walk may graze a corner with all but this share of the radius, since the body slides round it.
const GRAZE: f32 = 0.75;

/// The spots of one body, less those that still bodies take.
#[derive(Clone)]
pub(super) struct Floor {
    pub(super) spots: Spots,
    pub(super) radius: f32,
    pub(super) bodies: Vec<Circle>,
}

/// A stretch where nobody can pass.
pub(super) struct Passage {
    /// Its places in order. There are none if it would begin at a junction.
    pub(super) places: Vec<Vec2>,
    /// The junction at its far end. A dead end has none.
    pub(super) junction: Option<Vec2>,
}

/// Whether a body of this radius at `place` leaves no room for its like to pass.
pub(in crate::avoid) fn is_in_passage(level: &Level, place: Vec2, radius: f32) -> bool {
    let floor = Floor { spots: Spots::new(level, radius), radius, bodies: Vec::new() };
    floor.is_narrow(floor.spots.nearest(place), floor.stride(2.0 * radius))
}

impl Floor {
    /// How many spots it takes to get `apart` from a place.
    pub(super) fn stride(&self, apart: f32) -> i32 {
        (0.999 * apart / self.spots.spacing()).ceil().clamp(1.0, LONGEST_STRIDE) as i32
    }

    /// The length of a stride that makes room for its like, in metres.
    pub(super) fn pace(&self) -> f32 {
        self.stride(2.0 * self.radius) as f32 * self.spots.spacing()
    }

    /// The spot that `place` is on, if it is on one.
    pub(super) fn spot_at(&self, place: Vec2) -> Option<IVec2> {
        let spot = self.spots.nearest(place);
        (self.spots.place(spot) == place && self.spots.is_open(spot)).then_some(spot)
    }

    #[inline]
    pub(super) fn can_step(&self, from: IVec2, side: IVec2) -> bool {
        self.spots.can_step(from, side)
            && self.is_clear_of_bodies(self.spots.place(from), self.spots.place(from + side))
    }

    pub(super) fn can_walk(&self, level: &Level, from: Vec2, to: Vec2) -> bool {
        self.is_clear_of_bodies(from, to)
            && sweep_circle(level, from, to - from, GRAZE * self.radius).is_none()
    }

    #[inline]
    fn is_clear_of_bodies(&self, from: Vec2, to: Vec2) -> bool {
        !self.bodies.iter().any(|body| body.blocks(from, to, self.radius))
    }

    /// Where spots are nudged together, a stride may be too short to make room. These are the
    /// nearest spots on from `spot` that are `apart` from it, and can be walked straight to.
    pub(super) fn further(&self, level: &Level, spot: IVec2, apart: f32) -> Vec<Vec2> {
        const MOST_STEPS: usize = 4;
        let (from, mut seen, mut places) = (self.spots.place(spot), vec![spot], Vec::new());
        let mut near = vec![spot];
        for _ in 0..MOST_STEPS {
            for (last, side) in std::mem::take(&mut near)
                .into_iter()
                .flat_map(|it| Spots::SIDES.map(|side| (it, side)))
            {
                let (next, place) = (last + side, self.spots.place(last + side));
                if seen.contains(&next) || !self.can_step(last, side) {
                    continue;
                }
                seen.push(next);
                if place.distance(from) < apart {
                    near.push(next);
                } else if self.can_walk(level, from, place) {
                    places.push(place);
                }
            }
        }
        places
    }

    fn can_stride(&self, from: IVec2, side: IVec2, stride: i32) -> bool {
        (0..stride).all(|step| self.can_step(from + side * step, side))
    }

    /// Whether there is neither a third way from this spot nor a way round it.
    pub(super) fn is_narrow(&self, spot: IVec2, stride: i32) -> bool {
        let ways = Spots::SIDES.map(|side| self.can_stride(spot, side, stride));
        let is_corner_of_room = |index: usize| {
            let (one, other) = (Spots::SIDES[index], Spots::SIDES[(index + 1) % 4]);
            ways[index]
                && ways[(index + 1) % 4]
                && self.can_stride(spot + one * stride, other, stride)
        };
        ways.iter().filter(|&&is_open| is_open).count() <= 2 && !(0..4).any(is_corner_of_room)
    }

    /// The passage that begins at `spot`, entered towards `side`. `is_full` tells of an alcove
    /// that someone is resting in, which is no place to pass.
    pub(super) fn passage(
        &self,
        mut spot: IVec2,
        mut side: IVec2,
        stride: i32,
        is_full: impl Fn(Vec2) -> bool,
    ) -> Passage {
        let mut places = Vec::new();
        while places.len() < LONGEST_PASSAGE {
            let is_way_on = |&way: &IVec2| {
                let next = spot + way * stride;
                let is_alcove =
                    || [way, way.perp(), -way.perp()].iter().all(|&on| !self.can_step(next, on));
                self.can_stride(spot, way, stride)
                    && !(is_alcove() && is_full(self.spots.place(next)))
            };
            let ways = [side, side.perp(), -side.perp()];
            let count = ways.iter().filter(|way| is_way_on(way)).count();
            let has_lost_a_way =
                || ways.iter().any(|way| self.can_stride(spot, *way, stride) && !is_way_on(way));
            if !self.is_narrow(spot, stride) && (count >= 2 || !has_lost_a_way()) {
                break;
            }
            places.push(self.spots.place(spot));
            let way = ways.into_iter().find(is_way_on);
            let Some(way) = way.or_else(|| self.can_step(spot, side).then_some(side)) else {
                return Passage { places, junction: None };
            };
            (spot, side) = (spot + way, way);
        }
        Passage { places, junction: Some(self.spots.place(spot)) }
    }
}
