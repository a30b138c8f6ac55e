//! Showing the options that a player had: pass lanes, the shot cone and the ranked list.

use super::options::{self, Play};
use super::view::best;
use super::weigh::{RuledOut, SHORTEST_PASS, Scales, Weighed, best_of_each_play};
use crate::game::Game;
use tickscope_core::prelude::*;

const SAFE_LANE: Pen = Pen::new("pass lanes", Meaning::Safe);
const CUT_LANE: Pen = Pen::new("pass lanes", Meaning::Rejected);
const OPEN_CONE: Pen = Pen::new("shots", Meaning::Safe);
const SHUT_CONE: Pen = Pen::new("shots", Meaning::Rejected);
const CHOSEN: Pen = Pen::new("kicks", Meaning::Route);
/// Between touches, the lanes are drawn for a chaser within this many metres of the ball.
pub(super) const PREVIEW: f32 = 3.0;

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
        let cutter = option.cut();
        let cut = cutter.map_or(String::new(), |(who, _)| format!(", cut by {}", who.name));
        let is_chosen = option.kick.play == play;
        trace.choice(format_args!("{words} ({chance:.0}% likely{cut})"), option.score, is_chosen);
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
        for option in best_of_each_play(kicks.filter_map(|kick| scales.weigh(kick).ok())) {
            draw(&scales, &option, &mut cx.trace);
        }
    }
}

/// Says how the best pass to `mate` stands against the best of all the `options`.
pub(super) fn explain_pass(
    scales: &Scales<'_>,
    options: &[Weighed<'_>],
    mate: &Agent,
    trace: &mut Trace,
) {
    let (view, me) = (&scales.view, scales.me.agent.id);
    let theirs = options.iter().filter(|it| it.kick.play.receiver() == Some(mate.id));
    let Some((pass, chosen)) = best(theirs, |it| it.score).zip(best(options, |it| it.score)) else {
        let mut passes =
            options::passes_to_feet(view, me).filter(|it| it.play.receiver() == Some(mate.id));
        match passes.find_map(|kick| scales.weigh(kick).err()) {
            Some(RuledOut::TooShort(length)) => {
                trace.at_least(("length", length), ("shortest pass", SHORTEST_PASS))
            }
            Some(RuledOut::HitsOwnBody) => trace.check("the ball would clear its own body", false),
            Some(RuledOut::ThreatensOwnGoal) => {
                trace.check("the ball would stay clear of its own goal", false)
            }
            _ => trace.check("the ball would stay out of the nets", false),
        };
        return trace.detail(format_args!("every pass to them is ruled out"));
    };
    trace.value("chance that it arrives", pass.chance);
    if trace.at_least(("score", pass.score), ("best score", chosen.score)) {
        return trace.detail(format_args!("a pass to them is its best kick"));
    }
    let cut = pass
        .cut()
        .map_or(String::new(), |(who, _)| format!("{} would cut the pass out, and ", who.name));
    trace.detail(format_args!("{cut}it prefers to {}", chosen.kick.play.describe(view.game.frame)));
}

fn draw(scales: &Scales<'_>, option: &Weighed<'_>, trace: &mut Trace) {
    let (view, is_safe) = (&scales.view, option.is_likely());
    let (pitch, ball) = (view.game.pitch, view.ball.at);
    if option.kick.play == Play::Shoot && (is_safe || !pitch.is_in_own_half(ball)) {
        let (goal, post) = (pitch.far_goal(), pitch.post());
        let cone = [ball, goal + post, goal - post, ball].map(|corner| view.world(corner));
        trace.path(if is_safe { OPEN_CONE } else { SHUT_CONE }, cone);
    } else if let Some(mate) = option.kick.play.receiver().and_then(|id| view.mate(id)) {
        let (pen, end) = if is_safe { (SAFE_LANE, option.end) } else { (CUT_LANE, mate.at) };
        let as_far = ball + option.kick.velocity.normalize_or_zero() * ball.distance(end);
        trace.line(pen, view.world(ball), view.world(pitch.inside(as_far, 0.0)));
        if let Some((_, cut)) = option.cut() {
            trace.cross(CUT_LANE, view.world(cut));
        }
    }
}
