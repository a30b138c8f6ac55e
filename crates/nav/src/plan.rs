//! From two places and a body to a taut route, or as near as the body can get and why.

use crate::berth::settle;
use crate::detour::Detour;
use crate::job::at_once;
use crate::lattice::Lattice;
use crate::mesh::{Mesh, Router};
use crate::tiles::has_cut_tiles;
use crate::{Berth, Circle, Meter, Puller, Spots, has_room, stand_clear, sweep_circle};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::f32::consts::SQRT_2;
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, RegionKind, Vec2, Walls};

/// The most points in a plan. A longer route is planned again on the way.
const MOST_POINTS: usize = 32;
/// The most bends of the searched route that are pulled to make those points.
const MOST_BENDS: usize = 4 * MOST_POINTS;
/// The work that every plan takes.
const TO_BEGIN: usize = 300;
/// A search by jumps or portals, or a walk down a flow field, visits about this many times fewer tiles than A*.
const SAVING: usize = 64;
/// A search over a mesh does about as much work as A* on one tile for so many triangles.
const TRIANGLES_A_TILE: usize = 8;
/// On endless ground, a mesh reaches at most so far towards a goal, in metres. A larger one would be
/// too coarse for a thin door.
const FARTHEST_GOAL: f32 = 4096.0;
/// The most tiles that are made into a mesh, to find a way past a region that cuts through some.
const MOST_MESHED_TILES: usize = 1024 * 1024;

/// Why a goal cannot be reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Obstacle {
    /// The goal is outside the level.
    OffMap,
    /// The goal is inside a wall.
    InWall,
    /// No floor joins the start to the goal.
    WalledIn,
    /// Floor joins them, but the body does not fit through it.
    TooNarrow,
    /// The body gets close, but a wall keeps its centre off the goal.
    BesideWall,
    /// The body does not fit where it stands.
    DoesNotFit,
}

impl Obstacle {
    /// The same in words, as a layer's reason.
    pub fn reason(self) -> &'static str {
        match self {
            Self::OffMap => "the goal is off the map",
            Self::InWall => "the goal is inside a wall",
            Self::WalledIn => "the goal is walled in",
            Self::TooNarrow => "the way to the goal is too narrow",
            Self::BesideWall => "the goal is too close to a wall",
            Self::DoesNotFit => "its body does not fit here",
        }
    }
}

/// How a route is searched for.
#[derive(Debug)]
#[non_exhaustive]
pub enum Search<'a> {
    /// For this body alone.
    Alone,
    /// The same, and the places that the search went on from are added to this list.
    Shown(&'a mut Vec<Vec2>),
    /// Through a flow field, which is made once for every body of this size with this goal.
    Shared,
    /// The same, and making the field counts as work.
    #[doc(hidden)]
    FirstToShare,
}

/// A route for a body's centre.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Straight lines between these points keep the berth. There is at least one.
    pub points: Vec<Vec2>,
    /// If the route was too long to hold, about how many metres follow the last point. Otherwise 0.
    pub beyond: f32,
    /// Where to stop. It may be nearer to a wall than the berth, and so just past the last point.
    pub end: Vec2,
    /// Why `end` is not the goal.
    pub obstacle: Option<Obstacle>,
    /// Whether some floor of the level costs more than other floor.
    pub weighted: bool,
    /// The berth that it keeps. Among polygons, a narrow place makes that less than was asked for.
    pub berth: Berth,
}

/// Plans routes on one level for bodies of one size. Its tables live in the level's cache.
#[derive(Debug)]
pub struct Planner<'a> {
    level: &'a Level,
    berth: Berth,
    ground: Ground,
}

#[derive(Debug)]
enum Ground {
    /// Every straight line is a cheapest route.
    Open,
    Tiles(Arc<Lattice>),
    Mesh,
}

impl<'a> Planner<'a> {
    /// The first call for a level and a size of body prepares the tables. Later calls are cheap.
    pub fn new(level: &'a Level, berth: Berth) -> Self {
        let ground = match level.walls() {
            Walls::None | Walls::Room(_) if level.overlays().routing == 0 => Ground::Open,
            Walls::Tiles(grid) => Ground::Tiles(Lattice::cached(level, grid, berth.body)),
            Walls::None | Walls::Room(_) | Walls::Round(_) => {
                Router::new(level, berth.body, &[]);
                Ground::Mesh
            }
        };
        Self { level, berth, ground }
    }

