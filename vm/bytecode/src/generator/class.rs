//! ClassDefinitionEvaluation, default constructors, and the functions that initialise fields.

use caroni_syntax::Name;
use caroni_syntax::ast::{Class, ClassMember, ClassMemberKind, Expr, FieldKey, PropertyKey};
use caroni_syntax::scope::ScopeFlags;

use super::Generator;
use super::closure::{Naming, bare_template};
use super::emit::{NO_ARGUMENTS, Value, text_of};
use super::frame::Frame;
use super::function::place_implicit;
use super::private::function_slot;
use crate::Instruction::*;
use crate::{FunctionBody, FunctionKind, FunctionTemplate, Intrinsic, Register};

impl<'a> Generator<'a> {
    #[inline(never)]
    pub(super) fn class(&mut self, class: &'a Class<'a>, naming: Naming<'a>) {
        if !self.frame.code.is_reachable() || self.is_spoilt() {
            return;
        }
        let naming = class.name.map_or(naming, |name| Naming::Name(name.name));
        let was_in_class = std::mem::replace(&mut self.frame.in_class, true);
        self.in_scope(class.name_scope, |g| {
            // The second holds the heritage, and then the prototype.
            let (constructor, prototype) = (g.register(), g.register());
            match class.heritage {
                Some(heritage) => g.value(heritage),
                None => g.emit(LoadHole {}),
            }
            g.store(prototype);
            g.in_scope(class.body_scope, |g| {
                g.create_private_names(class);
                g.define_constructor(class, naming, constructor, prototype);
                for member in class.members {
                    g.scoped(|g| {
                        g.define_member(
                            member,
                            if member.is_static { constructor } else { prototype },
                        )
                    });
                }
                g.finish_class(class, constructor, prototype);
            });
            g.load(constructor);
        });
        self.frame.in_class = was_in_class;
    }

    /// Whether instances get fields or a brand.
    fn has_fields(&self, class: &'a Class<'a>) -> bool {
        self.scopes
            .variables(class.body_scope)
            .any(|variable| variable.name == Name::FIELD_INITIALIZER)
    }

    fn define_constructor(
        &mut self,
        class: &'a Class<'a>,
        naming: Naming<'a>,
        constructor: Register,
        prototype: Register,
    ) {
        let needs_home_object =
            class.constructor.is_some_and(|function| function.facts.needs_home_object);
        self.in_home_scope(needs_home_object, |g| {
            let has_fields = g.has_fields(class);
            let outer_has_fields = std::mem::replace(&mut g.frame.class_has_fields, has_fields);
            let mut template = match class.constructor {
                Some(function) => g.template(function),
                None => g.default_constructor(class),
            };
            g.frame.class_has_fields = outer_has_fields;
            template.source = class.span.into();
            template.expected_properties += instance_field_count(class);
            g.create_closure(template, naming, None);
            g.store(constructor);
            g.at(class.heritage.map_or(class.span, |heritage| heritage.span).start);
            g.intrinsic(Intrinsic::DefineClass, &[Value::In(constructor), Value::In(prototype)]);
            g.store(prototype);
            if needs_home_object {
                g.initialize_variable(Name::HOME_OBJECT);
            }
        });
    }

    #[inline(never)]
    fn default_constructor(&mut self, class: &'a Class<'a>) -> Box<FunctionTemplate> {
        let is_derived = class.heritage.is_some();
        let kind = if is_derived {
            FunctionKind::DerivedConstructor
        } else {
            FunctionKind::BaseConstructor
        };
        let code = self.in_frame(Frame::new(kind, true, None, 0), |g| {
            g.at(class.span.start);
            g.emit(RequireNewTarget {});
            if is_derived {
                g.intrinsic(Intrinsic::GetPrototypeOf, &[Value::In(Register::CALLEE)]);
                let parent = g.spill();
                g.emit(CreateRest { first: 0 });
                g.intrinsic(
                    Intrinsic::ConstructWithArray,
                    &[Value::In(parent), Value::In(Register::NEW_TARGET), Value::Accumulator],
                );
                g.store(Register::THIS);
            }
            if g.frame.class_has_fields {
                g.initialize_fields(Register::THIS, g.frame.first_level);
            }
            g.load(Register::THIS);
            g.emit(Return {});
        });
        bare_template(kind, true, class.span, FunctionBody::Compiled(Box::new(code)))
    }

