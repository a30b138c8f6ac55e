//! The plot of what each tick costs.

use crate::window::Window;
use egui::Key;
use egui_kittest::kittest::by;
use tickscope_core::prelude::*;

/// Is slow on one tick.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Nap {}

impl Behaviour for Nap {
    const NAME: &'static str = "test.nap";
    type State = ();

    fn decide(&self, (): &mut (), _: &mut Intent, cx: &mut Cx<'_>) {
        if cx.senses.tick == 302 {
            std::thread::sleep(std::time::Duration::from_millis(400));
        }
    }
}

#[test]
fn a_click_near_a_spike_goes_to_it_and_its_layer_is_named() {
    let ron = r#"(ticks: 600, kinds: {"cat": (stack: [("decide.succeed", (stack: [("test.nap", ())]))])}, agents: [(kind: "cat", at: (0, 0))])"#;
    let mut window = Window::with(tickscope::registry().behaviour::<Nap>().clone(), ron);
    window.press(Key::End);
    window.menu("View", "Tick cost");
    window.expect("cat, succeed:test.nap");
    let [plot, timeline] =
        ["Cost of each tick", "Timeline"].map(|label| window.control(by().label(label)).rect());
    let near = egui::pos2(timeline.center().x, plot.center().y);
    window.mouse(near, true);
    window.mouse(near, false);
    assert_eq!(window.now(), 302);
}
