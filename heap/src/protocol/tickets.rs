//! The sweeper against the allocator: a fixed list of jobs, each done by whoever draws its ticket.
//!
//! ```text
//! unswept ── draw ──▶ being swept, by one thread ── drop the ticket ──▶ swept
//! ```
//!
//! Helpers sweep ahead, and an allocator that finds no hole sweeps for itself. A page's holes reach
//! allocators only through the free list's lock, after its marks are cleared. Marking may begin once
//! `all_done`, which all the sweeping happens before.

use crate::sync::{AtomicUsize, Ordering};

/// Hands out the numbers below a count, each once.
pub(crate) struct Tickets {
    count: usize,
    drawn: AtomicUsize,
    done: AtomicUsize,
}

/// The duty to do one job, which counts as done when this is dropped.
pub(crate) struct Ticket<'a> {
    pub(crate) number: usize,
    tickets: &'a Tickets,
}

impl Tickets {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, drawn: AtomicUsize::new(0), done: AtomicUsize::new(0) }
    }

    /// The next job, if any is left.
    pub(crate) fn draw(&self) -> Option<Ticket<'_>> {
        let next = |drawn| (drawn < self.count).then_some(drawn + 1);
        let number = self.drawn.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
        Some(Ticket { number, tickets: self })
    }

    /// Whether every job is done.
    pub(crate) fn all_done(&self) -> bool {
        self.done.load(Ordering::Acquire) == self.count
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.tickets.done.fetch_add(1, Ordering::Release);
    }
}
