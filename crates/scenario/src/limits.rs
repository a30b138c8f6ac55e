//! Sizes past which a file is refused. Those of a run are in [`tickscope_core::limits`].

/// The most bytes in any one file.
pub const FILE_BYTES: usize = 128 << 20;
/// The most levels of brackets in a scenario, and of groups in a map.
pub const NESTING: usize = 96;
/// The most values and comments in a scenario.
pub const VALUES: usize = 1_000_000;
/// The most frames in a sprite.
pub const SPRITE_FRAMES: usize = 1024;
/// The most pixels along a side of a sprite's frame.
pub const SPRITE_SIDE: u32 = 4096;
/// The most rows in a race track's file.
pub const TRACK_ROWS: usize = 250_000;
/// The most XML elements or JSON objects in one file of a map.
pub const MAP_ELEMENTS: usize = 4_000_000;
/// The most tiles in all the layers of a Tiled map together, which unpack to 256 MiB.
pub const UNPACKED_TILES: usize = tickscope_core::limits::GRID_CELLS;
/// The most steps in turning a map's shapes into tiles. One edge on one row of tiles is a step.
pub const SHAPE_STEPS: usize = 20_000_000;
/// The largest group that the inspector writes out agent by agent, to change the start of one of them.
pub const GROUP_WRITTEN_OUT: usize = 256;
/// The most tiles along a side of a level that the inspector sizes.
pub const SIZED_LEVEL_SIDE: u32 = 1024;
