//! Stopping short when others fill the place, so that a crowd with one goal comes to rest.

use super::traffic::is_in_passage;
use tickscope_core::{Neighbour, prelude::*};
use tickscope_nav::{has_room, no_wall_between};

/// Slower than this share of its top speed, an agent is taken to be staying.
const STAYING: f32 = 0.25;
/// How many personal spaces off another can be and still count as in the way.
const IN_THE_WAY: f32 = 1.3;
/// Within this many bodies of a place, an agent is taken to be staying there even while it mills about.
const NEARLY_THERE: f32 = 3.0;
/// How long it looks for a gap before it stops, in seconds.
const SEARCH: f32 = 2.0;
/// In a passage it looks so many times as long, since by stopping it shuts out all who follow.
const LOATH: f32 = 4.0;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Settling {
    /// For how many seconds it has been held up by others who want the same place.
    held_up: f32,
}

impl Settling {
    /// Whether it has come up against the crowd that fills its destination.
    pub(super) fn is_at_crowd(&self) -> bool {
        self.held_up > 0.0
    }

    /// Whether it should stop short of the place that is `way` off.
    #[inline]
    pub(super) fn update(
        &mut self,
        way: Option<Vec2>,
        near: &[Neighbour<'_>],
        personal_space: f32,
        intent: &Intent,
        cx: &Cx<'_>,
    ) -> bool {
        let (level, dt) = (cx.senses.level(), cx.senses.dt);
        let among_walls = level.has_inner_walls();
        // The tests are looser once it has stopped, so that it does not start and stop. Among walls
        // they always are, since a crowd cannot swirl into place there.
        let slack = if self.held_up >= SEARCH || among_walls { 2.0 } else { 1.0 };
        // One that is too wide to get there does not fill the place of one that can.
        let has_no_route = intent.progress == Some(MoveStatus::NoRoute);
        let held_up = way.is_some_and(|way| {
            near.iter().filter(|other| wants_the_same(other, way, intent, cx.me)).any(|other| {
                let touching = cx.me.radius() + other.agent.radius();
                let from_place = other.offset.distance(way);
                // One who keeps the same pace is on its way, however slow that is.
                let usual = intent.paced(other.agent.body.max_speed());
                let is_slow = other.agent.speed() <= slack * STAYING * usual;
                other.distance < touching * (1.0 + slack * IN_THE_WAY * personal_space)
                    && from_place < way.length()
                    && other.offset.dot(way) > 0.0
                    && match among_walls {
                        true => stays_among_walls(other, way, is_slow && has_no_route, cx),
                        false => is_slow || from_place < NEARLY_THERE * touching,
                    }
            })
        });
        let is_loath = among_walls
            && self.held_up + dt >= SEARCH
            && is_in_passage(level, cx.me.at(), cx.me.radius());
        let search = if is_loath { LOATH * SEARCH } else { SEARCH };
        // At a slow pace it takes longer to close up.
        let haste = intent.pace.map_or(1.0, |pace| (pace / cx.me.body.max_speed()).clamp(0.5, 1.0));
        let gained = if self.held_up < search && haste < 1.0 { haste * dt } else { dt };
        // Going past the search a little rides out a jostle.
        self.held_up =
            (self.held_up + if held_up { gained } else { -dt }).clamp(0.0, search + SEARCH / 2.0);
        self.held_up >= search
    }
}

/// Among walls a slow one may only be queueing for a door, so it must have stopped or be all but there.
fn stays_among_walls(other: &Neighbour<'_>, way: Vec2, may_be_barred: bool, cx: &Cx<'_>) -> bool {
    let (level, at) = (cx.senses.level(), cx.me.at());
    let (touching, from_place) = (cx.me.contact_distance(other.agent), other.offset.distance(way));
    let has_stopped = match other.agent.move_status {
        Some(MoveStatus::Arrived) => true,
        Some(MoveStatus::NoRoute) => may_be_barred,
        _ => false,
    };
    match has_stopped || from_place < touching {
        true => no_wall_between(level, at, at + other.offset),
        false => from_place < NEARLY_THERE * touching && has_room(level, at, at + way, touching),
    }
}

#[inline]
fn wants_the_same(other: &Neighbour<'_>, way: Vec2, intent: &Intent, me: &Agent) -> bool {
    let (them, touching) = (other.agent, me.radius() + other.agent.radius());
    match (them.goal, me.goal) {
        (Some(theirs), Some(mine)) => theirs.distance_squared(mine) < them.radius() * them.radius(),
        (Some(_), None) => false,
        (None, Some(_)) => other.offset.distance(way) < touching,
        (None, None) => {
            (me.target.is_some() && them.target == me.target)
                || way.length() < NEARLY_THERE * touching
                // Whom a layer chose is not in the frame. Its like, at rest on the way there, chose the same.
                || (intent.goal.is_none() && them.kind == me.kind && them.move_status == Some(MoveStatus::Arrived))
        }
    }
}
