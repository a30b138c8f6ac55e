//! Who is in a jam: joining it, keeping up to date, and leaving it.

use super::floor::{Floor, LONGEST_PASSAGE};
use super::guide::Guide;
use super::walker::{Doing, Walker};
use super::{DESPERATE, Outcome, Round, Turn};
use crate::avoid::Avoid;
use crate::avoid::errand::Stage;
use tickscope_core::{Member, prelude::*};
use tickscope_nav::Spots;

/// Losing more than this share of its headway near a wall is a jam...
const STALLED: f32 = 0.6;
/// ...and so is losing this much anywhere, to someone at rest.
const STOPPED: f32 = 0.85;
/// A wall within this many of its radii is near.
const NEAR_WALL: f32 = 5.0;
/// It leaves the jam after so many seconds with nobody in its way.
const CALM: f32 = 1.5;
/// It gives up a step that its body has not got on with for so many seconds.
const LATE: f32 = 2.0;
/// After so many such seconds its body is wedged, and those round it ease off for as long.
pub(super) const WEDGED: f32 = 0.3;
/// It is ready for its next step within this share of its radius from its spot, so that it need not stop.
const READY: f32 = 0.8;
/// Within this share of its radius it is on its spot.
const ON_SPOT: f32 = 0.2;
/// If the desperate get no step for so many seconds, they draw lots for who goes first.
const STALEMATE: f32 = 5.0;
/// How far a guide reaches, in the walker's widths and strides. The widths cover [`Intent::via`].
const GUIDE_WIDTHS: f32 = 8.0;
const GUIDE_STRIDES: f32 = 5.0;
/// Within so many strides of the place that it makes for, it takes a further one.
const RENEW: f32 = 2.5;
/// Getting so many strides nearer starts its wait afresh.
const PROGRESS: f32 = 3.0;
/// How many still bodies a guide minds.
const MOST_BODIES: usize = 48;

pub(super) fn is_stalled(member: &Member<'_, Avoid>) -> bool {
    member.state.hindered > STALLED
        && member.state.place.is_none()
        && member.state.errand.is_some_and(|errand| errand.stage == Stage::Going)
}

impl Round<'_, '_> {
    /// Enlists those who have run into a jam, and gives all who are in one.
    pub(super) fn call_roll(&mut self) -> Vec<usize> {
        let mut walkers = Vec::new();
        for who in 0..self.members.len() {
            if self.members[who].state.errand.is_none() {
                self.members[who].state.walker = None;
            } else if self.enlisted(who).is_some() {
                self.update(who);
                walkers.push(who);
            } else if is_stalled(&self.members[who]) && self.is_jammed(who) {
                self.enlist(who);
                walkers.push(who);
            }
        }
        walkers
    }

    fn is_jammed(&self, who: usize) -> bool {
        let me = self.agent(who);
        let reach = 2.0 * (me.radius() + self.senses.largest_solid_radius());
        let is_by_wall = self.level(who).nearest_wall(me.at(), NEAR_WALL * me.radius()).is_some();
        let has_stopped = self.members[who].state.hindered > STOPPED;
        (is_by_wall || has_stopped)
            && self.senses.nearest_solid(me, reach, 4).iter().any(|other| {
                let member = self.member(other.agent.id).filter(|_| self.minds(who, other.agent));
                member.is_some_and(|other| {
                    is_by_wall || (self.errand(other).is_resting() && !self.are_rivals(who, other))
                })
            })
    }

    pub(super) fn enlist(&mut self, who: usize) {
        if self.enlisted(who).is_some() {
            return;
        }
        let errand = self.errand(who);
        let walker =
            Walker { via: errand.via, end: errand.end, to_go: errand.to_go, ..Walker::default() };
        self.members[who].state.walker = Some(Box::new(walker));
        self.update(who);
    }

