//! Conditions, which become jumps without a boolean in between.

use caroni_syntax::ast::{Expr, ExpressionKind as Kind, LogicalOperator, UnaryOperator};

use super::Generator;
use super::assembler::{Is, Label};

/// The test and its outcome at which a logical operator stops evaluating.
pub(super) fn stops_at(operator: LogicalOperator) -> (Is, bool) {
    match operator {
        LogicalOperator::And => (Is::Truthy, false),
        LogicalOperator::Or => (Is::Truthy, true),
        LogicalOperator::Coalesce => (Is::Nullish, false),
    }
}

impl<'a> Generator<'a> {
    /// Jumps to `label` if ToBoolean of the expression is `when`, and otherwise goes on.
    pub(super) fn branch(&mut self, expression: Expr<'a>, when: bool, label: Label) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        match expression.kind {
            Kind::Boolean(value) => self.branch_constant(value == when, label),
            Kind::Number(value) => self.branch_constant((value != 0.0) == when, label),
            Kind::Unary { operator: UnaryOperator::Not, operand } => {
                self.branch(operand, !when, label)
            }
            Kind::Logical { operator, operands: [others @ .., last] }
                if operator != LogicalOperator::Coalesce =>
            {
                let (stop, done) = (stops_at(operator).1, self.label());
                others.iter().for_each(|operand| {
                    self.branch(operand, stop, if stop == when { label } else { done })
                });
                self.branch(last, when, label);
                self.bind(done);
            }
            Kind::Sequence(operands) => {
                let last = self.all_but_last(operands);
                self.branch(last, when, label);
            }
            Kind::Binary { first, operations } => {
                let outcome = self.binary(first, operations);
                self.frame.code.jump_when(outcome.test, when != outcome.negated, label);
            }
            _ => {
                self.value(expression);
                self.frame.code.jump_when(Is::Truthy, when, label);
            }
        }
    }

    fn branch_constant(&mut self, taken: bool, label: Label) {
        if taken {
            self.jump(label);
        }
    }

    /// `evaluate_last` is for the last operand.
    pub(super) fn logical(
        &mut self,
        operator: LogicalOperator,
        operands: &'a [Expr<'a>],
        evaluate_last: fn(&mut Self, Expr<'a>),
    ) {
        let ((test, outcome), done) = (stops_at(operator), self.label());
        let (last, others) = operands.split_last().expect("an operator has operands");
        for operand in others {
            self.value(operand);
            self.frame.code.jump_when(test, outcome, done);
        }
        evaluate_last(self, last);
        self.bind(done);
    }

    pub(super) fn logical_effect(&mut self, operator: LogicalOperator, operands: &'a [Expr<'a>]) {
        let ((Is::Truthy, stop), [others @ .., last]) = (stops_at(operator), operands) else {
            return self.logical(operator, operands, Self::effect);
        };
        let done = self.label();
        others.iter().for_each(|operand| self.branch(operand, stop, done));
        self.effect(last);
        self.bind(done);
    }

    pub(super) fn conditional(
        &mut self,
        test: Expr<'a>,
        consequent: Expr<'a>,
        alternate: Expr<'a>,
        evaluate: fn(&mut Self, Expr<'a>),
    ) {
        let (otherwise, done) = (self.label(), self.label());
        self.branch(test, false, otherwise);
        evaluate(self, consequent);
        self.jump(done);
        self.bind(otherwise);
        evaluate(self, alternate);
        self.bind(done);
    }
}
