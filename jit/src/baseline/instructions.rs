//! Which code each instruction gets.

use caroni_bytecode::{Hint, Instruction, Register};
use caroni_runtime::{Context, HasTail, Word};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::arithmetic::{Operator, Source};
use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

impl Emitter<'_, '_> {
    pub(super) fn instruction(&mut self, instruction: Instruction) {
        use Instruction::*;
        use Source::{Accumulator as Acc, Constant, Register as Reg};
        match instruction {
            Wide {} | ExtraWide {} | Debugger {} => {}
            LoadUndefined {} => self.set_acc(Operand::UNDEFINED),
            LoadNull {} => self.set_acc(Operand::Constant(Word::NULL)),
            LoadTrue {} => self.set_acc(Operand::Constant(Word::TRUE)),
            LoadFalse {} => self.set_acc(Operand::Constant(Word::FALSE)),
            LoadHole {} => self.set_acc(Operand::Constant(Word::HOLE)),
            LoadSmi { value } => self.set_acc(Operand::Constant(Word::smi(value))),
            LoadConstant { constant } => {
                let value = self.constant(constant);
                self.set_acc(value);
            }
            Load { source } => (self.acc, self.acc_register) = (self.get(source), Some(source)),
            Store { target } => {
                self.set(target, self.acc);
                self.acc_register = Some(target);
            }
            Move { source, target } => {
                let value = self.get(source);
                self.set(target, value);
            }

            PushContext { scope } => self.push_context(scope),
            PopContext {} => {
                let previous = self.context(1);
                self.set(Register::CONTEXT, Operand::Tagged(previous));
            }
            CloneContext { .. } => self.slow_writing(&[Register::CONTEXT]),
            LoadContextSlot { depth, index } => {
                let context = self.context(depth);
                let value = self.load(I64, context, Context::TAIL_OFFSET + index as usize * 8);
                self.set_acc(Operand::Tagged(value));
            }
            StoreContextSlot { hint, .. } if !hint.has(Hint::PLAIN) => self.always_slow(),
            StoreContextSlot { depth, index, .. } => {
                let context = self.context(depth);
                self.store_with_barrier(
                    context,
                    context,
                    Context::TAIL_OFFSET + index as usize * 8,
                    self.acc,
                );
            }
            LoadGlobal { cache, .. } | LoadGlobalForTypeof { cache, .. } => self.load_global(cache),
            StoreGlobal { cache, .. } => self.store_global(cache),
            ThrowIfHole { .. } => {
                let (value, throw) = (self.boxed(self.acc), self.throwing_path());
                self.guard(value, throw);
            }

            GetNamed { object, name, cache } => self.get_named(object, name, cache),
            SetNamed { object, name, cache } => self.set_named(object, Some(name), cache),
            DefineNamed { object, cache, .. } => self.set_named(object, None, cache),
            GetKeyed { object, cache } => self.get_keyed(object, cache),
            SetKeyed { object, key, cache } => self.set_keyed(object, key, cache),
            DefineKeyed { object, key, cache } => self.set_by_name(object, key, cache),

            Add { hint, lhs } => self.binary(Operator::Add, hint, Reg(lhs), Acc),
            Subtract { hint, lhs } => self.binary(Operator::Subtract, hint, Reg(lhs), Acc),
            Multiply { hint, lhs } => self.binary(Operator::Multiply, hint, Reg(lhs), Acc),
            Divide { hint, lhs } => self.binary(Operator::Divide, hint, Reg(lhs), Acc),
            Remainder { hint, lhs } => self.remainder(hint, lhs),
            BitAnd { hint, lhs } => self.binary(Operator::And, hint, Reg(lhs), Acc),
            BitOr { hint, lhs } => self.binary(Operator::Or, hint, Reg(lhs), Acc),
            BitXor { hint, lhs } => self.binary(Operator::Xor, hint, Reg(lhs), Acc),
            ShiftLeft { hint, lhs } => self.binary(Operator::ShiftLeft, hint, Reg(lhs), Acc),
            ShiftRight { hint, lhs } => self.binary(Operator::ShiftRight, hint, Reg(lhs), Acc),
            ShiftRightUnsigned { hint, lhs } => {
                self.binary(Operator::ShiftRightUnsigned, hint, Reg(lhs), Acc)
            }
            AddSmi { hint, rhs } => self.binary(Operator::Add, hint, Acc, Constant(rhs)),
            SubtractSmi { hint, rhs } => self.binary(Operator::Subtract, hint, Acc, Constant(rhs)),
            MultiplySmi { hint, rhs } => self.binary(Operator::Multiply, hint, Acc, Constant(rhs)),
            BitAndSmi { hint, rhs } => self.binary(Operator::And, hint, Acc, Constant(rhs)),
            BitOrSmi { hint, rhs } => self.binary(Operator::Or, hint, Acc, Constant(rhs)),
            ShiftLeftSmi { hint, rhs } => {
                self.binary(Operator::ShiftLeft, hint, Acc, Constant(rhs))
            }
            ShiftRightSmi { hint, rhs } => {
                self.binary(Operator::ShiftRight, hint, Acc, Constant(rhs))
            }
            ShiftRightUnsignedSmi { hint, rhs } => {
                self.binary(Operator::ShiftRightUnsigned, hint, Acc, Constant(rhs))
            }
            Increment { hint } => self.binary(Operator::Add, hint, Acc, Constant(1)),
            Decrement { hint } => self.binary(Operator::Subtract, hint, Acc, Constant(1)),
            Negate { hint } => self.binary(Operator::Multiply, hint, Acc, Constant(-1)),
            BitNot { hint } => self.binary(Operator::Xor, hint, Acc, Constant(-1)),
            ToNumber { hint } | ToNumeric { hint } => self.keep_number(hint),
            ToPropertyKey {} => self.keep_number(Hint::OTHER),
            Not {} => {
                let truth = self.truth();
                let negated = self.compare(IntCC::Equal, truth, 0);
                self.set_acc(Operand::Boolean(negated));
            }

            Equal { hint, lhs } => self.equality(hint, lhs, false),
            StrictEqual { hint, lhs } => self.equality(hint, lhs, true),
            Less { hint, lhs } => self.order(hint, lhs, IntCC::SignedLessThan, FloatCC::LessThan),
            LessOrEqual { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual)
            }
            Greater { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedGreaterThan, FloatCC::GreaterThan)
            }
            GreaterOrEqual { hint, lhs } => {
                self.order(hint, lhs, IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual)
            }
            InstanceOf { lhs, cache } => self.instance_of(lhs, cache),
            TestTypeof { name } => self.test_typeof(name),
            TestUndefined {} => self.test(|emitter, value| emitter.is_word(value, Word::UNDEFINED)),
            TestNull {} => self.test(|emitter, value| emitter.is_word(value, Word::NULL)),
            TestNullish {} => self.test(Self::is_nullish),

