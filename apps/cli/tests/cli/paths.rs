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
