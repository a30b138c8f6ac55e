//! Everything that the panels show of one moment, gathered off the thread that draws.

use super::baseline::BaselineView;
use super::editables::try_out;
use super::{Editables, Engine, Fallible, Listed, News, Refusal, Scene, Subject};
use crate::work::Progress;
use egui::Id;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use tickscope_analysis::{AboutOther, Explanation, Query, Search, about_other};
use tickscope_core::edit::Path;
use tickscope_core::{Command, Label, Name, Scheduled, Setup, Tick, Watch};
use tickscope_open::RunSource;
use tickscope_scene::Trails;
use tickscope_timeline::Snapshot;
use tickscope_timeline::{Branch, Mover, Provenance, lacks_detail};

/// Trails reach back at most this many agent-ticks, so that a crowd's stay within unpacked history.
const TRAIL_BUDGET: usize = 150_000;
/// The time between two points of a trail, in seconds.
const TRAIL_STEP: f32 = 0.05;

/// What the user is looking at, and so what is worth working out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Focus {
    pub(crate) subject: Option<Subject>,
    /// The selection's values are shown, as fields or as handles.
    pub(crate) editing: bool,
    /// The timeline is being dragged, so nothing should be replayed.
    pub(crate) scrubbing: bool,
    /// The edit that a field would make if it were let go now.
    pub(crate) preview: Option<(Id, Vec<Command>)>,
    /// The start is being edited, and so is shown without the branch's edits.
    pub(crate) at_start: bool,
    /// Edits go to a running game's kinds file.
    pub(crate) tunes_game: bool,
    /// The Changes tab is open.
    pub(crate) changes: bool,
    /// The agent that the selected one is being asked about.
    pub(crate) other: Option<Name>,
    /// The query of the agent list.
    pub(crate) filter: Option<String>,
}

pub(crate) struct View {
    pub(crate) place: RunSource,
    pub(crate) scene: Option<Scene>,
    pub(crate) setup: Arc<Setup>,
    pub(crate) mover: Mover,
    pub(crate) branch: Branch,
    pub(crate) branches: Vec<Branch>,
    pub(crate) revision: u64,
    /// A seek has not arrived yet, and wants [`super::Order::SeekOn`].
    pub(crate) journey: Option<std::ops::Range<u64>>,
    pub(crate) baseline: Option<BaselineView>,
    pub(crate) tick: Arc<Tick>,
    /// Some agents of the run may have reasons only, and no numbers or states.
    pub(crate) has_unwatched: bool,
    pub(crate) ghost: Option<Arc<Tick>>,
    pub(crate) trails: Trails,
    pub(crate) plugins: Vec<(Label, bool)>,
    pub(crate) explanation: Option<Explanation>,
    pub(crate) provenance: Provenance,
    /// The values to edit, or why there are none.
    pub(crate) editables: Option<Result<Editables, String>>,
    /// Why the preview would be refused.
    pub(crate) refusal: Option<Refusal>,
    /// These three are there if the focus asks for them.
    pub(crate) changes: Option<Result<Arc<Listed>, String>>,
    pub(crate) about_other: Option<Result<Vec<AboutOther>, String>>,
    pub(crate) filtered: Option<Result<BTreeSet<Name>, String>>,
    /// Commands of the branches that the scene has too.
    pub(crate) in_file: Vec<Scheduled>,
    /// A handle on the replays that the timeline does by itself.
    pub(crate) replays: tickscope_timeline::Progress,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) memory: usize,
    pub(crate) budget: usize,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) is_recording: bool,
    /// The recording was cut short or is still being written.
    pub(crate) following: bool,
    pub(crate) marks: Vec<tickscope_timeline::Mark>,
    /// The kinds file of the game that this comes from.
    pub(crate) kinds_file: Option<PathBuf>,
    /// That game is still writing this recording.
    pub(crate) is_game_running: bool,
    /// This is restaged from that game, and may have been tuned.
    pub(crate) has_tuning: bool,
    pub(crate) stale: bool,
    pub(crate) unsaved: bool,
    pub(crate) save_to: Option<PathBuf>,
}

