//! The custom properties of a Tiled map, and how they say what is solid.

use crate::level::names::{Sign, sign, words};
use serde::Deserialize;
use serde_json::{Value, json};

/// Custom properties by name. Of two with one name, the first counts.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Properties(pub(super) Vec<(String, Value)>);

/// Which properties say that something is solid.
#[derive(Clone, Copy)]
pub(super) enum Mark<'a> {
    Named(&'a str),
    /// Those that games usually use, such as `collides`.
    Usual,
}

impl Properties {
    /// `kind` is Tiled's name for its type. One that points at an object becomes `{"object": id}`.
    pub(super) fn add(&mut self, name: &str, kind: &str, value: Value) {
        let typed = value.as_str().filter(|_| ["int", "float", "bool", "object"].contains(&kind));
        let value = typed.and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value);
        self.0.push((
            name.to_owned(),
            if kind == "object" { json!({"object": value}) } else { value },
        ));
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
            Some((name.as_str(), flag(value)? == solid_when))
        })
    }

    pub(super) fn is_solid(&self, mark: Mark<'_>) -> Option<bool> {
        self.say(mark).map(|(_, is_solid)| is_solid)
    }
}

/// A flag may be written as one, as text or as 0 or 1.
fn flag(value: &Value) -> Option<bool> {
    match &*value.as_str().map_or_else(|| value.to_string(), str::to_lowercase) {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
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

impl From<Value> for Properties {
    /// Up to Tiled 1.1 the JSON form has a map of properties, and since then a list.
    fn from(json: Value) -> Self {
        let listed = json.as_array().into_iter().flatten();
        let listed =
            listed.filter_map(|it| Some((it["name"].as_str()?, &it["type"], &it["value"])));
        let mapped = json.as_object().into_iter().flatten();
        let mut all = Self::default();
        for (name, kind, value) in
            listed.chain(mapped.map(|(name, it)| (&**name, &Value::Null, it)))
        {
            all.add(name, kind.as_str().unwrap_or_default(), value.clone());
        }
        all
    }
}
