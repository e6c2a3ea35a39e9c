//! Private names.
//!
//! The variable of a private field holds its name. That of a private method or accessor holds the
//! *brand*, one private name that the class gives to each instance, or to itself, as a field. The
//! slots after it hold the functions. So `#x in o` and the check before an access are the same for
//! both, and instances pay one field however many methods there are.

use caroni_syntax::Name;
use caroni_syntax::ast::{Class, ClassMemberKind, FieldKey, FunctionForm, PropertyKey};
use caroni_syntax::scope::VariableKind::{self, *};

use super::Generator;
use super::emit::{NO_ARGUMENTS, Value, single};
use super::environment::{Binding, Storage};
use crate::Instruction::SetKeyed;
use crate::{ErrorKind, Intrinsic, Register};

/// How many slots follow that of a variable.
pub(super) fn function_slots(kind: VariableKind) -> usize {
    match kind {
        PrivateMethod | PrivateGetter | PrivateSetter => 1,
        PrivateGetterAndSetter => 2,
        _ => 0,
    }
}

/// The slot of a private name's function of the given form.
pub(super) fn function_slot(private: Binding, form: FunctionForm) -> Binding {
    let Storage::Slot(brand) = private.storage else {
        unreachable!("private names are in contexts")
    };
    let is_second = private.kind == PrivateGetterAndSetter && form == FunctionForm::Setter;
    Binding { storage: Storage::Slot(brand + 1 + u32::from(is_second)), ..private }
}

/// The private methods and accessors of the class itself, or of its instances.
fn private_methods<'a>(class: &'a Class<'a>, is_static: bool) -> impl Iterator<Item = Name> {
    class.members.iter().filter_map(move |member| match member.kind {
        ClassMemberKind::Method(PropertyKey::Private(name), _) if member.is_static == is_static => {
            Some(name)
        }
        _ => None,
    })
}

impl<'a> Generator<'a> {
    pub(super) fn create_private_names(&mut self, class: &'a Class<'a>) {
        for member in class.members {
            if let ClassMemberKind::Field(FieldKey::Private(name), _) = member.kind {
                self.intrinsic(Intrinsic::CreatePrivateName, &[Value::String(name)]);
                self.initialize_variable(name);
            }
        }
        for is_static in [false, true] {
            if private_methods(class, is_static).next().is_some() {
                let description =
                    class.name.map_or(Value::Literal("anonymous"), |name| Value::String(name.name));
                self.intrinsic(Intrinsic::CreatePrivateName, &[description]);
                private_methods(class, is_static).for_each(|name| self.initialize_variable(name));
            }
        }
    }

    /// Gives an object the class's brand, if there is one.
    pub(super) fn add_brand(&mut self, object: Register, class: &'a Class<'a>, is_static: bool) {
        if let Some(method) = private_methods(class, is_static).next() {
            self.scoped(|g| {
                g.define_data(object, PropertyKey::Private(method), |g, _| {
                    g.load_value(Value::Boolean(true))
                })
            });
        }
    }

    pub(super) fn get_private(&mut self, object: Register, name: Name) {
        let private = self.declared(name);
        self.read_binding(private);
        self.get_keyed(object);
        match private.kind {
            PrivateField => {}
            PrivateMethod => self.read_binding(function_slot(private, FunctionForm::Method)),
            PrivateSetter => {
                self.throw_error(
                    ErrorKind::Type,
                    &format!("'{}' was defined without a getter", self.names.display(name)),
                );
            }
            _ => {
                self.read_binding(function_slot(private, FunctionForm::Getter));
                self.call_on(object, NO_ARGUMENTS);
            }
        }
    }

    /// Assigns the accumulator, which stays.
    pub(super) fn set_private(&mut self, object: Register, name: Name) {
        let private = self.declared(name);
        self.scoped(|g| {
            let value = g.spill();
            g.read_binding(private);
            if private.kind == PrivateField {
                let (key, cache) = (g.spill(), g.frame.cache());
                g.load(value);
                return g.emit(SetKeyed { object, key, cache });
            }
            g.get_keyed(object);
            let name = g.names.display(name);
            match private.kind {
                PrivateMethod => g.throw_error(
                    ErrorKind::Type,
                    &format!("Private method '{name}' is not writable"),
                ),
                PrivateGetter => g.throw_error(
                    ErrorKind::Type,
                    &format!("'{name}' was defined without a setter"),
                ),
                _ => {
                    g.read_binding(function_slot(private, FunctionForm::Setter));
                    g.call_on(object, single(value));
                    g.load(value);
                }
            }
        });
    }
}
