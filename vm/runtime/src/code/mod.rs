//! Scripts and their bytecode in the heap.

pub mod abi;
mod cached;
mod compile;
mod compiler;
mod flush;
mod load;
mod origin;
mod pattern;
mod scope;
mod scratch;
mod script;
mod tiering;

pub use abi::Abi;
use caroni_bytecode::{ConstantIndex, Instruction, Position};
pub use compile::{SourceGoal, SyntaxErrorSite};
pub use compiler::{
    Compiler, ConstantView, Draft, EntryView, Job, Output, PatternJob, ShapeView, SiteView,
};
pub use origin::{Original, SourceMap};
pub use pattern::CompiledPattern;
pub use script::LineAndColumn;
pub(crate) use tiering::{BAILOUT_COST, Tiering};

use crate::*;

impl<'h> Raw<'h, Code> {
    #[inline(always)]
    pub(crate) fn constant(self, index: ConstantIndex) -> Raw<'h> {
        self.slot(index.0 as usize)
    }

    /// The instruction that starts at `offset`, and the offset of its end.
    #[inline]
    pub(crate) fn instruction_at(self, offset: u32) -> (Instruction, u32) {
        let (instruction, end) = caroni_bytecode::decode(self.bytecode().bytes(), offset as usize);
        (instruction, end as u32)
    }

    /// The place in the source of the instruction that includes `offset`.
    pub fn position_at(self, offset: u32) -> Position {
        caroni_bytecode::position_at(self.positions().bytes(), offset)
    }

    /// Triples of start, end and target.
    pub(crate) fn handler_table(self) -> impl Iterator<Item = caroni_bytecode::Handler> + 'h {
        self.handlers().into_iter().flat_map(|table| {
            (0..table.tail_len() / 12).map(move |index| {
                let [start, end, target] = [0, 1, 2].map(|field| table.u32_at(3 * index + field));
                caroni_bytecode::Handler { start, end, target }
            })
        })
    }

    /// Where an exception from the instruction that includes `offset` goes.
    pub(crate) fn handler_for(self, offset: u32) -> Option<u32> {
        self.handler_table()
            .find(|handler| (handler.start..handler.end).contains(&offset))
            .map(|handler| handler.target)
    }
}
