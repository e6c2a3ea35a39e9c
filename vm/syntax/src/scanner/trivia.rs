//! White space and comments.

use super::Scanned;
use super::cursor::{Cursor, NOT_ASCII, is_line_terminator};
use crate::source::Unit;
use crate::token::TokenFlags;

impl<U: Unit> Cursor<'_, U> {
    #[inline(always)]
    pub(super) fn skip_trivia(&mut self, html_comments: bool) -> Scanned<()> {
        let at_start = self.position == 0;
        // Whether one space comes first is hard to predict, so it is skipped without a branch.
        self.position += usize::from(self.byte() == b' ');
        loop {
            match self.byte() {
                b' ' | b'\t' | 0x0b | 0x0c => self.position += 1,
                b'\n' | b'\r' => {
                    self.flags |= TokenFlags::AFTER_NEWLINE;
                    self.position += 1;
                    self.skip_while(|unit| unit == u16::from(b' '));
                }
                b'/' | b'<' | b'-' | b'#' | NOT_ASCII => {
                    if !self.skip_comment_or_wide_space(html_comments, at_start)? {
                        return Ok(());
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    #[inline(always)]
    fn skip_comment_or_wide_space(&mut self, html_comments: bool, at_start: bool) -> Scanned<bool> {
        let starts_line = at_start || self.flags.contains(TokenFlags::AFTER_NEWLINE);
        match (self.byte(), self.byte_at(1)) {
            (b'/', b'/') => self.skip_line(),
            (b'/', b'*') => self.skip_block_comment()?,
            (b'#', b'!') if self.position == 0 => self.skip_line(),
            (b'<', b'!') if html_comments && self.is_at(b"<!--") => self.skip_line(),
            (b'-', b'-') if html_comments && starts_line && self.is_at(b"-->") => self.skip_line(),
            _ => match self.unit() {
                Some(0x2028 | 0x2029) => {
                    self.flags |= TokenFlags::AFTER_NEWLINE;
                    self.position += 1;
                }
                Some(0xa0 | 0x1680 | 0x2000..=0x200a | 0x202f | 0x205f | 0x3000 | 0xfeff) => {
                    self.position += 1;
                }
                _ => return Ok(false),
            },
        }
        Ok(true)
    }

    fn skip_line(&mut self) {
        self.skip_while(|unit| !is_line_terminator(unit));
    }

    fn skip_block_comment(&mut self) -> Scanned<()> {
        let start = self.position;
        self.position += 2;
        loop {
            self.skip_while(|unit| unit != u16::from(b'*') && !is_line_terminator(unit));
            let Some(unit) = self.unit() else { return self.invalid(start) };
            self.position += 1;
            if is_line_terminator(unit) {
                self.flags |= TokenFlags::AFTER_NEWLINE;
            } else if self.eat(b'/') {
                return Ok(());
            }
        }
    }
}
