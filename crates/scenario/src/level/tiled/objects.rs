//! Tiled's objects as map objects.

use super::layers::FlatLayer;
use super::library::or_base;
use super::model::Object;
use super::paint::{Painter, Solid};
use crate::ScenarioError;
use crate::level::LevelOptions;
use crate::level::objects::{MapObject, is_named_for_patrol};
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{Rect, Vec2};

impl Painter<'_> {
    /// Every object, in tiles of the map. Those that `options` has a rule for are taken off their
    /// layers, so that they do not become walls too.
    pub(super) fn take_objects(
        &mut self,
        flat_layers: &mut [FlatLayer],
        options: &LevelOptions,
    ) -> Result<Vec<MapObject>, ScenarioError> {
        let mut all = Vec::new();
        for flat in flat_layers.iter_mut() {
            for written in std::mem::take(&mut flat.objects) {
                let object = match self.library.complete(&written, &self.text.file) {
                    Err(error) if !options.objects.is_empty() => return Err(error),
                    complete => complete.unwrap_or_else(|_| written.clone()),
                };
                let object = self.map_object(&object, flat.shift, options)?;
                let is_taken = options.rule_for(&object.class, &object.name).is_some();
                all.push((written.id, object));
                flat.objects.extend((!is_taken).then_some(written));
            }
        }
        let used = follow_links(&mut all, options);
        flat_layers.iter_mut().for_each(|flat| flat.objects.retain(|it| !used.contains(&it.id)));
        Ok(all.into_iter().filter(|(id, _)| !used.contains(id)).map(|it| it.1).collect())
    }

    fn map_object(
        &self,
        object: &Object,
        shift: Vec2,
        options: &LevelOptions,
    ) -> Result<MapObject, ScenarioError> {
        let tile = self.library.tile(object.gid.unwrap_or(0));
        let class =
            or_base(&or_base(&object.class, &object.r#type), tile.map_or("", |it| &it.class));
        let to_tiles = |pixel| (pixel + shift) / self.tile_size;
        let shape = match self.outlines(object, &Solid::Everything) {
            Err(error) if options.rule_for(&class, &object.name).is_some() => return Err(error),
            shapes => shapes.ok().and_then(|mut it| it.pop()).map(|shape| shape.map(to_tiles)),
        };
        let points = shape.as_ref().map_or(&[][..], |shape| &shape.points);
        let is_line = object.polyline.is_some() || object.polygon.is_some();
        let bounds = Rect::around(points.iter().copied());
        let at = match points.first() {
            None => to_tiles(Vec2::new(object.x, object.y)),
            Some(&first) if is_line => first,
            Some(_) => bounds.min.midpoint(bounds.max),
        };
        let mut fields =
            tile.map_or(object.properties.clone(), |it| object.properties.over(&it.properties)).0;
        let mut seen = BTreeSet::new();
        fields.retain(|(name, _)| seen.insert(name.clone()));
        Ok(MapObject {
            class,
            name: object.name.clone(),
            at,
            heading_deg: object
                .rotation
                .filter(|&it| it != 0.0 && !is_line)
                .map(|clockwise| -clockwise),
            patrol: if is_line { points.to_vec() } else { Vec::new() },
            shape,
            fields,
        })
    }
}

/// Gives each object the patrol of a line that one of its properties points at. Returns the ids of those lines.
fn follow_links(all: &mut [(u64, MapObject)], options: &LevelOptions) -> BTreeSet<u64> {
    let has_rule = |it: &MapObject| options.rule_for(&it.class, &it.name).is_some();
    let lines = all.iter().filter(|(id, it)| *id != 0 && !it.patrol.is_empty() && !has_rule(it));
    let lines: BTreeMap<u64, Vec<Vec2>> = lines.map(|(id, it)| (*id, it.patrol.clone())).collect();
    let mut used = BTreeSet::new();
    for (_, object) in all.iter_mut().filter(|(_, it)| has_rule(it)) {
        let links = object.fields.iter().enumerate().filter_map(|(index, (name, value))| {
            Some((
                !is_named_for_patrol(name),
                index,
                value["object"].as_u64().filter(|id| lines.contains_key(id))?,
            ))
        });
        if let Some((_, index, id)) = links.min() {
            object.fields.remove(index);
            object.patrol.clone_from(&lines[&id]);
            used.insert(id);
        }
    }
    used
}
