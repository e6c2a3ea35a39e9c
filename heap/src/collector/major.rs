//! The pauses of a full collection.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::compaction::Compaction;
use super::minor::Promote;
use super::pause::Pause;
use super::{Collector, Mutator, Phase};
use crate::mark::Marker;
use crate::memory::PerKind;
use crate::policy::CycleReport;
use crate::{Cause, Collection, EventKind};

/// A smaller old generation is marked and swept before a helper has woken.
const BYTES_PER_ASSISTANT: usize = 2 << 20;

/// How far a final pause got with marking.
enum Outcome {
    Complete,
    /// Marking is complete, but more table entries are dead than can be cleared by this deadline.
    TablesToClear(Instant),
    OutOfTime,
}

/// The record of one full collection.
pub(super) struct Cycle {
    pub(super) cause: Cause,
    pub(super) started: Instant,
    pub(super) used_at_start: PerKind<usize>,
    pub(super) usage_at_start: usize,
    /// How many times the roots were marked again, to leave less for the final pause.
    pub(super) rescans: u32,
    /// How many times the deferred weak references were revisited.
    pub(super) rounds: u32,
    /// How many final pauses ran out of time.
    pub(super) attempts: u32,
    pub(super) steps: u32,
    pub(super) incremental: Duration,
    pub(super) longest_step: Duration,
    /// The helpers' time so far, and when it last grew.
    pub(super) helper_progress: (Duration, Instant),
    /// Whether the final pause had pages to evacuate and evacuated none.
    pub(super) compaction_stalled: bool,
}

impl Cycle {
    pub(super) fn new(cause: Cause, now: Instant) -> Self {
        Self {
            cause,
            started: now,
            used_at_start: PerKind::default(),
            usage_at_start: 0,
            rescans: 0,
            rounds: 0,
            attempts: 0,
            steps: 0,
            incremental: Duration::ZERO,
            longest_step: Duration::ZERO,
            helper_progress: (Duration::ZERO, now),
            compaction_stalled: false,
        }
    }
}

impl Collector {
    /// Collects in one pause, after which nothing is left to sweep.
    pub(crate) fn collect(&mut self, mutator: &Mutator<'_>, collection: Collection, cause: Cause) {
        let compaction = match collection {
            Collection::Scavenge => return self.scavenge(mutator, cause),
            Collection::Full if self.stress.is_none() => Compaction::Candidates,
            Collection::Full | Collection::Compact => Compaction::Everything,
        };
        // A cycle that is under way keeps what has died since it began.
        self.complete_cycle(mutator, cause);
        let mut pause = self.begin_pause(mutator, cause);
        self.shared.gate.close();
        self.evacuate_nursery(mutator, Promote::All, &mut pause);
        if collection == Collection::Compact {
            self.resize_nursery(self.limits.min_semispace);
        }
        self.begin_cycle(mutator, cause);
        self.mark_to_completion(mutator, &mut pause, None);
        let kind = self.reclaim(mutator, &mut pause, compaction);
        if collection == Collection::Compact {
            self.shared.pool_allowance.store(0, Relaxed);
        }
        let start = Instant::now();
        self.finish_sweeping();
        pause.phases.sweep += start.elapsed();
        self.end_pause(mutator, pause, kind);
    }

    /// Brings a cycle that is under way to its end, however long that takes.
    pub(super) fn complete_cycle(&mut self, mutator: &Mutator<'_>, cause: Cause) {
        if self.phase == Phase::Marking {
            self.finish_marking(mutator, cause, None);
        }
        if self.phase == Phase::Sweeping {
            self.finish_sweeping();
        }
    }

    /// The pause that starts marking, unless that is under way.
    pub(crate) fn start_marking(&mut self, mutator: &Mutator<'_>, cause: Cause) {
        if self.phase == Phase::Marking {
            return;
        }
        self.shared.old.finish_sweeping();
        let mut pause = self.begin_pause(mutator, cause);
        self.shared.gate.close();
        self.begin_cycle(mutator, cause);
        self.nominate_candidates();
        self.shade_roots(mutator, &mut pause);
        self.end_pause(mutator, pause, EventKind::MarkingStart);
    }

    /// A pause that hands the markers what only the roots and young objects lead to.
    pub(super) fn rescan_roots(&mut self, mutator: &Mutator<'_>) {
        self.cycle.rescans += 1;
        let mut pause = self.begin_pause(mutator, Cause::MarkingDone);
        self.evacuate_nursery(mutator, Promote::All, &mut pause);
        self.shade_roots(mutator, &mut pause);
        self.end_pause(mutator, pause, EventKind::Scavenge);
    }

    /// The final pause. With limited `patience` it may leave marking on, having run out of time or
    /// cleared a slice of the weak tables.
    pub(super) fn finish_marking(
        &mut self,
        mutator: &Mutator<'_>,
        cause: Cause,
        patience: Option<Duration>,
    ) {
        let mut pause = self.begin_pause(mutator, cause);
        self.shared.gate.close();
        // The barrier ignores young hosts. Once they are all promoted, the marker scans them.
        self.evacuate_nursery(mutator, Promote::All, &mut pause);
        let deadline = patience.map(|patience| Instant::now() + patience);
        let kind = match self.mark_to_completion(mutator, &mut pause, deadline) {
            Outcome::Complete => {
                if self.cycle.cause == Cause::MemoryReducer {
                    self.resize_nursery(self.limits.min_semispace);
                }
                self.reclaim(mutator, &mut pause, Compaction::Candidates)
            }
            Outcome::TablesToClear(deadline) => {
                let (start, shared) = (Instant::now(), self.shared.clone());
                mutator.roots.vm.before_full_collection();
                self.marker().clear_slice(&shared.helpers, || Instant::now() >= deadline);
                mutator.roots.vm.after_weak_clearing();
                pause.phases.weak += start.elapsed();
                EventKind::Scavenge
            }
            Outcome::OutOfTime => {
                self.cycle.attempts += 1;
                EventKind::Scavenge
            }
        };
        self.end_pause(mutator, pause, kind);
    }

