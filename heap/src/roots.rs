//! The references that the VM holds outside the heap.

use std::cell::Cell;

/// The VM's roots: its stacks, registers and tables. The heap traces its own handles.
///
/// Neither method may call into the heap, except to ask about an address.
pub trait Roots {
    /// Shows every root slot to `visitor`, which ignores non-references and may rewrite the rest.
    /// One collection may call this several times, and showing a slot twice does no harm.
    fn visit(&self, visitor: &mut dyn FnMut(&Cell<u64>));

    /// Called in the final pause of a full collection, before anything in the old generation is
    /// freed or moved. The VM must drop whatever it caches under a shape id or an old address.
    fn before_full_collection(&self) {}
}

/// No roots beyond the heap's handles.
impl Roots for () {
    fn visit(&self, _: &mut dyn FnMut(&Cell<u64>)) {}
}
