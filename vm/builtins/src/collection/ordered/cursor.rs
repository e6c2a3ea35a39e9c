//! Iteration that follows any change to the collection.
//!
//! A cursor is plain data. The collection does not know of it, and it keeps nothing alive.

use caroni_runtime::*;

use super::{Collection, Contents, chunk, partition_point, table};

/// A place in insertion order. The default is the start.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    /// The entries with lower serial numbers have been passed.
    pub(in crate::collection) serial: u64,
    /// With `offset`, where that place was when last seen.
    pub(in crate::collection) rank: u32,
    pub(in crate::collection) offset: u16,
}

impl Cursor {
    /// The next key and value. The values of a `Set` are its keys.
    #[inline]
    pub fn next<'h, C: Collection>(
        &mut self,
        collection: Raw<'h, C>,
    ) -> Option<(Raw<'h>, Raw<'h>)> {
        self.advance(Contents::of(collection))
    }

    fn advance<'h>(&mut self, contents: Contents<'h>) -> Option<(Raw<'h>, Raw<'h>)> {
        let (mut rank, mut offset) = self.remembered(contents).or_else(|| self.seek(contents))?;
        loop {
            let chunk = contents.chunk_at(rank)?;
            if let Some(entry) = chunk::entries_from(chunk, offset).next() {
                chunk.set_was_visited(true);
                self.serial = chunk::serial(chunk, entry.offset) + 1;
                (self.rank, self.offset) = (rank as u32, entry.offset as u16 + 1);
                return Some((entry.key(), entry.value()));
            }
            (rank, offset) = (rank + 1, 0);
        }
    }

    /// The rank and offset at which to go on, if the last entry has not moved.
    #[inline(always)]
    fn remembered(self, contents: Contents<'_>) -> Option<(usize, usize)> {
        let (rank, offset) = (self.rank as usize, usize::from(self.offset));
        let Some(previous) = offset.checked_sub(1) else { return Some((0, 0)) };
        let chunk = contents.chunk_at(rank)?;
        (self.offset <= chunk.used() && chunk::serial(chunk, previous) + 1 == self.serial)
            .then_some((rank, offset))
    }

    #[cold]
    fn seek(self, contents: Contents<'_>) -> Option<(usize, usize)> {
        let rank = match contents {
            Contents::Large(table) => table::rank_of(table, self.serial),
            _ => 0,
        };
        let chunk = contents.chunk_at(rank)?;
        let is_passed = |offset| chunk::serial(chunk, offset) < self.serial;
        Some((rank, partition_point(chunk.used().into(), is_passed)))
    }
}
