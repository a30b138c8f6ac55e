//! The transcript says why the deer ran. The assertions say that it worked.

use tickscope_testkit::{Run, assert_transcript};

#[test]
fn a_deer_bolts_and_settles() {
    let run = Run::fixture(&my_plugin::registry(), "shy.ron");

    run.assert_expectations();
    assert!(run.distance("deer", "hiker") > 3.0);
    assert_eq!(run.agent("deer").speed(), 0.0);
    assert_transcript!(run.transcript().only(&["deer"]));
}
