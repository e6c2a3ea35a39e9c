//! From an address in machine code back to the bytecode.

/// For each part of a function's machine code, the `offset` that it would write to its frame if it
/// called out there. That is 0 where no instruction is running.
#[derive(Clone, Debug, Default)]
pub struct PcTable {
    /// Where each part starts, ascending, and its offset.
    parts: Box<[(u32, u32)]>,
    code_length: u32,
}

impl PcTable {
    /// `parts` are in the order of their starts. Each lasts until the next.
    pub fn new(code_length: u32, parts: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.dedup_by_key(|&mut (_, offset)| offset);
        Self { parts: parts.into(), code_length }
    }

    pub fn code_length(&self) -> usize {
        self.code_length as usize
    }

    /// The bytes that the table takes.
    pub fn size(&self) -> usize {
        size_of_val(&*self.parts)
    }

    /// The frame's offset at this distance from the entry, if the code reaches that far.
    pub fn offset_at(&self, distance: usize) -> Option<u32> {
        let started = self.parts.partition_point(|&(start, _)| start as usize <= distance);
        let offset = self.parts[..started].last().map_or(0, |&(_, offset)| offset);
        (distance < self.code_length()).then_some(offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_lasts_until_the_next() {
        let table = PcTable::new(40, [(8, 3), (12, 3), (20, 7)]);
        let found = [0, 8, 19, 20, 39, 40].map(|distance| table.offset_at(distance));
        assert_eq!(found, [Some(0), Some(3), Some(3), Some(7), Some(7), None]);
        assert_eq!(table.size(), 16);
    }
}
