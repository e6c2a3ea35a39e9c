//! Which variable each register holds, so that a report on memory can name it.
//!
//! The table stands at the head of the [positions](crate::positions). An entry either gives a
//! register to the variable that is declared at a source offset, or frees it and all above it:
//!
//! ```text
//! table = size entry*
//! entry = (bytecode_distance << 1 | is_declaration) register [source_delta]
//! ```

use caroni_syntax::varint;

use crate::Register;

/// The entries, and the rest of `table`.
pub(crate) fn split(mut table: &[u8]) -> (&[u8], &[u8]) {
    let size = varint::read(&mut table) as usize;
    table.split_at(size.min(table.len()))
}

/// The source offset of the name of the variable that `register` holds at the bytecode `offset`.
pub fn declaration_of(positions: &[u8], register: Register, offset: u32) -> Option<u32> {
    let (mut entries, mut start, mut source, mut found) = (split(positions).0, 0u32, 0, None);
    while !entries.is_empty() {
        let (head, number) = (varint::read(&mut entries), varint::read(&mut entries));
        start = start.saturating_add(head >> 1);
        if start > offset {
            break;
        } else if head & 1 == 0 {
            found = found.filter(|_| register.0 < number);
        } else {
            source = varint::read_delta(&mut entries, source);
            found = (number == register.0).then_some(source).or(found);
        }
    }
    found
}

#[derive(Default)]
pub(crate) struct LocalsWriter {
    bytes: Vec<u8>,
    last_start: u32,
    last_source: u32,
    /// No register from this one on holds a variable.
    top: u32,
}

impl LocalsWriter {
    pub(crate) fn declare(&mut self, start: u32, register: Register, source: u32) {
        self.begin_entry(start, true, register);
        varint::write_delta(&mut self.bytes, self.last_source, source);
        (self.last_source, self.top) = (source, self.top.max(register.0 + 1));
    }

    #[inline]
    pub(crate) fn free_from(&mut self, start: u32, register: Register) {
        if register.0 < self.top {
            self.begin_entry(start, false, register);
            self.top = register.0;
        }
    }

    fn begin_entry(&mut self, start: u32, is_declaration: bool, register: Register) {
        // The assembler may have taken back a last jump since the entry before.
        let distance = start.saturating_sub(self.last_start);
        varint::write(&mut self.bytes, distance << 1 | u32::from(is_declaration));
        varint::write(&mut self.bytes, register.0);
        self.last_start += distance;
    }

    /// The table, followed by `positions`.
    pub(crate) fn finish(self, positions: &[u8]) -> Vec<u8> {
        let mut table = Vec::with_capacity(5 + self.bytes.len() + positions.len());
        varint::write(&mut table, self.bytes.len() as u32);
        table.extend_from_slice(&self.bytes);
        table.extend_from_slice(positions);
        table
    }
}
