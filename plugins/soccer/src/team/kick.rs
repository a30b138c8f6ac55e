//! What to do with the ball.

use super::options::{self, Candidate, Play};
use super::role::Role;
use super::view::best;
use super::weigh::{Scales, Weighed};
use crate::game::Game;
use tickscope_core::prelude::*;

const SAFE_LANE: Pen = Pen::new("pass lanes", Meaning::Safe);
const CUT_LANE: Pen = Pen::new("pass lanes", Meaning::Rejected);
const OPEN_CONE: Pen = Pen::new("shots", Meaning::Safe);
const SHUT_CONE: Pen = Pen::new("shots", Meaning::Rejected);
const CHOSEN: Pen = Pen::new("kicks", Meaning::Route);
/// An option with at least this chance is drawn as safe.
const LIKELY: f32 = 0.5;
/// Between touches, the lanes are drawn for a chaser within this many metres of the ball.
const PREVIEW: f32 = 3.0;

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
}

impl Default for Kick {
    fn default() -> Self {
        Self { shoot_bias: 0.0, pass_bias: 0.0, dribble_bias: 0.0, clear_bias: -0.03 }
    }
}

/// A kick that the referee has yet to rule on.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Attempt {
    /// What it asked for on the last tick.
    asked: Option<Play>,
    /// The tick on which it last lost a contested kick.
    missed: Option<u64>,
}

impl Behaviour for Kick {
    const NAME: &'static str = "soccer.kick";
    type State = Attempt;

    fn decide(&self, attempt: &mut Attempt, intent: &mut Intent, cx: &mut Cx<'_>) {
        attempt.report(cx);
        let role = Role::of(intent);
        if role == Some(Role::Person) {
            cx.trace.why("a person chooses");
            return;
        }
        let Some(game) = Game::at_the_ball(cx.senses, cx.me, &mut cx.trace) else {
            if role == Some(Role::Chase) {
                preview(cx);
            }
            return;
        };
        let since = |tick| game.frame.tick.saturating_sub(tick);
        if attempt.missed.is_some_and(|tick| game.kick.wait(since(tick), game.frame.dt) > 0.0) {
            cx.trace.why("it has just swung and missed");
            return;
        }
        let scales = Scales::new(game, cx.me);
        if !scales.is_my_ball() {
            cx.trace.why("it leaves the ball to a nearer team-mate");
            return;
        }
        let options = self.weigh_all(&scales);
        let Some(chosen) = best(&options, |option| option.score) else {
            cx.trace.why("no kick clears its own body and its own goal");
            return;
        };
        explain(&scales, &options, chosen, &mut cx.trace);
        attempt.make(chosen.kick, &game, intent);
    }
}

impl Kick {
    /// The best way of making each play.
    fn weigh_all<'a>(&self, scales: &Scales<'a>) -> Vec<Weighed<'a>> {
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
        let mut options = best_of_each_play(scales, kicks);
        for option in &mut options {
            option.score += match option.kick.play {
                Play::Shoot => self.shoot_bias,
                Play::PassToFeet(_) | Play::PassIntoSpace(_) => self.pass_bias,
                Play::Dribble => self.dribble_bias,
                Play::Clear => self.clear_bias,
            };
        }
        options
    }
}

impl Attempt {
    pub(super) fn make(&mut self, kick: Candidate, game: &Game<'_>, intent: &mut Intent) {
        self.asked = Some(kick.play);
        intent.action = Some(game.action(kick.velocity));
    }

    /// Makes an event of the last tick's kick, if the referee let it happen.
    pub(super) fn report(&mut self, cx: &mut Cx<'_>) {
        let Some(play) = self.asked.take() else { return };
        let game = Game::read(cx.senses, cx.me.team, &mut Trace::off());
        let Some((kicker, 1)) = game.and_then(|game| game.last_kick()) else { return };
        match play {
            _ if kicker != &*cx.me.name => self.missed = cx.senses.tick.checked_sub(1),
            Play::Shoot => cx.trace.event("shot", None),
            Play::PassToFeet(to) | Play::PassIntoSpace(to) => cx.trace.event("pass", Some(to)),
            Play::Clear => cx.trace.event("clearance", None),
            Play::Dribble => {}
        }
    }
}

