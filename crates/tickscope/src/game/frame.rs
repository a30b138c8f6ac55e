//! Describing one frame of a game.

use super::agent::KindInfo;
use super::{Game, GameAgent};
use crate::{AgentId, Error, Fact, Frame, Input, Label, Stimulus, Tick, Vec2, unknown_name};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A frame being described. An agent that is left out has gone, unless it was
/// [suspended](Game::suspend), and one with a new id is new.
#[must_use = "call `think` to get the intents"]
pub struct GameFrame<'a> {
    game: &'a mut Game,
    frame: Frame,
    agents: Vec<GameAgent>,
    stimuli: Vec<Stimulus>,
    /// The kind of the last agent, which is most likely the next one's too.
    kind: Option<KindInfo>,
    tracing: bool,
}

impl<'a> GameFrame<'a> {
    pub(super) fn new(game: &'a mut Game, dt: f32) -> Self {
        let mut frame = Frame::new(game.setup.level.clone(), dt);
        let mut count = 0;
        if let Some(Tick { frame: last, decisions, .. }) = game.last.as_deref() {
            (frame.tick, frame.time, frame.facts) =
                (last.tick + 1, last.time + f64::from(last.dt), last.facts.clone());
            (frame.stimuli, count) = (decisions.emitted.clone(), last.agents.len());
        }
        let (agents, tracing) = (Vec::with_capacity(count), game.keeps_logs());
        Self { game, frame, agents, stimuli: Vec::new(), kind: None, tracing }
    }

    /// Adds an agent, in any order, under the game's own id. Its kind chooses its body and stack.
    pub fn agent(&mut self, id: u64, kind: &str, at: impl Into<Vec2>) -> &mut GameAgent {
        self.kind.take_if(|last| last.name != kind);
        let kind =
            self.kind.get_or_insert_with(|| match self.game.setup.kinds.get_key_value(kind) {
                Some((&name, kind)) => KindInfo { name, body: Some(kind.body) },
                None => KindInfo { name: Label::intern(kind), body: None },
            });
        self.agents.push(GameAgent::new(self.game, AgentId(id), kind, at.into(), self.tracing));
        self.agents.last_mut().expect("just pushed")
    }

    /// Puts a stimulus in this frame, such as a noise. Those that layers emit get there by themselves.
    pub fn emit(&mut self, stimulus: Stimulus) {
        self.stimuli.push(stimulus);
    }

    /// Announces a fact, such as a score. It stays until it is set again or withdrawn.
    pub fn fact(&mut self, name: &str, fact: impl Into<Fact>) {
        self.frame.facts.set(name, fact);
    }

    /// Withdraws a fact, so that this frame and those after it are without it.
    pub fn withdraw_fact(&mut self, name: &str) {
        self.frame.facts.remove(name);
    }

    /// Sets the keys that the player holds on this frame, for `script.player` and the like.
    pub fn input(&mut self, input: Input) {
        self.frame.input = input;
    }

    /// Decides for every agent. Read the result with [`Tick::intent`] or [`Tick::agents`].
    ///
    /// A refused frame changes nothing. A layer that panics is listed in the decisions' `failures`.
    pub fn think(mut self) -> Result<Arc<Tick>, Error> {
        self.agents.sort_by_key(|described| described.agent.id);
        self.check()?;
        let Self { game, mut frame, mut agents, mut stimuli, .. } = self;
        game.make_edits(&agents)?;
        frame.stimuli.append(&mut stimuli);
        let mut logs = Vec::new();
        agents.iter_mut().for_each(|described| described.finish(game, &mut logs));
        frame.agents.extend(agents.into_iter().map(|described| described.agent));
        #[cfg(feature = "timeline")]
        game.offer_checkpoints();
        let mut decisions = game.brain.think(&frame, &game.traced());
        decisions.add_logs(&frame, logs);
        let tick = Tick::new(frame, decisions);
        #[cfg(feature = "scenario")]
        let tick = game.tuning.with_changes(tick);
        let tick = Arc::new(tick);
        game.roster.follow(&tick.frame, game.last.as_ref().map(|last| &last.frame));
        game.last = Some(tick.clone());
        game.set_layers_props();
        game.observe();
        Ok(tick)
    }

    fn check(&self) -> Result<(), Error> {
        let dt = self.frame.dt;
        if !(dt.is_finite() && dt > 0.0) {
            return Err(Error::new(format!(
                "dt is {dt}, but must be above 0; skip the frame while the game is paused"
            )));
        }
        if let Some(GameAgent { agent, .. }) =
            self.agents.iter().find(|described| !described.has_body)
        {
            let unknown = unknown_name(
                "kind",
                &agent.kind,
                self.game.setup.kinds.keys().map(|kind| kind.as_str()),
            );
            return Err(Error::new(format!(
                "{unknown} (give an agent a `body` if only your own AI runs it)"
            )));
        }
        self.agents.iter().try_for_each(GameAgent::check)?;
        self.stimuli.iter().enumerate().try_for_each(|(earlier, stimulus)| {
            stimulus.check(earlier).map_err(|error| Error::new(error.message()))
        })?;
        let agents = self.agents.iter().map(|described| &described.agent);
        if let Some((twin, _)) =
            agents.clone().zip(agents.clone().skip(1)).find(|(a, b)| a.id == b.id)
        {
            return Err(Error::new(format!("the id {} is in the frame twice", twin.id.0)));
        }
        let names = agents.map(|agent| &agent.name);
        let checked_before = |last: &Arc<Tick>| {
            let mut pairs = names.clone().zip(&last.frame.agents);
            last.frame.agents.len() == self.agents.len()
                && pairs.all(|(name, was)| Arc::ptr_eq(name, &was.name) || *name == was.name)
        };
        let mut seen = BTreeSet::new();
        if !self.game.last.as_ref().is_some_and(checked_before)
            && let Some(name) = names
                .clone()
                .find(|name| !seen.insert(*name) || name.is_empty() || name.contains('/'))
        {
            return Err(Error::new(format!(
                "`{name}` cannot be this agent's name: a name is unique, not empty, and has no `/`"
            )));
        }
        Ok(())
    }
}
