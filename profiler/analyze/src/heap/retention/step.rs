//! What an edge is to the program, which sees objects but not the engine's parts of them.

use crate::snapshot::{Edge, EdgeKind, Node, NodeKind, Snapshot, weak_map_table_id};

pub(super) const V8_PROXY: &str = "system / JSProxy";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::heap) enum Step<'a> {
    /// To a part of the same object: a table, a scope, a piece of a string.
    Inside,
    Variable(&'a str),
    Property(&'a str),
    /// One of the engine's, such as a bound function's `this`.
    Field(&'a str),
    /// One of many that have no names: an element, an entry, a register.
    Item,
    /// From a key to its value, in the table with this id.
    WeakMapValue(u32),
}

impl<'a> Step<'a> {
    pub fn of(snapshot: &'a Snapshot, from: Node, edge: Edge) -> Self {
        let name = snapshot.edge_name(edge).unwrap_or("");
        let is_root = snapshot.kind(from) == NodeKind::Synthetic;
        let is_numbered = name.is_empty() || name.starts_with(|it: char| it.is_ascii_digit());
        match edge.kind() {
            EdgeKind::Variable => Self::Variable(name),
            EdgeKind::Property => Self::Property(name),
            _ if let Some(table) = weak_map_table_id(name) => Self::WeakMapValue(table),
            _ if is_root && !is_numbered => Self::Field(name),
            _ if is_root => Self::Item,
            _ if snapshot.kind(from).is_string() || is_internal(snapshot, edge.target()) => {
                Self::Inside
            }
            _ if is_numbered => Self::Item,
            _ => Self::Field(name),
        }
    }
}

/// Whether no value of the program can be this node.
pub(in crate::heap) fn is_internal(snapshot: &Snapshot, node: Node) -> bool {
    match snapshot.kind(node) {
        NodeKind::Hidden => snapshot.name(node) != V8_PROXY,
        NodeKind::Array | NodeKind::Code | NodeKind::Shape => true,
        NodeKind::Object | NodeKind::Native => snapshot.name(node).starts_with("system / "),
        _ => false,
    }
}
