//! How a kind of agent is drawn. None of it affects the simulation.

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour(pub u8, pub u8, pub u8);

/// A flip-book: images shown in turn at a set rate.
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    /// The bytes of each frame's PNG file.
    pub frames: Vec<Arc<[u8]>>,
    /// Frames a second.
    pub fps: f32,
    /// What happens after the last frame.
    pub play: Play,
}

/// What a flip-book does after its last frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Play {
    /// Stays on it.
    Once,
    /// Starts again.
    #[default]
    Loop,
    /// Goes back and forth.
    PingPong,
}

impl Play {
    /// Which of `count` frames is shown at the `step`th turn of the page.
    pub fn frame(self, step: u64, count: usize) -> usize {
        let last = count.saturating_sub(1) as u64;
        let frame = match self {
            _ if last == 0 => 0,
            Self::Once => step.min(last),
            Self::Loop => step % (last + 1),
            Self::PingPong => last - (step % (2 * last)).abs_diff(last),
        };
        frame as usize
    }
}

impl Sprite {
    /// The index of the frame that is shown `time` seconds into the run.
    pub fn frame_at(&self, time: f64) -> usize {
        // The nudge keeps a tick that falls exactly on a turn from rounding to the page before.
        self.play.frame((time * f64::from(self.fps) + 1e-6) as u64, self.frames.len())
    }
}