    /// Builds the tables that a later plan might otherwise stop for.
    pub fn prepare(&self) {
        let level = self.level;
        match (&self.ground, level.grid()) {
            (Ground::Tiles(lattice), Some(grid)) => {
                lattice.prepare();
                Lattice::cached(level, grid, 0.0);
                let overlays = level.overlays();
                let doors = overlays.all.iter().filter(|it| it.region.is == RegionKind::Door);
                let may_stop = doors.chain(overlays.solid.iter().map(|it| &it.of));
                if grid.costs().len() <= MOST_MESHED_TILES
                    && has_cut_tiles(grid, may_stop.map(|it| &*it.area))
                {
                    Router::new(level, self.berth.body, &[]);
                }
            }
            (Ground::Mesh, _) => _ = Router::new(level, 0.0, &[]),
            _ => {}
        }
    }

    /// Whether it searches by jumps, portals or a mesh, or not at all. Otherwise it uses A* on every tile.
    pub fn is_quick(&self) -> bool {
        match &self.ground {
            Ground::Open | Ground::Mesh => true,
            Ground::Tiles(lattice) => lattice.is_quick(),
        }
    }

    /// Whether [`Search::Shared`] differs from [`Search::Alone`]. Only tiles have flow fields.
    #[doc(hidden)]
    pub fn can_share(&self) -> bool {
        matches!(self.ground, Ground::Tiles(_))
    }

    /// Whether bodies at these two places can read the same flow field.
    #[doc(hidden)]
    pub fn can_share_between(&self, places: [Vec2; 2]) -> bool {
        let Ground::Tiles(lattice) = &self.ground else { return false };
        let [one, other] =
            places.map(|at| self.way_onto(lattice, stand_clear(self.level, at, self.berth.plan)));
        one.zip(other).is_some_and(|(one, other)| lattice.connects(one.0, other.0))
    }

    /// About how many tiles one plan visits at worst, or as much work, for sharing out a budget.
    pub fn work(&self, shared: bool) -> usize {
        match &self.ground {
            Ground::Open => 0,
            Ground::Mesh => Mesh::of(self.level, &[]).len() / TRIANGLES_A_TILE,
            Ground::Tiles(lattice) if shared || self.is_quick() => {
                lattice.tiles.costs().len() / SAVING
            }
            Ground::Tiles(lattice) => lattice.tiles.costs().len(),
        }
    }

    /// The work that the first plan takes on top of its own, after a region has changed.
    #[doc(hidden)]
    pub fn work_to_repair(&self) -> usize {
        match self.ground {
            Ground::Mesh => 2 * Mesh::of(self.level, &[]).len(),
            Ground::Open | Ground::Tiles(_) => 0,
        }
    }

    /// A cheapest route to `goal`, or else to the nearest place to it that the body can reach. On a level
    /// of more than 96 by 96 tiles, a long one may cost a little more than the cheapest.
    pub fn plan(&self, from: Vec2, goal: Vec2, search: Search<'_>) -> Plan {
        at_once(async |meter| self.plan_in_parts([from, goal], search, meter).await)
    }

    /// The same, for a [`crate::Job`].
    #[doc(hidden)]
    pub async fn plan_in_parts(
        &self,
        [from, goal]: [Vec2; 2],
        search: Search<'_>,
        meter: &Meter,
    ) -> Plan {
        let start = || stand_clear(self.level, from, self.berth.plan);
        let plan = match &self.ground {
            Ground::Open => match self.over_open_ground(start(), goal) {
                Some(route) => Some(self.pulled(route, goal, false, meter).await),
                None => None,
            },
            Ground::Mesh => self.over_mesh([from, goal], search, meter).await,
            Ground::Tiles(lattice) => {
                let plan = self.over_tiles(lattice, [start(), goal], search, meter).await;
                let may_squeeze_by = |grid: &Grid| {
                    let solid = self.level.overlays().solid.iter();
                    grid.costs().len() <= MOST_MESHED_TILES
                        && has_cut_tiles(grid, solid.map(|it| &*it.of.area))
                };
                let is_nearer = |other: &Plan| {
                    let gain = |plan: &Plan| plan.end.distance(goal) - other.end.distance(goal);
                    other.obstacle.is_none()
                        || plan.as_ref().is_none_or(|plan| gain(plan) > self.berth.body)
                };
                let is_short = plan
                    .as_ref()
                    .is_none_or(|plan| plan.obstacle.is_some_and(|it| it != Obstacle::BesideWall));
                match is_short && self.level.grid().is_some_and(may_squeeze_by) {
                    true => self
                        .over_mesh([from, goal], Search::Alone, meter)
                        .await
                        .filter(is_nearer)
                        .or(plan),
                    false => plan,
                }
            }
        };
        plan.unwrap_or_else(|| Plan {
            points: vec![from],
            beyond: 0.0,
            end: from,
            obstacle: Some(Obstacle::DoesNotFit),
            weighted: matches!(&self.ground, Ground::Tiles(lattice) if lattice.weighted),
            berth: self.berth,
        })
    }

