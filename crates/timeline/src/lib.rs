//! History, seeking, branches and the recording file of Tickscope.
//!
//! A recording stores what happened and does not depend on running it again, so it still opens
//! after the code has changed.
//!
//! | To | Use | It needs |
//! |---|---|---|
//! | Write a run as it goes | [`Recorder`] | |
//! | Look at one | [`Recording`], [`History`] | the file alone |
//! | Get the trace of an agent that was not watched | [`Timeline::explain`], [`Rethinker`] | the plugins |
//! | Edit the past and play on | [`Timeline`] | the plugins and our physics |
//! | Make a scenario of a moment | [`Timeline::restage`] | the plugins |

mod block;
mod branch;
mod costs;
mod error;
mod feed;
mod flight;
mod format;
mod history;
mod levels;
mod progress;
mod recorder;
mod recording;
mod rederive;
mod restage;
mod rethink;
mod spool;
mod timeline;
mod writer;

pub use branch::{Branch, BranchId};
#[doc(hidden)]
pub use costs::TickCost;
pub use error::Error;
#[doc(hidden)]
pub use flight::{FlightBuffer, FlightFile};
pub use format::FORMAT_VERSION;
pub use history::History;
pub use progress::Progress;
pub use recorder::{Mover, Recorder};
pub use recording::{Mark, Recording};
#[doc(hidden)]
pub use rederive::Rederiver;
pub use restage::{RestageOptions, Restaging};
pub use rethink::Rethinker;
#[doc(hidden)]
pub use rethink::lacks_detail;
#[doc(hidden)]
pub use timeline::Snapshot;
pub use timeline::{Explained, Provenance, Timeline};
