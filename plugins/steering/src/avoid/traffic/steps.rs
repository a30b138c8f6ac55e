//! One walker's turn: choosing a step, and getting whoever is in the way to take one too.

use super::passage::Meeting;
use super::walker::Doing;
use super::{Outcome, Round, Turn};
use crate::avoid::errand::Stage;
use smallvec::SmallVec;
use tickscope_core::prelude::*;
use tickscope_nav::{Circle, Spots};

/// The most agents in one line that make way for each other.
const LONGEST_LINE: usize = 48;
/// Only so far down a line does anyone try twice, since each second try can double the work.
const DEEPEST_RETRY: usize = 3;
/// How many times one turn is passed on.
const MOST_PASSES: usize = 8;
/// How many of the nearest agents a step is checked against.
const NEIGHBOURS: usize = 40;
/// Further than this share of its radius from a spot, it is between spots.
const BETWEEN: f32 = 0.2;
/// After so many seconds with no step, it takes any, to shake the jam.
const STUCK: f32 = 4.0;
/// What counts against a step, in strides: having to ask someone, staying in the way of whoever
/// began it, and walking into a place where the two would have to change places.
const ASKING: f32 = 0.6;
const IN_THE_WAY: f32 = 3.0;
const TRAP: f32 = 100.0;

/// Who has a walker make way.
#[derive(Clone, Copy)]
struct Request {
    /// The one whose turn it is.
    first: usize,
    /// The one who asks, for that one.
    by: usize,
    depth: usize,
    /// Whether those who got to the same destination first must make way too.
    is_forced: bool,
    /// Whether the first has open floor ahead, where it need not take turns with its own crowd.
    is_in_the_open: bool,
}

struct Step {
    to: Vec2,
    /// Whether it gets the walker nearer.
    is_onward: bool,
    /// Whether it stays on the way of the one whose turn it is.
    is_in_the_way: bool,
    cost: f32,
}

/// What is in the way of a step.
enum Obstacle {
    /// Members who have yet to choose. There may be none.
    Members(SmallVec<[usize; 4]>),
    /// One who takes no part, or who got to the same destination first.
    Stranger(AgentId),
    /// One who has chosen, or is choosing.
    Busy(Outcome),
}

