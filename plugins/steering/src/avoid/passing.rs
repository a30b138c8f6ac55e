//! Giving way where two agents cannot pass each other.
//!
//! Both work out from the same frame who is nearer to a bay, so they agree without a word.

use crate::moves::arrival;
use tickscope_core::{Grid, Neighbour, prelude::*};
use tickscope_nav::{JumpMap, cast_ray, has_room, in_sight};

const BAY: Pen = Pen::new("passing bay", Meaning::Safe);
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// How many tiles of a route are searched for a bay.
const MOST_TILES: usize = 200;
/// How often two agents in a narrow place compare routes, in seconds.
const REVIEW: f32 = 0.1;
/// How long it waits for the other, beyond twice the time that the other needs, in seconds.
const PATIENCE: f32 = 3.0;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct GivingWay {
    /// Whom it is letting by.
    to: AgentId,
    /// The points still to pass; the bay is first.
    #[schemars(with = "Vec<[f32; 2]>")]
    way: Vec<Vec2>,
    /// The point of the corridor beside the bay.
    #[schemars(with = "[f32; 2]")]
    mouth: Vec2,
    /// Whether the other has reached the mouth.
    alongside: bool,
    /// Seconds until it gives up.
    patience: f32,
}

/// Starts, follows or ends giving way, and gives the velocity that it asks for.
pub(super) fn give_way(
    state: &mut Option<Box<GivingWay>>,
    near: &[Neighbour<'_>],
    wanted: Vec2,
    intent: &mut Intent,
    cx: &mut Cx<'_>,
) -> Option<Vec2> {
    let grid = cx.senses.level().grid()?;
    if state.is_none() && cx.senses.tick.is_multiple_of((REVIEW / cx.senses.dt).max(1.0) as u64) {
        *state = near.iter().take(2).find_map(|other| {
            cannot_pass(other, wanted, cx).then(|| my_turn(grid, other.agent, intent, cx))?
        });
        if let Some(giving) = state {
            cx.trace.event("gave way", Some(giving.to));
        }
    }
    let way = follow(state.as_mut()?, grid, intent, cx);
    if way.is_none() {
        *state = None;
    }
    way
}

/// Whether the two are in one place too narrow for both, and one is not just following the other.
fn cannot_pass(other: &Neighbour<'_>, wanted: Vec2, cx: &Cx<'_>) -> bool {
    let (level, me) = (cx.senses.level(), cx.me);
    let both = 2.0 * (me.radius() + other.agent.radius());
    let across = other.offset.perp().normalize_or_zero() * both;
    let room =
        |at: Vec2, across: Vec2| cast_ray(level, at, across).map_or(both, |hit| hit.distance);
    let is_narrow = |at: Vec2| room(at, across) + room(at, -across) < both;
    other.agent.velocity().dot(wanted) <= 0.25 * wanted.length_squared()
        && [0.0, 0.5, 1.0].into_iter().any(|share| is_narrow(me.at() + other.offset * share))
        && in_sight(level, me.at(), other.agent.at())
}

/// The way to this agent's bay, if it is the one to give way.
fn my_turn(grid: &Grid, other: &Agent, intent: &Intent, cx: &mut Cx<'_>) -> Option<Box<GivingWay>> {
    let (frame, me) = (cx.senses, cx.me);
    let (mine, theirs) = (route(frame, grid, me, other), route(frame, grid, other, me));
    let is_on = |agent: &Agent, route: &[IVec2]| {
        route.len() > 1 && route.contains(&grid.tile_at(agent.at()))
    };
    // One that is ahead on the same route gets out of the way by going on.
    let same_way = mine.get(1).is_some_and(|next| {
        theirs.iter().skip_while(|&tile| *tile != mine[0]).nth(1) == Some(next)
    });
    // One that is off this agent's route, as in a bay, is not in its way.
    let is_clear = mine.len() > 1 && !is_on(other, &mine);
    if same_way || is_clear || !is_on(me, &theirs) {
        return None;
    }
    let (way, mouth) = way_to_bay(frame.level(), grid, me, other, &theirs)?;
    let their_way =
        is_on(other, &mine).then(|| way_to_bay(frame.level(), grid, other, me, &mine)).flatten();
    let their_tiles = their_way.map_or(usize::MAX, |(way, _)| way.len());
    cx.trace.at_most(
        ("tiles to its bay", way.len() as f32),
        ("to the other's", their_tiles.min(MOST_TILES) as f32),
    );
    // On a tie the later agent gives way.
    if (way.len(), other.id) > (their_tiles, me.id) {
        return None;
    }
    let slowest = intent.paced(me.body.max_speed().min(other.body.max_speed())).max(f32::EPSILON);
    let patience =
        PATIENCE + 2.0 * (way.len() as f32 * grid.cell() + other.at().distance(me.at())) / slowest;
    Some(Box::new(GivingWay { to: other.id, way, mouth, alongside: false, patience }))
}

/// The tiles that an agent will cross, as far as anyone can tell from the frame.
fn route(frame: &Senses<'_>, grid: &Grid, agent: &Agent, other: &Agent) -> Vec<IVec2> {
    let start = grid.tile_at(agent.at());
    if let Some(end) = agent.goal.or_else(|| Some(frame.agent(agent.target?)?.at())) {
        let map = frame.level().cached([0, 0], || JumpMap::new(grid));
        let route = map.route(start, grid.tile_at(end));
        return route
            .map_or(vec![start], |route| route.tiles().iter().copied().take(MOST_TILES).collect());
    }
    // A goal that its layers chose is not in the frame. If it makes for the other, take it to follow the corridor.
    let (forward, mut tiles) = (math::direction(agent.course()), vec![start]);
    if forward.dot(other.at() - agent.at()) > 0.0 {
        let mut step = SIDES
            .into_iter()
            .max_by(|a, b| forward.dot(a.as_vec2()).total_cmp(&forward.dot(b.as_vec2())));
        while let Some(last) = step.filter(|_| tiles.len() < MOST_TILES) {
            let here = tiles[tiles.len() - 1];
            step = [last, last.perp(), -last.perp()]
                .into_iter()
                .find(|&side| !grid.is_wall(here + side));
            tiles.extend(step.map(|side| here + side));
        }
    }
    tiles
}

/// Backs along the other's route to the first spot beside it where both fit. Gives the points to
/// pass, with the bay first, and the mouth of the bay.
fn way_to_bay(
    level: &Level,
    grid: &Grid,
    agent: &Agent,
    other: &Agent,
    route: &[IVec2],
) -> Option<(Vec<Vec2>, Vec2)> {
    let here = route.iter().position(|&tile| tile == grid.tile_at(agent.at()))?;
    let apart = agent.radius() + other.radius();
    let depth = (apart / grid.cell()).ceil().max(1.0) as i32;
    // It may also step forwards into a bay that it will reach well before the other does.
    let first = (here - here.saturating_sub(1) / 2).max(1);
    let mut mouths: Vec<usize> = (first..route.len() - 1).collect();
    mouths.sort_by_key(|&index| index.abs_diff(here));
    mouths.into_iter().find_map(|index| {
        let mouth = grid.centre(route[index]);
        let is_clear = |bay: &Vec2| {
            has_room(level, mouth, *bay, agent.radius())
                && route.iter().all(|&tile| grid.centre(tile).distance(*bay) >= apart)
        };
        let bay = SIDES
            .into_iter()
            .map(|side| grid.centre(route[index] + side * depth))
            .find(is_clear)?;
        let mut way: Vec<Vec2> = route[index.min(here)..=index.max(here)]
            .iter()
            .map(|&tile| grid.centre(tile))
            .collect();
        if index > here {
            way.reverse();
        }
        way.insert(0, bay);
        Some((way, mouth))
    })
}

/// Walks to the bay and waits there, until the other has gone by.
fn follow(
    giving: &mut GivingWay,
    grid: &Grid,
    intent: &mut Intent,
    cx: &mut Cx<'_>,
) -> Option<Vec2> {
    let (level, me, other) = (cx.senses.level(), cx.me, cx.senses.agent(giving.to)?);
    let (apart, from_mouth) = (me.radius() + other.radius(), other.at().distance(giving.mouth));
    giving.alongside |= from_mouth < 0.75 * apart.max(grid.cell());
    giving.patience -= cx.senses.dt;
    if giving.patience <= 0.0 || (giving.alongside && from_mouth > apart.max(grid.cell())) {
        return None;
    }
    while let [.., after, next] = giving.way[..]
        && (has_room(level, me.at(), after, me.radius())
            || next.distance(me.at()) < 0.1 * me.radius())
    {
        giving.way.pop();
    }
    let (&bay, &next) = giving.way.first().zip(giving.way.last())?;
    intent.goal = Some(bay);
    cx.trace.path(BAY, giving.way.iter().copied().chain([me.at()]));
    cx.trace.circle(BAY, bay, me.radius());
    if cx.trace.at_most(("to the bay", bay.distance(me.at())), ("its radius", me.radius())) {
        intent.purpose = Purpose::Wait;
        cx.trace
            .why("waiting in a bay")
            .detail(format_args!("waiting in a bay for {}, {from_mouth:.1} m from it", other.name));
    } else {
        cx.trace.why("giving way").detail(format_args!(
            "giving way to {}; the bay is {:.1} m off",
            other.name,
            bay.distance(me.at())
        ));
    }
    Some(arrival(next - me.at(), Vec2::ZERO, intent.paced(me.body.max_speed()), cx))
}
