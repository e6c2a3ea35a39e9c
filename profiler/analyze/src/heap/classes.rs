//! Sorts the nodes into the rows of DevTools' summary.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::DominatorTree;
use super::interfaces::{Interfaces, is_plain_object};
use crate::snapshot::{EdgeKind, Location, Node, NodeKind, PerNode, Snapshot};

/// Two constructors of one name are two classes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Class {
    pub name: String,
    pub location: Option<Location>,
}

pub struct Classes {
    classes: Vec<Class>,
    indices: PerNode<u32>,
}

pub struct ClassTotals<'a> {
    pub class: &'a Class,
    pub count: u64,
    pub shallow_size: u64,
    /// An instance that another dominates is not counted again.
    pub retained_size: u64,
}

/// What decides a name, and is cheaper to compare.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Naming {
    Kind(NodeKind),
    Own { key: u32, detached: bool },
    Interface(usize),
}

impl Classes {
    pub fn new(snapshot: &Snapshot) -> Self {
        let (mut interfaces, detached) = (Interfaces::infer(snapshot), detached_nodes(snapshot));
        let mut locations = snapshot.locations().iter().peekable();
        let (mut by_naming, mut by_class) = (FxHashMap::default(), FxHashMap::default());
        let mut classes = Vec::new();
        let indices = PerNode::from_fn(snapshot, |node| {
            let kind = snapshot.kind(node);
            let location = locations.next_if(|(located, _)| *located == node);
            let location = location.map(|&(_, it)| it).filter(|_| kind == NodeKind::Object);
            let interface = is_plain_object(snapshot, node).then(|| interfaces.of(node)).flatten();
            let naming = match (kind, interface) {
                (_, Some(interface)) => Naming::Interface(interface),
                (NodeKind::Object | NodeKind::Native, _) => {
                    Naming::Own { key: snapshot.name_key(node), detached: detached.contains(&node) }
                }
                _ => Naming::Kind(kind),
            };
            *by_naming.entry((naming, location)).or_insert_with(|| {
                let class = Class { name: naming.name(snapshot, &interfaces), location };
                *by_class.entry(class.clone()).or_insert_with(|| {
                    classes.push(class);
                    classes.len() as u32 - 1
                })
            })
        });
        Self { classes, indices }
    }

    pub fn of(&self, node: Node) -> &Class {
        &self.classes[self.index_of(node)]
    }

    /// Equal for the nodes of one class.
    pub fn index_of(&self, node: Node) -> usize {
        self.indices[node] as usize
    }

    /// Largest retained size first. Nodes without a size of their own are left out.
    pub fn totals(&self, tree: &DominatorTree) -> Vec<ClassTotals<'_>> {
        let mut totals: Vec<_> = (self.classes.iter())
            .map(|class| ClassTotals { class, count: 0, shallow_size: 0, retained_size: 0 })
            .collect();
        let mut open_instances = vec![0u32; totals.len()];
        tree.walk(|node, entering| {
            let (index, size) = (self.index_of(node), tree.shallow_size(node));
            if size == 0 {
            } else if entering {
                let total = &mut totals[index];
                total.count += 1;
                total.shallow_size += size;
                if open_instances[index] == 0 {
                    total.retained_size += tree.retained_size(node);
                }
                open_instances[index] += 1;
            } else {
                open_instances[index] -= 1;
            }
        });
        totals.retain(|total| total.count > 0);
        totals.sort_by_key(|total| u64::MAX - total.retained_size);
        totals
    }
}

impl Naming {
    fn name(self, snapshot: &Snapshot, interfaces: &Interfaces<'_>) -> String {
        match self {
            Self::Kind(NodeKind::Hidden) => "(system)".into(),
            Self::Kind(NodeKind::Code) => "(compiled code)".into(),
            Self::Kind(NodeKind::Closure) => "Function".into(),
            Self::Kind(NodeKind::RegExp) => "RegExp".into(),
            Self::Kind(kind) => format!("({})", kind.name()),
            Self::Interface(interface) => interfaces.name(interface).into(),
            Self::Own { key, detached } => {
                let name = without_attributes(snapshot.string(key));
                if detached { format!("Detached {name}") } else { name.into() }
            }
        }
    }
}

/// A browser names an element by its start tag.
fn without_attributes(name: &str) -> Cow<'_, str> {
    match name.split_once(' ') {
        Some((tag, _)) if tag.starts_with('<') => format!("{tag}>").into(),
        _ => name.into(),
    }
}

/// A native node takes the state of one that holds it, and to be attached comes first.
fn detached_nodes(snapshot: &Snapshot) -> FxHashSet<Node> {
    let is_native = |&node: &Node| snapshot.kind(node) == NodeKind::Native;
    let known = snapshot.attachments().iter().filter(|(node, _)| is_native(node));
    let mut states: FxHashMap<_, _> = known.copied().collect();
    for attached in [true, false] {
        let seeds = states.iter().filter(|&(_, &state)| state == attached);
        let mut pending: Vec<_> = seeds.map(|(&node, _)| node).collect();
        while let Some(node) = pending.pop() {
            let edges = snapshot.edges(node).iter();
            let held = edges.filter(|it| !matches!(it.kind(), EdgeKind::Hidden | EdgeKind::Weak));
            for target in held.map(|edge| edge.target()).filter(is_native) {
                states.entry(target).or_insert_with(|| {
                    pending.push(target);
                    attached
                });
            }
        }
    }
    states.into_iter().filter_map(|(node, attached)| (!attached).then_some(node)).collect()
}
