//! `tactics.token`: only so many at once.

use std::collections::BTreeMap;
use tickscope_core::{Coordinated, Member, Rng, prelude::*};

const TOKEN: Pen = Pen::new("tokens", Meaning::Threat);

/// Fails unless the agent holds one of a few tokens. It asks on one tick and may have it on the
/// next, longest wait first, and gives it up when its stack stops.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Token {
    /// Teammates that give the same name share the tokens.
    pool: Label,
    /// How many there are.
    #[schemars(range(min = 0, max = 1_000_000))]
    count: usize,
    /// Whether there are so many for each target. Those with no target then share one pool.
    per_target: bool,
    /// After so many seconds it hands its token on, if another is waiting.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    hold: Option<f32>,
}

impl Default for Token {
    fn default() -> Self {
        Self { pool: Label::new("attack"), count: 2, per_target: false, hold: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    has_token: bool,
    /// The last tick on which it asked for one or used it, and for which target.
    asked: Option<(u64, Option<AgentId>)>,
    /// The seconds for which it has held one, or has waited.
    turn_seconds: f32,
    /// How many of its pool's tokens are held.
    tokens_held: usize,
}

impl State {
    /// The target, if it asked when it last decided.
    fn request(&self, tick: u64) -> Option<Option<AgentId>> {
        self.asked.filter(|(then, _)| tick <= then.saturating_add(1)).map(|(_, target)| target)
    }

    fn hand(&mut self, has_token: bool) {
        (self.has_token, self.turn_seconds) = (has_token, 0.0);
    }
}

impl Behaviour for Token {
    const NAME: &'static str = "tactics.token";
    const CAN_FAIL: bool = true;
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (tick, target) = (cx.senses.tick, intent.target.filter(|_| self.per_target));
        let is_new = state.request(tick) != Some(target);
        if is_new {
            *state = State::default();
        }
        state.asked = Some((cx.senses.last_tick(), target));
        state.turn_seconds += cx.senses.dt;
        let (Self { pool, count, .. }, seconds) = (self, state.turn_seconds);
        if state.has_token {
            cx.trace.circle(TOKEN, cx.me.at(), 1.5 * cx.me.radius());
            return cx
                .trace
                .why("holds a token")
                .detail(format_args!("holds one of {count} for {pool}"));
        }
        cx.fail();
        if is_new {
            cx.trace.why("asking for a token");
        } else {
            cx.trace.below(("held", state.tokens_held as f32), ("count", *count as f32));
            cx.trace.why("no token is free").detail(format_args!(
                "all {count} for {pool} are taken; it has waited {seconds:.1} s"
            ));
        }
    }

    /// Failing for want of a token restarts it too, and must not lose its place in the queue.
    fn restart(&self, state: &mut State) {
        if state.has_token {
            *state = State::default();
        }
    }
}

impl Coordinated for Token {
    const EVERY_USE: bool = true;

    fn coordinate(members: &mut [Member<'_, Self>], senses: &Senses<'_>, _: &mut Rng) {
        let mut pools = BTreeMap::<_, Vec<_>>::new();
        for member in members {
            match member.state.request(senses.tick) {
                Some(target) => pools
                    .entry((member.agent.team, member.params.pool, target))
                    .or_default()
                    .push(member),
                None => *member.state = State::default(),
            }
        }
        for mut pool in pools.into_values() {
            // Holders within their time, then those who wait, then holders past it.
            let rank = |it: &Member<'_, Self>| match it.state.has_token {
                true if it.params.hold.is_some_and(|hold| it.state.turn_seconds >= hold) => {
                    (2, it.state.turn_seconds)
                }
                true => (0, 0.0),
                false => (1, -it.state.turn_seconds),
            };
            pool.sort_by(|a, b| {
                let (a, b) = (rank(a), rank(b));
                a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))
            });
            let mut held = 0;
            for member in &mut pool {
                let gets_one = held < member.params.count;
                held += usize::from(gets_one);
                if gets_one != member.state.has_token {
                    member.state.hand(gets_one);
                }
            }
            pool.iter_mut().for_each(|member| member.state.tokens_held = held);
        }
    }
}
