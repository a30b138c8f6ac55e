//! The scene, judged by its marks and by the pixels of its PNG.

mod agents;
mod camera;
mod files;
mod gizmos;
mod levels;
mod stage;
mod words;
