//! `loom` models of the heap's protocols.
//!
//! The protocol files are the library's own, compiled here against `loom`'s primitives. What a
//! protocol guards is a [`Guarded`] cell, on which `loom` reports any access that is not ordered.

#[allow(dead_code, reason = "the models need only the concurrent parts")]
#[path = "../../src/protocol/mod.rs"]
mod protocol;

mod barrier_against_marker;
mod ephemeron_discovery;
mod forwarding_race;
mod object_publication;
mod safepoint_handshake;
mod shape_change;
mod sweeper_against_allocator;
mod work_stealing;

use std::rc::Rc;

use loom::cell::UnsafeCell;
use loom::thread::{self, JoinHandle};

/// Stands in for the library's module of this name.
mod sync {
    pub(crate) use loom::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering, fence};
    pub(crate) use loom::sync::{Mutex, MutexGuard};

    #[derive(Default)]
    pub(crate) struct Backoff(());

    impl Backoff {
        pub(crate) fn wait(&mut self) {
            loom::thread::yield_now();
        }
    }

    pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

/// Plain memory that only a protocol keeps threads from racing on.
#[derive(Default)]
struct Guarded(UnsafeCell<u32>);

impl Guarded {
    fn get(&self) -> u32 {
        // SAFETY: `loom` runs one thread at a time, and panics before an access that would race.
        self.0.with(|cell| unsafe { *cell })
    }

    fn add(&self, amount: u32) {
        // SAFETY: as in `get`.
        self.0.with_mut(|cell| unsafe { *cell += amount });
    }
}

/// Runs `body` on a new thread. An `Rc` orders nothing in `loom`'s eyes, so it hides no race.
fn spawn<T: 'static, R: 'static>(
    state: &Rc<T>,
    body: impl FnOnce(&T) -> R + 'static,
) -> JoinHandle<R> {
    let state = state.clone();
    thread::spawn(move || body(&state))
}
