//! The code of a function: FunctionDeclarationInstantiation, the body and the way out.

use caroni_syntax::Name;
use caroni_syntax::ast::{self, Definition, Element, Function, FunctionForm, Pattern};
use caroni_syntax::scope::{ScopeFlags, Variable, VariableKind};
use rustc_hash::FxHashMap;

use super::Generator;
use super::assembler::Is;
use super::closure::function_kind;
use super::control::Exit;
use super::emit::Value;
use super::environment::{Status, Storage};
use super::frame::Frame;
use super::pattern::Binds;
use super::scope::Placement;
use crate::Instruction::*;
use crate::{
    CompileError, ErrorKind, FunctionCode, FunctionKind, FunctionTemplate, Intrinsic, Register,
};

impl<'a> Generator<'a> {
    pub(crate) fn compile_function(
        mut self,
        function: &'a Function<'a>,
    ) -> Result<FunctionTemplate, CompileError> {
        let template = self.template(function);
        self.finish(*template)
    }

    pub(crate) fn compile_function_code(
        mut self,
        function: &'a Function<'a>,
    ) -> Result<FunctionCode, CompileError> {
        let ast::FunctionBody::Parsed(definition) = function.body else {
            unreachable!("the root is parsed")
        };
        let code = self.function_code(function, definition);
        self.finish(code)
    }

    pub(super) fn function_code(
        &mut self,
        function: &'a Function<'a>,
        definition: &'a Definition<'a>,
    ) -> FunctionCode {
        let kind = function_kind(function.head);
        let frame = Frame::new(
            kind,
            function.facts.strict,
            Some(definition.scope),
            definition.parameters.len() as u32,
        );
        self.in_frame(frame, |g| {
            g.prologue(function.head.form, definition);
            let parameters_and_body = |g: &mut Self| {
                g.instantiate(definition);
                g.function_body(definition);
            };
            match kind {
                FunctionKind::Async => {
                    g.create_coroutine();
                    g.settling(parameters_and_body);
                }
                FunctionKind::Generator | FunctionKind::AsyncGenerator => {
                    g.instantiate(definition);
                    g.generator_body(|g| g.function_body(definition));
                }
                FunctionKind::DerivedConstructor => g.derived_constructor_body(parameters_and_body),
                _ => parameters_and_body(g),
            }
        })
    }

    /// All that comes before the first code of the user's.
    #[inline(never)]
    fn prologue(&mut self, form: FunctionForm, definition: &'a Definition<'a>) {
        let scope = definition.scope;
        self.at(self.scopes[scope].start);
        if matches!(form, FunctionForm::BaseConstructor | FunctionForm::DerivedConstructor) {
            self.emit(RequireNewTarget {});
        }
        if !self.frame.strict
            && self.scopes.variables(scope).any(|variable| variable.name == Name::THIS)
        {
            self.emit(CoerceThis {});
        }
        // Of parameters with one name, the last counts.
        let parameters: FxHashMap<_, _> = named_parameters(definition).collect();
        self.enter_scope(scope, &|variable| match variable.kind {
            VariableKind::Parameter => parameters
                .get(&variable.name)
                .map_or(Placement::Default, |&register| Placement::From(register)),
            _ => place_implicit(variable),
        });
        if self.scopes.variables(scope).any(|variable| variable.kind == VariableKind::Arguments) {
            self.create_arguments(definition, &parameters);
        }
        if form == FunctionForm::BaseConstructor && self.frame.class_has_fields {
            self.initialize_fields(Register::THIS, self.frame.first_level);
        }
    }

    fn create_arguments(
        &mut self,
        definition: &'a Definition<'a>,
        parameters: &FxHashMap<Name, Register>,
    ) {
        let sloppy = !self.frame.strict && definition.has_simple_parameters;
        self.emit(CreateArguments { sloppy: sloppy.into() });
        self.initialize_variable(Name::ARGUMENTS);
        if self.scopes[definition.scope].flags.contains(ScopeFlags::MAPS_ARGUMENTS) {
            let slots = named_parameters(definition).map(|(name, register)| {
                match self.declared(name).storage {
                    Storage::Slot(index) if parameters[&name] == register => {
                        Value::Smi(index.cast_signed())
                    }
                    _ => Value::Undefined,
                }
            });
            let values: Vec<_> = [Value::Accumulator].into_iter().chain(slots).collect();
            self.intrinsic(Intrinsic::MapArguments, &values);
        }
    }

