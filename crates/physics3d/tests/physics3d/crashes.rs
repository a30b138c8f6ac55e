use crate::rig::*;
use serde_json::json;
use tickscope_core::{Body, Terrain, Vec2, Watch, math};

#[test]
fn a_contact_reports_the_momentum_that_changed_hands() {
    let cars = [place(car(), [0.0; 2], [10.0, 0.0]), place(car(), [5.0, 0.0], [0.0; 2])];
    let mut rig = Rig::new(Terrain::Plane, 60.0, cars);
    rig.pedals([0.0; 3]);
    rig.set("1/hand/pedals", json!([0, 0, 0]));
    rig.run(0.2);
    assert_near(rig.fact("impulse") / 1200.0, rig.agent(1).speed(), 0.5);
    assert_near(rig.agent(1).speed(), 6.0, 1.0);
    assert_near(rig.fact("normal_x"), 1.0, 0.01);
    assert_near(rig.fact("point_x"), 3.0, 0.3);
    assert_eq!(rig.fact("wall"), 0.0);
}

#[test]
fn a_wall_stops_a_car_at_top_speed() {
    for tick_rate in [30.0, 240.0] {
        let mut rig = Rig::new(yard(), tick_rate, [place(car(), [30.0, 20.0], [50.0, 0.0])]);
        rig.pedals([1.0, 0.0, 0.0]);
        assert!(rig.run(4.0).iter().all(|agent| agent.pos.x < 38.3 && upright(agent) > 0.9));
        assert!(rig.fact("impulse") > 1200.0 * 40.0 && rig.fact("wall") == 1.0);
        assert_near(rig.fact("normal_x"), 1.0, 0.01);
    }
}

#[test]
fn cars_that_meet_at_top_speed_do_not_pass_through_each_other() {
    for gap in [20.0, 20.4, 20.8, 21.2] {
        let cars = [place(car(), [0.0; 2], [50.0, 0.0]), place(car(), [gap, 0.0], [-50.0, 0.0])];
        let mut rig = Rig::new(Terrain::Plane, 30.0, cars);
        for agent in rig.run(2.0) {
            assert!(agent.pos.x < gap / 2.0 - 1.5, "{agent:?}");
        }
    }
}

#[test]
fn a_car_that_starts_on_another_drives_off_it() {
    let mut rig = Rig::new(Terrain::Plane, 60.0, [0, 1].map(|_| place(car(), [0.0; 2], [0.0; 2])));
    rig.set("0/z", json!(2.0));
    rig.run(1.0);
    assert!(rig.agent(0).pos.z > 1.2);
    rig.pedals([1.0, 0.0, 0.0]);
    let end = rig.run(4.0).pop().unwrap();
    assert!(end.pos.x > 15.0 && end.pos.z < 0.6, "{end:?}");
}

#[test]
fn a_fork_during_a_pile_up_goes_on_with_the_same_bits() {
    let pile_up = || {
        let ring = (0..8).map(|index| {
            let inwards = -math::direction(index as f32 * 0.8);
            let body = if index == 7 { Body::disc(0.5, 9.0) } else { car() };
            place(body, (Vec2::splat(20.0) - inwards * 12.0).into(), (inwards * 15.0).into())
        });
        let mut rig = Rig::new(yard(), 60.0, ring);
        (0..7).for_each(|index| rig.set(&format!("{index}/hand/pedals"), json!([1, index - 3, 0])));
        rig
    };
    let hashes = |rig: &mut Rig, ticks| -> Vec<u64> {
        (0..ticks).map(|_| rig.0.step(&Watch::NONE).hash).collect()
    };
    let never_forked = hashes(&mut pile_up(), 400);

    let mut rig = pile_up();
    for tick in (0..300).step_by(10) {
        assert_eq!(hashes(&mut rig.clone(), 100), never_forked[tick..tick + 100], "at {tick}");
        rig = rig.clone();
        hashes(&mut rig, 10);
        assert!(tick < 50 || rig.fact("impulse") > 5000.0, "the cars should have met");
    }
}
