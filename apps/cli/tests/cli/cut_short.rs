//! A run that does not reach its end keeps both its recording and an older file of that name.

use crate::sandbox::{Output, Sandbox, assert_has};

/// How many ticks the recording has. They begin as those of a whole run do.
#[track_caller]
fn ticks_of(sandbox: &Sandbox, recording: &str) -> usize {
    let kept = sandbox.ok(&format!("dump {recording}")).json_lines();
    let whole = sandbox.ok("run hunt.ron --dump -").json_lines();
    assert!(kept.iter().zip(&whole).all(|(kept, whole)| kept == whole));
    kept.len()
}

#[test]
fn an_error_at_the_end_keeps_the_recording() {
    let sandbox = Sandbox::new();
    sandbox.write("old.mcap", "precious");
    for misspelt in ["facts.lap > 1", "agents.heor.speed > 1"] {
        sandbox.write_expecting("late.ron", &format!("Never({misspelt:?})"));
        let said = sandbox.exits(2, "run late.ron --record old.mcap").err;
        assert_has(&said, &["60 ticks is kept as", "partial", "the older old.mcap is as it was"]);
    }
    assert_eq!(sandbox.read("old.mcap"), "precious");
    let partial: Vec<_> = sandbox.names(".").into_iter().filter(|it| it.contains("part")).collect();
    assert_eq!(partial.len(), 2, "the second does not replace the first");
    assert!(partial.iter().all(|name| ticks_of(&sandbox, name) == 60));

    assert_has(&sandbox.exits(2, "run late.ron --record new.mcap").err, &["kept as new.mcap"]);
    assert_eq!(ticks_of(&sandbox, "new.mcap"), 60);
}

#[test]
#[cfg(unix)]
fn a_full_disk_keeps_what_was_written() {
    let sandbox = Sandbox::new();
    sandbox.write("old.mcap", "precious");
    let mut limited = std::process::Command::new("sh");
    limited.current_dir(sandbox.path(".")).args(["-c", "ulimit -f 100; exec \"$@\"", "sh"]);
    limited.arg(env!("CARGO_BIN_EXE_tickscope"));
    limited.args("run hunt.ron --ticks 1000000 --record old.mcap".split(' '));
    assert_has(&Output::of(&mut limited, 2).err, &["too large", "kept as old.partial.mcap"]);
    assert_eq!(sandbox.read("old.mcap"), "precious");
    assert!(ticks_of(&sandbox, "old.partial.mcap") > 60);
}

#[test]
#[cfg(target_os = "linux")]
fn a_dump_that_cannot_be_written_does_not_cost_the_recording() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("run hunt.ron --ticks 600 --dump - --record run.mcap");
    command.stdout(std::fs::File::create("/dev/full").unwrap());
    assert_has(&Output::of(&mut command, 2).err, &["No space", "kept as run.mcap"]);
    assert!(ticks_of(&sandbox, "run.mcap") > 0);
}

#[test]
#[cfg(unix)]
fn ctrl_c_closes_the_recording_and_says_where_it_is() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let sandbox = Sandbox::new();
        sandbox.write("old.mcap", "precious");
        let mut run = sandbox.command("run hunt.ron --ticks 1000000000 --dump - --record old.mcap");
        let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().nth(100).unwrap().unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());

        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_has(&String::from_utf8_lossy(&output.stderr), &["kept as old.partial.mcap"]);
        assert_eq!(sandbox.read("old.mcap"), "precious");
        assert!(ticks_of(&sandbox, "old.partial.mcap") > 100);
        assert_eq!(sandbox.ok("dump old.partial.mcap --every 1000000").err, "", "it is whole");
    }
}
