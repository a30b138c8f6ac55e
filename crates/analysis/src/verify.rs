//! Proves that rewinding, threads and tracing change nothing.

use crate::{Difference, first_difference};
use std::fmt;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, LayerPath, Part, Path};
use tickscope_core::{
    Error, Frame, LayerDetail, Registry, Senses, Setup, Source, StateJson, Threads, Tick, Watch,
    World,
};

/// The run is cut into so many parts. Each is rewound to its start and to its most crowded tick.
const PARTS: u64 = 4;
/// How many ticks a rewound world runs on for.
const RUN_ON: u64 = 300;
/// The most agents times ticks that are held at once, which keeps memory flat.
const MOST_HELD: u64 = 50_000;
/// Bodies count as touching within this many times their radii.
const TOUCH: f32 = 1.05;

/// What was done differently in the run that did not agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trial {
    /// The run went on again from a keyframe.
    Rewind {
        /// The keyframe's tick.
        from: u64,
    },
    /// It ran on two threads.
    Threads,
    /// It ran with tracing off.
    Tracing,
}

/// What [`verify`] covered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// The length of the run.
    pub ticks: u64,
    /// The hash of its last tick.
    pub hash: u64,
    /// The ticks that it was rewound to, in order.
    pub keyframes: Vec<u64>,
}

/// Why [`verify`] did not pass.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// The world could not be built.
    #[error(transparent)]
    Setup(#[from] Error),
    /// Two runs that should agree do not.
    #[error("{trial} changes the run at {difference}")]
    Differs {
        /// The check that failed.
        trial: Trial,
        /// The first run's value is on the left.
        difference: Box<Difference>,
    },
}

/// Runs the setup with everyone traced, and checks that it goes the same way with tracing off, on
/// two threads, and when rewound to keyframes, among them the ticks where most bodies touch.
pub fn verify(registry: &Registry, setup: &Setup) -> Result<Verified, VerifyError> {
    let setup = Arc::new(setup.clone());
    let mut world = World::new(registry, setup.clone())?;
    let mut untraced = Rerun { trial: Trial::Tracing, world: world.clone(), until: u64::MAX };
    // This one is built anew, so that building a world is checked too.
    let mut reruns = vec![Rerun::rewound(World::new(registry, setup.clone())?)];
    let mut threaded = Rerun { trial: Trial::Threads, ..untraced.clone() };
    threaded.world.set_threads(Threads::new(2)?.even_for_few());

    let mut verified = Verified { ticks: setup.ticks, ..Verified::default() };
    let mut picker = Picker { part: setup.ticks.div_ceil(PARTS), most_touching: 0 };
    verified.keyframes.push(0);
    while world.frame().tick < setup.ticks {
        let start = world.clone();
        let (ticks, keyframes) = picker.run_stretch(&mut world, setup.ticks);
        if let Err(fault) = untraced.follow(&ticks, &Watch::NONE) {
            // Tracing is to blame only if the stretch repeats when nothing is changed.
            Rerun { until: u64::MAX, ..Rerun::rewound(start) }.follow(&ticks, &Watch::ALL)?;
            return Err(fault);
        }
        verified.keyframes.extend(keyframes.iter().map(|keyframe| keyframe.frame().tick));
        reruns.extend(keyframes.into_iter().map(Rerun::rewound));
        for rerun in reruns.iter_mut().chain([&mut threaded]) {
            rerun.follow(&ticks, &Watch::NONE)?;
        }
        reruns.retain(|rerun| rerun.world.frame().tick < rerun.until);
        verified.hash = ticks.last().map_or(0, |tick| tick.hash);
    }
    Ok(verified)
}

/// Runs the first run, and picks its keyframes.
struct Picker {
    part: u64,
    most_touching: usize,
}

