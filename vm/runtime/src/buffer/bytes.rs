//! Bounds-checked access to a buffer's memory.
//!
//! Other threads may use shared memory at any time, so every access to it is atomic. Those that
//! JavaScript leaves unordered are relaxed, which makes them plain loads and stores on every
//! supported processor.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use crate::*;

/// Part of a buffer, which can be read and written as a slice of cells can.
#[derive(Clone, Copy)]
pub struct Bytes<'h> {
    start: NonNull<u8>,
    len: usize,
    is_shared: bool,
    _borrow: PhantomData<&'h [AtomicU8]>,
}

/// Evaluates `$body` with `$cell` as the atomic integer that holds an element.
macro_rules! with_cell {
    ($bytes:ident, $type:ident, $index:ident, |$cell:ident| $body:expr) => {
        with_cell!($bytes, $type, $index, $cell, $body, 0 AtomicU8 1 AtomicU16 2 AtomicU32 _ AtomicU64)
    };
    ($bytes:ident, $type:ident, $index:ident, $cell:ident, $body:expr, $($shift:tt $atomic:ident)*) => {
        match $type.shift() {$(
            $shift => {
                // SAFETY: the pointer is checked, and other threads use the memory only atomically.
                // Accesses of different sizes can race, which Rust leaves undefined and processors define.
                let $cell = unsafe { $atomic::from_ptr($bytes.pointer_to($index)) };
                #[allow(clippy::useless_conversion, reason = "only the widest needs none")]
                $body
            }
        )*}
    };
}

impl Bytes<'_> {
    /// # Safety
    /// The memory is initialised, and stays allocated for the result's lifetime. Unless `is_shared`,
    /// no other thread uses it. If `len` is 0, `address` may be too.
    #[inline(always)]
    pub(super) unsafe fn new(address: usize, len: usize, is_shared: bool) -> Self {
        let start = NonNull::new(std::ptr::with_exposed_provenance_mut(address));
        let start = start.unwrap_or(NonNull::<u64>::dangling().cast());
        Self { start, len, is_shared, _borrow: PhantomData }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// A part, unless the range is out of bounds.
    #[inline(always)]
    pub fn get(self, range: Range<usize>) -> Option<Self> {
        (range.start <= range.end && range.end <= self.len).then(|| Self {
            // SAFETY: the offset is within the memory.
            start: unsafe { self.start.add(range.start) },
            len: range.end - range.start,
            ..self
        })
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        self.get(range).expect("a range of bytes is out of bounds")
    }

    pub fn overlaps(self, other: Bytes<'_>) -> bool {
        let (first, second) = (self.start.addr().get(), other.start.addr().get());
        first < second + other.len && second < first + self.len
    }

    /// Copies all the bytes to `target`, which is as long.
    #[inline]
    pub fn read(self, target: &mut [u8]) {
        let (len, start) = (target.len(), NonNull::from(target).cast());
        Bytes { start, len, is_shared: false, _borrow: PhantomData }.copy_from(self);
    }

    /// Replaces all the bytes with `source`, which is as long.
    #[inline]
    pub fn write(self, source: &[u8]) {
        assert_eq!(self.len, source.len(), "the lengths of a copy differ");
        if self.is_shared {
            (0..)
                .zip(source)
                .for_each(|(at, &byte)| self.store(ElementType::Uint8, at, byte.into()));
        } else {
            // SAFETY: the lengths agree, and no `&[u8]` ever points into a buffer.
            unsafe { self.start.as_ptr().copy_from_nonoverlapping(source.as_ptr(), self.len) }
        }
    }

    /// Replaces all the bytes with `source`, which is as long and may overlap them.
    #[inline]
    pub fn copy_from(self, source: Bytes<'_>) {
        assert_eq!(self.len, source.len, "the lengths of a copy differ");
        if self.is_shared || source.is_shared {
            self.copy_atomically(source);
        } else {
            // SAFETY: the lengths agree, and only this thread uses either.
            unsafe { self.start.copy_from(source.start, self.len) }
        }
    }

    /// Moves the widest units that the alignment allows, so that no element tears.
    fn copy_atomically(self, source: Bytes<'_>) {
        use ElementType::*;
        let alignment = self.start.addr().get() | source.start.addr().get() | self.len | 8;
        let unit = [Uint8, Uint16, Uint32, BigUint64][alignment.trailing_zeros() as usize];
        let copy = |index| self.store(unit, index, source.load(unit, index));
        let indexes = 0..self.len >> unit.shift();
        if self.start < source.start {
            indexes.for_each(copy)
        } else {
            indexes.rev().for_each(copy)
        }
    }

    #[inline(always)]
    fn pointer_to<T>(self, index: usize) -> *mut T {
        let first = self.start.cast::<T>();
        assert!(
            index < self.len / size_of::<T>() && first.is_aligned(),
            "there is no such element"
        );
        first.as_ptr().wrapping_add(index)
    }

    #[inline(always)]
    pub(super) fn load(self, element_type: ElementType, index: usize) -> u64 {
        with_cell!(self, element_type, index, |cell| cell.load(Relaxed).into())
    }

    #[inline(always)]
    pub(super) fn store(self, element_type: ElementType, index: usize, bits: u64) {
        with_cell!(self, element_type, index, |cell| cell.store(bits as _, Relaxed))
    }

    /// Replaces an element with what `change` gives for it, if anything, in one sequentially
    /// consistent step. Returns the old bits.
    pub(super) fn update(
        self,
        element_type: ElementType,
        index: usize,
        change: impl Fn(u64) -> Option<u64>,
    ) -> u64 {
        with_cell!(self, element_type, index, |cell| cell
            .fetch_update(SeqCst, SeqCst, |old| change(old.into()).map(|new| new as _))
            .unwrap_or_else(|unchanged| unchanged)
            .into())
    }

    /// Gives every element these bits.
    pub(super) fn fill(self, element_type: ElementType, bits: u64) {
        match element_type.shift() {
            _ if self.is_shared => (0..self.len >> element_type.shift())
                .for_each(|index| self.store(element_type, index, bits)),
            0 => self.with_integers(|all| all.fill(bits as u8)),
            1 => self.with_integers(|all| all.fill(bits as u16)),
            2 => self.with_integers(|all| all.fill(bits as u32)),
            _ => self.with_integers(|all| all.fill(bits)),
        }
    }

    /// Sorts unshared elements by their bits.
    pub(super) fn sort(self, element_type: ElementType) {
        match element_type.shift() {
            0 => self.with_integers(<[u8]>::sort_unstable),
            1 => self.with_integers(<[u16]>::sort_unstable),
            2 => self.with_integers(<[u32]>::sort_unstable),
            _ => self.with_integers(<[u64]>::sort_unstable),
        }
    }

    /// Lends unshared memory to `body`, which does not reach it in any other way, as a slice of
    /// unsigned integers.
    fn with_integers<T: Into<u64>>(self, body: impl FnOnce(&mut [T])) {
        let first = self.start.cast::<T>();
        assert!(!self.is_shared && first.is_aligned(), "the memory cannot be lent");
        // SAFETY: nothing else uses the memory meanwhile, and any bits are a valid integer.
        body(unsafe { std::slice::from_raw_parts_mut(first.as_ptr(), self.len / size_of::<T>()) })
    }
}
