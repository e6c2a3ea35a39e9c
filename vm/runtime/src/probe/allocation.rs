//! Watching allocations, at no cost to those that nobody asked to see.
//!
//! The young allocation buffer is cut short at the next byte that a probe wants. Whichever tier
//! allocates that byte finds no room and calls the runtime, which knows the stack, so neither the
//! interpreter nor compiled code has a line for this.

use std::cell::{Cell, RefCell};

use caroni_heap::{Address, Tag};

use crate::*;

/// Memory that the running function has just been given.
#[derive(Clone, Copy)]
pub struct Allocation {
    pub bytes: usize,
    /// The bytes are outside the heap, and belong to an object that was allocated before.
    pub is_external: bool,
}

pub struct Verdict {
    /// Follows the object until it dies.
    pub tag: u32,
    /// How many bytes to let pass. The allocation that has the byte after them is the next one shown.
    pub gap: usize,
}

pub type AllocationProbe = Box<dyn FnMut(&Cx<'_>, Allocation) -> Verdict + Send>;

struct Watcher {
    tag: Tag,
    probe: AllocationProbe,
    /// Counts from the end of the buffer.
    gap: usize,
}

#[derive(Default)]
pub(crate) struct Watchers {
    list: RefCell<Vec<Watcher>>,
    any: Cell<bool>,
}

impl Watchers {
    #[inline(always)]
    pub(crate) fn any(&self) -> bool {
        self.any.get()
    }
}

impl Cx<'_> {
    /// Shows allocations to `probe`, the first after `gap` bytes, and keeps its verdicts under `tag`.
    pub fn watch_allocations(&self, tag: Tag, gap: usize, probe: AllocationProbe) {
        self.unwatch_allocations(tag);
        self.change_watchers(|watchers| watchers.push(Watcher { tag, probe, gap }));
    }

    /// Drops a probe, and the tags that it gave.
    pub fn unwatch_allocations(&self, tag: Tag) {
        self.change_watchers(|watchers| watchers.retain(|watcher| watcher.tag != tag));
        self.heap().clear_tags(tag);
    }

    fn change_watchers(&self, change: impl FnOnce(&mut Vec<Watcher>)) {
        self.open_buffer();
        let Watchers { list, any } = &self.isolate.probes.allocations;
        change(&mut list.borrow_mut());
        any.set(!list.borrow().is_empty());
        self.cut_buffer();
    }

    /// Makes the gaps count from the next byte, and gives the buffer its true end.
    fn open_buffer(&self) {
        let room = self.isolate.fast_paths().room();
        let mut watchers = self.isolate.probes.allocations.list.borrow_mut();
        watchers.iter_mut().for_each(|watcher| watcher.gap = watcher.gap.saturating_add(room));
        self.isolate.fast_paths().restore();
    }

    /// The inverse of [`open_buffer`](Self::open_buffer). A scavenge that no allocation brought on
    /// drops what is left of the buffer, and so brings the end of a gap nearer by that much.
    fn cut_buffer(&self) {
        let fast = self.isolate.fast_paths();
        let mut watchers = self.isolate.probes.allocations.list.borrow_mut();
        watchers.iter().for_each(|watcher| fast.shorten(watcher.gap));
        watchers.iter_mut().for_each(|watcher| watcher.gap -= fast.room());
    }

    /// Counts an allocation against the open gaps.
    fn show(&self, object: Address, allocation: Allocation) {
        for watcher in self.isolate.probes.allocations.list.borrow_mut().iter_mut() {
            watcher.gap = watcher.gap.checked_sub(allocation.bytes).unwrap_or_else(|| {
                let Verdict { tag, gap } = (watcher.probe)(self, allocation);
                self.heap().set_tag(watcher.tag, object, tag);
                gap
            });
        }
    }

    /// Runs one of the heap's allocation functions, under the eyes of any probes.
    ///
    /// # Safety
    /// `allocate` gives an object.
    #[inline]
    pub(crate) unsafe fn watched<E>(
        &self,
        allocate: impl FnOnce() -> std::result::Result<Address, E>,
    ) -> std::result::Result<Address, E> {
        if !self.isolate.probes.allocations.any() {
            return allocate();
        }
        self.open_buffer();
        let result = allocate().inspect(|&object| {
            // SAFETY: the caller's contract.
            let bytes = unsafe { self.heap().size_of(object) };
            self.show(object, Allocation { bytes, is_external: false });
        });
        self.cut_buffer();
        result
    }

    /// Tells the probes that `owner` has gained memory outside the heap.
    pub(crate) fn note_external_allocation(&self, owner: Local<'_, Foreign>, bytes: usize) {
        if self.isolate.probes.allocations.any() {
            self.open_buffer();
            self.show(owner.address(), Allocation { bytes, is_external: true });
            self.cut_buffer();
        }
    }
}
