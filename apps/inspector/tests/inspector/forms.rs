//! A plugin that the inspector has never heard of gets a widget for every sort of field.

use crate::window::Window;
use tickscope_core::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Everything {
    flag: bool,
    #[schemars(range(min = 1, max = 9))]
    count: Option<u32>,
    title: String,
    mood: Mood,
    #[schemars(with = "Vec<[f32; 2]>")]
    route: Vec<Vec2>,
    nested: Nested,
    fears: Option<KindName>,
    costs: std::collections::BTreeMap<String, f32>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
enum Mood {
    /// At ease.
    #[default]
    Calm,
    Angry {
        heat: f32,
    },
    Asleep(f32),
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Nested {
    depth: f32,
    width: f32,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Memory {
    friend: Option<AgentId>,
}

impl Behaviour for Everything {
    const NAME: &'static str = "test.all";
    type State = Memory;

    fn decide(&self, state: &mut Memory, intent: &mut Intent, _: &mut Cx<'_>) {
        intent.target = state.friend;
    }
}

fn window() -> Window {
    let mut registry = Registry::new();
    registry.behaviour::<Everything>();
    let scenario = r#"(
        kinds: {"cat": (body: Disc(), stack: [("test.all", ())]), "dog": (body: Disc(), stack: [])},
        agents: [(name: "tom", kind: "cat", at: (0, 0)), (name: "rex", kind: "dog", at: (5, 0))],
    )"#;
    let mut window = Window::with(registry, scenario);
    window.click("Values");
    window
}

#[track_caller]
fn assert_last_edit(window: &Window, edit: &str) {
    let last = window.tick().commands.last().expect("an edit").command.to_string();
    assert_eq!(last, format!("agents/tom/test.all/{edit}"));
}

#[test]
fn flags_options_text_and_nested_structs_are_edited() {
    let mut window = window();
    window.click("flag");
    assert_last_edit(&window, "flag = true");
    window.click("Set count");
    window.set("count", "7");
    assert_last_edit(&window, "count = 7");
    window.click("Set count");
    assert_last_edit(&window, "count = null");
    window.enter("title", "Sir");
    assert_last_edit(&window, r#"title = "Sir""#);
    window.set("width", "0.3");
    assert_last_edit(&window, "nested/width = 0.3");
}

#[test]
fn an_enum_changes_its_variant_and_then_its_data() {
    let mut window = window();
    window.menu("mood", "Angry");
    window.set("heat", "2");
    assert_last_edit(&window, r#"mood = {"Angry":{"heat":2.0}}"#);
    window.menu("mood", "Asleep");
    window.set("Asleep", "8");
    assert_last_edit(&window, r#"mood = {"Asleep":8.0}"#);
}

#[test]
fn a_list_of_points_grows_changes_and_shrinks() {
    let mut window = window();
    window.click("Add to route");
    window.click("Add to route");
    window.set("route 1 y", "4");
    assert_last_edit(&window, "route = [[0.0,0.0],[0.0,4.0]]");
    window.click("Remove route 0");
    assert_last_edit(&window, "route = [[0.0,4.0]]");
}

#[test]
fn a_map_gains_changes_and_loses_keys() {
    let mut window = window();
    window.enter("Add to costs", "mud");
    window.set("mud", "3");
    assert_last_edit(&window, "costs/mud = 3.0");
    window.click("Remove mud");
    assert_last_edit(&window, "costs = {}");
}

#[test]
fn kinds_and_agents_are_chosen_by_name() {
    let mut window = window();
    window.click("Set fears");
    window.menu("fears", "dog");
    assert_last_edit(&window, r#"fears = "dog""#);
    window.press(egui::Key::ArrowRight);
    window.click("STATE BEFORE DECIDING");
    window.frames(15);
    window.click("Set friend");
    window.menu("friend", "rex");
    assert_eq!(window.tick().named("tom").unwrap().1.target, Some(AgentId(1)));
}
