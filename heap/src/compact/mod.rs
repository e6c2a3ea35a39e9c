//! Compaction: the evacuation of sparse pages in the final pause.

mod candidates;
mod evacuation;

pub(crate) use candidates::{Candidates, RecordedSlot, sparsest_pages};
pub(crate) use evacuation::{Evacuation, References};
