//! The nodes that are no objects: the root, and the groups of roots under it.

use caroni_runtime::RootKind;
use caroni_runtime::inspect::{Edge, HeapGraph, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Synthetic {
    Root,
    GcRoots,
    Strong,
    Stack,
    Handles,
    Persistents,
}

#[derive(Clone, Copy)]
pub(super) enum Target<'g> {
    Synthetic(Synthetic),
    Object(Node<'g>),
}

impl Synthetic {
    pub(super) const ALL: [Self; 6] =
        [Self::Root, Self::GcRoots, Self::Strong, Self::Stack, Self::Handles, Self::Persistents];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Root => "",
            Self::GcRoots => "(GC roots)",
            Self::Strong => "(Strong roots)",
            Self::Stack => "(Stack roots)",
            Self::Handles => "(Handle scope)",
            Self::Persistents => "(Global handles)",
        }
    }

    pub(super) fn edge_count(self, graph: &HeapGraph<'_>) -> usize {
        let mut count = 0;
        self.for_each_edge(graph, |_, _| count += 1);
        count
    }

    pub(super) fn for_each_edge<'g>(
        self,
        graph: &'g HeapGraph<'_>,
        mut visitor: impl FnMut(Edge<'g>, Target<'g>),
    ) {
        let mut count = 0;
        let mut numbered = || {
            count += 1;
            Edge::Element(count)
        };
        if self == Self::Stack {
            for_each_variable(graph, &mut visitor);
        }
        match self {
            Self::Root => {
                visitor(numbered(), Target::Synthetic(Self::GcRoots));
                // The tools measure distances from here, and take what it reaches for the user's.
                visitor(Edge::Shortcut("global"), Target::Object(graph.global_object()));
            }
            Self::GcRoots => [Self::Strong, Self::Stack, Self::Handles, Self::Persistents]
                .into_iter()
                .for_each(|group| visitor(numbered(), Target::Synthetic(group))),
            _ => graph.for_each_root(|kind, node| match (self, kind) {
                (Self::Strong, RootKind::Named(name))
                | (Self::Persistents, RootKind::Persistent(Some(name))) => {
                    visitor(Edge::Internal(name), Target::Object(node));
                }
                (Self::Stack, RootKind::Stack)
                | (Self::Handles, RootKind::Handle)
                | (Self::Persistents, RootKind::Persistent(None)) => {
                    visitor(numbered(), Target::Object(node));
                }
                _ => {}
            }),
        }
    }
}

/// The outermost frame comes first, since it is what the inner ones borrow from.
fn for_each_variable<'g>(graph: &'g HeapGraph<'_>, mut visitor: impl FnMut(Edge<'g>, Target<'g>)) {
    for activation in Vec::from_iter(graph.activations()).into_iter().rev() {
        for (register, node) in activation.locals() {
            if let Some(name) = activation.variable_name(register) {
                visitor(Edge::Local(name, Some(activation.function())), Target::Object(node));
            }
        }
    }
}
