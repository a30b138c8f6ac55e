//! How far each spot near a walker is from the place that it is making for.

use super::floor::Floor;
use std::collections::VecDeque;
use std::sync::Arc;
use tickscope_core::prelude::*;
use tickscope_nav::Spots;

const UNREACHED: u16 = u16::MAX;

pub(super) struct Guide {
    pub(super) floor: Floor,
    /// The place.
    pub(super) to: Vec2,
    /// The spot from which the place is walked to, and the middle of the table.
    middle: IVec2,
    /// How many spots the table reaches to each side.
    reach: i32,
    steps: Arc<[u16]>,
    level: u64,
}

impl Guide {
    /// It takes what it can from `old`, and is the same without it.
    pub(super) fn new(
        level: &Level,
        floor: Floor,
        to: Vec2,
        reach: i32,
        old: Option<Arc<Self>>,
    ) -> Arc<Self> {
        let old = old.filter(|old| {
            old.is_for(level, floor.radius)
                && old.reach == reach
                && old.floor.bodies == floor.bodies
        });
        if let Some(same) = old.as_ref().filter(|old| old.to == to) {
            return same.clone();
        }
        let distance = |spot: &IVec2| floor.spots.place(*spot).distance_squared(to);
        let mut around: Vec<_> =
            floor.spots.around(to).filter(|&it| floor.spots.is_open(it)).collect();
        around.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        let leads_there = |spot: &IVec2| {
            let place = floor.spots.place(*spot);
            !floor.bodies.iter().any(|body| body.covers(place, floor.radius))
                && floor.can_walk(level, place, to)
        };
        let found = around.into_iter().find(leads_there);
        let (middle, steps) = (found.unwrap_or_default(), Arc::default());
        let mut guide = Self { floor, to, middle, reach, steps, level: level.fingerprint() };
        if found.is_some() {
            let kept = old.filter(|old| old.middle == middle && !old.steps.is_empty());
            guide.steps = kept.map_or_else(|| guide.search(), |old| old.steps.clone());
        }
        Arc::new(guide)
    }

    pub(super) fn is_for(&self, level: &Level, radius: f32) -> bool {
        self.level == level.fingerprint() && self.floor.radius == radius
    }

    fn search(&self) -> Arc<[u16]> {
        let side = 2 * self.reach as usize + 1;
        let mut steps = vec![UNREACHED; side * side];
        steps[side * side / 2] = 0;
        let mut queue = VecDeque::from([(self.middle, 0)]);
        while let Some((spot, count)) = queue.pop_front() {
            for side in Spots::SIDES {
                if let Some(index) = self.index(spot + side)
                    && steps[index] == UNREACHED
                    && self.floor.can_step(spot, side)
                {
                    steps[index] = count + 1;
                    queue.push_back((spot + side, count + 1));
                }
            }
        }
        steps.into()
    }

    #[inline]
    fn index(&self, spot: IVec2) -> Option<usize> {
        let (own, side) = (spot - self.middle + self.reach, 2 * self.reach + 1);
        (own.min_element() >= 0 && own.max_element() < side)
            .then(|| (own.y * side + own.x) as usize)
    }

    /// In metres; infinite if the table does not reach the spot.
    pub(super) fn of_spot(&self, spot: IVec2) -> f32 {
        let spots = &self.floor.spots;
        match self.index(spot).and_then(|index| self.steps.get(index)) {
            None | Some(&UNREACHED) => f32::INFINITY,
            Some(&steps) => {
                f32::from(steps) * spots.spacing() + spots.place(self.middle).distance(self.to)
            }
        }
    }

    /// The same for any place.
    pub(super) fn of_place(&self, level: &Level, place: Vec2) -> f32 {
        if place == self.to {
            return 0.0;
        }
        if let Some(spot) = self.floor.spot_at(place) {
            return self.of_spot(spot);
        }
        let spots = &self.floor.spots;
        spots.around(place).fold(f32::INFINITY, |least, spot| {
            let through = self.of_spot(spot) + spots.place(spot).distance(place);
            let is_better = through < least && self.floor.can_walk(level, place, spots.place(spot));
            if is_better { through } else { least }
        })
    }

    /// The same for the spot nearest to a place, which is quicker.
    pub(super) fn near(&self, place: Vec2) -> f32 {
        self.of_spot(self.floor.spots.nearest(place))
    }

    /// The side to which the way leads from a spot.
    pub(super) fn way_from(&self, spot: IVec2) -> Option<IVec2> {
        let leads_on = |side: &IVec2| {
            self.of_spot(spot + *side) < self.of_spot(spot) && self.floor.can_step(spot, *side)
        };
        let off = |side: &IVec2| self.floor.spots.place(spot + *side).distance_squared(self.to);
        Spots::SIDES.into_iter().filter(leads_on).min_by(|a, b| off(a).total_cmp(&off(b)))
    }
}
