//! Weak slots, shape words and ephemerons.
//!
//! One whose target is unmarked when the marker or the barrier sees it is *deferred*. Beside the
//! program, rounds revisit the deferred ones and drop those whose targets have been marked since. So
//! the final pause is left with little but those that it must clear, however large their tables.
//!
//! A deferred entry is the slot's place and not its value, which is always read afresh: a store of a
//! non-reference passes no barrier.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use super::worklist::{PACKET_SIZE, Packet};
use super::{Marker, Marking};
use crate::CLEARED;
use crate::helpers::Helpers;
use crate::memory::{Memory, Offset};
use crate::protocol::publication;
use crate::sync::lock;

/// After this many rounds that each found more to mark, ephemerons are indexed by key. A constant
/// number of rounds and one indexed pass make the whole linear.
const ROUNDS_BEFORE_INDEXING: u32 = 3;
/// How many packets of clearing make it worth waking a helper.
const PACKETS_PER_HELPER: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weakness {
    Slot,
    ShapeWord,
    Ephemeron,
}

impl Weakness {
    pub(super) const ALL: [Self; 3] = [Self::Slot, Self::ShapeWord, Self::Ephemeron];

    /// The unmarked object that `slot` holds weakly, if any.
    #[inline(always)]
    fn unmarked_target(self, memory: Memory<'_>, slot: Offset) -> Option<Offset> {
        let word = publication::load(memory.cell(slot));
        let target = match self {
            Self::Slot | Self::Ephemeron => memory.old_referent(word),
            Self::ShapeWord => Some(word as Offset).filter(|&shape| shape != 0),
        };
        target.filter(|&target| !memory.marks.get(target))
    }
}

/// Weak references of one kind.
pub(super) struct Deferred {
    pub(super) weakness: Weakness,
    pub(super) slots: Vec<Offset>,
}

impl Marker<'_> {
    pub(super) fn visit_weak(&mut self, slot: Offset) {
        self.follow(slot);
        self.defer_if_unmarked(Weakness::Slot, slot);
    }

    pub(crate) fn visit_shape_word(&mut self, slot: Offset) {
        self.defer_if_unmarked(Weakness::ShapeWord, slot);
    }

    pub(super) fn visit_ephemeron(&mut self, key: Offset) {
        self.follow(key);
        self.follow(key + 1);
        self.resolve(key);
    }

    /// Shades the value of an ephemeron whose key is live, and tells whether it was unmarked.
    /// Otherwise defers the ephemeron. A young key is live: the scavenger sees to that.
    #[inline(always)]
    fn resolve(&mut self, ephemeron: Offset) -> bool {
        let waiting =
            Weakness::Ephemeron.unmarked_target(self.memory, ephemeron).is_some_and(|key| {
                !self.indexing || self.shared.waiters.wait(self.memory.marks, key, ephemeron)
            });
        if waiting {
            self.defer(Weakness::Ephemeron, ephemeron);
        }
        !waiting && self.peek(ephemeron + 1).is_some_and(|value| self.shade(value))
    }

    /// Resolves the ephemerons that wait for the newly marked `key`.
    #[cold]
    pub(super) fn wake_ephemerons(&mut self, key: Offset) {
        self.shared.waiters.wake(key).into_iter().for_each(|ephemeron| _ = self.resolve(ephemeron));
    }

    pub(super) fn revisit(&mut self, Deferred { weakness, slots }: &Deferred) {
        if *weakness != Weakness::Ephemeron {
            return slots.iter().for_each(|&slot| self.defer_if_unmarked(*weakness, slot));
        }
        self.indexing = self.shared.waiters.is_enabled();
        if slots.iter().fold(false, |shaded, &ephemeron| self.resolve(ephemeron) | shaded) {
            self.shared.discovered.store(true, Relaxed);
        }
    }

    /// In the final pause, with no work left: revisits every ephemeron, and tells whether that made
    /// more work. `rounds` have gone before.
    pub(crate) fn revisit_ephemerons(&mut self, rounds: u32) -> bool {
        let (memory, shared) = (self.memory, self.shared);
        shared.prepare_round(rounds);
        // Most packets hold only dead keys by now, and can stay as they are.
        let changed = |deferred: &mut Deferred| {
            let is_live = |&key: &Offset| deferred.weakness.unmarked_target(memory, key).is_none();
            deferred.weakness == Weakness::Ephemeron
                && (shared.waiters.is_enabled() || deferred.slots.iter().any(is_live))
        };
        let packets: Vec<_> = lock(&shared.deferred).extract_if(.., changed).collect();
        packets.iter().for_each(|deferred| self.revisit(deferred));
        self.flush();
        shared.discovered.load(Relaxed)
    }

    #[inline(always)]
    fn defer_if_unmarked(&mut self, weakness: Weakness, slot: Offset) {
        if weakness.unmarked_target(self.memory, slot).is_some() {
            self.defer(weakness, slot);
        }
    }

    #[inline(always)]
    fn defer(&mut self, weakness: Weakness, slot: Offset) {
        let slots = &mut self.local.deferred[weakness as usize];
        slots.push(slot);
        if slots.len() >= PACKET_SIZE {
            self.shared.flush_deferred(self.local, weakness);
        }
    }
}

impl Marking {
    /// Queues all that is deferred, unless the last of the `rounds` so far found nothing to mark.
    pub(crate) fn start_round(&self, rounds: u32) -> bool {
        if rounds != 0 && !self.discovered.load(Relaxed) {
            return false;
        }
        self.prepare_round(rounds);
        let deferred = mem::take(&mut *lock(&self.deferred));
        let any = !deferred.is_empty();
        deferred.into_iter().for_each(|deferred| self.queue.push(Packet::Revisit(deferred)));
        any
    }

    fn prepare_round(&self, rounds: u32) {
        if self.discovered.swap(false, Relaxed) && rounds >= ROUNDS_BEFORE_INDEXING {
            self.waiters.enable();
        }
    }

    /// Once marking is complete, clears every weak reference to an unmarked object.
    pub(crate) fn clear_weak_references(&self, memory: Memory<'_>, helpers: &Helpers) {
        let deferred = mem::take(&mut *lock(&self.deferred));
        helpers.for_each(
            deferred.len() / PACKETS_PER_HELPER,
            &deferred,
            |Deferred { weakness, slots }| {
                for &slot in
                    slots.iter().filter(|&&slot| weakness.unmarked_target(memory, slot).is_some())
                {
                    memory.store(slot, if *weakness == Weakness::ShapeWord { 0 } else { CLEARED });
                    if *weakness == Weakness::Ephemeron {
                        memory.store(slot + 1, CLEARED);
                    }
                }
            },
        );
        self.waiters.reset();
    }
}
