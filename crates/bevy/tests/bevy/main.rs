//! The plugin in a real `App` with no window, judged by where its entities went.

#[path = "../../examples/ghoul.rs"]
mod ghoul;

use bevy_app::prelude::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use tickscope::timeline::Timeline;
use tickscope::{FlightRecorder, Game, Prop, Watch};
use tickscope_bevy::{Acted, Agent, Ai, Intent, Mover, Noticed, Refused, TickscopePlugin};

const KINDS: &str = r#"(
    level: Rows(rows: ["..........", "..........", "....#.....", "....#....."]),
    kinds: {
        "hero": (body: Disc(radius: 0.3), props: {"health": 100}),
        "walker": (body: Disc(radius: 0.3, max_speed: 2), stack: [("pathing.follow", ())]),
        "sentry": (body: Disc(radius: 0.3, max_speed: 2), stack: [("script.waypoints", (points: [(1, 3), (9, 3), (9, 1)]))]),
        "ghoul": (body: Disc(radius: 0.3), stack: [
            ("monster.hunter", (notices: ["hero"], hears: ["stone"], attack: "bite", wander: 0)), ("pathing.follow", ()),
        ]),
    },
)"#;

/// Every message of one type.
#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    let hear = |mut reader: MessageReader<M>, mut heard: ResMut<Heard<M>>| {
        heard.0.extend(reader.read().cloned())
    };
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(FixedUpdate, hear);
}

fn heard<M: Message + Clone>(app: &App) -> Vec<M> {
    app.world().resource::<Heard<M>>().0.clone()
}

fn plugin() -> TickscopePlugin {
    let registry = tickscope::registry();
    TickscopePlugin::new(
        Game::new(&registry, tickscope::scenario::parse_kinds(KINDS, &registry).unwrap()).unwrap(),
    )
}

fn app(plugin: TickscopePlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, plugin)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    listen::<Acted>(&mut app);
    listen::<Refused>(&mut app);
    listen::<Noticed>(&mut app);
    app.update();
    app
}

fn spawn(app: &mut App, at: (f32, f32, f32), more: impl Bundle) -> Entity {
    app.world_mut().spawn((Transform::from_translation(at.into()), more)).id()
}

/// Gives where the entity was after each step.
fn play(app: &mut App, steps: usize, entity: Entity) -> Vec<Vec3> {
    let step = |_| {
        app.update();
        app.world().get::<Transform>(entity).unwrap().translation
    };
    (0..steps).map(step).collect()
}

fn ai(app: &mut App) -> Mut<'_, Ai> {
    app.world_mut().resource_mut::<Ai>()
}

#[test]
fn the_examples_ghoul_bites_and_the_readme_shows_its_lines() {
    let mut app = ghoul::app().unwrap();
    assert!((0..2000).any(|_| {
        app.update();
        app.should_exit().is_some()
    }));
    let (readme, example) =
        (include_str!("../../../../README.md"), include_str!("../../examples/ghoul.rs"));
    let shown = readme.split("```rust,ignore\n").nth(1).unwrap().split("```").next().unwrap();
    let lines = Vec::from_iter(shown.lines().map(str::trim).filter(|line| !line.is_empty()));
    assert!(lines.len() <= 15 && lines.iter().all(|line| example.contains(line)), "{lines:#?}");
    let words = ["tickscope", "Tickscope", "Agent", "Acted", "Mover"];
    let ours = example
        .lines()
        .filter(|line| !line.starts_with("//") && words.iter().any(|it| line.contains(it)));
    ours.for_each(|line| assert!(lines.contains(&line.trim()), "{line}"));
}

