//! What one snapshot tells, by the rules of Chrome's DevTools, so that the figures agree.

mod classes;
mod dominators;
mod interfaces;
mod lengauer_tarjan;
mod shallow_sizes;

pub use classes::{Class, ClassTotals, Classes};
pub use dominators::DominatorTree;
