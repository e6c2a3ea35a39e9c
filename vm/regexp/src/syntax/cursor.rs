//! A position in a pattern.

use crate::{Flags, utf16};

/// Being `Copy`, it looks ahead by parsing on a copy: see [`Cursor::attempt`].
#[derive(Clone, Copy)]
pub struct Cursor<'p> {
    rest: &'p [u16],
    pub flags: Flags,
    /// Whether `\k` begins a reference: the grammar's `NamedCaptureGroups` parameter.
    pub named_groups: bool,
}

impl<'p> Cursor<'p> {
    pub fn new(pattern: &'p [u16], flags: Flags, named_groups: bool) -> Self {
        Self { rest: pattern, flags, named_groups }
    }

    /// Whether the strict grammar applies, rather than that of Annex B.
    pub fn unicode(&self) -> bool {
        self.flags.either_unicode()
    }

    /// The code unit `offset` ahead, for comparison with syntax: surrogates read as U+FFFD.
    pub fn peek_at(&self, offset: usize) -> Option<char> {
        let unit = *self.rest.get(offset)?;
        Some(char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    pub fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    /// Consumes `count` code units, which must exist.
    pub fn advance(&mut self, count: usize) -> &'p [u16] {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }

    pub fn looking_at(&self, ascii: &str) -> bool {
        let mut units = self.rest.iter();
        ascii.bytes().all(|byte| units.next() == Some(&byte.into()))
    }

    pub fn eat(&mut self, ascii: &str) -> bool {
        let found = self.looking_at(ascii);
        if found {
            self.advance(ascii.len());
        }
        found
    }

    pub fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'p [u16] {
        let count = (0..).take_while(|&offset| self.peek_at(offset).is_some_and(&accept)).count();
        self.advance(count)
    }

    /// Consumes a code point in Unicode mode, and otherwise a code unit.
    pub fn character(&mut self) -> Option<u32> {
        if self.unicode() { self.code_point() } else { self.unit() }
    }

    pub fn code_point(&mut self) -> Option<u32> {
        let first = self.unit()?;
        self.attempt(|cursor| utf16::pair(first, cursor.unit()?)).or(Some(first))
    }

    fn unit(&mut self) -> Option<u32> {
        self.rest.split_off_first().map(|&unit| unit.into())
    }

    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.advance(1);
        Some(digit)
    }

    /// Consumes one or more digits. The value saturates.
    pub fn number(&mut self, radix: u32) -> Option<u64> {
        let mut value = u64::from(self.digit(radix)?);
        while let Some(digit) = self.digit(radix) {
            value = value.saturating_mul(radix.into()).saturating_add(digit.into());
        }
        Some(value)
    }

    /// Runs `parse`, and consumes nothing unless it succeeds.
    pub fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let result = parse(&mut trial)?;
        *self = trial;
        Some(result)
    }
}
