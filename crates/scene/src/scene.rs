//! One moment of a run, and the order in which its parts are drawn.

use crate::agents::{self, Figure, Looks};
use crate::canvas::Canvas;
use crate::gizmos::{Gizmos, Pass};
use crate::lens::Lens;
use crate::level::{self, Walls};
use crate::{Camera, Options, Picture, Preview, Stroke, Trails, overlay};
use tickscope_core::{AgentId, Gizmo, Setup, Tick, Vec2};

/// A click this many pixels from an agent still picks it.
const PICK_REACH: f32 = 6.0;

/// What there is to draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The agents, the level and the decisions.
    pub tick: &'a Tick,
    /// Gives the colours and sprites.
    pub setup: &'a Setup,
    /// Where the agents have been.
    pub trails: Option<&'a Trails>,
    /// The same tick of another run, whose agents are drawn as outlines.
    pub ghost: Option<&'a Tick>,
    /// The agent that is ringed, and whose gizmos are stronger.
    pub selected: Option<AgentId>,
    /// The agent under the pointer.
    pub hovered: Option<AgentId>,
    /// An edit in the making.
    pub preview: Option<&'a Preview>,
    /// Shapes that belong to no agent, such as a map of faults.
    pub gizmos: &'a [Gizmo],
}

impl<'a> Scene<'a> {
    /// A tick with no trails, ghosts or selection.
    pub fn new(tick: &'a Tick, setup: &'a Setup) -> Self {
        Self {
            tick,
            setup,
            trails: None,
            ghost: None,
            selected: None,
            hovered: None,
            preview: None,
            gizmos: &[],
        }
    }

    /// Draws what the camera sees.
    pub fn draw(&self, camera: &Camera, options: &Options) -> Picture {
        let frame = &self.tick.frame;
        let mut canvas = Canvas::new(camera, options.theme);
        let mut looks = Looks::new(self.setup, options.theme, frame.time);
        let figures = agents::figures(&canvas.lens, self.setup, &frame.agents);
        let walls = Walls::new(&canvas.lens, &frame.level, self.setup);
        let gizmos = Gizmos::new(self, options, camera.scale);
        let from_above = canvas.lens.eye.is_none();

        level::draw_ground(&mut canvas, &frame.level, options.grid);
        if from_above {
            walls.draw_tops(&mut canvas, &frame.level);
        }
        level::draw_regions(&mut canvas, &frame.level, options.labels);
        gizmos.draw(&mut canvas, Pass::Markings);
        gizmos.draw(&mut canvas, Pass::Ground);
        if options.trails {
            agents::draw_trails(&mut canvas, self, &mut looks);
        }
        if let Some(ghost) = self.ghost {
            agents::draw_ghosts(&mut canvas, self, ghost, &mut looks);
        }
        self.draw_rings(&mut canvas, &figures);
        if from_above {
            figures.iter().for_each(|figure| looks.draw_body(&mut canvas, figure));
        } else {
            self.draw_solids(&mut canvas, &figures, &walls, &mut looks);
        }
        gizmos.draw(&mut canvas, Pass::Air);
        if let Some(preview) = self.preview {
            preview.draw(&mut canvas, self, &mut looks);
        }
        overlay::draw(&mut canvas, self, options, &figures, &gizmos);
        let Canvas { lens, palette, marks, .. } = canvas;
        let named = |figure: &Figure<'_>| (figure.agent.name.clone(), figure.area(&lens).centre());
        let names = figures.iter().map(named).collect();
        Picture { size: lens.size, background: palette.void, marks, names }
    }

    /// The agent under a pixel: the topmost that covers it, or else the nearest within a few pixels.
    pub fn pick(&self, camera: &Camera, pixel: Vec2) -> Option<AgentId> {
        let lens = Lens::new(camera);
        let figures = agents::figures(&lens, self.setup, &self.tick.frame.agents);
        let gaps =
            figures.iter().rev().map(|figure| (figure.gap_to(&lens, pixel), figure.agent.id));
        let near = gaps.filter(|(gap, _)| *gap <= PICK_REACH);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    fn draw_rings(&self, canvas: &mut Canvas, figures: &[Figure<'_>]) {
        let ink = canvas.palette.ink;
        for figure in figures {
            if Some(figure.agent.id) == self.selected {
                agents::draw_ring(canvas, figure, Stroke::new(2.0, ink));
            } else if Some(figure.agent.id) == self.hovered {
                agents::draw_ring(canvas, figure, Stroke::new(1.5, ink.faded(0.45)));
            }
        }
    }

    /// Draws bodies and walls in perspective, each hiding what is behind it.
    fn draw_solids(
        &self,
        canvas: &mut Canvas,
        figures: &[Figure<'_>],
        walls: &Walls,
        looks: &mut Looks<'_>,
    ) {
        for figure in figures.iter().filter(|figure| !figure.plain) {
            canvas.fill(agents::footprint(canvas, figure), canvas.palette.shadow);
        }
        walls.draw_sides(canvas);
        let (high, low): (Vec<&Figure<'_>>, Vec<_>) = figures
            .iter()
            .partition(|figure| walls.height > 0.0 && figure.rises_above(walls.height));
        for figure in low {
            looks.draw_body(canvas, figure);
            if figures.len() <= agents::CROWD {
                walls.cover(canvas, figure.agent.at(), figure.metres());
            }
        }
        walls.draw_tops(canvas, &self.tick.frame.level);
        high.into_iter().for_each(|figure| looks.draw_body(canvas, figure));
    }
}
