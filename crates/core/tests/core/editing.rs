use crate::toy::{self, push, run, setup, world};
use serde_json::json;
use tickscope_core::edit::Path;
use tickscope_core::{AgentSpec, Body, Car, Check, Command, Relation, Setup, Vec2, World};

#[test]
fn an_override_changes_only_its_fields_and_the_rest_follow_the_kind() {
    let mut world = world(setup(2, vec![push(json!({}))]));
    world.apply(Command::set("agents/walker-1/toy.push/noise", 0.3).unwrap()).unwrap();
    world
        .apply(Command::set("kinds/walker/toy.push", json!({"by": [1, 2], "noise": 2})).unwrap())
        .unwrap();
    let get = |path: &str| world.get(&path.parse().unwrap()).unwrap();
    assert_eq!(
        [get("agents/walker-1/toy.push/noise"), get("agents/walker-2/toy.push/noise")],
        [0.3, 2.0]
    );
    assert_eq!(get("agents/walker-1/toy.push/by/1"), 2.0);
}

#[test]
fn a_refused_edit_names_the_cause_and_changes_nothing() {
    let mut world = world(setup(1, vec![toy::noisy()]));
    let untouched = run(&mut world.clone(), 3);
    for (path, value, cause) in [
        ("agents/walker-1/toy.push/noise", json!(6), "6 is out of range; it must be at most 5"),
        ("agents/walker-1/toy.push/nosie", json!(1), "did you mean `noise`"),
        ("agents/walker-1/toy.psuh/noise", json!(1), "did you mean `toy.push`"),
        ("agents/walker1/at", json!([0, 0]), "did you mean `walker-1`"),
        ("agents/walker-1/at", json!([1e30, 0]), "must be finite"),
        ("agents/walker-1/at", json!(3), "expected (x, y)"),
        ("kinds/walker/toy.push/by", json!([1e99, 0]), "too large"),
        ("kinds/walker/toy.push/by", json!([1]), "expected 2 values"),
        ("kinds/walker/toy.push/fault", json!("Pnaic"), "did you mean `Panic`"),
        ("kinds/walker/toy.push/likes", json!(["wlaker"]), "unknown kind"),
        ("kinds/walker/toy.push/state/ticks", json!(1), "a kind has no state"),
        ("agents/walker-1/toy.push/state/ticks", json!(1.5), "a whole number"),
        ("kinds/walker/body/radius", json!(-1), "at least 0.001"),
        ("plugins/tyo", json!(false), "did you mean `toy`"),
    ] {
        let error = world.apply(Command::set(path, value).unwrap()).unwrap_err().to_string();
        assert!(error.starts_with(path) && error.contains(cause), "{error}");
    }
    assert!(run(&mut world, 3) == untouched);
}

#[test]
fn a_path_is_written_as_it_was_read() {
    for text in [
        "agents/a/at",
        "agents/a/body/radius",
        "agents/a/b.c#2/state/d/0",
        "kinds/a/body",
        "teams/a/b.c/d",
        "rules/a.b/c",
        "plugins/a",
    ] {
        assert_eq!(text.parse::<Path>().unwrap().to_string(), text);
    }
}

#[test]
fn a_bad_setup_is_refused_at_its_place() {
    let place = |change: fn(&mut Setup)| {
        let mut setup = setup(1, vec![toy::noisy()]);
        change(&mut setup);
        World::new(&toy::registry(), setup).err().unwrap().place().join("/")
    };
    assert_eq!(place(|setup| setup.tick_rate = 0.0), "tick_rate");
    assert_eq!(place(|setup| setup.level = toy::rows(&["##", "##"])), "agents/0/at");
    assert_eq!(place(|setup| setup.agents[0].count = usize::MAX), "agents/0/count");
    assert_eq!(place(|setup| setup.agents[0].velocity = Vec2::NAN), "agents/0/velocity");
    assert_eq!(place(|setup| setup.agents[0].target = Some("nobody".into())), "agents/0/target");
    assert_eq!(
        place(|setup| setup.kinds.get_mut("walker").unwrap().body = Body::Car(Car::default())),
        "kinds/walker/body"
    );
    assert_eq!(
        place(|setup| setup.kinds.get_mut("walker").unwrap().stack = vec![push(json!({"x": 1}))]),
        "kinds/walker/stack/0/1/x"
    );
    assert_eq!(
        place(|setup| setup.set("agents/nobody/goal", json!([1, 1])).unwrap()),
        "commands/0"
    );
}

