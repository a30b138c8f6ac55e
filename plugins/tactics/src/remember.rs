//! `tactics.remember`: where its target was last known to be.

use tickscope_core::{Coordinated, Member, Rng, prelude::*};
use tickscope_nav::in_sight;

const LAST_KNOWN: Pen = Pen::new("last known", Meaning::Target);

/// Notes where it sees its target. With no target, makes the place where it last was its goal.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Remember {
    /// It forgets so many seconds after the target was last seen.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    seconds: f32,
    /// Within range of such a stimulus from a teammate, it learns what that one knows.
    told_by: Vec<Label>,
}

impl Default for Remember {
    fn default() -> Self {
        Self { seconds: 15.0, told_by: Vec::new() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Memory {
    /// Where the target was.
    #[schemars(with = "Option<[f32; 2]>")]
    last_known: Option<Vec2>,
    /// The seconds since it was seen there.
    age: Option<f32>,
    /// Who it was.
    who: Option<AgentId>,
    /// The teammate who has just told it.
    told: Option<AgentId>,
}

impl Behaviour for Remember {
    const NAME: &'static str = "tactics.remember";
    type State = Memory;

    fn decide(&self, memory: &mut Memory, intent: &mut Intent, cx: &mut Cx<'_>) {
        if let Some(target) = cx.target(intent) {
            // `tactics.see` keeps a target for a moment behind a wall, which must not give it away.
            let is_known = memory.who == Some(target.agent.id);
            if is_known && !in_sight(cx.senses.level(), cx.me.at(), target.agent.at()) {
                memory.age = memory.age.map(|age| age + cx.senses.dt);
                cx.trace.why("its target is behind a wall");
                return;
            }
            let (last_known, who) = (Some(target.agent.at()), Some(target.agent.id));
            *memory = Memory { last_known, age: Some(0.0), who, told: None };
            cx.trace.why("noting where its target is");
            return;
        }
        if let Some(teller) = memory.told.take() {
            cx.trace.event("was told", Some(teller));
        }
        memory.age = memory.age.map(|age| age + cx.senses.dt);
        let known = memory.last_known.zip(memory.age);
        let Some((at, age)) =
            known.filter(|it| cx.trace.below(("age", it.1), ("seconds", self.seconds)))
        else {
            if known.is_some() {
                cx.trace.event("forgot", memory.who);
            }
            *memory = Memory::default();
            cx.trace.why("knows of nobody");
            return;
        };
        intent.goal = Some(at);
        cx.trace.cross(LAST_KNOWN, at);
        cx.trace.text(LAST_KNOWN, at, format_args!("{age:.0} s ago"));
        cx.trace
            .why("remembers a place")
            .detail(format_args!("last known at ({:.1}, {:.1}), {age:.1} s ago", at.x, at.y));
    }
}

impl Coordinated for Remember {
    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, _: &mut Rng) {
        // What each knew before anyone spoke, so that the order of the stimuli does not matter.
        let news = senses.stimuli.iter().filter_map(|stimulus| {
            let teller = members.iter().find(|it| Some(it.agent.id) == stimulus.source)?;
            Some((stimulus, teller.agent, teller.state.age?, teller.state.clone()))
        });
        for (stimulus, teller, age, memory) in news.collect::<Vec<_>>() {
            for Member { agent, params, state, .. } in members.iter_mut() {
                if agent.team == teller.team
                    && params.told_by.iter().any(|what| *what == &*stimulus.what)
                    && senses.offset(agent.at(), stimulus.at).length() <= stimulus.range
                    && state.age.is_none_or(|own| age < own)
                {
                    **state = Memory { told: Some(teller.id), ..memory };
                }
            }
        }
    }
}
