//! The commands that replay what a game, a scenario or a person did after the restaged moment.

use super::cast::{Cast, degrees, point_of};
use super::level_changes;
use crate::Mover;
use serde::Serialize;
use std::collections::BTreeMap;
use tickscope_core::edit::{self, AgentField, Path};
use tickscope_core::{
    Agent, Brain, BrainEdit, Command, Frame, Input, Name, Origin, Owner, Scheduled, Stimulus, Tick,
    Vec2,
};

/// An agent that covers more than so many times what its speed allows was put there by its game.
const TELEPORT: f32 = 3.0;

pub(super) struct Script {
    mover: Mover,
    commands: Vec<Scheduled>,
    /// The first change to a kind, with its tick.
    pub(super) first_tuning: Option<(u64, Path)>,
}

impl Script {
    /// Begins with what the first frame has, and agents' entries cannot say.
    pub(super) fn new(mover: Mover, frame: &Frame, cast: &Cast) -> Self {
        let mut commands = Vec::from_iter(frame.agents.iter().filter_map(|it| own_body(it, cast)));
        commands.extend((frame.input != Input::default()).then(|| input(frame)));
        commands.extend(frame.stimuli.iter().map(|stimulus| emit(stimulus, frame)));
        let commands = commands.into_iter().map(|command| Scheduled { tick: 0, command });
        Self { mover, commands: commands.collect(), first_tuning: None }
    }

    pub(super) fn len(&self) -> usize {
        self.commands.len()
    }

    pub(super) fn into_commands(self) -> Vec<Scheduled> {
        self.commands
    }

    /// Adds what was done between two recorded ticks, or says why a scenario cannot do that.
    /// `brain` has thought the first, and is made ready for the second.
    pub(super) fn add(
        &mut self,
        (before, now): (&Tick, &Tick),
        tick: u64,
        brain: &mut Brain,
        cast: &mut Cast,
    ) -> Result<(), String> {
        let (old, new) = (&before.frame, &now.frame);
        if let Some(lost) = new.agents.iter().find(|agent| !point_of(agent, 0).is_usable()) {
            return Err(format!(
                "after it, {} has numbers that are not finite or past the limit",
                lost.name
            ));
        }
        let mut commands = match self.mover {
            Mover::World => Vec::new(),
            _ => level_changes::between(&old.level, &new.level)?,
        };
        for edit in &now.decisions.edits {
            if let BrainEdit::Declare { kinds, props } = edit {
                cast.declare(kinds, props);
            }
            let _ = brain.edit(edit.clone());
        }

        if self.mover == Mover::World {
            given(now).for_each(|command| cast.follow(&command));
        }

        // What rules did, they will do again.
        let ruled =
            || now.commands.iter().filter(|it| it.origin == Origin::Rule).map(|it| &it.command);
        let is_removed_by_rule =
            |agent: &Agent| ruled().any(|it| *it == Command::Remove(agent.name.clone()));
        let is_spawned_by_rule = |agent: &Agent| {
            ruled().any(|it| matches!(it, Command::Spawn(spec) if spec.kind == agent.kind))
        };
        let gone =
            old.agents.iter().filter(|it| same(it, new).is_none() && !is_removed_by_rule(it));
        commands.extend(gone.map(|agent| Command::Remove(agent.name.clone())));
        let mut of_arrivals = Vec::new();
        for agent in new.agents.iter().filter(|agent| same(agent, old).is_none()) {
            let spec = cast.enter(agent, new, brain, tick);
            if !is_spawned_by_rule(agent) {
                commands.push(Command::Spawn(Box::new(spec)));
                of_arrivals.extend(own_body(agent, cast));
                of_arrivals.extend(target(agent, new).map(|name| set(agent, "target", name)));
            }
        }
        commands.append(&mut of_arrivals);
        match self.mover {
            Mover::World => commands.extend(given(now)),
            _ => commands.extend(written_by_game((before, now), brain, cast)),
        }
        // An arrival may have values of its own for a layer that is new on this tick.
        commands.sort_by_key(|command| {
            !matches!(command, Command::Set { path: Path::KindLayer(..), .. })
        });
        let landed = now.commands.iter().map(|applied| &applied.command);
        let of_kind = commands.iter().chain(landed).find_map(|command| match command {
            Command::Set { path: path @ (Path::KindLayer(..) | Path::KindBody(..)), .. } => {
                Some(path)
            }
            _ => None,
        });
        self.first_tuning = self.first_tuning.take().or(of_kind.map(|path| (tick, path.clone())));
        self.commands.extend(commands.into_iter().map(|command| Scheduled { tick, command }));
        Ok(())
    }
}

/// The commands of a scenario or a person, but for those that add and remove agents.
fn given(now: &Tick) -> impl Iterator<Item = Command> {
    let landed = now.commands.iter().filter(|it| it.origin != Origin::Rule && it.refused.is_none());
    landed.map(|applied| applied.command.clone()).filter(|command| match command {
        Command::Spawn(_) | Command::Remove(_) => false,
        // Its agent may have been removed on the same tick.
        Command::Set { path: Path::Agent(name, _), .. }
        | Command::Emit { source: Some(name), .. } => now.frame.named(name).is_some(),
        Command::Place { agent, .. } | Command::Launch { agent, .. } => {
            now.frame.agent(*agent).is_some()
        }
        _ => true,
    })
}

