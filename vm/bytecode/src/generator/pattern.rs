//! Destructuring.

use caroni_syntax::Span;
use caroni_syntax::ast::{
    ArrayPattern, Element, Expr, ExpressionKind, ObjectPattern, Pattern, PropertyKey,
};

use super::Generator;
use super::assembler::Is;
use super::assignment::{Use, naming};
use super::emit::{NO_ARGUMENTS, Value};
use super::iteration::IteratorRecord;
use crate::Instruction::*;
use crate::{Intrinsic, Register};

/// What the names in a pattern stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binds {
    /// Variables of the current scope, which it initialises.
    Lexical,
    /// Whatever they resolve to, as in an assignment or a `var` declaration.
    Existing,
}

impl<'a> Generator<'a> {
    /// Destructures `value`, which is left in the accumulator if it is `used`.
    pub(super) fn destructure_value(
        &mut self,
        pattern: &'a Pattern<'a>,
        value: Expr<'a>,
        binds: Binds,
        used: bool,
    ) {
        // A declaration cannot change the variable that it takes apart, but its initialisers can.
        let in_place = match value.kind {
            ExpressionKind::Identifier(name) if binds == Binds::Lexical => {
                self.register_of(name, pattern.span())
            }
            _ => None,
        };
        let source = in_place.map_or_else(
            || {
                self.value(value);
                if used { Value::In(self.spill()) } else { Value::Accumulator }
            },
            Value::In,
        );
        self.destructure(pattern, binds, source, Some(value.span));
        if used {
            self.load_value(source);
        }
    }

    /// Gives the accumulator to a target.
    pub(super) fn assign_accumulator(&mut self, target: &'a Pattern<'a>, binds: Binds) {
        let keeps_accumulator = match *target {
            Pattern::Identifier(name) => {
                binds == Binds::Lexical || !self.may_be_hidden(self.environment.find(name.name))
            }
            Pattern::Expression(_) => false,
            Pattern::Array(_) | Pattern::Object(_) => true,
        };
        self.scoped(|g| {
            let value = if keeps_accumulator { Value::Accumulator } else { Value::In(g.spill()) };
            g.assign_target(target, binds, target.span().end, |g| g.load_value(value));
        });
    }

    /// Evaluates the target, then `load`, whose text ends at `until`, and assigns.
    fn assign_target(
        &mut self,
        target: &'a Pattern<'a>,
        binds: Binds,
        until: u32,
        load: impl FnOnce(&mut Self),
    ) {
        self.scoped(|g| match *target {
            Pattern::Array(_) | Pattern::Object(_) => {
                load(g);
                g.destructure(target, binds, Value::Accumulator, None);
            }
            Pattern::Identifier(identifier) if binds == Binds::Lexical => {
                load(g);
                g.initialize_variable(identifier.name);
            }
            _ => {
                let reference = g.reference(target, until, Use::Once);
                load(g);
                g.at(target.span().start);
                g.store_reference(reference);
            }
        });
    }

    pub(super) fn assign_element(
        &mut self,
        element: &'a Element<'a>,
        binds: Binds,
        load: impl FnOnce(&mut Self),
    ) {
        let until = element.initializer.map_or(element.target.span(), |value| value.span).end;
        self.assign_target(&element.target, binds, until, |g| {
            load(g);
            if element.initializer.is_some() {
                g.when(Is::Undefined, |g| g.default_value(element));
            }
        });
    }

    pub(super) fn default_value(&mut self, element: &'a Element<'a>) {
        if let Some(value) = element.initializer {
            self.named_value(value, naming(&element.target));
        }
    }

    /// `text` is that of `source`, if it has any.
    pub(super) fn destructure(
        &mut self,
        pattern: &'a Pattern<'a>,
        binds: Binds,
        source: Value,
        text: Option<Span>,
    ) {
        if self.is_spoilt() {
            return;
        }
        let subject = text.unwrap_or(Span::new(pattern.span().start, pattern.span().start));
        self.scoped(|g| match *pattern {
            Pattern::Array(pattern) => {
                g.load_value(source);
                g.array_pattern(pattern, binds, subject);
            }
            Pattern::Object(pattern) => g.object_pattern(pattern, binds, source, subject),
            _ => unreachable!("the target is a pattern"),
        });
    }

