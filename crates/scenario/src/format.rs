//! Format 1 of a scenario, as it is written. These types are kept apart from core's working types.

use crate::Walls;
use crate::agent_entry::AgentEntry;
use crate::level::ObjectRule;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;
use tickscope_core::{Edges, IVec2, Input, Name, PhysicsKind, Play, Region, Restaged, Vec2};

/// The newest format of scenario that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u64 = 1;

/// A name and its parameters.
pub(crate) type Layer = (String, Value);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scenario {
    #[serde(rename = "version")]
    _version: Option<u64>,
    #[serde(default)]
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) about: String,
    pub(crate) seed: Option<u64>,
    pub(crate) tick_rate: Option<f64>,
    pub(crate) ticks: Option<u64>,
    pub(crate) plugins: Option<Vec<String>>,
    #[serde(default)]
    pub(crate) physics: PhysicsKind,
    pub(crate) level: Option<Level>,
    #[serde(default)]
    pub(crate) regions: BTreeMap<Name, Region>,
    pub(crate) kinds: BTreeMap<String, Kind>,
    /// A scenario must have them; a game's kinds need not.
    #[serde(default)]
    pub(crate) agents: Vec<AgentEntry>,
    #[serde(default)]
    pub(crate) teams: BTreeMap<String, Team>,
    #[serde(default)]
    pub(crate) rules: Vec<Layer>,
    #[serde(default)]
    pub(crate) commands: Vec<Command>,
    #[serde(default)]
    pub(crate) expect: Vec<Expectation>,
    pub(crate) restaged: Option<Restaged>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Level {
    Plane,
    Open {
        size: Vec2,
        #[serde(default)]
        edges: Edges,
    },
    Rows {
        rows: Vec<String>,
        cell: Option<f32>,
        #[serde(default)]
        origin: Vec2,
    },
    Polygons {
        floors: Vec<Vec<Vec2>>,
        #[serde(default)]
        walls: Vec<Vec<Vec2>>,
    },
    /// Each point is x, y, and the widths to the right and to the left.
    Track {
        points: Vec<[f32; 4]>,
    },
    File {
        path: String,
        cell: Option<f32>,
        walls: Option<Walls>,
        level: Option<String>,
        #[serde(default)]
        origin: Vec2,
        #[serde(default)]
        polygons: bool,
        z_up: Option<bool>,
        #[serde(default)]
        objects: BTreeMap<String, ObjectRule>,
    },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Kind {
    pub(crate) body: Option<Body>,
    #[serde(default)]
    pub(crate) stack: Vec<Layer>,
    pub(crate) colour: Option<Colour>,
    pub(crate) sprite: Option<Sprite>,
    pub(crate) props: Option<Value>,
}

/// The fields are held to the body's schema, which knows their ranges.
#[derive(Deserialize)]
pub(crate) enum Body {
    Disc(Value),
    Ball(Value),
    Car(Value),
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct Colour(pub(crate) tickscope_core::Colour);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sprite {
    pub(crate) frames: String,
    pub(crate) count: Option<usize>,
    pub(crate) fps: Option<f32>,
    #[serde(default)]
    pub(crate) play: Play,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Team {
    pub(crate) coach: Option<Layer>,
    pub(crate) colour: Option<Colour>,
}

/// A tick and exactly one action.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Command {
    pub(crate) tick: u64,
    pub(crate) set: Option<String>,
    #[serde(default, deserialize_with = "even_if_none")]
    pub(crate) to: Option<Value>,
    pub(crate) input: Option<Input>,
    pub(crate) spawn: Option<AgentEntry>,
    pub(crate) remove: Option<String>,
    pub(crate) paint: Option<Paint>,
    pub(crate) place: Option<Place>,
    pub(crate) launch: Option<Launch>,
    pub(crate) emit: Option<Emit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Paint {
    pub(crate) tiles: Vec<IVec2>,
    #[serde(default)]
    pub(crate) cost: u8,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub(crate) id: u64,
    pub(crate) at: Vec2,
    #[serde(default)]
    pub(crate) heading_rad: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Launch {
    pub(crate) id: u64,
    pub(crate) velocity: Vec2,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Emit {
    pub(crate) what: Name,
    pub(crate) at: Vec2,
    pub(crate) range: f32,
    pub(crate) source: Option<Name>,
}

#[derive(Deserialize)]
pub(crate) enum Expectation {
    Eventually(String),
    Never(String),
}

/// `to: None` clears a value, which is not the same as leaving `to` out.
fn even_if_none<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl TryFrom<Value> for Colour {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let from_hex = |text: &str| {
            let digits = text.strip_prefix('#').filter(|digits| {
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            })?;
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some(tickscope_core::Colour(red, green, blue))
        };
        let colour = value.as_str().map_or_else(|| Deserialize::deserialize(&value).ok(), from_hex);
        colour.map(Self).ok_or("write a colour as \"#rrggbb\", or as (r, g, b) from 0 to 255")
    }
}
