//! A folder with a few scenarios in it, in which to run the program.

use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// The hero walks east at 1 m/s, and comes within the grunt's reach a little after tick 30.
pub(crate) const HUNT: &str = r#"Scenario(
    tick_rate: 10,
    ticks: 60,
    kinds: {
        "player": (body: Disc(radius: 0.5, max_speed: 4), stack: [("script.cruise", (velocity: (1, 0)))]),
        "monster": (body: Disc(radius: 0.5, max_speed: 0.5), stack: [("monster.classic", (radius: 6, notices: ["player"]))]),
    },
    agents: [
        (name: "hero", kind: "player", at: (0, 0)),
        (name: "grunt", kind: "monster", at: (10, 0)),
    ],
    expect: [],
)"#;

/// The 70th agent, `late`, is the only monster, and is not watched.
const CROWD: &str = r#"Scenario(
    ticks: 20,
    kinds: {
        "player": (body: Disc(radius: 0.5)),
        "monster": (body: Disc(radius: 0.5), stack: [("monster.classic", (radius: 30, notices: ["player"]))]),
    },
    agents: [(kind: "player", at: (0, 0), count: 69, scatter: 9), (name: "late", kind: "monster", at: (20, 0))],
    expect: [Eventually("agent.name == 'late' && agent.state.calm_for >= 0")],
)"#;

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Output {
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("hunt.ron", HUNT);
        sandbox.write("crowd.ron", CROWD);
        sandbox
    }

    /// Also holds `hunt.mcap`.
    pub(crate) fn recorded() -> Self {
        let sandbox = Self::new();
        sandbox.ok("run hunt.ron --record hunt.mcap");
        sandbox
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Writes the hunt with this `expect`.
    pub(crate) fn write_expecting(&self, name: &str, expectation: &str) {
        self.write(name, HUNT.replace("expect: []", &format!("expect: [{expectation}]")));
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names in a folder, in order.
    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        command.args(words(line)).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub(crate) fn exits(&self, status: i32, line: &str) -> Output {
        Output::of(&mut self.command(line), status)
    }

    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> Output {
        self.exits(0, line)
    }

    /// It exits 2, prints no result, makes no file, and its message has each of `parts`.
    #[track_caller]
    pub(crate) fn refuses(&self, line: &str, parts: &[&str]) {
        let before = self.names(".");
        let output = self.exits(2, line);
        assert_eq!(output.out, "");
        assert_has(&output.err, parts);
        assert_eq!(self.names("."), before);
    }
}

impl Output {
    #[track_caller]
    pub(crate) fn of(command: &mut Command, status: i32) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "{command:?}\n{out}\n{err}");
        Self { out, err }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    pub(crate) fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Splits at spaces, except between backticks.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let parts = line.split('`').enumerate();
    parts
        .flat_map(
            |(index, part)| {
                if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}
