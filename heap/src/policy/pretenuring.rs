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
//! whose objects stop surviving loses it. Each lease in a row is twice as long as the last, up to a bound,
//! so a site never allocates old in vain much more than it did with good cause.

use crate::memory::{Memory, Offset};

/// The bit of an allocation site's cell that advises [`Space::Old`](crate::Space::Old). The other
/// bits are the heap's.
pub const PRETENURE: u32 = 1 << 31;

const SAMPLES_PER_VERDICT: u32 = 16;
const MIN_PROMOTED: u32 = 15;
/// The unit of the count of promoted samples, which stands above the count of all samples.
const PROMOTED: u32 = 1 << 8;
/// How many objects a site allocates old on its first lease.
const LEASE: u32 = 1 << 18;
/// The unit of the count of leases in a row, which stands above the tally or the rest of the lease.
const RENEWAL: u32 = 1 << 24;
const MAX_RENEWALS: u32 = 4;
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
        update(memory, site, |cell| spend(cell, count));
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

fn spend(cell: u32, count: u32) -> u32 {
    match cell.checked_sub(PRETENURE) {
        None => cell,
        Some(_) if cell % RENEWAL >= count => cell - count,
        Some(rest) => MAX_RENEWALS.min(rest / RENEWAL + 1) * RENEWAL,
    }
}

fn tally(cell: u32, promoted: bool) -> u32 {
    if cell & PRETENURE != 0 {
        return cell;
    }
    let renewals = cell / RENEWAL;
    match cell + 1 + u32::from(promoted) * PROMOTED {
        cell if cell % PROMOTED < SAMPLES_PER_VERDICT => cell,
        cell if cell % RENEWAL / PROMOTED >= MIN_PROMOTED => {
            PRETENURE + renewals * RENEWAL + (LEASE << renewals)
        }
        _ => 0,
    }
}

#[inline]
fn update(memory: Memory<'_>, site: Offset, change: impl FnOnce(u32) -> u32) {
    let word = memory.load(site);
    memory.store(site, u64::from(word as u32) | u64::from(change((word >> 32) as u32)) << 32);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_verdict(cell: u32, promoted: bool) -> u32 {
        (0..SAMPLES_PER_VERDICT).fold(cell, |cell, _| tally(cell, promoted))
    }

    #[test]
    fn leases_double_until_the_objects_stop_surviving() {
        let mut cell = 0;
        for factor in [1, 2, 4, 8, 16, 16] {
            cell = spend(after_verdict(cell, true), factor * LEASE);
            assert_ne!(cell & PRETENURE, 0);
            cell = spend(cell, 1);
            assert_eq!(cell & PRETENURE, 0);
        }
        assert_eq!(after_verdict(after_verdict(cell, false), true), PRETENURE | LEASE);
    }
}
