use crate::rig::*;
use serde_json::json;
use tickscope_core::{AgentId, AgentSpec, Command, Edges, IVec2, Terrain, Vec2};

#[test]
fn a_moved_car_drives_on_and_a_placed_one_stands_still() {
    let mut rig = Rig::alone(car(), 20.0);
    rig.pedals([0.0; 3]);
    rig.run(0.5);
    rig.set("0/at", json!([500.0, 500.0]));
    rig.run(1.0);
    assert_near(rig.agent(0).pos.x, 519.7, 0.1);

    rig.0.apply(Command::Place { agent: AgentId(0), at: Vec2::ONE, heading: 2.0 }).unwrap();
    let placed = rig.run(1.0).pop().unwrap();
    assert!(placed.at().distance(Vec2::ONE) < 1e-3);
    assert_near(placed.heading, 2.0, 1e-4);
}

#[test]
fn a_new_body_takes_effect_in_the_middle_of_a_run() {
    let mut rig = Rig::alone(car(), 20.0);
    rig.pedals([1.0, 0.0, 0.0]);
    rig.run(0.5);
    rig.set("0/body/max_speed", json!(8.0));
    rig.set("0/body/length", json!(8.0));
    let end = rig.run(3.0).pop().unwrap();
    assert_near(end.speed(), 8.0, 0.1);
    assert_near(end.pos.z, 1.108, 0.01);
}

#[test]
fn added_cars_and_painted_walls_are_solid_until_they_are_taken_away() {
    let mut rig = Rig::new(yard(), 60.0, [place(car(), [5.0, 20.0], [0.0; 2])]);
    let paint = |cost| Command::Paint { tiles: (0..40).map(|y| IVec2::new(20, y)).collect(), cost };
    rig.pedals([1.0, 0.0, 0.0]);
    rig.run(0.1);
    let parked = AgentSpec::new("0", Vec2::new(18.0, 20.0)).named("parked");
    let steps = [
        (vec![paint(0), Command::Spawn(parked.into())], 14.0),
        (vec![Command::Remove("parked".into())], 18.0),
        (vec![paint(1)], 38.0),
    ];
    for (commands, stops_at) in steps {
        commands.into_iter().for_each(|command| rig.0.apply(command).unwrap());
        assert_near(rig.run(7.0).pop().unwrap().pos.x, stops_at, 0.05);
    }
}

#[test]
fn a_car_keeps_its_speed_across_a_wrapped_edge() {
    let wrapped = Terrain::Open { size: Vec2::splat(40.0), edges: Edges::Wrap };
    let mut rig = Rig::new(wrapped, 60.0, [place(car(), [20.0, 20.0], [50.0, 0.0])]);
    rig.pedals([1.0, 0.0, 0.0]);
    assert!(rig.run(3.0).iter().all(|agent| agent.speed() > 49.9 && agent.pos.x <= 40.0));
}
