//! The drivers, judged by where their cars go. The ignored tests are the full-size runs, and
//! print the figures of `docs/driving.md` when run with `--nocapture`.

mod circuits;
mod classic;

mod derby;
mod fixtures;
mod foreign;
mod laps;
mod passing;
mod rig;
mod rules;
