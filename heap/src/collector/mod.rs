//! The plan that composes the spaces: the mutator's side of allocation and of every collection.
//!
//! ```text
//!        start_marking            finish_marking
//! Idle ────────────────▶ Marking ────────────────▶ Sweeping
//!   ▲      (a pause)     │     ▲  (the final pause)    │
//!   │                    └─────┘ out of time           │
//!   └──────────────────── all pages swept ─────────────┘
//! ```
//!
//! A scavenge can happen in any phase. Only the mutator changes the phase, and it does so with the
//! helpers' gate closed.

mod allocation;
mod background;
mod barrier;
mod compaction;
mod major;
mod minor;
mod old_buffer;
mod pause;
mod schedule;

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub(crate) use background::Shared;
use major::Cycle;

use crate::helpers::Helpers;
use crate::inspect::Annotations;
use crate::mark::LocalWork;
use crate::memory::{PerKind, Reservation};
use crate::policy::{Limits, Pacer, Pretenuring, Rate, Reducer, YoungSizer};
use crate::roots::RootSet;
use crate::space::{Allocator, Attachment, OldGeneration};
use crate::young::{MIN_SEMISPACE, Nursery, RememberedSet};
use crate::{Config, FastPaths, GcEvent};

/// More helpers than this by default gain little on pauses of a millisecond.
const DEFAULT_MAX_HELPERS: usize = 4;

pub(crate) type Listener = Box<dyn FnMut(&GcEvent) + Send>;

/// The VM, stopped at a safepoint.
pub(crate) struct Mutator<'a> {
    pub(crate) fast: &'a FastPaths,
    pub(crate) roots: RootSet<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Idle,
    Marking,
    Sweeping,
}

/// All the state that only the mutator's thread touches.
pub(crate) struct Collector {
    pub(crate) shared: Arc<Shared>,
    phase: Phase,
    /// The full collection that is under way, or else the last.
    cycle: Cycle,
    pub(crate) full_collections: u64,

    nursery: Nursery,
    remembered: RememberedSet,
    /// Old objects that are being filled without the barrier.
    pub(crate) deferred: Vec<crate::memory::Offset>,
    old_buffer_start: crate::memory::Offset,
    young_attachments: Vec<Attachment>,
    allocators: PerKind<Allocator>,
    /// What the marking barrier and the mutator's own marking have gathered.
    local_work: LocalWork,
    /// Counts the barriers that found nothing to do, and asks for a safepoint when it wraps.
    idle_barriers: u16,
    pub(crate) annotations: Annotations,

    limits: Limits,
    pause_target: Duration,
    pacer: Pacer,
    young_sizer: YoungSizer,
    reducer: Reducer,
    pub(crate) pretenuring: Pretenuring,
    compaction_speed: Rate,
    /// Bytes allocated old or charged since collection work was last considered.
    debt: usize,
    /// Bytes charged since the last scavenge, which young objects may hold.
    young_charges: usize,
    /// How many remembered slots make a scavenge due.
    max_remembered: usize,
    /// How many last-resort collections in a row left the heap nearly full.
    strikes: u32,

    /// In stress mode, the number of allocations since the last compaction.
    stress: Option<usize>,
    /// How many more allocations may succeed, while a test makes them fail.
    until_failure: Option<usize>,
    verify: bool,
    created: Instant,
    /// When the last pause ended.
    last_pause: Instant,
    pub(crate) listeners: Vec<Listener>,
}

impl Collector {
    /// Reserves the heap, and sets `fast` up for it.
    pub(crate) fn new(config: Config, fast: &FastPaths) -> io::Result<Self> {
        let (limits, now) = (Limits::new(&config), Instant::now());
        let reservation = Reservation::new(limits.reservation(), limits.max_semispace)?;
        let old =
            OldGeneration::new(reservation, Limits::promotion(limits.max_semispace), config.stress);
        fast.describe(old.memory());
        let semispace = if config.stress { MIN_SEMISPACE } else { limits.first_semispace() };
        let nursery = Nursery::new(&old, fast, semispace, config.stress);
        // Stress mode is for finding faults, which is easier when they repeat.
        let helpers = config.helper_threads.unwrap_or_else(|| match config.stress {
            true => 0,
            false => Helpers::spare_cores().min(DEFAULT_MAX_HELPERS),
        });
        let young_sizer = YoungSizer::new(config.pause_target, now);
        Ok(Self {
            shared: Arc::new(Shared::new(old, Helpers::new(helpers), limits.old, config.wake)),
            phase: Phase::Idle,
            cycle: Cycle::new(crate::Cause::Requested, now),
            full_collections: 0,
            nursery,
            remembered: RememberedSet::new(),
            deferred: Vec::new(),
            old_buffer_start: 0,
            young_attachments: Vec::new(),
            allocators: PerKind::from_fn(Allocator::new),
            local_work: LocalWork::default(),
            idle_barriers: 0,
            annotations: Annotations::default(),
            limits,
            pause_target: config.pause_target,
            pacer: Pacer::new(limits.old, now),
            max_remembered: young_sizer.max_remembered(),
            young_sizer,
            reducer: Reducer::new(now),
            pretenuring: Pretenuring::default(),
            compaction_speed: Rate::guess(400.0),
            debt: 0,
            young_charges: 0,
            strikes: 0,
            stress: config.stress.then_some(0),
            until_failure: None,
            verify: config.verify,
            created: now,
            last_pause: now,
            listeners: Vec::new(),
        })
    }

    pub(crate) fn is_marking(&self) -> bool {
        self.phase == Phase::Marking
    }

    pub(crate) fn highest_limit(&self) -> usize {
        self.limits.highest_old
    }

    /// Sets the limit, unless it is more than was reserved for, or is lowered below what is in use.
    pub(crate) fn set_limit(&mut self, limit: usize) -> bool {
        let lowest = self.limits.old.min(self.shared.old.pages.footprint());
        let possible = (lowest..=self.limits.highest_old).contains(&limit);
        if possible {
            self.limits.old = limit;
            self.shared.prefault_ceiling.store(limit / 2, Relaxed);
            self.strikes = 0;
            self.pacer.plan(self.usage(), self.ceiling());
        }
        possible
    }

    /// What old pages and charges may come to.
    fn ceiling(&self) -> usize {
        self.limits.ceiling(self.nursery.size())
    }

    /// The bytes in old objects that are not known to be dead, and the charged ones.
    fn usage(&self) -> usize {
        self.shared.old.used().sum() + self.shared.old.pages.charged()
    }

    fn retire_allocators(&mut self) {
        self.allocators.0.iter_mut().for_each(|allocator| allocator.retire(&self.shared.old));
    }
}

impl Drop for Collector {
    fn drop(&mut self) {
        // A helper may keep the shared state a moment longer, but not the embedder's resources.
        self.shared.gate.close();
        self.shared.old.attachments.clear();
    }
}
