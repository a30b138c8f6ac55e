//! Routes over a mesh where some regions cost more to cross.
//!
//! A* runs over places along the sides of triangles and round the rims of those regions. Shortest
//! routes then join the places that it picks, and the planner pulls the whole taut.

use super::route::{Route, Router};
use super::{NONE, Side};
use crate::astar::{Graph, astar};
use crate::taut::cost_of_regions;
use crate::{Berth, Meter, has_room};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{Rect, Vec2, math};

/// The most places round all rims together, and round one.
const MOST_ON_RIMS: usize = 256;
const MOST_ON_RIM: usize = 48;
/// A side has a place at its middle. A long one also has places so many widths of the body from
/// each end, and those nearest to the start and the goal.
const FROM_ENDS: [f32; 4] = [1.0, 4.0, 12.0, 36.0];
/// The search overrates what is left by so much. That spares it the many chains that are nearly as cheap.
const HASTE: f32 = 1.08;
/// No cheaper route is looked for if costs add less than this share to the shortest.
const NEGLIGIBLE: f32 = 0.005;
/// The work of trying a short cut.
const A_LINE: usize = 60;
/// The most places that are joined. The rest is planned when it is nearer.
const MOST_JOINED: usize = 96;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// An index into the start, the end and the places on rims.
    Place(usize),
    /// The lower of two sides that are joined, and which of its places.
    OnSide(Side, u8),
}

impl Router<'_> {
    /// A cheaper route than `shortest` from its start to `end`, if one is found.
    pub(crate) async fn cheaper(
        &self,
        shortest: &Route,
        end: Vec2,
        berth: Berth,
        meter: &Meter,
    ) -> Option<Route> {
        let total = |route: &Route| {
            route.beyond + route.points.windows(2).map(|leg| self.cost(leg[0], leg[1])).sum::<f32>()
        };
        let extra =
            shortest.points.windows(2).map(|leg| cost_of_regions(self.level, leg[0], leg[1]));
        if extra.sum::<f32>() <= NEGLIGIBLE * total(shortest) {
            return None;
        }
        let start = shortest.points[0];
        let places = self.rims([start, end], total(shortest), berth.plan);
        meter.spend(places.len() * A_LINE).await;
        let chains = Chains::new(self, places, berth);
        let nodes = astar(&chains, [0, 1].map(Node::Place), meter).await?;
        let mut picked = Vec::from_iter(nodes.into_iter().map(|node| chains.place(node)));
        meter.spend(picked.len() * A_LINE).await;
        picked.retain(|&at| at == start || at == end || has_room(self.level, at, at, berth.plan));
        let mut picked = self.thinned(&picked, berth.plan);
        let beyond = crate::plan::cut_short(&mut picked, MOST_JOINED);
        let mut route = Route { points: vec![start], beyond, berth };
        for leg in picked.windows(2) {
            let part = self.route([leg[0], leg[1]], route.berth, &mut Vec::new(), meter).await?;
            route.points.extend(part.points);
            route.berth = part.berth;
        }
        route.points.dedup();
        // Of a route that was cut short, the cost of the rest is not known.
        (beyond + shortest.beyond > 0.0 || total(&route) < total(shortest)).then_some(route)
    }

    fn cost(&self, from: Vec2, to: Vec2) -> f32 {
        from.distance(to) + cost_of_regions(self.level, from, to)
    }

    /// The same chain without the places that can be cut off at no cost.
    fn thinned(&self, chain: &[Vec2], radius: f32) -> Vec<Vec2> {
        let mut kept = vec![chain[0]];
        for pair in chain[1..].windows(2) {
            let (from, via, to) = (kept[kept.len() - 1], pair[0], pair[1]);
            let is_needless = has_room(self.level, from, to, radius)
                && self.cost(from, to) <= self.cost(from, via) + self.cost(via, to);
            kept.extend((!is_needless).then_some(via));
        }
        kept.extend(chain.last());
        kept
    }

    /// The ends, and places just outside the regions that a route of at most `length` can reach.
    fn rims(&self, ends: [Vec2; 2], length: f32, radius: f32) -> Vec<Vec2> {
        let by_way_of = |area: Rect| {
            ends.map(|end| end.distance(end.clamp(area.min, area.max))).iter().sum::<f32>()
        };
        let costly = self.level.overlays().costly.iter();
        let mut near: Vec<_> = costly.filter(|it| by_way_of(it.bounds) < length).collect();
        near.sort_by(|a, b| by_way_of(a.bounds).total_cmp(&by_way_of(b.bounds)));
        let share = (MOST_ON_RIMS / near.len().max(1)).clamp(4, MOST_ON_RIM);
        let on_rims = near.into_iter().flat_map(|region| {
            let edges = region.of.area.edges();
            let perimeter: f32 = edges.iter().map(|[from, to]| from.distance(*to)).sum();
            let spacing = (perimeter / share as f32).max(2.0 * radius);
            edges.iter().step_by(edges.len().div_ceil(share)).flat_map(move |&[from, to]| {
                let count = (from.distance(to) / spacing).max(1.0) as usize;
                let along = (to - from).normalize_or_zero() * radius / 4.0;
                (0..count).map(move |step| match step {
                    0 => from - along - along.perp(),
                    _ => from.lerp(to, step as f32 / count as f32) - along.perp(),
                })
            })
        });
        let clear = on_rims.filter(|&at| has_room(self.level, at, at, radius));
        ends.into_iter().chain(clear.take(MOST_ON_RIMS)).collect()
    }
}

