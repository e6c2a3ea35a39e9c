//! The heap's interface, over a bump allocator that reclaims nothing.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{fmt, io};

use crate::os::Mapping;
use crate::*;

/// The largest object that the VM may allocate by bumping [`FastPaths::top`].
pub const MAX_INLINE_SIZE: usize = 4096;
/// The bit of an allocation site's cell that advises [`Space::Old`]. The other bits are the heap's.
pub const PRETENURE: u32 = 1 << 31;

/// An allocation did not fit under the limit, even after collecting everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

impl fmt::Display for OutOfMemory {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("reached the heap limit")
    }
}

impl std::error::Error for OutOfMemory {}

/// Where to allocate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// The young generation if the object fits there, or else the old.
    Young,
    /// The old generation.
    Old,
    /// The old generation, never to move.
    Pinned,
    /// The space of shapes, which never move.
    Shape,
}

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

/// The words that inline allocation and the barrier's filter read, in Rust and in compiled code.
#[repr(C)]
pub struct FastPaths {
    /// The next free byte of the young allocation buffer.
    pub top: Cell<usize>,
    /// The end of that buffer.
    pub limit: Cell<usize>,
    /// The start of the reservation. It never changes.
    pub base: Cell<usize>,
    /// A stored value interests the barrier if its offset from `base` is below this.
    pub barrier_limit: Cell<usize>,
    /// An object is young if its offset from `base` is below this. It never changes.
    pub nursery_limit: Cell<usize>,
}

/// Off-heap bytes that count against the limit until this is dropped.
#[derive(Debug)]
pub struct Charge(usize, Arc<AtomicUsize>);

impl Charge {
    /// The number of bytes charged.
    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.1.fetch_sub(self.0, Relaxed);
    }
}

/// A dense numbering of the objects in address order, valid until the next allocation.
pub struct ObjectIndex(Vec<Address>);

impl ObjectIndex {
    /// The number of objects.
    pub fn len(&self) -> usize {
        self.0.len()
    }
    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
    /// The number of the object at `object`, if one is there.
    pub fn index_of(&self, object: Address) -> Option<usize> {
        self.0.binary_search(&object).ok()
    }
    /// The objects in order.
    pub fn iter(&self) -> impl Iterator<Item = Address> + '_ {
        self.0.iter().copied()
    }
}

type Listener = Box<dyn FnMut(&GcEvent) + Send>;

/// A garbage-collected heap with one mutator.
pub struct Heap {
    fast: FastPaths,
    handles: HandleStack,
    persistents: Persistents,
    limit: usize,
    charged: Arc<AtomicUsize>,
    objects: RefCell<Vec<Address>>,
    traces: RefCell<HashMap<Address, u32>>,
    resources: RefCell<Vec<Box<dyn Send>>>,
    listener: RefCell<Option<Listener>>,
    next: Cell<usize>,
    _memory: Mapping,
}

