//! A table that helpers read without a lock, while the mutator may replace it.

use std::sync::atomic::Ordering::{AcqRel, Acquire};

use crossbeam_epoch::{self as epoch, Atomic, Owned, Shared};

/// An optional `T`. A replaced value is dropped once no thread can still be reading it.
pub(crate) struct Published<T: Send + Sync + 'static>(Atomic<T>);

impl<T: Send + Sync + 'static> Published<T> {
    /// Shows the present value, if there is one, to `reader`.
    pub(crate) fn read<R>(&self, reader: impl FnOnce(&T) -> R) -> Option<R> {
        let guard = epoch::pin();
        // SAFETY: a value is destroyed only after it is unlinked and every earlier guard has ended.
        unsafe { self.0.load(Acquire, &guard).as_ref() }.map(reader)
    }

    pub(crate) fn replace(&self, value: Option<T>) {
        let guard = epoch::pin();
        let new = value.map_or(Shared::null(), |value| Owned::new(value).into_shared(&guard));
        let old = self.0.swap(new, AcqRel, &guard);
        if !old.is_null() {
            // SAFETY: the swap unlinked `old` for this call alone, and `T` may be dropped anywhere.
            unsafe { guard.defer_destroy(old) };
            guard.flush();
        }
    }
}

impl<T: Send + Sync + 'static> Default for Published<T> {
    fn default() -> Self {
        Self(Atomic::null())
    }
}

impl<T: Send + Sync + 'static> Drop for Published<T> {
    fn drop(&mut self) {
        // SAFETY: `&mut self` shows that nobody is reading.
        drop(unsafe { std::mem::take(&mut self.0).try_into_owned() });
    }
}
