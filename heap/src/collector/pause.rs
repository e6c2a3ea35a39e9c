//! What every pause does before and after its work, and the figures that it reports.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::{Collector, Mutator, Phase};
use crate::memory::{Kind, Offset, bytes};
use crate::{Cause, EventKind, FastPaths, GcEvent, Phases, SpaceSize, Statistics, inspect};

/// In stress mode, where every allocation is a pause, the heap is verified around one in this many.
const STRESS_VERIFY_INTERVAL: usize = 32;

/// A pause that is under way.
pub(super) struct Pause {
    pub(super) cause: Cause,
    pub(super) start: Instant,
    before: Statistics,
    pub(super) phases: Phases,
    pub(super) survived: usize,
    pub(super) promoted: usize,
    pub(super) compacted: usize,
}

impl Collector {
    pub(super) fn begin_pause(&mut self, mutator: &Mutator<'_>, cause: Cause) -> Pause {
        mutator.roots.vm.set_collecting(true);
        self.record_deferred();
        self.close_old_buffer(mutator.fast);
        if self.verifies_routinely(cause) {
            self.verify(mutator);
        }
        let (start, before) = (Instant::now(), self.statistics(mutator.fast));
        Pause {
            cause,
            start,
            before,
            phases: Phases::default(),
            survived: 0,
            promoted: 0,
            compacted: 0,
        }
    }

    /// Lets the helpers go on, and reports the pause.
    pub(super) fn end_pause(&mut self, mutator: &Mutator<'_>, pause: Pause, kind: EventKind) {
        let is_final = matches!(kind, EventKind::MarkSweep | EventKind::MarkCompact);
        if self.verifies_routinely(pause.cause) || self.verify && is_final {
            self.verify(mutator);
        }
        self.shared.gate.open();
        self.recruit();
        self.last_pause = Instant::now();
        mutator.roots.vm.set_collecting(false);
        if !self.listeners.is_empty() {
            let event = self.describe(mutator.fast, &pause, kind, is_final);
            self.listeners.iter_mut().for_each(|listener| listener(&event));
        }
    }

    /// Sets helpers to whatever there is to do beside the program.
    pub(super) fn recruit(&self) {
        let jobs = match self.phase {
            Phase::Idle => 0,
            Phase::Marking => self.shared.marking.backlog(),
            Phase::Sweeping => 1,
        };
        self.shared.recruit(jobs.max(self.shared.old.pages.is_hungry().into()));
    }

    fn verifies_routinely(&self, cause: Cause) -> bool {
        let skipped =
            |count: usize| cause == Cause::Stress && !count.is_multiple_of(STRESS_VERIFY_INTERVAL);
        self.verify && !self.stress.is_some_and(skipped)
    }

    /// Panics if an invariant is broken.
    fn verify(&mut self, mutator: &Mutator<'_>) {
        self.shared.gate.close();
        self.retire_allocators();
        let young = self.nursery.occupied(&self.shared.old, mutator.fast);
        inspect::verify(&self.shared.old, young, &self.remembered, &mutator.roots);
        self.shared.gate.open();
    }

    /// Makes the heap fit to walk, and returns the part of the young generation that holds objects.
    pub(crate) fn prepare_walk(&mut self, fast: &FastPaths) -> Range<Offset> {
        self.close_old_buffer(fast);
        self.retire_allocators();
        self.shared.old.finish_sweeping();
        self.nursery.occupied(&self.shared.old, fast)
    }

    pub(crate) fn statistics(&self, fast: &FastPaths) -> Statistics {
        let (old, account) = (&self.shared.old, self.shared.old.pages.account());
        let used = old.used();
        let [mut movable, pinned, shape, large] = Kind::ALL.map(|kind| SpaceSize {
            used: used[kind] - bytes(self.allocators[kind].unused()),
            committed: account.spaces[kind],
        });
        movable.used -= fast.old_room();
        let occupied = self.nursery.occupied(old, fast);
        let young = SpaceSize {
            used: bytes(occupied.end - occupied.start),
            committed: self.nursery.committed(),
        };
        let spaces = [young, movable, pinned, shape, large];
        Statistics {
            used: spaces.iter().map(|space| space.used).sum(),
            committed: spaces.iter().map(|space| space.committed).sum::<usize>() + account.pooled,
            peak_committed: account.peak,
            limit: self.limits.old,
            max_reserved: self.limits.max_reserved(),
            external: old.pages.charged(),
            peak_external: account.peak_charged,
            young,
            old: movable,
            pinned,
            shape,
            large,
        }
    }

    fn describe(
        &self,
        fast: &FastPaths,
        pause: &Pause,
        kind: EventKind,
        is_final: bool,
    ) -> GcEvent {
        let if_final = |time| if is_final { time } else { Duration::ZERO };
        GcEvent {
            kind,
            cause: pause.cause,
            start: pause.start - self.created,
            pause: pause.start.elapsed(),
            phases: pause.phases,
            concurrent: if_final(self.shared.marking.helper_time()),
            incremental: if_final(self.cycle.incremental),
            steps: if is_final { self.cycle.steps } else { 0 },
            longest_step: if_final(self.cycle.longest_step),
            since_marking_start: if_final(pause.start - self.cycle.started),
            before: pause.before,
            after: self.statistics(fast),
            survived: pause.survived,
            promoted: pause.promoted,
            compacted: pause.compacted,
        }
    }
}
