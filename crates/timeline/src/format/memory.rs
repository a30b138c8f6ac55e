//! What a brain remembers, in a file.

use super::bytes::Bytes;
use super::command::EditFile;
use super::{Written, each, shallow};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use tickscope_core::{AgentId, AgentMemory, Body, Label, Memory};

#[derive(Serialize, Deserialize)]
pub(crate) struct MemoryFile {
    stacks: BTreeMap<Label, Value>,
    edits: Vec<EditFile>,
    agents: Vec<AgentFile>,
    coaches: BTreeMap<Label, Bytes>,
    #[serde(default)]
    kinds: BTreeMap<Label, (Body, Value)>,
}

#[derive(Serialize, Deserialize)]
struct AgentFile {
    id: AgentId,
    kind: Label,
    away: bool,
    states: BTreeMap<Label, Bytes>,
    running: Vec<Label>,
}

impl MemoryFile {
    pub(crate) fn write(memory: Memory) -> Written<Self> {
        let states = |all: BTreeMap<_, _>| all.into_iter().map(|(k, v)| (k, Bytes(v))).collect();
        let agent = |it: AgentMemory<_>| AgentFile {
            id: it.id,
            kind: it.kind,
            away: it.is_away,
            states: states(it.states),
            running: it.running,
        };
        each(memory.stacks.values(), shallow)?;
        Ok(Self {
            stacks: memory.stacks,
            edits: each(&memory.edits, EditFile::write)?,
            agents: memory.agents.into_iter().map(agent).collect(),
            coaches: states(memory.coaches),
            kinds: memory.kinds,
        })
    }

    pub(crate) fn read(self) -> Memory {
        let states = |all: BTreeMap<_, Bytes>| all.into_iter().map(|(k, v)| (k, v.0)).collect();
        let agent = |it: AgentFile| AgentMemory {
            id: it.id,
            kind: it.kind,
            is_away: it.away,
            states: states(it.states),
            running: it.running,
        };
        Memory {
            stacks: self.stacks,
            edits: self.edits.into_iter().map(EditFile::read).collect(),
            agents: self.agents.into_iter().map(agent).collect(),
            coaches: states(self.coaches),
            kinds: self.kinds,
        }
    }
}
