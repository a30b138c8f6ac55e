//! The nodes of one sector, and the steps from each.

use crate::berth::Footprint;
use crate::steps::STEPS;
use tickscope_core::{Grid, IVec2, Sweep};

/// A sector has so many steps each way. It shares the nodes on its borders with its neighbours.
pub(super) const SIDE: i32 = 16;
const ROW: usize = SIDE as usize + 1;
pub(super) const SPOTS: usize = ROW * ROW;

/// Where a node is in a sector's tables.
pub(super) type Spot = usize;

#[inline]
pub(super) fn spot(from_corner: IVec2) -> Spot {
    from_corner.y as usize * ROW + from_corner.x as usize
}

#[inline]
pub(super) fn from_corner(spot: Spot) -> IVec2 {
    IVec2::new((spot % ROW) as i32, (spot / ROW) as i32)
}

/// The spot one step on, which must be in the sector.
#[inline]
pub(super) fn beside(spot: Spot, direction: usize) -> Spot {
    spot.wrapping_add_signed(
        STEPS[direction].y as isize * ROW as isize + STEPS[direction].x as isize,
    )
}

/// The directions whose bits are set.
#[inline]
pub(super) fn directions(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let direction = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        direction
    })
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Layout {
    /// A wall where there is no node.
    pub(super) costs: [u8; SPOTS],
    /// A bit for each of [`STEPS`] that can be taken, out of the sector too.
    pub(super) steps: [u8; SPOTS],
    /// The squeezes that are longer than one step.
    pub(super) leaps: Vec<(Spot, [i32; 2])>,
    /// A squeeze is a slanting step through a gap that the body fits through and its square does not.
    pub(super) has_squeezes: bool,
}

impl Layout {
    pub(super) fn new(tiles: &Grid, nodes: &Nodes, footprint: Footprint, corner: IVec2) -> Self {
        let mut layout = Self {
            costs: [Grid::WALL; SPOTS],
            steps: [0; SPOTS],
            leaps: Vec::new(),
            has_squeezes: false,
        };
        let turned = |step: IVec2| [step, step.with_x(-step.x), -step, step.with_y(-step.y)];
        let squeezes = Vec::from_iter(footprint.squeezes().flat_map(turned));
        for spot in 0..SPOTS {
            let node = corner + from_corner(spot);
            let cost = nodes.cost(node);
            if cost == Grid::WALL {
                continue;
            }
            let around = STEPS.map(|step| nodes.cost(node + step));
            // A diagonal step cuts the corner of no wall or dearer floor.
            let can_step = |direction: usize| {
                let allowed = Grid::FLOOR..=cost.max(around[direction]);
                around[direction] != Grid::WALL
                    && (direction < 4
                        || [direction - 4, (direction - 3) % 4]
                            .iter()
                            .all(|&side| allowed.contains(&around[side])))
            };
            layout.costs[spot] = cost;
            layout.steps[spot] =
                (0..8).map(|direction| u8::from(can_step(direction)) << direction).sum();
            for &step in squeezes
                .iter()
                .filter(|&&step| is_squeeze(tiles, nodes, footprint, [node, node + step]))
            {
                layout.has_squeezes = true;
                match STEPS.iter().position(|&it| it == step) {
                    Some(direction) => layout.steps[spot] |= 1 << direction,
                    None => layout.leaps.push((spot, step.to_array())),
                }
            }
        }
        layout
    }

    /// The steps from a spot that stay in the sector.
    #[inline]
    pub(super) fn steps_within(&self, spot: Spot) -> u8 {
        const WITHIN: [u8; SPOTS] = {
            let (mut all, mut index) = ([0; SPOTS], 0);
            while index < 8 * SPOTS {
                let (spot, step) = (index / 8, STEPS[index % 8]);
                let (x, y) = ((spot % ROW) as i32 + step.x, (spot / ROW) as i32 + step.y);
                all[spot] |= ((x >= 0 && x <= SIDE && y >= 0 && y <= SIDE) as u8) << (index % 8);
                index += 1;
            }
            all
        };
        self.steps[spot] & WITHIN[spot]
    }

    #[inline]
    pub(super) fn leaps_from(&self, spot: Spot) -> impl Iterator<Item = IVec2> {
        self.leaps.iter().filter(move |leap| leap.0 == spot).map(|leap| leap.1.into())
    }
}

fn is_squeeze(tiles: &Grid, nodes: &Nodes, footprint: Footprint, [one, other]: [IVec2; 2]) -> bool {
    /// The share of the room that must be clear. The rest is rounding.
    const SNUG: f32 = 0.999;
    let is_node = |node| nodes.cost(node) != Grid::WALL;
    !is_node(one.with_x(other.x)) && !is_node(one.with_y(other.y)) && is_node(other) && {
        // Always northwards, so that both ends agree.
        let ends = if one.y < other.y { [one, other] } else { [other, one] };
        let [from, to] = ends.map(|node| footprint.place(tiles, node));
        let (direction, length) = (to - from).normalize_and_length();
        let radius = footprint.room * tiles.cell() * SNUG;
        Sweep { from, direction, length, radius }.against_tiles(tiles).is_none()
    }
}

/// The costs of the nodes in a rectangle. A node costs as much as the dearest tile that its centre touches.
pub(super) struct Nodes {
    low: IVec2,
    size: IVec2,
    costs: Vec<u8>,
}

impl Nodes {
    /// From `low` up to but not including `end`, for a body that takes `side` tiles each way.
    pub(super) fn new(tiles: &Grid, side: i32, low: IVec2, end: IVec2) -> Self {
        let (low, end) = (low.max(IVec2::ZERO), end.min(tiles.size()));
        let (size, reach) = (end - low, (end + side - 1).min(tiles.size()) - low);
        let mut costs = vec![Grid::WALL; size.element_product() as usize];
        let middle = [(side - 1) / 2, side / 2];
        // For each column, how many rows from this one northwards have `side` tiles of floor there.
        let mut depths = vec![0; reach.x as usize];
        for y in (0..reach.y).rev() {
            let mut width = 0;
            for x in (0..reach.x).rev() {
                let (node, depth) = (low + IVec2::new(x, y), &mut depths[x as usize]);
                width = if tiles.is_wall(node) { 0 } else { width + 1 };
                *depth = if width < side { 0 } else { *depth + 1 };
                if *depth >= side && x < size.x && y < size.y {
                    let touched = middle
                        .iter()
                        .flat_map(|&x| middle.map(|y| tiles.cost(node + IVec2::new(x, y))));
                    costs[(y * size.x + x) as usize] = touched.fold(0, u8::max);
                }
            }
        }
        Self { low, size, costs }
    }

    #[inline]
    fn cost(&self, node: IVec2) -> u8 {
        let IVec2 { x, y } = node - self.low;
        let is_within = (x as u32) < self.size.x as u32 && (y as u32) < self.size.y as u32;
        if is_within { self.costs[(y * self.size.x + x) as usize] } else { Grid::WALL }
    }
}
