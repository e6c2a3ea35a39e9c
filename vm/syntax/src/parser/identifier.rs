//! Identifiers as references, bindings and labels.

use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{ExpressionKind, Identifier};
use crate::scope::{Usage, VariableKind};

pub(super) const STRICT_EVAL_ARGUMENTS: &str = "Unexpected eval or arguments in strict mode";

impl<'a> Parser<'a> {
    #[inline(always)]
    pub(super) fn identifier(&mut self) -> Result<Identifier> {
        let identifier = Identifier { name: self.token.name, span: self.token.span };
        if !self.at(TokenKind::Identifier) || self.is_reserved(identifier.name) {
            return self.unexpected();
        }
        self.advance();
        Ok(identifier)
    }

    #[inline(always)]
    fn is_reserved(&self, name: Name) -> bool {
        match name {
            _ if name.is_unrestricted() => false,
            Name::YIELD => self.context.intersects(Context::YIELD | Context::STRICT),
            Name::AWAIT => {
                self.context.intersects(Context::AWAIT | Context::MODULE | Context::STATIC_BLOCK)
            }
            _ => name.is_reserved_word() || (self.is_strict() && name.is_strict_reserved_word()),
        }
    }

    pub(super) fn binding_identifier(&mut self) -> Result<Identifier> {
        let identifier = self.identifier()?;
        if self.is_strict() {
            check_strict_binding(identifier)?;
        }
        Ok(identifier)
    }

    pub(super) fn declare(&mut self, identifier: Identifier, kind: VariableKind) -> Result<()> {
        if self.scopes.declare(identifier, kind) {
            Ok(())
        } else {
            Err(self.redeclaration(identifier))
        }
    }

    #[inline(always)]
    pub(super) fn identifier_reference(&mut self) -> Result<Parsed<'a>> {
        let Identifier { name, span } = self.identifier()?;
        let usage =
            if name == Name::ARGUMENTS { self.arguments_usage(span)? } else { Usage::empty() };
        self.scopes.reference(name, usage);
        Ok(self.node(span.start, Shape::Identifier(name), |_| ExpressionKind::Identifier(name)))
    }

    /// `arguments.length`, `arguments[i]` and `f.apply(x, arguments)` only read the object. Where
    /// the element turns out to be written or called, the parser says so then.
    fn arguments_usage(&mut self, span: Span) -> Result<Usage> {
        if self.context.contains(Context::NO_ARGUMENTS) {
            let message = "'arguments' is not allowed in class field initializer or static \
                           initialization block";
            return fail(span, message);
        }
        let is_only_read = match self.token.kind {
            TokenKind::LeftBracket => true,
            TokenKind::Dot => {
                let property = self.peek();
                self.scanner.source.matches(property.span, "length")
            }
            TokenKind::RightParen => self.applied_arguments_at == Some(span.start),
            _ => false,
        };
        Ok(if is_only_read { Usage::empty() } else { Usage::ESCAPES })
    }

    /// Notes that `target` is written, deleted or called.
    #[inline(always)]
    pub(super) fn expose_arguments(&mut self, target: Shape) {
        if target == Shape::ArgumentsElement {
            self.scopes.reference(Name::ARGUMENTS, Usage::ESCAPES);
        }
    }

    pub(super) fn private_reference(&mut self) -> Name {
        let name = self.token.name;
        self.private_references.push(Identifier { name, span: self.token.span });
        self.advance();
        name
    }
}

pub(super) fn check_strict_binding(Identifier { name, span }: Identifier) -> Result<()> {
    if name.is_eval_or_arguments() {
        fail(span, STRICT_EVAL_ARGUMENTS)
    } else if name.is_strict_reserved_word() {
        fail(span, "Unexpected strict mode reserved word")
    } else {
        Ok(())
    }
}
