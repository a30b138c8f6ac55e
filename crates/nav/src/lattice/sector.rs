//! One square of the lattice: the portals on its borders, and the cheapest ways to them.

use super::layout::{Layout, SIDE, SPOTS, Spot, beside, directions, spot};
use crate::steps::{opposite, step_cost};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use tickscope_core::{Grid, IVec2};

/// An opening in a border has a portal for each so many nodes of its width.
const NODES_A_PORTAL: usize = 9;
pub(super) const NO_WAY: u32 = u32::MAX;
const NONE: u8 = u8::MAX;

#[derive(Debug)]
pub(super) struct Sector {
    pub(super) layout: Layout,
    /// For each node, a number that it shares with those that it can reach without leaving.
    pub(super) parts: [u8; SPOTS],
    pub(super) part_count: u8,
    /// The nodes by which a search enters and leaves. Both sectors on a border pick the same ones.
    pub(super) portals: Vec<u16>,
    ways: OnceLock<Ways>,
}

#[derive(Debug)]
pub(super) struct Ways {
    /// From each portal to each, or [`NO_WAY`].
    pub(super) costs: Vec<u32>,
    /// For each portal, the direction in which to step from each node.
    towards: Vec<[u8; SPOTS]>,
}

impl Sector {
    pub(super) fn new(layout: Layout) -> Self {
        let (mut parts, mut part_count, mut open) = ([NONE; SPOTS], 0, Vec::new());
        for first in (0..SPOTS).filter(|&spot| layout.costs[spot] != Grid::WALL) {
            if parts[first] == NONE {
                parts[first] = part_count;
                open.push(first);
                while let Some(spot) = open.pop() {
                    for next in directions(layout.steps_within(spot)).map(|it| beside(spot, it)) {
                        open.extend(
                            (std::mem::replace(&mut parts[next], part_count) == NONE)
                                .then_some(next),
                        );
                    }
                }
                part_count += 1;
            }
        }
        Self { portals: portals(&layout), layout, parts, part_count, ways: OnceLock::new() }
    }

    #[inline]
    pub(super) fn ways(&self) -> &Ways {
        self.ways.get_or_init(|| {
            let mut ways =
                Ways { costs: Vec::new(), towards: Vec::with_capacity(self.portals.len()) };
            for &portal in &self.portals {
                let (costs, towards) = spread(&self.layout, portal.into());
                ways.costs.extend(self.portals.iter().map(|&other| costs[usize::from(other)]));
                ways.towards.push(towards);
            }
            ways
        })
    }

    #[inline]
    pub(super) fn portal_at(&self, spot: Spot) -> Option<usize> {
        self.portals.iter().position(|&portal| usize::from(portal) == spot)
    }

    /// The spots on a cheapest way to a portal, each with the direction of the step from it.
    #[inline]
    pub(super) fn way(&self, mut spot: Spot, portal: usize) -> impl Iterator<Item = (Spot, usize)> {
        let towards = &self.ways().towards[portal];
        std::iter::from_fn(move || {
            let direction = usize::from(Some(towards[spot]).filter(|&it| it != NONE)?);
            let next = beside(spot, direction);
            Some((std::mem::replace(&mut spot, next), direction))
        })
    }

    /// The portals that can be reached from a spot, each with the cost.
    pub(super) fn portals_from(&self, spot: Spot) -> impl Iterator<Item = (usize, u64)> {
        let costs = &self.layout.costs;
        let step = |(from, direction): (Spot, usize)| {
            step_cost(direction, costs[from], costs[beside(from, direction)])
        };
        (0..self.portals.len())
            .filter(move |&portal| {
                self.parts[usize::from(self.portals[portal])] == self.parts[spot]
            })
            .map(move |portal| (portal, self.way(spot, portal).map(step).sum()))
    }
}

/// Each stretch of floor along a border gets at least one. So does each end of a leap.
fn portals(layout: &Layout) -> Vec<u16> {
    let mut portals = Vec::from_iter(layout.leaps.iter().map(|leap| leap.0 as u16));
    let borders = [
        (IVec2::ZERO, IVec2::X),
        (IVec2::Y * SIDE, IVec2::X),
        (IVec2::ZERO, IVec2::Y),
        (IVec2::X * SIDE, IVec2::Y),
    ];
    for (first, along) in borders {
        let line = Vec::from_iter((0..=SIDE).map(|gone| spot(first + along * gone)));
        let across = if along == IVec2::X { 0b1010 } else { 0b0101 };
        let open_sides = |spot: &Spot| (layout.steps[*spot] & across).count_ones();
        let best = |piece: &[Spot]| {
            let rank = |&index: &usize| {
                (
                    Reverse(open_sides(&piece[index])),
                    layout.costs[piece[index]],
                    index.abs_diff(piece.len() / 2),
                )
            };
            (0..piece.len()).min_by_key(rank).map(|index| piece[index] as u16)
        };
        for floor in line.split(|&spot| layout.costs[spot] == Grid::WALL) {
            let before = portals.len();
            for opening in floor.split(|spot| open_sides(spot) < 2) {
                let (width, count) = (opening.len(), opening.len().div_ceil(NODES_A_PORTAL));
                portals.extend(
                    (0..count).filter_map(|it| {
                        best(&opening[it * width / count..(it + 1) * width / count])
                    }),
                );
            }
            if portals.len() == before {
                portals.extend(best(floor));
            }
        }
    }
    portals.sort_unstable();
    portals.dedup();
    portals
}

/// Dijkstra's search from one node: the cost from each other, and its first step.
fn spread(layout: &Layout, goal: Spot) -> ([u32; SPOTS], [u8; SPOTS]) {
    let (mut costs, mut towards) = ([NO_WAY; SPOTS], [NONE; SPOTS]);
    let mut queue = BinaryHeap::with_capacity(SPOTS);
    costs[goal] = 0;
    queue.push(Reverse(goal as u64));
    while let Some(Reverse(entry)) = queue.pop() {
        let (cost, spot) = ((entry >> 32) as u32, entry as u32 as Spot);
        for direction in directions(if cost == costs[spot] { layout.steps_within(spot) } else { 0 })
        {
            let next = beside(spot, direction);
            let through =
                cost + step_cost(direction, layout.costs[spot], layout.costs[next]) as u32;
            if through < costs[next] {
                (costs[next], towards[next]) = (through, opposite(direction) as u8);
                queue.push(Reverse(u64::from(through) << 32 | next as u64));
            }
        }
    }
    (costs, towards)
}