#[test]
fn a_mover_walks_round_the_wall_in_3d_and_in_2d_and_keeps_its_height() {
    for (plugin, from, to, forward) in [
        (plugin(), (1.0, 7.0, -0.5), Vec3::new(8.0, 7.0, -0.5), Vec3::NEG_Z),
        (plugin().in_2d(32.0), (32.0, 16.0, 7.0), Vec3::new(256.0, 16.0, 7.0), Vec3::X),
    ] {
        let mut app = app(plugin);
        let walker = spawn(&mut app, from, (Agent::new("walker").with_goal(to), Mover::TURNING));
        let mut path = play(&mut app, 40, walker);
        let facing = app.world().get::<Transform>(walker).unwrap().rotation * forward;
        assert!(facing.dot((path[39] - path[38]).normalize()) > 0.999);
        path.extend(play(&mut app, 360, walker));
        let space = ai(&mut app).space();
        assert!(space.to_plane(path[399] - to).length() < 0.05 && (path[399] - to).length() < 2.0);
        assert!(
            path.iter()
                .all(|&at| ai(&mut app).level().nearest_wall(space.to_plane(at), 0.29).is_none())
        );
        assert!(path.iter().any(|&at| space.to_plane(at).y > 2.29));
    }
}

#[test]
fn nothing_moves_without_a_mover_and_a_game_moves_by_the_intent() {
    let mut app = app(plugin());
    let goal = Vec3::new(8.0, 0.0, -0.5);
    let walker = spawn(&mut app, (1.0, 0.0, -0.5), Agent::new("walker").with_goal(goal));
    assert_eq!(play(&mut app, 30, walker)[29], Vec3::new(1.0, 0.0, -0.5));
    assert!((app.world().get::<Intent>(walker).unwrap().velocity.length() - 2.0).abs() < 1e-3);

    app.add_systems(
        FixedUpdate,
        |time: Res<Time>, mut agents: Query<(&Intent, &mut Transform)>| {
            agents
                .iter_mut()
                .for_each(|(intent, mut it)| it.translation += intent.velocity * time.delta_secs());
        },
    );
    let path = play(&mut app, 60, walker);
    app.world_mut().entity_mut(walker).remove::<Agent>();
    assert_eq!(play(&mut app, 5, walker)[4], path[59], "it is no agent, and stops");
    app.world_mut().entity_mut(walker).insert(Agent::new("walker").with_goal(goal));
    assert!(play(&mut app, 400, walker)[399].distance(goal) < 0.05);
}

