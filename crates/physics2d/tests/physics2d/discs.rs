use crate::*;

#[test]
fn a_disc_keeps_to_its_acceleration_and_top_speed() {
    let mut world = Scene::plane().charger(nimble(0.5, 3.0), [0.0, 0.0], [99.0, 0.0]).world();
    assert!((run(&mut world, 3, |_| {})[0].speed() - 1.0).abs() < 1e-5);
    assert!((run(&mut world, 60, |_| {})[0].speed() - 3.0).abs() < 1e-5);
}

#[test]
fn a_shoved_disc_keeps_to_its_top_speed_and_is_not_run_through() {
    for limit in [0.0, 1.0] {
        let mut world = Scene::plane()
            .charger(Body::disc(0.5, 10.0), [-2.0, 0.0], [99.0, 0.0])
            .add(Body::disc(0.5, limit), [0.0, 0.0], |_| {})
            .world();
        let mut last = Vec2::ZERO;
        let end = run(&mut world, 120, |agents| {
            assert!(agents[1].speed() <= limit + 1e-4);
            assert!(agents[1].at().distance(last) * 60.0 <= limit + 1e-3);
            assert!(agents[0].at().distance(agents[1].at()) > 0.95);
            last = agents[1].at();
        });
        assert!(end[1].pos.x >= limit, "it gives way if it can: {}", end[1].pos);
    }
}

#[test]
fn a_disc_slides_over_seams_without_losing_speed_at_any_scale() {
    // Teeth of many depths cut the flat wall into many rectangles.
    let rows = ["................", "################", "#.#.##.#.#.###.#", "#...#..#....#..#"];
    let upright: Vec<String> =
        (0..16).rev().map(|x| rows.iter().rev().map(|row| &row[x..=x]).collect()).collect();
    let upright: Vec<&str> = upright.iter().map(String::as_str).collect();
    for (scale, rate) in [(1.0, 60.0), (1.0, 10.0), (32.0, 60.0), (0.05, 60.0)] {
        for (rows, along, across) in [(&rows[..], Vec2::X, Vec2::Y), (&upright, Vec2::Y, Vec2::X)] {
            let start = (along * 0.5 + across * 3.4) * scale;
            let goal = start + (along * 0.8 - across * 0.6) * 1e4 * scale;
            let body = Body::disc(0.4 * scale, 5.0 * scale);
            let scene = Scene::rows(rows, scale).rate(rate);
            let mut world = scene.charger(body, start.into(), goal.into()).world();
            let end = run(&mut world, 3 * rate as u32, |agents| {
                assert!((agents[0].velocity().dot(along) / scale - 4.0).abs() < 0.02);
                assert!((agents[0].at().dot(across) / scale - 3.4).abs() < 0.002);
            });
            assert!((end[0].at().dot(along) / scale - 12.5).abs() < 0.05);
        }
    }
}

#[test]
fn a_corridor_lets_through_what_fits_and_nothing_larger() {
    let rows = ["..######..", "..........", "..######.."];
    for (radius, start_y, passes) in [(0.49, 1.5, true), (0.49, 1.3, true), (0.51, 1.5, false)] {
        let scene = Scene::rows(&rows, 1.0);
        let mut world = scene.charger(nimble(radius, 3.0), [1.0, start_y], [99.0, 1.5]).world();
        let x = run(&mut world, 200, |_| {})[0].pos.x;
        assert!(if passes { x > 9.0 } else { x < 2.0 }, "radius {radius} ended at {x}");
    }
}

#[test]
fn a_fast_disc_skips_neither_a_thin_wall_nor_another_disc() {
    for (speed, rate) in [(30.0, 10.0), (500.0, 60.0), (100_000.0, 10.0)] {
        let body = Body::disc(0.1, speed);
        let scene = Scene::rows(&["....#...."], 0.25).rate(rate);
        let mut world = scene.charger(body, [0.125, 0.125], [9.0, 0.125]).world();
        assert!((run(&mut world, 3, |_| {})[0].pos.x - 0.9).abs() < 0.01);

        let scene = Scene::plane().rate(rate).charger(body, [-1.0, 0.0], [1e5, 0.0]);
        let mut world = scene.charger(body, [1.0, 0.0], [-1e5, 0.0]).world();
        run(&mut world, 3, |agents| {
            assert!(agents[1].pos.x - agents[0].pos.x > 0.19, "{speed}: {}", agents[1].pos)
        });
    }
}

#[test]
fn a_crowd_presses_nobody_into_a_wall_or_far_into_another() {
    let mut world = crowd();
    // Some are scattered on top of each other, and must come apart first.
    run(&mut world, 30, |_| {});
    run(&mut world, 300, |agents| {
        for (index, agent) in agents.iter().enumerate() {
            assert!(agent.at().min_element() > 0.399, "{}", agent.pos);
            let gaps = agents[..index].iter().map(|other| other.at().distance(agent.at()));
            let nearest = gaps.fold(f32::MAX, f32::min);
            assert!(nearest > 0.7, "{nearest}");
        }
    });
}

#[test]
fn discs_on_one_spot_come_apart() {
    let scene = Scene::plane().add(Body::disc(0.5, 2.0), [0.0, 0.0], |_| {});
    let end = run(&mut scene.add(Body::disc(0.5, 2.0), [0.0, 0.0], |_| {}).world(), 120, |_| {});
    assert!(end[0].at().distance(end[1].at()) > 0.99);
}

#[test]
fn a_contact_says_with_what_which_way_and_how_hard() {
    let scene = Scene::rows(&["...."], 2.0).charger(nimble(0.5, 2.0), [3.0, 1.0], [-9.0, 1.0]);
    let mut world = scene.world();
    run(&mut world, 120, |_| {});
    let facts = &world.frame().facts;
    assert_eq!((facts.text("with"), facts.number("normal_x")), (Some("wall"), Some(-1.0)));
    assert!(facts.number("impulse").unwrap() > 1.0);
}
