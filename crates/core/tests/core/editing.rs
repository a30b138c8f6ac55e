use crate::toy::{self, push, run, setup, world};
use serde_json::json;
use tickscope_core::edit::Path;
use tickscope_core::{Body, Car, Command, Setup, Vec2, World};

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
