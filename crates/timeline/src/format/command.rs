//! Commands and brain edits in a file.

use super::v1::InputFile;
use super::{Damage, Unwritable, Written, damage, each, not_in_format, shallow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use tickscope_core::edit::{LayerPath, Part, Path};
use tickscope_core::fields::{self, AGENT_FIELDS, Use};
use tickscope_core::{
    AgentId, AgentSpec, Applied, BrainEdit, Command, IVec2, Label, Name, Origin, Owner, Scheduled,
    Vec2,
};

#[derive(Debug, Serialize, Deserialize)]
enum CommandFile {
    Set { path: String, value: Value },
    Input(InputFile),
    Spawn(Box<SpecFile>),
    Remove(Name),
    Paint { tiles: Vec<IVec2>, cost: u8 },
    Place { agent: AgentId, at: Vec2, heading: f32 },
    Launch { agent: AgentId, velocity: Vec2 },
    Emit { what: Name, at: Vec2, range: f32, source: Option<Name> },
}

impl CommandFile {
    fn write(command: &Command) -> Written<Self> {
        Ok(match command.clone() {
            Command::Set { path, value } => {
                let path = path.to_string();
                path.parse::<Path>().map_err(|_| Unwritable(format!("the path `{path}`")))?;
                Self::Set { path, value: shallow(&value)? }
            }
            Command::Input(input) => Self::Input(input.into()),
            Command::Spawn(spec) => Self::Spawn(Box::new(SpecFile::write(&spec)?)),
            Command::Remove(name) => Self::Remove(name),
            Command::Paint { tiles, cost } => Self::Paint { tiles, cost },
            Command::Place { agent, at, heading } => Self::Place { agent, at, heading },
            Command::Launch { agent, velocity } => Self::Launch { agent, velocity },
            Command::Emit { what, at, range, source } => Self::Emit { what, at, range, source },
            other => not_in_format(other)?,
        })
    }

    fn read(self) -> Result<Command, Damage> {
        Ok(match self {
            Self::Set { path, value } => Command::set(&path, value).map_err(damage)?,
            Self::Input(input) => Command::Input(input.into()),
            Self::Spawn(spec) => Command::Spawn(Box::new(spec.read()?)),
            Self::Remove(name) => Command::Remove(name),
            Self::Paint { tiles, cost } => Command::Paint { tiles, cost },
            Self::Place { agent, at, heading } => Command::Place { agent, at, heading },
            Self::Launch { agent, velocity } => Command::Launch { agent, velocity },
            Self::Emit { what, at, range, source } => Command::Emit { what, at, range, source },
        })
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ScheduledFile {
    tick: u64,
    command: CommandFile,
}

impl ScheduledFile {
    pub(crate) fn write_all(commands: &[Scheduled]) -> Written<Vec<Self>> {
        each(commands, |due| {
            Ok(Self { tick: due.tick, command: CommandFile::write(&due.command)? })
        })
    }

    pub(crate) fn read_all(files: Vec<Self>) -> Result<Vec<Scheduled>, Damage> {
        each(files, |file| Ok(Scheduled { tick: file.tick, command: file.command.read()? }))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Origin")]
#[non_exhaustive]
enum OriginFile {
    Scenario,
    Rule,
    User,
}

#[derive(Serialize, Deserialize)]
pub(super) struct AppliedFile {
    command: CommandFile,
    #[serde(with = "OriginFile")]
    origin: Origin,
    refused: Option<String>,
}

impl AppliedFile {
    pub(super) fn write(applied: &Applied) -> Written<Self> {
        Ok(Self {
            command: CommandFile::write(&applied.command)?,
            origin: applied.origin,
            refused: applied.refused.clone(),
        })
    }

    pub(super) fn read(self) -> Result<Applied, Damage> {
        Ok(Applied::new(self.command.read()?, self.origin, self.refused))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SpecFile {
    name: Option<Name>,
    kind: Label,
    team: Option<Label>,
    at: Vec2,
    z: Option<f32>,
    heading_deg: Option<f32>,
    velocity: Vec2,
    goal: Option<Vec2>,
    target: Option<Name>,
    count: usize,
    scatter: f32,
    overrides: BTreeMap<String, Value>,
    /// Every later field, as an edit would give it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    later: BTreeMap<String, Value>,
}

impl SpecFile {
    pub(super) fn write(spec: &AgentSpec) -> Written<Self> {
        each(spec.overrides.values(), shallow)?;
        let later = fields::with(AGENT_FIELDS, Use::Column)
            .filter_map(|field| Some((field.name.to_owned(), field.start_value(spec)?.to_json())))
            .collect();
        let spec = spec.clone();
        Ok(Self {
            name: spec.name,
            kind: spec.kind,
            team: spec.team,
            at: spec.at,
            z: spec.z,
            heading_deg: spec.heading_deg,
            velocity: spec.velocity,
            goal: spec.goal,
            target: spec.target,
            count: spec.count,
            scatter: spec.scatter,
            overrides: spec.overrides,
            later,
        })
    }

    pub(super) fn read(self) -> Result<AgentSpec, Damage> {
        let mut spec = AgentSpec::new(self.kind, self.at);
        spec.name = self.name;
        spec.team = self.team;
        spec.z = self.z;
        spec.heading_deg = self.heading_deg;
        spec.velocity = self.velocity;
        spec.goal = self.goal;
        spec.target = self.target;
        spec.count = self.count;
        spec.scatter = self.scatter;
        spec.overrides = self.overrides;
        for field in AGENT_FIELDS {
            if let Some(value) = self.later.get(field.name) {
                field.edit_start(&mut spec, value).map_err(damage)?;
            }
        }
        Ok(spec)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Owner")]
enum OwnerFile {
    Kind(Label),
    Agent(AgentId, Label),
    Team(Label),
}

#[derive(Serialize, Deserialize)]
pub(super) enum EditFile {
    Set {
        #[serde(with = "OwnerFile")]
        owner: Owner,
        layer: Label,
        state: bool,
        fields: Vec<String>,
        value: Value,
    },
    Plugin {
        name: Label,
        enabled: bool,
    },
    Suspend(AgentId),
    Forget(AgentId),
    Declare {
        kinds: Vec<Label>,
        props: Vec<String>,
    },
}

impl EditFile {
    pub(super) fn write(edit: &BrainEdit) -> Written<Self> {
        Ok(match edit.clone() {
            BrainEdit::Set(owner, LayerPath { layer, part, fields }, value) => Self::Set {
                owner,
                layer,
                state: part == Part::State,
                fields,
                value: shallow(&value)?,
            },
            BrainEdit::Plugin(name, enabled) => Self::Plugin { name, enabled },
            BrainEdit::Suspend(id) => Self::Suspend(id),
            BrainEdit::Forget(id) => Self::Forget(id),
            BrainEdit::Declare { kinds, props } => Self::Declare { kinds, props },
            other => not_in_format(other)?,
        })
    }

    pub(super) fn read(self) -> BrainEdit {
        match self {
            Self::Set { owner, layer, state, fields, value } => {
                let part = if state { Part::State } else { Part::Params };
                BrainEdit::Set(owner, LayerPath { layer, part, fields }, value)
            }
            Self::Plugin { name, enabled } => BrainEdit::Plugin(name, enabled),
            Self::Suspend(id) => BrainEdit::Suspend(id),
            Self::Forget(id) => BrainEdit::Forget(id),
            Self::Declare { kinds, props } => BrainEdit::Declare { kinds, props },
        }
    }
}
