//! Tests of reading and saving scenarios and levels.

mod common;
mod damage;
mod editing;
mod editor_habits;
mod encodings;
mod ldtk;
mod meshes;
mod movingai;
mod reading;
mod real_files;
mod refusals;
mod saving;
mod saving_runs;
mod tiled_maps;
mod tracks;
