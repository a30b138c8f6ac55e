//! How a layer reads the frame.

mod found;
mod index;

use crate::{Agent, AgentId, Frame, KindName, Label, Level};
use found::Found;
use glam::Vec2;
use index::Index;
use smallvec::SmallVec;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// Neighbours, nearest first. Up to 12 take no allocation.
pub type Neighbours<'a> = SmallVec<[Neighbour<'a>; 12]>;

/// Another agent, as seen from somewhere.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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
    /// Seconds until this layer next decides. It is the frame's `dt`, unless the layer runs less often.
    pub dt: f32,
    frame: &'a Frame,
    level: &'a Level,
    indexes: Arc<Indexes>,
}

#[derive(Default)]
struct Indexes {
    /// `None` inside if every body is solid, so that `solid` serves for both.
    all: OnceLock<Option<Index>>,
    solid: OnceLock<Index>,
    /// For each of the first few kinds in the frame, where its agents are in it, unless they are many.
    kinds: OnceLock<Vec<(Label, Option<Vec<u32>>)>>,
}

/// Looking at each of so many agents is quicker than asking the index.
const FEW_OF_A_KIND: usize = 32;
const MOST_KINDS_LISTED: usize = 64;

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
        Self { dt: frame.dt, frame, level: &frame.level, indexes: Arc::default() }
    }

    /// The same senses, with the level as agents of this kind find it.
    pub(crate) fn for_kind(&self, kind: Label) -> Self {
        let (frame, indexes) = (self.frame, self.indexes.clone());
        Self { dt: self.dt, frame, level: frame.level.for_kind(kind), indexes }
    }

    /// The same senses, for layers that will not decide again for so many ticks.
    pub(crate) fn lasting(&self, ticks: u32) -> Self {
        Self { dt: self.frame.dt * ticks as f32, indexes: self.indexes.clone(), ..*self }
    }

    /// The last tick before this layer next decides.
    #[doc(hidden)]
    pub fn last_tick(&self) -> u64 {
        self.tick + (self.dt / self.frame.dt - 0.5) as u64
    }

    /// As [`Frame::is_on_beat`], over this layer's own `dt`.
    #[inline]
    pub fn is_on_beat(&self, period: f32, phase: f32) -> bool {
        crate::frame::has_beat((self.time, self.dt), period, phase)
    }

    /// The ground and the walls. For a behaviour, it is [`Level::for_kind`] the agent's kind.
    #[inline]
    pub fn level(&self) -> &'a Level {
        self.level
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

    /// Those of [`Senses::neighbours`] that are of these kinds. It is much quicker for a player in a crowd.
    pub fn neighbours_of(&self, me: &Agent, radius: f32, kinds: &[KindName]) -> Neighbours<'a> {
        let Some(few) = self.few_of(kinds) else {
            let mut near = self.neighbours(me, radius);
            near.retain(|other| kinds.contains(&KindName(other.agent.kind)));
            return near;
        };
        let others = few.filter(|agent| agent.id != me.id).map(|agent| self.seen_from(me, agent));
        let mut near: Neighbours<'a> =
            others.filter(|it| it.offset.length_squared() <= radius * radius).collect();
        near.sort_unstable_by_key(|it| (it.offset.length_squared().to_bits(), it.agent.id));
        near.dedup_by_key(|it| it.agent.id);
        near
    }

    /// The nearest other agent of these kinds, at any distance.
    pub fn nearest_of(&self, me: &Agent, kinds: &[KindName]) -> Option<Neighbour<'a>> {
        let Some(few) = self.few_of(kinds) else {
            return self.nearest(me, |it| kinds.contains(&KindName(it.kind)));
        };
        let others = few.filter(|agent| agent.id != me.id).map(|agent| self.seen_from(me, agent));
        others.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.agent.id.cmp(&b.agent.id)))
    }

    /// All the agents of these kinds, if they are few.
    #[inline]
    fn few_of(&self, kinds: &[KindName]) -> Option<impl Iterator<Item = &'a Agent>> {
        let agents = &self.frame.agents;
        let lists = self.indexes.kinds.get_or_init(|| {
            let mut lists = Vec::<(Label, Option<Vec<u32>>)>::new();
            for (agent, index) in agents.iter().zip(0..) {
                match lists.iter().position(|it| it.0 == agent.kind) {
                    Some(place) => {
                        lists[place].1.take_if(|list| list.len() == FEW_OF_A_KIND);
                        lists[place].1.iter_mut().for_each(|list| list.push(index));
                    }
                    None if lists.len() < MOST_KINDS_LISTED => {
                        lists.push((agent.kind, Some(vec![index])))
                    }
                    None => {}
                }
            }
            lists
        });
        let wanted = lists.iter().filter(move |it| kinds.contains(&KindName(it.0)));
        let are_few = lists.len() < MOST_KINDS_LISTED && wanted.clone().all(|it| it.1.is_some());
        are_few.then(|| {
            wanted.flat_map(|it| it.1.iter().flatten()).map(|&index| &agents[index as usize])
        })
    }

    /// The first `count` of [`Senses::neighbours`].
    #[inline]
    pub fn nearest_few(&self, me: &Agent, radius: f32, count: usize) -> Neighbours<'a> {
        self.nearest_in(self.index(), me, radius, count)
    }

    /// [`Senses::nearest_few`] of the solid bodies, which are those to steer round.
    #[inline(always)]
    pub fn nearest_solid(&self, me: &Agent, radius: f32, count: usize) -> Neighbours<'a> {
        self.nearest_in(self.solid_index(), me, radius, count)
    }

    /// [`Senses::largest_radius`] of the solid bodies.
    #[inline]
    pub fn largest_solid_radius(&self) -> f32 {
        self.solid_index().largest_radius
    }

    #[inline(always)]
    fn nearest_in(&self, index: &Index, me: &Agent, radius: f32, count: usize) -> Neighbours<'a> {
        // `me` is usually among those found.
        let (centre, wanted, mut found) = (me.at(), count.saturating_add(1), Found::default());
        // In a crowd the nearest few are much nearer than `radius`, and a small search is quicker.
        let likely = index.radius_holding(wanted, centre);
        if likely < radius {
            self.search(index, centre, likely, &mut found);
        }
        if found.len() < wanted {
            self.search(index, centre, radius, &mut found);
        }
        let mut near = Neighbours::new();
        let others =
            found.sorted().map(|index| &self.frame.agents[index]).filter(|agent| agent.id != me.id);
        near.reserve(others.size_hint().1.unwrap_or(0).saturating_sub(1).min(count));
        others.take(count).for_each(|agent| near.push(self.seen_from(me, agent)));
        near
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

    /// Builds now what the first question about neighbours would.
    pub(crate) fn prepare(&self) {
        self.solid_index();
        self.index();
    }

    /// Makes `found` every agent within `radius` of `centre`.
    #[inline]
    fn search(&self, index: &Index, centre: Vec2, radius: f32, found: &mut Found) {
        found.clear();
        let Some(size) = self.level().wrap_size() else {
            for row in index.around(centre, radius) {
                found.add_within(radius, row, |at| at - centre);
            }
            return;
        };
        // Look from each copy of `centre`, and take an agent from the copy nearest to it.
        let copies = [-1.0, 0.0, 1.0].map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y)));
        for &copy in copies.as_flattened() {
            let from = centre + copy * size;
            if from.clamp(Vec2::ZERO, size).distance(from) > radius {
                continue;
            }
            let is_nearest = |at: Vec2| ((at - centre) / size).round() == copy;
            for row in index.around(from, radius) {
                found.add_within(radius, row, |at| {
                    if is_nearest(at) { self.offset(centre, at) } else { Vec2::NAN }
                });
            }
        }
    }

    #[inline]
    fn seen_from(&self, me: &Agent, agent: &'a Agent) -> Neighbour<'a> {
        let offset = self.offset(me.at(), agent.at());
        Neighbour { agent, offset, distance: offset.length() }
    }

    #[inline]
    fn index(&self) -> &Index {
        let agents = &self.frame.agents;
        let has_loose = || agents.iter().any(|agent| !agent.body.is_solid());
        let own =
            self.indexes.all.get_or_init(|| has_loose().then(|| Index::new(agents, |_| true)));
        own.as_ref().unwrap_or_else(|| self.solid_index())
    }

    #[inline]
    fn solid_index(&self) -> &Index {
        self.indexes.solid.get_or_init(|| Index::new(&self.frame.agents, |it| it.body.is_solid()))
    }
}
