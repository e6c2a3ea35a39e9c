//! The one description of an object kind, from which its size and its references follow.

use crate::address::WORD;

/// The size and alignment of a shape.
pub const SHAPE_SIZE: usize = 64;

/// The variable part of an object. Its length is the header's `aux`, and never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Tail {
    /// Raw bytes.
    Bytes = 1,
    /// Raw 16-bit units.
    Halfwords,
    /// Raw 64-bit words.
    Words,
    /// Strong slots.
    Strong,
    /// Weak slots. Those of an object above 64 KB may be cleared some pauses later than other weak
    /// references to the same target, and until then reading one revives it.
    Weak,
    /// Pairs of key and value. The value is kept alive only by its key. A key that is no reference
    /// never dies, so its value is strong. Dead pairs may be cleared as late as a large weak tail.
    Ephemerons,
    /// Triples of a shape word, a weak slot and a strong slot. The low half of a shape word is a
    /// weakly held shape id or 0, the high half is raw, and all of it is zeroed if the shape dies.
    Caches,
}

impl Tail {
    /// The size of one element in bytes.
    pub const fn element_size(self) -> usize {
        match self {
            Self::Bytes => 1,
            Self::Halfwords => 2,
            Self::Words | Self::Strong | Self::Weak => WORD,
            Self::Ephemerons => 2 * WORD,
            Self::Caches => 3 * WORD,
        }
    }
}

/// The arrangement `[header][raw bytes][strong slots][weak slots][tail × length]`, packed in the
/// word that follows each shape's header.
///
/// ```
/// use caroni_heap::{Layout, Tail};
///
/// const STRING: Layout = Layout::new().raw_bytes(4).tail(Tail::Bytes);
/// assert_eq!(STRING.size(5), 24);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Layout(u64);

/// A bit field of a layout.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    width: u32,
}

impl Field {
    const fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }
}

// The first two fields repeat what the others imply, so that sizing takes no branch.
const TAIL_OFFSET: Field = Field { shift: 0, width: 16 };
const ELEMENT_SIZE: Field = Field { shift: 16, width: 8 };
const TAIL: Field = Field { shift: 24, width: 3 };
const STORAGE: Field = Field { shift: 27, width: 1 };
const WEAK_WORDS: Field = Field { shift: 32, width: 8 };
const RAW_BYTES: Field = Field { shift: 40, width: 12 };
const STRONG_WORDS: Field = Field { shift: 52, width: 12 };

impl Layout {
    /// A bare header, whose `aux` is raw.
    pub const fn new() -> Self {
        Self(0).with(TAIL_OFFSET, WORD)
    }

    /// Sets the number of raw bytes, up to 4,095. It must be a multiple of 8 if any slot follows.
    pub const fn raw_bytes(self, count: usize) -> Self {
        self.with(RAW_BYTES, count)
    }

    /// Sets the number of strong slots, up to 4,095.
    pub const fn strong_words(self, count: usize) -> Self {
        self.with(STRONG_WORDS, count)
    }

    /// Sets the number of weak slots, up to 255.
    pub const fn weak_words(self, count: usize) -> Self {
        self.with(WEAK_WORDS, count)
    }

    /// Adds a tail, which makes `aux` its length.
    pub const fn tail(self, tail: Tail) -> Self {
        self.with(TAIL, tail as usize).with(ELEMENT_SIZE, tail.element_size())
    }

    /// Makes `aux` a strong reference to out-of-line storage, unless it is 0 or a hash.
    pub const fn with_storage(self) -> Self {
        self.with(STORAGE, 1)
    }

    /// Unpacks a word made by [`to_bits`](Self::to_bits).
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The packed word.
    #[inline(always)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The number of raw bytes after the header.
    #[inline(always)]
    pub const fn raw_byte_count(self) -> usize {
        self.get(RAW_BYTES)
    }

    /// The number of strong slots before the tail.
    #[inline(always)]
    pub const fn strong_count(self) -> usize {
        self.get(STRONG_WORDS)
    }

    /// The number of weak slots before the tail.
    #[inline(always)]
    pub const fn weak_count(self) -> usize {
        self.get(WEAK_WORDS)
    }

    /// The kind of tail, if there is one.
    #[inline(always)]
    pub const fn tail_kind(self) -> Option<Tail> {
        match self.get(TAIL) {
            1 => Some(Tail::Bytes),
            2 => Some(Tail::Halfwords),
            3 => Some(Tail::Words),
            4 => Some(Tail::Strong),
            5 => Some(Tail::Weak),
            6 => Some(Tail::Ephemerons),
            7 => Some(Tail::Caches),
            _ => None,
        }
    }

    /// Whether `aux` can refer to out-of-line storage.
    #[inline(always)]
    pub const fn has_storage(self) -> bool {
        self.get(STORAGE) != 0
    }

    /// The offset of the first strong slot from the start of the object.
    #[inline(always)]
    pub const fn strong_offset(self) -> usize {
        WORD + self.raw_byte_count()
    }

    /// The offset of the first weak slot from the start of the object.
    #[inline(always)]
    pub const fn weak_offset(self) -> usize {
        self.strong_offset() + self.strong_count() * WORD
    }

    /// The offset of the tail from the start of the object.
    #[inline(always)]
    pub const fn tail_offset(self) -> usize {
        self.get(TAIL_OFFSET)
    }

    /// The size in bytes, a multiple of 8, of an object whose header holds `aux`.
    #[inline(always)]
    pub const fn size(self, aux: u32) -> usize {
        (self.tail_offset() + aux as usize * self.get(ELEMENT_SIZE) + WORD - 1) & !(WORD - 1)
    }

    /// Whether any slot or shape word follows the raw bytes.
    #[inline(always)]
    pub(crate) const fn has_slots(self) -> bool {
        self.0 & (STRONG_WORDS.mask() | WEAK_WORDS.mask()) != 0 || self.has_slot_tail()
    }

    /// Whether there is a tail that is not raw.
    #[inline(always)]
    pub(crate) const fn has_slot_tail(self) -> bool {
        self.get(TAIL) >= Tail::Strong as usize
    }

    #[inline(always)]
    pub(crate) const fn has_caches(self) -> bool {
        self.get(TAIL) == Tail::Caches as usize
    }

    /// Whether every slot is aligned and `aux` has one meaning.
    pub(crate) const fn is_valid(self) -> bool {
        (!self.has_slots() || self.raw_byte_count().is_multiple_of(WORD))
            && !(self.has_storage() && self.tail_kind().is_some())
    }

    #[inline(always)]
    const fn get(self, field: Field) -> usize {
        (self.0 >> field.shift) as usize & ((1 << field.width) - 1)
    }

    const fn with(self, field: Field, value: usize) -> Self {
        let changed = self.put(field, value);
        changed.put(TAIL_OFFSET, changed.weak_offset() + changed.weak_count() * WORD)
    }

    const fn put(self, field: Field, value: usize) -> Self {
        assert!(value >> field.width == 0, "a layout's field is out of range");
        Self(self.0 & !field.mask() | (value as u64) << field.shift)
    }
}

impl Default for Layout {
    fn default() -> Self {
        Self::new()
    }
}
