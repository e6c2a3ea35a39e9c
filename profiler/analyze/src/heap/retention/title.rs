//! What an object is called, in a few words.

use std::iter::successors;

use super::step::V8_PROXY;
use crate::heap::interfaces::is_plain_object;
use crate::present::shortened;
use crate::snapshot::{EdgeKind, Node, NodeKind, Snapshot};

const SHOWN_PROPERTIES: usize = 4;
const NAME_LENGTH: usize = 60;

/// Says what sort of thing it is, and nothing of its data.
pub(in crate::heap) fn title(snapshot: &Snapshot, node: Node) -> String {
    let name = snapshot.name(node);
    match snapshot.kind(node) {
        _ if node == Node::ROOT => "(root)".into(),
        _ if snapshot.is_scope(node) => {
            format!("(scope of {})", names(snapshot, node, EdgeKind::Variable))
        }
        _ if is_plain_object(snapshot, node) => match names(snapshot, node, EdgeKind::Property) {
            names if names.is_empty() => "Object".into(),
            names => format!("{{{names}}}"),
        },
        _ if let Some(function) = snapshot.suspended_function(node) => {
            match snapshot.name(function) {
                "" => "(suspended function)".into(),
                name => format!("{}()", shortened(name, NAME_LENGTH)),
            }
        }
        NodeKind::Hidden if name == V8_PROXY => "Proxy".into(),
        NodeKind::Closure => match name {
            "" => "(anonymous function)".into(),
            "native_bind" => "(bound function)".into(),
            _ => format!("{}()", shortened(name, NAME_LENGTH)),
        },
        kind if kind.is_string() => "string".into(),
        NodeKind::RegExp => "RegExp".into(),
        kind @ (NodeKind::Number | NodeKind::Symbol | NodeKind::BigInt) => kind.name().into(),
        kind if name.is_empty() => format!("({})", kind.name()),
        _ => shortened(name, NAME_LENGTH).into(),
    }
}

fn names(snapshot: &Snapshot, node: Node, kind: EdgeKind) -> String {
    let edges = snapshot.edges(node).iter().filter(|edge| edge.kind() == kind);
    let names = edges.filter_map(|&edge| snapshot.edge_name(edge)).filter(|&it| it != "__proto__");
    let mut names: Vec<_> = names.take(SHOWN_PROPERTIES + 1).map(|it| shortened(it, 24)).collect();
    if let Some(rest) = names.get_mut(SHOWN_PROPERTIES) {
        *rest = "…".into();
    }
    names.join(", ")
}

/// The start of a string or a regular expression. The file does not say where a slice starts.
pub(in crate::heap) fn contents(snapshot: &Snapshot, node: Node) -> Option<&str> {
    let pieces = successors(Some(node), |&rope| snapshot.field(rope, "first"));
    // A damaged file may have a rope that is its own first piece.
    let first = pieces.take(1000).find(|&piece| snapshot.kind(piece) != NodeKind::Rope)?;
    matches!(snapshot.kind(first), NodeKind::String | NodeKind::RegExp)
        .then(|| snapshot.name(first))
}
