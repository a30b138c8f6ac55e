use crate::stage::*;
use tickscope_core::{Edges, Grid, IVec2, Terrain, Track, TrackPoint, Vec2, math};
use tickscope_scene::{Camera, Mark, Orbit, Trails};

#[test]
fn walls_floor_and_costly_floor_each_have_a_colour() {
    let stage = Stage::rows(&["#.29", "...."]);
    let camera = stage.camera(None);
    let pixels = Pixels::of(&stage.draw(&camera));
    let [wall, floor, slow, slowest] =
        [0.5, 1.5, 2.5, 3.5].map(|x| pixels.showing(&camera, x, 1.5, 0.0));
    assert_eq!(floor, pixels.showing(&camera, 0.5, 0.5, 0.0));
    assert!(wall != floor && floor.0 < slow.0 && slow.0 < slowest.0);
}

#[test]
fn no_seam_shows_where_wall_rectangles_meet() {
    // A triangle of wall merges into many rectangles, and crosses the edges of chunks.
    let grid = Grid::from_fn(IVec2::splat(70), 0.37, |tile| u8::from(tile.x > tile.y)).unwrap();
    let stage = Stage::new(Terrain::Grid(grid));
    let camera = stage.camera(None);
    let pixels = Pixels::of(&stage.draw(&camera));
    let wall = pixels.showing(&camera, 1.0, 24.0, 0.0);
    for step in 0..400 {
        let along = step as f32 * 0.04;
        assert_eq!(pixels.showing(&camera, 2.0, 8.0 + along, 0.0), wall);
        assert_eq!(pixels.showing(&camera, 2.0 + along, 23.0, 0.0), wall);
    }
}

#[test]
fn a_large_map_takes_few_shapes_at_any_zoom() {
    let speckled = |tile: IVec2| u8::from((tile.x * 7 + tile.y * tile.y * 13) % 5 != 0);
    let stage =
        Stage::new(Terrain::Grid(Grid::from_fn(IVec2::splat(1024), 1.0, speckled).unwrap()));
    for orbit in both_cameras() {
        for scale in [0.25, 1.0, 4.0, 8.0, 40.0] {
            let picture = stage.draw(&Camera { scale, ..stage.camera(orbit) });
            let corners: usize = picture.marks.iter().map(|mark| points(mark).len()).sum();
            assert!(corners < 100_000, "{orbit:?} at {scale}: {corners}");
        }
    }
}

#[test]
fn a_large_map_is_one_cached_bitmap_with_north_at_the_top() {
    let grid = Grid::from_fn(IVec2::splat(256), 1.0, |tile| u8::from(tile.y < 128)).unwrap();
    let stage = Stage::new(Terrain::Grid(grid));
    let camera = stage.camera(None);
    let bitmap = || {
        stage.draw(&camera).marks.into_iter().find_map(|mark| match mark {
            Mark::Image { png, .. } => Some(png),
            _ => None,
        })
    };
    assert!(std::sync::Arc::ptr_eq(&bitmap().unwrap(), &bitmap().unwrap()));
    let close = Camera { scale: 20.0, ..camera };
    let (far, near) = (Pixels::of(&stage.draw(&camera)), Pixels::of(&stage.draw(&close)));
    for y in [123.5, 132.5] {
        assert_eq!(far.showing(&camera, 128.5, y, 0.0), near.showing(&close, 128.5, y, 0.0));
    }
}

#[test]
fn in_perspective_a_wall_hides_what_is_behind_it_and_not_what_is_before_it() {
    let mut stage = Stage::rows(&[&[".....", ".....", "#####"][..], &["....."; 12]].concat());
    stage.options.labels = false;
    let orbit = Some(Orbit { yaw: 90_f32.to_radians(), pitch: 0.3 });
    let camera = Camera { size: SIZE, focus: Vec2::new(2.5, 12.5), scale: 50.0, orbit };
    let empty = Pixels::of(&stage.draw(&camera));
    stage.disc("behind", 1.5, 13.4);
    stage.disc("before", 3.5, 11.6);
    let peopled = Pixels::of(&stage.draw(&camera));
    let shows = |x, y, z| peopled.showing(&camera, x, y, z) != empty.showing(&camera, x, y, z);
    assert!(!shows(1.5, 13.0, 0.1) && !shows(1.5, 13.0, 0.6));
    assert!(shows(3.5, 11.2, 0.1) && shows(3.5, 11.6, 0.8));
}

#[test]
fn a_track_is_asphalt_between_its_edges() {
    let point = |step| TrackPoint {
        centre: math::direction(step as f32 * 0.157) * 50.0,
        left: 5.0,
        right: 8.0,
    };
    let stage = Stage::new(Terrain::Track(Track::new((0..40).map(point).collect()).unwrap()));
    let camera = stage.camera(None);
    let pixels = Pixels::of(&stage.draw(&camera));
    let [infield, inner, outer, outside] =
        [43.0, 47.0, 56.0, 60.0].map(|y| pixels.showing(&camera, 0.0, y, 0.0));
    assert!(infield == outside && inner == outer && inner != infield);
}

#[test]
fn a_trail_breaks_at_a_wrapped_edge_and_at_a_teleport() {
    let wrapped = Terrain::Open { size: Vec2::splat(20.0), edges: Edges::Wrap };
    for (terrain, places) in [
        (wrapped, [17.0, 18.0, 19.0, 0.0, 1.0, 2.0]),
        (Terrain::Plane, [1.0, 2.0, 3.0, 9.0, 10.0, 11.0]),
    ] {
        let (mut stage, mut trails) = (Stage::new(terrain), Trails::default());
        stage.disc("walker", 0.0, 5.0);
        for x in places {
            stage.tick.frame.agents[0].pos.x = x;
            stage.tick.frame.time += 0.4;
            trails.push(&stage.tick.frame, None);
        }
        let camera = Camera { focus: Vec2::splat(10.0), scale: 10.0, ..Camera::new(SIZE) };
        let mut scene = stage.scene();
        scene.trails = Some(&trails);
        let picture = scene.draw(&camera, &stage.options);
        let lines = added(&picture, &stage.draw(&camera)).into_iter().map(points);
        let length: f32 = lines.map(|line| line[0].distance(line[line.len() - 1])).sum();
        assert!((length - 40.0).abs() < 0.01, "four steps of 10 pixels, not {length}");
    }
}

#[test]
fn a_map_too_wide_for_a_texture_keeps_its_walls_in_place_and_its_floor_clear() {
    let grid =
        Grid::from_fn(IVec2::new(2051, 9), 1.0, |tile| u8::from(tile.x < 2050 || tile.y < 8));
    let stage = Stage::new(Terrain::Grid(grid.unwrap()));
    let bitmap = stage.draw(&stage.camera(None)).marks.into_iter().find_map(|mark| match mark {
        Mark::Image { png, .. } => tickscope_scene::Bitmap::decode(&png),
        _ => None,
    });
    let bitmap = bitmap.unwrap();
    let walls: Vec<_> = (0..1026 * 5).filter(|pixel| bitmap.rgba[4 * pixel + 3] > 0).collect();
    assert_eq!((bitmap.size, walls), ([1026, 5], vec![1025]));
}
