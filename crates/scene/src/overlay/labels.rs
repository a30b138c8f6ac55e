//! Names and gizmo text. Each takes the first free place beside its point, or is left out.

use super::{TEXT, shortened, width_of};
use crate::agents::Figure;
use crate::canvas::Canvas;
use crate::gizmos::{Emphasis, Gizmos};
use crate::{Align, Area, Rgba, Scene};
use tickscope_core::{Meaning, Shape, Source, Vec2};

/// With more agents in view than this, only the selected and the hovered one are named.
const MOST_NAMES: usize = 40;
/// With two others within so many pixels, nobody could tell whose a name is.
const HUDDLE: f32 = 30.0;
const MOST_NOTES: usize = 60;
const MOST_LETTERS: usize = 48;
/// A rejection of at most so many bytes is a tag: small, and right on its place, as in a field of candidates.
const LONGEST_TAG: usize = 6;
const MOST_TAGS: usize = 400;
const TAG_TEXT: f32 = 9.0;
const HEIGHT: f32 = 16.0;
const PADDING: f32 = 4.0;
/// Between a label and what it names. It leaves room for the selection ring.
const GAP: f32 = 6.0;
/// Above, below, right and left, then the corners.
const PLACES: [(f32, f32); 8] = [
    (0.0, -1.0),
    (0.0, 1.0),
    (1.0, 0.0),
    (-1.0, 0.0),
    (1.0, -1.0),
    (-1.0, -1.0),
    (1.0, 1.0),
    (-1.0, 1.0),
];

struct Placer {
    /// Text and the selected agent, which nothing may cover.
    taken: Vec<Area>,
    /// Bodies, which only the name of the selected or the hovered agent may cover.
    bodies: Vec<Area>,
}

pub(super) fn draw(
    canvas: &mut Canvas,
    scene: &Scene<'_>,
    figures: &[Figure<'_>],
    gizmos: &Gizmos<'_>,
    taken: Vec<Area>,
) {
    let singled_out =
        |figure: &&Figure<'_>| [scene.selected, scene.hovered].contains(&Some(figure.agent.id));
    let few = if figures.len() <= MOST_NAMES { figures } else { &[] };
    let lens = canvas.lens;
    let mut placer =
        Placer { taken, bodies: few.iter().map(|figure| figure.area(&lens)).collect() };

    placer.taken.extend(figures.iter().filter(singled_out).map(|figure| figure.area(&lens)));
    let is_in_huddle = |figure: &Figure<'_>| {
        few.iter().filter(|it| it.pixel.distance(figure.pixel) < HUDDLE).count() > 2
    };
    let others = few.iter().filter(|figure| !singled_out(figure) && !is_in_huddle(figure));
    for figure in figures.iter().filter(singled_out).chain(others) {
        let mut parts = vec![(shortened(&figure.agent.name, MOST_LETTERS), canvas.palette.ink)];
        if singled_out(&figure) {
            let mut layers = scene.tick.layers(Source::Agent(figure.agent.id));
            let mode = layers.find_map(|(note, _)| note.mode);
            parts.extend(mode.map(|mode| (mode.to_string(), canvas.palette.muted)));
        }
        placer.place(canvas, figure.area(&lens), &parts, singled_out(&figure));
    }

    let notes = gizmos.iter().rev().filter_map(|(gizmo, ink)| match &gizmo.shape {
        Shape::Text(at, text) if ink.emphasis != Emphasis::Faint => {
            let is_tag = gizmo.pen.meaning == Meaning::Rejected && text.len() <= LONGEST_TAG;
            Some((at, text, ink.stroke.colour, is_tag))
        }
        _ => None,
    });
    let seen = notes.filter_map(|(at, text, Rgba(red, green, blue, _), is_tag)| {
        let pixel = lens.project(at.extend(0.0)).filter(|pixel| lens.shows(*pixel, 0.0))?;
        Some((pixel, text, Rgba(red, green, blue, 255), is_tag))
    });
    let (tags, notes): (Vec<_>, Vec<_>) = seen.partition(|note| note.3);
    for (pixel, text, colour, _) in notes.into_iter().take(MOST_NOTES) {
        let colour = colour.mix(canvas.palette.ink, 0.35);
        placer.place(
            canvas,
            Area::around(pixel, Vec2::ZERO),
            &[(shortened(text, MOST_LETTERS), colour)],
            false,
        );
    }
    placer.taken.append(&mut placer.bodies);
    for (pixel, text, colour, _) in tags.into_iter().take(MOST_TAGS) {
        let area = Area::around(pixel, Vec2::new(width_of(text, TAG_TEXT), TAG_TEXT));
        if !placer.taken.iter().any(|other| other.overlaps(area)) {
            placer.taken.push(area);
            canvas.text(pixel, text, TAG_TEXT, Align::Centre, colour);
        }
    }
}

impl Placer {
    /// Writes `parts` in a row beside `subject`.
    fn place(
        &mut self,
        canvas: &mut Canvas,
        subject: Area,
        parts: &[(String, Rgba)],
        may_cover: bool,
    ) {
        let width = |text: &str| width_of(text, TEXT) + PADDING;
        let size =
            Vec2::new(parts.iter().map(|part| width(&part.0)).sum::<f32>() + PADDING, HEIGHT);
        let (middle, reach) = (subject.centre(), (subject.size() + size) / 2.0 + GAP);
        let places = PLACES.map(|way| Area::around(middle + Vec2::from(way) * reach, size));
        let clear = |area: &Area, of: &[Area]| !of.iter().any(|other| other.overlaps(*area));
        let inside =
            |area: &Area| area.min.min_element() >= 0.0 && area.max.cmple(canvas.lens.size).all();
        let mut free = places.into_iter().filter(|area| inside(area) && clear(area, &self.taken));
        let Some(area) = free
            .clone()
            .find(|area| clear(area, &self.bodies))
            .or_else(|| free.next().filter(|_| may_cover))
        else {
            return;
        };
        self.taken.push(area);
        canvas.plate(area, 4.0);
        let mut left = area.min + Vec2::new(PADDING / 2.0, HEIGHT / 2.0);
        for (text, colour) in parts {
            canvas.text(left + Vec2::X * width(text) / 2.0, text, TEXT, Align::Centre, *colour);
            left.x += width(text);
        }
    }
}
