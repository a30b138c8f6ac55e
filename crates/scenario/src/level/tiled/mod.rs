//! Tiled maps, in XML and in JSON.
//!
//! The `tiled` crate is not used: it reads neither JSON nor tiles stored as XML elements, and it
//! unpacks and allocates whatever a file declares. The tests compare this reader with it.

mod choose;
mod layers;
mod library;
mod model;
mod objects;
mod paint;
mod properties;
mod shapes;
mod tmx;

use super::canvas::{Canvas, Outline};
use super::{LevelOptions, json, xml};
use crate::ScenarioError;
use crate::files::Reader;
use crate::text::Text;
use layers::FlatLayer;
use library::Library;
use model::Map;
use paint::Painter;
use tickscope_core::Vec2;

type FromXml<T> = fn(xml::Element<'_>) -> Result<T, ScenarioError>;

pub(super) fn read(
    text: &Text,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    let mut map: Map = parse(text, "map", tmx::map)?;
    let tile_size = tile_size(&map).map_err(|why| text.error(why))?;
    let mut flat_layers = layers::unpack(std::mem::take(&mut map.layers), text)?;
    let is_isometric = map.orientation == "isometric";
    if is_isometric {
        // There a layer's offset lifts it on the screen, and does not move it over the ground.
        flat_layers.iter_mut().for_each(|flat| flat.shift = Vec2::ZERO);
    }
    let library = Library::new(text, map.tilesets, reader);
    let isometric = is_isometric.then_some(Vec2::new(map.tilewidth.max(1.0), map.tileheight));
    let mut painter = Painter { text, library, tile_size, isometric };
    let objects = painter.take_objects(&mut flat_layers, options)?;
    let chosen = match &options.walls {
        Some(rule) => choose::by_rule(rule, &flat_layers, &mut painter.library, text)?,
        None => {
            let (chosen, note) = choose::guess(&flat_layers, &mut painter.library, text)?;
            reader.note(&text.file, &note);
            chosen
        }
    };
    let outlines = chosen.iter().map(|(flat, solid)| painter.object_outlines(flat, solid));
    let outlines = outlines.collect::<Result<Vec<_>, _>>()?;

    let (origin, [width, height]) = match map.infinite {
        false => ([0, 0], [map.width, map.height]),
        true => infinite_area(
            &flat_layers,
            outlines.iter().flatten(),
            tile_size,
            [map.width, map.height],
        ),
    };
    let mut canvas = Canvas::new(width, height, options).map_err(|why| text.error(why))?;
    let shift = Vec2::from(origin.map(|side| side as f32));
    for ((flat, solid), outlines) in chosen.iter().zip(outlines) {
        let tiles = painter.paint_tiles((flat, solid), origin, &mut canvas);
        let objects = |()| outlines.iter().try_for_each(|it| canvas.draw(&it.map(|at| at - shift)));
        tiles.and_then(objects).map_err(|cause| flat.error(text, cause))?;
    }
    canvas.objects = objects.into_iter().map(|object| object.moved(-shift)).collect();
    Ok(canvas)
}

/// Reads a map, tileset or template in whichever form the text has.
fn parse<T: serde::de::DeserializeOwned>(
    text: &Text,
    what: &str,
    from_xml: FromXml<T>,
) -> Result<T, ScenarioError> {
    let wrong_kind = format!("this is not a Tiled {what}; name the {what}'s own file");
    if text.body.trim_start().starts_with('<') {
        return xml::parse(text, |root| match root.is(what) {
            true => from_xml(root),
            false => Err(root.error(wrong_kind)),
        });
    }
    #[derive(serde::Deserialize)]
    struct Header {
        r#type: Option<String>,
    }
    let described = format!("a Tiled {what}");
    match json::parse::<Header>(text, &described)?.r#type {
        Some(kind) if kind != what => {
            Err(text.error(format!("its type is `{kind}`, so {wrong_kind}")))
        }
        _ => json::parse(text, &described),
    }
}

/// The pixels along each side of a tile, as objects measure them.
fn tile_size(map: &Map) -> Result<Vec2, String> {
    let size = match &*map.orientation {
        "orthogonal" => Vec2::new(map.tilewidth, map.tileheight),
        "isometric" => Vec2::splat(map.tileheight),
        other => {
            return Err(format!(
                "this map is {other}, and a level is a square grid; use an orthogonal or isometric map"
            ));
        }
    };
    if size.is_finite() && size.min_element() >= 1.0 {
        return Ok(size);
    }
    Err("a tile must be at least one pixel wide and high; mend the map's tile size".to_owned())
}

/// The north-west tile and the size of an infinite map: the smallest rectangle that holds every
/// tile, stretched to any wall object that it would lose. With no tiles, it starts from `size`.
fn infinite_area<'a>(
    flat_layers: &[FlatLayer],
    objects: impl Iterator<Item = &'a Outline>,
    tile_size: Vec2,
    size: [u64; 2],
) -> ([i64; 2], [u64; 2]) {
    // `high` is just past the last tile.
    let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
    for flat in flat_layers {
        let Ok(()) = flat.for_each_tile::<std::convert::Infallible>(tile_size, |x, y, id| {
            if id != 0 {
                (low, high) =
                    ([low[0].min(x), low[1].min(y)], [high[0].max(x + 1), high[1].max(y + 1)]);
            }
            Ok(())
        });
    }
    let has_tiles = low < high;
    if !has_tiles {
        (low, high) = ([0, 0], size.map(|side| side.min(i64::MAX as u64) as i64));
    }
    let (tiles_low, tiles_high) = (low, high);
    for (from, to) in objects.filter_map(Outline::tile_bounds) {
        let is_apart = |axis: usize| to[axis] <= tiles_low[axis] || from[axis] >= tiles_high[axis];
        if !has_tiles || is_apart(0) || is_apart(1) {
            low = [0, 1].map(|axis| low[axis].min(from[axis]));
            high = [0, 1].map(|axis| high[axis].max(to[axis]));
        }
    }
    (low, [0, 1].map(|axis| high[axis].abs_diff(low[axis])))
}
