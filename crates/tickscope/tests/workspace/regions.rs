//! Doors, windows, smoke, obstacles and zones, on tiles and polygons alike.

use tickscope::scenario::{Folder, Scenario, parse_kinds};
use tickscope::timeline::Recording;
use tickscope::{Game, Region, RegionKind, Vec2, registry};
use tickscope_testkit::Run;

/// Two rooms, 9 m by 9 m. A wall from x = 9 to 10 has a gap at each end of it.
const LEVELS: [&str; 4] = [
    r#"Rows(rows: ["...................", ".........#.........", ".........#.........", ".........#.........", ".........#.........",
        ".........#.........", ".........#.........", "...................", ".........#........."]), regions: {"#,
    "Polygons(floors: [[(0, 0), (19, 0), (19, 9), (0, 9)]], walls: [[(9, 0), (10, 0), (10, 1), (9, 1)], [(9, 2), (10, 2), (10, 8), (9, 8)]]), regions: {",
    r#"Open(size: (19, 9)), regions: {"a": (is: Obstacle, polygon: [(9, 0), (10, 0), (10, 1), (9, 1)]), "b": (is: Obstacle, polygon: [(9, 2), (10, 2), (10, 8), (9, 8)]),"#,
    r#"Plane, regions: {"a": (is: Obstacle, polygon: [(9, -90), (10, -90), (10, 1), (9, 1)]), "b": (is: Obstacle, polygon: [(9, 2), (10, 2), (10, 8), (9, 8)]),
        "c": (is: Obstacle, polygon: [(9, 9), (10, 9), (10, 90), (9, 90)]),"#,
];
const SOUTH_GAP: &str = "polygon: [(9, 1), (10, 1), (10, 2), (9, 2)]";
const PHYSICS: [&str; 3] = ["Kinematic", "Rapier2d", "Rapier3d"];
const WALKERS: &str = r#"
    "guard": (body: Disc(radius: 0.35, max_speed: 3, max_accel: 20), stack: [("pathing.follow", ()), ("steering.avoid", ())]),
    "cat": (body: Disc(radius: 0.2, max_speed: 3, max_accel: 20), stack: [("pathing.follow", ()), ("steering.avoid", ())]),"#;
const CROSSER: &str = r#"(name: "ann", kind: "guard", at: (3, 1.5), goal: (16, 1.5))"#;

fn text(level: &str, regions: &str, kinds: &str, rest: &str) -> String {
    format!(
        "(tick_rate: 30, ticks: 450, level: {level} {regions}}}, kinds: {{{WALKERS} {kinds}}}, {rest})"
    )
}

fn on_each_level(regions: &str, kinds: &str, rest: &str, check: impl Fn(&Run)) {
    for level in LEVELS {
        println!("{level}");
        check(&Run::text(&registry(), &text(level, regions, kinds, rest)));
    }
}

/// The y at which it last went from one room to the other, having got to its goal.
fn gap_taken(run: &Run, name: &str) -> f32 {
    let agent = run.agent(name);
    assert!(agent.goal.unwrap().distance(agent.at()) < 0.1, "{name} is at {}", agent.at());
    run.path(name).windows(2).rfind(|step| (step[0].x < 9.5) != (step[1].x < 9.5)).unwrap()[0].y
}

fn replans(run: &Run, name: &str) -> usize {
    let id = run.agent(name).id;
    let events = run.ticks().iter().flat_map(|tick| &tick.decisions.events);
    events
        .filter(|it| it.source == tickscope::Source::Agent(id) && it.what.starts_with("replanned"))
        .count()
}

