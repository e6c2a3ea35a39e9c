//! The tracing loop. Helpers, the mutator's steps, the final pause and the barrier all mark with it.

use std::ops::Range;

use super::worklist::{LocalWork, Marking, PACKET_SIZE, Packet};
use crate::compact::RecordedSlot;
use crate::helpers::Helpers;
use crate::memory::{Kind, Memory, Object, Offset, SlotKind, bytes};
use crate::protocol::work::{Termination, WorkQueue};
use crate::protocol::{publication, tricolor};
use crate::roots::RootSet;

/// How many objects are on their way into the cache while one is scanned.
const PREFETCH_DEPTH: usize = 8;
/// How much work, in objects and slots, is done between two looks at whether to stop or to share.
const BATCH: usize = 1024;

/// One thread's view of a marking.
pub(crate) struct Marker<'a> {
    pub(super) memory: Memory<'a>,
    pub(super) shared: &'a Marking,
    pub(super) local: &'a mut LocalWork,
    /// Whether references to evacuation candidates are recorded.
    compacting: bool,
    /// Whether the index of waiting ephemerons is kept.
    pub(super) indexing: bool,
}

impl<'a> Marker<'a> {
    #[inline]
    pub(crate) fn new(memory: Memory<'a>, shared: &'a Marking, local: &'a mut LocalWork) -> Self {
        let (compacting, indexing) = (shared.candidates.any(), shared.waiters.is_enabled());
        Self { memory, shared, local, compacting, indexing }
    }

    #[inline]
    pub(crate) fn object(&self, start: Offset) -> Object {
        self.memory.object(start)
    }

    /// Shares all that this marker holds.
    pub(crate) fn flush(&mut self) {
        self.shared.flush(self.memory, self.local);
    }

    pub(crate) fn shade_roots(&mut self, roots: &RootSet<'_>) {
        roots.for_each(&mut |root| {
            if let Some(object) = self.memory.old_referent(root.get()) {
                self.shade(object);
            }
        });
    }

    /// Marks until `should_stop`, or until it finds no more work and returns true. Then it flushes.
    pub(crate) fn drain(&mut self, mut should_stop: impl FnMut() -> bool) -> bool {
        let drained = loop {
            if self.local.grey.is_empty() {
                let Some(packet) = WorkQueue::steal(&self.shared.queue) else { break true };
                self.unpack(packet);
            }
            self.mark_batch();
            if should_stop() {
                break false;
            }
        };
        self.flush();
        drained
    }

    /// Marks until no work is left, with the aid of up to `assistants` helpers.
    pub(crate) fn drain_in_parallel(&mut self, helpers: &Helpers, assistants: usize) {
        let (memory, shared, termination) = (self.memory, self.shared, Termination::new());
        let assist = || {
            termination.join();
            Marker::new(memory, shared, &mut LocalWork::default()).work(&termination);
        };
        helpers.gang(assistants, &assist, || self.work(&termination));
    }

    fn work(&mut self, termination: &Termination) {
        loop {
            while !self.local.grey.is_empty() {
                self.mark_batch();
            }
            let Some(packet) = termination.next(&self.shared.queue) else { return self.flush() };
            self.unpack(packet);
        }
    }

    fn unpack(&mut self, packet: Packet) {
        match packet {
            Packet::Grey(objects) => self.local.grey.extend(objects),
            Packet::Promoted(runs) => {
                let memory = self.memory;
                runs.into_iter()
                    .flat_map(|run| memory.objects(run))
                    .for_each(|object| _ = self.scan(object));
            }
            Packet::Slice { host, slots } => _ = self.scan_slots(self.memory.object(host), slots),
            Packet::Revisit(deferred) => self.revisit(deferred),
        }
    }

