//! The open run as the panels see it: the last view from the engine, and what is on its way.

mod expectations;
mod findings;
mod marks;
mod playback;
mod reproduction;
mod scans;
mod searches;
mod selection;
mod waiting;

pub(crate) use expectations::{Judged, Judging, Standing};
pub(crate) use marks::{Mark, ModeTrack, describe};
pub(crate) use playback::SPEEDS;
pub(crate) use scans::Plotted;
pub(crate) use searches::{CureList, Searches};
pub(crate) use waiting::Waiting;

use crate::engine::{Engine, Focus, News, Order, Refusal, Subject, View, new_scene};
use crate::work::{Pending, Watcher, Worker, Workers};
use findings::Findings;
use playback::Playback;
use reproduction::Reproduction;
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;
use tickscope_analysis::{Query, Series};
use tickscope_core::{Input, Name, Registry, Setup, Tick};
use tickscope_open::RunSource;
use tickscope_timeline::Mover;

/// A frame waits this long for the engine, which spares a frame of lag when its answer is near.
const PATIENCE: Duration = Duration::from_millis(2);

pub(crate) struct Session {
    pub(crate) registry: Registry,
    pub(crate) view: View,
    pub(crate) focus: Focus,
    /// The agents that are selected besides the focus's subject.
    pub(crate) also_selected: BTreeSet<Name>,
    /// Edits change the scene's start, and are not edits in the run. The playhead is then at tick 0.
    pub(crate) at_start: bool,
    /// While a game is running, edits make a what-if branch and do not go to its kinds file.
    pub(crate) prefers_what_if: bool,
    /// Why the last change was not made.
    pub(crate) refusal: Option<Refusal>,
    pub(crate) playback: Playback,
    pub(crate) findings: Findings,
    pub(crate) searches: Searches,
    pub(crate) plots: Vec<Plotted>,
    query: Option<Query>,
    breaks: bool,
    pub(crate) reproduction: Reproduction,
    /// Where the playhead is on its way to.
    pub(crate) heading_for: Option<u64>,

    engine: Worker<Engine>,
    orders: Vec<Order>,
    request: Option<Request>,
    /// The focus of the last request.
    asked: Focus,
    watcher: Watcher,
}

/// A run that has been loaded, with its first tick.
pub(crate) struct Opened {
    pub(crate) engine: Engine,
    pub(crate) view: View,
}

/// Orders that the engine is carrying out. There is one request at a time.
struct Request {
    answer: Option<Pending<(Option<View>, News)>>,
    doing: &'static str,
}

impl Session {
    pub(crate) fn new(
        ctx: &egui::Context,
        workers: &Workers,
        registry: &Registry,
        opened: Opened,
    ) -> Self {
        let Opened { engine, view } = opened;
        Self {
            focus: Focus { subject: Subject::likeliest(&view.tick), ..Focus::default() },
            playback: Playback::new(view.tick.decisions.failures.is_empty()),
            findings: Findings::new(workers, registry),
            searches: Searches::new(workers),
            plots: Vec::new(),
            query: None,
            breaks: false,
            reproduction: Reproduction::new(workers, registry),
            heading_for: None,
            engine: workers.spawn(engine),
            orders: Vec::new(),
            request: None,
            asked: Focus::default(),
            watcher: Watcher::new(ctx, view.files.clone()),
            registry: registry.clone(),
            also_selected: BTreeSet::new(),
            at_start: false,
            prefers_what_if: false,
            refusal: None,
            view,
        }
    }

    pub(crate) fn place(&self) -> &RunSource {
        &self.view.place
    }

    /// Whether it comes from a scenario on disk.
    pub(crate) fn has_scene_file(&self) -> bool {
        self.view.scene.is_some() && matches!(self.place(), RunSource::File(_))
    }

    /// Whether Save means the scene, and not a recording of the run.
    pub(crate) fn saves_scene(&self) -> bool {
        self.at_start || self.has_changed_scene()
    }

    pub(crate) fn has_changed_scene(&self) -> bool {
        self.view.scene.as_ref().is_some_and(|scene| scene.is_changed())
    }

