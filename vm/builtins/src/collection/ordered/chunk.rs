//! A bounded run of entries in insertion order.
//!
//! Each entry has a *serial number*, greater than those of all older entries, by which an iterator
//! finds its place again after entries have moved. The numbers cost nothing while they are
//! consecutive. They are written out only when holes are squeezed from a chunk that an iterator has
//! visited; any other chunk is simply renumbered.

use caroni_runtime::*;

pub(super) const OFFSET_BITS: u32 = 9;
pub(super) const MAX_CAPACITY: usize = 1 << OFFSET_BITS;

type Chunk<'h> = Raw<'h, EntryChunk>;

/// The place of a live entry.
#[derive(Clone, Copy)]
pub(in crate::collection) struct Entry<'h> {
    pub(super) chunk: Chunk<'h>,
    pub(super) offset: usize,
}

impl<'h> Entry<'h> {
    #[inline(always)]
    fn key_slot(self) -> usize {
        self.offset * usize::from(self.chunk.width())
    }

    /// In a `Set` this is the slot of the key.
    #[inline(always)]
    fn value_slot(self) -> usize {
        self.key_slot() + usize::from(self.chunk.width()) - 1
    }

    #[inline(always)]
    pub fn key(self) -> Raw<'h> {
        self.chunk.at(self.key_slot())
    }

    #[inline(always)]
    pub fn value(self) -> Raw<'h> {
        self.chunk.at(self.value_slot())
    }

    #[inline(always)]
    pub fn set_value(self, value: Raw<'_>) {
        if self.chunk.width() > 1 {
            self.chunk.set_at(self.value_slot(), value);
        }
    }

    /// Leaves a hole.
    pub(super) fn remove(self) {
        let chunk = self.chunk;
        chunk.clear_at(self.key_slot());
        chunk.clear_at(self.value_slot());
        chunk.set_live(chunk.live() - 1);
        if self.offset == chunk.first_live().into() {
            chunk.set_first_live(entries(chunk).next().map_or(chunk.used(), |it| it.offset as u16));
        }
    }
}

pub(super) fn new<'s>(
    cx: &mut Cx<'s>,
    width: u8,
    capacity: usize,
    base_serial: u64,
) -> Result<Local<'s, EntryChunk>> {
    let chunk = cx.allocate_array::<EntryChunk>(capacity * usize::from(width))?;
    chunk.set_width(width);
    chunk.set_base_serial(base_serial);
    Ok(chunk)
}

#[inline(always)]
pub(super) fn is_full(chunk: Chunk<'_>) -> bool {
    usize::from(chunk.used()) * usize::from(chunk.width()) == chunk.slot_count()
}

/// The capacity with which to rebuild a chunk that is still being added to.
pub(super) fn roomy_capacity(live: usize) -> usize {
    (2 * live).clamp(4, MAX_CAPACITY)
}

#[inline(always)]
pub(super) fn entries(chunk: Chunk<'_>) -> impl Iterator<Item = Entry<'_>> {
    entries_from(chunk, 0)
}

#[inline(always)]
pub(super) fn entries_from(chunk: Chunk<'_>, offset: usize) -> impl Iterator<Item = Entry<'_>> {
    (offset.max(chunk.first_live().into())..chunk.used().into())
        .map(move |offset| Entry { chunk, offset })
        .filter(|entry| entry.chunk.try_at(entry.key_slot()).is_some())
}

/// Adds an entry to a chunk that is not full, and gives its offset.
#[inline]
pub(super) fn push(chunk: Chunk<'_>, key: Raw<'_>, value: Raw<'_>) -> usize {
    let entry = Entry { chunk, offset: chunk.used().into() };
    chunk.set_at(entry.key_slot(), key);
    entry.set_value(value);
    chunk.set_used(chunk.used() + 1);
    chunk.set_live(chunk.live() + 1);
    entry.offset
}

/// The serial number of the entry or hole at `offset`.
#[inline(always)]
pub(super) fn serial(chunk: Chunk<'_>, offset: usize) -> u64 {
    match chunk.serials().filter(|serials| offset < serials.slot_count()) {
        Some(serials) => serials.at(offset).as_number().expect("a serial is a number") as u64,
        None => chunk.base_serial() + offset as u64,
    }
}

/// Above every serial number in the chunk, and not above any in a later one.
pub(super) fn end_serial(chunk: Chunk<'_>) -> u64 {
    chunk.base_serial() + u64::from(chunk.used())
}

/// One chunk, without holes, to take the place of the consecutive `sources`.
pub(super) fn merge<'s>(
    cx: &mut Cx<'s>,
    sources: &[Local<'_, EntryChunk>],
    capacity: usize,
) -> Result<Local<'s, EntryChunk>> {
    let last = *sources.last().expect("there is something to merge");
    let live: usize = sources.iter().map(|source| usize::from(source.live())).sum();
    let base_serial = end_serial(cx.raw(last)) - live as u64;
    let merged = new(cx, last.width(), capacity, base_serial)?;
    merged.set_was_visited(sources.iter().any(|source| source.was_visited()));

    let oldest = sources.iter().find_map(|&source| entries(cx.raw(source)).next());
    let has_gaps = oldest.is_some_and(|entry| serial(entry.chunk, entry.offset) != base_serial);
    if has_gaps && merged.was_visited() {
        merged.set_serials(cx.allocate_array::<FixedArray>(live)?);
    }
    let target = cx.raw(merged);
    for entry in sources.iter().flat_map(|&source| entries(cx.raw(source))) {
        let offset = push(target, entry.key(), entry.value());
        if let Some(serials) = target.serials() {
            serials.set_at(offset, serial(entry.chunk, entry.offset));
        }
    }
    Ok(merged)
}
