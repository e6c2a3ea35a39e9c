//! What profilers ask of the heap.

use super::Heap;
use crate::{Address, ObjectIndex, Tag, inspect};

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

    /// The id that the next object to need one will get. Ids ascend.
    pub fn next_object_id(&self) -> u32 {
        self.collector.borrow().annotations.next_id()
    }

    /// Gives `object` a number that follows it until it dies.
    pub fn set_tag(&self, tag: Tag, object: Address, value: u32) {
        self.collector.borrow_mut().annotations.tags(tag).set(self.compress(object), value);
    }

    /// The number that `object` was given last.
    pub fn tag(&self, tag: Tag, object: Address) -> Option<u32> {
        self.collector.borrow_mut().annotations.tags(tag).get(self.compress(object))
    }

    /// The numbers of the objects that are not known to be dead.
    pub fn surviving_tags(&self, tag: Tag) -> Vec<u32> {
        self.collector.borrow_mut().annotations.tags(tag).values().collect()
    }

    /// Takes every object's number away.
    pub fn clear_tags(&self, tag: Tag) {
        *self.collector.borrow_mut().annotations.tags(tag) = Default::default();
    }
}
