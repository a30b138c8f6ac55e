//! Words over the picture: the score, other facts, the scale bar and labels.

mod facts;
mod labels;
mod scale_bar;
mod scoreboard;

pub(crate) use scoreboard::has_scoreboard;

use crate::agents::Figure;
use crate::canvas::Canvas;
use crate::gizmos::Gizmos;
use crate::{Options, Scene};

/// The gap between a panel and the picture's edge, in pixels.
const MARGIN: f32 = 10.0;
/// The size of ordinary text.
const TEXT: f32 = 12.0;
/// The longest name or value of a fact.
const MOST_LETTERS: usize = 18;

pub(crate) fn draw(
    canvas: &mut Canvas,
    scene: &Scene<'_>,
    options: &Options,
    figures: &[Figure<'_>],
    gizmos: &Gizmos<'_>,
) {
    let mut taken = vec![scale_bar::draw(canvas)];
    if options.facts {
        let scoreboard = scoreboard::draw(canvas, scene);
        taken.extend(scoreboard);
        taken.extend(facts::draw(canvas, scene, scoreboard, options.all_facts));
    }
    labels::draw(canvas, scene, if options.labels { figures } else { &[] }, gizmos, taken);
}

/// About how wide text is. Each output has its own font engine, so nothing can know exactly.
fn width_of(text: &str, size: f32) -> f32 {
    let share = |letter| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | '\'' => 0.26,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.38,
        'm' | 'w' | 'M' | 'W' | '%' => 0.85,
        'A'..='Z' => 0.65,
        '\0'..='\u{2e7f}' => 0.565,
        _ => 1.0,
    };
    text.chars().map(share).sum::<f32>() * size
}

/// At most `most` letters, ending in an ellipsis if some were cut.
fn shortened(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// A name such as `kick_off` as people write it.
fn words(name: &str) -> String {
    shortened(&name.replace('_', " "), MOST_LETTERS)
}
