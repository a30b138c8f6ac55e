//! Turning a moment of a recording into a scenario of our own world.

mod cast;
mod drift;
mod kinds;
mod level_changes;
mod script;
mod trails;

use crate::{Error, History, Mover, Timeline};
use cast::Cast;
use script::Script;
use std::collections::BTreeSet;
use std::sync::Arc;
use tickscope_core::{
    Brain, Fact, Frame, Name, PhysicsKind, Restaged, Setup, World, limits, unknown_name,
};

/// By default a restaging lasts for the rest of the recording, within these seconds.
const SECONDS: (f64, f64) = (10.0, 30.0);
/// The replay ends early past so many agent-ticks, or so many commands.
const MOST_AGENT_TICKS: usize = 4_000_000;
const MOST_COMMANDS: usize = 50_000;

/// How to restage. The default suits most cases.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RestageOptions {
    /// The scenario's length. By default, the rest of the recording, but from 10 to 30 seconds.
    pub ticks: Option<u64>,
    /// What moves the bodies. By default that of the recording's setup, or one that can carry them.
    pub physics: Option<PhysicsKind>,
    /// Agents that are to follow their recorded trails, though they could think and move.
    pub follow: BTreeSet<Name>,
    /// Agents that are to move in our world, though they have no stack or took a player's input.
    pub think: BTreeSet<Name>,
}

/// A scenario whose tick 0 is a recorded moment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restaging {
    /// The scenario.
    pub setup: Setup,
    /// For each second, the farthest in metres that any agent of the unedited scenario has been from
    /// where it was recorded. It ends with the recording.
    pub drift: Vec<f32>,
    /// How it departs from the recording. Show these to the user.
    pub notes: Vec<String>,
}

impl Timeline {
    /// Makes a scenario of one tick of the current branch, with the states, props and level that it had.
    ///
    /// Agents with a stack think and move. The others, and those that took a player's input, follow
    /// their recorded trails. Whatever else the game or a person did is replayed.
    pub fn restage(&mut self, tick: u64, options: &RestageOptions) -> Result<Restaging, Error> {
        let (history, mover) = (self.current().history.clone(), self.mover());
        let mut before = history.tick(tick)?;
        let mut notes = Vec::new();
        let (mut setup, mut restaged, mut brain) = self.moment(&before.frame, &mut notes)?;
        if mover == Mover::Game {
            setup.tick_rate = tick_rate(&history, tick)?;
        }
        let [shortest, longest] = [SECONDS.0, SECONDS.1].map(|it| (it * setup.tick_rate) as u64);

        let mut cast = Cast::new(&mut setup, &brain, &before.frame, mover)?;
        let mut script = Script::new(mover, &before.frame, &cast);
        let (mut later, mut agent_ticks) = (history.ticks_in(tick + 1..u64::MAX), 0);
        loop {
            cast.think(&mut brain, &before);
            restaged
                .steps
                .push(before.frame.dt.clamp(*Restaged::STEP.start(), *Restaged::STEP.end()));
            restaged.ticks += 1;
            let is_wanted = restaged.ticks < options.ticks.unwrap_or(longest);
            let Some(now) = is_wanted.then(|| later.next()).flatten().transpose()? else { break };
            agent_ticks += now.frame.agents.len();
            let added = match agent_ticks > MOST_AGENT_TICKS || script.len() > MOST_COMMANDS {
                true => Err("that is as much as a scenario can hold".to_owned()),
                false => script.add((&before, &now), restaged.ticks, &mut brain, &mut cast),
            };
            if let Err(cause) = added {
                notes.push(format!("the replay ends at tick {}: {cause}", before.frame.tick));
                break;
            }
            cast.add_to_trails(&now.frame, restaged.ticks);
            before = now;
        }
        if restaged.steps.iter().all(|&step| step == (1.0 / setup.tick_rate) as f32) {
            restaged.steps.clear();
        }

        restaged.follow.extend(cast.followers());
        choose(&mut restaged.follow, options, &cast)?;
        setup.ticks = options.ticks.unwrap_or(restaged.ticks.max(shortest));
        notes.extend(script.first_tuning.take().map(|(tick, path)| {
            format!("the replay sets {path} at tick {tick}, over any edit of that; take such commands out, or restage a later moment")
        }));
        setup.commands = script.into_commands();
        restaged.replayed = setup.commands.len();
        let used = cast.used_kinds();
        cast.finish(&mut setup, &mut restaged);
        kinds::choose_physics(&mut setup, options.physics, &used, &mut notes);
        setup.restaged = Some(Arc::new(restaged.clone()));

        let world = World::new(self.registry(), setup.clone()).map_err(cannot_restage)?;
        let lost = world
            .brain()
            .warnings()
            .into_iter()
            .filter(|it| it.place().first().is_some_and(|it| it == "restaged"));
        notes.extend(lost.map(|warning| warning.to_string()));
        restaged.drift = drift::measure(world, &restaged);
        let drift = restaged.drift.iter().map(|(metres, _)| *metres).collect();
        trails::thin(&mut restaged, &mut notes);
        setup.restaged = Some(Arc::new(restaged));
        Ok(Restaging { setup, drift, notes })
    }

