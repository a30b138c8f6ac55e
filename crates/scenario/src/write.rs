//! Writing a whole setup as a scenario that people can read.

use crate::agent_entry::written_fields;
use crate::files::{tidy, write_atomically};
use crate::syntax::{is_name, map_to_ron, quoted};
use crate::{FORMAT_VERSION, Scenario, ScenarioError, to_ron};
use serde::Serialize;
use serde_json::{Value, json};
use std::path::Path;
use tickscope_core::edit::to_json;
use tickscope_core::{
    AgentSpec, Body, Colour, Command, Expectation, Input, Kind, LayerSpec, Scheduled, Setup, Team,
    Terrain,
};

const INDENT: &str = "    ";

/// Writes a scenario that loads back as `setup`, with its level inside it. Sprite frames go beside
/// it as `NAME.spriteK_N.png`. Each file is written atomically, and the scenario last.
///
/// If a scenario cannot say all that is in the setup, such as NaN, nothing is written.
pub fn write_scenario(setup: &Setup, path: impl AsRef<Path>) -> Result<(), ScenarioError> {
    let path = path.as_ref();
    // These would be taken for a folder or a frame's number.
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().replace(['\\', '{'], "_");
    let (mut kinds, mut frames) = (Vec::new(), Vec::new());
    for (index, (name, kind)) in setup.kinds.iter().enumerate() {
        let pattern = format!("{stem}.sprite{index}_{{}}.png");
        for (number, frame) in kind.sprite.iter().flat_map(|sprite| &sprite.frames).enumerate() {
            let name = pattern.replace("{}", &number.to_string());
            frames.push((path.with_file_name(name), frame));
        }
        kinds.push(format!("{}: {}", quoted(name), kind_text(kind, &pattern)));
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

/// The name of a field in which two setups differ.
pub(crate) fn first_unequal_field(ours: &Setup, theirs: &Setup) -> Option<&'static str> {
    let fields = [
        ("tick_rate", ours.tick_rate == theirs.tick_rate),
        ("level", ours.level == theirs.level),
        ("kinds", ours.kinds == theirs.kinds),
        ("agents", ours.agents == theirs.agents),
        ("teams", ours.teams == theirs.teams),
        ("rules", ours.rules == theirs.rules),
        ("commands", ours.commands == theirs.commands),
    ];
    let named = fields.into_iter().find(|(_, is_equal)| !is_equal).map(|(name, _)| name);
    named.or_else(|| (ours != theirs).then_some("settings"))
}

/// Some text, or what a scenario cannot hold.
type Written<T = String> = Result<T, String>;

fn scenario(setup: &Setup, kinds: Vec<String>) -> Written {
    let list = |entries: Vec<String>| (!entries.is_empty()).then(|| block('[', entries, ']'));
    let teams = setup.teams.iter().map(|(name, it)| format!("{}: {}", quoted(name), team(it)));
    let fields = Fields::default()
        .value("version", FORMAT_VERSION)
        .ron("name", Some(&*setup.name).filter(|it| !it.is_empty()).map(quoted))
        .ron("about", Some(&*setup.about).filter(|it| !it.is_empty()).map(quoted))
        .value("seed", setup.seed)
        .value("tick_rate", setup.tick_rate)
        .value("ticks", setup.ticks)
        .value("plugins", &setup.plugins)
        .value("physics", setup.physics)
        .ron("level", level(setup.level.terrain())?)
        .ron("kinds", Some(block('{', kinds, '}')))
        .ron("agents", Some(block('[', setup.agents.iter().map(agent), ']')))
        .ron("teams", (!setup.teams.is_empty()).then(|| block('{', teams, '}')))
        .ron("rules", list(setup.rules.iter().map(layer).collect()))
        .ron("commands", list(setup.commands.iter().map(command).collect::<Written<_>>()?))
        .ron("expect", list(setup.expect.iter().map(expectation).collect::<Written<_>>()?));
    Ok(format!("Scenario{}\n", block('(', fields.0, ')')))
}

fn level(terrain: &Terrain) -> Written<Option<String>> {
    Ok(Some(match terrain {
        Terrain::Plane => return Ok(None),
        Terrain::Open { size, edges } => {
            format!("Open{}", Fields::default().value("size", size).value("edges", edges).line())
        }
        Terrain::Grid(grid) => {
            let rows = block('[', grid.to_rows().iter().map(|row| quoted(row)), ']');
            format!("Rows(cell: {}, rows: {rows})", ron(grid.cell()))
        }
        Terrain::Track(track) => {
            let points = track.points().iter();
            let points = points.map(|it| ron([it.centre.x, it.centre.y, it.right, it.left]));
            format!("Track(points: {})", block('[', points, ']'))
        }
        other => return Err(not_in_format(other)),
    }))
}

fn kind_text(kind: &Kind, frames: &str) -> String {
    let sprite = kind.sprite.as_ref().map(|sprite| {
        let fields = Fields::default().ron("frames", Some(quoted(frames)));
        let fields = fields.value("count", sprite.frames.len()).value("fps", sprite.fps);
        fields.value("play", sprite.play).line()
    });
    let fields = Fields::default()
        .ron("body", Some(body(&kind.body)))
        .ron("props", (!kind.props.is_empty()).then(|| map_to_ron(&to_json(&kind.props))))
        .ron("stack", Some(block('[', kind.stack.iter().map(layer), ']')))
        .ron("colour", kind.colour.map(colour))
        .ron("sprite", sprite);
    block('(', fields.0, ')')
}

/// A disc is solid and turns at once unless it says otherwise.
fn body(body: &Body) -> String {
    let mut json = to_json(body);
    if let Some(Value::Object(disc)) = json.get_mut("Disc") {
        disc.retain(|name, value| {
            !matches!(
                (&**name, &*value),
                ("solid", Value::Bool(true)) | ("turn_rate_deg", Value::Null)
            )
        });
    }
    to_ron(&json)
}

fn team(team: &Team) -> String {
    let fields = Fields::default().ron("coach", team.coach.as_ref().map(layer));
    fields.ron("colour", team.colour.map(colour)).line()
}

fn layer(spec: &LayerSpec) -> String {
    format!("({}, {})", quoted(&spec.name), nested(&spec.params))
}

/// A value on one line, except that each list that holds nested layers has a line for each item.
fn nested(value: &Value) -> String {
    fn has_stack(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(has_stack),
            Value::Object(fields) => value["stack"].is_array() || fields.values().any(has_stack),
            _ => false,
        }
    }
    let field = |(name, inner): (&String, &Value)| match inner {
        Value::Array(items) if has_stack(inner) || (name == "stack" && items.len() > 1) => {
            format!("{name}: {}", block('[', items.iter().map(nested), ']'))
        }
        _ => format!("{name}: {}", nested(inner)),
    };
    match value {
        Value::Array(items)
            if let [Value::String(name), params @ Value::Object(_)] = &items[..] =>
        {
            format!("({}, {})", quoted(name), nested(params))
        }
        Value::Object(fields) if has_stack(value) && fields.keys().all(|name| is_name(name)) => {
            format!("({})", Vec::from_iter(fields.iter().map(field)).join(", "))
        }
        _ => to_ron(value),
    }
}

