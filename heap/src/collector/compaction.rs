//! Which pages a full collection evacuates.

use std::time::{Duration, Instant};

use super::pause::Pause;
use super::{Collector, Mutator};
use crate::Cause;
use crate::compact::{Evacuation, References, sparsest_pages};
use crate::memory::{PAGE_SIZE, PAGE_WORDS, PageId, bytes};

/// The share of the pause target that evacuation may take, and its share in a quiet program.
const PAUSE_SHARE: f64 = 0.4;
const REDUCING_PAUSE_SHARE: f64 = 0.8;
/// A page that is fuller than this is no candidate.
const SPARSE_WORDS: u32 = PAGE_WORDS / 2;
/// Compacting everything leaves a page that is fuller than this alone: moving it would free nothing.
const DENSE_WORDS: u32 = PAGE_WORDS / 32 * 31;
/// Evacuation is worth recording slots for if it could free this much, and a sixteenth of the heap.
const MIN_WASTE: usize = 8 * PAGE_SIZE;
/// Compacting everything goes in rounds, each into this much new memory or an eighth of the heap.
const ROUND_RESERVE: usize = 16 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Compaction {
    /// As many of the pages nominated before marking as the pause has time for.
    Candidates,
    Everything,
}

impl Collector {
    /// Before marking, chooses the pages whose references it will record.
    pub(super) fn nominate_candidates(&mut self) {
        let (old, candidates) = (&self.shared.old, &self.shared.marking.candidates);
        if self.stress.is_some() {
            let pages = sparsest_pages(old, PAGE_WORDS, |_| 0);
            candidates.nominate(old.memory(), pages.into_iter().map(|(_, page)| page));
        } else if self.is_fragmented() {
            let mut budget = self.compaction_budget(self.compaction_time());
            let affordable = self.sparse_pages().into_iter().map_while(|(words, page)| {
                budget = budget.checked_sub(bytes(words))?;
                Some(page)
            });
            candidates.nominate(old.memory(), affordable);
        }
    }

    pub(super) fn is_fragmented(&self) -> bool {
        let waste: usize =
            self.sparse_pages().iter().map(|&(words, _)| PAGE_SIZE - bytes(words)).sum();
        waste >= MIN_WASTE.max(self.shared.old.pages.footprint() / 16)
    }

    fn sparse_pages(&self) -> Vec<(u32, PageId)> {
        let old = &self.shared.old;
        sparsest_pages(old, SPARSE_WORDS, |page| old.memory().page(page).occupied())
    }

    fn compaction_time(&self) -> Duration {
        let reducing = self.cycle.cause == Cause::MemoryReducer;
        self.pause_target.mul_f64(if reducing { REDUCING_PAUSE_SHARE } else { PAUSE_SHARE })
    }

    /// How many bytes can be moved in `time`. It is a page at least, so that there is progress.
    fn compaction_budget(&self, time: Duration) -> usize {
        if self.stress.is_some() {
            usize::MAX
        } else {
            self.compaction_speed.bytes_in(time).max(PAGE_SIZE)
        }
    }

    /// Marking is complete, and every allocator is retired.
    pub(super) fn compact(
        &mut self,
        mutator: &Mutator<'_>,
        pause: &mut Pause,
        compaction: Compaction,
    ) {
        let start = Instant::now();
        // Copies go to empty pages only: filling holes would leave them on pages that are to move.
        self.shared.old.clear_free_lists();
        match compaction {
            Compaction::Candidates => self.evacuate_candidates(mutator, pause),
            Compaction::Everything => self.evacuate_everything(mutator, pause),
        }
        pause.phases.compact += start.elapsed();
    }

    fn evacuate_candidates(&mut self, mutator: &Mutator<'_>, pause: &mut Pause) {
        let (start, shared) = (Instant::now(), self.shared.clone());
        let left = self.pause_target.saturating_sub(start - pause.start);
        let budget = match pause.cause {
            Cause::LastResort => usize::MAX,
            _ => self.compaction_budget(left.min(self.compaction_time())),
        };
        let nominated = shared.marking.candidates.any();
        let selection = shared.marking.candidates.select(shared.old.memory(), budget);
        if !selection.pages.is_empty() {
            let references = References::Recorded(&selection.slots);
            self.evacuate(mutator, pause, &selection.pages, references, selection.cost / PAGE_SIZE);
            self.compaction_speed.observe(selection.cost, start.elapsed());
        }
        self.cycle.compaction_stalled = nominated && pause.compacted == 0;
    }

    /// Goes in rounds, each of which frees the pages that the next one fills.
    fn evacuate_everything(&mut self, mutator: &Mutator<'_>, pause: &mut Pause) {
        let shared = self.shared.clone();
        let (old, marks) = (&shared.old, shared.old.memory().marks);
        let is_empty = |page: PageId| marks.find(true, page.range()) == page.range().end;
        let free_empty_pages = || {
            let empty = old.pages_in_use().filter(|&(page, _)| is_empty(page));
            empty.map(|(page, kind)| old.sweep(page, kind)).count()
        };
        free_empty_pages();
        let fullest = if self.stress.is_some() { PAGE_WORDS } else { DENSE_WORDS };
        let pages = sparsest_pages(old, fullest, |page| marks.count(page.range()));
        let mut pages: Vec<_> = pages.into_iter().map(|(_, page)| page).collect();
        while !pages.is_empty() {
            self.evacuate(mutator, pause, &pages, References::Unknown, self.assistants());
            if free_empty_pages() == 0 {
                break;
            }
            pages.retain(|&page| old.memory().page(page).kind().is_some());
        }
    }

    fn evacuate(
        &mut self,
        mutator: &Mutator<'_>,
        pause: &mut Pause,
        pages: &[PageId],
        references: References<'_>,
        assistants: usize,
    ) {
        let (old, memory) = (&self.shared.old, self.shared.old.memory());
        let footprint = old.pages.footprint();
        let ceiling = (footprint + ROUND_RESERVE.max(footprint / 8))
            .min(self.limits.max_reserved() - self.nursery.committed());
        let evacuation = Evacuation { old, helpers: &self.shared.helpers, assistants, ceiling };
        let moved = evacuation.run(pages, references, &mutator.roots);
        for vacated in moved.vacated {
            self.annotations.relocate(vacated, |object| memory.forwarded(object));
        }
        pause.compacted += moved.bytes;
    }
}
