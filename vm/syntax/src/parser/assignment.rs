//! The lowest levels of the expression grammar: comma, assignment, `yield` and the conditional.

use super::identifier::STRICT_EVAL_ARGUMENTS;
use super::{Context, Name, Parsed, Parser, Result, Shape, Span, TokenKind, fail};
use crate::ast::{AssignOperator, ExpressionKind, Identifier, Pattern};
use crate::scope::Usage;
use crate::token::TokenFlags;

const INVALID_TARGET: &str = "Invalid left-hand side in assignment";

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn expression(&mut self) -> Result<Parsed<'a>> {
        let first = self.assignment()?;
        if self.at(TokenKind::Comma) { self.sequence(first) } else { Ok(first) }
    }

    fn sequence(&mut self, first: Parsed<'a>) -> Result<Parsed<'a>> {
        let mut operands = self.list();
        self.push(&mut operands, first.node);
        while self.eat(TokenKind::Comma) {
            let operand = self.assignment()?;
            self.push(&mut operands, operand.node);
        }
        Ok(self.plain_node(first.start(), ExpressionKind::Sequence(operands.into_bump_slice())))
    }

    /// AssignmentExpression
    pub(super) fn assignment(&mut self) -> Result<Parsed<'a>> {
        self.check_stack()?;
        match self.token.kind {
            TokenKind::LeftBracket | TokenKind::LeftBrace => self.literal_or_destructuring(),
            TokenKind::LeftParen => self.expression_or_arrow(),
            _ if self.token.name == Name::ASYNC => self.expression_or_arrow(),
            _ if self.token.name == Name::YIELD && self.context.contains(Context::YIELD) => {
                self.yield_expression()
            }
            _ => {
                let left = self.conditional()?;
                self.assignment_after(left)
            }
        }
    }

    #[inline(never)]
    fn literal_or_destructuring(&mut self) -> Result<Parsed<'a>> {
        let start = self.start();
        if !self.has_rewound_here() {
            let checkpoint = self.checkpoint();
            let left = self.conditional()?;
            if !(self.at(TokenKind::Assign) && left.is_bare(Shape::Literal)) {
                return self.assignment_after(left);
            }
            self.rewind(checkpoint);
        }
        let target = self.assignment_pattern()?;
        if !self.at(TokenKind::Assign) {
            return self.unexpected();
        }
        self.assignment_value(start, AssignOperator::Plain, target)
    }

    #[inline(never)]
    fn expression_or_arrow(&mut self) -> Result<Parsed<'a>> {
        let eager = self.is_at_eager_function();
        if !(self.is_at_summarized_function()
            || self.has_rewound_here()
            || self.is_at_async_parameter())
        {
            let checkpoint = self.checkpoint();
            let left = self.conditional()?;
            if !self.at(TokenKind::Arrow) {
                return self.assignment_after(left);
            }
            self.rewind(checkpoint);
        }
        self.arrow(eager)
    }

    /// `async x =>`, which no expression covers.
    fn is_at_async_parameter(&mut self) -> bool {
        self.token.is_word(Name::ASYNC) && {
            let parameter = self.peek();
            parameter.kind == TokenKind::Identifier
                && !parameter.is_after_newline()
                && self.token_after(parameter).kind == TokenKind::Arrow
        }
    }

    #[inline(always)]
    fn assignment_after(&mut self, left: Parsed<'a>) -> Result<Parsed<'a>> {
        match self.token.kind {
            TokenKind::Assign => self.simple_assignment(left, AssignOperator::Plain),
            TokenKind::BinaryAssign(operator) => {
                self.simple_assignment(left, AssignOperator::Binary(operator))
            }
            TokenKind::LogicalAssign(operator) => {
                self.simple_assignment(left, AssignOperator::Logical(operator))
            }
            TokenKind::Arrow => self.arrow_after(left),
            _ => Ok(left),
        }
    }

    fn arrow_after(&mut self, parameter: Parsed<'a>) -> Result<Parsed<'a>> {
        if parameter.bare_identifier().is_none() {
            return fail(
                self.span_from(parameter.start()),
                "Malformed arrow function parameter list",
            );
        }
        self.scopes.retract_reference();
        self.seek(parameter.start());
        self.arrow(self.is_at_eager_function())
    }

    fn simple_assignment(
        &mut self,
        left: Parsed<'a>,
        operator: AssignOperator,
    ) -> Result<Parsed<'a>> {
        if left.shape() == Shape::Call && matches!(operator, AssignOperator::Logical(_)) {
            return fail(self.span_from(left.start()), INVALID_TARGET);
        }
        let target = self.simple_target(left, INVALID_TARGET)?;
        self.assignment_value(left.start(), operator, target)
    }

    fn assignment_value(
        &mut self,
        start: u32,
        operator: AssignOperator,
        target: Pattern<'a>,
    ) -> Result<Parsed<'a>> {
        let position = self.start();
        self.advance();
        let value = self.assignment()?.node;
        Ok(self.node(start, Shape::Other, |parser| ExpressionKind::Assign {
            operator,
            position,
            target: parser.arena.alloc(target),
            value,
        }))
    }

    /// Checks the expression just parsed as something to assign to, and records the assignment.
    pub(super) fn simple_target(
        &mut self,
        target: Parsed<'a>,
        message: &'static str,
    ) -> Result<Pattern<'a>> {
        let span = self.span_from(target.start());
        match target.shape() {
            Shape::Identifier(name) => {
                self.assign_to_name(name, span)?;
                if !target.is_parenthesized() {
                    return Ok(Pattern::Identifier(Identifier { name, span }));
                }
            }
            Shape::ThisMember(name) => self.assigned_properties.push(name),
            Shape::Member | Shape::PrivateMember | Shape::ArgumentsElement => {
                self.expose_arguments(target.shape())
            }
            // Annex B makes this an error at run time.
            Shape::Call if !self.is_strict() => {}
            _ => return fail(span, message),
        }
        Ok(Pattern::Expression(target.node))
    }

    fn assign_to_name(&mut self, name: Name, span: Span) -> Result<()> {
        if name.is_eval_or_arguments() && self.is_strict() {
            return fail(span, STRICT_EVAL_ARGUMENTS);
        }
        self.scopes.reference(name, Usage::ASSIGNED);
        if self.building {
            self.assignments.push(((self.scopes.current().closure, name), span.start));
        }
        Ok(())
    }

    fn yield_expression(&mut self) -> Result<Parsed<'a>> {
        use TokenKind::*;
        let start = self.start();
        if self.token.flags.contains(TokenFlags::ESCAPED) {
            return fail(self.token.span, "Keyword must not contain escaped characters");
        }
        if self.context.contains(Context::PARAMETERS) {
            return fail(self.token.span, "Yield expression not allowed in formal parameter");
        }
        self.advance();
        let stands_alone = self.at_statement_end()
            || matches!(self.token.kind, RightParen | RightBracket | Comma | Colon | In);
        let kind = if stands_alone {
            ExpressionKind::Yield(None)
        } else if self.eat(TokenKind::STAR) {
            ExpressionKind::YieldAll(self.assignment()?.node)
        } else {
            ExpressionKind::Yield(Some(self.assignment()?.node))
        };
        Ok(self.plain_node(start, kind))
    }

    #[inline(always)]
    fn conditional(&mut self) -> Result<Parsed<'a>> {
        let test = self.short_circuit()?;
        if self.at(TokenKind::Question) { self.branches(test) } else { Ok(test) }
    }

    fn branches(&mut self, test: Parsed<'a>) -> Result<Parsed<'a>> {
        self.advance();
        let consequent = self.allowing_in(Self::assignment)?.node;
        self.expect(TokenKind::Colon)?;
        let alternate = self.assignment()?.node;
        Ok(self.plain_node(
            test.start(),
            ExpressionKind::Conditional { test: test.node, consequent, alternate },
        ))
    }
}
