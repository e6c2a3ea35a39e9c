//! A sequence of [`chunk`]s with an [`index`] over them.
//!
//! A chunk has an *id*, which stays the same while it exists, and a *rank*, which is its place in
//! insertion order. An entry's *location* is its chunk's id and its offset. Entries are added to the
//! last chunk. Any other is freed when it is empty, and is compacted, with a neighbour if they fit
//! in one, when half of it is holes.

use std::ops::Range;

use caroni_runtime::*;

use super::chunk::{self, Entry, MAX_CAPACITY, OFFSET_BITS};
use super::{index, partition_point};
use crate::collection::key;

const MAX_CHUNKS: usize = 1 << (index::LOCATION_BITS - OFFSET_BITS);

type Table<'h> = Raw<'h, HashTable>;

fn location(id: u32, offset: usize) -> u32 {
    id << OFFSET_BITS | offset as u32
}

#[inline(always)]
fn entry_at(table: Table<'_>, location: u32) -> Entry<'_> {
    let chunk = table.chunks().at((location >> OFFSET_BITS) as usize).expect();
    Entry { chunk, offset: location as usize % MAX_CAPACITY }
}

#[inline(always)]
fn stored_hash(table: Table<'_>, key: Raw<'_>) -> u32 {
    key::hash(key, table.seed()).expect("a key gets its hash before it is stored")
}

#[inline(always)]
pub(super) fn chunk_at(table: Table<'_>, rank: usize) -> Raw<'_, EntryChunk> {
    table.chunks().at(table.order().u32_at(rank) as usize).expect()
}

#[inline(always)]
pub(super) fn last_rank(table: Table<'_>) -> usize {
    table.chunk_count() as usize - 1
}

/// The rank of the first chunk that reaches beyond `serial`, or else of the last.
pub(super) fn rank_of(table: Table<'_>, serial: u64) -> usize {
    partition_point(last_rank(table), |rank| chunk::end_serial(chunk_at(table, rank)) <= serial)
}

/// A table of the few entries in `first`.
pub(super) fn new<'s>(
    cx: &mut Cx<'s>,
    first: Local<'_, EntryChunk>,
) -> Result<Local<'s, HashTable>> {
    for offset in 0..first.used().into() {
        let key = cx.root(Entry { chunk: cx.raw(first), offset }.key());
        key::ensure_hash(cx, key)?;
    }
    let table = cx.allocate::<HashTable>()?;
    table.set_seed(key::seed(cx));
    table.set_size(first.live().into());
    table.set_chunk_count(1);
    table.set_chunks(cx.new_fixed_array(&[first.upcast()])?);
    table.set_order(cx.allocate_array::<U32Array>(size_of::<u32>())?);
    table.set_index(index::new(cx)?);
    let raw = cx.raw(table);
    for entry in chunk::entries(cx.raw(first)) {
        index::insert(raw.index(), stored_hash(raw, entry.key()), location(0, entry.offset));
    }
    Ok(table)
}

#[inline(always)]
fn locate<'h>(table: Table<'h>, key: Raw<'_>, hash: u32) -> Option<(u32, Entry<'h>)> {
    index::candidates(table.index(), hash)
        .map(|location| (location, entry_at(table, location)))
        .find(|(_, entry)| key::equals(key, entry.key()))
}

#[inline]
pub(super) fn find<'h>(table: Table<'h>, key: Raw<'_>) -> Option<Entry<'h>> {
    locate(table, key, key::hash(key, table.seed())?).map(|(_, entry)| entry)
}

/// Adds an entry for a key that has none. It returns false if no more can be addressed.
pub(super) fn append(
    cx: &mut Cx<'_>,
    table: Local<'_, HashTable>,
    key: Local<'_>,
    value: Local<'_>,
) -> Result<bool> {
    key::ensure_hash(cx, key)?;
    let hash = stored_hash(cx.raw(table), cx.raw(key));
    while index::is_crowded(cx.raw(table).index(), hash) {
        rebuild_index(cx, table, hash)?;
    }
    let rank = last_rank(cx.raw(table));
    let last = chunk_at(cx.raw(table), rank);
    if chunk::is_full(last) {
        let live = usize::from(last.live());
        if live <= MAX_CAPACITY * 3 / 4 {
            merge_chunks(cx, table, rank..rank + 1, chunk::roomy_capacity(live))?;
        } else if rank + 1 < MAX_CHUNKS {
            add_chunk(cx, table)?;
        } else {
            return Ok(false);
        }
    }
    let table = cx.raw(table);
    let rank = last_rank(table);
    let offset = chunk::push(chunk_at(table, rank), cx.raw(key), cx.raw(value));
    index::insert(table.index(), hash, location(table.order().u32_at(rank), offset));
    table.set_size(table.size() + 1);
    Ok(true)
}

/// Removes the entry for `key`, and tells whether there was one.
pub(super) fn remove(cx: &mut Cx<'_>, table: Local<'_, HashTable>, key: Local<'_>) -> Result<bool> {
    let raw = cx.raw(table);
    let Some(hash) = key::hash(cx.raw(key), raw.seed()) else { return Ok(false) };
    let Some((location, entry)) = locate(raw, cx.raw(key), hash) else { return Ok(false) };
    index::remove(raw.index(), hash, location);
    entry.remove();
    raw.set_size(raw.size() - 1);

    let chunk = entry.chunk;
    // A queue empties its oldest chunk from the front, and will soon be done with it.
    let is_draining = chunk.live() != 0
        && chunk.first_live() + chunk.live() == chunk.used()
        && chunk == chunk_at(raw, 0);
    if chunk.live() * 2 < chunk.used() && !(is_draining && raw.size() as usize > MAX_CAPACITY) {
        let rank = rank_of(raw, chunk::end_serial(chunk) - 1);
        shed_holes(cx, table, rank)?;
    }
    if index::is_sparse(cx.raw(table).index(), hash) {
        rebuild_index(cx, table, hash)?;
    }
    Ok(true)
}

