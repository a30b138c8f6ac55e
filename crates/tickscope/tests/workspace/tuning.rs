//! A game that watches its kinds file.

use crate::yard::{KINDS, Yard, open, until};
use serde_json::Value;
use std::path::PathBuf;
use tickscope::Notice;

struct Tuned {
    yard: Yard,
    file: PathBuf,
    folder: tempfile::TempDir,
}

impl Tuned {
    /// It is recording, and has played for a while.
    fn new() -> Self {
        let (mut yard, folder) = (Yard::new(5), tempfile::tempdir().unwrap());
        let file = folder.path().join("kinds.ron");
        std::fs::write(&file, KINDS).unwrap();
        yard.ai.record(folder.path().join("run.mcap")).unwrap();
        yard.ai.watch_kinds(&file).unwrap();
        yard.play(200);
        assert_eq!(yard.ai.notices(), []);
        Self { yard, file, folder }
    }

    /// Writes the file, and begins frames without thinking them until the game has taken it in.
    fn write(&mut self, text: impl AsRef<[u8]>) -> String {
        std::fs::write(&self.file, text).unwrap();
        let notices = until(|| {
            drop(self.yard.ai.frame(0.1));
            Some(self.yard.ai.notices()).filter(|it| !it.is_empty())
        });
        Vec::from_iter(notices.iter().map(Notice::to_string)).join("\n")
    }

    fn get(&self, path: &str) -> Value {
        self.yard.ai.get(path).unwrap()
    }

    /// Checks that the recording thinks through again and restages, and gives the last commands in it.
    fn finish(mut self) -> Vec<String> {
        self.yard.play(400);
        self.yard.ai.stop_recording().unwrap();
        let mut timeline = open(&self.folder.path().join("run.mcap"));
        assert_eq!(timeline.check_reproduction().unwrap(), None);
        assert_eq!(timeline.recording().unwrap().kinds_file(), Some(&*self.file));
        for tick in [190, 560] {
            assert!(crate::restage::drift(&tickscope::registry(), &mut timeline, tick, 40) < 0.1);
        }
        for tick in [250, 580] {
            let kinds = timeline.restage(tick, &Default::default()).unwrap().setup.kinds;
            for (name, kind) in &self.yard.ai.setup().kinds {
                assert_eq!((kinds[name].body, &kinds[name].props), (kind.body, &kind.props));
            }
        }
        let ticks = timeline.current().history.ticks().map(Result::unwrap);
        ticks.flat_map(|tick| tick.commands.clone()).map(|it| it.command.to_string()).collect()
    }
}

#[test]
fn a_parameter_lands_on_the_next_frame_and_leaves_states_and_what_the_game_set() {
    let mut game = Tuned::new();
    let state = game.get("agents/guard-4/monster.hunter/state");
    let told = game.write(KINDS.replace("radius: 5,", "radius: 0.5, view_deg: 10,"));
    assert_eq!(
        told,
        "tuned: kinds/guard/watch:monster.hunter/radius, kinds/guard/watch:monster.hunter/view_deg"
    );
    assert_eq!(game.get("agents/guard-4/monster.hunter/radius"), 0.5);
    assert_eq!(game.get("agents/guard-4/monster.hunter/state"), state);
    assert_eq!(game.get("kinds/guard/monster.hunter/memory"), 2.0);
    assert_eq!(game.yard.step().commands.len(), 2);

    game.write(KINDS);
    assert_ne!(game.get("kinds/guard/monster.hunter/view_deg"), 10.0, "it is back at its default");
    assert_eq!(game.get("kinds/guard/monster.hunter/memory"), 2.0);
    assert_eq!(game.finish()[0], "kinds/guard/watch:monster.hunter/radius = 0.5");
}

