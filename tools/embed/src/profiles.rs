//! Where an isolate's time and memory go.

use std::io;
use std::time::Duration;

pub use caroni_record::allocations::{Allocations, HeapProfile};
pub use caroni_record::cpu::CpuProfile;
use caroni_record::{allocations, cpu, tracking};

use crate::{Error, Isolate, Result, internal};

/// Why a sampler did not start.
fn refusal(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::AlreadyExists => Error::Busy(error.to_string()),
        io::ErrorKind::InvalidInput => Error::InvalidOption(error.to_string()),
        _ => Error::other(error),
    }
}

impl Isolate {
    /// Starts noting the stack once in every `interval`, which is from 20 µs to an hour. The usual
    /// one is 1 ms. Time in which no thread is in the isolate counts as `(idle)`.
    ///
    /// The sampler takes over `SIGPROF`, for the rest of the process's life. It fails if it is
    /// running already.
    ///
    /// ```
    /// # let mut isolate = caroni::Isolate::builder().build()?;
    /// isolate.start_cpu_profile(std::time::Duration::from_millis(1))?;
    /// isolate.evaluate::<()>("main.js", "for (let i = 0; i < 1e5; i++) String(i);")?;
    /// let mut file = Vec::new();
    /// isolate.stop_cpu_profile().expect("it was started").write(&mut file)?;
    /// # assert!(file.starts_with(br#"{"nodes":"#));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn start_cpu_profile(&mut self, interval: Duration) -> Result<()> {
        internal::enter(self, |cx| cpu::start(cx, interval)).map_err(refusal)
    }

    /// Stops the CPU sampler and gives its profile, if it was running.
    pub fn stop_cpu_profile(&mut self) -> Option<CpuProfile> {
        internal::enter(self, |cx| cpu::stop(cx))
    }

    /// Starts noting the stack that allocates, once in `interval` bytes on average. The usual one is
    /// 512 KB. It fails for an interval of 0, or if the sampler is running already.
    pub fn start_heap_profile(&mut self, interval: usize, counted: Allocations) -> Result<()> {
        internal::enter(self, |cx| allocations::start(cx, interval, counted)).map_err(refusal)
    }

    /// The allocation sampler's profile so far, if it is running. To tell what is alive, it collects.
    pub fn heap_profile(&mut self) -> Option<HeapProfile> {
        internal::enter(self, allocations::read)
    }

    /// Stops the allocation sampler and gives its profile, if it was running.
    pub fn stop_heap_profile(&mut self) -> Option<HeapProfile> {
        internal::enter(self, allocations::stop)
    }

    /// Starts or stops noting the stack of every allocation, which heap snapshots then show. Scripts
    /// that allocate much run several times as long. Stopping forgets the stacks.
    pub fn track_allocations(&mut self, is_tracking: bool) {
        internal::enter(self, |cx| {
            if is_tracking {
                tracking::start(cx);
            } else {
                tracking::stop(cx);
            }
        });
    }

    /// Says whether heap snapshots leave out the contents of strings. They keep the names of
    /// classes, functions, properties and scripts.
    pub fn redact_heap_snapshots(&mut self, is_redacted: bool) {
        internal::enter(self, |cx| caroni_record::redact_snapshots(cx, is_redacted));
    }
}
