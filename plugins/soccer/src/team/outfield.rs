//! How a player runs, once the coach has said where.

use super::race::Runner;
use super::role::Role;
use crate::game::{Game, is_player};
use crate::running::{arrive_at, keep_to_pace, sprint_to, stand};
use tickscope_core::prelude::*;

const MEETING: Pen = Pen::new("ball prediction", Meaning::Target);

/// Runs as its role in `soccer.coach`'s orders asks: to meet the ball, or to a station.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Outfield {
    /// It steps round a player who is in its way and nearer than this many metres.
    #[schemars(range(min = 0.0, max = 10.0))]
    step_round: f32,
    /// At rest, it lets its station move this many metres before it follows.
    #[schemars(range(min = 0.0, max = 10.0))]
    slack: f32,
}

impl Default for Outfield {
    fn default() -> Self {
        Self { step_round: 2.0, slack: 0.5 }
    }
}

impl Behaviour for Outfield {
    const NAME: &'static str = "soccer.outfield";
    const JOB: Option<Job> = Some(Job::Other("play outfield"));
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let (Some(role), Some(goal)) = (Role::of(intent), intent.goal) else {
            if Game::read(cx.senses, cx.me.team, &mut cx.trace).is_some() {
                cx.trace.why("it has no orders: its team needs the coach soccer.coach");
            }
            return stand(intent);
        };
        let why = match role {
            Role::Chase => return chase(intent, cx),
            Role::Press => {
                cx.trace.why("it closes down the opponent with the ball");
                sprint_to(goal, cx.me, intent);
                return keep_to_pace(intent);
            }
            Role::Person => "a person steers",
            Role::Support => "it runs into space",
            Role::Block => "it blocks the line of the shot",
            Role::Mark => "it marks a dangerous opponent",
            Role::Cover => "it covers behind the others",
            Role::Hold | Role::Keep => "it keeps its place in the formation",
        };
        cx.trace.why(why);
        let distance = goal.distance(cx.me.at());
        cx.trace.value("distance", distance);
        if cx.me.velocity() == Vec2::ZERO && distance <= self.slack {
            return stand(intent);
        }
        arrive_at(goal, cx.me, cx.senses.dt, intent);
        if distance <= self.step_round {
            intent.purpose = Purpose::Wait;
        }
        self.step_aside(distance, intent, cx);
        keep_to_pace(intent);
    }
}

impl Outfield {
    fn step_aside(&self, to_go: f32, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(velocity) = intent.motion.velocity() else { return };
        let (me, way) = (cx.me, velocity.normalize_or_zero());
        let in_the_way = |other: &Agent| {
            let offset = other.at() - me.at();
            (0.0..self.step_round.min(to_go)).contains(&offset.dot(way))
                && way.perp_dot(offset).abs() < me.radius() + other.radius()
                && is_player(other)
                && other.body.is_solid()
        };
        if let Some(other) = cx.senses.nearest(me, in_the_way) {
            cx.trace.check("a player is in its way", true);
            let away = -way.perp() * way.perp_dot(other.offset).signum();
            intent.motion = Motion::Velocity((way + away).normalize_or_zero() * velocity.length());
        }
    }
}

/// Runs to the first point of the ball's path that it can reach.
pub(super) fn chase(intent: &mut Intent, cx: &mut Cx<'_>) {
    let Some(game) = Game::read(cx.senses, cx.me.team, &mut cx.trace) else { return };
    let me = Runner::new(&game, cx.me);
    let meeting = me.meet(&Vec::from_iter(game.roll().path()));
    let (goal, time) = (game.side.world(meeting.at), meeting.time);
    cx.trace
        .why("it runs to meet the ball")
        .detail(format_args!("it meets the ball in {time:.2} s"));
    cx.trace.value("time to the ball", time);
    cx.trace.cross(MEETING, goal);
    intent.goal = Some(goal);
    intent.move_at(game.side.turn(me.velocity_to(meeting.at, time)));
}
