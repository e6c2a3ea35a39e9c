//! Names, literals, templates and property keys.

use num_bigint::BigUint;

use super::{Printer, Span, Token, TokenKind};
use crate::Name;
use crate::ast::{Expr, Identifier, Template};

impl Printer<'_> {
    pub(super) fn identifier(&mut self, Identifier { name, span }: Identifier) {
        self.open("Identifier", span.start);
        self.json.key("name");
        self.json.text(self.names.text(name));
        self.close_at(span.end);
    }

    /// The next token, which is a word, a private name or a literal other than a regular expression.
    pub(super) fn word_or_literal(&mut self) {
        let token = self.next();
        match token.kind {
            TokenKind::String | TokenKind::Number | TokenKind::BigInt => self.literal(token),
            kind => {
                let is_private = kind == TokenKind::PrivateName;
                self.open(
                    if is_private { "PrivateIdentifier" } else { "Identifier" },
                    token.span.start,
                );
                self.json.key("name");
                self.json.text(&self.scanner.names.text(token.name)[usize::from(is_private)..]);
                self.close();
            }
        }
    }

    /// A value that JSON lacks is `null`.
    pub(super) fn literal(&mut self, token: Token) {
        self.open("Literal", token.span.start);
        self.key("value");
        match token.kind {
            TokenKind::String => self.cooked(token),
            TokenKind::True | TokenKind::False => self.json.plain(token.kind == TokenKind::True),
            TokenKind::Number => match self.scanner.number_value(token) {
                f64::INFINITY => self.json.plain("null"),
                number @ (0.0 | 1e-6..1e21) => self.json.plain(number),
                number => self.json.plain(format_args!("{number:e}")),
            },
            _ => self.json.plain("null"),
        }
        self.key("raw").source_text(token.span);
        if token.kind == TokenKind::BigInt {
            let (digits, radix) = self.scanner.digits(token);
            let value = BigUint::parse_bytes(digits.as_bytes(), radix).unwrap_or_default();
            self.key("bigint").json.string(&value.to_string());
        }
        self.close_at(token.span.end);
    }

    fn cooked(&mut self, token: Token) {
        let value = self.scanner.string_value(token).ok();
        self.optional(value, |printer, name| printer.json.text(printer.scanner.names.text(name)));
    }

    pub(super) fn regexp(&mut self, span: Span, pattern: Name, flags: Name) {
        self.open("Literal", span.start);
        self.key("value").json.plain("{}");
        self.key("raw").source_text(span);
        self.key("regex").json.open('{');
        for (key, name) in [("pattern", pattern), ("flags", flags)] {
            self.json.key(key);
            self.json.text(self.names.text(name));
        }
        self.json.close('}');
        self.close_at(span.end);
    }

    pub(super) fn template(&mut self, template: &Template<'_>) {
        self.open_here("TemplateLiteral");
        let mut parts = vec![self.next()];
        self.key("expressions").list(template.substitutions, |printer, substitution| {
            printer.expression(substitution);
            let brace = printer.peek();
            let part = printer.scanner.rescan_template(brace);
            printer.at = part.span.end;
            parts.push(part);
        });
        let end = self.at;
        self.key("quasis").list(parts, Self::template_element);
        self.close_at(end);
    }

    fn template_element(&mut self, part: Token) {
        if self.is_too_deep {
            return;
        }
        let is_tail = part.kind == TokenKind::TemplateTail;
        self.open("TemplateElement", part.span.start + 1);
        self.key("value").json.open('{');
        let raw = self.scanner.raw_value(part);
        self.json.key("raw");
        self.json.text(self.scanner.names.text(raw));
        self.key("cooked").cooked(part);
        self.json.close('}');
        self.flag("tail", is_tail);
        self.close_at(part.span.end - if is_tail { 1 } else { 2 });
    }

    /// The fields `computed` and `key`. The tree has an expression for a numeric key too.
    pub(super) fn property_key(&mut self, expression: Option<Expr<'_>>) {
        let in_brackets = expression.filter(|_| self.eat(TokenKind::LeftBracket));
        self.flag("computed", in_brackets.is_some());
        self.key("key");
        match in_brackets {
            Some(expression) => {
                self.expression(expression);
                self.pass(TokenKind::RightBracket);
            }
            None => self.word_or_literal(),
        }
    }
}
