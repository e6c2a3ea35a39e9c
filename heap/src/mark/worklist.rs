//! The work of one marking: what all threads share, and what each keeps to itself.

use std::mem;
use std::ops::Range;
use std::sync::atomic::{
    AtomicBool, AtomicU64, AtomicUsize,
    Ordering::{Acquire, Relaxed, Release},
};
use std::time::Duration;

use crossbeam_deque::Injector;

use super::Runs;
use super::deferred::{Deferred, DeferredList, Weakness};
use crate::compact::{Candidates, RecordedSlot};
use crate::memory::{Kind, Memory, Offset, PerKind};
use crate::protocol::waiters::Waiters;

/// How many objects or slots make a packet, which bounds the time between two looks at the clock.
pub(crate) const PACKET_SIZE: usize = 512;
/// How many runs make a packet.
const PACKET_RUNS: usize = 8;

/// A piece of marking that any thread can do.
pub(super) enum Packet {
    Grey(Vec<Offset>),
    /// Promoted objects: black, but not scanned.
    Promoted(Vec<Range<Offset>>),
    /// Slots of a long object.
    Slice {
        host: Offset,
        slots: Range<Offset>,
    },
    Revisit(Deferred),
}

/// The state that markers share.
pub(crate) struct Marking {
    pub(super) queue: Injector<Packet>,
    pub(super) deferred: DeferredList,
    pub(super) waiters: Waiters,
    /// Whether revisiting an ephemeron has shaded its value since this was last cleared.
    pub(super) discovered: AtomicBool,
    pub(crate) candidates: Candidates,
    /// Bytes marked by tracing, as opposed to black allocation. Whoever reads a total sees the marks
    /// that it counts.
    traced: PerKind<AtomicUsize>,
    helper_nanos: AtomicU64,
}

/// What a marker, or the barrier, has gathered and not yet shared.
#[derive(Default)]
pub(crate) struct LocalWork {
    pub(super) grey: Vec<Offset>,
    /// Indexed by [`Weakness`].
    pub(super) deferred: [Vec<Offset>; Weakness::ALL.len()],
    pub(super) recorded: Vec<RecordedSlot>,
    pub(super) traced: PerKind<usize>,
}

impl LocalWork {
    /// Whether there is enough to share.
    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        let deferred: usize = self.deferred.iter().map(Vec::len).sum();
        self.grey.len() + deferred + self.recorded.len() >= PACKET_SIZE
    }
}

impl Marking {
    pub(crate) fn new() -> Self {
        Self {
            queue: Injector::new(),
            deferred: DeferredList::default(),
            waiters: Waiters::new(),
            discovered: AtomicBool::new(false),
            candidates: Candidates::default(),
            traced: PerKind::default(),
            helper_nanos: AtomicU64::new(0),
        }
    }

    /// Clears the tallies, before any marker starts.
    pub(crate) fn reset(&self) {
        self.traced.0.iter().for_each(|traced| traced.store(0, Relaxed));
        self.helper_nanos.store(0, Relaxed);
        self.discovered.store(false, Relaxed);
    }

    /// How many packets wait for a marker.
    pub(crate) fn backlog(&self) -> usize {
        self.queue.len()
    }

    pub(crate) fn traced(&self) -> PerKind<usize> {
        PerKind::from_fn(|kind| self.traced[kind].load(Acquire))
    }

    pub(crate) fn helper_time(&self) -> Duration {
        Duration::from_nanos(self.helper_nanos.load(Relaxed))
    }

    pub(crate) fn add_helper_time(&self, time: Duration) {
        self.helper_nanos.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    /// Queues the objects that a scavenge promoted.
    pub(crate) fn add_promoted(&self, runs: &Runs) {
        runs.0.chunks(PACKET_RUNS).for_each(|runs| self.queue.push(Packet::Promoted(runs.into())));
    }

    /// Queues `slots` of `host` to be scanned, or scanned again.
    pub(crate) fn add_slice(&self, host: Offset, slots: Range<Offset>) {
        self.queue.push(Packet::Slice { host, slots });
    }

    /// Shares everything in `local`.
    pub(crate) fn flush(&self, memory: Memory<'_>, local: &mut LocalWork) {
        local.grey.chunks(PACKET_SIZE).for_each(|grey| self.queue.push(Packet::Grey(grey.into())));
        local.grey.clear();
        Weakness::ALL.into_iter().for_each(|weakness| self.flush_deferred(local, weakness));
        self.candidates.record(memory, &mut local.recorded);
        for kind in Kind::ALL {
            self.traced[kind].fetch_add(mem::take(&mut local.traced[kind]), Release);
        }
    }

    pub(super) fn flush_deferred(&self, local: &mut LocalWork, weakness: Weakness) {
        let slots = &mut local.deferred[weakness as usize];
        self.deferred.push(Deferred { weakness, slots: slots.clone(), checked_at: None });
        slots.clear();
    }
}
