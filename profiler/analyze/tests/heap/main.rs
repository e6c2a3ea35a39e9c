//! The reader of snapshots and the analyses, on graphs that the tests build.

mod dominators;
mod fuzz;
mod support;
