//! An agent's layers and nested stacks as a tree, with how each stands on a tick and when each ran.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use tickscope_core::outline::{Outline, Stacks};
use tickscope_core::{Label, LayerDetail, Name, Note, Setup, Source, Status, Tick};

/// One agent's tree on one tick.
#[derive(Clone, Copy)]
pub struct Tree<'a> {
    /// Of the agent's kind.
    pub outline: &'a Outline,
    /// When.
    pub tick: &'a Tick,
    /// Who.
    pub source: Source,
}

/// A layer or a stack, by its place in the outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeNode {
    /// A leaf, or a choosing layer.
    Layer(usize),
    /// An option, a state, a step, or a wrapper's only stack.
    Stack(usize),
}

/// What became of a node on one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeState {
    /// It ran. A layer has the status of its stack.
    Ran(Status),
    /// A condition, a cooldown or a score kept it from running.
    Refused,
    /// It was not considered.
    Idle,
}

impl<'a> Tree<'a> {
    /// Every node in reading order, with its depth.
    pub fn nodes(&self) -> Vec<(TreeNode, usize)> {
        let mut nodes = Vec::new();
        self.add_nodes(&self.outline.top, 0, &mut nodes);
        nodes
    }

    fn add_nodes(&self, layers: &[usize], depth: usize, nodes: &mut Vec<(TreeNode, usize)>) {
        for &layer in layers {
            nodes.push((TreeNode::Layer(layer), depth));
            for stack in self.outline.layers[layer].stacks.clone() {
                // A wrapper's only stack would add a line and say nothing more.
                let is_named = self.outline.stacks[stack].mode.is_some();
                nodes.extend(is_named.then_some((TreeNode::Stack(stack), depth + 1)));
                self.add_nodes(
                    &self.outline.stacks[stack].layers,
                    depth + 1 + usize::from(is_named),
                    nodes,
                );
            }
        }
    }

    /// Its whole name, as in notes.
    pub fn name(&self, node: TreeNode) -> Label {
        match node {
            TreeNode::Layer(layer) => self.outline.layers[layer].name,
            TreeNode::Stack(stack) => self.outline.stacks[stack].name,
        }
    }

    /// Its name without the stacks above it.
    pub fn short_name(&self, node: TreeNode) -> &'static str {
        let above = self.within(node).map_or(0, |stack| self.outline.stacks[stack].name.len());
        self.name(node).as_str()[above..].trim_end_matches(':')
    }

    /// The stack that it lies in, unless that is the kind's own.
    pub fn within(&self, node: TreeNode) -> Option<usize> {
        match node {
            TreeNode::Layer(layer) => self.outline.layers[layer].within,
            TreeNode::Stack(stack) => {
                self.outline.layers[self.outline.stacks[stack].chooser].within
            }
        }
    }

    /// What it said, if it ran or its chooser did.
    pub fn note(&self, node: TreeNode) -> Option<(&'a Note, Option<&'a LayerDetail>)> {
        let (name, mut all) =
            (self.name(node), self.tick.layers(self.source).chain(self.tick.stacks(self.source)));
        all.find(|(note, _)| note.layer == name)
    }

    /// What became of it.
    pub fn state(&self, node: TreeNode) -> NodeState {
        let Some((note, _)) = self.note(node) else { return NodeState::Idle };
        let above = self.within(node).map(|stack| self.state(TreeNode::Stack(stack)));
        match (node, note.status(), above) {
            (TreeNode::Stack(_), None, _) if note.why.is_empty() => NodeState::Idle,
            (TreeNode::Stack(_), None, _) => NodeState::Refused,
            // What it did was thrown away with the stack round it.
            (_, _, Some(failed @ NodeState::Ran(Status::Failed))) => failed,
            (TreeNode::Stack(_), Some(status), _) => NodeState::Ran(status),
            (TreeNode::Layer(_), _, above) => above.unwrap_or(NodeState::Ran(Status::Running)),
        }
    }

    /// A stack's score with its stickiness, if it has one and the agent was watched.
    pub fn score(&self, stack: usize) -> Option<f32> {
        let values = &self.note(TreeNode::Stack(stack))?.1?.values;
        let value = |name: &str| values.iter().find(|it| it.0 == name).map(|it| it.1);
        Some(value("score")? + value("stickiness").unwrap_or(0.0))
    }

    /// The stacks beside this one that its transitions lead to.
    pub fn transitions(&self, stack: usize) -> impl Iterator<Item = usize> {
        let outline = self.outline;
        let beside = outline.layers[outline.stacks[stack].chooser].stacks.clone();
        let names = outline.entry(stack)["go"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|go| go["to"].as_str());
        names.filter_map(move |to| {
            beside.clone().find(|&it| outline.stacks[it].mode.is_some_and(|mode| mode == to))
        })
    }

    /// A query that holds while this node runs for this agent.
    pub fn query(&self, node: TreeNode) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let list = if let TreeNode::Stack(_) = node { "running" } else { "layers" };
        let (agent, name) = (self.source.name(&self.tick.frame), self.name(node));
        format!(
            "agent.name == {} && {} in agent.{list}",
            quoted(&agent),
            quoted(name.trim_end_matches(':'))
        )
    }
}

