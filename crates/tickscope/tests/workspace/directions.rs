//! Which crate may use which. Dev-dependencies are exempt.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// The libraries, each with those of ours that it may use.
const LIBRARIES: &[(&str, &[&str])] = &[
    ("core", &[]),
    ("files", &[]),
    ("fixtures", &[]),
    ("same-features", &[]),
    ("nav", &["core"]),
    ("query", &["core"]),
    ("physics2d", &["core"]),
    ("physics3d", &["core"]),
    ("scenario", &["core", "files"]),
    ("timeline", &["core", "files"]),
    ("open", &["core", "scenario", "timeline"]),
    ("scene", &["core"]),
    ("analysis", &["core", "nav", "query", "timeline"]),
    ("sweep", &["core", "files", "timeline", "analysis"]),
    ("search", &["core", "nav", "scenario", "timeline", "analysis", "sweep"]),
    (
        "testkit",
        &["core", "fixtures", "nav", "scenario", "timeline", "analysis", "scene", "search"],
    ),
    ("bevy", &["tickscope"]),
    ("export", &["core", "scenario", "timeline", "analysis", "sweep", "testkit"]),
];

struct Package {
    folder: PathBuf,
    dependencies: Vec<Value>,
}

/// The workspace's packages, by name without the `tickscope-` prefix.
static PACKAGES: LazyLock<BTreeMap<String, Package>> = LazyLock::new(|| {
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --format-version 1 --no-deps")).unwrap();
    let read = |package: &Value| {
        let folder = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap().into();
        let dependencies = package["dependencies"].as_array().unwrap().clone();
        (short_name(package).to_owned(), Package { folder, dependencies })
    };
    metadata["packages"].as_array().unwrap().iter().map(read).collect()
});

impl Package {
    fn is_in(&self, group: &str) -> bool {
        self.folder.parent().is_some_and(|parent| parent.ends_with(group))
    }

    fn uses(&self) -> impl Iterator<Item = &str> {
        self.dependencies.iter().filter(|dependency| dependency["kind"] != "dev").map(short_name)
    }

    fn uses_of_ours(&self) -> impl Iterator<Item = &str> {
        self.uses().filter(|name| PACKAGES.contains_key(*name))
    }
}

fn short_name(package: &Value) -> &str {
    package["name"].as_str().unwrap().trim_start_matches("tickscope-")
}

fn group(name: &str) -> impl Iterator<Item = (&'static String, &'static Package)> {
    PACKAGES.iter().filter(move |(_, package)| package.is_in(name))
}

fn cargo(arguments: &str) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    // The question is what a user gets, whatever the resolver settings of this build.
    cargo.env_remove("CARGO_RESOLVER_FEATURE_UNIFICATION");
    let output = cargo.args(arguments.split(' ')).arg("--offline").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The names of all the crates that are compiled for this selection of package and features.
fn compiled_for(selection: &str) -> BTreeSet<String> {
    let tree = cargo(&format!("tree --edges no-dev --prefix none {selection}"));
    tree.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .collect()
}

#[test]
fn a_library_uses_only_the_crates_below_it() {
    for (name, allowed) in LIBRARIES {
        for used in PACKAGES[*name].uses_of_ours() {
            assert!(allowed.contains(&used), "{name} must not use {used}");
        }
    }
    for (name, _) in group("crates").filter(|(name, _)| *name != "tickscope") {
        assert!(LIBRARIES.iter().any(|(known, _)| known == name), "say what {name} may use");
    }
}

#[test]
fn a_plugin_uses_only_core_nav_and_query() {
    assert!(group("plugins").count() > 0);
    for (name, plugin) in group("plugins") {
        for used in plugin.uses_of_ours() {
            assert!(["core", "nav", "query"].contains(&used), "{name} must not use {used}");
        }
    }
}

