use crate::toy::{registry, run, setup};
use tickscope_analysis::{Difference, Trial, VerifyError, verify};
use tickscope_core::Watch;

fn failure(params: &str) -> (Trial, Difference) {
    let setup = setup(&format!(
        r#"ticks: 100, tick_rate: 10,
        kinds: {{"rock": (), "toy": (stack: [("toy.act", ({params}))])}},
        agents: [(kind: "rock", at: (9, 9), count: 70), (kind: "toy", at: (0, 0), count: 2)]"#
    ));
    match verify(&registry(), &setup) {
        Err(VerifyError::Differs { trial, difference }) => (trial, *difference),
        other => panic!("expected a difference, not {other:?}"),
    }
}

fn place(difference: &Difference) -> (u64, Option<&str>, &str) {
    (difference.tick, difference.agent.as_deref(), &difference.field)
}

#[test]
fn a_static_counter_fails_the_rewind() {
    let (trial, difference) = failure("habit: CountInStatic");
    assert_eq!(trial, Trial::Rewind { from: 0 });
    assert_eq!(place(&difference), (0, Some("toy-1"), "toy.act/state/count"));
}

#[test]
fn reading_whether_tracing_is_on_fails_even_late_and_beyond_the_default_watch() {
    let (trial, difference) = failure("habit: RememberTracing, period: 8");
    assert_eq!(trial, Trial::Tracing);
    assert_eq!(
        VerifyError::Differs { trial, difference: difference.into() }.to_string(),
        "turning tracing off changes the run at tick 80, toy-1, toy.act/state/count: 1 against 0"
    );
}

#[test]
fn reading_the_thread_fails_on_two_threads() {
    let (trial, difference) = failure("habit: ReadThread");
    assert_eq!(trial, Trial::Threads);
    assert_eq!(place(&difference), (0, Some("toy-1"), "motion"));
}

#[test]
fn a_pure_run_passes_and_is_rewound_to_the_moment_that_bodies_meet() {
    let setup = setup(
        r#"ticks: 200, physics: Rapier2d,
        kinds: {"toy": (body: Disc(radius: 0.5, max_speed: 3), stack: [("toy.act", (habit: Seek))])},
        agents: [(kind: "toy", at: (-4, 0), goal: (4, 0)), (kind: "toy", at: (4, 0), goal: (-4, 0))]"#,
    );
    let verified = verify(&registry(), &setup).unwrap();
    let ticks: Vec<_> = run(setup, Watch::NONE).collect();
    let meet = ticks.iter().position(|tick| tick.frame.agents[1].pos.x <= 0.525).unwrap() as u64;
    assert_eq!(verified.keyframes, [0, 50, meet, 100, 150]);
    assert_eq!(verified.hash, ticks[199].hash);
}

#[test]
fn runs_of_no_ticks_and_of_one_pass() {
    for ticks in [0, 1] {
        let setup = tickscope_core::Setup::default().with_ticks(ticks);
        assert_eq!(verify(&registry(), &setup).unwrap().ticks, ticks);
    }
}
