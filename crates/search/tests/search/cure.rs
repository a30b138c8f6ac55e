use crate::{SNAG, cured, cures, fixture, passes, run, scene, with};
use tickscope::{Expectation, Setup};
use tickscope_search::{CureSearch, Cures, SearchError};

fn arguments(found: &Cures) -> Vec<String> {
    let each = found
        .cures
        .iter()
        .map(|cure| Vec::from_iter(cure.edits.iter().map(|it| it.argument())).join(" "));
    each.collect()
}

fn search(setup: &Setup, change: impl FnOnce(&mut CureSearch)) -> Result<Cures, SearchError> {
    let mut search = CureSearch::new(setup.clone());
    change(&mut search);
    search.run(&tickscope::registry(), |_| {})
}

fn only(setup: &Setup, path: &str) -> Cures {
    search(setup, |it| it.only = vec![path.to_owned()]).unwrap()
}

fn expecting(mut setup: Setup, expectation: Expectation) -> Setup {
    setup.expect.push(expectation);
    setup
}

/// A hunter that is 5.8 m from someone that it must notice.
fn short_sighted(radius: f32, speed: f32) -> Setup {
    scene(&format!(
        r#"(ticks: 300, kinds: {{
            "hero": (), "hunter": (body: Disc(max_speed: {speed}), stack: [
                ("monster.hunter", (radius: {radius}, notices: ["hero"], wander: 0, hearing: 0)), ("chase.pursue", ())])}},
        agents: [(name: "hunter", kind: "hunter", at: (0, 0)), (name: "hero", kind: "hero", at: (5.8, 0))],
        expect: [Eventually("distance(agents.hunter, agents.hero) < 1.5")])"#
    ))
}

#[test]
fn the_corner_snag_is_offered_a_slimmer_body_and_the_other_planner_for_under_300_runs() {
    let (setup, mut lists) = (fixture(SNAG), Vec::new());
    let found = CureSearch::new(setup.clone())
        .run(&tickscope::registry(), |so_far| lists.push(so_far.len()))
        .unwrap();
    let offered = arguments(&found);
    assert_eq!(offered[0], "kinds/monster/body/radius=0.4");
    assert_eq!(
        found.cures[0].edits[0].to_string(),
        "monster, body: radius 0.6 → 0.4 (works up to 0.49)"
    );
    assert!(
        offered
            .iter()
            .any(|it| it.starts_with("kinds/monster/stack=") && it.contains("pathing.follow"))
    );
    // Even if every try were a whole run.
    assert!(found.tries <= 150, "{}", found.effort());
    assert_eq!((lists.first(), lists.last()), (Some(&1), Some(&offered.len())));
    assert_eq!(
        (found.cures[0].nearby.passed, found.unedited.passed, found.unedited.runs),
        (8, 0, 8)
    );
    for cure in &found.cures {
        let run = run(cured(&setup, cure));
        assert!(run.faults().is_empty() && run.distance("grunt", "hero") < 1.5, "{cure:?}");
    }
}

#[test]
fn a_number_is_round_and_comes_with_the_range_that_works() {
    let found = only(&short_sighted(4.0, 3.0), "kinds/hunter/monster.hunter/radius");
    assert_eq!(
        found.cures[0].edits[0].to_string(),
        "hunter, monster.hunter: radius 4 → 6 (works from 5.8)"
    );

    let bounded =
        expecting(short_sighted(8.0, 0.3), Expectation::Never("agent.speed > 1.5".into()));
    let edit = only(&bounded, "kinds/*/body/max_speed").cures.remove(0).edits.remove(0);
    assert_eq!((edit.to.as_f64(), edit.works_to), (Some(1.0), Some(1.5)));
    assert!(passes(&with(bounded, &[format!("{}={}", edit.path, edit.works_from.unwrap())])));
}

#[test]
fn blinding_stopping_or_slowing_the_monster_is_no_cure() {
    let unrelated = Expectation::Never("agent.speed > 50.0".into());
    for setup in [fixture(SNAG), expecting(fixture(SNAG), unrelated)] {
        for (path, cheat) in [
            ("monster.classic/radius", 0.5),
            ("pathing.classic/speed", 0.3),
            ("body/max_speed", 0.3),
        ] {
            let path = format!("kinds/monster/{path}");
            let cheated = with(setup.clone(), &[format!("{path}={cheat}")]);
            assert!(
                passes(&cheated) && run(cheated).distance("grunt", "hero") > 3.0,
                "{path} should hide the fault"
            );
            let found = only(&setup, &path);
            for cure in &found.cures {
                assert!(run(cured(&setup, cure)).distance("grunt", "hero") < 1.5, "{cure:?}");
            }
            assert_eq!(found.tried.len(), 1);
        }
    }
}

