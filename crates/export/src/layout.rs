//! Where the files of an exported test go, so that cargo finds it.

use crate::host::Host;
use std::path::{Path, PathBuf};

pub(crate) struct Layout {
    pub(crate) host: Option<Host>,
    /// Holds the test and its scenario.
    pub(crate) folder: PathBuf,
    /// The same folder, from the top of the crate.
    pub(crate) within_crate: String,
    pub(crate) test_file: String,
    /// The name of the test's crate, with which insta starts that of the snapshot.
    pub(crate) module: String,
}

impl Layout {
    pub(crate) fn new(folder: &Path, name: &str) -> Self {
        let whole = folder.canonicalize().or(std::path::absolute(folder)).unwrap_or_default();
        let owner = |tests: &Path| tests.ends_with("tests").then(|| Host::at(tests.parent()?))?;
        let usual = Self {
            host: Host::at(folder),
            folder: folder.join("tests"),
            within_crate: "tests".to_owned(),
            test_file: format!("{name}.rs"),
            module: name.to_owned(),
        };
        if usual.host.is_some() {
            usual
        } else if let host @ Some(_) = owner(&whole) {
            Self { host, folder: folder.to_owned(), ..usual }
        } else if let host @ Some(_) = whole.parent().and_then(owner) {
            let own = whole.file_name().unwrap_or_default().to_string_lossy();
            Self {
                host,
                folder: folder.to_owned(),
                within_crate: format!("tests/{own}"),
                test_file: "main.rs".to_owned(),
                module: own.replace('-', "_"),
            }
        } else {
            usual
        }
    }
}
