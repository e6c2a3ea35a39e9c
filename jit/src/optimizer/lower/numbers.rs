//! Conversions and arithmetic.

use caroni_runtime::Word;
use caroni_runtime::optimized::{Reason, abi};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

impl Lowering<'_, '_> {
    pub(super) fn compute(&mut self) -> Value {
        let inputs = self.operands();
        let (first, left, right) = (inputs[0], inputs[0].value, inputs[inputs.len() - 1].value);
        match self.current().op {
            Op::UnboxInt32 => self.ins().ireduce(I32, left),
            Op::UnboxFloat64 => self.unbox_float(first),
            Op::Truncate => self.integer_by(first, |lowering, operand| {
                let float = lowering.unbox_float(operand);
                lowering.truncate(float)
            }),
            Op::Exact { accepts_minus_zero } => {
                let exit = self.exit(Reason::NotInteger);
                self.integer_by(first, |lowering, operand| {
                    let number = lowering.guard_type(operand, Type::NUMBER, exit);
                    let float = lowering.unbox_float(number);
                    lowering.exact(float, accepts_minus_zero, exit)
                })
            }
            Op::IntToFloat => self.ins().fcvt_from_sint(F64, left),
            Op::UintToFloat => {
                let wide = self.widen(left);
                self.ins().fcvt_from_sint(F64, wide)
            }
            Op::BooleanToInt => self.ins().uextend(I32, left),
            Op::Int(operation) => self.wrapping(operation, left, right),
            Op::Checked(operation) => self.checked_arithmetic(operation, left, right),
            Op::Float(operation) => self.float_arithmetic(operation, left, right),
            other => unreachable!("{other:?} is in no block"),
        }
    }

    /// ToNumber of a double, or of a boxed number or oddball.
    fn unbox_float(&mut self, operand @ Operand { value, ty, repr }: Operand) -> Value {
        if repr == Repr::Float64 {
            return value;
        }
        let (join, mut rest, was_cold) = (self.join_block(F64), operand, self.is_cold);
        for part in
            [Type::DOUBLE, Type::SMI, Type::UNDEFINED].into_iter().filter(|&part| ty.contains(part))
        {
            let other = self.cold_block();
            self.guard_type(rest, part, other);
            let float = match part {
                Type::DOUBLE => self.double_in(value),
                Type::SMI => {
                    let integer = self.ins().ireduce(I32, value);
                    self.ins().fcvt_from_sint(F64, integer)
                }
                _ => self.ins().f64const(f64::NAN),
            };
            self.jump_with(join, float);
            self.builder.switch_to_block(other);
            rest.ty -= part;
            self.is_cold = true;
        }
        let is_true = self.is_word(value, Word::TRUE);
        let integer = self.ins().uextend(I32, is_true);
        let float = self.ins().fcvt_from_sint(F64, integer);
        self.jump_with(join, float);
        self.is_cold = was_cold;
        self.enter_join(join)
    }

    /// The integer in a Smi, or else what `convert` makes of the operand.
    fn integer_by(
        &mut self,
        operand: Operand,
        convert: impl FnOnce(&mut Self, Operand) -> Value,
    ) -> Value {
        if operand.repr == Repr::Float64 {
            return convert(self, Operand { ty: Type::NUMBER, ..operand });
        }
        let of_smi = |lowering: &mut Self, other| {
            lowering.guard_type(operand, Type::SMI, other);
            lowering.ins().ireduce(I32, operand.value)
        };
        self.either(of_smi, |lowering| {
            convert(lowering, Operand { ty: operand.ty - Type::SMI, ..operand })
        })
    }

    fn truncate(&mut self, float: Value) -> Value {
        let within_64_bits = |lowering: &mut Self, rare| {
            let wide = lowering.ins().fcvt_to_sint_sat(I64, float);
            // The two saturated results are neighbours, if they wrap.
            let past_most = lowering.add(wide, i64::MAX.wrapping_neg());
            lowering.guard_compare(IntCC::UnsignedGreaterThan, past_most, 1, rare);
            wide
        };
        let wide =
            self.either(within_64_bits, |lowering| lowering.call_helper(abi::truncate, &[float]));
        self.ins().ireduce(I32, wide)
    }

    fn exact(&mut self, float: Value, accepts_minus_zero: bool, exit: Block) -> Value {
        let integer = self.low_integer_bits(float);
        let back = self.ins().fcvt_from_sint(F64, integer);
        let is_exact = if accepts_minus_zero {
            self.ins().fcmp(FloatCC::Equal, back, float)
        } else {
            let [back, float] =
                [back, float].map(|it| self.ins().bitcast(I64, MemFlagsData::new(), it));
            self.ins().icmp(IntCC::Equal, back, float)
        };
        self.guard(is_exact, exit);
        integer
    }

