//! Agents, patrols and regions from a level's editor.

use serde_json::json;
use tickscope::scenario::{Scenario, ScenarioError, parse_kinds};
use tickscope::{Game, RegionKind, Vec2, registry};
use tickscope_testkit::{Run, shared};

const KINDS: &str = r#"kinds: {
    "guard": (body: Disc(radius: 0.35, max_speed: 3), stack: [("monster.hunter", (notices: ["hero"], pause: 0)), ("pathing.follow", ()), ("steering.avoid", ())]),
    "walker": (stack: [("decide.select", (options: [(name: "rounds", stack: [("script.waypoints", ())])]))]),
    "hero": (body: Disc(radius: 0.3)),
}"#;

const TMX: &str = r#"<map orientation="orthogonal" width="10" height="8" tilewidth="16" tileheight="16">
 <objectgroup name="walls">
  <object id="1" x="64" y="0"><polygon points="0,0 16,0 32,48 16,48"/></object>
  <object id="2" name="gate" type="Door" x="80" y="48" width="16" height="32">
   <properties><property name="shut" type="bool" value="true"/><property name="barred" value="guard, walker"/><property name="sound" value="creak"/></properties>
  </object>
 </objectgroup>
 <objectgroup name="people" offsetx="8">
  <object id="3" name="ann" class="Guard" x="16" y="16" rotation="90"><point/>
   <properties><property name="health" type="int" value="70"/><property name="rank" value="12"/><property name="route" type="object" value="4"/></properties>
  </object>
  <object id="4" x="16" y="32"><polyline points="0,0 0,64"/></object>
  <object id="5" type="Walker" x="112" y="16"><polyline points="0,0 16,0 16,32"/></object>
  <object id="6" name="start" x="0" y="96" width="16" height="16"><properties><property name="facing" value="North"/></properties></object>
  <object id="7" type="Torch" x="1" y="1"><point/></object>
 </objectgroup>
</map>"#;

const RULES: &str = r#"{"Guard": Agent(kind: "guard"), "Walker": Agent(kind: "walker"), "start": Agent(kind: "hero"), "Door": Region(is: Door)}"#;

fn load(file: (&str, &str), options: &str) -> Result<Scenario, ScenarioError> {
    let text = format!("(level: File(path: {:?}, {options}), {KINDS})", file.0);
    Scenario::parse(&text, "s.ron", &|path: &str| (path == file.0).then_some(file.1), &registry())
}

#[test]
fn tiled_objects_give_places_names_facings_props_patrols_and_doors() {
    let scenario = load(("m.tmx", TMX), &format!("origin: (-5, -4), objects: {RULES}")).unwrap();
    let [ann, walker, hero] = &scenario.setup().agents[..] else { panic!("three agents") };
    assert_eq!(
        (ann.name.as_deref(), ann.at, ann.heading_deg),
        (Some("ann"), Vec2::new(-3.5, 3.0), Some(-90.0))
    );
    assert_eq!(tickscope::edit::to_json(&ann.props), json!({"health": 70, "rank": "12"}));
    assert_eq!(ann.overrides["monster.hunter"], json!({"patrol": [[-3.5, 2.0], [-3.5, -2.0]]}));
    assert_eq!((walker.name.as_deref(), walker.at), (Some("walker-1"), Vec2::new(2.5, 3.0)));
    assert_eq!(walker.overrides["rounds:script.waypoints"]["points"][2], json!([3.5, 1.0]));
    assert_eq!((hero.at, hero.heading_deg), (Vec2::new(-4.0, -2.5), Some(90.0)));
    let level = &scenario.setup().level;
    let gate = level.region("gate").unwrap();
    assert_eq!((gate.is, gate.shut, gate.barred.len()), (RegionKind::Door, true, 2));
    // The door is on the layer of walls, and must not become one.
    assert!(
        level.is_in_region("gate", Vec2::new(0.5, 0.0))
            && !level.grid().unwrap().is_wall((5, 4).into())
    );
    assert_eq!(
        scenario.objects().join("\n"),
        r#"region gate: Door at (0.5, 0), (is: Door, shut: true, barred: ["guard", "walker"]); ignored its "sound"
agent ann: Guard at (-3.5, 3), facing -90°, with a patrol of 2 points, props {"health":70,"rank":"12"}
agent walker-1: Walker at (2.5, 3), with a patrol of 3 points
agent start: start at (-4, -2.5), facing 90°
ignored: 1 with no class or name
ignored: 1 of "Torch", which `objects` does not name"#
    );
}

