//! Turning the objects of a Tiled map or the entities of an LDtk level into agents and regions.

use super::LevelOptions;
use super::canvas::{Canvas, Outline};
use super::walls::{listed, not_found};
use crate::ScenarioError;
use crate::files::Reader;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use tickscope_core::outline::{Outline as StackOutline, Stacks};
use tickscope_core::{AgentSpec, Error, Label, Level, Region, Setup, Vec2, edit, unknown_name};

/// The parameters that take a patrol, unless a rule names another.
const PATROLS: [(&str, &str); 2] = [("monster.hunter", "patrol"), ("script.waypoints", "points")];

/// What the objects of one class become.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum ObjectRule {
    Agent {
        kind: Label,
        /// `LAYER/PARAMETER`
        patrol: Option<String>,
    },
    /// Each object gives it its polygon.
    Region(Region),
}

/// An object as either editor has it. Places are on the [`Canvas`].
#[derive(Default)]
pub(super) struct MapObject {
    pub(super) class: String,
    pub(super) name: String,
    pub(super) at: Vec2,
    /// Anticlockwise from east, if it is turned.
    pub(super) heading_deg: Option<f32>,
    pub(super) shape: Option<Outline>,
    pub(super) patrol: Vec<Vec2>,
    /// Its custom fields. A list or an object is one that cannot be a prop.
    pub(super) fields: Vec<(String, Value)>,
}

/// An agent from a map. Its patrol waits for the kinds to be known.
pub(crate) struct Placed {
    class: String,
    spec: AgentSpec,
    patrol: Vec<Vec2>,
    patrol_path: Option<String>,
}

impl MapObject {
    pub(super) fn moved(self, by: Vec2) -> Self {
        let patrol = self.patrol.iter().map(|point| point + by).collect();
        Self {
            at: self.at + by,
            shape: self.shape.map(|it| it.map(|point| point + by)),
            patrol,
            ..self
        }
    }
}

impl LevelOptions {
    /// The rule for an object of this class, or else of this name, and which it was.
    pub(super) fn rule_for(&self, class: &str, name: &str) -> Option<(&String, &ObjectRule)> {
        self.objects.get_key_value(class).or_else(|| self.objects.get_key_value(name))
    }
}

/// Of several lists of points or lines, one with such a name is the patrol.
pub(super) fn is_named_for_patrol(field: &str) -> bool {
    super::names::words(field)
        .iter()
        .any(|word| ["patrol", "route", "path", "waypoints"].contains(&word.as_str()))
}