    fn object_pattern(
        &mut self,
        pattern: &'a ObjectPattern<'a>,
        binds: Binds,
        source: Value,
        subject: Span,
    ) {
        // With a rest element, the registers are laid out as CopyDataProperties takes them.
        let rest = pattern.rest.as_ref().map(|target| (target, self.register()));
        let source = if rest.is_some() { self.register_with(source) } else { self.hold(source) };
        self.load(source);
        self.when(Is::Nullish, |g| {
            g.at_subject(pattern.span.start, subject);
            let key = match pattern.properties.first() {
                Some((PropertyKey::Name(name), _)) => Value::String(*name),
                _ => Value::Undefined,
            };
            g.intrinsic(Intrinsic::RequireDestructurable, &[Value::In(source), key]);
        });
        for (key, element) in pattern.properties {
            let top = self.frame.top;
            let position = element.target.span().start;
            match *key {
                PropertyKey::Name(name) if !self.is_array_index(name) => {
                    if rest.is_some() {
                        self.property_key(*key);
                    }
                    self.assign_element(element, binds, |g| {
                        g.at(position);
                        g.get_named(source, name);
                    });
                }
                _ => {
                    let (key, _) = self.property_key(*key);
                    self.assign_element(element, binds, |g| {
                        g.load(key);
                        g.at(position);
                        g.get_keyed(source);
                    });
                }
            }
            if rest.is_none() {
                self.frame.top = top;
            }
        }
        if let Some((target, object)) = rest {
            let values: Vec<_> =
                (object.0..self.frame.top.0).map(|number| Value::In(Register(number))).collect();
            self.assign_target(target, binds, pattern.span.end, |g| {
                g.object_literal(&[], pattern.span.start);
                g.store(object);
                g.intrinsic(Intrinsic::CopyDataProperties, &values);
                g.load(object);
            });
        }
    }

    /// `open` is undefined once the iterator is done or has thrown, and needs no closing.
    fn array_pattern(&mut self, pattern: &'a ArrayPattern<'a>, binds: Binds, subject: Span) {
        let record = self.get_iterator(subject, false);
        let open = self.register_with(Value::In(record.iterator));
        let region = self.protect(None, |g| {
            for (index, element) in pattern.elements.iter().enumerate() {
                match element {
                    Some(element) => g.assign_element(element, binds, |g| {
                        g.next_element(record, open, index == 0)
                    }),
                    None => g.skip_element(record, open),
                }
            }
            if let Some(target) = &pattern.rest {
                g.assign_target(target, binds, pattern.span.end, |g| {
                    g.remaining_elements(record, open)
                });
            }
        });
        let close = |g: &mut Self| {
            g.load(open);
            g.unless(Is::Undefined, |g| g.close_iterator(record));
        };
        let done = self.label();
        if pattern.rest.is_none() {
            close(self);
        }
        self.jump(done);

        self.handle(&region);
        let exception = self.spill();
        self.load(open);
        self.unless(Is::Undefined, |g| {
            g.intrinsic(Intrinsic::IteratorCloseQuietly, &[Value::In(record.iterator)])
        });
        self.load(exception);
        self.emit(Rethrow {});
        // A generator can be told to return while it is suspended in an initialiser.
        self.complete_exits(&region, close);
        self.bind(done);
    }

    /// Loads the next value, or undefined.
    fn next_element(&mut self, record: IteratorRecord, open: Register, is_first: bool) {
        let ready = self.label();
        if !is_first {
            self.load(open);
            self.jump_if(Is::Undefined, ready);
        }
        self.set(open, Value::Undefined);
        self.emit(IteratorStep { hint: crate::Hint::default(), record: record.iterator });
        self.set(open, Value::In(record.iterator));
        self.when(Is::Hole, |g| g.set(open, Value::Undefined));
        self.bind(ready);
    }

    /// An elision does not read the result's `value`.
    fn skip_element(&mut self, record: IteratorRecord, open: Register) {
        self.load(open);
        self.unless(Is::Undefined, |g| {
            g.set(open, Value::Undefined);
            g.scoped(|g| g.iterator_result(record));
            g.unless(Is::Truthy, |g| g.set(open, Value::In(record.iterator)));
        });
    }

    fn remaining_elements(&mut self, record: IteratorRecord, open: Register) {
        let (site, done) = (self.frame.cache(), self.label());
        self.emit(CreateArray { values: NO_ARGUMENTS, site });
        let array = self.spill();
        self.load(open);
        self.jump_if(Is::Undefined, done);
        self.set(open, Value::Undefined);
        let header = self.frame.code.loop_header();
        self.emit(IteratorStep { hint: crate::Hint::default(), record: record.iterator });
        self.jump_if(Is::Hole, done);
        self.emit(AppendElement { array });
        self.frame.code.loop_back(header);
        self.bind(done);
        self.load(array);
    }
}
