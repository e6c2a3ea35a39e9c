//! The elements of a typed array, and what can be done to many of them at once.

use std::ops::Range;

use crate::*;

/// Elements of one type, which are read and written as their bits. An index out of range panics.
#[derive(Clone, Copy)]
pub struct TypedSlice<'h> {
    pub(super) bytes: Bytes<'h>,
    pub(super) element_type: ElementType,
}

impl<'h> TypedSlice<'h> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.bytes.len() >> self.element_type.shift()
    }

    pub fn is_empty(self) -> bool {
        self.bytes.is_empty()
    }

    pub fn bytes(self) -> Bytes<'h> {
        self.bytes
    }

    /// The part of a range that exists.
    pub fn clamp(self, range: Range<usize>) -> Self {
        let offset = |index: usize| index.min(self.len()) << self.element_type.shift();
        Self { bytes: self.bytes.slice(offset(range.start)..offset(range.end)), ..self }
    }

    #[inline(always)]
    pub fn load(self, index: usize) -> u64 {
        self.bytes.load(self.element_type, index)
    }

    #[inline(always)]
    pub(super) fn try_load(self, index: usize) -> Option<u64> {
        if index < self.len() { Some(self.load(index)) } else { None }
    }

    #[inline(always)]
    pub fn store(self, index: usize, bits: u64) {
        self.bytes.store(self.element_type, index, bits)
    }

    /// Replaces an element with what `change` gives for it, if anything, in one sequentially
    /// consistent step. Returns the old bits.
    pub fn update(self, index: usize, change: impl Fn(u64) -> Option<u64>) -> u64 {
        self.bytes.update(self.element_type, index, change)
    }

    /// The elements as Numbers.
    pub fn numbers(self) -> impl DoubleEndedIterator<Item = f64> {
        (0..self.len()).map(move |index| self.element_type.decode(self.load(index)))
    }

    pub fn fill(self, bits: u64) {
        self.bytes.fill(self.element_type, bits);
    }

    pub fn reverse(self) {
        for (lower, upper) in (0..self.len() / 2).zip((0..self.len()).rev()) {
            let first = self.load(lower);
            self.store(lower, self.load(upper));
            self.store(upper, first);
        }
    }

    /// Copies from the start of `source` as many elements as both have. Both hold Numbers or both
    /// BigInts, and they overlap only if their types are the same.
    pub fn copy_from(self, source: TypedSlice<'_>) {
        let count = self.len().min(source.len());
        let (target, source) = (self.clamp(0..count), source.clamp(0..count));
        if self.element_type == source.element_type || self.element_type.is_bigint() {
            return target.bytes.copy_from(source.bytes);
        }
        for (index, number) in source.numbers().enumerate() {
            target.store(index, self.element_type.encode(number));
        }
    }

    /// Sorts unshared elements numerically, with -0 before 0 and NaN last. They are turned into keys
    /// that have that order as unsigned integers, and back.
    pub fn sort(self) {
        use ElementType::*;
        let (element_type, mask) = (self.element_type, self.element_type.mask());
        let sign = mask ^ mask >> 1;
        match element_type {
            Uint8 | Uint8Clamped | Uint16 | Uint32 | BigUint64 => self.bytes.sort(element_type),
            Int8 | Int16 | Int32 | BigInt64 => self.sort_as(|bits| bits ^ sign, |key| key ^ sign),
            Float16 | Float32 | Float64 => self.sort_as(
                |bits| {
                    let is_negative = bits & sign != 0 && !element_type.decode(bits).is_nan();
                    if is_negative { !bits } else { bits | sign }
                },
                |key| if key & sign == 0 { !key } else { key ^ sign },
            ),
        }
    }

    fn sort_as(self, to_key: impl Fn(u64) -> u64, from_key: impl Fn(u64) -> u64) {
        (0..self.len()).for_each(|index| self.store(index, to_key(self.load(index))));
        self.bytes.sort(self.element_type);
        (0..self.len()).for_each(|index| self.store(index, from_key(self.load(index))));
    }
}