#[test]
fn a_child_is_sensed_and_moved_in_the_worlds_axes() {
    let mut app = app(plugin());
    let turned = Transform::from_xyz(2.0, 0.0, -3.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let (parent, goal) = (app.world_mut().spawn(turned).id(), Vec3::new(8.0, 0.0, -1.0));
    let child = spawn(
        &mut app,
        (0.0, 0.0, 0.0),
        (Agent::new("walker").with_goal(goal), Mover::UPRIGHT, ChildOf(parent)),
    );
    assert!(turned.transform_point(play(&mut app, 300, child)[299]).distance(goal) < 0.05);
    assert_eq!(app.world().get::<Transform>(child).unwrap().rotation, Quat::IDENTITY);
}

#[test]
fn actions_arrive_as_messages_until_the_target_is_despawned() {
    let mut app = app(plugin());
    let ghoul =
        spawn(&mut app, (1.0, 0.0, -3.0), (Agent::new("ghoul"), Mover::UPRIGHT, Name::new("A/B")));
    let hero = spawn(&mut app, (9.5, 0.0, -0.5), (Agent::new("hero"), Name::new("A/B")));
    ai(&mut app).emit("stone", Vec3::new(8.0, 0.0, -1.5), 20.0, Some(hero));
    app.world_mut().get_mut::<Agent>(hero).unwrap().set_prop("health", 60);
    play(&mut app, 400, ghoul);
    let bites = heard::<Acted>(&app);
    assert!(
        !bites.is_empty()
            && bites.iter().all(|it| (it.agent, it.name, it.target) == (ghoul, "bite", Some(hero)))
    );
    assert_eq!(app.world().get::<Intent>(ghoul).unwrap().target, Some(hero));
    assert_eq!(app.world().get::<Agent>(hero).unwrap().prop("health"), Some(&Prop::from(60)));
    let names = Vec::from_iter(
        ai(&mut app).last_tick().unwrap().frame.agents.iter().map(|it| it.name.to_string()),
    );
    assert_eq!(names, ["A-B", "A-B-2"]);

    app.world_mut().despawn(hero);
    play(&mut app, 200, ghoul);
    assert_eq!((heard::<Acted>(&app).len(), ai(&mut app).id(hero)), (bites.len(), None));
    assert_eq!(heard::<Refused>(&app), []);
}

#[test]
fn a_disabled_entity_goes_on_where_it_left_off() {
    let round = |pauses: bool| {
        let mut app = app(plugin());
        let sentry = spawn(&mut app, (1.0, 0.0, -3.0), (Agent::new("sentry"), Mover::TURNING));
        play(&mut app, 280, sentry);
        if pauses {
            app.world_mut().entity_mut(sentry).insert(Disabled);
            play(&mut app, 20, sentry);
            assert!(ai(&mut app).last_tick().unwrap().frame.agents.is_empty());
            app.world_mut().entity_mut(sentry).remove::<Disabled>();
        }
        play(&mut app, 30, sentry)
    };
    assert_eq!(round(true), round(false));
}

#[test]
fn one_entitys_mistake_is_told_once_and_stops_nobody() {
    let mut app = app(plugin());
    let lost = spawn(&mut app, (1.0, 0.0, -1.0), Agent::new("gohul"));
    let mut agent = Agent::new("sentry")
        .with("script.waypoints/ponts", [(1.0, 1.0)])
        .with("script.waypoints/points", [(2.0, 1.0)]);
    agent.set_prop("mood", f64::NAN);
    let sentry = spawn(&mut app, (1.0, 0.0, -3.0), (agent, Mover::TURNING));
    ai(&mut app).emit("", Vec3::ZERO, 1.0, None);
    assert!(play(&mut app, 200, sentry)[199].distance(Vec3::new(2.0, 0.0, -1.0)) < 0.4);
    let refused = heard::<Refused>(&app);
    assert_eq!(
        Vec::from_iter(refused.iter().map(|it| it.agent)),
        [Some(lost), None, Some(sentry), Some(sentry)]
    );
    assert!(
        refused[0].error.to_string().contains("`ghoul`")
            && refused[3].error.to_string().contains("`points`")
    );
}

#[test]
fn gizmos_come_as_lines_in_the_games_units() {
    let mut app = app(plugin().in_2d(10.0));
    let walker = spawn(
        &mut app,
        (10.0, 5.0, 3.0),
        Agent::new("walker").with_goal(Vec3::new(80.0, 5.0, 0.0)),
    );
    app.update();
    assert_eq!(ai(&mut app).gizmo_lines().count(), 0);
    ai(&mut app).set_watch(Watch::ALL);
    app.update();
    let lines = Vec::from_iter(ai(&mut app).gizmo_lines());
    assert!(lines.iter().all(|line| line.agent == Some(walker) && line.from.z == 0.0));
    assert!(lines.iter().any(|line| line.to.distance(Vec3::new(80.0, 5.0, 0.0)) < 0.1));
}

#[test]
fn its_flight_recorder_gives_a_moment_that_restages() {
    let (mut app, folder) = (app(plugin()), tempfile::tempdir().unwrap());
    let path = folder.path().join("flight.mcap");
    ai(&mut app).start_flight_recorder(FlightRecorder::new(2.0)).unwrap();
    let walker = spawn(
        &mut app,
        (1.0, 0.0, -0.5),
        (Agent::new("walker").with_goal(Vec3::new(9.0, 0.0, -0.5)), Mover::TURNING),
    );
    play(&mut app, 250, walker);
    ai(&mut app).save_flight(&path);
    ai(&mut app).wait_for_files();
    app.update();
    assert_eq!(heard::<Noticed>(&app), [Noticed(tickscope::Notice::Saved(path.clone()))]);
    let restaging = Timeline::open(&tickscope::registry(), path)
        .unwrap()
        .restage(125, &Default::default())
        .unwrap();
    assert!(
        restaging.setup.tick_rate == 64.0 && restaging.drift[1] < 0.05,
        "{:?}",
        restaging.drift
    );
}
