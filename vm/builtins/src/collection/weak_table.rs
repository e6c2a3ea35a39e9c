//! Tables with weak keys: linear probing over ephemerons, in the segments of a [`directory`].
//!
//! The collector turns a dead entry into a tombstone without telling anyone, so a segment knows only
//! how many of its places have been used, and counts its entries when that matters. It always has an
//! unused place, which ends every search. The root of an empty table is `undefined`.

use caroni_runtime::*;

use super::directory::{self, SEGMENT_BITS};
use super::key;

/// A segment with more entries than this is split when it is rebuilt.
const MAX_ENTRIES: usize = 512;
/// The key of a removed entry. It is no reference, so the collector leaves it be.
const REMOVED: Null = Null;

type Segment<'h> = Raw<'h, EphemeronTable>;

/// CanBeHeldWeakly
pub(crate) fn can_be_held_weakly(value: Local<'_>) -> bool {
    value.is::<JsObject>() || value.cast::<Symbol>().is_some_and(|symbol| !symbol.is_registered())
}

/// The key slots from the home of `hash` on, once around.
#[inline(always)]
fn probe(segment: Segment<'_>, hash: u32) -> impl Iterator<Item = usize> + use<> {
    let capacity = segment.tail_len();
    let home = (hash as usize % (1 << SEGMENT_BITS) * capacity) >> SEGMENT_BITS;
    (home..capacity).chain(0..home).map(|place| 2 * place)
}

#[inline(always)]
fn key_at(segment: Segment<'_>, slot: usize) -> Option<Raw<'_>> {
    segment.try_at(slot).filter(|key| !key.is_null())
}

#[inline(always)]
fn is_unused(segment: Segment<'_>, slot: usize) -> bool {
    segment.try_at(slot).is_none() && !segment.is_cleared_at(slot)
}

/// The slots of the entries, and their keys.
fn entries(segment: Segment<'_>) -> impl Iterator<Item = (usize, Raw<'_>)> {
    (0..segment.slot_count())
        .step_by(2)
        .filter_map(move |slot| Some((slot, key_at(segment, slot)?)))
}

fn stored_hash(key: Raw<'_>) -> u32 {
    key::identity_hash(key).expect("a key gets its hash before it is stored")
}

#[inline(always)]
fn find<'h>(root: Raw<'h>, key: Raw<'_>) -> Option<(Segment<'h>, usize)> {
    let hash = key::identity_hash(key).filter(|_| !root.is_undefined())?;
    let segment: Segment<'h> = directory::segment(root, hash);
    let slot =
        probe(segment, hash).find(|&slot| segment.at(slot) == key || is_unused(segment, slot))?;
    (segment.at(slot) == key).then_some((segment, slot))
}

#[inline]
pub(crate) fn get<'h>(root: Raw<'h>, key: Raw<'_>) -> Option<Raw<'h>> {
    find(root, key).map(|(segment, slot)| segment.at(slot + 1))
}

/// Gives this value to `key`, which can be held weakly, and returns the new root.
pub(crate) fn insert<'s>(
    cx: &mut Cx<'s>,
    mut root: Local<'s>,
    key: Local<'_>,
    value: Local<'_>,
) -> Result<Local<'s>> {
    if let Some((segment, slot)) = find(cx.raw(root), cx.raw(key)) {
        segment.set_at(slot + 1, value);
        return Ok(root);
    }
    key::ensure_hash(cx, key)?;
    let hash = stored_hash(cx.raw(key));
    if root.is_undefined() {
        root = new_segment(cx, 0, 0)?.upcast();
    } else if needs_rebuilding(cx, directory::segment(cx.raw(root), hash)) {
        root = rebuild(cx, root, hash)?;
    }
    insert_in(directory::segment(cx.raw(root), hash), hash, cx.raw(key), cx.raw(value));
    Ok(root)
}

