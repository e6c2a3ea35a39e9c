//! Counts an internal part, such as an array's store, as its owner's, if it has only one.

use crate::snapshot::{EdgeKind, Node, NodeKind, PerNode, Snapshot};

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Unknown,
    Only(Node),
    Several,
}

pub(super) fn shallow_sizes(snapshot: &Snapshot) -> PerNode<u64> {
    let mut sizes = PerNode::from_fn(snapshot, |node| snapshot.self_size(node));
    let is_synthetic = |node| node == Node::ROOT || snapshot.kind(node) == NodeKind::Synthetic;
    // V8 leaves out the program's roots when it is asked to show its internals as they are.
    if snapshot.edges(Node::ROOT).iter().all(|edge| is_synthetic(edge.target())) {
        return sizes;
    }
    let owners = owners(snapshot);
    for node in snapshot.nodes() {
        if let Owner::Only(owner) = owners[node]
            && !is_synthetic(owner)
        {
            sizes[owner] += std::mem::take(&mut sizes[node]);
        }
    }
    sizes
}

fn owners(snapshot: &Snapshot) -> PerNode<Owner> {
    let is_part = PerNode::from_fn(snapshot, |node| match snapshot.kind(node) {
        NodeKind::Hidden | NodeKind::Array => true,
        NodeKind::Native => snapshot.name(node) == "system / ExternalStringData",
        _ => false,
    });
    let mut owners = PerNode::new(snapshot, Owner::Unknown);
    let mut pending = Vec::new();
    for whole in snapshot.nodes().filter(|&node| !is_part[node]) {
        pending.push((whole, Owner::Only(whole)));
        // A part's owner changes at most twice, and each time that is passed on to its own parts.
        while let Some((node, owner)) = pending.pop() {
            let held = snapshot.edges(node).iter().filter(|edge| edge.kind() != EdgeKind::Weak);
            for part in held.map(|edge| edge.target()).filter(|&target| is_part[target]) {
                if owners[part] != owner && owners[part] != Owner::Several {
                    owners[part] =
                        if owners[part] == Owner::Unknown { owner } else { Owner::Several };
                    pending.push((part, owners[part]));
                }
            }
        }
    }
    owners
}
