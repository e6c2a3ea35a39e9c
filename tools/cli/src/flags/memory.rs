//! The flags that size the heap and report on the collector.

use std::path::PathBuf;
use std::time::Duration;

use caroni::IsolateBuilder;

use super::values::{count, milliseconds};
use crate::heap_limit::LimitFlags;
use crate::{gc_log, gc_trace};

#[derive(clap::Args)]
pub struct MemoryFlags {
    #[command(flatten)]
    pub limit: LimitFlags,
    /// The pause that the collector aims at [default: 2]
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    gc_pause_target: Option<Duration>,
    /// How many threads may help to collect
    #[arg(long, value_name = "N", value_parser = count)]
    gc_threads: Option<usize>,
    /// The same as --gc-threads=0
    #[arg(long, conflicts_with = "gc_threads")]
    single_threaded_gc: bool,
    /// Define the global function gc()
    #[arg(long)]
    pub expose_gc: bool,
    /// Print a line for each collection
    #[arg(long)]
    trace_gc: bool,
    /// Write a line of JSON to FILE for each pause
    #[arg(long, value_name = "FILE")]
    gc_log: Option<PathBuf>,
}

impl MemoryFlags {
    pub fn configure(&self, mut builder: IsolateBuilder) -> Result<IsolateBuilder, String> {
        if let Some(helpers) = self.gc_threads.or(self.single_threaded_gc.then_some(0)) {
            builder = builder.gc_threads(helpers);
        }
        if let Some(pause) = self.gc_pause_target {
            builder = builder.gc_pause_target(pause);
        }
        if self.trace_gc {
            builder = builder.on_gc(gc_trace::listener());
        }
        if let Some(path) = &self.gc_log {
            builder = builder.on_gc(gc_log::listener(path)?);
        }
        Ok(builder)
    }
}
