//! Names for everything that can be edited.

use crate::fields::{self, AGENT_FIELDS, Field, Use};
use crate::{Agent, Error, Label, Name, unknown_name};
use std::fmt;
use std::str::FromStr;

/// Something that can be set, written like `agents/grunt/monster.classic/radius`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Path {
    /// `agents/NAME/..`
    Agent(Name, AgentField),
    /// `kinds/KIND/body/FIELD`: the body of every agent of the kind.
    KindBody(Label, Vec<String>),
    /// `kinds/KIND/LAYER/FIELD`: a parameter of every agent of the kind that does not override it.
    KindLayer(Label, LayerPath),
    /// `teams/TEAM/COACH/FIELD`
    Coach(Label, LayerPath),
    /// `rules/RULE/FIELD`
    Rule(LayerPath),
    /// `plugins/NAME`: whether the plugin is enabled.
    Plugin(Label),
    /// `kinds/KIND/props/KEY`: a prop of every agent of the kind that has none of its own. With no
    /// key, an object sets those that it names.
    KindProps(Label, Vec<String>),
    /// `regions/NAME/FIELD`. With no field, a whole region adds or replaces it, and null removes it.
    Region(Name, Vec<String>),
    /// `level/floors/..` or `level/walls/..`, on a level of polygons.
    Level(Vec<String>),
    /// `facts/NAME`. Null withdraws it.
    Fact(Name),
}

/// What can be set on one agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AgentField {
    /// `at`
    At,
    /// `z`
    Z,
    /// `heading_deg`
    HeadingDeg,
    /// `velocity`
    Velocity,
    /// `goal`
    Goal,
    /// `target`, by name.
    Target,
    /// `team`
    Team,
    /// `body/FIELD`
    Body(Vec<String>),
    /// `LAYER/FIELD` or `LAYER/state/FIELD`
    Layer(LayerPath),
    /// `props/KEY`, or `props` for an object that sets those that it names.
    Props(Vec<String>),
    /// Any other field, by its name. Get one by parsing a path.
    #[non_exhaustive]
    Other(&'static str),
}

/// A field of a layer, coach or rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LayerPath {
    /// Its name; the second use in one stack is `NAME#2`.
    pub layer: Label,
    /// Its parameters or its state.
    pub part: Part,
    /// Field names and indices, outermost first. Empty for the whole.
    pub fields: Vec<String>,
}

/// The two editable halves of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// What the scenario gives it.
    Params,
    /// What it remembers between ticks.
    State,
}

impl AgentField {
    /// The fields that have a variant of their own.
    const VARIANTS: [(&str, Self); 7] = [
        ("at", Self::At),
        ("z", Self::Z),
        ("heading_deg", Self::HeadingDeg),
        ("velocity", Self::Velocity),
        ("goal", Self::Goal),
        ("target", Self::Target),
        ("team", Self::Team),
    ];

    /// Its entry in the table of fields. A body, props and a layer have parts of their own instead.
    pub(crate) fn in_table(&self) -> Option<&'static Field<Agent>> {
        let name = match self {
            Self::Other(name) => *name,
            _ => Self::VARIANTS.into_iter().find(|(_, variant)| variant == self)?.0,
        };
        fields::with(AGENT_FIELDS, Use::Edit).find(|field| field.name == name)
    }

    fn parse(name: &str, rest: &[&str]) -> Result<Self, Error> {
        let names = || fields::with(AGENT_FIELDS, Use::Edit).map(|field| field.name);
        match names().find(|known| *known == name) {
            Some(name) if rest.is_empty() => {
                let own = Self::VARIANTS.into_iter().find(|(known, _)| *known == name);
                Ok(own.map_or(Self::Other(name), |(_, variant)| variant))
            }
            Some(_) => Err(Error::new(format!("`{name}` is set as a whole; end the path there"))),
            None if name == "kind" => Err(Error::new(
                "an agent's kind cannot be changed; remove the agent and spawn one of the other kind",
            )),
            None if name == "props" => Ok(Self::Props(owned(rest))),
            None if name == "body" => Ok(Self::Body(owned(rest))),
            None if rest.is_empty() && !name.contains('.') => {
                Err(unknown_name("field", name, names().chain(["props"])))
            }
            None => Ok(Self::Layer(LayerPath::parse(name, rest))),
        }
    }
}

impl LayerPath {
    fn parse(layer: &str, rest: &[&str]) -> Self {
        let (part, fields) = match rest {
            ["state", fields @ ..] => (Part::State, fields),
            fields => (Part::Params, fields),
        };
        Self { layer: Label::intern(layer), part, fields: owned(fields) }
    }
}

