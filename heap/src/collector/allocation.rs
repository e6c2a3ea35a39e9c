//! Allocation's slow paths, and what is tried before one fails.

use super::{Collector, Mutator};
use crate::address::WORD;
use crate::memory::{Ceiling, Kind, Offset, bytes, words};
use crate::space::{Attachment, MAX_REGULAR_WORDS};
use crate::young::MAX_YOUNG_WORDS;
use crate::{Cause, Collection, FastPaths, OutOfMemory, Space};

/// Collection work is considered once for this many bytes allocated old or charged.
const STEP_BYTES: usize = 32 << 10;
/// A heap with less than this fraction of its limit free is nearly full.
const NEARLY_FULL: usize = 16;
/// After this many last-resort collections in a row that leave it so, allocation fails even if it
/// would fit: the program would do little else but collect.
const MAX_STRIKES: u32 = 4;

impl Collector {
    /// Zeroed room for `size` bytes. Never collects.
    #[inline]
    pub(crate) fn try_allocate(
        &mut self,
        fast: &FastPaths,
        size: usize,
        space: Space,
    ) -> Option<Offset> {
        if size > self.limits.old {
            return None;
        }
        let old = &self.shared.old;
        if goes_young(size, space) {
            // The promotion reserve is for one semispace, so an overdrawn one must be paid back first.
            let solvent = old.pages.make_room(&old.reservation, 0, self.ceiling());
            return solvent.then(|| self.nursery.allocate(old, fast, words(size)))?;
        }
        self.debt += size;
        let kind = match space {
            _ if size > MAX_REGULAR_WORDS as usize * WORD => {
                return old.allocate_large(words(size), self.ceiling());
            }
            Space::Young | Space::Old => Kind::Movable,
            Space::Pinned => Kind::Pinned,
            Space::Shape => Kind::Shape,
        };
        let ceiling = Ceiling::At(self.ceiling());
        let object = self.allocators[kind].allocate(old, words(size), ceiling)?;
        // SAFETY: nothing refers to the room yet, so no helper reads it.
        unsafe { old.memory().zero(object..object + words(size)) };
        Some(object)
    }

    /// Zeroed old room for `size` bytes, unless it is time for a look at the schedule.
    #[inline]
    pub(crate) fn allocate_on_credit(
        &mut self,
        fast: &FastPaths,
        size: usize,
        space: Space,
    ) -> Option<Offset> {
        (space != Space::Young && self.has_credit_for(size))
            .then(|| self.try_allocate(fast, size, space))?
    }

    #[inline]
    pub(super) fn has_credit_for(&self, size: usize) -> bool {
        self.debt + size < STEP_BYTES && self.stress.is_none() && self.until_failure.is_none()
    }

    /// Zeroed room for `size` bytes, after any collection work that is due.
    pub(crate) fn allocate(
        &mut self,
        mutator: &Mutator<'_>,
        size: usize,
        space: Space,
    ) -> Result<Offset, OutOfMemory> {
        self.reducer.note_activity();
        if self.stress.is_some() {
            self.collect_for_stress(mutator);
        } else if goes_young(size, space)
            && !self.nursery.has_room(&self.shared.old, mutator.fast, words(size))
        {
            self.scavenge(mutator, Cause::AllocationFailure);
        } else {
            self.advance(mutator, size);
        }
        self.insist(mutator, size, |this| this.try_allocate(mutator.fast, size, space))
    }

    /// Counts `size` off-heap bytes against the limit, if they fit. Never collects.
    pub(crate) fn try_charge(&mut self, size: usize) -> Option<()> {
        let old = &self.shared.old;
        old.pages.charge(&old.reservation, size, self.ceiling()).then(|| {
            self.debt += size;
            self.young_charges += size;
        })
    }

    pub(crate) fn charge(&mut self, mutator: &Mutator<'_>, size: usize) -> Result<(), OutOfMemory> {
        self.reducer.note_activity();
        if self.stress.is_some() {
            self.collect_for_stress(mutator);
        } else if !self.has_credit_for(size.min(STEP_BYTES)) {
            self.advance(mutator, size);
        }
        self.insist(mutator, size, |this| this.try_charge(size))
    }

    pub(crate) fn attach(&mut self, attachment: Attachment) {
        match self.shared.old.memory().is_young(attachment.owner) {
            true => self.young_attachments.push(attachment),
            false => self.shared.old.attachments.add(attachment),
        }
    }

    /// Repeats `attempt`, which needs `size` bytes, after ever more thorough collections.
    fn insist<T>(
        &mut self,
        mutator: &Mutator<'_>,
        size: usize,
        attempt: impl Fn(&mut Self) -> Option<T>,
    ) -> Result<T, OutOfMemory> {
        if let Some(count) = &mut self.until_failure {
            *count = count.checked_sub(1).ok_or(OutOfMemory)?;
        }
        if let Some(success) = attempt(self) {
            return Ok(success);
        }
        if size > self.limits.old {
            return Err(OutOfMemory);
        }
        self.complete_cycle(mutator, Cause::LastResort);
        if !self.is_nearly_full(size)
            && let Some(success) = attempt(self)
        {
            return Ok(success);
        }
        self.collect(mutator, Collection::Compact, Cause::LastResort);
        self.strikes = if self.is_nearly_full(0) { self.strikes + 1 } else { 0 };
        if self.strikes == MAX_STRIKES {
            self.strikes = 0;
            return Err(OutOfMemory);
        }
        attempt(self).ok_or(OutOfMemory)
    }

    pub(crate) fn has_room_for(&self, size: usize) -> bool {
        !self.is_nearly_full(0) && size <= self.shared.old.pages.room_under(self.ceiling())
    }

    pub(crate) fn fail_after(&mut self, fast: &FastPaths, count: Option<usize>) {
        self.until_failure = count;
        self.close_old_buffer(fast);
        self.nursery.withhold_buffer(fast, count.is_some());
    }

    fn is_nearly_full(&self, request: usize) -> bool {
        self.shared.old.pages.footprint() + request
            > self.limits.old - self.limits.old / NEARLY_FULL
    }
}

#[inline]
fn goes_young(size: usize, space: Space) -> bool {
    space == Space::Young && size <= bytes(MAX_YOUNG_WORDS)
}
