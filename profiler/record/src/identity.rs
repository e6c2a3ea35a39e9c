//! From the ids of a snapshot to values, and back.

use caroni_runtime::{Cx, Local};

use crate::snapshot::public_id;

/// The id that snapshots give to a value, if that is in the heap.
pub fn snapshot_id(cx: &Cx<'_>, value: Local<'_>) -> Option<usize> {
    cx.node_id(value).map(public_id)
}

/// Collects, and finds a value that a script may have.
pub fn object_with_snapshot_id<'s>(cx: &mut Cx<'s>, id: usize) -> Option<Local<'s>> {
    cx.value_of_node(id.checked_sub(public_id(0))?.try_into().ok()?)
}
