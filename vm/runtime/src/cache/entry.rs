//! One entry of a cache: a shape id and a handler in one word, a weak slot and a strong slot.

use caroni_heap::Address;

use crate::*;

/// What an entry does for a receiver that it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Access {
    Empty,
    /// The value is word `index` of the receiver.
    InObject,
    /// The value is slot `index` of the receiver's property array.
    OutOfLine,
    /// The value is word `index` of the table in the weak slot, while the strong slot's cell is valid.
    Table,
    /// As `Table`, for any string. It has no shape.
    StringTable,
    /// There is no such property, while the cell is valid.
    Missing,
    /// Look in the receiver's own table. For a load, the key was once in slot `index` of such a table.
    Dictionary,
    /// For any array. It has no shape.
    ArrayLength,
    /// For any string. It has no shape.
    StringLength,
    FunctionPrototype,
    /// Store to word `index` and take the shape in the weak slot, while the cell is valid.
    AddInObject,
    /// As `AddInObject`, for slot `index` of the property array.
    AddOutOfLine,
    /// The function has the default `Symbol.hasInstance`, while the cell is valid.
    OrdinaryInstanceOf,
    /// The strong slot holds the site's entries.
    Polymorphic,
    Megamorphic,
}

/// An access, whether the value that it finds is an accessor pair, and an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler(u32);

impl Handler {
    pub const INDEX_SHIFT: u32 = 8;
    const ACCESSOR: u32 = 0x80;
    const BEHIND_ELEMENTS: u32 = 0x40;

    /// `None` if the index does not fit.
    pub(crate) fn indexed(access: Access, index: usize) -> Option<Self> {
        u32::try_from(index << Self::INDEX_SHIFT).ok().map(|bits| Self(bits | access as u32))
    }

    pub(crate) const fn of(access: Access) -> Self {
        Self(access as u32)
    }

    pub(crate) const fn for_property(self, details: Details) -> Self {
        if details.is_accessor() { Self(self.0 | Self::ACCESSOR) } else { self }
    }

    pub(crate) fn for_elements(self, kind: ElementsKind) -> Self {
        if kind == ElementsKind::None { self } else { Self(self.0 | Self::BEHIND_ELEMENTS) }
    }

    /// Whether the receiver's property array hangs from its elements, not from its header.
    pub const fn is_behind_elements(self) -> bool {
        self.0 & Self::BEHIND_ELEMENTS != 0
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn access(self) -> Access {
        let code = (self.0 & (Self::BEHIND_ELEMENTS - 1)) as u8;
        // SAFETY: the enum is `repr(u8)` without gaps, and the code is in its range.
        unsafe { std::mem::transmute(code.min(Access::Megamorphic as u8)) }
    }

    /// Whether it does `access` to a data property, with no elements in the way.
    #[inline(always)]
    pub(crate) const fn is_plainly(self, access: Access) -> bool {
        self.0 as u8 == access as u8
    }

    #[inline(always)]
    pub const fn is_accessor(self) -> bool {
        self.0 & Self::ACCESSOR != 0
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 >> Self::INDEX_SHIFT) as usize
    }
}

/// The contents for an entry.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'s> {
    pub(crate) shape: Option<Local<'s, Shape>>,
    pub(crate) handler: Handler,
    pub(crate) weak: Option<Local<'s>>,
    pub(crate) strong: Option<Local<'s>>,
}

impl<'s> Plan<'s> {
    pub(crate) fn new(shape: Option<Local<'s, Shape>>, handler: Handler) -> Self {
        Self { shape, handler, weak: None, strong: None }
    }

    pub(crate) fn guarded_by(self, cell: Local<'s, ValidityCell>) -> Self {
        Self { strong: Some(cell.upcast()), ..self }
    }
}

/// An entry of a `CacheArray`. Those are pinned, so this stays good while its array is reachable.
#[derive(Clone, Copy)]
pub(crate) struct CacheEntry<'a> {
    array: Raw<'a, CacheArray>,
    offset: usize,
}

impl CacheArray {
    pub const ENTRY_SIZE: usize = caroni_heap::Tail::Caches.element_size();
    /// Offsets within an entry. The shape id is the low half of its first word, the handler the high.
    pub const WEAK_OFFSET: usize = 8;
    pub const STRONG_OFFSET: usize = 16;
}

impl<'h> Raw<'h, CacheArray> {
    #[inline(always)]
    pub(crate) fn entry(self, index: usize) -> CacheEntry<'h> {
        assert!(index < self.tail_len(), "a cache index is out of range");
        // SAFETY: just checked.
        unsafe { self.entry_unchecked(index) }
    }

    /// # Safety
    /// The array has that entry.
    #[inline(always)]
    pub(crate) unsafe fn entry_unchecked(self, index: usize) -> CacheEntry<'h> {
        CacheEntry { array: self, offset: CacheArray::TAIL_OFFSET + index * CacheArray::ENTRY_SIZE }
    }

    #[inline(always)]
    pub(crate) fn cache_entries(self) -> impl Iterator<Item = CacheEntry<'h>> + Clone {
        (0..self.tail_len()).map(move |index| self.entry(index))
    }
}

