//! Every protocol by which threads share the heap, written over bare atomic cells.
//!
//! These files use nothing of the crate but `sync`, so that `tests/models` can include them as they are.

pub(crate) mod forwarding;
pub(crate) mod gate;
pub(crate) mod mark_bits;
pub(crate) mod publication;
pub(crate) mod tickets;
pub(crate) mod tricolor;
pub(crate) mod waiters;
pub(crate) mod work;
