//! A behaviour that sees all of its agents at once.

use tickscope_core::prelude::*;
use tickscope_core::{
    AgentSpec, Coordinated, FailureCause, Kind, LayerSpec, Member, Rng, Setup, Watch, World,
};

/// Only the one with the highest `rank` walks.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Leader {
    rank: i32,
}

impl Behaviour for Leader {
    const NAME: &'static str = "test.leader";
    type State = bool;

    fn decide(&self, leads: &mut bool, intent: &mut Intent, _: &mut Cx<'_>) {
        intent.move_at(Vec2::X * f32::from(*leads));
    }
}

impl Coordinated for Leader {
    fn coordinate(members: &mut [Member<'_, Self>], _: &Senses<'_>, _: &mut Rng) {
        let highest = members.iter().map(|member| member.params.rank).max();
        assert_ne!(highest, Some(13), "unlucky");
        members.iter_mut().for_each(|member| *member.state = Some(member.params.rank) == highest);
    }
}

#[test]
fn it_sees_every_kind_with_each_agents_own_parameters_and_a_panic_is_a_failure() {
    let mut registry = Registry::new();
    registry.coordinated::<Leader>();
    let kind = || Kind::new(Body::default(), [LayerSpec::new(Leader::NAME)]);
    let agent =
        |name: &'static str, kind: &'static str| AgentSpec::new(kind, Vec2::ZERO).named(name);
    let setup = Setup::default().with_kind("cat", kind()).with_kind("dog", kind());
    let setup = setup
        .with_agent(agent("a", "dog"))
        .with_agent(agent("b", "cat"))
        .with_agent(agent("c", "dog"));
    let mut world = World::new(&registry, setup).unwrap();
    let mut after = |path: &str, value: serde_json::Value| {
        world.apply(Command::set(path, value).unwrap()).unwrap();
        let tick = world.step(&Watch::NONE);
        let walks = tick.agents().map(|(_, intent)| intent.motion == Motion::Velocity(Vec2::X));
        (walks.collect::<Vec<_>>(), tick.decisions.failures.first().map(|it| it.cause.clone()))
    };
    assert_eq!(after("kinds/cat/test.leader/rank", 1.into()), (vec![false, true, false], None));
    assert_eq!(after("agents/c/test.leader/rank", 2.into()), (vec![false, false, true], None));
    assert_eq!(after("agents/c/suspended", true.into()), (vec![false, true, false], None));
    assert!(matches!(
        after("kinds/cat/test.leader/rank", 13.into()).1,
        Some(FailureCause::Panic(_))
    ));
}
