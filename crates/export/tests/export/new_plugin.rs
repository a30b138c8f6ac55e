//! The new crate's manifest, and the tutorial that shows its code.

use std::fs;
use std::path::Path;
use std::process::Command;
use tickscope_export::{Source, new_plugin};

/// The crates that cargo would compile for the tests of the one in `folder`.
pub(crate) fn resolved(folder: &Path, options: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    let output =
        cargo.args(["tree", "--offline"]).args(options).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn cargo_accepts_the_manifest_and_only_the_programs_need_rapier_and_egui() {
    let folder = tempfile::tempdir().unwrap();
    new_plugin(folder.path(), Some("wildlife"), &Source::of_this_build().unwrap()).unwrap();
    let heavy = |options| {
        let tree = resolved(folder.path(), options);
        [" rapier2d v", " egui v"].map(|name| tree.contains(name))
    };
    assert_eq!(heavy(&[]), [false, false]);
    assert_eq!(heavy(&["--features", "cli"]), [true, false]);
    assert_eq!(heavy(&["--features", "inspector"]), [true, true]);
}

#[test]
fn all_the_code_of_the_tutorial_is_that_of_a_new_plugin() {
    let folder = tempfile::tempdir().unwrap();
    let files = new_plugin(folder.path(), Some("wildlife"), &Source::of_this_build().unwrap());
    let read = |path: &Path| fs::read_to_string(path).unwrap().replace('\r', "");
    let written: String = files.unwrap().iter().map(|file| read(file)).collect();

    let tutorial = read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/plugins.md"));
    let blocks = tutorial.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'));
    let code: Vec<_> = blocks.filter(|(language, _)| ["rust", "ron"].contains(language)).collect();
    assert!(code.len() >= 4);
    for (_, block) in code {
        assert!(written.contains(block), "the template has changed; this is not in it:\n{block}");
    }
}
