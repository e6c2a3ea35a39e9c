//! When to collect, how much, and how large to let things grow. Nothing here affects correctness,
//! except that [`Limits`] keeps the reserve from which promotion is served.

mod limits;
mod pacer;
mod pretenuring;
mod reducer;
mod young_sizer;

pub(crate) use limits::Limits;
pub(crate) use pacer::{CycleReport, Pacer};
pub use pretenuring::PRETENURE;
pub(crate) use pretenuring::Pretenuring;
pub(crate) use reducer::Reducer;
pub(crate) use young_sizer::{ScavengeReport, YoungSizer};

use std::time::Duration;

/// A moving average of bytes per second.
#[derive(Clone, Copy)]
pub(crate) struct Rate {
    bytes: f64,
    seconds: f64,
}

impl Rate {
    /// A guess, which weighs as much as one millisecond of measurement.
    pub(crate) const fn guess(megabytes_per_second: f64) -> Self {
        Self { bytes: megabytes_per_second * 1e3, seconds: 1e-3 }
    }

    /// Adds a measurement. Summing bytes and time apart gives small, noisy samples little weight.
    pub(crate) fn observe(&mut self, bytes: usize, time: Duration) {
        const DECAY: f64 = 0.6;
        self.bytes = self.bytes * DECAY + bytes as f64;
        self.seconds = self.seconds * DECAY + time.as_secs_f64();
    }

    pub(crate) fn per_second(self) -> f64 {
        (self.bytes / self.seconds.max(1e-9)).max(1.0)
    }

    pub(crate) fn bytes_in(self, time: Duration) -> usize {
        (self.per_second() * time.as_secs_f64()) as usize
    }
}
