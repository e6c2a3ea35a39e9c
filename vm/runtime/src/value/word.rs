//! The NaN-boxed encoding of a value.
//!
//! ```text
//! 0000 pppp pppp pppp   a pointer, or with bit 1 set a constant; 0 is the hole
//! 0002 .... .... ....
//!   to                  a double, with 2^49 added to its bits
//! FFFC .... .... ....
//! FFFE 0000 iiii iiii   a small integer (Smi)
//! ```
//!
//! A double may hold an integer: arithmetic does not convert its results back.

use caroni_heap::Address;

/// An encoded value. It keeps nothing alive, and goes stale when the collector runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(pub(crate) u64);

impl Word {
    /// All of these bits are set in a Smi, some in a double, and none in anything else.
    pub const NUMBER_TAG: u64 = 0xFFFE << 48;
    pub const DOUBLE_OFFSET: u64 = 1 << 49;
    /// None of these bits is set in a pointer or the hole.
    pub const NOT_POINTER: u64 = Self::NUMBER_TAG | 2;
    /// The one bit in which `undefined` differs from `null`.
    pub const UNDEFINED_BIT: u64 = 8;

    /// An uninitialised binding or missing element. Fresh memory is full of holes.
    pub const HOLE: Self = Self(0);
    pub const NULL: Self = Self(0x2);
    pub const FALSE: Self = Self(0x6);
    pub const TRUE: Self = Self(0x7);
    pub const UNDEFINED: Self = Self(0xA);
    /// Returned in place of a value while an exception is pending.
    pub const EXCEPTION: Self = Self(0x12);
    /// Returned by compiled code that hands a frame back to the interpreter.
    pub(crate) const BAILOUT: Self = Self(0x1A);
    /// A weak slot whose target has died.
    pub const CLEARED: Self = Self(caroni_heap::CLEARED);

    pub const fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub const fn smi(value: i32) -> Self {
        Self(Self::NUMBER_TAG | value as u32 as u64)
    }

    #[inline(always)]
    pub const fn boolean(value: bool) -> Self {
        Self(Self::FALSE.0 | value as u64)
    }

    /// Boxes the result of arithmetic on unboxed values, whose NaNs have no payload.
    #[inline(always)]
    pub(crate) const fn double(value: f64) -> Self {
        Self(value.to_bits().wrapping_add(Self::DOUBLE_OFFSET))
    }

    /// Boxes any double, as a Smi if it is one.
    #[inline]
    pub const fn number(value: f64) -> Self {
        let integer = value as i32;
        if (integer as f64).to_bits() == value.to_bits() {
            Self::smi(integer)
        } else {
            Self::double(if value.is_nan() { f64::NAN } else { value })
        }
    }

    #[inline(always)]
    pub(crate) const fn unsigned(value: u32) -> Self {
        if value as i32 >= 0 { Self::smi(value as i32) } else { Self::double(value as f64) }
    }

    #[inline(always)]
    pub(crate) const fn pointer(object: Address) -> Self {
        Self(object.to_word())
    }

    /// Disguises the address of a static as a double, which the collector ignores.
    pub(crate) fn from_static<T>(item: &'static T) -> Self {
        Self(std::ptr::from_ref(item).expose_provenance() as u64 + Self::DOUBLE_OFFSET)
    }

    /// # Safety
    /// The word came from [`from_static`](Self::from_static) with the same `T`.
    pub(crate) unsafe fn to_static<T>(self) -> &'static T {
        // SAFETY: the caller's contract.
        unsafe { &*std::ptr::with_exposed_provenance((self.0 - Self::DOUBLE_OFFSET) as usize) }
    }

    #[inline(always)]
    pub const fn is_smi(self) -> bool {
        self.0 >= Self::NUMBER_TAG
    }

    #[inline(always)]
    pub const fn is_number(self) -> bool {
        self.0 & Self::NUMBER_TAG != 0
    }

    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        self.0 & Self::NOT_POINTER == 0 && self.0 != 0
    }

    #[inline(always)]
    pub const fn is_nullish(self) -> bool {
        self.0 & !Self::UNDEFINED_BIT == Self::NULL.0
    }

    /// Whether a slot that holds this is empty.
    #[inline(always)]
    pub(crate) const fn is_vacant(self) -> bool {
        self.0 == Self::HOLE.0 || self.0 == Self::CLEARED.0
    }

    #[inline(always)]
    pub const fn as_smi(self) -> Option<i32> {
        if self.is_smi() { Some(self.0 as i32) } else { None }
    }

    /// Both integers, by one test.
    #[inline(always)]
    pub(crate) const fn as_smis(lhs: Self, rhs: Self) -> Option<(i32, i32)> {
        if Self(lhs.0 & rhs.0).is_smi() { Some((lhs.0 as i32, rhs.0 as i32)) } else { None }
    }

    #[inline(always)]
    pub const fn as_number(self) -> Option<f64> {
        if self.is_smi() {
            Some(self.0 as i32 as f64)
        } else if self.is_number() {
            Some(f64::from_bits(self.0.wrapping_sub(Self::DOUBLE_OFFSET)))
        } else {
            None
        }
    }

    /// The array index that this number equals, if any.
    #[inline(always)]
    pub(crate) fn as_index(self) -> Option<u32> {
        if let Some(integer) = self.as_smi() {
            return u32::try_from(integer).ok();
        }
        let number = self.as_number()?;
        let index = number as u32;
        (f64::from(index) == number && index != u32::MAX).then_some(index)
    }

    #[inline(always)]
    pub(crate) const fn address(self) -> Address {
        Address::from_word(self.0)
    }
}

impl std::fmt::Display for Word {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (*self, self.as_number()) {
            (_, Some(number)) => write!(formatter, "{number}"),
            (Self::HOLE, _) => formatter.write_str("hole"),
            (Self::NULL, _) => formatter.write_str("null"),
            (Self::UNDEFINED, _) => formatter.write_str("undefined"),
            (Self::TRUE | Self::FALSE, _) => write!(formatter, "{}", *self == Self::TRUE),
            _ => write!(formatter, "{:#x}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_survive_boxing() {
        for number in [0.0, -0.0, 1.5, -1.0, 2e9, 3e9, f64::MIN, 5e-324, f64::NEG_INFINITY] {
            let word = Word::number(number);
            assert_eq!(word.as_number().map(f64::to_bits), Some(number.to_bits()));
            assert!(!word.is_pointer());
        }
        assert_eq!(Word::number(-7.0), Word::smi(-7));
    }

    #[test]
    fn a_nan_with_a_payload_cannot_pose_as_a_pointer() {
        assert_eq!(Word::number(f64::from_bits(0xFFFE_0000_1234_5678)), Word::number(f64::NAN));
    }
}
