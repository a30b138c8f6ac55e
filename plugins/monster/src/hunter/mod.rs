//! `monster.hunter`: keep a post, chase what it sees, search for what it lost, and go home.
//!
//! ```text
//! Idle <-> Wander or Patrol --notices--> Chase <-> Attack
//!   ^                                    |   ^
//!   |                              loses v   | finds
//! Return <---forgets, or the leash ends--- Search
//! ```
//!
//! A stimulus that it hears starts a Search too, unless it sees its target.
//! Only `sight` reads other agents, so no other part can act on what the monster does not see.

mod calm;
mod chase;
mod hearing;
mod legs;
mod reach;
mod search;
mod sight;
mod state;
mod trail;

use state::{Mode, Post, State};
use tickscope_core::prelude::*;
use tickscope_nav::stopping_distance;

const LEASH: Pen = Pen::new("leash", Meaning::Guide);
/// The default leash is so many times the radius, and at least so many metres.
const LEASH_RADII: f32 = 4.0;
const SHORTEST_DEFAULT_LEASH: f32 = 30.0;

/// Chases what it sees, searches where it lost it, and goes home. It chooses the target and the
/// goal; put a layer such as `pathing.follow` after it to move it.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Hunter {
    /// How far off it notices someone, in metres between centres.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    radius: f32,
    /// The kinds of agent that it hunts.
    notices: Vec<KindName>,
    /// The full width of its view cone, in degrees. A target, once noticed, is watched all round.
    #[schemars(range(min = 0.0, max = 360.0))]
    view_deg: f32,
    /// Within this gap between bodies, in metres, it notices someone outside its cone too.
    #[schemars(range(min = 0.0, max = 1000.0))]
    hearing: f32,
    /// The stimuli that it goes to look at, when it is within their range. Walls do not stop them.
    hears: Vec<Label>,
    /// It loses a target at so many times `radius`.
    #[schemars(range(min = 1.0, max = 10.0))]
    lose_factor: f32,
    /// How long it searches after it last saw its target, in seconds.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    memory: f32,
    /// How far from home it hunts, in metres. Left out, it is four times `radius`, and at least 30.
    #[schemars(range(min = 0.0, max = 1_000_000.0))]
    leash: Option<f32>,
    /// The gap between bodies at which it starts to attack, in metres.
    #[schemars(range(min = 0.0, max = 1000.0))]
    attack_range: f32,
    /// Seconds from one `attacked` event to the next.
    #[schemars(range(min = 0.0, max = 600.0))]
    attack_every: f32,
    /// A named action that it uses on its target with each attack, for the game or a rule to answer.
    attack: Option<Label>,
    /// Whether it goes on until it touches its target. If not, it stands to attack, as an archer does.
    closes_in: bool,
    /// How far from home it wanders, in metres, up to half of the leash. At 0 it is a sentry.
    #[schemars(range(min = 0.0, max = 1000.0))]
    wander: f32,
    /// Places to visit in turn, in place of wandering. Home is then where it left its round.
    #[schemars(with = "Vec<[f32; 2]>")]
    patrol: Vec<Vec2>,
    /// Its pace while it wanders, patrols or goes home, in m/s. Left out, it is the mover's speed.
    #[schemars(range(min = 0.0, max = 100_000.0))]
    calm_pace: Option<f32>,
    /// How long it stands still at each stop before it looks about, in seconds.
    #[schemars(range(min = 0.0, max = 600.0))]
    pause: f32,
    /// How fast it turns to look about, in degrees a second. At 0 it never does.
    #[schemars(range(min = 0.0, max = 1440.0))]
    look_rate_deg: f32,
}

impl Default for Hunter {
    fn default() -> Self {
        Self {
            radius: 8.0,
            notices: Vec::new(),
            view_deg: 140.0,
            hearing: 0.5,
            hears: Vec::new(),
            lose_factor: 1.5,
            memory: 8.0,
            leash: None,
            attack_range: 0.5,
            attack_every: 1.0,
            attack: None,
            closes_in: true,
            wander: 3.0,
            patrol: Vec::new(),
            calm_pace: None,
            pause: 1.5,
            look_rate_deg: 180.0,
        }
    }
}

impl Behaviour for Hunter {
    const NAME: &'static str = "monster.hunter";
    const JOB: Option<Job> = Some(Job::Other("hunt"));
    type State = State;

    fn decide(&self, state: &mut State, intent: &mut Intent, cx: &mut Cx<'_>) {
        let home = self.home(state, cx.me);
        state.count_down(cx);
        state.trail.follow(home.at, state.mode.is_hunting(), cx);
        self.mind_leash(state, home.at, cx);
        let prey = self.look(state, home.at, cx);
        state.keep_track(prey.as_ref(), cx);
        if prey.is_none() {
            self.listen(state, home.at, cx);
        }

        // A target that was left in the intent would lead the next layer to someone unseen.
        (intent.target, intent.goal) = (state.target, None);
        (intent.motion, intent.purpose) = (Motion::Hold, Purpose::Travel);
        if state.mode == Mode::Search {
            self.forget_in_time(state, cx);
        }
        match prey.filter(|_| state.target.is_some()) {
            Some(prey) => self.chase(state, &prey, intent, cx),
            None if state.mode == Mode::Search => self.search(state, intent, cx),
            None => self.stay_calm(state, home, intent, cx),
        }
    }

    fn explain_other(&self, state: &State, other: &Agent, cx: &mut Cx<'_>) {
        let home = self.home(&mut state.clone(), cx.me);
        if let Some(other) = cx.senses.see(cx.me, other.id) {
            self.explain_sight(state, home.at, &other, cx);
        }
    }
}

impl Hunter {
    fn leash(&self) -> f32 {
        self.leash.unwrap_or((LEASH_RADII * self.radius).max(SHORTEST_DEFAULT_LEASH))
    }

    fn home(&self, state: &mut State, me: &Agent) -> Post {
        let here = Post { at: me.at(), heading: me.heading };
        if state.mode == Mode::Patrol {
            state.home = Some(here);
        }
        *state.home.get_or_insert(here)
    }

    /// Ends a hunt while there is still room to stop within the leash.
    fn mind_leash(&self, state: &mut State, home: Vec2, cx: &mut Cx<'_>) {
        let (me, leash) = (cx.me, self.leash());
        cx.trace.value("from home", cx.offset_to(home).length());
        cx.trace.cross(LEASH, home);
        if state.mode.is_hunting() || state.leashed {
            cx.trace.circle(LEASH, home, leash);
        }
        if !state.mode.is_hunting() {
            return;
        }
        // One more tick of hunting may be a faster one.
        let (accel, dt) = (me.body.max_accel(), cx.senses.dt);
        let faster = accel.map_or(f32::MAX, |accel| me.speed() + accel * dt);
        // Where physics spreads a change of speed over the tick, braking takes half a tick more.
        let lag = me.speed() * dt / 2.0;
        let braking = stopping_distance(faster.min(me.body.max_speed()), accel, dt) + lag;
        let stop = (me.velocity().normalize_or_zero() * braking - cx.offset_to(home)).length();
        if cx.trace.above(("would stop from home", stop), ("leash", leash)) {
            cx.trace.event("reached the end of its leash", state.target);
            state.lose_target(cx);
            state.reach.give_up(state.last_seen, cx);
            state.leashed = true;
            state.enter(Mode::Return, Some(home));
        }
    }
}
