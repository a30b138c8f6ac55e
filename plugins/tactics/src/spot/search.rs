//! Laying out candidates, testing them and scoring those that pass.

use super::{Claim, Layout, Sight, Spot};
use std::f32::consts::TAU;
use tickscope_core::{Rng, prelude::*};
use tickscope_nav::{Berth, Circle, Planner, has_room, in_sight, is_still, stand_clear};

/// The room that it keeps from walls, and that must be hidden too, as a share of its radius.
const MARGIN: f32 = 0.25;
/// Candidates within `apart` of the spot that it had score this much more, so that it does not dither.
const LOYALTY: f32 = 0.1;

/// How a candidate came out: its score from 0 to 100, or the first test that it failed.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Verdict {
    Score(u8),
    Wall,
    Close,
    Past,
    Taken,
    Seen,
    Blind,
    NoRoute,
    Far,
}

pub(super) struct Search<'a> {
    pub(super) spot: &'a Spot,
    pub(super) me: &'a Agent,
    pub(super) senses: &'a Senses<'a>,
    pub(super) middle: Vec2,
    pub(super) threat: Option<Vec2>,
    pub(super) claims: &'a [Claim],
}

impl Spot {
    pub(super) fn candidates(&self, middle: Vec2) -> impl Iterator<Item = Vec2> {
        let (radius, spacing) = (self.radius, self.spacing);
        let (seats, reach) = match self.layout {
            Layout::Ring => ((TAU * radius / spacing).ceil() as u32, -1),
            Layout::Grid => (0, (radius / spacing) as i32),
        };
        let ring =
            (0..seats).map(move |seat| math::direction(TAU * seat as f32 / seats as f32) * radius);
        let rows = (-reach..=reach)
            .flat_map(move |y| (-reach..=reach).map(move |x| IVec2::new(x, y).as_vec2() * spacing));
        ring.chain(rows.filter(move |at| at.length() <= radius)).map(move |at| middle + at)
    }

    /// How far from the middle its spot can be.
    pub(super) fn reach(&self) -> f32 {
        self.radius + self.spacing / 2.0
    }

    /// A candidate moved clear of a wall that it only grazes, so that narrow places get some too.
    pub(super) fn settle(&self, candidate: Vec2, me: &Agent, level: &Level) -> Option<Vec2> {
        let at = stand_clear(level, level.wrap(candidate), (1.0 + MARGIN) * me.radius());
        let is_near = level.offset(candidate, at).length() <= self.spacing / 2.0;
        (is_near && has_room(level, at, at, me.radius())).then_some(at)
    }

    pub(super) fn has_right_sight(
        &self,
        at: Vec2,
        threat: Option<Vec2>,
        me: &Agent,
        senses: &Senses<'_>,
    ) -> bool {
        let Some(threat) = threat else { return true };
        let side = senses.offset(threat, at).normalize_or_zero().perp() * me.radius();
        let is_seen = |share: &f32| in_sight(senses.level(), threat, at + side * *share);
        match self.sight {
            Sight::Any => true,
            Sight::Clear => [0.0, 0.5, -0.5].iter().all(is_seen),
            Sight::Hidden => ![0.0, 1.0, -1.0].iter().any(is_seen),
        }
    }
}

