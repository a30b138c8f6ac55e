//! `pathing.classic`: find a route of tiles on every tick, and head for its second tile.

use crate::pens::{ROUTE, SEARCHED};
use pathfinding::prelude::astar;
use tickscope_core::{Grid, Shape, prelude::*};

/// The cost of a step along an axis, and of a diagonal one, over plain floor.
const STRAIGHT: u64 = 100;
const DIAGONAL: u64 = 141;
/// The four sides of a tile, and then its four corners.
const STEPS: [(i32, i32); 8] =
    [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// The classic tile chaser. Its route ignores the body's radius, so it snags on corners.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Classic {
    /// Whether it may step diagonally, which cuts corners.
    diagonals: bool,
    /// In m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
}

impl Behaviour for Classic {
    const NAME: &'static str = "pathing.classic";
    const JOB: Option<Job> = Some(Job::Move);
    type State = ();

    fn check_names(
        &self,
        declared: &tickscope_core::Declared<'_>,
    ) -> Result<(), tickscope_core::Error> {
        match declared.has_polygons() {
            true => Err(tickscope_core::Error::new(
                "`pathing.classic` searches tiles, and a level of polygons has none; use `pathing.follow`",
            )),
            false => Ok(()),
        }
    }

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(destination) = cx.destination(intent) else {
            cx.trace.why("nowhere to go");
            return;
        };
        let aim = self.next_tile_centre(destination, cx).unwrap_or(destination);
        let speed = self.speed.unwrap_or(cx.me.body.max_speed());
        intent.motion = Motion::Velocity(cx.offset_to(aim).normalize_or_zero() * speed);
        intent.purpose = Purpose::Travel;
        cx.trace.cross(ROUTE, aim);
        cx.trace.value("distance", cx.offset_to(destination).length());
    }
}

impl Classic {
    /// The centre of the route's second tile, or `None` to head straight for the destination.
    fn next_tile_centre(&self, destination: Vec2, cx: &mut Cx<'_>) -> Option<Vec2> {
        let Some(grid) = cx.senses.level().grid() else {
            cx.trace.why("no tiles; heading straight there");
            return None;
        };
        let (from, to) = (grid.tile_at(cx.me.at()), grid.tile_at(destination));
        if cx.trace.check("on the target's tile", from == to) {
            cx.trace.why("on the target's tile; heading straight there");
            return None;
        }
        let level = cx.senses.level();
        let make = || tickscope_nav::route_tiles(level, grid).into_owned();
        let with_regions = (level.overlays().routing != 0).then(|| level.cached([0; 2], make));
        let route = self.route(with_regions.as_deref().unwrap_or(grid), from, to, &mut cx.trace)?;
        cx.trace.path(ROUTE, route.iter().map(|&tile| grid.centre(tile)));
        cx.trace.value("tiles", route.len() as f32);
        Some(grid.centre(route[1]))
    }

    fn route(&self, grid: &Grid, from: IVec2, to: IVec2, trace: &mut Trace) -> Option<Vec<IVec2>> {
        let run = self.straight_run(grid, from, to);
        trace.check("a straight run is clear", run.is_some());
        if let Some(run) = run {
            trace.why("straight run").detail(format_args!("straight run of {} tiles", run.len()));
            return Some(run);
        }
        let route = self.search(grid, from, to, trace);
        match &route {
            Some(route) => trace
                .why("no straight run; following a route")
                .detail(format_args!("no straight run; route of {} tiles", route.len())),
            None => _ = trace.why("no route; heading straight there"),
        }
        route
    }

    /// The tiles nearest to the line between two centres, unless one of them is a wall.
    fn straight_run(&self, grid: &Grid, from: IVec2, to: IVec2) -> Option<Vec<IVec2>> {
        let line = (to - from).as_i64vec2();
        let mut run = vec![from];
        let mut tile = from;
        while tile != to {
            let towards = (to - tile).signum();
            let steps = [towards, towards.with_y(0), towards.with_x(0)];
            let allowed = |step: &IVec2| *step != IVec2::ZERO && self.allows(*step);
            let drift = |step: &IVec2| (tile + step - from).as_i64vec2().perp_dot(line).abs();
            tile += steps.into_iter().filter(allowed).min_by_key(drift)?;
            if grid.is_wall(tile) {
                return None;
            }
            run.push(tile);
        }
        Some(run)
    }

    /// A* with terrain costs.
    fn search(&self, grid: &Grid, from: IVec2, to: IVec2, trace: &mut Trace) -> Option<Vec<IVec2>> {
        let mut searched = Vec::new();
        let successors = |&tile: &IVec2| {
            if trace.is_on() {
                searched.push(tile);
            }
            let steps = STEPS.into_iter().map(IVec2::from).filter(|&step| self.allows(step));
            steps.filter(move |&step| !grid.is_wall(tile + step)).map(move |step| {
                (tile + step, self.length(step) * u64::from(grid.cost(tile + step)))
            })
        };
        let found = astar(&from, successors, |&tile| self.length(to - tile), |&tile| tile == to);
        trace.value("tiles searched", searched.len() as f32);
        trace.draw(SEARCHED, || Shape::tiles(grid, searched));
        found.map(|(route, _cost)| route)
    }

    fn allows(&self, step: IVec2) -> bool {
        self.diagonals || step.x == 0 || step.y == 0
    }

    /// The cost of covering `offset` over plain floor.
    fn length(&self, offset: IVec2) -> u64 {
        let span = offset.abs().as_u64vec2();
        let diagonal_steps = if self.diagonals { span.min_element() } else { 0 };
        DIAGONAL * diagonal_steps + STRAIGHT * (span.element_sum() - 2 * diagonal_steps)
    }
}
