//! Drives the whole window by its labels, with no display.

mod branches;
mod building;
mod changes;
mod cost;
mod editing;
mod files;
mod forms;
mod games;
mod playing;
mod queries;
mod questions;
mod recordings;
mod reloading;
mod remembering;
mod searches;
mod shapes;
mod stacks;
mod trees;
mod walkthrough;
mod window;
