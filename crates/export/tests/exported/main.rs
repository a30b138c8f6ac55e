//! Replays a recorded run, with its input and edits.

use tickscope_testkit::{Run, assert_transcript};

#[test]
fn replay() {
    let run = Run::file(&tickscope::registry(), "tests/exported/replay.ron");

    run.assert_expectations();
    assert_transcript!(run);
}
