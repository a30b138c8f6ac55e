//! The flight recorder, recordings that begin late, marks, live detectors, and disks that fail.

use crate::yard::{Yard, open, until};
use std::path::{Path, PathBuf};
use tickscope::analysis::Explanation;
use tickscope::prelude::*;
use tickscope::timeline::{Provenance, Recording, Timeline};
use tickscope::{FlightRecorder, Game, Grid, Kind, LayerSpec, Notice, Setup};

fn saved(game: &mut Game) -> Vec<PathBuf> {
    game.wait_for_files();
    let path = |notice| match notice {
        Notice::Saved(path) => Some(path),
        Notice::NotSaved(cause) => panic!("{cause}"),
        _ => None,
    };
    game.notices().into_iter().filter_map(path).collect()
}

fn marks(path: &Path) -> Vec<(u64, String)> {
    Recording::open(path).unwrap().marks().iter().map(|it| (it.tick, it.text.clone())).collect()
}

fn explained(timeline: &mut Timeline, tick: u64, name: &str) -> String {
    let explained = timeline.explain(tick, name).unwrap();
    assert!(
        !matches!(explained.provenance, Provenance::Unavailable(_)),
        "{:?}",
        explained.provenance
    );
    Explanation::new(&explained.tick, explained.source).to_string()
}

#[test]
fn a_file_that_begins_late_explains_every_agent_as_one_from_tick_0_does() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, flight, late] =
        ["whole.mcap", "flight.mcap", "late.mcap"].map(|it| folder.path().join(it));
    let mut yard = Yard::new(70);
    yard.ai.record(&whole).unwrap();
    let first = yard.play(900);
    yard.ai.stop_recording().unwrap();

    let mut yard = Yard::new(70);
    yard.ai.start_flight_recorder(FlightRecorder::new(6.0)).unwrap();
    let untraced = yard.play(500);
    assert!(untraced[499].decisions.details.len() == 2, "only the logs are traced");
    yard.ai.record(&late).unwrap();
    assert_eq!(yard.play(400)[399].hash, first[899].hash);
    yard.ai.close_recording();
    yard.ai.save_flight(&flight);
    assert_eq!(saved(&mut yard.ai).len(), 2);
    assert!(yard.step().decisions.details.len() == 2, "tracing has ended with the recording");

    let mut whole = open(&whole);
    for path in [&flight, &late] {
        let mut timeline = open(path);
        let range = timeline.current().history.range();
        assert!(range.end == 900 && (420..=540).contains(&range.start), "{range:?}");
        assert_eq!(timeline.check_reproduction().unwrap(), None);
        for tick in [range.start, 581, 899, 700] {
            for agent in &first[tick as usize].frame.agents {
                let name = &agent.name;
                assert_eq!(explained(&mut timeline, tick, name), explained(&mut whole, tick, name));
            }
        }
        // With no plugin, it has as much as any recording.
        let mut bare = Timeline::open(&Registry::new(), path).unwrap();
        assert_eq!(explained(&mut bare, 800, "guard-3"), explained(&mut whole, 800, "guard-3"));
    }
}

/// Has a state that JSON cannot hold.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Counter {}

impl Behaviour for Counter {
    const NAME: &'static str = "odd.counter";
    type State = (f32, u32);

    fn decide(&self, state: &mut (f32, u32), intent: &mut Intent, _: &mut Cx<'_>) {
        intent.move_at(Vec2::X * state.0.min(state.1 as f32));
        *state = (f32::INFINITY, state.1 + 1);
    }
}

struct Odd;

impl Plugin for Odd {
    fn name(&self) -> &'static str {
        "odd"
    }

    fn register(&self, registry: &mut Registry) {
        registry.behaviour::<Counter>();
    }
}

#[test]
fn a_state_with_infinity_is_kept_and_restaging_says_that_it_cannot_write_it() {
    let (registry, folder) = (Registry::new().with(Odd), tempfile::tempdir().unwrap());
    let setup = Setup::default()
        .with_kind("it", Kind::new(Body::default(), [LayerSpec::new("odd.counter")]));
    let (mut game, path) = (Game::new(&registry, setup).unwrap(), folder.path().join("run.mcap"));
    game.start_flight_recorder(FlightRecorder::new(1.0)).unwrap();
    for _ in 0..1000 {
        let mut frame = game.frame(0.02);
        frame.agent(1, "it", (0.0, 0.0));
        frame.think().unwrap();
    }
    game.save_flight(&path);
    drop(game);
    let mut timeline = Timeline::open(&registry, &path).unwrap();
    assert_eq!(timeline.check_reproduction().unwrap(), None);
    let notes = timeline.restage(990, &Default::default()).unwrap().notes;
    assert!(
        notes[0].contains("it-1/states/odd.counter") && notes[0].contains("afresh"),
        "{notes:?}"
    );
}

