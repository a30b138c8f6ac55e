//! An expectation that tests nothing must not pass.

use crate::toy::{guarded_hero, registry};
use tickscope_analysis::{Expectations, QueryError, Verdict};
use tickscope_core::{Expectation, Setup, Watch, World};

fn judge_in(mut setup: Setup, expectation: Expectation) -> Result<Verdict, QueryError> {
    setup.expect = vec![expectation];
    let (ticks, mut world) = (setup.ticks, World::new(&registry(), setup).unwrap());
    let mut expectations = Expectations::for_world(&world)?;
    (0..ticks).try_for_each(|_| expectations.push(&world.step(&Watch::ALL)))?;
    Ok(expectations.finish()?.remove(0))
}

fn never(query: &str) -> Result<Verdict, QueryError> {
    judge_in(guarded_hero(""), Expectation::Never(query.into()))
}

fn eventually(query: &str) -> Result<Verdict, QueryError> {
    judge_in(guarded_hero(""), Expectation::Eventually(query.into()))
}

#[track_caller]
fn assert_fails(verdict: Result<Verdict, QueryError>, cause: &str) {
    let verdict = verdict.unwrap();
    assert!(!verdict.passed() && verdict.to_string().contains(cause), "{verdict}");
}

#[test]
fn what_is_plainly_true_holds() {
    for query in [
        "agent.name == 'rock' && agent.vel == [0, 0]",
        "agent.pos == [19, 5.3] && agent.pos == [19, 5.3, 0]",
        "agent.pos in [[0, 0], [19, 5.3]]",
        "!(agent.pos != [19, 5.3])",
        "!has(agent.target) && !has(agent.goal) && !('target' in agent)",
        "agent.name == 'rock' && agent.target != 'hero'",
        "agent.values.worry * 3 == 0.3",
        "agent.pos.y - 5 == 0.3",
        "agent.pos.y <= 5.3 && agent.pos.y >= 5.3",
        "0.1 + 0.2 == 0.3",
        "agent.motion == 'velocity'",
    ] {
        assert!(eventually(query).unwrap().passed(), "{}", eventually(query).unwrap());
        assert_fails(never(query), "it holds");
    }
}

#[test]
fn arithmetic_on_a_field_equals_the_decimal_that_it_looks_like() {
    let fields = r#"ticks: 1, kinds: {"k": (body: Disc(radius: 0.3))},
        agents: [(kind: "k", at: (0, 0), heading_deg: 30)]"#;
    for query in ["agent.radius * 2 == 0.6", "agent.radius / 3 == 0.1", "agent.heading_deg == 30"] {
        let verdict = judge_in(crate::toy::setup(fields), Expectation::Eventually(query.into()));
        assert!(verdict.unwrap().passed(), "{query}");
    }
}

#[test]
fn a_condition_that_no_tick_could_judge_fails_whichever_way_it_is_expected() {
    for (query, cause) in [
        ("agent.goal.x > 0", "always had a value missing"),
        ("distance(agent, agent.goal) < 1", "always had a value missing"),
        ("agent.name == 'hero' && agent.target.speed > 9", "always had a value missing"),
        ("agent.motion.drive.throttle < 0", "always had a value missing"),
        ("agents.all(a, distance(a, a.goal) < 1)", "always had a value missing"),
        ("agents.exists(a, a.goal.x > 0)", "always had a value missing"),
        ("agent.values.wory > 1", "never traced; did you mean `worry`?"),
        ("agent.state.count == 'many'", "which are never equal"),
        ("agent.state.mode == 3", "which are never equal"),
        ("0.0 / 0.0 > agent.speed", "only ever compared NaN"),
        ("agent.heading_deg > 270", "a heading is from -180 to 180"),
        ("tick == 2.5", "whole number"),
    ] {
        assert_fails(never(query), cause);
        assert_fails(eventually(query), cause);
    }
}

#[test]
fn a_match_that_rests_on_something_missing_is_no_pass() {
    assert_fails(eventually("!agents.exists(a, a.goal.x > 0)"), "missing");
    assert_fails(eventually("size(agents.filter(a, a.goal.x > 0)) == 0"), "missing");
    assert_fails(eventually("agent.state.count != 'many'"), "never equal");
    // The hero and the rock have no target, so this is not known of all.
    assert_fails(eventually("agents.all(a, distance(a, a.target) < 99)"), "it never holds");
}

#[test]
fn a_run_with_nobody_in_it_tests_nothing() {
    let empty = crate::toy::setup("ticks: 3, kinds: {}, agents: []");
    assert_fails(judge_in(empty, Expectation::Never("agent.speed > 1".into())), "no agent");
}

#[test]
fn a_value_that_is_missing_only_sometimes_or_is_asked_after_is_no_fault() {
    for query in [
        "distance(agent, agent.target) > 99",
        "agent.state.count > 999",
        "has(agent.goal) && agent.goal.x > 0",
        "agent.goal != null && distance(agent, agent.goal) < 1",
        "has(facts.winner) && facts.winner == 'red'",
        "agent.kind == 'rock' && agent.speed > 0",
    ] {
        let verdict = never(query).unwrap();
        assert!(verdict.passed() && verdict.warning.is_none(), "{verdict}");
    }
}

#[test]
fn a_word_that_a_field_cannot_hold_is_an_error() {
    for (query, hint) in [
        ("agent.name == 'heor'", "`hero`"),
        ("agent.target in ['hero', 'rokc']", "`rock`"),
        ("agent.kind == 'gaurd'", "`guard`"),
        ("agent.mode == 'Alret'", "`Alert`"),
        ("'Alret' == agent.state.mode", "`Alert`"),
        ("agent.motion == 'hodl'", "`hold`"),
        ("agent.purpose == 'Wait'", "`wait`"),
        ("agent.pos == [1]", "is a point"),
        ("agent.speed == null", "never null"),
    ] {
        let error = never(query).unwrap_err();
        assert!(error.message.contains(hint), "{query}: {error}");
    }
}

#[test]
fn what_may_be_meant_passes_with_a_warning() {
    for (verdict, warning) in [
        (never("agent.speed < 0"), "never negative"),
        (never("events.exists(e, e.what == 'sav')"), "did you mean 'saw'?"),
        (never("has(facts.secnds)"), "did you mean `seconds`?"),
        (eventually("agents.filter(a, a.speed > 9).all(a, a.radius > 1)"), "always empty"),
    ] {
        let verdict = verdict.unwrap();
        assert!(verdict.passed() && verdict.to_string().contains(warning), "{verdict}");
    }
}
