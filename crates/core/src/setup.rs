//! A scenario as plain data, with its files already read.

use crate::edit::{self, AgentField, Path};
use crate::naming::Naming;
use crate::{
    AgentSpec, Body, Colour, Command, Error, Label, Level, Memory, Name, PhysicsKind, Props,
    Restaged, Scheduled, Sprite,
};
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Everything that a run starts from. [`crate::World::new`] checks it.
///
/// Start from the default, chain the setters, and assign to whatever field has none:
///
/// ```
/// use tickscope_core::{AgentSpec, Body, Kind, Setup, Vec2};
///
/// let mut setup = Setup::default()
///     .with_seed(7)
///     .with_kind("guard", Kind::new(Body::disc(0.4, 3.0), []))
///     .with_agent(AgentSpec::new("guard", Vec2::ZERO).named("bob"));
/// setup.about = "One guard, and nothing to guard.".to_owned();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setup {
    /// A title.
    pub name: String,
    /// One line for the gallery.
    pub about: String,
    /// Keys all randomness.
    pub seed: u64,
    /// Ticks a second.
    pub tick_rate: f64,
    /// The length of a headless run.
    pub ticks: u64,
    /// The plugins that start enabled; `None` for all that are registered.
    pub plugins: Option<Vec<String>>,
    /// What moves the bodies.
    pub physics: PhysicsKind,
    /// The ground and the walls.
    pub level: Arc<Level>,
    /// The kinds of agent, by name.
    pub kinds: BTreeMap<Label, Kind>,
    /// The agents at tick 0.
    pub agents: Vec<AgentSpec>,
    /// The teams that have a coach or a colour, by name.
    pub teams: BTreeMap<Label, Team>,
    /// The rules, in the order that they judge.
    pub rules: Vec<LayerSpec>,
    /// Commands that land during the run. Those of one tick land in this order.
    pub commands: Vec<Scheduled>,
    /// What a headless run must show.
    pub expect: Vec<Expectation>,
    /// The recorded moment that it was made from.
    #[doc(hidden)]
    pub restaged: Option<Arc<Restaged>>,
    /// What the brain knows already, in a recording that begins in the middle of a game.
    #[doc(hidden)]
    pub memory: Option<Arc<Memory>>,
}

/// A body and a stack of layers.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Kind {
    /// The body.
    pub body: Body,
    /// The layers, in the order that they decide.
    pub stack: Vec<LayerSpec>,
    /// Its colour in the viewport.
    pub colour: Option<Colour>,
    /// Its flip-book in the viewport.
    pub sprite: Option<Sprite>,
    /// The props that each of its agents starts with.
    pub props: Props,
}

/// A behaviour, coach or rule by name, with the parameters that differ from its defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct LayerSpec {
    /// Its registered name.
    pub name: String,
    /// A JSON object.
    pub params: Value,
}

/// A team.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Team {
    /// Its coach.
    pub coach: Option<LayerSpec>,
    /// The colour of members whose kind has none.
    pub colour: Option<Colour>,
}

/// A query that a run must satisfy.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expectation {
    /// It holds for some agent on some tick.
    Eventually(String),
    /// It holds for no agent on any tick.
    Never(String),
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            name: String::new(),
            about: String::new(),
            seed: 0,
            tick_rate: 60.0,
            ticks: 600,
            plugins: None,
            physics: PhysicsKind::default(),
            level: Arc::default(),
            kinds: BTreeMap::new(),
            agents: Vec::new(),
            teams: BTreeMap::new(),
            rules: Vec::new(),
            commands: Vec::new(),
            expect: Vec::new(),
            restaged: None,
            memory: None,
        }
    }
}

impl Setup {
    /// The same with this seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, lasting so many ticks.
    #[must_use]
    pub fn with_ticks(self, ticks: u64) -> Self {
        Self { ticks, ..self }
    }

