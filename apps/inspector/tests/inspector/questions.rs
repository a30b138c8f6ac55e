//! "Why not that one?" and "which of these is it?"

use crate::window::Window;
use egui::{Key, Modifiers, PointerButton};
use tickscope_core::prelude::*;

const WATCH: &str = r#"(
    level: Rows(rows: ["....................", "....................", "......#.............", "....................", "...................."]),
    kinds: {
        "guard": (stack: [LAYER]),
        "thief": (body: Disc(radius: 0.3)),
        "cat": (body: Disc(radius: 0.3)),
    },
    agents: [
        (name: "guard", kind: "guard", at: (3.5, 2.5)),
        (name: "near", kind: "thief", at: (5.5, 3.5)),
        (name: "second", kind: "thief", at: (7.5, 4.5)),
        (name: "far", kind: "thief", at: (18.5, 4.5)),
        (name: "behind", kind: "thief", at: (0.5, 2.5)),
        (name: "hidden", kind: "thief", at: (8.5, 2.5)),
        (name: "tom", kind: "cat", at: (5.5, 0.5)),
    ],
)"#;

fn ask_about(window: &mut Window, name: &str) {
    let at = window.at(name);
    window.gesture_with(PointerButton::Secondary, Modifiers::NONE, &[at.into()]);
    window.expect(&format!("Why not {name}?"));
}

#[test]
fn each_sense_says_what_ruled_the_other_out_with_its_numbers() {
    let behind = ("behind", "angle 180.0 <= half its view 70.0: no");
    let hidden = ("hidden", "no wall is in the way: no");
    let cases = [
        (
            r#"("monster.hunter", (notices: ["thief"], wander: 0))"#,
            vec![behind, hidden, ("second", "but hunts near")],
        ),
        (
            r#"("tactics.see", (kinds: ["thief"]))"#,
            vec![
                behind,
                hidden,
                ("second", "but is watching near"),
                ("near", "awareness 0.0 >= full at 1.0: no"),
            ],
        ),
        (
            r#"("tactics.nearest", (kinds: ["thief"], radius: 8, needs_sight: true))"#,
            vec![hidden, ("second", "distance 4.5 < the nearest 2.2: no")],
        ),
        (
            r#"("monster.classic", (notices: ["thief"], radius: 7.7))"#,
            vec![("second", "but near is nearer")],
        ),
    ];
    for (layer, answers) in cases {
        let mut window = Window::with(tickscope::registry(), &WATCH.replace("LAYER", layer));
        let hash = window.tick().hash;
        for (other, words) in
            answers.into_iter().chain([("far", "distance 15.1 <= "), ("tom", "has their kind: no")])
        {
            ask_about(&mut window, other);
            window.expect(words);
        }
        assert_eq!(window.tick().hash, hash);
    }
}

#[test]
fn a_player_says_why_it_did_not_pass_to_each_of_the_others() {
    let mut window = Window::fixture("soccer/match.ron");
    window.press(Key::Home);
    window.enter("Query", "events.exists(e, e.what == 'pass')");
    window.go_to(1200);
    window.press(Key::Home);
    window.click("Next match");
    let pass = *window.tick().decisions.events.iter().find(|event| event.what == "pass").unwrap();
    window.press(Key::ArrowLeft);
    let frame = window.tick().frame.clone();
    let kicker = frame.named(&pass.source.name(&frame)).unwrap();
    window.click("Agents");
    window.click(&kicker.name);
    let mut has_lost_on_score = false;
    for other in frame.agents.iter().filter(|other| other.team.is_some() && other.id != kicker.id) {
        window.click("Why not another agent…");
        window.fill("Name of the other agent", &other.name.to_uppercase());
        window.click(&format!("Why not {}", other.name));
        match other {
            _ if Some(other.id) == pass.other => window.expect("a pass to them is its best kick"),
            _ if other.team != kicker.team => window.expect("they are a team-mate: no"),
            _ => assert!(
                ["it prefers to pass", "ruled out", "not the keeper: no"]
                    .iter()
                    .any(|words| window.shows(words))
            ),
        }
        has_lost_on_score |= window.shows("it prefers to pass") && window.shows(">= best score");
        window.click("Stop asking");
    }
    assert!(has_lost_on_score);
}

