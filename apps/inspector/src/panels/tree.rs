//! The selected agent's tree or state graph on this tick, and why each part of it did not run.

use super::decision;
use crate::action::{Action, Actions};
use crate::look::{Icon, Palette, widgets};
use crate::session::Session;
use egui::epaint::CubicBezierShape;
use egui::{
    Align, Button, Color32, Frame, Label, Margin, Rect, RichText, Role, Sense, Shape, Stroke, Ui,
    UiBuilder, WidgetInfo, pos2, vec2,
};
use tickscope_analysis::{Explanation, NodeState, Query, Runs, Tree, TreeNode};
use tickscope_core::Status;

const ROW: f32 = 19.0;
const INDENT: f32 = 10.0;
/// The room at the right for a score's bar, or for the arrows between states.
const ASIDE: f32 = 84.0;

#[derive(Default)]
pub(super) struct TreeView {
    /// The whole name of the node that was clicked.
    picked: Option<tickscope_core::Label>,
    /// Whether the layers of stacks that are not running are listed too.
    shows_all: bool,
    /// The scene is being run on to find when that node next runs after this tick.
    looks_ahead_from: Option<u64>,
}

struct Row {
    node: TreeNode,
    depth: usize,
    state: NodeState,
    rect: Rect,
}

impl TreeView {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        why: &Explanation,
        actions: &mut Actions,
    ) {
        let Some(runs) = &session.findings.marks.found.runs else { return };
        let Some(outline) = runs.outline(session.now()) else { return };
        let tree = Tree { outline, tick: session.tick(), source: why.source };
        if tree.tick.stacks(why.source).next().is_none() {
            return;
        }
        self.look_ahead(session, runs, actions);
        widgets::card(ui, |ui| {
            decision::tighten(ui);
            let all = |ui: &mut Ui| drop(ui.checkbox(&mut self.shows_all, "Show all"));
            widgets::sides(ui, all, |ui| drop(ui.label(RichText::new("Tree").strong())));
            let mut rows = Vec::new();
            for (node, depth) in
                tree.nodes().into_iter().filter(|it| self.is_open(&tree, it.0)).collect::<Vec<_>>()
            {
                let row = self.row(ui, &tree, node, depth);
                if self.picked == Some(tree.name(node)) {
                    let left = (row.dot().x + INDENT - row.rect.left()) as i8;
                    let frame =
                        Frame::new().inner_margin(Margin { left, right: 0, top: 2, bottom: 4 });
                    frame.show(ui, |ui| self.answer(ui, session, (&tree, runs), node, actions));
                }
                rows.push(row);
            }
            branches(ui, &rows);
            rows.iter().for_each(|row| transitions(ui, &tree, row, &rows));
            if self.picked.is_none() {
                widgets::hint(ui, "Click a part to see why it runs, or why not.");
            }
        });
    }

    /// Once the rest of the run has been read, goes to where the node runs, or else back.
    fn look_ahead(&mut self, session: &Session, runs: &Runs, actions: &mut Actions) {
        let Some((from, name)) = self.looks_ahead_from.zip(self.picked) else {
            self.looks_ahead_from = None;
            return;
        };
        let has_read_all =
            session.heading_for.is_none() && runs.end >= session.view.branch.history.range().end;
        if let Some(tick) = runs.next(name, from).or(has_read_all.then_some(from)) {
            self.looks_ahead_from = None;
            actions.push(Action::Seek(tick));
        }
    }

    /// Why the node runs or not, with its numbers, and the ways to when it does.
    fn answer(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        (tree, runs): (&Tree<'_>, &Runs),
        node: TreeNode,
        actions: &mut Actions,
    ) {
        for (index, step) in tree.why_not(node).iter().enumerate() {
            let text = RichText::new(step.text.replace('`', "\""));
            ui.add(Label::new(if index == 0 { text.strong() } else { text }).wrap());
            ui.push_id(index, |ui| {
                step.checks
                    .iter()
                    .for_each(|check| decision::check(ui, session, None, check, actions));
                for (name, value) in &step.values {
                    decision::reading(ui, session, (name, &format!("{value:.2}")), None, actions);
                }
            });
        }
        ui.add_space(3.0);
        ui.horizontal_wrapped(|ui| {
            let (name, now, end) = (tree.name(node), session.now(), session.reach().end);
            let (last, next) = (runs.last(name, now), runs.next(name, now));
            let button = ui.add_enabled(last.is_some(), Button::new("Last ran"));
            if button.on_disabled_hover_text("It has not run before.").clicked() {
                actions.extend(last.map(Action::Seek));
            }
            let button = ui.add_enabled(next.is_some() || runs.end < end, Button::new("Runs next"));
            if button.on_disabled_hover_text("It does not begin later in this run.").clicked() {
                self.looks_ahead_from = next.is_none().then_some(now);
                actions.push(Action::Seek(next.unwrap_or(end - 1)));
            }
            let query = tree.query(node);
            let is_set = session.breaks() && session.query().is_some_and(|it| it.text() == query);
            let button = ui.add(Button::new("Break here").selected(is_set));
            if button.on_hover_text("Pause when this begins to run.").clicked() {
                actions
                    .push(Action::SetQuery(Query::parse(&query).ok().filter(|_| !is_set), !is_set));
            }
        });
    }

    /// Whether the stack round it ran, or leads to the node that was clicked.
    fn is_open(&self, tree: &Tree<'_>, node: TreeNode) -> bool {
        let Some(above) = tree.within(node).map(TreeNode::Stack).filter(|_| !self.shows_all) else {
            return true;
        };
        let is_picked = self.picked.is_some_and(|picked| picked.starts_with(&*tree.name(above)));
        let is_wrapped =
            matches!(above, TreeNode::Stack(stack) if tree.outline.stacks[stack].mode.is_none());
        let has_run = matches!(tree.state(above), NodeState::Ran(Status::Running | Status::Done));
        (is_picked || is_wrapped || has_run) && self.is_open(tree, above)
    }

    fn row(&mut self, ui: &mut Ui, tree: &Tree<'_>, node: TreeNode, depth: usize) -> Row {
        let (palette, state, name) = (Palette::of(ui), tree.state(node), tree.name(node));
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        let is_picked = self.picked == Some(name);
        let label = || format!("{}, {}", name.trim_end_matches(':'), word(state));
        response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_picked, label()));
        if response.clicked() {
            self.picked = (!is_picked).then_some(name);
        }
        let is_lit = matches!(state, NodeState::Ran(Status::Running | Status::Done));
        let fill = match node {
            _ if is_picked => palette.selected,
            _ if response.hovered() || response.has_focus() => palette.control,
            TreeNode::Stack(_) if is_lit => palette.good.gamma_multiply(0.14),
            _ => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect, 4, fill);

        let row = Row { node, depth, state, rect };
        let (dot, colour) = (row.dot(), colour(state, palette));
        match (node, state) {
            (TreeNode::Stack(_), NodeState::Refused | NodeState::Ran(Status::Failed)) => {
                let place = Rect::from_center_size(dot, vec2(14.0, 14.0));
                Icon::Close.show(&mut ui.new_child(UiBuilder::new().max_rect(place)), colour);
            }
            (TreeNode::Stack(_), NodeState::Idle) => {
                _ = ui.painter().circle_stroke(dot, 3.5, Stroke::new(1.0, colour))
            }
            (TreeNode::Stack(_), _) => _ = ui.painter().circle_filled(dot, 4.0, colour),
            (TreeNode::Layer(_), _) => _ = ui.painter().circle_filled(dot, 2.0, colour),
        }
        let text = RichText::new(tree.short_name(node));
        let text = match node {
            TreeNode::Stack(_) => text.color(if is_lit { palette.strong } else { palette.text }),
            TreeNode::Layer(_) => {
                text.monospace().color(if is_lit { palette.accent } else { palette.weak })
            }
        };
        let line = rect.with_min_x(dot.x + 9.0);
        let used = widgets::fit_text(ui, line, Align::Min, text);
        if let TreeNode::Stack(stack) = node {
            aside(
                ui,
                tree,
                stack,
                state,
                line.with_min_x(line.left() + used + 8.0).shrink2(vec2(2.0, 0.0)),
            );
        }
        row
    }
}

