//! The heap's interface.
//!
//! The contracts of its unsafe functions share these terms:
//!
//! - An *object* or *shape* is the present address of one of this heap's, which is not known to be
//!   dead. An address goes stale at any call that *may collect*, unless its object is pinned, large
//!   or a shape, and is kept alive.
//! - At a *safepoint*, `roots` and the heap's handles hold every reference that will be used again,
//!   every object has its header, and every store to an old object has passed the barrier.

mod allocate;
mod barrier;
mod charge;
mod fast_paths;
mod limit;
mod profile;

use std::cell::{Cell, RefCell};
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

pub use allocate::{MAX_INLINE_SIZE, OLD_BUFFER_SIZE, OutOfMemory, Space};
pub use charge::Charge;
pub use fast_paths::FastPaths;

use crate::address::WORD;
use crate::collector::{Collector, Mutator};
use crate::memory::{bytes, words};
use crate::roots::RootSet;
use crate::{Address, Cause, Config, GcEvent, HandleStack, Layout, Persistents, Roots, Statistics};

/// How much to collect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// The young generation.
    Scavenge,
    /// Everything that is unreachable now.
    Full,
    /// As `Full`, and then compact every page and give all free memory back.
    Compact,
}

/// A garbage-collected heap with one mutator.
pub struct Heap {
    fast: FastPaths,
    /// The size of the reservation.
    size: usize,
    handles: HandleStack,
    persistents: Persistents,
    collector: RefCell<Collector>,
    buffers: Arc<AtomicUsize>,
}

impl Heap {
    /// Reserves address space for a heap.
    pub fn new(config: Config) -> io::Result<Self> {
        let fast = FastPaths::unset();
        let collector = Collector::new(config, &fast)?;
        Ok(Self {
            fast,
            size: bytes(collector.shared.old.memory().end()),
            handles: HandleStack::new()?,
            persistents: Persistents::default(),
            collector: RefCell::new(collector),
            buffers: Arc::default(),
        })
    }

    /// The words that inline allocation and the barrier's filter read.
    ///
    /// # Safety
    /// The caller changes only `top` and `old_top`, as an allocation does.
    #[inline(always)]
    pub unsafe fn fast_paths(&self) -> &FastPaths {
        &self.fast
    }

    /// The stack of scoped handles.
    ///
    /// # Safety
    /// Whatever the caller puts in a slot is an object or no reference.
    #[inline(always)]
    pub unsafe fn handles(&self) -> &HandleStack {
        &self.handles
    }

    /// The table of handles that last until they are released.
    ///
    /// # Safety
    /// As for [`handles`](Self::handles).
    pub unsafe fn persistents(&self) -> &Persistents {
        &self.persistents
    }

    /// Whether `word` is a reference.
    #[inline(always)]
    pub fn contains(&self, word: u64) -> bool {
        self.fast.distance(word) < self.size
    }

    /// Whether `object` is in the young generation.
    #[inline(always)]
    pub fn is_young(&self, object: Address) -> bool {
        self.fast.distance(object.to_word()) < self.fast.nursery_limit.get()
    }

    /// The offset of `object` in words: the id of a shape, or the `aux` that refers to a store.
    #[inline(always)]
    pub fn compress(&self, object: Address) -> u32 {
        words(self.fast.distance(object.to_word()))
    }

    /// The inverse of [`compress`](Self::compress).
    #[inline(always)]
    pub fn decompress(&self, offset: u32) -> Address {
        Address::new(self.fast.base.get() + bytes(offset))
    }

    /// The shape of `object`.
    ///
    /// # Safety
    /// `object` is an object.
    #[inline(always)]
    pub unsafe fn shape_of(&self, object: Address) -> Address {
        // SAFETY: the caller's contract.
        self.decompress(unsafe { object.header() }.shape_id())
    }

    /// The layout of `object`.
    ///
    /// # Safety
    /// `object` is an object.
    #[inline(always)]
    pub unsafe fn layout_of(&self, object: Address) -> Layout {
        // SAFETY: an object keeps its shape alive.
        unsafe { layout_in(self.shape_of(object)) }
    }

    /// The size of `object` in bytes.
    ///
    /// # Safety
    /// `object` is an object.
    #[inline(always)]
    pub unsafe fn size_of(&self, object: Address) -> usize {
        // SAFETY: the caller's contract.
        unsafe { self.layout_of(object).size(object.header().aux()) }
    }

    /// Collects now.
    ///
    /// # Safety
    /// The VM is at a safepoint.
    pub unsafe fn collect(&self, collection: Collection, cause: Cause, roots: &dyn Roots) {
        self.collector.borrow_mut().collect(&self.mutator(roots), collection, cause);
    }

    /// Starts a full collection that goes on beside the program, unless one is marking. May collect.
    ///
    /// # Safety
    /// The VM is at a safepoint.
    pub unsafe fn start_marking(&self, cause: Cause, roots: &dyn Roots) {
        self.collector.borrow_mut().start_marking(&self.mutator(roots), cause);
    }

    /// Whether a full collection is marking.
    pub fn is_marking(&self) -> bool {
        self.collector.borrow().is_marking()
    }

    /// Does whatever collection work is due. May collect.
    ///
    /// # Safety
    /// The VM is at a safepoint.
    pub unsafe fn poll(&self, roots: &dyn Roots) {
        self.collector.borrow_mut().advance(&self.mutator(roots), 0);
    }

    /// How long an idle event loop may sleep before it calls [`poll`](Self::poll), if not for ever.
    pub fn poll_deadline(&self) -> Option<Duration> {
        self.collector.borrow().poll_deadline()
    }

    /// The number of full collections that have finished.
    pub fn full_collections(&self) -> u64 {
        self.collector.borrow().full_collections
    }

    /// The present sizes.
    pub fn statistics(&self) -> Statistics {
        self.collector.borrow().statistics(&self.fast)
    }

    /// Calls `listener` after every pause, as well as any set before. It must not call into the heap.
    pub fn set_event_listener(&self, listener: Box<dyn FnMut(&GcEvent) + Send>) {
        self.collector.borrow_mut().listeners.push(listener);
    }

    fn mutator<'a>(&'a self, vm: &'a dyn Roots) -> Mutator<'a> {
        let (handles, persistents) = (&self.handles, &self.persistents);
        Mutator {
            fast: &self.fast,
            roots: RootSet { vm, handles, persistents, pending_shape: Cell::new(0) },
        }
    }
}

/// The layout that `shape` gives its objects.
///
/// # Safety
/// `shape` is a shape.
#[inline(always)]
unsafe fn layout_in(shape: Address) -> Layout {
    // SAFETY: the word after a shape's header is its layout.
    Layout::from_bits(unsafe { shape.plus(WORD).load_word() })
}
