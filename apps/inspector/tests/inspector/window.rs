//! A window without a display, and a scenario to put in it.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::{By, NodeT, Queryable, by};
use egui_kittest::{Harness, Node};
use std::path::{Path, PathBuf};
use tickscope_core::{Registry, Tick, Vec2};
use tickscope_inspector::{Gallery, Inspector};
use tickscope_scene::{Camera, extent};

/// A guard that notices a walker on its way past. It uses only behaviours whose rules are fixed.
pub(crate) const YARD: &str = r#"Scenario(
    name: "Yard",
    ticks: 300,
    level: Open(size: (30, 10), edges: Walls),
    kinds: {
        "walker": (body: Disc(radius: 0.4, max_speed: 4), stack: [("script.cruise", (velocity: (3, 0)))]),
        "player": (body: Disc(radius: 0.4, max_speed: 4), stack: [("script.player", ())]),
        "monster": (
            body: Disc(radius: 0.4, max_speed: 2),
            stack: [
                // It should not see through the fence.
                ("monster.classic", (radius: 6, speed: 0, notices: ["walker"])),
                ("chase.classic", ()),
            ],
        ),
    },
    agents: [
        (name: "walker", kind: "walker", at: (1, 2)),
        (name: "hero", kind: "player", at: (2, 8)),
        (name: "guard", kind: "monster", at: (12, 5)),
    ],
)
"#;

pub(crate) struct Window {
    pub(crate) harness: Harness<'static, Inspector>,
    pub(crate) folder: tempfile::TempDir,
}

