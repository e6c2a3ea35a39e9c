//! Calls, `new` and `super()`.

use caroni_syntax::ast::{Expr, ExpressionKind as Kind, LinkKind, Template};
use caroni_syntax::{Name, Span};

use super::assembler::Is;
use super::emit::{NO_ARGUMENTS, Value};
use super::{EvalFlags, Generator};
use crate::Instruction::*;
use crate::{Constant, ErrorKind, Intrinsic, Register, RegisterList};

/// More arguments than this are passed in an array, to keep the frame small.
const MAX_REGISTER_ARGUMENTS: usize = 256;

#[derive(Clone, Copy)]
pub(super) struct CallSite {
    pub position: u32,
    pub callee: Span,
}

fn needs_array(arguments: &[Expr<'_>]) -> bool {
    arguments.len() > MAX_REGISTER_ARGUMENTS
        || arguments.iter().any(|argument| matches!(argument.kind, Kind::Spread(_)))
}

impl<'a> Generator<'a> {
    fn at_call(&mut self, site: CallSite) {
        self.at_subject(site.position, site.callee);
    }

    pub(super) fn call(
        &mut self,
        callee: Register,
        receiver: Option<Register>,
        link: LinkKind<'a>,
        site: CallSite,
    ) {
        let this = receiver.map_or(Value::Undefined, Value::In);
        let arguments = match link {
            LinkKind::Eval(arguments, context) => {
                let flags =
                    EvalFlags { context, class_has_fields: self.frame.class_has_fields }.encode();
                self.array_literal(arguments, site.position);
                self.at_call(site);
                let values = [Value::In(callee), this, Value::Accumulator, Value::Smi(flags)];
                return self.intrinsic(Intrinsic::CallPossiblyEval, &values);
            }
            LinkKind::Call(arguments) if needs_array(arguments) => {
                self.array_literal(arguments, site.position);
                self.at_call(site);
                return self.intrinsic(
                    Intrinsic::CallWithArray,
                    &[Value::In(callee), this, Value::Accumulator],
                );
            }
            LinkKind::Call(arguments) => self.register_list(arguments),
            LinkKind::Tagged(template) => self.template_arguments(template),
            _ => unreachable!("the link is a call"),
        };
        self.at_call(site);
        let cache = self.frame.cache();
        self.emit(match receiver {
            Some(receiver) => CallMethod { callee, receiver, arguments, cache },
            None => Call { callee, arguments, cache },
        });
    }

    /// Evaluates into consecutive registers, unless the values are variables that lie so already.
    pub(super) fn register_list(&mut self, expressions: &[Expr<'a>]) -> RegisterList {
        let count = expressions.len() as u32;
        let Some(&head) = expressions.first() else { return NO_ARGUMENTS };
        if let Some(first) = self.variable_register(head, 0)
            && expressions
                .iter()
                .zip(0..)
                .skip(1)
                .all(|(&next, index)| self.variable_register(next, 0) == Some(first.plus(index)))
        {
            return RegisterList { first, count };
        }
        let first = self.frame.top;
        for expression in expressions {
            self.temporary(expression);
        }
        RegisterList { first, count }
    }

    fn template_arguments(&mut self, template: &'a Template<'a>) -> RegisterList {
        let cooked =
            template.parts.iter().map(|part| part.cooked.map(|text| self.text(text))).collect();
        let raw = template.parts.iter().map(|part| self.text(part.raw)).collect();
        let constant = self.frame.constant(Constant::Template { cooked, raw });
        self.emit(GetTemplateObject { template: constant });
        let first = self.spill();
        for substitution in template.substitutions {
            self.temporary(substitution);
        }
        RegisterList { first, count: template.parts.len() as u32 }
    }

    pub(super) fn new_expression(
        &mut self,
        callee: Expr<'a>,
        arguments: &'a [Expr<'a>],
        span: Span,
    ) {
        let constructor = self.operand(callee, span.end);
        self.construct(
            constructor,
            constructor,
            arguments,
            CallSite { position: span.start, callee: callee.span },
        );
    }

    fn construct(
        &mut self,
        callee: Register,
        new_target: Register,
        arguments: &'a [Expr<'a>],
        site: CallSite,
    ) {
        if needs_array(arguments) {
            self.array_literal(arguments, site.position);
            self.at_call(site);
            return self.intrinsic(
                Intrinsic::ConstructWithArray,
                &[Value::In(callee), Value::In(new_target), Value::Accumulator],
            );
        }
        let arguments = self.register_list(arguments);
        self.at_call(site);
        let cache = self.frame.cache();
        self.emit(Construct { callee, new_target, arguments, cache });
    }

    pub(super) fn super_call(&mut self, arguments: &'a [Expr<'a>], keyword: Span) {
        let function = self.internal(Name::ACTIVE_FUNCTION);
        self.intrinsic(Intrinsic::GetPrototypeOf, &[function]);
        let parent = self.spill();
        let new_target = self.internal(Name::NEW_TARGET);
        let new_target = self.hold(new_target);
        self.scoped(|g| {
            g.construct(
                parent,
                new_target,
                arguments,
                CallSite { position: keyword.start, callee: keyword },
            )
        });

        let (instance, this) = (parent, self.declared(Name::THIS));
        self.store(instance);
        self.read_binding(this);
        self.unless(Is::Hole, |g| {
            g.throw_error(ErrorKind::Reference, "Super constructor may only be called once")
        });
        self.load(instance);
        self.write_binding(this);
        if self.frame.class_has_fields {
            self.initialize_fields(instance, this.level);
            self.load(instance);
        }
    }
}