fn owned(fields: &[&str]) -> Vec<String> {
    fields.iter().map(|&field| field.to_owned()).collect()
}

impl Path {
    /// The names that lead on into a body, props, a layer or the level, if this is a path to one of those.
    #[doc(hidden)]
    pub fn fields_mut(&mut self) -> Option<&mut Vec<String>> {
        match self {
            Self::Agent(_, AgentField::Body(fields) | AgentField::Props(fields))
            | Self::KindBody(_, fields)
            | Self::KindProps(_, fields)
            | Self::Region(_, fields)
            | Self::Level(fields) => Some(fields),
            Self::Agent(_, AgentField::Layer(layer))
            | Self::KindLayer(_, layer)
            | Self::Coach(_, layer)
            | Self::Rule(layer) => Some(&mut layer.fields),
            Self::Agent(..) | Self::Plugin(_) | Self::Fact(_) => None,
        }
    }
}

impl FromStr for Path {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const ROOTS: [&str; 8] =
            ["agents", "kinds", "teams", "rules", "plugins", "regions", "level", "facts"];
        let parts: Vec<&str> = text.trim().split('/').collect();
        Ok(match parts[..] {
            ["agents", name, field, ref rest @ ..] => {
                Self::Agent(name.into(), AgentField::parse(field, rest)?)
            }
            ["kinds", kind, "body", ref rest @ ..] => {
                Self::KindBody(Label::intern(kind), owned(rest))
            }
            ["kinds", kind, "props", ref rest @ ..] => {
                Self::KindProps(Label::intern(kind), owned(rest))
            }
            ["kinds", kind, layer, ref rest @ ..] => {
                Self::KindLayer(Label::intern(kind), LayerPath::parse(layer, rest))
            }
            ["teams", team, coach, ref rest @ ..] => {
                Self::Coach(Label::intern(team), LayerPath::parse(coach, rest))
            }
            ["rules", rule, ref rest @ ..] => Self::Rule(LayerPath::parse(rule, rest)),
            ["plugins", name] => Self::Plugin(Label::intern(name)),
            ["regions", name, ref rest @ ..] => Self::Region(name.into(), owned(rest)),
            ["level", _, ..] => Self::Level(owned(&parts[1..])),
            ["facts", _, ..] => Self::Fact(parts[1..].join("/").into()),
            [name @ ("tick_rate" | "ticks" | "seed" | "physics")] => {
                return Err(Error::new(format!("`{name}` cannot change during a run")));
            }
            [root, _, ..] if !ROOTS.contains(&root) => {
                return Err(unknown_name("start of a path", root, ROOTS));
            }
            _ => {
                return Err(Error::new(format!(
                    "`{text}` is not a whole path; write one like agents/NAME/at or kinds/KIND/BEHAVIOUR/PARAMETER"
                )));
            }
        })
    }
}

fn write_fields(f: &mut fmt::Formatter<'_>, fields: &[String]) -> fmt::Result {
    fields.iter().try_for_each(|field| write!(f, "/{field}"))
}

impl fmt::Display for LayerPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.layer, if self.part == Part::State { "/state" } else { "" })?;
        write_fields(f, &self.fields)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(name, AgentField::Layer(layer)) => write!(f, "agents/{name}/{layer}"),
            Self::Agent(name, AgentField::Body(fields)) => {
                write!(f, "agents/{name}/body")?;
                write_fields(f, fields)
            }
            Self::Agent(name, AgentField::Props(key)) => {
                write!(f, "agents/{name}/props")?;
                write_fields(f, key)
            }
            Self::Agent(name, field) => {
                write!(f, "agents/{name}/{}", field.in_table().map_or("", |field| field.name))
            }
            Self::KindBody(kind, fields) => {
                write!(f, "kinds/{kind}/body")?;
                write_fields(f, fields)
            }
            Self::KindProps(kind, key) => {
                write!(f, "kinds/{kind}/props")?;
                write_fields(f, key)
            }
            Self::KindLayer(kind, layer) => write!(f, "kinds/{kind}/{layer}"),
            Self::Coach(team, coach) => write!(f, "teams/{team}/{coach}"),
            Self::Rule(rule) => write!(f, "rules/{rule}"),
            Self::Fact(name) => write!(f, "facts/{name}"),
            Self::Plugin(name) => write!(f, "plugins/{name}"),
            Self::Region(name, fields) => {
                write!(f, "regions/{name}")?;
                write_fields(f, fields)
            }
            Self::Level(fields) => {
                write!(f, "level")?;
                write_fields(f, fields)
            }
        }
    }
}
