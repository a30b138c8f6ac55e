//! A Tickscope tick as plain shapes through a camera, for the viewport, SVG and PNG alike.
//!
//! ```
//! use tickscope_core::{Decisions, Frame, Setup, Tick, Vec2};
//! use tickscope_scene::{Camera, Options, Scene, Theme, extent};
//!
//! let setup = Setup::default();
//! let tick = Tick::new(Frame::new(setup.level.clone(), 1.0 / 60.0), Decisions::default());
//!
//! let camera = Camera::fitted(Vec2::new(1280.0, 720.0), None, extent(&tick));
//! let picture = Scene::new(&tick, &setup).draw(&camera, &Options::new(Theme::Light));
//! assert!(picture.to_svg().starts_with("<svg"));
//! ```

mod agents;
mod camera;
mod canvas;
mod extent;
mod gizmos;
mod lens;
mod level;
mod options;
mod overlay;
mod picture;
mod preview;
mod raster;
mod scene;
mod solid;
mod svg;
mod theme;
mod trails;

pub use camera::{Camera, Orbit};
pub use extent::extent;
pub use gizmos::{Group, groups};
pub use options::{Options, Scope};
pub use picture::{Align, Area, Mark, Picture, Pieces, Stroke};
pub use preview::Preview;
pub use raster::{Bitmap, PngError};
pub use scene::Scene;
pub use theme::{Rgba, Theme};
pub use trails::Trails;
