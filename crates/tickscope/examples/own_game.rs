//! A game with its own entities, physics and uneven time step, whose ghouls think with Tickscope.
//!
//! `cargo run -p tickscope --example own_game -- game.mcap`, then open `game.mcap` in the inspector.

use tickscope::{AgentId, Body, Game, Grid, Meaning, Motion, Pen, Vec2};

const KINDS: &str = r#"(
    name: "My own game",
    kinds: {
        "hero": (body: Disc(radius: 0.4, max_speed: 2)),
        "ghoul": (
            body: Disc(radius: 0.4, max_speed: 3),
            stack: [("monster.classic", (radius: 12, notices: ["hero"])), ("pathing.follow", ()), ("steering.avoid", ())],
        ),
    },
)"#;
const MAP: [&str; 6] = [
    "............",
    "....#.......",
    "....#..###..",
    "....#....#..",
    "....#....#..",
    ".........#..",
];
const HERO: u64 = 1001;

struct Entity {
    id: u64,
    kind: &'static str,
    position: Vec2,
}

/// Plays for twelve seconds, and returns how far each ghoul ends from the hero.
pub(crate) fn play(recording: Option<&str>) -> Result<Vec<f32>, Box<dyn std::error::Error>> {
    let registry = tickscope::registry();
    let mut ai = Game::new(&registry, tickscope::scenario::parse_kinds(KINDS, &registry)?)?;
    ai.set_level(Grid::from_rows(&MAP, 1.0)?);
    if let Some(path) = recording {
        ai.record(path)?;
    }

    let mut entities = vec![
        Entity { id: HERO, kind: "hero", position: Vec2::new(7.5, 1.5) },
        Entity { id: 7, kind: "ghoul", position: Vec2::new(1.5, 3.5) },
    ];
    let mut crow = Crow { position: Vec2::new(1.0, 5.5), mode: Flight::East };
    for step in 0..600 {
        let dt = if step % 2 == 0 { 0.015 } else { 0.025 };
        if step == 100 {
            entities.push(Entity { id: 8, kind: "ghoul", position: Vec2::new(11.5, 0.5) });
        }

        let mut frame = ai.frame(dt);
        for entity in &entities {
            frame.agent(entity.id, entity.kind, entity.position);
        }
        crow.fly(
            dt,
            frame
                .agent(99, "crow", crow.position)
                .body(Body::disc(0.2, Crow::SPEED))
                .log("crow.patrol"),
        );
        let tick = frame.think()?;

        for entity in &mut entities {
            let wanted =
                tick.intent(AgentId(entity.id)).and_then(|intent| intent.motion.velocity());
            entity.position += wanted.unwrap_or_default() * dt;
        }
    }
    ai.stop_recording()?;
    Ok(entities[1..].iter().map(|ghoul| ghoul.position.distance(entities[0].position)).collect())
}

/// AI of the game's own, which uses no behaviour of ours but logs to the same debugger.
struct Crow {
    position: Vec2,
    mode: Flight,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
enum Flight {
    East,
    West,
}

impl Crow {
    const SPEED: f32 = 2.0;
    const ROUTE: Pen = Pen::new("patrol", Meaning::Route);

    fn fly(&mut self, dt: f32, log: &mut tickscope::Log) {
        let perch = Vec2::new(if self.mode == Flight::East { 11.0 } else { 1.0 }, 5.5);
        let distance = perch.distance(self.position);
        if log.trace.below(("distance", distance), ("near", 0.1)) {
            self.mode = if self.mode == Flight::East { Flight::West } else { Flight::East };
            log.trace.event("turned round", None);
        }
        log.trace
            .why("flying to a perch")
            .detail(format_args!("flying to a perch {distance:.1} m off"));
        log.trace.line(Self::ROUTE, self.position, perch);
        log.state(&self.mode);

        let velocity = (perch - self.position).normalize_or_zero() * Self::SPEED;
        (log.intent.goal, log.intent.motion) = (Some(perch), Motion::Velocity(velocity));
        self.position += velocity * dt;
    }
}

#[cfg_attr(test, allow(dead_code, reason = "the tests include this file and call `play`"))]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let distances = play(std::env::args().nth(1).as_deref())?;
    println!("The ghouls end {distances:.1?} m from the hero.");
    Ok(())
}