impl<'a> CacheEntry<'a> {
    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        self.array.address().plus(self.offset)
    }

    pub(crate) fn host(self) -> Address {
        self.array.address()
    }

    #[inline(always)]
    pub(crate) fn shape_word(self) -> u64 {
        // SAFETY: `entry` checked the index.
        unsafe { self.address().load_word() }
    }

    #[inline(always)]
    pub(crate) fn shape_id(self) -> u32 {
        self.shape_word() as u32
    }

    /// The handler, or whatever else the site keeps in its place.
    #[inline(always)]
    pub(crate) fn high_bits(self) -> u32 {
        (self.shape_word() >> 32) as u32
    }

    #[inline(always)]
    pub(crate) fn handler(self) -> Handler {
        Handler(self.high_bits())
    }

    pub(crate) fn shape(self) -> Option<Raw<'a, Shape>> {
        let isolate = self.array.isolate;
        // SAFETY: the collector clears the id when the shape dies.
        (self.shape_id() != 0).then(|| unsafe {
            Raw::from_word(isolate, Word::pointer(isolate.heap.decompress(self.shape_id())))
        })
    }

    #[inline(always)]
    pub(crate) fn weak(self) -> Option<Raw<'a>> {
        // SAFETY: an entry has the slot.
        unsafe { self.array.load::<Value>(self.offset + CacheArray::WEAK_OFFSET) }.occupied()
    }

    #[inline(always)]
    pub(crate) fn strong(self) -> Option<Raw<'a>> {
        // SAFETY: an entry has the slot.
        unsafe { self.array.load::<Value>(self.offset + CacheArray::STRONG_OFFSET) }.occupied()
    }

    /// Whether the entry's validity cell, if it has been given one, still holds. Only a call site, a
    /// literal's, a keyed one and one with several entries keep anything else in that slot.
    #[inline(always)]
    pub(crate) fn is_valid(self) -> bool {
        let Some(cell) = self.strong() else { return false };
        debug_assert!(cell.is::<ValidityCell>());
        // SAFETY: see above.
        !unsafe { cell.cast_unchecked::<ValidityCell>() }.is_invalid()
    }

    #[inline(always)]
    pub(super) fn weak_while_valid(self) -> Option<Raw<'a>> {
        if self.is_valid() { self.weak() } else { None }
    }

    #[inline(always)]
    pub(crate) fn applies_to(self, shape: Raw<'_, Shape>) -> bool {
        self.shape_id() == shape.id()
            || match self.handler().access() {
                Access::ArrayLength => shape.instance_kind() == Kind::JsArray,
                Access::StringLength | Access::StringTable => {
                    JsString::includes(shape.instance_kind())
                }
                _ => false,
            }
    }

    /// # Safety
    /// `shape_id` is 0 or that of a live shape.
    #[inline]
    unsafe fn set_shape_word(self, shape_id: u32, high_bits: u32) {
        let word = u64::from(shape_id) | u64::from(high_bits) << 32;
        // SAFETY: it is a shape word, and the caller vouches for the id.
        unsafe { self.array.isolate.heap.store_shape_word(self.host(), self.address(), word) }
    }

    /// Leaves the entry without a shape.
    #[inline]
    pub(super) fn set_high_bits(self, bits: u32) {
        // SAFETY: the id is 0.
        unsafe { self.set_shape_word(0, bits) }
    }

    pub(super) fn set_slots<P: Place>(
        self,
        weak: Option<Handle<'_, P, Value>>,
        strong: Option<Handle<'_, P, Value>>,
    ) {
        let word = |value: Option<Handle<'_, P, Value>>| value.map_or(Word::HOLE, Handle::word);
        // SAFETY: an entry has the slots, and a handle is current.
        unsafe {
            self.array.store(self.offset + CacheArray::WEAK_OFFSET, word(weak));
            self.array.store(self.offset + CacheArray::STRONG_OFFSET, word(strong));
        }
    }

    #[inline(always)]
    pub(super) fn set_call_count(self, count: u32) {
        let slot = self.address().plus(CacheArray::STRONG_OFFSET);
        // SAFETY: an entry has the slot, and a Smi needs no barrier.
        unsafe { slot.store_word(Word::smi(count as i32).bits()) }
    }

    pub(crate) fn fill(self, plan: &Plan<'_>) {
        // SAFETY: the shape is rooted.
        unsafe { self.set_shape_word(plan.shape.map_or(0, |shape| shape.id()), plan.handler.0) };
        self.set_slots(plan.weak, plan.strong);
    }

    pub(super) fn copy_from(self, other: CacheEntry<'_>) {
        // SAFETY: the collector clears an entry's id when the shape dies.
        unsafe { self.set_shape_word(other.shape_id(), other.high_bits()) };
        self.set_slots(other.weak(), other.strong());
    }

    /// Makes an allocation site keep `shape`, beside what the heap has learned of it.
    pub(crate) fn set_literal_shape(self, shape: Local<'_, Shape>) {
        // SAFETY: the shape is rooted.
        unsafe { self.set_shape_word(shape.id(), self.high_bits()) };
        self.set_slots(None, Some(shape.as_value()));
    }
}
