//! Arithmetic, on the types that an instruction's hint has met.

use caroni_bytecode::{Hint, Register};
use caroni_runtime::Word;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

/// Where an operand comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    Accumulator,
    Register(Register),
    Constant(i32),
}

/// An operand, and the register that can be told what a check finds out about it.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub(super) operand: Operand,
    register: Option<Register>,
}

pub(super) fn has_met_only_numbers(hint: Hint) -> bool {
    !hint.has(Hint::STRING) && !hint.has(Hint::OTHER)
}

impl Emitter<'_, '_> {
    /// Reads two operands. Only checks that bail out may teach their registers anything, because a
    /// slow path comes back with what failed them.
    pub(super) fn inputs(&mut self, sources: [Source; 2], checks_bail_out: bool) -> [Input; 2] {
        sources.map(|source| {
            let (operand, register) = match source {
                Source::Accumulator => (self.acc, self.acc_register),
                Source::Register(register) => (self.get(register), Some(register)),
                Source::Constant(value) => (Operand::Constant(Word::smi(value)), None),
            };
            Input {
                operand,
                register: register
                    .filter(|_| checks_bail_out && matches!(operand, Operand::Tagged(_))),
            }
        })
    }

    pub(super) fn smi_input(&mut self, input: Input, exit: Block) -> Value {
        let value = self.smi(input.operand, exit);
        input.register.inspect(|&register| self.learn(register, Operand::Integer(value)));
        value
    }

    pub(super) fn binary(&mut self, operator: Operator, hint: Hint, lhs: Source, rhs: Source) {
        if has_met_only_numbers(hint) {
            let (exit, inputs) = (self.bailout(), self.inputs([lhs, rhs], true));
            let result = self.arithmetic(operator, hint, inputs, exit);
            self.set_acc(result);
        } else if hint.has(Hint::SMI) || hint.has(Hint::DOUBLE) {
            let inputs = self.inputs([lhs, rhs], false);
            self.with_slow_path(|emitter, slow| {
                let result = emitter.arithmetic(operator, hint, inputs, slow);
                emitter.boxed(result)
            });
        } else {
            self.always_slow();
        }
    }

    fn arithmetic(
        &mut self,
        operator: Operator,
        hint: Hint,
        inputs: [Input; 2],
        exit: Block,
    ) -> Operand {
        use Operator::*;
        let has_doubles =
            hint.has(Hint::DOUBLE) || inputs.iter().any(|input| input.operand.is_float());
        if !matches!(operator, Add | Subtract | Multiply | Divide) {
            let [lhs, rhs] = inputs.map(|input| {
                if has_doubles {
                    self.truncated(input.operand, exit)
                } else {
                    self.smi_input(input, exit)
                }
            });
            return self.bitwise(operator, lhs, rhs, hint, exit);
        }
        if !has_doubles && operator != Divide {
            let [lhs, rhs] = inputs.map(|input| self.smi_input(input, exit));
            let is_positive = inputs
                .iter()
                .any(|input| input.operand.as_smi().is_some_and(|constant| constant > 0));
            return Operand::Integer(self.integer_arithmetic(
                operator,
                lhs,
                rhs,
                is_positive,
                exit,
            ));
        }
        let [lhs, rhs] = inputs.map(|input| self.float(input.operand, exit));
        let value = match operator {
            Add => self.builder.ins().fadd(lhs, rhs),
            Subtract => self.builder.ins().fsub(lhs, rhs),
            Multiply => self.builder.ins().fmul(lhs, rhs),
            _ => self.builder.ins().fdiv(lhs, rhs),
        };
        Operand::Float { value, is_often_integer: hint.has(Hint::SMI) || !hint.has(Hint::DOUBLE) }
    }

    /// A product of zero is -0 if a factor is negative, which a positive constant rules out.
    fn integer_arithmetic(
        &mut self,
        operator: Operator,
        lhs: Value,
        rhs: Value,
        has_positive_factor: bool,
        exit: Block,
    ) -> Value {
        let (result, overflowed) = match operator {
            Operator::Add => self.builder.ins().sadd_overflow(lhs, rhs),
            Operator::Subtract => self.builder.ins().ssub_overflow(lhs, rhs),
            _ => self.builder.ins().smul_overflow(lhs, rhs),
        };
        self.exit_if(overflowed, exit);
        if operator == Operator::Multiply && !has_positive_factor {
            let (zero, next) = (self.cold_block(), self.block());
            self.builder.ins().brif(result, next, &[], zero, &[]);
            self.defer(zero, move |emitter| {
                let signs = emitter.builder.ins().bor(lhs, rhs);
                let is_negative = emitter.compare(IntCC::SignedLessThan, signs, 0);
                emitter.exit_if(is_negative, exit);
                emitter.builder.ins().jump(next, &[]);
            });
            self.builder.switch_to_block(next);
        }
        result
    }

    fn bitwise(
        &mut self,
        operator: Operator,
        lhs: Value,
        rhs: Value,
        hint: Hint,
        exit: Block,
    ) -> Operand {
        let result = match operator {
            Operator::And => self.builder.ins().band(lhs, rhs),
            Operator::Or => self.builder.ins().bor(lhs, rhs),
            Operator::Xor => self.builder.ins().bxor(lhs, rhs),
            Operator::ShiftLeft => self.builder.ins().ishl(lhs, rhs),
            Operator::ShiftRight => self.builder.ins().sshr(lhs, rhs),
            _ => self.builder.ins().ushr(lhs, rhs),
        };
        if operator == Operator::ShiftRightUnsigned {
            if hint.has(Hint::DOUBLE) {
                let wide = self.widen(result);
                return Operand::Float {
                    value: self.builder.ins().fcvt_from_sint(F64, wide),
                    is_often_integer: true,
                };
            }
            self.guard_compare(IntCC::SignedGreaterThanOrEqual, result, 0, exit);
        }
        Operand::Integer(result)
    }

    /// Only the remainder of positive integers is inlined.
    pub(super) fn remainder(&mut self, hint: Hint, lhs: Register) {
        let inputs = self.inputs([Source::Register(lhs), Source::Accumulator], false);
        let fast = |emitter: &mut Self, exit| {
            let [lhs, rhs] = inputs.map(|input| emitter.smi(input.operand, exit));
            emitter.guard_compare(IntCC::SignedGreaterThanOrEqual, lhs, 0, exit);
            emitter.guard_compare(IntCC::SignedGreaterThan, rhs, 0, exit);
            Operand::Integer(emitter.builder.ins().urem(lhs, rhs))
        };
        if hint == Hint::SMI {
            let exit = self.bailout();
            let result = fast(self, exit);
            return self.set_acc(result);
        }
        self.with_slow_path(|emitter, slow| {
            let result = fast(emitter, slow);
            emitter.boxed(result)
        });
    }

    /// A conversion that leaves numbers as they are.
    pub(super) fn keep_number(&mut self, hint: Hint) {
        if self.acc.is_integer() || self.acc.is_float() {
            return;
        }
        if has_met_only_numbers(hint) && !hint.has(Hint::DOUBLE) {
            let (exit, [input, _]) =
                (self.bailout(), self.inputs([Source::Accumulator, Source::Constant(0)], true));
            self.acc = Operand::Integer(self.smi_input(input, exit));
            return;
        }
        self.with_slow_path(|emitter, slow| {
            let value = emitter.boxed(emitter.acc);
            let is_number = emitter.is_number(value);
            emitter.guard(is_number, slow);
            value
        });
    }
}
