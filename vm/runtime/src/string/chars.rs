//! A borrowed view of a flat string.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Range;

/// Code units of either width. Equality and order do not depend on the width.
#[derive(Clone, Copy, Debug)]
pub enum Chars<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

impl<'a> Chars<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Latin1(bytes) => bytes.len(),
            Self::Utf16(units) => units.len(),
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Self::Latin1(bytes) => bytes.get(index).copied().map(u16::from),
            Self::Utf16(units) => units.get(index).copied(),
        }
    }

    #[inline]
    pub fn at(self, index: usize) -> u16 {
        self.get(index).expect("a string index is out of range")
    }

    #[inline]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Self::Latin1(bytes) => Self::Latin1(&bytes[range]),
            Self::Utf16(units) => Self::Utf16(&units[range]),
        }
    }

    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.at(index))
    }

    /// Whether every code unit is below 256.
    #[inline]
    pub fn fits_latin1(self) -> bool {
        match self {
            Self::Latin1(_) => true,
            Self::Utf16(units) => units.iter().all(|&unit| unit < 256),
        }
    }

    /// The array index that this is the canonical spelling of, if any.
    #[inline]
    pub fn as_array_index(self) -> Option<u32> {
        let digit = |unit: u16| char::from_u32(unit.into())?.to_digit(10);
        if digit(self.get(0)?)? == 0 && self.len() > 1 {
            return None;
        }
        let index =
            self.iter().try_fold(0u32, |sum, unit| sum.checked_mul(10)?.checked_add(digit(unit)?));
        index.filter(|&index| index != u32::MAX)
    }

    /// Without white space and line terminators at its ends.
    pub fn trim(self) -> Self {
        let start = self.iter().take_while(|&unit| Self::is_space(unit)).count();
        let rest = self.slice(start..self.len());
        rest.slice(
            0..rest.len() - rest.iter().rev().take_while(|&unit| Self::is_space(unit)).count(),
        )
    }

    /// Whether `unit` is WhiteSpace or a LineTerminator.
    pub fn is_space(unit: u16) -> bool {
        matches!(
            unit,
            0x09..=0x0D | 0x20 | 0xA0 | 0x1680 | 0x2000..=0x200A | 0x2028 | 0x2029 | 0x202F | 0x205F | 0x3000 | 0xFEFF
        )
    }
}

/// The element of a string of one width.
pub(crate) trait Unit: Copy {
    /// Fills `target`, which is as long as `source` and wide enough for it.
    fn copy(target: &mut [Self], source: Chars<'_>);
}

impl Unit for u8 {
    #[inline]
    fn copy(target: &mut [Self], source: Chars<'_>) {
        match source {
            Chars::Latin1(bytes) => target.copy_from_slice(bytes),
            Chars::Utf16(units) => {
                target.iter_mut().zip(units).for_each(|(to, &from)| *to = from as u8)
            }
        }
    }
}

impl Unit for u16 {
    #[inline]
    fn copy(target: &mut [Self], source: Chars<'_>) {
        match source {
            Chars::Latin1(bytes) => {
                target.iter_mut().zip(bytes).for_each(|(to, &from)| *to = from.into())
            }
            Chars::Utf16(units) => target.copy_from_slice(units),
        }
    }
}

impl PartialEq for Chars<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => left == right,
            (Self::Utf16(left), Self::Utf16(right)) => left == right,
            (left, right) => left.len() == right.len() && left.iter().eq(right.iter()),
        }
    }
}

impl Eq for Chars<'_> {}

impl PartialEq<&str> for Chars<'_> {
    fn eq(&self, other: &&str) -> bool {
        self.iter().eq(other.encode_utf16())
    }
}

impl Ord for Chars<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Latin1(left), Self::Latin1(right)) => left.cmp(right),
            (left, right) => left.iter().cmp(right.iter()),
        }
    }
}

impl PartialOrd for Chars<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes U+FFFD for each lone surrogate.
impl fmt::Display for Chars<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Latin1(bytes) = self
            && bytes.is_ascii()
        {
            return formatter.write_str(&String::from_utf8_lossy(bytes));
        }
        char::decode_utf16(self.iter()).try_for_each(|decoded| {
            formatter.write_char(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        })
    }
}
