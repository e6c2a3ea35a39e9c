//! The weak references whose targets were unmarked when the marker or the barrier last saw them.
//!
//! An entry is the slot's place and not its value, which is always read afresh: a store of a
//! non-reference passes no barrier.

use std::mem;
use std::sync::Mutex;

use crate::CLEARED;
use crate::memory::{Memory, Offset};
use crate::protocol::publication;
use crate::sync::lock;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weakness {
    Slot,
    ShapeWord,
    /// A weak slot of a large object.
    TableSlot,
    Ephemeron,
}

impl Weakness {
    pub(super) const ALL: [Self; 4] =
        [Self::Slot, Self::ShapeWord, Self::TableSlot, Self::Ephemeron];

    /// Whether references of this kind may be cleared a slice at a time.
    pub(super) fn is_table_entry(self) -> bool {
        matches!(self, Self::TableSlot | Self::Ephemeron)
    }

    /// The unmarked object that `slot` holds weakly, if any.
    #[inline(always)]
    pub(super) fn unmarked_target(self, memory: Memory<'_>, slot: Offset) -> Option<Offset> {
        let word = publication::load(memory.cell(slot));
        let target = match self {
            Self::ShapeWord => Some(word as Offset).filter(|&shape| shape != 0),
            Self::Slot | Self::TableSlot | Self::Ephemeron => memory.old_referent(word),
        };
        target.filter(|&target| !memory.marks.get(target))
    }

    /// Clears `slot` if its target is unmarked, and tells whether it was.
    #[inline(always)]
    pub(super) fn clear_if_dead(self, memory: Memory<'_>, slot: Offset) -> bool {
        let is_dead = self.unmarked_target(memory, slot).is_some();
        if is_dead {
            memory.store(slot, if self == Self::ShapeWord { 0 } else { CLEARED });
            if self == Self::Ephemeron {
                memory.store(slot + 1, CLEARED);
            }
        }
        is_dead
    }
}

/// A packet of weak references of one kind.
pub(super) struct Deferred {
    pub(super) weakness: Weakness,
    pub(super) slots: Vec<Offset>,
    /// How many bytes had been traced when the packet was last revisited. For as long as that is
    /// the total, no target in it can have been marked.
    pub(super) checked_at: Option<usize>,
}

impl Deferred {
    /// Whether a round should revisit the packet, now that `traced` bytes are marked. Ephemerons must
    /// be up to date. For the others one round is enough, since clearing looks at each again.
    pub(super) fn is_stale(&self, traced: usize) -> bool {
        self.checked_at.is_none_or(|then| self.weakness == Weakness::Ephemeron && then != traced)
    }
}

#[derive(Default)]
pub(super) struct DeferredList(Mutex<Vec<Deferred>>);

impl DeferredList {
    pub(super) fn push(&self, deferred: Deferred) {
        if !deferred.slots.is_empty() {
            lock(&self.0).push(deferred);
        }
    }

    pub(super) fn pop(&self) -> Option<Deferred> {
        lock(&self.0).pop()
    }

    /// How many references the `wanted` packets hold.
    pub(super) fn count(&self, wanted: impl Fn(&Deferred) -> bool) -> usize {
        lock(&self.0)
            .iter()
            .filter(|deferred| wanted(deferred))
            .map(|deferred| deferred.slots.len())
            .sum()
    }

    pub(super) fn take(&self, wanted: impl Fn(&Deferred) -> bool) -> Vec<Deferred> {
        lock(&self.0).extract_if(.., |deferred| wanted(deferred)).collect()
    }

    pub(super) fn take_all(&self) -> Vec<Deferred> {
        mem::take(&mut lock(&self.0))
    }
}
