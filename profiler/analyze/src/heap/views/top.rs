//! `top`: the objects that alone keep most alive.

use std::collections::BinaryHeap;
use std::fmt;

use serde::Serialize;

use super::{Heap, Object, share, size};
use crate::heap::retention::{Sort, is_internal, sort};
use crate::present::Table;
use crate::snapshot::{Node, NodeKind};

/// An object gives way to one inside it that has this share of its size.
const WRAPPED: f64 = 0.95;

#[derive(Serialize)]
pub struct Top {
    total_size: u64,
    objects: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    object: Object,
    path: String,
}

struct Listed {
    node: Node,
    /// Its own, and those of the objects that gave way to it.
    sorts: Vec<Sort>,
}

impl Top {
    /// Leaves out the engine's own objects, mere wrappers, and all links of a chain but the first.
    pub fn new(heap: &Heap<'_>, rows: usize) -> Self {
        let Heap { snapshot, dominators, .. } = heap;
        let retained = |node| dominators.retained_size(node);
        let mut listed: Vec<Listed> = Vec::new();
        // Each with the index of its nearest dominator that is listed.
        let mut pending = BinaryHeap::from([(0, Node::ROOT, None::<usize>)]);
        while let Some((bytes, node, mut above)) = pending.pop() {
            if snapshot.kind(node) != NodeKind::Synthetic && !is_internal(snapshot, node) {
                let (count, sort) = (listed.len(), sort(snapshot, node));
                let is_most = dominators.dominator(node).is_some_and(|it| 2 * bytes > retained(it));
                match above.map(|index| &mut listed[index]) {
                    Some(outer) if is_most && outer.sorts.contains(&sort) => {}
                    Some(outer) if bytes as f64 >= WRAPPED * retained(outer.node) as f64 => {
                        outer.node = node;
                        outer.sorts.push(sort);
                    }
                    _ if count == rows => break,
                    _ => {
                        above = Some(count);
                        listed.push(Listed { node, sorts: vec![sort] });
                    }
                }
            }
            pending.extend(dominators.children(node).map(|child| (retained(child), child, above)));
        }
        listed.sort_by_key(|it| u64::MAX - retained(it.node));
        let row =
            |it: &Listed| Row { object: heap.object(it.node), path: heap.path(it.node, |_| false) };
        Self { total_size: snapshot.total_size(), objects: listed.iter().map(row).collect() }
    }

    pub(in crate::heap) fn table(&self) -> Table {
        let mut table = Table::new(&[">retained", ">share", ">id", "path"]);
        for Row { object: Object { id, retained_size, .. }, path } in &self.objects {
            let share = share(*retained_size, self.total_size);
            table.row([&size(*retained_size), &share, &format!("@{id}"), path]);
        }
        table
    }
}

impl fmt::Display for Top {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table().fmt(out)
    }
}
