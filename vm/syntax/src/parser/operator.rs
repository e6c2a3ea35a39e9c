//! Binary operators, by precedence climbing, and unary ones.

use super::{Context, Name, Parsed, Parser, Result, Shape, TokenKind, fail};
use crate::Span;
use crate::ast::{BinaryOperator, ExpressionKind, LogicalOperator, Operation, UnaryOperator};

type Precedence = u8;

const LOWEST: Precedence = 1;
const BIT_OR: Precedence = 4;

fn logical_precedence(operator: LogicalOperator) -> Precedence {
    match operator {
        LogicalOperator::Coalesce => LOWEST,
        LogicalOperator::Or => 2,
        LogicalOperator::And => 3,
    }
}

fn precedence(operator: BinaryOperator) -> Precedence {
    use BinaryOperator::*;
    match operator {
        BitOr => BIT_OR,
        BitXor => 5,
        BitAnd => 6,
        Equal | NotEqual | StrictEqual | StrictNotEqual => 7,
        Less | LessOrEqual | Greater | GreaterOrEqual | InstanceOf | In => 8,
        ShiftLeft | ShiftRight | ShiftRightUnsigned => 9,
        Add | Subtract => 10,
        Multiply | Divide | Remainder => 11,
        Exponentiate => 12,
    }
}

