//! What holds for every match of a node.

use crate::syntax::tree::{Assertion, Node, Tree};

#[derive(Clone, Copy, Default)]
pub struct Facts {
    /// A lower bound on the code units it consumes.
    pub min_length: u32,
    /// False if it never consumes any.
    pub may_consume: bool,
    /// Matched forwards, it succeeds only at the start of the input.
    pub anchored: bool,
}

impl Facts {
    /// Indexed like the tree's nodes.
    pub fn of_each_node(tree: &Tree) -> Vec<Self> {
        let mut facts = Vec::with_capacity(tree.nodes.len());
        for node in &tree.nodes {
            facts.push(Self::of(node, &facts));
        }
        facts
    }

    fn of(node: &Node, earlier: &[Self]) -> Self {
        let combine = |children: &[usize], operation: fn(Self, Self) -> Self| {
            children.iter().map(|&child| earlier[child]).reduce(operation).unwrap_or_default()
        };
        match *node {
            Node::Character { .. } | Node::Dot { .. } => Self::consuming(1),
            Node::Class { may_contain_strings, .. } => {
                Self::consuming((!may_contain_strings).into())
            }
            Node::BackReference { .. } | Node::NamedReference { .. } => Self::consuming(0),
            Node::Assertion(assertion) => {
                Self { anchored: assertion == Assertion::InputStart, ..Self::default() }
            }
            Node::Look { .. } => Self::default(),
            Node::Capture { body, .. } => earlier[body],
            Node::Sequence(ref terms) => combine(terms, Self::then),
            Node::Alternation(ref alternatives) => combine(alternatives, Self::or),
            Node::Repeat { quantifier, body, .. } => Self {
                min_length: earlier[body].min_length.saturating_mul(quantifier.min),
                may_consume: earlier[body].may_consume && quantifier.max > 0,
                anchored: earlier[body].anchored && quantifier.min > 0,
            },
        }
    }

    fn consuming(min_length: u32) -> Self {
        Self { min_length, may_consume: true, anchored: false }
    }

    fn then(self, next: Self) -> Self {
        Self {
            min_length: self.min_length.saturating_add(next.min_length),
            may_consume: self.may_consume || next.may_consume,
            anchored: self.anchored || next.anchored,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            min_length: self.min_length.min(other.min_length),
            may_consume: self.may_consume || other.may_consume,
            anchored: self.anchored && other.anchored,
        }
    }
}
