//! What the fields of a heap object can hold.

use caroni_heap::Address;

use crate::*;

/// Plain data that the collector copies and does not look at.
///
/// # Safety
/// All-zero bytes are a valid `Self`, and its alignment is at most 8.
pub unsafe trait RawField: Copy {
    /// # Safety
    /// `field` is a field of this type.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn read(field: Address) -> Self {
        // SAFETY: the caller's contract. Only the mutator touches raw fields outside a pause.
        unsafe { field.as_ptr::<Self>().read() }
    }

    /// # Safety
    /// `field` is a field of this type.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn write(self, field: Address) {
        // SAFETY: as for `read`.
        unsafe { field.as_ptr::<Self>().write(self) }
    }
}

macro_rules! raw_fields {
    ($($type:ty),*) => {$(
        // SAFETY: a number, `false`, `None`, no flags, or the first variant of a `repr(u8)` enum.
        unsafe impl RawField for $type {}
    )*};
}

raw_fields!(bool, u8, u16, u32, i32, u64, usize, f64);
raw_fields!(Kind, ElementsKind, ShapeFlags, Tier, CoroutineState, caroni_bytecode::FunctionKind);
raw_fields!(ElementType);
raw_fields!(ModuleStatus, caroni_bytecode::ResumeMode);
raw_fields!(Option<Entry>, Option<&'static Native>);

/// The declared type of a slot: `T` if it is always set before it is read, `Option<T>` if it can be
/// empty, or [`Value`], which reads as `undefined` when empty.
pub trait Field: 'static {
    type Target;
    type Handle<'a, P: 'a>;

    /// # Safety
    /// `slot` is vacant or a `Target`.
    #[doc(hidden)]
    unsafe fn wrap(slot: Raw<'_>) -> Self::Handle<'_, Word>;

    #[doc(hidden)]
    fn root<'s>(cx: &Cx<'s>, raw: Self::Handle<'_, Word>) -> Self::Handle<'s, Root>;
}

impl<T: Type> Field for T {
    type Target = T;
    type Handle<'a, P: 'a> = Handle<'a, P, T>;

    #[inline(always)]
    unsafe fn wrap(slot: Raw<'_>) -> Raw<'_, T> {
        assert!(slot.word().0 > Word::CLEARED.0, "a field was read before it was set");
        // SAFETY: the caller's contract.
        unsafe { slot.cast_unchecked() }
    }

    #[inline(always)]
    fn root<'s>(cx: &Cx<'s>, raw: Raw<'_, T>) -> Local<'s, T> {
        cx.root(raw)
    }
}

impl Field for Value {
    type Target = Self;
    type Handle<'a, P: 'a> = Handle<'a, P, Self>;

    #[inline(always)]
    unsafe fn wrap(slot: Raw<'_>) -> Raw<'_> {
        slot.or_undefined()
    }

    #[inline(always)]
    fn root<'s>(cx: &Cx<'s>, raw: Raw<'_>) -> Local<'s> {
        cx.root(raw)
    }
}

impl<T: 'static> Field for Option<T> {
    type Target = T;
    type Handle<'a, P: 'a> = Option<Handle<'a, P, T>>;

    #[inline(always)]
    unsafe fn wrap(slot: Raw<'_>) -> Option<Raw<'_, T>> {
        // SAFETY: the caller's contract.
        slot.occupied().map(|slot| unsafe { slot.cast_unchecked() })
    }

    #[inline(always)]
    fn root<'s>(cx: &Cx<'s>, raw: Option<Raw<'_, T>>) -> Option<Local<'s, T>> {
        raw.map(|raw| cx.root(raw))
    }
}
