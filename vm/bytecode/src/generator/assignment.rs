//! References, and the operators that write through them.

use caroni_syntax::ast::{
    AssignOperator, Expr, ExpressionKind as Kind, Identifier, Link, LinkKind, Operation, Pattern,
};
use caroni_syntax::{Name, Span};

use super::Generator;
use super::assembler::Is;
use super::closure::Naming;
use super::condition::stops_at;
use super::emit::Value;
use super::frame::GlobalAccess;
use super::object_scope::VariableReference;
use super::pattern::Binds;
use crate::Instruction::*;
use crate::{ErrorKind, Hint, Intrinsic, Register};

/// A target whose parts have been evaluated.
#[derive(Clone, Copy)]
pub(super) enum Reference {
    Variable(VariableReference),
    Named {
        object: Register,
        name: Name,
        position: u32,
    },
    Keyed {
        object: Register,
        key: Register,
        position: u32,
    },
    Private {
        object: Register,
        name: Name,
        position: u32,
    },
    /// The base, the key and the receiver are in consecutive registers.
    Super {
        base: Register,
        position: u32,
    },
    /// A call. The code after it is not reached.
    Invalid,
}

/// Whether a reference will be read before it is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Once,
    ReadAndWrite,
}

impl<'a> Generator<'a> {
    /// Evaluates a target that is no pattern. It stays good until the text up to `until` has been
    /// evaluated.
    pub(super) fn reference(
        &mut self,
        target: &'a Pattern<'a>,
        until: u32,
        usage: Use,
    ) -> Reference {
        match *target {
            Pattern::Identifier(Identifier { name, span }) => {
                Reference::Variable(self.variable_reference(name, span.start))
            }
            Pattern::Expression(expression) => self.expression_reference(expression, until, usage),
            Pattern::Array(_) | Pattern::Object(_) => unreachable!("a pattern is no reference"),
        }
    }

    fn expression_reference(&mut self, target: Expr<'a>, until: u32, usage: Use) -> Reference {
        let (base, links, last) = match target.kind {
            Kind::Identifier(name) => {
                return Reference::Variable(self.variable_reference(name, target.span.start));
            }
            Kind::Chain { base, links: [links @ .., last] } if last.kind.is_member() => {
                (base, links, last)
            }
            _ => {
                self.value(target);
                self.throw_error(ErrorKind::Reference, "Invalid left-hand side in assignment");
                return Reference::Invalid;
            }
        };
        if links.is_empty() && matches!(base.kind, Kind::Super) {
            return self.super_reference(last, usage);
        }
        let object = if links.is_empty() {
            self.operand(base, until)
        } else {
            self.scoped(|g| g.chain(target.span.start, base, links, 0));
            self.spill()
        };
        let position = last.span.start;
        match self.simplified(last.kind) {
            LinkKind::Named(name) => Reference::Named { object, name, position },
            LinkKind::Private(name) => Reference::Private { object, name, position },
            LinkKind::Keyed(expression) => {
                let mut key = self.operand(expression, until);
                if usage == Use::ReadAndWrite && !is_primitive(expression) {
                    self.at(position);
                    key = self.convert_key(object, key);
                }
                Reference::Keyed { object, key, position }
            }
            _ => unreachable!("the link is a member"),
        }
    }

    /// Converts a key once for two accesses. A nullish object must throw before that.
    fn convert_key(&mut self, object: Register, key: Register) -> Register {
        self.load(object);
        self.when(Is::Nullish, |g| {
            g.load(key);
            g.get_keyed(object);
        });
        self.load(key);
        self.emit(ToPropertyKey {});
        self.spill()
    }

    pub(super) fn super_reference(&mut self, link: &'a Link<'a>, usage: Use) -> Reference {
        let base = self.frame.registers(3).first;
        let (key, receiver, position) = (base.plus(1), base.plus(2), link.span.start);
        self.at(position);
        self.load_this();
        self.store(receiver);
        match link.kind {
            LinkKind::Keyed(expression) => self.value_into(expression, key),
            LinkKind::Named(name) => self.set(key, Value::String(name)),
            _ => unreachable!("the parser allows no other member of `super`"),
        }
        self.load_internal(Name::HOME_OBJECT);
        self.intrinsic(Intrinsic::GetPrototypeOf, &[Value::Accumulator]);
        self.store(base);
        if usage == Use::ReadAndWrite {
            self.scoped(|g| {
                let converted = g.convert_key(base, key);
                g.set(key, Value::In(converted));
            });
        }
        Reference::Super { base, position }
    }

    /// GetValue
    pub(super) fn load_reference(&mut self, reference: Reference) {
        match reference {
            Reference::Variable(variable) => self.load_variable(variable, GlobalAccess::Load),
            Reference::Named { object, name, position } => {
                self.at(position);
                self.get_named(object, name);
            }
            Reference::Keyed { object, key, position } => {
                self.load(key);
                self.at(position);
                self.get_keyed(object);
            }
            Reference::Private { object, name, position } => {
                self.at(position);
                self.get_private(object, name);
            }
            Reference::Super { base, position } => {
                self.at(position);
                self.intrinsic(
                    Intrinsic::GetSuperProperty,
                    &[0, 1, 2].map(|index| Value::In(base.plus(index))),
                );
            }
            Reference::Invalid => {}
        }
    }