/// `kicks` must have those of one play side by side.
pub(super) fn best_of_each_play<'a>(
    scales: &Scales<'a>,
    kicks: impl Iterator<Item = Candidate>,
) -> Vec<Weighed<'a>> {
    let weighed: Vec<_> = kicks.filter_map(|kick| scales.weigh(kick)).collect();
    let plays = weighed.chunk_by(|a, b| a.kick.play == b.kick.play);
    plays.filter_map(|same| best(same, |option| option.score).copied()).collect()
}

/// Gives the reason, lists every option with its score, and draws them.
pub(super) fn explain(
    scales: &Scales<'_>,
    options: &[Weighed<'_>],
    chosen: &Weighed<'_>,
    trace: &mut Trace,
) {
    let (view, frame) = (&scales.view, scales.view.game.frame);
    let (play, speed) = (chosen.kick.play, chosen.kick.velocity.length());
    let (words, chance) = (play.describe(frame), 100.0 * chosen.chance);
    trace.why(play.name()).detail(format_args!("{words} at {speed:.1} m/s, {chance:.0}% likely"));
    if !trace.is_on() {
        return;
    }
    trace.value("score", chosen.score);
    trace.arrow(CHOSEN, view.world(view.ball.at), view.world(chosen.end));
    let mut ranked = Vec::from_iter(options);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    for option in ranked {
        let (words, chance) = (option.kick.play.describe(frame), 100.0 * option.chance);
        let cutter = option.threat.filter(|_| option.chance < LIKELY);
        let cut = cutter.map_or(String::new(), |(who, _)| format!(", cut by {}", who.name));
        let is_chosen = option.kick.play == play;
        trace.choice(format_args!("{words}: {chance:.0}%{cut}"), option.score, is_chosen);
        draw(scales, option, trace);
    }
}

/// Draws the lanes and the cone between touches too, or they would show for one tick in twenty.
pub(super) fn preview(cx: &mut Cx<'_>) {
    if cx.trace.is_on()
        && let Some(game) = Game::read(cx.senses, cx.me.team, &mut Trace::off())
        && game.ball.at().distance(cx.me.at()) < PREVIEW
    {
        let scales = Scales::new(game, cx.me);
        let view = &scales.view;
        let kicks = options::shots(view).chain(options::passes_to_feet(view, cx.me.id));
        for option in best_of_each_play(&scales, kicks) {
            draw(&scales, &option, &mut cx.trace);
        }
    }
}

fn draw(scales: &Scales<'_>, option: &Weighed<'_>, trace: &mut Trace) {
    let (view, is_safe) = (&scales.view, option.chance >= LIKELY);
    let (pitch, ball) = (view.game.pitch, view.ball.at);
    if option.kick.play == Play::Shoot && (is_safe || !pitch.is_in_own_half(ball)) {
        let (goal, post) = (pitch.far_goal(), pitch.post());
        let cone = [ball, goal + post, goal - post, ball].map(|corner| view.world(corner));
        trace.path(if is_safe { OPEN_CONE } else { SHUT_CONE }, cone);
    } else if let Some(mate) = option.kick.play.receiver().and_then(|id| view.mate(id)) {
        let (pen, end) = if is_safe { (SAFE_LANE, option.end) } else { (CUT_LANE, mate.at) };
        let as_far = ball + option.kick.velocity.normalize_or_zero() * ball.distance(end);
        trace.line(pen, view.world(ball), view.world(pitch.inside(as_far, 0.0)));
        if let Some((_, cut)) = option.threat.filter(|_| !is_safe) {
            trace.cross(CUT_LANE, view.world(cut));
        }
    }
}
