//! The marking barrier against the marker.
//!
//! ```text
//! white ── shade ──▶ grey ── blacken ──▶ black
//! (unmarked)   (unmarked, on a worklist)   (marked; scanned by whoever marked it)
//! ```
//!
//! Invariant: whatever a black object strongly refers to is grey, black or young.
//!
//! The marker shades what it reads from a slot, and the mutator shades what it writes to one,
//! *whatever the host's colour* (Dijkstra's insertion barrier). To skip a white host the mutator
//! would need a full fence between its store and its test, or both sides could miss the value.
//!
//! Shading writes no shared memory, so an object can be on the worklists more than once. The one
//! atomic operation an object costs is `blacken`, by when its size is known and its memory prefetched.

use std::ops::Range;

use super::mark_bits::MarkBits;

/// Makes `object` grey if it is unmarked, and tells whether it was.
#[inline(always)]
pub(crate) fn shade(marks: MarkBits<'_>, object: u32, worklist: &mut Vec<u32>) -> bool {
    let unmarked = !marks.get(object);
    if unmarked {
        worklist.push(object);
    }
    unmarked
}

/// Makes the grey object that covers `words` black. Exactly one caller is told to scan it.
#[inline(always)]
pub(crate) fn blacken(marks: MarkBits<'_>, words: Range<u32>) -> bool {
    marks.claim(words)
}
