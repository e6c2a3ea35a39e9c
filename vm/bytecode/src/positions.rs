//! The table from bytecode offsets to source positions. It follows that of the [locals](crate::locals).
//!
//! An entry holds from its instruction until the next entry. Only instructions that can throw or
//! call get one, and only if the position changes. Each is a few varints, relative to the last:
//!
//! ```text
//! entry = (bytecode_distance << 1 | has_subject) source_delta [subject_start_delta subject_length]
//! ```

use std::ops::Range;

use caroni_syntax::varint;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The source offset that a stack trace shows.
    pub offset: u32,
    /// The text of the callee of a call, or of the iterable of `GetIterator`; otherwise empty.
    pub subject: Range<u32>,
}

/// The position of the instruction that contains the byte at `offset`.
pub fn position_at(table: &[u8], offset: u32) -> Position {
    let passed = positions(table).take_while(|&(start, _)| start <= offset);
    passed.last().map(|(_, position)| position).unwrap_or_default()
}

/// Each entry, with the bytecode offset from which it holds.
pub(crate) fn positions(table: &[u8]) -> impl Iterator<Item = (u32, Position)> {
    let (mut table, mut start, mut offset) = (crate::locals::split(table).1, 0u32, 0);
    std::iter::from_fn(move || {
        let head = (!table.is_empty()).then(|| varint::read(&mut table))?;
        start = start.saturating_add(head >> 1);
        offset = varint::read_delta(&mut table, offset);
        let subject = if head & 1 == 0 {
            0..0
        } else {
            let first = varint::read_delta(&mut table, offset);
            first..first.saturating_add(varint::read(&mut table))
        };
        Some((start, Position { offset, subject }))
    })
}

#[derive(Default)]
pub(crate) struct PositionWriter {
    bytes: Vec<u8>,
    last_start: u32,
    last: Position,
}

impl PositionWriter {
    /// Instructions must come in order.
    pub(crate) fn record(&mut self, start: u32, position: Position) {
        if position == self.last {
            return;
        }
        let has_subject = !position.subject.is_empty();
        varint::write(&mut self.bytes, (start - self.last_start) << 1 | u32::from(has_subject));
        varint::write_delta(&mut self.bytes, self.last.offset, position.offset);
        if has_subject {
            varint::write_delta(&mut self.bytes, position.offset, position.subject.start);
            varint::write(&mut self.bytes, position.subject.end - position.subject.start);
        }
        (self.last_start, self.last) = (start, position);
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}
