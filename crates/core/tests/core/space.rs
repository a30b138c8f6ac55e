use crate::toy::{push, rows, run, setup, world};
use serde_json::json;
use std::sync::Arc;
use tickscope_core::{
    Agent, AgentId, Body, Command, Disc, Edges, Frame, Grid, Level, Motion, Rng, Senses, Terrain,
    Vec2,
};

#[test]
fn neighbours_are_those_that_looking_at_everyone_finds() {
    let wrapped =
        Level::new(Terrain::Open { size: Vec2::splat(40.0), edges: Edges::Wrap }).unwrap();
    for level in [Level::default(), wrapped] {
        let (mut frame, mut rng) = (Frame::new(Arc::new(level), 0.1), Rng::new(1, "places"));
        // Whole metres give many ties, which the id must settle.
        let mut place = || Vec2::new(rng.below(40) as f32, rng.below(40) as f32);
        frame.agents = (0..400)
            .map(|id| Agent::new(AgentId(3 * id), "a", "a", Body::default(), place()))
            .collect();
        let senses = Senses::new(&frame);
        for (me, radius) in
            frame.agents.iter().zip([0.0, 1.0, 4.5, 30.0, f32::INFINITY].into_iter().cycle())
        {
            let others = frame.agents.iter().filter(|other| other.id != me.id);
            let mut expected: Vec<_> = others
                .map(|other| (senses.offset(me.at(), other.at()).length(), other.id))
                .collect();
            expected.retain(|&(distance, _)| distance <= radius);
            expected.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let found: Vec<_> = senses
                .neighbours(me, radius)
                .iter()
                .map(|near| (near.distance, near.agent.id))
                .collect();
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn a_disc_slides_along_walls_into_the_corner_at_any_speed() {
    for speed in [3, 90] {
        let level = rows(&["#######", "#...#.#", "#...#.#", "#######"]);
        let tick = run(
            &mut world(setup(1, vec![push(json!({"by": [speed, -speed / 3]}))]).with_level(level)),
            120,
        );
        assert!(
            tick.frame.agents[0].at().abs_diff_eq(Vec2::new(3.6, 1.4), 1e-4),
            "{:?}",
            tick.frame.agents[0]
        );
    }
}

#[test]
fn a_painted_wall_stops_a_disc() {
    let level = Arc::new(
        Level::new(Terrain::Open { size: Vec2::new(9.0, 3.0), edges: Edges::Walls }).unwrap(),
    );
    let mut world = world(setup(1, vec![push(json!({"by": [5, 0]}))]).with_level(level));
    world.apply(Command::Paint { tiles: vec![(4, 1).into()], cost: Grid::WALL }).unwrap();
    assert!((run(&mut world, 120).frame.agents[0].pos.x - 3.6).abs() < 1e-4);
}

#[test]
fn a_disc_that_leaves_a_wrapped_level_comes_back() {
    let level = Arc::new(
        Level::new(Terrain::Open { size: Vec2::splat(10.0), edges: Edges::Wrap }).unwrap(),
    );
    let tick = run(&mut world(setup(1, vec![push(json!({"by": [-3, 0]}))]).with_level(level)), 61);
    assert!((tick.frame.agents[0].pos.x - 8.5).abs() < 1e-3);
}

#[test]
fn a_disc_keeps_to_its_limits() {
    let disc = Disc::new(0.5, 2.0, Some(4.0));
    let flat_out = Motion::Velocity(Vec2::X * 50.0);
    assert_eq!(disc.next_velocity(Vec2::ZERO, flat_out, 0.25), Vec2::X);
    assert_eq!(disc.next_velocity(Vec2::X * 2.0, flat_out, 0.25), Vec2::X * 2.0);
    assert_eq!(disc.next_velocity(Vec2::X * 2.0, Motion::Hold, 0.25), Vec2::X);
}

#[test]
fn merged_rectangles_cover_each_wall_once() {
    let mut rng = Rng::new(1, "walls");
    let grid = Grid::from_fn((23, 17).into(), 0.5, |_| rng.below(2) as u8).unwrap();
    let rects = grid.rects_of(Grid::WALL);
    for tile in (0..23 * 17).map(|index| (index % 23, index / 23).into()) {
        let centre = grid.centre(tile);
        let covering = rects
            .iter()
            .filter(|rect| centre.cmpgt(rect.min).all() && centre.cmplt(rect.max).all());
        assert_eq!(covering.count(), usize::from(grid.is_wall(tile)));
    }
}
