//! Hands out the old generation's pages, and keeps the account by which the limit holds.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::free_runs::FreeRuns;
use super::{Kind, Offset, PAGE_SIZE, PAGE_WORDS, PageId, PerKind, Reservation, bytes};
use crate::os;
use crate::sync::lock;

/// A heap smaller than this leaves its pages to be faulted in as they are used.
const POPULATE_FROM: usize = 8 * PAGE_SIZE;
/// From this size on, a growing space is served from huge pages that a helper faults in ahead of it.
const PREFAULT_FROM: usize = 32 << 20;
/// How many pages make a huge page.
const BATCH: u32 = (os::HUGE_PAGE_SIZE / PAGE_SIZE) as u32;

/// The most that the old generation's pages and the charged bytes may come to after a request.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ceiling {
    At(usize),
    /// Promotion must not fail. It draws on a reserve that every other request leaves alone.
    Promotion,
}

pub(crate) struct PageAllocator {
    state: Mutex<State>,
    /// Off-heap bytes. A `Charge` lowers this from any thread, even after the heap is gone.
    charged: Arc<AtomicUsize>,
    /// How many pages of address space are kept for promotion.
    spare_pages: u32,
    /// Whether freed pages are made inaccessible.
    protect: bool,
}

struct State {
    free: FreeRuns,
    /// Empty pages that are still committed.
    pool: Vec<PageId>,
    /// The number of pages in `free` and `pool`.
    unused_pages: u32,
    /// Bytes that are being faulted in for the pool.
    incoming: usize,
    /// Whether the heap is large and its allocators have nearly emptied the pool.
    hungry: bool,
    committed: PerKind<usize>,
    young: usize,
    peak: usize,
    peak_charged: usize,
}

/// Committed bytes.
pub(crate) struct Account {
    pub(crate) spaces: PerKind<usize>,
    pub(crate) pooled: usize,
    pub(crate) peak: usize,
    pub(crate) peak_charged: usize,
}

impl PageAllocator {
    pub(crate) fn new(range: Range<Offset>, promotion_reserve: usize, protect: bool) -> Self {
        let (first, count) = (range.start / PAGE_WORDS, (range.end - range.start) / PAGE_WORDS);
        let state = State {
            free: FreeRuns::new(first, count),
            pool: Vec::new(),
            unused_pages: count,
            incoming: 0,
            hungry: false,
            committed: PerKind::default(),
            young: 0,
            peak: 0,
            peak_charged: 0,
        };
        let spare_pages = promotion_reserve.div_ceil(PAGE_SIZE) as u32;
        Self { state: Mutex::new(state), charged: Arc::default(), spare_pages, protect }
    }

    /// A page for `kind`, with any contents.
    pub(crate) fn acquire(
        &self,
        from: &Reservation,
        kind: Kind,
        ceiling: Ceiling,
    ) -> Option<PageId> {
        let mut state = lock(&self.state);
        if !self.admits(&state, PAGE_SIZE, ceiling) {
            return None;
        }
        let pooled = state.pool.pop();
        let page = pooled.or_else(|| state.free.take(1, 1))?;
        state.unused_pages -= 1;
        state.committed[kind] += PAGE_SIZE;
        self.note_peak(&mut state);
        state.hungry = state.committed[kind] >= PREFAULT_FROM && state.pool.len() < BATCH as usize;
        let populate = pooled.is_none() && state.committed[kind] > POPULATE_FROM;
        drop(state);
        if self.protect {
            from.set_accessible(page.range(), true);
        } else if populate {
            from.populate(page.range());
        }
        from.memory().page(page).reset(Some(kind), 0);
        Some(page)
    }

    /// Zeroed pages for a large object of `size` words.
    pub(crate) fn acquire_large(
        &self,
        from: &Reservation,
        size: u32,
        ceiling: usize,
    ) -> Option<Offset> {
        let (count, committed) = (size.div_ceil(PAGE_WORDS), large_footprint(size));
        if !self.make_room(from, committed, ceiling) {
            return None;
        }
        let take = || {
            let mut state = lock(&self.state);
            let enough = state.unused_pages >= count + self.spare_pages;
            let first = enough.then(|| state.free.take(count, 1))??;
            state.unused_pages -= count;
            state.committed[Kind::Large] += committed;
            self.note_peak(&mut state);
            Some(first)
        };
        // Pooled pages may be what breaks up the address space.
        let first = take().or_else(|| {
            while self.shrink_pool(from, 0) {}
            take()
        })?;
        if self.protect {
            from.set_accessible(first.start()..first.start() + count * PAGE_WORDS, true);
        }
        from.memory().page(first).reset(Some(Kind::Large), size);
        Some(first.start())
    }

    /// Counts `bytes` of off-heap memory, if they fit.
    pub(crate) fn charge(&self, from: &Reservation, bytes: usize, ceiling: usize) -> bool {
        let fits = self.make_room(from, bytes, ceiling);
        if fits {
            self.charged.fetch_add(bytes, Relaxed);
            self.note_peak(&mut lock(&self.state));
        }
        fits
    }

