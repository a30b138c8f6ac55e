//! Polygons, and the floors of meshes.

use tickscope_core::{Level, Polygons, Registry, Vec2};
use tickscope_scenario::{Scenario, ScenarioError};

fn load(level: &str, file: &str) -> Result<Scenario, ScenarioError> {
    let text = format!("(level: {level}, kinds: {{}}, agents: [])");
    Scenario::parse(&text, "s.ron", &|_: &str| Some(file), &Registry::new())
}

fn obj(text: &str) -> Result<Scenario, ScenarioError> {
    load(r#"File(path: "floor.obj")"#, text)
}

fn walls_at(level: &Level, places: &[(f32, f32)]) -> Vec<bool> {
    places.iter().map(|&place| level.is_wall(place.into())).collect()
}

/// A quad of 8 m by 4 m at this height, with y up, wound to face up.
fn slab(height: f32) -> String {
    format!("v 0 {height} 0\nv 8 {height} 0\nv 8 {height} -4\nv 0 {height} -4\nf -4 -3 -2 -1\n")
}

#[test]
fn an_obj_has_y_up_and_north_along_minus_z_unless_it_is_flat_in_z() {
    let ramp = "# a ramp\no Ramp\nv 12 2 -2 1.0\nvt 0 0\nvn 0 1 0\nusemtl stone\nf 2/1/1 5/1/1 3/1/1 # east\n";
    let level = obj(&(slab(0.0) + ramp)).unwrap().into_setup().level;
    assert_eq!(
        walls_at(&level, &[(1.0, 1.0), (1.0, -1.0), (11.0, 2.0), (11.0, 3.5)]),
        [false, true, false, true]
    );
    let flat = obj("v 0 0 3\nv 0 4 3\nv 8 0 3\nf 1 2 3\n").unwrap();
    assert_eq!(walls_at(&flat.setup().level, &[(1.0, 1.0), (1.0, -1.0)]), [false, true]);
    assert!(flat.notes()[0].contains("z was taken to be up"));
}

#[test]
fn a_rooms_ceiling_is_left_out_and_its_partitions_are_walls() {
    let ceiling = slab(2.5).replace("f -4 -3 -2 -1", "f -1 -2 -3 -4");
    let upright = |x: f32, low: f32, high: f32| {
        format!("v {x} {low} 0\nv {x} {low} -3\nv {x} {high} -3\nv {x} {high} 0\nf -4 -3 -2 -1\n")
    };
    let (partition, kerb, lintel) =
        (upright(2.0, 0.0, 2.5), upright(4.0, 0.0, 0.2), upright(6.0, 2.0, 2.5));
    let level =
        obj(&[slab(0.0), ceiling, partition, kerb, lintel].concat()).unwrap().into_setup().level;
    assert_eq!(
        walls_at(&level, &[(2.0, 1.0), (2.0, 3.5), (4.0, 1.0), (6.0, 1.0)]),
        [true, false, false, false]
    );
}

#[test]
fn a_wall_of_low_rows_is_a_wall_and_a_narrow_corridor_is_not_read_on_its_side() {
    let row = |index: u8| {
        let [low, high] = [index, index + 1].map(|it| f32::from(it) * 0.25);
        format!("v 0 {low} -2\nv 8 {low} -2\nv 8 {high} -2\nv 0 {high} -2\nf -4 -3 -2 -1\n")
    };
    let text = slab(0.0) + &(0..20).map(row).collect::<String>();
    let scenario = obj(&text).unwrap();
    assert_eq!(
        walls_at(&scenario.setup().level, &[(4.0, 2.0), (4.0, 3.0), (4.0, 4.5)]),
        [true, false, true]
    );
    assert!(scenario.notes()[0].contains("give `z_up`"));
    let on_its_side = load(r#"File(path: "a.obj", z_up: true)"#, &text).unwrap();
    assert!(!on_its_side.setup().level.is_wall((4.0, 4.5).into()));
}

#[test]
fn a_damaged_mesh_or_one_of_two_storeys_is_refused_at_its_line() {
    for (text, cause) in [
        (slab(0.0) + &slab(3.0), ":5:1: this face lies over or under the one on line 10"),
        (slab(0.0) + "f 1 2 9\n", ":6:7: `9` is not one of the 4 vertices"),
        (slab(0.0) + "f 0 1 2\n", ":6:3: `0` is not one"),
        (slab(0.0) + "f 1 2\n", ":6:1: a face needs at least three"),
        ("v 1 nan 0\n".into(), ":1:1: a vertex is three numbers"),
        ("v 1 0 0\n".into(), "no faces"),
    ] {
        let error = obj(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let mesh = "mesh 2 3 1\n0 0 1 0\n4 0 1 0\n0 4 1 0\n3 0 1 2 -1 -1 -1\n";
    let read = |text: &str| load(r#"File(path: "a.mesh", cell: 2)"#, text);
    assert_eq!(
        walls_at(&read(mesh).unwrap().setup().level, &[(3.0, 3.0), (5.0, 5.0)]),
        [false, true]
    );
    assert!((1..mesh.len() - 2).all(|end| read(&mesh[..end]).is_err()));
    assert!(
        read(&mesh.replace("1 2 -1", "1 3 -1"))
            .unwrap_err()
            .message()
            .contains("a vertex's number")
    );
}

#[test]
fn polygons_may_cross_themselves_overlap_and_run_either_way() {
    let bow_tie = "[(0, 0), (4, 4), (4, 0), (0, 4)]";
    let level = format!(
        "Polygons(floors: [{bow_tie}, [(3, 1), (3, 3), (9, 3), (9, 1), (9, 1)]], walls: [[(5, 0), (5, 2), (6, 2), (6, 0)], [(5.5, 1.5), (7, 1.5), (7, 2.5), (5.5, 2.5)]])"
    );
    let level = load(&level, "").unwrap().into_setup().level;
    let places =
        [(0.5, 2.0), (2.0, 0.5), (3.5, 2.0), (8.0, 2.0), (5.7, 1.7), (6.5, 2.2), (6.5, 1.2)];
    assert_eq!(walls_at(&level, &places), [false, true, false, false, true, true, false]);
}

#[test]
fn a_polygon_that_cannot_be_used_is_named() {
    let square = "[(0, 0), (4, 0), (4, 4), (0, 4)]";
    for (level, cause) in [
        (format!("floors: [{square}, [(0, 0), (1, 1)]]"), "floors/1: it needs at least 3 corners"),
        (
            format!("floors: [{square}], walls: [[(0, 0), (1, 2e6)]]"),
            "walls/0/1: a corner must be within",
        ),
        (format!("floors: [{square}], walls: [{square}]"), "there is no floor"),
        ("floors: []".into(), "there is no floor"),
    ] {
        let error = load(&format!("Polygons({level})"), "").unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let corners = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)];
    let refusal = |made: Result<Polygons, tickscope_core::Error>| made.unwrap_err().to_string();
    assert!(
        refusal(Polygons::from_triangles(corners, [[0, 1, 2], [0, 1, 3]]))
            .starts_with("floors/1: there is no vertex 3")
    );
    assert!(
        refusal(Polygons::from_triangles(corners, std::iter::repeat([0, 1, 2])))
            .contains("limit of 250000 corners")
    );
    let mut rng = tickscope_core::Rng::new(0, "scribble");
    let scribble: Vec<Vec2> = (0..20_000).map(|_| rng.in_circle(50.0)).collect();
    assert!(refusal(Polygons::new(vec![scribble], Vec::new())).contains("cross each other"));
}
