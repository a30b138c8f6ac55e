//! What an outcome is worth. The unit is harm: a jolt of 1 m/s to a flank.

use super::forecast::{Arena, ForecastEnd, Impact};
use super::ghost::Ghost;
use super::sides::Side;
use crate::handling::{full_lock, speed_for};
use tickscope_core::prelude::*;

/// A forecast is trusted half as much when it is this many seconds off.
const TRUST_TIME: f32 = 2.5;
/// A hit is a proper one from this closing speed up, in m/s, if the car can go so fast.
const PROPER_HIT: f32 = 6.0;
/// The seconds that it takes to start again after a nudge, a crash or being hit.
const SETBACK: f32 = 8.0;
/// A hit past the end of a forecast is taken to be this many seconds later than it looks, and the
/// way there so many times longer. If the unseen looked better than the seen, it would put off
/// every hit.
const UNSEEN: f32 = 2.0;
const PESSIMISM: f32 = 1.5;
/// What it costs to run at once into something that stands still. It costs nothing a car length on.
const DEAD_END: f32 = 8.0;
/// Rivals and walls within this many car lengths could pin it.
const CLOSE_LENGTHS: f32 = 3.0;
/// Each second close to a wall counts as this many lost.
const SCRAPING: f32 = 1.0;
/// A target that is faster than this, in m/s, is on the move.
const ON_THE_MOVE: f32 = 1.0;
/// A car with less acceleration than this, in m/s², is sluggish.
const LIVELY: f32 = 5.0;
/// When backing off, what each metre of run-up is worth, and what facing the target is.
const RUN_UP_WORTH: f32 = 0.4;
const FACING_WORTH: f32 = 1.0;

fn trust(seconds: f32) -> f32 {
    1.0 / (1.0 + seconds / TRUST_TIME)
}

/// The seconds that an impact costs. One that is far off can still be dodged.
fn setback(end: &ForecastEnd<'_>) -> f32 {
    end.impact.map_or(0.0, |_| SETBACK * trust(end.time).powi(2))
}

