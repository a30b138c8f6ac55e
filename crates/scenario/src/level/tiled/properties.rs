//! The custom properties by which a Tiled map says what is solid.

use crate::level::names::{Sign, sign, words};
use serde::Deserialize;
use serde_json::Value;

/// The properties that are true or false, by name.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Flags(Vec<(String, bool)>);

/// Which properties say that something is solid.
#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    Named(&'a str),
    /// Those that games usually use, such as `collides`.
    Usual,
}

impl Flags {
    /// A value may be written as a flag, as text or as 0 or 1.
    pub(super) fn add(&mut self, name: &str, value: &str) {
        match &*value.to_lowercase() {
            "true" | "yes" | "1" => self.0.push((name.to_owned(), true)),
            "false" | "no" | "0" => self.0.push((name.to_owned(), false)),
            _ => {}
        }
    }

    /// These, and behind them those of a template or a group.
    pub(super) fn over(&self, base: &Self) -> Self {
        Self([&self.0[..], &base.0].concat())
    }

    /// Whether they say that their owner is solid, and the name of the one that says so.
    pub(super) fn say(&self, mark: Mark<'_>) -> Option<(&str, bool)> {
        self.0.iter().find_map(|(name, value)| {
            let solid_when = match mark {
                Mark::Named(wanted) => (name == wanted).then_some(true)?,
                Mark::Usual => usual_meaning(name)?,
            };
            Some((name.as_str(), *value == solid_when))
        })
    }

    pub(super) fn is_solid(&self, mark: Mark<'_>) -> Option<bool> {
        self.say(mark).map(|(_, is_solid)| is_solid)
    }
}

/// The value at which a property of this name makes something solid.
fn usual_meaning(name: &str) -> Option<bool> {
    let mut words = words(name);
    words.retain(|word| !["is", "has", "can"].contains(&word.as_str()));
    match &words[..] {
        [word] if ["solid", "blocked", "blocking", "impassable"].contains(&word.as_str()) => {
            Some(true)
        }
        [word] if ["walkable", "passable"].contains(&word.as_str()) => Some(false),
        // Not `collidesWithBullets`, which says nothing of walking.
        [word] if word == "wall" || sign(word) == Sign::Collision => Some(true),
        _ => None,
    }
}

impl From<Value> for Flags {
    /// Up to Tiled 1.1 the JSON form has a map of properties, and since then a list.
    fn from(json: Value) -> Self {
        let listed = json.as_array().into_iter().flatten();
        let listed = listed.filter_map(|it| Some((it["name"].as_str()?, &it["value"])));
        let mapped = json.as_object().into_iter().flatten().map(|(name, it)| (name.as_str(), it));
        let mut flags = Self::default();
        for (name, value) in listed.chain(mapped) {
            flags.add(name, &value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        }
        flags
    }
}