impl Engine {
    /// The present moment, unless its tick cannot be read, and the news since the last.
    pub(crate) fn report(&mut self, focus: &Focus, progress: &Progress) -> (Option<View>, News) {
        self.timeline.set_watch(self.watch(focus));
        if let Err(error) = self.catch_baseline_up(progress) {
            self.baseline = None;
            self.complain(&*error);
        }
        let view = self.view(focus, progress).inspect_err(|error| {
            self.complain(&**error);
            self.news.pause = true;
        });
        (view.ok(), std::mem::take(&mut self.news))
    }

    /// Whom to trace on new ticks.
    fn watch(&self, focus: &Focus) -> Watch {
        let reads_states = self.breakpoint.as_ref().is_some_and(Query::needs_detail);
        let watch = if reads_states { Watch::ALL } else { Watch::default() };
        focus.subject.iter().fold(watch, |watch, subject| watch.and(subject.name()))
    }

    fn view(&mut self, focus: &Focus, progress: &Progress) -> Fallible<View> {
        let (branch, baseline) = (self.timeline.current().clone(), self.baseline_view());
        let tick = match self.bare_start(focus.at_start)? {
            Some(mut world) => Arc::new(world.step(&self.watch(focus))),
            None => branch.history.tick(self.now)?,
        };
        let mut view = View {
            place: self.place.clone(),
            scene: self.scene.clone(),
            setup: self.timeline.setup().clone(),
            mover: self.timeline.mover(),
            branches: self.timeline.branches().cloned().collect(),
            revision: self.revision,
            journey: self.journey.clone(),
            ghost: baseline.as_ref().and_then(|baseline| baseline.history.tick(self.now).ok()),
            trails: trails(&branch, &tick, focus.subject.as_ref()),
            has_unwatched: tick.decisions.details.len() < tick.frame.agents.len()
                || tick.frame.agents.len() > Watch::default().first,
            plugins: self.plugins(),
            explanation: None,
            provenance: Provenance::Recorded,
            editables: None,
            refusal: None,
            changes: focus.changes.then(|| {
                self.tuned(progress).map(|it| it.listed.clone()).map_err(|error| error.to_string())
            }),
            about_other: None,
            filtered: focus.filter.as_ref().map(|query| {
                self.filtered(query, &tick, focus.scrubbing).map_err(|error| error.to_string())
            }),
            in_file: self.disk.in_file.clone(),
            replays: self.timeline.progress(),
            can_undo: !self.steps.done.is_empty(),
            can_redo: !self.steps.undone.is_empty(),
            memory: self.timeline.memory(),
            budget: self.timeline.budget(),
            files: self.files.clone(),
            is_recording: self.timeline.recording().is_some(),
            following: self.is_following(),
            marks: self.timeline.recording().map(|it| it.marks().to_vec()).unwrap_or_default(),
            kinds_file: self.kinds_file().map(PathBuf::from),
            is_game_running: self.has_grown && self.is_following() && self.kinds_file().is_some(),
            has_tuning: self.has_tuning(),
            stale: self.disk.stale,
            unsaved: self.has_unsaved_work(),
            save_to: self.disk.save_to.clone(),
            branch,
            baseline,
            tick,
        };
        if let Some(subject) = &focus.subject {
            self.look_closer(&mut view, subject, focus);
            let source = subject.source(&view.tick.frame);
            view.explanation = source.map(|source| Explanation::new(&view.tick, source));
        }
        Ok(view)
    }

    /// Adds what may take a replay: the values to edit, and the trace of an unwatched agent.
    fn look_closer(&mut self, view: &mut View, subject: &Subject, focus: &Focus) {
        if focus.scrubbing {
            return;
        }
        if let (Subject::Agent(name), Some(other)) = (subject, &focus.other) {
            view.about_other =
                Some(self.about_other(&view.tick, name, other).map_err(|error| error.to_string()));
        }
        if focus.editing {
            let values = self.bare_start(focus.at_start).and_then(|start| match start {
                Some(world) => Ok(Snapshot::World(Box::new(world))),
                None => Ok(self.timeline.snapshot(self.now)?),
            });
            let (editables, values) = match values {
                Ok(values) => (
                    self.editables(&values, subject, focus.tunes_game)
                        .map_err(|error| error.to_string()),
                    Some(values),
                ),
                Err(error) => (Err(error.to_string()), None),
            };
            view.editables = Some(editables);
            if let (Some((field, commands)), Some(mut values)) = (&focus.preview, values) {
                view.refusal =
                    try_out(&mut values, commands).err().map(|error| Refusal::new(*field, &error));
                if let Snapshot::World(mut world) = values {
                    view.tick = Arc::new(world.step(&self.watch(focus)));
                    return;
                }
            }
        }
        let agent = subject.agent(&view.tick.frame);
        if agent.is_some_and(|id| lacks_detail(&view.tick, id)) {
            match self.timeline.explain(self.now, subject.name()) {
                Ok(explained) => {
                    (view.tick, view.provenance) = (explained.tick, explained.provenance)
                }
                Err(error) => view.provenance = Provenance::Unavailable(error.to_string()),
            }
        }
    }