#[allow(clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]
impl Heap {
    /// Reserves address space for a heap.
    pub fn new(config: Config) -> io::Result<Self> {
        let memory = Mapping::reserve(config.max_old_space + 8192)?;
        let base = memory.start().get();
        let zero = || Cell::new(0);
        Ok(Self {
            fast: FastPaths {
                top: zero(),
                limit: zero(),
                base: Cell::new(base),
                barrier_limit: zero(),
                nursery_limit: zero(),
            },
            handles: HandleStack::new()?,
            persistents: Persistents::default(),
            limit: config.max_old_space,
            charged: Arc::default(),
            objects: RefCell::default(),
            traces: RefCell::default(),
            resources: RefCell::default(),
            listener: RefCell::default(),
            next: Cell::new(4096),
            _memory: memory,
        })
    }
    /// The words that inline allocation and the barrier's filter read.
    pub fn fast_paths(&self) -> &FastPaths {
        &self.fast
    }
    /// The stack of scoped handles.
    pub fn handles(&self) -> &HandleStack {
        &self.handles
    }
    /// Roots `value` until the handle is released.
    pub fn persistent(&self, value: u64) -> Persistent {
        self.persistents.insert(value)
    }
    /// The table through which persistent handles are read, written and released.
    pub fn persistents(&self) -> &Persistents {
        &self.persistents
    }
    /// Whether `word` is a reference.
    pub fn contains(&self, word: u64) -> bool {
        (word as usize).wrapping_sub(self.fast.base.get()) < self.limit + 4096
    }
    /// Whether `object` is in the young generation.
    pub fn is_young(&self, object: Address) -> bool {
        object.get() - self.fast.base.get() < self.fast.nursery_limit.get()
    }
    /// The offset of `object` in words: the id of a shape, or the `aux` that refers to a store.
    pub fn compress(&self, object: Address) -> u32 {
        ((object.get() - self.fast.base.get()) / 8) as u32
    }
    /// The inverse of [`compress`](Self::compress).
    pub fn decompress(&self, offset: u32) -> Address {
        Address::new(self.fast.base.get() + offset as usize * 8)
    }
    /// The shape of `object`.
    pub unsafe fn shape_of(&self, object: Address) -> Address {
        self.decompress(unsafe { object.header() }.shape_id())
    }
    /// The layout of `object`.
    pub unsafe fn layout_of(&self, object: Address) -> Layout {
        Layout::from_bits(unsafe { self.shape_of(object).plus(8).load_word() })
    }
    /// The size of `object` in bytes.
    pub unsafe fn size_of(&self, object: Address) -> usize {
        unsafe { self.layout_of(object).size(object.header().aux()) }
    }

