//! The tilesets and templates that a map names. One that cannot be read is an error only if
//! the walls depend on it.

use super::model::{Object, Template, Tile, Tileset};
use super::shapes::{self, ID_BITS, TileLook};
use super::{parse, tmx};
use crate::ScenarioError;
use crate::files::{Reader, beside, tidy};
use crate::text::Text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, ScenarioError>;

pub(super) struct Library<'a> {
    map: &'a Text,
    reader: &'a Reader<'a>,
    /// Why a tileset could not be read.
    unreadable: Option<ScenarioError>,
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
        let mut library = Self {
            map,
            reader,
            first_ids: tilesets.iter().filter_map(first_id).collect(),
            unreadable: None,
            plain_tiles: BTreeMap::new(),
            listed_tiles: BTreeMap::new(),
            templates: BTreeMap::new(),
        };
        for tileset in tilesets {
            // A tileset that is missing must not lend its tiles the look of the one before it.
            library.plain_tiles.insert(tileset.firstgid, TileLook::plain(&Tileset::default()));
            let error = library.add_tileset(tileset).err();
            library.unreadable = library.unreadable.or(error);
        }
        library
    }

    /// Fails if some tileset could not be read.
    pub(super) fn check_tilesets(&self) -> Result<()> {
        self.unreadable.clone().map_or(Ok(()), Err)
    }

    /// Whether any tile has a collision shape.
    pub(super) fn has_shapes(&self) -> bool {
        self.listed_tiles.values().any(|tile| !tile.shapes.is_empty())
    }

    /// The tile with this global id.
    pub(super) fn tile(&self, id: u32) -> Option<&TileLook> {
        let id = Some(id & ID_BITS).filter(|&id| id != 0)?;
        let plain = || Some(self.plain_tiles.range(..=id).next_back()?.1);
        self.listed_tiles.get(&id).or_else(plain)
    }

    fn add_tileset(&mut self, entry: Tileset) -> Result<()> {
        let first_id = entry.firstgid;
        let (tileset, file) = match &entry.source {
            Some(source) => {
                let file = beside(&self.map.file, source);
                (self.read(&file, "tileset", tmx::tileset)?, file)
            }
            None => (entry, self.map.file.clone()),
        };
        let plain = TileLook::plain(&tileset);
        for Tile {
            id,
            class,
            r#type,
            properties,
            width,
            height,
            imagewidth,
            imageheight,
            objectgroup,
        } in tileset.tiles
        {
            let mut look = plain.clone();
            look.size.x = width.or(imagewidth).unwrap_or(plain.size.x);
            look.size.y = height.or(imageheight).unwrap_or(plain.size.y);
            (look.class, look.properties) = (or_base(&class, &r#type), properties);
            for object in objectgroup.iter().flat_map(|group| &group.objects) {
                look.shapes.extend(shapes::outline(&self.complete(object, &file)?));
            }
            self.listed_tiles.insert(first_id.saturating_add(id), look);
        }
        for (id, properties) in tileset.tileproperties {
            let listed = self.listed_tiles.entry(first_id.saturating_add(id));
            listed.or_insert_with(|| plain.clone()).properties = properties;
        }
        self.plain_tiles.insert(first_id, plain);
        Ok(())
    }

    /// An object written in `file`, with what it leaves to its template filled in.
    pub(super) fn complete(&mut self, object: &Object, file: &Path) -> Result<Object> {
        let Some(name) = &object.template else { return Ok(object.clone()) };
        let (own, base) = (object, self.template(beside(file, name))?);
        let shaped = if own.has_own_shape() { own } else { base };
        Ok(Object {
            id: own.id,
            name: or_base(&own.name, &base.name),
            class: or_base(&own.class, &own.r#type),
            r#type: or_base(&base.class, &base.r#type),
            x: own.x,
            y: own.y,
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            gid: own.gid.or(base.gid),
            properties: own.properties.over(&base.properties),
            ..shaped.clone()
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

pub(super) fn or_base(own: &str, base: &str) -> String {
    if own.is_empty() { base } else { own }.to_owned()
}
