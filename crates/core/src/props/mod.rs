//! Named facts on an agent, such as its health.

mod key;

pub use key::{PropKey, PropType};

use crate::{Error, Name, limits};
use serde::{Serialize, Serializer};
use serde_json::Value;
use std::fmt;
use std::sync::Arc;

/// The value of one prop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Prop {
    /// Yes or no.
    Flag(bool),
    /// Any finite number. Whole ones are exact up to 2^53.
    Number(f64),
    /// At most [`limits::PROP_TEXT_BYTES`] of text.
    Text(Arc<str>),
}

/// The props of an agent or a kind. Clones share their memory until one changes.
///
/// Only the game, commands and rules write them. A layer reads them with [`crate::Cx::prop`], and
/// asks for a command with [`crate::Cx::set_prop`].
#[derive(Clone, Default)]
pub struct Props(Option<Arc<Vec<Entry>>>);

/// Entries are sorted by key.
#[derive(Clone)]
struct Entry {
    key: Name,
    value: Prop,
    /// Whether it was set here, and so does not follow the kind's.
    is_own: bool,
}

impl Props {
    /// The prop with this key.
    #[inline]
    pub fn get(&self, key: &str) -> Option<&Prop> {
        self.entries().iter().find(|entry| *entry.key == *key).map(|entry| &entry.value)
    }

    /// Every prop, in order of key.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Prop)> {
        self.entries().iter().map(|entry| (&*entry.key, &entry.value))
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Adds a prop or changes it. A prop keeps its type: a number cannot become text.
    /// NaN, infinity and whatever is past the [`limits`] are refused too.
    pub fn set(&mut self, key: &str, value: impl Into<Prop>) -> Result<(), Error> {
        let (value, entries) = (value.into(), self.entries());
        let place = entries.binary_search_by(|entry| (*entry.key).cmp(key));
        let old = place.ok().map(|index| &entries[index]);
        if old.is_some_and(|old| old.is_own && old.value == value) {
            return Ok(());
        }
        let fault = match old {
            Some(old) if old.value.noun() != value.noun() => {
                Some(format!("is {}, and cannot be {}", old.value.noun(), value.noun()))
            }
            Some(_) => value.fault(),
            None if entries.len() == limits::PROPS => {
                Some(format!("is past the limit of {} props", limits::PROPS))
            }
            None => key_fault(key).or_else(|| value.fault()),
        };
        if let Some(fault) = fault {
            return Err(refusal(key, fault));
        }
        let entries = Arc::make_mut(self.0.get_or_insert_default());
        match place {
            Ok(index) => (entries[index].value, entries[index].is_own) = (value, true),
            Err(index) => entries.insert(index, Entry { key: key.into(), value, is_own: true }),
        }
        Ok(())
    }

    /// A kind's props, with those that were set here laid over them.
    #[doc(hidden)]
    pub fn over(&self, kind: &Self) -> Result<Self, Error> {
        let mut laid = kind.clone();
        if let Some(entries) = &mut laid.0 {
            Arc::make_mut(entries).iter_mut().for_each(|entry| entry.is_own = false);
        }
        for entry in self.entries().iter().filter(|entry| entry.is_own) {
            laid.set(&entry.key, entry.value.clone())?;
        }
        Ok(laid)
    }

    /// The same after an edit of one key, or with no `key` of each that an object names.
    #[doc(hidden)]
    pub fn edited(&self, key: &[String], value: &Value) -> Result<Self, Error> {
        let mut edited = self.clone();
        let mut set = |key: &str, value: &Value| match value {
            Value::Bool(flag) => edited.set(key, *flag),
            Value::Number(number) => edited.set(key, number.as_f64().unwrap_or(f64::NAN)),
            Value::String(text) => edited.set(key, text.as_str()),
            // JSON has no NaN, so that arrives here as null.
            Value::Null => Err(refusal(key, "cannot be NaN, infinite or None")),
            _ => Err(refusal(key, "must be a number, true, false or text")),
        };
        match (key, value) {
            ([], Value::Object(all)) => all.iter().try_for_each(|(key, value)| set(key, value))?,
            ([], _) => return Err(Error::new("write props like {\"health\": 100}")),
            _ => set(&key.join("/"), value)?,
        }
        Ok(edited)
    }

    /// The value of one key, or with no `key` all of them, in the form that an edit takes.
    #[doc(hidden)]
    pub fn value_at(&self, key: &[String]) -> Result<Value, Error> {
        let key = key.join("/");
        match self.get(&key) {
            _ if key.is_empty() => Ok(crate::edit::to_json(self)),
            Some(prop) => Ok(crate::edit::to_json(prop)),
            None => Err(crate::unknown_name("prop", &key, self.iter().map(|(key, _)| key))),
        }
    }

    #[inline]
    fn entries(&self) -> &[Entry] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

fn refusal(key: &str, fault: impl fmt::Display) -> Error {
    Error::new(format!("the prop `{key:.80}` {fault}")).within(format_args!("{key:.80}"))
}

/// A key is one part of a path.
fn key_fault(key: &str) -> Option<String> {
    let most = limits::KEY_BYTES;
    (key.is_empty() || key.len() > most || key.contains('/') || key.trim() != key)
        .then(|| format!("needs a key of 1 to {most} bytes, with no `/` and no space at its ends"))
}

impl Prop {
    fn noun(&self) -> &'static str {
        match self {
            Self::Flag(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
        }
    }

    fn fault(&self) -> Option<String> {
        let most = limits::PROP_TEXT_BYTES;
        match self {
            Self::Number(number) if !number.is_finite() => Some(format!("cannot be {number}")),
            Self::Text(text) if text.len() > most => {
                Some(format!("is past the limit of {most} bytes of text"))
            }
            _ => None,
        }
    }
}

impl From<bool> for Prop {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<f64> for Prop {
    fn from(number: f64) -> Self {
        // Adding zero turns −0 into 0, so that equal props have equal hashes.
        Self::Number(number + 0.0)
    }
}

impl From<f32> for Prop {
    /// Takes the shortest decimal that is this `f32`, so 0.3 does not become 0.30000001192.
    fn from(number: f32) -> Self {
        let is_whole = number == number as i32 as f32;
        let decimal = || number.to_string().parse().unwrap_or(f64::NAN);
        Self::from(if is_whole { f64::from(number) } else { decimal() })
    }
}

impl From<i32> for Prop {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl From<u32> for Prop {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<&str> for Prop {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Prop {
    /// A precision applies only to a number that is not whole.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Number(number) if number.fract() == 0.0 => write!(f, "{number}"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Serialize for Prop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        const LARGEST_EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match *self {
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Number(number) if number.fract() == 0.0 && number.abs() <= LARGEST_EXACT => {
                (number as i64).serialize(serializer)
            }
            Self::Number(number) => number.serialize(serializer),
            Self::Text(ref text) => text.serialize(serializer),
        }
    }
}

impl Serialize for Props {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl PartialEq for Props {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.entries(), other.entries()) || self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Props {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
