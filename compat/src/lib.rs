//! What release 0.1.0 (commit fa86695) shipped and wrote, which every later release must honour.
//!
//! The files in `fixtures/` and `recordings/` are frozen: add to them, and never change one.

use std::error::Error;
use std::path::{Path, PathBuf};
use tickscope::scenario::Scenario;
use tickscope::{Setup, Watch, World};
use tickscope_sweep::{Headless, Summary};

/// How long the pinned scenes run.
pub const PINNED_TICKS: u64 = 600;

/// Frozen fixtures, each with the hash that `tickscope run --ticks 600` gave in that release.
pub const PINNED: [(&str, u64); 8] = [
    ("chase/classic.ron", 0x85b6_1566_1804_df7b),
    ("monster/classic.ron", 0xce4a_0dfa_753c_a2d6),
    ("pathing/classic.ron", 0x188e_2ea4_4521_1931),
    ("pathing/corner-snag.ron", 0xc84c_b000_38e2_7860),
    ("steering/classic.ron", 0x544c_d63a_05c9_ccc5),
    ("driving/classic.ron", 0xd09c_f450_0a17_0c33),
    ("soccer/classic.ron", 0xd3ea_fe4c_a3ee_4061),
    ("script/walks.ron", 0x5783_81f2_fc94_d09b),
];

/// A file or folder of this package.
pub fn frozen(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The setup of a frozen fixture, such as `chase/classic.ron`.
pub fn frozen_setup(name: &str) -> Result<Setup, Box<dyn Error>> {
    Ok(Scenario::load(frozen("fixtures").join(name), &tickscope::registry())?.into_setup())
}

/// Runs a setup to its end, as `tickscope run` does.
pub fn run(setup: Setup) -> Result<Summary, Box<dyn Error>> {
    Ok(Headless::new(World::new(&tickscope::registry(), setup)?, Watch::NONE)?.finish()?)
}