impl Row {
    fn dot(&self) -> egui::Pos2 {
        self.rect.left_center() + vec2(7.0 + INDENT * self.depth as f32, 0.0)
    }
}

fn word(state: NodeState) -> &'static str {
    match state {
        NodeState::Ran(Status::Running) => "running",
        NodeState::Ran(Status::Done) => "done",
        NodeState::Ran(Status::Failed) => "failed",
        NodeState::Refused => "refused",
        NodeState::Idle => "idle",
    }
}

fn colour(state: NodeState, palette: &Palette) -> Color32 {
    match state {
        NodeState::Ran(Status::Running | Status::Done) => palette.good,
        NodeState::Ran(Status::Failed) => palette.warning,
        NodeState::Refused => palette.bad,
        NodeState::Idle => palette.weak,
    }
}

/// A score as a bar, or else in a few words what became of the stack.
fn aside(ui: &Ui, tree: &Tree<'_>, stack: usize, state: NodeState, place: Rect) {
    let (palette, outline) = (Palette::of(ui), &tree.outline.stacks[stack]);
    let small = |text: String| RichText::new(text).small().color(palette.weak);
    if let Some(score) = tree.score(stack) {
        let beside = tree.outline.layers[outline.chooser].stacks.clone();
        let best = beside.filter_map(|it| tree.score(it)).fold(1.0, f32::max);
        let bar = place.with_min_x(place.right() - ASIDE / 2.0).shrink2(vec2(0.0, 6.0));
        let filled = bar.with_max_x(bar.left() + bar.width() * (score / best).clamp(0.0, 1.0));
        let colour =
            if state == NodeState::Refused { palette.weak } else { colour(state, palette) };
        ui.painter().rect_filled(bar, 2, palette.line);
        ui.painter().rect_filled(filled, 2, colour);
        widgets::fit_text(
            ui,
            place.with_max_x(bar.left() - 4.0),
            Align::Max,
            small(format!("{score:.2}")),
        );
    } else if outline.entry.is_none_or(|(list, _)| list != "states")
        && let Some((note, detail)) = tree.note(TreeNode::Stack(stack))
    {
        let failed = detail.filter(|_| state == NodeState::Refused).and_then(|it| it.checks.last());
        let text = failed
            .filter(|it| !it.holds)
            .map_or(note.why.replace('`', "\""), |check| check.question().replace("agent.", ""));
        widgets::fit_text(ui, place, Align::Max, small(text));
    }
}