impl Arena<'_> {
    /// The harm done less the harm taken, less the time until a proper hit.
    pub(super) fn attack_score(&self, end: &ForecastEnd<'_>) -> f32 {
        let quality = end.impact.map_or(0.0, |impact| self.quality(&impact));
        let unseen = self.horizon() + UNSEEN + PESSIMISM * self.time_to_go(end) + setback(end);
        let hit_in = quality * end.time + (1.0 - quality) * unseen;
        self.trade(end)
            - self.driver.open_ground * self.crowd(end)
            - (1.0 - quality) * self.dead_end(end)
            - self.driver.haste * (hit_in + SCRAPING * end.scraping)
    }

    /// How well the outcome gets the car away, and how good a start it makes for the next charge.
    pub(super) fn escape_score(&self, end: &ForecastEnd<'_>) -> f32 {
        let (towards, distance) = (end.target.at - end.me.at).normalize_and_length();
        let moved = end.me.at.distance(self.pose.centre(&self.car));
        RUN_UP_WORTH * (distance.min(self.run_up()) + moved)
            + FACING_WORTH * towards.dot(end.me.forward)
            + self.trade(end).min(0.0)
            - self.dead_end(end)
            - self.driver.open_ground * (self.crowd(end) + self.walls(end))
            - self.driver.haste * (setback(end) + SCRAPING * end.scraping)
    }

    /// The distance between centres from which it likes to charge.
    pub(super) fn run_up(&self) -> f32 {
        let on_the_move = self.ghosts.target.agent.speed() > ON_THE_MOVE;
        let gap = if on_the_move { self.driver.short_run_up } else { self.driver.run_up };
        gap + self.car.length / 2.0 + self.ghosts.target.body.half.x
    }

    /// The seconds for which it plays out an attack.
    pub(super) fn horizon(&self) -> f32 {
        self.driver.horizon
            * (LIVELY / self.car.engine_accel.max(f32::EPSILON)).sqrt().clamp(1.0, 2.0)
    }

    /// A forecast that is cut short sees none of the danger that comes after. Without this cost,
    /// leaning on a wall would look safer than driving away from it.
    fn dead_end(&self, end: &ForecastEnd<'_>) -> f32 {
        let moved = end.me.at.distance(self.pose.centre(&self.car)) / self.car.length;
        let stands = |(ghost, _): (Ghost<'_>, Side)| ghost.agent.speed() < ON_THE_MOVE;
        if end.impact.is_some_and(|impact| impact.other.is_none_or(stands)) {
            DEAD_END * (1.0 - moved).max(0.0)
        } else {
            0.0
        }
    }

    /// About how many rivals besides the target are close to where the forecast ends.
    fn crowd(&self, end: &ForecastEnd<'_>) -> f32 {
        let rivals = self.ghosts.others.iter().flatten().filter(|ghost| ghost.worth > 0.0);
        let lengths = rivals.map(|ghost| ghost.body.at.distance(end.me.at) / self.car.length);
        lengths.map(|lengths| (CLOSE_LENGTHS - lengths).clamp(0.0, 1.0)).sum()
    }

    /// How closely walls hem in the place where it ends: up to 1 for each side.
    fn walls(&self, end: &ForecastEnd<'_>) -> f32 {
        let reach = CLOSE_LENGTHS * self.car.length;
        let wall_in =
            |way: Vec2| tickscope_nav::sweep_circle(self.level, end.me.at, way * reach, 0.0);
        let walls = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter_map(wall_in);
        walls.map(|wall| 1.0 - wall.distance / reach).sum()
    }

    fn trade(&self, end: &ForecastEnd<'_>) -> f32 {
        let Some(impact) = &end.impact else { return 0.0 };
        let harm = &self.driver.harm;
        // Two cars share the jolt. Mass is left out, or a light car would never dare to attack.
        let jolt = if impact.other.is_some() { impact.closing / 2.0 } else { impact.closing };
        let dealt =
            impact.other.filter(|_| impact.my_side == Side::Nose).map_or(0.0, |(ghost, side)| {
                // A hit that is off centre spends itself in spinning the two cars.
                let square = end.me.forward.dot((ghost.body.at - end.me.at).normalize_or_zero());
                ghost.worth * square.max(0.0).powi(3) * harm.of(side, jolt)
            });
        let taken = harm.of(impact.my_side, jolt);
        (dealt - self.driver.caution * taken) * trust(end.time)
    }

    /// From 0 for a mishap to 1 for a proper hit on the target, nose first.
    fn quality(&self, impact: &Impact<'_>) -> f32 {
        let proper = PROPER_HIT.min(self.cruise());
        let Some((ghost, side)) = impact.other.filter(|_| impact.my_side == Side::Nose) else {
            return 0.0;
        };
        // Meeting a charge head on hurts both alike, which is no way to win.
        let even = side == Side::Nose && ghost.is_hunting();
        ghost.worth
            * (impact.closing / proper).min(1.0).powi(2)
            * if even { self.driver.head_on } else { 1.0 }
    }

    fn cruise(&self) -> f32 {
        self.driver.ram_speed.min(self.car.max_speed).max(f32::EPSILON)
    }

    /// Roughly the seconds from the end of the forecast to the target: to turn, and then to drive.
    fn time_to_go(&self, end: &ForecastEnd<'_>) -> f32 {
        let corners = &self.route[end.corners..];
        let next = corners.first().copied().unwrap_or(end.target.at) - end.me.at;
        let (mut distance, mut from) = (0.0, end.me.at);
        for &to in corners.iter().chain([&end.target.at]) {
            distance += from.distance(to);
            from = to;
        }
        let lock = full_lock(&self.car);
        let turn_rate = lock * speed_for(self.car.grip, lock).min(self.cruise());
        let lacking =
            self.cruise() - end.me.velocity.dot(next.normalize_or_zero()).min(self.cruise());
        let speeding_up = lacking * lacking / (2.0 * self.car.engine_accel.max(f32::EPSILON));
        math::angle_between(end.me.forward, next).abs() / turn_rate
            + (distance + speeding_up) / self.cruise()
    }
}
