//! The spots among walls that run any way. They are worked out a square at a time, when first asked for.
//!
//! A spot that is too near a wall is nudged clear, within its own cell. That gives every corridor
//! an unbroken line of spots. Nudged spots that only crowd their neighbours are then dropped, so
//! that a corridor where two cannot pass has one line and not two.

use super::{Layout, Spots};
use crate::berth::settle;
use crate::sweep_circle;
use std::sync::OnceLock;
use tickscope_core::{IVec2, Level, Rect, Vec2, Walls};

/// The side of a square, in spots.
const SIDE: i32 = 24;
/// Rounds of dropping spots. Each reaches one spot further, so a square looks so far past its sides.
const ROUNDS: i32 = 8;
/// The most squares along a side of the level. A tiny body in a huge level gets wider spacing.
const MOST_SQUARES: f32 = 512.0;
/// A straight step must clear a corner by this share of the radius, for the body to slide round it.
const GRAZE: f32 = 0.1;
/// The parts of the slide must clear it by this share.
const SNUG: f32 = 0.8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    /// `None` if it is not open.
    pub(super) place: Option<Vec2>,
    is_nudged: bool,
    /// For each axis, whether a wall parts it from the next spot.
    is_parted: [bool; 2],
}

#[derive(Debug)]
pub(super) struct Survey {
    pub(super) layout: Layout,
    level: Level,
    radius: f32,
    /// The first spot of the first square, and how many squares there are.
    low: IVec2,
    size: IVec2,
    squares: Vec<OnceLock<Box<[Spot]>>>,
}

impl Survey {
    pub(super) fn new(level: &Level, mut layout: Layout, radius: f32) -> Self {
        let regions = level.overlays().solid.iter().flat_map(|it| [it.bounds.min, it.bounds.max]);
        let area = match level.walls() {
            Walls::None => Rect::around(regions).grown(4.0 * radius),
            _ => level.bounds().unwrap_or_default(),
        };
        layout.spacing =
            layout.spacing.max(area.min.distance(area.max) / MOST_SQUARES / SIDE as f32);
        let Rect { min, max } = Rect::around(area.corners().map(|it| layout.nearest(it).as_vec2()));
        let (low, size) = (min.as_ivec2() - 2, ((max - min).as_ivec2() + 4) / SIDE + 1);
        let squares = (0..size.element_product()).map(|_| OnceLock::new()).collect();
        Self { layout, level: level.without_tables(), radius, low, size, squares }
    }

    #[inline]
    pub(super) fn spot(&self, spot: IVec2) -> Spot {
        let (square, within) = ((spot - self.low) / SIDE, (spot - self.low) % SIDE);
        if spot.cmplt(self.low).any() || square.cmpge(self.size).any() {
            let is_endless = matches!(self.level.walls(), Walls::None);
            return Spot {
                place: is_endless.then(|| self.layout.place(spot.as_vec2())),
                ..Spot::default()
            };
        }
        let spots = &self.squares[(square.y * self.size.x + square.x) as usize];
        spots.get_or_init(|| self.survey(self.low + square * SIDE))
            [(within.y * SIDE + within.x) as usize]
    }

    #[inline]
    pub(super) fn can_step(&self, from: IVec2, side: IVec2) -> bool {
        can_step(|spot| self.spot(spot), from, side)
    }

