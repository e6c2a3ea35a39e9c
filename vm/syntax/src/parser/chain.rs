//! Member accesses, calls and `new`.

use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{Expr, ExpressionKind, Link, LinkKind};
use crate::scope::{ScopeFlags, Usage};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Allowed,
    /// After `new`, which takes the first argument list for itself.
    Excluded,
}

impl<'a> Parser<'a> {
    /// LeftHandSideExpression
    #[inline(always)]
    pub(super) fn left_hand_side(&mut self) -> Result<Parsed<'a>> {
        use TokenKind::*;
        let base = if self.at(Identifier) && self.token.name != Name::ASYNC {
            self.identifier_reference()?
        } else {
            self.primary()?
        };
        match self.token.kind {
            Dot | QuestionDot | LeftBracket | LeftParen | TemplatePart | TemplateTail => {
                self.chain(base, Calls::Allowed)
            }
            _ => Ok(base),
        }
    }

    fn chain(&mut self, base: Parsed<'a>, calls: Calls) -> Result<Parsed<'a>> {
        let mut links = self.list();
        let mut shape = base.shape();
        // The span of the previous link; empty before the first.
        let mut previous = Span::default();
        let mut in_optional_chain = false;
        loop {
            let optional = self.at(TokenKind::QuestionDot);
            let after_dot = optional || self.at(TokenKind::Dot);
            if optional && calls == Calls::Excluded {
                return fail(self.token.span, "Invalid optional chain from new expression");
            }
            if after_dot {
                self.advance_over_dot();
            }
            in_optional_chain |= optional;
            let start = self.start();
            let kind = match self.token.kind {
                TokenKind::TemplatePart | TokenKind::TemplateTail if in_optional_chain => {
                    return fail(self.token.span, "Invalid tagged template on optional chain");
                }
                TokenKind::LeftBracket if optional || !after_dot => self.keyed_link(&mut shape)?,
                TokenKind::LeftParen if optional || (!after_dot && calls == Calls::Allowed) => {
                    self.call_link(&mut shape, previous, optional)?
                }
                _ if after_dot => self.named_link(&mut shape)?,
                TokenKind::TemplatePart | TokenKind::TemplateTail => {
                    self.expose_arguments(std::mem::replace(&mut shape, Shape::Other));
                    LinkKind::Tagged(self.template(true)?)
                }
                _ => break,
            };
            previous = self.span_from(start);
            self.push(&mut links, Link { kind, optional, span: previous });
        }
        if previous == Span::default() {
            return Ok(base);
        }
        if in_optional_chain {
            self.expose_arguments(shape);
            shape = if shape == Shape::PrivateMember {
                Shape::OptionalPrivateMember
            } else {
                Shape::Other
            };
        }
        let links = links.into_bump_slice();
        Ok(self.node(base.start(), shape, |_| ExpressionKind::Chain { base: base.node, links }))
    }

    #[inline(always)]
    fn named_link(&mut self, shape: &mut Shape) -> Result<LinkKind<'a>> {
        if self.at(TokenKind::PrivateName) {
            *shape = Shape::PrivateMember;
            return Ok(LinkKind::Private(self.private_reference()));
        }
        if !self.token.is_identifier_name() {
            return self.unexpected();
        }
        let of_this = *shape == Shape::This;
        let name = if self.building || of_this {
            self.scanner.property_name(self.token)
        } else {
            Name::EMPTY
        };
        *shape = if of_this { Shape::ThisMember(name) } else { Shape::Member };
        self.advance();
        Ok(LinkKind::Named(name))
    }

    fn keyed_link(&mut self, shape: &mut Shape) -> Result<LinkKind<'a>> {
        self.advance();
        let key = self.allowing_in(Self::expression)?.node;
        self.expect(TokenKind::RightBracket)?;
        *shape = if *shape == Shape::Identifier(Name::ARGUMENTS) {
            Shape::ArgumentsElement
        } else {
            Shape::Member
        };
        Ok(LinkKind::Keyed(key))
    }

    #[inline(always)]
    fn call_link(
        &mut self,
        shape: &mut Shape,
        method: Span,
        optional: bool,
    ) -> Result<LinkKind<'a>> {
        let callee = std::mem::replace(shape, Shape::Call);
        if callee == Shape::Super {
            *shape = Shape::Other;
        }
        self.expose_arguments(callee);
        let arguments = self.arguments(method)?;
        if callee != Shape::Identifier(Name::EVAL) || optional {
            return Ok(LinkKind::Call(arguments));
        }
        self.scopes.add_flags(ScopeFlags::CONTAINS_EVAL);
        if !self.is_strict() {
            self.scopes.add_flags(ScopeFlags::SLOPPY_EVAL);
        }
        Ok(LinkKind::Eval(arguments, self.context & Context::INHERITED_BY_EVAL))
    }

    /// `method` is the name before the parenthesis, if there is one.
    fn arguments(&mut self, method: Span) -> Result<&'a [Expr<'a>]> {
        self.advance();
        self.allowing_in(|parser| {
            let mut arguments = parser.list();
            while !parser.eat(TokenKind::RightParen) {
                if parser.token.name == Name::ARGUMENTS && parser.is_applied_list(method) {
                    parser.applied_arguments_at = Some(parser.start());
                }
                let argument = parser.spread_or_assignment()?;
                parser.push(&mut arguments, argument);
                if !parser.at(TokenKind::RightParen) && !parser.eat(TokenKind::Comma) {
                    if parser.at(TokenKind::Illegal) {
                        return parser.unexpected();
                    }
                    return fail(parser.token.span, "missing ) after argument list");
                }
            }
            Ok(arguments.into_bump_slice())
        })
    }

    /// Whether the argument here follows a comma in a call of `apply`.
    fn is_applied_list(&self, method: Span) -> bool {
        let source = self.scanner.source;
        source.matches(method, "apply")
            && source.matches(Span::new(self.previous_end - 1, self.previous_end), ",")
    }

    #[inline(always)]
    pub(super) fn spread_or_assignment(&mut self) -> Result<Expr<'a>> {
        let start = self.start();
        if !self.eat(TokenKind::Ellipsis) {
            return Ok(self.assignment()?.node);
        }
        let operand = self.assignment()?.node;
        Ok(self.plain_node(start, ExpressionKind::Spread(operand)).node)
    }

    pub(super) fn new_expression(&mut self) -> Result<Parsed<'a>> {
        self.check_stack()?;
        let start = self.start();
        self.advance();
        if self.eat(TokenKind::Dot) {
            self.expect_word(Name::TARGET)?;
            if !self.context.contains(Context::NEW_TARGET) {
                return fail(self.span_from(start), "new.target expression is not allowed here");
            }
            self.scopes.reference(Name::NEW_TARGET, Usage::empty());
            return Ok(self.plain_node(start, ExpressionKind::NewTarget));
        }
        let first = self.token.kind;
        match first {
            TokenKind::Import if self.peek().kind == TokenKind::LeftParen => {
                return fail(self.token.span, "Cannot use new with import");
            }
            TokenKind::Super if self.peek().kind == TokenKind::LeftParen => {
                return fail(self.token.span, UNEXPECTED_SUPER);
            }
            _ => {}
        }
        let base = self.primary()?;
        let callee = self.chain(base, Calls::Excluded)?.node;
        let arguments =
            if self.at(TokenKind::LeftParen) { self.arguments(Span::default())? } else { &[] };
        Ok(self.plain_node(start, ExpressionKind::New { callee, arguments }))
    }

    /// `super`, with a check of the link that must follow.
    pub(super) fn super_base(&mut self) -> Result<Parsed<'a>> {
        let span = self.token.span;
        self.advance();
        let link = self.token.kind;
        let (permission, variables): (_, &[_]) = match link {
            TokenKind::LeftParen => {
                (Context::SUPER_CALL, &[Name::THIS, Name::NEW_TARGET, Name::ACTIVE_FUNCTION])
            }
            TokenKind::Dot if self.peek().kind == TokenKind::PrivateName => {
                return fail(self.peek().span, "Unexpected private field");
            }
            TokenKind::Dot | TokenKind::LeftBracket => {
                (Context::SUPER_PROPERTY, &[Name::THIS, Name::HOME_OBJECT])
            }
            _ => return fail(span, UNEXPECTED_SUPER),
        };
        if !self.context.contains(permission) {
            return fail(span, UNEXPECTED_SUPER);
        }
        for &name in variables {
            self.scopes.reference(name, Usage::empty());
        }
        Ok(self.node(span.start, Shape::Super, |_| ExpressionKind::Super))
    }
}

const UNEXPECTED_SUPER: &str = "'super' keyword unexpected here";
