//! A map's layers out of their groups, with their tiles unpacked.

use super::model::{Chunk, Data, Layer, Object};
use super::properties::Properties;
use crate::text::Text;
use crate::{ScenarioError, limits};
use base64::Engine;
use std::cmp::Ordering;
use std::io::{self, Read};
use std::rc::Rc;
use tickscope_core::Vec2;

const ID_BYTES: usize = size_of::<u32>();

/// One layer or group.
pub(super) struct FlatLayer {
    /// The names of the groups that hold it, and last its own.
    pub(super) names: Vec<Rc<str>>,
    /// In pixels, with that of its groups.
    pub(super) shift: Vec2,
    /// Its own, over those of its groups.
    pub(super) properties: Properties,
    pub(super) blocks: Vec<Block>,
    pub(super) objects: Vec<Object>,
    offset: Option<usize>,
}

/// A rectangle of global tile ids.
pub(super) struct Block {
    x: i64,
    y: i64,
    width: usize,
    ids: Vec<u32>,
}

impl FlatLayer {
    pub(super) fn name(&self) -> &str {
        self.names.last().map_or("", |name| name)
    }

    /// The column, row and id of each place, with the layer shifted to the nearest whole tile.
    pub(super) fn for_each_tile<E>(
        &self,
        tile_size: Vec2,
        mut visit: impl FnMut(i64, i64, u32) -> Result<(), E>,
    ) -> Result<(), E> {
        let shift = (self.shift / tile_size).round().as_ivec2().as_i64vec2();
        for block in &self.blocks {
            for (ids, row) in block.ids.chunks(block.width.max(1)).zip(block.y + shift.y..) {
                ids.iter().zip(block.x + shift.x..).try_for_each(|(&id, x)| visit(x, row, id))?;
            }
        }
        Ok(())
    }

    /// The global id of each place.
    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().flat_map(|block| &block.ids).copied()
    }

    pub(super) fn error(&self, text: &Text, cause: impl std::fmt::Display) -> ScenarioError {
        let message = format!("layer {:?}: {cause}", self.name());
        self.offset.map_or_else(|| text.error(&message), |offset| text.error_at(offset, &message))
    }
}

pub(super) fn unpack(layers: Vec<Layer>, text: &Text) -> Result<Vec<FlatLayer>, ScenarioError> {
    let (declared, most) = (declared_tiles(&layers), limits::UNPACKED_TILES as u64);
    if declared > most {
        return Err(text.error(format!(
            "the layers hold {declared} tiles, which is past the limit of {most}; crop the map"
        )));
    }
    let mut flat_layers = Vec::new();
    add_sheets(layers, &[], (Vec2::ZERO, &Properties::default()), text, &mut flat_layers)?;
    Ok(flat_layers)
}

fn declared_tiles(layers: &[Layer]) -> u64 {
    let area = |width, height| u64::from(width) * u64::from(height);
    let parts = layers.iter().flat_map(|layer| {
        let whole = layer.data.as_ref().map(|_| area(layer.width, layer.height));
        let chunks = layer.chunks.iter().map(move |chunk| area(chunk.width, chunk.height));
        chunks.chain(whole).chain([declared_tiles(&layer.layers)])
    });
    parts.fold(0, u64::saturating_add)
}

fn add_sheets(
    layers: Vec<Layer>,
    groups: &[Rc<str>],
    (shift, inherited): (Vec2, &Properties),
    text: &Text,
    flat_layers: &mut Vec<FlatLayer>,
) -> Result<(), ScenarioError> {
    for layer in layers {
        let names = [groups, &[layer.name.into()]].concat();
        let shift = shift + Vec2::new(layer.offsetx, layer.offsety);
        let (objects, offset) = (layer.objects, layer.offset);
        let properties = layer.properties.over(inherited);
        let mut flat = FlatLayer {
            names: names.clone(),
            shift,
            properties: properties.clone(),
            blocks: Vec::new(),
            objects,
            offset,
        };
        if !shift.is_finite() {
            return Err(flat.error(text, "its offset is not finite; mend it"));
        }
        let (width, height) = (layer.width, layer.height);
        let whole = layer.data.map(|data| Chunk { x: 0, y: 0, width, height, data });
        let blocks = layer.chunks.into_iter().chain(whole).map(|it| block(it, &layer.compression));
        flat.blocks = blocks
            .collect::<Result<_, _>>()
            .map_err(|cause| flat.error(text, format!("{cause}; save the map again from Tiled")))?;
        flat_layers.push(flat);
        add_sheets(layer.layers, &names, (shift, &properties), text, flat_layers)?;
    }
    Ok(())
}

fn block(Chunk { x, y, width, height, data }: Chunk, compression: &str) -> Result<Block, String> {
    let count = width as usize * height as usize;
    let check = |found: usize| match found.cmp(&count) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(format!("it should hold {width} by {height} tiles, but has {found}")),
        Ordering::Greater => Err(format!("it should hold {width} by {height} tiles, but has more")),
    };
    let unreadable = |error| format!("its packed tiles cannot be read ({error})");
    // One id too many is enough to tell, however much more there is.
    let ids = match data {
        Data::Ids(ids) => ids,
        Data::Csv(text) => from_csv(&text, count + 1)?,
        Data::Base64(text) => {
            let packed = from_base64(text).map_err(unreadable)?;
            let open = || unpacked(&packed, compression, (count + 1) * ID_BYTES);
            // Measured first, so that a wrong size takes no memory.
            let length = open().and_then(|mut bytes| io::copy(&mut bytes, &mut io::sink()));
            check(length.map_err(unreadable)? as usize / ID_BYTES)?;
            let mut bytes = vec![0; count * ID_BYTES];
            open().and_then(|mut source| source.read_exact(&mut bytes)).map_err(unreadable)?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
    };
    check(ids.len())?;
    Ok(Block { x: x.into(), y: y.into(), width: width as usize, ids })
}

fn from_csv(text: &str, most: usize) -> Result<Vec<u32>, String> {
    let id = |word: &str| word.parse().map_err(|_| format!("`{word:.20}` is not a tile id"));
    text.split_terminator(',').map(str::trim).take(most).map(id).collect()
}

fn from_base64(mut text: String) -> io::Result<Vec<u8>> {
    text.retain(|letter| !letter.is_ascii_whitespace());
    base64::prelude::BASE64_STANDARD.decode(text).map_err(io::Error::other)
}

fn unpacked<'a>(packed: &'a [u8], compression: &str, most: usize) -> io::Result<impl Read + 'a> {
    let source: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(zstd::Decoder::with_buffer(packed)?),
        other => return Err(io::Error::other(format!("unknown compression `{other}`"))),
    };
    Ok(source.take(most as u64))
}