#[test]
fn it_keeps_its_seconds_or_its_bytes_however_long_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let kept = |recorder: FlightRecorder, frames: u64| {
        let (mut yard, path) = (Yard::new(4), folder.path().join("run.mcap"));
        yard.ai.start_flight_recorder(recorder).unwrap();
        yard.play(frames);
        yard.ai.save_flight(&path);
        saved(&mut yard.ai);
        open(&path).current().history.range().count()
    };
    assert_eq!(kept(FlightRecorder::new(30.0), 7), 7);
    for frames in [2500, 2777, 9000] {
        assert!((1800..2140).contains(&kept(FlightRecorder::new(30.0), frames)));
    }
    let mut small = FlightRecorder::new(3600.0);
    small.most_bytes = 200_000;
    assert!((300..2000).contains(&kept(small, 9000)));
    let mut game = Yard::new(4).ai;
    for bad in [
        FlightRecorder::new(f32::NAN),
        FlightRecorder::new(0.0),
        FlightRecorder::new(1.0).on_query("agent.spede > 1"),
    ] {
        assert!(game.start_flight_recorder(bad).is_err());
    }
    game.save_flight("nowhere.mcap");
    assert!(game.notices()[0].to_string().contains("the flight recorder is off"));
}

#[test]
fn a_mark_is_on_the_last_frame_even_while_the_game_is_paused_and_outlasts_saving() {
    let folder = tempfile::tempdir().unwrap();
    let [whole, flight] = ["whole.mcap", "flight.mcap"].map(|it| folder.path().join(it));
    let mut yard = Yard::new(4);
    yard.ai.start_flight_recorder(FlightRecorder::new(1.0)).unwrap();
    yard.ai.record(&whole).unwrap();
    yard.ai.mark("level start");
    yard.play(300);
    for text in ["that looked wrong", &"é".repeat(200)] {
        yard.ai.mark(text);
        yard.ai.save_flight(&flight);
    }
    drop(yard);
    let late = [(299, "that looked wrong".to_owned()), (299, "é".repeat(128))];
    assert_eq!(marks(&flight), late);
    open(&whole).save(&whole).unwrap();
    assert_eq!(
        (&marks(&whole)[0], &marks(&whole)[1..]),
        (&(0, "level start".to_owned()), &late[..])
    );
}

#[test]
fn a_query_writes_one_file_each_time_that_it_begins_to_hold_up_to_the_limit() {
    let folder = tempfile::tempdir().unwrap();
    let query = "agent.name == 'guard-0' && agent.props.health < 50";
    let mut recorder = FlightRecorder::new(5.0)
        .on_query(query)
        .on_query("agent.props.helth < 0")
        .in_folder(folder.path().join("bugs"));
    recorder.most_files = 3;
    for round in ["", "-2"] {
        let mut yard = Yard::new(4);
        yard.ai.start_flight_recorder(recorder.clone()).unwrap();
        let mut notices = Vec::new();
        for _ in 0..5 {
            yard.play(400);
            yard.ai.wait_for_files();
            notices.extend(yard.ai.notices());
        }
        let path = |tick| folder.path().join(format!("bugs/query-guard-0-{tick}{round}.mcap"));
        let (files, others): (Vec<_>, Vec<_>) =
            notices.into_iter().partition(|it| matches!(it, Notice::Saved(_)));
        assert_eq!(files, [0, 400, 800].map(|tick| Notice::Saved(path(tick))));
        assert!(
            matches!(&others[..], [Notice::Warning(cause)] if cause.contains("health")),
            "{others:?}"
        );
        assert_eq!(marks(&path(800)), [(800, format!("guard-0: {query}"))]);
        assert!((919..923).contains(&open(&path(800)).current().history.range().end));
    }
}

