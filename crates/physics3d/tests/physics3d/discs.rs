use crate::rig::*;
use serde_json::json;
use tickscope_core::{Body, Disc, Terrain};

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