/// The chains of places from the first to the second.
struct Chains<'a> {
    router: &'a Router<'a>,
    places: Vec<Vec2>,
    radius: f32,
    /// The triangles of each place, and the places of each triangle.
    homes: Vec<SmallVec<[u32; 4]>>,
    within: BTreeMap<u32, Vec<Node>>,
    /// The triangles on the way out of those.
    needed: BTreeSet<u32>,
}

impl<'a> Chains<'a> {
    fn new(router: &'a Router<'a>, places: Vec<Vec2>, berth: Berth) -> Self {
        let mesh = &*router.mesh;
        let homes: Vec<_> = places.iter().map(|&at| mesh.locate(mesh.point_at(at))).collect();
        let mut within = BTreeMap::<u32, Vec<Node>>::new();
        for (index, triangles) in homes.iter().enumerate() {
            triangles.iter().for_each(|&it| within.entry(it).or_default().push(Node::Place(index)));
        }
        let exit = |&triangle: &u32| {
            Some(router.passages.exits[triangle as usize]).filter(|&it| it != NONE)
        };
        let needed = within.keys().flat_map(|&it| std::iter::successors(Some(it), exit)).collect();
        Self { router, places, radius: berth.body, homes, within, needed }
    }

    fn count_on(&self, side: Side) -> u8 {
        let fits = |&&widths: &&f32| widths * 6.0 * self.radius < self.router.mesh.width(side);
        [1, 5, 7, 9, 11][FROM_ENDS.iter().filter(fits).count()]
    }

    fn place(&self, node: Node) -> Vec2 {
        let (side, step) = match node {
            Node::Place(index) => return self.places[index],
            Node::OnSide(side, step) => (side, usize::from(step)),
        };
        let [from, to, _] = self.router.mesh.ends(side).map(|point| self.router.mesh.place(point));
        let inset = |widths: f32| {
            let gone = widths * 2.0 * self.radius;
            [from.move_towards(to, gone), to.move_towards(from, gone)]
        };
        match step {
            0 => from.midpoint(to),
            1 | 2 => {
                let [first, last] = inset(FROM_ENDS[0]);
                math::nearest_on_segment(self.places[step - 1], first, last)
            }
            _ => inset(FROM_ENDS[(step - 3) / 2])[step % 2],
        }
    }

    fn whole(&self, metres: f32) -> u64 {
        (metres / self.radius * 1000.0) as u64
    }
}

impl Graph for Chains<'_> {
    type Node = Node;
    const MOST_VISITS: usize = 20_000;

    fn estimate(&self, node: Node) -> u64 {
        self.whole(HASTE * self.place(node).distance(self.places[1]))
    }

    fn steps(&self, node: Node, steps: &mut Vec<(Node, u64)>) -> usize {
        let (Router { mesh, passages, level }, from) = (self.router, self.place(node));
        let triangles = match node {
            Node::Place(index) => self.homes[index].clone(),
            Node::OnSide(side, _) => smallvec::smallvec![side / 3, mesh.join(side) / 3],
        };
        let mut add =
            |next| steps.push((next, 1 + self.whole(self.router.cost(from, self.place(next)))));
        for triangle in triangles {
            self.within.get(&triangle).into_iter().flatten().for_each(|&place| add(place));
            for side in 3 * triangle..3 * triangle + 3 {
                let other = passages.joins[side as usize];
                let is_own = matches!(node, Node::OnSide(own, _) if own == side.min(other));
                // A dead end with no place in it leads nowhere.
                let is_dead_end = || {
                    passages.exits[other as usize / 3] == triangle
                        && !self.needed.contains(&(other / 3))
                };
                if other != NONE && !is_own && !is_dead_end() {
                    (0..self.count_on(side))
                        .for_each(|step| add(Node::OnSide(side.min(other), step)));
                }
            }
        }
        20 + steps.len() * (10 + level.overlays().costly.len() / 4)
    }
}
