//! What makes the flight recorder write a file by itself.

use super::{FlightRecorder, Game, Notice};
use crate::analysis::{FaultKind, Finding, Query, Search};
use crate::timeline::FlightFile;
use crate::{Error, Name};
use std::collections::BTreeSet;
use std::path::PathBuf;

/// A query's names are checked after so many seconds, by when most will have turned up.
const CHECK_NAMES_AFTER: f32 = 10.0;
/// The most agents that one file has in detail because they set it off.
const MOST_NAMED: usize = 64;

#[derive(Default)]
pub(super) struct Triggers {
    on_fault: bool,
    /// The faults that have had a file. One that keeps coming back must not use up all the files.
    filed: BTreeSet<(FaultKind, Name)>,
    searches: Vec<Search>,
    /// Until their names are checked.
    seconds_to_check: Option<f32>,
    folder: PathBuf,
    seconds_after: f32,
    files_left: usize,
    /// The file that has been called for, and the seconds until it is written.
    due: Option<(FlightFile, f32)>,
}

impl Triggers {
    pub(super) fn new(recorder: &FlightRecorder) -> Result<Self, Error> {
        let search = |text: &String| Query::parse(text).map(Search::new);
        let searches = recorder.queries.iter().map(search).collect::<Result<_, _>>();
        Ok(Self {
            on_fault: recorder.on_fault,
            filed: BTreeSet::new(),
            searches: searches.map_err(|error| Error::new(error.to_string()))?,
            seconds_to_check: Some(CHECK_NAMES_AFTER),
            folder: recorder.folder.clone(),
            seconds_after: recorder.seconds_after.min(recorder.seconds / 2.0),
            files_left: recorder.most_files,
            due: None,
        })
    }

    pub(super) fn need_detail(&self) -> bool {
        self.searches.iter().any(|search| search.query().needs_detail())
    }

    pub(super) fn take_file(&mut self) -> Option<FlightFile> {
        self.due.take().map(|(file, _)| file)
    }
}

impl Game {
    pub(super) fn trigger_on_fault(&mut self, Finding { kind, agent, from, .. }: &Finding) {
        self.mark(&format!("{kind}: {agent}, since tick {from}"));
        let Triggers { on_fault, filed, files_left, due, .. } = &mut self.flights.triggers;
        let has_room = due.is_some() || *files_left > 0;
        if *on_fault && has_room && filed.insert((*kind, agent.clone())) {
            self.trigger(kind.name(), Some(agent));
        }
    }

    pub(super) fn run_triggers(&mut self) {
        let Some(tick) = self.last.clone().filter(|_| self.flights.is_on()) else { return };
        let (triggers, mut begun) = (&mut self.flights.triggers, Vec::new());
        triggers.seconds_to_check = triggers.seconds_to_check.map(|left| left - tick.frame.dt);
        let checks_names = triggers.seconds_to_check.take_if(|left| *left <= 0.0).is_some();
        triggers.searches.retain_mut(|search| {
            search.forget_ended();
            let first = search.push(&tick).map(|new| new.first().map(|it| it.agent.clone()));
            let misspelt = checks_names.then(|| search.check_names().err()).flatten();
            for error in first.as_ref().err().into_iter().chain(&misspelt) {
                self.notices.add(Notice::Warning(error.to_string()));
            }
            first
                .map(|agent| begun.extend(agent.map(|it| (search.query().to_string(), it))))
                .is_ok()
        });
        for (query, agent) in begun {
            self.mark(&agent.as_ref().map_or(query.clone(), |agent| format!("{agent}: {query}")));
            self.trigger("query", agent.as_deref());
        }
        if let Some((_, left)) = &mut self.flights.triggers.due {
            *left -= tick.frame.dt;
            if *left < 0.0 {
                self.flights.save_triggered();
            }
        }
    }

    /// Calls for a file, unless one has been called for already, which will then hold this too.
    fn trigger(&mut self, what: &str, agent: Option<&str>) {
        let (watch, tick) =
            (self.watched_in_files(), self.last.as_ref().map_or(0, |it| it.frame.tick));
        let triggers = &mut self.flights.triggers;
        if triggers.due.is_none() && triggers.files_left > 0 {
            triggers.files_left -= 1;
            let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
            let whom =
                agent.map(|name| name.chars().take(40).map(plain).chain(['-']).collect::<String>());
            let path =
                triggers.folder.join(format!("{what}-{}{tick}.mcap", whom.unwrap_or_default()));
            triggers.due =
                Some((FlightFile { path, replaces: false, watch }, triggers.seconds_after));
        }
        if let Some((FlightFile { watch, .. }, _)) = &mut triggers.due
            && watch.named.len() < MOST_NAMED
        {
            watch.named.extend(agent.map(Into::into));
        }
    }
}
