//! `using` and `await using`.
//!
//! The resources of a block are known from its text, so each has two registers instead of a place
//! on a stack: its value, and its dispose method. The method is undefined if there is nothing to
//! do, and null for an `await using` of `null` or `undefined`, which still awaits.

use caroni_syntax::Span;
use caroni_syntax::ast::{DeclarationKind, Variables};

use super::Generator;
use super::assembler::Is;
use super::control::Completion;
use super::emit::{NO_ARGUMENTS, Value};
use crate::Instruction::*;
use crate::{Hint, Intrinsic, Register};

/// The kind of each resource that the declarations add.
pub(super) fn resources<'a>(
    declarations: impl IntoIterator<Item = Variables<'a>>,
) -> Vec<DeclarationKind> {
    let using = declarations.into_iter().filter(|variables| variables.kind.is_using());
    using
        .flat_map(|variables| std::iter::repeat_n(variables.kind, variables.declarators.len()))
        .collect()
}

/// DisposeResources's `needsAwait` and `hasAwaited`.
#[derive(Clone, Copy)]
struct Awaits {
    needed: Register,
    done: Register,
}

impl Generator<'_> {
    /// Runs `body`, which adds `resources` in order, and disposes of those that it reached.
    pub(super) fn disposing(
        &mut self,
        resources: &[DeclarationKind],
        text: Span,
        body: impl FnOnce(&mut Self),
    ) {
        if resources.is_empty() {
            return body(self);
        }
        self.scoped(|g| {
            let registers = g.frame.registers(2 * resources.len() as u32);
            g.emit(LoadUndefined {});
            registers.iter().for_each(|register| g.store(register));
            let outer = std::mem::replace(&mut g.frame.next_resource, registers.first);
            g.finally(text, body, |g, completion| {
                g.dispose_resources(resources, registers.first, completion)
            });
            g.frame.next_resource = outer;
        });
    }

    /// AddDisposableResource for the accumulator, which stays.
    pub(super) fn add_resource(&mut self, kind: DeclarationKind) {
        let (value, method) = (self.frame.next_resource, self.frame.next_resource.plus(1));
        self.frame.next_resource = value.plus(2);
        let is_async = kind == DeclarationKind::AwaitUsing;
        self.store(value);
        self.either(
            Is::Nullish,
            |g| g.emit(if is_async { LoadNull {} } else { LoadUndefined {} }),
            |g| {
                g.intrinsic(
                    Intrinsic::GetDisposeMethod,
                    &[Value::In(value), Value::Boolean(is_async)],
                )
            },
        );
        self.store(method);
        self.load(value);
    }

    fn dispose_resources(
        &mut self,
        resources: &[DeclarationKind],
        first: Register,
        completion: Completion,
    ) {
        let awaits = resources.contains(&DeclarationKind::AwaitUsing).then(|| Awaits {
            needed: self.register_with(Value::Boolean(false)),
            done: self.register_with(Value::Boolean(false)),
        });
        for (index, &kind) in resources.iter().enumerate().rev() {
            let value = first.plus(2 * index as u32);
            let method = value.plus(1);
            self.load(method);
            self.unless(Is::Undefined, |g| match awaits {
                Some(awaits) if kind == DeclarationKind::AwaitUsing => g.either(
                    Is::Null,
                    |g| g.set(awaits.needed, Value::Boolean(true)),
                    |g| g.dispose(value, method, Some(awaits), completion),
                ),
                _ => {
                    if let Some(awaits) = awaits {
                        g.await_if_owed(awaits);
                    }
                    g.dispose(value, method, None, completion);
                }
            });
        }
        if let Some(awaits) = awaits {
            self.await_if_owed(awaits);
        }
    }

    fn await_if_owed(&mut self, awaits: Awaits) {
        let done = self.label();
        self.load(awaits.needed);
        self.jump_unless(Is::Truthy, done);
        self.load(awaits.done);
        self.jump_if(Is::Truthy, done);
        self.set(awaits.needed, Value::Undefined);
        self.await_value();
        self.bind(done);
    }

    /// An exception becomes the completion, and suppresses one that was.
    fn dispose(
        &mut self,
        value: Register,
        method: Register,
        awaits: Option<Awaits>,
        completion: Completion,
    ) {
        let call = |g: &mut Self| {
            g.call_method(method, value, NO_ARGUMENTS);
            if let Some(awaits) = awaits {
                let result = g.spill();
                g.set(awaits.done, Value::Boolean(true));
                g.load(result);
                g.await_value();
            }
        };
        self.catching(None, call, |g| {
            let error = g.spill();
            g.load_value(Value::Smi(Completion::THROW));
            g.emit(StrictEqual { hint: Hint::default(), lhs: completion.token });
            g.either(
                Is::Truthy,
                |g| {
                    g.intrinsic(
                        Intrinsic::CreateSuppressedError,
                        &[Value::In(error), Value::In(completion.value)],
                    )
                },
                |g| g.load(error),
            );
            g.store(completion.value);
            g.set(completion.token, Value::Smi(Completion::THROW));
        });
    }
}
