//! A position in the text while one token is read.

use super::{INVALID_TOKEN, ScanError, Scanned};
use crate::source::Unit;
use crate::token::{TokenFlags, TokenKind};
use crate::{Name, Names, Span};

/// What [`Cursor::byte`] gives at the end of the text and for every unit outside ASCII.
pub(super) const NOT_ASCII: u8 = 0x80;

pub(super) struct Cursor<'s, U> {
    pub units: &'s [U],
    pub position: usize,
    pub flags: TokenFlags,
}

impl<'s, U: Unit> Cursor<'s, U> {
    pub(super) fn new(units: &'s [U], offset: u32) -> Self {
        Self { units, position: offset as usize, flags: TokenFlags::empty() }
    }

    pub(super) fn offset(&self) -> u32 {
        self.position as u32
    }

    #[inline(always)]
    pub(super) fn unit(&self) -> Option<u16> {
        self.units.get(self.position).map(|unit| unit.get())
    }

    #[inline(always)]
    pub(super) fn byte(&self) -> u8 {
        self.byte_at(0)
    }

    #[inline(always)]
    pub(super) fn byte_at(&self, distance: usize) -> u8 {
        let unit = self.units.get(self.position + distance);
        unit.map_or(NOT_ASCII, |unit| unit.get().min(NOT_ASCII.into()) as u8)
    }

    /// The character here; none at the end or at a lone surrogate.
    pub(super) fn char(&self) -> Option<char> {
        char::decode_utf16(self.units[self.position..].iter().map(|unit| unit.get())).next()?.ok()
    }

    // Keep the branch: rustc 1.95 miscompiles `position += usize::from(found)` here once a caller
    // that branches on the result has inlined it, by deleting the comparison.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> bool {
        if self.byte() != byte {
            return false;
        }
        self.position += 1;
        true
    }

    pub(super) fn is_at(&self, text: &[u8]) -> bool {
        text.iter().enumerate().all(|(distance, &byte)| self.byte_at(distance) == byte)
    }

    #[inline(always)]
    pub(super) fn skip_while(&mut self, mut accept: impl FnMut(u16) -> bool) {
        let rest = &self.units[self.position..];
        self.position += rest.iter().position(|unit| !accept(unit.get())).unwrap_or(rest.len());
    }

    /// An error about the text from `start` to here, or about one unit if that is empty.
    pub(super) fn fail<T>(&self, start: usize, message: &'static str) -> Scanned<T> {
        let end = self.position.max(start + 1).min(self.units.len());
        Err(ScanError { span: Span::new(start as u32, end as u32), message })
    }

    pub(super) fn invalid<T>(&self, start: usize) -> Scanned<T> {
        self.fail(start, INVALID_TOKEN)
    }

    #[inline(always)]
    pub(super) fn token(
        &mut self,
        names: &mut Names,
        name: &mut Name,
        after_dot: bool,
    ) -> Scanned<TokenKind> {
        match self.byte() {
            b'a'..=b'z' | b'A'..=b'Z' | b'$' | b'_' => self.word(names, name, after_dot),
            b'0'..=b'9' => self.number(),
            b'.' if self.byte_at(1).is_ascii_digit() => self.number(),
            quote @ (b'"' | b'\'') => self.string(quote),
            b'`' => self.template_part(),
            NOT_ASCII if self.position == self.units.len() => Ok(TokenKind::End),
            b'#' | b'\\' | NOT_ASCII => self.unusual_word(names, name),
            first => self.punctuator(first),
        }
    }
}

#[inline(always)]
pub(super) fn is_line_terminator(unit: u16) -> bool {
    matches!(unit, 0x0a | 0x0d | 0x2028 | 0x2029)
}
