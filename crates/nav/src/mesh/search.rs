//! The shortest way for a point over a mesh, at any angle.
//!
//! It is A* over cones of sight, after Polyanya (Cui, Harabor and Grastien, 2017). A cone spreads
//! from its root through the triangles. Where it meets a corner that juts out, that corner becomes
//! the root of new cones, into the shadow behind it.

use super::landmarks::{Distances, Landmarks};
use super::{Mesh, NONE, Passages, Side, cross, next, previous};
use crate::Meter;
use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use tickscope_core::{IVec2, Vec2};

/// The work of its parts.
const TO_BEGIN: usize = 500;
const A_STEP: usize = 8;
const A_TRIANGLE: usize = 3;

/// A place on a way, with what it took to get there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bend {
    pub(super) at: IVec2,
    /// 1 if the way turns left round it, −1 if right, and 0 at an end.
    pub(super) turn: i8,
    /// The narrowest side that was crossed, in metres.
    pub(super) narrowest: f32,
    /// In the mesh's units.
    gone: f32,
    before: u32,
}

/// The rays from a root between two directions, as they cross a side.
#[derive(Clone, Copy)]
struct Cone {
    root: u32,
    /// The side of the triangle that they are entering.
    side: Side,
    right: IVec2,
    left: IVec2,
    narrowest: f32,
}

#[derive(Clone, Copy)]
enum Step {
    Spread(Cone),
    /// Going round this bend, which is the start of this side.
    Turn(u32, Side),
    Finish(u32),
}

/// Memory that one search hands to the next. An entry counts only if it has the search's stamp.
#[derive(Default)]
struct Scratch {
    stamp: u32,
    /// For each point, the shortest way to it so far.
    shortest: Vec<(u32, f32)>,
    /// For each triangle, whether it is on the way out of the goal's dead end.
    leads_to_goal: Vec<u32>,
    bends: Vec<Bend>,
    steps: Vec<Step>,
    /// The least length of a whole way through each step, as bits, and the step's index.
    queue: BinaryHeap<Reverse<u64>>,
}

struct Search<'a> {
    mesh: &'a Mesh,
    passages: &'a Passages,
    goal: IVec2,
    goal_triangles: &'a [u32],
    landmarks: &'a Landmarks,
    to_goal: Distances,
    memory: &'a mut Scratch,
    /// What has not been counted yet.
    work: usize,
}

/// A point, and the triangles that it is in or on.
pub(super) type End<'a> = (IVec2, &'a [u32]);

/// The bends of a shortest way, with both its ends. Each that it goes on from is added to `seen`.
pub(super) async fn search(
    mesh: &Mesh,
    passages: &Passages,
    (start, first): End<'_>,
    (goal, last): End<'_>,
    seen: &mut Vec<Vec2>,
    meter: &Meter,
) -> Option<Vec<Bend>> {
    thread_local!(static MEMORY: Cell<Scratch> = Cell::default());
    let part = |triangle: &u32| passages.parts[*triangle as usize];
    if !first.iter().any(|one| last.iter().any(|other| part(one) == part(other))) {
        return None;
    }
    let mut scratch = MEMORY.take();
    let memory = &mut scratch;
    memory.reset(mesh);
    for mut triangle in last.iter().copied() {
        while triangle != NONE {
            memory.leads_to_goal[triangle as usize] = memory.stamp;
            triangle = passages.exits[triangle as usize];
        }
    }
    memory.bends.push(Bend { at: start, turn: 0, narrowest: f32::MAX, gone: 0.0, before: NONE });
    let landmarks = mesh.landmarks();
    let to_goal = landmarks.to_place(mesh.bare(), goal);
    let mut search = Search {
        landmarks,
        to_goal,
        mesh,
        passages,
        goal,
        goal_triangles: last,
        memory,
        work: TO_BEGIN,
    };
    first.iter().for_each(|&triangle| search.begin(triangle));
    let way = search.run(seen, meter).await;
    MEMORY.set(scratch);
    way
}

impl Scratch {
    fn reset(&mut self, mesh: &Mesh) {
        if self.stamp == u32::MAX {
            *self = Self::default();
        }
        self.stamp += 1;
        self.shortest.resize(self.shortest.len().max(mesh.points.len()), (0, 0.0));
        self.leads_to_goal.resize(self.leads_to_goal.len().max(mesh.len()), 0);
        self.bends.clear();
        self.steps.clear();
        self.queue.clear();
    }
}

