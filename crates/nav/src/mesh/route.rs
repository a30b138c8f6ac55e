//! Routes over a mesh for a body: where it can start and end, and how wide a berth it gets.

use super::search::{Bend, search};
use super::{Mesh, NONE, Passages};
use crate::berth::settle;
use crate::job::at_once;
use crate::{Berth, Meter, sweep_circle};
use smallvec::SmallVec;
use std::sync::Arc;
use tickscope_core::{Level, Vec2, math};

/// The most bends of a way that are laid out for a body. The rest is laid out when it is nearer.
const MOST_BENDS: usize = 32;
/// So many of the triangles nearest to a goal that is out of reach are tried as a place to stop.
const MOST_STOPS: usize = 64;
/// The work of laying out one bend for a body.
const A_BEND: usize = 400;

/// The bends of a shortest line for a point from `from` to `to`, with both ends, or `None` if there
/// is none. It is exact, and minds no costs. The first call for a level prepares its mesh.
pub fn shortest_line(level: &Level, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
    let router = Router::new(level, 0.0, &[from, to]);
    let way = at_once(async |meter| router.search(from, to, &mut Vec::new(), meter).await)?;
    let bends = way[1..way.len() - 1].iter().map(|bend| bend.at.as_vec2() * router.mesh.snap.unit);
    Some([from].into_iter().chain(bends).chain([to]).collect())
}

/// A route for a body's centre, whose straight lines keep its berth.
pub(crate) struct Route {
    pub(crate) points: Vec<Vec2>,
    /// About how many metres were left off its end.
    pub(crate) beyond: f32,
    pub(crate) berth: Berth,
}

/// Finds routes for bodies of one size.
pub(crate) struct Router<'a> {
    pub(super) level: &'a Level,
    pub(super) mesh: Arc<Mesh>,
    pub(super) passages: Arc<Passages>,
}

impl<'a> Router<'a> {
    /// On endless ground, its mesh reaches past `places`.
    pub(crate) fn new(level: &'a Level, radius: f32, places: &[Vec2]) -> Self {
        let mesh = Mesh::of(level, places);
        Self { level, passages: Passages::of(level, &mesh, radius), mesh }
    }

    /// Whether the body can get from one place to the other, if it fits at both.
    pub(crate) fn connects(&self, one: Vec2, other: Vec2) -> bool {
        let theirs = self.parts_at(other);
        self.parts_at(one).iter().any(|part| theirs.contains(part))
    }

    fn parts_at(&self, place: Vec2) -> SmallVec<[u32; 4]> {
        let triangles = self.mesh.locate(self.mesh.point_at(place));
        triangles.iter().map(|&triangle| self.passages.parts[triangle as usize]).collect()
    }