/// Removes the entry for `key`. If there was one, it gives the new root.
pub(crate) fn remove<'s>(
    cx: &mut Cx<'s>,
    root: Local<'s>,
    key: Local<'_>,
) -> Result<Option<Local<'s>>> {
    let Some((segment, slot)) = find(cx.raw(root), cx.raw(key)) else { return Ok(None) };
    segment.clear_at(slot + 1);
    segment.set_at(slot, REMOVED);
    let is_time_to_count = usize::from(segment.removed()) >= (segment.tail_len() / 16).min(200);
    segment.set_removed(if is_time_to_count { 0 } else { segment.removed() + 1 });
    let hash = stored_hash(cx.raw(key));
    if is_time_to_count && is_sparse(segment) {
        rebuild(cx, root, hash).map(Some)
    } else {
        Ok(Some(root))
    }
}

fn is_sparse(segment: Segment<'_>) -> bool {
    4 * capacity_for(entries(segment).count()) <= segment.tail_len()
}

fn insert_in(segment: Segment<'_>, hash: u32, key: Raw<'_>, value: Raw<'_>) {
    let slot = probe(segment, hash)
        .find(|&slot| key_at(segment, slot).is_none())
        .expect("a segment is never full");
    segment.set_used(segment.used() + u32::from(is_unused(segment, slot)));
    // The key goes first: without one, the barrier would take the value to be strongly held.
    segment.set_at(slot, key);
    segment.set_at(slot + 1, value);
}

/// Whether a segment is too crowded for another entry, or has been left nearly empty.
fn needs_rebuilding(cx: &Cx<'_>, segment: Segment<'_>) -> bool {
    let collections = cx.heap().full_collections() as u16;
    if segment.counted_at() != collections {
        segment.set_counted_at(collections);
        if is_sparse(segment) {
            return true;
        }
    }
    (segment.used() as usize + 1) * 5 > segment.tail_len() * 4
}

fn capacity_for(entries: usize) -> usize {
    entries * 7 / 4 + 4
}

fn new_segment<'s>(
    cx: &mut Cx<'s>,
    entries: usize,
    depth: u8,
) -> Result<Local<'s, EphemeronTable>> {
    let segment = cx.allocate_array::<EphemeronTable>(capacity_for(entries))?;
    segment.set_depth(depth);
    segment.set_counted_at(cx.heap().full_collections() as u16);
    Ok(segment)
}

/// Replaces the segment for `hash` by one or two that suit its entries, and gives the new root.
fn rebuild<'s>(cx: &mut Cx<'s>, mut root: Local<'s>, hash: u32) -> Result<Local<'s>> {
    let old = cx.root(directory::segment::<EphemeronTable>(cx.raw(root), hash));
    let hashes: Vec<_> = entries(cx.raw(old)).map(|(slot, key)| (slot, stored_hash(key))).collect();
    let (depth, split_bit) = (old.depth(), directory::split_bit(old.depth()));
    let (low, high);
    if hashes.len() > MAX_ENTRIES && depth < directory::MAX_DEPTH {
        let low_count = hashes.iter().filter(|&(_, hash)| hash & split_bit == 0).count();
        low = new_segment(cx, low_count, depth + 1)?;
        high = new_segment(cx, hashes.len() - low_count, depth + 1)?;
        root = directory::make_room(cx, root, depth)?;
        root = directory::assign(root, hash | split_bit, depth + 1, high.upcast());
    } else {
        low = new_segment(cx, hashes.len(), depth)?;
        high = low;
    }
    let old = cx.raw(old);
    for (slot, hash) in hashes {
        // Keys may have died while the segments were allocated.
        if let Some(key) = key_at(old, slot) {
            let half = if hash & split_bit == 0 { low } else { high };
            insert_in(cx.raw(half), hash, key, old.at(slot + 1));
        }
    }
    Ok(directory::assign(root, hash & !split_bit, low.depth(), low.upcast()))
}