    /// Blackens a batch of grey objects, and shares some of the rest.
    fn mark_batch(&mut self) {
        // A ring between the stack and the scan gives each prefetch time to land.
        let mut ring = [0; PREFETCH_DEPTH];
        let (mut entered, mut left, mut work) = (0, 0, 0);
        loop {
            while entered - left < PREFETCH_DEPTH
                && work < BATCH
                && let Some(object) = self.local.grey.pop()
            {
                self.memory.prefetch(object);
                ring[entered % PREFETCH_DEPTH] = object;
                entered += 1;
            }
            if left == entered {
                break;
            }
            work += 1 + self.blacken(ring[left % PREFETCH_DEPTH]);
            left += 1;
        }

        // The oldest entries lead to the largest subgraphs. A short stack also keeps `flush` quick.
        let grey = &mut self.local.grey;
        if grey.len() > 2 * PACKET_SIZE
            || grey.len() > 2 * PREFETCH_DEPTH && self.shared.queue.is_empty()
        {
            let half = grey.len() / 2;
            grey[..half]
                .chunks(PACKET_SIZE)
                .for_each(|part| self.shared.queue.push(Packet::Grey(part.into())));
            grey.drain(..half);
        }
    }

    /// Marks and scans a grey object unless another marker has, and returns how many slots it read.
    #[inline(always)]
    fn blacken(&mut self, start: Offset) -> usize {
        let object = self.memory.object(start);
        let kind = self.memory.page_of(start).kind().expect("a reference leads to a free page");
        let end = if kind == Kind::Large { start + 1 } else { object.end() };
        if !tricolor::blacken(self.memory.marks, start..end) {
            return 0;
        }
        self.local.traced[kind] += bytes(object.size());
        if self.indexing {
            self.wake_ephemerons(start);
        }
        self.scan(object)
    }

    #[inline(always)]
    fn scan(&mut self, object: Object) -> usize {
        self.shade(object.header.shape_id());
        if !self.memory.is_young(object.storage()) {
            self.visit_storage(object.start, object.storage());
        }
        self.scan_slots(object, object.slots())
    }

    /// Scans a packet's worth of `slots`, queues the rest, and returns how many it read.
    #[inline(always)]
    pub(crate) fn scan_slots(&mut self, host: Object, mut slots: Range<Offset>) -> usize {
        if slots.len() > PACKET_SIZE {
            let split = slots.start + PACKET_SIZE as u32;
            self.shared.add_slice(host.start, split..slots.end);
            slots.end = split;
        }
        let count = slots.len();
        host.for_each_slot(
            slots,
            #[inline(always)]
            |slot, kind| match kind {
                SlotKind::Strong => {
                    if let Some(object) = self.follow(slot) {
                        self.shade(object);
                    }
                }
                SlotKind::Weak => self.visit_weak(slot),
                SlotKind::Ephemeron => self.visit_ephemeron(slot),
                SlotKind::ShapeWord => self.visit_shape_word(slot),
            },
        );
        count
    }

    /// Visits the old `storage` that the header of `host` refers to.
    #[inline]
    pub(crate) fn visit_storage(&mut self, host: Offset, storage: Offset) {
        self.record(host, true, storage);
        self.shade(storage);
    }

    /// Makes an old object grey if it is unmarked, and tells whether it was.
    #[inline(always)]
    pub(crate) fn shade(&mut self, object: Offset) -> bool {
        tricolor::shade(self.memory.marks, object, &mut self.local.grey)
    }

    /// The old object that `slot` refers to. The slot is recorded if that object may move.
    #[inline(always)]
    pub(super) fn follow(&mut self, slot: Offset) -> Option<Offset> {
        let object = self.peek(slot)?;
        self.record(slot, false, object);
        Some(object)
    }

    /// The old object that `slot` refers to.
    #[inline(always)]
    pub(super) fn peek(&self, slot: Offset) -> Option<Offset> {
        self.memory.old_referent(publication::load(self.memory.cell(slot)))
    }

    #[inline(always)]
    fn record(&mut self, word: Offset, is_header: bool, target: Offset) {
        if self.compacting
            && let Some(candidate) = self.memory.page_of(target).candidate()
        {
            self.local.recorded.push(RecordedSlot { candidate, is_header, word });
            if self.local.recorded.len() >= PACKET_SIZE {
                self.shared.candidates.record(self.memory, &mut self.local.recorded);
            }
        }
    }
}