    /// InitializeInstanceElements for the constructor whose scope has the given level.
    pub(super) fn initialize_fields(&mut self, instance: Register, constructor_level: usize) {
        let initializer = self.environment.find_below(Name::FIELD_INITIALIZER, constructor_level);
        self.read_binding(initializer.expect("a class with fields has an initialiser"));
        self.call_on(instance, NO_ARGUMENTS);
    }

    fn define_member(&mut self, member: &'a ClassMember<'a>, home: Register) {
        self.at(member.position);
        match member.kind {
            ClassMemberKind::Method(PropertyKey::Private(name), function) => {
                self.method_closure(function, Naming::Name(name), home);
                self.write_binding(function_slot(self.declared(name), function.head.form));
            }
            ClassMemberKind::Method(key, function) => {
                self.define_method(home, key, function, false)
            }
            ClassMemberKind::Field(FieldKey::Computed { key, variable }, _) => {
                self.value(key);
                self.emit(ToPropertyKey {});
                self.initialize_variable(variable);
            }
            ClassMemberKind::Field(..) | ClassMemberKind::StaticBlock(_) => {}
        }
    }

    fn finish_class(&mut self, class: &'a Class<'a>, constructor: Register, prototype: Register) {
        if self.has_fields(class) {
            self.initializer_closure(class, false, prototype);
            self.initialize_variable(Name::FIELD_INITIALIZER);
        }
        if let Some(name) = class.name {
            self.load(constructor);
            self.initialize_variable(name.name);
        }
        self.add_brand(constructor, class, true);
        if class.static_scope.is_some() {
            self.initializer_closure(class, true, constructor);
            self.at(class.span.start);
            self.call_on(constructor, NO_ARGUMENTS);
        }
    }

    /// Creates the method that runs the static elements, or that gives an instance its fields.
    fn initializer_closure(&mut self, class: &'a Class<'a>, is_static: bool, home: Register) {
        let scope = if is_static { class.static_scope } else { class.instance_scope };
        let needs_home_object = scope
            .is_some_and(|scope| self.scopes[scope].flags.contains(ScopeFlags::NEEDS_HOME_OBJECT));
        self.with_home_object(needs_home_object, home, |g| {
            let code = g.in_frame(Frame::new(FunctionKind::Method, true, scope, 0), |g| {
                g.at(class.span.start);
                if let Some(scope) = scope {
                    g.enter_scope(scope, &place_implicit);
                }
                if !is_static {
                    g.add_brand(Register::THIS, class, false);
                }
                for member in class.members.iter().filter(|member| member.is_static == is_static) {
                    match &member.kind {
                        ClassMemberKind::Field(key, value) => {
                            g.scoped(|g| g.define_field(*key, *value, member.position))
                        }
                        ClassMemberKind::StaticBlock(block) => g.block(block),
                        ClassMemberKind::Method(..) => {}
                    }
                }
                g.emit(LoadUndefined {});
                g.emit(Return {});
            });
            let mut template = bare_template(
                FunctionKind::Method,
                true,
                class.span,
                FunctionBody::Compiled(Box::new(code)),
            );
            template.name = text_of(if is_static {
                "<static_initializer>"
            } else {
                "<instance_members_initializer>"
            });
            g.create_closure(template, Naming::Anonymous, None);
        });
    }

    fn define_field(&mut self, key: FieldKey<'a>, value: Option<Expr<'a>>, position: u32) {
        let evaluate = |g: &mut Self, naming| {
            match value {
                Some(value) => g.named_value(value, naming),
                None => g.emit(LoadUndefined {}),
            }
            g.at(position);
        };
        match key {
            FieldKey::Name(name) => {
                self.define_data(Register::THIS, PropertyKey::Name(name), evaluate)
            }
            FieldKey::Private(name) => {
                self.define_data(Register::THIS, PropertyKey::Private(name), evaluate)
            }
            FieldKey::Computed { variable, .. } => {
                self.load_internal(variable);
                let key = self.spill();
                evaluate(self, Naming::Key(key));
                self.define_keyed(Register::THIS, key);
            }
        }
    }
}

/// The brand counts as one.
fn instance_field_count(class: &Class<'_>) -> u32 {
    let kinds =
        || class.members.iter().filter(|member| !member.is_static).map(|member| member.kind);
    let has_brand =
        kinds().any(|kind| matches!(kind, ClassMemberKind::Method(PropertyKey::Private(_), _)));
    kinds().filter(|kind| matches!(kind, ClassMemberKind::Field(..))).count() as u32
        + u32::from(has_brand)
}
