//! Sizes past which a file is refused. Those of a run are in [`tickscope_core::limits`].

/// The most bytes in any one file.
pub const FILE_BYTES: usize = 128 << 20;
/// The most levels of brackets in a scenario, and of groups in a map.
pub const NESTING: usize = 64;
/// The most values and comments in a scenario.
pub const VALUES: usize = 1_000_000;
/// The most frames in a sprite.
pub const SPRITE_FRAMES: usize = 1024;
/// The most pixels along a side of a sprite's frame.
pub const SPRITE_SIDE: u32 = 4096;
/// The most points in a race track.
pub const TRACK_POINTS: usize = 1_000_000;
