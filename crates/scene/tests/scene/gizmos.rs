use crate::stage::*;
use tickscope_core::*;
use tickscope_scene::{Camera, Mark, Orbit, Picture, Scope, groups};

const AGGRO: Pen = Pen::new("aggro", Meaning::Sense);

/// One of each shape, all of whose numbers come from `a` and `b`.
fn every_shape(a: f32, b: f32) -> Vec<Shape> {
    let (from, to) = (Vec2::new(a, b), Vec2::new(b, -a));
    vec![
        Shape::Path(vec![from, to, Vec2::ZERO]),
        Shape::GradedPath(vec![(from, a), (to, b)]),
        Shape::Arrow(from, to),
        Shape::Circle(from, b),
        Shape::Sphere(from.extend(a), b),
        Shape::Cross(from),
        Shape::Sector { centre: from, reach: to, half_angle: a },
        Shape::Plane(from, to, b),
        Shape::Cells(a, vec![from, to]),
        Shape::Heat(from, vec![(to, a), (from, b)]),
        Shape::Text(from, "note".into()),
    ]
}

fn with_gizmo(pen: Pen, shape: Shape) -> Stage {
    let mut stage = Stage::new(Terrain::Plane);
    let id = stage.disc("one", 0.0, 0.0);
    stage.layer(id).gizmos.push(Gizmo { pen, shape });
    stage
}

#[test]
fn every_shape_is_drawn_until_its_group_is_switched_off() {
    for shape in every_shape(1.0, 3.0) {
        for orbit in both_cameras() {
            let (mut stage, camera) =
                (with_gizmo(AGGRO, shape.clone()), Camera { orbit, ..Camera::new(SIZE) });
            let shown = stage.draw(&camera);
            stage.options.hidden.insert(AGGRO.group);
            let hidden = stage.draw(&camera);
            stage.tick.decisions.details.clear();
            assert!(shown != hidden && hidden == stage.draw(&camera), "{shape:?}");
        }
    }
}

#[test]
fn markings_are_always_drawn_under_the_agents_and_are_not_a_group() {
    let mut stage = with_gizmo(
        Pen::new("markings", Meaning::Guide),
        Shape::Arrow(Vec2::NEG_X * 5.0, Vec2::X * 5.0),
    );
    stage.options.scope = Scope::Selected;
    stage.options.hidden.insert("markings".into());
    let camera = Camera::new(SIZE);
    let pixels = Pixels::of(&stage.draw(&camera));
    assert_ne!(pixels.showing(&camera, -3.0, 0.0, 0.0), pixels.showing(&camera, -3.0, 1.0, 0.0));
    assert_eq!(pixels.showing(&camera, -0.2, 0.0, 0.0), stage.colour(AgentId(0)));
    assert_eq!(groups(&stage.tick), []);
}

#[test]
fn the_selected_agent_s_gizmos_are_stronger_and_can_be_shown_alone() {
    let mut stage = with_gizmo(AGGRO, Shape::Circle(Vec2::ZERO, 3.0));
    let other = stage.disc("other", 1.0, 0.0);
    stage.layer(other).gizmos.push(Gizmo { pen: AGGRO, shape: Shape::Circle(Vec2::ZERO, 4.0) });
    let opacities = |stage: &Stage| -> Vec<(f32, u8)> {
        let mut scene = stage.scene();
        scene.selected = Some(AgentId(0));
        let marks = scene.draw(&Camera::new(SIZE), &stage.options).marks;
        let rings = marks.into_iter().filter_map(|mark| match mark {
            Mark::Circle { radius, stroke, .. } if radius > 50.0 => Some((radius, stroke.colour.3)),
            _ => None,
        });
        rings.collect()
    };
    assert!(matches!(opacities(&stage)[..], [(80.0, ..128), (60.0, 255)]));
    stage.options.scope = Scope::Selected;
    assert_eq!(opacities(&stage), [(60.0, 255)]);
}

