//! Identifiers, reserved words and private names.

use unicode_id_start::{is_id_continue, is_id_start};

use super::Scanned;
use super::cursor::Cursor;
use crate::names::Digest;
use crate::source::Unit;
use crate::token::{KEYWORDS, TokenFlags, TokenKind};
use crate::{Name, Names};

const IS_ASCII_WORD_PART: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'$' || byte == b'_';
        byte += 1;
    }
    table
};

/// A word is copied before the meter hears of it.
const MAX_WORD_LENGTH: usize = 1 << 18;
const TOO_LONG: &str = "Identifier is too long";

pub(super) fn is_identifier_start(c: char) -> bool {
    c == '$' || c == '_' || is_id_start(c)
}

pub(super) fn is_identifier_part(c: char) -> bool {
    matches!(c, '$' | '\u{200c}' | '\u{200d}') || is_id_continue(c)
}

impl<U: Unit> Cursor<'_, U> {
    /// Reads a word that starts with an ASCII letter, hashing it on the way.
    #[inline(always)]
    pub(super) fn word(
        &mut self,
        names: &mut Names,
        name: &mut Name,
        after_dot: bool,
    ) -> Scanned<TokenKind> {
        let start = self.position;
        let mut digest = Digest::default();
        self.skip_while(|unit| {
            let is_part = IS_ASCII_WORD_PART.get(usize::from(unit)) == Some(&true);
            if is_part {
                digest.add(unit);
            }
            is_part
        });
        if self.unit().is_some_and(|unit| unit == u16::from(b'\\') || unit >= 0x80) {
            self.position = start;
            return self.unusual_word(names, name);
        }
        if self.position - start > MAX_WORD_LENGTH {
            return self.fail(start, TOO_LONG);
        }
        if after_dot {
            return Ok(TokenKind::Identifier);
        }
        *name = names.intern_digested(&self.units[start..self.position], digest);
        Ok(word_kind(*name))
    }

    /// Reads a private name, or a word with escapes or characters outside ASCII.
    #[inline(never)]
    pub(super) fn unusual_word(
        &mut self,
        names: &mut Names,
        name: &mut Name,
    ) -> Scanned<TokenKind> {
        let start = self.position;
        let is_private = self.eat(b'#');
        let mut text = if is_private { vec![u16::from(b'#')] } else { Vec::new() };
        let mut is_allowed: fn(char) -> bool = is_identifier_start;
        while let Some(c) = self.word_char(is_allowed)? {
            text.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            is_allowed = is_identifier_part;
            if text.len() > MAX_WORD_LENGTH {
                return self.fail(start, TOO_LONG);
            }
        }
        if text.len() == usize::from(is_private) {
            return self.invalid(start);
        }
        *name = names.intern(&text);
        Ok(if is_private {
            TokenKind::PrivateName
        } else if self.flags.contains(TokenFlags::ESCAPED) {
            TokenKind::Identifier
        } else {
            word_kind(*name)
        })
    }

    fn word_char(&mut self, is_allowed: fn(char) -> bool) -> Scanned<Option<char>> {
        let start = self.position;
        if !self.eat(b'\\') {
            let c = self.char().filter(|&c| is_allowed(c));
            self.position += c.map_or(0, char::len_utf16);
            return Ok(c);
        }
        self.flags |= TokenFlags::ESCAPED;
        if self.eat(b'u')
            && let Some(c) = char::from_u32(self.unicode_escape(start)?)
            && is_allowed(c)
        {
            return Ok(Some(c));
        }
        self.fail(start, "Invalid Unicode escape sequence")
    }
}

#[inline(always)]
fn word_kind(name: Name) -> TokenKind {
    KEYWORDS.get(name.index()).map_or(TokenKind::Identifier, |&(_, kind)| kind)
}
