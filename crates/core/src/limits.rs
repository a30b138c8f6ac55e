//! Sizes past which input is refused, before the memory is taken.

/// The most agents in one run.
pub const AGENTS: usize = 1_000_000;
/// The most layers of all agents together, nested ones included.
pub const AGENT_LAYERS: usize = 10_000_000;
/// The most pairs of solid bodies that may start overlapping under a physics that parts them, besides four for each body.
pub const OVERLAPS: usize = 20_000;
/// The most ticks from one decision of a layer to its next.
pub const TICKS_BETWEEN_DECISIONS: u32 = 60;
/// The most tiles in a grid level.
pub const GRID_CELLS: usize = 8192 * 8192;
/// The most corners in all the polygons of a level, or of all its regions. A triangle has three.
pub const CORNERS: usize = 250_000;
/// About the most times that the edges of those polygons may cross each other.
pub const CROSSINGS: usize = 1_000_000;
/// The most regions in a level, doors and obstacles included.
pub const REGIONS: usize = 4096;
/// The most kinds that the regions of a level bar or give a cost of their own.
pub const REGION_KINDS: usize = 64;
/// The farthest that a position may be from the origin, in metres. An `f32` there resolves 6 cm.
pub const COORDINATE: f32 = 1e6;
/// The most layers in one stack.
pub const LAYERS: usize = 64;
/// The most options, states or steps in one choosing layer.
pub const CHOICES: usize = 64;
/// The most choosing layers that may lie one within another.
pub const DEPTH: usize = 16;
/// The most layers and nested stacks of one kind together, shared ones included.
pub const TREE: usize = 512;
/// The most ticks in a second.
pub const TICK_RATE: f64 = 10_000.0;
/// The most props on one agent, its kind's included.
pub const PROPS: usize = 64;
/// The most bytes in the key of a prop or the name of a stimulus.
pub const KEY_BYTES: usize = 64;
/// The most bytes in a prop that is text.
pub const PROP_TEXT_BYTES: usize = 256;
/// The most stimuli that layers put in one frame. The game, or commands, may add as many again.
pub const STIMULI: usize = 4096;
