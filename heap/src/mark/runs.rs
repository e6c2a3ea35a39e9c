//! A list of objects that takes little room when they are neighbours.

use std::ops::Range;

use crate::memory::Offset;

/// A run stops growing at this size, so that it stays a small piece of work.
const MAX_RUN_WORDS: u32 = 512;

/// Ranges, each full of whole objects.
#[derive(Default)]
pub(crate) struct Runs(pub(crate) Vec<Range<Offset>>);

impl Runs {
    #[inline]
    pub(crate) fn add(&mut self, object: Range<Offset>) {
        match self.0.last_mut() {
            Some(run) if run.end == object.start && run.end - run.start < MAX_RUN_WORDS => {
                run.end = object.end;
            }
            _ => self.0.push(object),
        }
    }

    pub(crate) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }
}
