//! The parts of a Tiled map that bear on walls and objects. The names are those of Tiled's JSON form, which
//! serde reads directly; `tmx` fills the same types from XML.

use super::properties::Properties;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use std::collections::BTreeMap;

#[derive(Deserialize)]
pub(super) struct Map {
    pub(super) orientation: String,
    pub(super) width: u64,
    pub(super) height: u64,
    pub(super) tilewidth: f32,
    pub(super) tileheight: f32,
    #[serde(default)]
    pub(super) infinite: bool,
    pub(super) layers: Vec<Layer>,
    #[serde(default)]
    pub(super) tilesets: Vec<Tileset>,
}

/// A layer of tiles or of objects, or a group of layers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub(super) name: String,
    pub(super) properties: Properties,
    pub(super) offsetx: f32,
    pub(super) offsety: f32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) compression: String,
    /// The tiles of a finite map.
    pub(super) data: Option<Data>,
    /// The tiles of an infinite map.
    pub(super) chunks: Vec<Chunk>,
    pub(super) objects: Vec<Object>,
    pub(super) layers: Vec<Layer>,
    /// The byte at which it starts, in XML.
    #[serde(skip)]
    pub(super) offset: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) data: Data,
}

/// Global tile ids, row by row from the north.
pub(super) enum Data {
    Ids(Vec<u32>),
    Csv(String),
    Base64(String),
}

/// What is `None` may come from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub(super) id: u64,
    pub(super) name: String,
    /// Tiled 1.9 wrote `class`, and the releases before and after it `type`.
    pub(super) class: String,
    pub(super) r#type: String,
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    /// Clockwise, in degrees.
    pub(super) rotation: Option<f32>,
    pub(super) gid: Option<u32>,
    pub(super) properties: Properties,
    pub(super) ellipse: bool,
    pub(super) capsule: bool,
    pub(super) point: bool,
    pub(super) text: Option<serde::de::IgnoredAny>,
    pub(super) polygon: Option<Vec<Point>>,
    pub(super) polyline: Option<Vec<Point>>,
    pub(super) template: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub(super) object: Object,
    pub(super) tileset: Option<Tileset>,
}

/// A tileset, or with `source` a reference to one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub(super) firstgid: u32,
    pub(super) source: Option<String>,
    pub(super) tilewidth: f32,
    pub(super) tileheight: f32,
    pub(super) tileoffset: Point,
    pub(super) objectalignment: String,
    pub(super) tilerendersize: String,
    pub(super) fillmode: String,
    #[serde(deserialize_with = "listed_or_by_id")]
    pub(super) tiles: Vec<Tile>,
    /// Where the JSON form kept the properties of tiles up to Tiled 1.1.
    pub(super) tileproperties: BTreeMap<u32, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub(super) id: u32,
    pub(super) class: String,
    pub(super) r#type: String,
    pub(super) properties: Properties,
    /// Its own size, if it is only a part of its image.
    pub(super) width: Option<f32>,
    pub(super) height: Option<f32>,
    pub(super) imagewidth: Option<f32>,
    pub(super) imageheight: Option<f32>,
    /// Its collision shapes.
    pub(super) objectgroup: Option<Box<Layer>>,
}

impl Object {
    /// Whether it says what shape it is. One that does not is a rectangle, or as its template.
    pub(super) fn has_own_shape(&self) -> bool {
        let has_points = self.polygon.is_some() || self.polyline.is_some();
        self.ellipse || self.capsule || self.point || self.text.is_some() || has_points
    }
}

/// Up to Tiled 1.1 the JSON form has a map of tiles by id, and since then a list.
fn listed_or_by_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tile>, D::Error> {
    struct Either;

    impl<'de> Visitor<'de> for Either {
        type Value = Vec<Tile>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("a list of tiles")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, tiles: A) -> Result<Vec<Tile>, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(tiles))
        }

        fn visit_map<A: MapAccess<'de>>(self, tiles: A) -> Result<Vec<Tile>, A::Error> {
            let by_id = BTreeMap::<u32, Tile>::deserialize(MapAccessDeserializer::new(tiles))?;
            Ok(by_id.into_iter().map(|(id, tile)| Tile { id, ..tile }).collect())
        }
    }

    deserializer.deserialize_any(Either)
}

impl<'de> Deserialize<'de> for Data {
    // By hand, because an untagged enum would first copy each id into 32 bytes.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Data;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a list of tile ids, or Base64 text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Data, E> {
                Ok(Data::Base64(text.to_owned()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, ids: A) -> Result<Data, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(ids)).map(Data::Ids)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

impl From<Point> for tickscope_core::Vec2 {
    fn from(Point { x, y }: Point) -> Self {
        Self::new(x, y)
    }
}
