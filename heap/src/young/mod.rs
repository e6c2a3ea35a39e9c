//! The young generation: two semispaces, the references into them, and their collector.

mod nursery;
mod remembered;
mod scavenger;

pub(crate) use nursery::{MAX_YOUNG_WORDS, MIN_SEMISPACE, Nursery};
pub(crate) use remembered::RememberedSet;
pub(crate) use scavenger::Scavenge;
