//! A new plugin crate, made from the files in `templates/plugin`.

use crate::bundle::Bundle;
use crate::name::Name;
use crate::{ExportError, Source};
use std::path::{Path, PathBuf};

macro_rules! templates {
    ($($path:literal $(from $template:literal)?),* $(,)?) => {
        &[$(($path, templates!(@text $($template)? $path))),*]
    };
    (@text $template:literal $($path:literal)?) => {
        include_str!(concat!("../templates/plugin/", $template))
    };
}

/// Each file's path and text. Cargo would not package a folder that held a `Cargo.toml`.
const FILES: &[(&str, &str)] = templates![
    "Cargo.toml" from "Cargo.toml.in",
    ".cargo/config.toml" from "cargo-config.toml",
    ".gitignore" from "gitignore",
    "README.md",
    "rustfmt.toml",
    "src/lib.rs",
    "src/shy.rs",
    "src/bin/cli.rs",
    "src/bin/inspector.rs",
    // The testkit looks for it there when this crate's tests run the template's.
    "fixtures/shy.ron" from "../../fixtures/shy.ron",
    "tests/shy.rs",
];

/// Insta names a snapshot after its test's module, which in this crate is not what it is in the new.
const SNAPSHOT: &str =
    include_str!("../templates/plugin/tests/snapshots/export__shy__a_deer_bolts_and_settles.snap");

/// Writes a crate with one behaviour, its fixture and test, and its own two programs.
///
/// The crate takes the folder's name unless it is given one. Returns the files written, and
/// writes none if one of them exists.
pub fn new_plugin(
    folder: &Path,
    name: Option<&str>,
    source: &Source,
) -> Result<Vec<PathBuf>, ExportError> {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let name = Name::new(name.unwrap_or(&whole.file_name().unwrap_or_default().to_string_lossy()))?;

    let mut bundle = Bundle::default();
    for &(path, template) in FILES {
        let text = rename(template, &name);
        bundle.add(folder.join(path), if path == "Cargo.toml" { source.fill(&text) } else { text });
    }
    let snapshot = rename(SNAPSHOT, &name);
    let lines = snapshot
        .lines()
        .map(|it| if it.starts_with("source:") { "source: tests/shy.rs" } else { it });
    let snapshot: String = lines.flat_map(|line| [line, "\n"]).collect();
    bundle.add(folder.join("tests/snapshots/shy__a_deer_bolts_and_settles.snap"), snapshot);
    if let Some(lock_file) = source.lock_file() {
        bundle.add(folder.join("Cargo.lock"), lock_file);
    }
    bundle.write()
}

fn rename(template: &str, name: &Name) -> String {
    let camel = name.camel();
    let stem = camel.strip_suffix("Plugin").filter(|stem| !stem.is_empty()).unwrap_or(&camel);
    // Splitting keeps a name that holds a placeholder from being replaced twice.
    let parts = template.split("my_plugin").map(|part| {
        part.replace("my-plugin", name.package()).replace("MyPlugin", &format!("{stem}Plugin"))
    });
    parts.collect::<Vec<_>>().join(&name.snake())
}
