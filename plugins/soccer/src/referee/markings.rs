//! The lines on the pitch. Only the goals mean anything to the rules.

use crate::pitch::{End, Pitch};
use tickscope_core::prelude::*;

const LINES: Pen = Pen::new("markings", Meaning::Guide);
/// The centre circle's radius, as a share of the pitch's width.
const CIRCLE: f32 = 0.16;
/// The depth of a net, as a share of the goal's width.
const NET_DEPTH: f32 = 0.2;

pub(super) fn draw(pitch: &Pitch, trace: &mut Trace) {
    if !trace.is_on() {
        return;
    }
    let centre = Vec2::new(pitch.length, pitch.width) / 2.0;
    trace.line(LINES, pitch.origin + centre.with_y(0.0), pitch.origin + centre.with_y(pitch.width));
    trace.circle(LINES, pitch.origin + centre, CIRCLE * pitch.width);
    let net = Vec2::new(-NET_DEPTH, 0.5) * pitch.goal_width;
    let area = Vec2::splat(pitch.goal_width).min(centre * Vec2::new(0.5, 1.0));
    for side in End::BOTH.map(|end| pitch.side(end)) {
        for Vec2 { x, y } in [net, area] {
            let corners = [(0.0, y), (x, y), (x, -y), (0.0, -y)];
            trace.path(LINES, corners.map(|corner| side.world(corner.into())));
        }
    }
}
