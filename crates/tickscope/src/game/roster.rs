//! What a game's agents carry from frame to frame, where the last frame does not say it.

use crate::{Agent, AgentId, Frame};
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub(super) struct Roster {
    /// Agents that are suspended, or whose props were set since the last frame.
    entries: BTreeMap<AgentId, Entry>,
}

#[derive(Clone)]
struct Entry {
    agent: Agent,
    is_suspended: bool,
}

impl Roster {
    /// The agent, if more is known of it here than in the last frame.
    #[inline]
    pub(super) fn newer(&self, id: AgentId) -> Option<&Agent> {
        self.entries.get(&id).map(|entry| &entry.agent)
    }

    /// Every agent of the last frame and every suspended one, as it is now.
    pub(super) fn all<'a>(
        &'a self,
        last: Option<&'a Frame>,
    ) -> impl Iterator<Item = &'a Agent> + Clone {
        let present = last.into_iter().flat_map(|frame| &frame.agents);
        let unchanged = present.filter(|agent| !self.entries.contains_key(&agent.id));
        self.entries.values().map(|entry| &entry.agent).chain(unchanged)
    }

    /// Keeps this version of an agent until the next frame, or for as long as it is suspended.
    pub(super) fn update(&mut self, agent: Agent) {
        let is_suspended = self.entries.get(&agent.id).is_some_and(|entry| entry.is_suspended);
        self.entries.insert(agent.id, Entry { agent, is_suspended });
    }

    pub(super) fn suspend(&mut self, agent: Agent) {
        self.entries.insert(agent.id, Entry { agent, is_suspended: true });
    }

    pub(super) fn forget(&mut self, id: AgentId, last: Option<&Frame>) {
        match self.entries.get_mut(&id) {
            Some(entry) if last.is_some_and(|last| last.agent(id).is_some()) => {
                entry.is_suspended = false;
            }
            _ => drop(self.entries.remove(&id)),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Takes in a new frame. A suspension ends when its agent is back after being left out.
    pub(super) fn follow(&mut self, frame: &Frame, before: Option<&Frame>) {
        self.entries.retain(|&id, entry| {
            let Some(now) = frame.agent(id) else { return entry.is_suspended };
            let never_left =
                before.and_then(|it| it.agent(id)).is_some_and(|was| was.kind == now.kind);
            entry.agent = now.clone();
            entry.is_suspended && never_left
        });
    }
}
