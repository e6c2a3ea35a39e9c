//! Unary and binary operators.

use caroni_syntax::Name;
use caroni_syntax::ast::{
    BinaryOperator as Op, Expr, ExpressionKind as Kind, Operation, UnaryOperator,
};

use super::Generator;
use super::assembler::Is;
use super::emit::Value;
use super::folding::constant_smi;
use super::frame::GlobalAccess;
use crate::Instruction::{self, *};
use crate::{Hint, Register, TypeName};

const NO_HINT: Hint = Hint(0);

/// What remains to be done to the accumulator to get an operator's result. A condition does it in
/// its jump.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// [`Is::Truthy`] if the accumulator needs no test.
    pub test: Is,
    pub negated: bool,
}

impl Outcome {
    const AS_IT_IS: Self = Self { test: Is::Truthy, negated: false };

    fn of(operator: Op, test: Is) -> Self {
        Self { test, negated: matches!(operator, Op::NotEqual | Op::StrictNotEqual) }
    }
}

impl<'a> Generator<'a> {
    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: Expr<'a>, position: u32) {
        let instruction = match (operator, operand.kind) {
            (UnaryOperator::Delete, _) => return self.delete(operand, position),
            (UnaryOperator::Void, _) => {
                self.effect(operand);
                return self.emit(LoadUndefined {});
            }
            (UnaryOperator::Typeof, _) => {
                self.typeof_operand(operand);
                return self.emit(Typeof {});
            }
            (UnaryOperator::Not, Kind::Number(value)) => {
                return self.load_value(Value::Boolean(value == 0.0));
            }
            (UnaryOperator::Not, _) => Not {},
            (UnaryOperator::Plus, _) => ToNumber { hint: NO_HINT },
            (UnaryOperator::Minus, _) => Negate { hint: NO_HINT },
            (UnaryOperator::BitNot, _) => BitNot { hint: NO_HINT },
        };
        self.value(operand);
        self.at(position);
        self.emit(instruction);
    }

    fn typeof_operand(&mut self, operand: Expr<'a>) {
        let Kind::Identifier(name) = operand.kind else { return self.value(operand) };
        self.scoped(|g| {
            let reference = g.variable_reference(name, operand.span.start);
            g.load_variable(reference, GlobalAccess::LoadForTypeof);
        });
    }

    pub(super) fn binary(&mut self, first: Expr<'a>, operations: &'a [Operation<'a>]) -> Outcome {
        let mut outcome = self.first_operation(first, operations[0]);
        for &operation in &operations[1..] {
            self.materialize(outcome);
            outcome = self.operate(Value::Accumulator, operation);
        }
        outcome
    }

    pub(super) fn materialize(&mut self, outcome: Outcome) {
        match outcome.test {
            Is::Undefined => self.emit(TestUndefined {}),
            Is::Null => self.emit(TestNull {}),
            Is::Nullish => self.emit(TestNullish {}),
            Is::Truthy | Is::Hole => {}
        }
        if outcome.negated {
            self.emit(Not {});
        }
    }

    /// Here both operands are still expressions, so a literal on the left can change sides.
    fn first_operation(&mut self, left: Expr<'a>, operation: Operation<'a>) -> Outcome {
        let Operation { operator, operand: right, .. } = operation;
        let is_equality =
            matches!(operator, Op::Equal | Op::NotEqual | Op::StrictEqual | Op::StrictNotEqual);
        let changes_sides = match operator {
            Op::Multiply | Op::BitAnd | Op::BitOr => constant_smi(left).is_some(),
            _ => {
                is_equality
                    && (matches!(left.kind, Kind::Null | Kind::String(_) | Kind::Number(_))
                        || self.is_undefined(left))
            }
        };
        let (left, right) = if changes_sides { (right, left) } else { (left, right) };

        if is_equality
            && let (Kind::Unary { operator: UnaryOperator::Typeof, operand }, Kind::String(text)) =
                (left.kind, right.kind)
            && let Some(name) = self.type_name(text)
        {
            self.typeof_operand(operand);
            self.emit(TestTypeof { name });
            return Outcome::of(operator, Is::Truthy);
        }
        let left = self.value_anywhere(left, right.span.end);
        self.operate(left, Operation { operand: right, ..operation })
    }

    fn type_name(&self, text: Name) -> Option<TypeName> {
        const NAMES: [&str; 8] =
            ["undefined", "object", "boolean", "number", "string", "symbol", "bigint", "function"];
        let text = self.names.text(text);
        NAMES
            .iter()
            .position(|name| name.encode_utf16().eq(text.iter().copied()))
            .map(|index| TypeName::ALL[index])
    }

    /// Applies an operation to a left operand that has been evaluated.
    pub(super) fn operate(&mut self, left: Value, operation: Operation<'a>) -> Outcome {
        let Operation { operator, position, operand: right } = operation;
        let is_null = matches!(right.kind, Kind::Null);
        let test = match operator {
            Op::Equal | Op::NotEqual if is_null || self.is_undefined(right) => Some(Is::Nullish),
            Op::StrictEqual | Op::StrictNotEqual if is_null => Some(Is::Null),
            Op::StrictEqual | Op::StrictNotEqual if self.is_undefined(right) => Some(Is::Undefined),
            _ => None,
        };
        if let Some(test) = test {
            self.load_value(left);
            return Outcome::of(operator, test);
        }
        if let Some(instruction) = constant_smi(right).and_then(|rhs| with_immediate(operator, rhs))
        {
            self.load_value(left);
            self.at(position);
            self.emit(instruction);
            return Outcome::AS_IT_IS;
        }
        self.scoped(|g| {
            let lhs = g.hold(left);
            g.value(right);
            g.at(position);
            let instruction = g.with_register(operator, lhs);
            g.emit(instruction);
        });
        Outcome::of(operator, Is::Truthy)
    }

    fn with_register(&mut self, operator: Op, lhs: Register) -> Instruction {
        let hint = NO_HINT;
        match operator {
            Op::Add => Add { hint, lhs },
            Op::Subtract => Subtract { hint, lhs },
            Op::Multiply => Multiply { hint, lhs },
            Op::Divide => Divide { hint, lhs },
            Op::Remainder => Remainder { hint, lhs },
            Op::Exponentiate => Exponentiate { hint, lhs },
            Op::BitAnd => BitAnd { hint, lhs },
            Op::BitOr => BitOr { hint, lhs },
            Op::BitXor => BitXor { hint, lhs },
            Op::ShiftLeft => ShiftLeft { hint, lhs },
            Op::ShiftRight => ShiftRight { hint, lhs },
            Op::ShiftRightUnsigned => ShiftRightUnsigned { hint, lhs },
            Op::Equal | Op::NotEqual => Equal { hint, lhs },
            Op::StrictEqual | Op::StrictNotEqual => StrictEqual { hint, lhs },
            Op::Less => Less { hint, lhs },
            Op::LessOrEqual => LessOrEqual { hint, lhs },
            Op::Greater => Greater { hint, lhs },
            Op::GreaterOrEqual => GreaterOrEqual { hint, lhs },
            Op::InstanceOf => InstanceOf { lhs, cache: self.frame.cache() },
            Op::In => In { key: lhs },
        }
    }
}

fn with_immediate(operator: Op, rhs: i32) -> Option<Instruction> {
    let hint = NO_HINT;
    Some(match operator {
        Op::Add => AddSmi { hint, rhs },
        Op::Subtract => SubtractSmi { hint, rhs },
        Op::Multiply => MultiplySmi { hint, rhs },
        Op::BitAnd => BitAndSmi { hint, rhs },
        Op::BitOr => BitOrSmi { hint, rhs },
        Op::ShiftLeft => ShiftLeftSmi { hint, rhs },
        Op::ShiftRight => ShiftRightSmi { hint, rhs },
        Op::ShiftRightUnsigned => ShiftRightUnsignedSmi { hint, rhs },
        _ => return None,
    })
}