#[test]
fn tileds_shapes_are_taken_as_they_are_drawn_on_request() {
    let level = |options| {
        load(("m.tmx", TMX), &format!("{options} objects: {RULES}")).unwrap().into_setup().level
    };
    let (beside_slant, in_slant) = (Vec2::new(4.2, 6.1), Vec2::new(5.0, 6.5));
    assert!(level("").is_wall(beside_slant));
    let exact = level("polygons: true,");
    assert!(
        !exact.is_wall(beside_slant) && exact.is_wall(in_slant) && exact.region("gate").is_some()
    );
}

#[test]
fn a_rule_that_cannot_work_says_why() {
    let refusal =
        |rules: &str| load(("m.tmx", TMX), &format!("objects: {rules}")).unwrap_err().to_string();
    assert!(refusal(r#"{"guard": Agent(kind: "guard")}"#).contains("did you mean `Guard`"));
    assert!(refusal(r#"{"Guard": Agent(kind: "gard")}"#).contains("unknown kind `gard`"));
    assert!(refusal(r#"{"Torch": Region(is: Smoke)}"#).contains("is a point"));
    let misspelt = refusal(r#"{"Guard": Agent(kind: "guard", patrol: "monster.hunter/patrl")}"#);
    assert!(
        misspelt.contains("level/objects: ann, from the map") && misspelt.contains("`patrol`"),
        "{misspelt}"
    );
    let scenario = load(
        ("m.tmx", TMX),
        r#"objects: {"Walker": Agent(kind: "hero"), "Dog": Agent(kind: "hero")}"#,
    )
    .unwrap();
    let notes = scenario.notes().join("\n");
    assert!(
        notes.contains("no layer of `hero` takes the patrols")
            && notes.contains(r#"no object is a "Dog""#),
        "{notes}"
    );
}

#[test]
#[ignore = "needs the shared data"]
fn the_stealth_level_gives_its_four_guards_and_their_patrols_to_a_scenario_and_to_a_game() {
    let text = format!(
        r#"(ticks: 900, level: File(path: {:?}, objects: {{"Guard": Agent(kind: "guard"), "Door": Region(is: Door)}}), {KINDS})"#,
        shared("cases/stealth/level.ldtk")
    );
    let patrols = [
        [(23.5, 6.5), (21.5, 7.5)],
        [(19.5, 12.5), (18.5, 9.5)],
        [(24.5, 9.5), (26.5, 12.5)],
        [(13.5, 12.5), (9.5, 10.5)],
    ];
    let assert_walked = |paths: Vec<Vec<Vec2>>| {
        assert_eq!(paths.len(), 4);
        for (path, points) in paths.iter().zip(patrols) {
            assert!(
                points.iter().all(|&point| path.iter().any(|at| at.distance(point.into()) < 0.6)),
                "{points:?}"
            );
        }
    };
    let run = Run::text(&registry(), &text);
    assert_eq!(run.end().level.regions().len(), 4);
    assert_walked(run.end().agents.iter().map(|guard| run.path(&guard.name)).collect());

    let mut game = Game::new(&registry(), parse_kinds(&text, &registry()).unwrap()).unwrap();
    let starts = game.starts().to_vec();
    let mut paths: Vec<_> = starts.iter().map(|start| vec![start.at]).collect();
    for step in 0..900 {
        let mut frame = game.frame(1.0 / 60.0);
        for ((start, path), id) in starts.iter().zip(&paths).zip(0..) {
            frame.agent(id, &start.kind, path[step]).start(start);
        }
        for (path, intent) in paths.iter_mut().zip(frame.think().unwrap().decisions.intents()) {
            path.push(path[step] + intent.motion.velocity().unwrap_or_default() / 60.0);
        }
    }
    assert_walked(paths);
}
