//! The game: its own entities, movement and rules, with Tickscope as the brain of its guards.

use super::layers::{HEALS, HEALTH, StealthPlugin};
use crate::collision::{away, out_of_walls};
use std::error::Error;
use tickscope::{Action, AgentId, Body, Game, Motion, Stimulus, Tick, Vec2};

pub(crate) const DT: f32 = 1.0 / 60.0;
pub(crate) const HERO: u64 = 0;
const SHOT_DAMAGE: f32 = 10.0;
const STONE_RANGE: f32 = 7.0;

#[derive(Default)]
pub(crate) struct Entity {
    pub(crate) kind: &'static str,
    pub(crate) at: Vec2,
    pub(crate) heading: f32,
    pub(crate) health: f32,
    pub(crate) patrol: Vec<Vec2>,
    /// Seconds until it comes round.
    pub(crate) stunned_for: f32,
    /// Whether it is in play. A medkit that was taken is not, nor a guard in an unloaded room.
    pub(crate) is_loaded: bool,
    velocity: Vec2,
}

pub(crate) struct Stealth {
    pub(crate) ai: Game,
    /// Each one's index is its id. The first is the hero.
    pub(crate) entities: Vec<Entity>,
    /// The corners that the hero has still to pass, the next one last.
    hero_route: Vec<Vec2>,
    noises: Vec<Stimulus>,
}

impl Stealth {
    pub(crate) fn new(hero_at: impl Into<Vec2>) -> Result<Self, Box<dyn Error>> {
        let registry = tickscope::registry().with(StealthPlugin);
        let setup = tickscope::scenario::parse_kinds(include_str!("kinds.ron"), &registry)?;
        let ai = Game::new(&registry, setup)?;
        let mut game =
            Self { ai, entities: Vec::new(), hero_route: Vec::new(), noises: Vec::new() };
        game.add("hero", hero_at);
        Ok(game)
    }

    pub(crate) fn add(&mut self, kind: &'static str, at: impl Into<Vec2>) -> &mut Entity {
        let (at, health) = (at.into(), 100.0);
        self.entities.push(Entity { kind, at, health, is_loaded: true, ..Entity::default() });
        self.entities.last_mut().expect("just pushed")
    }

    /// The player clicks on the floor.
    pub(crate) fn send_hero(&mut self, to: impl Into<Vec2>) -> Result<(), tickscope::Error> {
        let (hero, radius) = (&self.entities[0], self.body("hero").radius());
        self.hero_route = self.ai.route(hero.at, to, radius)?.points.into_iter().rev().collect();
        Ok(())
    }

    /// The player throws a stone, if no wall is in the way.
    pub(crate) fn throw_stone(&mut self, to: impl Into<Vec2>) -> bool {
        let to = to.into();
        let is_clear = self.ai.in_sight(self.entities[0].at, to);
        self.noises
            .extend(is_clear.then(|| Stimulus::new("stone", to, STONE_RANGE).by(AgentId(HERO))));
        is_clear
    }

    /// Takes an entity out of play until `is_loaded` is set again.
    pub(crate) fn unload(&mut self, id: u64) -> Result<(), tickscope::Error> {
        self.entities[id as usize].is_loaded = false;
        self.ai.suspend(id)
    }

    pub(crate) fn step(&mut self) -> Result<(), tickscope::Error> {
        let tick = self.think()?;
        self.walk_hero();
        for (agent, intent) in tick.agents().filter(|(agent, _)| agent.id.0 != HERO) {
            let Body::Disc(disc) = agent.body else { continue };
            let entity = &mut self.entities[agent.id.0 as usize];
            entity.stunned_for = (entity.stunned_for - DT).max(0.0);
            entity.velocity = disc.next_velocity(entity.velocity, intent.motion, DT);
            entity.heading = disc.next_heading(entity.heading, entity.velocity, intent.face, DT);
            entity.at += entity.velocity * DT;
            if let Some(Action::Use { name, target: Some(target), .. }) = intent.action {
                self.answer(&name, agent.id, target, &tick)?;
            }
        }
        self.collide(&tick);
        Ok(())
    }

    /// Bodies that walk are pushed out of each other, and then out of the walls.
    fn collide(&mut self, tick: &Tick) {
        let solid = || tick.frame.agents.iter().filter(|agent| agent.body.is_solid());
        for agent in solid().filter(|agent| agent.body.max_speed() > 0.0) {
            let mut at = self.entities[agent.id.0 as usize].at;
            for other in solid().filter(|other| other.id != agent.id) {
                let offset = at - self.entities[other.id.0 as usize].at;
                at += away(offset, agent.radius() + other.radius()) / 2.0;
            }
            let grid = self.ai.level().grid();
            self.entities[agent.id.0 as usize].at =
                grid.map_or(at, |it| out_of_walls(it, at, agent.radius()));
        }
    }

    fn think(&mut self) -> Result<std::sync::Arc<Tick>, tickscope::Error> {
        let mut frame = self.ai.frame(DT);
        self.noises.drain(..).for_each(|noise| frame.emit(noise));
        for (entity, id) in self.entities.iter().zip(0..).filter(|(entity, _)| entity.is_loaded) {
            let agent = frame.agent(id, entity.kind, entity.at);
            agent.heading(entity.heading).suspended(entity.stunned_for > 0.0);
            if ["hero", "guard"].contains(&entity.kind) {
                agent.prop(HEALTH, entity.health);
            }
            if agent.is_new() && !entity.patrol.is_empty() {
                agent.set("monster.hunter/patrol", &entity.patrol);
            }
        }
        frame.think()
    }

    fn answer(
        &mut self,
        action: &str,
        by: AgentId,
        target: AgentId,
        tick: &Tick,
    ) -> Result<(), tickscope::Error> {
        let other = &mut self.entities[target.0 as usize];
        match (action, tick.frame.agent(target)) {
            ("fire", _) => other.health -= SHOT_DAMAGE,
            // Two guards may reach for it on one frame.
            ("take", Some(medkit)) if other.is_loaded => {
                other.is_loaded = false;
                self.entities[by.0 as usize].health += medkit.prop(HEALS)?.unwrap_or_default();
            }
            _ => {}
        }
        Ok(())
    }

    fn walk_hero(&mut self) {
        let (Body::Disc(disc), hero) = (self.body("hero"), &mut self.entities[0]) else { return };
        self.hero_route.pop_if(|corner| corner.distance(hero.at) < 1e-3);
        let wanted = self.hero_route.last().map_or(Vec2::ZERO, |corner| (*corner - hero.at) / DT);
        hero.velocity = disc.next_velocity(hero.velocity, Motion::Velocity(wanted), DT);
        hero.heading = disc.next_heading(hero.heading, hero.velocity, None, DT);
        hero.at += hero.velocity * DT;
    }

    fn body(&self, kind: &str) -> Body {
        self.ai.setup().kinds[kind].body
    }
}
