//! Bending a route round bodies.
//!
//! Spots find another door or another street. They are too coarse for the gap between a crate and
//! a wall, so the search also has a ring of places round each body.

use crate::astar::{Graph, astar};
use crate::{Circle, Meter, Spots, has_room, sweep_circle};
use std::f32::consts::TAU;
use tickscope_core::{IVec2, Level, Vec2, math};

const RING_POINTS: usize = 24;
/// A ring is this much wider than it need be, so that its sides clear the body as its points do.
const RING_SLACK: f32 = 1.012;
/// How far past the last body it makes for the old route, in widths of the walker.
const REJOIN: f32 = 4.0;
/// Costs are whole numbers, with this many to the spacing of the spots.
const COST_OF_STEP: f32 = 1000.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Spot(IVec2),
    /// An index into [`Detour::places`].
    Place(usize),
}

/// One search, for a circle of `radius`.
pub(crate) struct Detour<'a> {
    level: &'a Level,
    bodies: &'a [Circle],
    radius: f32,
    spots: &'a Spots,
    /// The start, the end, and the rings.
    places: Vec<Vec2>,
}

impl<'a> Detour<'a> {
    /// `route` with the part that runs into bodies replaced, if there is a way round them.
    pub(crate) async fn mend(
        level: &'a Level,
        spots: &'a Spots,
        bodies: &'a [Circle],
        radius: f32,
        route: &[Vec2],
        meter: &Meter,
    ) -> Option<Vec<Vec2>> {
        let Some((next, rejoin)) = rejoin(route, bodies, radius) else { return Some(route.into()) };
        let mut detour = Self { level, bodies, radius, spots, places: vec![route[0], rejoin] };
        detour.add_rings();
        meter.spend(bodies.len() * RING_POINTS * (8 + bodies.len() / 8)).await;
        let nodes = astar(&detour, [0, 1].map(Node::Place), meter).await?;
        let mut way = Vec::from_iter(nodes.into_iter().map(|node| detour.place(node)));
        way.extend(&route[next..]);
        way.dedup();
        Some(way)
    }

    fn add_rings(&mut self) {
        for body in self.bodies {
            let reach = (body.radius + self.radius) * RING_SLACK;
            let ring = (0..RING_POINTS).map(|index| {
                body.at + math::direction(TAU * index as f32 / RING_POINTS as f32) * reach
            });
            self.places.extend(ring.filter(|&place| {
                has_room(self.level, place, place, self.radius)
                    && !self.bodies.iter().any(|other| other.covers(place, self.radius))
            }));
        }
    }

    fn cost(&self, from: Vec2, to: Vec2) -> u64 {
        (from.distance(to) / self.spots.spacing() * COST_OF_STEP).min(1e9) as u64
    }

    fn place(&self, node: Node) -> Vec2 {
        match node {
            Node::Spot(spot) => self.spots.place(spot),
            Node::Place(index) => self.places[index],
        }
    }
}

impl Graph for Detour<'_> {
    type Node = Node;
    const MOST_VISITS: usize = 6000;

    fn estimate(&self, node: Node) -> u64 {
        self.cost(self.place(node), self.places[1])
    }

    fn steps(&self, node: Node, steps: &mut Vec<(Node, u64)>) -> usize {
        let from = self.place(node);
        let widest = self.bodies.iter().fold(0.0, |most, body| body.radius.max(most));
        let ring_side = TAU * (widest + self.radius) / RING_POINTS as f32;
        let link = 1.5 * self.spots.spacing().max(ring_side);
        let is_near = |index: &usize| self.places[*index].distance_squared(from) <= link * link;
        let places = (1..self.places.len()).filter(is_near).map(Node::Place);
        let spots = self.spots.around(from).filter(|&spot| self.spots.is_open(spot));
        let can_walk = |&next: &Node| {
            let to = self.place(next);
            let is_between_spots = matches!((node, next), (Node::Spot(a), Node::Spot(b))
                if self.spots.is_even() && self.spots.is_open(a.with_x(b.x)) && self.spots.is_open(a.with_y(b.y)));
            next != node
                && !self.bodies.iter().any(|body| body.blocks(from, to, self.radius))
                && (is_between_spots
                    || sweep_circle(self.level, from, to - from, self.radius).is_none())
        };
        let nodes = places.chain(spots.map(Node::Spot)).filter(can_walk);
        steps.extend(nodes.map(|next| (next, 1 + self.cost(from, self.place(next)))));
        self.places.len() / 8 + steps.len() * (10 + self.bodies.len() / 4)
    }
}

/// A place on the route past every body that blocks it, and the index of the point after that place.
fn rejoin(route: &[Vec2], bodies: &[Circle], radius: f32) -> Option<(usize, Vec2)> {
    let (leg, past) = route.windows(2).enumerate().rev().find_map(|(index, leg)| {
        let along = (leg[1] - leg[0]).normalize_or_zero();
        let blocking = bodies.iter().filter(|body| body.blocks(leg[0], leg[1], radius));
        let ends = blocking.map(|body| (body.at - leg[0]).dot(along) + body.radius + radius);
        Some((index, ends.max_by(f32::total_cmp)?))
    })?;
    let mut left = past + REJOIN * 2.0 * radius;
    for next in leg + 1..route.len() {
        let length = route[next - 1].distance(route[next]);
        if left < length {
            return Some((next, route[next - 1].move_towards(route[next], left)));
        }
        left -= length;
    }
    Some((route.len(), route[route.len() - 1]))
}
