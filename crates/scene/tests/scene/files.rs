use crate::stage::*;
use tickscope_core::{Terrain, Vec2};
use tickscope_scene::{Camera, PngError, Theme};

#[test]
fn names_stay_text_in_an_svg_whatever_they_hold() {
    let mut stage = Stage::new(Terrain::Plane);
    stage.disc("<Tom & 杰瑞>\u{7}", 0.0, 0.0);
    let picture = stage.draw(&Camera::new(SIZE));
    assert!(picture.to_svg().contains(">&lt;Tom &amp; 杰瑞&gt; </text>"));
    assert_eq!(Pixels::of(&picture).0.size, [400, 300]);
}

#[test]
fn a_png_shows_text_in_the_built_in_font() {
    let written = |name| {
        let mut stage = Stage::new(Terrain::Plane);
        stage.disc(name, 0.0, 0.0);
        Pixels::of(&stage.draw(&Camera::new(SIZE))).0
    };
    // The two are equally wide, so only their letters differ.
    assert!(written("bob") != written("ada"));
    assert!(written("bob") == written("bob"));
}

#[test]
fn the_themes_are_dark_and_light() {
    let mut stage = Stage::new(Terrain::Plane);
    for (theme, range) in [(Theme::Dark, 0..=60), (Theme::Light, 220..=255)] {
        stage.options.theme = theme;
        assert!(range.contains(&Pixels::of(&stage.draw(&Camera::new(SIZE))).at(SIZE / 2.0).1));
    }
}

#[test]
fn a_png_too_large_for_memory_is_refused() {
    let picture = Stage::new(Terrain::Plane).draw(&Camera::new(Vec2::splat(60_000.0)));
    assert!(matches!(picture.to_png(), Err(PngError::TooLarge(_))));
}

#[test]
fn an_svg_names_each_agent_in_view_once_whether_or_not_it_has_a_label() {
    for count in [1, 20, 100] {
        let mut stage = Stage::new(Terrain::Plane);
        let names: Vec<_> = (0..count).map(|index| format!("bird-{index}")).collect();
        for name in &names {
            stage.disc(name, 0.0, 0.0);
        }
        stage.disc("afar", 1000.0, 0.0);
        let svg = stage.draw(&Camera::new(SIZE)).to_svg();
        assert!(names.iter().all(|name| svg.matches(&format!(">{name}</text>")).count() == 1));
        assert!(!svg.contains("afar"));
    }
}