    /// Counts the time, and sees to its guide.
    fn update(&mut self, who: usize) {
        let (me, errand, elapsed) = (self.agent(who), self.errand(who), self.elapsed);
        let walker = self.walker_mut(who);
        walker.calm += elapsed;
        walker.easing =
            walker.easing.map(|(id, left)| (id, left - elapsed)).filter(|it| it.1 > 0.0);
        walker.home = (errand.stage == Stage::Idle).then(|| walker.home.unwrap_or(me.at()));
        let is_stepping = walker.spot.is_some_and(|it| it.distance(me.at()) > READY * me.radius());
        let is_off = walker.spot.is_some_and(|it| it.distance(me.at()) > ON_SPOT * me.radius());
        let is_late = is_off
            && !walker.is_easing()
            && me.speed() < 0.05 * walker.speed.max(0.1 * me.body.max_speed());
        walker.late = if is_late { walker.late + elapsed } else { 0.0 };

        self.renew_guide(who);
        let guide = self.guide(who);
        let (floor, pace, tick) = (&guide.floor, guide.floor.pace(), self.senses.tick);
        let since_given = tick.saturating_sub(self.walker(who).given.0) as f32 * self.senses.dt;
        let walker = self.walker_mut(who);
        // Two whose steps cross can ease off in turn for ever, so that neither is ever late.
        let is_crossed = is_stepping && walker.is_easing() && since_given > LATE;
        // The game may have put it elsewhere, or a wall on its spot.
        let is_lost = |spot: Vec2| spot.distance(me.at()) > 4.0 * pace.max(me.radius());
        if walker.late > if is_stepping { LATE } else { WEDGED }
            || is_crossed
            || walker.spot.is_some_and(is_lost)
        {
            (walker.spot, walker.late) = (None, 0.0);
        }
        let spot = floor.spots.nearest(walker.spot.unwrap_or(me.at()));
        walker.is_inside =
            floor.spots.is_open(spot) && floor.is_narrow(spot, floor.stride(2.0 * me.radius()));
        let has_got_on = errand.to_go < walker.to_go - PROGRESS * pace && !walker.is_inside;
        let is_home = walker.home.is_none_or(|home| home.distance(me.at()) < me.radius());
        walker.waited += elapsed;
        if has_got_on || (errand.is_resting() && is_home) {
            (walker.waited, walker.to_go) = (0.0, errand.to_go);
        }
        if is_stepping && walker.spot.is_some() {
            self.turns[who] = Turn::Done(Outcome::Later(me.id));
        }
        if self.walker(who).waited > DESPERATE && since_given > STALEMATE {
            let waited = DESPERATE * self.rng.range(0.5, 1.5);
            let walker = self.walker_mut(who);
            (walker.waited, walker.given) = (waited, (tick, 0));
        }
    }

    pub(super) fn renew_guide(&mut self, who: usize) {
        let (errand, claim, level) = (self.errand(who), self.claim(who), self.level(who));
        let at = self.agent(who).at();
        let is_out = |to: Vec2| to == claim && to.distance(at) <= READY * self.agent(who).radius();
        if self.walker(who).way_out.is_some_and(|out| is_out(out.to)) {
            let walker = self.walker_mut(who);
            (walker.way_out, walker.waited, walker.via) = (None, 0.0, errand.via);
        }
        let guide = self.make_guide(who);
        let (left, pace) = (guide.of_place(level, claim), guide.floor.pace());
        let walker = self.walker_mut(who);
        let has_moved = walker.end.distance(errand.end) > RENEW * pace;
        if has_moved {
            (walker.end, walker.to_go) = (errand.end, errand.to_go);
        }
        // Its mover may have found another route, which leads back the way it came.
        let has_turned = walker.stuck > LATE && (errand.via - at).dot(walker.via - at) < 0.0;
        let is_spent = walker.way_out.is_none() && (left < RENEW * pace || has_moved || has_turned);
        if is_spent || left.is_infinite() {
            (walker.via, walker.way_out) = (errand.via, None);
            self.make_guide(who);
        }
    }

