//! The derby driver's reasons and gizmos. Nothing here changes a decision.

use super::forecast::{Arena, ForecastEnd, Impact};
use super::tactic::{self, Tactic};
use super::{Mode, State};
use std::fmt;
use tickscope_core::prelude::*;

const PLAN: Pen = Pen::new("planned path", Meaning::Route);
const ROUTE: Pen = Pen::new("planned path", Meaning::Guide);
const AIM: Pen = Pen::new("look-ahead point", Meaning::Target);
const IMPACT: Pen = Pen::new("predicted impact", Meaning::Threat);
const BLOCKED: Pen = Pen::new("obstacle probes", Meaning::Rejected);

/// Paths are drawn with a point about every so many metres.
const DRAWN_SPACING: f32 = 2.0;

pub(super) fn explain(state: &State, arena: &Arena<'_>, trace: &mut Trace) {
    let tactic = state.tactic;
    let why = match state.mode {
        Mode::Unstick => "pinned, so working itself free",
        Mode::BackOff => "backing off for a run-up",
        _ if tactic.is_reversing() => "reversing to line up",
        _ if tactic.opening > 0.0 => "going wide before it charges",
        _ if !arena.route.is_empty() => "driving round the walls",
        _ if tactic.flank != 0.0 => "curling in on the flank",
        _ => "charging",
    };
    trace.why(why);
    if !trace.is_on() {
        return;
    }
    let (path, end) = play(state.mode, arena, tactic);
    trace.detail(format_args!("{why}: {}", Ending(&end)));
    trace.path(PLAN, path);
    if let Some(impact) = end.impact {
        trace.cross(IMPACT, impact.at);
        trace.circle(IMPACT, impact.at, arena.car.width / 2.0);
    }
    if state.mode == Mode::Attack {
        let aim = tactic.aim(&arena.pose, &arena.car, &arena.ghosts.target.body);
        trace.circle(AIM, arena.route.first().copied().unwrap_or(aim), arena.car.width / 3.0);
        if !arena.route.is_empty() {
            trace.path(ROUTE, arena.route.iter().copied().chain([arena.ghosts.target.body.at]));
        }
        // The scores are this tick's, so another may have passed the chosen one since it chose.
        trace.value("seconds until it chooses again", state.think_in);
        list_options(tactic, &end, arena, trace);
    }
}

/// Lists the chosen tactic beside the plain charges, and draws those that something blocks.
fn list_options(chosen: Tactic, end: &ForecastEnd<'_>, arena: &Arena<'_>, trace: &mut Trace) {
    trace.choice(format_args!("{chosen}: {}", Ending(end)), arena.attack_score(end), true);
    for other in tactic::attacks().filter(|other| other.opening == 0.0 && *other != chosen) {
        let (path, end) = play(Mode::Attack, arena, other);
        trace.choice(format_args!("{other}: {}", Ending(&end)), arena.attack_score(&end), false);
        if end.impact.is_some_and(|impact| impact.other.is_none_or(|(ghost, _)| ghost.worth == 0.0))
        {
            trace.path(BLOCKED, path);
        }
    }
}

fn play<'a>(mode: Mode, arena: &Arena<'a>, tactic: Tactic) -> (Vec<Vec2>, ForecastEnd<'a>) {
    let mut path = Vec::<Vec2>::new();
    let end = arena.driver.play(mode, arena, tactic, |at| {
        if path.last().is_none_or(|last| last.distance(at) > DRAWN_SPACING) {
            path.push(at);
        }
    });
    path.push(end.me.at);
    (path, end)
}

/// How a forecast ends, in words.
struct Ending<'e, 'a>(&'e ForecastEnd<'a>);

impl fmt::Display for Ending<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ForecastEnd { time, me, target, impact, .. } = self.0;
        let Some(Impact { closing, my_side, other, .. }) = impact else {
            return write!(f, "{:.0} m from the target in {time:.1} s", me.at.distance(target.at));
        };
        match other {
            Some((ghost, side)) => {
                write!(f, "{} into {}'s {}", my_side.name(), ghost.agent.name, side.name())?
            }
            None => write!(f, "{} into a wall", my_side.name())?,
        }
        write!(f, " at {closing:.0} m/s in {time:.1} s")
    }
}

impl fmt::Display for Tactic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |amount: f32| if amount > 0.0 { "left" } else { "right" };
        let gear = if self.reverse { "reverse" } else { "drive" };
        match *self {
            Self { opening: 0.0, flank: 0.0, .. } => write!(f, "straight at it"),
            Self { opening: 0.0, flank, .. } => {
                write!(
                    f,
                    "{} its {}",
                    if flank.abs() < 1.0 { "in from" } else { "wide round" },
                    side(flank)
                )
            }
            Self { swing: 0.0, .. } => write!(f, "{gear} straight first"),
            Self { swing, .. } => write!(f, "{gear} with the nose swinging {}", side(swing)),
        }
    }
}
