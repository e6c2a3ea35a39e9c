//! Typed references to values: [`Raw`] is direct and [`Local`] goes through a root slot.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr::NonNull;

use caroni_heap::Address;

use crate::*;

/// A value of type `T`. It dereferences to its supertype, and so has that type's methods too.
#[repr(C)]
pub struct Handle<'a, P, T> {
    place: P,
    pub(crate) isolate: &'a Isolate,
    _type: PhantomData<fn() -> T>,
}

/// A direct reference. It borrows the [`Cx`], so it cannot be kept across anything that collects.
pub type Raw<'h, T = Value> = Handle<'h, Word, T>;

/// A rooted reference, which follows its object when that moves, and lasts as long as its scope.
pub type Local<'s, T = Value> = Handle<'s, Root, T>;

/// A slot that the collector updates.
#[derive(Clone, Copy)]
pub struct Root(NonNull<Cell<u64>>);

/// Where a handle keeps its value.
pub trait Place: Copy {
    #[doc(hidden)]
    fn load(self) -> Word;
}

impl Place for Word {
    #[inline(always)]
    fn load(self) -> Word {
        self
    }
}

impl Place for Root {
    #[inline(always)]
    fn load(self) -> Word {
        // SAFETY: a `Root` exists only inside a `Local`, whose lifetime the slot outlasts.
        Word(unsafe { self.0.as_ref() }.get())
    }
}

impl<P: Copy, T> Clone for Handle<'_, P, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: Copy, T> Copy for Handle<'_, P, T> {}

/// Identity. Equal strings and numbers need not be identical.
impl<P: Place, Q: Place, T, U> PartialEq<Handle<'_, Q, U>> for Handle<'_, P, T> {
    #[inline(always)]
    fn eq(&self, other: &Handle<'_, Q, U>) -> bool {
        self.word() == other.word()
    }
}

/// A set of values that a handle can be known to hold.
///
/// # Safety
/// `includes` accepts only kinds that have all the fields that the type's accessors use.
pub unsafe trait Type: 'static {
    fn includes(kind: Kind) -> bool;
}

/// Every `Self` is a `T`.
///
/// # Safety
/// That is true.
pub unsafe trait Extends<T> {}

// SAFETY: trivially.
unsafe impl<T> Extends<T> for T {}

/// Any value.
pub enum Value {}

/// What can be passed where a `T` is wanted: a handle of a subtype or, for a [`Value`], a Rust
/// number, a `bool`, [`Undefined`] or [`Null`].
///
/// # Safety
/// `to_word` gives a current, valid `T`.
pub unsafe trait Is<T>: Copy {
    #[doc(hidden)]
    fn to_word(self) -> Word;

    /// The word, to be rooted or stored in `isolate`.
    #[doc(hidden)]
    #[inline(always)]
    fn word_for(self, _isolate: &Isolate) -> Word {
        self.to_word()
    }
}

// SAFETY: a handle is current while it exists, and `U` is a `T`.
unsafe impl<P: Place, T, U: Extends<T>> Is<T> for Handle<'_, P, U> {
    #[inline(always)]
    fn to_word(self) -> Word {
        self.word()
    }

    #[inline(always)]
    fn word_for(self, isolate: &Isolate) -> Word {
        debug_assert!(std::ptr::eq(self.isolate, isolate), "the handle is of another isolate");
        self.word()
    }
}

#[derive(Clone, Copy)]
pub struct Undefined;

#[derive(Clone, Copy)]
pub struct Null;

macro_rules! immediates {
    ($($type:ty: |$value:pat_param| $word:expr;)*) => {$(
        // SAFETY: the word is no pointer.
        unsafe impl Is<Value> for $type {
            #[inline(always)]
            fn to_word(self) -> Word {
                let $value = self;
                $word
            }
        }
    )*};
}

immediates! {
    Undefined: |_| Word::UNDEFINED;
    Null: |_| Word::NULL;
    bool: |value| Word::boolean(value);
    i32: |value| Word::smi(value);
    u32: |value| Word::unsigned(value);
    f64: |value| Word::number(value);
    i64: |value| i32::try_from(value).map_or(Word::double(value as f64), Word::smi);
    u64: |value| i32::try_from(value).map_or(Word::double(value as f64), Word::smi);
    usize: |value| i32::try_from(value).map_or(Word::double(value as f64), Word::smi);
}

impl<'h, T> Raw<'h, T> {
    /// # Safety
    /// `word` is a `T` of `isolate`. Nothing collects while the result is in use, unless its object is
    /// pinned and kept alive.
    #[inline(always)]
    pub(crate) unsafe fn from_word(isolate: &'h Isolate, word: Word) -> Self {
        Self { place: word, isolate, _type: PhantomData }
    }

    /// Any other value, borrowed for as long as this one.
    #[inline(always)]
    pub(crate) fn beside<U>(self, value: impl Is<U>) -> Raw<'h, U> {
        // SAFETY: the value is current, and nothing collects during `'h`.
        unsafe { Raw::from_word(self.isolate, value.word_for(self.isolate)) }
    }

    /// Reads the slot at `offset`.
    ///
    /// # Safety
    /// The object has a slot there, which holds a `U`.
    #[inline(always)]
    pub(crate) unsafe fn load<U>(self, offset: usize) -> Raw<'h, U> {
        // SAFETY: the caller's contract.
        unsafe { Raw::from_word(self.isolate, Word(self.address().plus(offset).load_word())) }
    }
}

