//! Where in the program an object is kept, in terms that mean the same in every snapshot.
//!
//! A place is a retainer path without its indices and keys, such as `users → * → history → *`. An
//! object's internal parts are in its own place, and all links of a chain are in one. So a program
//! has few places however large its heap is, and a leak is a place that fills.

use std::hash::{BuildHasher, Hash};
use std::iter::successors;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::step::V8_PROXY;
use super::{Link, RetainerTree, Step, is_stack};
use crate::heap::interfaces::is_plain_object;
use crate::snapshot::{EdgeKind, Node, NodeKind, PerNode, Snapshot};

/// An object with this many properties may be a dictionary.
const MANY_PROPERTIES: usize = 16;
/// These bound the places of a heap whose paths follow no pattern.
const MAX_DEPTH: usize = 48;
const MAX_PLACES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::heap) struct Place(u32);

impl Place {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A tree that the snapshots of one process share. A place comes after its parent.
pub(in crate::heap) struct Places {
    entries: Vec<Entry>,
    children: FxHashMap<(Place, Label), Place>,
    known_moves: FxHashMap<(Place, Label, Sort), Place>,
}

struct Entry {
    parent: Place,
    /// That of the first object that came here.
    sort: Sort,
    is_engines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Label {
    /// A hash of the name.
    Named(u64),
    Item,
    /// To compiled code, shapes and the engine's own tables.
    Engine,
}

/// A hash of an object's class, or of its properties' names.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::heap) enum Sort {
    /// One that is met again below itself shows a recursive structure.
    Specific(u64),
    /// Arrays, maps and the like, which are often nested without being that.
    Generic(u64),
}

/// Where a node is, and how it came there.
#[derive(Clone, Copy)]
pub(in crate::heap) struct Position {
    pub place: Place,
    /// False for a part of another node.
    pub is_whole: bool,
    /// It is the value of a dictionary's key, whose name has been left out.
    pub is_keyed: bool,
}

impl Places {
    pub fn new() -> Self {
        let root = Entry { parent: Place::ROOT, sort: Sort::Generic(0), is_engines: true };
        Self {
            entries: vec![root],
            children: FxHashMap::default(),
            known_moves: FxHashMap::default(),
        }
    }

    /// Parents first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = Place> + ExactSizeIterator + use<> {
        (0..self.entries.len() as u32).map(Place)
    }

    pub fn parent(&self, place: Place) -> Option<Place> {
        (place != Place::ROOT).then(|| self.entries[place.index()].parent)
    }

    /// Whether what is here is the engine's business, such as the code that it compiles.
    pub fn is_engines(&self, place: Place) -> bool {
        self.entries[place.index()].is_engines
    }

    /// Places every node that is reached. `pinned` overrules the path to a node.
    pub fn locate(
        &mut self,
        snapshot: &Snapshot,
        tree: &RetainerTree,
        pinned: impl Fn(Node) -> Option<Place>,
    ) -> PerNode<Position> {
        let nowhere = Position { place: Place::ROOT, is_whole: false, is_keyed: false };
        let mut positions = PerNode::new(snapshot, nowhere);
        let mut keys = Keys { holder: Node::ROOT, values_by_sort: FxHashMap::default() };
        for &node in tree.order().iter().filter(|&&node| node != Node::ROOT) {
            let (parent, label, is_keyed) = match tree.link(node) {
                Link::From(from, edge) => {
                    let step = Step::of(snapshot, from, snapshot.edge(edge as usize));
                    let is_keyed = matches!(step, Step::Property(name) if keys.is_key(snapshot, from, name, node));
                    let label = if is_keyed {
                        Some(Label::Item)
                    } else {
                        label(snapshot, from, step, node)
                    };
                    (positions[from].place, label, is_keyed)
                }
                _ => (Place::ROOT, Some(Label::Named(hash(snapshot.id(node)))), false),
            };
            let place = match label {
                Some(Label::Engine) if self.is_engines(parent) => parent,
                Some(label) => {
                    pinned(node).unwrap_or_else(|| self.enter(parent, label, sort(snapshot, node)))
                }
                None => parent,
            };
            let is_whole = label.is_some_and(|label| label != Label::Engine);
            positions[node] = Position { place, is_whole, is_keyed };
        }
        positions
    }

