//! Which object alone keeps which others alive, and how much that is.

use super::lengauer_tarjan;
use super::shallow_sizes::shallow_sizes;
use crate::snapshot::{EdgeKind, Node, NodeKind, PerNode, Snapshot};

pub struct DominatorTree {
    dominators: PerNode<Node>,
    /// The root stands for no node in these two.
    first_children: PerNode<Node>,
    next_siblings: PerNode<Node>,
    shallow_sizes: PerNode<u64>,
    retained_sizes: PerNode<u64>,
}

impl DominatorTree {
    pub fn new(snapshot: &Snapshot) -> Self {
        let counted = counted_edges(snapshot);
        let (order, positions) = lengauer_tarjan::dominators(snapshot, |edge| {
            counted[edge / 64] >> (edge % 64) & 1 != 0
        });
        let mut dominators = PerNode::new(snapshot, Node::ROOT);
        for (&node, position) in order.iter().zip(positions) {
            dominators[node] = order[position as usize];
        }
        let shallow_sizes = shallow_sizes(snapshot);
        let mut tree = Self {
            dominators,
            first_children: PerNode::new(snapshot, Node::ROOT),
            next_siblings: PerNode::new(snapshot, Node::ROOT),
            retained_sizes: PerNode::from_fn(snapshot, |node| shallow_sizes[node]),
            shallow_sizes,
        };
        for &node in order[1..].iter().rev() {
            let dominator = tree.dominators[node];
            tree.retained_sizes[dominator] += tree.retained_sizes[node];
            tree.next_siblings[node] = std::mem::replace(&mut tree.first_children[dominator], node);
        }
        tree
    }

    /// `None` for the root.
    pub fn dominator(&self, node: Node) -> Option<Node> {
        (node != Node::ROOT).then(|| self.dominators[node])
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(self.first_children[node]), |&it| Some(self.next_siblings[it]))
            .take_while(|&child| child != Node::ROOT)
    }

    /// With the internal parts that only this object has. Their own size is 0.
    pub fn shallow_size(&self, node: Node) -> u64 {
        self.shallow_sizes[node]
    }

    /// What would be freed with the object.
    pub fn retained_size(&self, node: Node) -> u64 {
        self.retained_sizes[node]
    }

    /// Calls `visit` with `true` before each node's children, and with `false` after them.
    pub fn walk(&self, mut visit: impl FnMut(Node, bool)) {
        let (mut node, mut entering) = (Node::ROOT, true);
        loop {
            visit(node, entering);
            let next = if entering { self.first_children[node] } else { self.next_siblings[node] };
            (node, entering) = match next {
                Node::ROOT if entering => (node, false),
                Node::ROOT if node == Node::ROOT => return,
                Node::ROOT => (self.dominators[node], false),
                next => (next, true),
            };
        }
    }
}

/// A bit for each edge. What the program can reach is not held by the engine's references to it,
/// or every object that a cache or a debugger knows would hang from the root.
fn counted_edges(snapshot: &Snapshot) -> Vec<u64> {
    let in_program = reachable_by_program(snapshot);
    let mut bits = vec![0; snapshot.edge_count().div_ceil(64)];
    for node in snapshot.nodes() {
        for (number, edge) in snapshot.edge_range(node).zip(snapshot.edges(node)) {
            let counts = edge.is_strong()
                && edge.target() != node
                && (node == Node::ROOT
                    || edge.kind() != EdgeKind::Shortcut
                        && (in_program[node] || !in_program[edge.target()]));
            bits[number / 64] |= u64::from(counts) << (number % 64);
        }
    }
    bits
}

fn reachable_by_program(snapshot: &Snapshot) -> PerNode<bool> {
    let is_document_list = |node| {
        snapshot.kind(node) == NodeKind::Synthetic && snapshot.name(node) == "(Document DOM trees)"
    };
    let mut pending: Vec<_> = (snapshot.edges(Node::ROOT).iter())
        .filter(|edge| edge.kind() == EdgeKind::Shortcut || is_document_list(edge.target()))
        .map(|edge| edge.target())
        .collect();
    let mut reached = PerNode::new(snapshot, false);
    pending.iter().for_each(|&node| reached[node] = true);
    while let Some(node) = pending.pop() {
        for edge in snapshot.edges(node).iter().filter(|edge| edge.kind() != EdgeKind::Weak) {
            if !std::mem::replace(&mut reached[edge.target()], true) {
                pending.push(edge.target());
            }
        }
    }
    reached
}
