use crate::registry;
use tickscope_core::Vec2;
use tickscope_testkit::{Run, assert_transcript};

/// A minute of `grunt`, who starts at the origin, among `others` of radius 0.5.
fn run(params: &str, others: &str) -> Run {
    let text = format!(
        r#"Scenario(ticks: 3600,
        kinds: {{
            "player": (body: Disc()),
            "rock": (body: Disc()),
            "monster": (body: Disc(), stack: [("monster.classic", (notices: ["player"], speed: 1, {params}))]),
        }},
        agents: [(name: "grunt", kind: "monster", at: (0, 0)), {others}])"#
    );
    Run::text(&registry(), &text)
}

fn velocities(run: &Run) -> Vec<Vec2> {
    let history = run.history("grunt");
    history.iter().map(|(_, intent)| intent.motion.velocity().unwrap_or_default()).collect()
}

#[test]
fn it_clamps_each_axis_of_the_offset_to_its_target() {
    for (offset, velocity) in
        [((3.0, -0.5), (1.0, -0.5)), ((10.0, 1.0), (1.0, 1.0)), ((0.4, -0.3), (0.4, -0.3))]
    {
        let run = run("radius: 12", &format!(r#"(kind: "player", at: {offset:?})"#));
        assert!(velocities(&run)[0].abs_diff_eq(velocity.into(), 1e-4));
    }
}

#[test]
fn it_tracks_the_nearest_noticed_body_that_overlaps_its_sphere() {
    let first_target = |others: &str| {
        let run = run("radius: 6", others);
        run.history("grunt")[0].1.target.map(|id| run.end().agent(id).unwrap().name.to_string())
    };
    assert!(first_target(r#"(kind: "player", at: (6.4, 0))"#).is_some());
    assert_eq!(first_target(r#"(kind: "player", at: (6.6, 0))"#), None);
    assert_eq!(first_target(r#"(kind: "player", at: (5, 0), z: 6)"#), None);
    let three = r#"(kind: "rock", at: (1, 0)), (kind: "player", at: (5, 0)),
        (name: "near", kind: "player", at: (0, -3))"#;
    assert_eq!(first_target(three).as_deref(), Some("near"));
}

#[test]
fn a_calm_state_starts_idle_and_is_kept_for_the_state_time() {
    let run = run("state_time: 0.5", "");
    let velocities = velocities(&run);
    let spells: Vec<&[Vec2]> = velocities.chunks(30).collect();
    assert_eq!(spells[0][0], Vec2::ZERO);
    assert!(spells.iter().all(|spell| spell.iter().all(|&velocity| velocity == spell[0])));
    assert!(velocities.iter().all(|&v| v == v.round() && v.abs().max_element() <= 1.0));
    // Half of the 120 draws are Moving, and eight in nine of those go somewhere.
    let walks = spells.iter().filter(|spell| spell[0] != Vec2::ZERO).count();
    assert!((38..=68).contains(&walks), "{walks}");
}

#[test]
fn rerolling_on_every_tick_changes_mode_about_every_other_tick() {
    let changes = run("reroll_every_tick: true", "").modes("grunt", "monster.classic").len();
    assert!((1650..1950).contains(&changes), "{changes}");
}

#[test]
fn monsters_notice_the_passing_hero_even_through_a_wall_and_forget_at_once() {
    let run = Run::fixture(&registry(), "monster/classic.ron");
    let through_wall = run.first_tick(|tick| {
        let ((lurker, intent), (hero, _)) =
            (tick.named("lurker").unwrap(), tick.named("hero").unwrap());
        intent.target.is_some() && tick.frame.level.is_wall(lurker.at().midpoint(hero.at()))
    });
    assert!(through_wall.is_some());
    assert!(run.events("entered the sphere").len() >= 4);
    let (left, event) = run.events("left the sphere")[0];
    let tick = &run.ticks()[left as usize];
    assert_eq!(tick.named(&event.source.name(&tick.frame)).unwrap().1.target, None);
    assert_transcript!(run);
}
