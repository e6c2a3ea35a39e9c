//! Work stealing, and the detection of its end.
//!
//! ```text
//!         nothing to steal          nobody is busy
//! busy ───────────────────▶ idle ──────────────────▶ finished
//!   ▲                        │
//!   └─ the queue has work ───┘
//! ```
//!
//! Only a busy worker holds or shares work, and it goes idle only after it has found the queue
//! empty. So when nobody is busy no work is left, and all of it happens before that is seen. A worker
//! may join at any time, even after the end.

use crate::sync::{AtomicUsize, Backoff, Ordering};

/// A queue of packets that any worker can add to and take from.
pub(crate) trait WorkQueue {
    type Packet;

    fn steal(&self) -> Option<Self::Packet>;
    fn is_empty(&self) -> bool;
}

/// The number of busy workers.
pub(crate) struct Termination(AtomicUsize);

impl Termination {
    /// Starts with the calling thread busy.
    pub(crate) fn new() -> Self {
        Self(AtomicUsize::new(1))
    }

    /// Counts one more worker as busy.
    pub(crate) fn join(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    /// Gives a busy worker that holds no work its next packet, or `None` when all work is done.
    pub(crate) fn next<Q: WorkQueue>(&self, queue: &Q) -> Option<Q::Packet> {
        loop {
            if let Some(packet) = queue.steal() {
                return Some(packet);
            }
            self.0.fetch_sub(1, Ordering::Release);
            let mut backoff = Backoff::default();
            while queue.is_empty() {
                if self.0.load(Ordering::Acquire) == 0 {
                    return None;
                }
                backoff.wait();
            }
            self.join();
        }
    }
}
