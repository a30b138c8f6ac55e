use crate::sandbox::Sandbox;
use serde_json::json;

#[test]
fn paths_answers_each_query_in_order_and_null_where_there_is_no_route() {
    let sandbox = Sandbox::new();
    sandbox.write("room.map", "type octile\nheight 2\nwidth 5\nmap\n...@.\n.@.@.\n");
    let query = |ends| format!("0\troom.map\t5\t2\t{ends}\t0\n");
    let queries = ["0 1 2 1", "0 0 4 0", "2 0 2 0", "1 1 0 0"].map(query).concat();
    sandbox.write("room.scen", format!("version 1\n{queries}"));

    let answers = sandbox.ok("paths room.map room.scen --json").json();
    assert_eq!(answers["lengths"], json!([4.0, null, 0.0, null]));
    assert!(answers["prepare_ms"].is_f64() && answers["query_us"].is_f64());
    assert_eq!(sandbox.ok("paths room.map room.scen").out, "4.0000\nno route\n0.0000\nno route\n");
    sandbox.refuses("paths room.map hunt.ron", &["hunt.ron"]);
}

#[test]
fn on_polygons_it_answers_for_a_point_in_the_levels_own_coordinates() {
    let sandbox = Sandbox::new();
    let level = "Polygons(floors: [[(-4, -4), (4, -4), (4, 4), (-4, 4)]], walls: [[(0, -9), (0, 1), (0.5, -9)]])";
    sandbox.write("yard.ron", format!("(level: {level}, kinds: {{}}, agents: [])"));
    let query = |ends| format!("0\tany name\t0\t0\t{ends}\t0\n");
    sandbox.write(
        "yard.scen",
        format!("version 1\n{}", ["-4 -2 3 -3", "-4 4 -4 1.5", "1 1 9 9"].map(query).concat()),
    );
    assert_eq!(sandbox.ok("paths yard.ron yard.scen").out, "10.0000\n2.5000\nno route\n");
    assert!(sandbox.ok("level yard.ron").out.starts_with("Polygons(floors: [[(-4.0, -4.0)"));
}