    /// PutValue of the accumulator, which stays.
    pub(super) fn store_reference(&mut self, reference: Reference) {
        match reference {
            Reference::Variable(variable) => self.assign_variable(variable),
            Reference::Named { object, name, .. } => self.set_named(object, name),
            Reference::Keyed { object, key, .. } if self.is_strict() != self.frame.strict => {
                self.set_by_intrinsic(
                    Intrinsic::SetPropertyStrict,
                    &[Value::In(object), Value::In(key)],
                );
            }
            Reference::Keyed { object, key, .. } => {
                let cache = self.frame.cache();
                self.emit(SetKeyed { object, key, cache });
            }
            Reference::Private { object, name, .. } => self.set_private(object, name),
            Reference::Super { base, .. } => {
                self.set_by_intrinsic(
                    Intrinsic::SetSuperProperty,
                    &[0, 1, 2].map(|index| Value::In(base.plus(index))),
                );
            }
            Reference::Invalid => {}
        }
    }

    /// `object.name = acc`, by the strictness of the code rather than of the function.
    pub(super) fn set_named(&mut self, object: Register, name: Name) {
        if self.is_strict() != self.frame.strict {
            return self.set_by_intrinsic(
                Intrinsic::SetPropertyStrict,
                &[Value::In(object), Value::String(name)],
            );
        }
        let (name, cache) = (self.string(name), self.frame.cache());
        self.emit(SetNamed { object, name, cache });
    }

    fn set_by_intrinsic(&mut self, intrinsic: Intrinsic, target: &[Value]) {
        self.scoped(|g| {
            let value = g.spill();
            g.intrinsic(intrinsic, &[target, &[Value::In(value)]].concat());
            g.load(value);
        });
    }

    /// If the result is not `used`, the accumulator is left with anything.
    pub(super) fn assignment(
        &mut self,
        operator: AssignOperator,
        target: &'a Pattern<'a>,
        value: Expr<'a>,
        position: u32,
        used: bool,
    ) {
        let until = value.span.end;
        match operator {
            AssignOperator::Plain => self.assign(target, value, position, used),
            AssignOperator::Binary(operator) => {
                let reference = self.reference(target, until, Use::ReadAndWrite);
                let in_place = match reference {
                    Reference::Variable(variable) => self.register_of(variable.name, value.span),
                    _ => None,
                };
                if in_place.is_none() {
                    self.load_reference(reference);
                }
                self.operate(
                    in_place.map_or(Value::Accumulator, Value::In),
                    Operation { operator, position, operand: value },
                );
                self.store_reference(reference);
            }
            AssignOperator::Logical(operator) => {
                let reference = self.reference(target, until, Use::ReadAndWrite);
                let ((test, outcome), done) = (stops_at(operator), self.label());
                self.load_reference(reference);
                self.frame.code.jump_when(test, outcome, done);
                self.named_value(value, naming(target));
                self.at(position);
                self.store_reference(reference);
                self.bind(done);
            }
        }
    }

    pub(super) fn assign(
        &mut self,
        target: &'a Pattern<'a>,
        value: Expr<'a>,
        position: u32,
        used: bool,
    ) {
        if matches!(target, Pattern::Array(_) | Pattern::Object(_)) {
            return self.destructure_value(target, value, Binds::Existing, used);
        }
        if !used
            && let Pattern::Identifier(identifier) = target
            && let Some(source) = self.variable_register(value, 0)
            && let Some(target) = self.register_of(identifier.name, Span::default())
            && self.is_mutable(identifier.name)
        {
            return self.emit(Move { source, target });
        }
        let reference = self.reference(target, value.span.end, Use::Once);
        self.named_value(value, naming(target));
        self.at(position);
        self.store_reference(reference);
    }

    /// `++` and `--`.
    pub(super) fn update(&mut self, target: Expr<'a>, increment: bool, gives_old_value: bool) {
        let hint = Hint::default();
        let reference = self.expression_reference(target, target.span.end, Use::ReadAndWrite);
        self.load_reference(reference);
        let old_value = gives_old_value.then(|| {
            self.emit(ToNumeric { hint });
            self.spill()
        });
        self.emit(if increment { Increment { hint } } else { Decrement { hint } });
        self.store_reference(reference);
        if let Some(old_value) = old_value {
            self.load(old_value);
        }
    }
}

pub(super) fn naming<'a>(target: &Pattern<'a>) -> Naming<'a> {
    match *target {
        Pattern::Identifier(identifier) => Naming::Name(identifier.name),
        Pattern::Expression(member) => Naming::Member(member),
        _ => Naming::Anonymous,
    }
}

/// Whether the value is surely no object, so that converting it to a key cannot be observed.
fn is_primitive(expression: Expr<'_>) -> bool {
    matches!(
        expression.kind,
        Kind::Number(_)
            | Kind::String(_)
            | Kind::Template(_)
            | Kind::Unary { .. }
            | Kind::Update { .. }
            | Kind::Binary { .. }
    )
}
