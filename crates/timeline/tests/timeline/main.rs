//! Recordings, branches and the memory budget, on a toy plugin.

mod branches;
mod budget;
mod damage;
mod format_1;
mod format_2;
mod games;
mod recordings;
mod reloading;
mod toy;
mod traces;
mod unwritable;
