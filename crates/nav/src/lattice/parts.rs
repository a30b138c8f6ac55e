//! Which nodes can be walked to from which, so that a hopeless search never starts.

use super::Lattice;
use super::layout::{SIDE, from_corner};
use tickscope_core::{Grid, IVec2, Vec2};

/// The parts of all sectors, joined through their portals.
#[derive(Debug, Default)]
pub(super) struct Parts {
    /// Where each sector's parts begin in `leaders`, and where the last one's end.
    firsts: Vec<u32>,
    /// For each part, an earlier one that it joins; once built, the first.
    leaders: Vec<u32>,
}

impl Parts {
    pub(super) fn new(lattice: &Lattice) -> Self {
        let mut firsts = vec![0];
        lattice
            .sectors
            .iter()
            .for_each(|it| firsts.push(firsts[firsts.len() - 1] + u32::from(it.part_count)));
        let mut parts = Self { leaders: (0..firsts[firsts.len() - 1]).collect(), firsts };
        for (index, sector) in lattice.sectors.iter().enumerate() {
            let corner = lattice.corner(index);
            let portals =
                sector.portals.iter().map(|&it| (usize::from(it), from_corner(it.into())));
            let shared = portals.filter(|(_, offset)| offset.max_element() == SIDE);
            let leaps = sector
                .layout
                .leaps
                .iter()
                .map(|&(spot, step)| (spot, from_corner(spot) + IVec2::from(step)));
            for (spot, offset) in shared.chain(leaps) {
                if let Some(other) = parts.of(lattice, corner + offset) {
                    parts.join(parts.firsts[index] + u32::from(sector.parts[spot]), other);
                }
            }
        }
        for part in 0..parts.leaders.len() {
            parts.leaders[part] = parts.leaders[parts.leaders[part] as usize];
        }
        parts
    }

    #[inline]
    fn of(&self, lattice: &Lattice, node: IVec2) -> Option<u32> {
        let (index, spot) = lattice.home(node)?;
        let sector = &lattice.sectors[index];
        (sector.layout.costs[spot] != Grid::WALL)
            .then(|| self.firsts[index] + u32::from(sector.parts[spot]))
    }

    fn join(&mut self, one: u32, other: u32) {
        let [one, other] = [one, other].map(|mut part| {
            while self.leaders[part as usize] != part {
                self.leaders[part as usize] = self.leaders[self.leaders[part as usize] as usize];
                part = self.leaders[part as usize];
            }
            part
        });
        self.leaders[one.max(other) as usize] = one.min(other);
    }
}

impl Lattice {
    /// Whether both are nodes, and one can be walked to from the other.
    pub(crate) fn connects(&self, one: IVec2, other: IVec2) -> bool {
        self.part(one).is_some_and(|one| self.part(other) == Some(one))
    }

    /// The node nearest to `goal` among those that can be reached from `start`, and the work that took.
    pub(crate) fn nearest_reachable(&self, start: IVec2, goal: Vec2) -> Option<(IVec2, usize)> {
        /// Of two nodes equally near to the goal, this picks the one on the side of the start.
        const TIE_BREAK: f64 = 1e-5;
        let (part, wanted) = (self.part(start)?, self.node_at(goal));
        if self.part(wanted) == Some(part) {
            return Some((wanted, 0));
        }
        let distance = |place: Vec2, to: Vec2| place.as_dvec2().distance(to.as_dvec2());
        let score = |place| distance(place, goal) + TIE_BREAK * distance(place, self.place(start));
        let Parts { firsts, leaders } = &self.parts;
        let has_part = |&index: &usize| {
            leaders[firsts[index] as usize..firsts[index + 1] as usize].contains(&part)
        };
        let with_gap = |index: usize| {
            let corner = self.corner(index);
            (distance(goal.clamp(self.place(corner), self.place(corner + SIDE)), goal), corner)
        };
        let sectors = Vec::from_iter((0..self.sectors.len()).filter(has_part).map(with_gap));
        let nearest = sectors.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (mut best, mut work) = ((score(self.place(start)), start), self.sectors.len());
        for &(gap, corner) in [nearest].into_iter().chain(&sectors) {
            if gap > best.0 {
                continue;
            }
            let nodes = (0..super::layout::SPOTS).map(|spot| corner + from_corner(spot));
            for node in nodes.filter(|&node| self.part(node) == Some(part)) {
                best = std::cmp::min_by(best, (score(self.place(node)), node), |a, b| {
                    a.0.total_cmp(&b.0)
                });
            }
            work += super::layout::SPOTS;
        }
        Some((best.1, work))
    }

    #[inline]
    fn part(&self, node: IVec2) -> Option<u32> {
        self.parts.of(self, node).map(|part| self.parts.leaders[part as usize])
    }
}