impl Window {
    /// It is playing.
    pub(crate) fn new(registry: Registry, gallery: impl FnOnce(&Path) -> Gallery) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let gallery = gallery(folder.path());
        Self::of(folder, |ctx| Inspector::new(ctx, registry, gallery))
    }

    pub(crate) fn of(
        folder: tempfile::TempDir,
        inspector: impl FnOnce(&egui::Context) -> Inspector,
    ) -> Self {
        let builder = Harness::builder().with_size([1280.0, 1000.0]).with_step_dt(1.0 / 60.0);
        // Building would otherwise run frames until the window is still, which play never is.
        let harness = builder.with_max_steps(0).build_eframe(|cx| inspector(&cx.egui_ctx));
        let mut window = Self { harness, folder };
        window.frames(3);
        window
    }

    /// Paused at tick 0 of a scenario that is the file `scene.ron`.
    pub(crate) fn with(registry: Registry, scenario: &str) -> Self {
        let mut window = Self::new(registry, |folder| {
            std::fs::write(folder.join("scene.ron"), scenario).unwrap();
            Gallery::new().with_folder(folder).with_kinds(tickscope::READY_KINDS)
        });
        window.press(Key::Home);
        window
    }

    pub(crate) fn yard() -> Self {
        Self::with(tickscope::registry(), YARD)
    }

    /// Playing the built-in gallery's scenario at this path.
    pub(crate) fn fixture(path: &str) -> Self {
        let scenarios =
            tickscope_fixtures::all().iter().map(|fixture| (fixture.path, fixture.text));
        let gallery = Gallery::new().with_embedded(scenarios, tickscope_fixtures::file);
        Self::new(tickscope::registry(), |_| gallery.opening(path))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Draws so many frames, and lets the workers finish before each.
    pub(crate) fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.harness.state_mut().wait_for_work();
            self.harness.step();
        }
    }

    /// Draws frames until the workers have nothing more to do, or for a while if it is playing.
    pub(crate) fn settle(&mut self) {
        // A menu or a dialog takes two frames to find its size and place.
        let (mut quiet, mut played) = (0, 0);
        while quiet < 3 && played < 10 {
            self.harness.step();
            quiet = if self.harness.state_mut().wait_for_work() { 0 } else { quiet + 1 };
            played += usize::from(self.harness.query_by_label("Pause").is_some());
        }
    }

    pub(crate) fn tick(&self) -> &Tick {
        self.harness.state().tick().expect("a run is open")
    }

    pub(crate) fn now(&self) -> u64 {
        self.tick().frame.tick
    }

    pub(crate) fn at(&self, name: &str) -> Vec2 {
        self.tick().frame.find(name).unwrap().at()
    }

    pub(crate) fn has_target(&self, name: &str) -> bool {
        self.tick().named(name).unwrap().1.target.is_some()
    }

    pub(crate) fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub(crate) fn expect(&self, text: &str) {
        let labels = self
            .harness
            .root()
            .children_recursive()
            .filter_map(|node| node.accesskit_node().label().or(node.value()));
        assert!(self.shows(text), "no `{text}` among {:?}", labels.collect::<Vec<_>>());
    }

    /// The last control of this name, which is the one in a dialog if there is one.
    #[track_caller]
    pub(crate) fn control<'a>(&'a self, query: By<'a>) -> Node<'a> {
        let is_text =
            |node: &Node<'_>| matches!(node.accesskit_node().role(), Role::Label | Role::TextRun);
        self.harness
            .get_all(query)
            .rfind(|node| !is_text(node))
            .expect("only a label has that name")
    }

    #[track_caller]
    pub(crate) fn click(&mut self, label: &str) {
        self.control(by().label(label)).click();
        self.settle();
    }

    #[track_caller]
    pub(crate) fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.press_with(Modifiers::NONE, key);
    }

    pub(crate) fn press_with(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of a field or a number box, and leaves the cursor in it.
    #[track_caller]
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        let is_field =
            |node: &egui_kittest::kittest::AccessKitNode<'_>| node.role() != Role::Slider;
        self.control(by().label(label).predicate(is_field)).focus();
        self.settle();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(Event::Text(text.to_owned()));
        self.settle();
    }

    #[track_caller]
    pub(crate) fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.press(Key::Enter);
    }

    #[track_caller]
    pub(crate) fn go_to(&mut self, tick: u64) {
        self.enter("Tick", &tick.to_string());
        assert_eq!(self.now(), tick);
    }

    /// Opens the tab of values and types into the first number box of this name.
    #[track_caller]
    pub(crate) fn set(&mut self, field: &str, text: &str) {
        self.click("Values");
        self.harness.get_all_by_role_and_label(Role::SpinButton, field).next().unwrap().focus();
        self.settle();
        self.harness.event(Event::Text(text.to_owned()));
        self.press(Key::Enter);
    }

    /// The point that lies `share` of the way across the first slider of this name.
    pub(crate) fn along(&self, slider: &str, share: f32) -> Pos2 {
        let rect =
            self.harness.get_all_by_role_and_label(Role::Slider, slider).next().unwrap().rect();
        egui::pos2(rect.left() + share * rect.width(), rect.center().y)
    }

    pub(crate) fn mouse(&mut self, pos: Pos2, pressed: bool) {
        self.move_to(pos);
        let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers });
        self.settle();
    }

    pub(crate) fn move_to(&mut self, pos: Pos2) {
        self.harness.hover_at(pos);
        self.settle();
    }

    /// Where a point of the level is in the window, while the viewport fits the level.
    pub(crate) fn place(&self, x: f32, y: f32) -> Pos2 {
        let rect = self.harness.get_by_label("Viewport").rect();
        let camera =
            Camera::fitted(Vec2::new(rect.width(), rect.height()), None, extent(self.tick()));
        let pixel = camera.to_screen((x, y, 0.0).into()).unwrap();
        rect.min + egui::vec2(pixel.x, pixel.y)
    }

    /// A click in the viewport if there is one point, and a drag if there are more.
    pub(crate) fn gesture(&mut self, points: &[(f32, f32)]) {
        self.gesture_with(PointerButton::Primary, Modifiers::NONE, points);
    }

    pub(crate) fn gesture_with(
        &mut self,
        button: PointerButton,
        modifiers: Modifiers,
        points: &[(f32, f32)],
    ) {
        let places: Vec<_> = points.iter().map(|&(x, y)| self.place(x, y)).collect();
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        let moves = places[1..].iter().map(|&pos| Event::PointerMoved(pos));
        let press = [Event::PointerMoved(places[0]), event(places[0], true)];
        self.harness.event(Event::ModifiersChanged(modifiers));
        for event in press.into_iter().chain(moves).chain([event(places[places.len() - 1], false)])
        {
            self.harness.event(event);
            self.frames(1);
        }
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.settle();
    }

    pub(crate) fn control_key(&mut self, key: Key) {
        self.press_with(Modifiers::COMMAND, key);
    }

    /// Whether closing would ask about unsaved work.
    pub(crate) fn has_unsaved_work(&mut self) -> bool {
        let viewport =
            self.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        viewport.events.push(egui::ViewportEvent::Close);
        self.settle();
        let asks = self.shows("Save your work?");
        if asks {
            self.click("Cancel");
        }
        asks
    }

    pub(crate) fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Asserts that the file, run with no window, has the hash that is on the screen.
    #[track_caller]
    pub(crate) fn assert_runs_as(&mut self, name: &str, tick: u64) {
        self.go_to(tick);
        let run = tickscope_testkit::Run::file(&tickscope::registry(), self.path(name));
        assert_eq!(run.ticks()[tick as usize].hash, self.tick().hash, "{}", self.text(name));
    }

    pub(crate) fn open(&mut self, path: &Path) {
        self.harness.state_mut().open(path);
        self.settle();
    }
}
