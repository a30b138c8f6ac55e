//! `tactics.use`: a named action, with a rate, a range and an aim.

use crate::rate::LastTime;
use crate::see::has_sight_line;
use std::collections::BTreeMap;
use tickscope_core::{Declared, Error, Neighbour, prelude::*};

const RANGE: Pen = Pen::new("action range", Meaning::Guide);
const USED: Pen = Pen::new("actions", Meaning::Threat);
/// A use is drawn for so many seconds.
const SHOWN_FOR: f32 = 0.15;

/// Uses an action on its target whenever it may, for the game or a rule to answer.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Use {
    /// Its name.
    action: Label,
    /// The least seconds from one use to the next.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    every: f32,
    /// It needs a target within so many metres, between centres.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    range: Option<f32>,
    /// It turns to its target, and needs to face that to within so many degrees.
    #[schemars(range(min = 0.0, max = 180.0))]
    aim_deg: Option<f32>,
    /// Whether a wall between it and its target stops it.
    needs_sight: bool,
    /// It is done after so many uses. Left out, it goes on.
    #[schemars(range(min = 1, max = 1_000_000))]
    times: Option<u32>,
    /// What each use adds to its own props, as in `{"ammo": -1}`.
    changes: BTreeMap<Label, f64>,
    /// The same for its target's.
    target_changes: BTreeMap<Label, f64>,
}

impl Default for Use {
    fn default() -> Self {
        Self {
            action: Label::new("use"),
            every: 1.0,
            range: None,
            aim_deg: None,
            needs_sight: true,
            times: None,
            changes: BTreeMap::new(),
            target_changes: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// How many times it has been used since its stack began.
    uses: u32,
    last_used: LastTime,
}

impl Behaviour for Use {
    const NAME: &'static str = "tactics.use";
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (me, target) = (cx.me, cx.target(intent));
        if self.times.is_some_and(|times| state.uses >= times) {
            cx.trace.why("it has been used enough");
            return cx.done();
        }
        let hindrance = self.hindrance(target.as_ref(), intent, cx);
        match (hindrance, state.last_used.wait(self.every, cx.senses)) {
            (Some(why), _) => _ = cx.trace.why(why),
            (None, Some(wait)) => cx
                .trace
                .why("not ready")
                .detail(format_args!("may {} again in {wait:.2} s", self.action)),
            (None, None) => self.carry_out(state, intent, target.map(|it| it.agent), cx),
        }
        if let Some(target) =
            target.filter(|_| state.last_used.wait(SHOWN_FOR, cx.senses).is_some())
        {
            cx.trace.arrow(USED, me.at(), me.at() + target.offset);
        }
    }

    fn check_names(&self, declared: &Declared<'_>) -> Result<(), Error> {
        let maps = [("changes", &self.changes), ("target_changes", &self.target_changes)];
        let mut keys =
            maps.into_iter().flat_map(|(field, map)| map.keys().map(move |key| (field, key)));
        keys.try_for_each(|(field, key)| {
            declared.prop(key).map_err(|it| it.within(key).within(field))
        })
    }

    fn restart(&self, state: &mut State) {
        state.uses = 0;
    }
}

impl Use {
    /// Takes aim, and gives what stops it besides its rate.
    fn hindrance(
        &self,
        target: Option<&Neighbour<'_>>,
        intent: &mut Intent,
        cx: &mut Cx<'_>,
    ) -> Option<&'static str> {
        let Some(target) = target else {
            let needs_one =
                self.range.is_some() || self.aim_deg.is_some() || !self.target_changes.is_empty();
            return needs_one.then_some("no target");
        };
        if self.aim_deg.is_some() {
            intent.face = Some(math::angle_of(target.offset));
        }
        if let Some(range) = self.range {
            cx.trace.circle(RANGE, cx.me.at(), range);
            if !cx.trace.at_most(("distance", target.distance), ("range", range)) {
                return Some("out of range");
            }
        }
        if self.needs_sight && !has_sight_line(target, cx) {
            return Some("a wall is in the way");
        }
        let off = math::angle_between(cx.me.forward(), target.offset).abs().to_degrees();
        self.aim_deg
            .filter(|&aim| !cx.trace.at_most(("off by", off), ("aim_deg", aim)))
            .map(|_| "taking aim")
    }

    fn carry_out(
        &self,
        state: &mut State,
        intent: &mut Intent,
        target: Option<&Agent>,
        cx: &mut Cx<'_>,
    ) {
        intent.action = Some(Action::named(self.action, target.map(|it| it.id)));
        *state = State { uses: state.uses.saturating_add(1), last_used: LastTime::now(cx.senses) };
        for (agent, changes) in [(Some(cx.me), &self.changes), (target, &self.target_changes)] {
            for (agent, (&key, &amount)) in agent.into_iter().cycle().zip(changes) {
                cx.add_to_prop(agent, key, amount);
            }
        }
        cx.trace.why("using it").detail(format_args!("uses {}", self.action));
        if self.times == Some(state.uses) {
            cx.done();
        }
    }
}
