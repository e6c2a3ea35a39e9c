//! Stores, and the write barrier. None of these collects.

use super::Heap;
use crate::protocol::publication;
use crate::{Address, Header};

impl Heap {
    /// Stores `value` in any slot of `host`, with the barrier.
    ///
    /// # Safety
    /// `slot` is a slot of the object `host`, and `value` is an object or no reference.
    #[inline(always)]
    pub unsafe fn store(&self, host: Address, slot: Address, value: u64) {
        // SAFETY: the caller's contract, and the barrier follows the store.
        unsafe {
            slot.store_word(value);
            if self.fast.needs_barrier(host, value) {
                self.record_store(host, slot, value);
            }
        }
    }

    /// The barrier's slow path, after a store that passed the filter.
    ///
    /// # Safety
    /// `host` is an old object, and the object `value` has just been stored in its slot `slot`. If
    /// `slot` is `host` itself, `value` has just become its storage.
    #[inline(never)]
    pub unsafe fn record_store(&self, host: Address, slot: Address, value: u64) {
        let target = self.compress(Address::from_word(value));
        self.collector.borrow_mut().record_store(self.compress(host), self.compress(slot), target);
    }

    /// The barrier for `count` consecutive slots of `host`, after they were written.
    ///
    /// # Safety
    /// The slots are within the object `host`, and each holds an object or no reference.
    #[inline]
    pub unsafe fn record_range(&self, host: Address, first_slot: Address, count: usize) {
        if !self.is_young(host) {
            let first = self.compress(first_slot);
            self.collector
                .borrow_mut()
                .record_range(self.compress(host), first..first + count as u32);
        }
    }

    /// Lets the VM fill `objects` without the barrier, until the next safepoint. Any objects of an
    /// earlier call are complete.
    ///
    /// # Safety
    /// They are objects, and have only strong slots.
    pub unsafe fn defer_barrier(&self, objects: impl IntoIterator<Item = Address>) {
        let mut collector = self.collector.borrow_mut();
        collector.record_deferred();
        let old = objects.into_iter().filter(|&object| !self.is_young(object));
        collector.deferred.extend(old.map(|object| self.compress(object)));
    }

    /// The barrier's slow path, after a store of the shape id that passed the filter.
    ///
    /// # Safety
    /// `shape` is a shape.
    #[inline(never)]
    pub unsafe fn record_shape(&self, shape: Address) {
        self.collector.borrow_mut().record_shape(self.compress(shape));
    }

    /// Changes the shape of `host`.
    ///
    /// # Safety
    /// `host` is an object, and `shape` is a shape with the same layout as its present one.
    #[inline(always)]
    pub unsafe fn set_shape(&self, host: Address, shape: Address) {
        // SAFETY: the caller's contract, and the barrier follows the store.
        unsafe {
            change_header(host, |header| header.with_shape(self.compress(shape)));
            if self.fast.needs_barrier(host, shape.to_word()) {
                self.record_shape(shape);
            }
        }
    }

    /// Changes the out-of-line storage of `host`, and drops a hash held in place.
    ///
    /// # Safety
    /// `host` is an object whose layout has storage, and `store` is an object.
    #[inline(always)]
    pub unsafe fn set_storage(&self, host: Address, store: Option<Address>) {
        // SAFETY: the caller's contract, and the barrier follows the store.
        unsafe {
            change_header(host, |header| {
                header.with_storage(store.map_or(0, |store| self.compress(store)))
            });
            if let Some(store) =
                store.filter(|store| self.fast.needs_barrier(host, store.to_word()))
            {
                self.record_store(host, host, store.to_word());
            }
        }
    }

    /// Puts `hash` in place of the out-of-line storage of `host`.
    ///
    /// # Safety
    /// `host` is an object whose layout has storage.
    #[inline]
    pub unsafe fn set_hash_in_place(&self, host: Address, hash: u32) {
        // SAFETY: the caller's contract; a hash is no reference.
        unsafe { change_header(host, |header| header.with_hash(hash)) }
    }

    /// Stores the shape word of a [`Tail::Caches`](crate::Tail::Caches) element.
    ///
    /// # Safety
    /// `slot` is a shape word of the object `host`, and the low half of `word` is a shape's id or 0.
    #[inline]
    pub unsafe fn store_shape_word(&self, host: Address, slot: Address, word: u64) {
        // SAFETY: the caller's contract, and the barrier follows the store.
        unsafe { slot.store_word(word) };
        if self.fast.needs_barrier(host, self.decompress(word as u32).to_word()) {
            self.collector.borrow_mut().record_shape_word(self.compress(slot));
        }
    }
}

/// # Safety
/// `host` is an object, and `change` keeps its size and layout.
#[inline(always)]
unsafe fn change_header(host: Address, change: impl FnOnce(Header) -> Header) {
    // SAFETY: word 0 of an object is its header, which only the mutator writes outside a pause.
    unsafe { publication::store(host.cell(), change(host.header()).to_bits()) }
}
