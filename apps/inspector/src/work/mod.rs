//! Work that runs off the thread that draws.

mod scanner;
mod watcher;
mod worker;

pub(crate) use scanner::{Scan, Scanner, Scanning};
pub(crate) use watcher::Watcher;
pub(crate) use worker::{Pending, Progress, Worker, Workers};
