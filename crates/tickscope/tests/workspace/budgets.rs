//! Work that is spread over ticks or done less often, and scenes that would be too much work.

use tickscope::timeline::{Mover, Provenance, Recorder, Timeline};
use tickscope::{
    AgentSpec, Command, Grid, IVec2, Level, MoveStatus, Rng, Scheduled, Setup, Vec2, Watch, World,
    registry,
};
use tickscope_testkit::{Run, assert_deterministic, setup};

const WALK: &str = r#"("pathing.follow", ()), ("steering.avoid", ())"#;

/// Rooms of 10 by 10 tiles, with a door in each wall, and 80 walkers that cross them.
fn rooms(stack: &str, goals: usize) -> Setup {
    let door = |room: IVec2, side: u64| {
        1 + Rng::new(side, "doors").keyed(room.x as u64).keyed(room.y as u64).below(7) as i32
    };
    let is_floor = |tile: IVec2| match ((tile % 10).to_array(), tile / 10) {
        ([0, y], room) => (0..2).contains(&(y - door(room, 0))),
        ([x, 0], room) => (0..2).contains(&(x - door(room, 1))),
        _ => true,
    };
    let level =
        Level::from(Grid::from_fn(IVec2::splat(130), 1.0, |tile| is_floor(tile).into()).unwrap());
    let kinds = format!(
        r#"(ticks: 90, tick_rate: 30, kinds: {{"player": (), "walker": (body: Disc(radius: 0.4, max_speed: 4, max_accel: 20), stack: [{stack}])}}, agents: [])"#
    );
    let mut setup = setup(&registry(), &kinds).with_level(level);
    let place = |index: usize| Vec2::new((index % 13) as f32, (index / 13) as f32) * 10.0 + 5.5;
    setup.agents.extend(
        (0..80).map(|index| {
            AgentSpec::new("walker", place(index)).with_goal(place(168 - index % goals))
        }),
    );
    setup
}

fn waiting(tick: &tickscope::Tick) -> usize {
    let waits = |&index: &usize| {
        tick.decisions.notes(index).iter().any(|it| it.why == "waiting for its turn to search")
    };
    (0..tick.frame.agents.len()).filter(waits).count()
}

fn dig(setup: &mut Setup, every: usize) {
    let paint = |tick: u64| Scheduled {
        tick,
        command: Command::Paint { tiles: vec![IVec2::new(128, 3)], cost: 2 + (tick % 7) as u8 },
    };
    setup.commands.extend((1..setup.ticks).step_by(every).map(paint));
}

fn assert_all_arrive(setup: Setup, within: f32) -> Run {
    let run = Run::new(&registry(), setup.with_ticks(30 * 75));
    for agent in run.end().agents.iter().filter(|it| it.goal.is_some()) {
        assert!(
            agent.at().distance(agent.goal.unwrap()) < within,
            "{} is at {}",
            agent.name,
            agent.at()
        );
    }
    run
}

#[test]
fn walkers_wait_their_turn_say_so_and_all_arrive() {
    for (goals, within) in [(80, 0.5), (2, 6.5)] {
        let run = assert_all_arrive(rooms(WALK, goals), within);
        let counts = Vec::from_iter(run.ticks()[..30].iter().map(waiting));
        assert!(counts[0] > 70 && counts[1] > 0 && counts[29] == 0, "{counts:?}");
        assert_eq!(
            run.reasons("walker-40", "pathing.follow").contains(&"following a shared flow field"),
            goals == 2
        );
    }
}

