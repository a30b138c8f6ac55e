//! Agents: where they fall in the picture, and their bodies.

mod car;
mod marks;
mod round;

pub(crate) use marks::{draw_ghosts, draw_ring, draw_trails, footprint};

use crate::canvas::Canvas;
use crate::lens::Lens;
use crate::{Area, Rgba, Stroke, Theme};
use std::collections::BTreeMap;
use tickscope_core::{Agent, Body, Label, Setup, Sprite, Vec2, Vec3, math};

/// More agents than this are a crowd, and are drawn more plainly.
pub(crate) const CROWD: usize = 300;
/// Under this radius in pixels, a member of a crowd is only a dot.
const PLAIN: f32 = 6.0;

/// An agent that is in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Figure<'a> {
    pub(crate) agent: &'a Agent,
    /// The middle of its body, on the screen.
    pub(crate) pixel: Vec2,
    /// Its radius on the screen.
    pub(crate) radius: f32,
    /// Pixels to a metre where it is. Nearer agents have more.
    pub(crate) scale: f32,
    /// Whether it is only a dot.
    pub(crate) plain: bool,
}

impl<'a> Figure<'a> {
    /// `None` if the agent is out of the picture, or its numbers are not finite.
    pub(crate) fn new(lens: &Lens, setup: &Setup, agent: &'a Agent, crowd: bool) -> Option<Self> {
        let (pixel, scale) = lens.locate(middle_of(agent))?;
        let least = match agent.body {
            _ if crowd => 1.5,
            _ if sprite_of(setup, agent).is_some() => 9.0,
            Body::Car(_) => 8.0,
            Body::Ball(_) => 3.5,
            _ => 4.5,
        };
        let real = agent.radius() * scale;
        let radius = real.max(least);
        let seen = real.is_normal() && real > 0.0 && lens.shows(pixel, 2.0 * radius);
        seen.then_some(Self { agent, pixel, radius, scale, plain: crowd && radius < PLAIN })
    }

    /// The radius at which it is drawn, in metres. It is above the real one when zoomed far out.
    pub(crate) fn metres(&self) -> f32 {
        self.radius / self.scale
    }

    /// Its body on the screen as a capsule: two ends and a radius. Only a car's ends differ.
    fn capsule(&self, lens: &Lens) -> (Vec2, Vec2, f32) {
        let long = self.agent.body.car().and_then(|car| {
            let enlarged = self.metres() / self.agent.radius();
            let half = self.agent.forward() * (car.length - car.width).max(0.0) / 2.0 * enlarged;
            let end = |way: f32| lens.project(middle_of(self.agent) + half.extend(0.0) * way);
            Some((end(1.0)?, end(-1.0)?, car.width / 2.0 * enlarged * self.scale))
        });
        long.unwrap_or((self.pixel, self.pixel, self.radius))
    }

    /// How many pixels lie between its body and `pixel`; zero on the body.
    pub(crate) fn gap_to(&self, lens: &Lens, pixel: Vec2) -> f32 {
        let (nose, tail, radius) = self.capsule(lens);
        let gap = math::nearest_on_segment(pixel, nose, tail).distance(pixel) - radius;
        if gap < 0.0 { 0.0 } else { gap }
    }

    /// The part of the screen that its body takes.
    pub(crate) fn area(&self, lens: &Lens) -> Area {
        let (nose, tail, radius) = self.capsule(lens);
        Area { min: nose.min(tail) - radius, max: nose.max(tail) + radius }
    }

    /// Whether any of it is higher than this.
    pub(crate) fn rises_above(&self, height: f32) -> bool {
        let top = middle_of(self.agent).z + height_of(&self.agent.body) / 2.0;
        top.max(self.metres()) > 1.1 * height
    }
}

/// The agents in the picture, farthest first.
pub(crate) fn figures<'a>(lens: &Lens, setup: &Setup, agents: &'a [Agent]) -> Vec<Figure<'a>> {
    let crowd = agents.len() > CROWD;
    let seen = agents.iter().filter_map(|agent| Figure::new(lens, setup, agent, crowd));
    let mut figures: Vec<_> = seen.collect();
    if lens.eye.is_some() {
        figures.sort_by(|a, b| a.scale.total_cmp(&b.scale));
    } else {
        // What is not solid lies under the rest. A ball is small and is what everyone looks for.
        figures.sort_by_key(|it| (it.agent.body.is_solid(), it.agent.body.ball().is_some()));
    }
    figures
}

pub(crate) fn height_of(body: &Body) -> f32 {
    body.car().map_or(2.0 * body.radius(), car::roof_height)
}

/// Flat physics leaves z at 0, which would sink half of a body into the ground.
fn middle_of(agent: &Agent) -> Vec3 {
    let resting = agent.body.car().map_or(agent.radius(), car::resting_height);
    if agent.chassis.is_none() && agent.pos.z < resting {
        agent.pos.with_z(resting)
    } else {
        agent.pos
    }
}

fn sprite_of<'a>(setup: &'a Setup, agent: &Agent) -> Option<&'a Sprite> {
    setup.kinds.get(&agent.kind)?.sprite.as_ref()
}

/// The colour of each kind and team, worked out once for a picture.
pub(crate) struct Looks<'a> {
    setup: &'a Setup,
    theme: Theme,
    time: f64,
    colours: BTreeMap<(Label, Option<Label>), Rgba>,
}

impl<'a> Looks<'a> {
    pub(crate) fn new(setup: &'a Setup, theme: Theme, time: f64) -> Self {
        Self { setup, theme, time, colours: BTreeMap::new() }
    }

    pub(crate) fn colour(&mut self, agent: &Agent) -> Rgba {
        let colour = self.colours.entry((agent.kind, agent.team));
        *colour.or_insert_with(|| self.theme.agent(self.setup, agent))
    }

    pub(crate) fn draw_body(&mut self, canvas: &mut Canvas, figure: &Figure<'_>) {
        let colour = self.colour(figure.agent);
        if figure.plain {
            // In perspective a dot stands for a body that is mostly shaded side.
            let colour = if canvas.lens.eye.is_some() { colour.darker(0.18) } else { colour };
            return canvas.dot(figure.pixel, figure.radius, colour, Stroke::NONE);
        }
        let sprite = sprite_of(self.setup, figure.agent);
        if sprite.is_some_and(|sprite| round::draw_sprite(canvas, figure, sprite, self.time)) {
            return;
        }
        match &figure.agent.body {
            Body::Ball(_) => round::draw_ball(canvas, figure, colour),
            Body::Car(body) => car::draw(canvas, figure, body, colour),
            // Any other body is shown as the circle that holds it.
            _ => round::draw_disc(canvas, figure, colour),
        }
    }
}