impl<'s, T> Local<'s, T> {
    /// # Safety
    /// For all of `'s`, `slot` is a root of `isolate` and holds a `T`.
    #[inline(always)]
    pub(crate) unsafe fn from_slot(isolate: &'s Isolate, slot: NonNull<Cell<u64>>) -> Self {
        Self { place: Root(slot), isolate, _type: PhantomData }
    }

    /// # Safety
    /// The slot is the caller's own, not one that others rely on to stay as it is.
    #[inline(always)]
    pub(crate) unsafe fn overwrite(self, value: impl Is<T>) {
        // SAFETY: the slot outlasts `'s`.
        unsafe { self.place.0.as_ref() }.set(value.word_for(self.isolate).0);
    }
}

impl<'a, P: Place, T> Handle<'a, P, T> {
    #[inline(always)]
    pub(crate) fn word(self) -> Word {
        self.place.load()
    }

    #[inline(always)]
    pub(crate) fn address(self) -> Address {
        self.word().address()
    }

    /// A direct reference, for a method that takes no `Cx` and therefore cannot collect. It must
    /// not outlive that method.
    #[inline(always)]
    pub(crate) fn peek(self) -> Raw<'a, T> {
        Handle { place: self.word(), isolate: self.isolate, _type: PhantomData }
    }

    /// # Safety
    /// The value is a `U`.
    #[inline(always)]
    pub(crate) unsafe fn cast_unchecked<U>(self) -> Handle<'a, P, U> {
        Handle { place: self.place, isolate: self.isolate, _type: PhantomData }
    }

    #[inline(always)]
    pub fn upcast<U>(self) -> Handle<'a, P, U>
    where
        T: Extends<U>,
    {
        // SAFETY: the bound.
        unsafe { self.cast_unchecked() }
    }

    #[inline(always)]
    pub fn as_value(self) -> Handle<'a, P, Value> {
        // SAFETY: everything is a value.
        unsafe { self.cast_unchecked() }
    }

    /// The kind of a heap object.
    #[inline(always)]
    pub fn kind(self) -> Option<Kind> {
        self.peek().as_value().try_shape().map(|shape| shape.instance_kind())
    }

    #[inline(always)]
    pub fn is<U: Type>(self) -> bool {
        self.kind().is_some_and(U::includes)
    }

    #[inline(always)]
    pub fn cast<U: Type>(self) -> Option<Handle<'a, P, U>> {
        // SAFETY: just checked.
        self.is::<U>().then(|| unsafe { self.cast_unchecked() })
    }

    /// Casts a value whose type follows from the engine's own invariants, and panics if it does not.
    #[inline(always)]
    #[track_caller]
    pub fn expect<U: Type>(self) -> Handle<'a, P, U> {
        self.cast().expect("an internal value has the wrong type")
    }

    /// Writes the slot at `offset`, with the barrier.
    ///
    /// # Safety
    /// The object has a slot there, whose type `value` is of.
    #[inline(always)]
    pub(crate) unsafe fn store(self, offset: usize, value: Word) {
        let host = self.address();
        // SAFETY: the caller's contract.
        unsafe { self.isolate.heap.store(host, host.plus(offset), value.0) }
    }
}

impl<'h> Raw<'h> {
    #[inline(always)]
    pub(crate) fn try_shape(self) -> Option<Raw<'h, Shape>> {
        self.word().is_pointer().then(|| {
            // SAFETY: a pointer in a `Raw` is to a live object, and every object has a shape.
            unsafe {
                Raw::from_word(
                    self.isolate,
                    Word::pointer(self.isolate.heap.shape_of(self.address())),
                )
            }
        })
    }

    /// `None` for the hole and a cleared weak slot, which only this crate ever holds.
    #[inline(always)]
    pub(crate) fn occupied(self) -> Option<Self> {
        (!self.word().is_vacant()).then_some(self)
    }

    #[inline(always)]
    pub(crate) fn or_undefined(self) -> Self {
        self.occupied().unwrap_or(self.beside(Undefined))
    }
}

impl<P: Place> Handle<'_, P, Value> {
    #[inline(always)]
    pub fn is_undefined(self) -> bool {
        self.word() == Word::UNDEFINED
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.word() == Word::NULL
    }

    #[inline(always)]
    pub fn is_nullish(self) -> bool {
        self.word().is_nullish()
    }

    #[inline(always)]
    pub(crate) fn is_hole(self) -> bool {
        self.word() == Word::HOLE
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.word().is_number()
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.word().0 & !1 == Word::FALSE.0).then_some(self.word() == Word::TRUE)
    }

    #[inline(always)]
    pub fn as_number(self) -> Option<f64> {
        self.word().as_number()
    }

    /// The value of a Smi. An integer can be held as a double too, so this suits only fast paths
    /// and values that the engine stored itself.
    #[inline(always)]
    pub fn as_smi(self) -> Option<i32> {
        self.word().as_smi()
    }

    /// IsCallable
    #[inline]
    pub fn is_callable(self) -> bool {
        self.peek().try_shape().is_some_and(|shape| shape.has(ShapeFlags::CALLABLE))
    }

    /// IsConstructor
    #[inline]
    pub fn is_constructor(self) -> bool {
        self.peek().try_shape().is_some_and(|shape| shape.has(ShapeFlags::CONSTRUCTOR))
    }
}
