//! `list`, `verify`, `level`, help and completions.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn list_gives_every_definition_with_its_schema() {
    let listed = Sandbox::new().ok("list --json").json();
    let of = |role: &str| listed[role].as_array().unwrap();
    let count = of("behaviours").len() + of("coaches").len() + of("rules").len();
    assert_eq!(count, tickscope::registry().definitions().count());
    assert!(of("coaches").iter().any(|it| it["name"] == "soccer.classic"));
    assert!(of("fixtures").iter().any(|it| it["path"] == "soccer/classic.ron"));

    let monster = of("behaviours").iter().find(|it| it["name"] == "monster.classic").unwrap();
    assert_eq!(monster["plugin"], "monster");
    assert!(monster["schema"]["properties"]["radius"]["default"].is_number());
}

#[test]
fn list_can_show_one_plugin() {
    let sandbox = Sandbox::new();
    let text = sandbox.ok("list monster").out;
    assert_has(&text, &["monster.classic", "reroll_every_tick: false", "monster/classic.ron"]);
    assert!(!text.contains("soccer"));
    sandbox.refuses("list monstre", &["`monster`"]);
}

#[test]
fn verify_takes_several_scenarios_and_checks_all_before_it_starts() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("verify hunt.ron chase/classic --ticks 40").out.matches("ok ").count(),
        2
    );
    sandbox.refuses("verify hunt.ron nowhere.ron", &["nowhere.ron"]);
}

#[test]
fn level_prints_the_rows_as_they_were_understood() {
    let sandbox = Sandbox::new();
    sandbox.write("room.map", "type octile\nheight 2\nwidth 3\nmap\n@.T\n...\n");
    assert_eq!(sandbox.ok("level room.map").out, "#.#\n...\n");
    sandbox.refuses("level room.map --walls Rocks", &["--walls"]);
    sandbox.refuses("level hunt.ron", &["not a grid"]);
    sandbox.write("notes.txt", "hello");
    sandbox.refuses("level notes.txt", &["notes.txt", "not a level"]);
}

#[test]
fn walls_chooses_the_layer_of_a_tiled_map() {
    let sandbox = Sandbox::new();
    let layer = |name, tiles| {
        format!(
            r#"<layer name="{name}" width="2" height="1"><data encoding="csv">{tiles}</data></layer>"#
        )
    };
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="tiles" tilewidth="8" tileheight="8" tilecount="1" columns="1"/>{}{}</map>"#,
        layer("Rocks", "1,0"),
        layer("Trees", "0,1")
    );
    sandbox.write("cave.tmx", map);
    assert_eq!(sandbox.ok(r#"level cave.tmx --walls Layer("Trees")"#).out, ".#\n");
    sandbox.refuses("level cave.tmx", &["Rocks", "Trees"]);
}

#[test]
fn every_command_has_examples_completions_and_a_place_in_the_manual() {
    let sandbox = Sandbox::new();
    let (help, completions) = (sandbox.ok("--help").out, sandbox.ok("completions bash").out);
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/command-line.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names =
        listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    let names: Vec<&str> = names.collect();
    assert!(names.len() >= 14);
    for name in names {
        assert_has(
            &sandbox.ok(&format!("{name} --help")).out,
            &["Example", &format!("tickscope {name}")],
        );
        assert_has(&completions, &[name]);
        assert_has(&manual, &[&format!("`{name}")]);
    }
}

#[test]
fn version_is_fine_and_bad_usage_is_not() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("--version").out, format!("tickscope {}\n", env!("CARGO_PKG_VERSION")));
    sandbox.refuses("", &["Usage"]);
    sandbox.refuses("explane", &["explain"]);
    sandbox.refuses("completions teapot", &["bash"]);
    sandbox.refuses("run hunt.ron --every 2", &["--dump"]);
}
