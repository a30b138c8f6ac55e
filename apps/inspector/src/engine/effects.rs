//! What each edit of a branch would do to the scene, if it were saved.

use super::Fallible;
use crate::work::Progress;
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::sync::Arc;
use tickscope_core::edit::{AgentField, Part, Path};
use tickscope_core::outline::Stacks;
use tickscope_core::{Command, Scheduled, Setup};
use tickscope_scenario::{Difference, Document, Edit};

/// A scene with some edits of the run written into it.
#[derive(Clone)]
pub(super) struct Effects {
    pub(super) document: Arc<Document>,
    /// Each command, or all of the player's input, with what it changes.
    pub(super) each: Vec<(Vec<Scheduled>, Vec<Difference>)>,
    /// Commands that no longer land, as when their agent has gone.
    pub(super) skipped: Vec<Scheduled>,
}

/// Differences, arranged so that those which overlap another are quick to find.
pub(super) struct ByOwner<'a, T>(BTreeMap<(&'a str, &'a str), Vec<(&'a Difference, T)>>);

impl<'a, T> ByOwner<'a, T> {
    pub(super) fn new(all: impl IntoIterator<Item = (&'a Difference, T)>) -> Self {
        let mut map = BTreeMap::<_, Vec<_>>::new();
        all.into_iter().for_each(|entry| map.entry(entry.0.owner()).or_default().push(entry));
        Self(map)
    }

    pub(super) fn overlapping(&self, other: &'a Difference) -> impl Iterator<Item = &T> {
        let near = self.0.get(&other.owner()).into_iter().flatten();
        near.filter(move |(difference, _)| difference.overlaps(other)).map(|(_, value)| value)
    }
}

impl Effects {
    pub(super) fn of(
        start: &Arc<Document>,
        edits: &[Scheduled],
        progress: &Progress,
    ) -> Fallible<Self> {
        let is_lasting = |due: &Scheduled| is_lasting(due, start.setup());
        let first = Self::fold(start, edits, &is_lasting, progress)?;
        // Edits that cancel out, such as a wall painted and erased, are events and no tuning.
        let net = start.differences(&first.document);
        let net = ByOwner::new(net.iter().map(|difference| (difference, ())));
        let is_cancelled = |effect: &[Difference]| {
            !effect.is_empty() && effect.iter().all(|it| net.overlapping(it).next().is_none())
        };
        let cancelled: Vec<_> = first
            .each
            .iter()
            .filter(|(_, effect)| is_cancelled(effect))
            .flat_map(|(commands, _)| commands)
            .collect();
        if cancelled.is_empty() {
            return Ok(first);
        }
        Self::fold(start, edits, &|due| is_lasting(due) && !cancelled.contains(&due), progress)
    }

    pub(super) fn add_input(&mut self, input: Vec<Scheduled>) -> Fallible {
        if !input.is_empty() {
            let differences = self.edit(&[Edit::Schedule(input.clone())])?;
            self.each.push((input, differences));
        }
        Ok(())
    }

    fn fold(
        start: &Arc<Document>,
        edits: &[Scheduled],
        is_lasting: &dyn Fn(&Scheduled) -> bool,
        progress: &Progress,
    ) -> Fallible<Self> {
        let mut effects = Self { document: start.clone(), each: Vec::new(), skipped: Vec::new() };
        // An edit of many agents is written in one go, since each go loads the scene.
        let go_together = |a: &Scheduled, b: &Scheduled| {
            let are_others = agent_of(a).zip(agent_of(b)).is_some_and(|(a, b)| a != b);
            are_others
                && (a.tick, discriminant(&a.command), is_lasting(a))
                    == (b.tick, discriminant(&b.command), is_lasting(b))
        };
        for batch in edits.chunk_by(go_together) {
            if !progress.report(effects.each.len() as u64, edits.len() as u64) {
                return Err("the list was stopped before it was whole".into());
            }
            let is_set = is_lasting(&batch[0]) && effects.set_start(batch);
            if !is_set && !effects.schedule(batch) {
                for one in batch.chunks(1) {
                    if batch.len() == 1 || !effects.schedule(one) {
                        effects.skipped.extend_from_slice(one);
                    }
                }
            }
        }
        Ok(effects)
    }

    fn set_start(&mut self, batch: &[Scheduled]) -> bool {
        let edits: Vec<_> = batch.iter().map(|due| Edit::Start(due.command.clone())).collect();
        let Ok(differences) = self.edit(&edits) else { return false };
        let mut own: BTreeMap<String, Vec<Difference>> =
            batch.iter().filter_map(|due| Some((agent_of(due)?.to_owned(), Vec::new()))).collect();
        let mut shared = Vec::new();
        for difference in differences {
            let (list, name) = difference.owner();
            own.get_mut(name).filter(|_| list == "agents").unwrap_or(&mut shared).push(difference);
        }
        for due in batch {
            let own = agent_of(due).and_then(|name| own.get(name)).into_iter().flatten();
            self.each.push((vec![due.clone()], own.chain(&shared).cloned().collect()));
        }
        true
    }

    fn schedule(&mut self, batch: &[Scheduled]) -> bool {
        let Ok(differences) = self.edit(&[Edit::Schedule(batch.to_vec())]) else { return false };
        let added = differences.into_iter().filter(|it| it.owner().0 == "commands");
        self.each
            .extend(batch.iter().zip(added).map(|(due, added)| (vec![due.clone()], vec![added])));
        true
    }

    fn edit(&mut self, edits: &[Edit]) -> Fallible<Vec<Difference>> {
        let next = Arc::new(self.document.edited(edits)?);
        Ok(std::mem::replace(&mut self.document, next).differences(&self.document))
    }
}

fn agent_of(due: &Scheduled) -> Option<&str> {
    match &due.command {
        Command::Set { path: Path::Agent(name, _), .. } | Command::Remove(name) => Some(name),
        Command::Spawn(spec) => spec.name.as_deref(),
        _ => None,
    }
}

/// Whether a command tunes the scene, and is not something that happens in it.
fn is_lasting(Scheduled { tick, command }: &Scheduled, setup: &Setup) -> bool {
    // The scene's own command would land on top of a new start.
    let mut earlier = setup.commands.iter().filter(|due| (1..=*tick).contains(&due.tick));
    if earlier.any(|due| clash(&due.command, command)) {
        return false;
    }
    match command {
        Command::Set {
            path:
                Path::Agent(_, AgentField::Layer(layer)) | Path::Coach(_, layer) | Path::Rule(layer),
            ..
        } => layer.part == Part::Params,
        Command::Set { path: Path::Agent(_, field), .. } => {
            *tick == 0
                || matches!(
                    field,
                    AgentField::Body(_) | AgentField::Goal | AgentField::Target | AgentField::Team
                )
        }
        Command::Set { .. } | Command::Paint { .. } => true,
        _ => *tick == 0,
    }
}

/// Whether two commands may set the same thing.
fn clash(ours: &Command, theirs: &Command) -> bool {
    let reach = |path: &Path| match path {
        Path::KindLayer(kind, whole) if whole.layer == Stacks::WHOLE => format!("kinds/{kind}/"),
        _ => format!("{path}/"),
    };
    match (ours, theirs) {
        (Command::Set { path: ours, .. }, Command::Set { path: theirs, .. }) => {
            reach(ours).starts_with(&reach(theirs)) || reach(theirs).starts_with(&reach(ours))
        }
        (Command::Paint { tiles: ours, .. }, Command::Paint { tiles: theirs, .. }) => {
            ours.iter().any(|tile| theirs.contains(tile))
        }
        _ => false,
    }
}
