use crate::stage::*;
use std::sync::Arc;
use tickscope_core::*;
use tickscope_scene::{Camera, Mark, Orbit, Rgba, Theme};

#[test]
fn a_kind_s_colour_comes_before_a_team_s_and_that_before_the_team_s_name() {
    let mut stage = Stage::new(Terrain::Plane);
    let id = stage.disc("one", 0.0, 0.0);
    stage.tick.frame.agents[0].team = Some("blue".into());
    let Rgba(red, _, blue, _) = stage.colour(id);
    assert!(blue > 200 && red < 100);
    stage.setup.teams.entry("blue".into()).or_default().colour = Some(Colour(1, 2, 3));
    assert_eq!(stage.colour(id), Rgba(1, 2, 3, 255));
    stage.setup.kinds.get_mut("thing").unwrap().colour = Some(Colour(4, 5, 6));
    assert_eq!(stage.colour(id), Rgba(4, 5, 6, 255));
}

#[test]
fn teams_with_plain_names_get_different_colours() {
    let member = |team: &'static str| AgentSpec::new("thing", Vec2::ZERO).in_team(team);
    let mut setup = Setup::default();
    setup.agents = ["blue", "home", "away", "orange"].map(member).to_vec();
    let colours = ["blue", "home", "away", "orange"].map(|team| Theme::Dark.team(&setup, team));
    assert!((1..4).all(|index| !colours[..index].contains(&colours[index])), "{colours:?}");
}

#[test]
fn an_agent_can_be_seen_and_picked_however_far_out_the_camera_is() {
    let mut stage = Stage::new(Terrain::Plane);
    let id = stage.disc("speck", 0.0, 0.0);
    let camera = Camera { scale: 0.01, ..Camera::new(SIZE) };
    let behind_the_wedge = SIZE / 2.0 - Vec2::X * 2.0;
    assert_eq!(Pixels::of(&stage.draw(&camera)).at(behind_the_wedge), stage.colour(id));
    assert_eq!(stage.scene().pick(&camera, SIZE / 2.0 + 5.0), Some(id));
    assert_eq!(stage.scene().pick(&camera, SIZE / 2.0 + 30.0), None);
}

#[test]
fn the_nearer_of_two_agents_is_drawn_and_picked() {
    let mut stage = Stage::new(Terrain::Plane);
    let near = stage.disc("near", 0.0, 0.0);
    stage.disc("far", 0.9, 0.0);
    stage.tick.frame.agents[0].team = Some("green".into());
    let orbit = Some(Orbit { yaw: 0.0, pitch: 0.2 });
    let camera = Camera { orbit, scale: 100.0, ..Camera::new(SIZE) };
    let overlap = camera.to_screen(Vec3::new(0.0, 0.0, 0.55)).unwrap();
    assert_eq!(stage.scene().pick(&camera, overlap), Some(near));
    let Rgba(red, green, ..) = Pixels::of(&stage.draw(&camera)).at(overlap);
    assert!(green > red);
}

#[test]
fn a_click_on_a_car_s_nose_picks_it_and_not_the_car_alongside() {
    let mut stage = Stage::new(Terrain::Plane);
    let id = stage.add("one", Body::Car(Car::default()), Vec2::ZERO).id;
    stage.add("two", Body::Car(Car::default()), Vec2::new(1.5, 2.0));
    let camera = Camera::new(SIZE);
    let nose = camera.to_screen(Vec3::new(1.6, 0.5, 0.0)).unwrap();
    assert_eq!(stage.scene().pick(&camera, nose), Some(id));
}

#[test]
fn wheels_steer_spin_and_ride_their_suspension() {
    let mut stage = Stage::new(Terrain::Plane);
    let hubs = [(1.3, 0.8), (1.3, -0.8), (-1.3, 0.8), (-1.3, -0.8)];
    let wheels = hubs.map(|(x, y)| Wheel { hub: Vec3::new(x, y, -0.2), ..Wheel::default() });
    let car = stage.add("car", Body::Car(Car::default()), Vec2::ZERO);
    (car.pos.z, car.chassis) = (0.55, Some(Box::new(Chassis { wheels, ..Chassis::default() })));
    let camera = Camera { orbit: Some(Orbit::default()), scale: 60.0, ..Camera::new(SIZE) };
    let (before, hub) =
        (stage.draw(&camera), camera.to_screen(Vec3::new(1.3, -0.8, 0.35)).unwrap());
    let wheel = wheels[1];
    for changed in [
        Wheel { steer: 0.4, ..wheel },
        Wheel { spin: 1.0, ..wheel },
        Wheel { hub: wheel.hub.with_z(-0.1), ..wheel },
    ] {
        stage.tick.frame.agents[0].chassis.as_mut().unwrap().wheels[1] = changed;
        let after = stage.draw(&camera);
        let moved: Vec<_> = added(&after, &before).into_iter().flat_map(points).collect();
        assert!(!moved.is_empty() && moved.iter().all(|point| point.distance(hub) < 35.0));
    }
}

#[test]
fn a_sprite_turns_its_pages_with_time_and_a_damaged_page_is_a_disc() {
    let mut stage = Stage::new(Terrain::Plane);
    stage.disc("ghost", 0.0, 0.0);
    let page = |side| Arc::from(stage.draw(&Camera::new(Vec2::splat(side))).to_png().unwrap());
    let frames: Vec<Arc<[u8]>> = vec![page(4.0), page(8.0), Arc::from(*b"not a PNG")];
    stage.setup.kinds.get_mut("thing").unwrap().sprite =
        Some(Sprite { frames: frames.clone(), fps: 2.0, play: Play::Loop });
    for (time, page) in [(0.0, Some(0)), (0.5, Some(1)), (1.0, None), (1.5, Some(0))] {
        stage.tick.frame.time = time;
        let marks = stage.draw(&Camera::new(SIZE)).marks;
        let shows = |frame| {
            marks.iter().any(|mark| matches!(mark, Mark::Image { png, .. } if png == frame))
        };
        assert_eq!(frames.iter().position(shows), page);
        assert_eq!(marks.iter().any(|mark| matches!(mark, Mark::Circle { .. })), page.is_none());
    }
}

#[test]
fn a_crowd_costs_one_mark_for_each_agent_in_view() {
    let mut stage = Stage::new(Terrain::Plane);
    for index in 0..10_000 {
        stage.disc("member", (index % 100) as f32, (index / 100) as f32);
    }
    for orbit in both_cameras() {
        let marks = stage.draw(&stage.camera(orbit)).marks.len();
        assert!((10_000..10_020).contains(&marks), "{marks}");
    }
    assert!(stage.draw(&Camera { scale: 50.0, ..stage.camera(None) }).marks.len() < 250);
}

#[test]
fn a_ghost_appears_only_where_the_other_run_differs() {
    let mut stage = Stage::new(Terrain::Plane);
    stage.disc("same", 0.0, 0.0);
    stage.disc("strays", 3.0, 0.0);
    let mut other = stage.tick.clone();
    other.frame.agents[1].pos.y = 3.0;
    let (camera, mut scene) = (Camera::new(SIZE), stage.scene());
    scene.ghost = Some(&other);
    let picture = scene.draw(&camera, &stage.options);
    let ghost: Vec<_> =
        added(&picture, &stage.draw(&camera)).into_iter().flat_map(points).collect();
    assert!(ghost.iter().any(|point| point.y < 90.0) && ghost.iter().all(|point| point.x > 250.0));
}
