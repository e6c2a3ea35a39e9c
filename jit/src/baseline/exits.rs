//! The ways out of a fast path: slow paths, bailouts and exceptions.

use caroni_runtime::{Word, abi};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

impl<'a> Emitter<'a, '_> {
    /// The accumulator as the current instruction found it, or `undefined` if nothing will read it.
    pub(super) fn incoming_acc(&self) -> Operand {
        if self.flow.acc_is_live(self.start) { self.acc } else { Operand::UNDEFINED }
    }

    /// Has `emit` fill `block` after the main line, for the current instruction.
    pub(super) fn defer(&mut self, block: Block, emit: impl FnOnce(&mut Self) + 'a) {
        let (start, end) = (self.start, self.end);
        self.deferred.push(Box::new(move |emitter| {
            emitter.move_to(start, end);
            emitter.is_cold = emitter.builder.func.layout.is_cold(block);
            emitter.acc_register = None;
            emitter.builder.switch_to_block(block);
            emit(emitter);
        }));
    }

    pub(super) fn start_offset(&mut self) -> Value {
        self.integer(I32, self.start.into())
    }

    /// The block that gives the frame to the interpreter, to run the current instruction afresh.
    pub(super) fn bailout(&mut self) -> Block {
        if let Some(block) = self.bailout {
            return block;
        }
        let (block, common, acc) = (self.cold_block(), self.common_bailout(), self.incoming_acc());
        self.defer(block, move |emitter| {
            let arguments = [emitter.boxed(acc), emitter.start_offset()].map(BlockArg::from);
            emitter.builder.ins().jump(common, &arguments);
        });
        *self.bailout.insert(block)
    }

    fn common_bailout(&mut self) -> Block {
        if let Some(block) = self.common_bailout {
            return block;
        }
        let block = self.cold_block();
        let [acc, offset] = [I64, I32].map(|of| self.builder.append_block_param(block, of));
        self.defer(block, move |emitter| {
            let point = emitter.point.unwrap_or_else(|| emitter.integer(I32, 0));
            let result = emitter
                .call_runtime(abi::bail_out as *const (), &[emitter.frame, acc, offset, point]);
            emitter.builder.ins().return_(&[result]);
        });
        *self.common_bailout.insert(block)
    }

    /// The block for an exception from the current instruction.
    pub(super) fn landing(&mut self) -> Block {
        let covering = self
            .job
            .handlers
            .iter()
            .find(|handler| (handler.start..handler.end).contains(&self.start));
        self.landing_for(covering.map(|handler| handler.target))
    }

    pub(super) fn landing_for(&mut self, handler: Option<u32>) -> Block {
        if let Some(&block) = self.landings.get(&handler) {
            return block;
        }
        let block = self.cold_block();
        self.defer(block, move |emitter| match handler {
            Some(handler) => {
                let exception = emitter.call_runtime(abi::catch as *const (), &[]);
                let (is_terminating, unwind) =
                    (emitter.is_word(exception, Word::EXCEPTION), emitter.landing_for(None));
                emitter.exit_if(is_terminating, unwind);
                emitter.acc = Operand::Tagged(exception);
                emitter.jump_to(handler);
            }
            None => {
                let exception = emitter.word(Word::EXCEPTION);
                emitter.builder.ins().return_(&[exception]);
            }
        });
        self.landings.insert(handler, block);
        block
    }

    /// Goes on with `result` unless it is an exception.
    pub(super) fn checked(&mut self, result: Value) -> Value {
        let landing = self.landing();
        self.guard_compare(IntCC::NotEqual, result, Word::EXCEPTION.bits() as i64, landing);
        result
    }

    /// Has the runtime execute the current instruction, and gives the result.
    pub(super) fn execute(&mut self, acc: Operand) -> Value {
        let arguments = [self.frame, self.boxed(acc), self.start_offset()];
        let result = self.call_runtime(abi::execute as *const (), &arguments);
        self.checked(result)
    }

    /// Compiles the current instruction as its slow path alone.
    pub(super) fn always_slow(&mut self) {
        self.forget_copies();
        let result = self.execute(self.incoming_acc());
        self.set_acc(Operand::Tagged(result));
    }

    /// Emits `fast`, which gives the instruction's result or leaves for the block that it is given.
    /// There `slow` gives the result, and may collect. Neither changes what the compiler knows.
    pub(super) fn either(
        &mut self,
        fast: impl FnOnce(&mut Self, Block) -> Value,
        slow: impl FnOnce(&mut Self) -> Value + 'a,
    ) -> Value {
        let exit = self.cold_block();
        let result = fast(self, exit);
        let join = self.join_block(self.builder.func.dfg.value_type(result));
        self.jump_with(join, result);
        self.defer(exit, move |emitter| {
            let result = slow(emitter);
            emitter.jump_with(join, result);
        });
        self.enter_join(join)
    }

    /// Compiles an instruction whose fast path gives a boxed result.
    pub(super) fn with_slow_path(&mut self, fast: impl FnOnce(&mut Self, Block) -> Value) {
        let acc = self.incoming_acc();
        let result = self.either(fast, move |emitter| emitter.execute(acc));
        self.set_acc(Operand::Tagged(result));
    }

    /// Compiles an instruction whose fast path gives 0 or 1.
    pub(super) fn test_with_slow_path(&mut self, fast: impl FnOnce(&mut Self, Block) -> Value) {
        let acc = self.incoming_acc();
        let result = self.either(fast, move |emitter| {
            let result = emitter.execute(acc);
            emitter.is_word(result, Word::TRUE)
        });
        debug_assert_eq!(self.builder.func.dfg.value_type(result), I8);
        self.set_acc(Operand::Boolean(result));
    }

    /// Compiles an instruction that leaves the accumulator as it is. `slow` is given it, and gives it
    /// back as the collector has left it.
    pub(super) fn effect_with(
        &mut self,
        fast: impl FnOnce(&mut Self, Block),
        slow: impl FnOnce(&mut Self, Operand) -> Value + 'a,
    ) {
        let acc = self.incoming_acc();
        if acc.may_be_pointer() && self.flow.acc_is_live(self.end) {
            let fast = |emitter: &mut Self, exit| {
                fast(emitter, exit);
                emitter.boxed(acc)
            };
            self.acc = Operand::Tagged(self.either(fast, move |emitter| slow(emitter, acc)));
            return;
        }
        let (exit, join) = (self.cold_block(), self.block());
        fast(self, exit);
        self.builder.ins().jump(join, &[]);
        self.defer(exit, move |emitter| {
            slow(emitter, acc);
            emitter.builder.ins().jump(join, &[]);
        });
        self.builder.switch_to_block(join);
        self.acc_register = self
            .acc_register
            .filter(|_| !acc.may_be_pointer() && self.flow.acc_is_live(self.start));
    }

    pub(super) fn effect_with_slow_path(&mut self, fast: impl FnOnce(&mut Self, Block)) {
        self.effect_with(fast, Self::execute);
    }

    /// The block in which the runtime executes an instruction that is sure to throw.
    pub(super) fn throwing_path(&mut self) -> Block {
        let (block, acc) = (self.cold_block(), self.incoming_acc());
        self.defer(block, move |emitter| emitter.throw(acc));
        block
    }

    pub(super) fn throw(&mut self, acc: Operand) {
        let arguments = [self.frame, self.boxed(acc), self.start_offset()];
        self.call_runtime(abi::execute as *const (), &arguments);
        let landing = self.landing();
        self.builder.ins().jump(landing, &[]);
        self.is_reachable = false;
    }
}