    fn make_guide(&mut self, who: usize) -> std::sync::Arc<Guide> {
        let (level, radius, walker) = (self.level(who), self.agent(who).radius(), self.walker(who));
        let is_current = |guide: &&std::sync::Arc<Guide>| guide.is_for(level, radius);
        let spots = walker.guide.as_ref().filter(is_current).map(|guide| guide.floor.spots.clone());
        let spots = spots.unwrap_or_else(|| Spots::new(level, radius));
        let mut floor = Floor { spots, radius, bodies: Vec::new() };
        let usual =
            (GUIDE_WIDTHS * 2.0 * radius + GUIDE_STRIDES * floor.pace()) / floor.spots.spacing();
        let (to, reach) = match walker.way_out {
            Some(out) => (out.to, i32::from(out.spots) + 2 * floor.stride(2.0 * radius)),
            None => (walker.home.unwrap_or(walker.via), usual as i32),
        };
        let reach = reach.min(LONGEST_PASSAGE as i32 + 8);
        let half = reach as f32 * floor.spots.spacing() + radius;
        let near = self.fixtures.iter().filter(|(id, body)| {
            (body.at - to).abs().max_element() < half + body.radius
                && self.senses.agent(*id).is_some_and(|other| self.minds(who, other))
        });
        floor.bodies = near.map(|(_, body)| *body).collect();
        if floor.bodies.len() > MOST_BODIES {
            floor
                .bodies
                .sort_by(|a, b| a.at.distance_squared(to).total_cmp(&b.at.distance_squared(to)));
            floor.bodies.truncate(MOST_BODIES);
        }
        let walker = self.walker_mut(who);
        let guide = Guide::new(level, floor, to, reach, walker.guide.take());
        walker.guide.insert(guide).clone()
    }

    /// Bodies between spots can wedge each other. The earliest step then has the right of way, since
    /// no step waits on a later one.
    pub(super) fn loosen(&mut self, who: usize) {
        let (me, &Walker { late, given, .. }) = (self.agent(who), self.walker(who));
        if late < WEDGED || self.claim(who).distance(me.at()) <= READY * me.radius() {
            return;
        }
        let reach = 2.5 * (me.radius() + self.senses.largest_solid_radius());
        for near in self.senses.nearest_solid(me, reach, 12) {
            let Some(other) = self.member(near.agent.id).filter(|&it| self.enlisted(it).is_some())
            else {
                continue;
            };
            let walker = self.walker_mut(other);
            let is_stepping = walker
                .spot
                .is_some_and(|it| it.distance(near.agent.at()) > READY * near.agent.radius());
            if !is_stepping || walker.given > given {
                walker.easing = Some((me.id, WEDGED));
            }
        }
    }

    /// One that is kept waiting draws in those who come up to it. One that is left in peace goes.
    pub(super) fn spread_or_leave(&mut self, who: usize) {
        let (me, walker) = (self.agent(who), self.walker(who));
        if matches!(walker.doing, Doing::Waiting(_) | Doing::LettingBy(_) | Doing::Barred(_)) {
            let reach = 2.0 * me.radius() + self.guide(who).floor.pace();
            for other in self.senses.nearest_solid(me, reach, 8) {
                if let Some(other) = self.member(other.agent.id)
                    && !self.errand(other).is_resting()
                    && tickscope_nav::no_wall_between(
                        self.level(who),
                        me.at(),
                        self.agent(other).at(),
                    )
                {
                    self.enlist(other);
                    self.walker_mut(other).calm = 0.0;
                }
            }
            return;
        }
        let is_home = walker.home.is_none_or(|home| home.distance(me.at()) < 0.02 * me.radius());
        let is_through =
            !walker.is_inside || walker.doing == Doing::Steering || self.errand(who).is_resting();
        let has_no_way = walker.doing == Doing::Steering;
        if walker.calm > CALM && walker.way_out.is_none() && is_through && (is_home || has_no_way) {
            let state = &mut self.members[who].state;
            (state.walker, state.hindered) = (None, 0.0);
        }
    }
}
