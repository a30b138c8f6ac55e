//! A person's hands on one player.

use super::attempt::Attempt;
use super::options::{self, Candidate, Play};
use super::role::Role;
use super::show::{explain, preview};
use super::view::best;
use super::weigh::{Scales, best_of_each_play};
use crate::game::Game;
use crate::running::stand;
use tickscope_core::Input;
use tickscope_core::prelude::*;

/// A ball slower than this many m/s needs no trapping.
const AT_REST: f32 = 0.5;

/// Hands the player to a person while the coach says so. The stick runs and dribbles, `primary`
/// shoots and `secondary` passes. The rules are the same as for anyone.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Person {
    /// A dribble pushes the ball at this share of the player's top speed.
    #[schemars(range(min = 0.1, max = 3.0))]
    dribble_pace: f32,
}

impl Default for Person {
    fn default() -> Self {
        Self { dribble_pace: 1.1 }
    }
}

impl Behaviour for Person {
    const NAME: &'static str = "soccer.person";
    const JOB: Option<Job> = Some(Job::Player);
    type State = Attempt;

    fn decide(&self, attempt: &mut Attempt, intent: &mut Intent, cx: &mut Cx<'_>) {
        attempt.report(cx);
        if Role::of(intent) != Some(Role::Person) {
            cx.trace.why("nobody steers it");
            return;
        }
        let input = cx.senses.input;
        let stick = input.stick.clamp_length_max(1.0);
        (intent.goal, intent.target, intent.purpose) = (None, None, Purpose::Travel);
        intent.move_at(stick * cx.me.body.max_speed());
        if stick == Vec2::ZERO {
            stand(intent);
        }
        let Some(game) = Game::at_the_ball(cx.senses, cx.me, &mut cx.trace) else {
            cx.trace.why("a person steers");
            return preview(cx);
        };
        let (scales, stick) = (Scales::new(game, cx.me), game.side.turn(stick));
        let kick = strike(&scales, input, stick, &mut cx.trace)
            .or_else(|| self.touch(&scales, stick, &mut cx.trace));
        if let Some(kick) = kick {
            attempt.make(kick, &game, intent);
        }
    }
}

/// The best shot, or the pass that is nearest to the stick, if a button asks for one.
fn strike(scales: &Scales<'_>, input: Input, stick: Vec2, trace: &mut Trace) -> Option<Candidate> {
    let view = &scales.view;
    let options = if input.primary {
        // A person may shoot from too far out, so these are not sifted as the team's own are.
        let shots = options::shots(view).filter(|shot| !scales.hits_own_body(shot.velocity));
        let shot = best(shots, |&shot| scales.weigh(shot).map_or(f32::MIN, |shot| shot.score))?;
        trace.why(Play::Shoot.name());
        return Some(shot);
    } else if input.secondary {
        let passes = options::passes_to_feet(view, scales.me.agent.id);
        best_of_each_play(passes.filter_map(|pass| scales.weigh(pass).ok()))
    } else {
        return None;
    };
    let chosen = best(&options, |pass| {
        if stick == Vec2::ZERO {
            pass.score
        } else {
            pass.kick.velocity.normalize_or_zero().dot(stick)
        }
    })?;
    explain(scales, &options, chosen, trace);
    Some(chosen.kick)
}

impl Person {
    /// Pushes the ball along the stick, or as near to it as its own body allows. With no stick, traps it.
    fn touch(&self, scales: &Scales<'_>, stick: Vec2, trace: &mut Trace) -> Option<Candidate> {
        let speed = self.dribble_pace * scales.me.top_speed;
        let along = Candidate { play: Play::Dribble, velocity: stick * speed };
        if stick == Vec2::ZERO {
            trace.why("it traps the ball");
            return (scales.view.ball.speed > AT_REST).then_some(along);
        }
        trace.why(Play::Dribble.name());
        let all_round = options::all_round(Play::Dribble, along.velocity.length());
        let free = all_round.chain([along]).filter(|kick| !scales.hits_own_body(kick.velocity));
        best(free, |kick| kick.velocity.dot(stick))
    }
}
