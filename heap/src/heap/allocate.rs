//! Allocation.

use std::fmt;

use super::{Heap, layout_in};
use crate::address::WORD;
use crate::memory::Offset;
use crate::protocol::publication;
use crate::{Address, Header, Layout, Roots, SHAPE_SIZE};

/// The largest object that the VM may allocate by bumping [`FastPaths::top`](crate::FastPaths::top).
pub const MAX_INLINE_SIZE: usize = 4096;
/// The most bytes that [the old buffer](Heap::renew_old_buffer) holds.
pub const OLD_BUFFER_SIZE: usize = 8 << 10;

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
    /// The young generation if the object is at most 32 KB, or else the old.
    Young,
    /// The old generation.
    Old,
    /// The old generation, never to move.
    Pinned,
    /// The space of shapes, which never move.
    Shape,
}

impl Heap {
    /// Allocates a shape that is its own shape. Never collects.
    pub fn allocate_meta_shape(&self, layout: Layout) -> Result<Address, OutOfMemory> {
        assert!(
            layout.is_valid() && layout.size(0) == SHAPE_SIZE && layout.raw_byte_count() >= WORD
        );
        let mut collector = self.collector.borrow_mut();
        let shape =
            collector.try_allocate(&self.fast, SHAPE_SIZE, Space::Shape).ok_or(OutOfMemory)?;
        let memory = collector.shared.old.memory();
        memory.store(shape, Header::new(shape, 0).to_bits());
        memory.store(shape + 1, layout.to_bits());
        publication::publish();
        Ok(self.decompress(shape))
    }

    /// Allocates a shape whose objects have `layout`. May collect.
    ///
    /// # Safety
    /// The VM is at a safepoint, and `meta_shape` is a shape with the layout of shapes.
    pub unsafe fn allocate_shape(
        &self,
        meta_shape: Address,
        layout: Layout,
        roots: &dyn Roots,
    ) -> Result<Address, OutOfMemory> {
        assert!(layout.is_valid());
        // SAFETY: the caller's contract.
        let shape = unsafe { self.allocate(meta_shape, 0, Space::Shape, roots) }?;
        // SAFETY: the word after a shape's header is raw.
        unsafe { shape.plus(WORD).store_word(layout.to_bits()) };
        publication::publish();
        Ok(shape)
    }

    /// Allocates an object, zeroed but for its header. May collect, and keeps `shape` alive if it does.
    ///
    /// # Safety
    /// The VM is at a safepoint, and `shape` is a shape. For a layout with storage `aux` is 0. Only
    /// shapes go to [`Space::Shape`].
    #[inline]
    pub unsafe fn allocate(
        &self,
        shape: Address,
        aux: u32,
        space: Space,
        roots: &dyn Roots,
    ) -> Result<Address, OutOfMemory> {
        // SAFETY: the caller's contract.
        unsafe { self.bump(shape, aux, space) }
            .or_else(|(header, size)| self.allocate_slowly(header, size, space, roots))
    }

    /// As [`allocate`](Self::allocate), but never collects, and so fails whenever the young
    /// generation is full.
    ///
    /// # Safety
    /// As for `allocate`, except that the VM need not be at a safepoint.
    #[inline]
    pub unsafe fn try_allocate(&self, shape: Address, aux: u32, space: Space) -> Option<Address> {
        // SAFETY: the caller's contract.
        let (header, size) = match unsafe { self.bump(shape, aux, space) } {
            Ok(object) => return Some(object),
            Err(request) => request,
        };
        let object = self.collector.borrow_mut().try_allocate(&self.fast, size, space)?;
        Some(self.initialize(object, header))
    }

    /// Tells the heap that `object`, just returned by [`allocate`](Self::allocate) in any space, came
    /// from the site whose cell is the high half of the shape word at `site - 4` in the pinned
    /// `site_host`. The heap samples these, and sets or clears [`PRETENURE`](crate::PRETENURE) in the cell.
    ///
    /// # Safety
    /// `object` and `site_host` are objects, and `site` is as described.
    #[inline]
    pub unsafe fn watch_survival(&self, object: Address, site: Address, site_host: Address) {
        debug_assert!(!self.is_young(site_host) && site_host < site && site.get() % WORD == 4);
        let collector = &mut *self.collector.borrow_mut();
        let memory = collector.shared.old.memory();
        collector.pretenuring.watch(memory, self.compress(object), self.compress(site));
    }

    /// If all of `group` are old, gives the VM a buffer in which to allocate more of their like by
    /// bumping [`FastPaths::old_top`](crate::FastPaths::old_top). It may fill those without the barrier
    /// until the next safepoint, as for [`defer_barrier`](Self::defer_barrier). The buffer may be empty.
    ///
    /// # Safety
    /// The VM is at a safepoint. `group` are objects, and `site` is as for
    /// [`watch_survival`](Self::watch_survival). What goes into the buffer has only strong slots.
    pub unsafe fn renew_old_buffer(&self, group: impl IntoIterator<Item = Address>, site: Address) {
        let collector = &mut *self.collector.borrow_mut();
        let memory = collector.shared.old.memory();
        let size =
            |object| (!self.is_young(object)).then(|| memory.object(self.compress(object)).size());
        if let Some(words @ 1..) = group.into_iter().map(size).sum() {
            collector.renew_old_buffer(&self.fast, self.compress(site), words);
        }
    }

    /// Takes the old buffer away. No object in it is being filled without the barrier.
    pub fn close_old_buffer(&self) {
        self.collector.borrow_mut().close_old_buffer(&self.fast);
    }

    /// Allocates in the young buffer, or else gives the header and size for a slow path.
    ///
    /// # Safety
    /// As for [`try_allocate`](Self::try_allocate).
    #[inline(always)]
    unsafe fn bump(
        &self,
        shape: Address,
        aux: u32,
        space: Space,
    ) -> Result<Address, (Header, usize)> {
        // SAFETY: the caller's contract.
        let size = unsafe { layout_in(shape) }.size(aux);
        let header = Header::new(self.compress(shape), aux);
        // SAFETY: the size is the shape's.
        let bumped = (space == Space::Young).then(|| unsafe { self.fast.bump(header, size) });
        bumped.flatten().ok_or((header, size))
    }

    #[inline(never)]
    fn allocate_slowly(
        &self,
        header: Header,
        size: usize,
        space: Space,
        roots: &dyn Roots,
    ) -> Result<Address, OutOfMemory> {
        debug_assert!(space != Space::Shape || size == SHAPE_SIZE);
        let mut collector = self.collector.borrow_mut();
        let object = match collector.allocate_on_credit(&self.fast, size, space) {
            Some(object) => object,
            None => {
                let mutator = self.mutator(roots);
                mutator.roots.pending_shape.set(self.decompress(header.shape_id()).to_word());
                collector.allocate(&mutator, size, space)?
            }
        };
        drop(collector);
        Ok(self.initialize(object, header))
    }

    /// Makes an object of the zeroed room at `object`.
    #[inline]
    fn initialize(&self, object: Offset, header: Header) -> Address {
        let (object, shape) = (self.decompress(object), self.decompress(header.shape_id()));
        // SAFETY: the room is this object's, and the barrier follows. A black object is never
        // scanned, so nothing else would keep its shape alive.
        unsafe {
            object.store_word(header.to_bits());
            if self.fast.needs_barrier(object, shape.to_word()) {
                self.record_shape(shape);
            }
        }
        publication::publish();
        object
    }
}
