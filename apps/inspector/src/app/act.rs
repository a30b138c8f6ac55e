//! Carrying out what the panels, keys and dialogs ask for.

use super::Inspector;
use crate::action::{Action, SearchAction, Verb};
use crate::dialogs::{Answer, Errand, Leave};
use crate::engine::{Order, Subject, Symptom, Task, new_scene};
use crate::notice::Notice;
use crate::session::Session;
use egui::{Context, Id};
use std::path::{Path, PathBuf};
use tickscope_core::Command;
use tickscope_scenario::{Edit, LevelEdit};

impl Inspector {
    pub(super) fn act(&mut self, ctx: &Context, action: Action) {
        match (action, &mut self.session) {
            (Action::Open(place), _) => self.leave(Leave::Open(place)),
            (Action::Do(verb), _) => self.perform(ctx, verb),
            (_, None) => {}
            (Action::Order(order), Some(session)) => session.order(order),
            (Action::Seek(tick), Some(session)) => pause_and(session, Order::Seek(tick)),
            (Action::Scrub(tick), Some(session)) => {
                session.focus.scrubbing = true;
                session.playback.playing = false;
                if session.heading_for.unwrap_or(session.now()) != tick {
                    session.order(Order::Seek(tick));
                }
            }
            (Action::Select(subjects), Some(session)) => session.select(subjects),
            (Action::ToggleSelected(name), Some(session)) => session.toggle_selected(name),
            (Action::AskAbout(other), Some(session)) => {
                session.focus.other = other;
                self.panels.show_decision();
            }
            (Action::Reveal(subject), Some(session)) => {
                session.select(vec![subject]);
                self.panels.reveal_selection();
            }
            (Action::SetSpeed(speed), Some(session)) => session.playback.speed = speed,
            (Action::Edit(command, field), Some(session)) => {
                self.notices.clear_errors();
                edit(session, session.for_selection(command), field);
            }
            (Action::EditOne(command), Some(session)) => edit(session, vec![command], None),
            (Action::Preview(command, field), Some(session)) => {
                session.focus.preview = Some((field, session.for_selection(command)))
            }
            (Action::EditScene(edits, field), Some(session)) => {
                self.notices.clear_errors();
                session.order(from_field(Order::EditScene(edits), field));
            }
            (Action::EditStart(at_start), Some(session)) => session.edit_start(at_start),
            (Action::EditGame(in_game), Some(session)) => {
                session.prefers_what_if = !in_game;
                let own = session.view.branches.iter().find(|branch| in_game && branch.recorded);
                own.map(|branch| branch.id)
                    .into_iter()
                    .for_each(|id| session.order(Order::Switch(id)));
            }
            (Action::SaveChanges(chosen), Some(session)) if session.has_scene_file() => {
                session.order(Order::SaveChanges(chosen, None))
            }
            (Action::SaveChanges(chosen), Some(session)) => {
                self.dialogs.choose_file(Errand::SaveScene(Some(chosen)), Some(session))
            }
            (Action::DismissRefusal, Some(session)) => session.refusal = None,
            (Action::TogglePlot(plotted), Some(session)) => session.toggle_plot(plotted),
            (Action::SetQuery(query, breaks), Some(session)) => session.set_query(query, breaks),
            (Action::DeleteBranch(id, name), _) => self.dialogs.confirm_deletion(id, name),
            (Action::Search(action), Some(session)) => {
                if let Some(errand) = search(session, action) {
                    self.dialogs.choose_file(errand, Some(session));
                }
            }
        }
    }

