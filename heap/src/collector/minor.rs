//! Scavenges, and all that has to follow the young objects when they move.

use std::mem;
use std::time::Instant;

use super::pause::Pause;
use super::{Collector, Mutator};
use crate::memory::{Kind, bytes};
use crate::policy::{Limits, ScavengeReport};
use crate::young::{MIN_SEMISPACE, Scavenge};
use crate::{Cause, EventKind};

/// Which survivors a scavenge promotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Promote {
    /// Those that have survived before.
    Aged,
    /// All, which leaves the young generation and the remembered set empty.
    All,
}

impl Collector {
    /// A pause that collects the young generation, and then resizes it.
    pub(super) fn scavenge(&mut self, mutator: &Mutator<'_>, cause: Cause) {
        // Only a scavenge that the program's own pace brought on says what the next will be like.
        let typical = cause == Cause::AllocationFailure;
        // Survivors that stayed young would keep an overfull set so, and bring on another at once.
        let tenures = typical && (self.remembers_too_much() || self.young_sizer.should_tenure());
        let promote =
            if tenures || cause == Cause::MemoryReducer { Promote::All } else { Promote::Aged };
        let mut pause = self.begin_pause(mutator, cause);
        let report = self.evacuate_nursery(mutator, promote, &mut pause);
        if typical {
            let size = self.young_sizer.observe(&report, self.limits);
            self.resize_nursery(size);
            self.max_remembered = self.young_sizer.max_remembered();
        }
        self.end_pause(mutator, pause, EventKind::Scavenge);
    }

    pub(super) fn evacuate_nursery(
        &mut self,
        mutator: &Mutator<'_>,
        promote: Promote,
        pause: &mut Pause,
    ) -> ScavengeReport {
        let start = Instant::now();
        let assistants = self.scavenge_assistants();
        let (old, memory) = (&self.shared.old, self.shared.old.memory());
        let from = self.nursery.occupied(old, mutator.fast);
        let remembered = self.remembered.entries();
        let scavenge = Scavenge {
            old,
            from: from.clone(),
            promote_below: if promote == Promote::All { from.end } else { self.nursery.age_mark() },
            to: self.nursery.open_to_space(old),
            remembered,
        };
        let allocator = &mut self.allocators[Kind::Movable];
        let survivors = scavenge.run(&mutator.roots, allocator, &self.shared.helpers, assistants);
        let (aged, remembered) = (bytes(self.nursery.age_mark() - from.start), remembered.len());

        self.remembered.reset(survivors.remembered);
        self.shared.marking.add_promoted(&survivors.runs);
        self.pretenuring.after_scavenge(memory);
        self.annotations.relocate(from, |object| memory.forwarded(object));
        self.young_charges = 0;
        self.follow_young_attachments();
        self.nursery.flip(&self.shared.old, mutator.fast, survivors.top);

        let time = start.elapsed();
        pause.phases.scavenge += time;
        pause.survived += survivors.copied;
        pause.promoted += survivors.promoted;
        let (copied, promoted, semispace) =
            (survivors.copied, survivors.promoted, self.nursery.size());
        ScavengeReport {
            start,
            time,
            semispace,
            aged,
            copied,
            promoted,
            remembered,
            parallel: assistants != 0,
        }
    }

    /// Right after a scavenge, resizes the semispaces to `size`, or to less if the old generation
    /// needs the room.
    pub(super) fn resize_nursery(&mut self, mut size: usize) {
        let old = &self.shared.old;
        let footprint = old.pages.footprint();
        let crowds_old = |size| self.limits.ceiling(size) < self.limits.old.min(footprint + size);
        while size > MIN_SEMISPACE && crowds_old(size) {
            size = MIN_SEMISPACE.max(size / 4 * 3);
        }
        if size > self.nursery.size()
            && !old.pages.make_room(&old.reservation, 0, self.limits.ceiling(size))
        {
            return;
        }
        self.nursery.resize(old, size);
    }

    /// Each worker may lose every race and waste what it promoted, so each needs a reserve of its own.
    fn scavenge_assistants(&self) -> usize {
        let useful = self.young_sizer.useful_helpers(self.remembered.entries().len());
        let wanted = useful.min(self.shared.idle_helpers());
        if wanted == 0 {
            return 0;
        }
        let room =
            self.shared.old.pages.room_under(self.limits.max_reserved() - self.nursery.committed());
        wanted.min((room / Limits::promotion(self.nursery.size())).saturating_sub(1))
    }

    fn follow_young_attachments(&mut self) {
        for mut attachment in mem::take(&mut self.young_attachments) {
            if let Some(copy) = self.shared.old.memory().forwarded(attachment.owner) {
                attachment.owner = copy;
                self.attach(attachment);
            }
        }
    }
}
