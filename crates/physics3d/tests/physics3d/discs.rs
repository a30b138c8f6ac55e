use crate::rig::*;
use serde_json::json;
use tickscope_core::{Body, Disc, Grid, IVec2, Terrain};

#[test]
fn a_disc_keeps_to_its_limits() {
    let disc = Disc::new(0.4, 3.0, Some(2.0));
    let mut rig = Rig::alone(Body::Disc(disc), 0.0);
    rig.set("0/hand/velocity", json!([0.0, 9.0]));
    let path = rig.run(3.0);
    assert_near(path[59].speed(), 2.0, 1e-3);
    assert_near(path[179].speed(), 3.0, 1e-4);
    assert_near(path[179].heading.to_degrees(), 90.0, 1e-3);
    assert!(path.iter().all(|agent| agent.pos.z == 0.4 && agent.vel.z == 0.0));
}

#[test]
fn a_disc_falls_and_rests_on_the_ground() {
    let mut rig = Rig::alone(Body::disc(0.5, 3.0), 0.0);
    rig.set("0/z", json!(10.0));
    let path = rig.run(2.0);
    assert_near(path[59].pos.z, 10.0 - 9.81 / 2.0, 0.05);
    assert_eq!((path[119].pos.z, path[119].vel.z), (0.5, 0.0));
}

#[test]
fn a_disc_slides_along_a_wall_at_any_speed() {
    for speed in [3.0, 600.0] {
        let mut rig = Rig::new(yard(), 60.0, [place(Body::disc(0.5, 1e3), [38.0, 5.0], [0.0; 2])]);
        rig.set("0/hand/velocity", json!([speed, 2.0]));
        rig.run(2.0);
        assert_near(rig.agent(0).pos.x, 39.5, 0.05);
        assert_near(rig.agent(0).pos.y, 9.0, 0.1);
    }
}

/// A radius, a speed and a tick rate, on both sides of where the steps begin to be shortened.
fn paces() -> impl Iterator<Item = (f32, f32, f64)> {
    let at_rates = |(radius, speed)| [10.0, 60.0, 240.0, 2000.0].map(|rate| (radius, speed, rate));
    let at_speeds =
        |radius: f32| [3.0, 9.0, 29.0, 31.0, 70.0, 400.0].map(|it| (radius, it * radius));
    [0.02, 0.1, 0.5, 2.0].into_iter().flat_map(at_speeds).flat_map(at_rates)
}

#[test]
fn a_disc_that_keeps_pushing_never_gets_its_centre_into_a_thin_wall() {
    let wall = |tile: IVec2| if tile.x == 80 { Grid::WALL } else { Grid::FLOOR };
    let grid = Grid::from_fn(IVec2::splat(100), 0.125, wall).unwrap();
    for (radius, speed, rate) in paces() {
        let disc = place(Body::disc(radius, speed), [10.0 - 3.3 * radius, 6.0], [0.0; 2]);
        let mut rig = Rig::new(Terrain::Grid(grid.clone()), rate, [disc]);
        rig.set("0/hand/velocity", json!([speed, 0.0]));
        let furthest = rig.run(2.0).iter().map(|agent| agent.pos.x).fold(0.0, f32::max);
        let gap = (10.0 - furthest) / radius;
        assert!((0.3..1.1).contains(&gap), "{gap} radii at {radius} m, {speed} m/s, {rate} Hz");
    }
}

#[test]
fn discs_that_keep_pushing_head_on_never_swap_sides() {
    for (radius, speed, rate) in paces() {
        let discs =
            [-3.3, 3.3].map(|x| place(Body::disc(radius, speed), [x * radius, 0.0], [0.0; 2]));
        let mut rig = Rig::new(Terrain::Plane, rate, discs);
        rig.set("0/hand/velocity", json!([speed, 0.0]));
        rig.set("1/hand/velocity", json!([-speed, 0.0]));
        let furthest = rig.run(2.0).iter().map(|agent| agent.pos.x).fold(f32::MIN, f32::max);
        let gap = -furthest / radius;
        assert!((0.3..1.1).contains(&gap), "{gap} radii at {radius} m, {speed} m/s, {rate} Hz");
    }
}

#[test]
fn discs_part_to_the_sum_of_their_radii_and_stay_on_the_ground() {
    for (gap, radius) in [(0.0, 0.3), (1.0, 1.5)] {
        let discs =
            [(0.3, 0.0), (radius, gap)].map(|(r, x)| place(Body::disc(r, 3.0), [x, 0.0], [0.0; 2]));
        let mut rig = Rig::new(Terrain::Plane, 60.0, discs);
        rig.run(1.0);
        assert_near(rig.agent(0).at().distance(rig.agent(1).at()), 0.3 + radius, 0.03);
        assert_eq!((rig.agent(0).pos.z, rig.agent(1).pos.z), (0.3, radius));
    }
}
