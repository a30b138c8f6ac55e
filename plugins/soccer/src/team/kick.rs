//! What to do with the ball.

use super::attempt::Attempt;
use super::options::{self, Play};
use super::role::Role;
use super::show::{PREVIEW, explain, explain_pass, preview};
use super::view::best;
use super::weigh::{Scales, Weighed, best_of_each_play};
use crate::game::{Game, is_keeper};
use tickscope_core::prelude::*;

/// A ball that is sent this many metres has got away.
const AWAY: f32 = 6.0;
/// A ball this many metres from two walls must be got away at once, before it is boxed in.
const CORNER: f32 = 1.5;
/// With no way out, it makes room this often. If both players did every time, neither would kick.
const GIVE_WAY: f32 = 0.6;
/// It backs off at this share of its top speed, so that it is soon back.
const BACK_OFF_PACE: f32 = 0.3;

/// When the ball is in reach, scores shots, passes, dribbles and clearances by who would reach
/// the ball first, and takes the best. Scores are in goals.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Kick {
    /// Added to the score of a shot.
    #[schemars(range(min = -1.0, max = 1.0))]
    shoot_bias: f32,
    /// Added to the score of a pass.
    #[schemars(range(min = -1.0, max = 1.0))]
    pass_bias: f32,
    /// Added to the score of a dribble.
    #[schemars(range(min = -1.0, max = 1.0))]
    dribble_bias: f32,
    /// Added to the score of a clearance.
    #[schemars(range(min = -1.0, max = 1.0))]
    clear_bias: f32,
    /// After this many seconds on a ball that goes nowhere, getting it away comes first.
    #[schemars(range(min = 0.0, max = 60.0))]
    patience: f32,
}

impl Default for Kick {
    fn default() -> Self {
        Self {
            shoot_bias: 0.0,
            pass_bias: 0.0,
            dribble_bias: 0.0,
            clear_bias: -0.03,
            patience: 0.45,
        }
    }
}

impl Behaviour for Kick {
    const NAME: &'static str = "soccer.kick";
    const JOB: Option<Job> = Some(Job::Other("kick"));
    type State = Attempt;

    fn decide(&self, attempt: &mut Attempt, intent: &mut Intent, cx: &mut Cx<'_>) {
        attempt.report(cx);
        let role = Role::of(intent);
        if role == Some(Role::Person) {
            cx.trace.why("a person chooses");
            return;
        }
        match Game::at_the_ball(cx.senses, cx.me, &mut cx.trace) {
            Some(game) => self.play(game, attempt, intent, cx),
            None if role == Some(Role::Chase) => preview(cx),
            None => {}
        }
        if let Some(way) = attempt.retreat(cx.senses.time) {
            intent.move_at(way * BACK_OFF_PACE * cx.me.body.max_speed());
            if intent.action.is_none() {
                cx.trace.why("the ball is boxed in, so it makes room");
            }
        }
    }

    /// Between touches it weighs the passes that it would have if it could kick now.
    fn explain_other(&self, attempt: &Attempt, other: &Agent, cx: &mut Cx<'_>) {
        let Some(game) = Game::read(cx.senses, cx.me.team, &mut cx.trace) else { return };
        if !cx.trace.check("they are a team-mate", other.team == cx.me.team)
            || !cx.trace.check("they are not the keeper", !is_keeper(other))
        {
            cx.trace.why("it never passes to them");
            return;
        }
        let can_kick = Game::at_the_ball(cx.senses, cx.me, &mut cx.trace).is_some();
        if game.ball.at().distance(cx.me.at()) >= PREVIEW && !can_kick {
            return;
        }
        let scales = Scales::new(game, cx.me);
        if !scales.is_my_ball() {
            cx.trace.why("it leaves the ball to a nearer team-mate");
            return;
        }
        let is_stuck = self.is_stuck(&scales, &mut attempt.clone(), &mut Trace::off());
        explain_pass(&scales, &self.weigh_all(&scales, is_stuck), other, &mut cx.trace);
        if !can_kick {
            cx.trace.remark(format_args!("but it cannot kick on this tick"));
        }
    }
}

impl Kick {
    fn is_stuck(&self, scales: &Scales<'_>, attempt: &mut Attempt, trace: &mut Trace) -> bool {
        let (game, ball) = (&scales.view.game, scales.view.ball.at);
        let spell = ("seconds in one place", attempt.prolong_spell(game));
        let is_cornered = game.pitch.inside(ball, CORNER).cmpne(ball).all();
        trace.above(spell, ("patience", self.patience))
            || trace.check("the ball is in a corner", is_cornered)
    }

    fn play<'a>(
        &self,
        game: Game<'a>,
        attempt: &mut Attempt,
        intent: &mut Intent,
        cx: &mut Cx<'a>,
    ) {
        let scales = Scales::new(game, cx.me);
        if !scales.is_my_ball() {
            cx.trace.why("it leaves the ball to a nearer team-mate");
            return;
        }
        let (ball, is_stuck) =
            (scales.view.ball.at, self.is_stuck(&scales, attempt, &mut cx.trace));
        let options = self.weigh_all(&scales, is_stuck);
        let chosen = best(&options, |option| option.score);
        let gets_away = chosen.is_some_and(|it| it.next_touch().distance(ball) >= AWAY);
        let is_backing_off = attempt.retreat(game.frame.time).is_some();
        if is_stuck
            && !gets_away
            && !scales.is_in_goal()
            && !is_backing_off
            && cx.rng.chance(GIVE_WAY)
        {
            attempt.start_retreat(game.ball.at(), cx);
        }
        match chosen {
            Some(chosen) => {
                explain(&scales, &options, chosen, &mut cx.trace);
                attempt.make(chosen.kick, &game, intent);
            }
            None => _ = cx.trace.why("no kick clears its own body and its own goal"),
        }
    }

    /// The best way of making each play.
    fn weigh_all<'a>(&self, scales: &Scales<'a>, is_stuck: bool) -> Vec<Weighed<'a>> {
        let (view, me) = (&scales.view, &scales.me);
        let dribbles = options::DRIBBLES
            .into_iter()
            .filter(|_| !scales.is_in_goal())
            .flat_map(|pace| options::all_round(Play::Dribble, pace * me.top_speed));
        let kicks = options::shots(view)
            .chain(options::passes_to_feet(view, me.agent.id))
            .chain(options::passes_into_space(view, me.agent.id))
            .chain(dribbles)
            .chain(options::all_round(Play::Clear, view.game.kick.speed));
        best_of_each_play(kicks.filter_map(|kick| scales.weigh(kick).ok()).map(|mut option| {
            if is_stuck {
                option.score += (option.next_touch().distance(view.ball.at) / AWAY).min(1.0);
            }
            option.score += match option.kick.play {
                Play::Shoot => self.shoot_bias,
                Play::PassToFeet(_) | Play::PassIntoSpace(_) => self.pass_bias,
                Play::Dribble => self.dribble_bias,
                Play::Clear => self.clear_bias,
            };
            option
        }))
    }
}
