//! One thread's bump allocation through the holes of a space.

use std::mem;
use std::ops::Range;

use super::OldGeneration;
use super::free_list::{CLASSES, Holes, MAX_SMALL_WORDS, MIN_SINGLE_WORDS, class_of};
use crate::memory::{Ceiling, Kind, Memory, Offset};

/// A range to bump through.
#[derive(Default)]
pub(crate) struct Buffer(pub(crate) Range<Offset>);

impl Buffer {
    #[inline(always)]
    pub(crate) fn bump(&mut self, size: u32) -> Option<Offset> {
        let start = self.0.start;
        (size <= self.0.end - start).then(|| {
            self.0.start += size;
            start
        })
    }

    /// Starts on `hole`.
    #[inline]
    fn open(&mut self, old: &OldGeneration, hole: Range<Offset>) {
        if old.allocates_black() {
            old.memory().marks.set(hole.clone());
        }
        self.0 = hole;
    }

    /// Makes a hole of what is left.
    #[inline]
    pub(crate) fn close(&mut self, old: &OldGeneration, kind: Kind) {
        let rest = mem::take(&mut self.0);
        old.memory().fill(rest.clone());
        if old.allocates_black() {
            old.memory().marks.clear(rest.clone());
        }
        if rest.end - rest.start >= MIN_SINGLE_WORDS {
            old.return_holes(kind, Holes::single(rest));
        }
    }
}

/// Allocates in one space. It must be retired whenever black allocation starts or stops.
pub(crate) struct Allocator {
    kind: Kind,
    current: Buffer,
    /// For a larger object that misses the current hole, so that small ones can fill that (as in Immix).
    overflow: Buffer,
    /// The small holes to go through next, by class.
    chains: [Holes; CLASSES],
}

impl Allocator {
    pub(crate) fn new(kind: Kind) -> Self {
        let (current, overflow, chains) = Default::default();
        Self { kind, current, overflow, chains }
    }

    /// Room for `size` words, with any contents.
    #[inline(always)]
    pub(crate) fn allocate(
        &mut self,
        old: &OldGeneration,
        size: u32,
        ceiling: Ceiling,
    ) -> Option<Offset> {
        self.current.bump(size).or_else(|| self.refill(old, size, ceiling))
    }

    /// Room for `size` words, if the current hole has it.
    #[inline(always)]
    pub(crate) fn bump(&mut self, size: u32) -> Option<Offset> {
        self.current.bump(size)
    }

    /// The most of the current hole that is a multiple of `unit` words, and no more than `most`.
    pub(crate) fn take_up_to(&mut self, most: u32, unit: u32) -> Range<Offset> {
        let Range { start, end } = self.current.0;
        self.current.0.start += most.min(end - start) / unit * unit;
        start..self.current.0.start
    }

    #[inline(never)]
    fn refill(&mut self, old: &OldGeneration, size: u32, ceiling: Ceiling) -> Option<Offset> {
        if size > MAX_SMALL_WORDS {
            return self.overflow.bump(size).or_else(|| {
                self.overflow.close(old, self.kind);
                let hole = old.take_holes(self.kind, size, ceiling)?;
                self.overflow.open(old, hole.first..hole.first + hole.words);
                self.overflow.bump(size)
            });
        }
        self.current.close(old, self.kind);
        let hole = match self.chains[class_of(size)..].iter_mut().rfind(|chain| chain.words != 0) {
            Some(chain) => unlink(old.memory(), chain),
            None => match old.take_holes(self.kind, size, ceiling) {
                Some(chain @ Holes { class: Some(class), .. }) => {
                    self.chains[usize::from(class)] = chain;
                    unlink(old.memory(), &mut self.chains[usize::from(class)])
                }
                Some(hole) => hole.first..hole.first + hole.words,
                None => return self.overflow.bump(size),
            },
        };
        self.current.open(old, hole);
        self.current.bump(size)
    }

    /// Gives back all that is held, which leaves the pages fit to walk.
    pub(crate) fn retire(&mut self, old: &OldGeneration) {
        self.current.close(old, self.kind);
        self.overflow.close(old, self.kind);
        for chain in self.chains.iter_mut().filter(|chain| chain.words != 0) {
            old.return_holes(self.kind, mem::take(chain));
        }
    }

    /// How many words are held but not allocated.
    pub(crate) fn unused(&self) -> u32 {
        let chained: u32 = self.chains.iter().map(|chain| chain.words).sum();
        (self.current.0.len() + self.overflow.0.len()) as u32 + chained
    }
}

/// Takes the first hole of a chain that has one.
#[inline]
fn unlink(memory: Memory<'_>, chain: &mut Holes) -> Range<Offset> {
    let hole = memory.filler(chain.first);
    chain.first = memory.load(hole.start + 1) as Offset;
    chain.words -= hole.end - hole.start;
    memory.prefetch(chain.first);
    hole
}
