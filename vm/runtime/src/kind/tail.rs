//! Bounds-checked access to the variable part of an object.

use crate::*;

/// A kind with a tail, whose length is in the header and never changes.
pub trait HasTail: Concrete {
    const TAIL_OFFSET: usize = Self::LAYOUT.tail_offset();
}

/// A kind whose tail is made of slots. An ephemeron is two: the key, then the value.
///
/// # Safety
/// The tail is `SLOTS_PER_ELEMENT` slots for each unit of its length.
pub unsafe trait HasSlots: HasTail {
    const SLOTS_PER_ELEMENT: usize;
}

/// A kind whose tail can be read and written as an array of `u32`.
///
/// # Safety
/// The tail is of bytes, which nothing relies on to stay as they are.
pub unsafe trait HasU32s: HasTail {}

// SAFETY: the arrays that `bytes` borrows from are never written.
unsafe impl HasU32s for ByteArray {}
// SAFETY: its tail is read only through these methods.
unsafe impl HasU32s for HashIndex {}

impl<P: Place, T: HasTail> Handle<'_, P, T> {
    /// The number of elements in the tail.
    #[inline(always)]
    pub fn tail_len(self) -> usize {
        // SAFETY: the handle is to a live object.
        unsafe { self.address().header() }.aux() as usize
    }
}

impl<P: Place, T: HasSlots> Handle<'_, P, T> {
    #[inline(always)]
    pub fn slot_count(self) -> usize {
        self.tail_len() * T::SLOTS_PER_ELEMENT
    }

    /// The offset of the first of `count` slots, which must all exist.
    #[inline(always)]
    fn offset_of_slots(self, first: usize, count: usize) -> usize {
        let total = self.slot_count();
        assert!(count <= total && first <= total - count, "a slot index is out of range");
        T::TAIL_OFFSET + first * 8
    }

    #[inline(always)]
    pub fn set_at(self, index: usize, value: impl Is<Value>) {
        // SAFETY: the offset is checked.
        unsafe { self.store(self.offset_of_slots(index, 1), value.to_word()) }
    }

    #[inline(always)]
    pub fn clear_at(self, index: usize) {
        // SAFETY: the offset is checked.
        unsafe { self.store(self.offset_of_slots(index, 1), Word::HOLE) }
    }

    /// Copies `count` slots to `to`, from `from` in `source`, which may be this object.
    pub fn copy_slots<Q: Place, U: HasSlots>(
        self,
        to: usize,
        source: Handle<'_, Q, U>,
        from: usize,
        count: usize,
    ) {
        let target = self.address().plus(self.offset_of_slots(to, count));
        let source = source.address().plus(source.offset_of_slots(from, count));
        // SAFETY: both ranges are checked, and the barrier follows. The marker may be reading the
        // target, so each word is moved atomically.
        unsafe {
            let copy = |index: usize| {
                target.plus(index * 8).store_word(source.plus(index * 8).load_word())
            };
            if target < source {
                (0..count).for_each(copy)
            } else {
                (0..count).rev().for_each(copy)
            }
            if !self.isolate.heap.is_young(self.address()) {
                self.isolate.heap.record_range(self.address(), target, count);
            }
        }
    }
}

impl<'h, T: HasSlots> Raw<'h, T> {
    /// The contents of a slot, which may be vacant.
    #[inline(always)]
    pub(crate) fn slot(self, index: usize) -> Raw<'h> {
        // SAFETY: the offset is checked.
        unsafe { self.load(self.offset_of_slots(index, 1)) }
    }

    /// The value in a slot, unless it is empty or its weak target has died.
    #[inline(always)]
    pub fn try_at(self, index: usize) -> Option<Raw<'h>> {
        self.slot(index).occupied()
    }

    /// The value in a slot, or `undefined` where [`try_at`](Self::try_at) gives none.
    #[inline(always)]
    pub fn at(self, index: usize) -> Raw<'h> {
        self.slot(index).or_undefined()
    }

    /// Whether the collector has cleared a weak slot, as opposed to its never having been set.
    #[inline(always)]
    pub fn is_cleared_at(self, index: usize) -> bool {
        self.slot(index).word() == Word::CLEARED
    }
}

impl<T: HasSlots> Local<'_, T> {
    /// The value in a slot, or `undefined` if it is empty.
    #[inline(always)]
    pub fn at<'s>(self, cx: &Cx<'s>, index: usize) -> Local<'s> {
        cx.root(cx.raw(self).at(index))
    }
}

impl<'h> Raw<'h, ByteArray> {
    /// Only for arrays that are never written after they are made.
    pub(crate) fn bytes(self) -> &'h [u8] {
        // SAFETY: the tail is that long, and does not move during `'h`.
        unsafe {
            std::slice::from_raw_parts(
                self.address().plus(ByteArray::TAIL_OFFSET).as_ptr(),
                self.tail_len(),
            )
        }
    }
}

impl<P: Place, T: HasU32s> Handle<'_, P, T> {
    #[inline(always)]
    fn u32_pointer(self, index: usize) -> *mut u32 {
        assert!(index < self.tail_len() / 4, "an index is out of range");
        self.address().plus(T::TAIL_OFFSET + index * 4).as_ptr()
    }

    /// Reads the array as one of `u32`.
    #[inline(always)]
    pub fn u32_at(self, index: usize) -> u32 {
        // SAFETY: the pointer is checked and aligned.
        unsafe { self.u32_pointer(index).read() }
    }

    #[inline(always)]
    pub fn set_u32_at(self, index: usize, value: u32) {
        // SAFETY: the pointer is checked and aligned.
        unsafe { self.u32_pointer(index).write(value) }
    }
}
