use crate::stage::*;
use tickscope_core::{Gizmo, Meaning, Pen, Shape, Terrain, Vec2};
use tickscope_scene::{Area, Camera, Mark, Picture};

fn assert_nothing_piles_up(picture: &Picture) {
    let plates = picture.marks.iter().filter_map(|mark| match mark {
        Mark::Plate { area, .. } => Some(*area),
        _ => None,
    });
    let plates: Vec<Area> = plates.collect();
    for (index, plate) in plates.iter().enumerate() {
        assert!(plates[..index].iter().all(|other| !other.overlaps(*plate)), "{plate:?}");
        assert!(plate.min.min_element() >= 0.0 && plate.max.cmple(picture.size).all());
    }
}

#[test]
fn labels_do_not_pile_up_and_the_selected_agent_always_has_one() {
    let mut stage = Stage::new(Terrain::Plane);
    let ids: Vec<_> =
        (0..30).map(|index| stage.disc(&format!("agent-{index}"), 0.0, 0.0)).collect();
    stage.disc("alone", 5.0, 3.0);
    let mut scene = stage.scene();
    scene.selected = ids.last().copied();
    let picture = scene.draw(&Camera::new(SIZE), &stage.options);
    assert_nothing_piles_up(&picture);
    assert!(texts(&picture).contains(&"agent-29") && texts(&picture).contains(&"alone"));
    assert!(!texts(&picture).contains(&"agent-0"), "in a huddle, nobody could tell whose it is");
}

#[test]
fn the_scale_bar_is_as_long_as_it_says() {
    let stage = Stage::new(Terrain::Plane);
    for (scale, text, pixels) in
        [(20.0, "5 m", 100.0), (0.04, "2 km", 80.0), (900.0, "10 cm", 90.0)]
    {
        let picture = stage.draw(&Camera { scale, ..Camera::new(SIZE) });
        let bar = picture
            .marks
            .iter()
            .find(|mark| matches!(mark, Mark::Line { .. }))
            .map(points)
            .unwrap();
        assert_eq!(texts(&picture), [text]);
        assert!((bar[3].x - bar[0].x - pixels).abs() < 0.01);
    }
}

#[test]
fn scores_make_a_scoreboard_with_the_clock_beneath() {
    let mut stage = Stage::new(Terrain::Plane);
    for (name, count) in [("score_blue", 2), ("score_red", 11), ("clock", 65)] {
        stage.tick.frame.facts.set(name, count);
    }
    let picture = stage.draw(&Camera::new(SIZE));
    assert_eq!(texts(&picture)[1..], ["blue", "2", "red", "11", ":", "1:05"]);
    assert_nothing_piles_up(&picture);
}

#[test]
fn dozens_of_facts_make_a_short_table_in_race_order() {
    let mut stage = Stage::new(Terrain::Plane);
    for index in 1..=20 {
        let name = format!("car_{index}");
        stage.disc(&name, 1000.0, 0.0);
        for (fact, count) in [("position", 21 - index), ("lap", 3), ("best_lap", 90)] {
            stage.tick.frame.facts.set(&format!("{fact}_{name}"), count);
        }
    }
    let mut scene = stage.scene();
    scene.selected = Some(stage.tick.frame.agents[0].id);
    let picture = scene.draw(&Camera::new(Vec2::new(640.0, 400.0)), &stage.options);
    let texts = texts(&picture);
    assert_eq!(texts[1..8], ["position", "lap", "best lap", "car_20", "1", "3", "90"]);
    assert_eq!(texts[texts.len() - 5..], ["car_1", "20", "3", "90", "+12 more"]);
    assert_nothing_piles_up(&picture);
}

#[test]
fn a_gizmo_s_text_never_hides_an_agent() {
    let mut stage = Stage::new(Terrain::Plane);
    let id = stage.disc("one", 0.0, 0.0);
    let shape = Shape::Text(Vec2::X, "a rather long note".into());
    stage.layer(id).gizmos = vec![Gizmo { pen: Pen::new("notes", Meaning::Guide), shape }; 8];
    let camera = Camera::new(SIZE);
    let picture = stage.draw(&camera);
    assert!(texts(&picture).contains(&"a rather long note"));
    assert_eq!(Pixels::of(&picture).showing(&camera, -0.2, 0.0, 0.0), stage.colour(id));
}