    pub(crate) fn edit_start(&mut self, at_start: bool) {
        self.at_start = at_start && self.view.scene.is_some();
        if self.at_start {
            self.playback.playing = false;
            self.order(Order::ToStart);
        }
    }

    /// Whether edits are saved to the kinds file of a game that is running.
    pub(crate) fn tunes_game(&self) -> bool {
        self.view.is_game_running && self.view.branch.recorded && !self.prefers_what_if
    }

    /// Whether the engine has orders that it has not answered yet.
    pub(crate) fn is_busy(&self) -> bool {
        self.request.is_some() || !self.orders.is_empty()
    }

    pub(crate) fn tick(&self) -> &Tick {
        &self.view.tick
    }

    pub(crate) fn now(&self) -> u64 {
        self.view.tick.frame.tick
    }

    /// Where to draw the playhead: under the pointer at once, unless it has to run there.
    pub(crate) fn playhead(&self) -> u64 {
        self.heading_for.filter(|_| self.view.journey.is_none()).unwrap_or(self.now())
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.view.setup
    }

    pub(crate) fn subject(&self) -> Option<&Subject> {
        self.focus.subject.as_ref()
    }

    pub(crate) fn title(&self) -> String {
        let name = &self.setup().name;
        if name.is_empty() { self.place().stem() } else { name.clone() }
    }