    async fn pulled(
        &self,
        mut route: Vec<Vec2>,
        goal: Vec2,
        weighted: bool,
        meter: &Meter,
    ) -> Plan {
        let last = route[route.len() - 1];
        let beyond = cut_short(&mut route, MOST_BENDS);
        let points = Puller::new(self.level, self.berth.plan, weighted).pull(route, meter).await;
        self.finished(points, beyond, [last, goal], weighted)
    }

    /// `last` is where the whole route ends, of which `points` may be only the start.
    fn finished(
        &self,
        mut points: Vec<Vec2>,
        beyond: f32,
        [last, goal]: [Vec2; 2],
        weighted: bool,
    ) -> Plan {
        let reached = has_room(self.level, last, goal, self.berth.body);
        let obstacle = (!reached).then(|| self.obstacle(last, goal));
        let (beyond, berth) = (beyond + cut_short(&mut points, MOST_POINTS), self.berth);
        Plan { points, beyond, end: if reached { goal } else { last }, obstacle, weighted, berth }
    }

    async fn over_mesh(
        &self,
        [from, goal]: [Vec2; 2],
        search: Search<'_>,
        meter: &Meter,
    ) -> Option<Plan> {
        meter.spend(TO_BEGIN).await;
        let (level, body) = (self.level, self.berth.body);
        let (router, start) = (
            Router::new(level, body, &[from, from.move_towards(goal, FARTHEST_GOAL)]),
            settle(level, from, body)?,
        );
        let (last, mut unseen) = (router.nearest_stop(start, goal, body, meter).await, Vec::new());
        let seen = if let Search::Shown(seen) = search { seen } else { &mut unseen };
        let mut route = router.route([start, last], self.berth, seen, meter).await?;
        let weighted = !level.overlays().costly.is_empty();
        if weighted && let Some(cheaper) = router.cheaper(&route, last, self.berth, meter).await {
            route = cheaper;
            route.points =
                Puller::new(level, route.berth.plan, true).pull(route.points, meter).await;
        }
        Some(self.with(route.berth).finished(route.points, route.beyond, [last, goal], weighted))
    }

    fn with(&self, berth: Berth) -> Self {
        Self { level: self.level, berth, ground: Ground::Mesh }
    }

    /// `plan` bent round `bodies`, if a way is found within some thousands of steps of its start.
    /// Where it leaves the plan, it does not mind the cost of the floor.
    pub fn round(&self, plan: &Plan, bodies: &[Circle]) -> Option<Plan> {
        at_once(async |meter| self.round_in_parts(plan, bodies, meter).await)
    }

    /// The same, for a [`crate::Job`].
    #[doc(hidden)]
    pub async fn round_in_parts(
        &self,
        plan: &Plan,
        bodies: &[Circle],
        meter: &Meter,
    ) -> Option<Plan> {
        let spots = Spots::new(self.level, self.berth.body);
        let radius = self.berth.plan.min(plan.berth.plan);
        let route = Detour::mend(self.level, &spots, bodies, radius, &plan.points, meter).await?;
        let mut points =
            Puller::new(self.level, radius, plan.weighted).round(bodies).pull(route, meter).await;
        let beyond = plan.beyond + cut_short(&mut points, MOST_POINTS);
        Some(Plan { points, beyond, ..*plan })
    }

    fn over_open_ground(&self, start: Vec2, goal: Vec2) -> Option<Vec<Vec2>> {
        let end = match self.level.walls() {
            Walls::Room(size) if size.min_element() < 2.0 * self.berth.body => return None,
            Walls::Room(size) => {
                let inset = (size / 2.0).min(Vec2::splat(self.berth.plan));
                goal.max(inset).min(size - inset)
            }
            _ => start + self.level.offset(start, goal),
        };
        Some(vec![start, end])
    }

