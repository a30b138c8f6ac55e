use crate::{clearance, random_level, random_point, rows, seeded};
use proptest::prelude::*;
use tickscope_core::{Edges, Level, Rng, Terrain, Vec2};
use tickscope_nav::{cast_ray, has_room, in_sight, stopping_speed, sweep_circle};

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_sweep_is_clear_until_its_hit_and_touches_a_wall_there(
        seed: u64,
        cell in 0.3f32..20.0,
        tiles in prop_oneof![Just(0.0f32), 0.05f32..1.6],
    ) {
        let (mut rng, radius) = (Rng::new(seed, "sweep"), tiles * cell);
        let level = random_level(&mut rng, cell, 0.1, 1);
        for _ in 0..5 {
            let from = random_point(&mut rng, &level);
            if level.nearest_wall(from, radius + 1e-3).is_some() {
                continue;
            }
            let (direction, length) = (rng.direction(), rng.range(0.0, 20.0) * cell);
            let hit = sweep_circle(&level, from, direction * length, radius);
            let stop = from + direction * (hit.map_or(length, |hit| hit.distance) - 1e-3).max(0.0);
            prop_assert!(clearance(&level, from, stop, radius + 1.0) > radius * 0.998);
            if let Some(hit) = hit {
                prop_assert!(level.nearest_wall(hit.point, 1e-3).is_some());
                prop_assert!(stop.distance(hit.point + hit.normal * radius) < 0.002 * (1.0 + radius));
            }
        }
    }
}

#[test]
fn sight_does_not_slip_between_walls_that_touch_at_a_corner() {
    assert!(!in_sight(&rows(&["#.", ".#"]), Vec2::splat(0.5), Vec2::splat(1.5)));
}

#[test]
fn an_open_level_has_solid_sides_unless_it_wraps() {
    let open = |edges| Level::new(Terrain::Open { size: Vec2::splat(10.0), edges }).unwrap();
    let hit = cast_ray(&open(Edges::Walls), Vec2::splat(4.0), Vec2::X * 50.0).unwrap();
    assert_eq!((hit.distance, hit.normal), (6.0, Vec2::NEG_X));
    assert_eq!(cast_ray(&open(Edges::Wrap), Vec2::splat(4.0), Vec2::X * 50.0), None);
}

#[test]
fn a_circle_pressed_into_a_wall_may_slide_along_it_but_has_no_room() {
    let (level, from) = (rows(&["....."; 2]), Vec2::new(0.5, 0.39));
    assert_eq!(sweep_circle(&level, from, Vec2::X * 3.0, 0.4), None);
    assert!(sweep_circle(&level, from, Vec2::NEG_Y, 0.4).unwrap().distance < 0.001);
    assert!(!has_room(&level, from, from + Vec2::X, 0.4));
}

#[test]
fn the_stopping_speed_stops_exactly_there_within_the_limit() {
    let (accel, dt) = (7.0, 1.0 / 60.0);
    let mut left = 3.3;
    let mut speed = stopping_speed(left, Some(accel), dt);
    for _ in 0..60 {
        left -= speed * dt;
        let next = stopping_speed(left, Some(accel), dt);
        assert!(speed - next <= accel * dt * 1.01 && left > -1e-5);
        speed = next;
    }
    assert!(left.abs() < 1e-5 && speed < 1e-3);
}
