//! LDtk's entities as map objects.

use super::model::{Entity, Field, Layer};
use crate::level::canvas::Outline;
use crate::level::objects::{MapObject, is_named_for_patrol};
use serde_json::Value;
use tickscope_core::Vec2;

impl Layer {
    /// What an entity covers, on a canvas whose tiles are `pixels` wide.
    pub(super) fn outline(&self, entity: &Entity, pixels: f32) -> Outline {
        let size = Vec2::new(entity.width, entity.height);
        let corner = entity.px + self.offset() - entity.pivot * size;
        Outline::rectangle(corner / pixels, size / pixels)
    }

    pub(super) fn offset(&self) -> Vec2 {
        Vec2::new(self.offset_x as f32, self.offset_y as f32)
    }

    pub(super) fn object(&self, entity: &Entity, pixels: f32) -> MapObject {
        let point = |cell: &Value| {
            let cell = Vec2::new(cell["cx"].as_f64()? as f32, cell["cy"].as_f64()? as f32);
            Some(((cell + 0.5) * self.grid_size.get() as f32 + self.offset()) / pixels)
        };
        let points = |field: &Field| -> Vec<Vec2> {
            field.value.as_array().into_iter().flatten().filter_map(point).collect()
        };
        let lists = entity.fields.iter().filter(|field| !points(field).is_empty());
        let patrol = lists.min_by_key(|field| !is_named_for_patrol(&field.name));
        let name = entity.name_field();
        let others = entity.fields.iter().filter(|&field| {
            let is_empty =
                field.value.is_null() || field.value.as_array().is_some_and(Vec::is_empty);
            !is_empty && ![patrol, name].into_iter().flatten().any(|it| std::ptr::eq(it, field))
        });
        let shape = self.outline(entity, pixels);
        MapObject {
            class: entity.identifier.clone(),
            name: entity.name().to_owned(),
            at: shape.points[0].midpoint(shape.points[2]),
            heading_deg: None,
            shape: Some(shape),
            patrol: patrol.map(points).unwrap_or_default(),
            fields: others.map(|field| (field.name.clone(), field.value.clone())).collect(),
        }
    }
}

impl Entity {
    pub(super) fn name(&self) -> &str {
        self.name_field().and_then(|field| field.value.as_str()).unwrap_or_default()
    }

    fn name_field(&self) -> Option<&Field> {
        self.fields.iter().find(|it| it.name.eq_ignore_ascii_case("name") && it.value.is_string())
    }
}
