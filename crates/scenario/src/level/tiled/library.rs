//! The tilesets and templates that a map names. Each is read only if the walls depend on it.

use super::model::{Object, Template, Tileset};
use super::shapes::{self, ID_BITS, TileLook};
use super::{parse, tmx};
use crate::ScenarioError;
use crate::files::{Reader, beside, tidy};
use crate::text::Text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tickscope_core::Vec2;

type Result<T> = std::result::Result<T, ScenarioError>;

pub(super) struct Library<'a> {
    map: &'a Text,
    reader: &'a Reader<'a>,
    /// As the map has them.
    unread: Vec<Tileset>,
    /// The first global id of each tileset that has a file of its own.
    first_ids: BTreeMap<String, u32>,
    /// By first global id: the look of a tile that the tileset does not list.
    plain_tiles: BTreeMap<u32, TileLook>,
    listed_tiles: BTreeMap<u32, TileLook>,
    templates: BTreeMap<PathBuf, Object>,
}

impl<'a> Library<'a> {
    pub(super) fn new(map: &'a Text, tilesets: Vec<Tileset>, reader: &'a Reader<'a>) -> Self {
        let first_id =
            |it: &Tileset| Some((tidy(&beside(&map.file, it.source.as_ref()?)), it.firstgid));
        Self {
            map,
            reader,
            first_ids: tilesets.iter().filter_map(first_id).collect(),
            unread: tilesets,
            plain_tiles: BTreeMap::new(),
            listed_tiles: BTreeMap::new(),
            templates: BTreeMap::new(),
        }
    }

    /// Whether any tile has a collision shape.
    pub(super) fn has_shapes(&mut self) -> Result<bool> {
        self.read_tilesets()?;
        Ok(self.listed_tiles.values().any(|tile| !tile.shapes.is_empty()))
    }

    /// The tile with this global id, once the tilesets are read.
    pub(super) fn tile(&self, id: u32) -> Option<&TileLook> {
        let id = id & ID_BITS;
        let plain = || Some(self.plain_tiles.range(..=id).next_back()?.1);
        self.listed_tiles.get(&id).or_else(plain).filter(|_| id != 0)
    }

    pub(super) fn read_tilesets(&mut self) -> Result<()> {
        for entry in std::mem::take(&mut self.unread) {
            let first_id = entry.firstgid;
            let (tileset, file) = match &entry.source {
                Some(source) => {
                    let file = beside(&self.map.file, source);
                    (self.read(&file, "tileset", tmx::tileset)?, file)
                }
                None => (entry, self.map.file.clone()),
            };
            let plain = TileLook::plain(&tileset);
            for tile in tileset.tiles {
                let size = Vec2::new(
                    tile.imagewidth.unwrap_or(plain.size.x),
                    tile.imageheight.unwrap_or(plain.size.y),
                );
                let mut look = TileLook { size, ..plain.clone() };
                for object in tile.objectgroup.iter().flat_map(|group| &group.objects) {
                    look.shapes.extend(shapes::outline(&self.complete(object, &file)?));
                }
                self.listed_tiles.insert(first_id.saturating_add(tile.id), look);
            }
            self.plain_tiles.insert(first_id, plain);
        }
        Ok(())
    }

    /// An object written in `file`, with what it leaves to its template filled in.
    pub(super) fn complete(&mut self, object: &Object, file: &Path) -> Result<Object> {
        let Some(name) = &object.template else { return Ok(object.clone()) };
        let (own, base) = (object.clone(), self.template(beside(file, name))?);
        Ok(Object {
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            gid: own.gid.or(base.gid),
            ellipse: own.ellipse || base.ellipse,
            point: own.point || base.point,
            text: own.text.or(base.text),
            polygon: own.polygon.or_else(|| base.polygon.clone()),
            polyline: own.polyline.or_else(|| base.polyline.clone()),
            ..own
        })
    }

    fn template(&mut self, file: PathBuf) -> Result<&Object> {
        if !self.templates.contains_key(&file) {
            let Template { mut object, tileset } = self.read(&file, "template", tmx::template)?;
            // Its tile is numbered within its own tileset, which the map may number otherwise.
            object.gid = object.gid.map(|id| {
                let in_map = tileset.and_then(|own| {
                    let first_id = self.first_ids.get(&tidy(&beside(&file, &own.source?)))?;
                    id.checked_sub(own.firstgid)?.checked_add(*first_id)
                });
                in_map.unwrap_or(0)
            });
            self.templates.insert(file.clone(), object);
        }
        Ok(&self.templates[&file])
    }

    fn read<T: serde::de::DeserializeOwned>(
        &self,
        file: &Path,
        what: &str,
        from_xml: super::FromXml<T>,
    ) -> Result<T> {
        let read = self.reader.text(file).and_then(|text| parse(&text, what, from_xml));
        read.map_err(|error| error.named_by(&self.map.error("")))
    }
}
