//! What could come next in a query that is being typed.

use crate::fields::VARIABLES;
use crate::functions;
use crate::shape::Shape;
use std::collections::BTreeSet;
use tickscope_core::{LayerDetail, Setup, Source, Tick};

/// Ways to finish the last word of some text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The byte at which the word starts.
    pub start: usize,
    /// Each takes its place, in alphabetical order.
    pub words: Vec<String>,
}

/// Completes `typed`, the text before the cursor. Props, states and names come from `setup` and `tick`.
pub fn complete(typed: &str, setup: &Setup, tick: &Tick) -> Completions {
    let is_in_text = typed.matches('\'').count() % 2 == 1;
    let in_word = |letter: char| if is_in_text { letter != '\'' } else { is_name_letter(letter) };
    let (before, word) = typed.split_at(typed.trim_end_matches(in_word).len());
    let known = match before.strip_suffix('.') {
        _ if is_in_text => texts(before, setup, tick),
        Some(path) => shape_at_end(path).map(|shape| keys(shape, setup, tick)).unwrap_or_default(),
        None if word.is_empty() => BTreeSet::new(),
        None => {
            let variables = VARIABLES.iter().map(|it| it.0).chain(["agent"]).map(str::to_owned);
            variables.chain(functions::names().map(|name| format!("{name}("))).collect()
        }
    };
    let start = word.to_lowercase();
    let fits = |other: &String| other != word && other.to_lowercase().starts_with(&start);
    Completions { start: before.len(), words: known.into_iter().filter(fits).collect() }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The shape of the dotted path with which the text ends.
fn shape_at_end(text: &str) -> Option<Shape> {
    let start = text.trim_end_matches(|letter| is_name_letter(letter) || letter == '.').len();
    let mut parts = text[start..].split('.');
    let root = match parts.next()? {
        "agent" => Shape::Agent,
        name => VARIABLES.iter().find(|it| it.0 == name)?.1,
    };
    parts.try_fold(root, |shape, name| shape.field(name).ok())
}

/// What can follow a dot.
fn keys(shape: Shape, setup: &Setup, tick: &Tick) -> BTreeSet<String> {
    let (agents, details) = (&tick.frame.agents, tick.decisions.details.values());
    let layers = details.flat_map(|detail| &detail.layers);
    let state_fields = |layer: &LayerDetail| {
        Vec::from_iter(
            layer.state.value().as_object().into_iter().flat_map(|it| it.keys().cloned()),
        )
    };
    let keys: BTreeSet<String> = match shape {
        Shape::Agents => agents.iter().map(|agent| agent.name.to_string()).collect(),
        Shape::Props => {
            let props = setup
                .kinds
                .values()
                .map(|kind| &kind.props)
                .chain(agents.iter().map(|it| &it.props));
            let keys: BTreeSet<&str> =
                props.flat_map(|props| props.iter().map(|(key, _)| key)).collect();
            keys.into_iter().map(str::to_owned).collect()
        }
        Shape::Facts => tick.frame.facts.iter().map(|(name, _)| name.to_string()).collect(),
        Shape::State => layers.flat_map(state_fields).collect(),
        Shape::Values => layers.flat_map(LayerDetail::numbers).map(|it| it.0.to_string()).collect(),
        fixed => fixed.fields().into_iter().map(|(name, _)| name.to_owned()).collect(),
    };
    // Any other key needs brackets and quotes.
    keys.into_iter().filter(|key| key.chars().all(is_name_letter)).collect()
}

/// What can stand in quotes, by the field that it is compared with.
fn texts(before: &str, setup: &Setup, tick: &Tick) -> BTreeSet<String> {
    let agents = tick.frame.agents.iter();
    let field = before.trim_end_matches(|letter| !is_name_letter(letter)).rsplit('.').next();
    let texts: BTreeSet<&str> = match field {
        Some("kind") => setup.kinds.keys().map(|kind| kind.as_str()).collect(),
        Some("team") => agents.filter_map(|agent| Some(agent.team?.as_str())).collect(),
        Some("mode") => {
            let notes = agents.flat_map(|agent| tick.layers(Source::Agent(agent.id)));
            notes.filter_map(|(note, _)| Some(note.mode?.as_str())).collect()
        }
        _ => agents.map(|agent| &*agent.name).collect(),
    };
    texts.into_iter().map(|text| format!("{text}'")).collect()
}
