//! The buffer in which compiled code allocates pretenured objects, as it does young ones.
//!
//! It is a piece of the movable space's current hole, so it is black while marking. The objects in it
//! are filled without the barrier, whose work is done for all of them when the buffer is closed: at
//! its renewal, and before any pause or walk.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Collector;
use crate::memory::{Kind, Offset, bytes, words};
use crate::space::Buffer;
use crate::{Address, FastPaths, OLD_BUFFER_SIZE};

impl Collector {
    /// Opens a buffer in place of the last, unless it is time for a look at the schedule. It is for
    /// groups of `group` words, the first of whose objects comes from `site`.
    pub(crate) fn renew_old_buffer(&mut self, fast: &FastPaths, site: Offset, group: u32) {
        self.close_old_buffer(fast);
        if !self.has_credit_for(0) {
            return;
        }
        let memory = self.shared.old.memory();
        let buffer = self.allocators[Kind::Movable].take_up_to(words(OLD_BUFFER_SIZE), group);
        memory.poison(buffer.clone());
        self.debt += bytes(buffer.end - buffer.start);
        self.pretenuring.count_old(memory, site, (buffer.end - buffer.start) / group);
        self.old_buffer_start = buffer.start;
        fast.old_top.set(memory.address(buffer.start).get());
        fast.old_limit.set(memory.address(buffer.end).get());
    }

    pub(crate) fn close_old_buffer(&mut self, fast: &FastPaths) {
        if fast.old_limit.get() == 0 {
            return;
        }
        let [top, limit] = [&fast.old_top, &fast.old_limit]
            .map(|at| self.shared.old.memory().offset(Address::new(at.take())));
        Buffer(top..limit).close(&self.shared.old, Kind::Movable);
        self.record_buffer(self.old_buffer_start..top);
    }

    /// Does the barrier's work for all that the objects of a buffer hold. What they hold of each
    /// other needs none.
    fn record_buffer(&mut self, buffer: Range<Offset>) {
        let shared = self.shared.clone();
        let memory = shared.old.memory();
        let is_marking = self.is_marking();
        let end = if is_marking { memory.end() } else { memory.nursery_end };
        let (of_interest, own) = (memory.region(1..end), memory.region(buffer.clone()));
        for object in memory.objects(buffer.clone()) {
            if is_marking {
                self.record_shape(object.header.shape_id());
            }
            let storage = object.storage();
            if (1..end).contains(&storage) && !buffer.contains(&storage) {
                self.record_store(object.start, object.start, storage);
            }
            let slots = object.slots();
            for (slot, cell) in (slots.start..).zip(memory.cells(slots)) {
                let value = cell.load(Relaxed);
                if let (Some(target), None) = (of_interest.referent(value), own.referent(value)) {
                    self.record_store(object.start, slot, target);
                }
            }
        }
    }
}