#[test]
fn a_walker_that_must_cross_what_it_must_never_enter_has_no_cure() {
    let setup = scene(
        r#"(ticks: 400, level: Rows(rows: ["..........."]),
        kinds: {"walker": (body: Disc(radius: 0.3), stack: [("pathing.follow", ())])},
        agents: [(name: "ada", kind: "walker", at: (0.5, 0.5), goal: (10.5, 0.5))],
        expect: [Never("agent.pos[0] > 5.0 && agent.pos[0] < 7.0")])"#,
    );
    let found = cures(&setup);
    assert_eq!(arguments(&found), [""; 0]);
    assert!(
        found.untried.is_empty()
            && found.tried.iter().any(|it| it.1 && it.0.to_string().ends_with("max_speed"))
    );
}

#[test]
fn stopping_short_at_a_wall_or_growing_up_to_the_target_is_no_cure_but_a_planner_is() {
    let setup = scene(
        r#"(ticks: 900, level: Rows(rows: ["..........", "....###...", "......#...", "....###...", ".........."]),
        kinds: {"post": (), "walker": (body: Disc(radius: 0.3), stack: [("steering.arrive", ())])},
        agents: [(name: "ada", kind: "walker", at: (0.5, 2.5), target: "post"), (name: "post", kind: "post", at: (9, 2.5))])"#,
    );
    let offered = arguments(&cures(&setup));
    assert!(!offered.is_empty() && offered.iter().all(|it| it.contains("pathing.")), "{offered:?}");
}

