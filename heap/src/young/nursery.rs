//! The two semispaces.
//!
//! ```text
//! | survivors | new objects |   buffer   |    free    |  decommitted  |
//! start    age_mark        top         limit         end
//! ```
//!
//! `top` and `limit` are the VM's, in [`FastPaths`]. The buffer is not zeroed: the cache misses of
//! doing that in bulk stall the program, while those of its own stores overlap with its work.

use std::ops::Range;

use crate::FastPaths;
use crate::memory::{Offset, PAGE_SIZE, PAGE_WORDS, bytes, words};
use crate::space::OldGeneration;
use crate::{Address, os};

/// A larger object starts old. This bounds what promotion can waste at the end of a page.
pub(crate) const MAX_YOUNG_WORDS: u32 = PAGE_WORDS / 8;
/// The least that a semispace ever shrinks to.
pub(crate) const MIN_SEMISPACE: usize = PAGE_SIZE;
/// How much the VM allocates between two visits to the slow path.
const BUFFER_WORDS: u32 = words(32 << 10);

pub(crate) struct Nursery {
    /// The start of the semispace in use, and of the other.
    starts: [Offset; 2],
    /// The committed size of each, in words.
    size: u32,
    /// Objects below this have survived a scavenge.
    age_mark: Offset,
    /// Whether the VM gets no buffer, and the idle semispace is inaccessible.
    stress: bool,
    /// Whether the VM gets no buffer for now, so that the slow path sees every allocation.
    is_buffer_withheld: bool,
}

impl Nursery {
    pub(crate) fn new(old: &OldGeneration, fast: &FastPaths, size: usize, stress: bool) -> Self {
        let starts = [PAGE_WORDS, PAGE_WORDS.midpoint(old.memory().nursery_end)];
        let nursery = Self {
            starts,
            size: words(size),
            age_mark: starts[0],
            stress,
            is_buffer_withheld: false,
        };
        old.pages.set_young(nursery.committed());
        nursery.restart(old, fast);
        nursery
    }

    /// The size of a semispace in bytes.
    pub(crate) fn size(&self) -> usize {
        bytes(self.size)
    }

    pub(crate) fn committed(&self) -> usize {
        2 * self.size()
    }

    pub(crate) fn age_mark(&self) -> Offset {
        self.age_mark
    }

    /// The part of the semispace that holds objects.
    pub(crate) fn occupied(&self, old: &OldGeneration, fast: &FastPaths) -> Range<Offset> {
        self.starts[0]..old.memory().offset(Address::new(fast.top.get()))
    }

    pub(crate) fn has_room(&self, old: &OldGeneration, fast: &FastPaths, size: u32) -> bool {
        size <= self.starts[0] + self.size - self.occupied(old, fast).end
    }

    /// Takes `size` zeroed words and renews the VM's buffer, unless the semispace is full.
    pub(crate) fn allocate(
        &self,
        old: &OldGeneration,
        fast: &FastPaths,
        size: u32,
    ) -> Option<Offset> {
        let memory = old.memory();
        let [top, limit] = [&fast.top, &fast.limit].map(|at| memory.offset(Address::new(at.get())));
        let end = self.starts[0] + self.size;
        if size > end - top {
            return None;
        }
        if top + size > limit {
            let buffer = if self.stress || self.is_buffer_withheld { 0 } else { BUFFER_WORDS };
            let limit = end.min(top + size + buffer);
            memory.poison(top..limit);
            fast.set_limit(memory.address(limit).get());
        }
        // SAFETY: only the mutator touches the young generation outside a pause.
        unsafe { memory.zero(top..top + size) };
        fast.top.set(memory.address(top + size).get());
        Some(top)
    }

    pub(crate) fn withhold_buffer(&mut self, fast: &FastPaths, withhold: bool) {
        self.is_buffer_withheld = withhold;
        fast.limit.set(fast.top.get());
    }

    /// Opens the idle semispace, and returns the room for survivors. It is half, so that the program
    /// can allocate for a while before the next scavenge; the rest are promoted early.
    pub(crate) fn open_to_space(&self, old: &OldGeneration) -> Range<Offset> {
        let start = self.starts[1];
        if self.stress {
            old.reservation.set_accessible(start..start + self.size, true);
        }
        start..start + self.size / 2
    }

    /// Makes the idle semispace, which holds survivors up to `top`, the one in use.
    pub(crate) fn flip(&mut self, old: &OldGeneration, fast: &FastPaths, top: Offset) {
        if self.stress {
            old.reservation.set_accessible(self.starts[0]..self.starts[0] + self.size, false);
        }
        self.starts.reverse();
        self.age_mark = top;
        self.restart(old, fast);
    }

    /// Right after a flip, resizes the semispaces to `size` bytes or what the survivors need.
    pub(crate) fn resize(&mut self, old: &OldGeneration, size: usize) {
        let needed = bytes(self.age_mark - self.starts[0] + 2 * MAX_YOUNG_WORDS);
        let size = words(size.max(needed).next_multiple_of(os::page_size()));
        if size == self.size || self.stress {
            return;
        }
        if size < self.size {
            self.starts
                .iter()
                .for_each(|start| old.reservation.discard(start + size..start + self.size));
        }
        self.size = size;
        old.pages.set_young(self.committed());
    }

    fn restart(&self, old: &OldGeneration, fast: &FastPaths) {
        let top = old.memory().address(self.age_mark).get();
        fast.top.set(top);
        fast.set_limit(top);
    }
}