            Jump { target } => self.jump_to(self.target(target)),
            Loop { target } => self.loop_back(self.target(target)),
            JumpIfTrue { target } => self.jump_if_truth(true, target),
            JumpIfFalse { target } => self.jump_if_truth(false, target),
            JumpIfUndefined { target } | JumpIfNotUndefined { target } => {
                let condition = self.acc_is(Word::UNDEFINED);
                self.jump_if(condition, matches!(instruction, JumpIfUndefined { .. }), target);
            }
            JumpIfNull { target } | JumpIfNotNull { target } => {
                let condition = self.acc_is(Word::NULL);
                self.jump_if(condition, matches!(instruction, JumpIfNull { .. }), target);
            }
            JumpIfHole { target } | JumpIfNotHole { target } => {
                let condition = self.acc_is(Word::HOLE);
                self.jump_if(condition, matches!(instruction, JumpIfHole { .. }), target);
            }
            JumpIfNullish { target } | JumpIfNotNullish { target } => {
                let value = self.boxed(self.acc);
                let condition = self.is_nullish(value);
                self.jump_if(condition, matches!(instruction, JumpIfNullish { .. }), target);
            }
            JumpIfObject { target } => {
                let condition =
                    self.passes(|emitter, failed| _ = emitter.object(emitter.acc, failed));
                self.jump_if(condition, true, target);
            }
            Switch { first, count } => self.switch(first, count),

            CallMethod { callee, receiver, arguments, cache } => {
                self.call(callee, Some(receiver), arguments, cache)
            }
            Call { callee, arguments, cache } => self.call(callee, None, arguments, cache),
            Construct { callee, new_target, arguments, cache } => {
                self.construct(callee, new_target, arguments, cache)
            }
            Return {} => self.return_acc(),
            Suspend { .. } => {
                self.always_slow();
                self.return_acc();
            }
            Throw {} | Rethrow {} | ThrowError { .. } => self.throw(self.incoming_acc()),
            CoerceThis {} => {
                let this = Operand::Tagged(self.load_register(Register::THIS));
                self.effect_with_slow_path(|emitter, slow| _ = emitter.object(this, slow));
                // Nothing jumps past an instruction that comes before the first label.
                self.this_is_object = self.labels.range(..=self.start).next().is_none();
                self.facts.remove(&Register::THIS);
                self.acc_register = None;
            }
            RequireNewTarget {} => {
                let (new_target, throw) =
                    (self.load_register(Register::NEW_TARGET), self.throwing_path());
                self.guard_compare(
                    IntCC::NotEqual,
                    new_target,
                    Word::UNDEFINED.bits() as i64,
                    throw,
                );
            }

            CreateClosure { function } => self.create_closure(function),
            CreateObject { values, site, .. } => self.create_object(values, site),
            CreateArray { values, site } => self.create_array(values, site),
            CreateArrayFromConstant { elements, site } => {
                self.create_constant_array(elements, site)
            }
            GetIterator { record, .. } => self.slow_writing(&[record, record.plus(1)]),

            LoadCellSlot { .. }
            | StoreCellSlot { .. }
            | Delete { .. }
            | Exponentiate { .. }
            | ToString {}
            | Typeof {}
            | In { .. }
            | CallIntrinsic { .. }
            | AppendElement { .. }
            | CreateRegExp { .. }
            | CreateArguments { .. }
            | CreateRest { .. }
            | GetTemplateObject { .. }
            | IteratorStep { .. }
            | ForInNext { .. } => self.always_slow(),
        }
    }

    /// The slow path of an instruction that writes registers.
    fn slow_writing(&mut self, registers: &[Register]) {
        self.always_slow();
        self.facts.retain(|register, _| !registers.contains(register));
    }

    fn context(&mut self, depth: u32) -> Value {
        let innermost = self.load_register(Register::CONTEXT);
        (0..depth).fold(innermost, |context, _| self.load(I64, context, Context::PREVIOUS_OFFSET))
    }

    fn acc_is(&mut self, word: Word) -> Value {
        let value = self.boxed(self.acc);
        self.is_word(value, word)
    }

    fn test(&mut self, predicate: fn(&mut Self, Value) -> Value) {
        let value = self.boxed(self.acc);
        let holds = predicate(self, value);
        self.set_acc(Operand::Boolean(holds));
    }

    fn return_acc(&mut self) {
        let result = self.boxed(self.acc);
        self.builder.ins().return_(&[result]);
        self.is_reachable = false;
    }
}