#[test]
fn a_search_that_takes_many_ticks_ends_though_the_level_changes_on_each() {
    let mut setup = rooms(r#"("pathing.follow", (tiles_per_tick: 300, longest_wait: 10))"#, 80);
    setup.agents.truncate(1);
    dig(&mut setup, 1);
    let run = Run::new(&registry(), setup);
    assert!(run.ticks().iter().position(|tick| waiting(tick) == 0).is_some_and(|tick| tick > 5));
}

#[test]
fn a_hunter_does_not_give_up_a_walk_while_it_waits_for_its_route() {
    let stack = r#"("monster.hunter", (patrol: [(95.5, 95.5), (5.5, 5.5)])),
        ("pathing.follow", (tiles_per_tick: 1)), ("steering.avoid", ())"#;
    let mut setup = rooms(stack, 80).with_ticks(30 * 20);
    setup.agents.truncate(1);
    let run = Run::new(&registry(), setup);
    let awaits = |tick: &&tickscope::Tick| {
        matches!(tick.frame.agents[0].move_status, Some(MoveStatus::AwaitingRoute { .. }))
    };
    assert!(run.ticks().iter().filter(awaits).count() > 60);
    assert!(run.end().agents[0].at().length() > 30.0, "{}", run.end().agents[0].at());
}

#[test]
fn a_search_under_way_survives_a_rewind_and_a_checkpoint() {
    for goals in [80, 2] {
        let mut setup =
            rooms(r#"("pathing.follow", (tiles_per_tick: 1500, longest_wait: 10))"#, goals)
                .with_ticks(240);
        dig(&mut setup, 70);
        assert_deterministic(&registry(), &setup);

        let (folder, mut world) =
            (tempfile::tempdir().unwrap(), World::new(&registry(), setup.clone()).unwrap());
        let path = folder.path().join("run.mcap");
        let mut recorder = Recorder::create(&path, &setup, Mover::World).unwrap();
        for _ in 0..setup.ticks {
            recorder.push(world.step(&Watch::NONE)).unwrap();
            recorder.offer_checkpoint(world.brain(), world.setup());
        }
        recorder.finish().unwrap();
        let mut timeline = Timeline::open(&registry(), path).unwrap();
        let late = timeline.detail(239, &Watch::ALL).unwrap();
        assert_eq!(late.decisions.details.len(), 80);
        assert_eq!(timeline.explain(200, "walker-80").unwrap().provenance, Provenance::Rederived);
    }
}

/// What recording costs in time follows from how much is traced and packed.
#[test]
fn watched_hunters_take_few_bytes_in_a_recording() {
    let mut setup = rooms(&format!(r#"("monster.hunter", (notices: ["player"])), {WALK}"#), 80)
        .with_tick_rate(60.0)
        .with_ticks(600);
    setup.agents.iter_mut().for_each(|agent| agent.goal = None);
    setup.agents.push(AgentSpec::new("player", Vec2::splat(27.5)));
    let (folder, mut world) =
        (tempfile::tempdir().unwrap(), World::new(&registry(), setup.clone()).unwrap());
    let path = folder.path().join("run.mcap");
    let mut recorder = Recorder::create(&path, &setup, Mover::World).unwrap();
    (0..600).for_each(|_| recorder.push(world.step(&Watch::default())).unwrap());
    recorder.finish().unwrap();
    let each = std::fs::metadata(path).unwrap().len() / (81 * 600);
    assert!(each <= 30, "{each} bytes an agent-tick");
}

#[test]
fn those_far_from_the_player_think_in_turns_and_still_arrive() {
    let stack = format!(
        r#"("decide.every", (ticks: 4, unless_near: ["player"], within: 8, stack: [{WALK}]))"#
    );
    let setup = rooms(&stack, 80).with_agent(AgentSpec::new("player", Vec2::splat(2.5)));
    assert_deterministic(&registry(), &setup);
    let run = assert_all_arrive(setup, 0.5);
    assert_eq!(run.faults(), []);
    let thinks = |tick: usize, index: usize| {
        run.ticks()[tick]
            .decisions
            .notes(index)
            .iter()
            .any(|it| it.layer.ends_with("pathing.follow"))
    };
    for tick in 8..24 {
        let count = (0..80).filter(|&index| thinks(tick, index)).count();
        assert!(thinks(tick, 0) && (18..=24).contains(&count), "{count} think on tick {tick}");
    }
}

#[test]
fn one_that_thinks_seldom_keeps_time_hears_a_stone_and_keeps_its_token() {
    let run = |wrap: &dyn Fn(&str) -> String| {
        let stack = wrap(
            r#"("tactics.token", ()), ("monster.hunter", (hears: ["stone"], wander: 0, memory: 3)), ("pathing.follow", ())"#,
        );
        let ron = format!(
            r#"(ticks: 900, kinds: {{"guard": (stack: [{stack}])}}, agents: [(name: "a", kind: "guard", at: (0, 0))],
            commands: [(tick: 61, emit: (what: "stone", at: (4, 0), range: 9))])"#
        );
        Run::text(&registry(), &ron)
    };
    let every = |ticks: u32| {
        run(&|stack| format!(r#"("decide.every", (ticks: {ticks}, stack: [{stack}]))"#))
    };
    let [usual, seldom] = [every(1), every(10)].map(|run| {
        let is_there = |tick: &tickscope::Tick| tick.frame.agents[0].at().x > 3.0;
        assert!(run.end().agents[0].at().length() < 0.6);
        [run.ticks().iter().position(is_there), run.ticks().iter().rposition(is_there)]
            .map(Option::unwrap)
    });
    assert!(
        usual[0].abs_diff(seldom[0]) <= 10 && usual[1].abs_diff(seldom[1]) <= 40,
        "{usual:?} {seldom:?}"
    );
}

#[test]
fn a_pile_of_bodies_and_too_many_layers_are_refused_at_once() {
    let refusal = |ron: String| {
        let parsed = tickscope::scenario::Scenario::parse(
            &ron,
            "s.ron",
            &tickscope::scenario::Folder::default(),
            &registry(),
        );
        parsed.err().map(|error| error.to_string()).unwrap_or_default()
    };
    let pile = |physics: &str, count: u32, scatter: u32| {
        refusal(format!(
            r#"(physics: {physics}, kinds: {{"k": ()}}, agents: [(kind: "k", at: (0, 0), count: {count}, scatter: {scatter})])"#
        ))
    };
    for physics in ["Rapier2d", "Rapier3d"] {
        assert!(pile(physics, 1000, 0).contains("larger `scatter`"));
        assert_eq!(pile(physics, 150, 0) + &pile(physics, 5000, 30), "");
    }
    assert_eq!(pile("Kinematic", 1000, 0), "");
    let stack = r#"("pathing.follow", ()),"#.repeat(64);
    let many = refusal(format!(
        r#"(kinds: {{"k": (stack: [{stack}])}}, agents: [(kind: "k", at: (0, 0), count: 1000000)])"#
    ));
    assert!(many.contains("64000000 layers in all, which is past the limit of 10000000"), "{many}");
}

#[test]
fn a_few_of_a_kind_and_those_far_off_are_found_as_by_looking_at_everyone() {
    let ron = r#"(kinds: {"many": (), "few": ()}, agents: [(kind: "many", at: (0, 0), count: 300, scatter: 15),
        (kind: "few", at: (0, 0), count: 9, scatter: 15), (kind: "few", at: (9000, -9000), count: 3, scatter: 2)])"#;
    let world = World::new(&registry(), setup(&registry(), ron)).unwrap();
    let senses = tickscope::Senses::new(world.frame());
    for (me, kind) in world.frame().agents.iter().flat_map(|me| [(me, "few"), (me, "many")]) {
        let mut all = Vec::from_iter(
            world.frame().agents.iter().filter(|it| it.id != me.id && it.kind == kind),
        );
        all.sort_by(|a, b| {
            me.at().distance_squared(a.at()).total_cmp(&me.at().distance_squared(b.at()))
        });
        let (kinds, near) = (
            [tickscope::KindName(kind.into())],
            all.iter().filter(|it| it.at().distance(me.at()) <= 6.0),
        );
        assert!(
            senses
                .neighbours_of(me, 6.0, &kinds)
                .iter()
                .map(|it| it.agent.id)
                .eq(near.map(|it| it.id))
        );
        assert_eq!(
            senses.nearest_of(me, &kinds).map(|it| it.distance),
            Some(all[0].at().distance(me.at()))
        );
    }
}
