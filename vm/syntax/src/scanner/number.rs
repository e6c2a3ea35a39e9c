//! Numeric literals.

use super::Scanned;
use super::cursor::Cursor;
use super::word::is_identifier_start;
use crate::source::Unit;
use crate::token::{TokenFlags, TokenKind};

impl<U: Unit> Cursor<'_, U> {
    pub(super) fn number(&mut self) -> Scanned<TokenKind> {
        let start = self.position;
        let may_be_bigint = match (self.byte(), self.byte_at(1)) {
            (b'0', letter) if let Some(radix) = prefixed_radix(letter) => {
                self.position += 2;
                self.required_digits(start, radix)?;
                true
            }
            (b'0', b'_') => {
                return self.fail(start + 1, "Numeric separator can not be used after leading 0");
            }
            (b'0', b'0'..=b'9') => {
                self.flags |= TokenFlags::SLOPPY_ONLY;
                self.skip_digits(8);
                if self.byte().is_ascii_digit() {
                    self.skip_digits(10);
                    self.fraction_and_exponent(start)?;
                }
                false
            }
            _ => {
                self.separated_digits(10)?;
                !self.fraction_and_exponent(start)?
            }
        };
        let is_bigint = may_be_bigint && self.eat(b'n');
        if self.char().is_some_and(|c| c == '\\' || c.is_ascii_digit() || is_identifier_start(c)) {
            return self.invalid(start);
        }
        Ok(if is_bigint { TokenKind::BigInt } else { TokenKind::Number })
    }

    /// Returns whether there was either.
    fn fraction_and_exponent(&mut self, start: usize) -> Scanned<bool> {
        let integer_end = self.position;
        if self.eat(b'.') {
            self.separated_digits(10)?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.position += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.required_digits(start, 10)?;
        }
        Ok(self.position != integer_end)
    }

    fn required_digits(&mut self, start: usize, radix: u32) -> Scanned<()> {
        if self.separated_digits(radix)? { Ok(()) } else { self.invalid(start) }
    }

    /// Returns whether there were any.
    fn separated_digits(&mut self, radix: u32) -> Scanned<bool> {
        let found = self.skip_digits(radix);
        while found && self.eat(b'_') {
            if self.byte() == b'_' {
                let message = "Only one underscore is allowed as numeric separator";
                return self.fail(self.position, message);
            }
            if !self.skip_digits(radix) {
                let message = "Numeric separators are not allowed at the end of numeric literals";
                return self.fail(self.position - 1, message);
            }
        }
        Ok(found)
    }

    fn skip_digits(&mut self, radix: u32) -> bool {
        let start = self.position;
        self.skip_while(|unit| unit < 0x80 && char::from(unit as u8).is_digit(radix));
        self.position != start
    }
}

fn prefixed_radix(letter: u8) -> Option<u32> {
    match letter {
        b'x' | b'X' => Some(16),
        b'o' | b'O' => Some(8),
        b'b' | b'B' => Some(2),
        _ => None,
    }
}

/// Splits a valid literal into its bare digits and their radix.
pub(super) fn digits<U: Unit>(literal: &[U]) -> (String, u32) {
    let characters = literal.iter().map(|unit| char::from(unit.get() as u8));
    let mut text: String = characters.filter(|&c| c != '_' && c != 'n').collect();
    let radix = match *text.as_bytes() {
        [b'0', letter, ..] if let Some(radix) = prefixed_radix(letter) => {
            text.drain(..2);
            radix
        }
        [b'0', _, ..] if text.chars().all(|c| c.is_digit(8)) => 8,
        _ => 10,
    };
    (text, radix)
}

/// The value of a valid literal, correctly rounded.
pub(super) fn value<U: Unit>(literal: &[U]) -> f64 {
    if let Some(integer) = short_decimal_integer(literal) {
        return integer.into();
    }
    match digits(literal) {
        (text, 10) => text.parse().expect("Rust's grammar of floats includes JavaScript's"),
        (text, radix) => power_of_two_radix_value(&text, radix),
    }
}

fn short_decimal_integer<U: Unit>(literal: &[U]) -> Option<u32> {
    if literal.len() > 9 || (literal.len() > 1 && literal[0].get() == u16::from(b'0')) {
        return None;
    }
    let digit = |unit: &U| char::from(unit.get() as u8).to_digit(10);
    literal.iter().try_fold(0, |value, unit| Some(value * 10 + digit(unit)?))
}

fn power_of_two_radix_value(digits: &str, radix: u32) -> f64 {
    let bits = radix.trailing_zeros();
    let (mut mantissa, mut scale) = (0u64, 1.0);
    for digit in digits.chars().filter_map(|c| c.to_digit(radix)) {
        if mantissa.leading_zeros() >= bits {
            mantissa = mantissa << bits | u64::from(digit);
        } else {
            // Digits this far below a double's precision only break ties.
            mantissa |= u64::from(digit != 0);
            scale *= f64::from(radix);
        }
    }
    mantissa as f64 * scale
}
