//! The manners of a passage: wait for those who are coming out, let whoever goes deeper in first,
//! and come out to change places.

use super::floor::{LONGEST_PASSAGE, Passage};
use super::walker::{Doing, WayOut};
use super::{DESPERATE, Round};
use crate::avoid::errand::Stage;
use tickscope_core::prelude::*;

/// It waits this many strides before a passage, so that those who come out have room.
const STAND_BACK: i32 = 2;
/// It lets by someone who is within so many strides of the mouth.
const CLOSE_BEHIND: f32 = 3.0;
/// Of two that meet alone, the one whose turn it is backs out if that saves so many spots.
const WORTH_BACKING: usize = 2;

/// What is to be done about someone ahead.
pub(super) enum Meeting {
    /// Sending them on will do.
    Push,
    /// One of the two is now on its way out, to change places.
    Swap,
    /// They must change places, and there is nowhere to.
    Barred,
}

impl Round<'_, '_> {
    /// The passage that `who` would enter at `place`, going this way.
    fn passage(&self, who: usize, place: Vec2, direction: Vec2, apart: f32) -> Passage {
        let floor = &self.guide(who).floor;
        let is_full = |alcove: Vec2| {
            self.inside.iter().any(|&other| {
                self.errand(other).is_resting() && self.claim(other).distance(alcove) < apart / 2.0
            }) || self.is_rested_in(who, alcove, apart)
        };
        floor.passage(
            floor.spots.nearest(place),
            floor.spots.side_towards(direction),
            floor.stride(apart),
            is_full,
        )
    }

    fn is_rested_in(&self, who: usize, alcove: Vec2, apart: f32) -> bool {
        let me = self.agent(who);
        let near = self.senses.nearest_solid(me, me.at().distance(alcove) + apart, 32);
        near.iter().filter(|it| it.agent.at().distance(alcove) < apart / 2.0).any(|other| {
            self.member(other.agent.id).is_some_and(|other| self.errand(other).is_resting())
        })
    }

    /// How far into a passage the destination of `who` is, if it is in it.
    fn depth(&self, who: usize, passage: &Passage) -> Option<usize> {
        let end = self.walker(who).home.unwrap_or(self.errand(who).end);
        let within = 0.75 * self.guide(who).floor.pace();
        let places = passage.places.iter().chain(&passage.junction);
        let nearest =
            places.enumerate().min_by(|a, b| a.1.distance(end).total_cmp(&b.1.distance(end)));
        let is_in = |&(depth, place): &(usize, &Vec2)| {
            depth < passage.places.len()
                && place.distance(end) < within
                && tickscope_nav::no_wall_between(self.level(who), *place, end)
        };
        nearest.filter(is_in).map(|(depth, _)| depth)
    }

    /// Whether `ahead`, once in the passage, would stand between `behind` and its destination for good.
    fn would_bar(&self, ahead: usize, behind: usize, passage: &Passage) -> bool {
        let Some(&first) = passage.places.first() else { return false };
        let deepest = passage.junction.is_none().then_some(passage.places.len());
        let Some(wanted) = self.depth(behind, passage).or(deepest) else { return false };
        let goes_through = || {
            let (guide, next) =
                (self.guide(ahead), passage.places.get(1).or(passage.junction.as_ref()));
            passage.junction.is_some()
                && next.is_some_and(|&next| guide.near(next) < guide.near(first))
        };
        !self.are_rivals(ahead, behind)
            && self.depth(ahead, passage).map_or_else(|| !goes_through(), |depth| depth < wanted)
    }

    /// Whether a step of `who` out of the way of `first` would only get in its way again.
    pub(super) fn is_trap(&self, who: usize, to: Vec2, first: usize) -> bool {
        let (from, guide) = (self.claim(who), self.guide(first));
        let apart = self.agent(who).radius() + self.agent(first).radius();
        let passage = self.passage(who, to, to - from, apart);
        let is_on_its_way =
            guide.near(to) < guide.near(from) || self.depth(first, &passage).is_some();
        is_on_its_way && self.would_bar(who, first, &passage)
    }

    /// `who` wants to step to `to`, and `other` is in the way.
    pub(super) fn meet(&mut self, who: usize, to: Vec2, other: usize) -> Meeting {
        let (from, theirs) = (self.claim(who), self.claim(other));
        let apart = self.agent(who).radius() + self.agent(other).radius();
        let ahead = self.passage(other, theirs, to - from, apart);
        let must_swap = self.would_bar(other, who, &ahead);
        if !must_swap && !self.is_head_on(other, &ahead) {
            return Meeting::Push;
        }
        let behind = self.passage(other, from, from - to, apart);
        if !must_swap {
            if !self.is_quicker_way_out(&behind, &ahead, [who, other]) {
                return Meeting::Push;
            }
            [who, other].into_iter().for_each(|one| self.walker_mut(one).has_used_a_bay = true);
        }
        let ways = [(other, who, behind), (who, other, ahead)];
        let open = ways.into_iter().filter(|way| way.2.junction.is_some());
        let Some((leaver, with, Passage { places, junction: Some(to) })) =
            open.min_by_key(|way| way.2.places.len())
        else {
            return Meeting::Barred;
        };
        let floor = &self.guide(leaver).floor;
        let to = floor.spots.place(floor.spots.nearest(to));
        let (spots, with) = (places.len() as u8, self.agent(with).id);
        self.walker_mut(leaver).way_out = Some(WayOut { to, spots, with });
        self.renew_guide(leaver);
        Meeting::Swap
    }

