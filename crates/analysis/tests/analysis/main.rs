//! Tests of dumps, comparison, explanations, queries and the fault detectors.

mod classics;
mod compare;
mod explain;
mod faults;
mod hosted;
mod queries;
mod toy;
mod verify;
