//! The gizmo groups of this family.

use tickscope_core::{Meaning, Pen};

pub(crate) const ROUTE: Pen = Pen::new("paths", Meaning::Route);
pub(crate) const SEARCHED: Pen = Pen::new("searched cells", Meaning::Guide);
pub(crate) const UNREACHED: Pen = Pen::new("paths", Meaning::Rejected);
