use crate::toy::{guarded_hero, run};
use std::sync::LazyLock;
use tickscope_analysis::{Expectations, Query, QueryError, Search};
use tickscope_core::{Expectation, Tick, Watch};

static TICKS: LazyLock<Vec<Tick>> = LazyLock::new(|| run(guarded_hero(""), Watch::ALL).collect());

fn find_in(ticks: &[Tick], query: &str) -> Result<String, QueryError> {
    let mut search = Search::new(query.parse()?);
    ticks.iter().try_for_each(|tick| search.push(tick).map(drop))?;
    Ok(search.finish()?.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
}

#[track_caller]
fn assert_all_find(expected: &str, queries: &[&str]) {
    for query in queries {
        assert_eq!(find_in(&TICKS, query).as_deref(), Ok(expected), "{query}");
    }
}

#[track_caller]
fn assert_refused(cases: &[(&str, &str)]) {
    for (query, part) in cases {
        let found = find_in(&TICKS, query);
        assert!(found.as_ref().is_err_and(|it| it.message.contains(part)), "{query}: {found:?}");
    }
}

#[test]
fn there_are_many_ways_to_ask_and_agents_without_the_field_are_skipped() {
    assert_all_find(
        "guard, ticks 30 to 59",
        &[
            "agent.target == 'hero'",
            "agent.target != null",
            "agent.target in ['hero', 'rock']",
            "agent.target.kind == 'player'",
            "agents[agent.target].speed > 0",
            "agent.target.startsWith('he')",
            "distance(agent, agent.target) < 100",
            "agent.mode == 'Alert'",
            "agent.state.mode != 'Calm'",
            "!(agent.state.count == 0)",
            "agent.layers[0].state.mode == 'Alert'",
            "agent.layers['toy.guard'].state.count >= 1",
            "agent.layers.exists(l, l.state.count > 0)",
            "agent.layers[0].why.matches('^hero is [0-9.]+ away$')",
            "agent.layers[0].label == 'in range'",
            "agent.values.distance <= agent.layers[0].values['radius']",
            "has(agent.state.count) && time >= 3",
        ],
    );
}

#[test]
fn a_query_without_agent_is_tried_once_a_tick() {
    assert_all_find(
        "ticks 30 to 59",
        &[
            "facts.seconds >= 3",
            "tick / 10 > 2",
            "distance('guard', agents.hero) < 4",
            "distance([1, 5.3], agents['hero'].pos) < 4",
            "agents.exists(name, agents[name].target == 'hero')",
            "size(agents.filter(a, a.mode == 'Alert')) == 1",
            "agents.all(a, a.state.count > 0)",
            "reports['toy.clock'].label == 'ticking' && int(time) > 2",
        ],
    );
    assert_all_find("tick 30", &["events.exists(e, e.what == 'saw' && e.other == 'hero')"]);
}

#[test]
fn numbers_mix_and_equal_what_the_dump_shows() {
    assert_all_find(
        "hero, ticks 1 to 59",
        &[
            "agent.speed * 2 > 1",
            "-agent.vel.x == 1 && agent.pos[1] == 5.3",
            "agent.vel == [-1, 0, 0]",
            "abs(agent.motion.velocity[0]) == 1 && tick > 0",
            "agent.motion != 'hold' && min(tick, 0.5) > 0",
        ],
    );
    assert_all_find("guard, ticks 0 to 59", &["agent.values.worry == 0.1"]);
}

#[test]
fn distance_goes_through_wrapped_edges() {
    assert_all_find("rock, ticks 0 to 59", &["distance(agent, 'guard') == 2"]);
}

#[test]
fn each_stretch_is_a_match_and_a_breakpoint_stops_only_as_it_begins() {
    let query = "agent.name != 'rock' && tick % 30 < 2";
    assert_all_find(
        "guard, ticks 0 to 1; hero, ticks 0 to 1; guard, ticks 30 to 31; hero, ticks 30 to 31",
        &[query],
    );
    let mut search = Search::new(query.parse().unwrap());
    let stops = TICKS.iter().filter(|tick| !search.push(tick).unwrap().is_empty());
    assert_eq!(stops.map(|tick| tick.frame.tick).collect::<Vec<_>>(), [0, 30]);
}

#[test]
fn a_misspelt_name_is_an_error_even_behind_a_false_and() {
    assert_refused(&[
        ("false && agent.sped > 1", "did you mean `speed`"),
        ("false && agent.target.knid == 'x'", "did you mean `kind`"),
        ("false && agent.motion.drive.throtle > 0", "did you mean `throttle`"),
        ("false && agent.state.mdoe == 'Calm'", "did you mean `mode`"),
        ("false && agent.layers[0].state['cuont'] > 0", "did you mean `count`"),
        ("false && agent.layers['toy.gaurd'].mode == 'x'", "did you mean `toy.guard`"),
        ("false && agent.layers.exists(l, l.values.wory > 0)", "did you mean `worry`"),
        ("false && agents.filter(a, true).exists(b, b.sped > 0)", "did you mean `speed`"),
        ("false && facts.second > 0", "did you mean `seconds`"),
        ("false && agents.heor.speed > 0", "did you mean `hero`"),
        ("false && distance(agent, 'heor') > 0", "did you mean `hero`"),
        ("false && distnce(agent, 'hero') > 0", "did you mean `distance`"),
        ("agents.hero.state.count > 0", "unknown state field `count`"),
        ("agent.state.count.up > 0", "unknown field `up`"),
        ("speed * 2 > 1", "did you mean `agent.speed`"),
        ("tik > 1", "did you mean `tick`"),
    ]);
    assert_all_find("", &["has(facts.winner) && facts.winner == 'red'", "agent.goal.x > 0"]);
}

#[test]
fn nonsense_gets_a_cause_and_never_a_panic() {
    assert_refused(&[
        ("", "empty"),
        ("agent.speed >", "column"),
        ("agent.name = 'hero'", "compare with `==`"),
        ("tick > 1 and tick < 3", "write `&&`"),
        ("agent.name == 'héro", "column"),
        ("agent.speed", "expected true or false"),
        ("agent.state.count", "expected true or false"),
        ("agent.speed == 'fast'", "cannot take a number and text"),
        ("agent.state.mode > 1", "cannot take text and a number"),
        ("agent.pos[7] > 0", "no item 7"),
        ("1 / (tick - 3) > 0", "no answer"),
        ("distance(agent) > 1", "takes 2"),
        ("distance(agent, 3) > 1", "takes agents, names and points"),
        ("agent.name.matches('(')", "regex"),
        (&format!("{}true{}", "(".repeat(2000), ")".repeat(2000)), ""),
        (&"tick+".repeat(2000), "longer than"),
    ]);
    // Whether or not the parser takes so long a chain, the stack must hold.
    let long = find_in(&TICKS[..1], &format!("{}1 < 0", "1+".repeat(2000)));
    assert!(long.is_err() || long == Ok(String::new()));
}

#[test]
fn a_query_says_whether_it_needs_tracing() {
    let unwatched: Vec<_> = run(guarded_hero(""), Watch::NONE).collect();
    let needs = |text| Query::parse(text).unwrap().needs_detail();
    for query in ["agent.state.mode == 'Alert'", "agent.layers[0].state.mode == 'Alert'"] {
        assert!(!needs(query));
        assert_eq!(find_in(&unwatched, query).unwrap(), "guard, ticks 30 to 59");
    }
    for query in ["agent.state.count > 0", "agent.values.worry > 0", "agent.layers[0].why == ''"] {
        assert!(needs(query), "{query}");
    }
    let error = find_in(&unwatched, "agent.state.count > 0").unwrap_err();
    assert!(error.message.contains("Only watched agents"), "{error}");
}

#[test]
fn expectations_say_where_they_held_and_refuse_a_misspelling_at_the_end() {
    let judge = |expect: &[Expectation]| {
        let mut expectations = Expectations::new(expect)?;
        TICKS.iter().try_for_each(|tick| expectations.push(tick))?;
        let verdicts = expectations.finish()?;
        Ok::<_, QueryError>(verdicts.iter().map(ToString::to_string).collect::<Vec<_>>())
    };
    let both = |text: &str| [Expectation::Eventually(text.into()), Expectation::Never(text.into())];
    assert_eq!(
        judge(&[both("agent.speed > 0"), both("tick > 99")].concat()).unwrap(),
        [
            "Eventually(\"agent.speed > 0\") passed: it holds for hero at tick 1",
            "Never(\"agent.speed > 0\") failed: it holds for hero at tick 1",
            "Eventually(\"tick > 99\") failed: it never holds",
            "Never(\"tick > 99\") passed: it never holds",
        ]
    );
    assert!(judge(&both("true || agent.state.cuont > 0")).is_err());
}