    fn enter(&mut self, parent: Place, label: Label, sort: Sort) -> Place {
        if let Some(&place) = self.known_moves.get(&(parent, label, sort)) {
            return place;
        }
        let lineage: Vec<_> = successors(Some(parent), |&place| self.parent(place)).collect();
        let mut alike = lineage.iter().filter(|place| self.entries[place.index()].sort == sort);
        let place = match sort {
            _ if label == Label::Engine => self.child(parent, label, sort),
            Sort::Specific(_) if let Some(&earlier) = alike.next() => earlier,
            Sort::Generic(_)
                if lineage.len() > MAX_DEPTH / 3
                    && let Some(&earlier) = alike.nth(2) =>
            {
                earlier
            }
            _ if lineage.len() > MAX_DEPTH => parent,
            _ => self.child(parent, label, sort),
        };
        self.known_moves.insert((parent, label, sort), place);
        place
    }

    fn child(&mut self, parent: Place, label: Label, sort: Sort) -> Place {
        let is_new = !self.children.contains_key(&(parent, label));
        let label = if is_new && self.entries.len() >= MAX_PLACES { Label::Item } else { label };
        let is_engines =
            label == Label::Engine || (parent != Place::ROOT && self.is_engines(parent));
        *self.children.entry((parent, label)).or_insert_with(|| {
            self.entries.push(Entry { parent, sort, is_engines });
            Place(self.entries.len() as u32 - 1)
        })
    }
}

/// `None` for a part of the same object.
fn label(snapshot: &Snapshot, from: Node, step: Step<'_>, node: Node) -> Option<Label> {
    let kind = snapshot.kind(node);
    Some(match step {
        _ if matches!(kind, NodeKind::Code | NodeKind::Shape) => Label::Engine,
        _ if kind == NodeKind::Synthetic => Label::Named(hash(snapshot.name(node))),
        Step::Inside => return None,
        Step::Item if snapshot.kind(from) == NodeKind::Synthetic => match kind {
            NodeKind::Object | NodeKind::Closure | NodeKind::Native => {
                Label::Named(hash(sort(snapshot, node)))
            }
            _ if is_stack(snapshot, from) => Label::Named(hash(sort(snapshot, node))),
            _ => Label::Engine,
        },
        Step::Item => Label::Item,
        // The table is replaced as it grows.
        Step::WeakMapValue(_) => Label::Named(0),
        Step::Variable(name) | Step::Property(name) | Step::Field(name) => Label::Named(hash(name)),
    })
}

pub(in crate::heap) fn sort(snapshot: &Snapshot, node: Node) -> Sort {
    let name = snapshot.name(node);
    match snapshot.kind(node) {
        _ if is_plain_object(snapshot, node) => {
            let edges = snapshot.edges(node).iter().filter(|it| it.kind() == EdgeKind::Property);
            let names =
                edges.filter_map(|&it| snapshot.edge_name(it)).filter(|&it| it != "__proto__");
            match names
                .take(MANY_PROPERTIES)
                .fold((0, 0), |(count, sum), it| (count + 1, hash((sum, it))))
            {
                (0 | MANY_PROPERTIES, _) => Sort::Generic(hash(name)),
                (_, names) => Sort::Specific(names),
            }
        }
        NodeKind::Object if matches!(name, "Array" | "Map" | "Set") => Sort::Generic(hash(name)),
        NodeKind::Object if snapshot.is_scope(node) => Sort::Generic(hash("scope")),
        NodeKind::Object | NodeKind::Native => Sort::Specific(hash(name)),
        NodeKind::Hidden if name == V8_PROXY => Sort::Specific(hash(name)),
        NodeKind::Closure => {
            let location = snapshot.location(node).map(|it| (it.script_id, it.line, it.column));
            Sort::Specific(hash((name, location)))
        }
        kind if kind.is_string() => Sort::Generic(hash(NodeKind::String)),
        kind => Sort::Generic(hash(kind)),
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Tells a dictionary's keys from names that the program spells out.
struct Keys {
    holder: Node,
    values_by_sort: FxHashMap<Sort, usize>,
}

impl Keys {
    /// This is quick if a holder's properties are asked about one after another.
    fn is_key(&mut self, snapshot: &Snapshot, holder: Node, name: &str, value: Node) -> bool {
        let edges = snapshot.edges(holder);
        if edges.len() < MANY_PROPERTIES {
            return false;
        }
        if holder != self.holder {
            *self = Self { holder, values_by_sort: FxHashMap::default() };
            for edge in edges.iter().filter(|edge| edge.kind() == EdgeKind::Property) {
                *self.values_by_sort.entry(sort(snapshot, edge.target())).or_default() += 1;
            }
        }
        let alike = self.values_by_sort.get(&sort(snapshot, value)).copied().unwrap_or(0);
        alike >= MANY_PROPERTIES || name.bytes().filter(u8::is_ascii_digit).count() > 2
    }
}
