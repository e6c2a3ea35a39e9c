//! The entries of the code cache: a compiled source text as bytes.
//!
//! An entry has the text's top level, as [`compile_unit`] gives it, and a table of what
//! [`compile_lazy`] gives for some of its functions. The table stays encoded, and a function is
//! taken from it at its first call. Whatever an entry lacks or gets wrong is compiled as usual.
//!
//! ```text
//! entry   = magic version:u32 key:u128 checksum:u64 payload
//! payload = is_complete unit table
//! table   = count:u32 (source_start:u32 code_end:u32)*count code*count
//! ```
//!
//! The key and the checksum keep out stale and damaged entries. As a second line of defence, code
//! is verified before it is handed out. That does not make a forged entry harmless: it is a program.

mod codec;
mod file;
mod key;
mod table;

use caroni_syntax::StackLimit;
use codec::{Codec, Input};
pub use file::EntryFile;
pub use key::Key;
use table::TableWriter;
pub use table::find_function;
use xxhash_rust::xxh3::xxh3_64;

use crate::verify::{Contexts, Untrusted};
use crate::{
    CompileError, Constant, FunctionBody, FunctionCode, Goal, Options, Source, Unit, compile_lazy,
    compile_unit,
};

const MAGIC: &[u8; 8] = b"caronicc";
const VERSION: u32 = 1;

pub struct Entry<'a> {
    pub unit: Unit,
    /// For [`find_function`]; empty if the entry has no functions.
    pub table: &'a [u8],
    /// False for an entry that was written before its text had run.
    pub is_complete: bool,
}

impl<'a> Entry<'a> {
    /// `None` unless `bytes` are a whole and sound entry for `key`, which is that of `source`.
    pub fn read(
        bytes: &'a [u8],
        key: Key,
        source: Source<'_>,
        options: Options<'_>,
    ) -> Option<Self> {
        let (checksum, payload) = bytes.strip_prefix(&*header(key))?.split_first_chunk()?;
        if u64::from_le_bytes(*checksum) != xxh3_64(payload) {
            return None;
        }
        let mut input = Input::new(payload, StackLimit::new(options.stack_limit));
        let (is_complete, unit): (bool, Unit) = Codec::read(&mut input)?;
        Untrusted::new(source, options).check_template(&unit.template, &[]).ok()?;
        Some(Self { unit, table: input.rest(), is_complete })
    }
}

/// The start of every entry for `key`. By itself it records that the text has been seen.
pub fn header(key: Key) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &key.0.to_le_bytes()].concat()
}

/// An entry with a top level and a table, which makes it complete.
fn encode(key: Key, unit: &Unit, table: Option<TableWriter>) -> Vec<u8> {
    let mut bytes = header(key);
    let checksum = bytes.len()..bytes.len() + size_of::<u64>();
    bytes.resize(checksum.end, 0);
    table.is_some().write(&mut bytes);
    unit.write(&mut bytes);
    table.into_iter().for_each(|table| table.finish(&mut bytes));
    let sum = xxh3_64(&bytes[checksum.end..]);
    bytes[checksum].copy_from_slice(&sum.to_le_bytes());
    bytes
}

/// The entry of a text that has not run yet.
pub fn provisional_entry(key: Key, unit: &Unit) -> Vec<u8> {
    encode(key, unit, None)
}

/// The entry of a text, with the lazy functions whose source offsets `has_run` accepts. They are
/// compiled afresh, so a run need keep nothing but those offsets.
pub fn complete_entry(
    source: Source<'_>,
    goal: Goal,
    options: Options<'_>,
    has_run: &dyn Fn(u32) -> bool,
) -> Result<Vec<u8>, CompileError> {
    let unit = compile_unit(source, goal, options)?;
    let mut collector = Collector { source, options, has_run, table: TableWriter::default() };
    if let FunctionBody::Compiled(code) = &unit.template.body {
        collector.add_inner_functions(code, &[])?;
    }
    Ok(encode(Key::new(source, goal, options), &unit, Some(collector.table)))
}

struct Collector<'a> {
    source: Source<'a>,
    options: Options<'a>,
    has_run: &'a dyn Fn(u32) -> bool,
    table: TableWriter,
}

impl Collector<'_> {
    fn add_inner_functions(
        &mut self,
        code: &FunctionCode,
        outer: &[&[u8]],
    ) -> Result<(), CompileError> {
        if StackLimit::new(self.options.stack_limit).is_reached() {
            return Err(CompileError::TooDeep);
        }
        let Ok(contexts) = Contexts::of(code, outer) else { return Ok(()) };
        for (index, constant) in code.constants.iter().enumerate() {
            let Constant::Function(inner) = constant else { continue };
            match &inner.body {
                FunctionBody::Compiled(code) => {
                    self.add_inner_functions(code, &contexts.around_closure(index))?
                }
                FunctionBody::Lazy(lazy) if (self.has_run)(inner.source.start) => {
                    let outer = contexts.around_closure(index);
                    let code = compile_lazy(self.source, lazy, &outer, self.options)?;
                    self.table.add(inner.source.start, &code);
                    self.add_inner_functions(&code, &outer)?;
                }
                FunctionBody::Lazy(_) => {}
            }
        }
        Ok(())
    }
}
