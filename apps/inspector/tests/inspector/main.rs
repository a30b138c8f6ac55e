//! Drives the whole window by its labels, with no display.

mod branches;
mod editing;
mod files;
mod forms;
mod playing;
mod queries;
mod recordings;
mod reloading;
mod trees;
mod walkthrough;
mod window;
