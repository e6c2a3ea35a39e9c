//! Arithmetic on integers so long that a script must be stoppable in the middle of it.
//!
//! One call of `num-bigint` can take hours. So each operation is split until its parts take
//! milliseconds, with a poll at each split.

use num_bigint::BigUint;
use num_traits::{One, Pow, Zero};

use crate::Result;

/// The most work for one call of `num-bigint`, as the product of two lengths in bits.
const LONGEST_STEP: u64 = 1 << 36;
/// With this many bits of a divisor beyond the quotient's length, an estimate is at most one too high.
const GUARD_BITS: u64 = 64;

pub(super) struct LongArithmetic<P> {
    poll: P,
    longest_step: u64,
}

/// The parts above and below a bit.
fn split(number: &BigUint, bit: u64) -> (BigUint, BigUint) {
    let high = number >> bit;
    let low = number - (&high << bit);
    (high, low)
}

impl<P: FnMut() -> Result<()>> LongArithmetic<P> {
    pub(super) fn new(poll: P) -> Self {
        Self { poll, longest_step: LONGEST_STEP }
    }

    /// Polls if the work is too much for one step.
    fn must_split(&mut self, bits: u64, other_bits: u64) -> Result<bool> {
        let is_long = bits.saturating_mul(other_bits) > self.longest_step;
        if is_long { (self.poll)().map(|()| true) } else { Ok(false) }
    }

    /// By Karatsuba's method.
    pub(super) fn multiply(&mut self, left: &BigUint, right: &BigUint) -> Result<BigUint> {
        if !self.must_split(left.bits(), right.bits())? {
            return Ok(left * right);
        }
        let (long, short) = if left.bits() < right.bits() { (right, left) } else { (left, right) };
        let half = long.bits() / 2;
        let (high, low) = split(long, half);
        if short.bits() <= half {
            return Ok((self.multiply(&high, short)? << half) + self.multiply(&low, short)?);
        }
        let (other_high, other_low) = split(short, half);
        let (top, bottom) = (self.multiply(&high, &other_high)?, self.multiply(&low, &other_low)?);
        let middle = self.multiply(&(high + low), &(other_high + other_low))? - &top - &bottom;
        Ok((((top << half) + middle) << half) + bottom)
    }

    /// The quotient and the remainder. The divisor is not zero.
    pub(super) fn divide(
        &mut self,
        dividend: &BigUint,
        divisor: &BigUint,
    ) -> Result<(BigUint, BigUint)> {
        let quotient_bits = dividend.bits().saturating_sub(divisor.bits());
        if !self.must_split(quotient_bits, divisor.bits())? {
            return Ok(num_integer::Integer::div_rem(dividend, divisor));
        }
        let surplus = divisor.bits().saturating_sub(quotient_bits + GUARD_BITS);
        if surplus > 0 {
            let (estimate, _) = self.divide(&(dividend >> surplus), &(divisor >> surplus))?;
            let product = self.multiply(&estimate, divisor)?;
            return Ok(match product > *dividend {
                true => (estimate - 1_u8, dividend + divisor - product),
                false => (estimate, dividend - product),
            });
        }
        let half = quotient_bits / 2;
        let (high, low) = split(dividend, half);
        let (upper, carried) = self.divide(&high, divisor)?;
        let (lower, remainder) = self.divide(&((carried << half) + low), divisor)?;
        Ok(((upper << half) + lower, remainder))
    }

    pub(super) fn power(&mut self, base: &BigUint, exponent: u64) -> Result<BigUint> {
        let zeros = base.trailing_zeros().unwrap_or(0);
        let odd = base >> zeros;
        let bits = odd.bits().saturating_mul(exponent);
        if odd.is_one() || odd.is_zero() || !self.must_split(bits, bits)? {
            return Ok(Pow::pow(odd, exponent) << (zeros * exponent));
        }
        let root = self.power(&odd, exponent / 2)?;
        let square = self.multiply(&root, &root)?;
        let result = if exponent % 2 == 1 { self.multiply(&square, &odd)? } else { square };
        Ok(result << (zeros * exponent))
    }

    /// Appends the digits, after as many zeros as make them `width` long.
    pub(super) fn spell(
        &mut self,
        number: &BigUint,
        radix: u32,
        width: u64,
        text: &mut String,
    ) -> Result<()> {
        if radix.is_power_of_two() || !self.must_split(number.bits(), number.bits())? {
            let digits = number.to_str_radix(radix);
            text.extend(std::iter::repeat_n('0', (width as usize).saturating_sub(digits.len())));
            text.push_str(&digits);
            return Ok(());
        }
        let low_width = (number.bits() as f64 / f64::from(radix).log2() / 2.0) as u64;
        let scale = self.power(&radix.into(), low_width)?;
        let (high, low) = self.divide(number, &scale)?;
        self.spell(&high, radix, width.saturating_sub(low_width), text)?;
        self.spell(&low, radix, low_width, text)
    }

    /// There is at least one digit, and nothing else.
    pub(super) fn parse(&mut self, digits: &[u8], radix: u32) -> Result<BigUint> {
        let bits = digits.len() as u64 * u64::from(radix.ilog2());
        if radix.is_power_of_two() || !self.must_split(bits, bits)? {
            return Ok(BigUint::parse_bytes(digits, radix).expect("the caller checked the digits"));
        }
        let (high, low) = digits.split_at(digits.len() / 2);
        let (high, scale) =
            (self.parse(high, radix)?, self.power(&radix.into(), low.len() as u64)?);
        Ok(self.multiply(&high, &scale)? + self.parse(low, radix)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_small_steps() -> LongArithmetic<impl FnMut() -> Result<()>> {
        LongArithmetic { poll: || Ok(()), longest_step: 1 << 15 }
    }

    /// With runs of ones and of zeros, where carries and estimates go wrong.
    fn samples() -> Vec<BigUint> {
        let of_length = |bits: u32| {
            let round = BigUint::one() << bits;
            let tens = Pow::pow(BigUint::from(10_u8), bits / 3);
            [Pow::pow(BigUint::from(7_u8), bits / 3), &round - 1_u8, &round + 1_u8, round, tens]
        };
        [1, 64, 200, 1000, 1024, 4500].into_iter().flat_map(of_length).collect()
    }

    #[test]
    fn products_and_quotients_are_those_of_one_step() {
        let mut steps = in_small_steps();
        for left in &samples() {
            for right in &samples() {
                assert_eq!(steps.multiply(left, right).ok(), Some(left * right));
                for dividend in [left.clone(), left * right, left * right - 1_u8] {
                    let expected = (&dividend / right, &dividend % right);
                    assert_eq!(steps.divide(&dividend, right).ok(), Some(expected));
                }
            }
        }
    }

    #[test]
    fn powers_are_those_of_one_step() {
        for base in [0_u32, 1, 2, 3, 12, 1_000_003].map(BigUint::from) {
            for exponent in [0, 1, 2, 77, 1024, 1999] {
                let expected = Pow::pow(&base, exponent);
                assert_eq!(in_small_steps().power(&base, exponent).ok(), Some(expected));
            }
        }
    }

    #[test]
    fn digits_are_those_of_one_step() {
        for number in samples() {
            for radix in [2, 3, 10, 36] {
                let mut text = String::new();
                assert!(in_small_steps().spell(&number, radix, 0, &mut text).is_ok());
                assert_eq!(text, number.to_str_radix(radix));
                assert_eq!(
                    in_small_steps().parse(text.as_bytes(), radix).ok(),
                    Some(number.clone())
                );
            }
        }
    }
}
