//! A user's own program, whose behaviour panics, gives NaN or is not deterministic.

use crate::sandbox::{Output, Sandbox, assert_has, words};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicU32, Ordering};
use tickscope_core::prelude::*;

const ARGUMENTS: &str = "TICKSCOPE_TEST_ARGUMENTS";

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
enum Flaw {
    #[default]
    Panic,
    NotFinite,
    Impure,
}

/// Goes wrong from tick 7 on.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Flawed {
    flaw: Flaw,
}

impl Behaviour for Flawed {
    const NAME: &'static str = "test.flawed";
    type State = ();

    fn decide(&self, _: &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let speed = match self.flaw {
            _ if cx.senses.tick < 7 => 1.0,
            Flaw::Panic => panic!("out of ideas"),
            Flaw::NotFinite => f32::NAN,
            Flaw::Impure => CALLS.fetch_add(1, Ordering::Relaxed) as f32 / 1000.0,
        };
        intent.motion = Motion::Velocity(Vec2::X * speed);
    }
}

/// A sandbox with `flawed.ron`. In a process that [`own_program`] started, it is that program.
fn flawed(flaw: &str) -> Sandbox {
    if let Ok(line) = std::env::var(ARGUMENTS) {
        let mut registry = Registry::new();
        registry.behaviour::<Flawed>();
        let code = tickscope_cli::run_with_arguments(registry, words(&format!("own {line}")));
        std::process::exit((0..=2).find(|&it| code == ExitCode::from(it)).unwrap().into());
    }
    let sandbox = Sandbox::new();
    let kind = format!(r#"(body: Disc(radius: 1), stack: [("test.flawed", (flaw: {flaw}))])"#);
    let agent = r#"(name: "robot", kind: "bot", at: (0, 0))"#;
    sandbox.write(
        "flawed.ron",
        format!(r#"(ticks: 30, kinds: {{"bot": {kind}}}, agents: [{agent}])"#),
    );
    sandbox
}

/// Starts the running test again in a new process, as the command line with only [`Flawed`].
fn own_program(sandbox: &Sandbox, status: i32, line: &str) -> Output {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([std::thread::current().name().unwrap(), "--exact", "--nocapture"]);
    Output::of(command.env(ARGUMENTS, line).current_dir(sandbox.path(".")), status)
}

#[test]
fn a_panic_exits_1_with_its_place_and_the_recording_is_whole() {
    let sandbox = flawed("Panic");
    let output = own_program(&sandbox, 1, "run flawed.ron --record run.mcap");
    assert_has(&output.err, &["tick 7: layer test.flawed of robot panicked: out of ideas"]);

    // This program has no such behaviour, and reads the recording all the same.
    let dump = sandbox.ok("dump run.mcap");
    assert_eq!(dump.json_lines().len(), 8);
    assert!(!dump.err.contains("cut short"));
    assert_has(&sandbox.ok("explain run.mcap --tick 7 --agent robot").out, &["out of ideas"]);
    sandbox.refuses("export-test run.mcap --out case", &["test.flawed"]);

    assert_has(&own_program(&sandbox, 0, "export-test run.mcap --out case").err, &["stops before"]);
    own_program(&sandbox, 0, "run case/tests/replay.ron");
}

#[test]
fn nan_fails_every_command_that_runs_into_it() {
    let sandbox = flawed("NotFinite");
    for line in [
        "run flawed.ron --record run.mcap",
        "explain flawed.ron --tick 20 --agent robot",
        "find flawed.ron true",
        "faults flawed.ron",
        "verify flawed.ron",
        "sweep flawed.ron --seeds 0..2",
    ] {
        let Output { out, err } = own_program(&sandbox, 1, line);
        assert_has(&(out + &err), &["tick 7", "robot", "test.flawed"]);
    }
    assert_eq!(
        sandbox.exits(1, "faults run.mcap --json").json()["faults"][0]["kind"],
        "not_finite"
    );
}

#[test]
fn verify_names_the_tick_agent_and_field_of_an_impure_behaviour() {
    let sandbox = flawed("Impure");
    assert_has(
        &own_program(&sandbox, 1, "verify flawed.ron").out,
        &["FAILED", "tick 7", "robot", "motion"],
    );
}

#[test]
fn explain_warns_when_it_cannot_work_out_the_numbers() {
    let sandbox = flawed("Panic");
    sandbox.ok("run crowd.ron --record crowd.mcap");
    let output = own_program(&sandbox, 0, "explain crowd.mcap --tick 3 --agent late");
    assert_has(&output.out, &["monster.classic"]);
    assert_has(&output.err, &["warning: late", "cannot run its behaviours"]);
}
