//! The testkit, used as a plugin's own tests would use it.

use std::sync::atomic::{AtomicU32, Ordering};
use tickscope_core::prelude::*;
use tickscope_core::{Expectation, Setup};
use tickscope_testkit::{
    FaultKind, Run, assert_deterministic, assert_transcript, fixture_setup, shared,
};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Blink {
    every: u64,
    impure: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Light {
    #[default]
    Off,
    On,
}

impl Behaviour for Blink {
    const NAME: &'static str = "lamp.blink";
    type State = Light;

    fn decide(&self, light: &mut Light, intent: &mut Intent, cx: &mut Cx<'_>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let turn = cx.senses.tick / self.every;
        let before = std::mem::replace(light, [Light::Off, Light::On][turn as usize % 2]);
        if (before, *light) == (Light::Off, Light::On) {
            cx.trace.event("lit", None);
        }
        cx.trace.why("taking turns").detail(format_args!("turn {turn}"));
        if self.impure {
            let calls = CALLS.fetch_add(1, Ordering::Relaxed);
            intent.motion = Motion::Velocity(Vec2::new(1.0, calls as f32));
        }
    }
}

fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.behaviour::<Blink>();
    registry
}

fn blink_with(parameter: &str, ron: &str) -> Setup {
    let mut setup = fixture_setup(&registry(), "lamp/blink.ron");
    let value = tickscope_scenario::parse_value(ron).unwrap();
    setup.set(&format!("kinds/lamp/lamp.blink/{parameter}"), value).unwrap();
    setup
}

#[test]
fn a_transcript_has_a_line_for_each_change_and_event() {
    let run = Run::fixture(&registry(), "lamp/blink.ron");
    assert_transcript!(run, @r"
    tick  0  left   lamp.blink  Off  turn 0
    tick  0  right  lamp.blink  Off  turn 0
    tick 10  left   lamp.blink  On   turn 1
    tick 10  right  lamp.blink  On   turn 1
    tick 10  left   lamp.blink       event: lit
    tick 10  right  lamp.blink       event: lit
    tick 20  left   lamp.blink  Off  turn 2
    tick 20  right  lamp.blink  Off  turn 2
    ");
    assert_transcript!(run.transcript().only(&["right"]).ticks(15..), @r"
    tick 15  right  lamp.blink  On   turn 1
    tick 20  right  lamp.blink  Off  turn 2
    ");
}

#[test]
fn a_run_answers_questions_about_its_agents() {
    let run = Run::file(&registry(), "fixtures/lamp/blink.ron");
    assert_eq!((run.ticks().len(), run.path("left").len()), (25, 25));
    assert_eq!(run.distance("left", "right"), 5.0);
    assert_eq!(run.modes("left", "lamp.blink"), ["Off", "On", "Off"]);
    assert_eq!(run.reasons("left", "lamp.blink"), ["taking turns"]);
    assert_eq!(run.events("lit").iter().map(|(tick, _)| *tick).collect::<Vec<_>>(), [10, 10]);
    assert_eq!(run.faults(), []);
    run.assert_expectations();
    assert_deterministic(&registry(), run.setup());
}

#[test]
fn a_flickering_layer_is_a_fault_and_does_not_fill_pages() {
    let run = Run::new(&registry(), blink_with("every", "1").with_ticks(600));
    let transcript = run.transcript().to_string();
    assert_eq!(transcript.lines().count(), 2 * 12 + 1);
    assert!(transcript.ends_with("and 1776 more from lamp.blink\n"), "{transcript}");
    assert_eq!(run.faults()[0].kind, FaultKind::Flicker);
}

#[test]
#[should_panic = "left"]
fn an_impure_behaviour_fails_the_determinism_check() {
    assert_deterministic(&registry(), &blink_with("impure", "true"));
}

#[test]
#[should_panic = "tick 0: layer lamp.blink of left panicked"]
fn a_layer_that_panics_fails_the_test() {
    Run::new(&registry(), blink_with("every", "0"));
}

#[test]
#[should_panic = "tick > 99"]
fn an_expectation_that_does_not_hold_fails_the_test() {
    let mut setup = blink_with("every", "10");
    setup.expect = vec![Expectation::Eventually("tick > 99".to_owned())];
    Run::new(&registry(), setup).assert_expectations();
}

#[test]
#[should_panic = "did you mean `left`?"]
fn a_misspelt_agent_has_no_empty_history() {
    Run::fixture(&registry(), "lamp/blink.ron").history("lfet");
}

#[test]
#[should_panic = "needs the `shared` folder"]
fn a_missing_shared_file_says_what_the_test_needs() {
    shared("data/nothing.map");
}

#[test]
#[should_panic = "it holds for last"]
fn an_expectation_sees_the_state_of_agents_beyond_those_that_are_watched() {
    let scenario = r#"(ticks: 2, kinds: {"lamp": (stack: [("lamp.blink", (every: 1))])},
        agents: [(kind: "lamp", at: (0, 0), count: 70, scatter: 9), (name: "last", kind: "lamp", at: (0, 0))],
        expect: [Never("agent.name == 'last' && agent.layers[0].why == 'turn 1'")])"#;
    Run::new(&registry(), tickscope_testkit::setup(&registry(), scenario)).assert_expectations();
}
