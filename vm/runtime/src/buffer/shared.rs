//! Memory that the buffers of several isolates can have in common.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use caroni_heap::Charge;
use memmap2::{MmapOptions, MmapRaw};

use super::waiters::WaiterList;
use crate::*;

/// What the smallest mapping takes.
const MAPPING_OVERHEAD: usize = 4096;
/// One byte is charged for this many reserved, which keeps scripts from using up the address space.
const RESERVED_PER_CHARGED: usize = 512;

/// The specification's Shared Data Block. It can be sent to another thread, and lasts as long as any
/// handle or buffer has it.
#[derive(Clone)]
pub struct SharedMemory(Arc<Region>);

/// All that the memory can grow to is mapped from the start, so it never moves.
struct Region {
    mapping: MmapRaw,
    length: AtomicUsize,
    max: Option<usize>,
    waiters: WaiterList,
}

/// The backing store of one buffer. Its `Foreign` is charged for the length at which the buffer was
/// made; growth is charged to the buffer through which it is asked for.
pub(super) struct Share {
    memory: SharedMemory,
    first_length: usize,
    growth: RefCell<Vec<Charge>>,
}

impl SharedMemory {
    fn reserve(length: usize, max: Option<usize>) -> Option<Self> {
        let mapping = MmapOptions::new().len(max.unwrap_or(length)).no_reserve_swap().map_anon();
        let (mapping, waiters) = (mapping.ok()?.into(), WaiterList::default());
        Some(Self(Arc::new(Region { mapping, length: length.into(), max, waiters })))
    }

    fn len(&self) -> usize {
        self.0.length.load(SeqCst)
    }

    fn address(&self) -> usize {
        self.0.mapping.as_mut_ptr().expose_provenance()
    }

    pub fn bytes(&self) -> Bytes<'_> {
        // SAFETY: the mapping is at least that long, and lasts as long as `self`.
        unsafe { Bytes::new(self.address(), self.len(), true) }
    }

    pub(super) fn waiters(&self) -> &WaiterList {
        &self.0.waiters
    }
}

impl<'h> Raw<'h, JsArrayBuffer> {
    fn share(self) -> Option<&'h Share> {
        self.backing_store()?.get()
    }

    /// Catches up with growth through other buffers.
    #[cold]
    pub(super) fn refresh_length(self) {
        self.share().inspect(|share| self.set_byte_length(share.memory.len()));
    }
}

impl<P: Place> Handle<'_, P, JsArrayBuffer> {
    /// The memory of a `SharedArrayBuffer`.
    pub fn shared_memory(self) -> Option<SharedMemory> {
        self.peek().share().map(|share| share.memory.clone())
    }
}

impl<'s> Cx<'s> {
    /// AllocateSharedArrayBuffer. It is growable if it has a maximum length.
    pub fn new_shared_buffer(
        &mut self,
        prototype: Local<'_, JsObject>,
        length: usize,
        max: Option<usize>,
    ) -> Result<Local<'s, JsArrayBuffer>> {
        self.check_buffer_length(length, max)?;
        let memory = SharedMemory::reserve(length, max);
        let memory = memory.ok_or_else(|| self.buffer_allocation_failed())?;
        self.wrap_shared_memory(prototype, memory)
    }

    /// A new buffer over shared memory, which counts against this isolate's limit too.
    pub fn wrap_shared_memory(
        &mut self,
        prototype: Local<'_, JsObject>,
        memory: SharedMemory,
    ) -> Result<Local<'s, JsArrayBuffer>> {
        let (address, length, max) = (memory.address(), memory.len(), memory.0.max);
        let overhead = MAPPING_OVERHEAD + max.unwrap_or(0) / RESERVED_PER_CHARGED;
        let charge = self.charge_buffer(length + overhead)?;
        let share = Share { memory, first_length: length, growth: RefCell::default() };
        let store = self.new_foreign(share, charge)?;
        let buffer = self.create_with_prototype::<JsArrayBuffer>(Some(prototype))?;
        buffer.set_is_shared(true);
        buffer.set_max_len(max);
        buffer.set_backing_store(store);
        buffer.set_data(address);
        buffer.set_byte_length(length);
        Ok(buffer)
    }

    /// Lengthens a growable shared buffer, unless it is longer already or cannot be so long.
    pub fn grow_shared_buffer(
        &mut self,
        buffer: Local<'_, JsArrayBuffer>,
        length: usize,
    ) -> Result<bool> {
        let share = buffer.backing_store(self).and_then(|store| store.get::<Share>());
        let Some((share, max)) = share.zip(buffer.max_len()).filter(|&(_, max)| length <= max)
        else {
            return Ok(false);
        };
        let grown: usize = share.growth.borrow().iter().map(Charge::bytes).sum();
        let charged = share.first_length + grown;
        if length > charged {
            // Charging ahead keeps the list short however small the steps are.
            let charge =
                self.charge_buffer((charged / 8).clamp(length - charged, max - charged))?;
            share.growth.borrow_mut().push(charge);
        }
        Ok(share.memory.0.length.fetch_max(length, SeqCst) <= length)
    }
}