    fn about_other(&mut self, tick: &Tick, name: &str, other: &str) -> Fallible<Vec<AboutOther>> {
        let absent = |name| format!("{name} does not exist at this tick");
        let [me, other] =
            [name, other].map(|name| tick.frame.named(name).ok_or_else(|| absent(name)));
        Ok(about_other(&self.timeline.brain_at(self.now)?, tick, me?, other?))
    }

    /// The agents for which a query holds on this tick.
    fn filtered(&mut self, query: &str, tick: &Tick, is_hurried: bool) -> Fallible<BTreeSet<Name>> {
        let query = Query::parse(query).map_err(|error| error.message)?;
        let lacks_detail =
            query.needs_detail() && tick.decisions.details.len() < tick.frame.agents.len();
        let detailed = (lacks_detail && !is_hurried)
            .then(|| self.timeline.detail(self.now, &Watch::ALL))
            .transpose()?;
        let (tick, mut search) = (detailed.as_ref().unwrap_or(tick), Search::new(query));
        let found = search
            .push(tick)
            .map_err(|error| error.message)?
            .iter()
            .filter_map(|it| it.agent.clone())
            .collect();
        search.check_names().map_err(|error| error.message)?;
        Ok(found)
    }

    /// Which plugins are on. The commands tell, which spares a replay.
    fn plugins(&self) -> Vec<(Label, bool)> {
        let setup = self.timeline.setup();
        let commands = setup.commands.iter().chain(self.timeline.current().commands.iter());
        let switches =
            commands.filter(|due| due.tick <= self.now).filter_map(|due| match &due.command {
                Command::Set { path: Path::Plugin(name), value } => {
                    Some((due.tick, *name, *value == true))
                }
                _ => None,
            });
        let is_on = |plugin: Label| {
            let last =
                switches.clone().filter(|switch| switch.1 == plugin).max_by_key(|switch| switch.0);
            let listed = |names: &Vec<String>| names.iter().any(|name| plugin == name.as_str());
            last.map_or_else(|| setup.plugins.as_ref().is_none_or(listed), |switch| switch.2)
        };
        self.registry.plugins().iter().map(|&plugin| (plugin, is_on(plugin))).collect()
    }
}

fn trails(branch: &Branch, tick: &Tick, subject: Option<&Subject>) -> Trails {
    let (frame, mut trails) = (&tick.frame, Trails::default());
    let selected = subject.and_then(|subject| subject.agent(frame));
    let reach = (Trails::SECONDS / f64::from(frame.dt)) as usize;
    let reach = reach.min(TRAIL_BUDGET / frame.agents.len().max(1)) as u64;
    // Points fall on the same ticks from frame to frame, or the trail would shimmer.
    let step = ((TRAIL_STEP / frame.dt).round() as u64).max(1);
    let lingers_from = frame.tick.saturating_sub((Trails::LINGER / f64::from(frame.dt)) as u64);
    for number in frame.tick.saturating_sub(reach)..frame.tick {
        let is_point = number.is_multiple_of(step);
        match (is_point || number >= lingers_from).then(|| branch.history.tick(number)) {
            Some(Ok(earlier)) if is_point => trails.push(&earlier.frame, selected),
            Some(Ok(earlier)) => trails.push_stimuli(&earlier.frame),
            _ => {}
        }
    }
    trails.push(frame, selected);
    trails
}
