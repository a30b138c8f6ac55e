//! `render`

use crate::sandbox::{Sandbox, assert_has};

fn svg(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.ok(&format!("render {arguments} --tick 50 --out view.svg"));
    sandbox.read("view.svg")
}

#[test]
fn a_scenario_and_its_recording_give_the_same_svg_with_names_as_text() {
    let sandbox = Sandbox::recorded();
    assert_has(&svg(&sandbox, "hunt.ron"), &["<svg", ">grunt<", ">hero<"]);
    assert_eq!(svg(&sandbox, "hunt.ron"), svg(&sandbox, "hunt.mcap"));
}

#[test]
fn a_png_has_the_size_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("render hunt.ron --tick 0 --out view.PNG --size 200x100");
    let picture = tickscope_scene::Bitmap::decode(&sandbox.bytes("view.PNG")).unwrap();
    assert_eq!(picture.size, [200, 100]);
}

#[test]
fn each_option_changes_the_picture() {
    let sandbox = Sandbox::new();
    let mut pictures = std::collections::BTreeSet::new();
    for option in [
        "",
        "--theme light",
        "--camera orbit",
        "--yaw -20",
        "--pitch 80",
        "--span 40",
        "--focus -1,2",
        "--agent hero",
        "--agent hero --only-selected",
        "--gizmos none",
        "--gizmos aggro",
        "--hide aggro",
        "--no-trails",
        "--no-labels",
    ] {
        assert!(pictures.insert(svg(&sandbox, &format!("hunt.ron {option}"))), "{option}");
    }
}

#[test]
fn a_group_that_is_not_drawn_is_a_warning_that_lists_those_that_are() {
    let output = Sandbox::new().ok("render hunt.ron --tick 0 --out view.svg --hide agro");
    assert_has(&output.err, &["`agro`", "aggro"]);
}

#[test]
fn bad_options_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("render hunt.ron --tick 0 --out view.gif", &[".svg or .png"]);
    sandbox.refuses("render hunt.ron --tick 60 --out view.svg", &["--tick"]);
    for option in ["--size 0x0", "--size 99999x9", "--span 0", "--focus NaN,1", "--theme pink"] {
        let name = option.split(' ').next().unwrap();
        sandbox.refuses(&format!("render hunt.ron --tick 0 --out view.svg {option}"), &[name]);
    }
}

#[test]
fn a_crowd_has_no_gizmos_until_they_are_asked_for_but_keeps_its_names() {
    let sandbox = Sandbox::new();
    let flock = |option| svg(&sandbox, &format!("steering/flock --no-trails {option}"));
    assert!(flock("") == flock("--gizmos none") && flock("") != flock("--all-gizmos"));
    assert_has(&flock(""), &[">hawk<"]);
}

#[test]
fn a_trail_in_a_game_s_recording_reaches_back_by_the_frames_own_times() {
    use tickscope_core::{Agent, AgentId, Body, Decisions, Frame, Intent, Setup, Tick, Vec2};
    use tickscope_timeline::{Mover, Recorder};

    // The game runs at 10 frames a second, whatever its setup says.
    let drawn = |tick_rate| {
        let (sandbox, setup) = (Sandbox::new(), Setup::default().with_tick_rate(tick_rate));
        let mut recorder =
            Recorder::create(sandbox.path("game.mcap"), &setup, Mover::Game).unwrap();
        for tick in 0..=50 {
            let (mut frame, mut decisions) =
                (Frame::new(setup.level.clone(), 0.1), Decisions::default());
            (frame.tick, frame.time) = (tick, tick as f64 / 10.0);
            let at = Vec2::X * tick as f32 / 10.0;
            frame.agents.push(Agent::new(AgentId(0), "ada", "walker", Body::disc(0.4, 3.0), at));
            decisions.push(Intent::default(), []);
            recorder.push(Tick::new(frame, decisions)).unwrap();
        }
        recorder.finish().unwrap();
        svg(&sandbox, "game.mcap --span 20")
    };
    assert!(drawn(1.0) == drawn(10.0) && drawn(60.0) == drawn(10.0));
}
