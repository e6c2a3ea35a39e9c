//! BigInts. They are stored in the heap, and copied out for `num-bigint` to compute with.

use std::cmp::Ordering;

use caroni_heap::Charge;
use num_bigint::{BigInt as Big, Sign};
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use super::long_arithmetic::LongArithmetic;
use super::number::split_radix;
use crate::*;

impl BigInt {
    /// The most bits that a BigInt can have.
    pub const MAX_BITS: u64 = 1 << 30;
}

impl<'h> Raw<'h, BigInt> {
    /// The magnitude, least significant digit first.
    pub fn digits(self) -> &'h [u64] {
        // SAFETY: the tail is that long, never changes, and does not move during `'h`.
        unsafe {
            std::slice::from_raw_parts(
                self.address().plus(BigInt::TAIL_OFFSET).as_ptr(),
                self.tail_len(),
            )
        }
    }
}

impl<P: Place> Handle<'_, P, BigInt> {
    pub fn to_big(self) -> Big {
        let halves =
            self.peek().digits().iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]);
        Big::new(if self.is_negative() { Sign::Minus } else { Sign::Plus }, halves.collect())
    }

    /// The nearest double.
    pub fn to_f64(self) -> f64 {
        let infinity = if self.is_negative() { f64::NEG_INFINITY } else { f64::INFINITY };
        self.within_doubles().and_then(|value| value.to_f64()).unwrap_or(infinity)
    }

    /// A copy, unless the magnitude is above that of every finite double.
    fn within_doubles(self) -> Option<Big> {
        (self.bits() <= f64::MAX_EXP as u64).then(|| self.to_big())
    }

    pub(super) fn compare(self, other: Self) -> Ordering {
        let [own, others] = [self, other].map(|value| value.peek().digits());
        let magnitudes =
            own.len().cmp(&others.len()).then_with(|| own.iter().rev().cmp(others.iter().rev()));
        let signs = other.is_negative().cmp(&self.is_negative());
        signs.then(if self.is_negative() { magnitudes.reverse() } else { magnitudes })
    }

    /// Exactly.
    pub(super) fn compare_with_number(self, number: f64) -> Option<Ordering> {
        let sign = if self.is_negative() { -1.0 } else { 1.0 };
        match (self.within_doubles(), <Big as num_traits::FromPrimitive>::from_f64(number.trunc()))
        {
            (Some(own), Some(whole)) => {
                Some(own.cmp(&whole).then(0.0.partial_cmp(&number.fract())?))
            }
            (None, Some(_)) => sign.partial_cmp(&0.0),
            (_, None) => sign.partial_cmp(&number),
        }
    }

    /// The value modulo 2^64.
    pub fn to_u64_wrapping(self) -> u64 {
        let low = self.peek().digits().first().copied().unwrap_or(0);
        if self.is_negative() { low.wrapping_neg() } else { low }
    }

    pub fn equals<Q: Place>(self, other: Handle<'_, Q, BigInt>) -> bool {
        self.is_negative() == other.is_negative() && self.peek().digits() == other.peek().digits()
    }

    /// The length of the magnitude.
    pub fn bits(self) -> u64 {
        let top = self.peek().digits().last().map_or(0, |digit| digit.leading_zeros());
        self.tail_len() as u64 * 64 - u64::from(top)
    }
}

