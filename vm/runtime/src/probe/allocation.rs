//! Watching allocations, at no cost to those that nobody asked to see.
//!
//! The young and the old allocation buffer together hold no more than the bytes before the next one
//! that a probe wants. Whichever tier allocates that byte finds no room and calls the runtime, which
//! knows the stack, so neither the interpreter nor compiled code has a line for this.

use std::cell::{Cell, RefCell};

use caroni_heap::{Address, OLD_BUFFER_SIZE, Tag};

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
    /// Counts from the end of the shortest gap.
    gap: usize,
}

#[derive(Default)]
pub(crate) struct Watchers {
    list: RefCell<Vec<Watcher>>,
    any: Cell<bool>,
    /// Counts from the end of both buffers. An allocation that fits in one concerns no watcher.
    shortest_gap: Cell<usize>,
}

impl Watchers {
    #[inline(always)]
    fn any(&self) -> bool {
        self.any.get()
    }

    /// Lends the list, with each gap in full.
    fn change(&self, change: impl FnOnce(&mut Vec<Watcher>)) {
        let (list, common) = (&mut *self.list.borrow_mut(), self.shortest_gap.get());
        list.iter_mut().for_each(|watcher| watcher.gap = watcher.gap.saturating_add(common));
        change(list);
        let common = list.iter().map(|watcher| watcher.gap).min().unwrap_or(usize::MAX);
        list.iter_mut().for_each(|watcher| watcher.gap -= common);
        self.shortest_gap.set(common);
        self.any.set(!list.is_empty());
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
        self.open_buffers();
        self.isolate.probes.allocations.change(change);
        self.cut_buffers();
    }

    /// Makes the gaps count from the next byte, and gives the young buffer its true end.
    #[inline]
    fn open_buffers(&self) {
        let fast = self.isolate.fast_paths();
        let room = fast.room() + fast.old_room();
        self.isolate.probes.allocations.shortest_gap.update(|gap| gap.saturating_add(room));
        fast.restore();
    }

    /// The inverse of [`open_buffers`](Self::open_buffers). A pause that no allocation brought on
    /// drops what is left of the buffers, and so brings the end of a gap nearer by that much.
    #[inline]
    fn cut_buffers(&self) {
        let (fast, gap) =
            (self.isolate.fast_paths(), &self.isolate.probes.allocations.shortest_gap);
        if gap.get() < fast.old_room() {
            self.heap().close_old_buffer();
        }
        gap.update(|gap| gap - fast.old_room());
        fast.shorten(gap.get());
        gap.update(|gap| gap - fast.room());
    }

    /// Runs `renew`, which opens an old buffer, unless a probe wants a byte that it could hold.
    #[inline]
    pub(crate) fn renew_unwatched(&self, renew: impl FnOnce()) {
        let watchers = &self.isolate.probes.allocations;
        if !watchers.any() {
            return renew();
        }
        self.open_buffers();
        if watchers.shortest_gap.get() >= OLD_BUFFER_SIZE {
            renew();
        }
        self.cut_buffers();
    }

    /// Counts an allocation against the open gaps.
    #[inline]
    fn count(&self, object: Address, allocation: Allocation) {
        let gap = &self.isolate.probes.allocations.shortest_gap;
        match gap.get().checked_sub(allocation.bytes) {
            Some(rest) => gap.set(rest),
            None => self.show(object, allocation),
        }
    }

    #[cold]
    fn show(&self, object: Address, allocation: Allocation) {
        self.isolate.probes.allocations.change(|watchers| {
            for watcher in watchers {
                watcher.gap = watcher.gap.checked_sub(allocation.bytes).unwrap_or_else(|| {
                    let Verdict { tag, gap } = (watcher.probe)(self, allocation);
                    self.heap().set_tag(watcher.tag, object, tag);
                    gap
                });
            }
        });
    }

    /// Runs one of the heap's allocation functions, for an object of `bytes`, under the eyes of any probes.
    #[inline]
    pub(crate) fn watched<E>(
        &self,
        bytes: usize,
        allocate: impl FnOnce() -> std::result::Result<Address, E>,
    ) -> std::result::Result<Address, E> {
        if !self.isolate.probes.allocations.any() {
            return allocate();
        }
        self.open_buffers();
        let allocation = Allocation { bytes, is_external: false };
        let result = allocate().inspect(|&object| self.count(object, allocation));
        self.cut_buffers();
        result
    }

    /// Tells the probes that `owner` has gained memory outside the heap.
    pub(crate) fn note_external_allocation(&self, owner: Local<'_, Foreign>, bytes: usize) {
        if self.isolate.probes.allocations.any() {
            self.open_buffers();
            self.count(owner.address(), Allocation { bytes, is_external: true });
            self.cut_buffers();
        }
    }
}
