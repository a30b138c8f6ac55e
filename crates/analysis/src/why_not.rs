//! What kept an option, a state, a step or a nested layer from running.

use crate::{Tree, TreeNode};
use std::fmt;
use tickscope_core::{Check, Label, Note, Status};

/// One step of the answer. The first is about the node that was asked for, and each further one
/// about the node that the one before names.
#[derive(Clone, Debug, PartialEq)]
pub struct WhyNot {
    /// A sentence, with names between backticks.
    pub text: String,
    /// The tests behind it, if the agent was watched.
    pub checks: Vec<Check>,
    /// Its other numbers.
    pub values: Vec<(Label, f32)>,
}

impl Tree<'_> {
    /// Why it did not run, or else that it did.
    pub fn why_not(&self, node: TreeNode) -> Vec<WhyNot> {
        let (mut answer, mut next) = (Vec::new(), Some(node));
        let mut told = Vec::new();
        while let Some(node) = next.filter(|node| !told.contains(node)) {
            told.push(node);
            let text;
            (text, next) = self.cause(node);
            let detail = self.note(node).and_then(|(_, detail)| detail);
            answer.push(WhyNot {
                text: format!("`{}` {text}", self.short_name(node)),
                checks: detail.map(|it| it.checks.clone()).unwrap_or_default(),
                values: detail.map(|it| it.values.clone()).unwrap_or_default(),
            });
        }
        answer
    }

    /// The end of a sentence on the node, and the node that tells more.
    fn cause(&self, node: TreeNode) -> (String, Option<TreeNode>) {
        let Some((note, detail)) = self.note(node) else {
            let Some(above) = self.within(node).map(TreeNode::Stack) else {
                return ("did not run: the agent has no such layer on this tick".into(), None);
            };
            let name = self.short_name(above);
            let text = match self.note(above).and_then(|(note, _)| note.status()) {
                Some(_) => format!("did not run: `{name}` failed before it got there"),
                None => format!("did not run: it is inside `{name}`, which did not run"),
            };
            return (text, Some(above));
        };
        let reason = note.text(detail);
        let TreeNode::Stack(stack) = node else {
            return (format!("ran: {reason}"), self.failure_above(node));
        };
        match note.status() {
            Some(Status::Running) => ("is running".into(), self.failure_above(node)),
            Some(Status::Done) => ("ran, and is done".into(), self.failure_above(node)),
            Some(Status::Failed) => (
                format!("was tried, but {}", if detail.is_some() { reason } else { "failed" }),
                self.failed_layer(stack),
            ),
            None if reason.is_empty() => self.passed_over(stack),
            None => (format!("did not run: {reason}"), None),
        }
    }

    /// The nearest stack round it that failed, and so threw away what it did.
    fn failure_above(&self, node: TreeNode) -> Option<TreeNode> {
        let above =
            std::iter::successors(self.within(node), |&stack| self.within(TreeNode::Stack(stack)));
        let has_failed = |&stack: &usize| {
            self.note(TreeNode::Stack(stack)).and_then(|it| it.0.status()) == Some(Status::Failed)
        };
        above.filter(has_failed).map(TreeNode::Stack).next()
    }

    /// The layer at which a stack failed, for its numbers.
    fn failed_layer(&self, stack: usize) -> Option<TreeNode> {
        let layers = self.outline.stacks[stack].layers.iter().map(|&layer| TreeNode::Layer(layer));
        layers.rev().find(|&layer| self.note(layer).is_some())
    }

    /// For a stack that its chooser did not consider.
    fn passed_over(&self, stack: usize) -> (String, Option<TreeNode>) {
        let outline = &self.outline.stacks[stack];
        let Some((chooser, detail)) = self.note(TreeNode::Layer(outline.chooser)) else {
            return ("did not run".into(), None);
        };
        let mut beside = self.outline.layers[outline.chooser].stacks.clone();
        let winner = beside
            .find(|&it| chooser.mode.is_some() && self.outline.stacks[it].mode == chooser.mode);
        let Some((winner, name)) = winner.zip(chooser.mode) else {
            let cause = match chooser.why {
                why if why == Note::DISABLED => "its plugin is disabled".to_owned(),
                why if why == Note::SUSPENDED => "the agent is suspended".to_owned(),
                _ => format!(
                    "{} says: {}",
                    self.short_name(TreeNode::Layer(outline.chooser)),
                    chooser.text(detail)
                ),
            };
            return (format!("did not run: {cause}"), None);
        };
        let cause = match outline.entry.map(|(list, _)| list) {
            Some("steps") => format!("the step `{name}` has not ended"),
            Some("states") if self.transitions(winner).any(|to| to == stack) => {
                format!("`{name}` has only just begun")
            }
            Some("states") => format!("the state is `{name}`, which has no transition to it"),
            _ if winner < stack => format!("`{name}`, above it, won"),
            _ => format!("`{name}` won"),
        };
        (format!("did not run: {cause}"), Some(TreeNode::Stack(winner)))
    }
}

impl fmt::Display for WhyNot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.text)?;
        self.checks.iter().try_for_each(|check| writeln!(f, "     check   {check}"))?;
        self.values
            .iter()
            .try_for_each(|(name, value)| writeln!(f, "     value   {name} = {value:.2}"))
    }
}
