//! A field's value as three words. One that does not fit is written once in its block, and the
//! first word points to it.

use crate::format::v1::BodyFile;
use crate::format::{Damage, Written, damage, each, not_in_format};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::mem::discriminant;
use tickscope_core::fields::FieldValue;
use tickscope_core::{Action, AgentId, Body, Label, MoveStatus, Prop, Props, Vec2};

/// A tag, and the bits of two numbers.
pub(super) type Words = [u32; 3];

const NOTHING: u32 = 0;
const TRUE: u32 = 1;
const NUMBER: u32 = 2;
const ANGLE: u32 = 3;
const PAIR: u32 = 4;
const ARRIVED: u32 = 5;
const ON_ITS_WAY: u32 = 6;
const HELD_UP: u32 = 7;
const NO_ROUTE: u32 = 8;
const AWAITING_ROUTE: u32 = 9;
/// This tag and those above it are places in the block's list of values.
const FIRST_LISTED: u32 = 32;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ValuesFile {
    /// The keys of props.
    keys: Vec<String>,
    listed: Vec<ValueFile>,
}

#[derive(Serialize, Deserialize)]
enum ValueFile {
    Text(String),
    Agent(AgentId),
    /// A named action and its target.
    Use(Label, Option<AgentId>),
    /// Under the names that scenarios use.
    Body(Body),
    /// The place of earlier props to start from, and each key's number with its value.
    Props(Option<u32>, Vec<(u32, PropFile)>),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum PropFile {
    Flag(bool),
    Number(f64),
    Text(String),
}

#[derive(Default)]
pub(super) struct ValueWriter<'a> {
    file: ValuesFile,
    /// What each listed value was made from.
    listed: Vec<FieldValue<'a>>,
    key_numbers: BTreeMap<&'a str, u32>,
}

impl<'a> ValueWriter<'a> {
    /// Whether there is anything in it that format 1 does not hold.
    #[inline]
    pub(super) fn needs(value: FieldValue<'_>) -> bool {
        match value {
            FieldValue::Action(Action::Kick { .. }) => false,
            FieldValue::Body(body) => !BodyFile::holds(body),
            other => !other.is_empty(),
        }
    }

    /// `likely` are the words of values that may well be the same, the likeliest first.
    #[inline]
    pub(super) fn words(
        &mut self,
        value: FieldValue<'a>,
        likely: [Option<&Words>; 2],
    ) -> Written<Words> {
        let (tag, x, y) = match value {
            _ if !Self::needs(value) => (NOTHING, 0.0, 0.0),
            FieldValue::Flag(_) => (TRUE, 0.0, 0.0),
            FieldValue::Number(number) => (NUMBER, number, 0.0),
            FieldValue::Angle(radians) => (ANGLE, radians, 0.0),
            FieldValue::Pair(pair) => (PAIR, pair.x, pair.y),
            FieldValue::MoveStatus(MoveStatus::Arrived) => (ARRIVED, 0.0, 0.0),
            FieldValue::MoveStatus(MoveStatus::OnItsWay { to_go }) => (ON_ITS_WAY, to_go, 0.0),
            FieldValue::MoveStatus(MoveStatus::HeldUp { to_go }) => (HELD_UP, to_go, 0.0),
            FieldValue::MoveStatus(MoveStatus::NoRoute) => (NO_ROUTE, 0.0, 0.0),
            FieldValue::MoveStatus(MoveStatus::AwaitingRoute { to_go }) => {
                (AWAITING_ROUTE, to_go, 0.0)
            }
            other => (FIRST_LISTED + self.list(other, likely)?, 0.0, 0.0),
        };
        Ok([tag, x.to_bits(), y.to_bits()])
    }

    pub(super) fn finish(self) -> ValuesFile {
        self.file
    }

    #[inline(never)]
    fn list(&mut self, value: FieldValue<'a>, likely: [Option<&Words>; 2]) -> Written<u32> {
        let places = likely.map(|words| words?[0].checked_sub(FIRST_LISTED));
        let mut places = places.into_iter().flatten();
        if let Some(same) = places.clone().find(|&place| self.listed[place as usize] == value) {
            return Ok(same);
        }
        let file = match value {
            FieldValue::Text(text) => ValueFile::Text(text.to_owned()),
            FieldValue::Agent(id) => ValueFile::Agent(id),
            FieldValue::Action(Action::Use { name, target, .. }) => ValueFile::Use(name, target),
            FieldValue::Body(body) => ValueFile::Body(*body),
            FieldValue::Props(props) => self.props(props, places.next())?,
            other => not_in_format(other)?,
        };
        self.file.listed.push(file);
        self.listed.push(value);
        Ok(self.listed.len() as u32 - 1)
    }

