//! Tiled maps, in XML and in JSON.
//!
//! The `tiled` crate is not used: it reads neither JSON nor tiles stored as XML elements, and it
//! unpacks and allocates whatever a file declares. The tests compare this reader with it.

mod layers;
mod library;
mod model;
mod paint;
mod shapes;
mod tmx;

use super::canvas::Canvas;
use super::walls::{listed, not_found, speaks_of_walls};
use super::{LevelOptions, Walls, json, xml};
use crate::ScenarioError;
use crate::files::Reader;
use crate::text::Text;
use layers::Sheet;
use library::Library;
use model::Map;
use paint::{Painter, Solid};
use tickscope_core::Vec2;

type FromXml<T> = fn(&xml::Element<'_>) -> Result<T, ScenarioError>;

pub(super) fn read(
    text: &Text,
    options: &LevelOptions,
    reader: &Reader<'_>,
) -> Result<Canvas, ScenarioError> {
    let mut map: Map = parse(text, "map", tmx::map)?;
    let tile_size = tile_size(&map).map_err(|why| text.error(why))?;
    let mut sheets = layers::unpack(std::mem::take(&mut map.layers), text)?;
    let is_isometric = map.orientation == "isometric";
    if is_isometric {
        // There a layer's offset lifts it on the screen, and does not move it over the ground.
        sheets.iter_mut().for_each(|sheet| sheet.shift = Vec2::ZERO);
    }
    let painted = map.infinite.then(|| painted_area(&sheets, tile_size)).flatten();
    let (origin, [width, height]) = painted.unwrap_or(([0, 0], [map.width, map.height]));
    let canvas = Canvas::new(width, height).map_err(|why| text.error(why))?;

    let mut library = Library::new(text, map.tilesets, reader);
    let (solid, chosen) = choose(options.walls.as_ref(), &sheets, &mut library, text)?;
    let mut painter = Painter { text, canvas, library, solid, origin, tile_size, is_isometric };
    chosen.into_iter().try_for_each(|sheet| painter.paint(sheet))?;
    Ok(painter.canvas)
}

/// Reads a map, tileset or template in whichever form the text has.
fn parse<T: serde::de::DeserializeOwned>(
    text: &Text,
    what: &str,
    from_xml: FromXml<T>,
) -> Result<T, ScenarioError> {
    let wrong_kind = format!("this is not a Tiled {what}; name the {what}'s own file");
    if text.body.trim_start().starts_with('<') {
        let root = xml::parse(text)?;
        return if root.is(what) { from_xml(&root) } else { Err(root.error(wrong_kind)) };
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

/// The north-west tile and the size of the smallest rectangle that holds every tile.
fn painted_area(sheets: &[Sheet], tile_size: Vec2) -> Option<([i64; 2], [u64; 2])> {
    let ([mut west, mut north], [mut east, mut south]) = ([i64::MAX; 2], [i64::MIN; 2]);
    for sheet in sheets {
        let Ok(()) = sheet.for_each_tile::<std::convert::Infallible>(tile_size, |x, y, id| {
            if id != 0 {
                (west, north, east, south) = (west.min(x), north.min(y), east.max(x), south.max(y));
            }
            Ok(())
        });
    }
    (west <= east).then(|| ([west, north], [east.abs_diff(west) + 1, south.abs_diff(north) + 1]))
}

/// What is solid, and on which layers.
fn choose<'a>(
    rule: Option<&Walls>,
    sheets: &'a [Sheet],
    library: &mut Library<'_>,
    text: &Text,
) -> Result<(Solid, Vec<&'a Sheet>), ScenarioError> {
    let named = |wanted: &dyn Fn(&str) -> bool| -> Vec<&Sheet> {
        sheets.iter().filter(|sheet| sheet.names.iter().any(|name| wanted(name))).collect()
    };
    let names: Vec<&str> = sheets.iter().map(Sheet::name).collect();
    let (all, guessed) = (sheets.iter().collect(), named(&speaks_of_walls));
    let cause = match rule {
        Some(Walls::Layer(name)) if names.contains(&name.as_str()) => {
            return Ok((Solid::Everything, named(&|other| other == name)));
        }
        Some(Walls::Layer(name)) => return Err(text.error(not_found("layer", name, &names))),
        Some(Walls::Tiles(ids)) => {
            return Ok((Solid::Tiles(ids.iter().map(|id| id & shapes::ID_BITS).collect()), all));
        }
        None if !guessed.is_empty() => return Ok((Solid::Everything, guessed)),
        None | Some(Walls::Shapes) if library.has_shapes()? => return Ok((Solid::Shapes, all)),
        None => "no layer is named for walls or collision, and no tile has a collision shape",
        Some(Walls::Shapes) => "no tile has a collision shape",
        Some(Walls::IntGrid(_)) => "a Tiled map has no IntGrid",
    };
    Err(text.error(format!(
        "{cause}; give `walls` as Layer(\"name\") or Tiles([id, ..]). The layers are {}",
        listed(names)
    )))
}