#[test]
fn a_prop_a_threshold_in_a_condition_and_a_forgotten_kind_are_found() {
    let fighter = |kinds: &str, health: u32| {
        scene(&format!(
            r#"(ticks: 300, kinds: {{"foe": (), "fighter": (props: {{"health": {health}}}, stack: [
                ("decide.select", (options: [(name: "fight", when: "agent.props.health > 50", stack: [("tactics.nearest", (kinds: [{kinds}]))])])),
                ("chase.pursue", ())])}},
            agents: [(name: "ada", kind: "fighter", at: (0, 0)), (name: "foe", kind: "foe", at: (5, 0))],
            expect: [Eventually("distance(agents.ada, agents.foe) < 1.2")])"#
        ))
    };
    assert_eq!(
        arguments(&cures(&fighter(r#""foe""#, 40))),
        [
            "kinds/fighter/props/health=60",
            r#"kinds/fighter/decide.select/options/0/when="agent.props.health > 30""#
        ]
    );
    assert_eq!(
        arguments(&cures(&fighter(r#""fighter""#, 90))),
        [r#"kinds/fighter/fight:tactics.nearest/kinds=["fighter", "foe"]"#]
    );
}

#[test]
fn setting_what_an_expectation_reads_is_no_cure() {
    let setup = scene(
        r#"(kinds: {"miner": (props: {"gold": 1})}, agents: [(kind: "miner", at: (0, 0))], expect: [Eventually("agent.props.gold > 2")])"#,
    );
    assert_eq!(arguments(&cures(&setup)), [""; 0]);
}

#[test]
fn two_edits_are_found_where_one_is_not_enough() {
    let setup = short_sighted(2.0, 0.2);
    let found = cures(&setup);
    let mut best = Vec::from_iter(found.cures[0].edits.iter().map(|edit| edit.argument()));
    best.sort();
    assert_eq!(best, ["kinds/hunter/body/max_speed=1", "kinds/hunter/monster.hunter/radius=6"]);
    assert!(found.cures.iter().all(|cure| passes(&cured(&setup, cure))));
}

#[test]
fn each_of_two_snagged_kinds_gets_its_edit_unless_one_agent_is_asked_about() {
    let mut setup = fixture(SNAG);
    setup.kinds.insert("ogre".into(), setup.kinds[&tickscope::Label::new("monster")].clone());
    setup.agents.push(tickscope::AgentSpec::new("ogre", [1.25, 1.25].into()).named("ogre"));
    setup.physics = tickscope::PhysicsKind::Kinematic;
    assert_eq!(run(setup.clone()).faults().len(), 2);

    let found = cures(&setup);
    assert_eq!(found.cures[0].edits.len(), 2);
    assert!(passes(&cured(&setup, &found.cures[0])));
    let found = search(&setup, |it| it.agent = Some("grunt".into())).unwrap();
    let left = run(cured(&setup, &found.cures[0])).faults();
    assert!(
        found.cures[0].edits.len() == 1
            && left.iter().all(|it| &*it.agent == "ogre")
            && !left.is_empty()
    );
    assert!(
        search(&setup, |it| it.agent = Some("grunk".into()))
            .unwrap_err()
            .to_string()
            .contains("`grunt`")
    );
}

#[test]
fn an_agents_own_value_is_changed_where_its_kinds_would_not_reach_it() {
    let setup = with(short_sighted(8.0, 3.0), &["agents/hunter/monster.hunter/radius=1"]);
    assert!(
        arguments(&cures(&setup)).contains(&"agents/hunter/monster.hunter/radius=6".to_owned())
    );
}

#[test]
fn a_late_fault_is_searched_from_a_keyframe_and_checked_from_tick_0() {
    let mut setup = with(fixture(SNAG), &["agents/grunt/suspended=true", "ticks=9600"]);
    let command = tickscope::Command::set("agents/grunt/suspended", false).unwrap();
    setup.commands.push(tickscope::Scheduled { tick: 9000, command });
    let found = only(&setup, "kinds/monster/monster.classic");
    assert!(found.cures.is_empty());
    let found = cures(&setup);
    assert!(found.runs < found.tries * 3 / 4, "{}", found.effort());
    assert!(run(cured(&setup, &found.cures[0])).distance("grunt", "hero") < 1.5);
}

#[test]
fn a_body_that_is_out_of_the_wall_but_too_wide_to_get_anywhere_is_not_cured() {
    let setup = with(fixture("steering/passing-bay.ron"), &["kinds/walker/body/radius=2"]);
    let found = only(&setup, "kinds/walker/body/radius");
    assert!(run(cured(&setup, &found.cures[0])).agent("west").at().x > 15.0);
}

#[test]
fn a_value_that_is_far_from_its_default_comes_before_a_swap() {
    let setup = with(short_sighted(8.0, 3.0), &["kinds/hunter/chase.pursue/stop_at=5"]);
    assert_eq!(arguments(&cures(&setup))[0], "kinds/hunter/chase.pursue/stop_at=1.2");
}

#[test]
fn a_run_that_ends_before_the_monster_could_arrive_is_still_cured() {
    let found = cures(&fixture(SNAG).with_ticks(312));
    assert_eq!(arguments(&found)[0], "kinds/monster/body/radius=0.4");
}

#[test]
fn the_answer_is_the_same_on_any_threads_and_within_any_budget() {
    for runs in [5, 20, 45, 1000] {
        let [one, many] = [1, 7].map(|threads| {
            search(&fixture(SNAG), |it| (it.budget.runs, it.budget.threads) = (runs, threads))
                .unwrap()
        });
        assert_eq!((&one.cures, one.runs, one.tries), (&many.cures, many.runs, many.tries));
        assert!(
            one.runs <= runs && one.cures.iter().all(|cure| passes(&cured(&fixture(SNAG), cure))),
            "{one:?}"
        );
    }
}

#[test]
fn stopping_keeps_the_cures_so_far() {
    let search = CureSearch::new(fixture(SNAG));
    let found = search.run(&tickscope::registry(), |_| search.budget.progress.stop()).unwrap();
    assert!(!found.cures.is_empty() && found.runs < cures(&fixture(SNAG)).runs);
    assert!(matches!(search.run(&tickscope::registry(), |_| {}), Err(SearchError::Stopped)));
}

#[test]
fn a_sound_scenario_has_nothing_to_cure_and_a_misspelt_path_is_refused() {
    let found = cures(&fixture("pathing/corner-cured.ron"));
    assert_eq!((found.faults.len(), found.cures.len(), found.runs), (0, 0, 1));
    let error =
        search(&fixture(SNAG), |it| it.only = vec!["kinds/monstre/body".into()]).unwrap_err();
    assert!(error.to_string().contains("`kinds/monster/body`"), "{error}");
}
