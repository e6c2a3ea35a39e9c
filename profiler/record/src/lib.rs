//! Internal to Caroni: records what a running isolate holds and does, in the formats of Chrome's
//! DevTools.
//!
//! Each recorder can be started, read and stopped at any time, also from a task that has interrupted
//! a script. None allocates in the heap, so all work at its limit.
#![forbid(unsafe_code)]

pub mod allocations;
pub mod cpu;
mod file;
mod identity;
mod out_of_memory;
pub mod perf_map;
mod recorder;
mod snapshot;
mod stacks;
pub mod timeline;
pub mod tracking;
mod write_behind;

pub use file::{check_writable, default_file_name, write_recording, write_whole_file};
pub use identity::{object_with_snapshot_id, snapshot_id};
pub use out_of_memory::{ClassUsage, OutOfMemoryReport, RetainerStep, explain_out_of_memory};
pub use snapshot::{redact_snapshots, write_snapshot};
