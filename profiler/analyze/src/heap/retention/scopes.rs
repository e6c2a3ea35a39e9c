//! Where a path can start: at a global object, or at a variable of a module or of a `main` function.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::sort;
use crate::snapshot::{EdgeKind, Node, NodeKind, Snapshot};

pub(super) fn global_objects(snapshot: &Snapshot) -> impl Iterator<Item = Node> {
    let shortcuts = snapshot.edges(Node::ROOT).iter().filter(|it| it.kind() == EdgeKind::Shortcut);
    // Newer versions of V8 point at the realm.
    shortcuts
        .map(|edge| snapshot.field(edge.target(), "global_object").unwrap_or(edge.target()))
        .filter(|&global| snapshot.kind(global) == NodeKind::Object)
}

/// A program's few servers that listen. Each holds its application, which would otherwise seem to
/// belong to whichever request or timer was found first.
pub(super) fn listening_servers(snapshot: &Snapshot) -> Vec<Node> {
    const FEW: usize = 4;
    let is_server =
        |&it: &Node| snapshot.kind(it) == NodeKind::Object && snapshot.name(it) == "Server";
    let listens = |&server: &Node| snapshot.object_in(server, "_handle").is_some();
    let servers = Vec::from_iter(snapshot.nodes().filter(is_server).filter(listens));
    if servers.len() <= FEW { servers } else { Vec::new() }
}

/// The scopes whose variables no other has. The code of such a scope ran once, as a module's or a
/// `main` function's does, so the scope is not itself something that piles up.
pub(super) fn unique_scopes(snapshot: &Snapshot) -> FxHashSet<Node> {
    let mut by_variables = FxHashMap::default();
    for scope in snapshot.nodes().filter(|&node| snapshot.is_scope(node)) {
        let variables = snapshot.edges(scope).iter().filter(|it| it.kind() == EdgeKind::Variable);
        let mut variables = variables.map(|&edge| snapshot.edge_name(edge)).peekable();
        if variables.peek().is_some() {
            let mut hasher = FxHasher::default();
            variables.for_each(|name| name.hash(&mut hasher));
            by_variables.entry(hasher.finish()).and_modify(|it| *it = None).or_insert(Some(scope));
        }
    }
    by_variables.into_values().flatten().collect()
}

/// The suspended calls of functions that have no other.
pub(super) fn unique_calls(snapshot: &Snapshot) -> impl Iterator<Item = Node> {
    let mut by_function = FxHashMap::default();
    for call in snapshot.nodes() {
        if let Some(function) = snapshot.suspended_function(call) {
            let known = by_function.entry(sort(snapshot, function));
            known.and_modify(|it| *it = None).or_insert(Some(call));
        }
    }
    by_function.into_values().flatten()
}

pub(super) fn is_outermost(snapshot: &Snapshot, scope: Node) -> bool {
    snapshot.field(scope, "previous").is_none_or(|outer| !snapshot.is_scope(outer))
}
