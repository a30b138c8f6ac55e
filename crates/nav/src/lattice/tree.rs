//! The cheapest ways to one goal, found outwards from it.
//!
//! Grown towards one start it is A*. Grown everywhere it is a flow field, which serves every start.

use super::Lattice;
use super::layout::{SIDE, SPOTS, Spot, directions, from_corner, spot};
use super::sector::NO_WAY;
use crate::Meter;
use crate::steps::{STEPS, octile};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use tickscope_core::IVec2;

/// A queue entry is an estimate above the index of a visit, so that entries compare as plain numbers.
const VISIT_BITS: u32 = 24;
const VISIT_MASK: u64 = (1 << VISIT_BITS) - 1;
/// Between portals, what is left is overrated by one part in so many. That spares the search the many ways that are as good.
const HASTE: u64 = 64;
const NONE: u32 = u32::MAX;

/// What a search steps between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scale {
    Nodes,
    Portals,
}

#[derive(Debug)]
pub(super) struct Tree {
    scale: Scale,
    goal: IVec2,
    start: Option<IVec2>,
    /// Where each sector's visits begin, once the search has been there. It has one for each spot, or each portal.
    firsts: Vec<u32>,
    visits: Vec<Visit>,
    queue: BinaryHeap<Reverse<u64>>,
}

/// The best way from a place so far.
#[derive(Clone, Copy, Debug)]
struct Visit {
    cost: u64,
    /// The next visit on the way to the goal.
    next: u32,
    sector: u32,
}

impl Tree {
    /// `goal` is a node. With no `start`, it grows everywhere.
    pub(super) fn new(lattice: &Lattice, scale: Scale, goal: IVec2, start: Option<IVec2>) -> Self {
        let firsts = vec![NONE; lattice.sectors.len()];
        let mut tree = Self {
            scale,
            goal,
            start,
            firsts,
            visits: Vec::with_capacity(4 * SPOTS),
            queue: BinaryHeap::with_capacity(SPOTS),
        };
        for (index, cost) in tree.entries(lattice, goal) {
            tree.offer(lattice, index, cost, NONE);
        }
        tree
    }

    /// Returns false if it has not finished after going on from `most` places. Those are added to `seen`.
    pub(super) async fn grow(
        &mut self,
        lattice: &Lattice,
        most: usize,
        mut seen: Option<&mut Vec<IVec2>>,
        meter: &Meter,
    ) -> bool {
        let ends = self.start.map(|start| self.entries(lattice, start)).unwrap_or_default();
        let last_sector = ends.first().map(|&(index, _)| self.visits[index].sector);
        let (mut best, mut count) = (u64::MAX, 0);
        while let Some(Reverse(entry)) = self.queue.pop() {
            let index = (!entry & VISIT_MASK) as usize;
            let (sector, node) = (self.visits[index].sector, self.node(lattice, index));
            if entry >> VISIT_BITS >= best {
                break;
            }
            if entry != self.entry(lattice, index, node) {
                // It has since been queued at a lower cost.
                continue;
            }
            count += 1;
            if count > most {
                return false;
            }
            seen.iter_mut().for_each(|seen| seen.push(node));
            let (has_reached_end, work) = match self.scale {
                Scale::Nodes => (Some(sector) == last_sector, self.step_on(lattice, index, node)),
                Scale::Portals => {
                    let work = self.cross_on(lattice, index, node);
                    (self.start.is_some_and(|it| (it - node).abs().max_element() <= SIDE + 3), work)
                }
            };
            if has_reached_end {
                best = ends.iter().fold(best, |best, end| {
                    best.min(self.visits[end.0].cost.saturating_add(end.1))
                });
            }
            meter.spend(work).await;
        }
        true
    }

