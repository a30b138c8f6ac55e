//! A grid of buckets over the agents of one frame.

use crate::Agent;
use glam::{IVec2, Vec2};

/// Below this many agents, one bucket is faster than several.
const FEW: usize = 24;

pub(super) struct Index {
    origin: Vec2,
    per_metre: f32,
    size: IVec2,
    /// Where each bucket begins in `entries`. A row of buckets is one slice.
    starts: Vec<u32>,
    /// Each agent's position and its index in the frame.
    entries: Vec<(Vec2, u32)>,
    pub(super) largest_radius: f32,
}

impl Index {
    /// Over the agents that `wanted` accepts.
    pub(super) fn new(all: &[Agent], wanted: impl Fn(&Agent) -> bool) -> Self {
        let (mut agents, mut radii, mut largest_radius) = (Vec::with_capacity(all.len()), 0.0, 0.0);
        for (agent, index) in all.iter().zip(0..).filter(|(agent, _)| wanted(agent)) {
            agents.push((agent.at(), index));
            (radii, largest_radius) = (radii + agent.radius(), agent.radius().max(largest_radius));
        }
        let finite = agents.iter().map(|(at, _)| at).filter(|place| place.is_finite());
        let (mut low, mut high) =
            finite.fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        if let Some((near_low, near_high)) = without_strays(&agents) {
            (low, high) = (low.max(near_low), high.min(near_high));
        }

        // About two bodies wide, but never so small that the buckets far outnumber the agents.
        let count = agents.len() as f32;
        let extent = (high - low).max(Vec2::ZERO);
        let side = (3.0 * radii / count)
            .max((extent.x * extent.y / (8.0 * count)).sqrt())
            .max(extent.max_element() / count);
        let per_metre = if agents.len() > FEW && side.is_normal() { 1.0 / side } else { 0.0 };
        let size = (extent * per_metre).as_ivec2() + 1;

        let starts = vec![0; size.element_product() as usize + 2];
        let entries = vec![(Vec2::ZERO, 0); agents.len()];
        let mut index = Self { origin: low, per_metre, size, starts, entries, largest_radius };
        let buckets: Vec<usize> =
            agents.iter().map(|&(at, _)| index.bucket(index.square(at))).collect();
        for &bucket in &buckets {
            index.starts[bucket + 2] += 1;
        }
        for bucket in 2..index.starts.len() {
            index.starts[bucket] += index.starts[bucket - 1];
        }
        for (&bucket, &entry) in buckets.iter().zip(&agents) {
            index.entries[index.starts[bucket + 1] as usize] = entry;
            index.starts[bucket + 1] += 1;
        }
        index
    }

    /// A guess at the radius that holds `count` agents, from how many the nine nearest buckets hold.
    #[inline]
    pub(super) fn radius_holding(&self, count: usize, centre: Vec2) -> f32 {
        /// A little more than it should take, since guessing short costs a second search.
        const SPARE: f32 = 1.35;
        let side = self.per_metre.recip();
        let held: usize = self.around(centre, side).map(<[_]>::len).sum();
        3.0 * side * (SPARE * count as f32 / (std::f32::consts::PI * held as f32)).sqrt()
    }

    /// Every agent within `radius` of `centre`, and some more, in no useful order.
    #[inline]
    pub(super) fn around(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = &[(Vec2, u32)]> {
        let (low, high) = (self.square(centre - radius), self.square(centre + radius.max(0.0)));
        (low.y..=high.y).filter_map(move |y| {
            let first = self.starts[self.bucket(IVec2::new(low.x, y))];
            let end = self.starts[self.bucket(IVec2::new(high.x, y)) + 1];
            self.entries.get(first as usize..end as usize)
        })
    }

    #[inline]
    fn square(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) * self.per_metre).as_ivec2().max(IVec2::ZERO).min(self.size - 1)
    }

    #[inline]
    fn bucket(&self, square: IVec2) -> usize {
        (square.y * self.size.x + square.x) as usize
    }
}

/// A box round nearly all of many agents. One that is parked far off then goes in a bucket at the edge,
/// and does not stretch every bucket.
fn without_strays(agents: &[(Vec2, u32)]) -> Option<(Vec2, Vec2)> {
    const SAMPLES: usize = 32;
    /// So many samples at each end are left out.
    const STRAYS: usize = 3;
    let stride = Some(agents.len() / SAMPLES).filter(|&it| it >= 2)?;
    let [x, y] = [0, 1].map(|axis| {
        let mut samples: [f32; SAMPLES] =
            std::array::from_fn(|index| agents[index * stride + stride / 2].0[axis]);
        samples.sort_unstable_by(f32::total_cmp);
        (samples[STRAYS], samples[SAMPLES - 1 - STRAYS])
    });
    let (low, high) = (Vec2::new(x.0, y.0), Vec2::new(x.1, y.1));
    let spare = (high - low).max_element();
    spare.is_normal().then(|| (low - spare, high + spare))
}
