//! What each place holds in one snapshot.

use std::ops::{AddAssign, SubAssign};

use crate::heap::retention::{Place, Places, Position, RetainerTree};
use crate::snapshot::{Age, Node, NodeKind, PerNode, Snapshot};

pub(super) struct Census(Vec<Tally>);

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The objects that are in the place itself.
    pub members: u64,
    /// Theirs, with their tables and other parts.
    pub own_bytes: u64,
    pub own_edges: u64,
    pub total: Total,
}

/// What is in a place and in all below it.
#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    pub bytes: u64,
    pub objects: u64,
    /// Of the bytes, those of code and shapes.
    pub engine_bytes: u64,
    /// Of those, what is gone by the last snapshot.
    pub lost_bytes: u64,
    pub lost_objects: u64,
    /// The objects that are not in the snapshot before.
    pub new_objects: u64,
}

impl Census {
    pub fn take(
        snapshot: &Snapshot,
        tree: &RetainerTree,
        places: &Places,
        positions: &PerNode<Position>,
        before: Option<Age>,
        survives: impl Fn(Node) -> bool,
    ) -> Self {
        let mut tallies = vec![Tally::default(); places.all().len()];
        for &node in tree.order() {
            let (tally, is_lost) = (&mut tallies[positions[node].place.index()], !survives(node));
            let (bytes, objects) = (snapshot.self_size(node), u64::from(positions[node].is_whole));
            let [lost_bytes, lost_objects] =
                [bytes, objects].map(|it| if is_lost { it } else { 0 });
            tally.members += objects;
            tally.own_bytes += bytes;
            // What piles up among the roots has a place of its own. The rest is an accident of the moment.
            if snapshot.kind(node) != NodeKind::Synthetic {
                tally.own_edges += snapshot.edges(node).len() as u64;
            }
            let engine_bytes = if places.is_engines(positions[node].place) { bytes } else { 0 };
            let is_new = before.is_some_and(|age| !age.knows(snapshot.id(node)));
            let new_objects = if is_new { objects } else { 0 };
            tally.total +=
                Total { bytes, objects, engine_bytes, lost_bytes, lost_objects, new_objects };
        }
        for place in places.all().rev() {
            if let Some(parent) = places.parent(place) {
                let total = tallies[place.index()].total;
                tallies[parent.index()].total += total;
            }
        }
        Self(tallies)
    }

    /// A place that a later census found is empty in this one.
    pub fn of(&self, place: Place) -> Tally {
        self.0.get(place.index()).copied().unwrap_or_default()
    }
}

impl AddAssign for Total {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.objects += other.objects;
        self.engine_bytes += other.engine_bytes;
        self.lost_bytes += other.lost_bytes;
        self.lost_objects += other.lost_objects;
        self.new_objects += other.new_objects;
    }
}

impl SubAssign for Total {
    fn sub_assign(&mut self, part: Self) {
        self.bytes -= part.bytes;
        self.objects -= part.objects;
        self.engine_bytes -= part.engine_bytes;
        self.lost_bytes -= part.lost_bytes;
        self.lost_objects -= part.lost_objects;
        self.new_objects -= part.new_objects;
    }
}
