//! The slots of old objects that may refer to young ones.
//!
//! This is a sequential store buffer, so a scavenge pays for the stores made and never for the size
//! of their hosts. No entry outlives its host: a full collection empties the young generation, and
//! with it this set, before it frees or moves anything.

use std::mem;

use crate::memory::Offset;

/// The size of the filter that keeps a hot slot from being entered again and again.
const RECENT: usize = 256;
/// The set is not searched for duplicates while it is smaller than this.
const MIN_DEDUPLICATION: usize = 1 << 20;

/// Slots, and headers whose storage offset is the reference. Either list may hold duplicates.
#[derive(Default)]
pub(crate) struct Entries {
    pub(crate) slots: Vec<Offset>,
    pub(crate) headers: Vec<Offset>,
}

impl Entries {
    pub(crate) fn len(&self) -> usize {
        self.slots.len() + self.headers.len()
    }

    #[inline]
    pub(super) fn push(&mut self, word: Offset, is_header: bool) {
        if is_header { self.headers.push(word) } else { self.slots.push(word) }
    }

    pub(super) fn append(&mut self, other: &mut Self) {
        self.slots.append(&mut other.slots);
        self.headers.append(&mut other.headers);
    }
}

pub(crate) struct RememberedSet {
    entries: Entries,
    recent: [Offset; RECENT],
    deduplicate_at: usize,
}

impl RememberedSet {
    pub(crate) fn new() -> Self {
        Self { entries: Entries::default(), recent: [0; RECENT], deduplicate_at: MIN_DEDUPLICATION }
    }

    pub(crate) fn entries(&self) -> &Entries {
        &self.entries
    }

    /// Remembers a slot, or the storage offset of a header, and tells whether the set grew.
    #[inline]
    pub(crate) fn insert(&mut self, word: Offset, is_header: bool) -> bool {
        let is_new = mem::replace(&mut self.recent[word as usize % RECENT], word) != word;
        if is_new {
            self.entries.push(word, is_header);
            if self.entries.len() >= self.deduplicate_at {
                self.deduplicate();
            }
        }
        is_new
    }

    /// Bounds the set by the number of slots, should the VM store for long without a safepoint.
    #[cold]
    fn deduplicate(&mut self) {
        for list in [&mut self.entries.slots, &mut self.entries.headers] {
            list.sort_unstable();
            list.dedup();
        }
        self.deduplicate_at = MIN_DEDUPLICATION.max(2 * self.entries.len());
    }

    /// Starts afresh from the entries that a scavenge kept.
    pub(crate) fn reset(&mut self, entries: Entries) {
        let deduplicate_at = MIN_DEDUPLICATION.max(2 * entries.len());
        *self = Self { entries, recent: [0; RECENT], deduplicate_at };
    }
}
