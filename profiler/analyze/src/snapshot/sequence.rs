//! Matches the objects of an earlier snapshot with those of a later one.

use std::fmt;

use rustc_hash::FxHashMap;

use super::{Node, NodeKind, PerNode, Snapshot};

/// V8 knows objects by address, and now and then hands a dead one's id to its successor.
const TOLERATED_MISMATCHES: f64 = 0.02;

#[derive(Debug, PartialEq, Eq)]
pub enum SequenceError {
    DifferentProcesses,
    OutOfOrder,
}

impl fmt::Display for SequenceError {
    /// Follows the names of the two.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::DifferentProcesses => {
                "are from different processes, so their objects cannot be matched"
            }
            Self::OutOfOrder => "are out of order: give the snapshots as they were taken",
        })
    }
}

/// The nodes of the later snapshot, by id.
pub struct Later<'a> {
    snapshot: &'a Snapshot,
    nodes: FxHashMap<u32, Node>,
    age: Age,
}

/// What became of the nodes of an earlier snapshot.
pub struct Fates {
    /// The root stands for none.
    successors: PerNode<Node>,
    age: Age,
}

/// Orders snapshots that have been matched with the same later one.
#[derive(Clone, Copy)]
pub struct Age {
    number: Option<u64>,
    newest: u32,
    objects: usize,
    survivors: usize,
}

impl<'a> Later<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let nodes = snapshot.nodes().map(|node| (snapshot.id(node), node)).collect();
        Self { snapshot, nodes, age: Age::of(snapshot) }
    }

    pub fn fates(&self, earlier: &Snapshot) -> Result<Fates, SequenceError> {
        let later = self.snapshot;
        let [heap, later_heap] = [earlier, later].map(|it| it.origin.as_ref().map(|it| &it.heap));
        if heap != later_heap {
            return Err(SequenceError::DifferentProcesses);
        }
        let (mut survivors, mut mismatches) = (0, 0);
        let successors = PerNode::from_fn(earlier, |node| {
            let Some(&successor) = self.nodes.get(&earlier.id(node)) else { return Node::ROOT };
            let (kind, later_kind) = (earlier.kind(node), later.kind(successor));
            // A rope can turn into a flat string.
            let is_same = (kind.is_string() && later_kind.is_string())
                || (kind == later_kind && earlier.name(node) == later.name(successor));
            if has_lasting_id(earlier, node) {
                *(if is_same { &mut survivors } else { &mut mismatches }) += 1;
            }
            if is_same { successor } else { Node::ROOT }
        });
        if heap.is_none() && mismatches as f64 > TOLERATED_MISMATCHES * survivors as f64 {
            return Err(SequenceError::DifferentProcesses);
        }
        let age = Age { survivors, ..Age::of(earlier) };
        match age.precedes(self.age) {
            true => Ok(Fates { successors, age }),
            false => Err(SequenceError::OutOfOrder),
        }
    }
}

impl Fates {
    /// The same object in the later snapshot, if it is still alive.
    pub fn successor(&self, node: Node) -> Option<Node> {
        Some(self.successors[node]).filter(|&it| it != Node::ROOT || node == Node::ROOT)
    }

    pub fn age(&self) -> Age {
        self.age
    }
}

impl Age {
    fn of(snapshot: &Snapshot) -> Self {
        let ids =
            snapshot.nodes().filter(|&it| has_lasting_id(snapshot, it)).map(|it| snapshot.id(it));
        let (objects, newest) = ids.fold((0, 0), |(count, newest), id| (count + 1, id.max(newest)));
        let number = snapshot.origin.as_ref().map(|origin| origin.number);
        Self { number, newest, objects, survivors: objects }
    }

    /// Whether the object of a later snapshot with this id was there already.
    pub fn knows(self, id: u32) -> bool {
        id <= self.newest
    }

    /// Ids only rise, so the newest falls only if objects have died and none has been made.
    pub fn precedes(self, other: Self) -> bool {
        if let Some((number, other)) = self.number.zip(other.number) {
            return number <= other;
        }
        self.newest <= other.newest
            || (self.objects > other.objects && self.survivors == other.survivors)
    }
}

/// Node numbers its native objects anew for each snapshot.
fn has_lasting_id(snapshot: &Snapshot, node: Node) -> bool {
    matches!(snapshot.kind(node), NodeKind::Object | NodeKind::Closure | NodeKind::String)
}
