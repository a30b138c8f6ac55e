//! The options that several commands share.

use crate::outcome::{Context, Refusal};
use crate::streams::warn;
use std::num::NonZeroU64;
use tickscope_core::{Command, Registry, Scheduled, Setup, Tick, World, unknown_name};
use tickscope_export::Source;
use tickscope_scenario::parse_value;

/// Changes to a scenario.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Changing the scenario")]
pub(crate) struct Changes {
    /// Run for so many ticks
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Use this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Start with this plugin disabled, so that its layers pass the intent through
    #[arg(long, value_name = "PLUGIN")]
    disable: Vec<String>,
    /// Change what the run starts from, as in kinds/monster/body/max_speed=4. VALUE is RON
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Change something just before that tick's frame, as in '120:agents/grunt/at=(2, 3)'
    #[arg(long, value_name = "TICK:PATH=VALUE")]
    edit: Vec<String>,
}

impl Changes {
    /// The changed setup. It is checked after each option, so that an error names the right one.
    pub(crate) fn apply(&self, mut setup: Setup, registry: &Registry) -> Result<Setup, Refusal> {
        setup.ticks = self.ticks.unwrap_or(setup.ticks);
        if let Some(seed) = self.seed {
            setup.seed = seed;
            check(&setup, registry).about(format_args!("--seed {seed}"))?;
        }
        for plugin in &self.disable {
            disable(&mut setup, plugin, registry).about(format_args!("--disable {plugin}"))?;
        }
        for text in &self.set {
            set(&mut setup, text, registry).about(format_args!("--set {text}"))?;
        }
        for text in &self.edit {
            edit(&mut setup, text, registry).about(format_args!("--edit {text}"))?;
        }
        Ok(setup)
    }
}

fn disable(setup: &mut Setup, plugin: &str, registry: &Registry) -> Result<(), Refusal> {
    let all = || registry.plugins().iter().map(ToString::to_string);
    if !all().any(|name| name == plugin) {
        return Err(unknown_name("plugin", plugin, all()).into());
    }
    setup.plugins.get_or_insert_with(|| all().collect()).retain(|name| name != plugin);
    Ok(())
}

fn set(setup: &mut Setup, text: &str, registry: &Registry) -> Result<(), Refusal> {
    let (path, value) = text.split_once('=').ok_or(Refusal::new("write it as PATH=VALUE"))?;
    setup.set(path.trim(), parse_value(value)?).map_err(|error| Refusal::new(error.message()))?;
    check(setup, registry)
}

fn edit(setup: &mut Setup, text: &str, registry: &Registry) -> Result<(), Refusal> {
    let parts = text.split_once(':').and_then(|(tick, assignment)| {
        Some((tick.trim().parse::<u64>().ok()?, assignment.split_once('=')?))
    });
    let (tick, (path, value)) = parts.ok_or(Refusal::new("write it as TICK:PATH=VALUE"))?;
    setup.commands.push(Scheduled { tick, command: Command::set(path, parse_value(value)?)? });
    check(setup, registry)?;
    if tick >= setup.ticks {
        warn(format_args!("--edit {text} never lands, as the run has {} ticks", setup.ticks));
    }
    Ok(())
}

fn check(setup: &Setup, registry: &Registry) -> Result<(), Refusal> {
    World::new(registry, setup.clone()).map(drop).map_err(plain)
}

/// An option becomes a command of the setup, whose index would mean nothing to the user.
pub(crate) fn plain(error: tickscope_core::Error) -> Refusal {
    match error.place() {
        [first, ..] if first == "commands" => Refusal::new(error.message()),
        _ => error.into(),
    }
}

/// How many threads to use.
#[derive(clap::Args)]
pub(crate) struct ThreadsOption {
    /// Use so many threads; results never depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadsOption {
    pub(crate) fn count(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or_else(cores, usize::from)
    }
}

/// Which ticks to dump.
#[derive(clap::Args)]
pub(crate) struct Every {
    /// Dump only each Nth tick
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    every: Option<NonZeroU64>,
}

impl Every {
    pub(crate) fn includes(&self, tick: &Tick) -> bool {
        self.every.is_none_or(|every| tick.frame.tick % every == 0)
    }
}

fn at_least_one(text: &str) -> Result<NonZeroU64, &'static str> {
    text.parse().map_err(|_| "give a whole number of at least 1")
}

/// Where a written crate finds Tickscope.
#[derive(clap::Args)]
pub(crate) struct SourceOption {
    /// Tickscope's folder, or its git URL with an optional #REVISION [default: what this program was built from]
    #[arg(long, value_name = "PATH|URL")]
    source: Option<String>,
}

impl SourceOption {
    pub(crate) fn given(&self) -> Result<Option<Source>, Refusal> {
        self.source.as_deref().map(Source::parse).transpose().about("--source")
    }
}
