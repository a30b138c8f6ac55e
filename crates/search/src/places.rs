//! Places where a body fits and can get to.

use tickscope_core::{Agent, AgentSpec, Level, Rect, Rng, Setup, Vec2, World};
use tickscope_nav::{Berth, Obstacle, Planner, Search, has_room};

/// A body needs so many times its radius clear of walls.
const CLEARANCE: f32 = 1.02;
/// How many random places are tried for one that will do.
const TRIES: usize = 40;
/// On endless ground, the area reaches so many radii past the starts and goals.
const OPEN_MARGIN: f32 = 12.0;

/// An entry of the scenario's `agents` that can be moved.
pub(crate) struct Entry {
    pub(crate) index: usize,
    /// Its first agent, on tick 0.
    pub(crate) agent: Agent,
}

/// Every entry but those that follow a recorded trail.
pub(crate) fn entries(world: &World) -> Vec<Entry> {
    let (setup, frame, mut next_id) = (world.setup(), world.frame(), 0);
    let first_id = setup.restaged.as_ref().map_or(0, |it| it.first_free_id());
    let entry = |(index, spec): (usize, &AgentSpec)| {
        let restaged = setup.restaged.as_ref().and_then(|it| Some((it, it.agent_of(spec)?)));
        let id = restaged.map_or(tickscope_core::AgentId(first_id + next_id), |(_, it)| it.id);
        next_id += if restaged.is_some() { 0 } else { spec.count as u64 };
        let agent = frame.agent(id).filter(|_| spec.count > 0)?.clone();
        let follows = restaged.is_some_and(|(all, _)| all.follow.contains(&agent.name));
        (!follows).then_some(Entry { index, agent })
    };
    setup.agents.iter().enumerate().filter_map(entry).collect()
}

/// The level's bounds, or on endless ground those of the scene.
pub(crate) fn area(world: &World) -> Rect {
    let frame = world.frame();
    frame.level.bounds().unwrap_or_else(|| {
        let places = frame.agents.iter().flat_map(|it| it.goal.into_iter().chain([it.at()]));
        let radius = frame.agents.iter().map(Agent::radius).fold(0.0, f32::max);
        Rect::around(places).grown(OPEN_MARGIN * radius)
    })
}

/// Finds places for one body.
pub(crate) struct Places<'a> {
    level: &'a Level,
    agent: &'a Agent,
}

impl<'a> Places<'a> {
    pub(crate) fn new(level: &'a Level, agent: &'a Agent) -> Self {
        Self { level: level.for_kind(agent.kind), agent }
    }

    /// The first of the places from `draw` that it fits on and `is_fine` takes, as round numbers.
    pub(crate) fn find(
        &self,
        draw: impl FnMut() -> Vec2,
        mut is_fine: impl FnMut(Vec2) -> bool,
    ) -> Option<Vec2> {
        let steps = if self.agent.radius() >= 0.1 { 100.0 } else { 10_000.0 };
        let places = std::iter::repeat_with(draw).take(TRIES);
        places
            .map(|at| (self.level.wrap(at) * steps).round() / steps)
            .find(|&at| self.fits(at) && is_fine(at))
    }

    pub(crate) fn fits(&self, at: Vec2) -> bool {
        !self.level.is_wall(at)
            && self.level.nearest_wall(at, CLEARANCE * self.agent.radius()).is_none()
    }

    /// Anywhere in the area or, on a circuit, on the track.
    pub(crate) fn anywhere(&self, area: Rect, rng: &mut Rng) -> Vec2 {
        let Some(track) = self.level.track() else {
            return Vec2::new(rng.range(area.min.x, area.max.x), rng.range(area.min.y, area.max.y));
        };
        let (one, other) = track.edges(rng.below(track.points().len()));
        one + (other - one) * rng.range(0.2, 0.8)
    }

    /// Whether its body has a way there from where the scenario starts it.
    pub(crate) fn can_reach(&self, place: Vec2) -> bool {
        let berth = Berth::new(self.level, self.agent.radius(), 0.0);
        !self.level.has_inner_walls()
            || Planner::new(self.level, berth)
                .plan(self.agent.at(), place, Search::Alone)
                .obstacle
                .is_none_or(|it| it == Obstacle::BesideWall)
    }

    pub(crate) fn is_straight(&self, from: Vec2, to: Vec2) -> bool {
        has_room(self.level, from, to, self.agent.radius())
    }

    /// Whether the entry would be clear of the other solid bodies there.
    pub(crate) fn is_free(&self, setup: &Setup, entry: usize, place: Vec2) -> bool {
        let is_clear = |(index, other): (usize, &AgentSpec)| {
            let body = &setup.kinds[&other.kind].body;
            let apart = self.level.offset(place, other.at).length();
            index == entry || !body.is_solid() || apart >= self.agent.radius() + body.radius()
        };
        !self.agent.body.is_solid() || setup.agents.iter().enumerate().all(is_clear)
    }
}

/// The scenario with another seed, and each start moved by up to a body's width.
pub(crate) fn nudged(world: &World, number: u64) -> Setup {
    /// Keeping bodies apart takes a look at every pair.
    const MOST_MOVED: usize = 256;
    let mut setup = Setup::clone(world.setup());
    let mut rng = Rng::new(setup.seed, "nearby").keyed(number);
    setup.seed = setup.seed.wrapping_add(number);
    for Entry { index, agent } in entries(world).into_iter().take(MOST_MOVED) {
        let (places, start) = (Places::new(&world.frame().level, &agent), setup.agents[index].at);
        let place = places.find(
            || start + rng.in_circle(crate::fault::width(&agent)),
            |at| places.is_straight(at, start) && places.is_free(&setup, index, at),
        );
        setup.agents[index].at = place.unwrap_or(start);
    }
    setup
}
