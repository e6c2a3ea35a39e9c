//! The state of the old generation that all threads share.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::attachments::Attachments;
use super::free_list::{FreeList, Holes};
use super::sweeper::Sweeper;
use crate::memory::{
    Ceiling, Kind, Memory, Offset, PAGE_WORDS, PageAllocator, PageId, PerKind, Reservation, bytes,
};

/// A larger object gets pages of its own.
pub(crate) const MAX_REGULAR_WORDS: u32 = PAGE_WORDS / 4;
/// How many pages an allocator sweeps in search of a hole before it takes a new one.
const LAZY_SWEEP_PAGES: usize = 4;

pub(crate) struct OldGeneration {
    pub(crate) reservation: Reservation,
    pub(crate) pages: PageAllocator,
    pub(crate) attachments: Attachments,
    pub(super) free_lists: PerKind<FreeList>,
    pub(super) sweeper: Sweeper,
    /// Bytes found live by the last marking, or handed to allocators since.
    used: PerKind<AtomicUsize>,
    black: AtomicBool,
}

impl OldGeneration {
    pub(crate) fn new(reservation: Reservation, promotion_reserve: usize, protect: bool) -> Self {
        let memory = reservation.memory();
        Self {
            pages: PageAllocator::new(memory.nursery_end..memory.end(), promotion_reserve, protect),
            reservation,
            attachments: Attachments::default(),
            free_lists: PerKind::default(),
            sweeper: Sweeper::default(),
            used: PerKind::default(),
            black: AtomicBool::new(false),
        }
    }

    #[inline(always)]
    pub(crate) fn memory(&self) -> Memory<'_> {
        self.reservation.memory()
    }

    /// The pages in use, in address order. A large object is shown by its first.
    pub(crate) fn pages_in_use(&self) -> impl Iterator<Item = (PageId, Kind)> {
        let memory = self.memory();
        PageId::covering(memory.nursery_end..self.pages.frontier())
            .filter_map(move |id| Some((id, memory.page(id).kind()?)))
    }

    /// Whether new objects are marked, as they are from the start of marking to the start of sweeping.
    #[inline]
    pub(crate) fn allocates_black(&self) -> bool {
        self.black.load(Relaxed)
    }

    /// Starts black allocation. Sweeping is done, and every allocator is retired.
    pub(crate) fn start_black_allocation(&self) {
        self.black.store(true, Relaxed);
    }

    pub(super) fn stop_black_allocation(&self) {
        self.black.store(false, Relaxed);
    }

    /// Forgets every hole. The coming sweep finds them again, merged with their dead neighbours.
    pub(crate) fn clear_free_lists(&self) {
        self.free_lists.0.iter().for_each(FreeList::clear);
    }

    pub(crate) fn used(&self) -> PerKind<usize> {
        PerKind::from_fn(|kind| self.used[kind].load(Relaxed))
    }

    pub(crate) fn set_used(&self, used: PerKind<usize>) {
        Kind::ALL.into_iter().for_each(|kind| self.used[kind].store(used[kind], Relaxed));
    }

    /// Zeroed room for a large object of `size` words.
    pub(crate) fn allocate_large(&self, size: u32, ceiling: usize) -> Option<Offset> {
        let object = self.pages.acquire_large(&self.reservation, size, ceiling)?;
        self.used[Kind::Large].fetch_add(bytes(size), Relaxed);
        if self.allocates_black() {
            self.memory().marks.set(object..object + 1);
        }
        Some(object)
    }

    /// Holes that each fit `size` words.
    pub(super) fn take_holes(&self, kind: Kind, size: u32, ceiling: Ceiling) -> Option<Holes> {
        let (memory, list) = (self.memory(), &self.free_lists[kind]);
        let mut sweeps = 0..LAZY_SWEEP_PAGES;
        let holes = loop {
            match list.take(size) {
                // References to a new object on a candidate would go unrecorded.
                Some(holes) if memory.page_of(holes.first).candidate().is_some() => {}
                Some(holes) => break holes,
                None if sweeps.next().is_some() && self.sweep_next(kind) => {}
                None => {
                    let page = self.pages.acquire(&self.reservation, kind, ceiling)?;
                    break Holes::single(page.range());
                }
            }
        };
        memory.page_of(holes.first).occupy(holes.words);
        self.used[kind].fetch_add(bytes(holes.words), Relaxed);
        Some(holes)
    }

    pub(super) fn return_holes(&self, kind: Kind, holes: Holes) {
        self.memory().page_of(holes.first).vacate(holes.words);
        self.used[kind].fetch_sub(bytes(holes.words), Relaxed);
        self.free_lists[kind].add([holes]);
    }
}