    /// A place as near to `goal` as a body at `start` can get and fit.
    pub(crate) async fn nearest_stop(
        &self,
        start: Vec2,
        goal: Vec2,
        radius: f32,
        meter: &Meter,
    ) -> Vec2 {
        let stop = |place| settle(self.level, place, radius).filter(|&it| self.connects(start, it));
        if let Some(stop) = stop(goal) {
            return stop;
        }
        meter.spend(self.mesh.len()).await;
        let (mesh, parts) = (&*self.mesh, self.parts_at(start));
        let own = (0..3 * mesh.len() as u32).filter(|&side| {
            self.passages.joins[side as usize] == NONE
                && parts.contains(&self.passages.parts[side as usize / 3])
        });
        let face = |side| {
            let [from, to, _] = mesh.ends(side).map(|point| mesh.place(point));
            math::nearest_on_segment(goal, from, to)
        };
        let mut borders: Vec<_> =
            own.map(|side| (face(side).distance_squared(goal).to_bits(), side)).collect();
        if borders.len() > MOST_STOPS {
            borders.select_nth_unstable(MOST_STOPS);
            borders.truncate(MOST_STOPS);
        }
        borders.sort_unstable();
        let stops = borders.into_iter().filter_map(|(_, side)| {
            let middle = mesh.ends(side).map(|point| mesh.place(point)).iter().sum::<Vec2>() / 3.0;
            let steps = [0.1, 1.0, 4.0, f32::INFINITY].into_iter();
            steps.map(|radii| face(side).move_towards(middle, radii * radius)).find_map(stop)
        });
        let nearest = stops.take(4).chain([start]).map(|from| creep(from, goal, radius, &stop));
        nearest.min_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal))).unwrap_or(start)
    }

    /// A shortest route between two places where the body fits. It minds no costs.
    pub(crate) async fn route(
        &self,
        ends: [Vec2; 2],
        berth: Berth,
        seen: &mut Vec<Vec2>,
        meter: &Meter,
    ) -> Option<Route> {
        let unit = self.mesh.snap.unit;
        let (ends, berth) = self.roomiest(ends, berth);
        let mut way = self.search(ends[0], ends[1], seen, meter).await?;
        // The band bends round the last corner that is kept only if it knows where it goes next.
        let kept = way.len().min(MOST_BENDS + 3);
        let length = |leg: &[Bend]| (leg[1].at - leg[0].at).as_vec2().length() * unit;
        let mut beyond = way[kept - 1..].windows(2).map(length).sum::<f32>();
        way.truncate(kept);
        meter.spend(kept * A_BEND).await;
        let last = if beyond > 0.0 { way[kept - 1].at.as_vec2() * unit } else { ends[1] };
        let lay_out =
            |berth: Berth| (self.mesh.band(self.level, &way, [ends[0], last], berth.plan), berth);
        let clear_points = |(points, berth): &(Vec<Vec2>, Berth)| {
            let is_clear = |leg: &&[Vec2]| {
                sweep_circle(self.level, leg[0], leg[1] - leg[0], berth.follow).is_none()
            };
            1 + points.windows(2).take_while(is_clear).count()
        };
        let mut laid = lay_out(berth.within(way[kept - 1].narrowest / 2.0));
        let mut clear = clear_points(&laid);
        if beyond == 0.0 && clear < laid.0.len() {
            laid = lay_out(berth.within(berth.body));
            clear = laid.0.len();
        }
        let (mut points, berth) = laid;
        // A way that was cut short ends on a corner, which the body cannot stand on.
        beyond += crate::plan::cut_short(&mut points, clear.max(2));
        Some(Route { points, beyond, berth })
    }

    /// The ends moved clear of walls by as much of the berth as there is room for, and that berth.
    fn roomiest(&self, ends: [Vec2; 2], mut berth: Berth) -> ([Vec2; 2], Berth) {
        const HALVINGS: usize = 4;
        for _ in 0..HALVINGS {
            let margin = berth.plan - berth.body;
            let moved = ends.map(|end| {
                settle(self.level, end, berth.plan)
                    .filter(|it| it.distance(end) <= 4.0 * margin.max(0.0))
            });
            if let [Some(start), Some(end)] = moved {
                return ([start, end], berth);
            }
            berth = berth.within(berth.body + margin / 2.0);
        }
        (ends, berth.within(berth.body))
    }

    async fn search(
        &self,
        from: Vec2,
        to: Vec2,
        seen: &mut Vec<Vec2>,
        meter: &Meter,
    ) -> Option<Vec<Bend>> {
        let [from, to] = [from, to].map(|place| self.mesh.point_at(place));
        let [first, last] = [from, to].map(|point| self.mesh.locate(point));
        search(&self.mesh, &self.passages, (from, &first), (to, &last), seen, meter).await
    }
}

/// Takes ever shorter steps towards `goal`, for as long as `stop` finds room that is nearer.
fn creep(mut at: Vec2, goal: Vec2, radius: f32, stop: &dyn Fn(Vec2) -> Option<Vec2>) -> Vec2 {
    const MOST_STEPS: usize = 24;
    let mut step = radius;
    for _ in 0..MOST_STEPS {
        let is_nearer = |next: &Vec2| next.distance(goal) < at.distance(goal) - step / 64.0;
        match stop(at.move_towards(goal, step)).filter(is_nearer) {
            Some(next) => (at, step) = (next, 2.0 * step),
            None if step < radius / 32.0 => break,
            None => step /= 4.0,
        }
    }
    at
}
