//! The references that the VM holds outside the heap.

use std::cell::Cell;

use crate::{HandleStack, Persistents};

/// The VM's roots: its stacks, registers and tables. The heap traces its own handles.
///
/// No method may call into the heap, except to ask about an address.
pub trait Roots {
    /// Shows every root slot to `visitor`, which ignores non-references and may rewrite the rest.
    /// One collection may call this several times, and showing a slot twice does no harm.
    fn visit(&self, visitor: &mut dyn FnMut(&Cell<u64>));

    /// Called in the final pause of a full collection, before anything in the old generation is
    /// freed or moved. The VM must drop whatever it caches under a shape id or an old address.
    /// It is also called before each slice in which large weak tables are cleared ahead of that pause.
    fn before_full_collection(&self) {}

    /// Called after each such clearing, before anything is freed or moved. The VM may read objects,
    /// and write their raw fields.
    fn after_weak_clearing(&self) {}

    /// Called with true before the collector works on this thread, and with false after that. No
    /// object moves or dies at any other time.
    fn set_collecting(&self, _is_collecting: bool) {}
}

/// No roots beyond the heap's handles.
impl Roots for () {
    fn visit(&self, _: &mut dyn FnMut(&Cell<u64>)) {}
}

/// All the roots: the VM's and the heap's own.
pub(crate) struct RootSet<'a> {
    pub(crate) vm: &'a dyn Roots,
    pub(crate) handles: &'a HandleStack,
    pub(crate) persistents: &'a Persistents,
    /// The shape of the object that is being allocated, or 0.
    pub(crate) pending_shape: Cell<u64>,
}

impl RootSet<'_> {
    pub(crate) fn for_each(&self, visitor: &mut dyn FnMut(&Cell<u64>)) {
        self.vm.visit(visitor);
        self.handles.for_each(&mut *visitor);
        self.persistents.for_each(&mut *visitor);
        visitor(&self.pending_shape);
    }
}