    /// The square that begins at this spot.
    fn survey(&self, first: IVec2) -> Box<[Spot]> {
        const WIDE: i32 = SIDE + 2 * (ROUNDS + 1);
        let low = first - (ROUNDS + 1);
        let within = |margin: i32| {
            let range = move || margin..WIDE - margin;
            range().flat_map(move |y| range().map(move |x| low + IVec2::new(x, y)))
        };
        let index = |spot: IVec2| ((spot.y - low.y) * WIDE + spot.x - low.x) as usize;
        let mut spots: Vec<Spot> = within(0).map(|spot| self.nudged(spot)).collect();
        for spot in within(0).filter(|spot| (spot - low).max_element() < WIDE - 1) {
            spots[index(spot)].is_parted = IVec2::AXES.map(|side| {
                let ends = spots[index(spot)].place.zip(spots[index(spot + side)].place);
                ends.is_some_and(|(from, to)| !self.can_slide(from, to))
            });
        }
        // No two spots of one round touch.
        for round in 0..ROUNDS {
            let is_its_turn = |spot: &IVec2| *spot & 1 == IVec2::new(round & 1, round >> 1 & 1);
            for spot in within(2).filter(is_its_turn) {
                if self.is_needless(|other| spots[index(other)], spot) {
                    spots[index(spot)] = Spot::default();
                }
            }
        }
        within(ROUNDS + 1).map(|spot| spots[index(spot)]).collect()
    }

    /// Whether the body gets from one place to the other, straight or sliding round a corner.
    fn can_slide(&self, from: Vec2, to: Vec2) -> bool {
        let (level, radius) = (&self.level, self.radius);
        let is_clear = |from: Vec2, to: Vec2, share: f32| {
            sweep_circle(level, from, to - from, share * radius).is_none()
        };
        let slide = |at: Vec2, share: f32| {
            settle(level, from.lerp(to, share), radius).filter(|&next| is_clear(at, next, SNUG))
        };
        is_clear(from, to, 1.0)
            || (is_clear(from, to, GRAZE)
                && [0.25, 0.5, 0.75, 1.0].into_iter().try_fold(from, slide).is_some())
    }

    fn nudged(&self, spot: IVec2) -> Spot {
        const CORNER: f32 = 0.49;
        let (middle, radius) = (self.layout.place(spot.as_vec2()), self.radius);
        let from = |offset: Vec2| {
            let place = settle(&self.level, self.layout.place(spot.as_vec2() + offset), radius);
            place.filter(|&place| self.layout.nearest(place) == spot)
        };
        let from_corners = || Rect::default().grown(CORNER).corners().into_iter().filter_map(from);
        let nearest = |a: &Vec2, b: &Vec2| a.distance(middle).total_cmp(&b.distance(middle));
        let place = from(Vec2::ZERO).or_else(|| from_corners().min_by(nearest));
        let is_nudged =
            place.is_some_and(|place| place.distance(middle) > 0.02 * self.layout.spacing);
        Spot { place, is_nudged, is_parted: [false; 2] }
    }

    /// Whether a nudged spot crowds a neighbour, and its neighbours stay joined without it.
    fn is_needless(&self, at: impl Fn(IVec2) -> Spot + Copy, spot: IVec2) -> bool {
        let Spot { place: Some(place), is_nudged: true, .. } = at(spot) else { return false };
        let sides = Spots::SIDES.into_iter().filter(|&side| can_step(at, spot, side));
        let is_crowded = |side: IVec2| {
            at(spot + side).place.is_some_and(|it| it.distance(place) < 2.0 * self.radius)
        };
        let goes_round = |side: &IVec2| {
            let (next, corner) = (side.perp(), spot + *side + side.perp());
            can_step(at, spot, next)
                && can_step(at, spot + *side, next)
                && can_step(at, corner, -*side)
        };
        let (count, joined) = (sides.clone().count(), sides.clone().filter(goes_round).count());
        let ways = |from| Spots::SIDES.into_iter().filter(|&side| can_step(at, from, side)).count();
        // The tip of a line of nudged spots is the far end of an alley.
        let is_tip = count == 1
            && sides.clone().all(|side| at(spot + side).is_nudged && ways(spot + side) <= 2);
        count == 0 || (!is_tip && count <= joined + 1 && sides.clone().any(is_crowded))
    }
}

#[inline]
fn can_step(at: impl Fn(IVec2) -> Spot, from: IVec2, side: IVec2) -> bool {
    let to = at(from + side);
    let lower = if side.element_sum() > 0 { at(from) } else { to };
    to.place.is_some() && !lower.is_parted[usize::from(side.x == 0)]
}
