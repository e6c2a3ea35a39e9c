//! One retainer for each object, chosen so that the path to it is one that its author would know.
//!
//! The shortest path from the roots often runs through a register or an inline cache. So the search
//! is breadth-first from the global object and the modules' variables, and takes any other edge
//! only when it has run out of better ones.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::scopes::{global_objects, is_outermost, listening_servers, unique_calls, unique_scopes};
use crate::snapshot::{Edge, EdgeKind, Node, NodeKind, PerNode, Snapshot};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::heap) enum Link {
    /// Only weak edges lead here.
    Unreached,
    /// A path starts here.
    Start,
    /// The retainer, and the number of its edge.
    From(Node, u32),
}

pub(in crate::heap) struct RetainerTree {
    links: PerNode<Link>,
    /// Each node that is reached, after its retainer.
    order: Vec<Node>,
}

/// The edges that are put off, in the order in which they are taken up.
#[derive(Clone, Copy)]
enum Later {
    /// To the scope around a closure's own, if there is only one of its kind. It starts a path of
    /// its own, or all that it holds would seem to belong to whichever closure was found first.
    /// So does the only call of an async function, whatever it is waiting for.
    OuterScope,
    Host,
    Stack,
    Engine,
}

impl RetainerTree {
    pub fn new(snapshot: &Snapshot) -> Self {
        let mut unique = unique_scopes(snapshot);
        let mut modules: Vec<_> = unique.iter().copied().collect();
        modules.retain(|&scope| is_outermost(snapshot, scope));
        // The latest are the program's own, and win a tie with the library's.
        modules.sort_by_key(|&scope| (u32::MAX - snapshot.id(scope), scope));
        unique.extend(unique_calls(snapshot));

        let mut tree = Self { links: PerNode::new(snapshot, Link::Unreached), order: Vec::new() };
        for start in global_objects(snapshot)
            .chain(modules)
            .chain(listening_servers(snapshot))
            .chain([Node::ROOT])
        {
            tree.reach(start, Link::Start);
        }
        let mut put_off: [VecDeque<(Node, Link)>; 4] = Default::default();
        let mut searched = 0;
        loop {
            while let Some(&node) = tree.order.get(searched) {
                searched += 1;
                for (number, &edge) in snapshot.edge_range(node).zip(snapshot.edges(node)) {
                    let (target, link) = (edge.target(), Link::From(node, number as u32));
                    if edge.is_strong() && tree.links[target] == Link::Unreached {
                        match later(snapshot, &unique, node, edge) {
                            None => tree.reach(target, link),
                            Some(Later::OuterScope) => put_off[0].push_back((target, Link::Start)),
                            Some(later) => put_off[later as usize].push_back((target, link)),
                        }
                    }
                }
            }
            let Some(next) = put_off.iter().position(|edges| !edges.is_empty()) else {
                return tree;
            };
            // One register at a time, so that a variable comes before a part of it that is in use.
            let count = if next == Later::Stack as usize { 1 } else { put_off[next].len() };
            put_off[next].drain(..count).for_each(|(node, link)| tree.reach(node, link));
        }
    }

    fn reach(&mut self, node: Node, link: Link) {
        if self.links[node] == Link::Unreached {
            self.links[node] = link;
            self.order.push(node);
        }
    }

    pub fn link(&self, node: Node) -> Link {
        self.links[node]
    }

    pub fn retainer(&self, node: Node) -> Option<Node> {
        if let Link::From(retainer, _) = self.links[node] { Some(retainer) } else { None }
    }

    /// Each node that is reached, after its retainer.
    pub fn order(&self) -> &[Node] {
        &self.order
    }

    pub fn children(&self, snapshot: &Snapshot, node: Node) -> impl Iterator<Item = Node> {
        let edges = snapshot.edge_range(node).zip(snapshot.edges(node));
        edges
            .filter(move |&(at, edge)| self.links[edge.target()] == Link::From(node, at as u32))
            .map(|(_, edge)| edge.target())
    }

    /// From where it starts, to `node`.
    pub fn path_to(&self, node: Node) -> Vec<Node> {
        let mut path: Vec<_> = std::iter::successors(Some(node), |&it| self.retainer(it)).collect();
        path.reverse();
        path
    }
}

fn later(snapshot: &Snapshot, unique: &FxHashSet<Node>, from: Node, edge: Edge) -> Option<Later> {
    let (target, name) = (edge.target(), || snapshot.edge_name(edge).unwrap_or(""));
    match (snapshot.kind(from), snapshot.kind(target)) {
        (_, NodeKind::Synthetic) => None,
        _ if snapshot.suspended_function(target).is_some()
            && unique.contains(&target)
            && !matches!(edge.kind(), EdgeKind::Variable | EdgeKind::Property) =>
        {
            Some(Later::OuterScope)
        }
        (_, NodeKind::Code | NodeKind::Shape) => Some(Later::Engine),
        (_, NodeKind::Hidden | NodeKind::Native) if is_realm(snapshot.name(target)) => {
            Some(Later::Engine)
        }
        (NodeKind::Synthetic, kind) if is_stack(snapshot, from) => {
            let has_names = kind == NodeKind::Closure || snapshot.is_scope(target);
            Some(if has_names { Later::Host } else { Later::Stack })
        }
        (NodeKind::Synthetic, kind) => {
            let is_held = matches!(kind, NodeKind::Object | NodeKind::Closure | NodeKind::Native);
            let is_named = edge.index().is_none() && !name().starts_with(char::is_numeric);
            Some(if is_held || is_named { Later::Host } else { Later::Engine })
        }
        _ => match edge.kind() {
            EdgeKind::Property if name() == "__proto__" => Some(Later::Engine),
            // A connection has a timer only at times, and belongs to its server throughout.
            EdgeKind::Property if name() == "_timerArgs" => Some(Later::Host),
            EdgeKind::Internal if name() == "previous" && unique.contains(&target) => {
                Some(Later::OuterScope)
            }
            _ => None,
        },
    }
}

fn is_realm(name: &str) -> bool {
    name.starts_with("system / NativeContext") || name == "system / Realm"
}

pub(in crate::heap) fn is_stack(snapshot: &Snapshot, node: Node) -> bool {
    snapshot.kind(node) == NodeKind::Synthetic
        && matches!(snapshot.name(node), "(Stack roots)" | "(Handle scope)")
}
