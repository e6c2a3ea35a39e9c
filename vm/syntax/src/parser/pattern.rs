//! Binding patterns and assignment patterns.

use super::identifier::check_strict_binding;
use super::node::PLACEHOLDER;
use super::{Name, Parser, Result, Shape, TokenKind, fail};
use crate::ast::{ArrayPattern, Element, Expr, ObjectPattern, Pattern, PropertyKey};
use crate::scope::VariableKind;

/// What the leaves of a pattern do.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Leaves {
    Declare(VariableKind),
    Assign,
}

const INVALID_TARGET: &str = "Invalid destructuring assignment target";

impl<'a> Parser<'a> {
    /// BindingIdentifier or BindingPattern
    pub(super) fn binding_target(&mut self, kind: VariableKind) -> Result<Pattern<'a>> {
        self.target(Leaves::Declare(kind))
    }

    pub(super) fn binding_element(&mut self, kind: VariableKind) -> Result<Element<'a>> {
        self.element(Leaves::Declare(kind))
    }

    /// AssignmentPattern
    pub(super) fn assignment_pattern(&mut self) -> Result<Pattern<'a>> {
        self.pattern(Leaves::Assign)
    }

    pub(super) fn is_at_pattern(&self) -> bool {
        matches!(self.token.kind, TokenKind::LeftBracket | TokenKind::LeftBrace)
    }

    fn pattern(&mut self, leaves: Leaves) -> Result<Pattern<'a>> {
        self.check_stack()?;
        self.allowing_in(|parser| {
            if parser.at(TokenKind::LeftBracket) {
                parser.array_pattern(leaves)
            } else {
                parser.object_pattern(leaves)
            }
        })
    }

    fn target(&mut self, leaves: Leaves) -> Result<Pattern<'a>> {
        match leaves {
            Leaves::Declare(_) if self.is_at_pattern() => self.pattern(leaves),
            Leaves::Declare(kind) => self.declared_name(kind),
            Leaves::Assign => self.assignment_target(),
        }
    }

    fn declared_name(&mut self, kind: VariableKind) -> Result<Pattern<'a>> {
        let identifier = self.binding_identifier()?;
        if kind == VariableKind::Parameter {
            if !identifier.name.is_unrestricted() && check_strict_binding(identifier).is_err() {
                self.function.sloppy_only_parameter.get_or_insert(identifier);
            }
            if !self.scopes.declare(identifier, kind) {
                self.function.duplicate_parameter.get_or_insert(identifier.span);
            }
        } else if identifier.name == Name::LET && kind.is_lexical() {
            return fail(identifier.span, "let is disallowed as a lexically bound name");
        } else {
            self.declare(identifier, kind)?;
        }
        Ok(Pattern::Identifier(identifier))
    }

    /// DestructuringAssignmentTarget. Only what follows it tells `[a]` from `[a].b`.
    fn assignment_target(&mut self) -> Result<Pattern<'a>> {
        if !(self.is_at_pattern() && self.has_rewound_here()) {
            let checkpoint = self.checkpoint();
            let target = self.left_hand_side()?;
            if target.shape() == Shape::Call {
                return fail(self.span_from(target.start()), INVALID_TARGET);
            }
            if !target.is_bare(Shape::Literal) {
                return self.simple_target(target, INVALID_TARGET);
            }
            self.rewind(checkpoint);
        }
        self.assignment_pattern()
    }

    fn element(&mut self, leaves: Leaves) -> Result<Element<'a>> {
        Ok(Element { target: self.target(leaves)?, initializer: self.default_value(leaves)? })
    }

    fn default_value(&mut self, leaves: Leaves) -> Result<Option<Expr<'a>>> {
        if !self.eat(TokenKind::Assign) {
            return Ok(None);
        }
        self.note_expression_in(leaves);
        Ok(Some(self.assignment()?.node))
    }

    fn note_expression_in(&mut self, leaves: Leaves) {
        self.function.has_parameter_expressions |=
            leaves == Leaves::Declare(VariableKind::Parameter);
    }

    fn rest_target(&mut self, leaves: Leaves, closing: TokenKind) -> Result<Pattern<'a>> {
        let start = self.start();
        let target = self.target(leaves)?;
        if !self.at(closing) {
            return fail(self.span_from(start), "Rest element must be last element");
        }
        Ok(target)
    }

    fn array_pattern(&mut self, leaves: Leaves) -> Result<Pattern<'a>> {
        let start = self.start();
        self.advance();
        let (mut elements, mut rest) = (self.list(), None);
        while !self.eat(TokenKind::RightBracket) {
            if self.eat(TokenKind::Ellipsis) {
                rest = Some(self.rest_target(leaves, TokenKind::RightBracket)?);
                continue;
            }
            let element =
                if self.at(TokenKind::Comma) { None } else { Some(self.element(leaves)?) };
            self.push(&mut elements, element);
            self.end_element(leaves, TokenKind::RightBracket)?;
        }
        let pattern = ArrayPattern {
            elements: elements.into_bump_slice(),
            rest,
            span: self.span_from(start),
        };
        Ok(if self.building {
            Pattern::Array(self.arena.alloc(pattern))
        } else {
            Pattern::Expression(PLACEHOLDER)
        })
    }

    fn object_pattern(&mut self, leaves: Leaves) -> Result<Pattern<'a>> {
        let start = self.start();
        self.advance();
        let (mut properties, mut rest) = (self.list(), None);
        while !self.eat(TokenKind::RightBrace) {
            if self.eat(TokenKind::Ellipsis) {
                rest = Some(self.object_rest_target(leaves)?);
                continue;
            }
            let first = self.token;
            let key = self.property_key()?;
            if let PropertyKey::Computed(_) = key {
                self.note_expression_in(leaves);
            }
            if !self.eat(TokenKind::Colon) {
                let ends = matches!(
                    self.token.kind,
                    TokenKind::Comma | TokenKind::RightBrace | TokenKind::Assign
                );
                if !(ends && first.is_identifier_name()) {
                    return self.unexpected();
                }
                self.token = first;
            }
            let element = self.element(leaves)?;
            self.push(&mut properties, (key, element));
            self.end_element(leaves, TokenKind::RightBrace)?;
        }
        let pattern = ObjectPattern {
            properties: properties.into_bump_slice(),
            rest,
            span: self.span_from(start),
        };
        Ok(if self.building {
            Pattern::Object(self.arena.alloc(pattern))
        } else {
            Pattern::Expression(PLACEHOLDER)
        })
    }

    fn object_rest_target(&mut self, leaves: Leaves) -> Result<Pattern<'a>> {
        let (span, may_nest) = (self.token.span, self.is_at_pattern());
        if may_nest && leaves != Leaves::Assign {
            return fail(span, "`...` must be followed by an identifier in declaration contexts");
        }
        let target = self.rest_target(leaves, TokenKind::RightBrace)?;
        if may_nest && self.rewound_at.contains(&span.start) {
            return fail(
                span,
                "`...` must be followed by an assignable reference in assignment contexts",
            );
        }
        Ok(target)
    }

    fn end_element(&mut self, leaves: Leaves, closing: TokenKind) -> Result<()> {
        if leaves == Leaves::Assign && !self.at(closing) && !self.at(TokenKind::Comma) {
            return fail(self.token.span, INVALID_TARGET);
        }
        self.comma_or(closing)
    }
}