/// The level with the regions among the canvas's objects, and the agents among them.
pub(super) fn place(
    level: Level,
    mut canvas: Canvas,
    options: &LevelOptions,
    (path, reader): (&Path, &Reader<'_>),
) -> Result<(Level, Vec<Placed>), ScenarioError> {
    let refuse = |message: String| ScenarioError::in_file(path, message);
    let (mut taken, mut ignored) = (Vec::new(), BTreeMap::<String, usize>::new());
    for object in std::mem::take(&mut canvas.objects) {
        match options.rule_for(&object.class, &object.name) {
            Some((class, rule)) => taken.push((class, rule, object)),
            None if object.class.is_empty() => *ignored.entry(object.name).or_default() += 1,
            None => *ignored.entry(object.class).or_default() += 1,
        }
    }
    for class in options.objects.keys().filter(|&it| !taken.iter().any(|taken| taken.0 == it)) {
        let others: Vec<&str> =
            ignored.keys().map(String::as_str).filter(|it| !it.is_empty()).collect();
        if others.iter().any(|other| other.eq_ignore_ascii_case(class)) {
            return Err(refuse(not_found("object type", class, &others)));
        }
        reader.note(path, &format!("no object is a {class:?}; the others are {}", listed(others)));
    }

    let to_world = |place: &Vec2| canvas.to_world(*place, options);
    let (mut agents, mut regions, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for (name, (class, rule, object)) in names(&taken).into_iter().zip(taken) {
        let at = to_world(&object.at);
        let here = format!("{class} at ({}, {})", at.x, at.y);
        let (mut line, unused) = match rule {
            ObjectRule::Agent { kind, patrol: patrol_path } => {
                let (spec, unused) = agent(&name, *kind, at, &object);
                let patrol: Vec<_> = object.patrol.iter().map(to_world).collect();
                let mut line = format!("agent {name}: {here}");
                line.extend(spec.heading_deg.map(|degrees| format!(", facing {degrees}°")));
                line.extend(
                    (!patrol.is_empty())
                        .then(|| format!(", with a patrol of {} points", patrol.len())),
                );
                line.extend(
                    (!spec.props.is_empty())
                        .then(|| format!(", props {}", edit::to_json(&spec.props))),
                );
                agents.push(Placed {
                    class: class.clone(),
                    spec,
                    patrol,
                    patrol_path: patrol_path.clone(),
                });
                (line, unused)
            }
            ObjectRule::Region(model) => {
                let shape = object.shape.as_ref().filter(|it| it.is_closed || it.points.len() == 2);
                let shape = shape.ok_or_else(|| refuse(format!("the {here} is a point or a bent line; draw a region as a shape or one straight line")))?;
                let (mut region, unused) = region(model, &object)
                    .map_err(|error| refuse(format!("the {here}: {error}")))?;
                region.polygon = shape.points.iter().map(to_world).collect();
                let line = format!("region {name}: {here}, {}", describe(&region));
                regions.push((name, Some(region)));
                (line, unused)
            }
        };
        line.extend((!unused.is_empty()).then(|| format!("; ignored its {}", listed(unused))));
        lines.push(line);
    }
    lines.extend(ignored.into_iter().map(|(class, count)| match &*class {
        "" => format!("ignored: {count} with no class or name"),
        _ => format!("ignored: {count} of {class:?}, which `objects` does not name"),
    }));
    reader.objects.replace(lines);
    Ok((level.with_regions(regions).map_err(|error| refuse(error.to_string()))?, agents))
}

/// All but its polygon, as a scenario has it.
fn describe(region: &Region) -> String {
    let mut fields = crate::write::region(region);
    fields.as_object_mut().map(|fields| fields.shift_remove("polygon"));
    crate::to_ron(&fields)
}

/// Each object's own name. One that has none, or shares it, is numbered.
fn names(objects: &[(&String, &ObjectRule, MapObject)]) -> Vec<String> {
    let stem = |(class, rule, object): &(&String, &ObjectRule, MapObject)| {
        let stem = match (object.name.trim(), rule) {
            ("", ObjectRule::Agent { kind, .. }) => kind.as_str(),
            ("", ObjectRule::Region(_)) => class.trim(),
            (own, _) => own,
        };
        // These would part a path.
        stem.replace(['/', '='], "_")
    };
    let mut counts = BTreeMap::<String, usize>::new();
    for object in objects {
        *counts.entry(stem(object)).or_default() +=
            if object.2.name.trim().is_empty() { 2 } else { 1 };
    }
    let given: BTreeSet<_> = counts.iter().filter(|it| *it.1 == 1).map(|it| it.0).collect();
    let mut numbers = BTreeMap::<String, usize>::new();
    let name = |stem: String| {
        let number = numbers.entry(stem.clone()).or_default();
        let mut numbered = std::iter::repeat_with(|| {
            *number += 1;
            format!("{stem}-{number}")
        });
        if given.contains(&stem) {
            stem.clone()
        } else {
            numbered.find(|it| !given.contains(it)).unwrap_or_default()
        }
    };
    objects.iter().map(stem).map(name).collect()
}

/// Also gives the fields that it has no use for.
fn agent<'a>(
    name: &str,
    kind: Label,
    at: Vec2,
    object: &'a MapObject,
) -> (AgentSpec, Vec<&'a str>) {
    let (mut spec, mut unused) = (AgentSpec::new(kind, at), Vec::new());
    (spec.name, spec.heading_deg) = (Some(name.into()), object.heading_deg);
    for (key, value) in &object.fields {
        let is_facing = ["facing", "heading_deg", "direction"].contains(&&*key.to_lowercase());
        if is_facing {
            spec.heading_deg = heading(value).or(spec.heading_deg);
            unused.extend(heading(value).is_none().then_some(key.as_str()));
        } else if let Ok(props) = spec.props.edited(std::slice::from_ref(key), value) {
            spec.props = props;
        } else {
            unused.push(key.as_str());
        }
    }
    (spec, unused)
}

fn heading(value: &Value) -> Option<f32> {
    const WAYS: [[&str; 2]; 4] =
        [["east", "right"], ["north", "up"], ["west", "left"], ["south", "down"]];
    let way = |word: &str| WAYS.iter().position(|names| names.contains(&&*word.to_lowercase()));
    value.as_f64().map(|it| it as f32).or_else(|| Some(90.0 * way(value.as_str()?)? as f32))
}

/// The rule's region with the object's own `shut`, `cost` and `barred`, and its other fields.
fn region<'a>(model: &Region, object: &'a MapObject) -> Result<(Region, Vec<&'a str>), Error> {
    let (mut json, mut unused) = (edit::to_json(model), Vec::new());
    for (key, value) in &object.fields {
        match (&*key.to_lowercase(), value) {
            ("barred", Value::String(kinds)) => {
                json["barred"] =
                    kinds.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
            }
            ("barred", kinds) => json["barred"] = kinds.clone(),
            ("cost", cost) => {
                let cost = cost.as_f64().or_else(|| cost.as_str()?.trim().parse().ok());
                let whole = cost.filter(|it| it.fract() == 0.0 && (1.0..=100.0).contains(it));
                json["cost"] =
                    json!(whole.ok_or_else(|| Error::new(
                        "its `cost` must be a whole number from 1 to 100"
                    ))? as u8);
            }
            ("shut", shut) => {
                let shut =
                    shut.as_bool().or_else(|| shut.as_str()?.trim().to_lowercase().parse().ok());
                json["shut"] =
                    json!(shut.ok_or_else(|| Error::new("its `shut` must be true or false"))?);
            }
            _ => unused.push(key.as_str()),
        }
    }
    Ok((edit::read(&json)?, unused))
}

