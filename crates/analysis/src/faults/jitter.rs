//! `jitter`: sharp turns one way and then the other, many times a second.

use super::burst::{Burst, Limit};
use super::{FaultKind, Log, Moment};
use tickscope_core::{Motion, Vec2};

const TURNS: Limit = Limit { per_second: 4.0, per_tick: 0.4, excess: 8.0, seconds: 1.0 };
/// The cosine of 60°, the least that counts as a turn.
const SHARP: f32 = 0.5;
/// The cosine of 135°. A turn beyond it is a reversal, which has no side.
const REVERSAL: f32 = -std::f32::consts::FRAC_1_SQRT_2;
/// The cosine of 30°. A body that turns while what is asked of it turns less is being jostled.
const STEADY: f32 = 0.866;
/// A tremor is too small to see if it is slower than so many widths a second...
const VISIBLE_WIDTHS: f32 = 0.5;
/// ...and than this share of the top speed.
const VISIBLE_SHARE: f32 = 0.25;

#[derive(Clone, Debug, Default)]
pub(super) struct Jitter {
    /// Which way it went after its last sharp turn.
    course: Option<Vec2>,
    turned_left: bool,
    /// Which way it asked to go then, unless it has since asked for another.
    steady: Option<Vec2>,
    turns: Burst,
}

impl Jitter {
    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let asked = now.intent.motion.velocity().and_then(Vec2::try_normalize);
        self.steady = self.steady.filter(|then| asked.is_some_and(|it| it.dot(*then) > STEADY));
        let (direction, step) = now.moved.normalize_and_length();
        let visible = (VISIBLE_WIDTHS * now.width).min(VISIBLE_SHARE * now.agent.body.max_speed());
        // What is only being knocked about, such as a ball, has decided nothing.
        if step <= visible * now.dt || now.intent.motion == Motion::Hold {
            return;
        }
        let course = *self.course.get_or_insert(direction);
        if course.dot(direction) > SHARP {
            return;
        }
        let left = course.perp_dot(direction) > 0.0;
        let turns_back = left != self.turned_left || course.dot(direction) < REVERSAL;
        (self.course, self.turned_left) = (Some(direction), left);
        let jostled = std::mem::replace(&mut self.steady, asked).is_some();
        if turns_back && !jostled && !now.leans_on_target() && self.turns.add(now, &TURNS) {
            now.report(log, FaultKind::Jitter, self.turns.since, || {
                let (count, seconds) = (self.turns.count, self.turns.seconds());
                let degrees = tickscope_core::math::acos(course.dot(direction)).to_degrees();
                format!(
                    "turned back {count} times in {seconds:.1} s, the last time by {degrees:.0}°"
                )
            });
        }
    }
}
