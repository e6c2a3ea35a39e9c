//! What helpers share with the mutator, and the job by which they mark and sweep beside it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crate::helpers::Helpers;
use crate::mark::{LocalWork, Marker, Marking};
use crate::protocol::gate::Gate;
use crate::space::OldGeneration;

/// How long a helper works for one heap before it lets others have the thread.
const SLICE: Duration = Duration::from_millis(1);

type Wake = Arc<dyn Fn() + Send + Sync>;

pub(crate) struct Shared {
    pub(crate) old: OldGeneration,
    pub(super) marking: Marking,
    pub(super) helpers: Helpers,
    /// Admits background jobs.
    pub(super) gate: Gate,
    /// How many bytes of empty pages a sweep leaves committed.
    pub(super) pool_allowance: AtomicUsize,
    /// The footprint up to which pages may be faulted in ahead of need.
    pub(super) prefault_ceiling: AtomicUsize,
    /// How many background jobs are queued or running.
    jobs: AtomicUsize,
    wake: Option<Wake>,
}

impl Shared {
    pub(super) fn new(
        old: OldGeneration,
        helpers: Helpers,
        limit: usize,
        wake: Option<Wake>,
    ) -> Self {
        Self {
            old,
            marking: Marking::new(),
            helpers,
            gate: Gate::new(),
            pool_allowance: AtomicUsize::new(usize::MAX),
            prefault_ceiling: AtomicUsize::new(limit / 2),
            jobs: AtomicUsize::new(0),
            wake,
        }
    }

    /// Asks the VM for a safepoint.
    pub(super) fn wake(&self) {
        self.wake.iter().for_each(|wake| wake());
    }

    /// How many helpers have no background job of this heap.
    pub(super) fn idle_helpers(&self) -> usize {
        self.helpers.count().saturating_sub(self.jobs.load(Relaxed))
    }

    /// Brings the number of background jobs up to `wanted`, or to the number of helpers.
    pub(super) fn recruit(self: &Arc<Self>, wanted: usize) {
        for _ in self.jobs.load(Relaxed)..wanted.min(self.helpers.count()) {
            let heap = Arc::downgrade(self);
            self.jobs.fetch_add(1, Relaxed);
            if !self.helpers.spawn(move || Self::run_job(&heap)) {
                self.jobs.fetch_sub(1, Relaxed);
            }
        }
    }

    /// Sweeps a page, or else gives a surplus one back, unless there is neither to do.
    pub(super) fn sweep_or_shrink(&self) -> bool {
        let old = &self.old;
        old.sweep_any()
            || old.pages.shrink_pool(&old.reservation, self.pool_allowance.load(Relaxed))
    }

    fn run_job(heap: &Weak<Self>) {
        while let Some(shared) = heap.upgrade() {
            // This needs no pass, so no pause waits for it.
            shared
                .old
                .pages
                .prefault(&shared.old.reservation, shared.prefault_ceiling.load(Relaxed));
            if !shared.work_for_a_slice() {
                // The mutator decides what follows, and sees to work that was queued just now.
                shared.jobs.fetch_sub(1, Relaxed);
                return shared.wake();
            }
            drop(shared);
            rayon::yield_now();
        }
    }

    /// Returns whether there may be more to do.
    fn work_for_a_slice(&self) -> bool {
        let Some(pass) = self.gate.enter() else { return false };
        let start = Instant::now();
        let should_stop = || pass.is_recalled() || start.elapsed() >= SLICE;
        if !self.old.allocates_black() {
            while self.sweep_or_shrink() {
                if should_stop() {
                    return true;
                }
            }
            return false;
        }
        let drained = Marker::new(self.old.memory(), &self.marking, &mut LocalWork::default())
            .drain(should_stop);
        self.marking.add_helper_time(start.elapsed());
        !drained
    }
}
