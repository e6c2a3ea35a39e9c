//! Simplifying conversions and arithmetic.

use caroni_runtime::optimized::Reason;
use caroni_runtime::{Word, to_int32};
use cranelift_codegen::ir::condcodes::IntCC;

use crate::optimizer::ir::*;

/// The bits of a double's significand.
const EXACT_BITS: u32 = 53;
/// How deep to look into a sum for its terms.
const MAX_DEPTH: u32 = 6;

fn evaluate(operation: IntOp, left: i32, right: i32) -> i32 {
    let unsigned = |apply: fn(u32, u32) -> Option<u32>| apply(left as u32, right as u32);
    match operation {
        IntOp::Add => left.wrapping_add(right),
        IntOp::Subtract => left.wrapping_sub(right),
        IntOp::Multiply => left.wrapping_mul(right),
        IntOp::Divide if right == 0 => 0,
        IntOp::Divide => left.wrapping_div(right),
        IntOp::DivideUnsigned => unsigned(u32::checked_div).unwrap_or(0) as i32,
        IntOp::Remainder => left.checked_rem(right).unwrap_or(0),
        IntOp::RemainderUnsigned => unsigned(u32::checked_rem).unwrap_or(0) as i32,
        IntOp::And => left & right,
        IntOp::Or => left | right,
        IntOp::Xor => left ^ right,
        IntOp::ShiftLeft => left.wrapping_shl(right as u32),
        IntOp::ShiftRight => left.wrapping_shr(right as u32),
        IntOp::ShiftRightUnsigned => (left as u32).wrapping_shr(right as u32) as i32,
        IntOp::Min => left.min(right),
        IntOp::Max => left.max(right),
        IntOp::LeadingZeros => left.leading_zeros() as i32,
    }
}

fn to_number(word: Word) -> f64 {
    word.as_number().unwrap_or(match word {
        Word::TRUE => 1.0,
        Word::FALSE | Word::NULL => 0.0,
        _ => f64::NAN,
    })
}

impl Graph {
    pub(super) fn fold_number(
        &mut self,
        at: Position,
        op: Op,
        inputs: &[NodeId],
    ) -> Option<NodeId> {
        let (first, unboxed) = (inputs[0], self.unboxed(inputs[0]));
        let (source, repr) = (self.source(first), self[unboxed].repr);
        let is_smi = repr == Repr::Tagged && self[first].ty.is(Type::SMI);
        Some(match (op, source) {
            (Op::UnboxInt32 | Op::Truncate, Op::Immediate(word)) => {
                self.int32(to_int32(to_number(word)))
            }
            (Op::UnboxFloat64, Op::Immediate(word)) => self.float64(to_number(word)),
            (Op::UnboxInt32 | Op::Truncate, Op::Box) => self.convert(at, unboxed, Repr::Int32),
            (Op::UnboxFloat64, Op::Box) => self.convert(at, unboxed, Repr::Float64),
            (Op::Truncate | Op::Exact { .. }, _) if is_smi => self.convert(at, first, Repr::Int32),
            (Op::UnboxFloat64, _) if is_smi => {
                let integer = self.convert(at, first, Repr::Int32);
                self.convert(at, integer, Repr::Float64)
            }
            (Op::Truncate, _) if repr == Repr::Float64 => return self.fold_truncation(at, first),
            (Op::Exact { .. }, Op::Box) if repr == Repr::Int32 => unboxed,
            (Op::Exact { .. }, Op::Box) if repr == Repr::Float64 => self.add(at, op, &[unboxed]),
            (Op::Exact { .. }, Op::UintToFloat) => {
                let inputs = [self.input(first, 0), self.int32(0)];
                let is_small = Condition::Int(IntCC::SignedGreaterThanOrEqual);
                self.add(at, Op::Check(is_small, true, Reason::Overflow), &inputs)
            }
            (Op::Exact { .. }, _) => return self.integer_behind(first, false),
            (Op::IntToFloat, Op::Int32(integer)) => self.float64(integer.into()),
            (Op::UintToFloat, Op::Int32(integer)) => self.float64((integer as u32).into()),
            (Op::BooleanToInt, Op::Boolean(truth)) => self.int32(truth.into()),
            (Op::Int(_) | Op::Checked(_), _) => return self.fold_integers(op, inputs),
            (Op::Float(FloatOp::Floor | FloatOp::Ceil | FloatOp::Round | FloatOp::Trunc), _) => {
                return self.integer_bits(first, 0).map(|_| first);
            }
            (Op::Float(operation), Op::Float64(left)) => {
                let Op::Float64(right) = self.source(*inputs.get(1)?) else { return None };
                let [left, right] = [left, right].map(f64::from_bits);
                self.float64(match operation {
                    FloatOp::Add => left + right,
                    FloatOp::Subtract => left - right,
                    FloatOp::Multiply => left * right,
                    FloatOp::Divide => left / right,
                    _ => return None,
                })
            }
            _ => return None,
        })
    }

    /// An integer's low 32 bits, by arithmetic that wraps where it would have deoptimized. So the sum
    /// in `(a + b) | 0` has no check, unless something else needs its whole value.
    pub(crate) fn low_bits(&mut self, at: Position, integer: NodeId) -> NodeId {
        self.low_bits_within(at, integer, MAX_DEPTH)
    }