impl<'s> Cx<'s> {
    pub fn new_bigint(&mut self, value: &Big) -> Result<Local<'s, BigInt>> {
        self.check_bigint_bits(value.bits())?;
        let digits = value.iter_u64_digits();
        let result = self.allocate_array::<BigInt>(digits.len())?;
        result.set_is_negative(value.is_negative());
        for (index, digit) in digits.enumerate() {
            // SAFETY: the tail is raw, and has a word for each digit.
            unsafe { result.address().plus(BigInt::TAIL_OFFSET + index * 8).store_word(digit) };
        }
        Ok(result)
    }

    fn check_bigint_bits(&mut self, bits: u64) -> Result<()> {
        if bits > BigInt::MAX_BITS {
            Err(self.range_error("Maximum BigInt size exceeded"))
        } else {
            Ok(())
        }
    }

    /// Refuses a result of more than the most bits, and pays for the space to compute a large one.
    pub fn reserve_bigint(&mut self, bits: u64) -> Result<Option<Charge>> {
        self.check_bigint_bits(bits.saturating_sub(1))?;
        (bits > 1 << 16).then(|| self.charge(bits as usize / 2)).transpose()
    }

    /// StringToBigInt
    pub fn string_to_bigint(
        &mut self,
        string: Local<'_, JsString>,
    ) -> Result<Option<Local<'s, BigInt>>> {
        let flat = self.flatten(string)?;
        let _scratch = self.reserve_bigint(u64::from(flat.len()) * 3)?;
        let _text = self.charge_scratch(2 * flat.len() as usize)?;
        let text = flat.chars(self).trim().to_string();
        let (sign, radix, digits) = match (split_radix(&text), text.split_at_checked(1)) {
            (Some((radix, digits)), _) => (Sign::Plus, radix, digits),
            (_, Some(("-", digits))) => (Sign::Minus, 10, digits),
            (_, Some(("+", digits))) => (Sign::Plus, 10, digits),
            _ => (Sign::Plus, 10, if text.is_empty() { "0" } else { &text }),
        };
        let is_valid = !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix));
        is_valid.then(|| self.bigint_from_digits(sign, digits, radix)).transpose()
    }

    /// The caller has checked the digits, and reserved the space.
    pub(crate) fn bigint_from_digits(
        &mut self,
        sign: Sign,
        digits: &str,
        radix: u32,
    ) -> Result<Local<'s, BigInt>> {
        let magnitude = LongArithmetic::new(|| self.poll()).parse(digits.as_bytes(), radix)?;
        self.new_bigint(&Big::from_biguint(sign, magnitude))
    }

    /// ToBigInt
    pub fn to_bigint(&mut self, value: Local<'_>) -> Result<Local<'s, BigInt>> {
        let primitive = self.to_primitive(value, PreferredType::Number)?;
        if let Some(boolean) = primitive.as_boolean() {
            return self.new_bigint(&boolean.into());
        }
        let (converted, error) = match primitive.cast() {
            Some(string) => (self.string_to_bigint(string)?, ErrorType::Syntax),
            None => (primitive.cast(), ErrorType::Type),
        };
        converted.ok_or_else(|| {
            self.throw_error(error, &format_args!("Cannot convert {primitive} to a BigInt"))
        })
    }

    /// BigInt::toString
    pub fn bigint_to_string(
        &mut self,
        value: Local<'_, BigInt>,
        radix: u32,
    ) -> Result<Local<'s, FlatString>> {
        let _scratch = self.reserve_bigint(value.bits())?;
        let _text = self.charge_scratch((value.bits() / u64::from(radix.ilog2())) as usize)?;
        let mut text = String::from(if value.is_negative() { "-" } else { "" });
        LongArithmetic::new(|| self.poll()).spell(
            value.to_big().magnitude(),
            radix,
            0,
            &mut text,
        )?;
        self.new_string(&text)
    }

    pub(super) fn bigint_binary(
        &mut self,
        operator: Binary,
        lhs: Local<'_, BigInt>,
        rhs: Local<'_, BigInt>,
    ) -> Result<Local<'s, BigInt>> {
        let distance = if rhs.tail_len() > 1 {
            u64::MAX
        } else {
            self.raw(rhs).digits().first().copied().unwrap_or(0)
        };
        let shifts_left = (operator == Binary::ShiftLeft) != rhs.is_negative();
        let bits = match operator {
            Binary::ShiftRightUnsigned => {
                return Err(self.type_error("BigInts have no unsigned right shift, use >> instead"));
            }
            Binary::Divide | Binary::Remainder if distance == 0 => {
                return Err(self.range_error("Division by zero"));
            }
            Binary::Exponentiate if rhs.is_negative() => {
                return Err(self.range_error("Exponent must be non-negative"));
            }
            Binary::Exponentiate => lhs.bits().saturating_sub(1).saturating_mul(distance),
            Binary::Multiply => lhs.bits() + rhs.bits(),
            Binary::ShiftLeft | Binary::ShiftRight if shifts_left && lhs.bits() > 0 => {
                lhs.bits().saturating_add(distance)
            }
            _ => lhs.bits().max(rhs.bits()),
        };
        let _scratch = self.reserve_bigint(bits)?;
        // Multiplying two long numbers takes as much again. The size of a power is a lower bound.
        let products = match operator {
            Binary::Exponentiate => bits,
            Binary::Multiply | Binary::Divide | Binary::Remainder => lhs.bits().min(rhs.bits()),
            _ => 0,
        };
        let _products = self.charge_scratch(products as usize)?;
        let (left, right) = (lhs.to_big(), rhs.to_big());
        let (a, b, sign) = (left.magnitude(), right.magnitude(), left.sign() * right.sign());
        let mut long = LongArithmetic::new(|| self.poll());
        let result = match operator {
            Binary::Add => left + right,
            Binary::Subtract => left - right,
            Binary::Multiply => Big::from_biguint(sign, long.multiply(a, b)?),
            Binary::Divide => Big::from_biguint(sign, long.divide(a, b)?.0),
            Binary::Remainder => Big::from_biguint(left.sign(), long.divide(a, b)?.1),
            Binary::Exponentiate if a.bits() <= 1 => left.pow(right.magnitude()),
            Binary::Exponentiate => {
                let sign = if b.bit(0) { left.sign() } else { Sign::Plus };
                Big::from_biguint(sign, long.power(a, distance)?)
            }
            Binary::BitAnd => left & right,
            Binary::BitOr => left | right,
            Binary::BitXor => left ^ right,
            _ if left.is_zero() => left,
            _ if shifts_left => left << distance,
            _ => left >> distance.min(lhs.bits()),
        };
        self.new_bigint(&result)
    }
}
