//! Painting the timeline. The work grows with its width, and not with the length of the run.

use super::axis::{Axis, GUTTER};
use crate::look::{Palette, widgets};
use crate::session::{Judged, Mark, ModeTrack, Session, Standing};
use egui::{
    Align, Color32, Label, Painter, Pos2, Rangef, Rect, RichText, Shape, Stroke, Ui, pos2, vec2,
};
use std::ops::Range;

const RULER: f32 = 18.0;
const TALLEST_ROW: f32 = 24.0;
const SHORTEST_ROW: f32 = 15.0;
/// Events and edits, and faults.
const MARK_ROWS: usize = 2;
/// A mark is pointed at from this far away, and hides another that is this near.
const MARK_REACH: f32 = 4.0;
/// The rest are listed in the Scene tab.
const MOST_EXPECTATIONS: usize = 4;
const MOST_TIPS: usize = 8;

/// The height at which every row can be read, a query's included.
pub(crate) fn least_height(session: &Session) -> f32 {
    RULER + SHORTEST_ROW * (row_count(session) + 1) as f32
}

fn row_count(session: &Session) -> usize {
    session.findings.marks.found.mode_tracks.len()
        + MARK_ROWS
        + session.findings.expectations.found.len().min(MOST_EXPECTATIONS)
}

/// A nested layer's name is long, so it goes without its plugin's.
fn lane_name(layer: &str) -> String {
    let nested =
        layer.rsplit_once(':').and_then(|(above, own)| Some((above, own.split_once('.')?.1)));
    nested.map_or(layer.to_owned(), |(above, own)| format!("{above}:{own}"))
}