    /// Every node of the way from `start` to the goal, if it has found one.
    pub(super) fn route(&self, lattice: &Lattice, start: IVec2) -> Option<Vec<IVec2>> {
        let (home, own) = lattice.home(start)?;
        let first = Some(self.firsts[home]).filter(|&it| it != NONE)? as usize;
        let total =
            |&(place, cost): &(usize, u64)| self.visits[first + place].cost.saturating_add(cost);
        let (place, _) = self
            .places_from(lattice, home, own)
            .into_iter()
            .min_by_key(total)
            .filter(|it| total(it) < u64::MAX)?;
        let chain = std::iter::successors(Some(first + place), |&it| {
            Some(self.visits[it].next).filter(|&it| it != NONE).map(|it| it as usize)
        });
        if self.scale == Scale::Nodes {
            return Some(chain.map(|index| self.node(lattice, index)).collect());
        }
        // The nodes from one to a portal, with both ends.
        let way = |from: IVec2, index: usize| {
            let sector = self.visits[index].sector as usize;
            let steps = lattice.sectors[sector]
                .way(spot(from - lattice.corner(sector)), index - self.firsts[sector] as usize);
            [from].into_iter().chain(steps.scan(from, |at, (_, direction)| {
                *at += STEPS[direction];
                Some(*at)
            }))
        };
        let (mut route, mut sector, mut last) = (Vec::with_capacity(512), home as u32, 0);
        let mut add = |node: IVec2| match route[..] {
            [.., before, _] if before == node => _ = route.pop(),
            [.., here] if here == node => {}
            _ => route.push(node),
        };
        let mut at = start;
        for index in chain {
            let to = self.node(lattice, index);
            let is_across = std::mem::replace(&mut sector, self.visits[index].sector)
                == self.visits[index].sector
                && lattice.sectors[sector as usize]
                    .layout
                    .leaps_from(spot(at - lattice.corner(sector as usize)))
                    .all(|leap| at + leap != to);
            if is_across {
                way(at, index).for_each(&mut add)
            } else {
                add(to)
            }
            (at, last) = (to, index);
        }
        Vec::from_iter(way(self.goal, last)).into_iter().rev().for_each(add);
        Some(route)
    }

    /// Offers the neighbours of a node, and returns the work.
    #[inline]
    fn step_on(&mut self, lattice: &Lattice, index: usize, node: IVec2) -> usize {
        let Visit { cost, sector, .. } = self.visits[index];
        let (layout, own) = (
            &lattice.sectors[sector as usize].layout,
            index - self.firsts[sector as usize] as usize,
        );
        let plain = directions(layout.steps[own]).map(|direction| STEPS[direction]);
        for step in plain.chain(layout.leaps_from(own)) {
            let Some((sector, spot)) = lattice.home(node + step) else { continue };
            let both = u64::from(layout.costs[own])
                + u64::from(lattice.sectors[sector].layout.costs[spot]);
            let next = self.first(lattice, sector) + spot;
            self.offer_at(lattice, (next, node + step), cost + octile(step) * both, index as u32);
        }
        12
    }

    /// Offers the portals beyond a portal, and returns the work.
    #[inline]
    fn cross_on(&mut self, lattice: &Lattice, index: usize, node: IVec2) -> usize {
        let Visit { cost, sector: own, next } = self.visits[index];
        let (is_on_border, mut work) = ((node % SIDE).cmpeq(IVec2::ZERO), 4);
        let (layout, own_spot) =
            (&lattice.sectors[own as usize].layout, spot(node - lattice.corner(own as usize)));
        for step in layout.leaps_from(own_spot) {
            let Some((sector, spot)) = lattice.home(node + step) else { continue };
            let Some(portal) = lattice.sectors[sector].portal_at(spot) else { continue };
            let both = u64::from(layout.costs[own_spot]) + u64::from(lattice.cost(node + step));
            let next = self.first(lattice, sector) + portal;
            self.offer(lattice, next, cost + octile(step) * both, index as u32);
        }
        // Having come across its own sector, it has nothing cheaper to offer there.
        let may_have_leapt = !layout.leaps.is_empty() && next != NONE;
        for y in node.y / SIDE - i32::from(is_on_border.y && node.y > 0)..=node.y / SIDE {
            for x in node.x / SIDE - i32::from(is_on_border.x && node.x > 0)..=node.x / SIDE {
                let (number, corner) =
                    ((y * lattice.count.x + x) as usize, IVec2::new(x, y) * SIDE);
                let sector = &lattice.sectors[number];
                if number == own as usize && !may_have_leapt {
                    continue;
                }
                let Some(portal) = sector.portal_at(spot(node - corner)) else { continue };
                let (first, count) = (self.first(lattice, number), sector.portals.len());
                if first + portal != index {
                    let twin = &mut self.visits[first + portal];
                    if twin.cost <= cost {
                        continue;
                    }
                    (twin.cost, twin.next) = (cost, index as u32);
                }
                let costs = &sector.ways().costs[portal * count..][..count];
                let mut ways = 0;
                for (other, (&across, &spot)) in costs.iter().zip(&sector.portals).enumerate() {
                    if across != NO_WAY {
                        ways += 1;
                        self.offer_at(
                            lattice,
                            (first + other, corner + from_corner(spot.into())),
                            cost + u64::from(across),
                            (first + portal) as u32,
                        );
                    }
                }
                work += 6 + ways + (count - ways) / 3;
            }
        }
        work
    }

