//! Trying a tactic: driving it in thought until the car hits something.

use super::Derby;
use super::ghost::{Ghost, Ghosts};
use super::sides::Side;
use super::tactic::{Tactic, corners_left};
use crate::footprint::Footprint;
use crate::handling::Pose;
use tickscope_core::Car;
use tickscope_core::prelude::*;

/// The longest and the shortest step in seconds. Steps shorten as a hit draws near.
const LONGEST_STEP: f32 = 0.12;
const SHORTEST_STEP: f32 = 0.02;
/// Bodies that close more slowly than this, in m/s, only rub, until they overlap by so many metres.
const RUBBING: f32 = 1.0;
const CAR_GIVE: f32 = 0.25;
/// It would rather stay this many metres from a wall, and has hit one when this far into it.
const WALL_BERTH: f32 = 0.5;
const WALL_GIVE: f32 = 0.2;

/// A car and what is round it.
pub(super) struct Arena<'a> {
    pub(super) driver: &'a Derby,
    pub(super) level: &'a Level,
    pub(super) car: Car,
    pub(super) pose: Pose,
    pub(super) ghosts: Ghosts<'a>,
    /// The corners between the car and the target.
    pub(super) route: &'a [Vec2],
}

/// How a forecast ends.
pub(super) struct ForecastEnd<'a> {
    pub(super) time: f32,
    pub(super) me: Footprint,
    pub(super) target: Footprint,
    /// How many corners of the route it has gone round.
    pub(super) corners: usize,
    /// The seconds spent close to a wall.
    pub(super) scraping: f32,
    pub(super) impact: Option<Impact<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Impact<'a> {
    pub(super) at: Vec2,
    /// In m/s.
    pub(super) closing: f32,
    pub(super) my_side: Side,
    /// Whom it hits and where; `None` for a wall.
    pub(super) other: Option<(Ghost<'a>, Side)>,
}

impl<'a> Arena<'a> {
    /// Drives `tactic` for up to `seconds`, and shows `visit` each place on the way.
    pub(super) fn play(
        &self,
        tactic: Tactic,
        seconds: f32,
        mut visit: impl FnMut(Vec2),
    ) -> ForecastEnd<'a> {
        let (car, mut pose, mut ghosts, mut route) =
            (&self.car, self.pose, self.ghosts, self.route);
        let me = Footprint::posed(&pose, car, 0.0);
        let target = self.ghosts.target.body;
        let mut end =
            ForecastEnd { time: 0.0, me, target, corners: 0, scraping: 0.0, impact: None };
        let mut dt = SHORTEST_STEP;
        while end.time < seconds && end.impact.is_none() {
            visit(end.me.at);
            route = corners_left(route, &pose, car);
            let demand = tactic.after(end.time).demand(self.driver, &pose, car, &ghosts, route);
            pose.advance(demand, car, dt);
            end.time += dt;
            end.me = Footprint::posed(&pose, car, 0.0);
            if self.level.has_walls() && end.me.touches_wall(self.level, WALL_BERTH) {
                end.scraping += dt;
                end.impact = self.wall_impact(&end.me);
            }
            let mut next_dt = LONGEST_STEP.min(car.width / pose.speed.abs().max(1.0));
            for ghost in ghosts.each() {
                ghost.advance(end.me.at, self.level, dt);
                next_dt = next_dt.min(close_with(ghost, &end.me, &mut end.impact));
            }
            end.target = ghosts.target.body;
            dt = next_dt.max(SHORTEST_STEP);
        }
        visit(end.me.at);
        ForecastEnd { corners: self.route.len() - route.len(), ..end }
    }

    fn wall_impact(&self, me: &Footprint) -> Option<Impact<'a>> {
        let forwards = me.velocity.dot(me.forward);
        // Only the leading half can run into a wall, so a car that is against one can leave it.
        let shift = me.forward * me.half.x * forwards.signum() / 2.0;
        let leading = Footprint { at: me.at + shift, half: me.half.with_x(me.half.x / 2.0), ..*me };
        leading.touches_wall(self.level, -WALL_GIVE).then(|| Impact {
            at: leading.at + shift,
            closing: forwards.abs(),
            my_side: if forwards > 0.0 { Side::Nose } else { Side::Tail },
            other: None,
        })
    }
}

/// Notes an impact if the two have met. Otherwise returns the seconds until they could.
fn close_with<'a>(ghost: &Ghost<'a>, me: &Footprint, impact: &mut Option<Impact<'a>>) -> f32 {
    let relative = me.velocity - ghost.body.velocity;
    let reach = (me.half + ghost.body.half).element_sum() + relative.length() * LONGEST_STEP;
    if me.at.distance_squared(ghost.body.at) > reach * reach {
        return LONGEST_STEP;
    }
    let (gap, across) = me.gap(&ghost.body);
    let closing = relative.dot(across);
    if closing <= 0.0 {
        return LONGEST_STEP;
    }
    let gap = if closing < RUBBING { gap + CAR_GIVE } else { gap };
    if gap <= 0.0 {
        let at = me.touch_point(&ghost.body);
        let other = Some((*ghost, Side::of(&ghost.body, at)));
        *impact = Some(Impact { at, closing, my_side: Side::of(me, at), other });
    }
    gap / closing
}
