//! An entry of `agents`, read and written by core's table of fields.

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use std::fmt;
use std::sync::LazyLock;
use tickscope_core::fields::{AGENT_FIELDS, Field, FieldType, FieldValue};
use tickscope_core::{Agent, AgentSpec, Error, Label, Name, Vec2};

/// Every key that an entry takes.
static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let fields = AGENT_FIELDS.iter().filter(|field| field.start.is_some()).map(|field| field.name);
    ["name", "kind"].into_iter().chain(fields).chain(["count", "scatter", "overrides"]).collect()
});

pub(crate) struct AgentEntry {
    spec: AgentSpec,
    /// Core checks these, once the agent's name is known for the message.
    unchecked: Vec<(&'static Field<Agent>, Value)>,
}

impl AgentEntry {
    pub(crate) fn into_spec(mut self) -> Result<AgentSpec, Error> {
        for (field, value) in &self.unchecked {
            if let Err(error) = field.edit_start(&mut self.spec, value) {
                let who = self.spec.name.as_deref().unwrap_or(&self.spec.kind);
                return Err(error.of(who).within(field.name));
            }
        }
        Ok(self.spec)
    }

    fn read_field<'de, M: MapAccess<'de>>(
        &mut self,
        field: &'static Field<Agent>,
        map: &mut M,
    ) -> Result<(), M::Error> {
        let mut set = |value: FieldValue<'_>| {
            field.start.inspect(|(_, set)| set(&mut self.spec, value));
        };
        match field.ty {
            FieldType::Flag => set(map.next_value::<bool>()?.into()),
            FieldType::Number | FieldType::Size | FieldType::Angle => {
                set(map.next_value::<Option<f32>>()?.into());
            }
            FieldType::Pair => set(map.next_value::<Option<Vec2>>()?.into()),
            FieldType::Text | FieldType::Agent => {
                set(map.next_value::<Option<Name>>()?.as_ref().into());
            }
            _ => self.unchecked.push((field, map.next_value()?)),
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for AgentEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Agent", &KEYS, EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = AgentEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an agent")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<AgentEntry, M::Error> {
        let mut entry = AgentEntry { spec: AgentSpec::new("", Vec2::ZERO), unchecked: Vec::new() };
        let mut missing = vec!["kind", "at"];
        while let Some(key) = map.next_key_seed(KeyVisitor)? {
            missing.retain(|required| *required != key);
            let spec = &mut entry.spec;
            match key {
                "name" => spec.name = map.next_value()?,
                "kind" => spec.kind = map.next_value::<Label>()?,
                "at" => spec.at = map.next_value()?,
                "count" => spec.count = map.next_value::<Option<_>>()?.unwrap_or(1),
                "scatter" => spec.scatter = map.next_value::<Option<_>>()?.unwrap_or_default(),
                "overrides" => spec.overrides = map.next_value()?,
                _ => {
                    let field = AGENT_FIELDS.iter().find(|field| field.name == key);
                    entry.read_field(field.expect("the keys come from the table"), &mut map)?;
                }
            }
        }
        missing.first().map_or(Ok(entry), |key| Err(de::Error::missing_field(key)))
    }
}

/// Refuses an unknown key while the reader still knows where it is.
struct KeyVisitor;

impl<'de> DeserializeSeed<'de> for KeyVisitor {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_identifier(self)
    }
}

impl Visitor<'_> for KeyVisitor {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a field")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        let known = KEYS.iter().copied().find(|known| *known == key);
        known.ok_or_else(|| E::unknown_field(key, &KEYS))
    }
}

/// The name and value of each field that differs from a new entry's. The place is always given.
pub(crate) fn written_fields(spec: &AgentSpec) -> impl Iterator<Item = (&'static str, Value)> {
    let blank = AgentSpec::new("", Vec2::NAN);
    // As text, which tells −0 from 0 as a hash does.
    let text = |value: FieldValue<'_>| value.to_json().to_string();
    AGENT_FIELDS.iter().filter_map(move |field| {
        let value = field.start_value(spec)?;
        (field.start_value(&blank).map(text) != Some(text(value)))
            .then(|| (field.name, value.to_json()))
    })
}
