//! Decides, at each safepoint, what collection work is due. One visit does one bounded piece.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::{Collector, Mutator, Phase};
use crate::memory::{PAGE_SIZE, bytes};
use crate::{Cause, Collection};

/// The shares of the pause target that a step takes: ordinarily, and when marking is behind.
const STEP_SHARE: f64 = 1.0 / 16.0;
const URGENT_STEP_SHARE: f64 = 1.0 / 6.0;
/// The most steps' worth that one visit does. Further debt waits for the next.
const MAX_WEIGHT: usize = 6;
/// The share of it for which a final pause marks, or clears tables, before it gives up.
const PATIENCE_SHARE: f64 = 0.3;
/// The share of it for which the program runs between a pause and one that concludes marking.
const SPACING_SHARE: f64 = 0.1;
const MAX_RESCANS: u32 = 3;
/// A program that outlasts this many rounds or final pauses gets one that takes as long as it must.
const MAX_ROUNDS: u32 = 32;
const MAX_ATTEMPTS: u32 = 16;
/// Helpers that have not worked for this long are taken to be busy elsewhere.
const HELPER_TIMEOUT: Duration = Duration::from_millis(5);
/// How often an idle VM should poll during a cycle.
const IDLE_POLL: Duration = Duration::from_millis(1);
/// Young objects may hold this many charged bytes, or a semispace's worth, before a scavenge.
const MAX_YOUNG_CHARGES: usize = 4 << 20;
/// In stress mode, the fewest allocations between compactions, and the live bytes that add one.
const STRESS_PERIOD: usize = 128;
const STRESS_BYTES_PER_ALLOCATION: usize = 2 << 10;

impl Collector {
    /// Does the work that is due before `request` more bytes are allocated.
    pub(crate) fn advance(&mut self, mutator: &Mutator<'_>, request: usize) {
        if self.stress.is_some() {
            return;
        }
        // A program that allocates in large pieces comes here seldom, and must do more each time.
        let paid = self.debt.min(MAX_WEIGHT * PAGE_SIZE);
        self.debt = if self.phase == Phase::Idle { 0 } else { self.debt - paid };
        let weight = (paid.max(request) / PAGE_SIZE).clamp(1, MAX_WEIGHT) as f64;
        if self.remembers_too_much() {
            return self.scavenge(mutator, Cause::AllocationFailure);
        }
        if !self.young_attachments.is_empty()
            && self.young_charges >= MAX_YOUNG_CHARGES.max(self.nursery.size())
        {
            return self.scavenge(mutator, Cause::ExternalMemory);
        }
        mutator.roots.vm.set_collecting(true);
        match self.phase {
            Phase::Idle => self.consider_marking(mutator),
            Phase::Marking => self.advance_marking(mutator, weight),
            Phase::Sweeping => self.advance_sweeping(weight),
        }
        mutator.roots.vm.set_collecting(false);
    }

    /// How long an idle VM may sleep before work is due.
    pub(crate) fn poll_deadline(&self) -> Option<Duration> {
        match self.phase {
            _ if self.stress.is_some() => None,
            Phase::Marking | Phase::Sweeping => Some(IDLE_POLL),
            Phase::Idle => Some(self.reducer.deadline(self.old_committed())? - Instant::now()),
        }
    }

    fn old_committed(&self) -> usize {
        self.shared.old.pages.footprint() + self.shared.old.pages.account().pooled
    }

    fn consider_marking(&mut self, mutator: &Mutator<'_>) {
        let usage = self.usage();
        if self.pacer.should_start(usage) {
            let external = self.shared.old.pages.charged() > usage / 2;
            self.start_marking(
                mutator,
                if external { Cause::ExternalMemory } else { Cause::OldSpaceGrowth },
            );
        } else if self.reducer.is_due(Instant::now(), usage, self.old_committed()) {
            // What is promoted during marking counts as live, even if only a dead old object holds it.
            // A quiet program may not have scavenged since it dropped that, so the nursery goes first.
            self.scavenge(mutator, Cause::MemoryReducer);
            self.start_marking(mutator, Cause::MemoryReducer);
        } else {
            self.recruit();
        }
    }

