//! Saving one edited value back into a scenario's file.

use crate::files::{Reader, write_atomically};
use crate::syntax::{self, Node, Splices};
use crate::text::Text;
use crate::{Folder, Scenario, ScenarioError};
use serde_json::{Value, json};
use tickscope_core::edit::{AgentField, LayerPath, Part, Path};
use tickscope_core::outline::{Outline, Stacks};
use tickscope_core::{Command, Error, Label, LayerSpec, Registry, Setup, World};

/// Makes the scenario in `file` start with `value` at `path`. One line changes or is added, and the
/// comments, the encoding and the line ends stay.
///
/// What has no field of its own in the file, such as a state or one member of a group, is saved as
/// a command at tick 0. The write is atomic, and a result that would not load is refused.
pub fn save_value(
    file: impl AsRef<std::path::Path>,
    path: &Path,
    value: &Value,
    registry: &Registry,
) -> Result<(), ScenarioError> {
    let disk = Folder::default();
    let old = Reader::new(&disk).text(file.as_ref())?;
    let mut new = old.clone();
    for (path, value) in single_edits(path, value) {
        new = with_value(&new, &path, value, registry)?;
    }
    Scenario::from_text(new.clone(), &disk, registry)?;
    if new.body == old.body { Ok(()) } else { write_atomically(&old.file, &new.encode()) }
}

/// An object given to a whole layer or body changes only the fields that it names.
fn single_edits<'a>(path: &Path, value: &'a Value) -> Vec<(Path, &'a Value)> {
    let is_whole = path.clone().fields_mut().is_some_and(|fields| fields.is_empty());
    let Some(object) = value.as_object().filter(|_| is_whole) else {
        return vec![(path.clone(), value)];
    };
    let edit = |(name, value): (&String, _)| (with_fields(path, std::slice::from_ref(name)), value);
    object.iter().map(edit).collect()
}

fn with_value(
    text: &Text,
    path: &Path,
    value: &Value,
    registry: &Registry,
) -> Result<Text, ScenarioError> {
    let setup = Scenario::from_text(text.clone(), &Folder::default(), registry)?.into_setup();
    let refuse = |error| text.error(format!("cannot save {error}"));
    let mut world = World::new(registry, setup.clone()).map_err(refuse)?;
    world.apply(Command::Set { path: path.clone(), value: value.clone() }).map_err(refuse)?;

    let (root, mut splices) = (syntax::parse(text)?, Splices::new(text));
    let earlier = last_starting_command(&setup, path);
    // A command at tick 0 would land on top of whatever the field says.
    if let Some(home) = home(&setup, &world, path, registry).filter(|_| earlier.is_none()) {
        write_field(&mut splices, &root, &home, path, value, &world).map_err(refuse)?;
    } else if let Some((index, other)) = earlier
        && other == path
    {
        splices.replace(descend(&root, &place(["commands", &index.to_string(), "to"])).0, value);
    } else {
        let command = json!({"tick": 0, "set": path.to_string(), "to": value});
        match root.child("commands") {
            Some(commands) => splices.push(commands, &command),
            None => splices.add_field(&root, "commands", &json!([command])),
        }
    }
    Ok(splices.finish())
}

/// Writes the value under `home`, adding whatever is missing on the way to it.
fn write_field(
    splices: &mut Splices<'_>,
    root: &Node,
    home: &[String],
    path: &Path,
    value: &Value,
    edited: &World,
) -> Result<(), Error> {
    let fields = path.clone().fields_mut().cloned().unwrap_or_default();
    let mut place = [home, &fields].concat();
    let (node, written) = descend(root, &place);
    if written == place.len() {
        splices.replace(node, value);
        return Ok(());
    }
    if let (Path::Agent(_, AgentField::Props(_)) | Path::KindProps(..), [owner @ .., props, key]) =
        (path, &place[..])
    {
        splices.add_entry(descend(root, owner).0, props, key, value);
        return Ok(());
    }
    // The first missing parameter is written whole, since a list cannot have gaps.
    let depth = (written.saturating_sub(home.len()) + 1).min(fields.len());
    let whole = if depth < fields.len() {
        edited.get(&with_fields(path, &fields[..depth]))?
    } else {
        value.clone()
    };
    place.truncate(home.len() + depth);
    let name = &place[written];
    let wrapped = place[written + 1..].iter().rfold(whole, |inner, name| json!({ name: inner }));
    match name.as_str() {
        "body" if written < home.len() => splices.add_field(node, name, &json!({"Disc": wrapped})),
        _ => splices.add_field(node, name, &wrapped),
    }
    Ok(())
}

