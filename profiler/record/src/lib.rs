//! Internal to Caroni: records what a running isolate holds, in the formats of Chrome's DevTools.
#![forbid(unsafe_code)]

mod file;
mod snapshot;

pub use file::write_whole_file;
pub use snapshot::write_snapshot;
