//! Reads and saves Tickscope scenarios, and imports levels.
//!
//! ```
//! use tickscope_core::Registry;
//! use tickscope_scenario::{Folder, Scenario};
//!
//! let text = r#"(kinds: {"crate": (body: Disc(radius: 1))}, agents: [(kind: "crate", at: (2, 3))])"#;
//! let scenario = Scenario::parse(text, "yard.ron", &Folder::default(), &Registry::new())?;
//! assert_eq!(scenario.setup().agents[0].at.y, 3.0);
//! # Ok::<(), tickscope_scenario::ScenarioError>(())
//! ```

mod agent_entry;
mod assemble;
mod document;
mod error;
mod files;
mod format;
mod level;
pub mod limits;
mod save;
mod scenario;
mod sprite;
mod syntax;
mod text;
mod write;

#[doc(hidden)]
pub use document::{
    Difference, Document, Edit, LevelEdit, json_entry, read_commands, write_commands,
};
pub use error::ScenarioError;
pub use files::{Files, Folder, write_atomically};
pub use format::FORMAT_VERSION;
pub use level::{LevelOptions, PathQuery, Walls, load_level, load_level_with_notes, load_queries};
#[doc(hidden)]
pub use level::{LineQuery, load_level_with_objects, load_line_queries};
pub use save::{save_run, save_value};
pub use scenario::{Scenario, load_kinds, parse_kinds};
pub use syntax::{parse_value, to_ron};
pub use write::write_scenario;
#[doc(hidden)]
pub use write::{level_to_ron, scenario_to_ron};
