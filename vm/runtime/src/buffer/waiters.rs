//! The agents that wait on shared memory, for `Atomics.wait` and `Atomics.notify`.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::*;

/// A byte offset, and a serial number that keeps the waiters there in order of arrival.
type Ticket = (usize, u64);

/// The waiters on one memory. Holding its lock is being in the specification's critical section.
#[derive(Default)]
pub(super) struct WaiterList(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    waiting: BTreeMap<Ticket, Box<dyn FnOnce() + Send>>,
    arrivals: u64,
}

impl WaiterList {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A place in a waiter list, which is given up when this is dropped.
pub struct Waiter {
    memory: SharedMemory,
    ticket: Ticket,
}

impl Waiter {
    pub fn is_waiting(&self) -> bool {
        self.memory.waiters().lock().waiting.contains_key(&self.ticket)
    }

    /// Leaves the list. It is too late for that, and the result `false`, after a notification.
    pub fn cancel(&self) -> bool {
        let wake = self.memory.waiters().lock().waiting.remove(&self.ticket);
        wake.is_some()
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl SharedMemory {
    /// AddWaiter, if the element at a byte offset has the `expected` bits. A notifying thread calls
    /// `wake` in the critical section, so that must not use the list.
    pub fn add_waiter(
        &self,
        offset: usize,
        element_type: ElementType,
        expected: u64,
        wake: impl FnOnce() + Send + 'static,
    ) -> Option<Waiter> {
        let mut queue = self.waiters().lock();
        if self.bytes().update(element_type, offset >> element_type.shift(), |_| None) != expected {
            return None;
        }
        queue.arrivals += 1;
        let ticket = (offset, queue.arrivals);
        queue.waiting.insert(ticket, Box::new(wake));
        Some(Waiter { memory: self.clone(), ticket })
    }

    /// Wakes up to `count` of the waiters at a byte offset, oldest first, and says how many.
    pub fn notify(&self, offset: usize, count: usize) -> usize {
        let mut queue = self.waiters().lock();
        let woken = queue.waiting.extract_if((offset, 0)..=(offset, u64::MAX), |_, _| true);
        woken.take(count).map(|(_, wake)| wake()).count()
    }
}
