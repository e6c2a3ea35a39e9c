//! From the ids of a snapshot to values, and back.

use crate::*;

impl<'s> Cx<'s> {
    /// What [`Node::id`](super::Node::id) gives for a value, if that is in the heap.
    pub fn node_id(&self, value: Local<'_>) -> Option<u32> {
        value.word().is_pointer().then(|| self.isolate.heap.object_id(value.address()))
    }

    /// Collects, and finds the value that has this id, if a script may have it. That rules out every
    /// object without a prototype, since the engine keeps its own values in such objects.
    pub fn value_of_node(&mut self, id: u32) -> Option<Local<'s>> {
        let word = self.heap_graph().nodes().find(|node| node.id() == id)?.object.word();
        // SAFETY: it is a node, and nothing has collected since the graph was made.
        let value: Local<'s> = unsafe { self.root_word(word) };
        let is_visible = match self.raw(value).cast::<JsObject>() {
            Some(object) => object.is::<JsProxy>() || object.direct_prototype().is_some(),
            None => value.is::<JsString>(),
        };
        is_visible.then_some(value)
    }
}
