//! The brain and the world, on toy behaviours.

mod brain;
mod coordination;
mod editing;
mod space;
mod toy;
