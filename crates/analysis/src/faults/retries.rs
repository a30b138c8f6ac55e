//! `stuck`: setting off again and again for a target that stands still, and never getting there.

use super::{FaultKind, Log, Moment, Stamp, culprit};
use tickscope_core::{AgentId, Motion, Purpose, Vec2};

/// Setting off so many times is a fault.
const TRIES: u32 = 3;
/// A try is a walk of at least so many widths. Anything shorter is a glimpse, or flicker.
const WALK: f32 = 6.0;
/// A target that has moved so many widths is a new errand.
const MOVED: f32 = 2.0;
/// It has lost its target, and not merely a glimpse of it, after so many seconds without.
const LOST: f32 = 2.0;
/// It has come back if it is within this share of its walk from where it set off.
const BACK: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub(super) struct Retries(Option<Tries>);

#[derive(Clone, Debug, Default)]
struct Tries {
    target: AgentId,
    stood: Vec2,
    since: Stamp,
    count: u32,
    /// When it last made for the target.
    last: Stamp,
    /// Metres since it last set off.
    walked: f32,
    /// The nearest that it has come, and the same when it last set off.
    nearest: f32,
    nearest_before: f32,
    /// Where it last set off from.
    from: Vec2,
}

impl Retries {
    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        let intent = now.intent;
        let is_seeking = intent.goal.is_none()
            && intent.purpose == Purpose::Travel
            && intent.motion != Motion::Hold;
        if let Some(tries) = &mut self.0 {
            tries.walked += now.moved.length();
        }
        let Some(target) = now.target else { return };
        // Standing by it, or using something on it, is having got there.
        if now.has_arrived() || intent.purpose != Purpose::Travel || intent.action.is_some() {
            self.0 = None;
            return;
        }
        let Some(distance) = now.way.filter(|_| is_seeking).map(Vec2::length) else { return };
        let first = Tries {
            target: target.id,
            stood: target.at(),
            since: now.stamp,
            count: 1,
            last: now.stamp,
            walked: 0.0,
            nearest: distance,
            nearest_before: f32::INFINITY,
            from: now.agent.at(),
        };
        let is_same = |it: &&mut Tries| {
            it.target == target.id && it.stood.distance(target.at()) <= MOVED * now.width
        };
        let Some(tries) = self.0.as_mut().filter(is_same) else {
            self.0 = Some(first);
            return;
        };
        let without = now.stamp.since(std::mem::replace(&mut tries.last, now.stamp));
        if without >= LOST && tries.walked >= WALK * now.width {
            // On a winding way it loses and finds its target too, but each time from somewhere new.
            let is_nearer = distance < tries.nearest - now.width
                || (tries.count > 1 && tries.nearest < tries.nearest_before - now.width);
            let from = std::mem::replace(&mut tries.from, now.agent.at());
            if is_nearer || from.distance(now.agent.at()) > BACK * tries.walked {
                *tries = first;
                return;
            }
            (tries.count, tries.walked, tries.nearest_before) =
                (tries.count + 1, 0.0, tries.nearest);
            if tries.count >= TRIES {
                let (count, seconds, nearest) =
                    (tries.count, now.stamp.since(tries.since), tries.nearest);
                let layer = || culprit::of_choice(now, |intent| intent.target);
                now.blame(log, FaultKind::Stuck, tries.since, layer, || {
                    format!("set off for {} {count} times in {seconds:.1} s, and got no nearer than {nearest:.1} m", target.name)
                });
            }
        }
        tries.nearest = tries.nearest.min(distance);
    }
}
