//! The brain inside a game that keeps its own positions, physics, ids and time step.

mod agent;
#[cfg(feature = "analysis")]
mod faults;
#[cfg(feature = "timeline")]
mod flight;
mod frame;
#[cfg(feature = "scenario")]
mod kinds_file;
mod navigation;
mod notice;
mod paths;
#[cfg(feature = "timeline")]
mod recording;
mod roster;
#[cfg(feature = "scenario")]
mod stack_changes;
#[cfg(all(feature = "timeline", feature = "analysis"))]
mod triggers;
#[cfg(feature = "scenario")]
mod tuning;

pub use agent::GameAgent;
#[cfg(feature = "timeline")]
pub use flight::FlightRecorder;
pub use frame::GameFrame;
pub use navigation::Route;
pub use notice::Notice;

use crate::{
    Agent, AgentId, AgentSpec, Brain, BrainEdit, Error, Level, Region, Registry, Setup, Threads,
    Tick, Watch, limits,
};
use roster::Roster;
use std::sync::Arc;

/// Tickscope's AI for your own game: describe a frame, think, and apply the intents.
///
/// `docs/games.md` is the guide.
pub struct Game {
    setup: Setup,
    starts: Vec<AgentSpec>,
    brain: Brain,
    watch: Watch,
    /// The tick before, from which names, props, headings and velocities carry over.
    last: Option<Arc<Tick>>,
    roster: Roster,
    notices: notice::Notices,
    registry: Registry,
    #[cfg(feature = "timeline")]
    recording: recording::Recording,
    #[cfg(feature = "timeline")]
    flights: flight::Flights,
    #[cfg(feature = "analysis")]
    detectors: Option<crate::analysis::Detectors>,
    #[cfg(feature = "scenario")]
    tuning: tuning::Tuning,
}

impl Game {
    /// Takes the setup's seed, plugins, kinds, teams and level. The rest is the game's own business.
    pub fn new(registry: &Registry, mut setup: Setup) -> Result<Self, Error> {
        let starts = std::mem::take(&mut setup.agents);
        setup.rules.clear();
        setup.commands.clear();
        (setup.restaged, setup.memory) = (None, None);
        let brain = Brain::new(registry, &setup)?;
        let game = Self {
            starts,
            brain,
            #[cfg(feature = "scenario")]
            tuning: tuning::Tuning::new(&setup),
            setup,
            notices: notice::Notices::default(),
            registry: registry.clone(),
            #[cfg(feature = "timeline")]
            flights: flight::Flights::default(),
            #[cfg(feature = "analysis")]
            detectors: None,
            watch: Watch::NONE,
            last: None,
            roster: Roster::default(),
            #[cfg(feature = "timeline")]
            recording: recording::Recording::default(),
        };
        game.prepare_tables();
        Ok(game)
    }

    /// What it was made from, with its present level and its kinds' present props.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The ground and the walls.
    pub fn level(&self) -> &Level {
        &self.setup.level
    }

    /// Sets the walls and the regions, from the next frame on. The kinds' tables are made now; for tiles,
    /// only where they differ from the last level's.
    pub fn set_level(&mut self, level: impl Into<Level>) {
        let old = std::mem::replace(&mut self.setup.level, Arc::new(level.into()));
        if old.polygons().is_none() {
            self.warn_of_layers_for_tiles();
        }
        self.level().take_over_from(&old);
        self.prepare_tables();
    }

    fn prepare_tables(&self) {
        self.setup
            .kinds
            .iter()
            .for_each(|(&name, kind)| self.brain.prepare(name, &kind.body, self.level()));
    }

    /// Loading refuses such a layer on polygons, but cannot know of a level that comes later.
    fn warn_of_layers_for_tiles(&mut self) {
        if self.level().polygons().is_some() {
            let mut setup = self.setup.clone();
            self.brain.describe(&mut setup);
            if let Err(error) = Brain::new(&self.registry, &setup) {
                self.notices.add(Notice::Warning(error.to_string()));
            }
        }
    }

    /// Adds, replaces or with `None` removes a door, an obstacle or another region, from the next
    /// frame on. To open or shut a door, [`Game::set`] the path `regions/NAME/shut`.
    pub fn set_region(
        &mut self,
        name: &str,
        region: impl Into<Option<Region>>,
    ) -> Result<(), Error> {
        let path = crate::edit::Path::Region(name.into(), Vec::new());
        let set = self.set_path(&path, &serde_json::to_value(region.into()).unwrap_or_default());
        set.map_err(|error| Error::new(error.message()).within(path))
    }

