//! Tests of dumps, comparison, explanations, queries and the fault detectors.

mod classics;
mod compare;
mod explain;
mod false_passes;
mod faults;
mod hosted;
mod queries;
mod toy;
mod verify;
