//! What the VM needs in order to allocate and to store without calling the heap.

use std::cell::Cell;

use crate::address::WORD;
use crate::memory::{Memory, bytes};
use crate::{Address, Header, MAX_INLINE_SIZE};

/// The words that inline allocation and the barrier's filter read, in Rust and in compiled code.
#[repr(C)]
pub struct FastPaths {
    /// The next free byte of the young allocation buffer. Whoever advances it writes every word
    /// that it passes, before the next safepoint.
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

    /// The bytes that are left in the old buffer.
    #[inline]
    pub fn old_room(&self) -> usize {
        self.old_limit.get() - self.old_top.get()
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

    /// Makes an object of `size` bytes, zeroed but for its header, if the buffer has room.
    ///
    /// # Safety
    /// `size` is what the header implies, and the header's shape is alive.
    #[inline(always)]
    pub unsafe fn bump(&self, header: Header, size: usize) -> Option<Address> {
        let top = self.top.get();
        if size > MAX_INLINE_SIZE || size > self.limit.get() - top {
            return None;
        }
        self.top.set(top + size);
        let object = Address::new(top);
        // SAFETY: the `size` bytes are young memory that is now this object's, and no store leaves them.
        unsafe {
            let zero = |offset, length| object.plus(offset).as_ptr::<u8>().write_bytes(0, length);
            // Two stores of a fixed size, which may overlap, spare most objects a call.
            match size {
                ..16 => {}
                16..=32 => [0, size - 16].into_iter().for_each(|offset| zero(offset, 16)),
                33..=64 => [0, size - 32].into_iter().for_each(|offset| zero(offset, 32)),
                _ => zero(0, size),
            }
            object.store_word(header.to_bits());
        }
        Some(object)
    }
}