    fn perform(&mut self, ctx: &Context, verb: Verb) {
        match (verb, &mut self.session) {
            (Verb::Help, _) => self.dialogs.help(),
            (Verb::Quit, _) => self.leave(Leave::Quit),
            (Verb::NewScene, _) => self.leave(Leave::Open(new_scene())),
            (Verb::Open, session) => self.dialogs.choose_file(Errand::Open, session.as_ref()),
            (Verb::Cancel, _) if self.opening.is_some() => self.opening = None,
            (_, None) => {}
            (Verb::Cancel, Some(session)) => session.cancel(ctx),
            (Verb::ResumeScans, Some(session)) => session.resume_scans(),
            (Verb::PlayOrPause, Some(session)) => play_or_pause(session),
            (Verb::TickBack, Some(session)) => pause_and(session, Order::Shift(-1)),
            (Verb::TickOn, Some(session)) => pause_and(session, Order::Shift(1)),
            (Verb::SecondBack, Some(session)) => pause_and(session, Order::Shift(-second(session))),
            (Verb::SecondOn, Some(session)) => pause_and(session, Order::Shift(second(session))),
            (Verb::Faster, Some(session)) => session.playback.shift_speed(1),
            (Verb::Slower, Some(session)) => session.playback.shift_speed(-1),
            (Verb::ToStart, Some(session)) => {
                pause_and(session, Order::Seek(session.reach().start))
            }
            (Verb::ToEnd, Some(session)) => {
                // At the end of a recording that is growing, play keeps up with it.
                session.playback.playing = session.view.following;
                session.order(Order::Seek(session.reach().end - 1));
            }
            (Verb::Undo, Some(session)) => session.order(Order::Undo),
            (Verb::Redo, Some(session)) => session.order(Order::Redo),
            (Verb::DeleteAgent, Some(session)) => {
                edit(
                    session,
                    session.selected_names().into_iter().map(Command::Remove).collect(),
                    None,
                );
            }
            (Verb::Duplicate, Some(session)) => {
                let (agents, at_start) = (session.selected_names(), session.at_start);
                if !agents.is_empty() {
                    session.order(Order::Duplicate { agents, at_start });
                }
            }
            (Verb::SelectAll, Some(session)) => {
                session.select(
                    session
                        .tick()
                        .frame
                        .agents
                        .iter()
                        .map(|it| Subject::Agent(it.name.clone()))
                        .collect(),
                );
            }
            (Verb::ToggleStart, Some(session)) => session.edit_start(!session.at_start),
            (Verb::ChooseLevel, Some(session)) => {
                self.dialogs.choose_file(Errand::Level, Some(session))
            }
            (Verb::CompareBranches, Some(session)) => self.dialogs.compare_branches(session),
            (Verb::Cost, _) => self.panels.shows_cost ^= true,
            (Verb::Fit, _) => self.panels.viewport.fit(),
            (Verb::Follow, _) => self.panels.viewport.toggle_follow(),
            (Verb::Find, _) => self.panels.focus_query(ctx),
            (Verb::Save, Some(session)) if session.saves_scene() => {
                self.perform(ctx, Verb::SaveScene)
            }
            (Verb::SaveScene, Some(session)) if session.has_scene_file() => {
                session.order(Order::SaveScene(None))
            }
            (Verb::SaveScene | Verb::SaveSceneAs, Some(session)) => {
                self.dialogs.choose_file(Errand::SaveScene(None), Some(session))
            }
            (Verb::Save | Verb::SaveRecording, Some(session)) => match session.view.save_to.clone()
            {
                Some(path) => session.order(Order::Save(path)),
                None => self.dialogs.choose_file(Errand::Save, Some(session)),
            },
            (Verb::SaveRecordingAs, Some(session)) => {
                self.dialogs.choose_file(Errand::Save, Some(session))
            }
            (Verb::SaveScenario, Some(session)) => {
                self.dialogs.choose_file(Errand::SaveScenario, Some(session));
            }
            (Verb::SavePicture, Some(session)) => {
                self.dialogs.choose_file(Errand::SavePicture, Some(session));
            }
            (Verb::CompareWithFile, Some(session)) => {
                self.dialogs.choose_file(Errand::Compare, Some(session));
            }
            (Verb::Restage, Some(session)) => {
                session.playback.playing = false;
                self.dialogs.choose_file(Errand::Restage, Some(session));
            }
            (Verb::ExportTest, Some(session)) => self.dialogs.export(session),
        }
    }

    pub(super) fn answer(&mut self, ctx: &Context, answer: Answer) {
        ctx.request_repaint();
        let order = match answer {
            Answer::Cancelled => return self.after_save = None,
            Answer::Discard(leave) => return self.leave_now(leave),
            Answer::SaveFirst(leave) => {
                self.after_save = Some(leave);
                let is_changed = self.session.as_ref().is_some_and(Session::has_changed_scene);
                return self
                    .perform(ctx, if is_changed { Verb::SaveScene } else { Verb::SaveRecording });
            }
            Answer::File(Errand::Open, path) => return self.open(path),
            Answer::File(Errand::SavePicture, path) => return self.save_picture(path),
            Answer::File(Errand::Save, path) => Order::Save(path),
            Answer::File(Errand::SaveScene(None), path) => Order::SaveScene(Some(path)),
            Answer::File(Errand::SaveScene(Some(chosen)), path) => {
                Order::SaveChanges(chosen, Some(path))
            }
            Answer::File(Errand::Level, path) => {
                Order::EditScene(vec![Edit::Level(LevelEdit::File(path))])
            }
            Answer::Restore => return self.restore(),
            Answer::DiscardBackup => {
                return self.recovery.iter_mut().for_each(|it| it.discard_found());
            }
            Answer::File(Errand::SaveScenario, path) => Order::SaveScenario(path),
            Answer::File(Errand::Restage, path) => Order::Restage(path),
            Answer::File(Errand::Compare, path) => Order::CompareWith(path),
            Answer::File(Errand::Shrink(symptom), path) => {
                Order::Search(Task::Shrink(symptom, path))
            }
            Answer::File(Errand::SaveCure(cure), path) => Order::SaveCure(cure, Some(path)),
            Answer::File(Errand::RestageToCure(symptom), path) => {
                let there = Task::Cure(Symptom { ticks: 0, ..symptom.clone() });
                self.going_to(&path, Some(there));
                Order::RestageBefore(symptom, path)
            }
            Answer::File(Errand::SaveFound(setup, _), path) => {
                self.going_to(&path, None);
                Order::WriteAndOpen(setup, path)
            }
            Answer::Order(order) => order,
        };
        self.act(ctx, Action::Order(order));
    }

