//! The safepoint handshake between the mutator and its helpers.
//!
//! ```text
//!            enter / drop the pass
//!                 ┌──────┐
//!                 ▼      │    close              last pass dropped
//!               open(n) ─┴─────────▶ closing(n) ──────────────────▶ closed
//!                 ▲                                                   │
//!                 └─────────────────────── open ──────────────────────┘
//! ```
//!
//! A helper touches the heap only while it holds a pass. `close` returns when no pass is out, and
//! all that helpers did happens before it; all that the mutator did before `open` happens before the
//! next `enter`. Nobody waits for a helper that has not entered, so a busy pool delays no pause.

use crate::sync::{AtomicUsize, Backoff, Ordering};

const CLOSED: usize = 1;
const PASS: usize = 2;

/// Admits helpers, until the mutator closes it.
pub(crate) struct Gate(AtomicUsize);

/// A helper's permission to work.
pub(crate) struct Pass<'a>(&'a Gate);

impl Gate {
    /// An open gate.
    pub(crate) fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    /// Admits the calling helper, unless the gate is closed.
    pub(crate) fn enter(&self) -> Option<Pass<'_>> {
        let admit = |state| (state & CLOSED == 0).then_some(state + PASS);
        self.0.fetch_update(Ordering::Acquire, Ordering::Relaxed, admit).ok().map(|_| Pass(self))
    }

    /// Turns helpers away, and waits for those inside to leave.
    pub(crate) fn close(&self) {
        self.0.fetch_or(CLOSED, Ordering::Relaxed);
        let mut backoff = Backoff::default();
        while self.0.load(Ordering::Acquire) != CLOSED {
            backoff.wait();
        }
    }

    /// Admits helpers again.
    pub(crate) fn open(&self) {
        self.0.fetch_and(!CLOSED, Ordering::Release);
    }

    /// How many passes are out. It is a hint, and orders nothing.
    pub(crate) fn occupancy(&self) -> usize {
        self.0.load(Ordering::Relaxed) / PASS
    }
}

impl Pass<'_> {
    /// Whether the mutator is waiting for this pass.
    pub(crate) fn is_recalled(&self) -> bool {
        self.0.0.load(Ordering::Relaxed) & CLOSED != 0
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_sub(PASS, Ordering::Release);
    }
}
