//! The edits, and a scenario part of the way through some.

use super::{Difference, Document, LevelEdit, refusal, tree};
use crate::syntax::{self, Style};
use crate::text::Text;
use crate::{ScenarioError, write};
use serde_json::{Value, json};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem::discriminant;
use tickscope_core::edit::Path;
use tickscope_core::{Command, Error, Expectation, Label, Name, Scheduled, Setup, World};

/// A change to a scenario.
#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Makes it start as this command would leave it, by its own fields wherever it has one for that.
    Start(Command),
    /// Adds commands, and makes the run long enough for them.
    Schedule(Vec<Scheduled>),
    /// Gives it the `commands` and `ticks` of this setup.
    Run(Box<Setup>),
    /// Sets what is written at a place, such as `kinds`, `guard`, `colour`. `None` takes it out.
    Field(Vec<String>, Option<Value>),
    /// A kind as it is written.
    AddKind(Label, Value),
    /// Its agents go with it.
    RemoveKind(Label),
    /// From the first name to the second, wherever the scenario names it.
    RenameKind(Label, Label),
    /// The same for an agent.
    RenameAgent(Name, Name),
    /// Another level.
    Level(LevelEdit),
    /// One more expectation.
    Expect(Expectation),
    /// Makes the changes that were found between two other versions of it.
    Copy(Vec<Difference>),
}

pub(crate) struct Draft<'a> {
    /// The scenario as it was last read. Agents that have been removed since are null in `tree`, so its indices hold.
    pub(super) base: Cow<'a, Document>,
    pub(super) tree: Value,
    /// The world of `base`, with the values that have been set since.
    pub(super) world: World,
    /// The names of the agents that have been removed or renamed since.
    pub(super) freed: BTreeSet<Name>,
    style: Style,
    last: Option<Edit>,
}

impl<'a> Draft<'a> {
    pub(crate) fn new(base: &'a Document) -> Self {
        Self {
            tree: base.tree.clone(),
            world: base.world.clone(),
            base: Cow::Borrowed(base),
            freed: BTreeSet::new(),
            style: Style::Tidy,
            last: None,
        }
    }

    /// One in which no line is broken, and numbers are written as they are given.
    pub(crate) fn line_for_line(base: &'a Document) -> Self {
        Self { style: Style::OneLine, ..Self::new(base) }
    }

    pub(super) fn apply(&mut self, edit: &Edit) -> Result<(), Error> {
        if self.last.replace(edit.clone()).is_some_and(|last| !can_follow(&last, edit)) {
            self.read_again()?;
        }
        match edit {
            Edit::Start(Command::Set { path, value }) => self.set_start(path, value)?,
            Edit::Start(Command::Spawn(spec)) => self.add_agent(spec)?,
            Edit::Start(Command::Remove(name)) => self.remove_agent(name)?,
            Edit::Start(Command::Paint { tiles, cost }) => self.paint(tiles, *cost)?,
            Edit::Start(other) => {
                self.schedule(&[Scheduled { tick: 0, command: other.clone() }])?
            }
            Edit::Schedule(commands) => self.schedule(commands)?,
            Edit::Run(setup) => self.set_run(setup)?,
            Edit::Field(place, Some(value)) => tree::entry(&mut self.tree, place).clone_from(value),
            Edit::Field(place, None) => tree::remove(&mut self.tree, place),
            Edit::AddKind(name, kind) => self.add_kind(*name, kind)?,
            Edit::RemoveKind(name) => {
                self.rename_kind_in_level(*name, None);
                self.remove_kind(*name);
            }
            Edit::RenameKind(old, new) => self.rename_kind(*old, *new)?,
            Edit::RenameAgent(old, new) => self.rename_agent(old, new)?,
            Edit::Level(edit) => self.edit_level(edit)?,
            Edit::Expect(expectation) if self.base.setup().expect.contains(expectation) => {
                return Err(Error::new("the scene expects that already"));
            }
            Edit::Expect(expectation) => tree::list(&mut self.tree, "expect")
                .push(write::expectation(expectation).map_err(Error::new)?),
            Edit::Copy(differences) => self.copy(differences)?,
        }
        Ok(())
    }

    pub(super) fn read_again(&mut self) -> Result<(), Error> {
        let read = self.finish().map_err(refusal)?;
        self.freed.clear();
        (self.tree, self.world, self.base) =
            (read.tree.clone(), read.world.clone(), Cow::Owned(read));
        Ok(())
    }

    pub(crate) fn finish(&self) -> Result<Document, ScenarioError> {
        self.base.read_like(self.text()?)
    }

    pub(super) fn text(&self) -> Result<Text, ScenarioError> {
        let (text, mut tree) = (&self.base.scenario.text, self.tree.clone());
        tree["agents"] = self.entries().into();
        if self.base.is_for_game
            && tree["agents"] == json!([])
            && self.base.tree.get("agents").is_none()
        {
            tree::remove(&mut tree, &["agents"]);
        }
        if self.style == Style::Tidy {
            tree::round(&mut tree);
            tree::put_in_order(&mut tree);
        }
        Ok(syntax::merged(text, &syntax::parse(text)?, &tree, self.style))
    }
}

/// Whether the second edit needs nothing that only reading the result of the first would give.
/// That keeps an edit of a thousand agents to one reading.
fn can_follow(first: &Edit, second: &Edit) -> bool {
    let (Edit::Start(first), Edit::Start(second)) = (first, second) else { return false };
    let is_of_an_agent = matches!(
        first,
        Command::Spawn(_) | Command::Remove(_) | Command::Set { path: Path::Agent(..), .. }
    );
    is_of_an_agent && discriminant(first) == discriminant(second)
}