    /// Takes back an empty page, or all the pages of a dead large object.
    pub(crate) fn release(&self, to: &Reservation, id: PageId, kind: Kind) {
        let page = to.memory().page(id);
        let (count, committed) = match kind {
            Kind::Large => (page.occupied().div_ceil(PAGE_WORDS), large_footprint(page.occupied())),
            _ => (1, PAGE_SIZE),
        };
        page.reset(None, 0);
        let pooled = kind != Kind::Large && !self.protect;
        if !pooled {
            let range = id.start()..id.start() + count * PAGE_WORDS;
            to.discard(range.clone());
            if self.protect {
                to.set_accessible(range, false);
            }
        }
        let mut state = lock(&self.state);
        state.committed[kind] -= committed;
        state.unused_pages += count;
        if pooled { state.pool.push(id) } else { state.free.put(id.0, count) }
    }

    /// Whether [`prefault`](Self::prefault) has something to do.
    pub(crate) fn is_hungry(&self) -> bool {
        lock(&self.state).hungry
    }

    /// Adds a huge page to the pool if it is running low and the heap stays under `ceiling`. That
    /// takes page faults out of scavenges, and misses in the TLB out of everything.
    pub(crate) fn prefault(&self, from: &Reservation, ceiling: usize) {
        let mut state = lock(&self.state);
        let bytes = os::HUGE_PAGE_SIZE + state.pool.len() * PAGE_SIZE;
        let wanted = mem::take(&mut state.hungry)
            && !self.protect
            && self.admits(&state, bytes, Ceiling::At(ceiling))
            && state.unused_pages > self.spare_pages + BATCH;
        let Some(first) = wanted.then(|| state.free.take(BATCH, BATCH)).flatten() else { return };
        state.unused_pages -= BATCH;
        state.incoming += os::HUGE_PAGE_SIZE;
        self.note_peak(&mut state);
        drop(state);
        from.populate_huge(first.start()..first.start() + BATCH * PAGE_WORDS);
        let mut state = lock(&self.state);
        state.incoming -= os::HUGE_PAGE_SIZE;
        state.unused_pages += BATCH;
        state.pool.splice(..0, (first.0..first.0 + BATCH).rev().map(PageId));
    }

    /// Gives one pooled page back to the system, unless the pool holds no more than `keep` bytes.
    pub(crate) fn shrink_pool(&self, to: &Reservation, keep: usize) -> bool {
        let mut state = lock(&self.state);
        let excess = state.pool.len() * PAGE_SIZE > keep;
        let Some(page) = state.pool.pop_if(|_| excess) else { return false };
        drop(state);
        to.discard(page.range());
        lock(&self.state).free.put(page.0, 1);
        true
    }

    /// Whether `bytes` more fit under `ceiling`. If so, the pool shrinks until it fits as well.
    pub(crate) fn make_room(&self, from: &Reservation, bytes: usize, ceiling: usize) -> bool {
        let state = lock(&self.state);
        if !self.admits(&state, bytes, Ceiling::At(ceiling)) {
            return false;
        }
        let room = ceiling.saturating_sub(self.footprint_in(&state) + bytes);
        drop(state);
        while self.shrink_pool(from, room) {}
        true
    }

    /// What counts against the limit: pages in use, and charged bytes.
    pub(crate) fn footprint(&self) -> usize {
        self.footprint_in(&lock(&self.state))
    }

    /// How many more bytes of pages there is room for, under `ceiling` and in the reservation.
    pub(crate) fn room_under(&self, ceiling: usize) -> usize {
        let state = lock(&self.state);
        ceiling
            .saturating_sub(self.footprint_in(&state))
            .min(state.unused_pages as usize * PAGE_SIZE)
    }

    pub(crate) fn charged(&self) -> usize {
        self.charged.load(Relaxed)
    }

    /// The counter to which charged bytes are given back.
    pub(crate) fn charge_account(&self) -> Arc<AtomicUsize> {
        self.charged.clone()
    }

    /// Notes what the young generation has committed, for the peak.
    pub(crate) fn set_young(&self, bytes: usize) {
        let mut state = lock(&self.state);
        state.young = bytes;
        self.note_peak(&mut state);
    }

    pub(crate) fn account(&self) -> Account {
        let state = lock(&self.state);
        let State { committed: spaces, peak, peak_charged, .. } = *state;
        Account { spaces, pooled: state.pool.len() * PAGE_SIZE, peak, peak_charged }
    }

    /// The end of the pages that have ever been used.
    pub(crate) fn frontier(&self) -> Offset {
        lock(&self.state).free.frontier().start()
    }

    fn admits(&self, state: &State, bytes: usize, ceiling: Ceiling) -> bool {
        let Ceiling::At(ceiling) = ceiling else { return true };
        self.footprint_in(state).saturating_add(bytes) <= ceiling
            && state.unused_pages > self.spare_pages
    }

    fn footprint_in(&self, state: &State) -> usize {
        state.committed.sum() + state.incoming + self.charged()
    }

    fn note_peak(&self, state: &mut State) {
        let total = self.footprint_in(state) + state.pool.len() * PAGE_SIZE + state.young;
        state.peak = state.peak.max(total);
        state.peak_charged = state.peak_charged.max(self.charged());
    }
}

/// A large object commits only the system's pages that it reaches.
fn large_footprint(size: u32) -> usize {
    bytes(size).next_multiple_of(os::page_size())
}
