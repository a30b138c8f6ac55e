//! From a bug to a test: a scenario, an insta test that replays it, and the test's snapshot.

use crate::bundle::Bundle;
use crate::host::Host;
use crate::layout::Layout;
use crate::name::Name;
use crate::source::path_key;
use crate::{ExportError, Source, replay};
use std::fs;
use std::path::{Path, PathBuf};
use tickscope_core::{Agent, Expectation, PhysicsKind, Registry, Setup};
use tickscope_scenario::{Scenario, write_scenario};
use tickscope_testkit::Run;
use tickscope_timeline::Timeline;

/// A test with no expectation checks where so many agents end up.
const PINNED_AGENTS: usize = 8;

/// What to export. The default is the whole branch, as the test `replay`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TestOptions {
    /// The name of the test and its files.
    pub name: Option<String>,
    /// Expectations to add to the scenario's own. Each must hold.
    pub expect: Vec<Expectation>,
    /// The length of the test, if not that of the branch.
    pub ticks: Option<u64>,
    /// Where a new manifest finds Tickscope; by default [`Source::of_this_build`].
    pub source: Option<Source>,
}

/// What [`export_test`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// The files that it wrote.
    pub files: Vec<PathBuf>,
    /// What the user should know: how the test departs from the run, or what their crate must add.
    pub notes: Vec<String>,
}

/// Writes a test that replays the timeline's current branch, with its input and edits, and passes.
///
/// If `folder` is a crate, its `tests` or a folder in that, the test joins the crate. Anywhere else
/// it gets a manifest of its own. It uses `tickscope::registry()`, unless the crate that it joins,
/// or else the one in the current folder, has a `registry()` of its own.
pub fn export_test(
    registry: &Registry,
    timeline: &Timeline,
    folder: &Path,
    options: &TestOptions,
) -> Result<Exported, ExportError> {
    let name = Name::new(options.name.as_deref().unwrap_or("replay"))?.snake();
    let (mut bundle, mut notes) = (Bundle::default(), Vec::new());
    let setup = replay::passing_setup(registry, timeline, options, &mut notes)?;

    let layout = Layout::new(folder, &name);
    let plugins = match &layout.host {
        Some(host) => Host::at(&host.folder),
        None => Host::at(Path::new(".")),
    };
    let plugins = plugins.filter(Host::has_registry);
    let scenario = format!("{name}.ron");
    let run = Run::new(registry, add_scenario(&mut bundle, &layout, &scenario, &setup, registry)?);

    let test_file = format!("{}/{}", layout.within_crate, layout.test_file);
    let scenario = format!("{}/{scenario}", layout.within_crate);
    let library = plugins.as_ref().map_or("tickscope".into(), |it| it.package.replace('-', "_"));
    bundle
        .add(layout.folder.join(&layout.test_file), test_source(&name, &library, &scenario, &run));
    // Insta drops a leading `test_` from the name of the function.
    let snapshot_name =
        format!("{}__{}.snap", layout.module, name.strip_prefix("test_").unwrap_or(&name));
    bundle.add(
        layout.folder.join("snapshots").join(snapshot_name),
        snapshot(&test_file, &run.to_string()),
    );

    let features = features(&setup);
    match &layout.host {
        Some(host) => notes.extend(missing_dependencies(host, features)),
        None => {
            let source = options.source.clone().map_or_else(Source::of_this_build, Ok)?;
            bundle.add(
                folder.join("Cargo.toml"),
                manifest(&name, &source, features, plugins.as_ref()),
            );
            source
                .lock_file()
                .into_iter()
                .for_each(|lock| bundle.add(folder.join("Cargo.lock"), lock));
        }
    }
    Ok(Exported { files: bundle.write()?, notes })
}

/// Adds the scenario and its sprites, and returns the setup as the test will read it.
fn add_scenario(
    bundle: &mut Bundle,
    layout: &Layout,
    file_name: &str,
    setup: &Setup,
    registry: &Registry,
) -> Result<Setup, ExportError> {
    let scratch = tempfile::tempdir().map_err(ExportError::run)?;
    let path = scratch.path().join(file_name);
    write_scenario(setup, &path).map_err(ExportError::run)?;
    let scenario = Scenario::load(&path, registry).map_err(ExportError::run)?;
    for file in scenario.files() {
        let contents = fs::read(file).map_err(ExportError::run)?;
        bundle.add(layout.folder.join(file.file_name().unwrap_or_default()), contents);
    }
    Ok(scenario.into_setup())
}

fn test_source(name: &str, library: &str, scenario: &str, run: &Run) -> String {
    let outcome: String = if run.setup().expect.is_empty() {
        run.end().agents.iter().take(PINNED_AGENTS).map(ends_where_it_did).collect()
    } else {
        "    run.assert_expectations();\n".to_owned()
    };
    format!(
        "//! Replays a recorded run, with its input and edits.

use tickscope_testkit::{{Run, assert_transcript}};

#[test]
fn {name}() {{
    let run = Run::file(&{library}::registry(), {scenario:?});

{outcome}    assert_transcript!(run);
}}
"
    )
}

fn ends_where_it_did(agent: &Agent) -> String {
    let (name, (x, y)) = (&agent.name, agent.at().into());
    format!("    assert!(run.agent({name:?}).at().distance(({x:.2}, {y:.2}).into()) < 0.05);\n")
}

/// The file that insta would write for `assert_transcript!(run)`.
fn snapshot(test_file: &str, transcript: &str) -> String {
    format!("---\nsource: {test_file}\nexpression: run\n---\n{}\n", transcript.trim_end())
}

/// The features of `tickscope` that the test needs besides the plugins.
fn features(setup: &Setup) -> &'static [&'static str] {
    match setup.physics {
        PhysicsKind::Kinematic => &[],
        PhysicsKind::Rapier2d => &["rapier2d"],
        PhysicsKind::Rapier3d => &["rapier3d"],
        // Every backend is in this one.
        _ => &["full"],
    }
}

fn manifest(name: &str, source: &Source, features: &[&str], plugins: Option<&Host>) -> String {
    let ours = format!(
        "tickscope = {{ @crates/tickscope@, features = {features:?} }}\n\
         tickscope-testkit = {{ @crates/testkit@ }}\n"
    );
    let theirs = plugins.map(|it| format!("{} = {{ {} }}\n", it.package, path_key(&it.folder)));
    include_str!("../templates/test/Cargo.toml.in").replace("NAME", name)
        + &source.fill(&ours)
        + &theirs.unwrap_or_default()
}

fn missing_dependencies(host: &Host, features: &[&str]) -> impl Iterator<Item = String> {
    let needed = [("tickscope", features), ("tickscope-testkit", &[])];
    let missing =
        needed.into_iter().filter(|(package, features)| !host.depends_on(package, features));
    missing.map(|(package, features)| {
        let with = if features.is_empty() {
            String::new()
        } else {
            format!(" with the features {features:?}")
        };
        format!("the test needs `{package}`{with} in the dev-dependencies of `{}`", host.package)
    })
}
