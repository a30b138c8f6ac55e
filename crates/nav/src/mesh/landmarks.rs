//! The distances from a few far places to every corner, which tell a search how far it has to go
//! round walls (ALT; Goldberg and Harrelson, 2005). Obstacles only make ways longer, so the
//! terrain's distances stay lower bounds.

use super::{Mesh, NONE, cross, next, previous};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use tickscope_core::IVec2;

const COUNT: usize = 8;
/// A smaller mesh is searched quickly without them.
const FEWEST_TRIANGLES: usize = 2000;
/// If a corner sees into more triangles than this on average, the level is so open that a straight
/// line is a good guess, and these would take long to make.
const MOST_SEEN: usize = 400;

/// From each landmark, in the mesh's units. It is NaN if there is no way.
pub(super) type Distances = [f32; COUNT];

/// For each point of the terrain's mesh. It is empty if they are not worth having.
#[derive(Debug, Default)]
pub(super) struct Landmarks(Vec<Distances>);

impl Landmarks {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let Some(sights) = (mesh.len() >= FEWEST_TRIANGLES).then(|| sights(mesh)).flatten() else {
            return Self::default();
        };
        // Each is as far as can be from the others, in the part of the floor with the most corners.
        let reached = |distances: &Vec<f32>| distances.iter().filter(|it| it.is_finite()).count();
        let juts: Vec<_> = (0..sights.len()).filter(|&point| !sights[point].is_empty()).collect();
        let tries =
            juts.iter().step_by(juts.len() / 3 + 1).map(|&point| spread(mesh, &sights, point));
        let mut nearest = tries.max_by_key(reached).unwrap_or_default();
        let mut table = vec![[f32::NAN; COUNT]; nearest.len()];
        for landmark in 0..COUNT {
            let found = nearest.iter().enumerate().filter(|(_, distance)| distance.is_finite());
            let Some((farthest, _)) = found.max_by(|a, b| a.1.total_cmp(b.1)) else { break };
            let rows = table.iter_mut().zip(&mut nearest);
            for ((row, nearest), distance) in rows.zip(spread(mesh, &sights, farthest)) {
                row[landmark] = if distance.is_finite() { distance } else { f32::NAN };
                *nearest = if landmark == 0 { distance } else { nearest.min(distance) };
            }
        }
        Self(table)
    }

    /// To any place of the terrain's mesh.
    pub(super) fn to_place(&self, mesh: &Mesh, place: IVec2) -> Distances {
        let mut least = [f32::NAN; COUNT];
        if !self.0.is_empty() {
            each_seen(mesh, place, |point| {
                let last = (mesh.points[point as usize] - place).as_vec2().length();
                let through = self.0[point as usize].map(|distance| distance + last);
                least = std::array::from_fn(|landmark| least[landmark].min(through[landmark]));
            });
        }
        least
    }

    /// The least that a way from `point` to a place with these distances can be.
    #[inline]
    pub(super) fn bound(&self, point: u32, place: &Distances) -> f32 {
        /// Sums of `f32` are a little out, and the bound must not be too high.
        const SAFE: f32 = 0.99999;
        let Some(own) = self.0.get(point as usize) else { return 0.0 };
        let gaps = own.iter().zip(place).map(|(own, its)| (own - its).abs());
        SAFE * gaps.fold(0.0, |most, gap| if gap > most { gap } else { most })
    }
}

/// For each corner that juts out, those that a way round it can go on to.
fn sights(mesh: &Mesh) -> Option<Vec<Vec<u32>>> {
    let mut work = MOST_SEEN * mesh.points.len();
    let from = |(&at, walls): (&IVec2, &[u32; 2])| {
        let mut seen = Vec::new();
        if walls[0] != NONE {
            let walls = walls.map(|wall| mesh.points[wall as usize] - at);
            work = work.checked_sub(each_seen(mesh, at, |point| {
                let [one, other] =
                    walls.map(|wall| cross(mesh.points[point as usize] - at, wall).signum());
                seen.extend((one + other != 0).then_some(point));
            }))?;
        }
        Some(seen)
    };
    mesh.points.iter().zip(&mesh.juts).map(from).collect()
}

/// The distance from one corner to each other, by Dijkstra's search.
fn spread(mesh: &Mesh, sights: &[Vec<u32>], first: usize) -> Vec<f32> {
    let mut distances = vec![f32::INFINITY; sights.len()];
    let mut all_round = Vec::new();
    each_seen(mesh, mesh.points[first], |point| all_round.push(point));
    distances[first] = 0.0;
    let mut queue = BinaryHeap::from([Reverse((0, first as u32))]);
    while let Some(Reverse((bits, point))) = queue.pop() {
        let (gone, point) = (f32::from_bits(bits), point as usize);
        if gone > distances[point] {
            continue;
        }
        for &other in if point == first { &all_round } else { &sights[point] } {
            let step = mesh.points[other as usize] - mesh.points[point];
            let through = gone + step.as_vec2().length();
            if through < distances[other as usize] {
                distances[other as usize] = through;
                queue.push(Reverse((through.to_bits(), other)));
            }
        }
    }
    distances
}

/// Visits the corners that jut out and can be seen from `eye`. Returns how many triangles it looked into.
fn each_seen(mesh: &Mesh, eye: IVec2, mut visit: impl FnMut(u32)) -> usize {
    let mut see = |point: u32| {
        if mesh.juts[point as usize][0] != NONE {
            visit(point);
        }
    };
    let (mut cones, mut count) = (Vec::with_capacity(32), 0);
    for side in mesh.locate(eye).into_iter().flat_map(|triangle| 3 * triangle..3 * triangle + 3) {
        let [right, left, _] = mesh.ends(side).map(|point| mesh.points[point as usize] - eye);
        see(mesh.ends(side)[0]);
        cones.extend((cross(right, left) > 0).then_some((mesh.join(side), right, left)));
    }
    while let Some((side, right, left)) = cones.pop() {
        if side == NONE {
            continue;
        }
        count += 1;
        let point = mesh.ends(side)[2];
        let tip = mesh.points[point as usize] - eye;
        let (past_right, before_left) = (cross(right, tip), cross(tip, left));
        if past_right >= 0 && before_left >= 0 {
            see(point);
        }
        if past_right > 0 {
            cones.push((mesh.join(next(side)), right, if before_left > 0 { tip } else { left }));
        }
        if before_left > 0 {
            cones.push((mesh.join(previous(side)), if past_right > 0 { tip } else { right }, left));
        }
    }
    count
}
