//! Chains of member accesses and calls, and `delete`.

use caroni_syntax::Span;
use caroni_syntax::ast::{Expr, ExpressionKind as Kind, Link, LinkKind};

use super::Generator;
use super::assembler::{Is, Label};
use super::assignment::{Reference, Use};
use super::call::CallSite;
use super::emit::Value;
use super::frame::GlobalAccess;
use crate::Instruction::*;
use crate::{ErrorKind, Register};

/// A value, with the `this` that it would be called with.
#[derive(Clone, Copy)]
struct Callable {
    value: Value,
    receiver: Option<Register>,
}

impl Callable {
    const RESULT: Self = Self { value: Value::Accumulator, receiver: None };
}

impl<'a> Generator<'a> {
    /// Evaluates a chain that starts at `start` into the accumulator. If it ends in a member, the
    /// result is a register that holds the object until the text up to `until` has been evaluated.
    pub(super) fn chain(
        &mut self,
        start: u32,
        base: Expr<'a>,
        links: &'a [Link<'a>],
        until: u32,
    ) -> Option<Register> {
        let mut skipped = None;
        let receiver = self.follow(start, base, links, until, &mut skipped).receiver;
        self.end_optional_chain(skipped, Value::Undefined);
        receiver
    }

    fn end_optional_chain(&mut self, skipped: Option<Label>, result: Value) {
        if let Some(skipped) = skipped {
            let done = self.label();
            self.jump(done);
            self.bind(skipped);
            self.load_value(result);
            self.bind(done);
        }
    }

    /// An optional link jumps to `skipped`, which is made on demand.
    fn follow(
        &mut self,
        start: u32,
        base: Expr<'a>,
        links: &'a [Link<'a>],
        until: u32,
        skipped: &mut Option<Label>,
    ) -> Callable {
        let top = self.frame.top;
        // A variable that is the base is used by the first link, and by a call of that.
        let base_until = links
            .get(1)
            .map_or(until.max(links.first().map_or(0, |link| link.span.end)), |second| {
                second.span.end
            });
        let (mut current, first) = match (base.kind, links.first()) {
            (Kind::Super, Some(link)) => (self.super_link(base, link), 1),
            (_, Some(link)) if !link.kind.is_member() => (self.callee(base, link.span.end), 0),
            _ => (Callable { value: self.value_anywhere(base, base_until), receiver: None }, 0),
        };
        for (index, link) in links.iter().enumerate().skip(first) {
            self.skip_if_nullish(link, current.value, skipped);
            if link.kind.is_member() {
                self.frame.top = top;
                let object = self.hold(current.value);
                self.get_member(object, link);
                current = Callable { value: Value::Accumulator, receiver: Some(object) };
                continue;
            }
            let previous = index.checked_sub(1).map(|index| &links[index]);
            let position = match (previous, base.kind) {
                (Some(Link { kind: LinkKind::Named(_) | LinkKind::Private(_), span, .. }), _) => {
                    span.start
                }
                (None, Kind::Identifier(_)) => base.span.start,
                _ => link.span.start,
            };
            let callee = previous.map_or(base.span, |previous| Span::new(start, previous.span.end));
            let function = self.hold(current.value);
            self.call(function, current.receiver, link.kind, CallSite { position, callee });
            self.frame.top = top;
            current = Callable::RESULT;
        }
        current
    }

    fn skip_if_nullish(&mut self, link: &Link<'a>, value: Value, skipped: &mut Option<Label>) {
        if link.optional {
            let skipped = *skipped.get_or_insert_with(|| self.label());
            self.load_value(value);
            self.jump_if(Is::Nullish, skipped);
        }
    }

    fn super_link(&mut self, keyword: Expr<'a>, link: &'a Link<'a>) -> Callable {
        if let LinkKind::Call(arguments) = link.kind {
            self.scoped(|g| g.super_call(arguments, keyword.span));
            return Callable::RESULT;
        }
        let reference = self.super_reference(link, Use::Once);
        self.load_reference(reference);
        let receiver =
            if let Reference::Super { base, .. } = reference { Some(base.plus(2)) } else { None };
        Callable { value: Value::Accumulator, receiver }
    }

    /// Evaluates the base of a chain that starts with a call.
    fn callee(&mut self, callee: Expr<'a>, until: u32) -> Callable {
        let position = callee.span.start;
        let receiver = match callee.kind {
            Kind::Chain { base, links } if !self.is_spoilt() => {
                self.chain(position, base, links, until)
            }
            Kind::Identifier(name) if self.may_be_hidden(self.environment.find(name)) => {
                let receiver = self.register_with(Value::Undefined);
                self.scoped(|g| {
                    let reference = g.search_object_scopes(name, position, Some(receiver));
                    g.load_variable(reference, GlobalAccess::Load);
                });
                Some(receiver)
            }
            _ => return Callable { value: self.value_anywhere(callee, until), receiver: None },
        };
        Callable { value: Value::Accumulator, receiver }
    }

    /// `["name"]` is `.name`.
    pub(super) fn simplified(&self, link: LinkKind<'a>) -> LinkKind<'a> {
        match link {
            LinkKind::Keyed(key)
                if let Kind::String(name) = key.kind
                    && !self.is_array_index(name) =>
            {
                LinkKind::Named(name)
            }
            _ => link,
        }
    }

    fn get_member(&mut self, object: Register, link: &'a Link<'a>) {
        let kind = self.simplified(link.kind);
        if let LinkKind::Keyed(key) = kind {
            self.value(key);
        }
        self.at(link.span.start);
        match kind {
            LinkKind::Named(name) => self.get_named(object, name),
            LinkKind::Private(name) => self.get_private(object, name),
            _ => self.get_keyed(object),
        }
    }

    pub(super) fn delete(&mut self, operand: Expr<'a>, position: u32) {
        let (base, links, last) = match operand.kind {
            Kind::Identifier(name) => return self.delete_variable(name, operand.span.start),
            Kind::Chain { base, links: [links @ .., last] } if last.kind.is_member() => {
                (base, links, last)
            }
            _ => {
                self.effect(operand);
                return self.emit(LoadTrue {});
            }
        };
        if links.is_empty() && matches!(base.kind, Kind::Super) {
            self.super_reference(last, Use::Once);
            return self.throw_error(ErrorKind::Reference, "Unsupported reference to 'super'");
        }
        let mut skipped = None;
        let object = self
            .scoped(|g| g.follow(operand.span.start, base, links, last.span.end, &mut skipped))
            .value;
        self.skip_if_nullish(last, object, &mut skipped);
        let object = self.hold(object);
        match last.kind {
            LinkKind::Keyed(key) => self.value(key),
            LinkKind::Named(name) => self.load_value(Value::String(name)),
            _ => unreachable!("the parser lets no private name be deleted"),
        }
        self.at(position);
        self.emit(Delete { object });
        if self.is_strict() != self.frame.strict {
            self.unless(Is::Truthy, |g| g.throw_error(ErrorKind::Type, "Cannot delete property"));
        }
        self.end_optional_chain(skipped, Value::Boolean(true));
    }
}
