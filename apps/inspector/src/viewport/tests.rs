//! The viewport by itself, worked with a pointer.

use super::{Action, Edit, Shown, Viewport};
use egui::{Event, Key, Modifiers, PointerButton, Pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use std::sync::Arc;
use tickscope_core::*;

struct Bench {
    viewport: Viewport,
    setup: Setup,
    tick: Tick,
    selected: Option<AgentId>,
    editable: bool,
    edits: Vec<Edit>,
}

/// A room of 12 by 8 tiles with a wall at (6, 6), and `grunt` at (2.5, 2.5).
struct Room(Harness<'static, Bench>);

impl Room {
    fn new() -> Self {
        let grid = Grid::from_fn(IVec2::new(12, 8), 1.0, |tile| u8::from(tile != IVec2::splat(6)));
        let level = Arc::new(Level::new(Terrain::Grid(grid.unwrap())).unwrap());
        let mut frame = Frame::new(level.clone(), 0.1);
        frame.agents.push(Agent::new(
            AgentId(0),
            "grunt",
            "monster",
            Body::default(),
            Vec2::splat(2.5),
        ));
        let setup = Setup::default()
            .with_level(level)
            .with_physics(PhysicsKind::Rapier3d)
            .with_kind("monster", Kind::default());
        let (tick, viewport) = (Tick::new(frame, Decisions::default()), Viewport::default());
        let bench =
            Bench { viewport, setup, tick, selected: None, editable: true, edits: Vec::new() };
        let show = |ui: &mut egui::Ui, bench: &mut Bench| {
            let Bench { ref tick, ref setup, selected, editable, .. } = *bench;
            let (also_selected, asked_about, places) = (&Default::default(), None, &[][..]);
            let shown = Shown {
                tick,
                setup,
                trails: None,
                ghost: None,
                selected,
                also_selected,
                asked_about,
                places,
                gizmos: &[],
                editable,
            };
            match bench.viewport.show(ui, shown) {
                Some(Action::Select(agents)) => bench.selected = agents.first().copied(),
                Some(Action::Edit(edit)) => bench.edits.push(edit),
                _ => {}
            }
        };
        Self(Harness::builder().with_step_dt(0.02).build_ui_state(show, bench))
    }

    fn choose(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn place(&self, x: f32, y: f32) -> Pos2 {
        let pixel = self.camera().to_screen(Vec3::new(x, y, 0.0)).unwrap();
        self.0.get_by_label("Viewport").rect().min + egui::vec2(pixel.x, pixel.y)
    }

    fn camera(&self) -> tickscope_scene::Camera {
        self.0.state().viewport.framing.camera
    }

    fn point(&mut self, pos: Pos2) {
        self.0.event(Event::PointerMoved(pos));
        self.0.step();
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.0.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.0.step();
    }

    /// Presses at the first point and moves through the others. Returns where to release.
    fn hold(&mut self, points: &[(f32, f32)]) -> Pos2 {
        let places: Vec<_> = points.iter().map(|&(x, y)| self.place(x, y)).collect();
        self.point(places[0]);
        self.button(places[0], true);
        places[1..].iter().for_each(|place| self.point(*place));
        places[places.len() - 1]
    }

    /// A click if there is one point, and a drag if there are more.
    fn gesture(&mut self, points: &[(f32, f32)]) -> Vec<Edit> {
        let end = self.hold(points);
        assert_eq!(self.0.state().edits, [], "nothing happens before the release");
        self.button(end, false);
        self.0.step();
        std::mem::take(&mut self.0.state_mut().edits)
    }
}

#[test]
fn a_click_selects_an_agent_and_a_click_on_the_ground_clears_it() {
    let mut room = Room::new();
    room.gesture(&[(2.6, 2.4)]);
    assert_eq!(room.0.state().selected, Some(AgentId(0)));
    room.gesture(&[(8.0, 2.0)]);
    assert_eq!(room.0.state().selected, None);
}

#[test]
fn dragging_an_agent_is_one_move_in_either_camera() {
    let mut room = Room::new();
    for _ in 0..2 {
        let before = room.camera();
        let edits = room.gesture(&[(2.7, 2.5), (4.0, 3.0), (8.2, 4.0)]);
        assert_eq!(edits, [Edit::Move { agent: "grunt".into(), to: Vec2::new(8.0, 4.0) }]);
        assert_eq!(room.camera(), before);
        room.choose("3D");
    }
}

#[test]
fn a_drag_into_a_wall_or_one_cancelled_with_escape_does_nothing() {
    let mut room = Room::new();
    assert_eq!(room.gesture(&[(2.5, 2.5), (4.0, 3.0), (6.5, 6.5)]), []);
    let end = room.hold(&[(2.5, 2.5), (4.0, 3.0)]);
    room.0.key_press(Key::Escape);
    room.0.step();
    room.button(end, false);
    assert_eq!(room.0.state().edits, []);
}

#[test]
fn dragging_the_ground_pans_and_fit_brings_it_back() {
    let mut room = Room::new();
    let fitted = room.camera();
    room.gesture(&[(8.0, 2.0), (9.0, 2.0), (10.0, 3.0)]);
    assert!(room.camera().focus.distance(fitted.focus - Vec2::new(2.0, 1.0)) < 0.01);
    room.choose("Fit");
    assert_eq!(room.camera(), fitted);
}

#[test]
fn following_keeps_the_selected_agent_in_the_middle() {
    let mut room = Room::new();
    room.gesture(&[(2.5, 2.5)]);
    room.choose("Follow");
    room.0.state_mut().tick.frame.agents[0].pos.x = 9.0;
    room.0.step();
    assert_eq!(room.camera().focus, Vec2::new(9.0, 2.5));
}

#[test]
fn agents_are_added_on_the_floor_and_deleted_with_a_click() {
    let mut room = Room::new();
    room.choose("Add tool");
    let added = Edit::Add(Box::new(AgentSpec::new("monster", Vec2::new(4.0, 5.0))));
    assert_eq!(room.gesture(&[(4.0, 5.0)]), [added]);
    assert_eq!(room.gesture(&[(6.5, 6.5)]), []);
    room.choose("Delete tool");
    assert_eq!(room.gesture(&[(2.5, 2.5)]), [Edit::Remove("grunt".into())]);
}

#[test]
fn a_quick_stroke_is_one_edit_with_no_gaps_and_only_tiles_that_change() {
    let mut room = Room::new();
    room.choose("Wall tool");
    let tiles = [(9, 1), (10, 1), (11, 1)].map(IVec2::from).to_vec();
    assert_eq!(room.gesture(&[(9.5, 1.5), (12.4, 1.5)]), [Edit::Paint { tiles, cost: Grid::WALL }]);
    let diagonal = room.gesture(&[(0.5, 0.5), (3.5, 3.5)]);
    assert!(matches!(&diagonal[..], [Edit::Paint { tiles, .. }] if tiles.len() == 7));
    room.choose("Erase tool");
    let erased = [Edit::Paint { tiles: vec![IVec2::splat(6)], cost: Grid::FLOOR }];
    assert_eq!(room.gesture(&[(3.5, 6.5), (9.5, 6.5)]), erased);
    assert_eq!(room.gesture(&[(6.5, 6.5)]), erased);
}

#[test]
fn a_run_that_cannot_be_changed_has_no_editing_tools() {
    let mut room = Room::new();
    room.0.state_mut().editable = false;
    assert_eq!(room.gesture(&[(2.5, 2.5), (4.0, 3.0), (5.0, 3.0)]), []);
    assert!(room.0.get_by_label("Wall tool").accesskit_node().is_disabled());
}

#[test]
fn a_gizmo_group_is_switched_off_in_the_menu() {
    let mut room = Room::new();
    let mut layer = LayerDetail::default();
    layer
        .gizmos
        .push(Gizmo { pen: Pen::new("aggro", Meaning::Sense), shape: Shape::Cross(Vec2::ONE) });
    let decisions = &mut room.0.state_mut().tick.decisions;
    decisions.push(Intent::default(), [Note::default()]);
    decisions.details.insert(AgentId(0), Detail { layers: vec![layer], ..Detail::default() });
    ["Gizmos", "aggro", "Names"].into_iter().for_each(|label| room.choose(label));
    let options = &room.0.state().viewport.options;
    assert!(options.hidden.contains("aggro") && !options.labels);
}