    fn wrapping(&mut self, operation: IntOp, left: Value, right: Value) -> Value {
        match operation {
            IntOp::Add => self.ins().iadd(left, right),
            IntOp::Subtract => self.ins().isub(left, right),
            IntOp::Multiply => self.ins().imul(left, right),
            IntOp::And => self.ins().band(left, right),
            IntOp::Or => self.ins().bor(left, right),
            IntOp::Xor => self.ins().bxor(left, right),
            IntOp::ShiftLeft => self.ins().ishl(left, right),
            IntOp::ShiftRight => self.ins().sshr(left, right),
            IntOp::ShiftRightUnsigned => self.ins().ushr(left, right),
            IntOp::Min => self.ins().smin(left, right),
            IntOp::Max => self.ins().smax(left, right),
            IntOp::LeadingZeros => self.ins().clz(left),
            _ if self.constant_input(1).is_some_and(|divisor| divisor > 0) => {
                self.divide(operation, left, right)
            }
            _ => self.divide_by_any(operation, left, right),
        }
    }

    /// A machine division traps on 0, and a signed one can on -1.
    fn divide_by_any(&mut self, operation: IntOp, left: Value, right: Value) -> Value {
        let is_signed = matches!(operation, IntOp::Divide | IntOp::Remainder);
        let usual = |lowering: &mut Self, rare| {
            let shifted = lowering.add(right, is_signed.into());
            lowering.guard_compare(IntCC::UnsignedGreaterThan, shifted, is_signed.into(), rare);
            lowering.divide(operation, left, right)
        };
        self.either(usual, |it| {
            if operation == IntOp::Divide { it.ins().imul(left, right) } else { it.integer(I32, 0) }
        })
    }

    /// The divisor is one on which the machine does not trap.
    fn divide(&mut self, operation: IntOp, left: Value, right: Value) -> Value {
        let Some(divisor @ 2..) = self.constant_input(1) else {
            return match operation {
                IntOp::Divide => self.ins().sdiv(left, right),
                IntOp::DivideUnsigned => self.ins().udiv(left, right),
                IntOp::Remainder => self.ins().srem(left, right),
                _ => self.ins().urem(left, right),
            };
        };
        let is_signed = matches!(operation, IntOp::Divide | IntOp::Remainder);
        let sign = is_signed.then(|| {
            let distance = self.integer(I32, 31);
            self.ins().sshr(left, distance)
        });
        let negate_if_signed = |lowering: &mut Self, value| {
            sign.map_or(value, |sign| {
                let flipped = lowering.ins().bxor(value, sign);
                lowering.ins().isub(flipped, sign)
            })
        };
        let magnitude = negate_if_signed(self, left);
        let quotient = self.divide_by_constant(magnitude, divisor as u32);
        let quotient = negate_if_signed(self, quotient);
        if matches!(operation, IntOp::Divide | IntOp::DivideUnsigned) {
            return quotient;
        }
        let whole = self.ins().imul(quotient, right);
        self.ins().isub(left, whole)
    }

    /// Unsigned. The reciprocal, rounded up to 64 bits, is exact for any dividend of 32.
    fn divide_by_constant(&mut self, dividend: Value, divisor: u32) -> Value {
        if divisor.is_power_of_two() {
            return self.shift_right(dividend, divisor.ilog2());
        }
        let (wide, reciprocal) =
            (self.widen(dividend), self.integer(I64, (u64::MAX / u64::from(divisor) + 1) as i64));
        let quotient = self.ins().umulhi(wide, reciprocal);
        self.ins().ireduce(I32, quotient)
    }

    fn checked_arithmetic(&mut self, operation: CheckedOp, left: Value, right: Value) -> Value {
        let exit = self.exit(Reason::Overflow);
        let constant = self.constant_input(1).map(i64::from);
        let (result, has_overflowed) = match operation {
            CheckedOp::Add if let Some(step) = constant => self.add_constant(left, step),
            CheckedOp::Subtract if let Some(step) = constant => self.add_constant(left, -step),
            CheckedOp::Add => self.ins().sadd_overflow(left, right),
            CheckedOp::Subtract => self.ins().ssub_overflow(left, right),
            // `smul_overflow` would tie up two particular registers on x86-64.
            CheckedOp::Multiply | CheckedOp::MultiplyIgnoringSign => {
                let [left, right] = [left, right].map(|it| self.ins().sextend(I64, it));
                let product = self.ins().imul(left, right);
                let low = self.ins().ireduce(I32, product);
                let back = self.ins().sextend(I64, low);
                (low, self.ins().icmp(IntCC::NotEqual, back, product))
            }
            CheckedOp::Divide | CheckedOp::Remainder => {
                return self.checked_division(operation, left, right, exit);
            }
        };
        self.exit_if(has_overflowed, exit);
        if operation == CheckedOp::Multiply {
            self.exit_if_minus_zero(result, exit, |lowering| lowering.ins().bor(left, right));
        }
        result
    }

