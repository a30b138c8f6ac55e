//! Chooses how to get away by playing each tactic out against a target that gives chase.

use crate::limits::Limits;
use crate::moves::{away_from, closing_speed};
use std::sync::Arc;
use tickscope_core::prelude::*;

const TRIED: Pen = Pen::new("escape routes", Meaning::Rejected);
const TAKEN: Pen = Pen::new("escape routes", Meaning::Safe);

/// A play lasts as long as it takes to run this many times the distance, in so many steps.
const HORIZON: f32 = 4.0;
const STEPS: usize = 40;
/// Among walls, a step is at most so many tiles or widths. Every wall within one must be looked at.
const LONGEST_STEP: f32 = 2.0;
/// The gap that it keeps from walls, in its own radii.
pub(crate) const MARGIN: f32 = 0.25;
/// The leads that it tries: none, some in hand, a shave, and two dashes past the target out of a corner.
const LEADS: [f32; 5] = [0.0, 0.3, -0.08, -0.3, -0.6];
/// What running sideways at full speed costs, and what changing tactic costs, beside a cost of 1 for being caught.
const EFFORT: f32 = 0.004;
const CHANGE: f32 = 0.002;

/// How often it tries its tactics out again, in seconds.
const REPLAN: f32 = 0.2;
/// A blind alley is one of up to so many of its widths. In a wider place it can slip past.
const ALLEY: f32 = 8.0;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Plan {
    /// How it is getting away.
    pub(crate) tactic: Tactic,
    /// Seconds until it tries its tactics out again.
    replan_in: f32,
}

impl Plan {
    /// Tries the tactics out again, if it is time to.
    pub(crate) fn review(&mut self, chase: &Chase<'_>, cx: &mut Cx<'_>) {
        self.replan_in -= cx.senses.dt;
        if self.replan_in <= 0.0 {
            *self =
                Self { tactic: chase.best_tactic(self.tactic, &mut cx.trace), replan_in: REPLAN };
        }
    }
}

/// The level with its dead ends walled up, unless it has none or this agent is already in one.
pub(crate) fn open_ground(cx: &Cx<'_>) -> Option<Arc<Level>> {
    without_alleys(cx.senses.level(), &cx.me.body).filter(|level| !level.is_wall(cx.me.at()))
}

pub(crate) fn without_alleys(level: &Level, body: &Body) -> Option<Arc<Level>> {
    tickscope_nav::without_dead_ends(level, ALLEY * 2.0 * body.radius())
}

/// A way of holding the distance.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Tactic {
    /// The share of its spare speed that goes round the target; anticlockwise is positive.
    #[schemars(range(min = -1.0, max = 1.0))]
    pub(crate) sideways: f32,
    /// The share of the distance that it adds, to have something in hand.
    #[schemars(range(min = -1.0, max = 1.0))]
    lead: f32,
}

/// The moment from which tactics are played out.
#[derive(Clone, Copy)]
pub(crate) struct Chase<'a> {
    pub(crate) level: &'a Level,
    pub(crate) me: &'a Agent,
    pub(crate) at: Vec2,
    pub(crate) threat_at: Vec2,
    pub(crate) threat_velocity: Vec2,
    pub(crate) distance: f32,
    pub(crate) speed: f32,
}

impl Chase<'_> {
    /// The velocity for the next `dt` seconds of a tactic.
    pub(crate) fn velocity(&self, tactic: Tactic, dt: f32) -> Vec2 {
        let offset = self.threat_at - self.at;
        let (outwards, short_by) =
            (away_from(offset, self.me), self.distance * (1.0 + tactic.lead) - offset.length());
        let closing = closing_speed(short_by.abs(), self.me, dt).copysign(short_by);
        let radial = (self.threat_velocity.dot(outwards) + closing).clamp(-self.speed, self.speed);
        // Backing straight into a wall would leave nothing to slide along it with.
        let round = (self.speed * self.speed - radial * radial).sqrt().max(0.3 * self.speed)
            * tactic.sideways;
        let wanted = (outwards * radial + outwards.perp() * round).clamp_length_max(self.speed);

        let mut walls = Limits::default();
        walls.add_walls(self.level, self.me, self.at, MARGIN * self.me.radius(), dt);
        let along_wall = walls.nearest(wanted);
        if tactic.sideways == 0.0 {
            along_wall
        } else {
            walls.nearest(along_wall.normalize_or_zero() * wanted.length())
        }
    }

    /// The tactic that loses the least distance, for the least effort.
    fn best_tactic(&self, present: Tactic, trace: &mut Trace) -> Tactic {
        let plain = Tactic::default();
        if !self.level.has_walls() || self.speed == 0.0 || self.loss(plain) < CHANGE / 2.0 {
            return plain;
        }
        let cost = |tactic: Tactic| {
            let change = if tactic == present { 0.0 } else { CHANGE };
            self.loss(tactic) + EFFORT * (tactic.sideways.abs() + tactic.lead.abs()) + change
        };
        let circling =
            LEADS.map(|lead| [1.0, -1.0, 0.5, -0.5].map(|sideways| Tactic { sideways, lead }));
        let tried: Vec<_> = [plain]
            .iter()
            .chain(circling.as_flattened())
            .map(|&tactic| (tactic, cost(tactic)))
            .collect();
        let best =
            tried.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(plain, |&(tactic, _)| tactic);
        for (tactic, cost) in tried {
            trace.choice(
                format_args!("sideways {:+.1}, lead {:+.2}", tactic.sideways, tactic.lead),
                -cost,
                tactic == best,
            );
            trace.path(
                if tactic == best { TAKEN } else { TRIED },
                self.play(tactic).step_by(2).map(|moment| moment.at),
            );
        }
        best
    }

    /// The mean share of the distance that a tactic gives up, with deep losses counting most.
    fn loss(&self, tactic: Tactic) -> f32 {
        let lost =
            |moment: Self| (1.0 - moment.at.distance(moment.threat_at) / self.distance).max(0.0);
        self.play(tactic).map(lost).map(|lost| lost * (0.1 + lost)).sum::<f32>() / STEPS as f32
    }

    /// The moments that follow, if the target comes straight on at its present speed.
    fn play(&self, tactic: Tactic) -> impl Iterator<Item = Self> {
        let (mut dt, threat_speed) =
            (HORIZON * self.distance / self.speed / STEPS as f32, self.threat_velocity.length());
        if self.level.has_inner_walls() {
            dt = dt.min(
                LONGEST_STEP * self.level.wall_scale().max(2.0 * self.me.radius()) / self.speed,
            );
        }
        let next = move |now: &Self| {
            let threat_velocity = ((now.at - now.threat_at) / dt).clamp_length_max(threat_speed);
            let at = now.at + Self { threat_velocity, ..*now }.velocity(tactic, dt) * dt;
            Some(Self { at, threat_at: now.threat_at + threat_velocity * dt, ..*now })
        };
        std::iter::successors(Some(*self), next).take(STEPS)
    }
}