    fn begin_cycle(&mut self, mutator: &Mutator<'_>, cause: Cause) {
        self.retire_allocators();
        self.cycle = Cycle {
            used_at_start: self.shared.old.used(),
            usage_at_start: self.usage(),
            ..Cycle::new(cause, Instant::now())
        };
        self.shared.marking.reset();
        self.shared.old.start_black_allocation();
        mutator.fast.filter_for_marking(self.shared.old.memory(), true);
        self.phase = Phase::Marking;
    }

    pub(super) fn marker(&mut self) -> Marker<'_> {
        Marker::new(self.shared.old.memory(), &self.shared.marking, &mut self.local_work)
    }

    fn shade_roots(&mut self, mutator: &Mutator<'_>, pause: &mut Pause) {
        let (start, mut marker) = (Instant::now(), self.marker());
        marker.shade_roots(&mutator.roots);
        marker.flush();
        pause.phases.mark += start.elapsed();
    }

    /// Marks from the roots to the ephemerons' fixed point.
    fn mark_to_completion(
        &mut self,
        mutator: &Mutator<'_>,
        pause: &mut Pause,
        deadline: Option<Instant>,
    ) -> Outcome {
        self.shade_roots(mutator, pause);
        let (start, assistants, shared) = (Instant::now(), self.assistants(), self.shared.clone());
        let outcome = loop {
            if let Some(deadline) = deadline {
                if !self.marker().drain(|| Instant::now() >= deadline)
                    || shared.marking.needs_round()
                {
                    break Outcome::OutOfTime;
                }
            } else {
                self.marker().drain_in_parallel(&shared.helpers, assistants);
            }
            let (rounds, slice) =
                (self.cycle.rounds, deadline.filter(|_| shared.marking.needs_slices()));
            if !self.marker().revisit_ephemerons(rounds, slice.is_none()) {
                break slice.map_or(Outcome::Complete, Outcome::TablesToClear);
            }
            self.cycle.rounds += 1;
        };
        pause.phases.mark += start.elapsed();
        outcome
    }

    /// With marking complete: clears weak references, compacts, and leaves the rest to the sweeper.
    fn reclaim(
        &mut self,
        mutator: &Mutator<'_>,
        pause: &mut Pause,
        compaction: Compaction,
    ) -> EventKind {
        let shared = self.shared.clone();
        let (old, memory) = (&shared.old, shared.old.memory());
        let start = Instant::now();
        mutator.roots.vm.before_full_collection();
        shared.marking.clear_weak_references(memory, &shared.helpers);
        mutator.roots.vm.after_weak_clearing();
        self.annotations.relocate(memory.nursery_end..memory.end(), |object| {
            memory.marks.get(object).then_some(object)
        });
        pause.phases.weak += start.elapsed();

        self.retire_allocators();
        let (usage_before, used, traced) = (self.usage(), old.used(), shared.marking.traced());
        let live =
            PerKind::from_fn(|kind| traced[kind] + used[kind] - self.cycle.used_at_start[kind]);
        self.compact(mutator, pause, compaction);

        let start = Instant::now();
        old.clear_free_lists();
        old.set_used(live);
        old.start_sweeping();
        mutator.fast.filter_for_marking(memory, false);
        self.phase = Phase::Sweeping;
        self.cycle.helper_progress.1 = start;
        self.full_collections += 1;
        pause.phases.sweep += start.elapsed();

        let marking_time =
            shared.marking.helper_time() + self.cycle.incremental + pause.phases.mark;
        self.plan_next_cycle(&CycleReport {
            candidates: self.cycle.used_at_start.sum(),
            usage_before,
            usage_after: self.usage(),
            traced: traced.sum(),
            marking_time,
        });
        if pause.compacted == 0 { EventKind::MarkSweep } else { EventKind::MarkCompact }
    }

    fn plan_next_cycle(&mut self, report: &CycleReport) {
        let (now, reducing) = (Instant::now(), self.cycle.cause == Cause::MemoryReducer);
        self.pacer.observe(report, now);
        self.pacer.plan(report.usage_after, self.ceiling());
        self.reducer.observe(now, report.usage_after, reducing.then_some(report.marking_time));
        // Pages that the next cycle will fill anyway are not worth faulting in again.
        self.shared.pool_allowance.store(if reducing { 0 } else { self.pacer.headroom() }, Relaxed);
    }

    /// Sweeps all that is left, and gives the surplus of empty pages back.
    fn finish_sweeping(&mut self) {
        let shared = &self.shared;
        let sweep = || while shared.sweep_or_shrink() {};
        shared.helpers.gang(self.assistants() / 8, &sweep, sweep);
        shared.old.finish_sweeping();
        sweep();
        self.end_cycle();
    }

    /// All pages are swept.
    pub(super) fn end_cycle(&mut self) {
        self.phase = Phase::Idle;
        self.shared.pool_allowance.store(usize::MAX, Relaxed);
        self.pacer.plan(self.usage(), self.ceiling());
        if self.cycle.cause == Cause::MemoryReducer
            && !self.cycle.compaction_stalled
            && self.is_fragmented()
        {
            self.reducer.repeat(Instant::now());
        }
    }

    /// How many helpers could be of use in going over the whole old generation.
    pub(super) fn assistants(&self) -> usize {
        self.shared.old.pages.footprint() / BYTES_PER_ASSISTANT
    }
}
