//! The connections that a server has open. Their number is the clients' choice, so what grows only
//! as they do is no leak: their sockets and timers, requests in flight, and the pools that serve them.

use crate::snapshot::{Node, NodeKind, Snapshot};

/// The most objects in one place that a connection accounts for.
pub(super) const ITEMS_PER_CONNECTION: u64 = 4;

/// Counts the sockets that a server has accepted and that still have their handle.
pub(super) fn count(snapshot: &Snapshot) -> u64 {
    let is_a = |node: Node, class: &str| snapshot.name(node) == class;
    let has_object = |node: Node, name: &str| {
        let mut named =
            snapshot.edges(node).iter().filter(|&&it| snapshot.edge_name(it) == Some(name));
        named.any(|edge| snapshot.kind(edge.target()) == NodeKind::Object)
    };
    // The first are Node's, and the other is Caroni's.
    let is_handle = |node: Node| {
        is_a(node, "TCP")
            || is_a(node, "Pipe")
            || (is_a(node, "SocketLink") && has_object(node, "handle"))
    };
    let sockets =
        snapshot.nodes().filter(|&it| snapshot.kind(it) == NodeKind::Object && is_a(it, "Socket"));
    let accepted = sockets.filter(|&socket| has_object(socket, "_server"));
    accepted.filter(|&it| snapshot.edges(it).iter().any(|edge| is_handle(edge.target()))).count()
        as u64
}
