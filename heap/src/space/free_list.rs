//! The holes of one space, binned by size.
//!
//! A hole is a filler. The small holes of a page are linked through their second words and handed
//! out as one chain, so that an allocator takes the lock once for the lot.

use std::sync::Mutex;

use crate::memory::{Offset, PAGE_WORDS};
use crate::sync::lock;

/// A smaller hole is not worth a visit, and stays a filler until its neighbours die.
pub(super) const MIN_HOLE_WORDS: u32 = 3;
/// A smaller hole is part of a chain.
pub(super) const MIN_SINGLE_WORDS: u32 = 64;
/// Bin 0 holds chains, and bin `n` single holes of at least `MIN_SINGLE_WORDS << (n - 1)` words.
const BINS: usize = (PAGE_WORDS / MIN_SINGLE_WORDS).ilog2() as usize + 2;

/// Free memory within one page.
#[derive(Clone, Copy, Default)]
pub(super) struct Holes {
    pub(super) first: Offset,
    /// The size of all the holes together.
    pub(super) words: u32,
    pub(super) is_chain: bool,
}

#[derive(Default)]
pub(super) struct FreeList(Mutex<[Vec<Holes>; BINS]>);

impl FreeList {
    pub(super) fn add(&self, all: impl IntoIterator<Item = Holes>) {
        let mut bins = lock(&self.0);
        for holes in all {
            bins[if holes.is_chain { 0 } else { bin_of(holes.words) }].push(holes);
        }
    }

    /// Takes a chain, or else one of the smallest single holes.
    pub(super) fn take_any(&self) -> Option<Holes> {
        lock(&self.0).iter_mut().find_map(Vec::pop)
    }

    /// Takes a single hole of at least `words`.
    pub(super) fn take_fitting(&self, words: u32) -> Option<Holes> {
        let mut bins = lock(&self.0);
        let bin = bin_of(words.max(MIN_SINGLE_WORDS));
        let close_fit = bins[bin].pop_if(|hole| hole.words >= words);
        close_fit.or_else(|| bins[bin + 1..].iter_mut().find_map(Vec::pop))
    }

    pub(super) fn clear(&self) {
        lock(&self.0).iter_mut().for_each(Vec::clear);
    }
}

fn bin_of(words: u32) -> usize {
    (words / MIN_SINGLE_WORDS).ilog2() as usize + 1
}