    fn advance_marking(&mut self, mutator: &Mutator<'_>, weight: f64) {
        if self.shared.marking.backlog() != 0 {
            if self.is_marking_behind() {
                self.mark_step(self.pause_target.mul_f64(URGENT_STEP_SHARE * weight));
            } else if self.helpers_are_absent() {
                self.mark_step(self.pause_target.mul_f64(STEP_SHARE * weight));
            }
        }
        if self.shared.gate.occupancy() != 0 || self.shared.marking.backlog() != 0 {
            return self.recruit();
        }

        // Pauses that followed each other at once would be one long stall to the program.
        let spaced = self.last_pause.elapsed() >= self.pause_target.mul_f64(SPACING_SHARE);
        if spaced || weight > 1.0 {
            self.conclude_marking(mutator);
        }
        if self.is_marking() && self.shared.marking.backlog() == 0 {
            // No helper will report back, and the program may not allocate again for long.
            self.shared.wake();
        }
    }

    /// The markers have run dry. Whatever can still be done beside the program goes first.
    fn conclude_marking(&mut self, mutator: &Mutator<'_>) {
        let young = self.nursery.occupied(&self.shared.old, mutator.fast);
        let young_is_full = bytes(young.end - young.start) > self.nursery.size() / 2;
        let Self { cycle, shared, .. } = self;
        if cycle.rescans == 0 || cycle.rescans < MAX_RESCANS && young_is_full {
            self.rescan_roots(mutator);
        } else if cycle.rounds >= MAX_ROUNDS || cycle.attempts >= MAX_ATTEMPTS {
            self.finish_marking(mutator, Cause::MarkingDone, None);
        } else if shared.marking.needs_round() {
            shared.marking.start_round(cycle.rounds);
            cycle.rounds += 1;
            self.recruit();
        } else {
            let patience = self.pause_target.mul_f64(PATIENCE_SHARE);
            self.finish_marking(mutator, Cause::MarkingDone, Some(patience));
        }
    }

    fn is_marking_behind(&self) -> bool {
        let (traced, candidates) =
            (self.shared.marking.traced().sum(), self.cycle.used_at_start.sum());
        self.pacer.is_behind(self.cycle.usage_at_start, self.usage(), traced, candidates)
    }

    fn helpers_are_absent(&mut self) -> bool {
        let (time, now) = (self.shared.marking.helper_time(), Instant::now());
        if time != self.cycle.helper_progress.0 {
            self.cycle.helper_progress = (time, now);
        }
        self.shared.helpers.count() == 0 || now - self.cycle.helper_progress.1 > HELPER_TIMEOUT
    }

    /// Marks on the mutator for about `budget`, and for one batch at least.
    fn mark_step(&mut self, budget: Duration) {
        let start = Instant::now();
        self.marker().drain(|| start.elapsed() >= budget);
        let time = start.elapsed();
        self.cycle.steps += 1;
        self.cycle.incremental += time;
        self.cycle.longest_step = self.cycle.longest_step.max(time);
    }

    fn advance_sweeping(&mut self, weight: f64) {
        let (shared, start) = (&self.shared, Instant::now());
        // The next marking has to wait for this sweep, so the mutator joins in when that is due.
        let next_is_due = self.pacer.should_start(self.usage());
        if next_is_due
            || shared.helpers.count() == 0
            || shared.gate.occupancy() == 0 && start - self.cycle.helper_progress.1 > HELPER_TIMEOUT
        {
            let budget = self.pause_target.mul_f64(STEP_SHARE * weight);
            while shared.sweep_or_shrink() && start.elapsed() < budget {}
        }
        let pool_is_trim = shared.old.pages.account().pooled <= shared.pool_allowance.load(Relaxed);
        if shared.old.is_swept() && (pool_is_trim || next_is_due) {
            self.end_cycle()
        } else {
            self.recruit()
        }
    }

    /// Scavenges, and every so often compacts everything or goes through an incremental cycle, so
    /// that a missing root and a missing barrier both show soon.
    pub(super) fn collect_for_stress(&mut self, mutator: &Mutator<'_>) {
        let count = self.stress.map_or(0, |count| count + 1);
        let period = STRESS_PERIOD.max(self.shared.old.used().sum() / STRESS_BYTES_PER_ALLOCATION);
        self.stress = Some(count);
        if count >= period {
            self.stress = Some(0);
            return self.collect(mutator, Collection::Compact, Cause::Stress);
        }
        self.scavenge(mutator, Cause::Stress);
        match self.phase {
            Phase::Idle if count == STRESS_PERIOD / 4 => self.start_marking(mutator, Cause::Stress),
            Phase::Marking if count >= period / 4 * 3 => {
                self.complete_cycle(mutator, Cause::Stress)
            }
            Phase::Marking => self.mark_step(Duration::ZERO),
            Phase::Idle | Phase::Sweeping => {}
        }
    }
}