impl<'a> Round<'a, '_> {
    /// It may pass its turn to one that should go first, as `passed_on` others have to it.
    pub(super) fn take_turn(&mut self, who: usize, passed_on: usize) {
        if self.turns[who] != Turn::Open {
            return;
        }
        let (id, guide, from) = (self.agent(who).id, self.guide(who), self.claim(who));
        let left = guide.of_place(self.level(who), from);
        let has_place =
            self.errand(who).stage == Stage::Settled || self.members[who].state.place.is_some();
        // These stay open, so that anyone may ask them to make way.
        if left.is_infinite() || has_place || self.is_among_its_own(who) {
            return self.walker_mut(who).turn_to(Doing::Steering);
        }
        let is_there = self.errand(who).stage == Stage::There && self.walker(who).spot.is_none();
        if self.walker(who).way_out.is_none() && (left == 0.0 || is_there) {
            let doing = if is_there { Doing::Steering } else { Doing::Stepping };
            self.walker_mut(who).waited = 0.0;
            return self.walker_mut(who).turn_to(doing);
        }
        let coming_out = self.coming_out(who);
        if let Some(other) = coming_out.or_else(|| self.going_deeper(who)) {
            if coming_out.is_none() && passed_on < MOST_PASSES {
                // The other keeps the lead, or this one would push back in as soon as it had stepped aside.
                let lead = self.walker(who).waited + self.elapsed;
                self.walker_mut(other).waited = lead.max(self.walker(other).waited);
                self.take_turn(other, passed_on + 1);
            }
            if self.turns[who] == Turn::Open {
                let other = self.agent(other).id;
                self.stay(who, Doing::LettingBy(other), Outcome::Later(other));
            }
            return;
        }

        let near = self.neighbours(who);
        let is_stuck = self.walker(who).stuck > STUCK;
        let mut verdict = None;
        for step in self.steps(who, None, &near).into_iter().filter(|it| it.is_onward || is_stuck) {
            if self.is_as_good_as_there(who, step.to, &near) {
                break;
            }
            self.cornered.clear();
            let doing = self.try_own_step(who, step.to, &near);
            // Another step may leave them a way out.
            self.cornered.iter().for_each(|&other| self.turns[other] = Turn::Open);
            if self.turns[who] == Turn::Done(Outcome::Moved) {
                let walker = self.walker_mut(who);
                if !step.is_onward {
                    (walker.waited, walker.way_out) = (0.0, None);
                }
                return walker.turn_to(doing);
            }
            verdict = verdict.or(Some(doing));
            if matches!(doing, Doing::Barred(_) | Doing::LettingBy(_)) {
                break;
            }
        }
        match verdict.unwrap_or_default() {
            Doing::Steering => {
                self.turns[who] = Turn::Open;
                let walker = self.walker_mut(who);
                (walker.stuck, walker.way_out) = (0.0, None);
                walker.turn_to(Doing::Steering);
            }
            doing => self.stay(who, doing, Outcome::Later(id)),
        }
    }

    /// Whether this is its last step, and not worth moving anyone for: it is within its radius, or
    /// another has the place. It then steers for itself, and others may ask it to make way.
    fn is_as_good_as_there(&self, who: usize, to: Vec2, near: &[&'a Agent]) -> bool {
        let (walker, radius) = (self.walker(who), self.agent(who).radius());
        let is_last = walker.way_out.is_none()
            && to == self.guide(who).to
            && to.distance(self.errand(who).end) < radius;
        is_last
            && match self.obstacle(who, to, near, self.own_request(who)) {
                Obstacle::Stranger(_) => true,
                Obstacle::Members(others) if others.is_empty() => false,
                _ => to.distance(self.claim(who)) < radius,
            }
    }

    fn own_request(&self, who: usize) -> Request {
        Request {
            first: who,
            by: who,
            depth: 0,
            is_forced: self.may_force(who),
            is_in_the_open: self.is_in_the_open(who),
        }
    }

    /// Takes a step of its own choosing if it can, and gives what it is then doing.
    fn try_own_step(&mut self, who: usize, to: Vec2, near: &[&'a Agent]) -> Doing {
        let request = self.own_request(who);
        let outcome = match self.obstacle(who, to, near, request) {
            Obstacle::Stranger(_) => return Doing::Steering,
            Obstacle::Busy(outcome) => outcome,
            Obstacle::Members(others) => {
                others.iter().for_each(|&other| self.enlist(other));
                if let (&[other, ..], None) = (&others[..], self.walker(who).way_out) {
                    let id = self.agent(other).id;
                    match self.meet(who, to, other) {
                        Meeting::Push => {}
                        Meeting::Swap => return Doing::LettingBy(id),
                        Meeting::Barred => {
                            self.walker_mut(other).calm = 0.0;
                            return Doing::Barred(id);
                        }
                    }
                }
                self.step(who, to, &others, request)
            }
        };
        let elapsed = self.elapsed;
        match outcome {
            Outcome::Moved => {
                self.walker(who).way_out.map_or(Doing::Stepping, |it| Doing::ComingOut(it.with))
            }
            Outcome::Later(other) | Outcome::Never(Some(other)) => {
                if matches!(outcome, Outcome::Never(_)) {
                    self.walker_mut(who).stuck += elapsed;
                }
                self.behind(who, other)
            }
            Outcome::Never(None) => Doing::Steering,
        }
    }

    /// What to do behind `other`. A rival who rests or steers for itself is the edge of the crowd
    /// round their destination, where there is no turn to wait for.
    fn behind(&self, who: usize, other: AgentId) -> Doing {
        let is_at_crowd = self.member(other).is_some_and(|other| {
            let steers = self.enlisted(other).is_none_or(|it| it.doing == Doing::Steering);
            (steers || self.errand(other).is_resting())
                && self.are_rivals(who, other)
                && !self.walker(who).is_inside
        });
        if is_at_crowd { Doing::Steering } else { Doing::Waiting(other) }
    }

    /// Steps to `to` if all of `others` make way. On failing it leaves the turn to be ended.
    fn step(&mut self, who: usize, to: Vec2, others: &[usize], request: Request) -> Outcome {
        self.turns[who] = Turn::Asking(to);
        for &other in others {
            let request = Request { by: who, depth: request.depth + 1, ..request };
            self.walker_mut(who).calm = 0.0;
            let outcome = match self.turns[other] {
                Turn::Open => self.make_some_way(other, request),
                Turn::Done(outcome) => outcome,
                Turn::Asking(_) => Outcome::Never(None),
            };
            let id = self.agent(other).id;
            match outcome {
                Outcome::Moved => {}
                Outcome::Later(_) => return Outcome::Later(id),
                Outcome::Never(_) => return Outcome::Never(Some(id)),
            }
        }
        self.turns[who] = Turn::Done(Outcome::Moved);
        self.given += 1;
        let given = (self.senses.tick, self.given);
        let walker = self.walker_mut(who);
        (walker.spot, walker.stuck, walker.given) = (Some(to), 0.0, given);
        Outcome::Moved
    }

    /// Between spots, bodies can be packed too close for any one step to clear another's way. One
    /// that cannot then at least steps onto a spot, which loosens the pack.
    fn make_some_way(&mut self, who: usize, request: Request) -> Outcome {
        let before = self.cornered.len();
        let outcome = self.make_way(who, request);
        let (spots, claim) = (&self.guide(who).floor.spots, self.claim(who));
        // Sent back to a spot that it has only just left, it would shake.
        let is_between =
            spots.place(spots.nearest(claim)).distance(claim) > BETWEEN * self.agent(who).radius();
        if !matches!(outcome, Outcome::Never(_)) || !is_between || request.depth > DEEPEST_RETRY {
            return outcome;
        }
        self.cornered.drain(before..).for_each(|other| self.turns[other] = Turn::Open);
        let standing = Turn::Asking(self.claim(request.by));
        let asking = std::mem::replace(&mut self.turns[request.by], standing);
        let outcome = self.make_way(who, request);
        self.turns[request.by] = asking;
        if outcome != Outcome::Moved {
            return outcome;
        }
        let later = Outcome::Later(self.agent(who).id);
        self.turns[who] = Turn::Done(later);
        later
    }

    fn make_way(&mut self, who: usize, request: Request) -> Outcome {
        self.enlist(who);
        let is_forced =
            request.is_forced || (!self.errand(who).is_resting() && self.may_force(who));
        let request = Request { is_forced, ..request };
        let (near, first) = (self.neighbours(who), self.agent(request.first).id);
        let was_steering = self.walker(who).doing == Doing::Steering;
        let steps = if request.depth < LONGEST_LINE {
            self.steps(who, Some(request), &near)
        } else {
            Vec::new()
        };
        let mut verdict = Outcome::Never(None);
        for step in steps {
            // Room is about to come free, so a step that solves nothing can wait.
            if step.is_in_the_way && !step.is_onward && matches!(verdict, Outcome::Later(_)) {
                continue;
            }
            let outcome = match self.obstacle(who, step.to, &near, request) {
                Obstacle::Members(others) => self.step(who, step.to, &others, request),
                Obstacle::Stranger(other) if self.member(other).is_some() => Outcome::Later(other),
                Obstacle::Stranger(other) => Outcome::Never(Some(other)),
                Obstacle::Busy(outcome) => outcome,
            };
            match outcome {
                Outcome::Moved => {
                    let walker = self.walker_mut(who);
                    walker.turn_to(if step.is_onward {
                        Doing::Stepping
                    } else {
                        Doing::MakingWay(first)
                    });
                    walker.calm = 0.0;
                    return outcome;
                }
                Outcome::Later(_) => {
                    verdict = outcome;
                    // It is ahead in the same queue, and keeps its place.
                    if step.is_onward && step.is_in_the_way && step.cost < TRAP {
                        break;
                    }
                }
                Outcome::Never(_) => {}
            }
        }
        let doing = match verdict {
            _ if was_steering && self.are_rivals(who, request.first) => Doing::Steering,
            Outcome::Later(other) => self.behind(who, other),
            _ => Doing::Waiting(first),
        };
        self.stay(who, doing, verdict);
        self.cornered.extend(matches!(verdict, Outcome::Never(_)).then_some(who));
        verdict
    }

    fn neighbours(&self, who: usize) -> Vec<&'a Agent> {
        let (me, floor) = (self.agent(who), &self.guide(who).floor);
        let apart = me.radius() + self.senses.largest_solid_radius();
        let reach = apart + 3.0 * floor.pace().max(apart);
        let near = self.senses.nearest_solid(me, reach, NEIGHBOURS);
        near.iter().map(|other| other.agent).filter(|other| self.minds(who, other)).collect()
    }

    /// The places that it could step to, best first.
    fn steps(&mut self, who: usize, request: Option<Request>, near: &[&'a Agent]) -> Vec<Step> {
        let (level, guide, from) = (self.level(who), self.guide(who), self.claim(who));
        let (floor, radius) = (&guide.floor, guide.floor.radius);
        let apart = radius + request.map_or(radius, |it| self.agent(it.by).radius());
        let stride = floor.stride(apart);
        // From between spots, the nearest one may be just what the other is asking for.
        let stride = stride + i32::from(request.is_some() && floor.spot_at(from).is_none());
        let middle = floor.spots.nearest(from);
        let lines = Spots::SIDES.into_iter().flat_map(|side| {
            let steps =
                (0..stride).take_while(move |&step| floor.can_step(middle + side * step, side));
            steps.map(move |step| middle + side * (step + 1))
        });
        let mut places: Vec<Vec2> = lines.map(|spot| floor.spots.place(spot)).collect();
        if !floor.spots.is_even() {
            let mut further = floor.further(level, middle, apart);
            further.retain(|place| !places.contains(place));
            places.extend(further);
        }
        if floor.spot_at(from).is_none() {
            let around = floor.spots.around(from).filter(|&spot| floor.spots.is_open(spot));
            let others: Vec<_> = around
                .map(|spot| floor.spots.place(spot))
                .filter(|it| !places.contains(it))
                .collect();
            places.extend(others);
            places.retain(|&place| floor.can_walk(level, from, place));
        }
        let is_last_step =
            guide.to != from && guide.to.distance(from) < 1.2 * floor.spots.spacing();
        if is_last_step && !places.contains(&guide.to) && floor.can_walk(level, from, guide.to) {
            places.push(guide.to);
        }

        let (left, pace) = (guide.of_place(level, from), floor.pace());
        let is_going = !self.errand(who).is_resting() || request.is_none();
        let first = request.map(|it| (it.first, self.guide(it.first)));
        let must_let_in =
            request.is_some() && !self.walker(who).is_inside && self.going_deeper(who).is_some();
        let request = request.unwrap_or(Request {
            first: who,
            by: who,
            depth: 0,
            is_forced: true,
            is_in_the_open: false,
        });
        // From between spots it takes the nearest, since a long slanting step sweeps much floor.
        let per_metre = if floor.spot_at(from).is_none() { 1.2 / pace } else { 0.0 };
        let mut steps = Vec::new();
        for to in places {
            let after = guide.of_place(level, to);
            let gain =
                if left.is_finite() && after.is_finite() { (left - after) / pace } else { -1.0 };
            let is_onward = gain > 0.0 && is_going;
            let is_in_the_way =
                first.as_ref().is_some_and(|(_, its)| its.near(to) < its.near(from));
            let is_trap = (must_let_in && is_onward)
                || first.as_ref().is_some_and(|&(first, _)| self.is_trap(who, to, first));
            let is_free = matches!(self.obstacle(who, to, near, request), Obstacle::Members(it) if it.is_empty());
            let cost = -gain
                + per_metre * from.distance(to)
                + 0.2 * (to.distance(guide.to) - from.distance(guide.to)) / pace
                + ASKING * f32::from(!is_free)
                + IN_THE_WAY * f32::from(is_in_the_way && !is_onward)
                + 2.0 * TRAP * f32::from(is_trap)
                + 0.1 * self.rng.unit();
            steps.push(Step {
                to,
                is_onward: is_onward && !is_trap,
                is_in_the_way: is_in_the_way || is_trap,
                cost,
            });
        }
        steps.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        steps
    }

    fn obstacle(&self, who: usize, to: Vec2, near: &[&'a Agent], request: Request) -> Obstacle {
        let (from, radius) = (self.claim(who), self.agent(who).radius());
        let (mut members, mut later) = (SmallVec::new(), None);
        for agent in near {
            let other = self.member(agent.id);
            let body = Circle {
                at: other.map_or(agent.at(), |it| self.claim(it)),
                radius: agent.radius(),
            };
            let turn = other.map(|other| self.turns[other]);
            if let Some(Turn::Asking(theirs)) = turn {
                let passed = Circle { at: math::nearest_on_segment(to, body.at, theirs), ..body };
                if passed.covers(to, radius) || body.blocks(from, to, radius) {
                    return Obstacle::Busy(Outcome::Never(Some(agent.id)));
                }
            }
            if !body.blocks(from, to, radius) {
                // It may follow a body into the room that it is leaving, but not meet it head on.
                let is_oncoming = (body.at - agent.at()).dot(to - from) < 0.0
                    && matches!(turn, Some(Turn::Done(_)))
                    && Circle { at: agent.at(), radius: 0.5 * body.radius }.blocks(
                        from,
                        to,
                        0.5 * radius,
                    );
                later = later.or(is_oncoming.then_some(agent.id));
                continue;
            }
            match other.zip(turn) {
                None => return Obstacle::Stranger(agent.id),
                Some((other, _)) if self.got_there_first(other, request) => {
                    return Obstacle::Stranger(agent.id);
                }
                Some((other, Turn::Open)) => members.push(other),
                Some((_, Turn::Done(Outcome::Never(_)))) => {
                    return Obstacle::Busy(Outcome::Never(Some(agent.id)));
                }
                Some(_) => later = later.or(Some(agent.id)),
            }
        }
        later.map_or(Obstacle::Members(members), |other| Obstacle::Busy(Outcome::Later(other)))
    }

    /// Whether `other` rests at the destination of the one whose turn it is, and need not make way.
    fn got_there_first(&self, other: usize, request: Request) -> bool {
        let rests = self.errand(other).is_resting() || self.members[other].state.place.is_some();
        (rests || request.is_in_the_open)
            && !request.is_forced
            && self.are_rivals(request.first, other)
    }

    /// Whether those who rest at its destination must make room: it would block a door by stopping.
    fn may_force(&self, who: usize) -> bool {
        self.walker(who).is_inside && self.is_end_wide(who)
    }

    /// Whether it is bound for a place where a crowd can make room: neither a target nor a passage.
    fn is_end_wide(&self, who: usize) -> bool {
        let (errand, floor) = (self.errand(who), &self.guide(who).floor);
        let (spot, stride) = (floor.spots.nearest(errand.end), floor.stride(2.0 * floor.radius));
        errand.target.is_none() && !(floor.spots.is_open(spot) && floor.is_narrow(spot, stride))
    }

    /// Whether it is at the crowd round its destination, or has open floor ahead and only that crowd round it.
    fn is_among_its_own(&self, who: usize) -> bool {
        let me = self.agent(who);
        if self.members[who].state.settling.is_at_crowd() && !self.walker(who).is_inside {
            return true;
        }
        let near = self.senses.nearest_solid(
            me,
            2.0 * (me.radius() + self.senses.largest_solid_radius()),
            6,
        );
        let is_rival = |other: &tickscope_core::Neighbour<'_>| {
            self.member(other.agent.id).is_some_and(|other| self.are_rivals(who, other))
        };
        !near.is_empty() && near.iter().all(is_rival) && self.is_in_the_open(who)
    }

    /// Whether it can walk straight on with no passage ahead.
    fn is_in_the_open(&self, who: usize) -> bool {
        let (from, guide) = (self.claim(who), self.guide(who));
        let (floor, to) = (&guide.floor, guide.to);
        let count = (from.distance(to) / floor.spots.spacing()).min(64.0) as u8;
        let is_narrow = |index: u8| {
            let spot = floor
                .spots
                .nearest(from.move_towards(to, f32::from(index) * floor.spots.spacing()));
            floor.is_narrow(spot, floor.stride(2.0 * floor.radius))
        };
        !(0..=count).any(is_narrow) && floor.can_walk(self.level(who), from, to)
    }
}
