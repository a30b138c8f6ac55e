//! The corners that it came round, so that even a mover with no route finding gets it home.

use super::legs::is_at;
use tickscope_core::prelude::*;
use tickscope_nav::{has_room, stand_clear};

/// The most corners that it remembers. Past that, it forgets those nearest to home.
const MOST_CORNERS: usize = 32;
/// The share of its radius that must fit along a line. A body slides past less of an overlap.
const FIT: f32 = 0.5;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Trail {
    /// From home outwards. Each is a straight walk from the one before.
    #[schemars(with = "Vec<[f32; 2]>")]
    corners: Vec<Vec2>,
}

impl Trail {
    /// Notes a corner when the next step would take it out of line with the last one, and forgets
    /// one when the one before it is in line again.
    pub(super) fn follow(&mut self, home: Vec2, is_hunting: bool, cx: &Cx<'_>) {
        let (me, level) = (cx.me, cx.senses.level());
        let radius = me.radius() * FIT;
        let is_in_line =
            |from: Vec2, to: Vec2| has_room(level, stand_clear(level, from, radius), to, radius);
        let next = me.at() + me.velocity() * cx.senses.dt;
        while let Some((&last, before)) = self.corners.split_last() {
            let before = *before.last().unwrap_or(&home);
            let is_behind = !is_hunting && is_at(last, cx);
            if !(is_behind || is_in_line(me.at(), before) && is_in_line(next, before)) {
                break;
            }
            self.corners.pop();
        }
        let last = self.way_back(home);
        if is_hunting && !is_in_line(next, last) && !is_at(last, cx) {
            self.corners.push(me.at());
            self.corners.drain(..self.corners.len().saturating_sub(MOST_CORNERS));
        }
    }

    /// The next place on the way home.
    pub(super) fn way_back(&self, home: Vec2) -> Vec2 {
        *self.corners.last().unwrap_or(&home)
    }
}
