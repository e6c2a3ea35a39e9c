//! The pages that the system has back, and that read as zero.

use std::collections::BTreeMap;

use super::PageId;

pub(super) struct FreeRuns {
    /// The length of each run, by its first page. No two touch.
    runs: BTreeMap<u32, u32>,
    frontier: u32,
}

impl FreeRuns {
    pub(super) fn new(first: u32, count: u32) -> Self {
        Self { runs: BTreeMap::from([(first, count)]), frontier: first }
    }

    /// No page from here on has ever been taken.
    pub(super) fn frontier(&self) -> PageId {
        PageId(self.frontier)
    }

    /// Takes `count` pages from a multiple of `alignment` on. First fit keeps the heap at low
    /// addresses, and the high ones in one piece.
    pub(super) fn take(&mut self, count: u32, alignment: u32) -> Option<PageId> {
        let mut runs = self
            .runs
            .iter()
            .map(|(&start, &length)| (start, start.next_multiple_of(alignment), start + length));
        let (start, first, end) = runs.find(|&(_, first, end)| first + count <= end)?;
        self.runs.remove(&start);
        let rests = [(start, first - start), (first + count, end - first - count)];
        self.runs.extend(rests.into_iter().filter(|&(_, length)| length != 0));
        self.frontier = self.frontier.max(first + count);
        Some(PageId(first))
    }

    pub(super) fn put(&mut self, first: u32, count: u32) {
        let count = count + self.runs.remove(&(first + count)).unwrap_or(0);
        match self.runs.range_mut(..first).next_back() {
            Some((&before, length)) if before + *length == first => *length += count,
            _ => _ = self.runs.insert(first, count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_around_an_aligned_run_and_merges_again() {
        let mut free = FreeRuns::new(3, 20);
        assert_eq!(
            [free.take(8, 8), free.take(6, 1), free.take(6, 1)],
            [Some(PageId(8)), Some(PageId(16)), None]
        );
        free.put(8, 8);
        free.put(16, 6);
        assert_eq!(free.take(20, 1), Some(PageId(3)));
    }
}