/// The agents with their patrols as parameters of their own. An error's place is the class.
pub(crate) fn agent_specs(
    placed: Vec<Placed>,
    setup: &Setup,
    reader: &Reader<'_>,
    file: &Path,
) -> Result<Vec<AgentSpec>, Error> {
    let (mut homes, mut noted) = (BTreeMap::new(), BTreeSet::new());
    let spec = |Placed { class, mut spec, patrol, patrol_path }| {
        let (kind, name) = (spec.kind, spec.name.clone().unwrap_or_default());
        if !setup.kinds.contains_key(&kind) {
            let unknown = unknown_name("kind", &kind, setup.kinds.keys().map(|it| it.as_str()));
            return Err(unknown.within("kind").within(class));
        }
        if setup.level.for_kind(kind).is_wall(spec.at) {
            let Vec2 { x, y } = spec.at;
            return Err(Error::new(format!(
                "the map puts {name} in a wall, at ({x}, {y}); move it in the editor"
            ))
            .within(class));
        }
        let home = match &patrol_path {
            Some(path) => {
                let refusal =
                    || Error::new("write it as LAYER/PARAMETER").within("patrol").within(&class);
                Some(path.split_once('/').ok_or_else(refusal)?)
            }
            None => *homes.entry(kind).or_insert_with(|| patrol_home(setup, kind)),
        };
        match home.filter(|_| !patrol.is_empty()) {
            Some((layer, field)) => _ = spec.overrides.insert(layer.to_owned(), json!({field: edit::to_json(&patrol)})),
            None if !patrol.is_empty() && noted.insert(kind) => reader.note(file, &format!(
                "no layer of `{kind}` takes the patrols that the map gives it; add one, or `patrol: \"LAYER/PARAMETER\"`"
            )),
            None => {}
        }
        Ok(spec)
    };
    placed.into_iter().map(spec).collect()
}

/// The first layer of a kind that takes a patrol, and its parameter.
fn patrol_home(setup: &Setup, kind: Label) -> Option<(&'static str, &'static str)> {
    let outline = StackOutline::new(&Stacks::new(setup), kind, None).ok()?;
    outline.layers.iter().find_map(|layer| {
        let (_, field) = PATROLS.iter().find(|(behaviour, _)| *behaviour == layer.behaviour)?;
        Some((layer.name.as_str(), *field))
    })
}
