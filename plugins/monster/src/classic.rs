//! `monster.classic`: wander until someone steps into the aggro sphere.

use tickscope_core::{Neighbour, prelude::*};

const AGGRO: Pen = Pen::new("aggro", Meaning::Sense);
const FACING: Pen = Pen::new("facing", Meaning::Guide);
/// The length of the facing ray, in body radii.
const FACING_LENGTH: f32 = 4.0;

/// The classic aggro monster. It sees through walls, aims up to 45° off and forgets at once.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Classic {
    /// The radius of its aggro sphere, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    radius: f32,
    /// The kinds of agent that it tracks.
    notices: Vec<KindName>,
    /// Its speed along each axis, in m/s. Left out, it is the body's top speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    speed: Option<f32>,
    /// How long it stays idle or moving before it draws again, in seconds.
    #[schemars(range(min = 0.0, max = 600.0))]
    state_time: f32,
    /// Brings back the well-known slip of drawing the calm state anew on every tick.
    reroll_every_tick: bool,
}

impl Default for Classic {
    fn default() -> Self {
        Self {
            radius: 6.0,
            notices: Vec::new(),
            speed: None,
            state_time: 2.0,
            reroll_every_tick: false,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mode {
    #[default]
    Idle,
    Moving,
    Tracking,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    /// What it is doing.
    mode: Mode,
    /// Seconds since it drew its calm state.
    calm_for: f32,
    /// The way it walks while moving: −1, 0 or 1 on each axis.
    #[schemars(with = "[f32; 2]")]
    direction: Vec2,
    /// The noticed agents that overlap its sphere.
    inside: Vec<AgentId>,
}

impl Behaviour for Classic {
    const NAME: &'static str = "monster.classic";
    const JOB: Option<Job> = Some(Job::Other("hunt"));
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let (me, at) = (cx.me, cx.me.at());
        cx.trace.sphere(AGGRO, me.pos, self.radius);
        cx.trace.arrow(FACING, at, at + me.forward() * me.radius() * FACING_LENGTH);

        let mut inside = cx.senses.neighbours(me, self.radius + cx.senses.largest_radius());
        inside.retain(|other| {
            self.is_noticed(other.agent) && distance(me, other) <= self.overlap(other)
        });
        note_comings_and_goings(&mut state.inside, &inside, &mut cx.trace);

        let speed = self.speed.unwrap_or(me.body.max_speed());
        let nearest = inside.iter().min_by(|a, b| distance(me, a).total_cmp(&distance(me, b)));
        intent.target = nearest.map(|prey| prey.agent.id);
        let direction = match nearest {
            Some(prey) => self.track(state, prey, cx),
            None => self.stay_calm(state, cx),
        };
        (intent.motion, intent.purpose) = if nearest.is_none() && direction == Vec2::ZERO {
            (Motion::Hold, Purpose::Wait)
        } else {
            (Motion::Velocity(direction * speed), Purpose::Travel)
        };
    }

    fn explain_other(&self, _: &State, other: &Agent, cx: &mut Cx<'_>) {
        let Some(other) = cx.senses.see(cx.me, other.id) else { return };
        if !cx.trace.check("`notices` has their kind", self.is_noticed(other.agent)) {
            cx.trace.why("it does not notice their kind");
            return;
        }
        let (apart, overlap) = self.check_range(&other, cx);
        let nearest = cx.senses.nearest(cx.me, |agent| self.is_noticed(agent));
        match nearest.filter(|nearest| nearest.agent.id != other.agent.id) {
            _ if apart > overlap => _ = cx.trace.why("they are out of range"),
            Some(rival)
                if !cx
                    .trace
                    .below(("distance", apart), ("the nearest", distance(cx.me, &rival))) =>
            {
                cx.trace
                    .detail(format_args!("they are in range, but {} is nearer", rival.agent.name));
            }
            _ => _ = cx.trace.why("they are in range"),
        }
    }
}

impl Classic {
    fn is_noticed(&self, agent: &Agent) -> bool {
        self.notices.contains(&KindName(agent.kind))
    }

    /// The distance between centres at which `other` touches the sphere.
    fn overlap(&self, other: &Neighbour<'_>) -> f32 {
        self.radius + other.agent.radius()
    }

    /// Traces the range check on `other`, and returns its two numbers.
    fn check_range(&self, other: &Neighbour<'_>, cx: &mut Cx<'_>) -> (f32, f32) {
        let (distance, overlap) = (distance(cx.me, other), self.overlap(other));
        cx.trace.at_most(("distance", distance), ("overlap at", overlap));
        cx.trace.value("distance", distance);
        (distance, overlap)
    }

    fn track(&self, state: &mut State, prey: &Neighbour<'_>, cx: &mut Cx<'_>) -> Vec2 {
        state.mode = Mode::Tracking;
        let (distance, overlap) = self.check_range(prey, cx);
        let name = &prey.agent.name;
        cx.trace.why("a target is in range").detail(format_args!(
            "{name} is in range (distance {distance:.1}, overlap at {overlap:.1})"
        ));
        prey.offset.clamp(Vec2::NEG_ONE, Vec2::ONE)
    }

    fn stay_calm(&self, state: &mut State, cx: &mut Cx<'_>) -> Vec2 {
        self.explain_calm(cx);
        // Half a tick of grace keeps rounding in the sum from adding a tick.
        let due = self.state_time - cx.senses.dt / 2.0;
        let time_is_up = cx.trace.at_least(("calm for", state.calm_for), ("state time", due));
        if time_is_up || self.reroll_every_tick || state.mode == Mode::Tracking {
            state.mode = if cx.rng.chance(0.5) { Mode::Moving } else { Mode::Idle };
            let mut axis = || cx.rng.below(3) as f32 - 1.0;
            (state.direction, state.calm_for) = (Vec2::new(axis(), axis()), 0.0);
        }
        state.calm_for += cx.senses.dt;
        if state.mode == Mode::Moving { state.direction } else { Vec2::ZERO }
    }

    fn explain_calm(&self, cx: &mut Cx<'_>) {
        if self.notices.is_empty() {
            cx.trace.why("`notices` names no kind");
            return;
        }
        cx.trace.why("nobody in range");
        if cx.trace.is_on()
            && let Some(nearest) = cx.senses.nearest(cx.me, |agent| self.is_noticed(agent))
        {
            let (distance, overlap) = self.check_range(&nearest, cx);
            let name = &nearest.agent.name;
            cx.trace.detail(format_args!(
                "nobody in range (nearest: {name} at {distance:.1}, overlap at {overlap:.1})"
            ));
        }
    }
}

/// Between centres, in three dimensions.
fn distance(me: &Agent, other: &Neighbour<'_>) -> f32 {
    other.offset.extend(other.agent.pos.z - me.pos.z).length()
}

fn note_comings_and_goings(known: &mut Vec<AgentId>, now: &[Neighbour<'_>], trace: &mut Trace) {
    known.retain(|&id| {
        let stays = now.iter().any(|other| other.agent.id == id);
        if !stays {
            trace.event("left the sphere", Some(id));
        }
        stays
    });
    for id in now.iter().map(|other| other.agent.id) {
        if !known.contains(&id) {
            trace.event("entered the sphere", Some(id));
            known.push(id);
        }
    }
}
