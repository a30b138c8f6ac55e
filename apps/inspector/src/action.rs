//! What a panel can ask for. Panels only read the run; the app carries these out after the frame.

use crate::engine::{Order, Subject};
use crate::session::Plotted;
use tickscope_analysis::Query;
use tickscope_core::Command;
use tickscope_open::RunSource;
use tickscope_timeline::BranchId;

pub(crate) type Actions = Vec<Action>;

pub(crate) enum Action {
    Do(Verb),
    /// Goes to the engine as it is.
    Order(Order),
    Open(RunSource),
    /// Pauses at a tick.
    Seek(u64),
    /// The timeline is being dragged, and is at this tick.
    Scrub(u64),
    Select(Option<Subject>),
    /// Selects, and brings the agent into view.
    Reveal(Subject),
    SetSpeed(f64),
    Edit(Command),
    /// A slider is being dragged, and would make this edit.
    Preview(Command),
    TogglePlot(Plotted),
    /// The query, and whether play stops on it.
    SetQuery(Option<Query>, bool),
    /// Asks before it does.
    DeleteBranch(BranchId, String),
}

/// An action that needs no more said, so that a key or a menu item can stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    PlayOrPause,
    TickBack,
    TickOn,
    SecondBack,
    SecondOn,
    Faster,
    Slower,
    ToStart,
    ToEnd,
    Undo,
    Redo,
    DeleteAgent,
    Fit,
    Follow,
    Find,
    Open,
    Save,
    SaveAs,
    SaveScenario,
    SavePicture,
    ExportTest,
    CompareWithFile,
    Cancel,
    ResumeScans,
    Help,
    Quit,
}

/// Goes to a tick, and to whoever it concerns.
pub(crate) fn visit(actions: &mut Actions, tick: u64, whom: Option<Subject>) {
    actions.push(Action::Seek(tick));
    actions.extend(whom.map(Action::Reveal));
}