fn colour(Colour(red, green, blue): Colour) -> String {
    format!("\"#{red:02x}{green:02x}{blue:02x}\"")
}

fn agent(spec: &AgentSpec) -> String {
    let who = Fields::default()
        .ron("name", spec.name.as_deref().map(quoted))
        .ron("kind", Some(quoted(&spec.kind)));
    written_fields(spec)
        .fold(who, |fields, (name, text)| fields.ron(name, Some(text)))
        .value("count", Some(spec.count).filter(|&count| count != 1))
        .value("scatter", Some(spec.scatter).filter(|&radius| radius != 0.0))
        .value("overrides", Some(&spec.overrides).filter(|it| !it.is_empty()))
        .line()
}

pub(crate) fn command(Scheduled { tick, command }: &Scheduled) -> Written {
    let (outer, inner) = (Fields::default().value("tick", tick), Fields::default());
    let (name, action) = match command {
        Command::Set { path, value } => {
            return Ok(outer.value("set", path.to_string()).ron("to", Some(to_ron(value))).line());
        }
        Command::Input(keys) => ("input", input(keys)),
        Command::Spawn(spec) => ("spawn", agent(spec)),
        Command::Remove(name) => ("remove", quoted(name)),
        Command::Paint { tiles, cost } => {
            ("paint", inner.value("tiles", tiles).value("cost", cost).line())
        }
        Command::Place { agent, at, heading } => {
            ("place", inner.value("id", agent).value("at", at).value("heading_rad", heading).line())
        }
        Command::Launch { agent, velocity } => {
            ("launch", inner.value("id", agent).value("velocity", velocity).line())
        }
        Command::Emit { what, at, range, source } => {
            let fields =
                inner.ron("what", Some(quoted(what))).value("at", at).value("range", range);
            ("emit", fields.ron("source", source.as_deref().map(quoted)).line())
        }
        other => return Err(not_in_format(other)),
    };
    Ok(outer.ron(name, Some(action)).line())
}

/// Only the buttons that are held.
fn input(input: &Input) -> String {
    let mut fields = to_json(input);
    if let Value::Object(fields) = &mut fields {
        fields.retain(|_, value| *value != json!(false));
    }
    to_ron(&fields)
}

fn expectation(expectation: &Expectation) -> Written {
    let (name, query) = match expectation {
        Expectation::Eventually(query) => ("Eventually", query),
        Expectation::Never(query) => ("Never", query),
        other => return Err(not_in_format(other)),
    };
    Ok(format!("{name}({})", quoted(query)))
}

/// Refuses a variant that core has gained and this writer has not, rather than lose it.
fn not_in_format(variant: impl std::fmt::Debug) -> String {
    format!("a scenario cannot hold {variant:?}")
}

fn ron(value: impl Serialize) -> String {
    to_ron(&to_json(&value))
}

/// One entry on each line.
fn block(open: char, entries: impl IntoIterator<Item = String>, close: char) -> String {
    let indented = |entry: String| format!("\n{entry},").replace('\n', &format!("\n{INDENT}"));
    let lines: String = entries.into_iter().map(indented).collect();
    format!("{open}{lines}{}{close}", if lines.is_empty() { "" } else { "\n" })
}

/// The fields of a struct. One that is `None` is left out.
#[derive(Default)]
struct Fields(Vec<String>);

impl Fields {
    fn ron(mut self, name: &str, text: Option<String>) -> Self {
        self.0.extend(text.map(|text| format!("{name}: {text}")));
        self
    }

    fn value(self, name: &str, value: impl Serialize) -> Self {
        let value = to_json(&value);
        self.ron(name, (!value.is_null()).then(|| to_ron(&value)))
    }

    fn line(self) -> String {
        format!("({})", self.0.join(", "))
    }
}
