//! The files `format-2*.mcap` stand for what users have stored. Once released, they must never be written again.

use tickscope_core::{Action, AgentId, Body, MoveStatus, Prop, RegionKind, Shape, Stimulus};
use tickscope_timeline::Recording;

#[test]
fn a_recording_of_format_2_opens_whole() {
    let recording =
        Recording::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2.mcap")).unwrap();
    let (setup, history) = (recording.setup(), &recording.current().history);
    assert_eq!(setup.kinds["archer"].props.get("armed"), Some(&Prop::Flag(true)));
    assert!(!setup.kinds["bush"].body.is_solid());
    assert_eq!((setup.agents[1].pace, setup.agents[1].face_deg), (Some(1.0), Some(-90.0)));
    assert_eq!(history.ticks().flatten().count(), 20);

    let first = history.tick(0).unwrap();
    let fire = Some(Action::named("fire", Some(AgentId(1))));
    assert_eq!(first.decisions.intents()[0].action, fire);
    assert_eq!(first.decisions.details[&AgentId(0)].layers[0].intent.action, fire);

    let tick = history.tick(18).unwrap();
    let [archer, doe, bush] = &tick.frame.agents[..] else { panic!() };
    assert_eq!(tick.frame.stimuli, [Stimulus::new("stone", (3.0, 4.0), 7.0).by(doe.id)]);
    assert_eq!(
        format!("{:?}", archer.props),
        r#"{"armed": Flag(true), "health": Number(0.3), "mood": Text("calm")}"#
    );
    assert!(matches!(archer.body, Body::Disc(disc) if disc.turn_rate_deg == Some(720.0)));
    assert!(matches!(doe.move_status, Some(MoveStatus::OnItsWay { to_go: 2.69..2.71 })));
    assert_eq!((doe.heading.to_degrees(), doe.course().to_degrees()), (-90.0, 90.0));
    assert_eq!(tick.decisions.intents()[1].pace, Some(1.0));
    assert!(bush.suspended && !bush.body.is_solid());
}

#[test]
fn so_does_one_with_polygons_and_regions() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2-polygons.mcap");
    let recording = Recording::open(file).unwrap();
    let level = |tick| recording.current().history.tick(tick).unwrap().frame.level.clone();
    let (first, last) = (level(0), level(5));
    assert_eq!(first, recording.setup().level);
    assert!(first.is_wall((0.2, 0.2).into()) && !first.is_wall((4.0, 3.0).into()));
    let gate = first.region("gate").unwrap();
    assert_eq!((gate.is, gate.shut, gate.cost, gate.costs["cat"]), (RegionKind::Door, false, 2, 3));
    assert_eq!(gate.barred[0].0, "cat");
    assert!(level(2).region("gate").unwrap().shut);
    assert_eq!(Vec::from_iter(last.regions().map(|(name, _)| name)), ["paint -3,1"]);
    assert_eq!(last.polygons(), first.polygons());
}

#[test]
fn so_does_a_flight_recorders_with_its_memory_and_marks() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2-flight.mcap");
    let recording = Recording::open(file).unwrap();
    assert_eq!(recording.current().history.ticks().flatten().last().unwrap().frame.tick, 659);
    assert_eq!(
        (recording.marks()[0].tick, &*recording.marks()[0].text),
        (659, "that looked wrong")
    );
    let memory = recording.setup().memory.as_ref().unwrap();
    let guard = memory.agents.iter().rfind(|agent| agent.kind == "guard").unwrap();
    assert!(guard.running == ["watch:"] && guard.states.contains_key("watch:monster.hunter"));
}

#[test]
fn so_does_one_with_traces_as_changes_and_a_painted_tile() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-2-traces.mcap");
    let recording = Recording::open(file).unwrap();
    let tick = |tick| recording.current().history.tick(tick).unwrap();
    let cost = |at| tick(at).frame.level.grid().unwrap().cost((8, 4).into());
    assert_eq!((cost(10), cost(35)), (1, 3));

    let tick = tick(35);
    let hunter = &tick.decisions.details[&AgentId(0)].layers[0];
    assert_eq!(hunter.state.value()["mode"], "Chase");
    assert!(hunter.numbers().any(|(name, it)| &*name == "distance" && (3.82..3.84).contains(&it)));
    let shapes = Vec::from_iter(tick.gizmos().map(|(_, gizmo)| &gizmo.shape));
    assert!(shapes.iter().any(|it| matches!(it, Shape::View { eye, .. } if eye.y == 0.5)));
    assert!(shapes.iter().any(|it| matches!(it, Shape::Tiles(runs) if !runs.is_empty())));
}