#[test]
fn intents_give_a_target_line_a_goal_and_a_vector_for_each_layer_that_steers() {
    let mut stage = Stage::new(Terrain::Plane);
    let (hunter, prey) = (stage.disc("hunter", 0.0, 0.0), stage.disc("prey", -5.0, 0.0));
    let mut intent = Intent::default();
    (intent.target, intent.goal, intent.motion) =
        (Some(prey), Some(Vec2::splat(-3.0)), Motion::Velocity(Vec2::Y * 3.0));
    stage.tick.decisions = Decisions::default();
    let notes = ["follow", "avoid"].map(|layer| Note { layer: layer.into(), ..Note::default() });
    stage.tick.decisions.push(intent, notes);
    stage.layer(hunter).intent.motion = Motion::Velocity(Vec2::X * 3.0);
    stage.tick.decisions.details.get_mut(&hunter).unwrap().layers[1].intent = intent;

    let names: Vec<_> = groups(&stage.tick).iter().map(|group| group.name).collect();
    assert_eq!(names, ["goals", "steering vectors", "target lines"]);
    let mut scene = stage.scene();
    scene.selected = Some(hunter);
    let picture = scene.draw(&Camera::new(SIZE), &stage.options);
    let reaches =
        |x, y| picture.marks.iter().flat_map(points).any(|at| at.distance(Vec2::new(x, y)) < 0.01);
    assert!(reaches(240.0, 150.0) && reaches(200.0, 110.0) && reaches(100.0, 150.0));
    assert!(texts(&picture).contains(&"follow") && texts(&picture).contains(&"avoid"));
}

#[test]
fn in_perspective_a_sphere_is_round_and_a_circle_is_flat() {
    let camera = Camera { orbit: Some(Orbit { yaw: 1.0, pitch: 0.3 }), ..Camera::new(SIZE) };
    let roundness = |shape| {
        let mut stage = with_gizmo(AGGRO, shape);
        let picture = stage.draw(&camera);
        stage.tick.decisions.details.clear();
        let all: Vec<_> =
            added(&picture, &stage.draw(&camera)).into_iter().flat_map(points).collect();
        let size = all.iter().copied().fold(Vec2::MIN, Vec2::max)
            - all.iter().copied().fold(Vec2::MAX, Vec2::min);
        size.y / size.x
    };
    assert!((roundness(Shape::Sphere(Vec3::ZERO, 4.0)) - 1.0).abs() < 0.01);
    assert!(roundness(Shape::Circle(Vec2::ZERO, 4.0)) < 0.35);
}

#[test]
fn a_line_that_passes_behind_the_camera_is_cut_and_keeps_its_side() {
    let stage = with_gizmo(AGGRO, Shape::Path(vec![Vec2::new(0.0, -1.0), Vec2::new(-500.0, -1.0)]));
    let camera = Camera { orbit: Some(Orbit { yaw: 0.0, pitch: 0.2 }), ..Camera::new(SIZE) };
    let picture = stage.draw(&camera);
    let line =
        picture.marks.iter().find(|mark| matches!(mark, Mark::Line { .. })).map(points).unwrap();
    assert!(line[1].x > line[0].x && line[0].x > 200.0 && line[1].y > SIZE.y, "{line:?}");
}

