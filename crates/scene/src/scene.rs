//! One moment of a run, and the order in which its parts are drawn.

use crate::canvas::Canvas;
use crate::{Camera, Options, Picture, Trails};
use tickscope_core::{AgentId, Setup, Tick};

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
}

impl<'a> Scene<'a> {
    /// A tick with no trails, ghosts or selection.
    pub fn new(tick: &'a Tick, setup: &'a Setup) -> Self {
        Self { tick, setup, trails: None, ghost: None, selected: None }
    }

    /// Draws what the camera sees.
    pub fn draw(&self, camera: &Camera, options: &Options) -> Picture {
        let canvas = Canvas::new(camera, options.theme);
        Picture { size: canvas.lens.size, background: canvas.palette.void, marks: canvas.marks }
    }
}
