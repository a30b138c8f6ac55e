//! Live tuning: making the changes of a kinds file to a running game.

use super::kinds_file::KindsFile;
use super::stack_changes::{drop_overrides, parameters};
use super::{Game, Notice};
use crate::edit::{LayerPath, Part, Path, to_json};
use crate::outline::{Outline, Stacks, merged};
use crate::{Applied, Brain, BrainEdit, Command, Error, Label, Origin, Owner, Setup, Tick};
use serde_json::Value;
use std::collections::BTreeSet;

pub(super) struct Tuning {
    pub(super) file: Option<KindsFile>,
    /// The kinds as they were last given. Only what differs from these is a change.
    given: Setup,
    /// What has changed since the last frame.
    changes: Vec<(Path, Value)>,
}

impl Tuning {
    pub(super) fn new(given: &Setup) -> Self {
        Self { file: None, given: given.clone(), changes: Vec::new() }
    }

    /// Lists the changes among a tick's commands, where the timeline shows them.
    pub(super) fn with_changes(&mut self, mut tick: Tick) -> Tick {
        let applied =
            |(path, value)| Applied::new(Command::Set { path, value }, Origin::Scenario, None);
        tick.commands.extend(self.changes.drain(..).map(applied));
        tick
    }
}

impl Game {
    /// Takes in the kinds of this file now, and again whenever it changes.
    ///
    /// A change lands on the next frame, and layers that stay keep their states. A file that does
    /// not load changes nothing. Either way there is a [`Notice`].
    pub fn watch_kinds(&mut self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        let watched = KindsFile::watch(path.as_ref(), &self.registry);
        let (file, kinds) = watched.map_err(|error| Error::new(error.to_string()))?;
        if self.tuning.file.is_none() {
            // A game may have given its setup a level or a seed of its own.
            (self.tuning.given.level, self.tuning.given.seed) = (kinds.level.clone(), kinds.seed);
        }
        let changed = self.tune(kinds)?;
        if !changed.is_empty() {
            self.notices.add(Notice::Tuned(changed));
        }
        #[cfg(feature = "timeline")]
        self.note_kinds_file(&file.path);
        self.tuning.file = Some(file);
        Ok(())
    }

    pub(super) fn take_in_kinds_file(&mut self) {
        let Some(file) = &self.tuning.file else { return };
        let Some(loaded) = file.take_change() else { return };
        let path = file.path.clone();
        let tuned = loaded.map_err(|error| error.to_string()).and_then(|kinds| {
            self.tune(kinds).map_err(|error| format!("{}: {error}", path.display()))
        });
        self.notices.add(tuned.map_or_else(Notice::NotTuned, Notice::Tuned));
    }

    /// Makes every change or none, and gives their paths.
    fn tune(&mut self, new: Setup) -> Result<Vec<String>, Error> {
        let (old, earlier) = (self.tuning.given.clone(), self.tuning.changes.len());
        let before = (self.brain.clone(), self.setup.clone(), self.roster.clone());
        let tuned = self.tune_kinds(&old, &new).and_then(|()| self.tune_the_rest(&old, &new));
        if let Err(error) = tuned {
            (self.brain, self.setup, self.roster) = before;
            self.tuning.changes.truncate(earlier);
            return Err(error);
        }
        let coaches = |setup: &Setup| {
            let teams = setup.teams.iter();
            Vec::from_iter(
                teams.filter_map(|(team, it)| Some((*team, it.coach.as_ref()?.name.clone()))),
            )
        };
        for (what, is_changed) in [
            ("seed", old.seed != new.seed),
            ("level", old.level.terrain_fingerprint() != new.level.terrain_fingerprint()),
            ("choice of coaches", coaches(&old) != coaches(&new)),
        ] {
            if is_changed {
                self.notices.add(Notice::NotTuned(format!(
                    "the {what} changes only when the game starts again"
                )));
            }
        }
        self.warn_of_layers_for_tiles();
        let mut changed =
            Vec::from_iter(self.tuning.changes[earlier..].iter().map(|it| it.0.to_string()));
        if old.physics != new.physics {
            self.setup.physics = new.physics;
            changed.push("physics, for recordings that begin from now on".to_owned());
        }
        self.tuning.given = new;
        Ok(changed)
    }

    /// A kind or a prop that the file no longer has stays, since agents may have it.
    fn tune_kinds(&mut self, old: &Setup, new: &Setup) -> Result<(), Error> {
        let kinds = Vec::from_iter(
            new.kinds.keys().copied().filter(|it| !self.setup.kinds.contains_key(it)),
        );
        let keys =
            new.kinds.values().flat_map(|kind| kind.props.iter().map(|(key, _)| key.to_owned()));
        let known = BTreeSet::from_iter(self.brain.declared_props());
        let props = Vec::from_iter(&BTreeSet::from_iter(keys) - &known);
        if !(kinds.is_empty() && props.is_empty()) {
            self.brain.edit(BrainEdit::Declare { kinds, props })?;
        }
        for (&name, kind) in &new.kinds {
            let was = old.kinds.get(&name);
            let present = self.setup.kinds.entry(name).or_default();
            (present.body, present.colour, present.sprite) =
                (kind.body, kind.colour, kind.sprite.clone());
            if was.is_none_or(|was| was.body != kind.body) {
                self.tuning.changes.push((Path::KindBody(name, Vec::new()), to_json(&kind.body)));
            }
            for (key, value) in kind.props.iter() {
                if was.is_none_or(|was| was.props.get(key) != Some(value)) {
                    self.change(Path::KindProps(name, vec![key.to_owned()]), to_json(value))?;
                }
            }
        }
        self.tune_stacks(&Stacks::new(old), &Stacks::new(new))
    }

