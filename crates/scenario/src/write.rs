//! Writing a whole setup as a scenario that people can read.

use crate::agent_entry::written_fields;
use crate::files::{tidy, write_atomically};
use crate::syntax::whole_file;
use crate::{FORMAT_VERSION, Scenario, ScenarioError};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::path::Path;
use tickscope_core::edit::to_json;
use tickscope_core::{
    AgentSpec, Body, Colour, Command, Expectation, Input, Kind, LayerSpec, Level, Region,
    Scheduled, Setup, Team, Terrain, Vec2,
};

/// Writes a scenario that loads back as `setup`, with its level inside it. Sprite frames go beside
/// it as `NAME.spriteK_N.png`. Each file is written atomically, and the scenario last.
///
/// If a scenario cannot say all that is in the setup, such as NaN, nothing is written.
pub fn write_scenario(setup: &Setup, path: impl AsRef<Path>) -> Result<(), ScenarioError> {
    let (path, mut setup) = (path.as_ref(), setup.clone());
    // That of a game's recording has the states of agents which the setup does not have.
    setup.memory = None;
    let setup = &setup;
    // These would be taken for a folder or a frame's number.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(['\\', '{'], "_");
    let (mut kinds, mut frames) = (Map::new(), Vec::new());
    for (index, (name, kind)) in setup.kinds.iter().enumerate() {
        let pattern = format!("{stem}.sprite{index}_{{}}.png");
        for (number, frame) in kind.sprite.iter().flat_map(|sprite| &sprite.frames).enumerate() {
            let name = pattern.replace("{}", &number.to_string());
            frames.push((path.with_file_name(name), frame));
        }
        kinds.insert(name.to_string(), self::kind(kind, &pattern));
    }
    let frame = |name: &str| frames.iter().find(|it| tidy(&it.0) == name).map(|it| it.1);
    let checked = scenario(setup, kinds).and_then(|text| {
        let read = Scenario::parse_unchecked(&text, path, &frame);
        let read =
            read.map_err(|error| format!("it would not load again ({})", error.message()))?;
        match first_unequal_field(setup, &read) {
            Some(field) => Err(format!("a scenario cannot hold what is in its `{field}`")),
            None => Ok(text),
        }
    });
    let refuse = |cause| ScenarioError::in_file(path, format!("cannot write it: {cause}"));
    let text = checked.map_err(refuse)?;
    frames.iter().try_for_each(|(path, frame)| write_atomically(path, frame))?;
    write_atomically(path, text.as_bytes())
}

/// The text that [`write_scenario`] would write, for a setup with no sprites.
pub fn scenario_to_ron(setup: &Setup) -> Result<String, String> {
    scenario(setup, setup.kinds.iter().map(|(name, it)| (name.to_string(), kind(it, ""))).collect())
}

/// The name of a field in which two setups differ.
pub(crate) fn first_unequal_field(ours: &Setup, theirs: &Setup) -> Option<&'static str> {
    let fields = [
        ("tick_rate", ours.tick_rate == theirs.tick_rate),
        ("level", ours.level == theirs.level),
        ("kinds", ours.kinds == theirs.kinds),
        ("agents", ours.agents == theirs.agents),
        ("teams", ours.teams == theirs.teams),
        ("rules", ours.rules == theirs.rules),
        ("restaged", ours.restaged == theirs.restaged),
        ("commands", ours.commands == theirs.commands),
    ];
    let named = fields.into_iter().find(|(_, is_equal)| !is_equal).map(|(name, _)| name);
    named.or_else(|| (ours != theirs).then_some("settings"))
}

/// A part of a scenario, or what a scenario cannot hold.
type Written<T = Value> = Result<T, String>;

fn scenario(setup: &Setup, kinds: Map<String, Value>) -> Written<String> {
    let teams = setup.teams.iter().map(|(name, it)| (name.as_str(), team(it)));
    let fields = Fields::default()
        .with("version", FORMAT_VERSION)
        .unless_empty("name", &setup.name)
        .unless_empty("about", &setup.about)
        .with("seed", setup.seed)
        .with("tick_rate", setup.tick_rate)
        .with("ticks", setup.ticks)
        .with("plugins", &setup.plugins)
        .with("physics", setup.physics)
        .with("level", level(setup.level.terrain())?)
        .unless_empty("regions", regions(&setup.level))
        .with("kinds", kinds)
        .with("agents", Value::from_iter(setup.agents.iter().map(agent)))
        .unless_empty("teams", Value::from_iter(teams))
        .unless_empty("rules", Value::from_iter(setup.rules.iter().map(layer)))
        .unless_empty("commands", setup.commands.iter().map(command).collect::<Written>()?)
        .unless_empty("expect", setup.expect.iter().map(expectation).collect::<Written>()?)
        .with("restaged", &setup.restaged);
    Ok(whole_file(&fields.0))
}

/// Null for the endless plane.
pub(crate) fn level(terrain: &Terrain) -> Written {
    let fields = Fields::default();
    Ok(match terrain {
        Terrain::Plane => Value::Null,
        Terrain::Open { size, edges } => {
            json!({"Open": fields.with("size", size).with("edges", edges).0})
        }
        Terrain::Grid(grid) => {
            let cell = Some(grid.cell()).filter(|&cell| cell != 1.0);
            let origin = Some(grid.origin()).filter(|&origin| origin != Vec2::ZERO);
            json!({"Rows": fields.with("cell", cell).with("origin", origin).with("rows", grid.to_rows()).0})
        }
        Terrain::Polygons(polygons) => {
            let fields = fields.with("floors", polygons.floors());
            json!({"Polygons": fields.unless_empty("walls", polygons.walls()).0})
        }
        Terrain::Track(track) => {
            let points =
                track.points().iter().map(|it| [it.centre.x, it.centre.y, it.right, it.left]);
            json!({"Track": fields.with("points", Vec::from_iter(points)).0})
        }
        other => return Err(not_in_format(other)),
    })
}

