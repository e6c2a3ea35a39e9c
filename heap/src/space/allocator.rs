//! One thread's bump allocation through the holes of a space.

use std::mem;
use std::ops::Range;

use super::OldGeneration;
use super::free_list::{Holes, MIN_SINGLE_WORDS};
use crate::memory::{Ceiling, Kind, Memory, Offset};

/// A larger object that misses the current hole goes to the overflow buffer, as in Immix, so that it
/// does not use up small holes in search of a fit.
const MAX_SMALL_WORDS: u32 = 16;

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
}

/// Allocates in one space. It must be retired whenever black allocation starts or stops.
pub(crate) struct Allocator {
    kind: Kind,
    current: Buffer,
    overflow: Buffer,
    /// The small holes to go through next.
    chain: Holes,
}

impl Allocator {
    pub(crate) fn new(kind: Kind) -> Self {
        Self {
            kind,
            current: Buffer::default(),
            overflow: Buffer::default(),
            chain: Holes::default(),
        }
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

    #[inline(never)]
    fn refill(&mut self, old: &OldGeneration, size: u32, ceiling: Ceiling) -> Option<Offset> {
        let memory = old.memory();
        if size > MAX_SMALL_WORDS {
            return self.overflow.bump(size).or_else(|| {
                self.give_back(old, |this| &mut this.overflow);
                let hole = old.take_holes(self.kind, Some(size), ceiling)?;
                self.overflow = open(old, hole.first..hole.first + hole.words);
                self.overflow.bump(size)
            });
        }
        self.give_back(old, |this| &mut this.current);
        loop {
            let hole = match self.next_in_chain(memory) {
                Some(hole) => hole,
                None => match old.take_holes(self.kind, None, ceiling) {
                    Some(chain) if chain.is_chain => {
                        self.chain = chain;
                        continue;
                    }
                    Some(hole) => hole.first..hole.first + hole.words,
                    None => return self.overflow.bump(size),
                },
            };
            if hole.end - hole.start >= size {
                self.current = open(old, hole);
                return self.current.bump(size);
            }
        }
    }

    fn next_in_chain(&mut self, memory: Memory<'_>) -> Option<Range<Offset>> {
        (self.chain.words != 0).then(|| {
            let hole = memory.filler(self.chain.first);
            self.chain.first = memory.load(hole.start + 1) as Offset;
            self.chain.words -= hole.end - hole.start;
            memory.prefetch(self.chain.first);
            hole
        })
    }

    /// Gives back all that is held, which leaves the pages fit to walk.
    pub(crate) fn retire(&mut self, old: &OldGeneration) {
        self.give_back(old, |this| &mut this.current);
        self.give_back(old, |this| &mut this.overflow);
        if self.chain.words != 0 {
            old.return_holes(self.kind, mem::take(&mut self.chain));
        }
    }

    /// How many words are held but not allocated.
    pub(crate) fn unused(&self) -> u32 {
        (self.current.0.len() + self.overflow.0.len()) as u32 + self.chain.words
    }

    fn give_back(&mut self, old: &OldGeneration, buffer: impl FnOnce(&mut Self) -> &mut Buffer) {
        let Buffer(rest) = mem::take(buffer(self));
        let memory = old.memory();
        memory.fill(rest.clone());
        if old.allocates_black() {
            memory.marks.clear(rest.clone());
        }
        let words = rest.end - rest.start;
        if words >= MIN_SINGLE_WORDS {
            old.return_holes(self.kind, Holes { first: rest.start, words, is_chain: false });
        }
    }
}

fn open(old: &OldGeneration, hole: Range<Offset>) -> Buffer {
    if old.allocates_black() {
        old.memory().marks.set(hole.clone());
    }
    Buffer(hole)
}
