use crate::{SNAG, fixture, passes, run, scene, with};
use tickscope::prelude::*;
use tickscope::scenario::{Scenario, write_scenario};
use tickscope::{AgentSpec, Expectation, Input, Kind, LayerSpec, Scheduled, Setup};
use tickscope_search::{Cause, Shrink, Shrunk};
use tickscope_testkit::{FaultKind, Run};

/// Its setup is what a file that it was written to loads as.
fn shrunk_by(registry: &Registry, shrink: Shrink) -> Shrunk {
    let (mut shrunk, folder) =
        (shrink.run(registry).unwrap().unwrap(), tempfile::tempdir().unwrap());
    write_scenario(&shrunk.setup, folder.path().join("small.ron")).unwrap();
    shrunk.setup = Scenario::load(folder.path().join("small.ron"), registry).unwrap().into_setup();
    shrunk
}

fn shrunk(setup: Setup) -> Shrunk {
    shrunk_by(&tickscope::registry(), Shrink::new(setup))
}

fn names(setup: &Setup) -> Vec<&str> {
    setup.agents.iter().map(|spec| spec.name.as_deref().unwrap()).collect()
}

fn is_stuck(setup: &Setup, name: &str) -> bool {
    run(setup.clone()).faults().iter().any(|it| it.kind == FaultKind::Stuck && *it.agent == *name)
}

/// The snag with 40 who wander about, before it in the list, and some input and commands.
fn market() -> Setup {
    let stack = ["steering.wander", "steering.avoid_walls"].map(LayerSpec::new);
    let mut setup = fixture(SNAG).with_kind("shopper", Kind::new(Body::disc(0.1, 0.6), stack));
    setup.agents.insert(0, AgentSpec::new("shopper", Vec2::new(2.0, 2.0)).group(40, 1.4));
    let commands = [
        (20, Command::Input(Input::from_stick(Vec2::X))),
        (25, Command::Input(Input::default())),
        (50, Command::set("agents/shopper-7/target", "hero").unwrap()),
        (60, Command::Spawn(Box::new(AgentSpec::new("shopper", Vec2::new(1.0, 1.0))))),
        (90, Command::Remove("shopper-41".into())),
    ];
    setup.commands.extend(commands.map(|(tick, command)| Scheduled { tick, command }));
    setup
}

#[test]
fn a_snag_among_forty_bystanders_comes_down_to_the_two_that_matter() {
    let small = shrunk(market());
    assert_eq!(names(&small.setup), ["grunt", "hero"]);
    assert!(is_stuck(&small.setup, "grunt") && small.is_finished);
    assert_eq!(
        (small.before.agents, small.after.layers, small.after.commands, small.after.walls),
        (43, 2, 0, 1)
    );
    assert!(
        small.setup.ticks <= 360 && small.setup.restaged.is_none() && small.setup.kinds.len() == 2
    );
}

#[test]
fn the_result_is_the_same_on_any_threads_and_a_small_budget_gives_what_it_has() {
    for runs in [4, 1000] {
        let [one, many] = [1, 5].map(|threads| {
            let mut shrink = Shrink::new(market());
            (shrink.budget.runs, shrink.budget.threads) = (runs, threads);
            shrunk_by(&tickscope::registry(), shrink)
        });
        assert_eq!((&one.setup, one.runs), (&many.setup, many.runs));
        assert!(
            is_stuck(&one.setup, "grunt") && one.runs <= runs && one.is_finished == (runs == 1000)
        );
    }
}

#[test]
fn a_late_fault_on_a_large_map_starts_later_on_a_part_of_it() {
    let cost = |tile: IVec2| {
        u8::from(
            !((108..112).contains(&tile.x) && tile.y < 108
                || tile.x % 9 + tile.y % 7 == 0 && tile.x < 90),
        )
    };
    let grid = tickscope::Grid::from_fn(IVec2::splat(160), 0.5, cost).unwrap();
    let starts = [
        "agents/grunt/at=(51.25, 55.75)",
        "agents/hero/at=(58.25, 51.25)",
        "agents/grunt/suspended=true",
        "ticks=3000",
    ];
    let mut setup = with(fixture(SNAG).with_level(Level::from(grid)), &starts);
    setup.commands.push(Scheduled {
        tick: 2000,
        command: Command::set("agents/grunt/suspended", false).unwrap(),
    });
    let small = shrunk(setup);
    assert!(is_stuck(&small.setup, "grunt") && small.setup.ticks <= 420, "{small}");
    assert!(
        small.setup.level.grid().unwrap().size().max_element() < 30 && small.after.walls < 5,
        "{small}"
    );
}

