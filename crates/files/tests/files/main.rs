//! Replacing files.

use std::fs;
use std::io::Write;
use std::path::Path;
use tickscope_files::Draft;

fn drafted(path: &Path, text: &str) -> Draft {
    let mut draft = Draft::create(path).unwrap();
    draft.write_all(text.as_bytes()).unwrap();
    draft
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn the_old_file_stays_until_the_new_one_is_committed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(format!("{}.mcap", "é".repeat(125)));
    fs::write(&path, "old").unwrap();
    drop(drafted(&path, "given up"));
    let mut draft = drafted(&path, "new");
    assert_eq!(text(&path), "old");
    draft.commit().unwrap();
    drop(draft);
    assert_eq!(text(&path), "new");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_partial_file_that_was_kept_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mcap");
    let kept = ["first", "second"].map(|it| drafted(&path, it).keep_partial().unwrap());
    assert_eq!(kept, ["run.partial.mcap", "run.partial-2.mcap"].map(|it| folder.path().join(it)));
    assert_eq!(kept.map(text), ["first", "second"]);
}

#[test]
fn a_file_in_view_grows_under_its_name_unless_that_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.mcap");
    let mut first = Draft::create_in_view(&path).unwrap();
    assert_eq!(first.path(), path);
    first.commit().unwrap();
    assert_ne!(Draft::create_in_view(&path).unwrap().path(), path);
    assert!(path.exists());
}

#[test]
#[cfg(unix)]
fn permissions_and_links_stay_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (path, link) = (folder.path().join("real"), folder.path().join("link"));
    symlink("real", &link).unwrap();
    drafted(&link, "first").commit().unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    drafted(&link, "second").commit().unwrap();
    assert!(link.is_symlink());
    assert_eq!(text(&path), "second");
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(Draft::create(&path).unwrap_err().to_string().contains("read-only"));
}