    /// A name for the files that are made from it. A new scene has only its title to go by.
    pub(crate) fn file_stem(&self) -> String {
        let title = self.title().to_lowercase();
        let words = Vec::from_iter(
            title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()),
        );
        if self.place().path() == new_scene().path() && !words.is_empty() {
            words.join("-")
        } else {
            self.place().stem()
        }
    }

    /// Whether our own world moves the agents, so that they and the walls can be edited.
    pub(crate) fn has_world(&self) -> bool {
        self.view.mover == Mover::World
    }

    /// The ticks that there are, and those that can be made up to the scenario's length.
    pub(crate) fn reach(&self) -> Range<u64> {
        let (branch, held) = (&self.view.branch, self.view.branch.history.range());
        let recorded = self.view.branches.iter().map(|branch| branch.history.range().end).max();
        let length = match () {
            () if branch.recorded => 0,
            () if branch.what_if => recorded.unwrap_or_default(),
            () => self.setup().ticks,
        };
        held.start..held.end.max(length)
    }

    /// The first tick of this recorded branch that today's code is known not to reproduce.
    pub(crate) fn differs_from(&self) -> Option<u64> {
        let checked = self.reproduction.verdict.clone().ok().flatten();
        self.view.branch.differs_from.or(checked.filter(|_| self.view.branch.recorded))
    }

    pub(crate) fn is_plotted(&self, series: &Series) -> bool {
        self.plots.iter().any(|it| it.series == *series && Some(&it.subject) == self.subject())
    }

    pub(crate) fn toggle_plot(&mut self, plotted: Plotted) {
        match self.plots.iter().position(|other| *other == plotted) {
            Some(index) => drop(self.plots.remove(index)),
            None => self.plots.push(plotted),
        }
    }

    pub(crate) fn query(&self) -> Option<&Query> {
        self.query.as_ref()
    }

    /// Whether play stops where the query begins to hold.
    pub(crate) fn breaks(&self) -> bool {
        self.breaks
    }

    pub(crate) fn set_query(&mut self, query: Option<Query>, breaks: bool) {
        self.order(Order::BreakOn(query.clone().filter(|_| breaks)));
        (self.query, self.breaks) = (query, breaks);
    }

    pub(crate) fn order(&mut self, order: Order) {
        if let Order::Seek(tick) = order {
            self.orders.pop_if(|last| matches!(last, Order::Seek(_)));
            self.heading_for = Some(tick);
        }
        self.at_start &= !matches!(order, Order::Seek(1..) | Order::Shift(1..));
        if matches!(
            order,
            Order::Edit(_) | Order::EditScene(_) | Order::From(..) | Order::Undo | Order::Redo
        ) {
            self.refusal = None;
        }
        self.orders.push(order);
    }

    /// Takes in what the workers have finished. It comes first in a frame.
    pub(crate) fn receive(&mut self, ctx: &egui::Context) -> News {
        self.reproduction.follow(&self.view, self.view.place.path());
        let mut news = self.receive_from_engine(ctx);
        if let Some(prepared) = news.search.take() {
            self.searches.start(prepared, &self.view.setup, &self.registry);
        }
        self.orders.extend(self.searches.receive(&self.view.setup, &mut news.notices));
        news
    }

    fn receive_from_engine(&mut self, ctx: &egui::Context) -> News {
        let Some(request) = &mut self.request else { return News::default() };
        let (view, mut news) =
            Pending::take_within(&mut request.answer, PATIENCE).unwrap_or_default();
        if self.request.take_if(|request| request.answer.is_none()).is_some() {
            // With no view, the engine has panicked or cannot read the tick.
            self.playback.playing &= !news.pause && view.is_some();
            let journey = view.as_ref().and_then(|view| view.journey.as_ref());
            if !self.orders.iter().any(|order| matches!(order, Order::Seek(_))) {
                self.heading_for = journey.map(|journey| journey.end);
            }
            if journey.is_some() && self.orders.is_empty() {
                self.orders.push(Order::SeekOn);
            }
        }
        if let Some(view) = view {
            if view.files != self.view.files {
                self.watcher = Watcher::new(ctx, view.files.clone());
            }
            let old = std::mem::replace(&mut self.view, view);
            // Scrubbing does not work the values out. The last ones stay, so that nothing jumps.
            if self.asked.scrubbing {
                (self.view.editables, self.view.about_other) = (old.editables, old.about_other);
            }
        }
        self.at_start &= self.is_busy() || self.now() == 0;
        news.made.extend(news.culprit.take());
        if !news.made.is_empty() {
            self.select(std::mem::take(&mut news.made));
        }
        self.refusal = news.refusal.take().or(self.refusal.take());
        news
    }

    /// Gives the workers what is new. It comes last in a frame. `keys` is `None` while play must wait.
    pub(crate) fn send(&mut self, ctx: &egui::Context, keys: Option<Input>) {
        self.at_start &= !self.playback.playing;
        let dt = self.tick().frame.dt;
        let at_edge = self.view.following && self.now() + 1 >= self.reach().end;
        let waits =
            self.focus.scrubbing || self.focus.preview.is_some() || (at_edge && !self.is_live());
        let keys = keys.filter(|_| self.playback.playing && !waits);
        if keys.is_some() {
            self.playback.pass(ctx.input(|input| input.stable_dt), dt);
            ctx.request_repaint();
        }
        if self.request.is_none() {
            if self.watcher.take_change() {
                self.orders.push(Order::FileChanged);
            }
            if let Some(keys) = keys.filter(|_| self.orders.is_empty()) {
                let ticks = self.playback.take_ticks(dt);
                self.orders.extend((ticks > 0).then_some(Order::Play(ticks, keys)));
            }
            if !self.orders.is_empty() || self.focus != self.asked {
                self.ask();
            }
        }
        self.findings.follow(
            &self.view,
            self.focus.subject.as_ref(),
            self.query.as_ref(),
            &self.plots,
        );
    }

    /// Looks at the watched files now.
    pub(crate) fn look_at_files(&self) -> bool {
        self.watcher.look()
    }

    /// Whether ticks can be simulated on this branch without end.
    pub(crate) fn is_live(&self) -> bool {
        !self.view.branch.recorded && !self.view.branch.what_if
    }

    fn ask(&mut self) {
        let (orders, focus) = (std::mem::take(&mut self.orders), self.focus.clone());
        let doing = orders.last().map_or("Replaying", Order::doing);
        self.asked = focus.clone();
        let answer = self.engine.run(move |engine, progress| {
            orders.into_iter().for_each(|order| engine.obey(order, progress));
            engine.report(&focus, progress)
        });
        self.request = Some(Request { answer: Some(answer), doing });
    }
}
