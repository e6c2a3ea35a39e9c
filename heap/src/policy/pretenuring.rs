//! Advises allocation sites whose objects survive to allocate them old.
//!
//! Of the young objects that the VM reports, be it all or only those that took the slow path, one in
//! so many bytes becomes a sample. A site's tally is kept in its own cell.
//!
//! ```text
//! sampling(samples, promoted) ── nearly all promoted ──▶ pretenured(lease)
//!            ▲                                               │
//!            └────────────── the lease runs out ─────────────┘
//! ```
//!
//! An old object cannot show whether it would have died young, so the advice is a lease, and a site
//! whose objects stop surviving loses it.

use crate::memory::{Memory, Offset};

/// The bit of an allocation site's cell that advises [`Space::Old`](crate::Space::Old). The other
/// bits are the heap's.
pub const PRETENURE: u32 = 1 << 31;

const SAMPLES_PER_VERDICT: u32 = 16;
const MIN_PROMOTED: u32 = 15;
/// The unit of the count of promoted samples, which stands above the count of all samples.
const PROMOTED: u32 = 1 << 8;
/// How many objects a site allocates old before it is sampled again.
const LEASE: u32 = 1 << 18;
/// The least distance between samples, in words. Neighbours tend to share their fate, and a prime
/// does not fall in step with a loop that allocates from several sites.
const STRIDE: u32 = 2039;

struct Sample {
    object: Offset,
    /// The shape word whose high half is the cell. A full collection settles every sample before it
    /// frees anything, so this never dangles.
    site: Offset,
}

#[derive(Default)]
pub(crate) struct Pretenuring {
    /// The young samples whose fate is not yet known.
    pending: Vec<Sample>,
    /// Where the next sample can be, in the semispace in use.
    next: Offset,
}

impl Pretenuring {
    #[inline]
    pub(crate) fn watch(&mut self, memory: Memory<'_>, object: Offset, site: Offset) {
        if !memory.is_young(object) {
            self.count_old(memory, site, 1);
        } else if object >= self.next {
            self.pending.push(Sample { object, site });
            self.next = object + STRIDE;
        }
    }

    /// Takes so many objects from the lease of a site, if it has one.
    #[inline]
    pub(crate) fn count_old(&self, memory: Memory<'_>, site: Offset, count: u32) {
        update(memory, site, |cell| match cell.checked_sub(PRETENURE) {
            Some(lease) => lease.checked_sub(count).map_or(0, |left| PRETENURE | left),
            None => cell,
        });
    }

    /// Settles the samples that a scavenge has just promoted or left behind.
    pub(crate) fn after_scavenge(&mut self, memory: Memory<'_>) {
        self.next = 0;
        self.pending.retain_mut(|sample| match memory.forwarded(sample.object) {
            Some(copy) if memory.is_young(copy) => {
                sample.object = copy;
                true
            }
            copy => {
                update(memory, sample.site, |cell| tally(cell, copy.is_some()));
                false
            }
        });
    }
}

fn tally(cell: u32, promoted: bool) -> u32 {
    if cell & PRETENURE != 0 {
        return cell;
    }
    match cell + 1 + u32::from(promoted) * PROMOTED {
        cell if cell % PROMOTED < SAMPLES_PER_VERDICT => cell,
        cell if cell / PROMOTED >= MIN_PROMOTED => PRETENURE | LEASE,
        _ => 0,
    }
}

#[inline]
fn update(memory: Memory<'_>, site: Offset, change: impl FnOnce(u32) -> u32) {
    let word = memory.load(site);
    memory.store(site, u64::from(word as u32) | u64::from(change((word >> 32) as u32)) << 32);
}
