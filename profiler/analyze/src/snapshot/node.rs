//! The parts of the graph.

use std::ops::{Index, IndexMut};

use super::Snapshot;

/// A node's position in its snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub(super) u32);

impl Node {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value for each node of one snapshot.
pub struct PerNode<T>(Vec<T>);

impl<T> PerNode<T> {
    pub fn new(snapshot: &Snapshot, value: T) -> Self
    where
        T: Clone,
    {
        Self(vec![value; snapshot.node_count()])
    }

    pub fn from_fn(snapshot: &Snapshot, value: impl FnMut(Node) -> T) -> Self {
        Self(snapshot.nodes().map(value).collect())
    }
}

impl<T> Index<Node> for PerNode<T> {
    type Output = T;

    fn index(&self, node: Node) -> &T {
        &self.0[node.index()]
    }
}

impl<T> IndexMut<Node> for PerNode<T> {
    fn index_mut(&mut self, node: Node) -> &mut T {
        &mut self.0[node.index()]
    }
}

macro_rules! node_kinds {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum NodeKind { $($variant,)* }

        impl NodeKind {
            /// A type that V8 has added since is taken for one of its internal objects.
            pub(super) fn named(name: &str) -> Self {
                match name { $($name => Self::$variant,)* _ => Self::Hidden }
            }

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

node_kinds! {
    Hidden = "hidden",
    Array = "array",
    String = "string",
    Object = "object",
    Code = "code",
    Closure = "closure",
    RegExp = "regexp",
    Number = "number",
    Native = "native",
    Synthetic = "synthetic",
    Rope = "concatenated string",
    Slice = "sliced string",
    Symbol = "symbol",
    BigInt = "bigint",
    Shape = "object shape",
    Wasm = "wasm object",
}

impl NodeKind {
    pub fn is_string(self) -> bool {
        matches!(self, Self::String | Self::Rope | Self::Slice)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    Variable,
    Element,
    Property,
    Internal,
    Hidden,
    Shortcut,
    Weak,
    /// From a `WeakMap`'s table to a value. It is the key that keeps the value, by an internal edge.
    WeakMapValue,
}

impl EdgeKind {
    const ALL: [Self; 8] = [
        Self::Variable,
        Self::Element,
        Self::Property,
        Self::Internal,
        Self::Hidden,
        Self::Shortcut,
        Self::Weak,
        Self::WeakMapValue,
    ];

    pub(super) fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or(Self::Internal)
    }

    /// As in the file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Variable => "context",
            Self::Element => "element",
            Self::Property => "property",
            Self::Internal | Self::WeakMapValue => "internal",
            Self::Hidden => "hidden",
            Self::Shortcut => "shortcut",
            Self::Weak => "weak",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Edge {
    name_or_index: u32,
    target_and_kind: u32,
}

impl Edge {
    const KIND_BITS: u32 = EdgeKind::ALL.len().ilog2();
    pub(super) const MAX_NODES: u64 = 1 << (u32::BITS - Self::KIND_BITS);

    pub(super) fn new(kind: EdgeKind, name_or_index: u32, target: Node) -> Self {
        Self { name_or_index, target_and_kind: target.0 << Self::KIND_BITS | kind as u32 }
    }

    pub fn kind(self) -> EdgeKind {
        EdgeKind::ALL[self.target_and_kind as usize % EdgeKind::ALL.len()]
    }

    pub fn target(self) -> Node {
        Node(self.target_and_kind >> Self::KIND_BITS)
    }

    /// An edge has either an index or a name.
    pub fn index(self) -> Option<u32> {
        matches!(self.kind(), EdgeKind::Element | EdgeKind::Hidden).then_some(self.name_or_index)
    }

    /// See [`Snapshot::string`].
    pub fn name_key(self) -> Option<u32> {
        self.index().is_none().then_some(self.name_or_index)
    }

    /// Whether the edge by itself keeps its target alive.
    pub fn is_strong(self) -> bool {
        !matches!(self.kind(), EdgeKind::Weak | EdgeKind::WeakMapValue)
    }
}
