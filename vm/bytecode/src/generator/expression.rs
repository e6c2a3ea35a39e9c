//! The ways to evaluate an expression: for its value, into a register, or for its effects.

use caroni_syntax::Name;
use caroni_syntax::ast::{Expr, ExpressionKind as Kind, UnaryOperator};

use super::Generator;
use super::closure::Naming;
use super::emit::Value;
use super::folding::constant_number;
use super::frame::GlobalAccess;
use crate::Instruction::*;
use crate::{Constant, Intrinsic, Register};

impl<'a> Generator<'a> {
    /// Evaluates into the accumulator.
    pub(super) fn value(&mut self, expression: Expr<'a>) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        let (top, position) = (self.frame.top, expression.span.start);
        match expression.kind {
            Kind::Null => self.emit(LoadNull {}),
            Kind::Boolean(value) => self.load_value(Value::Boolean(value)),
            Kind::Number(value) => self.load_number(value),
            Kind::String(value) => self.load_value(Value::String(value)),
            Kind::BigInt { digits, radix } => {
                let constant =
                    self.frame.constant(Constant::BigInt { digits: digits.into(), radix });
                self.emit(LoadConstant { constant });
            }
            Kind::RegExp { pattern, flags } => {
                let (pattern, flags) = (self.string(pattern), self.string(flags));
                self.at(position);
                self.emit(CreateRegExp { pattern, flags });
            }
            Kind::Template(template) => self.template_literal(template, position),
            Kind::Identifier(name) => {
                let reference = self.variable_reference(name, position);
                self.load_variable(reference, GlobalAccess::Load);
            }
            Kind::This => {
                self.at(position);
                self.load_this();
            }
            Kind::NewTarget => self.load_internal(Name::NEW_TARGET),
            Kind::ImportMeta => self.intrinsic(Intrinsic::ImportMeta, &[]),
            Kind::PrivateName(name) => self.load_internal(name),
            Kind::Hole => self.emit(LoadHole {}),
            Kind::Super | Kind::Spread(_) => unreachable!("the expression around it handles it"),
            Kind::Array(elements) => self.array_literal(elements, position),
            Kind::Object(properties) => self.object_literal(properties, position),
            Kind::Function(function) => self.closure(function, Naming::Anonymous),
            Kind::Class(class) => self.class(class, Naming::Anonymous),
            Kind::Chain { base, links } => {
                self.chain(position, base, links, 0);
            }
            Kind::New { callee, arguments } => {
                self.new_expression(callee, arguments, expression.span)
            }
            Kind::Import { specifier, options } => {
                let specifier = self.temporary(specifier);
                let options =
                    options.map_or(Value::Undefined, |options| Value::In(self.temporary(options)));
                self.at(position);
                self.intrinsic(Intrinsic::DynamicImport, &[Value::In(specifier), options]);
            }
            Kind::Unary { .. } | Kind::Binary { .. }
                if let Some(value) = constant_number(expression) =>
            {
                self.load_number(value)
            }
            Kind::Unary { operator, operand } => self.unary(operator, operand, position),
            Kind::Update { increment, prefix, target } => self.update(target, increment, !prefix),
            Kind::Binary { first, operations } => {
                let outcome = self.binary(first, operations);
                self.materialize(outcome);
            }
            Kind::Logical { operator, operands } => self.logical(operator, operands, Self::value),
            Kind::Conditional { test, consequent, alternate } => {
                self.conditional(test, consequent, alternate, Self::value)
            }
            Kind::Assign { operator, position, target, value } => {
                self.assignment(operator, target, value, position, true)
            }
            Kind::Sequence(operands) => {
                let last = self.all_but_last(operands);
                self.value(last);
            }
            Kind::Yield(operand) => {
                match operand {
                    Some(operand) => self.value(operand),
                    None => self.emit(LoadUndefined {}),
                }
                self.at(position);
                self.yield_value();
            }
            Kind::YieldAll(iterable) => self.yield_all(iterable),
            Kind::Await(operand) => {
                self.value(operand);
                self.at(position);
                self.await_value();
            }
        }
        self.frame.top = top;
    }

    /// Evaluates an expression whose value is not used.
    pub(super) fn effect(&mut self, expression: Expr<'a>) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        let top = self.frame.top;
        match expression.kind {
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => {}
            Kind::Unary { operator: UnaryOperator::Void | UnaryOperator::Not, operand } => {
                self.effect(operand)
            }
            Kind::Update { increment, target, .. } => self.update(target, increment, false),
            Kind::Logical { operator, operands } => self.logical_effect(operator, operands),
            Kind::Conditional { test, consequent, alternate } => {
                self.conditional(test, consequent, alternate, Self::effect)
            }
            Kind::Assign { operator, position, target, value } => {
                self.assignment(operator, target, value, position, false)
            }
            Kind::Sequence(operands) => operands.iter().for_each(|operand| self.effect(operand)),
            _ => self.value(expression),
        }
        self.frame.top = top;
    }

    /// Evaluates all operands of a comma but the last, which it returns.
    pub(super) fn all_but_last(&mut self, operands: &'a [Expr<'a>]) -> Expr<'a> {
        let (last, others) = operands.split_last().expect("a sequence has operands");
        others.iter().for_each(|operand| self.effect(operand));
        last
    }

    /// Evaluates into the accumulator, unless the value is in a variable's register and will stay
    /// there until the text up to `until` has been evaluated.
    pub(super) fn value_anywhere(&mut self, expression: Expr<'a>, until: u32) -> Value {
        if let Some(register) = self.variable_register(expression, until) {
            return Value::In(register);
        }
        self.value(expression);
        Value::Accumulator
    }

    /// A register that holds the value until the text up to `until` has been evaluated.
    pub(super) fn operand(&mut self, expression: Expr<'a>, until: u32) -> Register {
        let value = self.value_anywhere(expression, until);
        self.hold(value)
    }

    /// Evaluates into the next free register.
    pub(super) fn temporary(&mut self, expression: Expr<'a>) -> Register {
        let value = self.value_anywhere(expression, 0);
        self.register_with(value)
    }

    pub(super) fn value_into(&mut self, expression: Expr<'a>, target: Register) {
        let value = self.value_anywhere(expression, 0);
        self.set(target, value);
    }

    /// Whether the expression is `undefined` or `void 0`.
    pub(super) fn is_undefined(&self, expression: Expr<'a>) -> bool {
        match expression.kind {
            Kind::Identifier(Name::UNDEFINED) => {
                self.environment.find(Name::UNDEFINED).is_none() && !self.may_be_hidden(None)
            }
            Kind::Unary { operator: UnaryOperator::Void, operand } => {
                matches!(operand.kind, Kind::Number(_))
            }
            _ => false,
        }
    }
}
