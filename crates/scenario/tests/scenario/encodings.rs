use crate::common::{Scratch, assert_refused, registry, sample, sample_text, utf16, walls};
use std::path::Path;
use tickscope_scenario::{Scenario, load_level, load_queries};

const MAIN_FILES: [&str; 7] =
    ["format-1.ron", "room.map", "room.map.scen", "keep.tmx", "keep.tmj", "caves.ldtk", "oval.csv"];

/// All that is read from a file, as text to compare.
fn reading(path: &Path) -> String {
    let extension = path.extension().unwrap().to_ascii_lowercase();
    if extension == "ron" {
        format!("{:?}", Scenario::load(path, &registry()).unwrap().setup())
    } else if extension == "scen" {
        let map = load_level(sample("room.map"), &walls("")).unwrap();
        format!("{:?}", load_queries(path, map.grid().unwrap()).unwrap())
    } else {
        format!("{:?}", load_level(path, &walls("")).unwrap().terrain())
    }
}

#[test]
fn every_reader_gives_the_same_result_however_the_text_was_saved() {
    let forms: [fn(&str) -> Vec<u8>; 10] = [
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replace('\n', " \t \n").into(),
        |text| format!("\n\n{}", text.replace('\n', "\n\n")).into(),
        |text| text.trim_end().into(),
    ];
    for (index, form) in forms.into_iter().enumerate() {
        let scratch = Scratch::with_samples();
        for name in MAIN_FILES.into_iter().chain(["keep.tsx", "crate.tx", "tree.tx", "crate.tj"]) {
            scratch.write(name, form(&sample_text(name)));
        }
        for name in MAIN_FILES {
            assert_eq!(
                reading(&scratch.path(name)),
                reading(&sample(name)),
                "{name}, form {index}"
            );
        }
    }
}

#[test]
fn an_extension_may_be_in_upper_case() {
    let scratch = Scratch::with_samples();
    for name in MAIN_FILES {
        let shouted = scratch.write(&format!("A {}", name.to_uppercase()), sample_text(name));
        assert_eq!(reading(&shouted), reading(&sample(name)));
    }
}

#[test]
fn names_and_folders_may_be_in_any_script_and_parted_by_backslashes() {
    let scratch = Scratch::new();
    scratch.write("地図 1/комната.map", sample_text("room.map"));
    let text = r#"(level: File(path: "..\\地図 1\\комната.map"), kinds: {"鬼": ()},
        agents: [(name: "Ζωή", kind: "鬼", at: (1.5, 1.5))])"#;
    let scenario = Scenario::load(scratch.write("مشاهد/one.ron", text), &registry()).unwrap();
    assert_eq!(scenario.setup().agents[0].name.as_deref(), Some("Ζωή"));
    assert_eq!(scenario.setup().level.grid().unwrap().size().x, 7);
}

#[test]
fn a_backslash_in_a_path_need_not_be_doubled() {
    let scratch = Scratch::new();
    scratch.write("maps/new/room.map", sample_text("room.map"));
    for path in [r"maps\new\room.map", r"maps/new\room.map", r"maps\\new\\room.map"] {
        let text = format!("(level: File(path: \"{path}\"), kinds: {{}}, agents: [])");
        let scenario = Scenario::load(scratch.write("one.ron", text), &registry()).unwrap();
        assert_eq!(scenario.setup().level.grid().unwrap().size().x, 7);
    }
}

#[test]
fn text_in_an_old_code_page_is_refused_at_its_place() {
    let scratch = Scratch::new();
    let file = scratch.write("a.ron", b"(\n  name: \"N\xfcrburg\")");
    assert_refused(Scenario::load(file, &registry()), "a.ron:2:11: the bytes here are not UTF-8");
}
