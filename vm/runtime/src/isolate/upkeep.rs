//! What the runtime does after a full collection: bytecode grows older, and tables shrink.

use crate::*;

impl Cx<'_> {
    /// Asks for a poll if there is upkeep to do. Allocation calls this, and so paces it.
    pub(super) fn schedule_upkeep(&self) {
        let Isolate { heap, upkeep_after, shrinking, interrupts, .. } = self.isolate;
        if heap.full_collections() != upkeep_after.get() || shrinking.is_under_way() {
            interrupts.request_poll();
        }
    }

    /// Does a pause's worth at most.
    pub(super) fn do_upkeep(&mut self) {
        let collections = self.heap().full_collections();
        if self.isolate.upkeep_after.replace(collections) != collections {
            self.flush_old_code();
            self.isolate.shrinking.restart();
        }
        self.shrink_intern_tables();
    }

    /// At the heap limit: gives up all that can be spared, however long it takes.
    pub(super) fn do_all_upkeep(&mut self) {
        self.flush_idle_code();
        self.isolate.shrinking.restart();
        while self.isolate.shrinking.is_under_way() {
            self.shrink_intern_tables();
        }
    }
}
