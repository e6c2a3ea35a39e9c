//! Finds the heap sizes that suit a program, by having it run under one setting after another.

mod recommend;
mod report;
mod search;
#[cfg(test)]
mod tests;
mod trial;

pub use report::Report;
pub use search::{Runner, Stage, tune};
pub use trial::{Outcome, Run, Setting};
