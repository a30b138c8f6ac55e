use crate::common::{assert_refused, parse, rows, rows_of, sample, sample_text, walls};

#[test]
fn each_rule_picks_its_walls_from_the_first_level() {
    let cases = [
        ("", "##.. ...."),
        ("IntGrid([1])", ".... .#.."),
        ("Layer(\"Ground\")", "##.. .#.."),
        ("Layer(\"Wall_tops\")", "...# #..."),
        ("Layer(\"Doors\")", ".... ..##"),
        ("Tiles([7])", "...# ...."),
    ];
    for (rule, expected) in cases {
        assert_eq!(rows(&sample("caves.ldtk"), &walls(rule)).unwrap(), expected, "{rule}");
    }
}

#[test]
fn a_level_is_chosen_by_name_and_may_have_its_own_file() {
    let level = |name| {
        parse(&format!(
            "(level: File(path: \"caves.ldtk\", level: {name:?}), kinds: {{}}, agents: [])"
        ))
    };
    let depths = level("Depths").unwrap();
    assert_eq!(depths.setup().level.grid().unwrap().to_rows(), [".#", ".."]);
    assert!(depths.files()[2].ends_with("depths.ldtkl"));
    assert_refused(level("Deeps"), r#"did you mean `Depths`? The levels are "Mouth", "Depths""#);
    assert_eq!(rows(&sample("depths.ldtkl"), &walls("IntGrid([1])")).unwrap(), ".. #.");
}

#[test]
fn a_project_may_have_worlds_and_be_saved_as_json() {
    let worlds = "\"worlds\": [{\"identifier\": \"Under\", \"levels\":";
    let text = sample_text("caves.ldtk").replace("\"levels\":", worlds) + "]}";
    assert_eq!(rows_of("caves.json", &text, "").unwrap(), "##.. ....");
}

#[test]
fn with_no_value_named_for_walls_an_int_grid_comes_before_a_picture() {
    let unnamed = sample_text("caves.ldtk").replace("\"rock_wall\"", "null");
    assert_eq!(
        rows_of("a.ldtk", &unnamed.replace("Ground", "Collisions"), "").unwrap(),
        "##.. .#.."
    );
    assert_eq!(rows_of("a.ldtk", &unnamed, "").unwrap(), "...# #...");
    let plain = unnamed.replace("Wall_tops", "Tops");
    assert_refused(rows_of("a.ldtk", &plain, ""), r#"The layers are "Doors", "Tops", "Ground""#);
}

#[test]
fn wrong_sizes_are_refused() {
    let changed = |old, new| rows_of("a.ldtk", &sample_text("caves.ldtk").replace(old, new), "");
    assert_refused(changed("\"pxWid\": 32", "\"pxWid\": 4000000000"), "past the limit");
    assert_refused(changed("[2, 2, 0, 0,", "[2, 2, 0,"), "4 by 2 values, but has 7");
    assert_refused(changed("\"__gridSize\": 8", "\"__gridSize\": 0"), "a.ldtk:5:");
}
