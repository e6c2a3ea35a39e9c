//! Primary expressions.

use super::function::REST_NOT_LAST;
use super::tokens::scan_failure;
use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{BinaryOperator, ExpressionKind, Template, TemplatePart};
use crate::scope::Usage;
use crate::token::{Token, TokenFlags};

impl<'a> Parser<'a> {
    pub(super) fn primary(&mut self) -> Result<Parsed<'a>> {
        use TokenKind::*;
        let (start, first) = (self.start(), self.token.kind);
        let kind = match first {
            Identifier if self.is_at_async_function() => return self.function_expression(),
            Identifier => return self.identifier_reference(),
            This => {
                self.advance();
                self.scopes.reference(Name::THIS, Usage::empty());
                return Ok(self.node(start, Shape::This, |_| ExpressionKind::This));
            }
            Null => ExpressionKind::Null,
            True => ExpressionKind::Boolean(true),
            False => ExpressionKind::Boolean(false),
            Number | BigInt => return self.numeric_literal(),
            String => {
                let value = self.string_literal(self.building)?;
                return Ok(self.plain_node(start, ExpressionKind::String(value)));
            }
            TemplatePart | TemplateTail => {
                let template = self.template(false)?;
                return Ok(self.plain_node(start, ExpressionKind::Template(template)));
            }
            Binary(BinaryOperator::Divide) | BinaryAssign(BinaryOperator::Divide) => {
                return self.regexp_literal();
            }
            Binary(BinaryOperator::Remainder) if self.options.natives => return self.native_name(),
            LeftParen => return self.allowing_in(Self::parenthesized),
            LeftBracket => return self.allowing_in(Self::array_literal),
            LeftBrace => return self.allowing_in(Self::object_literal),
            Function => return self.function_expression(),
            Class => return self.class_expression(),
            New => return self.new_expression(),
            Super => return self.super_base(),
            Import => return self.allowing_in(Self::import_expression),
            _ => return self.unexpected(),
        };
        self.advance();
        Ok(self.plain_node(start, kind))
    }

    /// The `%Name` of `%Name(…)`, as an identifier that no script can declare.
    #[cold]
    fn native_name(&mut self) -> Result<Parsed<'a>> {
        let (start, word) = (self.start(), self.peek());
        if word.kind != TokenKind::Identifier
            || word.span.start != start + 1
            || self.token_after(word).kind != TokenKind::LeftParen
        {
            return self.unexpected();
        }
        let text = self.scanner.source.to_utf16(Span::new(start, word.span.end));
        let name = self.scanner.names.intern(&text);
        self.seek(word.span.end);
        Ok(self.plain_node(start, ExpressionKind::Identifier(name)))
    }

    pub(super) fn numeric_literal(&mut self) -> Result<Parsed<'a>> {
        let token = self.token;
        self.check_strict_literal(token)?;
        self.advance();
        Ok(self.node(token.span.start, Shape::Other, |parser| {
            if token.kind == TokenKind::Number {
                return ExpressionKind::Number(parser.scanner.number_value(token));
            }
            let (digits, radix) = parser.scanner.digits(token);
            ExpressionKind::BigInt { digits: parser.arena.alloc_str(&digits), radix }
        }))
    }

    /// Consumes a string, and gives its value if that is `needed`.
    pub(super) fn string_literal(&mut self, needed: bool) -> Result<Name> {
        let token = self.token;
        self.check_strict_literal(token)?;
        self.advance();
        if needed {
            self.scanner.string_value(token).or_else(scan_failure)
        } else {
            Ok(Name::EMPTY)
        }
    }

    #[inline(always)]
    pub(super) fn check_strict_literal(&self, token: Token) -> Result<()> {
        if !(token.flags.contains(TokenFlags::SLOPPY_ONLY) && self.is_strict()) {
            return Ok(());
        }
        let message = match token.kind {
            TokenKind::String => "Octal escape sequences are not allowed in strict mode.",
            _ if self.scanner.digits(token).1 == 8 => {
                "Octal literals are not allowed in strict mode."
            }
            _ => "Decimals with leading zeros are not allowed in strict mode.",
        };
        fail(token.span, message)
    }

    #[inline(never)]
    fn regexp_literal(&mut self) -> Result<Parsed<'a>> {
        let (token, flags_start) = self.scanner.rescan_regexp(self.token).or_else(scan_failure)?;
        let scratch = caroni_regexp::limits::scratch_to_validate(
            (token.span.end - token.span.start) as usize,
        );
        if !self.has_room_for(scratch) {
            return self.unexpected();
        }
        let pattern =
            self.scanner.source.to_utf16(Span::new(token.span.start + 1, flags_start - 1));
        let flags = self.scanner.source.to_utf16(Span::new(flags_start, token.span.end));
        if let Err(error) = caroni_regexp::validate(&pattern, &flags) {
            return fail(token.span, error.to_string());
        }
        self.seek(token.span.end);
        Ok(self.node(token.span.start, Shape::Other, |parser| {
            let [pattern, flags] = [pattern, flags].map(|text| parser.scanner.names.intern(&text));
            ExpressionKind::RegExp { pattern, flags }
        }))
    }

    #[inline(never)]
    pub(super) fn template(&mut self, tagged: bool) -> Result<&'a Template<'a>> {
        let (mut parts, mut substitutions) = (self.list(), self.list());
        loop {
            let token = self.token;
            if token.kind == TokenKind::Illegal {
                return self.unexpected();
            }
            if !tagged && token.flags.contains(TokenFlags::INVALID_ESCAPE) {
                self.scanner.string_value(token).or_else(scan_failure)?;
            }
            if self.building {
                let cooked = self.scanner.string_value(token).ok();
                let raw = if tagged { self.scanner.raw_value(token) } else { Name::EMPTY };
                parts.push(TemplatePart { cooked, raw });
            }
            self.advance();
            if token.kind == TokenKind::TemplateTail {
                break;
            }
            let substitution = self.allowing_in(Self::expression)?.node;
            self.push(&mut substitutions, substitution);
            if !self.at(TokenKind::RightBrace) {
                return fail(self.token.span, "Missing } in template expression");
            }
            self.token = self.scanner.rescan_template(self.token);
            self.audit_if_due();
        }
        let template = Template {
            parts: parts.into_bump_slice(),
            substitutions: substitutions.into_bump_slice(),
        };
        Ok(if self.building {
            self.arena.alloc(template)
        } else {
            &Template { parts: &[], substitutions: &[] }
        })
    }

    /// CoverParenthesizedExpressionAndArrowParameterList
    #[inline(never)]
    fn parenthesized(&mut self) -> Result<Parsed<'a>> {
        let start = self.start();
        self.advance();
        self.eager_at = Some(self.start());
        let mut operands = self.list();
        let mut first = None;
        loop {
            if matches!(self.token.kind, TokenKind::RightParen | TokenKind::Ellipsis) {
                return self.end_of_arrow_parameters(start);
            }
            let operand = self.assignment()?;
            let is_last = !self.eat(TokenKind::Comma);
            let inner = match first {
                None if is_last => operand,
                Some(first) if is_last => {
                    self.push(&mut operands, operand.node);
                    self.plain_node(first, ExpressionKind::Sequence(operands.into_bump_slice()))
                }
                _ => {
                    first.get_or_insert(operand.start());
                    self.push(&mut operands, operand.node);
                    continue;
                }
            };
            self.expect(TokenKind::RightParen)?;
            return Ok(inner.in_parentheses_from(start));
        }
    }

    /// Passes over what only an arrow's parameters can end with. The caller will see the `=>`.
    fn end_of_arrow_parameters(&mut self, start: u32) -> Result<Parsed<'a>> {
        let offender = self.token;
        if self.at(TokenKind::Ellipsis) {
            self.spread_or_assignment()?;
            if self.at(TokenKind::Comma) {
                return fail(self.token.span, REST_NOT_LAST);
            }
        }
        self.expect(TokenKind::RightParen)?;
        if !self.at(TokenKind::Arrow) {
            self.token = offender;
            return self.unexpected();
        }
        Ok(self.plain_node(start, ExpressionKind::Null))
    }

    #[inline(never)]
    fn import_expression(&mut self) -> Result<Parsed<'a>> {
        let keyword = self.token.span;
        self.advance();
        if self.eat(TokenKind::Dot) {
            self.expect_word(Name::META)?;
            if !self.context.contains(Context::MODULE) {
                return fail(
                    self.span_from(keyword.start),
                    "Cannot use 'import.meta' outside a module",
                );
            }
            return Ok(self.plain_node(keyword.start, ExpressionKind::ImportMeta));
        }
        if !self.at(TokenKind::LeftParen) && !self.context.contains(Context::MODULE) {
            return fail(keyword, "Cannot use import statement outside a module");
        }
        self.expect(TokenKind::LeftParen)?;
        if self.at(TokenKind::RightParen) {
            return fail(self.token.span, "import() requires a specifier");
        }
        let specifier = self.assignment()?.node;
        let mut options = None;
        if self.eat(TokenKind::Comma) && !self.at(TokenKind::RightParen) {
            options = Some(self.assignment()?.node);
            self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightParen)?;
        Ok(self.plain_node(keyword.start, ExpressionKind::Import { specifier, options }))
    }
}
