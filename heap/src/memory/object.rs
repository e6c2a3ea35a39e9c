//! Objects as the collector reads them: their sizes, their slots, and the fillers between them.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::{Memory, Offset, words};
use crate::protocol::{forwarding, publication};
use crate::{Address, Header, Layout, Tail};

/// What a word after an object's raw bytes means to the marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    Strong,
    Weak,
    /// A key, with its value in the next word.
    Ephemeron,
    ShapeWord,
}

/// An object, with its header and layout as they were when it was read.
#[derive(Clone, Copy)]
pub(crate) struct Object {
    pub(crate) start: Offset,
    pub(crate) header: Header,
    pub(crate) layout: Layout,
}

impl Object {
    /// The size in words.
    #[inline(always)]
    pub(crate) fn size(self) -> u32 {
        words(self.layout.size(self.header.aux()))
    }

    #[inline(always)]
    pub(crate) fn end(self) -> Offset {
        self.start + self.size()
    }

    /// The out-of-line storage, or 0.
    #[inline(always)]
    pub(crate) fn storage(self) -> Offset {
        if self.layout.has_storage() { self.header.storage() } else { 0 }
    }

    /// The words that are slots or shape words.
    #[inline(always)]
    pub(crate) fn slots(self) -> Range<Offset> {
        let end = if self.layout.has_slot_tail() { self.end() } else { self.tail() };
        self.start + words(self.layout.strong_offset())..end
    }

    #[inline(always)]
    fn tail(self) -> Offset {
        self.start + words(self.layout.tail_offset())
    }

    /// Shows `visitor` each slot in `part`, a part of [`slots`](Self::slots). An ephemeron is shown
    /// once, by its key, if either half is in the part.
    #[inline(always)]
    pub(crate) fn for_each_slot(
        self,
        part: Range<Offset>,
        mut visitor: impl FnMut(Offset, SlotKind),
    ) {
        let (weak, tail) = (self.start + words(self.layout.weak_offset()), self.tail());
        for slot in part.start..part.end.min(weak) {
            visitor(slot, SlotKind::Strong);
        }
        if part.end <= weak {
            return;
        }
        for slot in part.start.max(weak)..part.end.min(tail) {
            visitor(slot, SlotKind::Weak);
        }
        let rest = part.start.max(tail)..part.end;
        match self.layout.tail_kind() {
            Some(Tail::Strong) => rest.for_each(|slot| visitor(slot, SlotKind::Strong)),
            Some(Tail::Weak) => rest.for_each(|slot| visitor(slot, SlotKind::Weak)),
            Some(Tail::Ephemerons) => (rest.start - (rest.start - tail) % 2..rest.end)
                .step_by(2)
                .for_each(|key| visitor(key, SlotKind::Ephemeron)),
            Some(Tail::Caches) => rest.for_each(|slot| {
                const TRIPLE: [SlotKind; 3] =
                    [SlotKind::ShapeWord, SlotKind::Weak, SlotKind::Strong];
                visitor(slot, TRIPLE[(slot - tail) as usize % 3]);
            }),
            Some(Tail::Bytes | Tail::Halfwords | Tail::Words) | None => {}
        }
    }

    /// Shows `visitor` each word in `part` that can hold a reference, of whatever strength, and its
    /// value. The last comes first, so that a stack of them yields the first.
    #[inline(always)]
    pub(crate) fn for_each_reference(
        self,
        memory: Memory<'_>,
        part: Range<Offset>,
        mut visitor: impl FnMut(Offset, u64),
    ) {
        if part.is_empty() {
            return;
        }
        // The raw half of a shape word can make it look like a reference.
        let is_shape_word = |slot: Offset| {
            self.layout.has_caches()
                && slot >= self.tail()
                && (slot - self.tail()).is_multiple_of(3)
        };
        for (index, cell) in memory.cells(part.clone()).iter().enumerate().rev() {
            let slot = part.start + index as Offset;
            if !is_shape_word(slot) {
                visitor(slot, cell.load(Relaxed));
            }
        }
    }
}

impl Memory<'_> {
    /// Reads the object at `start`, which has not moved.
    #[inline(always)]
    pub(crate) fn object(self, start: Offset) -> Object {
        self.object_with(start, Header::from_bits(publication::load(self.cell(start))))
    }

    /// The object at `start`, whose header has been read already.
    #[inline(always)]
    pub(crate) fn object_with(self, start: Offset, header: Header) -> Object {
        Object { start, header, layout: Layout::from_bits(self.load(header.shape_id() + 1)) }
    }

    /// Where `object` has moved to in this pause, if it has.
    #[inline(always)]
    pub(crate) fn forwarded(self, object: Offset) -> Option<Offset> {
        forwarding::target(self.load(object)).map(|to| self.offset(Address::from_word(to)))
    }

    /// Makes `gap` a filler, which has no shape and its size in `aux`, so that walks can cross it.
    #[inline]
    pub(crate) fn fill(self, gap: Range<Offset>) {
        if !gap.is_empty() {
            self.store(gap.start, Header::new(0, gap.end - gap.start).to_bits());
        }
    }

    /// The filler at `start`.
    #[inline]
    pub(crate) fn filler(self, start: Offset) -> Range<Offset> {
        start..start + Header::from_bits(self.load(start)).aux()
    }

    /// The objects of `range`, which holds only objects, fillers and zeroes.
    pub(crate) fn objects(self, mut range: Range<Offset>) -> impl Iterator<Item = Object> {
        std::iter::from_fn(move || {
            while !range.is_empty() {
                let object = self.object(range.start);
                if object.header.shape_id() != 0 {
                    range.start = object.end();
                    return Some(object);
                }
                range.start += object.header.aux().max(1);
            }
            None
        })
    }

    /// The marked objects that start in `range`.
    pub(crate) fn marked_objects(self, mut range: Range<Offset>) -> impl Iterator<Item = Object> {
        std::iter::from_fn(move || {
            let start = self.marks.find(true, range.clone());
            range.start = self.marks.find(false, start..range.end);
            (start < range.end).then(|| self.objects(start..range.start))
        })
        .flatten()
    }
}
