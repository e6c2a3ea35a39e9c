//! Iterating over arrays.

use caroni_bytecode::{Hint, Instruction, Register};
use caroni_runtime::Word;
use caroni_runtime::optimized::{ArrayIteration, Reason, StandIn};
use cranelift_codegen::ir::condcodes::IntCC;

use super::calls::CallSite;
use super::paths::Arms;
use super::{Builder, Built};
use crate::optimizer::ir::*;

/// The `IteratorMode` of an iterator over values.
const VALUES: i32 = i32::from_ne_bytes([0, 1, 0, 0]);

impl Builder<'_, '_> {
    /// How arrays are iterated, if the instruction has met nothing else and a script has left that alone.
    fn array_iteration(&mut self, hint: Hint) -> Built<Option<ArrayIteration>> {
        if hint == Hint::default() {
            self.skip_if_never_ran(Reason::NeverRan)?;
        }
        if hint != Hint::PLAIN || self.misjudgements() > 0 {
            return Ok(None);
        }
        self.rely();
        Ok(self.broker.array_iteration())
    }

    pub(super) fn get_iterator(&mut self, hint: Hint, record: Register) -> Built<NodeId> {
        let Some(iteration) = self.array_iteration(hint)? else { return self.generic() };
        let is_array = Condition::VariantOf(self.shape_id(iteration.array));
        let array = self.require(is_array, &[self.acc()], Reason::WrongShape)?;
        let iterator = self.allocate_object(iteration.iterator, None);
        let [start, mode] = [0, VALUES].map(|integer| self.graph.int32(integer));
        self.store(Field::IteratorIndex, iterator, start);
        self.store(Field::IteratorMode, iterator, mode);
        self.store(Field::Iterated, iterator, array);
        let next = self.object(iteration.next);
        self.set(record, iterator);
        self.set(record.plus(1), next);
        Ok(self.undefined())
    }

    pub(super) fn iterator_step(&mut self, hint: Hint, record: Register) -> Built<NodeId> {
        let Some(iteration) = self.array_iteration(hint)? else { return self.generic() };
        self.require_same(self.get(record.plus(1)), iteration.next, Reason::WrongTarget)?;
        let has_shape = self.has_shape(iteration.iterator);
        let iterator = self.require(has_shape, &[self.get(record)], Reason::WrongShape)?;
        let modes = [self.load(Field::IteratorMode, iterator), self.graph.int32(VALUES)];
        self.require(Condition::Int(IntCC::Equal), &modes, Reason::WrongType)?;
        let iterated = self.load(Field::Iterated, iterator);
        let array = self.require_fast_array(iterated)?;
        let bounds =
            [self.load(Field::IteratorIndex, iterator), self.load(Field::ArrayLength, array)];

        let (mut arms, mut done, hole) =
            (Arms::new(), Vec::new(), self.graph.immediate(Word::HOLE));
        self.arm(&mut arms, |builder| {
            let index =
                builder.assume(Condition::Int(IntCC::UnsignedLessThan), &bounds, &mut done)?;
            let (store, one) = (builder.load(Field::Storage, array), builder.graph.int32(1));
            let element = builder.require_element(store, index)?;
            let next = builder.add(Op::Int(IntOp::Add), &[index, one]);
            builder.store(Field::IteratorIndex, iterator, next);
            Ok(element)
        });
        self.arm(&mut arms, |builder| {
            builder.follow(done.pop())?;
            builder.store(Field::Iterated, iterator, hole);
            builder.leave_if_hole(hole)
        });
        self.join(arms)
    }

    /// Takes the jump that follows at once, so that no element has to be told from the end.
    fn leave_if_hole(&mut self, hole: NodeId) -> Built<NodeId> {
        let next = self.function.listing.line_at(self.function.end);
        let Instruction::JumpIfHole { target } = next.instruction else { return Ok(hole) };
        self.set_acc(hole);
        self.jump_to(next.end.wrapping_add_signed(target.0))
    }

    pub(super) fn close_iterator(&mut self, iterator: NodeId) -> Built<NodeId> {
        let Op::Allocate(index) = self.graph.source(iterator) else { return self.generic() };
        let shape = self.graph.shapes[&self.graph.allocations[index as usize].header.shape_id()];
        if self.misjudgements() > 0 || !self.broker.lacks_return_method(shape) {
            return self.generic();
        }
        self.rely();
        let has_shape = self.has_shape(shape);
        self.require(has_shape, &[iterator], Reason::WrongShape).map(|_| self.undefined())
    }

    /// Inlines the JavaScript that does the work of an array method, so that its callback can be
    /// inlined in turn.
    pub(super) fn call_stand_in(
        &mut self,
        stand_in: &'static StandIn,
        site: &CallSite,
    ) -> Option<Built<NodeId>> {
        let callback = site.arguments[0];
        self.info_of(callback)?;
        let (function, array) = self.broker.stand_in(stand_in)?;
        let info = self.broker.info_of(function);
        let callee = self.broker.callee(info);
        let site = CallSite { callee: self.object(function), ..site.clone() };
        let code = callee.code.filter(|_| self.should_inline(&callee, &site))?;
        self.rely();
        let is_array = Condition::VariantOf(self.shape_id(array));
        let this = self.require(is_array, &[site.this], Reason::WrongShape);
        Some(this.and_then(|this| self.inline(code, CallSite { this, ..site })))
    }
}
