//! The connections that a server has open. Their number is the clients' choice, so what grows only
//! as they do is no leak: their sockets and timers, requests in flight, and the pools that serve them.

use rustc_hash::FxHashMap;

use crate::snapshot::{Node, NodeKind, Snapshot};

/// The most objects that a connection accounts for: in one place, and in and below it.
pub(super) const ITEMS_PER_CONNECTION: u64 = 4;
pub(super) const OBJECTS_PER_CONNECTION: u64 = 64;

/// By the id of each server, the sockets that it has accepted and that still have their handle.
pub(super) struct Connections(FxHashMap<u32, u64>);

impl Connections {
    pub fn of(snapshot: &Snapshot) -> Self {
        let is_handle = |node: Node| match snapshot.name(node) {
            // The first are Node's, and the other is Caroni's.
            "TCP" | "Pipe" => true,
            "SocketLink" => snapshot.object_in(node, "handle").is_some(),
            _ => false,
        };
        let is_open_socket = |&node: &Node| {
            snapshot.kind(node) == NodeKind::Object
                && snapshot.name(node) == "Socket"
                && snapshot.edges(node).iter().any(|edge| is_handle(edge.target()))
        };
        let sockets = snapshot.nodes().filter(is_open_socket);
        let mut counts = FxHashMap::default();
        for server in sockets.filter_map(|socket| snapshot.object_in(socket, "_server")) {
            *counts.entry(snapshot.id(server)).or_default() += 1;
        }
        Self(counts)
    }

    /// The least gain of a server that is in use. One that gains more than the others may be filled by
    /// the program's own leak of connections to it.
    pub fn gained_since(&self, earlier: &Self) -> u64 {
        let gain = |(id, count): (_, &u64)| count.saturating_sub(*earlier.0.get(id).unwrap_or(&0));
        self.0.iter().map(gain).min().unwrap_or(0)
    }
}
