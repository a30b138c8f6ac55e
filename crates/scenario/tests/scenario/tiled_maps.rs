use crate::common::{Scratch, assert_refused, parse, rows, rows_of, sample, sample_text, walls};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use std::io::Read;
use std::path::Path;

/// A map of 4 by 3 tiles of 10 pixels.
fn tmx(attributes: &str, layers: &str) -> String {
    let size = r#"width="4" height="3" tilewidth="10" tileheight="10""#;
    format!("<map orientation=\"orthogonal\" {size} {attributes}>\n{layers}</map>")
}

fn wall_layer(data: &str) -> String {
    tmx("", &format!(r#"<layer name="Walls" width="4" height="3">{data}</layer>"#))
}

fn packed(bytes: &[u8], compression: &str) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap(),
        "gzip" => GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap(),
        "zstd" => return BASE64_STANDARD.encode(zstd::encode_all(bytes, 1).unwrap()),
        _ => return BASE64_STANDARD.encode(bytes),
    };
    BASE64_STANDARD.encode(packed)
}

fn packed_layer(bytes: &[u8], compression: &str) -> String {
    let data = packed(bytes, compression);
    wall_layer(&format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n {data}\n</data>"
    ))
}

#[test]
fn each_rule_gives_the_same_walls_from_xml_and_json() {
    let cases = [
        (r#"Layer("Stone & moss")"#, "###... #..... #..... ......"),
        (r#"Layer("Crates")"#, "....## ...... ...... ......"),
        (r#"Layer("Castle")"#, "###.## #..... #..... ......"),
        (r#"Layer("Props")"#, "...... ...... .....# .....#"),
        ("Tiles([12])", "###... #..... ...... ......"),
        // A tree is two tiles tall.
        ("Tiles([11, 13])", "...... ...... #.##.# ..##.#"),
        // A tree is solid at its trunk, and the second one is upside down.
        ("Shapes", "###... #..... ...#.. ..#..#"),
        ("", "###... #..... ...#.. ..#..#"),
    ];
    for (rule, expected) in cases {
        for name in ["keep.tmx", "keep.tmj"] {
            assert_eq!(rows(&sample(name), &walls(rule)).unwrap(), expected, "{name} {rule}");
        }
    }
}

#[test]
fn every_encoding_of_a_layer_gives_the_same_walls() {
    let ids: [u32; 12] = [1, 1, 1, 0, 0, 0, 0xe000_0001, 0, 0, 0, 0, 7];
    let bytes: Vec<u8> = ids.into_iter().flat_map(u32::to_le_bytes).collect();
    let elements = ids.map(|id| format!("<tile gid=\"{id}\"/>").replace(" gid=\"0\"", "")).concat();
    let mut maps = vec![("a.tmx", wall_layer(&format!("<data>{elements}</data>")))];
    for compression in ["", "zlib", "gzip", "zstd"] {
        let layer = serde_json::json!({"name": "collision", "width": 4, "height": 3,
            "encoding": "base64", "compression": compression, "data": packed(&bytes, compression)});
        let json = serde_json::json!({"orientation": "orthogonal", "width": 4, "height": 3,
            "tilewidth": 8, "tileheight": 8, "layers": [layer]});
        maps.extend([("a.tmx", packed_layer(&bytes, compression)), ("a.json", json.to_string())]);
    }
    for (name, map) in maps {
        assert_eq!(rows_of(name, &map, "").unwrap(), "###. ..#. ...#", "{map}");
    }
}

#[test]
fn a_tile_is_wall_where_an_object_reaches_into_it() {
    let cases = [
        (r#"x="10" y="10" width="20" height="10">"#, ".... .##. ...."),
        // Drawn by hand, a little over the lines.
        (r#"x="9.5" y="9.4" width="21" height="11">"#, ".... .##. ...."),
        (r#"x="10" y="10" width="20" height="0.5">"#, ".... .##. ...."),
        (r#"x="20" y="0" width="30" height="10" rotation="90">"#, ".#.. .#.. .#.."),
        (r#"x="-90" y="-90" width="900" height="900">"#, "#### #### ####"),
        (r#"x="-20" y="-20" width="44" height="44"><ellipse/>"#, "###. ###. ##.."),
        (r#"x="0" y="0"><polygon points="0,0 30,0 0,30"/>"#, "###. ##.. #..."),
        (r#"x="0" y="0"><polygon points="0,0 10,0 10,20 40,20 40,30 0,30"/>"#, "#... #... ####"),
        (r#"x="5" y="5"><polyline points="0,0 30,0 30,20"/>"#, "#### ...# ...#"),
        (r#"x="20" y="1"><polyline points="0,0 0,28"/>"#, "..#. ..#. ..#."),
        (r#"x="0" y="0" width="30" height="30"><text>Hello</text>"#, ".... .... ...."),
    ];
    for (object, expected) in cases {
        let layer =
            format!("<objectgroup name=\"Colliders\"><object {object}</object></objectgroup>");
        assert_eq!(rows_of("a.tmx", &tmx("", &layer), "").unwrap(), expected, "{object}");
    }
}

fn infinite(chunks: [(i32, i32); 2]) -> String {
    let chunk = |(x, y)| format!(r#"<chunk x="{x}" y="{y}" width="2" height="2">0,0,1,0</chunk>"#);
    let data = format!("<data encoding=\"csv\">{}</data>", chunks.map(chunk).concat());
    let post = r#"<objectgroup name="wall"><object x="-10" y="-10" width="10" height="10"/></objectgroup>"#;
    tmx("infinite=\"1\"", &format!("<layer name=\"Walls\">{data}</layer>{post}"))
}

#[test]
fn an_infinite_map_is_cut_to_its_tiles() {
    assert_eq!(rows_of("a.tmx", &infinite([(-2, -2), (0, 0)]), "").unwrap(), "##. ... ..#");
}

#[test]
fn a_tileset_is_needed_only_for_its_shapes() {
    let scratch = Scratch::new();
    let map = scratch.write("keep.tmx", sample_text("keep.tmx"));
    assert!(rows(&map, &walls("Layer(\"Trees\")")).is_ok());
    assert_refused(rows(&map, &walls("Shapes")), "keep.tsx: there is no such file");
}

#[test]
fn a_scenario_depends_on_the_tilesets_and_templates_of_its_map() {
    let scenario =
        parse(r#"(level: File(path: "keep.tmx", walls: Shapes), kinds: {}, agents: [])"#);
    let expected = ["test.ron", "keep.tmx", "keep.tsx", "crate.tx", "tree.tx"].map(Path::new);
    assert_eq!(scenario.unwrap().files(), expected);
}

#[test]
fn a_map_that_gives_no_walls_says_why() {
    let keep = |rule| rows(&sample("keep.tmx"), &walls(rule));
    assert_refused(keep("Layer(\"trees\")"), "did you mean `Trees`?");
    assert_refused(keep("IntGrid([1])"), "no IntGrid");
    assert_refused(rows(&sample("keep.tsx"), &walls("")), "this is a tileset");
    let plain = tmx("", r#"<layer name="Wallpaper"/><imagelayer name="Sky"/>"#);
    assert_refused(rows_of("a.tmx", &plain, ""), r#"The layers are "Wallpaper", "Sky""#);
    assert_refused(rows_of("a.tmx", &plain.replace("orthogonal", "hexagonal"), ""), "is hexagonal");
    assert_refused("Layer(Rocks".parse::<tickscope_scenario::Walls>(), "a rule is Layer(\"name\")");
}

#[test]
fn damage_is_refused_at_its_line() {
    let short = wall_layer("<data encoding=\"csv\">1,1</data>");
    assert_refused(
        rows_of("a.tmx", &short, ""),
        "a.tmx:2:1: layer \"Walls\": it should hold 4 by 3",
    );
    assert_refused(rows_of("a.tmx", &short.replace("</layer>", ""), ""), "a.tmx:2:");
    assert_refused(rows_of("a.tmx", &tmx("", "<group offsetx=\"NaN\"/>"), ""), "not finite");
    let json = sample_text("keep.tmj").replace("11, 0", "-11, 0");
    assert_refused(rows_of("a.tmj", &json, ""), "a.tmj:10:");
}

#[test]
fn sizes_past_the_limits_are_refused_before_they_are_unpacked() {
    let refused = |map: &str, words| assert_refused(rows_of("a.tmx", map, ""), words);
    for compression in ["zlib", "gzip", "zstd"] {
        let bomb = packed_layer(&vec![0; 4 << 20], compression);
        refused(&bomb, "but has more");
        refused(&bomb.replace("\"4\"", "\"4000000000\""), "past the limit");
    }
    refused(
        &tmx("", "<objectgroup name=\"walls\"/>").replace("\"3\"", "\"18446744073709551615\""),
        "past the limit",
    );
    refused(&infinite([(i32::MIN, i32::MIN), (i32::MAX, i32::MAX)]), "past the limit");
    refused(
        &tmx("", &("<group>".repeat(100_000) + &"</group>".repeat(100_000))),
        "nested past the limit",
    );
    refused(&tmx("", &"<a/>".repeat(4_000_000)), "elements");
    let zigzag = format!("<object><polygon points=\"{}\"/></object>", "0,0 1,90000 ".repeat(2000));
    let layer = format!("<objectgroup name=\"walls\">{zigzag}</objectgroup>");
    refused(&tmx("", &layer).replace("\"3\"", "\"8000\""), "steps");
}
