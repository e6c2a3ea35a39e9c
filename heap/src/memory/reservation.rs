//! One heap's address range, with the mark bitmap and the page table that describe it.
//!
//! ```text
//! | zero page | semispace | semispace | old, pinned, shape and large pages …
//! 0                                   nursery_end
//! ```

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Object, Offset, PAGE_SIZE, PAGE_WORDS, Page, PageId, bytes, words};
use crate::Address;
use crate::address::WORD;
use crate::os::{self, Mapping};
use crate::protocol::mark_bits::MarkBits;

/// How many bytes of heap one byte of the mark bitmap covers.
const BYTES_PER_MARK_BYTE: usize = WORD * 8;

/// Owns the mappings.
pub(crate) struct Reservation {
    heap: Mapping,
    marks: Mapping,
    pages: Mapping,
    nursery_end: Offset,
}

impl Reservation {
    /// The most whose offsets, and whose end, fit in an [`Offset`].
    pub(crate) const MAX_SIZE: usize = (32 << 30) - os::HUGE_PAGE_SIZE;

    /// Reserves `size` bytes. Both arguments are multiples of the page size.
    pub(crate) fn new(size: usize, semispace: usize) -> io::Result<Self> {
        Ok(Self {
            heap: Mapping::reserve(size)?,
            marks: Mapping::reserve(size / BYTES_PER_MARK_BYTE)?,
            pages: Mapping::reserve(size / PAGE_SIZE * size_of::<Page>())?,
            nursery_end: PAGE_WORDS + 2 * words(semispace),
        })
    }

    #[inline(always)]
    pub(crate) fn memory(&self) -> Memory<'_> {
        // SAFETY: the three types are made of atomics that may be zero, and these are the only views.
        unsafe {
            Memory {
                words: self.heap.as_slice(),
                marks: MarkBits(self.marks.as_slice()),
                pages: self.pages.as_slice(),
                nursery_end: self.nursery_end,
            }
        }
    }

    /// Gives `range`, in which nothing is marked, back to the system. It then reads as zero.
    pub(crate) fn discard(&self, range: Range<Offset>) {
        let Range { start, end } = byte_range(range);
        self.heap.discard(start..end);
        self.marks.discard(start / BYTES_PER_MARK_BYTE..end / BYTES_PER_MARK_BYTE);
    }

    /// Faults in `range`, which is about to be written.
    pub(crate) fn populate(&self, range: Range<Offset>) {
        self.heap.populate(byte_range(range));
    }

    /// Faults in the unused `range` as one huge page, if the system has one.
    pub(crate) fn populate_huge(&self, range: Range<Offset>) {
        self.heap.allow_huge_pages(byte_range(range.clone()), true);
        // A trap locks only this range, where `populate` would hold up every thread's `mmap`.
        self.memory().store(range.start, 0);
        self.heap.allow_huge_pages(byte_range(range.clone()), false);
        self.populate(range);
    }

    /// Makes any access to `range` fault, or lifts that.
    pub(crate) fn set_accessible(&self, range: Range<Offset>, accessible: bool) {
        self.heap.set_accessible(byte_range(range), accessible);
    }
}

fn byte_range(range: Range<Offset>) -> Range<usize> {
    bytes(range.start)..bytes(range.end)
}

/// A view of a [`Reservation`], small enough to stay in registers through a hot loop.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a> {
    words: &'a [AtomicU64],
    pub(crate) marks: MarkBits<'a>,
    pages: &'a [Page],
    pub(crate) nursery_end: Offset,
}

impl<'a> Memory<'a> {
    /// The offset at which the reservation ends.
    #[inline(always)]
    pub(crate) fn end(self) -> Offset {
        self.words.len() as Offset
    }

    #[inline(always)]
    pub(crate) fn address(self, offset: Offset) -> Address {
        Address::new(self.words.as_ptr().addr() + bytes(offset))
    }

    /// The offset of `address`, which is in the reservation.
    #[inline(always)]
    pub(crate) fn offset(self, address: Address) -> Offset {
        words(address.get() - self.words.as_ptr().addr())
    }

    /// The slot value that refers to `object`.
    #[inline(always)]
    pub(crate) fn reference(self, object: Offset) -> u64 {
        self.address(object).to_word()
    }

