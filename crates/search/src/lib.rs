//! Runs a scenario again and again: [`CureSearch`] finds edits that mend it, [`Shrink`] takes away
//! what its fault does not need, and [`Explore`] looks for faults from other starts.
//!
//! ```
//! use tickscope_core::{Registry, Setup};
//! use tickscope_search::Explore;
//!
//! let mut explore = Explore::new(Setup::default());
//! explore.budget.runs = 10;
//! let explored = explore.run(&Registry::new())?;
//! assert_eq!((explored.runs, explored.found.len()), (10, 0));
//! # Ok::<(), tickscope_search::SearchError>(())
//! ```
//!
//! The same scenario and budget give the same answer on any number of threads.

mod budget;
mod cure;
mod error;
mod explore;
mod fault;
mod layers;
mod places;
mod reasons;
mod recording;
mod shrink;
mod trial;

pub use budget::{Budget, Progress};
pub use cure::{Cure, CureSearch, Cures, Edit, Nearby};
pub use error::SearchError;
pub use explore::{Exploration, Explore, FaultGroup, Unused};
pub use fault::{Cause, Fault};
pub use recording::{Staged, stage};
pub use shrink::{Shrink, Shrunk, Size};
pub use tickscope_sweep::Shard;