#[test]
fn rapier_egui_and_bevy_each_stay_in_their_own_crate() {
    for (name, package) in PACKAGES.iter() {
        for used in package.uses() {
            let home = match used {
                "rapier2d" => "physics2d",
                "rapier3d" => "physics3d",
                _ if used == "eframe" || used.starts_with("egui") => "inspector",
                _ if used.starts_with("bevy") => "bevy",
                _ => continue,
            };
            assert_eq!(name, home, "only {home} may use {used}");
        }
    }
}

#[test]
fn dev_dependencies_on_our_crates_have_a_path_and_no_version() {
    for (name, package) in PACKAGES.iter() {
        for dependency in &package.dependencies {
            let used = short_name(dependency);
            if dependency["kind"] == "dev" && PACKAGES.contains_key(used) {
                assert_eq!(dependency["req"], "*", "{name} must give {used} by path alone");
            }
        }
    }
}

#[test]
fn neither_app_library_names_a_plugin() {
    for app in ["cli", "inspector"] {
        let compiled = compiled_for(&format!("--package tickscope-{app} --no-default-features"));
        for (plugin, _) in group("plugins") {
            assert!(!compiled.contains(&format!("tickscope-{plugin}")), "{app} needs {plugin}");
        }
        for file in rust_files(&PACKAGES[app].folder.join("src")) {
            let source = std::fs::read_to_string(&file).unwrap();
            for (plugin, _) in group("plugins") {
                assert!(!source.contains(&format!("tickscope_{plugin}")), "{}", file.display());
            }
        }
    }
}

#[test]
fn the_command_line_builds_without_egui() {
    let compiled = compiled_for("--package tickscope-cli");
    assert!(compiled.contains("rapier3d"));
    assert!(!compiled.contains("egui"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_two_programs_build_what_they_share_with_the_same_features() {
    let [cli, inspector] = ["cli", "inspector"].map(|app| {
        let tree = cargo(&format!(
            "tree --edges no-dev --prefix none --format {{p}}|{{f}} --package tickscope-{app}"
        ));
        BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)").to_owned()))
    });
    let name = |line: &String| line.split('|').next().map(str::to_owned);
    let is_shared = |line: &&String| inspector.iter().any(|other| name(other) == name(line));
    let differing = Vec::from_iter(cli.difference(&inspector).filter(is_shared));
    assert!(differing.is_empty(), "add to crates/same-features what these lack: {differing:#?}");
}

#[test]
fn by_default_a_game_gets_every_plugin_and_neither_rapier_nor_egui() {
    let compiled = compiled_for("--package tickscope");
    for (plugin, _) in group("plugins") {
        assert!(compiled.contains(&format!("tickscope-{plugin}")), "{plugin} is missing");
    }
    for heavy in ["rapier2d", "rapier3d", "egui"] {
        assert!(!compiled.contains(heavy), "{heavy} is compiled");
    }
}

#[test]
fn without_rapier_a_game_keeps_its_own_glam_maths() {
    let glam_features = |selection: &str| {
        let tree =
            cargo(&format!("tree --edges no-dev --prefix none --format {{p}}:{{f}} {selection}"));
        let glam = tree.lines().filter(|line| line.starts_with("glam v0.33"));
        let features = glam.flat_map(|line| line.split([':', ',', ' ']));
        features.filter(|it| ["libm", "scalar-math"].contains(it)).count()
    };
    let all_but_rapier = "--package tickscope --features all-plugins,scenario,timeline,analysis";
    assert_eq!(glam_features(all_but_rapier), 0);
    assert_eq!(glam_features("--package tickscope-testkit"), 0);
    assert!(glam_features("--package tickscope --features rapier2d") > 0);
}

#[test]
fn the_registry_has_every_plugin() {
    let registry = tickscope::registry();
    let registered: BTreeSet<&str> = registry.plugins().iter().map(|name| name.as_str()).collect();
    assert_eq!(registered, group("plugins").map(|(name, _)| name.as_str()).collect());
}
