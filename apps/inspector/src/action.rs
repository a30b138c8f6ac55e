//! What a panel can ask for. Panels only read the run; the app carries these out after the frame.

use crate::engine::{Change, Order, Subject, Symptom};
use crate::session::Plotted;
use egui::Id;
use tickscope_analysis::Query;
use tickscope_core::{Command, Name, Setup};
use tickscope_open::RunSource;
use tickscope_scenario::Edit;
use tickscope_search::Cure;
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
    /// The first is the one that the panels show.
    Select(Vec<Subject>),
    /// Adds an agent to the selection, or takes it out.
    ToggleSelected(Name),
    /// Asks the selected agent about another, or stops asking.
    AskAbout(Option<Name>),
    /// Selects, and brings the agent into view.
    Reveal(Subject),
    SetSpeed(f64),
    /// An edit in the run or a change to the start, whichever is being made. It is made to every selected agent.
    /// If it comes from a field, a refusal is shown beside that.
    Edit(Command, Option<Id>),
    /// The same for the agent that is shown alone, as its handles are.
    EditOne(Command),
    /// A field is being dragged or typed in, and would make this edit.
    Preview(Command, Id),
    /// Changes that only the start can have.
    EditScene(Vec<Edit>, Option<Id>),
    /// Whether edits are to change the start.
    EditStart(bool),
    /// Whether edits are to go to the running game.
    EditGame(bool),
    /// Saves these differences from the file, after asking for one if there is none.
    SaveChanges(Vec<Change>),
    /// Takes the message from beside a field.
    DismissRefusal,
    TogglePlot(Plotted),
    /// The query, and whether play stops on it.
    SetQuery(Option<Query>, bool),
    /// Asks before it does.
    DeleteBranch(BranchId, String),
    Search(SearchAction),
}

/// Each asks for a file first, if it needs one.
pub(crate) enum SearchAction {
    Cure(Symptom),
    Shrink(Symptom),
    SaveCure(Cure),
    /// A scenario that exploring has found, and a name for its file.
    Open(Box<Setup>, String),
    SetRuns(u64),
    Stop,
    ClearCures,
    ClearExploration,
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
    Duplicate,
    SelectAll,
    ToggleStart,
    NewScene,
    ChooseLevel,
    CompareBranches,
    Fit,
    Cost,
    Follow,
    Find,
    Open,
    /// The scene if that is being changed, and else the recording.
    Save,
    SaveScene,
    SaveSceneAs,
    SaveRecording,
    SaveRecordingAs,
    SaveScenario,
    SavePicture,
    ExportTest,
    Restage,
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