#[test]
fn absurd_numbers_give_only_finite_marks() {
    const ABSURD: [f32; 8] = [f32::NAN, f32::INFINITY, f32::MIN, 1e30, 1e9, -2.0, 0.0, 1e-30];
    let assert_sound = |picture: Picture| {
        for mark in &picture.marks {
            assert!(points(mark).iter().all(|point| point.is_finite()), "{mark:?}");
        }
    };
    for (a, b) in ABSURD.into_iter().flat_map(|a| ABSURD.map(|b| (a, b))) {
        for mut stage in [Stage::new(Terrain::Plane), Stage::rows(&["#.", ".2"])] {
            let id = stage.add("disc", Body::disc(a, b), Vec2::ZERO).id;
            let (mut ball, mut car) = (Ball::default(), Car::default());
            (ball.radius, car.length) = (b, a);
            stage.add("lost", Body::Ball(ball), Vec2::new(a, 0.0));
            stage.add("car", Body::Car(car), Vec2::ONE).heading = b;
            stage.layer(id).gizmos =
                every_shape(a, b).into_iter().map(|shape| Gizmo { pen: AGGRO, shape }).collect();
            stage.layer(id).intent.motion = Motion::Velocity(Vec2::new(a, b));
            stage.options.grid = true;
            let mut scene = stage.scene();
            scene.selected = Some(id);
            let odd =
                Camera { size: Vec2::new(b, 200.0), focus: Vec2::splat(b), scale: a, orbit: None };
            let tilted = Camera { orbit: Some(Orbit { yaw: a, pitch: b }), ..odd };
            let usual = both_cameras()
                .map(|orbit| [stage.camera(orbit), Camera { orbit, ..Camera::new(SIZE) }]);
            for camera in usual.as_flattened().iter().chain(&[odd, tilted]) {
                assert_sound(scene.draw(camera, &stage.options));
                scene.pick(camera, Vec2::new(a, b));
            }
        }
    }
}

#[test]
fn a_crowd_shows_only_the_selected_agent_s_gizmos_unless_everyone_s_are_asked_for() {
    let rings = |agents: usize, selected, scope| {
        let mut stage = Stage::new(Terrain::Plane);
        stage.options.scope = scope;
        for _ in 0..agents {
            let id = stage.disc("bird", 0.0, 0.0);
            stage
                .layer(id)
                .gizmos
                .push(Gizmo { pen: AGGRO, shape: Shape::Circle(Vec2::ZERO, 3.0) });
        }
        let mut scene = stage.scene();
        scene.selected = selected;
        let marks = scene.draw(&Camera::new(SIZE), &stage.options).marks;
        marks.iter().filter(|mark| matches!(mark, Mark::Circle { radius: 60.0, .. })).count()
    };
    assert_eq!(rings(24, None, Scope::default()), 24);
    assert_eq!(rings(25, None, Scope::default()), 0);
    assert_eq!(rings(25, Some(AgentId(7)), Scope::default()), 1);
    assert_eq!(rings(25, None, Scope::Everyone), 25);
}

#[test]
fn from_afar_a_few_are_a_crowd() {
    let mut stage = Stage::new(Terrain::Plane);
    for _ in 0..6 {
        let id = stage.disc("car", 0.0, 0.0);
        stage.layer(id).gizmos.push(Gizmo { pen: AGGRO, shape: Shape::Circle(Vec2::ZERO, 5.0) });
    }
    let mut scene = stage.scene();
    scene.selected = Some(AgentId(0));
    let rings = |scale: f32| {
        let marks = scene.draw(&Camera { scale, ..Camera::new(SIZE) }, &stage.options).marks;
        marks
            .iter()
            .filter(|mark| matches!(mark, Mark::Circle { radius, .. } if *radius == 5.0 * scale))
            .count()
    };
    assert_eq!([20.0, 4.0].map(rings), [6, 1]);
}

#[test]
fn a_stimulus_is_drawn_on_its_tick_and_lingers_for_a_second() {
    let mut stage = Stage::new(Terrain::Plane);
    stage.tick.frame.stimuli.push(Stimulus::new("stone", Vec2::ONE, 3.0));
    let (camera, mut trails) = (Camera::new(SIZE), tickscope_scene::Trails::default());
    trails.push(&stage.tick.frame, None);
    let is_shown = |stage: &Stage| {
        let mut scene = stage.scene();
        scene.trails = Some(&trails);
        texts(&scene.draw(&camera, &stage.options)).contains(&"stone")
    };
    assert!(is_shown(&stage));
    assert_eq!(groups(&stage.tick)[0].name, "stimuli");

    stage.tick.frame.stimuli.clear();
    stage.tick.frame.time += 0.9;
    assert!(is_shown(&stage));
    stage.tick.frame.time += 0.2;
    assert!(!is_shown(&stage));
}
