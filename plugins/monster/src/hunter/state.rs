//! What a hunter remembers, and how a sighting changes it.

use super::legs::Leg;
use super::reach::Reach;
use super::trail::Trail;
use tickscope_core::{Neighbour, prelude::*};

/// After a loss, someone must stay in view for this long, in seconds, to become the target.
/// Otherwise the target would come and go with each peek round a corner.
const STEADY_VIEW: f32 = 0.15;
/// The least time for which it keeps a target that it can see, in seconds.
const LOYALTY: f32 = 1.0;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Mode {
    #[default]
    Idle,
    Wander,
    Patrol,
    Chase,
    Attack,
    Search,
    Return,
}

impl Mode {
    pub(super) fn is_hunting(self) -> bool {
        matches!(self, Self::Chase | Self::Attack | Self::Search)
    }
}

/// A place, and the way to face there.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub(super) struct Post {
    #[schemars(with = "[f32; 2]")]
    pub(super) at: Vec2,
    /// In radians.
    pub(super) heading: f32,
}

/// Someone as it last saw them.
#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Sighting {
    #[schemars(with = "[f32; 2]")]
    pub(super) at: Vec2,
    /// The way that they were going. It is zero if they stood still, or once it has been tried.
    #[schemars(with = "[f32; 2]")]
    pub(super) course: Vec2,
    /// In seconds.
    pub(super) ago: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    pub(super) mode: Mode,
    /// Where it started, or left its patrol.
    pub(super) home: Option<Post>,
    /// The way back there.
    pub(super) trail: Trail,
    /// Whom it is after. It sees them now.
    pub(super) target: Option<AgentId>,
    /// Its latest sighting, or the latest stimulus that it heard.
    pub(super) last_seen: Option<Sighting>,
    /// The walk or the stop that it is on.
    pub(super) leg: Leg,
    /// The patrol point that it is bound for, counted from 0.
    pub(super) next_point: usize,
    /// Whether its last hunt ended at the leash.
    pub(super) leashed: bool,
    /// Seconds for which it has seen someone who is not yet its target.
    glimpsed_for: f32,
    /// Seconds until it may change its target for a nearer one.
    pub(super) loyal_for: f32,
    /// Seconds until it may attack again.
    pub(super) next_attack: f32,
    /// While it walks to what it heard, the seconds for which its memory will still stand still.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) walk_to_noise: Option<f32>,
    /// What it has learned from its mover.
    #[serde(default, skip_serializing_if = "Reach::is_blank")]
    pub(super) reach: Reach,
}

impl State {
    /// Starts a mode with a walk to `goal`, or with a stop.
    pub(super) fn enter(&mut self, mode: Mode, goal: Option<Vec2>) {
        (self.mode, self.leg, self.walk_to_noise) = (mode, Leg::to(goal), None);
    }

    pub(super) fn count_down(&mut self, cx: &Cx<'_>) {
        let dt = cx.senses.dt;
        self.reach.count_down(cx);
        self.loyal_for = (self.loyal_for - dt).max(0.0);
        self.next_attack = (self.next_attack - dt).max(0.0);
        self.walk_to_noise = self.walk_to_noise.map(|left| left - dt).filter(|&left| left > 0.0);
        let is_on_its_way = self.walk_to_noise.or(self.reach.way_round).is_some();
        if let Some(sighting) = self.last_seen.as_mut().filter(|_| !is_on_its_way) {
            sighting.ago += dt;
        }
    }

    pub(super) fn lose_target(&mut self, cx: &mut Cx<'_>) {
        if let Some(target) = self.target.take() {
            cx.trace.event("lost its target", Some(target));
            if let Some(seen) = self.last_seen {
                self.reach.lose(target, seen, cx);
            }
        }
    }

    /// Notices, keeps or loses the target, given whom it sees on this tick.
    pub(super) fn keep_track(&mut self, prey: Option<&Neighbour<'_>>, cx: &mut Cx<'_>) {
        let Some(prey) = prey.map(|prey| prey.agent) else {
            self.glimpsed_for = 0.0;
            self.lose_target(cx);
            if matches!(self.mode, Mode::Chase | Mode::Attack) {
                self.enter(Mode::Search, self.last_seen.map(|sighting| sighting.at));
            }
            return;
        };
        let course = prey.velocity().normalize_or_zero();
        self.last_seen = Some(Sighting { at: prey.at(), course, ago: 0.0 });
        if self.target == Some(prey.id) {
            return;
        }
        self.glimpsed_for += cx.senses.dt;
        let is_sure = !matches!(self.mode, Mode::Search | Mode::Return)
            || cx.trace.at_least(("in view for", self.glimpsed_for), ("sure after", STEADY_VIEW));
        if is_sure {
            self.lose_target(cx);
            cx.trace.event("noticed a target", Some(prey.id));
            (self.target, self.loyal_for) = (Some(prey.id), LOYALTY);
            (self.leashed, self.glimpsed_for) = (false, 0.0);
            self.reach.start_chase();
            self.enter(Mode::Chase, None);
        } else if self.mode == Mode::Search {
            self.enter(Mode::Search, Some(prey.at()));
        }
    }
}
