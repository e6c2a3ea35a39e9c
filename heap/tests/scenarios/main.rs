//! The heap under a mock VM, one scenario a file.

#[path = "../mock/mod.rs"]
mod mock;

mod ageing;
mod attachments;
mod bounded_compaction;
mod deep_and_wide_graphs;
mod default_limit;
mod ephemerons;
mod fragmentation;
mod isolation;
mod limit;
mod marking_barrier;
mod memory_return;
mod pacing;
mod pretenuring;
mod profiling;
mod remembered_set;
mod shapes;
mod stress;
mod verification;
mod weak_slots;
mod weak_tables;
