//! Colours, icons and the small widgets that every panel shares.

mod icon;
mod theme;
pub(crate) mod widgets;

pub(crate) use icon::Icon;
pub(crate) use theme::{Palette, install};
