//! What holds for every match of a node.

use crate::syntax::tree::{Assertion, Node, NodeId, Tree, UNBOUNDED};

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// A lower bound on the code units it consumes.
    pub min_length: u32,
    /// An upper bound on the same, or [`UNBOUNDED`].
    pub max_length: u32,
    /// Matched forwards, it succeeds only at the start of the input.
    pub anchored: bool,
}

impl Facts {
    const ONE_CHARACTER: Self = Self { min_length: 1, max_length: 2, anchored: false };
    const ANY_TEXT: Self = Self { min_length: 0, max_length: UNBOUNDED, anchored: false };

    /// Indexed like the tree's nodes.
    pub fn of_each_node(tree: &Tree) -> Vec<Self> {
        let mut facts = Vec::with_capacity(tree.nodes.len());
        for node in &tree.nodes {
            facts.push(Self::of(node, &facts));
        }
        facts
    }

    fn of(node: &Node, earlier: &[Self]) -> Self {
        let combine = |children: &[NodeId], operation: fn(Self, Self) -> Self| {
            children.iter().map(|&child| earlier[child]).reduce(operation).unwrap_or_default()
        };
        match *node {
            Node::Class { may_contain_strings: true, .. }
            | Node::BackReference { .. }
            | Node::NamedReference { .. } => Self::ANY_TEXT,
            Node::Character { .. } | Node::Dot { .. } | Node::Class { .. } => Self::ONE_CHARACTER,
            Node::Assertion(assertion) => {
                Self { anchored: assertion == Assertion::InputStart, ..Self::default() }
            }
            Node::Look { .. } => Self::default(),
            Node::Capture { body, .. } => earlier[body],
            Node::Sequence(ref terms) => combine(terms, Self::then),
            Node::Alternation(ref alternatives) => combine(alternatives, Self::or),
            Node::Repeat { quantifier, body, .. } => Self {
                min_length: earlier[body].min_length.saturating_mul(quantifier.min),
                max_length: earlier[body].max_length.saturating_mul(quantifier.max),
                anchored: earlier[body].anchored && quantifier.min > 0,
            },
        }
    }

    fn then(self, next: Self) -> Self {
        Self {
            min_length: self.min_length.saturating_add(next.min_length),
            max_length: self.max_length.saturating_add(next.max_length),
            anchored: self.anchored || next.anchored,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            min_length: self.min_length.min(other.min_length),
            max_length: self.max_length.max(other.max_length),
            anchored: self.anchored && other.anchored,
        }
    }
}
