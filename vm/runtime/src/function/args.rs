//! What a function was called with.

use std::ptr::NonNull;

use caroni_bytecode::Register;

use crate::*;

/// The arguments, receiver and callee of a running function. They are roots already.
#[derive(Clone, Copy)]
pub struct Args<'s> {
    isolate: &'s Isolate,
    frame: Frame,
    first: *const Word,
    count: usize,
}

impl<'s> Args<'s> {
    /// # Safety
    /// `frame` is on the stack for all of `'s`.
    #[inline(always)]
    pub(crate) unsafe fn of_frame(isolate: &'s Isolate, frame: Frame) -> Self {
        // SAFETY: the caller's contract.
        unsafe { Self::new(isolate, frame, (*frame.0).arguments, (*frame.0).argument_count) }
    }

    /// # Safety
    /// For all of `'s`, `frame` is on the stack, and so are `count` unchanging values at `first`.
    #[inline(always)]
    pub(crate) unsafe fn new(
        isolate: &'s Isolate,
        frame: Frame,
        first: *const Word,
        count: u32,
    ) -> Self {
        Self { isolate, frame, first, count: count as usize }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.count == 0
    }

    /// An argument, unless fewer were passed.
    #[inline(always)]
    pub fn try_get(self, index: usize) -> Option<Local<'s>> {
        // SAFETY: the contract of `new`.
        (index < self.count).then(|| unsafe {
            Local::from_slot(
                self.isolate,
                NonNull::new_unchecked(self.first.add(index).cast_mut().cast()),
            )
        })
    }

    /// An argument, or `undefined`.
    #[inline(always)]
    pub fn get(self, index: usize) -> Local<'s> {
        self.try_get(index).unwrap_or(self.isolate.undefined())
    }

    /// The first `N` arguments, padded with `undefined`.
    #[inline(always)]
    pub fn take<const N: usize>(self) -> [Local<'s>; N] {
        std::array::from_fn(|index| self.get(index))
    }

    /// The same call without its first `count` arguments.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        let skipped = count.min(self.count);
        Self { first: self.first.wrapping_add(skipped), count: self.count - skipped, ..self }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Local<'s>> + ExactSizeIterator + Clone {
        (0..self.count).map(move |index| self.get(index))
    }

    /// The receiver as it was passed; `undefined` in a construction.
    #[inline(always)]
    pub fn this(self) -> Local<'s> {
        // SAFETY: every frame has the register, and it always holds a value.
        unsafe { self.frame.local(self.isolate, Register::THIS) }
    }

    #[inline(always)]
    pub fn callee(self) -> Local<'s, JsObject> {
        // SAFETY: a function's frame has it there, and never writes the register.
        unsafe { self.frame.local(self.isolate, Register::CALLEE) }
    }

    /// `None` unless the function is being constructed.
    #[inline(always)]
    pub fn new_target(self) -> Option<Local<'s, JsObject>> {
        // SAFETY: every frame has the register, and never writes it.
        unsafe { self.frame.local::<Value>(self.isolate, Register::NEW_TARGET) }.cast()
    }

    /// What [`Cx::new_closure`] gave the callee.
    #[inline]
    pub fn data(self, cx: &Cx<'s>) -> Local<'s> {
        self.callee().expect::<JsFunction>().context(cx)
    }
}
