use crate::*;

fn hashes(world: &mut World, ticks: u32) -> Vec<u64> {
    (0..ticks).map(|_| world.step(&Watch::NONE).hash).collect()
}

#[test]
fn forks_taken_during_a_pile_up_go_on_with_the_same_bits() {
    let straight = hashes(&mut crowd(), 240);
    let mut world = crowd();
    for start in (0..200).step_by(25) {
        assert_eq!(hashes(&mut world.clone(), 40), straight[start..start + 40], "from {start}");
        hashes(&mut world, 25);
    }
    assert!(world.frame().agents.iter().all(|agent| agent.speed() < 2.0), "they have piled up");
}

#[test]
fn a_painted_wall_stops_a_disc_until_it_is_erased() {
    let scene = Scene::rows(&["......"], 1.0);
    let mut world = scene.charger(nimble(0.4, 3.0), [0.5, 0.41], [9.0, 0.0]).world();
    run(&mut world, 10, |_| {});
    for (cost, stop) in [(Grid::WALL, 2.6), (Grid::FLOOR, 5.6)] {
        world.apply(Command::Paint { tiles: vec![IVec2::new(3, 0)], cost }).unwrap();
        assert!((run(&mut world, 120, |_| {})[0].pos.x - stop).abs() < 0.01);
    }
}

#[test]
fn moving_reshaping_adding_and_removing_are_noticed() {
    let scene = Scene::rows(&["."], 10.0).charger(nimble(0.5, 5.0), [5.0, 5.0], [99.0, 5.0]);
    let mut world = scene.world();
    let mut settle = |command: Command| {
        world.apply(command).unwrap();
        run(&mut world, 150, |_| {})[0].pos.x
    };
    let place = Command::Place { agent: AgentId(0), at: Vec2::new(1.0, 5.0), heading: 0.0 };
    assert!((settle(place.clone()) - 9.5).abs() < 0.01);
    assert!((settle(Command::set("kinds/kind0/body/radius", 1.0).unwrap()) - 9.0).abs() < 0.01);
    world.apply(place).unwrap();
    let obstacle = AgentSpec::new("kind0", Vec2::new(9.0, 5.0));
    world.apply(Command::Spawn(Box::new(obstacle))).unwrap();
    assert!((run(&mut world, 150, |_| {})[0].pos.x - 7.0).abs() < 0.02);
    world.apply(Command::Remove("kind0-2".into())).unwrap();
    assert!((run(&mut world, 150, |_| {})[0].pos.x - 9.0).abs() < 0.01);
}
