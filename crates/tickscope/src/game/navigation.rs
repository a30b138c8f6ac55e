//! Sight lines and routes on a game's level, by the same code that its layers use.

use super::Game;
use crate::{Error, Level, Vec2, limits, unknown_name};
use tickscope_nav::{Berth, Planner, Search};

/// A planner gives a long route in parts. This many hold any that a level has room for in practice.
const MOST_PARTS: usize = 4096;

/// A way for the centre of a body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// From the start, round each corner, to the end.
    pub points: Vec<Vec2>,
    /// Whether it ends at the goal. Otherwise it ends as near as the body can get.
    pub arrives: bool,
}

impl Route {
    /// In metres.
    pub fn length(&self) -> f32 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}

impl Game {
    /// Whether one point can be seen from another: through a window, but not through smoke.
    pub fn in_sight(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> bool {
        tickscope_nav::in_sight(self.level(), from.into(), to.into())
    }

    /// A shortest route for a body of this radius, or on over 96 by 96 tiles nearly the shortest. It minds the
    /// walls and the cost of the floor, and not other agents. The first call for a level and a radius prepares the tables for it.
    pub fn route(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        radius: f32,
    ) -> Result<Route, Error> {
        route(self.level(), from.into(), to.into(), radius)
    }

    /// The same for the body of a kind, with the regions that bar it and the costs that are its own.
    pub fn route_for(
        &self,
        kind: &str,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
    ) -> Result<Route, Error> {
        let kinds = &self.setup.kinds;
        let unknown = || unknown_name("kind", kind, kinds.keys().map(|it| it.as_str()));
        let (&name, kind) = kinds.get_key_value(kind).ok_or_else(unknown)?;
        route(self.level().for_kind(name), from.into(), to.into(), kind.body.radius())
    }
}

fn route(level: &Level, from: Vec2, to: Vec2, radius: f32) -> Result<Route, Error> {
    let most = limits::COORDINATE;
    let is_usable = |place: Vec2| place.abs().cmple(Vec2::splat(most)).all();
    if !(is_usable(from) && is_usable(to) && (0.001..=1000.0).contains(&radius)) {
        return Err(Error::new(format!(
            "a route needs places within ±{most}, and a radius from 0.001 to 1000"
        )));
    }
    let planner = Planner::new(level, Berth::new(level, radius, 0.0));
    let mut route = Route { points: vec![from], arrives: false };
    for _ in 0..MOST_PARTS {
        let plan = planner.plan(route.points[route.points.len() - 1], to, Search::Alone);
        route.points.extend(plan.points);
        if plan.beyond == 0.0 {
            route.points.push(plan.end);
            route.arrives = plan.obstacle.is_none();
            break;
        }
    }
    route.points.dedup();
    Ok(route)
}
