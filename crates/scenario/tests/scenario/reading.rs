use crate::common::{format_1, parse, registry, sample, sample_text};
use serde_json::json;
use tickscope_core::{
    Body, Colour, Command, Disc, Edges, Expectation, IVec2, Play, Setup, Terrain, Vec2, Watch,
    World,
};
use tickscope_scenario::{Scenario, parse_value};

#[test]
fn the_committed_scenario_of_format_1_gives_every_field() {
    let setup = format_1();
    assert_eq!((&*setup.name, &*setup.about), ("Format 1", "Uses every field."));
    assert_eq!((setup.seed, setup.tick_rate, setup.ticks), (7, 30.0, 40));
    assert_eq!(setup.plugins, Some(vec!["test".to_owned()]));
    let grid = setup.level.grid().unwrap();
    assert_eq!((grid.cell(), grid.cost(IVec2::new(5, 2))), (2.0, 3));

    let walker = &setup.kinds["walker"];
    assert_eq!(walker.body, Body::Disc(Disc::new(0.4, 4.0, Some(20.0))));
    let params = json!({"velocity": [1, 0], "gait": {"Limp": {"every": 3}}, "follows": ["post"]});
    assert_eq!((&walker.stack[0].params, &walker.stack[1].params), (&params, &json!({})));
    assert_eq!(walker.colour, Some(Colour(255, 128, 0)));
    assert_eq!(setup.kinds["post"].colour, Some(Colour(10, 20, 30)));
    let sprite = walker.sprite.as_ref().unwrap();
    assert_eq!((sprite.frames.len(), sprite.fps, sprite.play), (2, 4.0, Play::PingPong));
    assert_eq!(*sprite.frames[1], std::fs::read(sample("blink_1.png")).unwrap());

    let hero = &setup.agents[0];
    assert_eq!((hero.z, hero.heading_deg, hero.velocity.x), (Some(0.5), Some(90.0), 0.5));
    assert_eq!((hero.goal, hero.target.as_deref()), (Some(Vec2::new(11.0, 5.0)), Some("post-1")));
    assert_eq!(hero.overrides["test.walk#2"]["limit"], 2);
    assert_eq!((setup.agents[1].count, setup.agents[1].scatter), (3, 1.5));
    assert_eq!(setup.teams["blue"].colour, Some(Colour(0, 0, 255)));
    assert_eq!(setup.rules[0].params, json!({"step": 2}));
    assert_eq!(setup.commands[1].command, Command::set("agents/hero/goal", json!(null)).unwrap());
    assert_eq!(setup.expect[1], Expectation::Never("agent.speed > 9".to_owned()));
}

#[test]
fn each_kind_of_command_lands_on_its_tick() {
    let mut world = World::new(&registry(), format_1()).unwrap();
    let frames: Vec<_> = (0..14).map(|_| world.step(&Watch::NONE).frame).collect();
    let hero = |tick: usize| frames[tick].named("hero").unwrap();
    assert_eq!(hero(5).at(), Vec2::splat(5.0));
    assert_eq!((hero(5).goal.is_some(), hero(6).goal), (true, None));
    assert_eq!((frames[8].input.stick, frames[8].input.primary), (Vec2::new(1.0, -1.0), true));
    assert!(frames[8].named("late").is_none() && frames[9].named("late").is_some());
    assert!(frames[9].named("post-2").is_some() && frames[10].named("post-2").is_none());
    let pillar = Vec2::new(7.0, 5.0);
    assert!(frames[10].level.is_wall(pillar) && !frames[11].level.is_wall(pillar));
    assert_eq!((hero(12).heading, hero(13).vel.x), (0.5, 2.0));
}

#[test]
fn all_but_kinds_and_agents_has_a_default() {
    assert_eq!(parse("(kinds: {}, agents: [])").unwrap().into_setup(), Setup::default());
}

#[test]
fn an_open_level_has_walls_unless_it_wraps() {
    for (written, edges) in [("", Edges::Walls), ("edges: Wrap", Edges::Wrap)] {
        let text = format!("(level: Open(size: (8, 6), {written}), kinds: {{}}, agents: [])");
        let expected = Terrain::Open { size: Vec2::new(8.0, 6.0), edges };
        assert_eq!(*parse(&text).unwrap().setup().level.terrain(), expected);
    }
}

#[test]
fn a_closure_serves_files_from_the_folder_of_the_scenario() {
    let files = |path: &str| (path == "maps/room.map").then(|| sample_text("room.map"));
    let text = r#"(level: File(path: "..\\maps\\./room.map", cell: 0.5), kinds: {}, agents: [])"#;
    let scenario = Scenario::parse(text, "chase/one.ron", &files, &registry()).unwrap();
    let grid = scenario.setup().level.grid().unwrap();
    assert_eq!(grid.to_rows(), ["#######", "#..#..#", "#.....#", "#######"]);
    assert_eq!(grid.cell(), 0.5);
}

#[test]
fn sprite_frames_may_be_numbered_from_one() {
    let files = |path: &str| match path {
        "a1.png" => std::fs::read(sample("blink_0.png")).ok(),
        "a2.png" => std::fs::read(sample("blink_1.png")).ok(),
        _ => None,
    };
    let text = r#"(kinds: {"a": (sprite: (frames: "a{}.png", count: 2))}, agents: [])"#;
    let setup = Scenario::parse(text, "a.ron", &files, &registry()).unwrap().into_setup();
    let frames = |setup: &Setup, kind| setup.kinds[kind].sprite.clone().unwrap().frames;
    assert_eq!(frames(&setup, "a"), frames(&format_1(), "walker"));
}

#[test]
fn a_scenario_lists_the_files_that_it_depends_on() {
    let scenario = Scenario::load(sample("format-1.ron"), &registry()).unwrap();
    assert_eq!(scenario.files(), ["format-1.ron", "blink_0.png", "blink_1.png"].map(sample));
}

#[test]
fn a_value_becomes_the_json_that_serde_would_read() {
    let cases = [
        ("Idle", json!("Idle")),
        ("V(a: 1)", json!({"V": {"a": 1}})),
        ("V(1)", json!({"V": 1})),
        ("V(1, 2)", json!({"V": [1, 2]})),
        ("()", json!({})),
        ("(4.5, -1)", json!([4.5, -1])),
        ("[Some(1), None, true]", json!([1, null, true])),
        ("{\"a b\": 'c', 2: r\"\\\"}", json!({"a b": "c", "2": "\\"})),
        ("[1_000, 0xff, +2, 1e3, 2., .5, -.5]", json!([1000, 255, 2, 1000.0, 2.0, 0.5, -0.5])),
        ("18446744073709551615", json!(u64::MAX)),
    ];
    for (ron, json) in cases {
        assert_eq!(parse_value(ron).unwrap(), json, "{ron}");
    }
}
