//! What a game can tell the brain and read back: props, stimuli, parameters and suspension.

use tickscope::timeline::Timeline;
use tickscope::{
    AgentId, Game, GameAgent, Grid, IVec2, MoveStatus, Stimulus, Vec2, limits, registry,
};

const KINDS: &str = r#"(kinds: {
    "rover": (
        body: Disc(max_speed: 2, turn_rate_deg: 90),
        props: {"health": 100, "mood": "calm"},
        stack: [("script.waypoints", (points: [(0, 0), (50, 0)]))],
    ),
    "rock": (),
})"#;
const DT: f32 = 0.1;

fn game() -> Game {
    Game::new(&registry(), tickscope::scenario::parse_kinds(KINDS, &registry()).unwrap()).unwrap()
}

/// One frame with rover 1 at `x`, which comes back as the frame has it.
fn frame(
    game: &mut Game,
    x: f32,
    describe: impl FnOnce(&mut GameAgent),
) -> Result<tickscope::Agent, String> {
    let mut frame = game.frame(DT);
    describe(frame.agent(1, "rover", (x, 0.0)));
    frame.think().map(|tick| tick.frame.agents[0].clone()).map_err(|error| error.to_string())
}

fn next_point(game: &Game) -> usize {
    game.get("agents/rover-1/script.waypoints/state/next").unwrap()
}

