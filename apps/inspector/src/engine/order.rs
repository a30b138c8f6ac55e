//! What the engine can be asked to do.

use super::{Change, Export, Symptom, Task};
use egui::Id;
use serde_json::Value;
use std::path::PathBuf;
use tickscope_analysis::Query;
use tickscope_core::{Command, Input, Name, Setup, edit};
use tickscope_scenario::Edit;
use tickscope_search::Cure;
use tickscope_timeline::BranchId;

pub(crate) enum Order {
    Seek(u64),
    /// Goes on with a seek that has far to simulate, or gives it up.
    SeekOn,
    StopSeeking,
    /// So many ticks on, or back.
    Shift(i64),
    /// Like `Shift`, with the player's keys, and stopping at a breakpoint.
    Play(u64, Input),
    BreakOn(Option<Query>),
    /// Goes to tick 0, even if it has left the history.
    ToStart,
    /// Commands that land together on the tick that is shown.
    Edit(Vec<Command>),
    /// Changes to the scene's start.
    EditScene(Vec<Edit>),
    /// Copies agents: at the start of the scene, or else in the run.
    Duplicate {
        agents: Vec<Name>,
        at_start: bool,
    },
    /// An order that comes from this field, beside which a refusal is to be shown.
    From(Id, Box<Order>),
    Undo,
    Redo,
    Fork,
    Switch(BranchId),
    Rename(BranchId, String),
    Delete(BranchId),
    Compare(Option<BranchId>),
    CompareWith(PathBuf),
    SetBudget(usize),
    Save(PathBuf),
    /// Writes the changes to the start: to this file, or else to the scene's own.
    SaveScene(Option<PathBuf>),
    /// The same for some of the differences from the file, those of the run included.
    SaveChanges(Vec<Change>, Option<PathBuf>),
    Revert(Change),
    SaveScenario(PathBuf),
    SaveValue(edit::Path, Value),
    Export(Export),
    /// Writes the moment that is shown as this scenario, and opens it.
    Restage(PathBuf),
    /// In a restaged scenario.
    CompareWithRecording,
    /// Saves edits to the kinds file that a running game watches.
    TuneGame(Vec<Command>),
    /// Saves there what has been tuned in a restaged scenario.
    SendTuning,
    /// Makes the scenario that a search is to run.
    Search(Task),
    /// Restages a game's recording shortly before a fault as this scenario, and opens it.
    RestageBefore(Symptom, PathBuf),
    /// Shows a cure of this branch as a branch of this name.
    TryCure(BranchId, Cure, String),
    /// To this file, or else to the scene's own.
    SaveCure(Cure, Option<PathBuf>),
    /// Writes what a search has found, and opens it.
    WriteAndOpen(Box<Setup>, PathBuf),
    /// A file that the run came from has changed.
    FileChanged,
    Reload,
}

impl Order {
    /// What the progress bar says meanwhile.
    pub(crate) fn doing(&self) -> &'static str {
        match self {
            Self::Seek(_) | Self::SeekOn | Self::Shift(_) | Self::Play(..) => "Simulating",
            Self::Save(_)
            | Self::SaveScene(_)
            | Self::SaveChanges(..)
            | Self::SaveScenario(_)
            | Self::SaveValue(..)
            | Self::TuneGame(_)
            | Self::SendTuning
            | Self::SaveCure(..)
            | Self::WriteAndOpen(..)
            | Self::Export(_) => "Saving",
            Self::Restage(_) | Self::RestageBefore(..) => "Restaging",
            Self::CompareWith(_) | Self::FileChanged | Self::Reload => "Loading",
            _ => "Replaying",
        }
    }
}
