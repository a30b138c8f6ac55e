//! Tiled's XML forms: maps, tilesets and templates.

use super::model::{Chunk, Data, Layer, Map, Object, Point, Template, Tile, Tileset};
use super::properties::Properties;
use crate::level::xml::Element;

type Result<T> = std::result::Result<T, crate::ScenarioError>;

pub(super) fn map(map: Element<'_>) -> Result<Map> {
    Ok(Map {
        orientation: map.required("orientation")?,
        width: map.required("width")?,
        height: map.required("height")?,
        tilewidth: map.required("tilewidth")?,
        tileheight: map.required("tileheight")?,
        infinite: map.or_default::<u8>("infinite")? != 0,
        layers: layers(map)?,
        tilesets: map.all("tileset").map(tileset).collect::<Result<_>>()?,
    })
}

fn layers(parent: Element<'_>) -> Result<Vec<Layer>> {
    let tags = ["layer", "objectgroup", "imagelayer", "group"];
    parent.children().filter(|child| tags.iter().any(|tag| child.is(tag))).map(layer).collect()
}

fn layer(element: Element<'_>) -> Result<Layer> {
    let mut layer = Layer {
        name: element.or_default("name")?,
        properties: properties(element)?,
        offsetx: element.or_default("offsetx")?,
        offsety: element.or_default("offsety")?,
        width: element.or_default("width")?,
        height: element.or_default("height")?,
        objects: element.all("object").map(object).collect::<Result<_>>()?,
        layers: layers(element)?,
        offset: Some(element.offset()),
        ..Layer::default()
    };
    let Some(stored) = element.first("data") else { return Ok(layer) };
    let encoding: String = stored.or_default("encoding")?;
    layer.compression = stored.or_default("compression")?;
    for chunk in stored.all("chunk") {
        layer.chunks.push(Chunk {
            x: chunk.required("x")?,
            y: chunk.required("y")?,
            width: chunk.required("width")?,
            height: chunk.required("height")?,
            data: data(chunk, &encoding)?,
        });
    }
    // An empty layer of an infinite map has neither chunks nor tiles.
    if !stored.text().is_empty() || stored.first("tile").is_some() {
        layer.data = Some(data(stored, &encoding)?);
    }
    Ok(layer)
}

fn data(element: Element<'_>, encoding: &str) -> Result<Data> {
    let ids = || element.all("tile").map(|tile| tile.or_default("gid")).collect::<Result<_>>();
    match encoding {
        "" => ids().map(Data::Ids),
        "csv" => Ok(Data::Csv(element.text())),
        "base64" => Ok(Data::Base64(element.text())),
        other => Err(element.error(format!("unknown encoding `{other}`; save the layer as CSV"))),
    }
}

fn object(object: Element<'_>) -> Result<Object> {
    Ok(Object {
        id: object.optional("id").ok().flatten().unwrap_or_default(),
        name: object.or_default("name")?,
        class: object.or_default("class")?,
        r#type: object.or_default("type")?,
        x: object.or_default("x")?,
        y: object.or_default("y")?,
        width: object.optional("width")?,
        height: object.optional("height")?,
        rotation: object.optional("rotation")?,
        gid: object.optional("gid")?,
        properties: properties(object)?,
        capsule: object.first("capsule").is_some(),
        ellipse: object.first("ellipse").is_some(),
        point: object.first("point").is_some(),
        text: object.first("text").map(|_| serde::de::IgnoredAny),
        polygon: object.first("polygon").map(points).transpose()?,
        polyline: object.first("polyline").map(points).transpose()?,
        template: object.optional("template")?,
    })
}

fn properties(owner: Element<'_>) -> Result<Properties> {
    let mut properties = Properties::default();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        let (name, kind): (String, String) =
            (property.or_default("name")?, property.or_default("type")?);
        // Text of several lines is the element's own.
        let text = property.optional("value")?.unwrap_or_else(|| property.text());
        properties.add(
            &name,
            &kind,
            if kind == "class" { serde_json::json!({}) } else { text.into() },
        );
    }
    Ok(properties)
}

fn points(shape: Element<'_>) -> Result<Vec<Point>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let points: Option<_> =
        shape.required::<String>("points")?.split_whitespace().map(point).collect();
    points.ok_or_else(|| shape.error("these points are damaged; write them like `0,0 16,0 16,8`"))
}

pub(super) fn tileset(tileset: Element<'_>) -> Result<Tileset> {
    let tileoffset = match tileset.first("tileoffset") {
        Some(offset) => Point { x: offset.or_default("x")?, y: offset.or_default("y")? },
        None => Point::default(),
    };
    Ok(Tileset {
        firstgid: tileset.or_default("firstgid")?,
        source: tileset.optional("source")?,
        tilewidth: tileset.or_default("tilewidth")?,
        tileheight: tileset.or_default("tileheight")?,
        tileoffset,
        objectalignment: tileset.or_default("objectalignment")?,
        tilerendersize: tileset.or_default("tilerendersize")?,
        fillmode: tileset.or_default("fillmode")?,
        tiles: tileset.all("tile").map(tile).collect::<Result<_>>()?,
        ..Tileset::default()
    })
}

fn tile(tile: Element<'_>) -> Result<Tile> {
    let of_image = |name| tile.first("image").map_or(Ok(None), |image| image.optional(name));
    Ok(Tile {
        id: tile.required("id")?,
        class: tile.or_default("class")?,
        r#type: tile.or_default("type")?,
        properties: properties(tile)?,
        width: tile.optional("width")?,
        height: tile.optional("height")?,
        imagewidth: of_image("width")?,
        imageheight: of_image("height")?,
        objectgroup: tile.first("objectgroup").map(layer).transpose()?.map(Box::new),
    })
}

pub(super) fn template(template: Element<'_>) -> Result<Template> {
    let only = template.first("object");
    Ok(Template {
        object: object(
            only.ok_or_else(|| template.error("this template has no object; add one"))?,
        )?,
        tileset: template.first("tileset").map(tileset).transpose()?,
    })
}
