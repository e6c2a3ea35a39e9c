//! `parseFloat` and `parseInt`, which read as much of a string as makes a number.

use caroni_runtime::*;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::function::FUNCTION_PROTOTYPE;

pub(crate) static PARSE_FLOAT: Template =
    Template::function(Native::new("parseFloat", 1, parse_float), &FUNCTION_PROTOTYPE, &[]);

pub(crate) static PARSE_INT: Template =
    Template::function(Native::new("parseInt", 2, parse_int), &FUNCTION_PROTOTYPE, &[]);

/// An integer with more significant digits than this, in any radix, is infinite as a double.
const MAX_FINITE_DIGITS: usize = f64::MAX_EXP as usize;

fn parse_float<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let text = cx.to_flat_string(args.get(0))?;
    let chars = text.chars(cx).trim();
    let literal = Scanner { chars, position: 0 }.decimal_literal();
    Ok(cx.value(literal.map_or(f64::NAN, |length| parse_number(chars.slice(0..length)))))
}

fn parse_int<'s>(cx: &mut Cx<'s>, args: Args<'s>) -> Result<Local<'s>> {
    let [value, radix] = args.take();
    // The text of a number in this range has no exponent, so reading it drops the fraction.
    if let Some(number) = value.as_number().filter(|number| (1.0..1e21).contains(&number.abs()))
        && (radix.is_undefined() || radix.as_smi() == Some(10))
    {
        return Ok(cx.value(number.trunc()));
    }
    let text = cx.to_flat_string(value)?;
    let radix = cx.to_uint32(radix)?;
    let integer = Scanner { chars: text.chars(cx).trim(), position: 0 }.integer(radix);
    Ok(cx.value(integer.unwrap_or(f64::NAN)))
}

struct Scanner<'h> {
    chars: Chars<'h>,
    position: usize,
}

impl<'h> Scanner<'h> {
    /// Passes over `text`, if that comes next.
    fn eat(&mut self, text: &str) -> bool {
        let end = self.position + text.len();
        let is_next = end <= self.chars.len() && self.chars.slice(self.position..end) == text;
        if is_next {
            self.position = end;
        }
        is_next
    }

    /// Passes over an optional sign, and says whether it was a minus.
    fn sign(&mut self) -> bool {
        !self.eat("+") && self.eat("-")
    }

    fn digits(&mut self, radix: u32) -> Chars<'h> {
        let rest = self.chars.slice(self.position..self.chars.len());
        let count = rest.iter().map_while(|unit| digit_value(unit, radix)).count();
        self.position += count;
        rest.slice(0..count)
    }

    /// The length of the longest StrDecimalLiteral at the start.
    fn decimal_literal(mut self) -> Option<usize> {
        self.sign();
        if self.eat("Infinity") {
            return Some(self.position);
        }
        let whole = self.digits(10).len();
        let fraction = if self.eat(".") { self.digits(10).len() } else { 0 };
        let mut end = self.position;
        if self.eat("e") || self.eat("E") {
            self.sign();
            if !self.digits(10).is_empty() {
                end = self.position;
            }
        }
        (whole + fraction > 0).then_some(end)
    }

    /// The integer at the start. A radix of 0 means 10, or 16 after `0x`.
    fn integer(mut self, radix: u32) -> Option<f64> {
        let is_negative = self.sign();
        let radix = match radix {
            0 | 16 if self.eat("0x") || self.eat("0X") => 16,
            0 => 10,
            2..=36 => radix,
            _ => return None,
        };
        let digits = Some(self.digits(radix)).filter(|digits| !digits.is_empty())?;
        let magnitude = integer_value(digits, radix)?;
        Some(if is_negative { -magnitude } else { magnitude })
    }
}

fn digit_value(unit: u16, radix: u32) -> Option<u8> {
    char::from_u32(unit.into())?.to_digit(radix).map(|digit| digit as u8)
}

/// The double that is nearest to the integer with these digits.
fn integer_value(digits: Chars<'_>, radix: u32) -> Option<f64> {
    let digits = digits.iter().filter_map(|unit| digit_value(unit, radix));
    let push = |sum: u64, digit: u8| sum.checked_mul(radix.into())?.checked_add(digit.into());
    if let Some(small) = digits.clone().try_fold(0, push) {
        return Some(small as f64);
    }
    let significant = digits.skip_while(|&digit| digit == 0).take(MAX_FINITE_DIGITS + 1);
    BigUint::from_radix_be(&significant.collect::<Vec<_>>(), radix)?.to_f64()
}
