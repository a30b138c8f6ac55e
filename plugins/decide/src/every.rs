//! `decide.every`: thinking less often where nobody is looking.

use tickscope_core::{ChoiceCx, Chooser, Stack, Status, prelude::*};

/// Runs its stack only on some ticks, spread evenly over the agents, and repeats what that decided
/// in between. An action or a stimulus is not repeated.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Every {
    /// It thinks once in so many ticks.
    #[schemars(range(min = 1, max = 60))]
    ticks: u32,
    /// Near an agent of these kinds, such as the player, it thinks on every tick.
    unless_near: Vec<KindName>,
    /// How near that is, in metres.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    within: f32,
    /// Its layers.
    stack: Stack,
}

impl Default for Every {
    fn default() -> Self {
        Self { ticks: 4, unless_near: Vec::new(), within: 30.0, stack: Stack::default() }
    }
}

/// What its stack last decided.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Held {
    /// The tick on which it thinks again.
    until: u64,
    /// How the stack ended, if it did.
    ending: Option<Ending>,
    role: Option<Label>,
    target: Option<AgentId>,
    goal: Option<[f32; 2]>,
    velocity: Option<[f32; 2]>,
    /// Throttle, steering and brake.
    pedals: Option<[f32; 3]>,
    purpose: Purpose,
    face: Option<f32>,
    pace: Option<f32>,
    progress: Option<MoveStatus>,
    via: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Ending {
    Done,
    Failed,
}

impl Chooser for Every {
    const NAME: &'static str = "decide.every";
    type State = Option<Held>;

    fn choose(
        &self,
        held: &mut Option<Held>,
        intent: &mut Intent,
        cx: &mut ChoiceCx<'_>,
    ) -> Status {
        let (me, senses) = (cx.me, cx.senses);
        let nearest = (!self.unless_near.is_empty())
            .then(|| senses.nearest_of(me, &self.unless_near))
            .flatten();
        let is_near = nearest
            .is_some_and(|it| cx.trace.at_most(("distance", it.distance), ("within", self.within)));
        // A stimulus is in one frame only.
        let is_roused = senses.stimuli.iter().any(|it| {
            it.source != Some(me.id) && senses.offset(me.at(), it.at).length() <= it.range
        });
        let has_lost_target =
            |held: &Held| held.target.is_some_and(|id| senses.agent(id).is_none());
        if let Some(held) = held
            .as_ref()
            .filter(|it| senses.tick < it.until && !is_near && !is_roused && !has_lost_target(it))
        {
            cx.pause(0);
            cx.about(0, |trace| _ = trace.why("not its tick"));
            cx.trace.why("keeping to its last decision");
            return held.repeat(intent);
        }

        let ticks = if is_near {
            1
        } else {
            self.ticks - ((senses.tick + self.phase(me.id)) % u64::from(self.ticks)) as u32
        };
        let status = cx.run_for(0, ticks, intent);
        *held = (ticks > 1).then(|| Held::new(senses.tick + u64::from(ticks), status, intent));
        cx.trace.why(if is_near { "thinking on every tick" } else { "thinking" });
        status
    }
}

impl Every {
    /// Multiples of the golden ratio spread ids evenly, whatever the steps between them.
    fn phase(&self, id: AgentId) -> u64 {
        ((id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * u64::from(self.ticks)) >> 32
    }
}

impl Held {
    fn new(until: u64, status: Status, intent: &Intent) -> Self {
        let &Intent { role, target, goal, motion, purpose, face, pace, progress, via, .. } = intent;
        let [goal, velocity, via] = [goal, motion.velocity(), via].map(|it| it.map(Into::into));
        let pedals = if let Motion::Drive(it) = motion {
            Some([it.throttle, it.steer_deg, it.brake])
        } else {
            None
        };
        let ending = match status {
            Status::Running => None,
            Status::Done => Some(Ending::Done),
            Status::Failed => Some(Ending::Failed),
        };
        Self {
            until,
            ending,
            role,
            target,
            goal,
            velocity,
            pedals,
            purpose,
            face,
            pace,
            progress,
            via,
        }
    }

    fn repeat(&self, intent: &mut Intent) -> Status {
        (intent.role, intent.target, intent.face) = (self.role, self.target, self.face);
        (intent.goal, intent.via) = (self.goal.map(Into::into), self.via.map(Into::into));
        (intent.pace, intent.progress) = (self.pace, self.progress);
        intent.motion = match (self.velocity, self.pedals) {
            (Some(velocity), _) => Motion::Velocity(velocity.into()),
            (_, Some([throttle, steer_deg, brake])) => {
                Motion::Drive(Pedals { throttle, steer_deg, brake })
            }
            _ => Motion::Hold,
        };
        intent.purpose = self.purpose;
        match self.ending {
            None => Status::Running,
            Some(Ending::Done) => Status::Done,
            Some(Ending::Failed) => Status::Failed,
        }
    }
}
