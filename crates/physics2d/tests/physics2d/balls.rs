use crate::*;
use tickscope_core::Ball;

fn rolling(scene: Scene, friction: f32, at: [f32; 2], velocity: [f32; 2]) -> Scene {
    let mut ball = Ball::default();
    ball.friction = friction;
    scene.add(Body::Ball(ball), at, |spec| spec.velocity = velocity.into())
}

#[test]
fn a_ball_rolls_as_far_as_its_friction_allows() {
    let end = run(&mut rolling(Scene::plane(), 3.0, [0.0; 2], [12.0, 0.0]).world(), 300, |_| {});
    assert!((end[0].pos.x - 24.0).abs() < 0.15 && end[0].speed() == 0.0);
}

#[test]
fn a_ball_keeps_its_share_of_speed_off_a_wall_whenever_in_the_tick_it_hits() {
    for step in 0..40 {
        let (start, speed) = (3.0 + step as f32 * 0.013, 4.0 + step as f32 * 0.8);
        let scene = Scene::rows(&["."], 100.0);
        let mut world = rolling(scene, 0.0, [start, 50.0], [-speed, 5.0]).world();
        let velocity = run(&mut world, 60, |_| {})[0].velocity();
        assert!(
            velocity.distance(Vec2::new(0.7 * speed, 5.0)) < 0.02 * speed,
            "{speed}: {velocity}"
        );
    }
}

#[test]
fn a_ball_bounces_off_a_disc_and_hardly_moves_it() {
    let scene = rolling(Scene::plane(), 0.0, [-3.0, 0.0], [20.0, 0.0]);
    let mut world = scene.add(nimble(0.5, 5.0), [0.0, 0.0], |_| {}).world();
    let end = run(&mut world, 30, |_| {});
    assert!((-14.0..-12.0).contains(&end[0].vel.x), "{}", end[0].vel);
    assert!(end[1].pos.x < 0.1);
    assert_eq!(world.frame().facts.text("with"), Some("body"));
}

#[test]
fn a_ball_stays_in_a_thin_box_however_it_is_hit_or_squeezed() {
    let rows = [".......", ".#####.", ".#...#.", ".#...#.", ".#...#.", ".#####.", "......."];
    for rate in [10.0, 60.0] {
        let scene = rolling(Scene::rows(&rows, 1.0).rate(rate), 3.0, [2.5, 2.5], [-33.0, -21.0]);
        let mut world = scene.charger(Body::disc(0.5, 8.0), [4.0, 4.0], [0.0, 0.0]).world();
        run(&mut world, 8 * rate as u32, |agents| {
            assert!((agents[0].at() - 3.5).abs().max_element() < 1.281, "{}", agents[0].pos);
        });
    }
}

/// A bullet in a walled yard, with 60 discs that stand along its north side.
fn shot(at: [f32; 2], velocity: [f32; 2], target: Option<[f32; 2]>) -> tickscope_core::World {
    let mut ball = tickscope_core::Ball::default();
    (ball.radius, ball.max_speed, ball.friction, ball.bounce) = (0.05, 100.0, 0.0, 0.5);
    let scene = Scene::rows(&[".#.", "..."], 40.0)
        .add(Body::Ball(ball), at, |spec| spec.velocity = velocity.into());
    let crowd = (0..60).map(|index| [1.0 + index as f32, 38.0]).chain(target);
    crowd.fold(scene, |scene, at| scene.add(nimble(0.4, 3.0), at, |_| {})).world()
}

#[test]
fn a_bullet_among_slow_bodies_bounces_off_walls_and_skips_nobody() {
    for offset in [0.0, 0.3, 0.7] {
        let mut world = shot([5.0 + offset, 5.0], [-90.0, 0.0], None);
        let end = run(&mut world, 12, |agents| assert!(agents[0].pos.x >= 0.049));
        assert_eq!(
            (end[0].velocity(), world.frame().facts.text("with")),
            (Vec2::new(45.0, 0.0), Some("wall"))
        );

        let mut world = shot([5.0 + offset, 5.0], [90.0, 0.0], Some([12.0, 5.0]));
        let end = run(&mut world, 8, |agents| assert!(agents[0].pos.x < agents[61].pos.x - 0.4));
        assert!((-46.0..-44.0).contains(&end[0].vel.x) && end[61].pos.x > 12.0, "{}", end[0].vel);
        assert_eq!(world.frame().facts.text("with"), Some("body"));
    }
}

#[test]
fn a_fast_disc_that_charges_a_slow_crowd_passes_through_nobody() {
    let mut scene =
        Scene::rows(&["."], 60.0).charger(Body::disc(0.4, 80.0), [5.0, 30.0], [59.0, 30.0]);
    for index in 0..60 {
        scene = scene.add(
            nimble(0.4, 3.0),
            [20.0 + (index / 6) as f32, 27.8 + 0.85 * (index % 6) as f32],
            |_| {},
        );
    }
    run(&mut scene.world(), 120, |agents| {
        let gap = agents[1..]
            .iter()
            .map(|other| other.at().distance(agents[0].at()))
            .fold(f32::MAX, f32::min);
        assert!(gap > 0.6 && agents[1..].iter().all(|it| it.speed() <= 3.01), "{gap}");
    });
}
