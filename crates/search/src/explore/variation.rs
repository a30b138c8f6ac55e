//! Making up another start, goal or input.

use super::coverage::Coverage;
use crate::fault::width;
use crate::layers::{jobs, walks_by_script};
use crate::places::{Entry, Places, area, entries};
use std::f32::consts::FRAC_PI_4;
use tickscope_core::{Command, Input, Job, Rect, Rng, Scheduled, Setup, Vec2, Watch, World, math};

/// The most entries that one run changes.
const MOST_CHANGES: usize = 24;
/// A short move is of up to so many widths.
const SHORT_MOVE: f32 = 4.0;
/// The least visited of so many random places is taken.
const CANDIDATES: usize = 3;
/// The keys stay as they are for so many seconds.
const HOLD: (f32, f32) = (0.3, 3.0);
/// The most changes of the keys in a run.
const MOST_INPUTS: f32 = 2000.0;

pub(super) struct Varier<'a> {
    world: &'a World,
    area: Rect,
    entries: Vec<Movable>,
    has_player: bool,
}

struct Movable {
    entry: Entry,
    /// Without a stack it is furniture, and is seldom moved.
    has_stack: bool,
    /// A script walks straight, so it starts only where it has a clear line to this.
    heads_for: Option<Vec2>,
    is_scripted: bool,
}

impl<'a> Varier<'a> {
    pub(super) fn new(world: &'a World) -> Self {
        let first = world.clone().step(&Watch::NONE);
        let movable = |entry: Entry| {
            let is_scripted = walks_by_script(world, entry.agent.kind);
            let heads_for =
                first.intent(entry.agent.id).and_then(|it| it.goal).filter(|_| is_scripted);
            Movable {
                has_stack: jobs(world, entry.agent.kind).next().is_some(),
                heads_for,
                is_scripted,
                entry,
            }
        };
        let entries = Vec::from_iter(entries(world).into_iter().map(movable));
        let has_player = entries
            .iter()
            .any(|it| jobs(world, it.entry.agent.kind).any(|job| job == Some(Job::Player)));
        Self { world, area: area(world), entries, has_player }
    }

    pub(super) fn what_varies(&self) -> String {
        let count = |number: usize, noun: &str| {
            (number > 0).then(|| format!("{number} {noun}{}", if number == 1 { "" } else { "s" }))
        };
        let goals = self
            .entries
            .iter()
            .filter(|it| self.world.setup().agents[it.entry.index].goal.is_some());
        let parts = [
            count(self.entries.len(), "start"),
            count(goals.count(), "goal"),
            self.has_player.then(|| "the input".to_owned()),
        ];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        if parts.is_empty() {
            "only the seed".to_owned()
        } else {
            format!("{} and the seed", parts.join(", "))
        }
    }

    /// Run 0 is the scenario itself. Half of the others change a little of a run that saw something new.
    pub(super) fn vary(&self, number: u64, parents: &[Setup], coverage: &Coverage) -> Setup {
        let own: &Setup = self.world.setup();
        if number == 0 {
            return own.clone();
        }
        let rng = &mut Rng::new(own.seed, "explore").keyed(number);
        let parent = parents.get(rng.below(parents.len())).filter(|_| rng.chance(0.5));
        let mut setup = parent.unwrap_or(own).clone().with_seed(own.seed.wrapping_add(number));
        let most = if parent.is_some() { 2 } else { (2 * self.entries.len()).min(MOST_CHANGES) };
        for _ in 0..=rng.below(most) {
            let Some(movable) = self.entries.get(rng.below(self.entries.len())) else { break };
            if setup.agents[movable.entry.index].goal.is_some() && rng.chance(0.4) {
                self.move_goal(&mut setup, movable, coverage, rng);
            } else if movable.has_stack || rng.chance(0.25) {
                self.move_start(&mut setup, movable, coverage, rng);
            }
        }
        if self.has_player && rng.chance(0.5) {
            press_keys(&mut setup, rng);
        }
        setup
    }

    fn move_start(&self, setup: &mut Setup, movable: &Movable, coverage: &Coverage, rng: &mut Rng) {
        let (Entry { index, agent }, level) = (&movable.entry, &self.world.frame().level);
        let (places, old) = (Places::new(level, agent), setup.agents[*index].at);
        let is_fine = |at| {
            places.is_free(setup, *index, at)
                && movable.heads_for.is_none_or(|it| places.is_straight(at, it))
        };
        let Some(at) = self.pick(movable, old, is_fine, coverage, rng) else { return };
        let along_track = level.track().filter(|_| rng.chance(0.8)).and_then(|track| {
            let distance = |index: &usize| track.points()[*index].centre.distance(at);
            let nearest =
                (0..track.points().len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            Some(math::angle_of(
                track.points()[(nearest + 1) % track.points().len()].centre
                    - track.points()[nearest].centre,
            ))
        });
        let spec = &mut setup.agents[*index];
        spec.at = at;
        if spec.velocity == Vec2::ZERO {
            spec.heading_deg =
                Some(along_track.map_or_else(|| rng.range(-180.0, 180.0), f32::to_degrees).round());
        }
    }

    fn move_goal(&self, setup: &mut Setup, movable: &Movable, coverage: &Coverage, rng: &mut Rng) {
        let places = Places::new(&self.world.frame().level, &movable.entry.agent);
        let spec = &mut setup.agents[movable.entry.index];
        let is_fine = |goal| !movable.is_scripted || places.is_straight(spec.at, goal);
        spec.goal =
            self.pick(movable, spec.goal.unwrap_or(spec.at), is_fine, coverage, rng).or(spec.goal);
    }

    /// A place near `old`, or a seldom seen one anywhere, that the body can get to.
    fn pick(
        &self,
        movable: &Movable,
        old: Vec2,
        is_fine: impl Fn(Vec2) -> bool,
        coverage: &Coverage,
        rng: &mut Rng,
    ) -> Option<Vec2> {
        let agent = &movable.entry.agent;
        let (places, is_short) = (Places::new(&self.world.frame().level, agent), rng.chance(0.3));
        let draw = || match is_short {
            true => old + rng.in_circle(SHORT_MOVE * width(agent)),
            false => {
                let some = std::iter::repeat_with(|| places.anywhere(self.area, rng));
                let on_floor =
                    some.take(8 * CANDIDATES).filter(|&at| places.fits(at)).take(CANDIDATES);
                on_floor.min_by_key(|&at| coverage.visits(agent.kind, at)).unwrap_or(old)
            }
        };
        places.find(draw, |at| is_fine(at) && places.can_reach(at))
    }
}

/// Replaces the input from some tick on with a person's: keys in eight directions, with pauses and buttons.
fn press_keys(setup: &mut Setup, rng: &mut Rng) {
    let mut tick = (rng.unit() * rng.unit() * setup.ticks as f32) as u64;
    let from = tick;
    setup.commands.retain(|due| due.tick < from || !matches!(due.command, Command::Input(_)));
    while tick < setup.ticks {
        let stick = math::direction(FRAC_PI_4 * rng.below(8) as f32).round() + Vec2::ZERO;
        let mut input = Input::from_stick(if rng.chance(0.2) { Vec2::ZERO } else { stick });
        (input.primary, input.secondary, input.switch) =
            (rng.chance(0.1), rng.chance(0.1), rng.chance(0.05));
        setup.commands.push(Scheduled { tick, command: Command::Input(input) });
        let held = rng.range(HOLD.0, HOLD.1) * setup.tick_rate as f32;
        tick += held.max(setup.ticks as f32 / MOST_INPUTS).ceil() as u64;
    }
}