/// One agent's outline through a run, and the ticks on which each of its nodes ran.
#[derive(Clone, Debug, Default)]
pub struct Runs {
    agent: Name,
    stacks: Arc<Stacks>,
    /// Each with its first tick and the agent's kind.
    outlines: Vec<(u64, Label, Arc<Outline>)>,
    is_outdated: bool,
    /// The tick after the last that it has been given.
    pub end: u64,
    spans: BTreeMap<Label, Vec<Range<u64>>>,
}

impl Runs {
    /// For the agent of this name, before any tick.
    pub fn new(setup: &Setup, agent: impl Into<Name>) -> Self {
        Self { agent: agent.into(), stacks: Arc::new(Stacks::new(setup)), ..Self::default() }
    }

    /// Takes the next tick.
    pub fn push(&mut self, tick: &Tick) {
        self.end = tick.frame.tick + 1;
        for edit in &tick.decisions.edits {
            self.is_outdated |= Arc::make_mut(&mut self.stacks).follow(edit);
        }
        let (now, Some(agent)) = (tick.frame.tick, tick.frame.named(&self.agent)) else { return };
        if std::mem::take(&mut self.is_outdated)
            || self.outlines.last().is_none_or(|last| last.1 != agent.kind)
        {
            let outline = Outline::new(&self.stacks, agent.kind, None).unwrap_or_default();
            self.outlines.push((now, agent.kind, Arc::new(outline)));
        }
        let source = Source::Agent(agent.id);
        if tick.stacks(source).next().is_none() {
            return;
        }
        let stacks =
            tick.stacks(source).filter(|it| it.0.status().is_some_and(|it| it != Status::Failed));
        for (note, _) in tick.layers(source).chain(stacks) {
            let spans = self.spans.entry(note.layer).or_default();
            match spans.last_mut() {
                Some(last) if last.end == now => last.end += 1,
                _ => spans.push(now..now + 1),
            }
        }
    }

    /// The outline on a tick, or on the nearest that has been read.
    pub fn outline(&self, tick: u64) -> Option<&Outline> {
        let later = self.outlines.partition_point(|(from, ..)| *from <= tick);
        self.outlines.get(later.saturating_sub(1)).map(|(.., outline)| &**outline)
    }

    /// The last tick before this one on which it ran, leaving out a stretch that is still going on.
    pub fn last(&self, name: Label, tick: u64) -> Option<u64> {
        Some(self.spans.get(&name)?.iter().rfind(|span| span.end <= tick)?.end - 1)
    }

    /// The first tick after this one on which it begins.
    pub fn next(&self, name: Label, tick: u64) -> Option<u64> {
        Some(self.spans.get(&name)?.iter().find(|span| span.start > tick)?.start)
    }
}