    fn tune_stacks(&mut self, old: &Stacks, new: &Stacks) -> Result<(), Error> {
        self.brain.describe(&mut self.setup);
        let (present, mut wanted) = (Stacks::new(&self.setup), Vec::new());
        for &kind in self.setup.kinds.keys() {
            let (was, is) = (old.of(kind).unwrap_or(&Value::Null), present.of(kind)?);
            wanted.push((kind, new.of(kind).map_or(is.clone(), |new| merged(was, new, is))));
        }
        if self.set_stacks(wanted.clone()).is_ok() {
            return Ok(());
        }
        // A shared stack and the overrides for it have changed together, so those must go first.
        let bare = |(kind, mut stack): (Label, Value)| {
            drop_overrides(&mut stack);
            (kind, stack)
        };
        let present = Stacks::new(&self.setup);
        let present =
            wanted.iter().filter_map(|&(kind, _)| Some((kind, present.of(kind).ok()?.clone())));
        self.set_stacks(present.map(bare).collect())?;
        let wanted = wanted.into_iter().map(|it| if new.of(it.0).is_ok() { it } else { bare(it) });
        self.set_stacks(wanted.collect())
    }

    /// A kind that shares another's stack may have to wait for that one's change.
    fn set_stacks(&mut self, mut waiting: Vec<(Label, Value)>) -> Result<(), Error> {
        while !waiting.is_empty() {
            let (count, mut refusal) = (waiting.len(), None);
            waiting.retain(|(kind, stack)| {
                self.set_stack(*kind, stack).map_err(|it| refusal = Some(it)).is_err()
            });
            refusal.filter(|_| waiting.len() == count).map_or(Ok(()), Err)?;
        }
        Ok(())
    }

    fn set_stack(&mut self, kind: Label, wanted: &Value) -> Result<(), Error> {
        let stacks = Stacks::new(&self.setup);
        let present = stacks.of(kind)?;
        if present == wanted {
            return Ok(());
        }
        let outline = Outline::new(&stacks, kind, Some(&self.registry))?;
        let (before, earlier) = (self.brain.clone(), self.tuning.changes.len());
        let one_by_one = parameters((kind, &outline), present, wanted).map(|parameters| {
            parameters
                .into_iter()
                .try_for_each(|(path, value)| self.change(Path::KindLayer(kind, path), value))
        });
        if one_by_one != Some(Ok(())) {
            self.brain = before;
            self.tuning.changes.truncate(earlier);
            let whole =
                LayerPath { layer: Stacks::WHOLE.into(), part: Part::Params, fields: Vec::new() };
            self.change(Path::KindLayer(kind, whole), wanted.clone())?;
        }
        self.brain.describe(&mut self.setup);
        Ok(())
    }

    /// The plugins, the coaches' parameters and the regions.
    fn tune_the_rest(&mut self, old: &Setup, new: &Setup) -> Result<(), Error> {
        if (&old.plugins, &old.teams) != (&new.plugins, &new.teams) {
            let (was, now) = (Brain::new(&self.registry, old)?, Brain::new(&self.registry, new)?);
            for (_, &(name, is_on)) in
                was.plugins().iter().zip(now.plugins()).filter(|(a, b)| a != b)
            {
                self.change(Path::Plugin(name), is_on.into())?;
            }
            for &team in new.teams.keys() {
                let owner = Owner::Team(team);
                let Some((layer, _)) = now.layers(owner).next() else { continue };
                let path = LayerPath { layer, part: Part::Params, fields: Vec::new() };
                let [was, now, present] = [&was, &now, &self.brain].map(|it| it.get(owner, &path));
                if let (Ok(was), Ok(now), Ok(present)) = (was, now, present)
                    && was != now
                {
                    self.change(Path::Coach(team, path), merged(&was, &now, &present))?;
                }
            }
        }
        let names =
            BTreeSet::from_iter(old.level.regions().chain(new.level.regions()).map(|it| it.0));
        for name in names {
            let [was, now, present] =
                [&old.level, &new.level, &self.setup.level].map(|it| to_json(&it.region(name)));
            let wanted = merged(&was, &now, &present);
            if wanted != present {
                self.change(Path::Region(name.into(), Vec::new()), wanted)?;
            }
        }
        Ok(())
    }

    fn change(&mut self, path: Path, value: Value) -> Result<(), Error> {
        self.set_path(&path, &value).map_err(|error| Error::new(error.message()).within(&path))?;
        self.tuning.changes.push((path, value));
        Ok(())
    }
}
