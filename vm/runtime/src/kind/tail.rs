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
/// The tail is of bytes, which nothing borrows.
pub unsafe trait HasU32s: HasTail {}

// SAFETY: its tail is read only through these methods.
unsafe impl HasU32s for U32Array {}
// SAFETY: as above.
unsafe impl HasU32s for HashIndex {}

/// Gives a kind whose tail has `$count` slots an element the methods to reach them.
macro_rules! slots {
    ($vis:vis $name:ident, $count:literal) => {
        impl $crate::HasTail for $name {}
        // SAFETY: each element of such a tail is that many slots.
        unsafe impl $crate::HasSlots for $name {
            const SLOTS_PER_ELEMENT: usize = $count;
        }

        impl<P: $crate::Place> $crate::Handle<'_, P, $name> {
            #[inline(always)]
            $vis fn set_at(self, index: usize, value: impl $crate::Is<$crate::Value>) {
                self.set_slot(index, value.word_for(self.isolate));
            }

            #[inline(always)]
            $vis fn clear_at(self, index: usize) {
                self.set_slot(index, $crate::Word::HOLE);
            }

            /// Copies `count` slots to `to`, from `from` in `source`, which may be this object.
            #[inline]
            $vis fn copy_slots<Q: $crate::Place>(
                self,
                to: usize,
                source: $crate::Handle<'_, Q, $name>,
                from: usize,
                count: usize,
            ) {
                self.copy_slots_of(to, source, from, count);
            }
        }

        impl<'h> $crate::Raw<'h, $name> {
            /// The value in a slot, unless it is empty or its weak target has died.
            #[inline(always)]
            $vis fn try_at(self, index: usize) -> Option<$crate::Raw<'h>> {
                self.slot(index).occupied()
            }

            /// The value in a slot, or `undefined` where [`try_at`](Self::try_at) gives none.
            #[inline(always)]
            $vis fn at(self, index: usize) -> $crate::Raw<'h> {
                self.slot(index).or_undefined()
            }
        }

        impl $crate::Local<'_, $name> {
            /// The value in a slot, or `undefined` if it is empty.
            #[inline(always)]
            $vis fn at<'s>(self, cx: &$crate::Cx<'s>, index: usize) -> $crate::Local<'s> {
                cx.root(cx.raw(self).at(index))
            }
        }
    };
}

pub(super) use slots;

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
    pub(super) fn set_slot(self, index: usize, value: Word) {
        // SAFETY: the offset is checked, and `slots!` passes a value or the hole.
        unsafe { self.store(self.offset_of_slots(index, 1), value) }
    }

    /// As `copy_slots`, from any kind.
    pub(crate) fn copy_slots_of<Q: Place, U: HasSlots>(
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

    /// Whether the collector has cleared a weak slot, as opposed to its never having been set.
    #[inline(always)]
    pub fn is_cleared_at(self, index: usize) -> bool {
        self.slot(index).word() == Word::CLEARED
    }
}

impl<'h> Raw<'h, ByteArray> {
    pub(crate) fn bytes(self) -> &'h [u8] {
        // SAFETY: the tail is that long, and does not move during `'h`. Its writers, `add_hint`,
        // `become_stand_in` and `fill_with_u32s`, run only while no slice of it is in use.
        unsafe {
            std::slice::from_raw_parts(
                self.address().plus(ByteArray::TAIL_OFFSET).as_ptr(),
                self.tail_len(),
            )
        }
    }

    /// # Safety
    /// No slice of the array is in use.
    pub(crate) unsafe fn fill_with_u32s(self, values: impl Iterator<Item = u32>) {
        let tail: *mut u32 = self.address().plus(ByteArray::TAIL_OFFSET).as_ptr();
        for (index, value) in (0..self.tail_len() / 4).zip(values) {
            // SAFETY: the tail is aligned and that long.
            unsafe { tail.add(index).write(value) }
        }
    }

    /// Reads the array as one of `u32`.
    pub(crate) fn u32_at(self, index: usize) -> u32 {
        u32::from_ne_bytes(self.bytes().as_chunks().0[index])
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
