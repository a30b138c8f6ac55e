//! The parts of LDtk's JSON that bear on walls and entities.

use serde::Deserialize;
use tickscope_core::Vec2;

#[derive(Deserialize)]
pub(super) struct Project {
    pub(super) defs: Definitions,
    #[serde(default)]
    pub(super) levels: Vec<Level>,
    #[serde(default)]
    pub(super) worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
pub(super) struct Definitions {
    pub(super) layers: Vec<LayerDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub(super) uid: i64,
    #[serde(default)]
    pub(super) int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub(super) int_grid_values_groups: Vec<ValueGroup>,
}

#[derive(Deserialize)]
pub(super) struct ValueGroup {
    pub(super) uid: i64,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    pub(super) value: u32,
    #[serde(rename = "groupUid")]
    pub(super) group: Option<i64>,
    pub(super) identifier: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct World {
    pub(super) identifier: String,
    pub(super) levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub(super) identifier: String,
    pub(super) px_wid: u32,
    pub(super) px_hei: u32,
    pub(super) external_rel_path: Option<String>,
    pub(super) layer_instances: Option<Vec<Layer>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(rename = "__cWid")]
    pub(super) width: u32,
    #[serde(rename = "__cHei")]
    pub(super) height: u32,
    #[serde(rename = "__gridSize")]
    pub(super) grid_size: std::num::NonZeroU32,
    #[serde(rename = "__type")]
    pub(super) kind: String,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub(super) offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub(super) offset_y: i32,
    pub(super) layer_def_uid: i64,
    #[serde(default)]
    pub(super) int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub(super) grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub(super) entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct Tile {
    pub(super) px: Vec2,
    #[serde(rename = "t")]
    pub(super) id: u32,
}

#[derive(Deserialize)]
pub(super) struct Entity {
    #[serde(default, rename = "__identifier")]
    pub(super) identifier: String,
    #[serde(default, rename = "fieldInstances")]
    pub(super) fields: Vec<Field>,
    pub(super) px: Vec2,
    #[serde(rename = "__pivot")]
    pub(super) pivot: Vec2,
    pub(super) width: f32,
    pub(super) height: f32,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub(super) name: String,
    #[serde(default, rename = "__value")]
    pub(super) value: serde_json::Value,
}
