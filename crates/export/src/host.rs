//! The user's own crate, as far as a test that goes into it needs to know.

use std::fs;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub(crate) struct Host {
    pub(crate) folder: PathBuf,
    pub(crate) package: String,
    manifest: Table,
}

impl Host {
    /// The crate whose manifest is in this folder.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let manifest: Table = fs::read_to_string(folder.join("Cargo.toml")).ok()?.parse().ok()?;
        let package = manifest.get("package")?.get("name")?.as_str()?.to_owned();
        Some(Self { folder: folder.canonicalize().ok()?, package, manifest })
    }

    /// Whether it has a `registry()` with plugins of its own, as a crate from `new_plugin` has.
    pub(crate) fn has_registry(&self) -> bool {
        let library = fs::read_to_string(self.folder.join("src/lib.rs")).unwrap_or_default();
        library.contains("pub fn registry()") && self.depends_on("tickscope", &[])
    }

    /// Whether its tests can use this package with these features.
    pub(crate) fn depends_on(&self, package: &str, features: &[&str]) -> bool {
        let targets = self.manifest.get("target").and_then(Value::as_table);
        let targets = targets.into_iter().flat_map(Table::values).filter_map(Value::as_table);
        let entries: Vec<&Value> = (targets.chain([&self.manifest]))
            .flat_map(|owner| ["dependencies", "dev-dependencies"].map(|list| owner.get(list)))
            .filter_map(|list| list?.get(package))
            .collect();
        let has = |feature: &str| {
            let lists = entries.iter().filter_map(|entry| entry.get("features")?.as_array());
            lists.flatten().any(|listed| listed.as_str() == Some(feature))
        };
        !entries.is_empty() && (has("full") || features.iter().all(|feature| has(feature)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manifest_reads_the_same_in_every_form_that_toml_allows() {
        let folder = tempfile::tempdir().unwrap();
        let manifest = "\u{feff}# [package] name = \"not this\"\r
            package.name = 'game'\r
            [dependencies.tickscope]\r
            features = [\r
                'rapier2d', # \"rapier3d\",\r
            ]\r
            [build-dependencies]\r
            tickscope-testkit = '0.1'\r\n";
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        let host = Host::at(folder.path()).unwrap();
        assert_eq!(host.package, "game");
        assert!(host.depends_on("tickscope", &["rapier2d"]));
        assert!(!host.depends_on("tickscope", &["rapier3d"]));
        assert!(!host.depends_on("tickscope-testkit", &[]));
    }
}