impl Search<'_> {
    /// The best spot, and a verdict for each candidate. `old` is the spot that it had.
    pub(super) fn run(&self, old: Option<Vec2>, rng: &mut Rng) -> (Option<Vec2>, Vec<Verdict>) {
        let (spot, level) = (self.spot, self.senses.level());
        let planner = Planner::new(level, Berth::new(level, self.me.radius(), 0.0));
        let teammates = self.teammates();
        let weights = spot.near + spot.spread + spot.away + spot.luck;
        let mut best: Option<(Vec2, f32)> = None;
        let verdicts = spot.candidates(self.middle).map(|candidate| {
            let (at, route) = match self.test(candidate, &planner) {
                Ok(passed) => passed,
                Err(verdict) => return verdict,
            };
            // As a share of the width of the circle.
            let distance = |to: Vec2| (self.distance(at, to) / (2.0 * spot.radius)).min(1.0);
            let score = spot.near * (1.0 - route / spot.longest_route.max(f32::MIN_POSITIVE))
                + spot.spread * teammates.iter().map(|&it| distance(it)).fold(1.0, f32::min)
                + spot.away * self.threat.map_or(0.0, distance)
                + spot.luck * rng.unit();
            let score = score / weights.max(f32::MIN_POSITIVE);
            let loyal = score
                + if old.is_some_and(|old| self.distance(at, old) < spot.apart) {
                    LOYALTY
                } else {
                    0.0
                };
            if best.is_none_or(|(_, most)| loyal > most) {
                best = Some((at, loyal));
            }
            Verdict::Score((100.0 * score).round() as u8)
        });
        let verdicts = verdicts.collect();
        (best.map(|(at, _)| at), verdicts)
    }

    /// Where it would stand and the length of the route there. The dearer tests come last.
    fn test(&self, candidate: Vec2, planner: &Planner<'_>) -> Result<(Vec2, f32), Verdict> {
        let Self { spot, me, senses, threat, .. } = *self;
        let at = spot.settle(candidate, me, senses.level()).ok_or(Verdict::Wall)?;
        let fails = |failed: bool, verdict| if failed { Err(verdict) } else { Ok(()) };
        fails(
            threat.is_some_and(|threat| self.distance(at, threat) < spot.keep_off),
            Verdict::Close,
        )?;
        let straight = self.distance(me.at(), at);
        fails(straight > spot.longest_route, Verdict::Far)?;
        let wrong_sight = if spot.sight == Sight::Hidden { Verdict::Seen } else { Verdict::Blind };
        fails(!spot.has_right_sight(at, threat, me, senses), wrong_sight)?;
        let is_claimed = self.claims.iter().any(|claim| self.distance(at, claim.at) < claim.apart);
        fails(is_claimed || is_occupied(at, me, senses), Verdict::Taken)?;
        let (points, beyond) = if has_room(senses.level(), me.at(), at, me.radius()) {
            (vec![me.at(), me.at() + senses.offset(me.at(), at)], 0.0)
        } else {
            let plan = planner.plan(me.at(), at, tickscope_nav::Search::Alone);
            fails(plan.obstacle.is_some(), Verdict::NoRoute)?;
            (plan.points, plan.beyond)
        };
        let is_past = |threat: Vec2| {
            let way = senses.offset(me.at(), threat);
            let berth = Circle { at: me.at() + way, radius: spot.keep_off.min(way.length()) / 2.0 };
            points.windows(2).any(|leg| berth.blocks(leg[0], leg[1], me.radius()))
        };
        fails(spot.keep_off > 0.0 && threat.is_some_and(is_past), Verdict::Past)?;
        let route = beyond + points.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
        fails(route > spot.longest_route, Verdict::Far)?;
        Ok((at, route))
    }

    /// The spots that teammates have claimed, and where those stand that are near and have none.
    fn teammates(&self) -> Vec<Vec2> {
        let me = self.me;
        let is_teammate =
            |other: &Agent| other.team == me.team && (me.team.is_some() || other.kind == me.kind);
        let claims =
            self.claims.iter().filter(|claim| self.senses.agent(claim.by).is_some_and(is_teammate));
        let near =
            self.senses.neighbours(me, self.distance(me.at(), self.middle) + self.spot.reach());
        let unclaimed = near
            .iter()
            .map(|it| it.agent)
            .filter(|it| is_teammate(it) && self.claims.iter().all(|claim| claim.by != it.id));
        claims.map(|claim| claim.at).chain(unclaimed.map(Agent::at)).collect()
    }

    fn distance(&self, from: Vec2, to: Vec2) -> f32 {
        self.senses.offset(from, to).length()
    }
}

/// Whether another body stands where its own would.
pub(super) fn is_occupied(at: Vec2, me: &Agent, senses: &Senses<'_>) -> bool {
    let mut there = me.clone();
    there.pos = at.extend(me.pos.z);
    let near = senses.nearest_solid(&there, me.radius() + senses.largest_solid_radius(), 4);
    near.iter().any(|it| it.distance < 0.9 * me.contact_distance(it.agent) && is_still(it.agent))
}