/// A level's terrain as a scenario has it.
pub fn level_to_ron(level: &Level) -> Result<String, String> {
    self::level(level.terrain()).map(|level| crate::to_ron(&level))
}

pub(crate) fn regions(level: &Level) -> Value {
    level.regions().map(|(name, it)| (name, region(it))).collect()
}

/// Only what differs from a plain zone.
pub(crate) fn region(region: &Region) -> Value {
    let (mut fields, plain) = (to_json(region), to_json(&Region::default()));
    fields
        .as_object_mut()
        .into_iter()
        .for_each(|it| it.retain(|name, value| plain[name] != *value));
    fields
}

fn kind(kind: &Kind, frames: &str) -> Value {
    let sprite = kind.sprite.as_ref().map(|sprite| {
        let fields = Fields::default().with("frames", frames).with("count", sprite.frames.len());
        fields.with("fps", sprite.fps).with("play", sprite.play).0
    });
    let fields = Fields::default()
        .with("body", body(&kind.body))
        .unless_empty("props", &kind.props)
        .with("stack", Value::from_iter(kind.stack.iter().map(layer)))
        .with("colour", kind.colour.map(colour))
        .with("sprite", sprite);
    fields.0.into()
}

/// A disc is solid and turns at once unless it says otherwise.
fn body(body: &Body) -> Value {
    let mut json = to_json(body);
    if let Some(Value::Object(disc)) = json.get_mut("Disc") {
        disc.retain(|name, value| {
            !matches!(
                (&**name, &*value),
                ("solid", Value::Bool(true)) | ("turn_rate_deg", Value::Null)
            )
        });
    }
    json
}

fn team(team: &Team) -> Value {
    let fields = Fields::default().with("coach", team.coach.as_ref().map(layer));
    fields.with("colour", team.colour.map(colour)).0.into()
}

fn layer(spec: &LayerSpec) -> Value {
    json!([spec.name, spec.params])
}

fn colour(Colour(red, green, blue): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(crate) fn agent(spec: &AgentSpec) -> Value {
    let who = Fields::default().with("name", &spec.name).with("kind", spec.kind);
    let fields = written_fields(spec)
        .fold(who, |fields, (name, value)| fields.with(name, value))
        .with("count", Some(spec.count).filter(|&count| count != 1))
        .with("scatter", Some(spec.scatter).filter(|&radius| radius != 0.0))
        .unless_empty("overrides", &spec.overrides);
    fields.0.into()
}

pub(crate) fn command(Scheduled { tick, command }: &Scheduled) -> Written {
    let fields = Fields::default();
    let (name, action) = match command {
        Command::Set { path, value } => {
            return Ok(json!({"tick": tick, "set": path.to_string(), "to": value}));
        }
        Command::Input(keys) => ("input", input(keys)),
        Command::Spawn(spec) => ("spawn", agent(spec)),
        Command::Remove(name) => ("remove", json!(name)),
        Command::Paint { tiles, cost } => {
            ("paint", fields.with("tiles", tiles).with("cost", cost).0.into())
        }
        Command::Place { agent, at, heading } => {
            ("place", fields.with("id", agent).with("at", at).with("heading_rad", heading).0.into())
        }
        Command::Launch { agent, velocity } => {
            ("launch", fields.with("id", agent).with("velocity", velocity).0.into())
        }
        Command::Emit { what, at, range, source } => (
            "emit",
            fields
                .with("what", what)
                .with("at", at)
                .with("range", range)
                .with("source", source)
                .0
                .into(),
        ),
        other => return Err(not_in_format(other)),
    };
    Ok(json!({"tick": tick, name: action}))
}

/// Only the buttons that are held.
fn input(input: &Input) -> Value {
    let mut fields = to_json(input);
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| *value != json!(false));
    }
    fields
}

pub(crate) fn expectation(expectation: &Expectation) -> Written {
    match expectation {
        Expectation::Eventually(query) => Ok(json!({"Eventually": query})),
        Expectation::Never(query) => Ok(json!({"Never": query})),
        other => Err(not_in_format(other)),
    }
}

/// Refuses a variant that core has gained and this writer has not, rather than lose it.
fn not_in_format(variant: impl std::fmt::Debug) -> String {
    format!("a scenario cannot hold {variant:?}")
}

/// The fields of a struct. One that is `None` is left out.
#[derive(Default)]
struct Fields(Map<String, Value>);

impl Fields {
    fn with(mut self, name: &str, value: impl Serialize) -> Self {
        self.0
            .extend(Some((name.to_owned(), to_json(&value))).filter(|(_, value)| !value.is_null()));
        self
    }

    fn unless_empty(self, name: &str, value: impl Serialize) -> Self {
        let is_empty = |value: &Value| [json!(""), json!([]), json!({})].contains(value);
        self.with(name, Some(to_json(&value)).filter(|value| !is_empty(value)))
    }
}
