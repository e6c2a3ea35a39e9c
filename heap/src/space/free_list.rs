//! The holes of one space, binned by size.
//!
//! A hole is a filler. A page's small holes of one size class are linked through their second words
//! and handed out as a chain, so that an allocator takes the lock once for the lot. It only ever asks
//! for a bin that fits, so no allocation searches.

use std::ops::Range;
use std::sync::Mutex;

use crate::memory::{Offset, PAGE_WORDS};
use crate::sync::lock;

/// A smaller hole is not worth a visit, and stays a filler until its neighbours die.
pub(super) const MIN_HOLE_WORDS: u32 = 3;
/// The largest object that is allocated from chains.
pub(super) const MAX_SMALL_WORDS: u32 = 16;
/// A smaller hole is part of a chain.
pub(super) const MIN_SINGLE_WORDS: u32 = 64;
/// There is a class for each size of small object. The last also takes the larger holes.
pub(super) const CLASSES: usize = class_of(MAX_SMALL_WORDS) + 1;
/// Bin `n` holds single holes of at least `MIN_SINGLE_WORDS << n` words.
const BINS: usize = bin_of(PAGE_WORDS) + 1;

/// Free memory within one page.
#[derive(Clone, Copy, Default)]
pub(super) struct Holes {
    pub(super) first: Offset,
    /// The size of all the holes together.
    pub(super) words: u32,
    /// The size class, if this is a chain.
    pub(super) class: Option<u8>,
}

impl Holes {
    pub(super) fn single(hole: Range<Offset>) -> Self {
        Self { first: hole.start, words: hole.end - hole.start, class: None }
    }
}

#[derive(Default)]
pub(super) struct FreeList(Mutex<Bins>);

#[derive(Default)]
struct Bins {
    chains: [Vec<Holes>; CLASSES],
    singles: [Vec<Holes>; BINS],
}

impl FreeList {
    pub(super) fn add(&self, all: impl IntoIterator<Item = Holes>) {
        let mut bins = lock(&self.0);
        for holes in all.into_iter().filter(|holes| holes.words != 0) {
            match holes.class {
                Some(class) => bins.chains[usize::from(class)].push(holes),
                None => bins.singles[bin_of(holes.words)].push(holes),
            }
        }
    }

    /// Takes holes that each fit `size` words. Roomy chains go first, for fewer refills; then the
    /// smallest single holes, which leaves the large ones to the objects that need them.
    pub(super) fn take(&self, size: u32) -> Option<Holes> {
        let Bins { chains, singles } = &mut *lock(&self.0);
        let fitting = if size <= MAX_SMALL_WORDS { &mut chains[class_of(size)..] } else { &mut [] };
        let bin = bin_of(size.max(MIN_SINGLE_WORDS));
        (fitting.iter_mut().rev().find_map(Vec::pop))
            .or_else(|| singles[bin].pop_if(|hole| hole.words >= size))
            .or_else(|| singles[bin + 1..].iter_mut().find_map(Vec::pop))
    }

    pub(super) fn clear(&self) {
        let Bins { chains, singles } = &mut *lock(&self.0);
        chains.iter_mut().chain(singles).for_each(Vec::clear);
    }
}

/// The class of a hole of `words`, and the first that fits a small object of that size.
#[inline]
pub(super) const fn class_of(words: u32) -> usize {
    let capped = if words < MAX_SMALL_WORDS { words } else { MAX_SMALL_WORDS };
    capped.saturating_sub(MIN_HOLE_WORDS) as usize
}

const fn bin_of(words: u32) -> usize {
    (words / MIN_SINGLE_WORDS).ilog2() as usize
}