#[test]
fn a_stack_a_body_a_prop_a_region_and_a_new_kind_all_land() {
    let mut game = Tuned::new();
    let [state, patrol] =
        ["state", "patrol"].map(|it| game.get(&format!("agents/guard-4/monster.hunter/{it}")));
    let text = KINDS
        .replace("options: [", r#"options: [(name: "pray", when: "agent.props.faith > 5"),"#)
        .replace(r#"{"health": 100}"#, r#"{"health": 100, "faith": 1}"#)
        .replace(r#"["hero"]"#, r#"["hero", "dog"]"#)
        .replace(r#""porter": ("#, r#""dog": (stack: [("steering.wander", ())]), "porter": ("#)
        .replace("max_speed: 3, turn", "max_speed: 0.5, turn")
        .replace("is: Door,", "is: Door, cost: 3,");
    assert!(game.write(&text).starts_with("tuned: "));
    assert_eq!(game.get("agents/guard-4/monster.hunter/state"), state);
    assert_eq!(game.get("agents/guard-4/monster.hunter/patrol"), patrol);
    assert_eq!(
        (game.get("regions/gate/cost"), game.get("regions/gate/shut")),
        (3.into(), true.into())
    );
    let ticks = game.yard.play(30);
    assert!(ticks[29].frame.agents.iter().all(|it| it.kind != "guard" || it.speed() < 0.501));
    assert_eq!(game.get("agents/guard-4/props/faith"), 1);

    game.write(text.replace(r#""faith": 1"#, r#""faith": 9"#));
    let ticks = game.yard.play(5);
    assert!(ticks[4].frame.find("guard-4").unwrap().speed() < 0.01, "it prays");
    assert_eq!(game.get("kinds/dog/stack")[0][0], "steering.wander");
    game.finish();
}

#[test]
fn a_broken_or_half_written_file_changes_nothing_and_says_why() {
    let (mut game, mut untouched) = (Tuned::new(), Yard::new(5));
    let wider = KINDS.replace("radius: 5,", "radius: 9,");
    for (text, cause) in [
        (wider[..wider.len() - 40].to_owned(), "kinds.ron:"),
        (String::new(), "the file is empty"),
        (wider.replace("hears", "haers"), "did you mean `hears`"),
        (
            wider
                .replace("max_speed: 3, turn", "max_speed: 1, turn")
                .replace(": 100}", ": 100, \"x\": 1}")
                .replace(r#""hero": ("#, r#""hero": (stack: [("steering.sek", ())], "#),
            "steering.seek",
        ),
        (
            wider.replace("health < 50", "health == 'low'").replace(": 100}", ": \"full\"}"),
            "cannot be text",
        ),
    ] {
        let told = game.write(text);
        assert!(told.starts_with("not tuned: ") && told.contains(cause), "{told}");
    }
    assert_eq!(game.yard.play(100)[99].hash, untouched.play(300)[299].hash);
    assert_eq!(
        game.write([b"\xef\xbb\xbf", KINDS.replace('\n', "\r\n").as_bytes()].concat()),
        "tuned: nothing differs"
    );
    assert!(game.write(KINDS.replacen('(', "(seed: 4,", 1)).contains("the seed changes only when"));
    assert!(
        game.yard.ai.watch_kinds("no-such.ron").unwrap_err().to_string().contains("no such file")
    );
    assert_eq!(game.finish(), [""; 0]);
}

#[test]
fn a_shared_stack_changes_together_with_its_overrides_and_a_layer_that_the_game_added_stays() {
    let mut game = Tuned::new();
    let shared = |layer: &str, with_sub: bool| {
        let sub = format!(
            r#""sub": (stack: [("decide.include", (stack_of: "base", overrides: {{"{layer}": (speed: 1)}}))]),"#
        );
        let base = format!(
            r#""base": (stack: [("{layer}", ())]), {} "porter": ("#,
            if with_sub { &sub } else { "" }
        );
        KINDS.replace(r#""porter": ("#, &base)
    };
    for (layer, with_sub) in
        [("pathing.classic", true), ("pathing.follow", true), ("steering.wander", false)]
    {
        let told = game.write(shared(layer, with_sub));
        assert!(told.starts_with("tuned: "), "{told}");
        assert_eq!(game.get("kinds/base/stack")[0][0], layer);
        assert!(!with_sub || game.get(&format!("kinds/sub/{layer}/speed")) == 1.0);
    }

    let longer = serde_json::json!([["pathing.follow", {}], ["steering.avoid", {}]]);
    game.yard.ai.set("kinds/porter/stack", longer).unwrap();
    game.write(
        KINDS.replace(r#"[("pathing.follow", ())]"#, r#"[("pathing.follow", (speed: 1.5))]"#),
    );
    assert_eq!(game.get("kinds/porter/pathing.follow/speed"), 1.5);
    assert_eq!(game.get("kinds/porter/stack")[1][0], "steering.avoid");
    game.finish();
}
