//! The user's own crate, as far as a test that goes into it needs to know.

use std::fs;
use std::path::{Path, PathBuf};

pub(crate) struct Host {
    pub(crate) folder: PathBuf,
    pub(crate) package: String,
    manifest: String,
}

impl Host {
    /// The crate whose manifest is in this folder.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        let mut lines = manifest.lines().skip_while(|line| !line.contains("[package]"));
        let name = lines.find_map(|line| value_of("name", line))?;
        let package = name.split(['"', '\'']).nth(1)?.to_owned();
        Some(Self { folder: folder.canonicalize().ok()?, package, manifest })
    }

    /// Whether it has a `registry()` with plugins of its own, as a crate from `new_plugin` has.
    pub(crate) fn has_registry(&self) -> bool {
        let library = fs::read_to_string(self.folder.join("src/lib.rs")).unwrap_or_default();
        library.contains("pub fn registry()") && self.depends_on("tickscope", &[])
    }

    /// Whether a line of its manifest names this dependency, with these features.
    pub(crate) fn depends_on(&self, package: &str, features: &[&str]) -> bool {
        let inherited = format!("{package}.workspace");
        let lines = self.manifest.lines();
        let mut values = lines.filter_map(|it| value_of(package, it).or(value_of(&inherited, it)));
        values.any(|value| {
            let has = |feature: &str| value.contains(&format!("\"{feature}\""));
            has("full") || features.iter().all(|feature| has(feature))
        })
    }
}

fn value_of<'a>(key: &str, line: &'a str) -> Option<&'a str> {
    line.split_once('=').filter(|(found, _)| found.trim() == key).map(|(_, value)| value)
}