#[test]
fn a_door_that_shuts_sends_only_those_who_would_pass_it_the_long_way_round() {
    let agents = r#"agents: [(name: "ann", kind: "guard", at: (3, 3), goal: (16, 3)), (name: "bo", kind: "guard", at: (15, 7), goal: (2, 7))],
        commands: [(tick: 20, set: "regions/gate/shut", to: true)]"#;
    on_each_level(&format!(r#""gate": (is: Door, {SOUTH_GAP})"#), "", agents, |run| {
        assert!(gap_taken(run, "ann") > 8.0);
        assert_eq!((replans(run, "ann"), replans(run, "bo")), (1, 0));
        assert!(run.faults().is_empty(), "{:?}", run.faults());
    });
}

#[test]
fn a_door_that_opens_is_taken_by_one_who_was_going_round_or_waiting() {
    let rest = format!(
        r#"agents: [{CROSSER}], commands: [(tick: 20, set: "regions/gate/shut", to: false)]"#
    );
    let gate = format!(r#""gate": (is: Door, shut: true, {SOUTH_GAP})"#);
    on_each_level(&gate, "", &rest, |run| assert!(gap_taken(run, "ann") < 2.0));
    let both = format!(r#"{gate}, "north": (is: Door, shut: true, polygon: [(9.5, 8), (9.5, 9)])"#);
    on_each_level(&both, "", &rest.replace("tick: 20", "tick: 120"), |run| {
        assert!(gap_taken(run, "ann") < 2.0 && run.path("ann")[120].x < 9.0);
    });
}

#[test]
fn a_barred_door_stops_one_kind_in_every_physics_and_lets_the_others_by() {
    let gate = format!(r#""gate": (is: Door, barred: ["guard", "ram"], {SOUTH_GAP})"#);
    let ram = r#""ram": (body: Disc(radius: 0.3, max_speed: 9), stack: [("script.waypoints", (points: [(16, 1.5)]))])"#;
    for physics in PHYSICS {
        let cat = r#"(name: "tom", kind: "cat", at: (5, 1.5), goal: (17, 1.5))"#;
        on_each_level(
            &gate,
            ram,
            &format!("physics: {physics}, agents: [{CROSSER}, {cat}]"),
            |run| {
                assert!(gap_taken(run, "ann") > 8.0 && gap_taken(run, "tom") < 2.0);
            },
        );
        let rest =
            format!(r#"physics: {physics}, agents: [(name: "ram", kind: "ram", at: (3, 1.5))]"#);
        on_each_level(&gate, ram, &rest, |run| {
            assert!((run.agent("ram").at().x - 8.7).abs() < 0.02)
        });
    }
}

#[test]
fn a_region_costs_more_to_the_kinds_that_it_names() {
    let mud = r#""mud": (costs: {"guard": 9}, polygon: [(7, 0), (12, 0), (12, 3), (7, 3)])"#;
    let agents = format!(
        r#"agents: [{CROSSER}, (name: "tom", kind: "cat", at: (5, 1.5), goal: (17, 1.5))]"#
    );
    on_each_level(mud, "", &agents, |run| {
        assert!(gap_taken(run, "ann") > 8.0 && gap_taken(run, "tom") < 2.0);
    });
}

#[test]
fn a_window_stops_walking_and_smoke_stops_sight() {
    let watcher = r#""watcher": (body: Disc(radius: 0.3), stack: [("tactics.see", (kinds: ["guard"], radius: 20, view_deg: 360, notice: 0))])"#;
    let agents = format!(r#"agents: [{CROSSER}, (name: "eye", kind: "watcher", at: (18, 1.5))]"#);
    for (is, sees, walks) in [
        ("Window", true, false),
        ("Smoke", false, true),
        ("Obstacle", false, false),
        ("Zone", true, true),
    ] {
        on_each_level(&format!(r#""gap": (is: {is}, {SOUTH_GAP})"#), watcher, &agents, |run| {
            assert_eq!(run.history("eye")[1].1.target.is_some(), sees, "{is}");
            assert_eq!(gap_taken(run, "ann") < 2.0, walks, "{is}");
        });
    }
}

#[test]
fn a_body_squeezes_by_an_obstacle_that_covers_part_of_a_tile() {
    let posts = r#""post": (is: Obstacle, polygon: [(9.4, 1), (9.6, 1), (9.5, 1.2)]), "north": (is: Window, polygon: [(9.5, 8), (9.5, 9)])"#;
    on_each_level(posts, "", &format!("agents: [{CROSSER}]"), |run| {
        assert!(gap_taken(run, "ann") < 2.0)
    });
}

#[test]
fn a_door_that_shuts_on_a_body_puts_it_on_the_floor_beside() {
    for physics in PHYSICS {
        let rest = format!(
            r#"physics: {physics}, agents: [(name: "ann", kind: "guard", at: (9.3, 1.5))], commands: [(tick: 5, set: "regions/gate/shut", to: true)]"#
        );
        on_each_level(&format!(r#""gate": (is: Door, {SOUTH_GAP})"#), "", &rest, |run| {
            assert!(
                run.agent("ann").at().distance(Vec2::new(8.65, 1.5)) < 0.05,
                "{}",
                run.agent("ann").at()
            );
        });
    }
}

#[test]
fn queries_and_conditions_ask_who_is_inside_and_what_is_shut() {
    let regions = format!(
        r#""gate": (is: Door, {SOUTH_GAP}), "hall": (polygon: [(12, 0), (19, 0), (19, 9), (12, 9)])"#
    );
    let shy = r#""shy": (body: Disc(radius: 0.3), stack: [("decide.select", (options: [(name: "stop", when: "inside(agent, 'hall') && !shut('gate')", stack: [("tactics.stand", ())]), (name: "go")])), ("pathing.follow", ())])"#;
    let rest = r#"agents: [(name: "sam", kind: "shy", at: (3, 1.5), goal: (18, 1.5))], expect: [Eventually("inside('sam', 'hall')"), Never("inside(agent, 'hall') && agent.pos.x > 13"), Never("shut('gate')")]"#;
    on_each_level(&regions, shy, rest, Run::assert_expectations);
    let misspelt = text(LEVELS[1], &regions, &shy.replace("'hall'", "'hal'"), rest);
    let error = Scenario::parse(&misspelt, "s.ron", &Folder::default(), &registry()).unwrap_err();
    assert!(error.message().contains("unknown region `hal`"), "{error}");
}

#[test]
fn a_region_that_makes_no_sense_is_refused_with_its_place() {
    for (region, cause) in [
        (format!("(shut: true, {SOUTH_GAP})"), "only a door can be shut"),
        (format!(r#"(barred: ["gaurd"], {SOUTH_GAP})"#), "did you mean `guard`"),
        (format!("(cost: 0, {SOUTH_GAP})"), "from 1 to 100"),
        ("(polygon: [(1, 1)])".into(), "at least 2 corners"),
        ("(polygon: [(1, 1), (1, 1), (1, 1)])".into(), "all at one place"),
        ("(polygon: [(1, 1), (1e9, 1), (1, 2)])".into(), "within ±1000000"),
    ] {
        let text = text(LEVELS[1], &format!(r#""gate": {region}"#), "", "agents: []");
        let error = Scenario::parse(&text, "s.ron", &Folder::default(), &registry())
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause) && error.contains("gate"), "{error}");
    }
}

#[test]
fn a_game_shuts_doors_and_moves_obstacles_and_its_recording_has_them() {
    let (folder, from, to) = (tempfile::tempdir().unwrap(), (3.0, 1.5), (16.0, 1.5));
    for level in LEVELS {
        let kinds =
            text(level, &format!(r#""gate": (is: Door, barred: ["guard"], {SOUTH_GAP})"#), "", "");
        let mut game = Game::new(&registry(), parse_kinds(&kinds, &registry()).unwrap()).unwrap();
        game.record(folder.path().join("game.mcap")).unwrap();
        let mut levels = Vec::new();
        let mut length = |game: &mut Game, kind| {
            levels.push(game.frame(0.1).think().unwrap().frame.level.clone());
            Some(game.route_for(kind, from, to).unwrap())
                .filter(|it| it.arrives && it.length() < 90.0)
                .map(|it| it.length().round())
        };
        assert_eq!(
            (length(&mut game, "cat"), length(&mut game, "guard")),
            (Some(13.0), Some(19.0))
        );
        game.set("regions/gate/shut", true).unwrap();
        assert!(game.get::<bool>("regions/gate/shut").unwrap() && !game.in_sight(from, to));
        assert_eq!(length(&mut game, "cat"), Some(19.0));
        game.set_region(
            "cart",
            Region::new(RegionKind::Obstacle, [(8.0, 7.0), (11.0, 8.0), (9.5, 9.5)]),
        )
        .unwrap();
        assert_eq!(length(&mut game, "cat"), None);
        game.set_region("cart", None).unwrap();
        game.set_region("gate", None).unwrap();
        assert_eq!(length(&mut game, "guard"), Some(13.0));
        assert!(game.set_region("cart", None).unwrap_err().message().contains("unknown region"));
        game.stop_recording().unwrap();
        let recording = Recording::open(folder.path().join("game.mcap")).unwrap();
        let ticks =
            recording.current().history.ticks().map(|tick| tick.unwrap().frame.level.clone());
        assert_eq!(Vec::from_iter(ticks), levels);
    }
}

#[test]
fn smoke_is_cover_on_any_level() {
    let hider = r#""hider": (body: Disc(radius: 0.3), stack: [("steering.hide", ())])"#;
    let smoke = r#""smoke": (is: Smoke, polygon: [(13, 3), (16, 3), (16, 6), (13, 6)])"#;
    let agents = r#"agents: [(name: "cat", kind: "cat", at: (18, 8)), (name: "mouse", kind: "hider", at: (17, 4), target: "cat")]"#;
    for level in LEVELS.into_iter().chain(["Open(size: (19, 9)), regions: {"]) {
        let run = Run::text(&registry(), &text(level, smoke, hider, agents));
        assert!(run.end().level.is_in_region("smoke", run.agent("mouse").at()), "{level}");
    }
}

#[test]
fn a_change_far_off_leaves_a_car_by_a_wall_where_it_is() {
    let rest = r#"physics: Rapier3d, agents: [(name: "car", kind: "car", at: (15, 1.05))], commands: [(tick: 9, set: "regions/gate/shut", to: true)]"#;
    let text = text(
        LEVELS[1],
        &format!(r#""gate": (is: Door, {SOUTH_GAP})"#),
        r#""car": (body: Car())"#,
        rest,
    );
    assert!((Run::text(&registry(), &text).agent("car").at().y - 1.05).abs() < 0.05);
}

#[test]
fn a_thin_door_elsewhere_does_not_make_a_route_forget_the_costs_of_tiles() {
    let level =
        r#"Rows(rows: ["...........", "...99999...", "...99999...", "...99999..."]), regions: {"#;
    let door = r#""door": (is: Door, shut: true, polygon: [(10.5, 3), (10.5, 4)])"#;
    let run = Run::text(
        &registry(),
        &text(
            level,
            door,
            "",
            r#"agents: [(name: "ann", kind: "guard", at: (1, 1), goal: (10, 0.1))]"#,
        ),
    );
    assert!(run.path("ann").iter().any(|at| at.y > 3.0) && run.agent("ann").at().x > 9.9);
}

#[test]
fn on_endless_ground_a_thin_door_is_gone_round_however_far_the_goal_is() {
    let door = r#""door": (is: Door, shut: true, polygon: [(5.1, -3), (5.1, 3)])"#;
    let agents = r#"agents: [(name: "ann", kind: "guard", at: (0, 0), goal: (200000, 0))]"#;
    assert!(
        Run::text(&registry(), &text("Plane, regions: {", door, "", agents)).agent("ann").at().x
            > 30.0
    );
}
