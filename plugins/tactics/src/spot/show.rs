//! Drawing the candidates, and saying what became of them.

use super::search::Verdict;
use super::{Spot, Survey};
use tickscope_core::{Shape, prelude::*};

const PASSED: Pen = Pen::new("spots", Meaning::Safe);
const CHOSEN: Pen = Pen::new("spots", Meaning::Target);
const REJECTED: Pen = Pen::new("rejected spots", Meaning::Rejected);

/// Each test, with a word for the viewport and the name of its count.
const TESTS: [(Verdict, &str, &str); 8] = [
    (Verdict::Wall, "wall", "in a wall"),
    (Verdict::Close, "close", "too close to the threat"),
    (Verdict::Seen, "seen", "in the threat's sight"),
    (Verdict::Blind, "blind", "with no line to the threat"),
    (Verdict::Taken, "taken", "taken"),
    (Verdict::NoRoute, "no way", "with no route"),
    (Verdict::Past, "past", "with a route past the threat"),
    (Verdict::Far, "far", "too far"),
];

impl Spot {
    pub(super) fn show(&self, survey: &Survey, chosen: Option<Vec2>, cx: &mut Cx<'_>) {
        if !cx.trace.is_on() {
            return;
        }
        let (me, level) = (cx.me, cx.senses.level());
        let mut scores = Vec::new();
        for (candidate, verdict) in self.candidates(survey.middle).zip(&survey.verdicts) {
            let at = self.settle(candidate, me, level).unwrap_or(candidate);
            match (verdict, TESTS.iter().find(|test| test.0 == *verdict)) {
                (&Verdict::Score(score), _) => scores.push((at, f32::from(score) / 100.0)),
                (_, Some((_, word, _))) => cx.trace.text(REJECTED, at, format_args!("{word}")),
                _ => {}
            }
        }
        cx.trace.value("passed", scores.len() as f32);
        counts(survey).for_each(|(name, count)| cx.trace.value(name, count as f32));
        // Scores often lie close together, so the colours span those that there are.
        let (low, high) = scores
            .iter()
            .fold((1.0_f32, 0.0_f32), |(low, high), it| (low.min(it.1), high.max(it.1)));
        scores.iter_mut().for_each(|(_, score)| {
            *score = if high > low { (*score - low) / (high - low) } else { 1.0 }
        });
        cx.trace.draw(PASSED, || Shape::Heat(Vec2::splat(0.6 * self.spacing), scores));
        if let Some(chosen) = chosen {
            cx.trace.circle(CHOSEN, chosen, me.radius());
        }
    }
}

fn counts(survey: &Survey) -> impl Iterator<Item = (&'static str, usize)> {
    let count = |test: Verdict| survey.verdicts.iter().filter(|it| **it == test).count();
    TESTS.into_iter().map(move |(test, _, name)| (name, count(test))).filter(|it| it.1 > 0)
}

pub(super) fn say_none_passed(survey: &Survey, cx: &mut Cx<'_>) {
    cx.trace.why("no spot passes");
    if cx.trace.is_on() {
        let counts: Vec<_> =
            counts(survey).map(|(name, count)| format!("{count} {name}")).collect();
        cx.trace.detail(format_args!("no spot passes: {}", counts.join(", ")));
    }
}