    /// The sum, and whether it has overflowed. Cranelift fuses a comparison with its branch, but not
    /// an overflow flag.
    fn add_constant(&mut self, value: Value, step: i64) -> (Value, Value) {
        let (test, bound) = match step {
            0.. => (IntCC::SignedGreaterThan, i32::MAX),
            _ => (IntCC::SignedLessThan, i32::MIN),
        };
        let [step, bound] =
            [step, i64::from(bound) - step].map(|it| self.integer(I32, (it as i32).into()));
        (self.ins().iadd(value, step), self.ins().icmp(test, value, bound))
    }

    fn checked_division(
        &mut self,
        operation: CheckedOp,
        left: Value,
        right: Value,
        exit: Block,
    ) -> Value {
        if self.constant_input(1).is_none_or(|divisor| divisor <= 0) {
            self.guard_compare(IntCC::SignedGreaterThan, right, 0, exit);
        }
        if operation == CheckedOp::Remainder {
            let remainder = self.divide(IntOp::Remainder, left, right);
            self.exit_if_minus_zero(remainder, exit, |_| left);
            return remainder;
        }
        let quotient = self.divide(IntOp::Divide, left, right);
        let whole = self.ins().imul(quotient, right);
        let is_exact = self.ins().icmp(IntCC::Equal, whole, left);
        self.guard(is_exact, exit);
        quotient
    }

    /// Leaves if the result is 0, and what `sign` gives is negative.
    fn exit_if_minus_zero(
        &mut self,
        result: Value,
        exit: Block,
        sign: impl FnOnce(&mut Self) -> Value,
    ) {
        let (zero, done) = (self.cold_block(), self.block());
        self.ins().brif(result, done, &[], zero, &[]);
        self.in_cold_block(zero, |lowering| {
            let sign = sign(lowering);
            lowering.guard_compare(IntCC::SignedGreaterThanOrEqual, sign, 0, exit);
            lowering.ins().jump(done, &[]);
        });
        self.builder.switch_to_block(done);
    }

    fn float_arithmetic(&mut self, operation: FloatOp, left: Value, right: Value) -> Value {
        match operation {
            FloatOp::Add => self.ins().fadd(left, right),
            FloatOp::Subtract => self.ins().fsub(left, right),
            FloatOp::Multiply => self.ins().fmul(left, right),
            FloatOp::Divide => self.ins().fdiv(left, right),
            FloatOp::Min => self.ins().fmin(left, right),
            FloatOp::Max => self.ins().fmax(left, right),
            FloatOp::Abs => self.ins().fabs(left),
            FloatOp::Sqrt => self.ins().sqrt(left),
            FloatOp::Floor => self.ins().floor(left),
            FloatOp::Ceil => self.ins().ceil(left),
            FloatOp::Trunc => self.ins().trunc(left),
            FloatOp::Fround => {
                let narrow = self.ins().fdemote(F32, left);
                self.ins().fpromote(F64, narrow)
            }
            // A tie goes up. Adding a half first would round twice.
            FloatOp::Round => {
                let (above, [half, one]) =
                    (self.ins().ceil(left), [0.5, 1.0].map(|it| self.ins().f64const(it)));
                let (middle, below) = (self.ins().fsub(above, half), self.ins().fsub(above, one));
                let is_nearer_below = self.ins().fcmp(FloatCC::GreaterThan, middle, left);
                self.ins().select(is_nearer_below, below, above)
            }
            FloatOp::Remainder => {
                self.call_on_floats(abi::remainder as *const () as usize, &[left, right])
            }
            FloatOp::Unary(function) => self.call_on_floats(function, &[left]),
            FloatOp::Binary(function) => self.call_on_floats(function, &[left, right]),
        }
    }

    fn call_on_floats(&mut self, function: usize, arguments: &[Value]) -> Value {
        let (function, convention) =
            (self.address(function), self.builder.func.signature.call_conv);
        self.call_with_convention(convention, function, arguments, Some(F64)).expect("it returns")
    }
}
