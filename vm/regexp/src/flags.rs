//! The flags of a regular expression.

use std::fmt::{self, Write};

use crate::Error;

/// A valid set of flags: `u` and `v` are never both present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(u8);

/// In the order of `RegExp.prototype.flags`. A letter's index is its bit.
const LETTERS: &[u8; 8] = b"dgimsuvy";

impl Flags {
    /// Refuses unknown and repeated letters, and `u` together with `v`.
    pub fn parse(text: &[u16]) -> Result<Self, Error> {
        text.iter()
            .try_fold(0u8, |bits, &unit| {
                let bit = 1 << LETTERS.iter().position(|&l| u16::from(l) == unit)?;
                (bits & bit == 0).then_some(bits | bit)
            })
            .and_then(Self::from_bits)
            .ok_or(Error::InvalidFlags)
    }

    /// The inverse of [`bits`](Self::bits).
    #[inline]
    pub fn from_bits(bits: u8) -> Option<Self> {
        let flags = Self(bits);
        (!(flags.unicode() && flags.unicode_sets())).then_some(flags)
    }

    /// One bit for each of `dgimsuvy`, `d` being the lowest.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// `d`
    #[inline]
    pub const fn has_indices(self) -> bool {
        self.bit(0)
    }

    /// `g`
    #[inline]
    pub const fn global(self) -> bool {
        self.bit(1)
    }

    /// `i`
    #[inline]
    pub const fn ignore_case(self) -> bool {
        self.bit(2)
    }

    /// `m`
    #[inline]
    pub const fn multiline(self) -> bool {
        self.bit(3)
    }

    /// `s`
    #[inline]
    pub const fn dot_all(self) -> bool {
        self.bit(4)
    }

    /// `u`
    #[inline]
    pub const fn unicode(self) -> bool {
        self.bit(5)
    }

    /// `v`
    #[inline]
    pub const fn unicode_sets(self) -> bool {
        self.bit(6)
    }

    /// `y`
    #[inline]
    pub const fn sticky(self) -> bool {
        self.bit(7)
    }

    /// `u` or `v`: pattern and input are read as code points.
    #[inline]
    pub const fn either_unicode(self) -> bool {
        self.unicode() || self.unicode_sets()
    }

    #[inline]
    const fn bit(self, index: usize) -> bool {
        self.0 >> index & 1 != 0
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..LETTERS.len())
            .filter(|&index| self.bit(index))
            .try_for_each(|index| f.write_char(LETTERS[index].into()))
    }
}