#[test]
fn a_prop_stays_until_it_is_set_again_and_lies_over_the_kinds() {
    let mut game = game();
    frame(&mut game, 0.0, |it| _ = it.prop("health", 100).prop("HP", 0.3_f32)).unwrap();
    game.set("kinds/rover/props", serde_json::json!({"health": 5, "mood": "angry"})).unwrap();
    let props = frame(&mut game, 0.0, |_| ()).unwrap().props;
    assert_eq!(serde_json::to_string(&props).unwrap(), r#"{"HP":0.3,"health":100,"mood":"angry"}"#);
    assert_eq!(game.get::<f32>("kinds/rover/props/health"), Ok(5.0));
}

#[test]
fn a_bad_prop_refuses_the_frame_by_agent_and_key_and_changes_nothing() {
    let mut game = game();
    frame(&mut game, 0.0, |_| ()).unwrap();
    let long = "x".repeat(limits::PROP_TEXT_BYTES + 1);
    type Describe<'a> = &'a dyn Fn(&mut GameAgent);
    let cases: [(Describe<'_>, &str); 6] = [
        (&|it| _ = it.prop("health", f32::NAN), "`health` cannot be NaN"),
        (&|it| _ = it.prop("health", "full"), "`health` is a number, and cannot be text"),
        (&|it| _ = it.prop("mood", &*long), "`mood` is past the limit of 256 bytes"),
        (&|it| _ = it.prop("a/b", 1), "`a/b` needs a key"),
        (
            &|it| (0..63).for_each(|n| _ = it.prop(format!("p{n}"), n)),
            "`p61` is past the limit of 64",
        ),
        (&|it| _ = it.pace(f32::NAN), "pace must be finite"),
    ];
    for (describe, cause) in cases {
        let error = frame(&mut game, 0.0, |it| {
            describe(it.prop("fresh", true).set("script.waypoints/speed", 1))
        })
        .unwrap_err();
        assert!(error.contains("rover-1") && error.contains(cause), "{error}");
    }
    let error = game.set("agents/rover-1/props/health", f32::NAN).unwrap_err().to_string();
    assert!(error.contains("rover-1") && error.contains("`health` cannot be NaN"), "{error}");
    assert_eq!(frame(&mut game, 0.0, |_| ()).unwrap().props.iter().count(), 2);
    assert_eq!(game.get::<Option<f32>>("agents/rover-1/script.waypoints/speed"), Ok(None));
}

#[test]
fn an_agents_own_parameters_act_on_its_first_frame_and_a_bad_one_undoes_the_rest() {
    let mut game = game();
    let error = frame(&mut game, 1.0, |it| {
        it.set("script.waypoints/speed", 1).set("script.waypoints/sped", 1);
    });
    assert!(error.unwrap_err().contains("agents/rover-1/script.waypoints/sped: unknown field"));

    let mut first = game.frame(DT);
    assert!(first.agent(1, "rover", (1.0, 0.0)).is_new());
    first.agent(2, "rover", (1.0, 0.0)).set("script.waypoints/speed", 0.5);
    let tick = first.think().unwrap();
    let speeds: Vec<_> = tick.agents().map(|(_, it)| it.motion.velocity().unwrap().x).collect();
    assert_eq!(speeds, [-2.0, -0.5]);
}

#[test]
fn only_a_suspended_agent_outlasts_a_missed_frame_and_the_recording_knows_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.mcap");
    let mut game = game();
    game.record(&path).unwrap();
    let miss = |game: &mut Game| _ = game.frame(DT).think().unwrap();
    let start = |game: &mut Game| {
        frame(game, 0.0, |it| _ = it.prop("health", 7).set("script.waypoints/speed", 1)).unwrap();
        assert_eq!(next_point(game), 1);
    };
    let is_as_it_was = |game: &mut Game| {
        let mut is_new = false;
        frame(game, 5.0, |it| is_new = it.is_new()).unwrap();
        let speed = game.get::<Option<f32>>("agents/rover-1/script.waypoints/speed").unwrap();
        let health = game.get::<f32>("agents/rover-1/props/health").unwrap();
        let signs = [!is_new, next_point(game) == 1, speed.is_some(), health == 7.0];
        assert!(signs == [signs[0]; 4], "{signs:?}");
        signs[0]
    };
    assert!(game.suspend(1).is_err());

    start(&mut game);
    game.suspend(1).unwrap();
    // It may still be in a frame or two before it leaves.
    frame(&mut game, 0.0, |_| ()).unwrap();
    (0..3).for_each(|_| miss(&mut game));
    game.set("agents/rover-1/props/mood", "sleepy").unwrap();
    assert!(is_as_it_was(&mut game));
    assert_eq!(game.get::<String>("agents/rover-1/props/mood").unwrap(), "sleepy");

    miss(&mut game);
    assert!(!is_as_it_was(&mut game), "coming back ended the suspension");

    start(&mut game);
    game.suspend(1).unwrap();
    miss(&mut game);
    game.forget(1);
    assert!(!is_as_it_was(&mut game));

    start(&mut game);
    game.suspend(1).unwrap();
    miss(&mut game);
    let mut reused = game.frame(DT);
    assert!(reused.agent(1, "rock", (0.0, 0.0)).is_new());
    reused.think().unwrap();
    assert!(!is_as_it_was(&mut game), "its id went to another kind");

    game.stop_recording().unwrap();
    assert_eq!(Timeline::open(&registry(), path).unwrap().check_reproduction().unwrap(), None);
}

#[test]
fn a_heading_that_the_game_leaves_out_follows_the_facing_at_the_turn_rate() {
    let mut game = game();
    let mut heading = |x| frame(&mut game, x, |it| _ = it.face(3.0)).unwrap().heading.to_degrees();
    assert_eq!([1.0, 0.9, 0.8, 0.7].map(|x| heading(x).round()), [0.0, 9.0, 18.0, 27.0]);
}

#[test]
fn the_move_status_goes_by_where_the_game_put_the_agent() {
    let mut game = game();
    let statuses = [4.0, 3.8, 3.8, 3.8].map(|x| frame(&mut game, x, |_| ()).unwrap().move_status);
    assert!(
        matches!(
            statuses,
            [
                None,
                Some(MoveStatus::OnItsWay { to_go: 3.79..3.81 }),
                Some(MoveStatus::HeldUp { .. }),
                Some(MoveStatus::HeldUp { .. })
            ]
        ),
        "{statuses:?}"
    );
}

#[test]
fn a_games_stimulus_is_in_one_frame_and_has_limits() {
    let mut game = game();
    let mut emit = |stimuli: Vec<Stimulus>| {
        let mut frame = game.frame(DT);
        stimuli.into_iter().for_each(|stimulus| frame.emit(stimulus));
        frame.think().map(|tick| tick.frame.stimuli.len()).map_err(|error| error.to_string())
    };
    let stone = Stimulus::new("stone", (1.0, 2.0), 3.0).by(AgentId(9));
    assert_eq!(emit(vec![stone.clone(); limits::STIMULI]), Ok(limits::STIMULI));
    assert_eq!(emit(Vec::new()), Ok(0));
    assert!(emit(vec![stone; limits::STIMULI + 1]).unwrap_err().contains("limit of 4096"));
    assert!(
        emit(vec![Stimulus::new("stone", Vec2::ZERO, f32::NAN)]).unwrap_err().contains("range")
    );
}

#[test]
fn a_route_is_whole_however_many_corners_it_has() {
    let mut game = game();
    let is_wall = |tile: IVec2| tile.x % 2 == 1 && tile.y != if tile.x % 4 == 1 { 4 } else { 0 };
    game.set_level(
        Grid::from_fn(IVec2::new(201, 5), 1.0, |tile| u8::from(!is_wall(tile))).unwrap(),
    );
    let (from, to) = (Vec2::new(0.5, 0.5), Vec2::new(200.5, 0.5));
    let route = game.route(from, to, 0.4).unwrap();
    assert!(route.arrives && route.points[0] == from && route.points.last() == Some(&to));
    assert!(route.points.windows(2).all(|leg| game.in_sight(leg[0], leg[1])));
    assert!((450.0..600.0).contains(&route.length()), "{}", route.length());
    assert!(!game.in_sight(from, to) && !game.route(from, to, 0.6).unwrap().arrives);
    assert!(game.route(from, Vec2::NAN, 0.4).is_err());
}
