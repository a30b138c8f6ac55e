//! What is known about a value before there is a run.

use crate::fields::{EVENT, Field, LAYER, STACK, STIMULUS, VARIABLES, table_fields};
use crate::value::QueryResult;
use tickscope_core::fields::FieldType;
use tickscope_core::unknown_name;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Only the run can tell.
    #[default]
    Any,
    Bool,
    Number,
    Text,
    Vector,
    Agents,
    Agent,
    Layers,
    Layer,
    Reports,
    Events,
    Event,
    Motion,
    Pedals,
    Action,
    Kick,
    Use,
    Stimuli,
    Stimulus,
    Props,
    Input,
    /// The nested stacks that ran.
    Running,
    Facts,
    State,
    Values,
}

pub(crate) const AXES: [&str; 3] = ["x", "y", "z"];

impl Shape {
    /// The shape of the field of this name, or an error that gives the nearest name.
    pub(crate) fn field(self, name: &str) -> QueryResult<Self> {
        if self.key_noun().is_some() {
            return Ok(self.element());
        }
        let fields = self.fields();
        if fields.is_empty() {
            return Err(format!("{} has no field `{name}`", self.noun()));
        }
        let found = fields.iter().find(|field| field.0 == name).map(|field| field.1);
        found.ok_or_else(|| unknown_name("field", name, fields.iter().map(|it| it.0)).to_string())
    }

    /// Its fixed fields.
    pub(crate) fn fields(self) -> Vec<(&'static str, Self)> {
        match self {
            Self::Agent => {
                let from_tables = table_fields().map(|(name, ty, _)| (name, ty.into()));
                from_tables.chain(shapes(STACK)).collect()
            }
            Self::Layer => shapes(LAYER),
            Self::Event => shapes(EVENT),
            Self::Vector => AXES.map(|axis| (axis, Self::Number)).into(),
            Self::Motion => vec![("velocity", Self::Vector), ("drive", Self::Pedals)],
            Self::Pedals => ["throttle", "steer_deg", "brake"].map(|it| (it, Self::Number)).into(),
            Self::Action => vec![("kick", Self::Kick), ("use", Self::Use)],
            Self::Use => vec![("name", Self::Text), ("target", Self::Agent)],
            Self::Input => {
                let buttons = ["primary", "secondary", "switch"].map(|it| (it, Self::Bool));
                [("stick", Self::Vector)].into_iter().chain(buttons).collect()
            }
            Self::Stimulus => shapes(STIMULUS),
            Self::Kick => vec![("ball", Self::Agent), ("velocity", Self::Vector)],
            _ => Vec::new(),
        }
    }

    /// The shape of whatever is inside it.
    pub(crate) fn element(self) -> Self {
        match self {
            Self::Agents => Self::Agent,
            Self::Layers | Self::Reports => Self::Layer,
            Self::Events => Self::Event,
            Self::Stimuli => Self::Stimulus,
            Self::Running => Self::Text,
            Self::Vector | Self::Values => Self::Number,
            _ => Self::Any,
        }
    }

    /// What its keys are called, if only the run knows them.
    pub(crate) fn key_noun(self) -> Option<&'static str> {
        Some(match self {
            Self::Any => "field",
            Self::Agents => "agent",
            Self::Layers => "behaviour",
            Self::Reports => "team or rule",
            Self::Facts => "fact",
            Self::Props => "prop",
            Self::State => "state field",
            Self::Values => "traced value",
            _ => return None,
        })
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Text => "text",
            Self::Vector => "a point",
            Self::Agent => "an agent",
            Self::Layers | Self::Events | Self::Stimuli | Self::Running => "a list",
            _ => "a map",
        }
    }
}

impl From<FieldType> for Shape {
    fn from(ty: FieldType) -> Self {
        match ty {
            FieldType::Flag => Self::Bool,
            FieldType::Props => Self::Props,
            FieldType::Number | FieldType::Size | FieldType::Angle => Self::Number,
            FieldType::Pair | FieldType::Triple => Self::Vector,
            FieldType::Rotation | FieldType::Body => Self::Any,
            FieldType::Text | FieldType::Word(_) | FieldType::MoveStatus => Self::Text,
            FieldType::Agent => Self::Agent,
            FieldType::Motion => Self::Motion,
            FieldType::Action => Self::Action,
        }
    }
}

fn shapes<T>(fields: &[Field<T>]) -> Vec<(&'static str, Shape)> {
    fields.iter().map(|field| (field.0, field.1)).collect()
}

pub(crate) fn unknown_variable(name: &str) -> String {
    if Shape::Agent.field(name).is_ok() {
        return format!("unknown variable `{name}`; did you mean `agent.{name}`?");
    }
    let known = ["agent"].into_iter().chain(VARIABLES.iter().map(|variable| variable.0));
    let error = unknown_name("variable", name, known);
    format!("{error} Text needs quotes, as in '{name}'")
}
