use crate::toy::{noisy, push, run, setup, world};
use serde_json::json;
use tickscope_core::{
    AgentId, AgentSpec, Command, FailureCause, LayerSpec, Motion, Note, Source, Threads, Vec2,
    Watch,
};

const FIRST: Source = Source::Agent(AgentId(0));

#[test]
fn each_layer_edits_the_intent_that_the_last_left() {
    let tick = run(
        &mut world(setup(1, vec![push(json!({"by": [3, 0]})), push(json!({"by": [0, 4]}))])),
        1,
    );
    let layers: Vec<_> =
        tick.layers(FIRST).map(|(note, detail)| (note.layer.as_str(), note.text(detail))).collect();
    assert_eq!(layers, [("toy.push", "pushing at 3.0"), ("toy.push#2", "pushing at 5.0")]);
}

#[test]
fn inserting_a_layer_does_not_reshuffle_the_others_random_numbers() {
    let places = |stack| run(&mut world(setup(2, stack)), 20).frame.agents;
    let alone = places(vec![noisy()]);
    assert_eq!(alone, places(vec![LayerSpec::new("other.idle"), noisy()]));
    assert_ne!(alone[0].pos, alone[1].pos);
}

#[test]
fn threads_and_tracing_change_no_hash_but_the_seed_does() {
    let hash = |seed, threads, watch: Watch| {
        let mut world = world(setup(300, vec![noisy()]).with_seed(seed));
        world.set_threads(Threads::new(threads).unwrap());
        (0..10).map(|_| world.step(&watch).hash).last()
    };
    assert_eq!(hash(0, 1, Watch::ALL), hash(0, 3, Watch::NONE));
    assert_ne!(hash(0, 1, Watch::NONE), hash(1, 1, Watch::NONE));
}

#[test]
fn a_broken_layer_is_named_and_its_change_is_thrown_away() {
    for (fault, cause) in [
        ("Panic", FailureCause::Panic("on purpose".to_owned())),
        ("NotANumber", FailureCause::NotFinite),
    ] {
        let tick = run(
            &mut world(setup(1, vec![push(json!({"by": [1, 0]})), push(json!({"fault": fault}))])),
            2,
        );
        let failure = &tick.decisions.failures[0];
        assert_eq!(
            (failure.source, failure.layer.as_str(), &failure.cause),
            (FIRST, "toy.push#2", &cause)
        );
        assert_eq!(tick.decisions.intents()[0].motion, Motion::Velocity(Vec2::X));
    }
}

#[test]
fn a_disabled_plugin_passes_the_intent_through() {
    let mut setup = setup(1, vec![noisy()]);
    setup.plugins = Some(vec!["other".to_owned()]);
    let mut world = world(setup);
    let tick = run(&mut world, 1);
    assert_eq!(
        (tick.decisions.notes(0)[0].why, tick.decisions.intents()[0].motion),
        (Note::DISABLED, Motion::Hold)
    );
    world.apply(Command::set("plugins/toy", true).unwrap()).unwrap();
    assert_eq!(run(&mut world, 1).decisions.notes(0)[0].why, "pushing");
}

#[test]
fn a_coach_gives_its_own_team_their_starting_intent() {
    let mut setup = setup(1, Vec::new());
    setup.agents.push(AgentSpec::new("walker", Vec2::ZERO).in_team("blue"));
    setup.teams.entry("blue".into()).or_default().coach = Some(LayerSpec::new("other.coach"));
    let roles: Vec<_> =
        run(&mut world(setup), 1).decisions.intents().iter().map(|intent| intent.role).collect();
    assert_eq!(roles, [None, Some("runner".into())]);
}

#[test]
fn states_stay_with_their_agents_as_others_come_and_go() {
    let mut world = world(setup(3, vec![noisy()]));
    world.apply(Command::set("agents/walker-3/toy.push/state/ticks", 100).unwrap()).unwrap();
    run(&mut world, 5);
    world.apply(Command::Remove("walker-1".into())).unwrap();
    world.apply(Command::Spawn(Box::new(AgentSpec::new("walker", Vec2::ZERO)))).unwrap();
    let tick = run(&mut world, 1);
    let states: Vec<_> = tick
        .decisions
        .details
        .values()
        .map(|detail| detail.layers[0].state.value()["ticks"].clone())
        .collect();
    assert_eq!(states, [6, 106, 1]);
}