fn rebuild_index(cx: &mut Cx<'_>, table: Local<'_, HashTable>, hash: u32) -> Result<()> {
    let root = table.index(cx);
    table.set_index(index::rebuild(cx, root, hash, |cx, locations| {
        // Short loops of independent loads let the processor overlap their cache misses.
        let table = cx.raw(table);
        let keys: Vec<_> = locations.iter().map(|&at| entry_at(table, at).key()).collect();
        keys.into_iter().map(|key| stored_hash(table, key)).collect()
    })?);
    Ok(())
}

/// Frees or compacts a chunk that is mostly holes.
fn shed_holes(cx: &mut Cx<'_>, table: Local<'_, HashTable>, rank: usize) -> Result<()> {
    let raw = cx.raw(table);
    let (chunk, last) = (chunk_at(raw, rank), last_rank(raw));
    let live = usize::from(chunk.live());
    if rank == last {
        // Insertions compact this one when it is full, which is soon enough for a small one.
        if chunk.used() < 32 || chunk.live() * 4 >= chunk.used() {
            return Ok(());
        }
        return merge_chunks(cx, table, rank..rank + 1, chunk::roomy_capacity(live));
    }
    if live == 0 {
        // The next chunk inherits the iterators that stopped in this one.
        let next = chunk_at(raw, rank + 1);
        next.set_was_visited(next.was_visited() || chunk.was_visited());
        free_chunk(raw, rank);
        return Ok(());
    }
    let (ranks, capacity) = [rank.wrapping_sub(1), rank + 1]
        .into_iter()
        .filter(|&other| other < last)
        .map(|other| (other, live + usize::from(chunk_at(raw, other).live())))
        .find(|&(_, sum)| sum <= MAX_CAPACITY)
        .map_or((rank..rank + 1, live), |(other, sum)| (rank.min(other)..rank.max(other) + 1, sum));
    merge_chunks(cx, table, ranks, capacity)
}

/// Replaces the chunks at `ranks` by one without holes, which takes the id of the first.
fn merge_chunks(
    cx: &mut Cx<'_>,
    table: Local<'_, HashTable>,
    ranks: Range<usize>,
    capacity: usize,
) -> Result<()> {
    let sources = root_chunks(cx, table, ranks.clone());
    let merged = chunk::merge(cx, &sources, capacity)?;
    let table = cx.raw(table);
    let new_id = table.order().u32_at(ranks.start);
    // In this order no entry moves to a location that another has yet to leave.
    let moved = ranks.clone().flat_map(|rank| {
        let id = table.order().u32_at(rank);
        chunk::entries(chunk_at(table, rank)).map(move |entry| (location(id, entry.offset), entry))
    });
    for (to, (from, entry)) in (location(new_id, 0)..).zip(moved) {
        if to != from {
            index::relocate(table.index(), stored_hash(table, entry.key()), from, to);
        }
    }
    table.chunks().set_at(new_id as usize, merged);
    ranks.skip(1).rev().for_each(|rank| free_chunk(table, rank));
    Ok(())
}

pub(super) fn root_chunks<'s>(
    cx: &Cx<'s>,
    table: Local<'_, HashTable>,
    ranks: Range<usize>,
) -> Vec<Local<'s, EntryChunk>> {
    ranks.map(|rank| cx.root(chunk_at(cx.raw(table), rank))).collect()
}

fn free_chunk(table: Table<'_>, rank: usize) {
    let (order, last) = (table.order(), last_rank(table));
    let id = order.u32_at(rank);
    table.chunks().clear_at(id as usize);
    (rank..last).for_each(|rank| order.set_u32_at(rank, order.u32_at(rank + 1)));
    order.set_u32_at(last, id);
    table.set_chunk_count(last as u32);
}

fn add_chunk(cx: &mut Cx<'_>, table: Local<'_, HashTable>) -> Result<()> {
    let count = table.chunk_count() as usize;
    if count == cx.raw(table).chunks().slot_count() {
        let chunks = cx.allocate_array::<FixedArray>(2 * count)?;
        let order = cx.allocate_array::<U32Array>(2 * count * size_of::<u32>())?;
        let old = cx.raw(table);
        chunks.copy_slots(0, old.chunks(), 0, count);
        (0..count).for_each(|rank| order.set_u32_at(rank, old.order().u32_at(rank)));
        (count..2 * count).for_each(|free| order.set_u32_at(free, free as u32));
        table.set_chunks(chunks);
        table.set_order(order);
    }
    let last = chunk_at(cx.raw(table), count - 1);
    let (width, serial) = (last.width(), chunk::end_serial(last));
    let chunk = chunk::new(cx, width, MAX_CAPACITY, serial)?;
    let table = cx.raw(table);
    table.chunks().set_at(table.order().u32_at(count) as usize, chunk);
    table.set_chunk_count(count as u32 + 1);
    Ok(())
}
