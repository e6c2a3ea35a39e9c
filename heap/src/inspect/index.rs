//! Numbers the objects with a bitmap of their starts and a running count: 2% of the heap's size.

use std::ops::Range;

use crate::Address;
use crate::address::WORD;
use crate::memory::{Offset, PAGE_SIZE, PAGE_WORDS, PageId};
use crate::space::OldGeneration;

const CELL: usize = u64::BITS as usize;
const CELLS: usize = PAGE_WORDS as usize / CELL;

/// A dense numbering of the objects in address order, valid until the next allocation.
pub struct ObjectIndex {
    base: Address,
    pages: Vec<Option<Box<PageIndex>>>,
    len: usize,
}

struct PageIndex {
    /// The number of the page's first object.
    first: usize,
    starts: [u64; CELLS],
    /// How many of the page's objects start before each cell that is not 0.
    ranks: [u16; CELLS],
}

impl ObjectIndex {
    pub(crate) fn new(old: &OldGeneration, young: Range<Offset>) -> Self {
        let mut pages: Vec<Option<Box<PageIndex>>> = Vec::new();
        let mut len = 0;
        super::walk(old, young, |object| {
            pages.resize_with(PageId::of(object.start).index() + 1, || None);
            let page = pages[PageId::of(object.start).index()].get_or_insert_with(|| {
                Box::new(PageIndex { first: len, starts: [0; CELLS], ranks: [0; CELLS] })
            });
            let word = (object.start % PAGE_WORDS) as usize;
            if page.starts[word / CELL] == 0 {
                page.ranks[word / CELL] = (len - page.first) as u16;
            }
            page.starts[word / CELL] |= 1 << (word % CELL);
            len += 1;
        });
        Self { base: old.memory().address(0), pages, len }
    }

    /// The number of objects.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no object.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of the object at `object`, if one is there.
    #[inline]
    pub fn index_of(&self, object: Address) -> Option<usize> {
        let offset = object.get().checked_sub(self.base.get())?;
        let page = self.pages.get(offset / PAGE_SIZE)?.as_ref()?;
        let word = offset % PAGE_SIZE / WORD;
        let (starts, bit) = (page.starts[word / CELL], 1 << (word % CELL));
        (offset.is_multiple_of(WORD) && starts & bit != 0).then(|| {
            page.first
                + usize::from(page.ranks[word / CELL])
                + (starts & (bit - 1)).count_ones() as usize
        })
    }

    /// The objects in order.
    pub fn iter(&self) -> impl Iterator<Item = Address> + '_ {
        let pages =
            self.pages.iter().enumerate().filter_map(|(id, page)| Some((id, page.as_ref()?)));
        let cells = pages.flat_map(|(id, page)| (id * CELLS..).zip(&page.starts));
        cells.flat_map(|(cell, &starts)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            let start = self.base.plus(cell * CELL * WORD);
            std::iter::successors(nonzero(starts), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| start.plus(bits.trailing_zeros() as usize * WORD))
        })
    }
}
