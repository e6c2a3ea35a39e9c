//! Array and object literals, and the property names that classes and patterns share with them.

use super::{Name, Parsed, Parser, Result, Shape, Span, Token, TokenKind};
use crate::ast::{ExpressionKind, FunctionForm, FunctionHead, Property, PropertyKey};

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn array_literal(&mut self) -> Result<Parsed<'a>> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        let mut elements = self.list();
        while !self.eat(TokenKind::RightBracket) {
            let element = if self.at(TokenKind::Comma) {
                self.plain_node(self.previous_end, ExpressionKind::Hole).node
            } else {
                self.spread_or_assignment()?
            };
            self.push(&mut elements, element);
            self.comma_or(TokenKind::RightBracket)?;
        }
        Ok(self.node(start, Shape::Literal, |_| ExpressionKind::Array(elements.into_bump_slice())))
    }

    #[inline(never)]
    pub(super) fn object_literal(&mut self) -> Result<Parsed<'a>> {
        let start = self.start();
        self.advance();
        let mut properties = self.list();
        let mut has_prototype = false;
        while !self.eat(TokenKind::RightBrace) {
            let first = self.token.span;
            let property = self.property()?;
            if matches!(property, Property::Prototype(_))
                && std::mem::replace(&mut has_prototype, true)
            {
                self.error_unless_pattern(
                    first,
                    "Duplicate __proto__ fields are not allowed in object literals",
                );
            }
            self.push(&mut properties, property);
            self.comma_or(TokenKind::RightBrace)?;
        }
        Ok(self
            .node(start, Shape::Literal, |_| ExpressionKind::Object(properties.into_bump_slice())))
    }

    fn error_unless_pattern(&mut self, span: Span, message: &'static str) {
        self.cover_error.get_or_insert((span, message));
    }

    fn property(&mut self) -> Result<Property<'a>> {
        use TokenKind::*;
        let first = self.token;
        if self.eat(Ellipsis) {
            return Ok(Property::Spread(self.assignment()?.node));
        }
        let modified = self.method_modifiers();
        let key = self.property_key()?;
        if modified.is_some() || self.at(LeftParen) {
            let method = self.method(modified.unwrap_or(PLAIN_METHOD), first.span.start)?;
            return Ok(Property::Method(key, method));
        }
        if self.eat(Colon) {
            let value = self.assignment()?.node;
            return Ok(match key {
                PropertyKey::Name(Name::PROTO) => Property::Prototype(value),
                _ => Property::Value(key, value),
            });
        }
        if !first.is_identifier_name() || !matches!(self.token.kind, Comma | RightBrace | Assign) {
            return self.unexpected();
        }
        self.token = first;
        let value = self.identifier_reference()?.node;
        if self.at(Assign) {
            self.error_unless_pattern(self.token.span, "Invalid shorthand property initializer");
            self.advance();
            self.assignment()?;
        }
        Ok(Property::Value(key, value))
    }

    /// Consumes any `async`, `*`, `get` or `set` before the name of a method.
    pub(super) fn method_modifiers(&mut self) -> Option<FunctionHead> {
        if self.eat(TokenKind::STAR) {
            return Some(FunctionHead { is_generator: true, ..PLAIN_METHOD });
        }
        let word = self.token.name;
        if !matches!(word, Name::ASYNC | Name::GET | Name::SET) || !self.token.is_word(word) {
            return None;
        }
        let next = self.peek();
        let is_modifier = match word {
            Name::ASYNC => {
                !next.is_after_newline() && (next.kind == TokenKind::STAR || starts_key(next))
            }
            _ => starts_key(next),
        };
        if !is_modifier {
            return None;
        }
        self.advance();
        Some(match word {
            Name::ASYNC => FunctionHead {
                is_async: true,
                is_generator: self.eat(TokenKind::STAR),
                ..PLAIN_METHOD
            },
            Name::GET => FunctionHead { form: FunctionForm::Getter, ..PLAIN_METHOD },
            _ => FunctionHead { form: FunctionForm::Setter, ..PLAIN_METHOD },
        })
    }

    /// PropertyName
    pub(super) fn property_key(&mut self) -> Result<PropertyKey<'a>> {
        match self.token.kind {
            TokenKind::String => Ok(PropertyKey::Name(self.string_literal(true)?)),
            TokenKind::Number | TokenKind::BigInt => {
                Ok(PropertyKey::Computed(self.numeric_literal()?.node))
            }
            TokenKind::LeftBracket => {
                self.advance();
                let key = self.allowing_in(Self::assignment)?.node;
                self.expect(TokenKind::RightBracket)?;
                Ok(PropertyKey::Computed(key))
            }
            _ if self.token.is_identifier_name() => {
                let name = self.token.name;
                self.advance();
                Ok(PropertyKey::Name(name))
            }
            _ => self.unexpected(),
        }
    }
}

pub(super) const PLAIN_METHOD: FunctionHead =
    FunctionHead { form: FunctionForm::Method, is_async: false, is_generator: false, name: None };

pub(super) fn starts_key(token: Token) -> bool {
    use TokenKind::*;
    token.is_identifier_name()
        || matches!(token.kind, String | Number | BigInt | LeftBracket | PrivateName)
}