    fn going_to(&mut self, path: &Path, task: Option<Task>) {
        if let Some(session) = &mut self.session {
            session.searches.going_to = Some((path.to_owned(), task));
        }
    }

    /// Leaves the present run, after asking if that would lose work.
    pub(super) fn leave(&mut self, leave: Leave) {
        match self.session.as_ref().filter(|session| session.view.unsaved) {
            Some(session) => self.dialogs.confirm_leaving(leave, session),
            None => self.leave_now(leave),
        }
    }

    pub(super) fn leave_now(&mut self, leave: Leave) {
        match leave {
            Leave::Open(place) => self.load(place, None),
            Leave::Quit => self.may_close = true,
        }
    }

    fn save_picture(&mut self, path: PathBuf) {
        let Some(session) = &self.session else { return };
        let picture = self.panels.picture(session);
        self.errand =
            Some(self.workers.errand(move |_| match super::picture::save(&picture, &path) {
                Ok(()) => Notice::info(format!("Saved {}", path.display())),
                Err(error) => Notice::error(format!("{}: {error}", path.display())),
            }));
    }
}

/// Gives the file that it must ask for first, if any.
fn search(session: &mut Session, action: SearchAction) -> Option<Errand> {
    match action {
        SearchAction::Cure(symptom) if !session.has_world() => {
            return Some(Errand::RestageToCure(symptom));
        }
        SearchAction::Cure(symptom) => session.order(Order::Search(Task::Cure(symptom))),
        SearchAction::Shrink(symptom) => return Some(Errand::Shrink(symptom)),
        SearchAction::SaveCure(cure) if !session.has_scene_file() => {
            return Some(Errand::SaveCure(cure));
        }
        SearchAction::SaveCure(cure) => session.order(Order::SaveCure(cure, None)),
        SearchAction::Open(setup, name) => return Some(Errand::SaveFound(setup, name)),
        SearchAction::SetRuns(runs) => session.searches.runs = runs,
        SearchAction::Stop => session.searches.stop(),
        SearchAction::ClearCures => session.searches.clear_cures(),
        SearchAction::ClearExploration => session.searches.exploration = None,
    }
    None
}

/// Sends commands to the start or into the run, whichever is being edited.
fn edit(session: &mut Session, commands: Vec<Command>, field: Option<Id>) {
    let order = match session.at_start {
        _ if commands.is_empty() => return,
        _ if session.tunes_game() => {
            session.playback.playing = true;
            Order::TuneGame(commands)
        }
        true => Order::EditScene(commands.into_iter().map(Edit::Start).collect()),
        false => Order::Edit(commands),
    };
    session.order(from_field(order, field));
}

fn from_field(order: Order, field: Option<Id>) -> Order {
    match field {
        Some(field) => Order::From(field, Box::new(order)),
        None => order,
    }
}

fn pause_and(session: &mut Session, order: Order) {
    session.playback.playing = false;
    session.order(order);
}

/// At the end of a recording, play starts again from its beginning.
fn play_or_pause(session: &mut Session) {
    if session.view.journey.is_some() {
        return pause_and(session, Order::StopSeeking);
    }
    session.playback.playing = !session.playback.playing;
    let (view, reach) = (&session.view, session.reach());
    let is_over = (view.branch.recorded || view.branch.what_if) && !view.following;
    if session.playback.playing && is_over && session.now() + 1 >= reach.end {
        session.order(Order::Seek(reach.start));
    }
}

/// The ticks in a second.
fn second(session: &Session) -> i64 {
    (session.tick().frame.dt.recip().round() as i64).max(1)
}