    fn low_bits_within(&mut self, at: Position, integer: NodeId, depth: u32) -> NodeId {
        let mut inputs = self[integer].inputs.clone();
        let operation = match self[integer].op {
            Op::Checked(CheckedOp::Add) => IntOp::Add,
            Op::Checked(CheckedOp::Subtract) => IntOp::Subtract,
            // Not as a term: it may be NaN, which makes the whole sum NaN. A quotient always keeps its
            // check, since a rounding of it may have been folded away on the strength of that.
            Op::Checked(CheckedOp::Remainder) if depth == MAX_DEPTH => IntOp::Remainder,
            _ => return integer,
        };
        if matches!(operation, IntOp::Add | IntOp::Subtract) && depth > 0 {
            inputs.iter_mut().for_each(|term| *term = self.low_bits_within(at, *term, depth - 1));
        }
        self.add(at, Op::Int(operation), &inputs)
    }

    fn fold_integers(&mut self, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        use IntOp::{Add, Multiply, Or, ShiftLeft, ShiftRight, ShiftRightUnsigned, Subtract, Xor};
        let Op::Int32(right) = self.source(*inputs.last()?) else { return None };
        let result = match (op, self.source(inputs[0]), right) {
            (Op::Int(operation), Op::Int32(left), _) => evaluate(operation, left, right),
            (Op::Checked(CheckedOp::Add), Op::Int32(left), _) => left.checked_add(right)?,
            (Op::Checked(CheckedOp::Subtract), Op::Int32(left), _) => left.checked_sub(right)?,
            (Op::Checked(CheckedOp::Multiply), Op::Int32(left), _) => {
                left.checked_mul(right).filter(|&product| product != 0 || left | right >= 0)?
            }
            (
                Op::Int(Add | Subtract | Or | Xor | ShiftLeft | ShiftRight | ShiftRightUnsigned),
                _,
                0,
            )
            | (Op::Checked(CheckedOp::Add | CheckedOp::Subtract), _, 0)
            | (Op::Int(Multiply) | Op::Checked(CheckedOp::Multiply), _, 1) => {
                return Some(inputs[0]);
            }
            _ => return None,
        };
        Some(self.int32(result))
    }

    /// If a double is an integer that was computed without rounding, a bound on its bits.
    fn integer_bits(&self, float: NodeId, depth: u32) -> Option<u32> {
        let of_input = |index| self.integer_bits(self.input(float, index), depth + 1);
        let bits = match self.source(float) {
            _ if depth > MAX_DEPTH => return None,
            Op::IntToFloat | Op::UintToFloat => 32,
            Op::Float64(bits) => {
                let number = f64::from_bits(bits);
                (number.fract() == 0.0)
                    .then(|| u64::BITS - (number.abs() as u64).leading_zeros())?
            }
            Op::Float(FloatOp::Add | FloatOp::Subtract) => of_input(0)?.max(of_input(1)?) + 1,
            Op::Float(FloatOp::Multiply) => of_input(0)? + of_input(1)?,
            _ => return None,
        };
        (bits <= EXACT_BITS).then_some(bits)
    }

    fn fold_truncation(&mut self, at: Position, float: NodeId) -> Option<NodeId> {
        let inputs = self[self.root(float)].inputs.clone();
        let operation = match self.source(float) {
            Op::Float64(bits) => return Some(self.int32(to_int32(f64::from_bits(bits)))),
            Op::IntToFloat | Op::UintToFloat => return Some(inputs[0]),
            Op::UnboxFloat64 | Op::Float(FloatOp::Trunc) => {
                return Some(self.add(at, Op::Truncate, &inputs));
            }
            Op::Float(FloatOp::Divide) => {
                return self.divide_integers(at, &inputs, [IntOp::Divide, IntOp::DivideUnsigned]);
            }
            Op::Float(FloatOp::Remainder) => {
                let operations = [IntOp::Remainder, IntOp::RemainderUnsigned];
                return self.divide_integers(at, &inputs, operations);
            }
            Op::Float(FloatOp::Add) => IntOp::Add,
            Op::Float(FloatOp::Subtract) => IntOp::Subtract,
            Op::Float(FloatOp::Multiply) => IntOp::Multiply,
            _ => return None,
        };
        self.integer_bits(float, 0)?;
        let terms: Inputs = inputs.iter().map(|&it| self.add(at, Op::Truncate, &[it])).collect();
        Some(self.add(at, Op::Int(operation), &terms))
    }

    fn divide_integers(
        &mut self,
        at: Position,
        floats: &[NodeId],
        signed_and_unsigned: [IntOp; 2],
    ) -> Option<NodeId> {
        signed_and_unsigned.into_iter().zip([false, true]).find_map(|(operation, is_unsigned)| {
            let integers = floats.iter().map(|&float| self.integer_behind(float, is_unsigned));
            let integers: Inputs = integers.collect::<Option<_>>()?;
            Some(self.add(at, Op::Int(operation), &integers))
        })
    }
}
