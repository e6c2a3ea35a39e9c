//! The first word of every object.
//!
//! ```text
//!  63                32 31                    2   1               0
//! | aux                | shape offset / 32     | hash in place | forwarded |
//! ```
//!
//! A forwarded header is instead the object's new address with bit 0 set. Only a collection sees one.

/// An object's header: its shape and 32 bits whose meaning the shape's [`Layout`](crate::Layout) gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Header(u64);

impl Header {
    /// Set, during a collection, in the header of an object that has moved.
    pub const FORWARDED: u64 = 1;
    /// Set when `aux` holds the object's identity hash in place of a storage offset.
    pub const HASH_IN_PLACE: u64 = 2;
    /// Selects the shape id from the low half of a header.
    pub const SHAPE_ID_MASK: u32 = !3;
    /// The position of `aux`.
    pub const AUX_SHIFT: u32 = 32;

    /// A header with no flags. A shape's id is its offset in the reservation, in words.
    #[inline(always)]
    pub const fn new(shape_id: u32, aux: u32) -> Self {
        Self(shape_id as u64 | (aux as u64) << Self::AUX_SHIFT)
    }

    /// Wraps a header word.
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The header word.
    #[inline(always)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The shape's id. The shape is at `base + id * 8`.
    #[inline(always)]
    pub const fn shape_id(self) -> u32 {
        self.0 as u32 & Self::SHAPE_ID_MASK
    }

    /// The length, storage offset, hash or raw bits that the object keeps in its header.
    #[inline(always)]
    pub const fn aux(self) -> u32 {
        (self.0 >> Self::AUX_SHIFT) as u32
    }

    /// Whether `aux` is an identity hash.
    #[inline(always)]
    pub const fn has_hash_in_place(self) -> bool {
        self.0 & Self::HASH_IN_PLACE != 0
    }

    /// The same header with another shape.
    #[inline(always)]
    pub const fn with_shape(self, shape_id: u32) -> Self {
        Self(self.0 & !(Self::SHAPE_ID_MASK as u64) | shape_id as u64)
    }

    /// The same header with the storage at `offset` words into the reservation, or none if 0.
    #[inline(always)]
    pub const fn with_storage(self, offset: u32) -> Self {
        Self::new(self.shape_id(), offset)
    }

    /// The same header with `hash` in place of the storage.
    #[inline(always)]
    pub const fn with_hash(self, hash: u32) -> Self {
        Self(Self::new(self.shape_id(), hash).0 | Self::HASH_IN_PLACE)
    }

    /// The storage's offset in words, or 0, for an object whose layout has storage.
    #[inline(always)]
    pub const fn storage(self) -> u32 {
        if self.has_hash_in_place() { 0 } else { self.aux() }
    }
}