impl<'a> Parser<'a> {
    /// ShortCircuitExpression
    #[inline(always)]
    pub(super) fn short_circuit(&mut self) -> Result<Parsed<'a>> {
        self.binary(LOWEST)
    }

    /// An expression whose operators bind at least as tightly as `minimum`.
    #[inline(always)]
    fn binary(&mut self, minimum: Precedence) -> Result<Parsed<'a>> {
        use TokenKind::*;
        let left =
            if self.at(PrivateName) { self.private_name_operand(minimum)? } else { self.unary()? };
        if matches!(self.token.kind, Binary(_) | Logical(_) | In | Instanceof) {
            self.operators_after(left, minimum)
        } else {
            Ok(left)
        }
    }

    fn private_name_operand(&mut self, minimum: Precedence) -> Result<Parsed<'a>> {
        let start = self.start();
        if self.peek().kind != TokenKind::In
            || self.context.contains(Context::NO_IN)
            || precedence(BinaryOperator::In) < minimum
        {
            return self.unexpected();
        }
        let name = self.private_reference();
        Ok(self.plain_node(start, ExpressionKind::PrivateName(name)))
    }

    fn binary_operator(&self) -> Option<BinaryOperator> {
        match self.token.kind {
            TokenKind::Binary(operator) => Some(operator),
            TokenKind::Instanceof => Some(BinaryOperator::InstanceOf),
            TokenKind::In if !self.context.contains(Context::NO_IN) => Some(BinaryOperator::In),
            _ => None,
        }
    }

    fn operators_after(&mut self, mut left: Parsed<'a>, minimum: Precedence) -> Result<Parsed<'a>> {
        self.check_stack()?;
        let (mut operations, mut found) = (self.list(), false);
        while let Some(operator) = self.binary_operator()
            && precedence(operator) >= minimum
        {
            let position = self.start();
            self.advance();
            let associates_left = operator != BinaryOperator::Exponentiate;
            let operand =
                self.binary(precedence(operator) + Precedence::from(associates_left))?.node;
            self.push(&mut operations, Operation { operator, position, operand });
            found = true;
        }
        if found {
            let operations = operations.into_bump_slice();
            left = self
                .plain_node(left.start(), ExpressionKind::Binary { first: left.node, operations });
        }
        while let TokenKind::Logical(operator) = self.token.kind
            && logical_precedence(operator) >= minimum
        {
            left = self.logical(left, operator)?;
        }
        Ok(left)
    }

    fn logical(&mut self, first: Parsed<'a>, operator: LogicalOperator) -> Result<Parsed<'a>> {
        let coalesces = operator == LogicalOperator::Coalesce;
        let minimum = if coalesces { BIT_OR } else { logical_precedence(operator) + 1 };
        let mut operands = self.list();
        self.push(&mut operands, first.node);
        while self.eat(TokenKind::Logical(operator)) {
            let operand = self.binary(minimum)?;
            self.push(&mut operands, operand.node);
        }
        // `??` does not mix with the others without parentheses.
        if let TokenKind::Logical(next) = self.token.kind
            && (coalesces || next == LogicalOperator::Coalesce)
        {
            return self.unexpected();
        }
        let operands = operands.into_bump_slice();
        Ok(self.plain_node(first.start(), ExpressionKind::Logical { operator, operands }))
    }

    #[inline(always)]
    fn unary(&mut self) -> Result<Parsed<'a>> {
        let operator = match self.token.kind {
            TokenKind::Not => UnaryOperator::Not,
            TokenKind::Tilde => UnaryOperator::BitNot,
            TokenKind::Binary(BinaryOperator::Add) => UnaryOperator::Plus,
            TokenKind::Binary(BinaryOperator::Subtract) => UnaryOperator::Minus,
            TokenKind::Typeof => UnaryOperator::Typeof,
            TokenKind::Void => UnaryOperator::Void,
            TokenKind::Delete => UnaryOperator::Delete,
            TokenKind::Increment | TokenKind::Decrement => return self.prefix_update(),
            _ if self.is_at_await() => return self.await_expression(),
            _ => {
                let operand = self.left_hand_side()?;
                let is_update =
                    matches!(self.token.kind, TokenKind::Increment | TokenKind::Decrement);
                return if is_update && !self.token.is_after_newline() {
                    self.postfix_update(operand)
                } else {
                    Ok(operand)
                };
            }
        };
        self.unary_operation(operator)
    }

    /// Consumes a prefix operator and parses its operand.
    #[inline(never)]
    fn prefixed_operand(&mut self) -> Result<Parsed<'a>> {
        self.check_stack()?;
        let negates = self.at(TokenKind::Not);
        self.advance();
        if negates && self.at(TokenKind::Function) {
            self.eager_at = Some(self.start());
        }
        self.unary()
    }

    fn unary_operation(&mut self, operator: UnaryOperator) -> Result<Parsed<'a>> {
        let start = self.start();
        let operand = self.prefixed_operand()?;
        if operator == UnaryOperator::Delete {
            let span = self.span_from(operand.start());
            match operand.shape() {
                Shape::Identifier(_) if self.is_strict() => {
                    return fail(span, "Delete of an unqualified identifier in strict mode.");
                }
                Shape::PrivateMember | Shape::OptionalPrivateMember => {
                    return fail(span, "Private fields can not be deleted");
                }
                shape => self.expose_arguments(shape),
            }
        }
        self.reject_exponentiation(start)?;
        Ok(self.plain_node(start, ExpressionKind::Unary { operator, operand: operand.node }))
    }

    fn reject_exponentiation(&self, start: u32) -> Result<()> {
        if !self.at(TokenKind::Binary(BinaryOperator::Exponentiate)) {
            return Ok(());
        }
        fail(
            Span::new(start, self.token.span.end),
            "Unary operator used immediately before exponentiation expression. \
             Parenthesis must be used to disambiguate operator precedence",
        )
    }

    #[inline(always)]
    pub(super) fn is_at_await(&self) -> bool {
        self.token.is_word(Name::AWAIT) && self.context.contains(Context::AWAIT)
    }

    /// Notes that the `await` here suspends the code around it.
    pub(super) fn note_await(&mut self) -> Result<()> {
        if self.context.contains(Context::PARAMETERS) {
            return fail(
                self.token.span,
                "Illegal await-expression in formal parameters of an async function",
            );
        }
        self.has_top_level_await |= self.context.contains(Context::TOP_LEVEL);
        Ok(())
    }

    fn await_expression(&mut self) -> Result<Parsed<'a>> {
        let start = self.start();
        self.note_await()?;
        let operand = self.prefixed_operand()?;
        self.reject_exponentiation(start)?;
        Ok(self.plain_node(start, ExpressionKind::Await(operand.node)))
    }

    fn prefix_update(&mut self) -> Result<Parsed<'a>> {
        let (start, increment) = (self.start(), self.at(TokenKind::Increment));
        let operand = self.prefixed_operand()?;
        self.simple_target(operand, "Invalid left-hand side expression in prefix operation")?;
        Ok(self.plain_node(
            start,
            ExpressionKind::Update { increment, prefix: true, target: operand.node },
        ))
    }

    fn postfix_update(&mut self, operand: Parsed<'a>) -> Result<Parsed<'a>> {
        let increment = self.at(TokenKind::Increment);
        self.simple_target(operand, "Invalid left-hand side expression in postfix operation")?;
        self.advance();
        Ok(self.plain_node(
            operand.start(),
            ExpressionKind::Update { increment, prefix: false, target: operand.node },
        ))
    }
}
