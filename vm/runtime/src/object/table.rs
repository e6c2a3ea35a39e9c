//! Property tables: entries in order of addition, searched linearly while they are few and through
//! a hash index afterwards.
//!
//! A cell of the index is an entry's number plus one. A deleted entry has no key, and its cell
//! stays as a tombstone. There are at least twice as many cells as entries.

use crate::*;

const MAX_LINEAR_CAPACITY: usize = 8;
const KEY: usize = 0;
const VALUE: usize = 1;
const DETAILS: usize = 2;
const ENTRY_SLOTS: usize = 3;
/// Beside the details: the value is not constant. See [`super::constancy`].
const CHANGES: i32 = 1 << Details::BITS;

impl PropertyTable {
    /// From an entry's key, which is its first slot.
    pub const VALUE_OFFSET: usize = VALUE * size_of::<Word>();
    pub const DETAILS_OFFSET: usize = DETAILS * size_of::<Word>();
    /// The bits of the details that a plain data property lacks.
    pub const NOT_PLAIN: u32 = Details::NOT_PLAIN;

    pub(crate) const fn first_slot(entry: u32) -> usize {
        entry as usize * ENTRY_SLOTS
    }

    /// The word, counted from the header, that holds an entry's value.
    pub(crate) const fn value_word(entry: u32) -> usize {
        Self::TAIL_OFFSET / 8 + entry as usize * ENTRY_SLOTS + VALUE
    }
}

impl<P: Place> Handle<'_, P, PropertyTable> {
    pub(crate) fn capacity(self) -> usize {
        self.slot_count() / ENTRY_SLOTS
    }

    pub(crate) fn live(self) -> usize {
        (self.used() - self.deleted()) as usize
    }

    pub(crate) fn is_full(self) -> bool {
        self.used() as usize == self.capacity()
    }

    #[inline(always)]
    pub(crate) fn details(self, entry: u32) -> Details {
        Details::from_word(self.peek().slot(entry as usize * ENTRY_SLOTS + DETAILS).word())
    }

    pub(crate) fn set_details(self, entry: u32, details: Details) {
        let kept = if self.changes(entry) { CHANGES } else { 0 };
        self.set_at(entry as usize * ENTRY_SLOTS + DETAILS, details.to_smi() | kept);
    }

    #[inline]
    pub(crate) fn changes(self, entry: u32) -> bool {
        self.peek().slot(entry as usize * ENTRY_SLOTS + DETAILS).word().0 as i32 & CHANGES != 0
    }

    pub(super) fn set_changes(self, entry: u32) {
        self.set_at(entry as usize * ENTRY_SLOTS + DETAILS, self.details(entry).to_smi() | CHANGES);
    }

    pub(crate) fn set_value(self, entry: u32, value: impl Is<Value>) {
        self.set_at(entry as usize * ENTRY_SLOTS + VALUE, value);
    }

    #[inline]
    pub(crate) fn find<Q: Place>(self, key: Handle<'_, Q, PropertyKey>) -> Option<u32> {
        let (table, word) = (self.peek(), key.word());
        let has_key = |entry: u32| table.slot(entry as usize * ENTRY_SLOTS + KEY).word() == word;
        let Some(index) = table.index() else {
            return (0..table.used()).find(|&entry| has_key(entry));
        };
        let mask = index.tail_len() / 4 - 1;
        let mut cell = key.hash() as usize & mask;
        loop {
            let entry = index.u32_at(cell).checked_sub(1)?;
            if has_key(entry) {
                return Some(entry);
            }
            cell = (cell + 1) & mask;
        }
    }

    /// Adds a key that the table lacks and has room for.
    pub(crate) fn append<Q: Place>(
        self,
        key: Handle<'_, Q, PropertyKey>,
        value: impl Is<Value>,
        details: Details,
    ) {
        let entry = self.used();
        self.set_at(entry as usize * ENTRY_SLOTS + KEY, key.as_value());
        self.set_value(entry, value);
        self.set_details(entry, details);
        self.set_used(entry + 1);
        if let Some(index) = self.peek().index() {
            let mask = index.tail_len() / 4 - 1;
            let mut cell = key.hash() as usize & mask;
            while index.u32_at(cell) != 0 {
                cell = (cell + 1) & mask;
            }
            index.set_u32_at(cell, entry + 1);
        }
    }

    pub(crate) fn remove(self, entry: u32) {
        self.clear_at(entry as usize * ENTRY_SLOTS + KEY);
        self.clear_at(entry as usize * ENTRY_SLOTS + VALUE);
        self.set_deleted(self.deleted() + 1);
    }

    /// Whether so many entries are deleted that the table should be made smaller.
    pub(crate) fn is_mostly_empty(self) -> bool {
        self.capacity() > 4 * self.live() + 16
    }
}

impl<'h> Raw<'h, PropertyTable> {
    #[inline(always)]
    pub(crate) fn key(self, entry: u32) -> Option<Raw<'h, PropertyKey>> {
        // SAFETY: only `append` fills this slot.
        self.try_at(entry as usize * ENTRY_SLOTS + KEY).map(|key| unsafe { key.cast_unchecked() })
    }

    #[inline(always)]
    pub(crate) fn value(self, entry: u32) -> Raw<'h> {
        self.slot(entry as usize * ENTRY_SLOTS + VALUE)
    }

    /// The keys among the first `limit` entries, each with its entry.
    pub(crate) fn keys_below(
        self,
        limit: u32,
    ) -> impl Iterator<Item = (u32, Raw<'h, PropertyKey>)> + Clone {
        (0..limit).filter_map(move |entry| Some((entry, self.key(entry)?)))
    }

    pub(crate) fn keys(self) -> impl Iterator<Item = (u32, Raw<'h, PropertyKey>)> + Clone {
        self.keys_below(self.used())
    }
}

impl<'s> Cx<'s> {
    pub(crate) fn new_table(&mut self, capacity: usize) -> Result<Local<'s, PropertyTable>> {
        let table = self.allocate_array::<PropertyTable>(capacity * ENTRY_SLOTS)?;
        if capacity > MAX_LINEAR_CAPACITY {
            table.set_index(
                self.allocate_array::<U32Array>((2 * capacity).next_power_of_two() * 4)?,
            );
        }
        Ok(table)
    }

    /// A table with what is live of the first `limit` entries, and room for half as many again.
    pub(crate) fn copy_table(
        &mut self,
        source: Local<'_, PropertyTable>,
        limit: u32,
    ) -> Result<Local<'s, PropertyTable>> {
        let live = (limit - source.deleted()) as usize;
        let copy = self.new_table(live + live / 2 + 2)?;
        let source = self.raw(source);
        for (entry, key) in source.keys_below(limit) {
            copy.append(key, source.value(entry), source.details(entry));
            if source.changes(entry) {
                copy.set_changes(copy.used() - 1);
            }
        }
        copy.set_index_bound(source.index_bound());
        Ok(copy)
    }
}