/// Goes from post to post, and stops for anyone near. It has no `explain_other`.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Shy {
    #[schemars(with = "Vec<[f32; 2]>")]
    posts: Vec<Vec2>,
    #[schemars(with = "Option<[f32; 2]>")]
    den: Option<Vec2>,
    #[schemars(with = "[f32; 2]")]
    top_velocity: Vec2,
    #[schemars(with = "[f32; 2]", extend("format" = "vector"))]
    lean: Vec2,
}

impl Behaviour for Shy {
    const NAME: &'static str = "test.shy";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        intent.goal = self.den.or(self.posts.last().copied());
        if let Some(other) = cx.senses.nearest(cx.me, |_| true) {
            cx.trace.below(("gap", other.distance), ("nerve", 1.0));
        }
    }
}

fn shy() -> Window {
    let mut registry = Registry::new();
    registry.behaviour::<Shy>();
    Window::with(registry, &WATCH.replace("LAYER", r#"("test.shy", (posts: [(10, 1), (12, 1)]))"#))
}

#[test]
fn a_users_layer_is_shown_with_only_the_two_of_them_there() {
    let mut window = shy();
    ask_about(&mut window, "far");
    window.expect("With only the two of them there");
    window.expect("gap 15.1 < nerve 1.0: no");
}

#[test]
fn a_users_places_get_handles_and_its_vectors_do_not() {
    let mut window = shy();
    let goal = |window: &Window| window.tick().named("guard").unwrap().1.goal.unwrap();
    window.click("Values");
    assert!(
        window.shows("Handle posts 1")
            && !window.shows("Handle top_velocity")
            && !window.shows("Handle lean")
    );
    window.gesture(&[(12.0, 1.0), (13.0, 2.0), (14.0, 3.0)]);
    assert_eq!((goal(&window), window.tick().commands.len()), (Vec2::new(14.0, 3.0), 1));
    window.click("Delete tool");
    window.gesture(&[(14.0, 3.0)]);
    assert_eq!(goal(&window), Vec2::new(10.0, 1.0));
    window.click("Points tool");
    window.menu("Places to set", "Points of den");
    window.gesture(&[(16.0, 2.0)]);
    assert_eq!(goal(&window), Vec2::new(16.0, 2.0));
    window.menu("Places to set", "Points of goal");
    window.gesture(&[(15.0, 4.0)]);
    assert_eq!(window.tick().frame.find("guard").unwrap().goal, Some(Vec2::new(15.0, 4.0)));
}

#[test]
fn a_thousand_agents_are_narrowed_by_name_query_mode_and_fault() {
    let scene = r#"(
        level: Open(size: (200, 100)),
        kinds: {
            "Sentry": (body: Disc(radius: 0.3), stack: [("monster.hunter", (notices: ["prey"], wander: 0, radius: 2, view_deg: 360))]),
            "prey": (body: Disc(radius: 0.3), stack: [("script.waypoints", (points: [(199, 1), (300, 1)]))]),
        },
        agents: [
            (kind: "Sentry", at: (60, 50), count: 998, scatter: 45),
            (name: "Ärger", kind: "Sentry", at: (198.5, 2)),
            (name: "Runner", kind: "prey", at: (197.5, 1)),
        ],
    )"#;
    let mut window = Window::with(tickscope::registry(), scene);
    window.click("Agents");
    for (filter, count, name) in [
        ("rUNN", 1, "Runner"),
        ("ÄRG", 1, "Ärger"),
        ("sentry", 999, "Sentry-1"),
        ("agent.pos.x > 150.0", 2, "Runner"),
        // It is not among those that are traced.
        ("has(agent.state.next)", 1, "Runner"),
    ] {
        window.fill("Filter agents", filter);
        window.expect(&format!("{count} of 1000"));
        window.expect(name);
    }
    window.fill("Filter agents", "agent.sped > 1");
    window.expect("did you mean `speed`?");
    window.enter("Filter agents", " ");

    window.menu("Only in a mode", "In Chase");
    window.click("1 of 1000");
    window.expect("monster.hunter");
    window.menu("Only in a mode", "In any mode");
    window.go_to(400);
    window.click("Only with a fault");
    window.expect("Runner");
    assert!(!window.shows("Sentry-1"));
}
