//! Variables that `with` or sloppy eval code may hide. The bytecode asks each object in turn.

use caroni_syntax::Name;

use super::Generator;
use super::assembler::Is;
use super::emit::Value;
use super::environment::{Binding, ObjectScope};
use super::frame::GlobalAccess;
use crate::Instruction::*;
use crate::{ErrorKind, Intrinsic, Register};

/// The result of ResolveBinding.
#[derive(Clone, Copy)]
pub(super) struct VariableReference {
    pub name: Name,
    position: u32,
    binding: Option<Binding>,
    /// If the name may be hidden: holds the object that has it, or undefined.
    object: Option<Register>,
}

impl Generator<'_> {
    pub(super) fn may_be_hidden(&self, binding: Option<Binding>) -> bool {
        !self.environment.object_scopes_inside(binding).is_empty()
    }

    /// Keeps the accumulator unless the name may be hidden.
    pub(super) fn variable_reference(&mut self, name: Name, position: u32) -> VariableReference {
        self.search_object_scopes(name, position, None)
    }

    /// Also leaves in `receiver` the `this` of a call of the variable.
    pub(super) fn search_object_scopes(
        &mut self,
        name: Name,
        position: u32,
        receiver: Option<Register>,
    ) -> VariableReference {
        let binding = self.resolve(name, position);
        let scopes = self.environment.object_scopes_inside(binding).to_vec();
        if scopes.is_empty() {
            return VariableReference { name, position, binding, object: None };
        }
        self.at(position);
        let (object, found) = (self.register(), self.label());
        self.scoped(|g| {
            let key = g.register_with(Value::String(name));
            for scope in scopes.into_iter().rev() {
                g.load_scope_object(scope);
                g.store(object);
                if scope.is_with {
                    g.intrinsic(Intrinsic::WithHasBinding, &[Value::In(object), Value::In(key)]);
                } else {
                    g.emit(In { key });
                }
                match receiver {
                    Some(receiver) if scope.is_with => g.when(Is::Truthy, |g| {
                        g.set(receiver, Value::In(object));
                        g.jump(found);
                    }),
                    _ => g.jump_if(Is::Truthy, found),
                }
            }
        });
        self.set(object, Value::Undefined);
        self.bind(found);
        VariableReference { name, position, binding, object: Some(object) }
    }

    pub(super) fn load_scope_object(&mut self, scope: ObjectScope) {
        self.emit(LoadContextSlot {
            depth: self.environment.depth_of(scope.level),
            index: scope.slot,
        });
    }

    pub(super) fn load_variable(&mut self, reference: VariableReference, access: GlobalAccess) {
        let VariableReference { name, position, binding, object } = reference;
        self.at(position);
        let Some(object) = object else { return self.load_static(name, binding, access) };
        self.load(object);
        self.either(
            Is::Undefined,
            |g| g.load_static(name, binding, access),
            |g| {
                g.recheck_property(object, name);
                g.either(Is::Truthy, |g| g.get_named(object, name), |g| g.emit(LoadUndefined {}));
            },
        );
    }

    /// Assigns the accumulator, which stays.
    pub(super) fn assign_variable(&mut self, reference: VariableReference) {
        let VariableReference { name, binding, object, .. } = reference;
        let Some(object) = object else { return self.assign_static(name, binding) };
        self.scoped(|g| {
            let value = g.spill();
            g.load(object);
            g.either(
                Is::Undefined,
                |g| {
                    g.load(value);
                    g.assign_static(name, binding);
                },
                |g| {
                    g.recheck_property(object, name);
                    g.load(value);
                    g.set_named(object, name);
                },
            );
        });
    }

    /// Loads whether the object still has the property. In strict code it must.
    fn recheck_property(&mut self, object: Register, name: Name) {
        self.scoped(|g| {
            let key = g.register_with(Value::String(name));
            g.load(object);
            g.emit(In { key });
        });
        if self.is_strict() {
            let message = format!("{} is not defined", self.names.display(name));
            self.unless(Is::Truthy, |g| g.throw_error(ErrorKind::Reference, &message));
        }
    }

    pub(super) fn delete_variable(&mut self, name: Name, position: u32) {
        let VariableReference { binding, object, .. } = self.variable_reference(name, position);
        let delete_static = |g: &mut Self| match binding {
            Some(_) => g.emit(LoadFalse {}),
            None => g.intrinsic(Intrinsic::DeleteGlobal, &[Value::String(name)]),
        };
        let Some(object) = object else { return delete_static(self) };
        self.load(object);
        self.either(Is::Undefined, delete_static, |g| {
            g.load_value(Value::String(name));
            g.emit(Delete { object });
        });
    }
}
