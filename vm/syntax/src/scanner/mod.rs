//! The scanner. It has no mode: the parser asks it to read a `/` or a `}` again as the start of a
//! regular expression or of a template's next part, and may move it to any offset.

mod cursor;
mod number;
mod punctuator;
mod string;
mod trivia;
mod word;

use cursor::Cursor;

use crate::source::with_units;
use crate::token::{Token, TokenFlags, TokenKind};
use crate::{Name, Names, Source, Span};

/// Why some text is no token.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScanError {
    pub span: Span,
    pub message: &'static str,
}

type Scanned<T> = Result<T, ScanError>;

const INVALID_TOKEN: &str = "Invalid or unexpected token";

pub(crate) struct Scanner<'s> {
    pub source: Source<'s>,
    pub names: Names,
    /// The reason for the latest [`TokenKind::Illegal`].
    pub error: ScanError,
    html_comments: bool,
}

impl<'s> Scanner<'s> {
    pub(crate) fn new(source: Source<'s>, html_comments: bool) -> Self {
        let error = ScanError { span: Span::default(), message: INVALID_TOKEN };
        Self { source, names: Names::new(), error, html_comments }
    }

    /// The first token at or after `offset`.
    pub(crate) fn token_at(&mut self, offset: u32) -> Token {
        let mut token = Token::NONE;
        self.scan(offset, false, &mut token);
        token
    }

    /// The same in place, since copying a token that was just written stalls the processor.
    #[inline(never)]
    pub(crate) fn scan(&mut self, offset: u32, after_dot: bool, token: &mut Token) {
        with_units!(self.source, |units| {
            let mut cursor = Cursor::new(units, offset);
            let mut name = Name::EMPTY;
            let trivia = cursor.skip_trivia(self.html_comments);
            let start = cursor.offset();
            let kind = trivia.and_then(|()| cursor.token(&mut self.names, &mut name, after_dot));
            let kind = self.or_illegal(kind);
            *token =
                Token { kind, flags: cursor.flags, name, span: Span::new(start, cursor.offset()) };
        })
    }

    /// Reads `slash` again as a regular expression, and gives the offset of its flags too.
    pub(crate) fn rescan_regexp(&mut self, slash: Token) -> Scanned<(Token, u32)> {
        with_units!(self.source, |units| {
            let mut cursor = Cursor::new(units, slash.span.start);
            let flags_start = cursor.regexp()?;
            let span = Span::new(slash.span.start, cursor.offset());
            Ok((Token { kind: TokenKind::RegExp, span, ..slash }, flags_start))
        })
    }

    /// Reads `brace` again as the start of a template's next part.
    pub(crate) fn rescan_template(&mut self, brace: Token) -> Token {
        with_units!(self.source, |units| {
            let mut cursor = Cursor::new(units, brace.span.start);
            let kind = self.or_illegal(cursor.template_part());
            let span = Span::new(brace.span.start, cursor.offset());
            Token { kind, flags: cursor.flags, span, ..brace }
        })
    }

    #[inline(always)]
    fn or_illegal(&mut self, kind: Scanned<TokenKind>) -> TokenKind {
        kind.unwrap_or_else(|error| {
            self.error = error;
            TokenKind::Illegal
        })
    }

    /// Interns source text as it stands.
    pub(crate) fn intern(&mut self, span: Span) -> Name {
        with_units!(self.source, |units| self.names.intern(&units[span.indices()]))
    }

    /// The name of a word that may have followed a dot.
    pub(crate) fn property_name(&mut self, word: Token) -> Name {
        if word.name == Name::EMPTY { self.intern(word.span) } else { word.name }
    }

    /// The value of a string literal, or the cooked value of a template part.
    pub(crate) fn string_value(&mut self, token: Token) -> Scanned<Name> {
        let span = contents(token);
        if !token.flags.contains(TokenFlags::ESCAPED) {
            return Ok(self.intern(span));
        }
        let in_template = token.kind != TokenKind::String;
        let text = with_units!(self.source, |units| {
            Cursor::new(&units[..span.end as usize], span.start).cook(in_template)?
        });
        Ok(self.names.intern(&text))
    }

    /// The raw value of a template part.
    pub(crate) fn raw_value(&mut self, token: Token) -> Name {
        let text = string::normalize_line_ends(&self.source.to_utf16(contents(token)));
        self.names.intern(&text)
    }

    /// The digits of a number or BigInt without prefix, suffix or separators, and their radix.
    pub(crate) fn digits(&self, token: Token) -> (String, u32) {
        with_units!(self.source, |units| number::digits(&units[token.span.indices()]))
    }

    pub(crate) fn number_value(&self, token: Token) -> f64 {
        with_units!(self.source, |units| number::value(&units[token.span.indices()]))
    }
}

/// The span of a string or template part without its delimiters.
fn contents(token: Token) -> Span {
    let closing = if token.kind == TokenKind::TemplatePart { 2 } else { 1 };
    Span::new(token.span.start + 1, token.span.end - closing)
}
