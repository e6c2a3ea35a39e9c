//! Telling the meter what the parser holds.
//!
//! What a stretch of text adds is bounded by its length, so an audit every few thousand characters
//! is enough. Once the meter refuses, every token is illegal, and so the parse soon ends.

use super::{Parser, TokenKind};
use crate::token::TokenFlags;

const AUDIT_INTERVAL: u32 = 2048;

impl Parser<'_> {
    /// Follows each scan.
    #[inline(always)]
    pub(super) fn audit_if_due(&mut self) {
        if self.token.span.end >= self.next_audit {
            self.audit();
        }
    }

    /// Also allows for the copies that are about to be made of the token, which may be long.
    #[cold]
    #[inline(never)]
    fn audit(&mut self) {
        let is_plain =
            self.at(TokenKind::String) && !self.token.flags.contains(TokenFlags::ESCAPED);
        let length = (self.token.span.end - self.token.span.start) as usize;
        self.next_audit = self.token.span.end + AUDIT_INTERVAL;
        if !self.has_room_for(length * if is_plain { 2 } else { 8 }) {
            self.token.kind = TokenKind::Illegal;
        }
    }

    pub(super) fn has_room_for(&mut self, scratch: usize) -> bool {
        let bytes = self.memory() + scratch;
        if self.refused.is_none() && !self.options.meter.allows(bytes) {
            self.refused = Some(bytes);
        }
        if self.refused.is_some() {
            self.next_audit = 0;
        }
        self.refused.is_none()
    }

    pub(super) fn memory(&self) -> usize {
        self.arena.allocated_bytes() - self.arena.chunk_capacity()
            + self.scanner.names.memory()
            + self.scopes.memory()
            + 2 * self.summaries.mark()
            + size_of_val(&*self.private_references)
            + size_of_val(&*self.assigned_properties)
            + size_of_val(&*self.assignments)
            + self.rewound_at.capacity() * size_of::<u64>()
    }
}
