//! How a layer reads the frame.

mod index;

use crate::{Agent, AgentId, Frame, Level};
use glam::Vec2;
use index::Index;
use smallvec::SmallVec;
use std::ops::Deref;
use std::sync::OnceLock;

/// Neighbours, nearest first. Up to 16 take no allocation.
pub type Neighbours<'a> = SmallVec<[Neighbour<'a>; 16]>;

/// Another agent, as seen from somewhere.
#[derive(Clone, Copy, Debug)]
pub struct Neighbour<'a> {
    /// The agent.
    pub agent: &'a Agent,
    /// The shortest way to its centre, through wrapped edges if there are any.
    pub offset: Vec2,
    /// The length of `offset`.
    pub distance: f32,
}

/// The frame, to which it dereferences, and fast questions about who is near.
pub struct Senses<'a> {
    frame: &'a Frame,
    index: OnceLock<Index>,
}

impl Deref for Senses<'_> {
    type Target = Frame;

    #[inline]
    fn deref(&self) -> &Frame {
        self.frame
    }
}

impl<'a> Senses<'a> {
    /// The senses for one frame.
    pub fn new(frame: &'a Frame) -> Self {
        Self { frame, index: OnceLock::new() }
    }

    /// The ground and the walls.
    #[inline]
    pub fn level(&self) -> &'a Level {
        &self.frame.level
    }

    /// The shortest way from one point to another. Measure with this, and wrapped edges just work.
    #[inline]
    pub fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.level().offset(from, to)
    }

    /// The agent with this id, as seen from `me`.
    #[inline]
    pub fn see(&self, me: &Agent, id: AgentId) -> Option<Neighbour<'a>> {
        self.frame.agent(id).map(|agent| self.seen_from(me, agent))
    }

    /// The radius of the largest body, which bounds how far off a touching agent can be.
    #[inline]
    pub fn largest_radius(&self) -> f32 {
        self.index().largest_radius
    }

    /// The other agents whose centres are within `radius` of `me`, sorted by distance and then id.
    pub fn neighbours(&self, me: &Agent, radius: f32) -> Neighbours<'a> {
        self.nearest_few(me, radius, usize::MAX)
    }

    /// The first `count` of [`Senses::neighbours`].
    pub fn nearest_few(&self, me: &Agent, radius: f32, count: usize) -> Neighbours<'a> {
        let (centre, agents) = (me.at(), &self.frame.agents);
        // The bits of a squared distance sort as it does, and the index below them sorts as the id.
        let mut keys = SmallVec::<[u64; 64]>::new();
        let mut offer = |offset: Vec2, index: u32| {
            let squared = offset.length_squared();
            if squared <= radius * radius {
                keys.push(u64::from(squared.to_bits()) << 32 | u64::from(index));
            }
        };
        match self.level().wrap_size() {
            None => {
                for row in self.index().around(centre, radius) {
                    row.iter().for_each(|&(at, index)| offer(at - centre, index));
                }
            }
            Some(size) => {
                // Look from each copy of `centre`, and take an agent from the copy nearest to it.
                for copy in [-1.0, 0.0, 1.0]
                    .map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y)))
                    .as_flattened()
                {
                    let from = centre + *copy * size;
                    if from.clamp(Vec2::ZERO, size).distance(from) > radius {
                        continue;
                    }
                    for &(at, index) in self.index().around(from, radius).flatten() {
                        if ((at - centre) / size).round() == *copy {
                            offer(self.offset(centre, at), index);
                        }
                    }
                }
            }
        }
        keys.sort_unstable();
        let others =
            keys.iter().map(|&key| &agents[key as u32 as usize]).filter(|agent| agent.id != me.id);
        others.take(count).map(|agent| self.seen_from(me, agent)).collect()
    }

    /// The nearest other agent that `wanted` accepts, at any distance. It looks at every agent.
    pub fn nearest(
        &self,
        me: &Agent,
        mut wanted: impl FnMut(&Agent) -> bool,
    ) -> Option<Neighbour<'a>> {
        let others = self.frame.agents.iter().filter(|agent| agent.id != me.id && wanted(agent));
        others
            .map(|agent| self.seen_from(me, agent))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    #[inline]
    fn seen_from(&self, me: &Agent, agent: &'a Agent) -> Neighbour<'a> {
        let offset = self.offset(me.at(), agent.at());
        Neighbour { agent, offset, distance: offset.length() }
    }

    #[inline]
    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::new(&self.frame.agents))
    }
}