#[test]
fn setting_a_start_field_is_the_same_as_editing_the_entry() {
    let other = AgentSpec::new("walker", Vec2::ZERO).named("other");
    let start = setup(1, vec![toy::noisy()]).with_agent(other);
    let mut set = start.clone();
    for (field, value) in [
        ("at", json!([2, 3])),
        ("velocity", json!([0, 4])),
        ("z", json!(1)),
        ("goal", json!([5, 6])),
        ("target", json!("other")),
        ("team", json!("blue")),
    ] {
        set.set(&format!("agents/walker-1/{field}"), value).unwrap();
    }
    set.set("agents/other/heading_deg", json!(45)).unwrap();

    let mut edited = start;
    let spec = &mut edited.agents[0];
    (spec.at, spec.velocity, spec.z) = (Vec2::new(2.0, 3.0), Vec2::new(0.0, 4.0), Some(1.0));
    spec.goal = Some(Vec2::new(5.0, 6.0));
    (spec.target, spec.team) = (Some("other".into()), Some("blue".into()));
    edited.agents[1].heading_deg = Some(45.0);
    assert_eq!(set, edited);
}

#[test]
fn a_set_start_wins_over_a_command_at_tick_0() {
    let mut setup = setup(1, Vec::new());
    let command = Command::set("agents/walker-1/at", json!([9, 9])).unwrap();
    setup.commands.push(tickscope_core::Scheduled { tick: 0, command });
    setup.set("agents/walker-1/at", json!([2, 3])).unwrap();
    assert_eq!(world(setup).frame().agents[0].at(), Vec2::new(2.0, 3.0));
}

#[test]
fn a_member_of_a_group_cannot_start_in_a_wall_or_outside() {
    let mut setup = setup(2, Vec::new()).with_level(toy::rows(&["####", "#..#", "####"]));
    for at in [[0.5, 0.5], [-7.0, 1.5]] {
        let error = setup.set("agents/walker-2/at", json!(at)).unwrap_err();
        assert!(error.to_string().contains("inside a wall or outside the level"), "{error}");
    }
    setup.set("agents/walker-2/at", json!([2.5, 1.5])).unwrap();
    let places: Vec<f32> = world(setup).frame().agents.iter().map(|agent| agent.pos.x).collect();
    assert_eq!(places, [1.5, 2.5]);
}

#[test]
fn a_body_may_be_set_by_its_own_name_but_not_by_another() {
    for path in ["kinds/walker/body", "agents/walker-1/body"] {
        let mut world = world(setup(1, Vec::new()));
        world.apply(Command::set(path, json!({"Disc": {"radius": 0.2}})).unwrap()).unwrap();
        assert_eq!(world.frame().agents[0].body, Body::disc(0.2, 100.0));
        let error = world.apply(Command::set(path, json!({"Car": {}})).unwrap()).unwrap_err();
        assert!(error.to_string().contains("the kind of body cannot change"), "{error}");
    }
}

#[test]
fn an_agent_cannot_change_its_kind() {
    let error = Command::set("agents/walker-1/kind", "runner").unwrap_err();
    assert!(error.to_string().contains("kind cannot be changed"), "{error}");
}

#[test]
fn a_spawn_does_not_take_the_name_of_a_removed_agent() {
    let mut world = world(setup(2, Vec::new()));
    for name in ["walker-1", "walker-3"] {
        world.apply(Command::Remove(name.into())).unwrap();
        world.apply(Command::Spawn(Box::new(AgentSpec::new("walker", Vec2::ZERO)))).unwrap();
    }
    let names: Vec<&str> = world.frame().agents.iter().map(|agent| &*agent.name).collect();
    assert_eq!(names, ["walker-2", "walker-4"]);
}

#[test]
fn a_check_shows_no_negative_zero() {
    let question = |left, right| {
        let numbers = Some((left, Relation::Below, "limit".into(), right));
        Check { subject: "gap".into(), numbers, holds: left < right }.question()
    };
    assert_eq!(question(-0.001, 0.5), "gap 0.00 < limit 0.50");
    assert_eq!(question(0.0, -0.0), "gap 0.00 < limit 0.00");
    assert_eq!(question(-0.001, 0.0), "gap -0.001 < limit 0.000");
}
