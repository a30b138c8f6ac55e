//! What is drawn round agents: trails, rings and ghosts.

use super::{Figure, Looks, figures};
use crate::camera::corners;
use crate::canvas::{Canvas, flat};
use crate::trails::Step;
use crate::{Rgba, Scene, Stroke};
use tickscope_core::{Rect, Tick, Vec2, Vec3};

/// A trail fades in so many steps.
const FADE_STEPS: usize = 6;
/// The gap between a body and its ring, in pixels.
const RING_GAP: f32 = 3.5;

/// The outline of a body on the ground.
pub(crate) fn footprint(canvas: &Canvas, figure: &Figure<'_>) -> Vec<Vec3> {
    let agent = figure.agent;
    let Some(car) = agent.body.car() else {
        return canvas.rim(agent.pos.with_z(0.0), figure.metres());
    };
    let half = Vec2::new(car.length, car.width) / 2.0 * figure.metres() / agent.radius();
    let corners = corners(Rect { min: -half, max: half });
    flat(corners.map(|corner| agent.at() + agent.forward().rotate(corner))).collect()
}

pub(crate) fn draw_ring(canvas: &mut Canvas, figure: &Figure<'_>, stroke: Stroke) {
    let radius = (figure.radius + RING_GAP) / figure.scale;
    canvas.circle(figure.agent.pos.with_z(0.0), radius, stroke.colour.faded(0.1), stroke);
}

pub(crate) fn draw_trails(canvas: &mut Canvas, scene: &Scene<'_>, looks: &mut Looks<'_>) {
    for (id, steps) in scene.trails.into_iter().flat_map(|trails| trails.iter()) {
        let Some(agent) = scene.tick.frame.agent(id) else { continue };
        let colour = canvas.theme.on_ground(looks.colour(agent));
        let stroke = if scene.selected == Some(id) {
            Stroke::new(2.5, colour.faded(0.85))
        } else {
            Stroke::new(1.5, colour.faded(0.55))
        };
        let now = Step::after(steps.last(), &scene.tick.frame, agent);
        draw_trail(canvas, &[steps, &[now]].concat(), stroke);
    }
}

fn draw_trail(canvas: &mut Canvas, steps: &[Step], stroke: Stroke) {
    let last = steps.len() - 1;
    for stage in 1..=FADE_STEPS {
        let part = &steps[last * (stage - 1) / FADE_STEPS..=last * stage / FADE_STEPS];
        let colour = stroke.colour.faded(stage as f32 / FADE_STEPS as f32);
        for run in part.chunk_by(|_, next| next.joined) {
            canvas.line(flat(run.iter().map(|step| step.at)), Stroke { colour, ..stroke });
        }
    }
}

/// Draws the agents of another run as outlines, each tied to where it is in this one.
pub(crate) fn draw_ghosts(
    canvas: &mut Canvas,
    scene: &Scene<'_>,
    ghost: &Tick,
    looks: &mut Looks<'_>,
) {
    let frame = &scene.tick.frame;
    for figure in figures(&canvas.lens, scene.setup, &ghost.frame.agents) {
        let agent = figure.agent;
        let colour = canvas.theme.on_ground(looks.colour(agent));
        let twin = frame.agent(agent.id).filter(|twin| twin.name == agent.name);
        if twin.is_some_and(|twin| twin.pos == agent.pos && twin.heading == agent.heading) {
            continue;
        }
        if figure.plain {
            canvas.dot(
                figure.pixel,
                figure.radius,
                Rgba::CLEAR,
                Stroke::new(1.0, colour.faded(0.6)),
            );
            continue;
        }
        let (outline, stroke) = (footprint(canvas, &figure), Stroke::new(1.5, colour.faded(0.85)));
        canvas.fill(outline.iter().copied(), colour.faded(0.18));
        canvas.outline(&outline, stroke.dashed());
        if agent.body.ball().is_none() {
            canvas.line(flat([agent.at(), agent.at() + agent.forward() * figure.metres()]), stroke);
        }
        if let Some(twin) = twin {
            let tie = flat([agent.at(), agent.at() + frame.level.offset(agent.at(), twin.at())]);
            canvas.line(tie, Stroke::new(1.0, colour.faded(0.3)));
        }
    }
}
