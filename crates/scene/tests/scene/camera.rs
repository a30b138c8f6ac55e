use crate::stage::*;
use tickscope_core::{Rect, Terrain, Vec2, Vec3};
use tickscope_scene::{Camera, Orbit};

const AREA: Rect = Rect { min: Vec2::new(-30.0, 100.0), max: Vec2::new(70.0, 140.0) };

#[test]
fn north_is_up_and_east_is_right() {
    let camera = Camera::new(SIZE);
    assert_eq!(camera.to_screen(Vec3::new(1.0, 2.0, 0.0)), Some(Vec2::new(220.0, 110.0)));
    let facing_north = Orbit { yaw: 90_f32.to_radians(), pitch: 0.7 };
    let pixel = Camera { orbit: Some(facing_north), ..camera }.to_screen(Vec3::new(1.0, 2.0, 0.0));
    assert!(pixel.is_some_and(|pixel| pixel.x > 200.0 && pixel.y < 150.0), "{pixel:?}");
}

#[test]
fn the_ground_under_a_pixel_appears_at_that_pixel() {
    for orbit in both_cameras() {
        let camera = Camera::fitted(SIZE, orbit, AREA);
        for pixel in [Vec2::ZERO, SIZE, Vec2::new(31.0, 207.0)] {
            let ground = camera.to_ground(pixel).unwrap();
            assert!(camera.to_screen(ground.extend(0.0)).unwrap().distance(pixel) < 0.01);
        }
    }
}

#[test]
fn zooming_and_panning_keep_the_ground_under_the_pointer() {
    for orbit in both_cameras() {
        let mut camera = Camera::fitted(SIZE, orbit, AREA);
        let (from, to) = (Vec2::new(90.0, 200.0), Vec2::new(130.0, 170.0));
        let (ground, scale) = (camera.to_ground(from).unwrap(), camera.scale);
        camera.zoom(3.0, from);
        assert_eq!(camera.scale, 3.0 * scale);
        assert!(camera.to_ground(from).unwrap().distance(ground) < 0.001);
        camera.pan(from, to);
        assert!(camera.to_ground(to).unwrap().distance(ground) < 0.001);
    }
}

#[test]
fn a_fitted_area_is_in_view_and_fills_it() {
    let low = Some(Orbit { yaw: 0.2, pitch: 0.2 });
    for orbit in both_cameras().into_iter().chain([low]) {
        let camera = Camera::fitted(SIZE, orbit, AREA);
        let corners =
            [AREA.min, AREA.max, AREA.min.with_x(AREA.max.x), AREA.max.with_x(AREA.min.x)];
        let reach = corners.map(|corner| {
            let pixel = camera.to_screen(corner.extend(0.0)).unwrap();
            (pixel / SIZE * 2.0 - 1.0).abs().max_element()
        });
        let farthest = reach.into_iter().fold(0.0, f32::max);
        assert!((0.85..1.0).contains(&farthest), "{orbit:?}: {farthest}");
    }
}

#[test]
fn the_endless_plane_is_fitted_to_its_agents() {
    let mut stage = Stage::new(Terrain::Plane);
    stage.disc("west", 5000.0, 70.0);
    stage.disc("east", 5080.0, 70.0);
    stage.disc("lost", f32::NAN, 0.0);
    let camera = stage.camera(None);
    assert!(camera.focus.distance(Vec2::new(5040.0, 70.0)) < 0.01);
    assert!((4.0..5.0).contains(&camera.scale));
}

#[test]
fn the_sky_has_no_ground_and_what_is_behind_has_no_pixel() {
    let camera = Camera { orbit: Some(Orbit { yaw: 0.0, pitch: 0.15 }), ..Camera::new(SIZE) };
    assert_eq!(camera.to_ground(Vec2::new(200.0, 0.0)), None);
    assert_eq!(camera.to_screen(Vec3::new(-100.0, 0.0, 0.0)), None);
}