    /// Binds the parameters that are more than a name, and sets up the body's declarations.
    fn instantiate(&mut self, definition: &'a Definition<'a>) {
        let has_body_scope = definition.body.scope != definition.scope;
        for (parameter, index) in definition.parameters.iter().zip(0..) {
            if has_body_scope || !matches!(parameter.target, Pattern::Identifier(_)) {
                self.bind_parameter(parameter, Register::FIRST_PARAMETER.plus(index));
            }
        }
        if let Some(rest) = &definition.rest {
            self.emit(CreateRest { first: definition.parameters.len() as u32 });
            self.assign_accumulator(rest, Binds::Lexical);
        }
        if has_body_scope {
            self.enter_body_scope(definition);
        }
        self.hoist_functions(definition.body.statements);
    }

    fn bind_parameter(&mut self, parameter: &'a Element<'a>, register: Register) {
        if let Pattern::Identifier(identifier) = parameter.target
            && self.declared(identifier.name).storage == Storage::Register(register)
        {
            if parameter.initializer.is_some() {
                self.load(register);
                self.when(Is::Undefined, |g| {
                    g.default_value(parameter);
                    g.store(register);
                });
            }
            return self.environment.mark_initialized(identifier.name);
        }
        match parameter {
            Element { target: pattern @ Pattern::Object(_), initializer: None } => {
                self.destructure(pattern, Binds::Lexical, Value::In(register), None)
            }
            _ => self.assign_element(parameter, Binds::Lexical, |g| g.load(register)),
        }
    }

    /// A `var` of the body starts with the value of the parameter of the same name.
    fn enter_body_scope(&mut self, definition: &'a Definition<'a>) {
        let level = self.environment.level_count();
        self.enter_scope(definition.body.scope, &|_| Placement::Default);
        for variable in self.scopes.variables(definition.body.scope) {
            if variable.kind == VariableKind::Var
                && let Some(parameter) = self.environment.find_below(variable.name, level)
                && parameter.level == self.frame.first_level
                && matches!(parameter.kind, VariableKind::Parameter | VariableKind::Arguments)
            {
                self.read_binding(parameter);
                self.initialize_variable(variable.name);
            }
        }
    }

    fn function_body(&mut self, definition: &'a Definition<'a>) {
        self.statements(&definition.body);
        self.at(definition.body.span.end.saturating_sub(1));
        self.emit(LoadUndefined {});
        self.exit(Exit::Return);
    }

    /// The result is checked after every `catch` and `finally` of the body.
    fn derived_constructor_body(&mut self, body: impl FnOnce(&mut Self)) {
        let region = self.protect(None, body);
        for (_, label) in region.exits {
            let is_object = self.label();
            self.bind(label);
            self.unless(Is::Undefined, |g| {
                g.frame.code.jump_if_object(is_object);
                g.throw_error(
                    ErrorKind::Type,
                    "Derived constructors may only return object or undefined",
                );
            });
            self.forget_this_is_initialized();
            self.load_this();
            self.bind(is_object);
            self.emit(Return {});
        }
    }

    fn forget_this_is_initialized(&mut self) {
        while self.environment.level_count() > self.frame.first_level + 1 {
            self.environment.leave();
        }
        for binding in
            self.environment.innermost_bindings().filter(|binding| binding.name == Name::THIS)
        {
            binding.status = Status::Unknown;
        }
    }
}

/// The parameters that are no patterns, with their registers.
fn named_parameters<'a>(definition: &'a Definition<'a>) -> impl Iterator<Item = (Name, Register)> {
    definition.parameters.iter().zip(0..).filter_map(|(parameter, index)| match parameter.target {
        Pattern::Identifier(identifier) => {
            Some((identifier.name, Register::FIRST_PARAMETER.plus(index)))
        }
        _ => None,
    })
}

/// Places the variables that stand for a frame's fixed registers.
pub(super) fn place_implicit(variable: &Variable) -> Placement {
    match variable.name {
        Name::THIS => Placement::From(Register::THIS),
        Name::NEW_TARGET => Placement::From(Register::NEW_TARGET),
        Name::ACTIVE_FUNCTION => Placement::From(Register::CALLEE),
        _ if variable.kind == VariableKind::FunctionName => Placement::From(Register::CALLEE),
        _ => Placement::Default,
    }
}
