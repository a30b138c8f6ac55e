//! Routes over a mesh where some regions cost more to cross.
//!
//! A* runs over places along the sides of triangles and round the rims of those regions. Shortest
//! routes then join the places that it picks, and the planner pulls the whole taut.

use super::route::{Route, Router};
use super::{NONE, Side};
use crate::taut::cost_of_regions;
use crate::{Berth, has_room};
use pathfinding::prelude::astar;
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
/// The search gives up after going on from so many places.
const MOST_VISITS: usize = 20_000;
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
    pub(crate) fn cheaper(&self, shortest: &Route, end: Vec2, berth: Berth) -> Option<Route> {
        let cost = |from: Vec2, to: Vec2| from.distance(to) + cost_of_regions(self.level, from, to);
        let total = |route: &Route| {
            route.beyond + route.points.windows(2).map(|leg| cost(leg[0], leg[1])).sum::<f32>()
        };
        let legs = || shortest.points.windows(2);
        if legs().all(|leg| cost_of_regions(self.level, leg[0], leg[1]) == 0.0) {
            return None;
        }
        let start = shortest.points[0];
        let places = self.rims([start, end], total(shortest), berth.plan);
        let mut picked = self.pick(&places, berth, &cost)?;
        picked.retain(|&at| at == start || at == end || has_room(self.level, at, at, berth.plan));
        let mut picked = self.thinned(&picked, berth.plan, &cost);
        let beyond = crate::plan::cut_short(&mut picked, MOST_JOINED);
        let mut route = Route { points: vec![start], beyond, berth };
        for leg in picked.windows(2) {
            let part = self.route([leg[0], leg[1]], route.berth, &mut |_| ())?;
            route.points.extend(part.points);
            route.berth = part.berth;
        }
        route.points.dedup();
        // Of a route that was cut short, the cost of the rest is not known.
        (beyond + shortest.beyond > 0.0 || total(&route) < total(shortest)).then_some(route)
    }

    /// The same chain without the places that can be cut off at no cost.
    fn thinned(&self, chain: &[Vec2], radius: f32, cost: &dyn Fn(Vec2, Vec2) -> f32) -> Vec<Vec2> {
        let mut kept = vec![chain[0]];
        for pair in chain[1..].windows(2) {
            let (from, via, to) = (kept[kept.len() - 1], pair[0], pair[1]);
            let is_needless = has_room(self.level, from, to, radius)
                && cost(from, to) <= cost(from, via) + cost(via, to);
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

    /// The cheapest chain from `places[0]` to `places[1]`.
    fn pick(
        &self,
        places: &[Vec2],
        berth: Berth,
        cost: &dyn Fn(Vec2, Vec2) -> f32,
    ) -> Option<Vec<Vec2>> {
        let mesh = &*self.mesh;
        let homes: Vec<_> = places.iter().map(|&at| mesh.locate(mesh.point_at(at))).collect();
        let mut within = BTreeMap::<u32, Vec<Node>>::new();
        for (index, triangles) in homes.iter().enumerate() {
            triangles.iter().for_each(|&it| within.entry(it).or_default().push(Node::Place(index)));
        }
        let exit =
            |&triangle: &u32| Some(self.passages.exits[triangle as usize]).filter(|&it| it != NONE);
        let needed: BTreeSet<u32> =
            within.keys().flat_map(|&it| std::iter::successors(Some(it), exit)).collect();
        let count = |side| {
            let fit =
                FROM_ENDS.iter().filter(|&&widths| widths * 6.0 * berth.body < mesh.width(side));
            [1, 5, 7, 9, 11][fit.count()]
        };
        let place = |node: &Node| match *node {
            Node::Place(index) => places[index],
            Node::OnSide(side, step) => {
                let [from, to, _] = mesh.ends(side).map(|point| mesh.place(point));
                let inset = |widths: f32| {
                    let gone = widths * 2.0 * berth.body;
                    [from.move_towards(to, gone), to.move_towards(from, gone)]
                };
                let ([first, last], step) = (inset(FROM_ENDS[0]), usize::from(step));
                match step {
                    0 => from.midpoint(to),
                    1 | 2 => math::nearest_on_segment(places[step - 1], first, last),
                    _ => inset(FROM_ENDS[(step - 3) / 2])[step % 2],
                }
            }
        };
        let whole = |metres: f32| (metres / berth.body * 1000.0) as u64;
        let mut visits = 0;
        let successors = |node: &Node| {
            visits += 1;
            let triangles = match *node {
                _ if visits > MOST_VISITS => Default::default(),
                Node::Place(index) => homes[index].clone(),
                Node::OnSide(side, _) => smallvec::smallvec![side / 3, mesh.join(side) / 3],
            };
            let mut nodes = Vec::new();
            for triangle in triangles {
                nodes.extend(within.get(&triangle).into_iter().flatten());
                for side in 3 * triangle..3 * triangle + 3 {
                    let other = self.passages.joins[side as usize];
                    let is_own = matches!(*node, Node::OnSide(own, _) if own == side.min(other));
                    // A dead end with no place in it leads nowhere.
                    let is_dead_end = || {
                        self.passages.exits[other as usize / 3] == triangle
                            && !needed.contains(&(other / 3))
                    };
                    let steps =
                        0..if other == NONE || is_own || is_dead_end() { 0 } else { count(side) };
                    nodes.extend(steps.map(|step| Node::OnSide(side.min(other), step)));
                }
            }
            let from = place(node);
            nodes.into_iter().map(move |next| (next, 1 + whole(cost(from, place(&next)))))
        };
        let estimate = |node: &Node| whole(HASTE * place(node).distance(places[1]));
        let (nodes, _) = astar(&Node::Place(0), successors, estimate, |&it| it == Node::Place(1))?;
        Some(nodes.iter().map(place).collect())
    }
}
