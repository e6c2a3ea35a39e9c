//! Scripts and their bytecode in the heap.

pub mod abi;
mod cached;
mod compile;
mod compiler;
mod flush;
mod load;
mod origin;
mod scratch;
mod script;
mod tiering;

pub use abi::Abi;
use caroni_bytecode::{ConstantIndex, Instruction, Position, ScopeDescription};
pub use compile::{SourceGoal, SyntaxErrorSite};
pub use compiler::{Compiler, ConstantView, EntryView, Job, Output, ShapeView, SiteView};
pub use origin::{Original, SourceMap};
pub use script::LineAndColumn;
pub(crate) use tiering::{BAILOUT_COST, CALL_COST, Tiering};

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

impl Raw<'_, Shape> {
    /// The number of slots in a context of this shape.
    #[inline]
    pub(crate) fn context_slot_count(self) -> u32 {
        self.owner()
            .and_then(|count| count.word().as_index())
            .expect("it is the shape of a context")
    }
}

impl<'h> Raw<'h, Context> {
    fn scope_bytes(self) -> &'h [u8] {
        let scope = self.as_value().try_shape().and_then(|shape| shape.descriptors());
        scope.expect("the shape of a context has its scope").expect::<ByteArray>().bytes()
    }

    /// The names of the slots.
    pub fn scope(self) -> ScopeDescription<'h> {
        ScopeDescription::new(self.scope_bytes())
    }
}
