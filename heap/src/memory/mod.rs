//! The reservation and its pages. This is the unsafe core: the collector above it is safe code that
//! names words by [`Offset`] and reaches them through a bounds-checked [`Memory`].

mod free_runs;
mod object;
mod page;
mod page_allocator;
mod reservation;

pub(crate) use object::{Object, SlotKind};
pub(crate) use page::{Kind, PAGE_SIZE, PAGE_WORDS, Page, PageId, PerKind};
pub(crate) use page_allocator::{Ceiling, PageAllocator};
pub(crate) use reservation::{Memory, Region, Reservation};

use crate::address::WORD;

/// The position of a word in the reservation. 0 is never an object.
pub(crate) type Offset = u32;

/// The size in bytes of `words` words.
#[inline(always)]
pub(crate) const fn bytes(words: u32) -> usize {
    words as usize * WORD
}

/// The size in words of `bytes` bytes, which fit in the reservation.
#[inline(always)]
pub(crate) const fn words(bytes: usize) -> u32 {
    (bytes / WORD) as u32
}
