//! A `.heapsnapshot` file of Caroni, Node or Chromium, as a graph in memory.
//!
//! The reader checks every index, so that the analyses can rely on them.

mod error;
mod exports;
mod header;
mod node;
mod read;
mod redact;
mod scanner;
mod sequence;
mod strings;
mod traces;

use std::ops::Range;

pub use error::ReadError;
pub use node::{Edge, EdgeKind, Node, NodeKind, PerNode};
pub use redact::{REDACTED, redact};
pub use sequence::{Age, Fates, Later, SequenceError};
use strings::Strings;
pub use traces::{Frame, Trace, Traces};

/// Nodes are kept in columns, and take 21 bytes each. An edge takes 8.
#[derive(Default)]
pub struct Snapshot {
    kinds: Vec<NodeKind>,
    names: Vec<u32>,
    ids: Vec<u32>,
    sizes: Vec<u64>,
    /// Where each node's edges start, and then where the last one's end.
    edge_starts: Vec<u32>,
    edges: Vec<Edge>,
    strings: Strings,
    /// Sorted by node.
    locations: Vec<(Node, Location)>,
    /// The nodes whose embedder said whether they are attached to their document.
    attachments: Vec<(Node, bool)>,
    traces: Traces,
    extra_native_bytes: u64,
    origin: Option<header::Origin>,
}

/// Where a function, or the constructor of an object, is defined. Lines and columns start at 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Location {
    pub script_id: u32,
    /// Node leaves this out.
    pub script: Option<Node>,
    pub line: u32,
    pub column: u32,
}

impl Snapshot {
    pub fn node_count(&self) -> usize {
        self.kinds.len()
    }

    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node> + use<> {
        (0..self.kinds.len() as u32).map(Node)
    }

    pub fn kind(&self, node: Node) -> NodeKind {
        self.kinds[node.index()]
    }

    /// The name of an object's class, of a function, or the start of a string's contents.
    pub fn name(&self, node: Node) -> &str {
        self.strings.get(self.names[node.index()])
    }

    /// Nodes with equal keys have equal names.
    pub fn name_key(&self, node: Node) -> u32 {
        self.names[node.index()]
    }

    /// The text of a [`name_key`](Self::name_key), or of an edge's.
    pub fn string(&self, key: u32) -> &str {
        self.strings.get(key)
    }

    pub fn string_count(&self) -> usize {
        self.strings.len()
    }

    /// An object has the same id in all snapshots of its process.
    pub fn id(&self, node: Node) -> u32 {
        self.ids[node.index()]
    }

    pub fn node_with_id(&self, id: u32) -> Option<Node> {
        self.nodes().find(|&node| self.id(node) == id)
    }

    /// As in the file. [`DominatorTree`](crate::heap::DominatorTree) has the size that DevTools shows.
    pub fn self_size(&self, node: Node) -> u64 {
        self.sizes[node.index()]
    }

    /// Counts the memory that the embedder reported without giving it a node.
    pub fn total_size(&self) -> u64 {
        self.sizes.iter().sum::<u64>() + self.extra_native_bytes
    }

    pub fn edges(&self, node: Node) -> &[Edge] {
        &self.edges[self.edge_range(node)]
    }

    /// The numbers of a node's edges, among all.
    pub fn edge_range(&self, node: Node) -> Range<usize> {
        self.edge_starts[node.index()] as usize..self.edge_starts[node.index() + 1] as usize
    }

    pub fn edge(&self, number: usize) -> Edge {
        self.edges[number]
    }

    /// `None` if the edge has an index instead.
    pub fn edge_name(&self, edge: Edge) -> Option<&str> {
        edge.name_key().map(|key| self.strings.get(key))
    }

    /// The target of one of the engine's own fields.
    pub fn field(&self, node: Node, name: &str) -> Option<Node> {
        let internal = self.edges(node).iter().filter(|edge| edge.kind() == EdgeKind::Internal);
        internal.copied().find(|&edge| self.edge_name(edge) == Some(name)).map(Edge::target)
    }

    /// The value of a property, if that is an object.
    pub fn object_in(&self, node: Node, property: &str) -> Option<Node> {
        let named = self.edges(node).iter().filter(|&&edge| self.edge_name(edge) == Some(property));
        named.map(|edge| edge.target()).find(|&target| self.kind(target) == NodeKind::Object)
    }

    /// Whether the node holds the variables that closures share.
    pub fn is_scope(&self, node: Node) -> bool {
        self.kind(node) == NodeKind::Object
            && (self.name(node).strip_prefix("system / Context"))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(" / "))
    }

    /// The function, if the node is the suspended frame of a generator or an async function.
    pub fn suspended_function(&self, node: Node) -> Option<Node> {
        let is_frame = self.kind(node) == NodeKind::Object && self.name(node) == "Generator";
        is_frame.then(|| self.field(node, "function"))?
    }

    pub fn location(&self, node: Node) -> Option<Location> {
        let at = self.locations.binary_search_by_key(&node, |&(node, _)| node).ok()?;
        Some(self.locations[at].1)
    }

    /// In the order of the nodes.
    pub fn locations(&self) -> &[(Node, Location)] {
        &self.locations
    }

    pub fn attachments(&self) -> &[(Node, bool)] {
        &self.attachments
    }

    pub fn traces(&self) -> &Traces {
        &self.traces
    }
}

/// The id of the table, if `name` is that of an edge to a value of a `WeakMap`.
pub fn weak_map_table_id(name: &str) -> Option<u32> {
    let (rest, id) = name.strip_suffix(')')?.rsplit_once(") pair in WeakMap (table @")?;
    rest.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(" / part of key (")?;
    id.parse().ok()
}
