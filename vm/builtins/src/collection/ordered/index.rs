//! From hashes to the locations of entries: linear probing in the segments of a [`directory`].
//!
//! A slot is 32 bits: a location, and above it a tag from the hash that spares most comparisons of
//! keys. A segment always has an empty slot, which ends every search.

use caroni_runtime::*;

use crate::collection::directory;

pub(super) const LOCATION_BITS: u32 = 26;
const LOCATION_MASK: u32 = (1 << LOCATION_BITS) - 1;
const EMPTY: u32 = 0;
const TOMBSTONE: u32 = 1;
const MIN_CAPACITY: usize = 16;
const MAX_CAPACITY: usize = 2048;

type Segment<'h> = Raw<'h, HashIndex>;

/// Never zero, so that an occupied slot is neither empty nor a tombstone.
#[inline(always)]
fn tag(hash: u32) -> u32 {
    (hash >> (LOCATION_BITS - 1)).max(1) << LOCATION_BITS
}

#[inline(always)]
fn capacity(segment: Segment<'_>) -> usize {
    segment.tail_len() / size_of::<u32>()
}

/// The positions and contents of the slots from the home of `hash` on, without end.
#[inline(always)]
fn probe(segment: Segment<'_>, hash: u32) -> impl Iterator<Item = (usize, u32)> {
    let mask = capacity(segment) - 1;
    (hash as usize..).map(move |position| (position & mask, segment.u32_at(position & mask)))
}

fn position_of(segment: Segment<'_>, hash: u32, location: u32) -> usize {
    let mut run = probe(segment, hash).take_while(|&(_, slot)| slot != EMPTY);
    run.find(|&(_, slot)| slot == tag(hash) | location).expect("every entry is in the index").0
}

#[inline]
fn insert_in(segment: Segment<'_>, hash: u32, location: u32) {
    let (position, old) =
        probe(segment, hash).find(|&(_, slot)| slot <= TOMBSTONE).expect("a probe has no end");
    segment.set_u32_at(position, tag(hash) | location);
    segment.set_used(segment.used() + u32::from(old == EMPTY));
    segment.set_live(segment.live() + 1);
}

fn new_segment<'s>(cx: &mut Cx<'s>, capacity: usize) -> Result<Local<'s, HashIndex>> {
    cx.allocate_array(capacity * size_of::<u32>())
}

/// The root of an empty index, with room for a dozen entries.
pub(super) fn new<'s>(cx: &mut Cx<'s>) -> Result<Local<'s>> {
    new_segment(cx, MIN_CAPACITY).map(Handle::upcast)
}

/// The locations that may be of a key with this hash.
#[inline(always)]
pub(super) fn candidates(root: Raw<'_>, hash: u32) -> impl Iterator<Item = u32> {
    probe(directory::segment(root, hash), hash)
        .take_while(|&(_, slot)| slot != EMPTY)
        .map(move |(_, slot)| slot ^ tag(hash))
        .filter(|&location| location <= LOCATION_MASK)
}

/// Whether the segment for `hash` must be rebuilt before an insertion.
#[inline]
pub(super) fn is_crowded(root: Raw<'_>, hash: u32) -> bool {
    let segment: Segment<'_> = directory::segment(root, hash);
    segment.used() as usize * 16 >= capacity(segment) * 13
}

/// Whether rebuilding the segment for `hash` would save much memory.
#[inline]
pub(super) fn is_sparse(root: Raw<'_>, hash: u32) -> bool {
    let segment: Segment<'_> = directory::segment(root, hash);
    capacity(segment) > MIN_CAPACITY && segment.live() as usize * 8 < capacity(segment)
}

#[inline]
pub(super) fn insert(root: Raw<'_>, hash: u32, location: u32) {
    insert_in(directory::segment(root, hash), hash, location);
}

pub(super) fn relocate(root: Raw<'_>, hash: u32, from: u32, to: u32) {
    let segment: Segment<'_> = directory::segment(root, hash);
    segment.set_u32_at(position_of(segment, hash, from), tag(hash) | to);
}

pub(super) fn remove(root: Raw<'_>, hash: u32, location: u32) {
    let segment: Segment<'_> = directory::segment(root, hash);
    let mask = capacity(segment) - 1;
    let mut position = position_of(segment, hash, location);
    segment.set_u32_at(position, TOMBSTONE);
    segment.set_live(segment.live() - 1);
    // No search needs the tombstones at the end of a run.
    if segment.u32_at((position + 1) & mask) == EMPTY {
        while segment.u32_at(position) == TOMBSTONE {
            segment.set_u32_at(position, EMPTY);
            segment.set_used(segment.used() - 1);
            position = (position + mask) & mask;
        }
    }
}

/// Rids the segment for `hash` of tombstones, resizes or splits it to suit its entries, and gives
/// the new root. A segment of full size is reused, so a large table grows without making garbage.
pub(super) fn rebuild<'s>(
    cx: &mut Cx<'s>,
    mut root: Local<'s>,
    hash: u32,
    hashes_at: impl FnOnce(&Cx<'_>, &[u32]) -> Vec<u32>,
) -> Result<Local<'s>> {
    let old = cx.root(directory::segment::<HashIndex>(cx.raw(root), hash));
    let (depth, old_capacity) = (old.depth(), capacity(cx.raw(old)));
    let wanted = (old.live() as usize * 3 / 2).next_power_of_two().max(MIN_CAPACITY);
    let split_bit = directory::split_bit(depth);
    let (mut low, mut high) = (old, old);
    if wanted > MAX_CAPACITY && depth < directory::MAX_DEPTH {
        high = new_segment(cx, old_capacity)?;
        root = directory::make_room(cx, root, depth)?;
        root = directory::assign(root, hash | split_bit, depth + 1, high.upcast());
        low.set_depth(depth + 1);
        high.set_depth(depth + 1);
    } else if wanted != old_capacity {
        low = new_segment(cx, wanted)?;
        high = low;
        low.set_depth(depth);
        root = directory::assign(root, hash, depth, low.upcast());
    }

    let locations = drain(cx.raw(old));
    for (&location, hash) in locations.iter().zip(hashes_at(cx, &locations)) {
        insert_in(cx.raw(if hash & split_bit == 0 { low } else { high }), hash, location);
    }
    Ok(root)
}

/// Empties a segment, and gives the locations that it had.
fn drain(segment: Segment<'_>) -> Vec<u32> {
    let mut locations = Vec::with_capacity(segment.live() as usize);
    for position in 0..capacity(segment) {
        let slot = segment.u32_at(position);
        segment.set_u32_at(position, EMPTY);
        if slot > TOMBSTONE {
            locations.push(slot & LOCATION_MASK);
        }
    }
    segment.set_used(0);
    segment.set_live(0);
    locations
}