    #[inline(always)]
    pub(crate) fn region(self, Range { start, end }: Range<Offset>) -> Region {
        Region { start, address: self.reference(start), bytes: bytes(end - start) as u64 }
    }

    /// The old object that `value` refers to, if any.
    #[inline(always)]
    pub(crate) fn old_referent(self, value: u64) -> Option<Offset> {
        self.region(self.nursery_end..self.end()).referent(value)
    }

    #[inline(always)]
    pub(crate) fn is_young(self, object: Offset) -> bool {
        object < self.nursery_end
    }

    #[inline(always)]
    pub(crate) fn cell(self, offset: Offset) -> &'a AtomicU64 {
        &self.words[offset as usize]
    }

    #[inline(always)]
    pub(crate) fn cells(self, range: Range<Offset>) -> &'a [AtomicU64] {
        &self.words[range.start as usize..range.end as usize]
    }

    #[inline(always)]
    pub(crate) fn load(self, offset: Offset) -> u64 {
        self.cell(offset).load(Relaxed)
    }

    #[inline(always)]
    pub(crate) fn store(self, offset: Offset, word: u64) {
        self.cell(offset).store(word, Relaxed);
    }

    /// Starts to fetch the first words of an object, which often straddle two cache lines.
    #[inline(always)]
    pub(crate) fn prefetch(self, object: Offset) {
        os::prefetch(self.address(object));
        os::prefetch(self.address(object).plus(4 * WORD));
    }

    #[inline(always)]
    pub(crate) fn page(self, id: PageId) -> &'a Page {
        &self.pages[id.index()]
    }

    /// The page that `object` starts in.
    #[inline(always)]
    pub(crate) fn page_of(self, object: Offset) -> &'a Page {
        self.page(PageId::of(object))
    }

    /// Zeroes `range`.
    ///
    /// # Safety
    /// No other thread accesses the range.
    #[inline(always)]
    pub(crate) unsafe fn zero(self, range: Range<Offset>) {
        let cells = self.cells(range);
        // SAFETY: cells may be written through a shared reference, and no access races with this.
        unsafe { cells.as_ptr().cast_mut().write_bytes(0, cells.len()) }
    }

    /// In a debug build, fills `range` with references to no object, so that a word which the VM
    /// leaves unwritten shows.
    #[inline(always)]
    pub(crate) fn poison(self, range: Range<Offset>) {
        if cfg!(debug_assertions) {
            range.for_each(|word| self.store(word, self.reference(1)));
        }
    }

    /// Copies `object`, with the header that it had when it was read, to `to`.
    ///
    /// # Safety
    /// The room at `to` is apart from the object and no other thread accesses it, and no other thread
    /// writes the object.
    #[inline(always)]
    pub(crate) unsafe fn copy(self, object: Object, to: Offset) {
        // The old header is not read: it has just been forwarded, and a wide load that overlaps a
        // recent store stalls.
        let length = object.size() as usize - 1;
        let body = |start: Offset| {
            self.words[start as usize + 1..start as usize + 1 + length].as_ptr().cast::<u64>()
        };
        let (source, target) = (body(object.start), body(to).cast_mut());
        // SAFETY: both bodies are in bounds, and each copy is within them; the caller's contract.
        unsafe {
            // Two copies of a fixed size, which may overlap, are a few instructions and no loop.
            let both_ends = |count| {
                source.copy_to_nonoverlapping(target, count);
                source
                    .add(length - count)
                    .copy_to_nonoverlapping(target.add(length - count), count);
            };
            match length {
                1 => both_ends(1),
                2..=4 => both_ends(2),
                5..=8 => both_ends(4),
                _ => source.copy_to_nonoverlapping(target, length),
            }
        }
        self.store(to, object.header.to_bits());
    }
}

/// A range of the reservation, in the form that is quickest to test a slot's value against.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    start: Offset,
    address: u64,
    bytes: u64,
}

impl Region {
    /// The object that the slot value `value` refers to, if it is in the region.
    #[inline(always)]
    pub(crate) fn referent(self, value: u64) -> Option<Offset> {
        let distance = value.wrapping_sub(self.address);
        (distance < self.bytes).then(|| self.start + words(distance as usize))
    }
}
