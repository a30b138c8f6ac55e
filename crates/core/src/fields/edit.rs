//! An agent's fields as people write them, in edits and in a scenario's entries.

use super::{AGENT_FIELDS, Field, FieldType, FieldValue, Use, with};
use crate::edit::{self, to_json};
use crate::{Agent, AgentId, AgentSpec, Error, Frame, Props, limits, math};
use glam::Vec2;
use serde_json::{Map, Value, json};

impl Field<Agent> {
    /// Its value in the form that an edit takes.
    pub(crate) fn read(&self, agent: &Agent, frame: &Frame) -> Value {
        (self.get)(agent).by_name(frame).to_json()
    }

    /// Carries out an edit.
    pub(crate) fn edit(&self, agent: &mut Agent, json: &Value, frame: &Frame) -> Result<(), Error> {
        let written = self.parse(json, self.has(Use::Optional))?;
        self.write(agent, written, |name| Ok(frame.find(name)?.id))
    }

    /// Changes a scenario's entry, and says whether an entry has this field.
    pub fn edit_start(&self, spec: &mut AgentSpec, json: &Value) -> Result<bool, Error> {
        let Some((_, set)) = self.start else { return Ok(false) };
        if self.ty == FieldType::Props {
            set(spec, (&Props::default().edited(&[], json)?).into());
            return Ok(true);
        }
        // An entry may leave its height and heading to be worked out.
        set(spec, self.parse(json, self.has(Use::Optional) || self.ty != FieldType::Pair)?);
        Ok(true)
    }

    /// Its value in a scenario's entry, if the entry gives one.
    pub fn start_value<'a>(&self, spec: &'a AgentSpec) -> Option<FieldValue<'a>> {
        self.start.map(|(get, _)| get(spec)).filter(|value| !value.is_empty())
    }

    /// Checks a value as it was written, and gives it to the agent.
    pub(crate) fn write(
        &self,
        agent: &mut Agent,
        written: FieldValue<'_>,
        id_of: impl FnOnce(&str) -> Result<AgentId, Error>,
    ) -> Result<(), Error> {
        let number = |number| within_limit(Vec2::splat(number)).map(|_| number);
        let value = match (self.ty, written) {
            (FieldType::Angle, FieldValue::Number(degrees)) => {
                FieldValue::Angle(math::wrap_angle(number(degrees)?.to_radians()))
            }
            (FieldType::Agent, FieldValue::Text(name)) => id_of(name)?.into(),
            (FieldType::Size, FieldValue::Number(..0.0)) => {
                return Err(Error::new("it cannot be negative"));
            }
            (_, FieldValue::Number(written)) => number(written)?.into(),
            (_, FieldValue::Pair(pair)) => within_limit(pair)?.into(),
            (_, other) => other,
        };
        self.set.inspect(|set| set(agent, value));
        Ok(())
    }

    fn parse<'a>(&self, json: &'a Value, may_be_none: bool) -> Result<FieldValue<'a>, Error> {
        Ok(match self.ty {
            _ if may_be_none && json.is_null() => FieldValue::None,
            FieldType::Flag => edit::read::<bool>(json)?.into(),
            FieldType::Number | FieldType::Size | FieldType::Angle => {
                edit::read::<f32>(json)?.into()
            }
            FieldType::Pair => edit::point(json)?.into(),
            FieldType::Text | FieldType::Agent => {
                edit::read::<String>(json)?;
                FieldValue::Text(json.as_str().unwrap_or_default())
            }
            other => return Err(Error::new(format!("a field of type {other:?} cannot be set"))),
        })
    }

    fn schema(&self) -> Value {
        let mut schema = match self.ty {
            FieldType::Flag => json!({"type": "boolean"}),
            FieldType::Size => {
                json!({"type": "number", "minimum": 0, "maximum": limits::COORDINATE})
            }
            FieldType::Number => json!({"type": "number"}),
            FieldType::Angle => json!({"type": "number", "minimum": -180, "maximum": 180}),
            FieldType::Pair => {
                json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2})
            }
            FieldType::Text => json!({"type": "string"}),
            FieldType::Agent => json!({"type": "string", "format": "agent"}),
            _ => json!({}),
        };
        if self.has(Use::Optional) {
            schema["type"] = json!([schema["type"], "null"]);
        }
        schema["description"] = self.doc.into();
        schema
    }
}

impl FieldValue<'_> {
    /// The value as an edit or a scenario writes it; null for a type that neither can hold.
    pub fn to_json(self) -> Value {
        match self {
            Self::Flag(flag) => flag.into(),
            Self::Props(props) => to_json(props),
            Self::Number(number) => to_json(&number),
            Self::Angle(radians) => to_json(&radians.to_degrees()),
            Self::Pair(pair) => to_json(&pair),
            Self::Text(text) => text.into(),
            _ => Value::Null,
        }
    }
}

/// The JSON schema of a struct that holds each field with a path.
pub fn editable_schema() -> Value {
    let fields = with(AGENT_FIELDS, Use::Edit).map(|field| (field.name.into(), field.schema()));
    json!({"type": "object", "properties": Map::from_iter(fields)})
}

pub(crate) fn within_limit(numbers: Vec2) -> Result<Vec2, Error> {
    if numbers.abs().cmple(Vec2::splat(limits::COORDINATE)).all() {
        return Ok(numbers);
    }
    Err(Error::new(format!("numbers here must be finite and within ±{}", limits::COORDINATE)))
}