    /// Whether `other` would have to back some way down `ahead`, away from where it is going.
    fn is_head_on(&self, other: usize, ahead: &Passage) -> bool {
        let guide = self.guide(other);
        ahead.places.len() > WORTH_BACKING
            && !self.walker(other).has_used_a_bay
            && self.errand(other).stage == Stage::Going
            && guide.near(ahead.places[0]) < guide.near(ahead.places[1])
    }

    /// Whether the junction `behind` is much the nearer, with nobody but the two near it, and the
    /// second is going well past it.
    fn is_quicker_way_out(&self, behind: &Passage, ahead: &Passage, two: [usize; 2]) -> bool {
        let (me, pace) = (self.agent(two[0]), self.guide(two[0]).floor.pace());
        behind.places.len() + WORTH_BACKING <= ahead.places.len()
            && behind.junction.is_some_and(|junction| {
                let reach = me.at().distance(junction) + CLOSE_BEHIND * pace;
                let near = self.senses.nearest_solid(me, reach, 2);
                self.errand(two[1]).to_go > reach
                    && near.iter().all(|it| it.agent.id == self.agent(two[1]).id)
            })
    }

    /// The passage that `who` is about to enter from a junction or a room, and the place before it.
    fn passage_ahead(&self, who: usize) -> Option<(Vec2, Passage)> {
        let (walker, guide) = (self.walker(who), self.guide(who));
        let (floor, apart) = (&guide.floor, 2.0 * guide.floor.radius);
        let (mut spot, mut is_inside) = (floor.spots.nearest(self.claim(who)), walker.is_inside);
        for _ in 0..STAND_BACK * floor.stride(apart) {
            let (mouth, side) = (spot, guide.way_from(spot).filter(|_| walker.way_out.is_none())?);
            spot += side;
            let was_inside =
                std::mem::replace(&mut is_inside, floor.is_narrow(spot, floor.stride(apart)));
            if is_inside && !was_inside {
                let passage =
                    self.passage(who, floor.spots.place(spot), floor.spots.direction(side), apart);
                return (!passage.places.is_empty()).then_some((floor.spots.place(mouth), passage));
            }
        }
        None
    }

    /// Someone who is coming out of the passage that `who` is about to enter.
    pub(super) fn coming_out(&self, who: usize) -> Option<usize> {
        let walker = self.walker(who);
        if walker.is_inside || walker.waited > DESPERATE {
            return None;
        }
        let ((mouth, passage), radius) = (self.passage_ahead(who)?, self.agent(who).radius());
        self.inside.iter().copied().find(|&other| {
            let claim = self.claim(other);
            let depth = passage.places.iter().position(|place| place.distance(claim) < radius);
            depth.is_some_and(|depth| {
                let before = depth.checked_sub(1).map_or(mouth, |depth| passage.places[depth]);
                let guide = self.guide(other);
                guide.near(before) < guide.near(claim)
                    && !matches!(self.walker(other).doing, Doing::MakingWay(_) | Doing::Steering)
            })
        })
    }

    /// Someone close by who must enter that passage first, since `who` will stop in it.
    pub(super) fn going_deeper(&self, who: usize) -> Option<usize> {
        let (me, pace) = (self.agent(who), self.guide(who).floor.pace());
        if self.errand(who).to_go > (LONGEST_PASSAGE as f32 + CLOSE_BEHIND) * pace {
            return None;
        }
        let (mouth, passage) = self.passage_ahead(who)?;
        self.depth(who, &passage)?;
        let near = self.senses.nearest_solid(me, (CLOSE_BEHIND + 1.0) * pace, 16);
        // Two at opposite mouths can each wait for the other.
        let is_desperate = self.walker(who).waited > DESPERATE;
        let will_go =
            |doing| doing != Doing::Steering && !(is_desperate && doing == Doing::LettingBy(me.id));
        near.iter().filter_map(|it| self.member(it.agent.id)).find(|&other| {
            self.enlisted(other).is_some_and(|it| will_go(it.doing)) && {
                let guide = self.guide(other);
                let to_mouth = guide.near(self.claim(other)) - guide.near(mouth);
                guide.near(passage.places[0]) < guide.near(mouth)
                    && (0.0..=CLOSE_BEHIND * pace).contains(&to_mouth)
                    && self.would_bar(who, other, &passage)
            }
        })
    }
}
