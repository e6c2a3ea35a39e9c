//! Logs of garbage collections: reading them, and what they tell.

mod advice;
mod log;
mod log_line;
mod report;
mod summary;
mod trace_line;
mod trend;

pub use advice::Advice;
pub use log::{Format, Log};
pub use report::Report;
pub use summary::{Pauses, Summary};
pub use trend::{LiveSize, Trend};
