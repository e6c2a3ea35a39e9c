//! Weak slots, shape words and ephemerons.
//!
//! ```text
//!         target unmarked              marking is complete
//! seen ──────────────────▶ deferred ───────────────────────▶ cleared
//!   │                       │    ▲
//!   │ target marked         └────┘ a round: still unmarked
//!   ▼                       │
//! settled ◀─────────────────┘ a round: marked since (an ephemeron's value is shaded)
//! ```
//!
//! Rounds run beside the program, so the final pause is left with little but what it must clear.
//!
//! That can still be millions of table entries, and there is no read barrier to hide them behind. So
//! they are cleared in slices *while marking stays on*: each slice is a pause that first brings marking
//! to completion, at which point whatever is unmarked is unreachable. A target that the program reads
//! from an entry between two slices is intact, and is marked like any other. Weak references outside
//! tables are all cleared before the first slice, so that none can revive a key whose entry is gone.

use std::sync::atomic::Ordering::Relaxed;

use super::deferred::{Deferred, Weakness};
use super::worklist::{PACKET_SIZE, Packet};
use super::{Marker, Marking};
use crate::helpers::Helpers;
use crate::memory::{Kind, Memory, Offset};

/// After this many rounds, if they still find more to mark, ephemerons are indexed by key. A constant
/// number of rounds and one indexed pass make the whole linear.
const ROUNDS_BEFORE_INDEXING: u32 = 3;
/// How many references a pause can go over without regard to the time.
const FEW: usize = 16 << 10;
/// How many packets of clearing make it worth waking a helper.
const PACKETS_PER_HELPER: usize = 256;

impl Marker<'_> {
    pub(super) fn visit_weak(&mut self, slot: Offset) {
        if self.follow(slot).is_some_and(|target| !self.memory.marks.get(target)) {
            // A large object's later pages have no kind.
            let in_table = matches!(self.memory.page_of(slot).kind(), None | Some(Kind::Large));
            self.defer(if in_table { Weakness::TableSlot } else { Weakness::Slot }, slot);
        }
    }

    pub(crate) fn visit_shape_word(&mut self, slot: Offset) {
        if Weakness::ShapeWord.unmarked_target(self.memory, slot).is_some() {
            self.defer(Weakness::ShapeWord, slot);
        }
    }

    pub(super) fn visit_ephemeron(&mut self, key: Offset) {
        self.follow(key);
        self.follow(key + 1);
        if self.must_wait(key) {
            self.defer(Weakness::Ephemeron, key);
        } else {
            self.shade_value(key);
        }
    }

    /// Resolves the ephemerons that wait for the newly marked `key`. One whose key has been replaced
    /// since is still deferred, and is left for a round.
    #[cold]
    pub(super) fn wake_ephemerons(&mut self, key: Offset) {
        for ephemeron in self.shared.waiters.wake(key) {
            if self.peek(ephemeron) == Some(key) {
                self.shade_value(ephemeron);
            }
        }
    }

    /// Drops the references of `deferred` that have been settled, and defers the rest again.
    pub(super) fn revisit(&mut self, Deferred { weakness, mut slots, .. }: Deferred) {
        let checked_at = Some(self.shared.traced().sum());
        self.indexing = self.shared.waiters.is_enabled();
        match weakness {
            Weakness::Ephemeron => slots.retain(|&key| {
                let waiting = self.must_wait(key);
                if !waiting && self.shade_value(key) {
                    self.shared.discovered.store(true, Relaxed);
                }
                waiting
            }),
            _ => slots.retain(|&slot| weakness.unmarked_target(self.memory, slot).is_some()),
        }
        self.shared.deferred.push(Deferred { weakness, slots, checked_at });
    }

    /// In the final pause, with no work left: revisits the ephemerons, and tells whether that made
    /// more work. Unless it is to be `thorough`, it trusts the rounds for all but the stale ones.
    pub(crate) fn revisit_ephemerons(&mut self, rounds: u32, thorough: bool) -> bool {
        let (shared, traced) = (self.shared, self.shared.traced().sum());
        shared.prepare_round(rounds);
        let wanted = |deferred: &Deferred| {
            deferred.weakness == Weakness::Ephemeron && (thorough || deferred.is_stale(traced))
        };
        shared.deferred.take(wanted).into_iter().for_each(|deferred| self.revisit(deferred));
        shared.discovered.load(Relaxed)
    }

    /// With marking complete: clears the weak references outside tables, and then table entries until
    /// `should_stop`.
    pub(crate) fn clear_slice(&mut self, helpers: &Helpers, mut should_stop: impl FnMut() -> bool) {
        let list = &self.shared.deferred;
        clear(self.memory, helpers, &list.take(|deferred| !deferred.weakness.is_table_entry()));
        while let Some(Deferred { weakness, slots, .. }) = list.pop() {
            for slot in slots {
                // A key can have been overwritten since the last round.
                if !weakness.clear_if_dead(self.memory, slot) && weakness == Weakness::Ephemeron {
                    self.shade_value(slot);
                }
            }
            if should_stop() {
                break;
            }
        }
        self.flush();
    }

    /// Whether the key of `ephemeron` is unmarked. A young key is live: the scavenger sees to that.
    #[inline(always)]
    fn must_wait(&self, ephemeron: Offset) -> bool {
        let enlist =
            |key| !self.indexing || self.shared.waiters.wait(self.memory.marks, key, ephemeron);
        Weakness::Ephemeron.unmarked_target(self.memory, ephemeron).is_some_and(enlist)
    }

    #[inline(always)]
    fn shade_value(&mut self, ephemeron: Offset) -> bool {
        self.peek(ephemeron + 1).is_some_and(|value| self.shade(value))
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
    /// Whether more references may have been settled than a pause should go over.
    pub(crate) fn needs_round(&self) -> bool {
        let traced = self.traced().sum();
        self.deferred.count(|deferred| deferred.is_stale(traced)) > FEW
    }

    /// Whether more table entries are left than a pause should clear.
    pub(crate) fn needs_slices(&self) -> bool {
        self.deferred.count(|deferred| deferred.weakness.is_table_entry()) > FEW
    }

    /// Queues the references that may have been settled. `rounds` have gone before.
    pub(crate) fn start_round(&self, rounds: u32) {
        self.prepare_round(rounds);
        let traced = self.traced().sum();
        for deferred in self.deferred.take(|deferred| deferred.is_stale(traced)) {
            self.queue.push(Packet::Revisit(deferred));
        }
    }

    fn prepare_round(&self, rounds: u32) {
        if self.discovered.swap(false, Relaxed) && rounds >= ROUNDS_BEFORE_INDEXING {
            self.waiters.enable();
        }
    }

    /// After a thorough revisit that found nothing, clears every weak reference to an unmarked object.
    pub(crate) fn clear_weak_references(&self, memory: Memory<'_>, helpers: &Helpers) {
        clear(memory, helpers, &self.deferred.take_all());
        self.waiters.reset();
    }
}

fn clear(memory: Memory<'_>, helpers: &Helpers, packets: &[Deferred]) {
    helpers.for_each(
        packets.len() / PACKETS_PER_HELPER,
        packets,
        |Deferred { weakness, slots, .. }| {
            slots.iter().for_each(|&slot| _ = weakness.clear_if_dead(memory, slot));
        },
    );
}