impl Picker {
    /// Runs to the end of this part, or for as many ticks as can be held.
    fn run_stretch(&mut self, world: &mut World, end: u64) -> (Vec<Tick>, Vec<World>) {
        let start = world.frame().tick;
        let held = (MOST_HELD / (world.frame().agents.len() as u64 + 1)).max(1);
        let end = end.min(start + held).min((start / self.part + 1).saturating_mul(self.part));
        let mut keyframes = Vec::new();
        if start.is_multiple_of(self.part) {
            self.most_touching = touching(world.frame());
            keyframes.extend((start > 0).then(|| world.clone()));
        }
        // A later stretch of one part must be clearly more crowded, or a gathering crowd would
        // start a rerun in every stretch.
        let mut to_beat = self.most_touching * if start.is_multiple_of(self.part) { 1 } else { 2 };
        let (mut ticks, mut crowded) = (Vec::new(), None);
        for _ in start..end {
            let count = touching(world.frame());
            if count > to_beat {
                (to_beat, self.most_touching, crowded) = (count, count, Some(world.clone()));
            }
            ticks.push(world.step(&Watch::ALL));
        }
        keyframes.extend(crowded);
        (ticks, keyframes)
    }
}

/// How many agents touch a wall, plus how many touch another agent.
fn touching(frame: &Frame) -> usize {
    let senses = Senses::new(frame);
    let count = |agent: &tickscope_core::Agent| {
        let reach = TOUCH * (agent.radius() + senses.largest_radius());
        let touches = (senses.nearest_few(agent, reach, 1).into_iter())
            .any(|other| other.distance <= TOUCH * (agent.radius() + other.agent.radius()));
        let wall = frame.level.nearest_wall(agent.at(), TOUCH * agent.radius());
        usize::from(touches) + usize::from(wall.is_some())
    };
    frame.agents.iter().map(count).sum()
}

/// A world that must repeat the first run.
#[derive(Clone)]
struct Rerun {
    trial: Trial,
    world: World,
    until: u64,
}

impl Rerun {
    fn rewound(world: World) -> Self {
        let from = world.frame().tick;
        Self { trial: Trial::Rewind { from }, world, until: from + RUN_ON }
    }

    fn follow(&mut self, ticks: &[Tick], watch: &Watch) -> Result<(), VerifyError> {
        let due = self.world.frame().tick..self.until;
        for expected in ticks.iter().filter(|tick| due.contains(&tick.frame.tick)) {
            let mut tick = self.world.step(watch);
            if tick.hash != expected.hash {
                add_states(&mut tick, &self.world);
            }
            if let Some(difference) = first_difference(expected, &tick) {
                return Err(VerifyError::Differs {
                    trial: self.trial,
                    difference: difference.into(),
                });
            }
        }
        Ok(())
    }
}

/// Gives an untraced tick the states of the world that it left, so that a field can be named.
fn add_states(tick: &mut Tick, world: &World) {
    let state = |layer| LayerPath { layer, part: Part::State, fields: Vec::new() };
    let read = |path: Path| {
        let mut detail = LayerDetail::default();
        detail.state = StateJson(world.get(&path).ok()?.to_string());
        Some(detail)
    };
    for (index, agent) in tick.frame.agents.iter().enumerate() {
        let path = |layer| Path::Agent(agent.name.clone(), AgentField::Layer(state(layer)));
        let notes = tick.decisions.notes(index);
        let layers = notes.iter().map(|note| read(path(note.layer)).unwrap_or_default()).collect();
        let detail = tickscope_core::Detail { layers, ..Default::default() };
        tick.decisions.details.entry(agent.id).or_insert(detail);
    }
    for report in tick.decisions.reports.iter_mut().filter(|report| report.detail.is_none()) {
        report.detail = read(match report.source {
            Source::Coach(team) => Path::Coach(team, state(report.note.layer)),
            _ => Path::Rule(state(report.note.layer)),
        });
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rewind { from } => write!(f, "rewinding to tick {from}"),
            Self::Threads => f.write_str("running on two threads"),
            Self::Tracing => f.write_str("turning tracing off"),
        }
    }
}
