//! The primitives that [`protocol`](crate::protocol) is written in. The models replace this module
//! with `loom`'s, and so check the code that ships.

pub(crate) use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering, fence};
pub(crate) use std::sync::{Mutex, MutexGuard};

/// Paces a loop that waits for another thread.
#[derive(Default)]
pub(crate) struct Backoff(u32);

impl Backoff {
    /// Spins at first: on a busy machine a yield can cost a whole time slice, and most waits are for
    /// a few microseconds of another thread's work.
    pub(crate) fn wait(&mut self) {
        const SPINS: u32 = 4096;
        if self.0 < SPINS {
            self.0 += 1;
            std::hint::spin_loop();
        } else {
            std::thread::yield_now();
        }
    }
}

/// Locks `mutex`. No critical section in this crate can leave its data half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
