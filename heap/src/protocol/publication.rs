//! How a new object or a new shape becomes visible to the concurrent marker.
//!
//! ```text
//! hole ── marked black ──▶ buffer ── header written, publish ──▶ object ── stored ──▶ reachable
//! ```
//!
//! The marker ignores young objects, and an old one allocated during marking is black from the
//! start, so the marker never scans a half-built object. This holds only if a marker that sees the
//! reference also sees the mark. The VM's stores are relaxed, so allocation ends with a release
//! fence, which the marker's acquiring loads pair with.
//!
//! The marker does read a new *shape*, for the layout of an object that has changed to it. Headers
//! are therefore changed with release and read with acquire.

use crate::sync::{AtomicU64, Ordering, fence};

/// Ends an old allocation: whoever reads a reference to the object sees its mark and its header.
#[inline(always)]
pub(crate) fn publish() {
    fence(Ordering::Release);
}

/// Changes a header or a slot that the marker may be reading.
#[inline(always)]
pub(crate) fn store(cell: &AtomicU64, word: u64) {
    cell.store(word, Ordering::Release);
}

/// Reads a header or a slot for the marker.
#[inline(always)]
pub(crate) fn load(cell: &AtomicU64) -> u64 {
    cell.load(Ordering::Acquire)
}
