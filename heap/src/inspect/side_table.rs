//! The move-and-death hook: numbers that profilers give to objects, and that follow them about.
//!
//! The tables are updated after objects have moved, from their forwarding addresses, so that the
//! copying loops pay nothing. Until a profiler asks they are empty.

use std::mem;
use std::ops::Range;

use crate::memory::{Offset, PAGE_WORDS, PageId};

/// A kind of number that a profiler can give to an object as it is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// The stack that allocated it.
    Trace,
    /// The sample that it is.
    Sample,
}

/// Snapshot ids and tags.
#[derive(Default)]
pub(crate) struct Annotations {
    ids: SideTable,
    tags: [SideTable; 2],
    ids_given: u32,
}

impl Annotations {
    pub(crate) fn tags(&mut self, tag: Tag) -> &mut SideTable {
        &mut self.tags[tag as usize]
    }

    /// The id that the next object to need one will get.
    pub(crate) fn next_id(&self) -> u32 {
        self.ids_given.wrapping_mul(2) + 1
    }

    /// The id of `object`, which gets the next odd number if it has none.
    pub(crate) fn id(&mut self, object: Offset) -> u32 {
        self.ids.get(object).unwrap_or_else(|| {
            let id = self.next_id();
            self.ids_given = self.ids_given.wrapping_add(1);
            self.ids.set(object, id);
            id
        })
    }

    /// Moves the entries in `range` to where `fate` says their objects are, or drops them.
    pub(crate) fn relocate(
        &mut self,
        range: Range<Offset>,
        fate: impl Fn(Offset) -> Option<Offset>,
    ) {
        for table in [&mut self.ids].into_iter().chain(&mut self.tags) {
            table.relocate(range.clone(), &fate);
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Entry {
    word: u16,
    value: u32,
}

/// For each page, its entries in address order.
#[derive(Default)]
pub(crate) struct SideTable(Vec<Vec<Entry>>);

impl SideTable {
    pub(crate) fn get(&self, object: Offset) -> Option<u32> {
        let entries = self.0.get(PageId::of(object).index())?;
        Some(entries[find(entries, object).ok()?].value)
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = u32> {
        self.0.iter().flatten().map(|entry| entry.value)
    }

    pub(crate) fn set(&mut self, object: Offset, value: u32) {
        let page = PageId::of(object).index();
        self.0.resize_with(self.0.len().max(page + 1), Vec::new);
        let entries = &mut self.0[page];
        match find(entries, object) {
            Ok(index) => entries[index].value = value,
            Err(index) => {
                entries.insert(index, Entry { word: (object % PAGE_WORDS) as u16, value })
            }
        }
    }

    fn relocate(&mut self, range: Range<Offset>, fate: impl Fn(Offset) -> Option<Offset>) {
        let mut moved = Vec::new();
        for page in PageId::covering(range.clone()) {
            let Some(entries) = self.0.get_mut(page.index()) else { break };
            entries.retain(|entry| {
                let object = page.start() + Offset::from(entry.word);
                let now = if range.contains(&object) { fate(object) } else { Some(object) };
                moved.extend(now.filter(|&now| now != object).map(|now| (now, entry.value)));
                now == Some(object)
            });
            if entries.is_empty() {
                mem::take(entries);
            }
        }
        moved.sort_unstable();
        moved.into_iter().for_each(|(object, value)| self.set(object, value));
    }
}

fn find(entries: &[Entry], object: Offset) -> Result<usize, usize> {
    let word = (object % PAGE_WORDS) as u16;
    // Objects are mostly met in the order of their addresses.
    if entries.last().is_none_or(|last| last.word < word) {
        return Err(entries.len());
    }
    entries.binary_search_by_key(&word, |entry| entry.word)
}