/// The deepest node on the way to `place`, and how many parts of `place` lead to it.
fn descend<'a>(root: &'a Node, place: &[String]) -> (&'a Node, usize) {
    let step = |node: &mut &'a Node, part: &String| {
        *node = node.child(part)?;
        Some(*node)
    };
    place.iter().scan(root, step).zip(1..).last().unwrap_or((root, 0))
}

/// Where in the text the value belongs; for a layer or body, where its fields do.
fn home(setup: &Setup, world: &World, path: &Path, registry: &Registry) -> Option<Vec<String>> {
    let is_parameter = |layer: &&LayerPath| layer.part == Part::Params;
    Some(match path {
        Path::Agent(name, field) => {
            let index = lone_spec(setup, world.frame().named(name)?.id.0)?.to_string();
            match field {
                AgentField::Body(_) => return None,
                AgentField::Props(_) => place(["agents", &index, "props"]),
                AgentField::Layer(layer) => {
                    place(["agents", &index, "overrides", &Some(layer).filter(is_parameter)?.layer])
                }
                _ => place(["agents", &index, path.to_string().rsplit('/').next()?]),
            }
        }
        Path::KindBody(kind, _) => place(["kinds", kind, "body"]),
        Path::KindProps(kind, _) => place(["kinds", kind, "props"]),
        Path::KindLayer(kind, layer) => {
            let outline = Outline::new(&Stacks::new(setup), *kind, Some(registry)).ok()?;
            match outline.layer(&layer.layer) {
                Ok(index) => outline.layers[index].params_place(),
                Err(_) => place(["kinds", kind, Stacks::WHOLE]),
            }
        }
        Path::Coach(team, layer) if is_parameter(&layer) => place(["teams", team, "coach", "1"]),
        Path::Rule(layer) if is_parameter(&layer) => {
            place(["rules", &position(&setup.rules, layer.layer)?, "1"])
        }
        _ => return None,
    })
}

fn place<const N: usize>(parts: [&str; N]) -> Vec<String> {
    parts.map(str::to_owned).to_vec()
}

/// The index of the entry of `agents` that makes this agent and no other.
fn lone_spec(setup: &Setup, id: u64) -> Option<usize> {
    let mut next_id = 0;
    setup.agents.iter().position(|spec| {
        next_id += spec.count as u64;
        spec.count == 1 && next_id == id + 1
    })
}

/// The index in a stack of a layer such as `NAME` or `NAME#2`.
fn position(stack: &[LayerSpec], layer: Label) -> Option<String> {
    let (name, nth) = layer.split_once('#').unwrap_or((&layer, "1"));
    let mut uses = stack.iter().enumerate().filter(|(_, spec)| spec.name == name);
    Some(uses.nth(nth.parse::<usize>().ok()?.checked_sub(1)?)?.0.to_string())
}

/// The last command at tick 0 that sets this value, a part of it, or something that holds it.
fn last_starting_command<'a>(setup: &'a Setup, path: &Path) -> Option<(usize, &'a Path)> {
    let own = format!("{path}/");
    setup.commands.iter().enumerate().rev().find_map(|(index, due)| {
        let Command::Set { path: other, .. } = &due.command else { return None };
        let text = format!("{other}/");
        (due.tick == 0 && (text.starts_with(&own) || own.starts_with(&text)))
            .then_some((index, other))
    })
}

fn with_fields(path: &Path, fields: &[String]) -> Path {
    let mut path = path.clone();
    if let Some(own) = path.fields_mut() {
        *own = fields.to_vec();
    }
    path
}
