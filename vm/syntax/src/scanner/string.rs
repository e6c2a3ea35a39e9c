//! Strings, templates and regular expressions.

use super::Scanned;
use super::cursor::{Cursor, is_line_terminator};
use super::word::is_identifier_part;
use crate::source::Unit;
use crate::token::{TokenFlags, TokenKind};

const BACKSLASH: u16 = b'\\' as u16;
const LINE_FEED: u16 = b'\n' as u16;
const CARRIAGE_RETURN: u16 = b'\r' as u16;

impl<U: Unit> Cursor<'_, U> {
    pub(super) fn string(&mut self, quote: u8) -> Scanned<TokenKind> {
        let start = self.position;
        self.position += 1;
        loop {
            self.skip_while(|unit| {
                unit != u16::from(quote) && !matches!(unit, BACKSLASH | LINE_FEED | CARRIAGE_RETURN)
            });
            match self.byte() {
                b'\\' => drop(self.escape(false)?),
                _ if self.eat(quote) => return Ok(TokenKind::String),
                _ => return self.invalid(start),
            }
        }
    }

    /// Reads from a backquote or a closing brace to the next backquote or `${`.
    pub(super) fn template_part(&mut self) -> Scanned<TokenKind> {
        self.position += 1;
        while self.position < self.units.len() {
            let byte = self.byte();
            if byte == b'\\' {
                if self.escape(true).is_err() {
                    self.flags |= TokenFlags::INVALID_ESCAPE;
                }
                continue;
            }
            self.position += 1;
            match byte {
                b'`' => return Ok(TokenKind::TemplateTail),
                b'$' if self.eat(b'{') => return Ok(TokenKind::TemplatePart),
                b'\r' => self.flags |= TokenFlags::ESCAPED,
                _ => {}
            }
        }
        self.fail(self.position, "Unexpected end of input")
    }

    /// The value of the rest of the text, which is the inside of a string or template part.
    pub(super) fn cook(&mut self, in_template: bool) -> Scanned<Vec<u16>> {
        let mut text = Vec::with_capacity(self.units.len() - self.position);
        while let Some(unit) = self.unit() {
            match unit {
                BACKSLASH => match self.escape(in_template)? {
                    Some(code) if let Some(c) = char::from_u32(code) => {
                        text.extend_from_slice(c.encode_utf16(&mut [0; 2]));
                    }
                    Some(surrogate) => text.push(surrogate as u16),
                    None => {}
                },
                CARRIAGE_RETURN => {
                    self.position += 1;
                    self.eat(b'\n');
                    text.push(LINE_FEED);
                }
                _ => {
                    self.position += 1;
                    text.push(unit);
                }
            }
        }
        Ok(text)
    }

    /// Reads an escape sequence and gives its code point; none for a line continuation. After an
    /// error the cursor has passed no delimiter.
    fn escape(&mut self, in_template: bool) -> Scanned<Option<u32>> {
        let start = self.position;
        self.flags |= TokenFlags::ESCAPED;
        self.position += 1;
        let (Some(unit), byte) = (self.unit(), self.byte()) else { return self.invalid(start) };
        self.position += 1;
        Ok(Some(match byte {
            b'b' => 0x08,
            b't' => 0x09,
            b'n' => 0x0a,
            b'v' => 0x0b,
            b'f' => 0x0c,
            b'r' => 0x0d,
            b'u' => self.unicode_escape(start)?,
            b'x' => match self.hex_digits(2) {
                Some(code) => code,
                None => return self.fail(start, "Invalid hexadecimal escape sequence"),
            },
            b'0' if !self.byte().is_ascii_digit() => 0,
            b'0'..=b'7' if in_template => {
                return self
                    .fail(start, "Octal escape sequences are not allowed in template strings");
            }
            b'8' | b'9' if in_template => {
                return self.fail(start, "\\8 and \\9 are not allowed in template strings");
            }
            b'0'..=b'9' => self.legacy_escape(byte),
            _ if is_line_terminator(unit) => {
                self.position += usize::from(byte == b'\r' && self.byte() == b'\n');
                return Ok(None);
            }
            _ => unit.into(),
        }))
    }

    fn legacy_escape(&mut self, first: u8) -> u32 {
        self.flags |= TokenFlags::SLOPPY_ONLY;
        if first >= b'8' {
            return first.into();
        }
        let mut code = u32::from(first - b'0');
        for _ in 0..if first <= b'3' { 2 } else { 1 } {
            let Some(digit) = self.digit(8) else { break };
            code = code * 8 + digit;
        }
        code
    }

    /// Reads what follows the `\u` at `start`.
    pub(super) fn unicode_escape(&mut self, start: usize) -> Scanned<u32> {
        let code = if self.eat(b'{') {
            let mut code = None;
            while let Some(digit) = self.digit(16) {
                code = Some(code.unwrap_or(0) * 16 + digit);
                if code > Some(char::MAX.into()) {
                    return self.fail(start, "Undefined Unicode code-point");
                }
            }
            code.filter(|_| self.eat(b'}'))
        } else {
            self.hex_digits(4)
        };
        code.map_or_else(|| self.fail(start, "Invalid Unicode escape sequence"), Ok)
    }

    fn hex_digits(&mut self, count: usize) -> Option<u32> {
        (0..count).try_fold(0, |code, _| Some(code * 16 + self.digit(16)?))
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        char::from(self.byte()).to_digit(radix).inspect(|_| self.position += 1)
    }

    /// Finds the end of a regular expression, and gives the offset of its flags.
    pub(super) fn regexp(&mut self) -> Scanned<u32> {
        let start = self.position;
        let (mut in_class, mut escaped) = (false, false);
        self.position += 1;
        loop {
            if self.unit().is_none_or(is_line_terminator) {
                return self.fail(start, "Invalid regular expression: missing /");
            }
            let byte = self.byte();
            self.position += 1;
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => break,
                _ => {}
            }
        }
        let flags_start = self.offset();
        while let Some(c) = self.char().filter(|&c| is_identifier_part(c)) {
            self.position += c.len_utf16();
        }
        Ok(flags_start)
    }
}

/// Turns CR LF and CR into LF.
pub(super) fn normalize_line_ends(text: &[u16]) -> Vec<u16> {
    let mut normal = Vec::with_capacity(text.len());
    let mut units = text.iter().copied().peekable();
    while let Some(unit) = units.next() {
        if unit == CARRIAGE_RETURN {
            units.next_if_eq(&LINE_FEED);
            normal.push(LINE_FEED);
        } else {
            normal.push(unit);
        }
    }
    normal
}
