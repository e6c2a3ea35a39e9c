//! The write barrier's slow paths. The host is old, and the store has been made.
//!
//! A young value's slot is remembered. While marking, a slot with an old value is visited just as
//! the marker would visit it, so a weak slot stays weak, and one that refers to an evacuation
//! candidate is recorded.

use std::ops::Range;

use super::Collector;
use crate::mark::Marker;
use crate::mark::PACKET_SIZE;
use crate::memory::Offset;

/// An overfull remembered set asks for a safepoint once for this many entries.
const WAKE_INTERVAL: usize = 256;

impl Collector {
    /// `word` is a slot of `host`, or its header if `target` has become its storage.
    #[inline]
    pub(crate) fn record_store(&mut self, host: Offset, word: Offset, target: Offset) {
        let memory = self.shared.old.memory();
        if memory.is_young(target) {
            self.remember(word, word == host);
        } else if self.is_marking()
            && (!memory.marks.get(target) || memory.page_of(target).candidate().is_some())
        {
            self.mark_for_barrier(|marker| match word == host {
                true => marker.visit_storage(host, target),
                false => _ = marker.scan_slots(marker.object(host), word..word + 1),
            });
        } else {
            self.idle_barriers = self.idle_barriers.wrapping_add(1);
            if self.idle_barriers == 0 {
                // A program that stores without allocating would pay for this marking for ever.
                self.shared.wake();
            }
        }
    }

    pub(crate) fn record_range(&mut self, host: Offset, slots: Range<Offset>) {
        let (memory, remembered) = (self.shared.old.memory(), &mut self.remembered);
        let (host, young) = (memory.object(host), memory.region(1..memory.nursery_end));
        host.for_each_reference(memory, slots.clone(), |slot, value| {
            if young.referent(value).is_some() {
                remembered.insert(slot, false);
            }
        });
        if self.is_marking() {
            // Nothing is queued, or a program that keeps copying would keep marking from ending.
            for start in slots.clone().step_by(PACKET_SIZE) {
                let part = start..slots.end.min(start + PACKET_SIZE as u32);
                self.mark_for_barrier(|marker| _ = marker.scan_slots(host, part));
            }
        }
        if self.remembers_too_much() {
            self.shared.wake();
        }
    }

    /// Does the barrier's work for all that the deferred objects hold.
    pub(crate) fn record_deferred(&mut self) {
        while let Some(host) = self.deferred.pop() {
            let object = self.shared.old.memory().object(host);
            self.record_shape(object.header.shape_id());
            if object.storage() != 0 {
                self.record_store(host, host, object.storage());
            }
            self.record_range(host, object.slots());
        }
    }

    /// `shape` has become the shape of an old object.
    #[inline]
    pub(crate) fn record_shape(&mut self, shape: Offset) {
        if self.is_marking() && !self.shared.old.memory().marks.get(shape) {
            self.mark_for_barrier(|marker| _ = marker.shade(shape));
        }
    }

    pub(crate) fn record_shape_word(&mut self, slot: Offset) {
        if self.is_marking() {
            self.mark_for_barrier(|marker| marker.visit_shape_word(slot));
        }
    }

    #[inline]
    fn remember(&mut self, word: Offset, is_header: bool) {
        let grew = self.remembered.insert(word, is_header);
        let count = self.remembered.entries().len();
        if grew && self.remembers_too_much() && count.is_multiple_of(WAKE_INTERVAL) {
            self.shared.wake();
        }
    }

    /// Whether the remembered set holds a pause's worth of work, which makes a scavenge due.
    #[inline]
    pub(super) fn remembers_too_much(&self) -> bool {
        self.remembered.entries().len() >= self.max_remembered
    }

    #[inline(never)]
    fn mark_for_barrier(&mut self, action: impl FnOnce(&mut Marker<'_>)) {
        let (memory, marking) = (self.shared.old.memory(), &self.shared.marking);
        action(&mut Marker::new(memory, marking, &mut self.local_work));
        if self.local_work.is_full() {
            marking.flush(memory, &mut self.local_work);
            // A program that stores without allocating must not pile up work that nobody does.
            self.shared.wake();
        }
    }
}
