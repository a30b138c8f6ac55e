//! The gizmo groups of this family.

use tickscope_core::{Meaning, Pen};

pub(crate) const ROUTE: Pen = Pen::new("paths", Meaning::Route);
pub(crate) const SEARCHED: Pen = Pen::new("searched cells", Meaning::Guide);
pub(crate) const UNREACHED: Pen = Pen::new("paths", Meaning::Rejected);
pub(crate) const IN_THE_WAY: Pen = Pen::new("bodies in the way", Meaning::Threat);
