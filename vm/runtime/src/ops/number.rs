//! Operations on unboxed numbers, and between numbers and text.

use num_traits::ToPrimitive;

use crate::*;

/// Entries in the cache of numbers' strings.
const NUMBER_STRINGS: usize = 256;

/// ToInt32, of a number.
#[inline]
pub fn to_int32(number: f64) -> i32 {
    if number.abs() < 9e18 {
        number as i64 as i32
    } else {
        (number % 4_294_967_296.0) as i64 as i32
    }
}

/// Number::exponentiate
pub fn exponentiate(base: f64, exponent: f64) -> f64 {
    if !exponent.is_finite() && base.abs() == 1.0 { f64::NAN } else { base.powf(exponent) }
}

/// Splits off the prefix of a binary, octal or hexadecimal literal.
pub(super) fn split_radix(text: &str) -> Option<(u32, &str)> {
    let radix = match text.get(..2)? {
        "0b" | "0B" => 2,
        "0o" | "0O" => 8,
        "0x" | "0X" => 16,
        _ => return None,
    };
    Some((radix, &text[2..]))
}

fn parse_digits(digits: &str, radix: u32) -> Option<f64> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    match digits.trim_start_matches('0') {
        "" => Some(0.0),
        significant if significant.len() > f64::MAX_EXP as usize => Some(f64::INFINITY),
        significant => num_bigint::BigUint::parse_bytes(significant.as_bytes(), radix)?.to_f64(),
    }
}

/// StringToNumber
pub fn parse_number(chars: Chars<'_>) -> f64 {
    if let Some(index) = chars.as_array_index() {
        return index.into();
    }
    let chars = chars.trim();
    if !chars.iter().all(|unit| unit < 128 && unit != u16::from(b'_')) {
        return f64::NAN;
    }
    let text = match chars {
        Chars::Latin1(bytes) => String::from_utf8_lossy(bytes),
        Chars::Utf16(_) => chars.to_string().into(),
    };
    if let Some((radix, digits)) = split_radix(&text) {
        return parse_digits(digits, radix).unwrap_or(f64::NAN);
    }
    match &*text {
        "" => 0.0,
        "Infinity" | "+Infinity" => f64::INFINITY,
        "-Infinity" => f64::NEG_INFINITY,
        // Rust would take "inf" and "nan".
        _ if text.contains(['n', 'N']) => f64::NAN,
        _ => text.parse().unwrap_or(f64::NAN),
    }
}

impl<'s> Cx<'s> {
    /// Number::toString, in radix 10.
    pub fn number_to_string(&mut self, number: f64) -> Result<Local<'s, FlatString>> {
        let root = &self.isolate.roots.number_strings;
        if root.try_get(self).is_none() {
            root.set(self.allocate_in::<FixedArray>(2 * NUMBER_STRINGS, caroni_heap::Space::Old)?);
        }
        let word = Word::number(number);
        let index = 2 * ((word.0 ^ word.0 >> 32) as usize % NUMBER_STRINGS);
        if root.get(self).slot(index).word() == word {
            return Ok(self.root(root.get(self).at(index + 1).expect()));
        }
        let string = match word.as_smi() {
            Some(integer) => self.new_string(itoa::Buffer::new().format(integer))?,
            None => self.new_string(ryu_js::Buffer::new().format(number))?,
        };
        root.get(self).set_at(index, number);
        root.get(self).set_at(index + 1, string);
        Ok(string)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_convert_by_the_grammar_of_javascript() {
        let parse = |text: &str| parse_number(Chars::Latin1(text.as_bytes()));
        for (text, number) in
            [(" 12\n", 12.0), ("", 0.0), ("0x1F", 31.0), ("-.5e1", -5.0), ("5.", 5.0), ("007", 7.0)]
        {
            assert_eq!(parse(text), number, "{text:?}");
        }
        for text in ["inf", "nan", "infinity", "1_0", "0x", "0x+1", "-0x1", ".", "1e", "1 2"] {
            assert!(parse(text).is_nan(), "{text:?}");
        }
    }

    #[test]
    fn integers_wrap() {
        assert_eq!(to_int32(4_294_967_297.5), 1);
        assert_eq!(to_int32(-2_147_483_649.0), i32::MAX);
        assert_eq!(to_int32(2f64.powi(63) + 2048.0), 2048);
        assert_eq!(to_int32(f64::INFINITY), 0);
    }
}
