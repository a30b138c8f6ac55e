//! Headless Tickscope runs: one, or many seeds and parameters on all cores.
//!
//! ```
//! use std::ops::ControlFlow;
//! use tickscope_core::{Registry, Setup};
//! use tickscope_sweep::Sweep;
//!
//! let mut sweep = Sweep::new(Setup::default());
//! sweep.seeds = 0..4;
//! let mut passed = Vec::new();
//! sweep.run(&Registry::new(), |run| {
//!     passed.extend(run.passed.then_some(run.seed));
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(passed, [0, 1, 2, 3]);
//! # Ok::<(), tickscope_sweep::SweepError>(())
//! ```

mod headless;
mod heap;
mod in_order;
mod shard;
mod sweep;

pub use headless::{Headless, Summary};
#[doc(hidden)]
pub use heap::keep_freed_memory;
#[doc(hidden)]
pub use in_order::in_order;
pub use shard::Shard;
pub use sweep::{Sweep, SweepError, SweptRun};
