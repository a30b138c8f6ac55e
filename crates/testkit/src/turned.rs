//! A scene of tiles as polygons, at an odd angle and far from the origin.

use tickscope_core::{Grid, Polygons, Rng, Setup, Vec2, math};

/// `setup` with its tiles, starts and goals turned and moved by what `seed` picks.
#[doc(hidden)]
pub fn turned(mut setup: Setup, seed: u64) -> Setup {
    let mut rng = Rng::new(seed, "turned");
    let (angle, shift) = (rng.range(0.0, std::f32::consts::TAU), rng.in_circle(500.0));
    let moved = |place: Vec2| shift + math::rotate(place, angle);
    let floors = setup.level.grid().expect("the scene has tiles").rects_of(Grid::FLOOR);
    let floors = floors.into_iter().map(|rect| rect.corners().map(moved).to_vec()).collect();
    for agent in &mut setup.agents {
        (agent.at, agent.goal) = (moved(agent.at), agent.goal.map(moved));
    }
    setup.with_level(tickscope_core::Level::from(
        Polygons::new(floors, Vec::new()).expect("the scene has floor"),
    ))
}
