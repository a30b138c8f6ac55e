//! `in_wall`: a body's centre is in a wall, or the body stays sunk in one.

use super::{FaultKind, Log, Moment, Stamp};

/// A body is sunk when its centre is nearer to a wall than this many widths.
const SUNK: f32 = 0.25;
/// Physics gets so many seconds to push a sunk body out.
const GRACE: f32 = 0.25;

#[derive(Clone, Debug, Default)]
pub(super) struct InWall {
    since: Option<Stamp>,
}

impl InWall {
    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let (level, at) = (now.level(), now.agent.at());
        let wall = level.has_walls().then(|| level.nearest_wall(at, SUNK * now.width)).flatten();
        self.since = wall.map(|_| self.since.unwrap_or(now.stamp));
        let Some((wall, since)) = wall.zip(self.since) else { return };
        let inside = level.is_wall(at);
        if inside || now.stamp.since(since) >= GRACE {
            now.report(log, FaultKind::InWall, since, || {
                let place = format!("({:.2}, {:.2})", at.x, at.y);
                match now.width / 2.0 - wall.distance {
                    _ if inside => format!("its centre {place} is inside a wall"),
                    depth => format!("its body at {place} is {depth:.2} m into a wall"),
                }
            });
        }
    }
}
