//! From a game's recording to a restaged scene, and from either back to the game.

use crate::window::Window;
use egui::Key;
use std::path::Path;
use tickscope::{AgentId, Game, Notice, Vec2};

const KINDS: &str = r#"(
    kinds: {
        "hero": (),
        // It is short-sighted.
        "imp": (body: Disc(radius: 0.4, max_speed: 2), stack: [("monster.classic", (radius: 2, notices: ["hero"])), ("steering.seek", ())]),
    },
)"#;

struct Running {
    ai: Game,
    imp: Vec2,
}

impl Running {
    fn start(folder: &Path) -> Self {
        let (registry, kinds) = (tickscope::registry(), folder.join("kinds.ron"));
        std::fs::write(&kinds, KINDS).unwrap();
        let mut ai =
            Game::new(&registry, tickscope::scenario::load_kinds(&kinds, &registry).unwrap())
                .unwrap();
        ai.watch_kinds(kinds).unwrap();
        let mut game = Self { ai, imp: Vec2::ZERO };
        game.play(100);
        game.ai.record(folder.join("live.mcap")).unwrap();
        game
    }

    fn play(&mut self, frames: usize) {
        for _ in 0..frames {
            let mut frame = self.ai.frame(1.0 / 60.0);
            frame.agent(1, "hero", (8.0, 0.0)).name("hero");
            frame.agent(2, "imp", self.imp).name("imp");
            let motion = frame.think().unwrap().intent(AgentId(2)).unwrap().motion;
            self.imp += motion.velocity().unwrap_or_default() / 60.0;
        }
    }

    /// Plays, and gives other threads up to ten seconds.
    #[track_caller]
    fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let tried = |_| {
            self.play(1);
            std::thread::sleep(std::time::Duration::from_millis(5));
            is_done(self)
        };
        assert!((0..2000).any(tried));
    }
}

#[test]
fn a_value_set_while_following_moves_the_monster_in_the_running_game() {
    let mut window = Window::yard();
    let (mut game, live) = (Running::start(window.folder.path()), window.path("live.mcap"));
    let length = || {
        tickscope_timeline::Recording::open(&live)
            .map_or(0, |it| it.current().history.range().count())
    };
    game.until(|_| length() > 0);
    window.open(&live);
    let opened = length();
    game.until(|_| length() > opened);
    window.frames(5);
    window.expect("Edit the game");

    window.set("radius", "12");
    assert_eq!(window.text("kinds.ron"), KINDS.replace("radius: 2,", "radius: 12,"));
    assert!(!window.shows("What if"));
    game.until(|game| game.imp.x > 1.0);
    window.set("max_speed", "0.5");
    assert!(window.text("kinds.ron").contains("radius: 0.4, max_speed: 0.5"));

    window.click("Edit a what-if");
    window.set("radius", "3");
    window.expect("What if");
    assert!(window.text("kinds.ron").contains("radius: 12,"));
}

#[test]
fn a_marked_moment_is_restaged_tuned_and_sent_to_the_game() {
    let mut window = Window::yard();
    let mut game = Running::start(window.folder.path());
    game.play(50);
    game.ai.mark("why is it idle");
    game.play(200);
    game.ai.stop_recording().unwrap();
    window.open(&window.path("live.mcap"));
    assert!(!window.shows("Edit the game"));
    window.click("Faults");
    window.click("why is it idle");
    assert_eq!(window.now(), 149);

    window.click("Restage");
    window.click("Restage");
    assert!(window.path("live-at-149.ron").is_file());
    window.expect("does not drift from the recording in 3.4 s");
    window.expect("ghosts: the recording");
    assert!(window.now() == 0 && !window.shows("Send to the game"));
    window.set("radius", "12");
    window.go_to(60);
    assert!(window.at("imp").x > 1.0);

    window.click("Send to the game");
    assert_eq!(window.text("kinds.ron"), KINDS.replace("radius: 2,", "radius: 12,"));
    game.until(|game| matches!(game.ai.notices()[..], [Notice::Tuned(_)]));
    assert!(!window.shows("Send to the game"));
    window.control_key(Key::Z);
    window.click("Send to the game");
    assert_eq!(window.text("kinds.ron"), KINDS);
    window.control_key(Key::Y);
    window.go_to(60);

    window.click("Scene");
    window.click("imp follows its trail");
    assert_eq!((window.now(), window.at("imp")), (60, Vec2::ZERO));
}