    fn bump(&self, size: usize, align: usize) -> Option<Address> {
        let start = self.next.get().next_multiple_of(align);
        (start + size + self.charged.load(Relaxed) <= self.limit).then(|| {
            self.next.set(start + size);
            let object = Address::new(self.fast.base.get() + start);
            self.objects.borrow_mut().push(object);
            object
        })
    }
    /// Allocates a shape that is its own shape.
    pub fn allocate_meta_shape(&self, layout: Layout) -> Result<Address, OutOfMemory> {
        assert!(layout.is_valid());
        let shape = self.bump(SHAPE_SIZE, SHAPE_SIZE).ok_or(OutOfMemory)?;
        unsafe {
            shape.store_word(Header::new(self.compress(shape), 0).to_bits());
            shape.plus(8).store_word(layout.to_bits());
        }
        Ok(shape)
    }
    /// Allocates a shape whose objects have `layout`. May collect.
    pub unsafe fn allocate_shape(
        &self,
        meta_shape: Address,
        layout: Layout,
        roots: &dyn Roots,
    ) -> Result<Address, OutOfMemory> {
        let shape = unsafe { self.allocate(meta_shape, 0, Space::Shape, roots) }?;
        unsafe { shape.plus(8).store_word(layout.to_bits()) };
        Ok(shape)
    }
    /// Allocates an object, zeroed but for its header. May collect. For a layout with storage `aux` is 0.
    pub unsafe fn allocate(
        &self,
        shape: Address,
        aux: u32,
        space: Space,
        _roots: &dyn Roots,
    ) -> Result<Address, OutOfMemory> {
        unsafe { self.try_allocate(shape, aux, space) }.ok_or(OutOfMemory)
    }
    /// As [`allocate`](Self::allocate), but never collects.
    pub unsafe fn try_allocate(&self, shape: Address, aux: u32, space: Space) -> Option<Address> {
        let size = Layout::from_bits(unsafe { shape.plus(8).load_word() }).size(aux);
        let object = self.bump(size, if space == Space::Shape { SHAPE_SIZE } else { 8 })?;
        unsafe { object.store_word(Header::new(self.compress(shape), aux).to_bits()) };
        Some(object)
    }
    /// Stores `value` in any slot of `host`, with the barrier.
    pub unsafe fn store(&self, _host: Address, slot: Address, value: u64) {
        unsafe { slot.store_word(value) }
    }
    /// The barrier's slow path, after a store that passed the filter.
    pub unsafe fn record_store(&self, _host: Address, _slot: Address, _value: u64) {}
    /// The barrier for `count` consecutive slots of `host`, after they were written.
    pub unsafe fn record_range(&self, _host: Address, _first_slot: Address, _count: usize) {}
    /// The barrier's slow path, after a store of the shape id that passed the filter.
    pub unsafe fn record_shape(&self, _shape: Address) {}
    /// Changes the shape of `host`.
    pub unsafe fn set_shape(&self, host: Address, shape: Address) {
        unsafe { host.store_word(host.header().with_shape(self.compress(shape)).to_bits()) }
    }
    /// Changes the out-of-line storage of `host`, and drops a hash held in place.
    pub unsafe fn set_storage(&self, host: Address, store: Option<Address>) {
        unsafe {
            host.store_word(
                host.header().with_storage(store.map_or(0, |store| self.compress(store))).to_bits(),
            )
        }
    }
    /// Puts `hash` in place of the out-of-line storage of `host`.
    pub unsafe fn set_hash_in_place(&self, host: Address, hash: u32) {
        unsafe { host.store_word(host.header().with_hash(hash).to_bits()) }
    }
    /// Stores the shape word of a [`Tail::Caches`] element.
    pub unsafe fn store_shape_word(&self, _host: Address, slot: Address, word: u64) {
        unsafe { slot.store_word(word) }
    }
    /// Counts `bytes` of off-heap memory against the limit. May collect.
    pub unsafe fn charge(&self, bytes: usize, _roots: &dyn Roots) -> Result<Charge, OutOfMemory> {
        self.try_charge(bytes).ok_or(OutOfMemory)
    }
    /// As [`charge`](Self::charge), but never collects.
    pub fn try_charge(&self, bytes: usize) -> Option<Charge> {
        (bytes <= self.limit - self.next.get() - self.charged.load(Relaxed)).then(|| {
            self.charged.fetch_add(bytes, Relaxed);
            Charge(bytes, self.charged.clone())
        })
    }
    /// Keeps `resource` until `owner` dies or the heap is dropped.
    pub unsafe fn attach(&self, _owner: Address, resource: Box<dyn Send>) {
        self.resources.borrow_mut().push(resource)
    }
    /// Collects now.
    pub unsafe fn collect(&self, _collection: Collection, _cause: Cause, _roots: &dyn Roots) {}
    /// Does whatever collection work is due.
    pub unsafe fn poll(&self, _roots: &dyn Roots) {}
    /// How long an idle event loop may sleep before it calls [`poll`](Self::poll), if not for ever.
    pub fn poll_deadline(&self) -> Option<std::time::Duration> {
        None
    }
    /// The number of full collections that have finished.
    pub fn full_collections(&self) -> u64 {
        0
    }
    /// The present sizes.
    pub fn statistics(&self) -> Statistics {
        Statistics { used: self.next.get(), limit: self.limit, ..Statistics::default() }
    }
    /// Calls `listener` after every pause. It must not call into the heap.
    pub fn set_event_listener(&self, listener: Box<dyn FnMut(&GcEvent) + Send>) {
        self.listener.replace(Some(listener));
    }
    /// Shows every live object to `visitor`, in address order, right after a full collection.
    pub fn for_each_object(&self, visitor: impl FnMut(Address)) {
        self.index_objects().iter().for_each(visitor)
    }
    /// Numbers the live objects, right after a full collection.
    pub fn index_objects(&self) -> ObjectIndex {
        ObjectIndex(self.objects.borrow().clone())
    }
    /// An odd number that names `object` for life.
    pub fn object_id(&self, object: Address) -> u32 {
        self.compress(object) * 2 + 1
    }
    /// Notes the allocation trace of `object`.
    pub fn set_trace_id(&self, object: Address, trace: u32) {
        self.traces.borrow_mut().insert(object, trace);
    }
    /// The allocation trace noted for `object`, or 0.
    pub fn trace_id(&self, object: Address) -> u32 {
        self.traces.borrow().get(&object).copied().unwrap_or(0)
    }
    /// Tells the heap that `object`, just returned by [`allocate`](Self::allocate) in any space, came
    /// from the site whose cell is the high half of the shape word at `site - 4` in the pinned
    /// `site_host`. The heap samples these, and sets or clears [`PRETENURE`] in the cell.
    pub unsafe fn watch_survival(&self, _object: Address, _site: Address, _site_host: Address) {}
}
