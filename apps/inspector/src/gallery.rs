//! The scenarios that the inspector offers.

use serde_json::{Map, Value};
use std::path::{Path, PathBuf};
use tickscope_open::RunSource;

/// The scenarios that the inspector lists, and the one that it opens first.
#[derive(Clone, Debug, Default)]
pub struct Gallery {
    pub(crate) examples: Vec<Example>,
    /// Kinds to start from, each as a scenario writes it.
    pub(crate) kinds: Map<String, Value>,
    first: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub(crate) place: RunSource,
    pub(crate) family: String,
    pub(crate) name: String,
    pub(crate) about: String,
}

/// As much of a scenario as the gallery shows. The rest is read when it is opened.
#[derive(Default, serde::Deserialize)]
#[serde(default, rename = "Scenario")]
struct Cover {
    name: String,
    about: String,
}

impl Gallery {
    /// A gallery with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the `.ron` files of a folder and of the folders directly inside it.
    /// They reload when they change. A missing folder adds nothing.
    #[must_use]
    pub fn with_folder(mut self, folder: impl AsRef<Path>) -> Self {
        let inside = |path: PathBuf| if path.is_dir() { entries(&path) } else { vec![path] };
        for path in entries(folder.as_ref()).into_iter().flat_map(inside) {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
                let text = std::fs::read_to_string(&path).unwrap_or_default();
                self.examples.push(Example::new(RunSource::File(path), &text));
            }
        }
        self
    }

    /// Adds scenarios that are built into the program, each a path such as `chase/classic.ron` and
    /// its text. `files` gives the levels and sprites that they name, by the same kind of path.
    #[must_use]
    pub fn with_embedded(
        mut self,
        scenarios: impl IntoIterator<Item = (&'static str, &'static str)>,
        files: fn(&str) -> Option<&'static [u8]>,
    ) -> Self {
        let example = |(path, text)| Example::new(RunSource::Embedded { path, text, files }, text);
        self.examples.extend(scenarios.into_iter().map(example));
        self
    }

    /// Adds kinds that a scene can start from, written as a scenario's `kinds`: `{"guard": (stack: [..])}`.
    /// One that uses a behaviour that the program lacks is not offered.
    ///
    /// # Panics
    /// If the text is not such a map.
    #[must_use]
    pub fn with_kinds(mut self, ron: &str) -> Self {
        match tickscope_scenario::parse_value(ron) {
            Ok(Value::Object(kinds)) => self.kinds.extend(kinds),
            Ok(_) => panic!("ready kinds are written like {{\"guard\": (stack: [..])}}"),
            Err(error) => panic!("ready kinds: {error}"),
        }
        self
    }

    /// Names what to open first: an embedded scenario, or any scenario or recording on disk.
    /// Without it, the first in the gallery opens.
    #[must_use]
    pub fn opening(mut self, path: impl Into<PathBuf>) -> Self {
        self.first = Some(path.into());
        self
    }

    pub(crate) fn has(&self, path: &Path) -> bool {
        self.examples.iter().any(|example| example.place.path() == path)
    }

    pub(crate) fn first(&self) -> Option<RunSource> {
        let mut places = self.examples.iter().map(|example| example.place.clone());
        match &self.first {
            Some(path) => {
                places.find(|place| place.path() == path).or(Some(RunSource::File(path.clone())))
            }
            None => places.next(),
        }
    }
}

impl Example {
    fn new(place: RunSource, text: &str) -> Self {
        // A broken scenario is listed under its file's name, and says what is wrong when opened.
        let Cover { name, about } =
            ron::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let family = place.path().parent().and_then(Path::file_name).unwrap_or_default();
        let family = family.to_string_lossy().into_owned();
        Self { name: if name.is_empty() { place.stem() } else { name }, family, about, place }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
