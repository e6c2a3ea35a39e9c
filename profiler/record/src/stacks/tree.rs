//! A tree in which each path from the root is a stack.

use foldhash::HashMap;

pub(crate) const ROOT: u32 = 0;
/// A tree of this many nodes takes only short stacks, so that it stops growing with the program.
const CROWDED: usize = 1 << 20;
const CROWDED_DEPTH: usize = 4;

/// Nodes are numbered as they are added, so each comes after its parent. The root has the label 0.
pub(crate) struct CallTree {
    nodes: Vec<Node>,
    /// Where a node and a label lead.
    edges: HashMap<(u32, u32), u32>,
}

struct Node {
    parent: u32,
    label: u32,
}

impl Default for CallTree {
    fn default() -> Self {
        Self { nodes: vec![Node { parent: ROOT, label: 0 }], edges: HashMap::default() }
    }
}

impl CallTree {
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How many of a stack's innermost frames are to be added, of the `wanted` ones.
    pub(crate) fn depth(&self, wanted: usize) -> usize {
        if self.len() < CROWDED { wanted } else { wanted.min(CROWDED_DEPTH) }
    }

    pub(crate) fn label(&self, node: u32) -> u32 {
        self.nodes[node as usize].label
    }

    /// The child of `parent` that has `label`, which is added if there is none.
    pub(crate) fn child(&mut self, parent: u32, label: u32) -> u32 {
        let Self { nodes, edges } = self;
        *edges.entry((parent, label)).or_insert_with(|| add(nodes, parent, label))
    }

    /// As [`child`](Self::child), but a label that is on the path already leads back to its node. A
    /// recursion with two calls would otherwise make a node for each call that it makes.
    pub(crate) fn child_or_ancestor(&mut self, parent: u32, label: u32) -> u32 {
        let Self { nodes, edges } = self;
        *edges.entry((parent, label)).or_insert_with(|| {
            let path = std::iter::successors(Some(parent), |&it| Some(nodes[it as usize].parent));
            let mut path = path.take_while(|&node| node != ROOT);
            let known = path.find(|&node| nodes[node as usize].label == label);
            known.unwrap_or_else(|| add(nodes, parent, label))
        })
    }

    /// The children of each node.
    pub(crate) fn children(&self) -> Vec<Vec<u32>> {
        let mut children = vec![Vec::new(); self.len()];
        for (number, node) in (0..).zip(&self.nodes).skip(1) {
            children[node.parent as usize].push(number);
        }
        children
    }
}

fn add(nodes: &mut Vec<Node>, parent: u32, label: u32) -> u32 {
    nodes.push(Node { parent, label });
    nodes.len() as u32 - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_stacks_share_their_nodes() {
        let mut tree = CallTree::default();
        let leaves = [[1, 2, 1], [1, 3, 1], [1, 2, 1]]
            .map(|stack| stack.into_iter().fold(ROOT, |node, label| tree.child(node, label)));
        assert_eq!(leaves, [3, 5, 3]);
        assert_eq!(tree.children(), [&[1][..], &[2, 4], &[3], &[], &[5], &[]]);
    }

    #[test]
    fn a_crowded_tree_stops_growing() {
        let mut tree = CallTree::default();
        for turns in 0..1_u32 << 16 {
            let stack = (0..tree.depth(64)).map(|level| turns >> (level % 16) & 1);
            stack.fold(ROOT, |node, label| tree.child(node, label));
        }
        assert!((CROWDED..CROWDED + 100).contains(&tree.len()));
    }

    #[test]
    fn recursion_folds_and_keeps_the_innermost_label() {
        let mut tree = CallTree::default();
        for turns in 0..1 << 10 {
            let stack = (0..10).map(|bit| 1 + (turns >> bit & 1)).chain([3]);
            let leaf = stack.fold(ROOT, |node, label| tree.child_or_ancestor(node, label));
            assert_eq!(tree.label(leaf), 3);
        }
        assert_eq!(tree.len(), 9);
    }
}
