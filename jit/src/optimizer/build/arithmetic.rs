//! Arithmetic and conversions, on the types that an instruction's hint has met.

use caroni_bytecode::Hint;
use caroni_runtime::optimized::abi;

use super::{Builder, Built};
use crate::optimizer::ir::*;

/// After this many failures an instruction takes any number, and after twice as many anything.
const MAX_MISJUDGEMENTS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Add,
    /// An addition that never concatenates.
    Increment,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    Bitwise(IntOp),
}

impl Operator {
    pub(super) const UNSIGNED_SHIFT: Self = Self::Bitwise(IntOp::ShiftRightUnsigned);
}

impl Builder<'_, '_> {
    /// The type that the operands of an instruction are expected to have.
    pub(super) fn expected_type(&self, hint: Hint, operands: &[NodeId]) -> Type {
        let known: Type = operands.iter().map(|&operand| self.graph[operand].ty).collect();
        let misjudgements = self.misjudgements();
        let sorts = [
            (hint.has(Hint::DOUBLE_OPERAND) || misjudgements >= MAX_MISJUDGEMENTS, Type::DOUBLE),
            (hint.has(Hint::STRING), Type::STRING),
            (hint.has(Hint::OTHER), Type::ODDBALL),
            (hint.has(Hint::HEAP) || misjudgements >= 2 * MAX_MISJUDGEMENTS, Type::VALUE),
        ];
        let met = sorts.into_iter().filter_map(|(is_met, ty)| is_met.then_some(ty));
        let expected = met.collect::<Type>() | Type::SMI;
        // What the graph knows of an operand overrules a hint that other callers have shaped.
        let surprises = operands.iter().map(|&operand| self.graph[operand].ty);
        let surprises: Type = surprises.filter(|ty| !ty.intersects(expected)).collect();
        (expected | surprises) & known
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        hint: Hint,
        operands: [NodeId; 2],
    ) -> Built<NodeId> {
        let expected = self.expected_type(hint, &operands);
        let is_fractional = hint.has(Hint::DOUBLE) || self.misjudgements() >= MAX_MISJUDGEMENTS;
        if operator == Operator::Add && expected.contains(Type::STRING) {
            return self.concatenate(hint, expected, operands);
        }
        if expected.intersects(Type::HEAP_VALUE) {
            return self.generic();
        }
        let checked = match operator {
            Operator::Bitwise(operation) => {
                return self.bitwise(operation, expected, is_fractional, operands);
            }
            _ if is_fractional || !expected.is(Type::SMI) => None,
            Operator::Add | Operator::Increment => Some(CheckedOp::Add),
            Operator::Subtract => Some(CheckedOp::Subtract),
            Operator::Multiply => Some(CheckedOp::Multiply),
            Operator::Divide => Some(CheckedOp::Divide),
            Operator::Remainder => Some(CheckedOp::Remainder),
            Operator::Exponentiate => None,
        };
        if let Some(operation) = checked {
            let integers = [self.smi(operands[0])?, self.smi(operands[1])?];
            return Ok(self.add(Op::Checked(operation), &integers));
        }
        let floats = self.floats(operands, expected)?;
        let operation = match operator {
            Operator::Subtract => FloatOp::Subtract,
            Operator::Multiply => FloatOp::Multiply,
            Operator::Divide => FloatOp::Divide,
            Operator::Remainder => FloatOp::Remainder,
            Operator::Exponentiate => FloatOp::Binary(abi::exponentiate as *const () as usize),
            _ => FloatOp::Add,
        };
        let result = self.add(Op::Float(operation), &floats);
        if (hint.has(Hint::SMI) || !is_fractional) && !self.graph[result].op.is_constant() {
            self.graph[result].ty = Type::NUMBER;
        }
        Ok(result)
    }

    /// The operands as doubles. One that is a double already is not asked to be an integer.
    pub(super) fn floats(&mut self, operands: [NodeId; 2], expected: Type) -> Built<[NodeId; 2]> {
        let mut convert = |operand| {
            let is_float = self.graph[self.graph.unboxed(operand)].repr == Repr::Float64;
            let is_narrow = expected.is(Type::SMI) && !is_float;
            self.float(operand, if is_narrow { Type::SMI } else { expected | Type::NUMBER })
        };
        Ok([convert(operands[0])?, convert(operands[1])?])
    }

    fn bitwise(
        &mut self,
        operation: IntOp,
        expected: Type,
        is_fractional: bool,
        [left, right]: [NodeId; 2],
    ) -> Built<NodeId> {
        let ty = if expected.is(Type::SMI) { Type::SMI } else { expected | Type::NUMBER };
        let integers = [self.truncated(left, ty)?, self.truncated(right, ty)?];
        let result = self.add(Op::Int(operation), &integers);
        let always_fits = matches!(self.graph[integers[1]].op, Op::Int32(by) if by & 31 != 0);
        if operation != IntOp::ShiftRightUnsigned || always_fits {
            return Ok(result);
        }
        // `>>> 0` is written to get an unsigned integer, which costs nothing where it is truncated,
        // compared or divided.
        let unsigned = self.add(Op::UintToFloat, &[result]);
        if is_fractional || self.graph[integers[1]].op.is_constant() {
            return Ok(unsigned);
        }
        Ok(self.add(Op::Exact { accepts_minus_zero: false }, &[unsigned]))
    }

    fn concatenate(&mut self, hint: Hint, expected: Type, operands: [NodeId; 2]) -> Built<NodeId> {
        let (texts, has_string) = (
            Type::STRING | Type::NUMBER,
            operands.iter().any(|&it| self.has_type(it, Type::STRING)),
        );
        let may_add_numbers = hint.has(Hint::SMI) || hint.has(Hint::DOUBLE);
        if !expected.is(texts) || self.misjudgements() > 0 || may_add_numbers && !has_string {
            return self.generic();
        }
        let checked =
            [self.require_type(operands[0], texts)?, self.require_type(operands[1], texts)?];
        Ok(self.add(Op::Helper(Helper::Concatenate), &checked))
    }

    pub(super) fn convert_to_number(&mut self, hint: Hint) -> Built<NodeId> {
        let value = self.acc();
        match self.expected_type(hint, &[value]) {
            _ if self.has_type(value, Type::NUMBER) => Ok(value),
            Type::SMI => self.smi(value),
            ty if ty.is(Type::NUMBER) => self.require_type(value, Type::NUMBER),
            ty if ty.is(Type::NUMBER | Type::ODDBALL) => self.float(value, ty | Type::NUMBER),
            _ => self.or_else(|builder| builder.require_type(value, Type::NUMBER), Self::generic),
        }
    }

    pub(super) fn convert_to_string(&mut self) -> Built<NodeId> {
        let (value, is_string) = (self.acc(), Condition::Type(Type::STRING));
        let convert = |builder: &mut Self| {
            if builder.has_type(value, Type::NUMBER | Type::STRING) {
                return builder.harmless_generic(Type::STRING);
            }
            builder.generic().inspect(|&string| builder.graph[string].ty = Type::STRING)
        };
        self.choose(is_string, &[value], |_, string| Ok(string), convert)
    }
}