pub(super) struct Rows<'a> {
    ui: &'a mut Ui,
    painter: Painter,
    palette: &'static Palette,
    axis: &'a Axis,
    pointer: Option<Pos2>,
    /// Words for what is under the pointer.
    tips: Vec<String>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(ui: &'a mut Ui, axis: &'a Axis, pointer: Option<Pos2>) -> Self {
        let (painter, palette) = (ui.painter_at(axis.track), Palette::of(ui));
        Self { ui, painter, palette, axis, pointer, tips: Vec::new() }
    }

    pub(super) fn show(mut self, session: &Session, query_error: Option<&str>) -> Vec<String> {
        let (findings, track) = (&session.findings, self.axis.track);
        let marks = &findings.marks.found;
        let has_query = query_error.is_some() || session.query().is_some();
        let count = row_count(session) + usize::from(has_query);
        let height = ((track.height() - RULER - 2.0) / count as f32).min(TALLEST_ROW);
        let mut tops = (0..).map(|index| track.top() + RULER + index as f32 * height);
        let mut row = |this: &mut Self, name: &str| {
            let top = tops.next().unwrap_or_default();
            this.name(name, Rangef::new(top + 1.0, top + height - 1.0))
        };

        self.ruler(session);
        for track in &marks.mode_tracks {
            let y = row(&mut self, &lane_name(&track.layer));
            self.track(track, y);
        }
        let y = row(&mut self, "events and edits");
        self.marks(&marks.events, y, self.palette.good, diamond);
        self.marks(&marks.edits, y, self.palette.warning, flag);

        let y = row(&mut self, "faults");
        let is_selected =
            |name: &str| session.subject().is_none_or(|subject| subject.name() == name);
        let faults = findings.faults.found.iter();
        self.bars(
            faults.map(|it| (it.from..it.to + 1, is_selected(&it.agent), it)),
            y,
            self.palette.bad,
        );
        self.marks(&marks.failures, y, self.palette.bad, diamond);
        let of_game = session.view.marks.iter();
        let of_game =
            of_game.map(|it| Mark { tick: it.tick, text: it.text.as_str().into(), major: true });
        self.marks(&Vec::from_iter(of_game), y, self.palette.accent, flag);

        let mut expectations = Vec::from_iter(&findings.expectations.found);
        if expectations.len() > MOST_EXPECTATIONS {
            expectations.sort_by_key(|judged| judged.standing != Standing::Failed);
        }
        for judged in expectations.into_iter().take(MOST_EXPECTATIONS) {
            let y = row(&mut self, &judged.title);
            self.expectation(judged, y);
        }

        let mut error = None;
        if has_query {
            let y = row(&mut self, "query");
            let matches = findings.matches.found.all.iter();
            let major = |agent: Option<&str>| agent.is_none_or(is_selected);
            self.bars(
                matches.map(|it| (it.from..it.to + 1, major(it.agent.as_deref()), it)),
                y,
                self.palette.accent,
            );
            error = query_error.zip(Some(y));
        }
        self.cursors(session);
        error.inspect(|&(error, y)| self.error(error, y));
        self.tips.truncate(MOST_TIPS);
        self.tips
    }

    fn name(&mut self, name: &str, y: Rangef) -> Rangef {
        let left = self.axis.track.left();
        let text = RichText::new(name).size(y.span().clamp(8.0, 11.5)).weak();
        widgets::fit_text(
            self.ui,
            Rect::from_x_y_ranges(left - GUTTER..=left - 8.0, y),
            Align::Max,
            text,
        );
        y
    }

    fn ruler(&mut self, session: &Session) {
        let (track, palette) = (self.axis.track, self.palette);
        let held = session.view.branch.history.range();
        let top = Rangef::new(track.top(), track.top() + RULER - 1.0);
        if let Some(x) = self.axis.stretch(held.clone(), 1.0) {
            self.painter.rect_filled(Rect::from_x_y_ranges(x, top), 0, palette.control);
        }
        for tick in self.axis.round_ticks(64.0) {
            let x = self.axis.x(tick);
            self.painter.vline(
                x,
                track.y_range(),
                Stroke::new(1.0, palette.line.gamma_multiply(0.6)),
            );
            let place = Rect::from_x_y_ranges(x + 4.0..=track.right(), top);
            widgets::fit_text(
                self.ui,
                place,
                Align::Min,
                RichText::new(tick.to_string()).small().weak(),
            );
        }
        let unmade = if session.is_live() { "not simulated yet" } else { "" };
        for (ticks, text) in [
            (0..held.start, "gone, to keep within the memory budget"),
            (held.end..u64::MAX, unmade),
        ] {
            let Some(x) = self.axis.stretch(ticks, 0.0) else { continue };
            let place = Rect::from_x_y_ranges(x, top.max..=track.bottom());
            self.painter.rect_filled(place, 0, palette.panel.gamma_multiply(0.6));
            if place.width() > 6.5 * text.len() as f32 {
                widgets::fit_text(
                    self.ui,
                    place,
                    Align::Center,
                    RichText::new(text).small().weak(),
                );
            }
            if self.pointer.is_some_and(|pointer| place.contains(pointer)) && !text.is_empty() {
                self.tips.push(format!("These ticks are {text}."));
            }
        }
    }

    fn track(&mut self, track: &ModeTrack, y: Rangef) {
        let (mut rest, mut from) = (track.spans.as_slice(), self.axis.span.start as u64);
        // Each turn of the loop moves on by at least a point, skipping spans too short to see.
        while let Some((span, later)) =
            rest[rest.partition_point(|span| span.to <= from)..].split_first()
        {
            let Some(x) = self.axis.stretch(span.from..span.to, 1.0) else { break };
            let (place, state) = (Rect::from_x_y_ranges(x, y), track.states[span.state]);
            let colour = self.palette.tint(self.palette.series(span.state), 0.42);
            self.painter.rect_filled(place, 0, colour);
            let text = RichText::new(state.as_str()).size(y.span().clamp(8.0, 11.5)).strong();
            widgets::fit_text(self.ui, place.shrink2(vec2(4.0, 0.0)), Align::Min, text);
            if self.pointer.is_some_and(|pointer| place.contains(pointer)) {
                self.tips.push(format!("{state}\nticks {} to {}", span.from, span.to - 1));
            }
            (rest, from) = (later, self.axis.tick_at(x.max));
        }
    }

    fn marks(
        &mut self,
        marks: &[Mark],
        y: Rangef,
        colour: Color32,
        shape: fn(Pos2, f32) -> Vec<Pos2>,
    ) {
        let after = |marks: &[Mark], tick: u64| marks.partition_point(|mark| mark.tick < tick);
        let mut rest = &marks[after(marks, self.axis.span.start as u64)..];
        while let Some(first) = rest.first().filter(|mark| (mark.tick as f64) < self.axis.span.end)
        {
            let centre = pos2(self.axis.x(first.tick), y.center());
            let (near, later) = rest.split_at(after(
                rest,
                self.axis.tick_at(centre.x + MARK_REACH).max(first.tick) + 1,
            ));
            let major = near.iter().take(64).any(|mark| mark.major);
            let fill = if major { colour } else { colour.gamma_multiply(0.45) };
            let size = (y.span() / 2.0).min(if major { 5.5 } else { 4.0 });
            self.painter.add(Shape::convex_polygon(shape(centre, size), fill, Stroke::NONE));
            if self
                .pointer
                .is_some_and(|at| y.contains(at.y) && (at.x - centre.x).abs() <= MARK_REACH)
            {
                let tips = near.iter().take(MOST_TIPS);
                self.tips.extend(tips.map(|mark| format!("tick {}: {}", mark.tick, mark.text)));
            }
            rest = later;
        }
    }

    /// Stretches that may overlap. Those that are `major` are drawn stronger.
    fn bars(
        &mut self,
        bars: impl Iterator<Item = (Range<u64>, bool, impl ToString)>,
        y: Rangef,
        colour: Color32,
    ) {
        let mut merged: [Vec<Rangef>; 2] = Default::default();
        for (ticks, major, about) in bars {
            let Some(x) = self.axis.stretch(ticks, 2.0) else { continue };
            if self.tips.len() < MOST_TIPS
                && self.pointer.is_some_and(|at| y.contains(at.y) && x.expand(2.0).contains(at.x))
            {
                self.tips.push(about.to_string());
            }
            let bars = &mut merged[usize::from(major)];
            match bars.last_mut().filter(|last| last.contains(x.min)) {
                Some(last) => last.max = last.max.max(x.max),
                None => bars.push(x),
            }
        }
        for (bars, strength) in merged.into_iter().zip([0.4, 0.9]) {
            for x in bars {
                let place = Rect::from_x_y_ranges(x, y.shrink(y.span() / 5.0));
                self.painter.rect_filled(place, 2, self.palette.tint(colour, strength));
            }
        }
    }

    /// Grey while it is open, and then green or red from the tick that settled it.
    fn expectation(&mut self, judged: &Judged, y: Rangef) {
        let colour = match judged.standing {
            Standing::Passed => self.palette.good,
            Standing::Failed => self.palette.bad,
            Standing::Open => self.palette.weak,
        };
        let (from, track) = (judged.first.unwrap_or_default(), self.axis.track);
        for (ticks, colour) in [(0..from, self.palette.weak), (from..judged.ticks, colour)] {
            if let Some(x) = self.axis.stretch(ticks, 2.0) {
                self.painter.rect_filled(
                    Rect::from_x_y_ranges(x, y),
                    0,
                    self.palette.tint(colour, 0.3),
                );
            }
        }
        let text = RichText::new(judged.verdict()).size(y.span().clamp(8.0, 11.5)).color(colour);
        let left = self.axis.x(from).min(track.right() - 170.0).max(track.left());
        let place = Rect::from_x_y_ranges(left + 4.0..=track.right(), y);
        widgets::fit_text(self.ui, place, Align::Min, text);
        let about = format!("{}\n{}", judged.title, judged.verdict());
        let response = self.ui.interact(
            place,
            self.ui.make_persistent_id(&judged.title),
            egui::Sense::empty(),
        );
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Label, true, format!("On the timeline: {about}"))
        });
        if self.pointer.is_some_and(|pointer| y.contains(pointer.y)) {
            self.tips.push(about);
        }
    }

    fn error(&mut self, error: &str, y: Rangef) {
        let place = Rect::from_x_y_ranges(self.axis.track.x_range(), y);
        self.painter.rect_filled(place, 0, self.palette.sunken);
        let text = RichText::new(error.lines().next().unwrap_or_default()).color(self.palette.bad);
        let layout = egui::Layout::left_to_right(Align::Center);
        let mut line = self.ui.new_child(
            egui::UiBuilder::new().max_rect(place.shrink2(vec2(4.0, 0.0))).layout(layout),
        );
        line.add(Label::new(text).truncate());
    }

    /// Where the runs part, where today's code leaves the recording, and the playhead.
    fn cursors(&mut self, session: &Session) {
        let (track, palette) = (self.axis.track, self.palette);
        let divergence = session.findings.divergence.found.first.as_ref().map(|first| first.tick);
        for (tick, colour, text) in [
            (divergence, palette.other, "The two runs part"),
            (session.differs_from(), palette.warning, "Today's code leaves the recording"),
        ] {
            let Some((tick, x)) = tick.map(|tick| (tick, self.axis.x(tick))) else { continue };
            let ends = [pos2(x, track.top()), pos2(x, track.bottom())];
            self.painter.extend(Shape::dashed_line(&ends, Stroke::new(1.5, colour), 4.0, 3.0));
            if self.pointer.is_some_and(|pointer| (pointer.x - x).abs() <= MARK_REACH) {
                self.tips.push(format!("{text} at tick {tick}."));
            }
        }
        let destination = session.heading_for.map(|tick| self.axis.x(tick));
        for x in self.pointer.map(|pointer| pointer.x).into_iter().chain(destination) {
            self.painter.vline(
                x,
                track.y_range(),
                Stroke::new(1.0, palette.weak.gamma_multiply(0.6)),
            );
        }
        let x = self.axis.x(session.playhead());
        if track.x_range().contains(x) {
            let painter = self.ui.painter();
            painter.vline(x, track.y_range(), Stroke::new(1.5, palette.strong));
            painter.add(Shape::convex_polygon(
                flag(pos2(x, track.top() + 3.0), 5.0),
                palette.strong,
                Stroke::NONE,
            ));
        }
    }
}

fn diamond(centre: Pos2, size: f32) -> Vec<Pos2> {
    [(0.0, -1.0), (0.8, 0.0), (0.0, 1.0), (-0.8, 0.0)]
        .map(|(x, y)| centre + size * vec2(x, y))
        .to_vec()
}

/// A triangle that points down.
fn flag(centre: Pos2, size: f32) -> Vec<Pos2> {
    [(-1.0, -0.9), (1.0, -0.9), (0.0, 1.0)].map(|(x, y)| centre + size * vec2(x, y)).to_vec()
}