    /// The same at so many ticks a second.
    #[must_use]
    pub fn with_tick_rate(self, tick_rate: f64) -> Self {
        Self { tick_rate, ..self }
    }

    /// The same, moved by this backend.
    #[must_use]
    pub fn with_physics(self, physics: PhysicsKind) -> Self {
        Self { physics, ..self }
    }

    /// The same on this level.
    #[must_use]
    pub fn with_level(self, level: impl Into<Arc<Level>>) -> Self {
        Self { level: level.into(), ..self }
    }

    /// Adds a kind, or replaces the one of that name.
    #[must_use]
    pub fn with_kind(mut self, name: impl Into<Label>, kind: Kind) -> Self {
        self.kinds.insert(name.into(), kind);
        self
    }

    /// Adds an agent or a group.
    #[must_use]
    pub fn with_agent(mut self, spec: AgentSpec) -> Self {
        self.agents.push(spec);
        self
    }

    /// Adds a rule, which judges after the others.
    #[must_use]
    pub fn with_rule(mut self, rule: LayerSpec) -> Self {
        self.rules.push(rule);
        self
    }

    /// Changes what the run starts from. `path` is a [`Path`], or `seed`, `ticks`, `tick_rate` or
    /// `physics`. A path that leads nowhere is refused when the world is built.
    ///
    /// A start field of an agent with an entry of its own changes that entry, as editing the file
    /// would. Anything else becomes a command at tick 0.
    pub fn set(&mut self, path: &str, value: Value) -> Result<(), Error> {
        let set = match path {
            "seed" => edit::read(&value).map(|seed| self.seed = seed),
            "ticks" => edit::read(&value).map(|ticks| self.ticks = ticks),
            "tick_rate" => edit::read(&value).map(|rate| self.tick_rate = rate),
            "physics" => edit::read(&value).map(|physics| self.physics = physics),
            _ => self.set_path(path.parse()?, value),
        };
        set.map_err(|error| error.within(path))
    }

    fn set_path(&mut self, path: Path, value: Value) -> Result<(), Error> {
        if let Path::Agent(name, field) = &path
            && let Some(entry) = self.entry_of(name)
        {
            // A command at tick 0 would land on top of whatever the entry says.
            let is_own = self.agents[entry].count == 1 && !self.sets_at_start(&path);
            if is_own
                && let Some(field) = field.in_table()
                && field.edit_start(&mut self.agents[entry], &value)?
            {
                return Ok(());
            }
            // A command may move an agent into a wall, but it must not start in one.
            if *field == AgentField::At {
                self.level.check_start(edit::point(&value)?)?;
            }
        }
        self.commands.push(Scheduled { tick: 0, command: Command::Set { path, value } });
        Ok(())
    }

    /// The index of the entry of `agents` that makes the agent of this name.
    fn entry_of(&self, name: &Name) -> Option<usize> {
        let mut counts = self.agents.iter().map(|spec| spec.count);
        counts.try_fold(0, usize::checked_add).filter(|&total| total <= crate::limits::AGENTS)?;
        let names = Naming::default().name_all(&self.agents, &[]).ok()?;
        let entries = self
            .agents
            .iter()
            .enumerate()
            .flat_map(|(index, spec)| std::iter::repeat_n(index, spec.count));
        entries.zip(names).find(|(_, other)| other == name).map(|(index, _)| index)
    }

    fn sets_at_start(&self, path: &Path) -> bool {
        let sets = |command: &Command| matches!(command, Command::Set { path: other, .. } if other == path);
        self.commands.iter().any(|due| due.tick == 0 && sets(&due.command))
    }
}

impl Kind {
    /// A body with these layers, and no colour or sprite of its own.
    pub fn new(body: Body, stack: impl Into<Vec<LayerSpec>>) -> Self {
        Self { body, stack: stack.into(), ..Self::default() }
    }
}

impl LayerSpec {
    /// This behaviour, coach or rule with its default parameters.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), params: Value::Object(serde_json::Map::new()) }
    }
}
