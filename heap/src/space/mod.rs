//! The old generation: its spaces, allocation in them, and sweeping.

mod allocator;
mod attachments;
mod free_list;
mod old;
mod sweeper;

pub(crate) use allocator::{Allocator, Buffer};
pub(crate) use attachments::Attachment;
pub(crate) use old::{MAX_REGULAR_WORDS, OldGeneration};
