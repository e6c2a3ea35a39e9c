//! The dominator tree as stacks, in which the objects of one class under one holder are one frame.

use rustc_hash::FxHashMap;

use super::View;
use super::stacks::{Frame, ROOT, Stacks};
use crate::heap::{Classes, DominatorTree};
use crate::snapshot::{EdgeKind, Node, NodeKind, Snapshot};

/// A chain of objects can be millions long, and its start says what it is.
const MAX_DEPTH: u16 = 32;
/// An object that retains one part in so many of the heap is shown with the name that it is held by.
const NOTABLE: u64 = 200;

pub(super) fn retained(snapshot: &Snapshot) -> Stacks {
    let (tree, classes) = (DominatorTree::new(snapshot), Classes::new(snapshot));
    let notable_size = (tree.retained_size(Node::ROOT) / NOTABLE).max(1);
    let mut stacks = Stacks::new(View::Retained);
    let mut class_frames = FxHashMap::default();
    let mut pending = Vec::from_iter(tree.children(Node::ROOT).map(|node| (node, ROOT, None)));
    while let Some((node, holder, holder_class)) = pending.pop() {
        let class = classes.index_of(node);
        let frame_named =
            |stacks: &mut Stacks, name| stacks.number(Frame { name, ..Frame::default() });
        // A part whose size has gone to its owner, and the next link of a list, are no frames.
        let is_part = tree.shallow_size(node) == 0 && snapshot.kind(node) != NodeKind::Synthetic;
        let (mut stack, mut stack_class) = (holder, holder_class);
        if !is_part && stacks.nodes[holder.0].depth < MAX_DEPTH {
            let class_name = &classes.of(node).name;
            let name = (tree.retained_size(node) >= notable_size)
                .then(|| name_in_holder(snapshot, &tree, node))
                .flatten();
            let frame = match name {
                _ if snapshot.kind(node) == NodeKind::Synthetic => {
                    Some(frame_named(&mut stacks, snapshot.name(node).into()))
                }
                _ if holder_class == Some(class)
                    && name.is_none_or(|it| continues_list(snapshot, node, it)) =>
                {
                    None
                }
                Some(name) => Some(frame_named(&mut stacks, format!("{name}: {class_name}"))),
                None => Some(
                    *class_frames
                        .entry(class)
                        .or_insert_with(|| frame_named(&mut stacks, class_name.clone())),
                ),
            };
            if let Some(frame) = frame {
                (stack, stack_class) = (stacks.enter(holder, frame), Some(class));
            }
        }
        stacks.add(stack, tree.shallow_size(node));
        pending.extend(tree.children(node).map(|child| (child, stack, stack_class)));
    }
    stacks
}

/// The property or variable of its dominator that refers to `node`.
fn name_in_holder<'a>(snapshot: &'a Snapshot, tree: &DominatorTree, node: Node) -> Option<&'a str> {
    let edge = snapshot.edges(tree.dominator(node)?).iter().find(|edge| {
        edge.target() == node && matches!(edge.kind(), EdgeKind::Property | EdgeKind::Variable)
    })?;
    snapshot.edge_name(*edge)
}

/// Whether `node` has a property of the name that it is held by.
fn continues_list(snapshot: &Snapshot, node: Node, name: &str) -> bool {
    snapshot.edges(node).iter().any(|&edge| snapshot.edge_name(edge) == Some(name))
}
