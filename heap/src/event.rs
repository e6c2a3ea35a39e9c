//! What the heap reports about itself. The public crate re-exports all of this, so it
//! must stay compatible.

use std::time::Duration;

/// Why a collection ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The young generation was full.
    AllocationFailure,
    /// The old generation used up its headroom.
    OldSpaceGrowth,
    /// Charged off-heap memory used up its headroom.
    ExternalMemory,
    /// Concurrent marking ran out of work.
    MarkingDone,
    /// An allocation did not fit under the limit.
    LastResort,
    /// The program allocates little, and memory could go back to the system.
    MemoryReducer,
    /// The script or the embedder asked.
    Requested,
    /// A heap snapshot is about to be taken.
    Snapshot,
    /// Stress mode.
    Stress,
}

impl Cause {
    /// A few lower-case words for a log.
    pub fn name(self) -> &'static str {
        match self {
            Self::AllocationFailure => "allocation failure",
            Self::OldSpaceGrowth => "old space growth",
            Self::ExternalMemory => "external memory pressure",
            Self::MarkingDone => "finalize incremental marking",
            Self::LastResort => "last resort",
            Self::MemoryReducer => "memory reducer",
            Self::Requested => "requested",
            Self::Snapshot => "heap profiler",
            Self::Stress => "stress",
        }
    }
}

/// The kind of a pause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A collection of the young generation.
    Scavenge,
    /// The marking of the roots, after which marking goes on beside the program.
    MarkingStart,
    /// The final pause of a full collection that moved nothing in the old generation.
    MarkSweep,
    /// The final pause of a full collection that evacuated old pages.
    MarkCompact,
}

impl EventKind {
    /// A lower-case word for a log.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scavenge => "scavenge",
            Self::MarkingStart => "marking-start",
            Self::MarkSweep => "mark-sweep",
            Self::MarkCompact => "mark-compact",
        }
    }
}

/// Where a pause's time went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phases {
    /// Copying and promoting young objects.
    pub scavenge: Duration,
    /// Marking.
    pub mark: Duration,
    /// Clearing weak references.
    pub weak: Duration,
    /// Evacuating old pages and updating the references to them.
    pub compact: Duration,
    /// Sweeping.
    pub sweep: Duration,
}

/// The size of one space, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpaceSize {
    /// Held by objects not yet known to be dead.
    pub used: usize,
    /// Taken from the system.
    pub committed: usize,
}

/// The heap's sizes, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// The sum of `used` over the spaces.
    pub used: usize,
    /// The sum of `committed` over the spaces, and empty pages kept for reuse.
    pub committed: usize,
    /// The most that `committed` and `external` have come to together.
    pub peak_committed: usize,
    /// The limit on the old generation and `external` together.
    pub limit: usize,
    /// The bound on `peak_committed`: three of the largest semispace, and `limit`.
    pub max_reserved: usize,
    /// Off-heap memory that counts against the limit, such as the contents of buffers.
    pub external: usize,
    /// The most that `external` has been.
    pub peak_external: usize,
    /// The two semispaces.
    pub young: SpaceSize,
    /// Old objects that can move.
    pub old: SpaceSize,
    /// Old objects that cannot.
    pub pinned: SpaceSize,
    /// Shapes.
    pub shape: SpaceSize,
    /// Objects with pages of their own.
    pub large: SpaceSize,
}

/// One pause.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GcEvent {
    /// What the pause did.
    pub kind: EventKind,
    /// Why it ran.
    pub cause: Cause,
    /// When it began, from the heap's creation.
    pub start: Duration,
    /// How long it took.
    pub pause: Duration,
    /// Where that time went.
    pub phases: Phases,
    /// For a final pause, the time that helpers spent marking beside the program.
    pub concurrent: Duration,
    /// For a final pause, the time that the mutator spent in marking steps.
    pub incremental: Duration,
    /// For a final pause, the number of those steps.
    pub steps: u32,
    /// For a final pause, the longest of those steps.
    pub longest_step: Duration,
    /// For a final pause, the time since marking started.
    pub since_marking_start: Duration,
    /// The sizes before the pause.
    pub before: Statistics,
    /// The sizes after it.
    pub after: Statistics,
    /// Bytes copied within the young generation.
    pub survived: usize,
    /// Bytes moved from the young generation to the old.
    pub promoted: usize,
    /// Bytes moved within the old generation.
    pub compacted: usize,
}