    /// The agents that the setup placed, such as those from its level's editor. The game spawns
    /// them, and hands each to [`GameAgent::start`].
    pub fn starts(&self) -> &[AgentSpec] {
        &self.starts
    }

    /// Sets whose numbers, gizmos and states are traced. By default nobody's are, until it records.
    pub fn set_watch(&mut self, watch: Watch) {
        self.watch = watch;
    }

    /// Sets the threads that the brain may use. By default it uses only the caller's.
    pub fn set_threads(&mut self, threads: Threads) {
        self.brain.set_threads(threads);
    }

    /// Lets an agent be left out of frames, as when it is pooled or far away. It comes back with its
    /// name, props, states and parameters, and that ends the suspension.
    pub fn suspend(&mut self, id: u64) -> Result<(), Error> {
        let Some(agent) = self.known_agent(AgentId(id)).cloned() else {
            return Err(Error::new(format!(
                "there is no agent #{id} to suspend; it must be in the last frame"
            )));
        };
        if self.roster.len() >= limits::AGENTS {
            return Err(Error::new(format!(
                "that is past the limit of {} suspended agents",
                limits::AGENTS
            )));
        }
        self.brain.edit(BrainEdit::Suspend(agent.id))?;
        self.roster.suspend(agent);
        Ok(())
    }

    /// Drops what was kept of a suspended agent, so that its id is new when it next turns up.
    pub fn forget(&mut self, id: u64) {
        if self.roster.newer(AgentId(id)).is_some() {
            // A brain refuses no id.
            let _ = self.brain.edit(BrainEdit::Forget(AgentId(id)));
            self.roster.forget(AgentId(id), self.last.as_ref().map(|last| &last.frame));
        }
    }

    /// Begins the next frame, whose intents will be applied for `dt` seconds.
    pub fn frame(&mut self, dt: f32) -> GameFrame<'_> {
        #[cfg(feature = "scenario")]
        self.take_in_kinds_file();
        GameFrame::new(self, dt)
    }

    /// The last frame, with the decisions made on it.
    pub fn last_tick(&self) -> Option<&Arc<Tick>> {
        self.last.as_ref()
    }

    /// What has happened since this was last asked: files written or not, faults found and kinds
    /// read again. Only the last 256 are kept.
    pub fn notices(&mut self) -> Vec<Notice> {
        #[cfg(feature = "timeline")]
        self.collect_files(false);
        self.notices.take()
    }

    /// Hands a finished tick to whatever looks on.
    fn observe(&mut self) {
        #[cfg(feature = "timeline")]
        self.record_last_tick();
        #[cfg(feature = "analysis")]
        self.look_for_faults();
        #[cfg(all(feature = "timeline", feature = "analysis"))]
        self.run_triggers();
    }

    /// Whom to trace on the coming frame.
    fn traced(&self) -> Watch {
        #[cfg(all(feature = "timeline", feature = "analysis"))]
        if self.flights.triggers.need_detail() {
            return Watch::ALL;
        }
        self.watch.clone()
    }

    /// Whether a game's own logs are kept in full. Nothing could work them out later.
    fn keeps_logs(&self) -> bool {
        #[cfg(feature = "timeline")]
        if self.flights.is_on() {
            return true;
        }
        self.watch != Watch::NONE
    }

    /// Sets the props that layers asked for. The game may set them again before the next frame.
    fn set_layers_props(&mut self) {
        for (id, key, value) in self.brain.take_prop_changes() {
            if let Some(mut agent) = self.known_agent(id).cloned()
                && agent.props.set(&key, value).is_ok()
            {
                self.roster.update(agent);
            }
        }
    }

    /// An agent of the last frame or a suspended one, with its present props.
    fn known_agent(&self, id: AgentId) -> Option<&Agent> {
        self.roster.newer(id).or_else(|| self.last.as_ref()?.frame.agent(id))
    }

    fn known_agents(&self) -> impl Iterator<Item = &Agent> + Clone {
        self.roster.all(self.last.as_ref().map(|last| &last.frame))
    }
}