impl Search<'_> {
    fn begin(&mut self, triangle: u32) {
        let start = self.memory.bends[0].at;
        if self.goal_triangles.contains(&triangle) {
            self.finish(0, f32::MAX);
        }
        for side in 3 * triangle..3 * triangle + 3 {
            let [right, left, _] = self.mesh.ends(side).map(|it| self.point(it) - start);
            self.see(0, side, f32::MAX);
            if cross(right, left) > 0 {
                self.queue_cone(self.cross(Cone {
                    root: 0,
                    side,
                    right,
                    left,
                    narrowest: f32::MAX,
                }));
            }
        }
    }

    async fn run(&mut self, seen: &mut Vec<Vec2>, meter: &Meter) -> Option<Vec<Bend>> {
        while let Some(Reverse(key)) = self.memory.queue.pop() {
            meter.spend(std::mem::take(&mut self.work) + A_STEP).await;
            match self.memory.steps[key as u32 as usize] {
                Step::Spread(cone) => self.spread(cone),
                Step::Turn(bend, side) => {
                    let Bend { at, gone, .. } = self.memory.bends[bend as usize];
                    if self.memory.shortest[self.mesh.ends(side)[0] as usize].1 == gone {
                        seen.push(at.as_vec2() * self.mesh.snap.unit);
                        self.turn(bend, side);
                    }
                }
                Step::Finish(last) => {
                    let bend = |index: u32| self.memory.bends.get(index as usize).copied();
                    let mut way: Vec<_> =
                        std::iter::successors(bend(last), |it| bend(it.before)).collect();
                    way.reverse();
                    return Some(way);
                }
            }
        }
        None
    }

    /// Takes a cone through triangles for as long as it does not split.
    fn spread(&mut self, mut cone: Cone) {
        let root = self.memory.bends[cone.root as usize].at;
        loop {
            self.work += A_TRIANGLE;
            let holds = |way: IVec2| cross(cone.right, way) >= 0 && cross(way, cone.left) >= 0;
            if self.goal_triangles.contains(&(cone.side / 3)) && holds(self.goal - root) {
                self.finish(cone.root, cone.narrowest);
            }
            let (on_right, on_left) = (next(cone.side), previous(cone.side));
            let tip = self.point(self.mesh.ends(cone.side)[2]) - root;
            let (past_right, before_left) = (cross(cone.right, tip), cross(tip, cone.left));
            if past_right >= 0 && before_left >= 0 {
                self.see(cone.root, on_left, cone.narrowest);
            }
            let left = if before_left > 0 { tip } else { cone.left };
            let right = if past_right > 0 { tip } else { cone.right };
            let one = (past_right > 0).then(|| self.cross(Cone { side: on_right, left, ..cone }));
            let other =
                (before_left > 0).then(|| self.cross(Cone { side: on_left, right, ..cone }));
            match (one.flatten(), other.flatten()) {
                (Some(only), None) | (None, Some(only)) => cone = only,
                (one, other) => return [one, other].into_iter().for_each(|it| self.queue_cone(it)),
            }
        }
    }

    /// Notes that a root sees the point at the start of `side`, from that side's triangle.
    #[inline]
    fn see(&mut self, root: u32, side: Side, narrowest: f32) {
        let point = self.mesh.ends(side)[0];
        let walls = self.mesh.juts[point as usize];
        if walls[0] == NONE {
            return;
        }
        let (from, at) = (self.memory.bends[root as usize], self.point(point));
        let [one, other] = walls.map(|wall| cross(at - from.at, self.point(wall) - at).signum());
        let (turn, gone) = ((one + other).signum() as i8, from.gone + length(at - from.at));
        let (stamp, shortest) = self.memory.shortest[point as usize];
        // With wall on both hands, the way would run into the corner and not round it.
        if turn != 0 && (stamp != self.memory.stamp || gone < shortest) {
            self.memory.shortest[point as usize] = (self.memory.stamp, gone);
            let bend = self.add_bend(Bend { at, turn, narrowest, gone, before: root });
            let left = length(self.goal - at).max(self.landmarks.bound(point, &self.to_goal));
            self.queue(gone + left, Step::Turn(bend, side));
        }
    }

    /// Goes from triangle to triangle round a bend, and looks into those in its shadow.
    fn turn(&mut self, root: u32, mut side: Side) {
        let Bend { at, turn, mut narrowest, before, .. } = self.memory.bends[root as usize];
        let (ahead, is_left) = (at - self.memory.bends[before as usize].at, turn > 0);
        let first = side / 3;
        while let Some(entry) = self.beyond(if is_left { previous(side) } else { side })
            && entry / 3 != first
        {
            narrowest = narrowest.min(self.mesh.width(entry));
            side = if is_left { entry } else { next(entry) };
            let [_, right, left] = self.mesh.ends(side).map(|point| self.point(point) - at);
            let (first, last) = if is_left { (right, left) } else { (left, right) };
            let is_hidden = |way: IVec2| cross(ahead, way).signum() == i64::from(turn);
            if !is_hidden(last) {
                continue;
            }
            if self.goal_triangles.contains(&(side / 3)) {
                self.finish(root, narrowest);
            }
            self.see(root, if is_left { previous(side) } else { next(side) }, narrowest);
            if cross(ahead, first) == 0 {
                self.see(root, if is_left { next(side) } else { previous(side) }, narrowest);
            }
            let first = if is_hidden(first) { first } else { ahead };
            let (right, left) = if is_left { (first, last) } else { (last, first) };
            self.queue_cone(self.cross(Cone { root, side: next(side), right, left, narrowest }));
        }
    }

    /// The side that a way enters by as it leaves by this one, unless there is no point in going there.
    #[inline]
    fn beyond(&self, side: Side) -> Option<Side> {
        let entry = Some(self.passages.joins[side as usize]).filter(|&it| it != NONE)?;
        let triangle = entry as usize / 3;
        let is_dead_end = self.passages.exits[triangle] == side / 3
            && self.memory.leads_to_goal[triangle] != self.memory.stamp;
        (!is_dead_end).then_some(entry)
    }

    /// The cone that leaves a triangle by `cone.side`, as it enters the next.
    #[inline(always)]
    fn cross(&self, cone: Cone) -> Option<Cone> {
        let side = self.beyond(cone.side)?;
        Some(Cone { side, narrowest: cone.narrowest.min(self.mesh.width(side)), ..cone })
    }

    /// Queues a cone by the shortest line from its root, through its part of its side, to the goal.
    #[inline]
    fn queue_cone(&mut self, cone: Option<Cone>) {
        let Some(cone) = cone else { return };
        let Bend { at, gone, .. } = self.memory.bends[cone.root as usize];
        let [from, to, _] = self.mesh.ends(cone.side).map(|point| self.point(point) - at);
        let (along, mut goal) = ((to - from).as_dvec2(), (self.goal - at).as_dvec2());
        let past = along.perp_dot(goal - from.as_dvec2());
        if past < 0.0 {
            goal -= along.perp() * (2.0 * past / along.length_squared());
        }
        let edge = if cone.right.as_dvec2().perp_dot(goal) < 0.0 {
            Some(cone.right)
        } else {
            (goal.perp_dot(cone.left.as_dvec2()) < 0.0).then_some(cone.left)
        };
        let least = edge.map_or_else(
            || goal.length(),
            |ray| {
                let share = cross(from, to - from) as f64 / cross(ray, to - from) as f64;
                let through = ray.as_dvec2() * share;
                through.length() + through.distance(goal)
            },
        );
        self.queue(gone + least as f32, Step::Spread(cone));
    }

    fn finish(&mut self, before: u32, narrowest: f32) {
        let from = self.memory.bends[before as usize];
        let gone = from.gone + length(self.goal - from.at);
        let bend = self.add_bend(Bend { at: self.goal, turn: 0, narrowest, gone, before });
        self.queue(gone, Step::Finish(bend));
    }

    #[inline]
    fn add_bend(&mut self, bend: Bend) -> u32 {
        self.memory.bends.push(bend);
        self.memory.bends.len() as u32 - 1
    }

    #[inline]
    fn queue(&mut self, least: f32, step: Step) {
        let Scratch { steps, queue, .. } = &mut *self.memory;
        queue.push(Reverse(u64::from(least.to_bits()) << 32 | steps.len() as u64));
        steps.push(step);
    }

    #[inline]
    fn point(&self, point: u32) -> IVec2 {
        self.mesh.points[point as usize]
    }
}

#[inline]
fn length(offset: IVec2) -> f32 {
    offset.as_vec2().length()
}