/// The lines from each node to those that it holds. The running path is lit.
fn branches(ui: &Ui, rows: &[Row]) {
    let palette = Palette::of(ui);
    for lit in [false, true] {
        for (index, row) in rows.iter().enumerate() {
            let is_lit = matches!(row.state, NodeState::Ran(Status::Running | Status::Done));
            let parent = rows[..index].iter().rfind(|above| above.depth < row.depth);
            if let Some(parent) = parent.filter(|_| is_lit == lit) {
                let (from, to) = (parent.dot(), row.dot());
                let points = vec![from + vec2(0.0, 6.0), pos2(from.x, to.y), to - vec2(5.0, 0.0)];
                ui.painter()
                    .line(points, Stroke::new(1.0, if lit { palette.good } else { palette.line }));
            }
        }
    }
}

/// An arrow from a state to each that it can lead to. Those of the present state are lit.
fn transitions(ui: &Ui, tree: &Tree<'_>, row: &Row, rows: &[Row]) {
    let (palette, TreeNode::Stack(stack)) = (Palette::of(ui), row.node) else { return };
    let colour = if matches!(row.state, NodeState::Ran(_)) {
        palette.accent
    } else {
        palette.weak.gamma_multiply(0.6)
    };
    for to in tree.transitions(stack) {
        let Some(other) = rows.iter().find(|it| it.node == TreeNode::Stack(to)) else { continue };
        let end =
            |row: &Row, drop: f32| pos2(row.rect.right() - ASIDE / 2.0, row.rect.center().y + drop);
        // Arrows leave just below those that arrive, and those that go up swing wider.
        let (from, tip) = (end(row, 3.0), end(other, -3.0));
        let bulge = vec2(
            (12.0 + 9.0 * stack.abs_diff(to) as f32 + if to < stack { 12.0 } else { 0.0 })
                .min(0.6 * ASIDE),
            0.0,
        );
        let points = [from, from + bulge, tip + bulge, tip];
        ui.painter().add(CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            Stroke::new(1.2, colour),
        ));
        let head = vec![tip - vec2(4.0, 0.0), tip + vec2(2.0, -3.0), tip + vec2(2.0, 3.0)];
        ui.painter().add(Shape::convex_polygon(head, colour, Stroke::NONE));
    }
}
