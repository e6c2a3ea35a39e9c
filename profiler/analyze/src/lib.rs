//! Internal to Caroni: analysis of heap snapshots, profiles and GC logs.
#![forbid(unsafe_code)]

pub mod flame;
pub mod gc;
pub mod heap;
pub mod input;
pub mod present;
pub mod snapshot;
pub mod tune;