    /// The setup with no agents or commands, and the brain, as they are when `frame` is decided.
    fn moment(
        &mut self,
        frame: &Frame,
        notes: &mut Vec<String>,
    ) -> Result<(Setup, Restaged, Brain), Error> {
        let (mut setup, mut restaged) = (Setup::clone(self.setup()), Restaged::default());
        let tick = frame.tick;
        // A game's recording has no world, and today's code may not repeat another.
        let world = self.world_at(tick).ok().filter(|world| world.frame() == frame);
        let brain = match &world {
            Some(world) => world.brain().clone(),
            None => self.brain_at(tick).map_err(cannot_restage)?,
        };
        if let Some(world) = world {
            (setup.rules, restaged.rules) = world.written_rules();
        } else if !setup.rules.is_empty() {
            notes.push("today's code does not repeat this run, so its rules start afresh".into());
        }
        brain.describe(&mut setup);
        kinds::bring_up_to(tick, &mut setup, self)?;

        let earlier = setup.restaged.take();
        let seen = brain.on_its_clock(frame);
        let has_own_clock =
            earlier.as_ref().map_or(self.mover() == Mover::Game, |it| it.time.is_some());
        (restaged.tick, restaged.time) = (seen.tick, has_own_clock.then_some(seen.time));
        let watched = self.recording().and_then(|recording| recording.kinds_file());
        restaged.kinds_file = watched.map(|path| path.to_string_lossy().into_owned());
        if let Some(earlier) = earlier {
            restaged.kinds_file.clone_from(&earlier.kinds_file);
            restaged.follow.clone_from(&earlier.follow);
        }
        restaged.coaches = brain.written_coaches();
        for (name, fact) in frame.facts.iter() {
            if !matches!(fact, Fact::Number(number) if !number.is_finite()) {
                restaged.facts.set(name, fact.clone());
            }
        }
        if !std::mem::take(&mut setup.expect).is_empty() {
            notes.push("its expectations were about the whole run, and are left out".into());
        }
        let title = if setup.name.is_empty() { "A recording" } else { &setup.name };
        setup.name = format!("{title} at tick {tick}");
        setup.about = format!("Restaged from {:.1} s into a recording.", frame.time);
        (setup.level, setup.memory) = (frame.level.clone(), None);
        Ok((setup, restaged, brain))
    }
}

fn cannot_restage(cause: impl std::fmt::Display) -> Error {
    Error::refused(format!("this program cannot restage it: {cause}"))
}

/// The rate of a game's frames from `tick` on: exactly if they are of one length, and else their mean.
fn tick_rate(history: &History, tick: u64) -> Result<f64, Error> {
    const SAMPLE: u64 = 120;
    let ticks = history.ticks_in(tick..tick.saturating_add(SAMPLE));
    let mut lengths: Vec<f32> = ticks.map(|it| Ok(it?.frame.dt)).collect::<Result<_, Error>>()?;
    // One long hitch should not coarsen the ticks that follow the recording.
    lengths.sort_by(f32::total_cmp);
    let longest = 4.0 * lengths[(lengths.len() - 1) / 2];
    lengths.retain(|&dt| dt <= longest);
    let rate = lengths.len() as f64 / lengths.iter().copied().map(f64::from).sum::<f64>();
    lengths.dedup();
    let is_exact = matches!(lengths[..], [dt] if (1.0 / rate.round()) as f32 != dt);
    let rate = if is_exact || rate < 1.0 { rate } else { rate.round() };
    Ok(rate.clamp(0.1, limits::TICK_RATE))
}

/// Lays the user's choices over those who follow their trails by default.
fn choose(follow: &mut BTreeSet<Name>, options: &RestageOptions, cast: &Cast) -> Result<(), Error> {
    if let Some(name) = options.follow.union(&options.think).find(|name| !cast.has(name)) {
        return Err(unknown_name("agent", name, cast.names()).into());
    }
    if let Some(name) = options.follow.intersection(&options.think).next() {
        return Err(Error::refused(format!("{name} cannot both follow its trail and think")));
    }
    follow.extend(options.follow.iter().cloned());
    follow.retain(|name| cast.has(name) && !options.think.contains(name));
    Ok(())
}