    async fn over_tiles(
        &self,
        lattice: &Lattice,
        [start, goal]: [Vec2; 2],
        search: Search<'_>,
        meter: &Meter,
    ) -> Option<Plan> {
        meter.spend(TO_BEGIN).await;
        let (first, mut route) = self.way_onto(lattice, start)?;
        let ((last, work), mut seen) = (lattice.nearest_reachable(first, goal)?, Vec::new());
        meter.spend(work).await;
        if matches!(search, Search::FirstToShare) {
            lattice.make_field(self.level, last, meter).await;
        }
        let nodes = match search {
            Search::Alone | Search::Shown(_) => {
                lattice.search([first, last], &mut seen, meter).await?
            }
            Search::Shared | Search::FirstToShare => {
                lattice.read_field(self.level, [first, last], meter).await?
            }
        };
        if let Search::Shown(places) = search {
            places.extend(seen.into_iter().map(|node| lattice.place(node)));
        }
        meter.spend(nodes.len()).await;
        let bends = nodes.windows(3).filter(|three| three[1] - three[0] != three[2] - three[1]);
        route.extend(bends.map(|three| lattice.place(three[1])));
        route.extend(self.slide(lattice.place(last), goal));
        route.dedup();
        if lattice.is_small() {
            return Some(self.pulled(route, goal, lattice.weighted, meter).await);
        }
        // Pulling a long route taut is more work than finding it, and a walker cuts the corners anyway.
        let (points, beyond) = Puller::new(self.level, self.berth.plan, lattice.weighted)
            .thin(&route, MOST_POINTS, meter)
            .await;
        Some(self.finished(points, beyond, [route[route.len() - 1], goal], lattice.weighted))
    }

    /// The nearest node that the body can get to from `start`, and the way there.
    fn way_onto(&self, lattice: &Lattice, start: Vec2) -> Option<(IVec2, Vec<Vec2>)> {
        let (centre, reach) = (lattice.node_at(start), lattice.footprint.side);
        let low = centre.saturating_sub(IVec2::splat(reach)).max(IVec2::ZERO);
        let high = centre.saturating_add(IVec2::splat(reach)).min(lattice.tiles.size());
        let around = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let mut nodes: Vec<_> = around.filter(|&node| lattice.is_node(node)).collect();
        let distance = |node: &IVec2| lattice.place(*node).distance_squared(start);
        nodes.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        nodes.into_iter().find_map(|node| {
            let way = self.slide(start, lattice.place(node));
            (way.last() == Some(&lattice.place(node))).then_some((node, way))
        })
    }

    /// The way from `from` straight towards `to`, sliding along walls for as long as that helps.
    fn slide(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        const MOST_SLIDES: usize = 8;
        /// As a share of the radius: how far it backs off a wall, and the least that is progress.
        const HAIR: f32 = 0.002;
        let radius = self.berth.plan;
        let go = |at: Vec2, travel: Vec2| {
            let hit = sweep_circle(self.level, at, travel, radius)?;
            let stop = at + travel.normalize_or_zero() * hit.distance;
            Some((stop + hit.normal * radius * HAIR / 2.0, hit.normal))
        };
        let (mut way, mut at) = (vec![from], from);
        for _ in 0..MOST_SLIDES {
            let Some((touch, normal)) = go(at, to - at) else {
                way.push(to);
                break;
            };
            let along = (to - touch).reject_from_normalized(normal);
            let slid = go(touch, along).map_or(touch + along, |(stop, _)| stop);
            if self.level.is_wall(at) || (slid - at).dot((to - at).normalize()) < radius * HAIR {
                break;
            }
            way.extend([touch, slid]);
            at = slid;
        }
        way
    }

    /// What keeps a body that has got as far as `end` from `goal`.
    fn obstacle(&self, end: Vec2, goal: Vec2) -> Obstacle {
        let level = self.level;
        let is_walled_in = || match (&self.ground, level.grid()) {
            (Ground::Tiles(_), Some(grid)) => {
                !Lattice::cached(level, grid, 0.0).connects(grid.tile_at(end), grid.tile_at(goal))
            }
            (Ground::Mesh, _) => !Router::new(level, 0.0, &[end, goal]).connects(end, goal),
            _ => false,
        };
        if level.is_wall(goal) && level.bounds().is_some_and(|bounds| !bounds.contains(goal)) {
            Obstacle::OffMap
        } else if self.level.is_wall(goal) {
            Obstacle::InWall
        } else if is_walled_in() {
            Obstacle::WalledIn
        } else if end.distance(goal) <= self.berth.plan * SQRT_2
            && !has_room(self.level, goal, goal, self.berth.body)
        {
            Obstacle::BesideWall
        } else {
            Obstacle::TooNarrow
        }
    }
}

/// Keeps the first `most` points, and returns the length that was cut off.
pub(crate) fn cut_short(route: &mut Vec<Vec2>, most: usize) -> f32 {
    let cut = route.windows(2).skip(most - 1).fold(0.0, |sum, leg| sum + leg[0].distance(leg[1]));
    route.truncate(most);
    cut
}
