//! The coach: who goes for the ball, whether the team attacks or defends, and where the rest stand.

mod contest;
mod duties;
mod joining;
mod support;

use super::role::Role;
use super::view::View;
use crate::game::{Game, is_player};
use contest::{Contest, Pursuit};
use duties::{Job, Planner};
use joining::Joining;
use tickscope_core::prelude::*;

/// Sends whoever is first to the ball, and shares out the other duties. These tactics can be
/// changed while a match runs.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Tactics {
    /// How far up the back line stands, as a share of the way from the goal to the ball.
    #[schemars(range(min = 0.0, max = 1.0))]
    line_height: f32,
    /// The share of the pitch's width that the formation fills.
    #[schemars(range(min = 0.0, max = 1.0))]
    width: f32,
    /// In attack, the most players who run into space.
    #[schemars(range(min = 0, max = 10))]
    runners: usize,
    /// In attack, how many outfielders stay back, unless that leaves fewer than two runners.
    #[schemars(range(min = 0, max = 10))]
    stay_back: usize,
    /// The length of pass, in metres, that runners like to offer.
    #[schemars(range(min = 2.0, max = 60.0))]
    pass_length: f32,
    /// In defence, the share of the players off the ball who mark an opponent.
    #[schemars(range(min = 0.0, max = 1.0))]
    markers: f32,
    /// How many metres a marker stands from its opponent.
    #[schemars(range(min = 1.0, max = 10.0))]
    mark_distance: f32,
    /// How many metres from the ball the line of the shot is blocked.
    #[schemars(range(min = 1.0, max = 30.0))]
    block_distance: f32,
    /// The share of the pitch, from its own goal, in which the team presses.
    #[schemars(range(min = 0.0, max = 1.0))]
    press_height: f32,
    /// In a close race the keeper may come this many metres from the middle of its goal,
    #[schemars(range(min = 0.0, max = 100.0))]
    keeper_range: f32,
    /// if it beats every opponent to the ball by this many seconds.
    #[schemars(range(min = 0.0, max = 5.0))]
    keeper_margin: f32,
    /// The chaser is changed only for one who is this many seconds sooner.
    #[schemars(range(min = 0.0, max = 5.0))]
    swap_margin: f32,
    /// Seconds for which a phase, and a sharing of the duties, stand.
    #[schemars(range(min = 0.0, max = 10.0))]
    replan: f32,
    /// Whether a key takes over a player: WASD runs, J shoots, K passes and L switches.
    joinable: bool,
    /// The coach takes the player back after this many seconds with no key held.
    #[schemars(range(min = 0.0, max = 3600.0))]
    hand_back: f32,
}

impl Default for Tactics {
    fn default() -> Self {
        Self {
            line_height: 0.55,
            width: 0.8,
            runners: 3,
            stay_back: 1,
            pass_length: 15.0,
            markers: 0.45,
            mark_distance: 2.0,
            block_distance: 7.0,
            press_height: 1.0,
            keeper_range: 12.0,
            keeper_margin: 0.2,
            swap_margin: 0.25,
            replan: 0.6,
            joinable: false,
            hand_back: 5.0,
        }
    }
}

/// Whose ball it is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
enum Phase {
    /// Play is stopped.
    #[default]
    Wait,
    /// Ours.
    Attack,
    /// Theirs.
    Defend,
}

/// What the coach has decided.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(super) struct Plan {
    /// Whose ball it is.
    mode: Phase,
    /// The time at which that last changed.
    since: f64,
    /// Who goes for the ball.
    chaser: Option<Pursuit>,
    /// What the other outfielders do.
    jobs: Vec<Job>,
    /// The time at which the jobs are shared out again.
    review_at: f64,
    /// The person who has joined, if any.
    person: Joining,
}

impl Coach for Tactics {
    const NAME: &'static str = "soccer.coach";
    type State = Plan;

    fn direct(&self, plan: &mut Plan, orders: &mut [Order<'_>], cx: &mut CoachCx<'_>) {
        let Some(game) = Game::read(cx.senses, Some(cx.team), &mut cx.trace) else {
            *plan = Plan::default();
            return;
        };
        let view = View::new(game);
        let contest = Contest::run(self, &view, &mut plan.chaser, &mut cx.trace);
        self.choose_phase(plan, &contest, cx.senses.time);
        explain(plan.mode, &contest, &mut cx.trace);

        let planner = Planner { tactics: self, view: &view, contest: &contest };
        planner.review(plan);
        if plan.mode == Phase::Attack {
            support::draw(&planner, &mut cx.trace);
        }
        let steered = plan.person.follow(self, &view, &contest, &mut cx.trace);
        for Order { member, intent, .. } in orders.iter_mut().filter(|it| is_player(it.member)) {
            let job = plan.jobs.iter().find(|job| job.player == member.id);
            let chase = contest.order(member).inspect(|_| intent.target = Some(game.ball.id));
            let order = chase.or_else(|| Some(planner.order(job?, intent, &mut cx.trace)));
            let (role, station) = order.unwrap_or((Role::Keep, Vec2::ZERO));
            let role = if steered == Some(member.id) { Role::Person } else { role };
            intent.role = Some(role.label());
            intent.goal = Some(view.world(game.pitch.inside(station, member.radius())));
        }
    }
}

impl Tactics {
    /// A phase stands for a while, so that one scramble does not turn the team round five times.
    fn choose_phase(&self, plan: &mut Plan, contest: &Contest<'_>, now: f64) {
        let mode = match plan.mode {
            Phase::Wait if contest.lead > 0.0 => Phase::Attack,
            Phase::Wait => Phase::Defend,
            mode if now < plan.since + f64::from(self.replan) => mode,
            _ if contest.lead > self.swap_margin => Phase::Attack,
            _ if contest.lead < -self.swap_margin => Phase::Defend,
            mode => mode,
        };
        if mode != plan.mode {
            (plan.mode, plan.since, plan.review_at) = (mode, now, now);
        }
    }
}

fn explain(mode: Phase, contest: &Contest<'_>, trace: &mut Trace) {
    let why = if mode == Phase::Attack { "the team attacks" } else { "the team defends" };
    trace.why(why);
    if let Some((chaser, ours)) = contest.chaser {
        let (name, time) = (&chaser.agent.name, ours.time);
        match contest.rival {
            Some((rival, theirs)) => trace.detail(format_args!(
                "{why}: {name} reaches the ball in {time:.2} s, {} in {:.2} s",
                rival.agent.name, theirs.time
            )),
            None => trace.detail(format_args!("{why}: {name} reaches the ball in {time:.2} s")),
        }
    }
}
