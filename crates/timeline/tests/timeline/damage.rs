use crate::toy::{self, Scratch, all};
use mcap::WriteOptions;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::sync::{Arc, LazyLock};
use tickscope_core::{Tick, Watch};
use tickscope_timeline::{Error, Mover, Recording};

static WHOLE: LazyLock<(Vec<Arc<Tick>>, Vec<u8>)> = LazyLock::new(|| {
    let setup = toy::setup(2);
    let ticks = toy::simulate(&setup, 90, &Watch::default());
    let file = Scratch::recording(&setup, Mover::World, &ticks);
    (ticks, std::fs::read(file.path()).unwrap())
});

fn open(bytes: &[u8]) -> Result<(Recording, Scratch), Error> {
    let file = Scratch::new();
    std::fs::write(file.path(), bytes).unwrap();
    Ok((Recording::open(file.path())?, file))
}

/// The same messages with right checksums, after `change` has had its way with each.
fn rewritten(change: impl FnMut(&str, &mut Vec<u8>)) -> Vec<u8> {
    rewritten_with(WriteOptions::new(), change)
}

fn rewritten_with(options: WriteOptions, mut change: impl FnMut(&str, &mut Vec<u8>)) -> Vec<u8> {
    let mut writer = options.create(std::io::Cursor::new(Vec::new())).unwrap();
    for message in mcap::MessageStream::new(&WHOLE.1).unwrap() {
        let mut message = message.unwrap();
        change(&message.channel.topic, message.data.to_mut());
        writer.write(&message).unwrap();
    }
    writer.finish().unwrap();
    writer.into_inner().into_inner()
}

#[test]
fn a_newer_format_is_refused_with_the_remedy() {
    let newer = rewritten(|topic, bytes| {
        if topic == "/tickscope/header" {
            *bytes = rmp_serde::to_vec_named(&serde_json::json!({"format": 3})).unwrap();
        }
    });
    let error = open(&newer).err().unwrap().to_string();
    assert!(
        error.contains("format version 3") && error.contains("use a newer Tickscope"),
        "{error}"
    );
}

#[test]
fn another_kind_of_file_is_named_as_such() {
    for bytes in [&b""[..], b"Scenario()"] {
        assert!(open(bytes).err().unwrap().to_string().contains("this is not a recording"));
    }
}

#[test]
fn a_recording_that_another_tool_has_chunked_anew_still_opens() {
    let usual = WriteOptions::new;
    for options in [usual(), usual().compression(None), usual().use_chunks(false)] {
        let (recording, _file) = open(&rewritten_with(options, |_, _| {})).unwrap();
        assert!(all(&recording.current().history) == WHOLE.0);
    }
}

#[test]
fn damage_that_another_tool_did_names_that_tool() {
    let options = WriteOptions::new().library("repacker 2");
    let error = open(&rewritten_with(options, |_, bytes| bytes.truncate(3))).err().unwrap();
    assert!(error.to_string().contains("another tool (repacker 2) repacked"), "{error}");
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_file_cut_anywhere_gives_what_came_before_with_a_warning(length in 0..WHOLE.1.len()) {
        match open(&WHOLE.1[..length]) {
            Ok((recording, _file)) => {
                prop_assert!(recording.warning().is_some());
                prop_assert!(WHOLE.0.starts_with(&all(&recording.current().history)));
            }
            Err(_) => prop_assert!(length < 2000, "only a cut within the scenario is fatal"),
        }
    }

    #[test]
    fn a_changed_byte_is_refused_or_harmless(at in 0..WHOLE.1.len(), flip in 1..=u8::MAX) {
        let mut bytes = WHOLE.1.clone();
        bytes[at] ^= flip;
        if let Ok((recording, _file)) = open(&bytes) {
            prop_assert!(all(&recording.current().history) == WHOLE.0);
        }
    }

    #[test]
    fn nonsense_behind_a_right_checksum_gives_an_error_or_sound_ticks(victim in 0..17, at: usize, byte: u8) {
        let mut number = 0;
        let bytes = rewritten(|_, bytes| {
            if number == victim {
                // Half of the changes fall among the tables at the start.
                let reach = if at.is_multiple_of(2) { bytes.len().min(700) } else { bytes.len() };
                bytes[at / 2 % reach] = byte;
            }
            number += 1;
        });
        if let Ok((recording, _file)) = open(&bytes) {
            for tick in recording.current().history.ticks().map_while(Result::ok) {
                prop_assert_eq!(tick.frame.agents.len(), tick.decisions.intents().len());
            }
        }
    }
}