#[test]
fn the_detectors_report_a_fault_once_and_a_game_that_ends_at_once_still_gets_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let stuck = |frames: u32, recorder: Option<FlightRecorder>| {
        let kinds = Setup::default()
            .with_kind("imp", Kind::new(Body::default(), [LayerSpec::new("steering.seek")]));
        let mut game = Game::new(&tickscope::registry(), kinds).unwrap();
        game.set_level(Grid::from_rows(&["..#.."], 1.0).unwrap());
        game.detect_faults(recorder.is_none());
        recorder.into_iter().for_each(|it| game.start_flight_recorder(it).unwrap());
        let mut found = Vec::new();
        for _ in 0..frames {
            let mut frame = game.frame(0.1);
            frame.agent(1, "imp", (1.5, 0.5)).goal((4.5, 0.5));
            frame.think().unwrap();
            found.extend(game.notices());
        }
        found
    };
    let found = stuck(10_000, None);
    assert!(
        matches!(&found[..], [Notice::Fault(it)] if it.to_string().starts_with("stuck: imp-1")),
        "{found:?}"
    );

    let mut recorder = FlightRecorder::new(60.0).on_fault().in_folder(folder.path());
    recorder.seconds_after = 30.0;
    assert_eq!(stuck(100, Some(recorder)).len(), 1);
    let file = std::fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path();
    assert_eq!(marks(&file)[0].1, "stuck: imp-1, since tick 0");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported_and_the_game_goes_on() {
    let mut yard = Yard::new(4);
    yard.ai.record("/dev/full").unwrap();
    let notice = until(|| yard.play(16).pop().and_then(|_| yard.ai.notices().pop()));
    assert!(notice.to_string().contains("/dev/full: No space left"), "{notice}");
    assert!(yard.ai.stop_recording().is_err());

    yard.ai.start_flight_recorder(FlightRecorder::new(1.0)).unwrap();
    yard.play(20);
    yard.ai.save_flight("/dev/full");
    yard.ai.wait_for_files();
    assert!(yard.ai.notices()[0].to_string().contains("No space left"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_disk_that_takes_nothing_for_a_while_holds_up_no_frame_and_loses_none() {
    use std::io::Read;
    use std::os::fd::AsRawFd;
    let folder = tempfile::tempdir().unwrap();
    let pipes = [(); 2].map(|()| std::io::pipe().unwrap());
    let [live, flight] =
        pipes.each_ref().map(|(_, end)| format!("/proc/self/fd/{}", end.as_raw_fd()));
    let mut yard = Yard::new(10);
    yard.ai.start_flight_recorder(FlightRecorder::new(20.0)).unwrap();
    yard.ai.record(&live).unwrap();
    yard.play(600);
    (0..6).for_each(|_| yard.ai.save_flight(&flight));
    yard.ai.close_recording();
    // Nobody has read a byte, so these would never end if they waited.
    let notice = until(|| yard.play(16).pop().and_then(|_| yard.ai.notices().pop()));
    assert!(notice.to_string().contains("still waiting for the disk"), "{notice}");

    let (ends, readers): (Vec<_>, Vec<_>) = (pipes.into_iter())
        .map(|(mut reader, end)| {
            let read = move || {
                let mut bytes = Vec::new();
                reader.read_to_end(&mut bytes).map(|_| bytes).unwrap()
            };
            (end, std::thread::spawn(read))
        })
        .unzip();
    drop((yard, ends));
    let bytes = Vec::from_iter(readers.into_iter().map(|reader| reader.join().unwrap()));
    assert!(bytes[0].len() > 1 << 17, "it is more than a pipe holds");
    std::fs::write(folder.path().join("live.mcap"), &bytes[0]).unwrap();
    assert_eq!(open(&folder.path().join("live.mcap")).current().history.range(), 0..600);
}

#[test]
fn a_layer_for_tiles_on_polygons_gets_a_warning_and_its_file_still_explains_and_restages() {
    let (registry, folder) = (tickscope::registry(), tempfile::tempdir().unwrap());
    let kind = Kind::new(Body::default(), [LayerSpec::new("pathing.classic")]);
    let mut game = Game::new(&registry, Setup::default().with_kind("bat", kind)).unwrap();
    let floor = [(0.0, 0.0), (9.0, 0.0), (9.0, 9.0)].map(Vec2::from);
    game.set_level(tickscope::Polygons::new(vec![floor.into()], Vec::new()).unwrap());
    assert!(matches!(&game.notices()[..], [Notice::Warning(it)] if it.contains("searches tiles")));
    let paths = ["flight.mcap", "whole.mcap"].map(|it| folder.path().join(it));
    game.start_flight_recorder(FlightRecorder::new(1.0)).unwrap();
    game.record(&paths[1]).unwrap();
    let mut frame = game.frame(0.1);
    frame.agent(1, "bat", (5.0, 1.0)).goal((8.0, 4.0));
    frame.think().unwrap();
    game.save_flight(&paths[0]);
    drop(game);
    for mut timeline in paths.iter().map(|path| open(path)) {
        assert_eq!(timeline.check_reproduction().unwrap(), None);
        assert_eq!(timeline.restage(0, &Default::default()).unwrap().notes, [""; 0]);
    }
}

#[test]
fn a_fault_that_keeps_coming_back_gets_one_file() {
    let (mut game, folder) = (Yard::new(4).ai, tempfile::tempdir().unwrap());
    game.start_flight_recorder(FlightRecorder::new(4.0).on_fault().in_folder(folder.path()))
        .unwrap();
    for now in 0..1000 {
        let mut frame = game.frame(0.1);
        frame.agent(1, "hero", (if now % 100 < 30 { 11.5 } else { 9.5 }, 6.5));
        frame.think().unwrap();
    }
    game.wait_for_files();
    let (faults, files): (Vec<_>, Vec<_>) =
        game.notices().into_iter().partition(|it| matches!(it, Notice::Fault(_)));
    assert_eq!((faults.len(), files.len()), (10, 1));
}
