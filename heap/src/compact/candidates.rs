//! The pages chosen for evacuation when marking starts, and the slots that refer into each.
//!
//! With a list for each page, the final pause knows what every page would cost, and takes only those
//! that it has time for.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::memory::{Kind, Memory, Offset, PAGE_WORDS, PageId, bytes};
use crate::published::Published;
use crate::space::OldGeneration;
use crate::sync::lock;

/// A page with more references than this would take a pause to itself, and is left where it is.
const POPULAR: usize = PAGE_WORDS as usize;
/// Updating a slot costs about as much as moving this many bytes.
const SLOT_COST: usize = 16;

/// A word that referred into a candidate when the marker or the barrier saw it.
#[derive(Clone, Copy)]
pub(crate) struct RecordedSlot {
    pub(crate) candidate: u16,
    /// Whether the word is a header, whose storage offset is the reference.
    pub(crate) is_header: bool,
    pub(crate) word: Offset,
}

struct Candidate {
    page: PageId,
    slots: Mutex<Vec<RecordedSlot>>,
}

#[derive(Default)]
pub(crate) struct Candidates {
    any: AtomicBool,
    table: Published<Vec<Candidate>>,
}

/// The candidates that a pause can afford.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) pages: Vec<PageId>,
    pub(crate) slots: Vec<Vec<RecordedSlot>>,
    /// The work, in bytes moved or their equivalent.
    pub(crate) cost: usize,
}

/// The movable pages that hold at most `max_words` by `measure`, emptiest first, with what they hold.
pub(crate) fn sparsest_pages(
    old: &OldGeneration,
    max_words: u32,
    measure: impl Fn(PageId) -> u32,
) -> Vec<(u32, PageId)> {
    let movable = old.pages_in_use().filter(|&(_, kind)| kind == Kind::Movable);
    let mut pages: Vec<_> = movable
        .map(|(page, _)| (measure(page), page))
        .filter(|&(words, _)| words <= max_words)
        .collect();
    pages.sort_unstable();
    pages
}

impl Candidates {
    #[inline]
    pub(crate) fn any(&self) -> bool {
        self.any.load(Relaxed)
    }

    /// Makes `pages` the candidates, best first. No marker has started.
    pub(crate) fn nominate(&self, memory: Memory<'_>, pages: impl Iterator<Item = PageId>) {
        let nominate = |(place, page)| {
            memory.page(page).set_candidate(Some(place));
            Candidate { page, slots: Mutex::default() }
        };
        let table: Vec<_> = (0..u16::MAX).zip(pages).map(nominate).collect();
        self.any.store(!table.is_empty(), Relaxed);
        self.table.replace(self.any().then_some(table));
    }

    /// Files `slots` under their candidates, and empties it.
    pub(crate) fn record(&self, memory: Memory<'_>, slots: &mut Vec<RecordedSlot>) {
        if slots.is_empty() {
            return;
        }
        slots.sort_unstable_by_key(|slot| slot.candidate);
        self.table.read(|table| {
            for group in slots.chunk_by(|a, b| a.candidate == b.candidate) {
                let candidate = &table[usize::from(group[0].candidate)];
                let mut recorded = lock(&candidate.slots);
                recorded.extend_from_slice(group);
                if recorded.len() > POPULAR {
                    memory.page(candidate.page).set_candidate(None);
                    *recorded = Vec::new();
                }
            }
        });
        slots.clear();
    }

    /// Once marking is complete, ends every candidacy and selects pages that cost at most `budget`.
    pub(crate) fn select(&self, memory: Memory<'_>, budget: usize) -> Selection {
        let mut selection = Selection::default();
        self.table.read(|table| {
            for Candidate { page, slots } in table {
                let slots = mem::take(&mut *lock(slots));
                let live = bytes(memory.marks.count(page.range()));
                let cost = selection.cost + live + SLOT_COST * slots.len();
                if memory.page(*page).candidate().is_some() && live != 0 && cost <= budget {
                    selection.pages.push(*page);
                    selection.slots.push(slots);
                    selection.cost = cost;
                }
                memory.page(*page).set_candidate(None);
            }
        });
        self.nominate(memory, std::iter::empty());
        selection
    }
}