    /// Only the props that differ from those at `base`, if those have the same keys and types.
    fn props(&mut self, props: &'a Props, base: Option<u32>) -> Written<ValueFile> {
        let layout = |props: &'a Props| props.iter().map(|(key, prop)| (key, discriminant(prop)));
        let base = base.and_then(|place| match self.listed[place as usize] {
            FieldValue::Props(old) if layout(old).eq(layout(props)) => Some((place, old)),
            _ => None,
        });
        let mut old = base.into_iter().flat_map(|(_, old)| old.iter());
        let changed = props.iter().filter(|entry| old.next() != Some(*entry));
        let changed = each(changed, |(key, prop)| -> Written<_> {
            let number = *self.key_numbers.entry(key).or_insert_with(|| {
                self.file.keys.push(key.to_owned());
                self.file.keys.len() as u32 - 1
            });
            let prop = match prop {
                Prop::Flag(flag) => PropFile::Flag(*flag),
                Prop::Number(number) => PropFile::Number(*number),
                Prop::Text(text) => PropFile::Text(text.to_string()),
                other => not_in_format(other)?,
            };
            Ok((number, prop))
        })?;
        Ok(ValueFile::Props(base.map(|(place, _)| place), changed))
    }
}

enum Listed {
    Text(String),
    Agent(AgentId),
    Action(Action),
    Body(Body),
    Props(Props),
}

pub(super) struct ValueReader(Vec<Listed>);

impl ValueReader {
    pub(super) fn new(
        ValuesFile { keys, listed }: ValuesFile,
        most: usize,
    ) -> Result<Self, Damage> {
        if listed.len() > most {
            return Err("a block lists more values than it can use".to_owned());
        }
        let mut reader = Self(Vec::with_capacity(listed.len()));
        for file in listed {
            reader.0.push(match file {
                ValueFile::Text(text) => Listed::Text(text),
                ValueFile::Agent(id) => Listed::Agent(id),
                ValueFile::Use(name, target) => Listed::Action(Action::named(name, target)),
                ValueFile::Body(body) => Listed::Body(body),
                ValueFile::Props(base, changed) => {
                    Listed::Props(reader.props(base, changed, &keys)?)
                }
            });
        }
        Ok(reader)
    }

    /// `None` leaves the field as format 1's codec read it.
    #[inline]
    pub(super) fn value(&self, [tag, x, y]: Words) -> Result<Option<FieldValue<'_>>, Damage> {
        let (x, y) = (f32::from_bits(x), f32::from_bits(y));
        Ok(Some(match tag {
            NOTHING => return Ok(None),
            TRUE => true.into(),
            NUMBER => x.into(),
            ANGLE => FieldValue::Angle(x),
            PAIR => Vec2::new(x, y).into(),
            ARRIVED => MoveStatus::Arrived.into(),
            ON_ITS_WAY => MoveStatus::OnItsWay { to_go: x }.into(),
            HELD_UP => MoveStatus::HeldUp { to_go: x }.into(),
            NO_ROUTE => MoveStatus::NoRoute.into(),
            AWAITING_ROUTE => MoveStatus::AwaitingRoute { to_go: x }.into(),
            _ => match self.0.get(tag.wrapping_sub(FIRST_LISTED) as usize) {
                Some(Listed::Text(text)) => FieldValue::Text(text),
                Some(Listed::Agent(id)) => (*id).into(),
                Some(Listed::Action(action)) => (*action).into(),
                Some(Listed::Body(body)) => FieldValue::Body(body),
                Some(Listed::Props(props)) => props.into(),
                None => return Err(format!("there is no value {tag}")),
            },
        }))
    }

    fn props(
        &self,
        base: Option<u32>,
        changed: Vec<(u32, PropFile)>,
        keys: &[String],
    ) -> Result<Props, Damage> {
        let mut props = match base.map(|place| self.0.get(place as usize)) {
            None => Props::default(),
            Some(Some(Listed::Props(base))) => base.clone(),
            Some(_) => return Err("some props follow from none".to_owned()),
        };
        for (key, prop) in changed {
            let key = keys.get(key as usize).ok_or("a prop has no key")?;
            let prop = match prop {
                PropFile::Flag(flag) => Prop::from(flag),
                PropFile::Number(number) => number.into(),
                PropFile::Text(text) => text.as_str().into(),
            };
            props.set(key, prop).map_err(damage)?;
        }
        Ok(props)
    }
}
