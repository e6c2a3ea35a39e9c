//! What heap snapshots tell. Sizes and classes follow the rules of Chrome's DevTools, so that the
//! figures agree.

mod classes;
mod dominators;
mod interfaces;
pub mod leaks;
mod lengauer_tarjan;
mod page;
mod retention;
mod shallow_sizes;
mod source;
pub mod views;

pub use classes::{Class, ClassTotals, Classes};
pub use dominators::DominatorTree;
pub use page::page;