#[test]
fn a_failed_eventually_keeps_its_length_and_those_it_names_with_what_they_do() {
    let mut setup = with(
        market(),
        &[
            r#"kinds/monster/stack=[("monster.classic", (radius: 10, notices: ["player"])), ("pathing.follow", (stop_short: 2))]"#,
        ],
    );
    let arrives = Expectation::Eventually("distance(agents.grunt, 'hero') < 1.2".into());
    setup.expect = vec![Expectation::Never("agent.speed > 99.0".into()), arrives.clone()];
    let small = shrunk(setup.clone());
    assert_eq!(
        (names(&small.setup), small.setup.ticks, &small.setup.expect),
        (vec!["grunt", "hero"], 600, &vec![arrives])
    );
    assert!(!passes(&small.setup));
    assert!(run(small.setup).agent("grunt").at().distance(run(setup).agent("grunt").at()) < 2.0);
}

#[test]
fn a_broken_never_keeps_the_command_and_the_polygon_that_it_needs() {
    let small = shrunk(scene(
        r#"(ticks: 900, level: Polygons(floors: [[(0, 0), (20, 0), (20, 10), (0, 10)]],
            walls: [[(9, 0), (10, 0), (10, 8), (9, 8)], [(15, 8), (16, 8), (16, 9)], [(1, 8), (2, 8), (2, 9)]]),
        regions: {"rug": (polygon: [(3, 3), (4, 3), (4, 4)])},
        kinds: {"walker": (stack: [("pathing.follow", ()), ("steering.avoid", ())])},
        agents: [(name: "bob", kind: "walker", at: (18, 8), goal: (18, 6)), (name: "ada", kind: "walker", at: (5, 1))],
        commands: [(tick: 10, set: "agents/ada/goal", to: (15, 1)), (tick: 20, emit: (what: "bell", at: (1, 1), range: 3))],
        expect: [Never("agent.name == 'ada' && agent.pos[1] > 7.0")])"#,
    ));
    let after = small.after;
    assert_eq!(
        (names(&small.setup), after.layers, after.commands, after.walls),
        (vec!["ada"], 1, 1, 1)
    );
    assert!(!passes(&small.setup) && small.setup.ticks < 300);
}

#[test]
fn nested_layers_and_options_go_too() {
    let stack = r#"kinds/monster/stack=[("decide.select", (options: [
        (name: "rest", when: "time > 500.0", stack: [("tactics.stand", ())]),
        (name: "hunt", stack: [("tactics.emit", (every: 1.0)), ("tactics.nearest", (kinds: ["player"])), ("pathing.classic", ())])]))]"#;
    let mut setup = fixture(SNAG);
    let ron = stack.split_once('=').unwrap().1;
    let like = scene(&format!(
        r#"(kinds: {{"player": (), "monster": (body: Disc(radius: 0.6, max_speed: 2), stack: {ron})}}, agents: [])"#
    ));
    setup.kinds = like.kinds;
    let small = shrunk(setup);
    assert!(is_stuck(&small.setup, "grunt"));
    let options = &small.setup.kinds[&Label::new("monster")].stack[0].params["options"];
    assert_eq!((options.as_array().unwrap().len(), small.after.layers), (1, 3));
}

/// Panics for one agent in a thousand, by its id.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Unlucky {}

impl Behaviour for Unlucky {
    const NAME: &'static str = "test.unlucky";
    type State = ();

    fn decide(&self, (): &mut (), _: &mut Intent, cx: &mut Cx<'_>) {
        assert!(cx.me.id != AgentId(17) || cx.senses.tick < 30, "unlucky");
    }
}

#[test]
fn a_panic_that_hangs_on_an_id_keeps_that_id_with_nobody_else() {
    let mut registry = tickscope::registry();
    registry.behaviour::<Unlucky>();
    let kind = Kind::new(Body::default(), [LayerSpec::new("test.unlucky")]);
    let setup = Setup::default()
        .with_kind("cat", kind)
        .with_agent(AgentSpec::new("cat", Vec2::ZERO).group(30, 9.0));
    let small = shrunk_by(&registry, Shrink::new(setup));
    assert_eq!((names(&small.setup), &small.fault.cause), (vec!["cat-18"], &Cause::BrokenLayer));
    let again = std::panic::AssertUnwindSafe(|| Run::new(&registry, small.setup));
    assert!(std::panic::catch_unwind(again).is_err());
}

#[test]
fn a_sound_scenario_has_nothing_to_shrink() {
    assert!(
        Shrink::new(fixture("pathing/corner-cured.ron"))
            .run(&tickscope::registry())
            .unwrap()
            .is_none()
    );
}
