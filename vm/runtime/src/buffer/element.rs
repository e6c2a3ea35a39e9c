//! The types of element, and conversions between values and an element's bits.

use half::f16;

use crate::*;

/// The type of a typed array's elements. The *bits* of one are the low bits of a `u64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum ElementType {
    Int8,
    Uint8,
    Uint8Clamped,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Float16,
    Float32,
    Float64,
    BigInt64,
    BigUint64,
}

impl ElementType {
    pub const ALL: [Self; 12] = {
        use ElementType::*;
        [
            Int8,
            Uint8,
            Uint8Clamped,
            Int16,
            Uint16,
            Int32,
            Uint32,
            Float16,
            Float32,
            Float64,
            BigInt64,
            BigUint64,
        ]
    };

    /// The base-2 logarithm of the size.
    #[inline(always)]
    pub const fn shift(self) -> u32 {
        match self {
            Self::Int8 | Self::Uint8 | Self::Uint8Clamped => 0,
            Self::Int16 | Self::Uint16 | Self::Float16 => 1,
            Self::Int32 | Self::Uint32 | Self::Float32 => 2,
            Self::Float64 | Self::BigInt64 | Self::BigUint64 => 3,
        }
    }

    #[inline(always)]
    pub const fn size(self) -> usize {
        1 << self.shift()
    }

    #[inline(always)]
    pub const fn is_bigint(self) -> bool {
        matches!(self, Self::BigInt64 | Self::BigUint64)
    }

    #[inline(always)]
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Float16 | Self::Float32 | Self::Float64)
    }

    /// The TypedArrayName of such arrays.
    pub const fn array_name(self) -> &'static str {
        match self {
            Self::Int8 => "Int8Array",
            Self::Uint8 => "Uint8Array",
            Self::Uint8Clamped => "Uint8ClampedArray",
            Self::Int16 => "Int16Array",
            Self::Uint16 => "Uint16Array",
            Self::Int32 => "Int32Array",
            Self::Uint32 => "Uint32Array",
            Self::Float16 => "Float16Array",
            Self::Float32 => "Float32Array",
            Self::Float64 => "Float64Array",
            Self::BigInt64 => "BigInt64Array",
            Self::BigUint64 => "BigUint64Array",
        }
    }

    /// The bits that an element has.
    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - 8 * self.size())
    }

    /// NumericToRawBytes, for a type that holds Numbers.
    #[inline(always)]
    pub fn encode(self, number: f64) -> u64 {
        match self {
            Self::Uint8Clamped => (number.round_ties_even() as u8).into(),
            Self::Float16 => to_f16(number).to_bits().into(),
            Self::Float32 => (number as f32).to_bits().into(),
            Self::Float64 => number.to_bits(),
            _ => to_int32(number) as u64 & self.mask(),
        }
    }

    /// RawBytesToNumeric, as a Number. A NaN may have any payload.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Int8 => (bits as i8).into(),
            Self::Int16 => (bits as i16).into(),
            Self::Int32 => (bits as i32).into(),
            Self::Uint8 | Self::Uint8Clamped | Self::Uint16 | Self::Uint32 => (bits as u32).into(),
            Self::Float16 => f16::from_bits(bits as u16).to_f64(),
            Self::Float32 => f32::from_bits(bits as u32).into(),
            Self::Float64 => f64::from_bits(bits),
            Self::BigInt64 => bits as i64 as f64,
            Self::BigUint64 => bits as f64,
        }
    }

    /// As [`decode`](Self::decode), for a type all of whose values are small integers.
    #[inline(always)]
    pub(super) fn decode_small(self, bits: u64) -> Option<i32> {
        match self {
            Self::Int8 => Some((bits as i8).into()),
            Self::Int16 => Some((bits as i16).into()),
            Self::Uint8 | Self::Uint8Clamped | Self::Uint16 | Self::Int32 => Some(bits as i32),
            _ => None,
        }
    }

    /// The bits for a value that needs no conversion.
    #[inline(always)]
    pub(super) fn try_encode(self, value: Raw<'_>) -> Option<u64> {
        if self.is_bigint() {
            value.cast::<BigInt>().map(|integer| integer.to_u64_wrapping())
        } else if let Some(integer) = value.as_smi()
            && !self.is_float()
            && self != Self::Uint8Clamped
        {
            Some(integer as u64 & self.mask())
        } else {
            value.as_number().map(|number| self.encode(number))
        }
    }
}

/// The nearest value that has half precision.
pub fn round_to_f16(number: f64) -> f64 {
    to_f16(number).to_f64()
}

/// `f16::from_f64` rounds twice, and so misplaces values just beside a tie. Rounding to odd on the
/// way through `f32` keeps the fact that bits were lost.
fn to_f16(number: f64) -> f16 {
    const LOST: u64 = (1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS)) - 1;
    let bits = number.to_bits();
    let sticky = if bits & LOST == 0 { 0 } else { LOST + 1 };
    f16::from_f32(f64::from_bits(bits & !LOST | sticky) as f32)
}

impl<'s> Cx<'s> {
    /// ToBigInt or ToNumber, as the type requires, and then NumericToRawBytes.
    #[inline]
    pub fn to_element(&mut self, element_type: ElementType, value: Local<'_>) -> Result<u64> {
        if element_type.is_bigint() {
            Ok(self.to_bigint(value)?.to_u64_wrapping())
        } else {
            Ok(element_type.encode(self.to_number(value)?))
        }
    }

    /// RawBytesToNumeric
    #[inline]
    pub fn element_value(&mut self, element_type: ElementType, bits: u64) -> Result<Local<'s>> {
        match element_type {
            ElementType::BigInt64 => self.new_bigint(&(bits as i64).into()).map(Handle::upcast),
            ElementType::BigUint64 => self.new_bigint(&bits.into()).map(Handle::upcast),
            _ => Ok(self.value(element_type.decode(bits))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_precision_is_rounded_once() {
        let (tie, step) = (1.0 + 2f64.powi(-11), 2f64.powi(-10));
        assert_eq!(round_to_f16(tie), 1.0);
        assert_eq!(round_to_f16(tie.next_up()), 1.0 + step);
        assert_eq!(round_to_f16((tie + step).next_down()), 1.0 + step);
        assert_eq!(round_to_f16(65520f64.next_down()), 65504.0);
    }
}
