//! An edit that the user has begun and not yet made.

use crate::agents::{Figure, Looks, draw_ring};
use crate::canvas::{Canvas, flat};
use crate::{Scene, Stroke};
use tickscope_core::{Agent, AgentId, Grid, Meaning, Rect, Vec2};

/// What an edit would do, drawn over the scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Preview {
    /// An agent at a new place.
    Agent {
        /// The agent as it would be.
        agent: Agent,
        /// Where it is now, unless it is new.
        from: Option<Vec2>,
        /// Whether it may be put there.
        allowed: bool,
    },
    /// An agent that would be deleted.
    Removal(AgentId),
    /// Tiles that would be painted.
    Tiles {
        /// Their squares.
        tiles: Vec<Rect>,
        /// Their new cost.
        cost: u8,
    },
    /// A polygon that is being drawn or reshaped.
    Polygon {
        /// Its corners.
        corners: Vec<Vec2>,
        /// Whether the last joins the first yet.
        closed: bool,
    },
}

impl Preview {
    pub(crate) fn draw(&self, canvas: &mut Canvas, scene: &Scene<'_>, looks: &mut Looks<'_>) {
        let (lens, theme, ink) = (canvas.lens, canvas.theme, canvas.palette.ink);
        let warning = Stroke::new(2.0, theme.meaning(Meaning::Threat));
        match self {
            Self::Agent { agent, from, allowed } => {
                let stroke = Stroke::new(1.5, ink.faded(0.7)).dashed();
                canvas.line(flat(from.iter().copied().chain([agent.at()])), stroke);
                if let Some(figure) = Figure::new(&lens, scene.setup, agent, false) {
                    draw_ring(canvas, &figure, if *allowed { stroke } else { warning });
                    looks.draw_body(canvas, &figure);
                }
            }
            Self::Removal(id) => {
                let agent = scene.tick.frame.agent(*id);
                if let Some(figure) =
                    agent.and_then(|agent| Figure::new(&lens, scene.setup, agent, false))
                {
                    draw_ring(canvas, &figure, warning);
                    canvas.cross(
                        figure.agent.pos,
                        (0.7 * figure.radius).min(40.0),
                        Stroke::new(2.0, ink),
                    );
                }
            }
            Self::Polygon { corners, closed } => {
                let colour = theme.meaning(Meaning::Route);
                let round = corners.iter().chain(corners.first().filter(|_| *closed));
                canvas.line(flat(round.copied()), Stroke::new(2.0, colour));
                for at in flat(corners.iter().copied()).filter_map(|corner| lens.project(corner)) {
                    canvas.dot(at, 3.5, colour, Stroke::new(1.0, ink));
                }
            }
            Self::Tiles { tiles, cost } => {
                let meaning = if *cost == Grid::WALL { Meaning::Route } else { Meaning::Rejected };
                canvas.rects(tiles.iter().copied(), 0.0, theme.meaning(meaning).faded(0.55));
            }
        }
    }
}
