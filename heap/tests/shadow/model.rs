//! The shadow graph: what the heap should hold, in plain Rust.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use caroni_heap::{Layout, Tail};

/// Every object carries its id in a raw word.
pub type Id = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Three strong slots, a weak one, and storage.
    Record,
    Array,
    WeakArray,
    /// A strong slot, and ephemerons.
    Table,
    Caches,
    /// Raw words that look like references.
    Raw,
    /// The shape of some records.
    Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Strong,
    Weak,
    Key,
    Value,
    ShapeWord,
    Raw,
}

impl Kind {
    pub const OBJECTS: [Self; 6] =
        [Self::Record, Self::Array, Self::WeakArray, Self::Table, Self::Caches, Self::Raw];

    pub fn layout(self) -> Layout {
        let id = Layout::new().raw_bytes(8);
        match self {
            Self::Record => id.strong_words(3).weak_words(1).with_storage(),
            Self::Array => id.tail(Tail::Strong),
            Self::WeakArray => id.tail(Tail::Weak),
            Self::Table => id.strong_words(1).tail(Tail::Ephemerons),
            Self::Caches => id.tail(Tail::Caches),
            Self::Raw => id.tail(Tail::Words),
            Self::Shape => crate::mock::SHAPE,
        }
    }

    /// How many words come between the header and the first slot. The last is the id.
    pub fn prefix(self) -> usize {
        if self == Self::Shape { 2 } else { 1 }
    }

    pub fn role(self, slot: usize) -> Role {
        match (self, slot) {
            (Self::Record, 3) | (Self::WeakArray, _) => Role::Weak,
            (Self::Record | Self::Array | Self::Shape, _) | (Self::Table, 0) => Role::Strong,
            (Self::Table, _) => [Role::Value, Role::Key][slot % 2],
            (Self::Caches, _) => [Role::ShapeWord, Role::Weak, Role::Strong][slot % 3],
            (Self::Raw, _) => Role::Raw,
        }
    }
}

/// What a slot or a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Object(Id),
    Bits(u64),
    /// A shape, and the raw half.
    ShapeWord(Id, u32),
}

impl Content {
    pub fn id(self) -> Option<Id> {
        match self {
            Self::Object(id) | Self::ShapeWord(id, _) => Some(id),
            Self::Bits(_) => None,
        }
    }
}

pub struct Node {
    pub kind: Kind,
    pub slots: Vec<Content>,
    /// A record's shape, unless it is the lasting one.
    pub shape: Option<Id>,
    /// A record's storage, or else its hash, or 0.
    pub storage: Content,
    /// Where the object is, if it may not move.
    pub pinned_at: Option<u64>,
    /// Its snapshot id, if it was given one.
    pub name: Option<u32>,
    /// How often the resource attached to it was dropped.
    pub drops: Option<Arc<AtomicUsize>>,
}

/// The ids that `roots` keep alive, by the naive fixed point.
pub fn reachable(nodes: &HashMap<Id, Node>, roots: &[Content]) -> HashSet<Id> {
    let mut live = HashSet::new();
    let mut work: Vec<Id> = roots.iter().filter_map(|root| root.id()).collect();
    let mut ephemerons = Vec::new();
    while !work.is_empty() {
        while let Some(id) = work.pop() {
            if !live.insert(id) {
                continue;
            }
            let node = &nodes[&id];
            work.extend(node.shape.into_iter().chain(node.storage.id()));
            for (index, slot) in node.slots.iter().enumerate() {
                match node.kind.role(index) {
                    Role::Strong => work.extend(slot.id()),
                    Role::Key => ephemerons.push((slot.id(), node.slots[index + 1].id())),
                    _ => {}
                }
            }
        }
        let resolved =
            ephemerons.extract_if(.., |(key, _)| key.is_none_or(|key| live.contains(&key)));
        work.extend(resolved.filter_map(|(_, value)| value));
    }
    live
}