/// All that differs in a game's frame from what our world would have made of the one before.
fn written_by_game((before, now): (&Tick, &Tick), brain: &mut Brain, cast: &Cast) -> Vec<Command> {
    let (old, new) = (&before.frame, &now.frame);
    let mut commands =
        Vec::from_iter(now.decisions.edits.iter().filter_map(|it| edited(it, old, new)));
    let by_layers = brain.take_prop_changes().into_iter();
    let by_layers: BTreeMap<_, _> =
        by_layers.map(|(id, key, value)| ((id, key.as_str()), value)).collect();
    for (was, agent) in new.agents.iter().filter_map(|agent| Some((same(agent, old)?, agent))) {
        let written = agent.props.iter().filter(|&(key, value)| {
            by_layers.get(&(agent.id, key)).or(was.props.get(key)) != Some(value)
        });
        commands.extend(written.map(|(key, value)| Command::set_prop(agent, key, value.clone())));

        let (was_after, is_after) = (target(was, old), target(agent, new));
        let reach = TELEPORT * agent.body.max_speed() * old.dt + 2.0 * agent.radius();
        let is_teleported =
            cast.thinks(&agent.name) && new.level.offset(was.at(), agent.at()).length() > reach;
        let changes = [
            (was.team != agent.team).then(|| set(agent, "team", agent.team)),
            (was.body != agent.body).then(|| set(agent, "body", agent.body)),
            (was.goal != agent.goal).then(|| set(agent, "goal", agent.goal)),
            (was_after != is_after).then(|| set(agent, "target", is_after)),
            (was.face != agent.face).then(|| set(agent, "face_deg", agent.face.map(degrees))),
            (was.pace != agent.pace).then(|| set(agent, "pace", agent.pace)),
            (was.suspended != agent.suspended).then(|| set(agent, "suspended", agent.suspended)),
            is_teleported.then(|| set(agent, "at", agent.at())),
            is_teleported.then(|| set(agent, "heading_deg", degrees(agent.heading))),
        ];
        commands.extend(changes.into_iter().flatten());
    }

    let names =
        old.facts.iter().filter(|(name, _)| new.facts.get(name).is_none()).chain(new.facts.iter());
    for (name, _) in names.filter(|(name, _)| old.facts.get(name) != new.facts.get(name)) {
        let value = edit::to_json(&new.facts.get(name));
        commands.push(Command::Set { path: Path::Fact(name.into()), value });
    }
    commands.extend((old.input != new.input).then(|| input(new)));
    let own = new.stimuli.iter().skip(before.decisions.emitted.len());
    commands.extend(own.map(|stimulus| emit(stimulus, new)));
    commands
}

/// The command that makes a change to the brain. Suspensions are seen to as agents leave and return.
fn edited(edit: &BrainEdit, old: &Frame, new: &Frame) -> Option<Command> {
    let (path, value) = match edit.clone() {
        BrainEdit::Set(Owner::Kind(kind), path, value) => (Path::KindLayer(kind, path), value),
        BrainEdit::Set(Owner::Team(team), path, value) => (Path::Coach(team, path), value),
        BrainEdit::Set(Owner::Agent(id, _), path, value) => {
            let agent = new.agent(id)?;
            // An arrival's parameters are in its entry.
            let is_in_entry = same(agent, old).is_none() && path.part == edit::Part::Params;
            (!is_in_entry)
                .then_some((Path::Agent(agent.name.clone(), AgentField::Layer(path)), value))?
        }
        BrainEdit::Plugin(name, is_on) => (Path::Plugin(name), is_on.into()),
        _ => return None,
    };
    Some(Command::Set { path, value })
}

/// The same agent in another frame. A game may give an id to another kind or name.
fn same<'a>(agent: &Agent, other: &'a Frame) -> Option<&'a Agent> {
    other.agent(agent.id).filter(|it| it.name == agent.name && it.kind == agent.kind)
}

fn target<'a>(agent: &Agent, frame: &'a Frame) -> Option<&'a Name> {
    Some(&frame.agent(agent.target?)?.name)
}

fn set(agent: &Agent, field: &str, value: impl Serialize) -> Command {
    let Ok(Path::Agent(_, field)) = format!("agents/_/{field}").parse() else {
        unreachable!("`{field}` is a field of an agent")
    };
    Command::Set { path: Path::Agent(agent.name.clone(), field), value: edit::to_json(&value) }
}

fn own_body(agent: &Agent, cast: &Cast) -> Option<Command> {
    (agent.body != cast.body_of(agent.kind)).then(|| set(agent, "body", agent.body))
}

/// A game's stick is not checked, and a command's is.
fn input(frame: &Frame) -> Command {
    let mut input = frame.input;
    input.stick = input.stick.max(Vec2::NEG_ONE).min(Vec2::ONE);
    Command::Input(input)
}

fn emit(Stimulus { what, at, range, source, .. }: &Stimulus, frame: &Frame) -> Command {
    let source = source.and_then(|id| Some(frame.agent(id)?.name.clone()));
    Command::Emit { what: what.clone(), at: *at, range: *range, source }
}
