//! How a keeper moves. What it does with the ball is `soccer.kick`'s choice.

use super::outfield::chase;
use super::race::Runner;
use super::role::Role;
use super::view::{View, best};
use crate::game::Game;
use crate::pitch::Pitch;
use crate::roll::{Net, Roll};
use crate::running::{arrive_at, keep_to_pace, stand};
use tickscope_core::prelude::*;

const ANGLE: Pen = Pen::new("keeper's angle", Meaning::Guide);
const STATION: Pen = Pen::new("keeper's angle", Meaning::Target);
/// It stands at most this share of the way out to the ball.
const MOST_OF_THE_WAY: f32 = 0.6;
/// With this many metres to spare a save is sure, and the earliest sure one is best.
const SURE: f32 = 0.8;

/// Halves the angle between the posts as the next shooter will see it, and goes for shots.
/// It leaves its goal only when the coach finds that it wins the race to the ball.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Keeper {
    /// How many metres it stands off its line.
    #[schemars(range(min = 0.0, max = 20.0))]
    depth: f32,
    /// 1 guards the angle; 0 waits at the centre of the goal.
    #[schemars(range(min = 0.0, max = 1.0))]
    shift: f32,
    /// It takes its place for where the ball will be in at most this many seconds.
    #[schemars(range(min = 0.0, max = 5.0))]
    lookahead: f32,
}

impl Default for Keeper {
    fn default() -> Self {
        Self { depth: 2.5, shift: 1.0, lookahead: 0.6 }
    }
}

impl Behaviour for Keeper {
    const NAME: &'static str = "soccer.keeper";
    const JOB: Option<Job> = Some(Job::Other("keep goal"));
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(game) = Game::read(cx.senses, cx.me.team, &mut cx.trace) else {
            return stand(intent);
        };
        let path = Vec::from_iter(game.roll().path());
        let is_shot = path.last().is_some_and(|end| end.net == Some(Net::Ours));
        if cx.trace.check("the ball is going in", is_shot) {
            self.save(&game, &path, intent, cx);
        } else if cx.trace.check("the coach has sent it out", Role::of(intent) == Some(Role::Chase))
        {
            chase(intent, cx);
        } else {
            self.guard(game, &path, intent, cx);
        }
        keep_to_pace(intent);
        // Whatever it is after, it does not go behind its line for it.
        let in_front = |goal| game.pitch.inside(game.side.local(goal), cx.me.radius());
        intent.goal = intent.goal.map(|goal| game.side.world(in_front(goal)));
    }
}

impl Keeper {
    /// Goes for the point of the shot that it reaches with most to spare, or misses by least.
    fn save(&self, game: &Game<'_>, path: &[Roll], intent: &mut Intent, cx: &mut Cx<'_>) {
        let me = Runner::new(game, cx.me);
        let Some(ball) = best(path, |ball| (-me.shortfall(ball)).min(SURE)) else { return };
        let (time, short) = (ball.time, me.shortfall(ball));
        let (metres, verdict) = (short.abs(), if short > 0.0 { "short" } else { "to spare" });
        cx.trace
            .why("it goes for the shot")
            .detail(format_args!("it goes for the shot in {time:.2} s, {metres:.1} m {verdict}"));
        cx.trace.cross(STATION, game.side.world(ball.at));
        intent.goal = Some(game.side.world(ball.at));
        intent.motion = Motion::Velocity(game.side.turn(me.velocity_to(ball.at, time)));
    }

    fn guard(&self, game: Game<'_>, path: &[Roll], intent: &mut Intent, cx: &mut Cx<'_>) {
        let view = View::new(game);
        let next_kick = view.first_opponent(path).map_or(f32::MAX, |(_, meeting)| meeting.time);
        let shooter = view.ball.after(next_kick.min(self.lookahead)).at;
        let station = game.pitch.inside(self.station(&game.pitch, shooter), cx.me.radius());
        let angle = [game.pitch.post(), shooter, -game.pitch.post()];
        cx.trace.why("it guards the angle");
        if game.pitch.is_in_own_half(shooter) {
            cx.trace.path(ANGLE, angle.map(|point| view.world(point)));
            cx.trace.cross(STATION, view.world(station));
        }
        arrive_at(view.world(station), cx.me, cx.senses.dt, intent);
        intent.purpose = Purpose::Wait;
    }

    fn station(&self, pitch: &Pitch, shooter: Vec2) -> Vec2 {
        // The line that halves an angle cuts the far side in the ratio of the other two sides.
        let (left, right) = (shooter.distance(pitch.post()), shooter.distance(-pitch.post()));
        let on_line = pitch.post() * (right - left) / (right + left);
        let out = shooter - on_line;
        (on_line + (out * MOST_OF_THE_WAY).clamp_length_max(self.depth)) * self.shift
    }
}
