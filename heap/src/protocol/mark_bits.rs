//! The mark bitmap: a bit for each word of the heap.
//!
//! ```text
//! clear ── claim (a marker) or set (black allocation) ──▶ set ── the sweeper ──▶ clear
//! ```
//!
//! *Every* word of a live object is marked, so the sweeper finds holes without reading an object or
//! a shape, and a whole buffer is allocated black at once. An object's first bit decides the race
//! between markers. Neighbours share a cell, so each change beside a marker is a read-modify-write.
//! The bits order nothing themselves: see `publication`.

use std::ops::Range;

use crate::sync::{AtomicU64, Ordering::Relaxed};

const CELL: u32 = u64::BITS;

/// A view of the bitmap, indexed by a word's offset.
#[derive(Clone, Copy)]
pub(crate) struct MarkBits<'a>(pub(crate) &'a [AtomicU64]);

impl MarkBits<'_> {
    /// Whether `word` is marked.
    #[inline(always)]
    pub(crate) fn get(self, word: u32) -> bool {
        self.0[(word / CELL) as usize].load(Relaxed) >> (word % CELL) & 1 != 0
    }

    /// Marks the object that covers `words`, and tells whether this call was the first to.
    #[inline(always)]
    pub(crate) fn claim(self, words: Range<u32>) -> bool {
        let (mask, next) = first_mask(&words);
        let before = self.0[(words.start / CELL) as usize].fetch_or(mask, Relaxed);
        let won = before >> (words.start % CELL) & 1 == 0;
        if won && next < words.end {
            self.set(next..words.end);
        }
        won
    }

    /// Marks `words`.
    pub(crate) fn set(self, words: Range<u32>) {
        self.for_each_cell(words, |cell, mask| match mask {
            u64::MAX => cell.store(mask, Relaxed),
            _ => _ = cell.fetch_or(mask, Relaxed),
        });
    }

    /// Unmarks `words`.
    pub(crate) fn clear(self, words: Range<u32>) {
        self.for_each_cell(words, |cell, mask| match mask {
            u64::MAX => cell.store(0, Relaxed),
            _ => _ = cell.fetch_and(!mask, Relaxed),
        });
    }

    /// How many of `words` are marked.
    pub(crate) fn count(self, words: Range<u32>) -> u32 {
        let mut count = 0;
        self.for_each_cell(words, |cell, mask| count += (cell.load(Relaxed) & mask).count_ones());
        count
    }

    /// The first of `words` whose bit equals `marked`, or else their end.
    #[inline]
    pub(crate) fn find(self, marked: bool, words: Range<u32>) -> u32 {
        let flip = if marked { 0 } else { u64::MAX };
        let mut word = words.start;
        while word < words.end {
            let bits = (self.0[(word / CELL) as usize].load(Relaxed) ^ flip) >> (word % CELL);
            if bits != 0 {
                return words.end.min(word + bits.trailing_zeros());
            }
            word += CELL - word % CELL;
        }
        words.end
    }

    #[inline(always)]
    fn for_each_cell(self, mut words: Range<u32>, mut action: impl FnMut(&AtomicU64, u64)) {
        while !words.is_empty() {
            let (mask, next) = first_mask(&words);
            action(&self.0[(words.start / CELL) as usize], mask);
            words.start = next;
        }
    }
}

/// The bits that `words`, which is not empty, has in its first cell, and the first word after those.
#[inline(always)]
fn first_mask(words: &Range<u32>) -> (u64, u32) {
    let shift = words.start % CELL;
    let count = (words.end - words.start).min(CELL - shift);
    (u64::MAX >> (CELL - count) << shift, words.start + count)
}
