//! What profilers ask of the heap.

use super::Heap;
use crate::{Address, ObjectIndex, inspect};

impl Heap {
    /// Shows every live object to `visitor`, in address order, right after a full collection. At
    /// other times it also shows those that have died since. `visitor` must not allocate or collect.
    pub fn for_each_object(&self, mut visitor: impl FnMut(Address)) {
        let young = self.collector.borrow_mut().prepare_walk(&self.fast);
        let shared = self.collector.borrow().shared.clone();
        inspect::walk(&shared.old, young, |object| visitor(self.decompress(object.start)));
    }

    /// Numbers the objects that [`for_each_object`](Self::for_each_object) would show.
    pub fn index_objects(&self) -> ObjectIndex {
        let mut collector = self.collector.borrow_mut();
        let young = collector.prepare_walk(&self.fast);
        ObjectIndex::new(&collector.shared.old, young)
    }

    /// An odd number that names `object` for life.
    pub fn object_id(&self, object: Address) -> u32 {
        self.collector.borrow_mut().annotations.id(self.compress(object))
    }

    /// Notes the allocation trace of `object`.
    pub fn set_trace_id(&self, object: Address, trace: u32) {
        self.collector.borrow_mut().annotations.traces.set(self.compress(object), trace);
    }

    /// The allocation trace noted for `object`, or 0.
    pub fn trace_id(&self, object: Address) -> u32 {
        self.collector.borrow().annotations.traces.get(self.compress(object)).unwrap_or(0)
    }
}
