//! Handle scopes.

use std::marker::PhantomData;

use caroni_heap::HandleMark;

use crate::*;

/// A handle scope, and the right to run the isolate. Whatever may collect takes `&mut Cx`.
///
/// A [`Raw`] is good until the next allocation:
///
/// ```
/// # use caroni_runtime::*;
/// fn length(cx: &mut Cx<'_>, text: Local<'_, JsString>) -> Result<u32> {
///     cx.new_object()?;
///     let raw = cx.raw(text);
///     Ok(raw.len())
/// }
/// ```
///
/// and cannot be kept across one:
///
/// ```compile_fail,E0502
/// # use caroni_runtime::*;
/// fn length(cx: &mut Cx<'_>, text: Local<'_, JsString>) -> Result<u32> {
///     let raw = cx.raw(text);
///     cx.new_object()?;
///     Ok(raw.len())
/// }
/// ```
///
/// A [`Local`] leaves its scope through [`escape`](Self::escape):
///
/// ```
/// # use caroni_runtime::*;
/// fn make<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, JsObject>> {
///     cx.escape(|cx, _| cx.new_object())
/// }
/// ```
///
/// and not by being returned:
///
/// ```compile_fail
/// # use caroni_runtime::*;
/// fn make<'s>(cx: &mut Cx<'s>) -> Result<Local<'s, JsObject>> {
///     cx.scope(|cx, _| cx.new_object())
/// }
/// ```
///
/// or stored outside:
///
/// ```compile_fail,E0521
/// # use caroni_runtime::*;
/// fn make(cx: &mut Cx<'_>) {
///     let mut kept = None;
///     cx.scope(|cx, _| kept = Some(cx.undefined()));
/// }
/// ```
pub struct Cx<'s> {
    pub(crate) isolate: &'s Isolate,
    mark: HandleMark,
    _invariant: PhantomData<fn(&'s ()) -> &'s ()>,
}

/// Tells the body of an inner scope `'i` that the handles of `'s` outlive it.
pub type Outer<'i, 's> = PhantomData<&'i &'s ()>;

/// A root that can be assigned, to carry a value from one turn of a loop to the next.
pub struct Slot<'s, T = Value>(Local<'s, T>);

impl<T> Slot<'_, T> {
    pub fn get<'i>(&self, cx: &Cx<'i>) -> Local<'i, T> {
        cx.root(self.0)
    }

    pub fn set(&self, value: impl Is<T>) {
        // SAFETY: the slot was made for this `Slot`, which shows it to nobody.
        unsafe { self.0.overwrite(value) }
    }
}

impl<'s> Cx<'s> {
    /// # Safety
    /// Until this scope is dropped, no other scope of `isolate` is used, nor any `Raw` but to a pinned
    /// object that is kept alive. No handle made in it is used afterwards.
    #[inline(always)]
    pub(crate) unsafe fn open(isolate: &'s Isolate) -> Self {
        Self { isolate, mark: isolate.handles().mark(), _invariant: PhantomData }
    }

    /// Runs `body` in an inner scope, whose handles are dropped when it ends.
    #[inline(always)]
    pub fn scope<R>(&mut self, body: impl for<'i> FnOnce(&mut Cx<'i>, Outer<'i, 's>) -> R) -> R {
        // SAFETY: `self` is borrowed until the inner scope ends, and `R` cannot name `'i`.
        body(&mut unsafe { Cx::open(self.isolate) }, PhantomData)
    }

    /// As [`scope`](Self::scope), and moves the resulting handle to this scope.
    #[inline(always)]
    pub fn escape<T>(
        &mut self,
        body: impl for<'i> FnOnce(&mut Cx<'i>, Outer<'i, 's>) -> Result<Local<'i, T>>,
    ) -> Result<Local<'s, T>> {
        let word = self.scope(|cx, outer| body(cx, outer).map(Handle::word))?;
        // SAFETY: the word is a `T`, and closing a scope does not collect.
        Ok(unsafe { self.root_word(word) })
    }

    /// # Safety
    /// `word` is a current `T`.
    #[inline(always)]
    pub(crate) unsafe fn root_word<T>(&self, word: Word) -> Local<'s, T> {
        // SAFETY: this is the innermost scope, so the slot lasts until it ends.
        unsafe { Local::from_slot(self.isolate, self.isolate.handles().push(word.0)) }
    }

    /// Whether a handle is of this isolate, as every other method takes for granted.
    pub fn owns<T>(&self, value: Local<'_, T>) -> bool {
        std::ptr::eq(self.isolate, value.isolate)
    }

    /// Roots a value in this scope. Never collects.
    #[inline(always)]
    pub fn root<P: Place, T>(&self, value: Handle<'_, P, T>) -> Local<'s, T> {
        self.hold(value)
    }

    /// Roots a value as the type that is wanted.
    #[inline(always)]
    pub fn hold<T>(&self, value: impl Is<T>) -> Local<'s, T> {
        // SAFETY: the contract of `Is`.
        unsafe { self.root_word(value.word_for(self.isolate)) }
    }

    /// Roots a handle, Rust number or `bool` as a plain value.
    #[inline(always)]
    pub fn value(&self, value: impl Is<Value>) -> Local<'s> {
        self.hold(value)
    }

    #[inline(always)]
    pub fn undefined(&self) -> Local<'s> {
        self.isolate.undefined()
    }

    #[inline(always)]
    pub fn null(&self) -> Local<'s> {
        self.value(Null)
    }

    #[inline(always)]
    pub(crate) fn hole(&self) -> Local<'s> {
        // SAFETY: the hole is no pointer.
        unsafe { self.root_word(Word::HOLE) }
    }

    pub fn slot<T>(&self, value: Local<'_, T>) -> Slot<'s, T> {
        Slot(self.root(value))
    }

    #[inline(always)]
    pub fn raw<T>(&self, value: Local<'_, T>) -> Raw<'_, T> {
        // SAFETY: collecting takes `&mut self`, which the result's borrow rules out.
        unsafe { Raw::from_word(self.isolate, Is::<T>::word_for(value, self.isolate)) }
    }
}

impl Drop for Cx<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: the contract of `open`.
        unsafe { self.isolate.handles().release(self.mark) }
    }
}
