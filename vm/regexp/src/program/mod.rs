//! A compiled pattern: its bytecode and the tables that the bytecode refers to.

mod class;
mod filter;
pub mod instruction;
mod search;
mod string_set;

use std::sync::OnceLock;

pub use class::Class;
pub use filter::Filter;
pub use search::{Landmark, Search};
pub use string_set::StringSet;

use crate::machine::MachineCode;
use crate::unicode::CaseFolding;
use crate::{Error, Flags, GroupName, compile, syntax};
use instruction::Instruction;

/// A compiled pattern. Its bytecode serves both widths of input.
#[derive(Debug)]
pub struct Program {
    pub(crate) flags: Flags,
    pub(crate) code: Box<[Instruction]>,
    pub(crate) literals: Box<[u16]>,
    pub(crate) classes: Box<[Class]>,
    pub(crate) string_sets: Box<[StringSet]>,
    pub(crate) filters: Box<[Filter]>,
    pub(crate) search: Search,
    pub(crate) capture_count: usize,
    /// Two registers for each capture come first, then those of loops.
    pub(crate) register_count: usize,
    pub(crate) group_names: Box<[GroupName]>,
    /// For each width.
    pub(crate) machine_code: [OnceLock<Box<dyn MachineCode>>; 2],
}

impl Program {
    /// Takes time and memory that the [`limits`](crate::limits) bound.
    pub fn compile(pattern: &[u16], flags: Flags) -> Result<Self, Error> {
        Self::compile_within(pattern, flags, crate::limits::MAX_CLASS_WORK)
    }

    /// With a lower limit on the work on classes, and so on [memory](crate::limits::scratch_to_compile).
    pub fn compile_within(pattern: &[u16], flags: Flags, class_work: usize) -> Result<Self, Error> {
        syntax::parse(pattern, flags)
            .and_then(|tree| compile::compile(tree, flags, class_work))
            .map_err(|reason| Error::in_pattern(pattern, flags, reason))
    }

    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The number of captures, counting the whole match as capture 0.
    #[inline]
    pub fn capture_count(&self) -> usize {
        self.capture_count
    }

    /// Each distinct name, in order of first appearance.
    #[inline]
    pub fn group_names(&self) -> &[GroupName] {
        &self.group_names
    }

    /// The bytes that the program owns beyond its own `size_of`.
    pub fn heap_size(&self) -> usize {
        let name_size = |group: &GroupName| {
            size_of_val(&*group.name) + group.captures.capacity() * size_of::<u16>()
        };
        table_size(&self.code, |_| 0)
            + table_size(&self.literals, |_| 0)
            + table_size(&self.filters, |_| 0)
            + table_size(&self.classes, Class::heap_size)
            + table_size(&self.string_sets, StringSet::heap_size)
            + table_size(&self.group_names, name_size)
            + self.search.heap_size()
    }

    pub(crate) fn case_folding(&self) -> CaseFolding {
        CaseFolding::of(self.flags)
    }
}

fn table_size<T>(table: &[T], owned_by_entry: impl Fn(&T) -> usize) -> usize {
    size_of_val(table) + table.iter().map(owned_by_entry).sum::<usize>()
}
