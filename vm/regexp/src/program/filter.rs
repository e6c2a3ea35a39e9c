//! Cheap tests of the next code unit.

use std::array;
use std::ops::{BitAnd, BitOr, Not};

use crate::input::{Unit, unit_at};

/// The bit that stands for every code unit beyond Latin-1.
const WIDE: u32 = 256;
/// The bit that stands for the end of the input.
const END: u32 = 257;

/// A set of things that may come next in the input. It is exact for Latin-1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Filter([u64; 5]);

impl Filter {
    pub const NOTHING: Self = Self([0; 5]);
    pub const ANYTHING: Self = Self([!0, !0, !0, !0, 0b11]);
    pub const END: Self = Self([0, 0, 0, 0, 0b10]);

    /// Admits the first code unit of every code point in `ranges`.
    pub fn of_ranges(ranges: &[(u32, u32)]) -> Self {
        let mut filter = Self::NOTHING;
        for bit in ranges.iter().flat_map(|&(low, high)| low.min(WIDE)..=high.min(WIDE)) {
            filter.0[bit as usize / 64] |= 1 << (bit % 64);
        }
        filter
    }

    pub fn of_unit(unit: u16) -> Self {
        Self::of_ranges(&[(unit.into(), unit.into())])
    }

    #[inline(always)]
    fn has(&self, bit: u32) -> bool {
        self.0[bit as usize / 64] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn admits(&self, character: u32) -> bool {
        self.has(character.min(WIDE))
    }

    #[inline(always)]
    pub fn admits_at<U: Unit>(&self, input: &[U], position: usize) -> bool {
        self.has(unit_at(input, position).map_or(END, |unit| unit.min(WIDE)))
    }

    pub fn admits_wide(&self) -> bool {
        self.has(WIDE)
    }

    pub fn admits_end(&self) -> bool {
        self.has(END)
    }

    /// The bytes admitted, if they are few enough for `memchr`.
    pub fn few_bytes(&self) -> Option<FewBytes> {
        if self.0[..4].iter().map(|word| word.count_ones()).sum::<u32>() > 3 {
            return None;
        }
        let mut bytes = (0..=u8::MAX).filter(|&byte| self.admits(byte.into()));
        Some(match [bytes.next(), bytes.next(), bytes.next()] {
            [None, ..] => FewBytes::Zero,
            [Some(a), None, _] => FewBytes::One(a),
            [Some(a), Some(b), None] => FewBytes::Two(a, b),
            [Some(a), Some(b), Some(c)] => FewBytes::Three(a, b, c),
        })
    }
}

impl BitOr for Filter {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for Filter {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl Not for Filter {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(Not::not)) & Self::ANYTHING
    }
}

/// A set of bytes that can be searched for with vector instructions.
#[derive(Clone, Copy, Debug)]
pub enum FewBytes {
    Zero,
    One(u8),
    Two(u8, u8),
    Three(u8, u8, u8),
}

impl FewBytes {
    #[inline]
    pub fn find(self, text: &[u8]) -> Option<usize> {
        match self {
            Self::Zero => None,
            Self::One(a) => memchr::memchr(a, text),
            Self::Two(a, b) => memchr::memchr2(a, b, text),
            Self::Three(a, b, c) => memchr::memchr3(a, b, c, text),
        }
    }

    /// The members as code units, repeated to make three.
    pub fn widen(self) -> Option<[u16; 3]> {
        let bytes = match self {
            Self::Zero => return None,
            Self::One(a) => [a, a, a],
            Self::Two(a, b) => [a, b, b],
            Self::Three(a, b, c) => [a, b, c],
        };
        Some(bytes.map(u16::from))
    }
}
