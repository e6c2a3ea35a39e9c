//! Extendible hashing: a table made of segments, each of which is rebuilt or split on its own.
//!
//! A table's *root* is its only segment, or else a `FixedArray` of 2ⁿ references to segments, indexed
//! by n bits of the hash. A segment of depth d has the keys that agree in the lowest d of those bits,
//! and so appears 2ⁿ⁻ᵈ times.

use caroni_runtime::*;

/// So many low bits of a hash are left for choosing a place within a segment.
pub(super) const SEGMENT_BITS: u32 = 12;
/// A segment this deep has used up the 30 bits of an identity hash, and must grow instead of splitting.
pub(super) const MAX_DEPTH: u8 = 30 - SEGMENT_BITS as u8;

fn prefix(hash: u32, count: usize) -> usize {
    (hash >> SEGMENT_BITS) as usize & (count - 1)
}

/// The bit of a hash that tells apart the halves of a segment of this depth.
pub(super) fn split_bit(depth: u8) -> u32 {
    1 << (SEGMENT_BITS + u32::from(depth))
}

#[inline(always)]
pub(super) fn segment<S: Type>(root: Raw<'_>, hash: u32) -> Raw<'_, S> {
    root.cast().unwrap_or_else(|| {
        let directory = root.expect::<FixedArray>();
        directory.at(prefix(hash, directory.slot_count())).expect()
    })
}

/// An equivalent root in which a segment of this depth can be split.
pub(super) fn make_room<'s>(cx: &mut Cx<'s>, root: Local<'s>, depth: u8) -> Result<Local<'s>> {
    let count = 1 << depth;
    let old = root.cast::<FixedArray>();
    if old.is_some_and(|old| old.slot_count() > count) {
        return Ok(root);
    }
    let doubled = cx.allocate_array::<FixedArray>(2 * count)?;
    for start in [0, count] {
        match old {
            Some(old) => doubled.copy_slots(start, old, 0, count),
            None => doubled.set_at(start, root),
        }
    }
    Ok(doubled.upcast())
}

/// Makes `segment` the one for the keys that agree with `hash` in `depth` bits, and gives the root.
#[must_use]
pub(super) fn assign<'s>(root: Local<'s>, hash: u32, depth: u8, segment: Local<'s>) -> Local<'s> {
    let Some(directory) = root.cast::<FixedArray>() else { return segment };
    (prefix(hash, 1 << depth)..directory.slot_count())
        .step_by(1 << depth)
        .for_each(|index| directory.set_at(index, segment));
    root
}
