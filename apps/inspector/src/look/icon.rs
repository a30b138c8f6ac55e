//! Icons drawn as shapes, since the fonts have no glyphs for them.

use egui::{Button, Color32, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, vec2};

/// The side of the square in which an icon is drawn, in points.
const SIZE: f32 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Icon {
    Play,
    Pause,
    StepBack,
    StepForward,
    Start,
    End,
    Previous,
    Next,
    Yes,
    Close,
    Add,
    More,
    Plot,
    Arrow,
    Ghost,
    Up,
    Down,
    Undo,
    Pending,
}

impl Icon {
    /// A button whose name is also its tooltip.
    pub(crate) fn button(self, ui: &mut Ui, name: &str) -> Response {
        self.on(ui, Button::new("").min_size(vec2(28.0, 22.0)), name)
    }

    /// A small button with no frame until it is pointed at.
    pub(crate) fn quiet_button(self, ui: &mut Ui, name: &str, selected: bool) -> Response {
        let button = Button::selectable(selected, "").small().min_size(Vec2::splat(18.0));
        self.on(ui, button, name)
    }

    /// Adds `button` with this icon on it.
    pub(crate) fn on(self, ui: &mut Ui, button: Button<'_>, name: &str) -> Response {
        let response = ui.add(button).accessible_name(name).on_hover_text(name);
        let colour = ui.style().interact(&response).text_color();
        self.paint(ui.painter(), response.rect.center(), colour);
        response
    }

    /// The icon by itself, in a row of text.
    pub(crate) fn show(self, ui: &mut Ui, colour: Color32) {
        let (rect, _) = ui.allocate_exact_size(Vec2::splat(SIZE), Sense::hover());
        self.paint(ui.painter(), rect.center(), colour);
    }

    fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let mirrored = matches!(self, Self::StepBack | Self::Start | Self::Previous);
        let at = |&(x, y): &(f32, f32)| centre + vec2(if mirrored { -x } else { x }, y);
        let line = |points: &[(f32, f32)]| {
            painter.line(points.iter().map(at).collect(), Stroke::new(1.5, colour));
        };
        let bar = |x: f32, half_width: f32| {
            let rect = Rect::from_center_size(at(&(x, 0.0)), vec2(2.0 * half_width, 10.0));
            painter.rect_filled(rect, 0.5, colour);
        };
        let triangle = |from: f32, to: f32| {
            let corners = [(from, -5.0), (to, 0.0), (from, 5.0)].iter().map(at).collect();
            painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
        };
        match self {
            Self::Play => triangle(-4.0, 6.0),
            Self::Pause => [-3.0, 3.0].into_iter().for_each(|x| bar(x, 1.5)),
            Self::StepBack | Self::StepForward => {
                bar(-4.0, 1.0);
                triangle(-1.0, 6.0);
            }
            Self::Start | Self::End => {
                triangle(-7.0, -1.0);
                triangle(-1.0, 5.0);
                bar(6.0, 1.0);
            }
            Self::Previous | Self::Next => line(&[(-2.0, -4.0), (2.0, 0.0), (-2.0, 4.0)]),
            Self::Yes => line(&[(-4.5, 0.0), (-1.5, 3.5), (4.5, -4.0)]),
            Self::Close => [-3.5, 3.5].into_iter().for_each(|y| line(&[(-3.5, y), (3.5, -y)])),
            Self::Add => {
                line(&[(-4.5, 0.0), (4.5, 0.0)]);
                line(&[(0.0, -4.5), (0.0, 4.5)]);
            }
            Self::More => [-4.0, 0.0, 4.0].into_iter().for_each(|y| {
                painter.circle_filled(at(&(0.0, y)), 1.2, colour);
            }),
            Self::Plot => line(&[(-5.5, 3.5), (-2.0, -2.0), (1.0, 2.0), (5.5, -4.0)]),
            Self::Ghost => {
                painter.circle_filled(at(&(-2.0, 0.0)), 4.0, colour);
                painter.circle_stroke(at(&(2.5, 0.0)), 4.0, Stroke::new(1.0, colour));
            }
            Self::Up => line(&[(-4.0, 2.0), (0.0, -2.0), (4.0, 2.0)]),
            Self::Down => line(&[(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)]),
            Self::Pending => drop(painter.circle_stroke(centre, 3.5, Stroke::new(1.5, colour))),
            Self::Undo => {
                line(&[(-4.5, -2.0), (2.0, -2.0), (4.5, 0.0), (4.5, 2.5), (2.0, 4.5), (-2.0, 4.5)]);
                line(&[(-1.5, -5.0), (-4.5, -2.0), (-1.5, 1.0)]);
            }
            Self::Arrow => {
                line(&[(-5.0, 0.0), (5.0, 0.0)]);
                line(&[(1.5, -3.5), (5.0, 0.0), (1.5, 3.5)]);
            }
        }
    }
}
