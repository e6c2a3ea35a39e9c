//! The lazy functions of an entry, by the source offsets at which they start.

use std::collections::BTreeMap;

use caroni_syntax::StackLimit;

use super::codec::{Codec, Input};
use crate::verify::Untrusted;
use crate::{FunctionCode, Options, Source};

#[derive(Default)]
pub(super) struct TableWriter(BTreeMap<u32, Vec<u8>>);

impl TableWriter {
    pub(super) fn add(&mut self, source_start: u32, code: &FunctionCode) {
        self.0.entry(source_start).or_insert_with(|| {
            let mut bytes = Vec::new();
            code.write(&mut bytes);
            bytes
        });
    }

    pub(super) fn finish(self, bytes: &mut Vec<u8>) {
        if self.0.is_empty() {
            return;
        }
        bytes.extend((self.0.len() as u32).to_le_bytes());
        let mut end = 0;
        for (source_start, code) in &self.0 {
            end += code.len();
            bytes.extend(source_start.to_le_bytes());
            bytes.extend((end as u32).to_le_bytes());
        }
        self.0.values().for_each(|code| bytes.extend_from_slice(code));
    }
}

/// What [`compile_lazy`](crate::compile_lazy) would give for the function at `source_start`, if the
/// [table](super::Entry::table) has it and it is sound within the scopes `outer`.
pub fn find_function(
    table: &[u8],
    source: Source<'_>,
    source_start: u32,
    outer: &[&[u8]],
    options: Options<'_>,
) -> Option<FunctionCode> {
    let (count, rest) = table.split_first_chunk()?;
    let (index, codes) = rest.split_at_checked(u32::from_le_bytes(*count) as usize * 8)?;
    let (index, _) = index.as_chunks::<4>().0.as_chunks::<2>();
    let row = index.binary_search_by_key(&source_start, |row| u32::from_le_bytes(row[0])).ok()?;
    let end_of = |row: usize| u32::from_le_bytes(index[row][1]) as usize;
    let bytes = codes.get(row.checked_sub(1).map_or(0, end_of)..end_of(row))?;
    let code = FunctionCode::read(&mut Input::new(bytes, StackLimit::new(options.stack_limit)))?;
    Untrusted::new(source, options).check_code(&code, outer).ok().map(|()| code)
}
