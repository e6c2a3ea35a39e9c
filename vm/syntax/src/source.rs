//! Source text and places in it.

use std::ops::Range;

/// Source text in either of the engine's string representations. Offsets count code units.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Latin1(&'a [u8]),
    Utf16(&'a [u16]),
}

/// Evaluates `$body` with `$units` bound to the slice inside a [`Source`].
macro_rules! with_units {
    ($source:expr, |$units:ident| $body:expr) => {
        match $source {
            $crate::Source::Latin1($units) => $body,
            $crate::Source::Utf16($units) => $body,
        }
    };
}
pub(crate) use with_units;

impl Source<'_> {
    #[expect(clippy::len_without_is_empty, reason = "an empty text is no special case")]
    pub fn len(self) -> usize {
        with_units!(self, |units| units.len())
    }

    pub(crate) fn to_utf16(self, span: Span) -> Vec<u16> {
        with_units!(self, |units| units[span.indices()].iter().map(|unit| unit.get()).collect())
    }

    pub(crate) fn matches(self, span: Span, ascii: &str) -> bool {
        let expected = ascii.bytes().map(u16::from);
        with_units!(self, |units| units[span.indices()].iter().map(|unit| unit.get()).eq(expected))
    }
}

/// A code unit of a [`Source`].
pub(crate) trait Unit: Copy {
    fn get(self) -> u16;
}

impl Unit for u8 {
    #[inline(always)]
    fn get(self) -> u16 {
        self.into()
    }
}

impl Unit for u16 {
    #[inline(always)]
    fn get(self) -> u16 {
        self
    }
}

/// A half-open range of source offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub(crate) fn indices(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Span> for Range<u32> {
    fn from(span: Span) -> Self {
        span.start..span.end
    }
}
