//! Drives the real program, in both directions for every command.

mod broken;
mod cases;
mod cut_short;
mod export;
mod files;
mod paths;
mod questions;
mod recordings;
mod render;
mod restage;
mod run;
mod sandbox;
mod searches;
mod sweep;
mod usage;
