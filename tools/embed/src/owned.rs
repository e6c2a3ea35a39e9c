//! The embedder's values in the heap's care.

use std::panic::{self, AssertUnwindSafe};

use caroni_runtime::{self as engine, Cx, Foreign, Local};

/// About what the heap spends outside itself on keeping track of one value.
pub(crate) const BOOKKEEPING_BYTES: usize = 96;

/// A value whose destructor cannot unwind into the collector. Only `drop` empties it.
struct Owned<T>(Option<T>);

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // The panic hook has reported it, and a collector's thread has nobody else to tell.
        panic::catch_unwind(AssertUnwindSafe(|| drop(self.0.take()))).ok();
    }
}

/// Moves `value` into an object that snapshots call `name`, and counts `bytes` for it.
pub(crate) fn store<'s>(
    cx: &mut Cx<'s>,
    name: &'static str,
    bytes: usize,
    value: impl Send + 'static,
) -> engine::Result<Local<'s, Foreign>> {
    let value = Owned(Some(value));
    let charge = cx.charge(bytes.saturating_add(BOOKKEEPING_BYTES))?;
    cx.new_named_foreign(name, value, charge)
}

/// What [`store`] was given, if that is a `T`.
pub(crate) fn load<'s, T: 'static>(foreign: Local<'s, Foreign>) -> Option<&'s T> {
    foreign.get::<Owned<T>>()?.0.as_ref()
}
