//! Which changes to a level's regions bear on a route, so that only those routes are planned again.

use super::Errand;
use super::state::Route;
use tickscope_core::{Overlay, prelude::*};
use tickscope_nav::sweep_circle;

/// The most regions that a route remembers. Among more, it is planned again needlessly at times.
const MOST_KEPT: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Regions {
    /// A checksum of all that stop or slow it.
    all: u32,
    /// A checksum of each of those that a way no longer than the route could touch.
    near: Vec<u32>,
}

/// What a change to the regions means for a route.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Shut,
    /// Only a search can tell whether it gives a better way.
    Opened,
}

impl Route {
    /// Remembers the regions that it is planned among.
    pub(super) fn note_regions(&mut self, cx: &Cx<'_>) {
        let all = cx.senses.level().overlays().routing;
        let near = || self.regions_near(cx).take(MOST_KEPT).map(|it| it.0).collect();
        self.regions = (all != 0).then(|| Box::new(Regions { all: all as u32, near: near() }));
    }

    /// What has changed for it since it last looked.
    pub(super) fn review_regions(&mut self, errand: &Errand<'_>, cx: &Cx<'_>) -> Option<Change> {
        let (level, all) = (cx.senses.level(), cx.senses.level().overlays().routing as u32);
        let (old_all, old) = self.regions.as_ref().map_or((0, &[][..]), |it| (it.all, &it.near));
        if old_all == all {
            return None;
        }
        let radius = self.berth(errand).guard;
        let is_walled =
            |(from, to): (Vec2, Vec2)| sweep_circle(level, from, to - from, radius).is_some();
        let is_met = |(checksum, region): (u32, &Overlay)| {
            let is_crossed = |(from, to)| region.of.area.length_inside(from, to) > 0.0;
            // Of a route too long to hold, the rest may lead anywhere.
            !old.contains(&checksum) && (self.beyond > 0.0 || self.legs(cx.me.at()).any(is_crossed))
        };
        if self.legs(self.aim).any(is_walled)
            || is_walled((cx.me.at(), self.aim))
            || self.regions_near(cx).any(is_met)
        {
            return Some(Change::Shut);
        }
        let has_gone = |checksum: &u32| !all_regions(level).any(|it| it.0 == *checksum);
        if self.blocked.is_some() || old.len() == MOST_KEPT || old.iter().any(has_gone) {
            return Some(Change::Opened);
        }
        self.regions.get_or_insert_default().all = all;
        None
    }

    /// How far it has to go from `at`.
    pub(super) fn length_from(&self, at: Vec2) -> f32 {
        self.beyond + self.legs(at).map(|(from, to)| from.distance(to)).sum::<f32>()
    }

    fn legs(&self, at: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
        let ahead = self.points.get(self.next..).unwrap_or_default();
        let points = || [self.aim].into_iter().chain(ahead.iter().copied());
        [at].into_iter().chain(points()).zip(points())
    }

    fn regions_near<'a>(&self, cx: &Cx<'a>) -> impl Iterator<Item = (u32, &'a Overlay)> + use<'a> {
        let (ends, length) = ([cx.me.at(), self.end], self.length_from(cx.me.at()));
        let radius = cx.me.radius();
        all_regions(cx.senses.level()).filter(move |(_, region)| {
            let area = region.bounds.grown(radius);
            ends.map(|end| end.distance(end.clamp(area.min, area.max))).iter().sum::<f32>() < length
        })
    }
}

/// Each region that stops or slows the agent, with a checksum of its shape and what it does.
fn all_regions(level: &Level) -> impl Iterator<Item = (u32, &Overlay)> {
    let solid = level.overlays().solid.iter().map(|it| (it.of.shape as u32, it));
    let costly = level.overlays().costly.iter();
    solid.chain(costly.map(|it| (it.of.shape as u32 ^ u32::from(it.cost), it)))
}
