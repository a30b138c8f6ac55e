//! The `score_TEAM` facts at the top, with the `clock` and `phase` facts beneath.

use super::{MARGIN, TEXT, shortened, width_of};
use crate::canvas::Canvas;
use crate::{Align, Area, Scene, Stroke};
use tickscope_core::{Fact, Facts, Vec2};

const PREFIX: &str = "score_";
/// More scores than this are a table, and go with the other facts.
const MOST_TEAMS: usize = 4;
const HEIGHT: f32 = 30.0;
const NAME: f32 = 13.0;
const SCORE: f32 = 19.0;
const DOT: f32 = 4.5;
const GAP: f32 = 8.0;
const CAPTION_HEIGHT: f32 = 14.0;

/// Each team on the scoreboard, with its score.
fn scores(facts: &Facts) -> Vec<(&str, &Fact)> {
    let scores = facts.iter().filter_map(|(name, fact)| Some((name.strip_prefix(PREFIX)?, fact)));
    let scores: Vec<_> = scores.take(MOST_TEAMS + 1).collect();
    if scores.len() > MOST_TEAMS { Vec::new() } else { scores }
}

pub(crate) fn has_scoreboard(facts: &Facts) -> bool {
    !scores(facts).is_empty()
}

/// Whether a fact is shown here, if there is a scoreboard.
pub(super) fn shows(name: &str) -> bool {
    name.starts_with(PREFIX) || matches!(name, "clock" | "phase")
}

/// The clock in minutes and seconds, then the phase unless that is ordinary play.
fn caption(facts: &Facts) -> String {
    let seconds = facts.number("clock").map(|seconds| seconds as u32);
    let clock = seconds.map(|seconds| format!("{}:{:02}", seconds / 60, seconds % 60));
    let phase = facts.text("phase").filter(|phase| *phase != "play").map(super::words);
    clock.into_iter().chain(phase).collect::<Vec<_>>().join(" · ")
}

/// Draws the scoreboard if there are scores, and returns the room that it takes.
pub(super) fn draw(canvas: &mut Canvas, scene: &Scene<'_>) -> Option<Area> {
    let scores = scores(&scene.tick.frame.facts);
    let entries =
        scores.iter().map(|(team, score)| (shortened(team, 14), shortened(&score.to_string(), 8)));
    let entries: Vec<_> = entries.collect();
    let widths = entries.iter().map(|(team, score)| width_of(team, NAME) + width_of(score, SCORE));
    // Every entry is equally wide, so that two teams mirror each other about the middle.
    let width = widths.reduce(f32::max)? + 2.0 * DOT + 5.0 * GAP;
    let middle = Vec2::new(canvas.lens.size.x / 2.0, MARGIN + HEIGHT / 2.0);
    let mut area = Area::around(middle, Vec2::new(width * entries.len() as f32, HEIGHT));
    let caption = caption(&scene.tick.frame.facts);
    area.max.y += if caption.is_empty() { 0.0 } else { CAPTION_HEIGHT };
    canvas.plate(area, 7.0);

    let palette = canvas.palette;
    for (index, ((team, _), (name, score))) in scores.iter().zip(&entries).enumerate() {
        let mirrored = index == 1 && entries.len() == 2;
        let (outer, inner) =
            if mirrored { (Align::Right, Align::Left) } else { (Align::Left, Align::Right) };
        let at = |inset: f32| {
            let along = if mirrored { width - inset } else { inset };
            middle.with_x(area.min.x + index as f32 * width + along)
        };
        canvas.dot(at(1.5 * GAP + DOT), DOT, canvas.theme.team(scene.setup, team), Stroke::NONE);
        canvas.text(at(2.25 * GAP + 2.0 * DOT), name, NAME, outer, palette.muted);
        canvas.text(at(width - 1.25 * GAP), score, SCORE, inner, palette.ink);
    }
    if entries.len() == 2 {
        canvas.text(middle, ":", NAME, Align::Centre, palette.muted);
    }
    let beneath = middle.with_y(area.max.y - 0.75 * CAPTION_HEIGHT);
    canvas.text(beneath, &caption, TEXT, Align::Centre, palette.muted);
    Some(area)
}
