//! Moving through the tokens.

use super::{Context, Name, Parser, Result, Span, Token, TokenKind, fail};
use crate::scanner::ScanError;
use crate::token::TokenFlags;

impl Parser<'_> {
    /// Consumes the next token.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.seek(self.token.span.end);
    }

    /// Consumes a `.` or `?.` that a property name may follow.
    #[inline(always)]
    pub(super) fn advance_over_dot(&mut self) {
        self.previous_end = self.token.span.end;
        self.scanner.scan(self.previous_end, true, &mut self.token);
        self.audit_if_due();
    }

    #[inline(always)]
    pub(super) fn seek(&mut self, offset: u32) {
        self.previous_end = offset;
        self.scanner.scan(offset, false, &mut self.token);
        self.audit_if_due();
    }

    pub(super) fn token_after(&mut self, token: Token) -> Token {
        self.scanner.token_at(token.span.end)
    }

    pub(super) fn peek(&mut self) -> Token {
        self.token_after(self.token)
    }

    #[inline(always)]
    pub(super) fn start(&self) -> u32 {
        self.token.span.start
    }

    #[inline(always)]
    pub(super) fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.previous_end)
    }

    #[inline(always)]
    pub(super) fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    #[inline(always)]
    pub(super) fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, kind: TokenKind) -> Result<()> {
        if self.eat(kind) { Ok(()) } else { self.unexpected() }
    }

    pub(super) fn eat_word(&mut self, name: Name) -> bool {
        let found = self.token.is_word(name);
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn expect_word(&mut self, name: Name) -> Result<()> {
        if self.eat_word(name) { Ok(()) } else { self.unexpected() }
    }

    /// Consumes the comma after an item of a list, unless the list ends here.
    #[inline(always)]
    pub(super) fn comma_or(&mut self, closing: TokenKind) -> Result<()> {
        if self.at(closing) { Ok(()) } else { self.expect(TokenKind::Comma) }
    }

    /// Whether a semicolon is here, or would be inserted.
    pub(super) fn at_statement_end(&self) -> bool {
        matches!(self.token.kind, TokenKind::Semicolon | TokenKind::RightBrace | TokenKind::End)
            || self.token.is_after_newline()
    }

    pub(super) fn semicolon(&mut self) -> Result<()> {
        if self.eat(TokenKind::Semicolon) || self.at_statement_end() {
            return Ok(());
        }
        let previous = Span::new(self.previous_end.saturating_sub(5), self.previous_end);
        if !self.context.contains(Context::AWAIT) && self.scanner.source.matches(previous, "await")
        {
            let message =
                "await is only valid in async functions and the top level bodies of modules";
            return fail(previous, message);
        }
        self.unexpected()
    }

    #[cold]
    pub(super) fn unexpected<T>(&self) -> Result<T> {
        let Token { kind, name, span, flags } = self.token;
        let text = || String::from_utf16_lossy(&self.scanner.source.to_utf16(span));
        let message = match kind {
            TokenKind::Illegal => return scan_failure(self.scanner.error),
            TokenKind::End => "Unexpected end of input",
            TokenKind::Number | TokenKind::BigInt => "Unexpected number",
            TokenKind::String => "Unexpected string",
            TokenKind::TemplatePart | TokenKind::TemplateTail => "Unexpected template string",
            TokenKind::Enum => "Unexpected reserved word",
            TokenKind::Identifier
                if flags.contains(TokenFlags::ESCAPED) && name.is_reserved_word() =>
            {
                "Keyword must not contain escaped characters"
            }
            TokenKind::Identifier if name == Name::AWAIT => "Unexpected reserved word",
            TokenKind::Identifier if self.is_strict() && name.is_strict_reserved_word() => {
                "Unexpected strict mode reserved word"
            }
            TokenKind::Identifier | TokenKind::PrivateName => {
                return fail(span, format!("Unexpected identifier '{}'", text()));
            }
            _ => return fail(span, format!("Unexpected token '{}'", text())),
        };
        fail(span, message)
    }
}

pub(super) fn scan_failure<T>(error: ScanError) -> Result<T> {
    fail(error.span, error.message)
}
