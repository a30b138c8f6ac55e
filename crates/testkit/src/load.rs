//! Finding and reading the files of the package under test.

use std::env;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use tickscope_core::{Registry, Setup};
use tickscope_scenario::{Folder, Scenario};

/// The setup of a scenario's text. Its paths start from the package under test.
#[track_caller]
pub fn setup(registry: &Registry, ron: &str) -> Setup {
    or_fail(Scenario::parse(ron, "scenario", &Folder(package_folder()), registry)).into_setup()
}

/// The setup of a fixture such as `chase/classic.ron`, to change before it is run.
#[track_caller]
pub fn fixture_setup(registry: &Registry, name: &str) -> Setup {
    file_setup(registry, &fixture_path(name))
}

/// Where a fixture is: in `fixtures/` of the package under test, or of a folder above it.
#[track_caller]
pub fn fixture_path(name: &str) -> PathBuf {
    find("fixtures", name, "check the fixture's name")
}

/// Where a file such as `data/tracks/Spa.csv` is: in a folder `shared/` above the package under
/// test, which holds test data that is too large, or not ours, to commit.
#[track_caller]
pub fn shared(name: &str) -> PathBuf {
    find("shared", name, "this test needs the `shared` folder beside the checkout")
}

#[track_caller]
pub(crate) fn file_setup(registry: &Registry, path: &Path) -> Setup {
    or_fail(Scenario::load(package_folder().join(path), registry)).into_setup()
}

#[track_caller]
pub(crate) fn or_fail<T>(result: Result<T, impl Display>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
fn find(folder: &str, name: &str, remedy: &str) -> PathBuf {
    let start = package_folder();
    let found = start.ancestors().map(|above| above.join(folder).join(name)).find(|it| it.exists());
    or_fail(found.ok_or(format!("no {folder}/{name} in or above {}; {remedy}", start.display())))
}

/// Read when the test runs, so that it is the user's package and not this one.
fn package_folder() -> PathBuf {
    let from_cargo = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    from_cargo.or_else(|| env::current_dir().ok()).unwrap_or_default()
}
