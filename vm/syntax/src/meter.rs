//! The guard on the memory that compiling takes.

use std::fmt::Debug;

/// Is told from time to time how much memory a compilation holds, and may put an end to it.
pub trait Meter: Debug {
    /// Whether `bytes` in all are allowed. Capacity that has never been written is not counted.
    fn allows(&self, bytes: usize) -> bool;
}

/// Allows anything.
#[derive(Debug)]
pub struct Unmetered;

impl Meter for Unmetered {
    fn allows(&self, _: usize) -> bool {
        true
    }
}
