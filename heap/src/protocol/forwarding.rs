//! The race to move an object.
//!
//! ```text
//! header ── first compare-and-swap ──▶ forwarded(address)
//! ```
//!
//! Each racer reserves room and offers its address. One wins and copies the object; the others adopt
//! the winner's address, and never look behind it. They may store it where the concurrent marker
//! reads it, so the winner's black allocation must happen before they learn it.

use crate::sync::{AtomicU64, Ordering};

const FORWARDED: u64 = 1;

/// The header word of an object that has moved to `address`.
#[inline(always)]
pub(crate) fn to(address: u64) -> u64 {
    address | FORWARDED
}

/// Where the object with the header word `header` has moved to, if it has.
#[inline(always)]
pub(crate) fn target(header: u64) -> Option<u64> {
    (header & FORWARDED != 0).then_some(header & !FORWARDED)
}

/// Reads a header that another thread may be forwarding.
#[inline(always)]
pub(crate) fn load(header: &AtomicU64) -> u64 {
    header.load(Ordering::Acquire)
}

/// Offers `address` as the new home of the object whose header was `seen`. A loser gets the winner's.
#[inline(always)]
pub(crate) fn race(header: &AtomicU64, seen: u64, address: u64) -> Result<(), u64> {
    header
        .compare_exchange(seen, to(address), Ordering::AcqRel, Ordering::Acquire)
        .map(drop)
        .map_err(|winner| winner & !FORWARDED)
}
