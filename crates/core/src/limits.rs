//! Sizes past which input is refused, before the memory is taken.

/// The most agents in one run.
pub const AGENTS: usize = 1_000_000;
/// The most tiles in a grid level.
pub const GRID_CELLS: usize = 8192 * 8192;
/// The farthest that a position may be from the origin, in metres. An `f32` there resolves 6 cm.
pub const COORDINATE: f32 = 1e6;
/// The most layers in one stack.
pub const LAYERS: usize = 64;
/// The most ticks in a second.
pub const TICK_RATE: f64 = 10_000.0;