    /// The visits by which a way from this node begins, each with the cost of getting there.
    fn entries(&mut self, lattice: &Lattice, node: IVec2) -> SmallVec<[(usize, u64); 16]> {
        let Some((sector, spot)) = lattice.home(node) else { return SmallVec::new() };
        let first = self.first(lattice, sector);
        self.places_from(lattice, sector, spot)
            .into_iter()
            .map(|(place, cost)| (first + place, cost))
            .collect()
    }

    fn places_from(
        &self,
        lattice: &Lattice,
        sector: usize,
        spot: Spot,
    ) -> SmallVec<[(usize, u64); 16]> {
        match self.scale {
            Scale::Nodes => smallvec::smallvec![(spot, 0)],
            Scale::Portals => lattice.sectors[sector].portals_from(spot).collect(),
        }
    }

    #[inline]
    fn first(&mut self, lattice: &Lattice, sector: usize) -> usize {
        if self.firsts[sector] == NONE {
            let count = if self.scale == Scale::Nodes {
                SPOTS
            } else {
                lattice.sectors[sector].portals.len()
            };
            self.firsts[sector] = self.visits.len() as u32;
            self.visits.resize(
                self.visits.len() + count,
                Visit { cost: u64::MAX, next: NONE, sector: sector as u32 },
            );
        }
        self.firsts[sector] as usize
    }

    #[inline]
    fn node(&self, lattice: &Lattice, index: usize) -> IVec2 {
        let sector = self.visits[index].sector as usize;
        let place = index - self.firsts[sector] as usize;
        let spot = if self.scale == Scale::Nodes {
            place
        } else {
            lattice.sectors[sector].portals[place].into()
        };
        lattice.corner(sector) + from_corner(spot)
    }

    fn offer(&mut self, lattice: &Lattice, index: usize, cost: u64, next: u32) {
        self.offer_at(lattice, (index, self.node(lattice, index)), cost, next);
    }

    #[inline(always)]
    fn offer_at(&mut self, lattice: &Lattice, (index, node): (usize, IVec2), cost: u64, next: u32) {
        let visit = &mut self.visits[index];
        if cost < visit.cost && index as u64 <= VISIT_MASK {
            (visit.cost, visit.next) = (cost, next);
            self.queue.push(Reverse(self.entry(lattice, index, node)));
        }
    }

    /// Of equal estimates, the visit that was added last comes first, as it is the furthest on.
    #[inline(always)]
    fn entry(&self, lattice: &Lattice, index: usize, node: IVec2) -> u64 {
        let left =
            self.start.map_or(0, |start| octile(start - node) * 2 * u64::from(lattice.cheapest));
        let haste = if self.scale == Scale::Portals { left / HASTE } else { 0 };
        (self.visits[index].cost + left + haste).min(u64::MAX >> VISIT_BITS) << VISIT_BITS
            | (!(index as u64) & VISIT_MASK)
    }
}
