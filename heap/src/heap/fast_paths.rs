//! What the VM needs in order to allocate and to store without calling the heap.

use std::cell::Cell;

use crate::Address;
use crate::address::WORD;
use crate::memory::{Memory, bytes};

/// The words that inline allocation and the barrier's filter read, in Rust and in compiled code.
#[repr(C)]
pub struct FastPaths {
    /// The next free byte of the young allocation buffer.
    pub top: Cell<usize>,
    /// The end of that buffer.
    pub limit: Cell<usize>,
    /// The next free byte of [the old buffer](crate::Heap::renew_old_buffer), or 0 without one.
    pub old_top: Cell<usize>,
    /// The end of that buffer, or 0.
    pub old_limit: Cell<usize>,
    /// The start of the reservation. It never changes.
    pub base: Cell<usize>,
    /// A stored value interests the barrier if its offset from `base` is below this.
    pub barrier_limit: Cell<usize>,
    /// An object is young if its offset from `base` is below this. It never changes.
    pub nursery_limit: Cell<usize>,
    /// The bytes that have been cut off the buffer.
    withheld: Cell<usize>,
}

impl FastPaths {
    pub(super) fn unset() -> Self {
        let [top, limit, old_top, old_limit, base, barrier_limit, nursery_limit, withheld] =
            Default::default();
        Self { top, limit, old_top, old_limit, base, barrier_limit, nursery_limit, withheld }
    }

    /// The bytes that are left in the buffer.
    #[inline]
    pub fn room(&self) -> usize {
        self.limit.get() - self.top.get()
    }

    /// Leaves at most `room` bytes in the buffer, so that a profiler sees the allocation after them.
    #[inline]
    pub fn shorten(&self, room: usize) {
        let excess = self.room().saturating_sub(room - room % WORD);
        self.limit.update(|limit| limit - excess);
        self.withheld.update(|withheld| withheld + excess);
    }

    /// Undoes [`shorten`](Self::shorten), unless the buffer has been renewed since.
    #[inline]
    pub fn restore(&self) {
        self.set_limit(self.limit.get() + self.withheld.get());
    }

    #[inline]
    pub(crate) fn set_limit(&self, limit: usize) {
        self.limit.set(limit);
        self.withheld.set(0);
    }

    pub(crate) fn describe(&self, memory: Memory<'_>) {
        self.base.set(memory.address(0).get());
        self.nursery_limit.set(bytes(memory.nursery_end));
        self.filter_for_marking(memory, false);
    }

    /// Lets every reference through the barrier's filter, or only young ones.
    pub(crate) fn filter_for_marking(&self, memory: Memory<'_>, marking: bool) {
        self.barrier_limit.set(bytes(if marking { memory.end() } else { memory.nursery_end }));
    }

    /// The offset of `word` from `base`, which is huge if it is no reference.
    #[inline(always)]
    pub(super) fn distance(&self, word: u64) -> usize {
        (word as usize).wrapping_sub(self.base.get())
    }

    /// The barrier's filter.
    #[inline(always)]
    pub(super) fn needs_barrier(&self, host: Address, value: u64) -> bool {
        self.distance(value) < self.barrier_limit.get()
            && self.distance(host.to_word()) >= self.nursery_limit.get()
    }

    /// Takes `size` bytes from the buffer, if it has them.
    #[inline(always)]
    pub fn bump(&self, size: usize) -> Option<Address> {
        let top = self.top.get();
        (size <= self.limit.get() - top).then(|| {
            self.top.set(top + size);
            Address::new(top)
        })
    }
}
