//! Headless Tickscope runs: one, or many seeds and parameters on all cores.

mod headless;

pub use headless::{Headless, Summary};
