//! Scripts, eval code and modules, whose declarations are visible outside them.

use caroni_syntax::ast::{Block, Module};
use caroni_syntax::scope::{ScopeKind, Variable, VariableKind};
use caroni_syntax::{Name, Span};
use rustc_hash::FxHashMap;

use super::Generator;
use super::assembler::Is;
use super::closure::bare_template;
use super::control::Exit;
use super::emit::Value;
use super::environment::{Binding, ObjectScope};
use super::frame::Frame;
use super::function::place_implicit;
use super::scope::Placement;
use crate::Instruction::*;
use crate::{
    CompileError, Constant, FunctionBody, FunctionKind, FunctionTemplate, GlobalDeclaration,
    Intrinsic, Register,
};

/// Where the `var`s of the code being generated live.
#[derive(Clone, Copy)]
pub(super) enum VarScope {
    /// In a scope of its own function.
    Local,
    /// On the global object. Those of eval code can be deleted.
    Global { configurable: bool },
    /// With the function that called eval.
    Caller(ObjectScope),
}

impl<'a> Generator<'a> {
    pub(crate) fn compile_script(
        mut self,
        body: &'a Block<'a>,
        strict: bool,
    ) -> Result<FunctionTemplate, CompileError> {
        let is_eval = self.scopes[body.scope].kind == ScopeKind::Eval;
        let mut frame = Frame::new(FunctionKind::Script, strict, Some(body.scope), 0);
        frame.var_scope = match self
            .environment
            .object_scopes_inside(None)
            .iter()
            .rfind(|scope| !scope.is_with)
        {
            _ if is_eval && strict => VarScope::Local,
            Some(&caller) => VarScope::Caller(caller),
            None => VarScope::Global { configurable: is_eval },
        };
        let var_scope = frame.var_scope;
        let is_exported = |variable: &Variable| !is_eval || (!strict && variable.kind.is_var());
        let mut exported: Vec<_> =
            self.scopes.variables(body.scope).filter(|variable| is_exported(variable)).collect();
        exported.reverse();
        self.check_against_caller(&exported, var_scope)?;
        exported.retain(|variable| !self.is_var_blocked(variable.name, var_scope));

        let code = self.in_frame(frame, |g| {
            let completion = g.register();
            g.frame.completion = Some(completion);
            g.enter_scope(body.scope, &|variable| {
                if is_exported(variable) { Placement::Elsewhere } else { Placement::Default }
            });
            match var_scope {
                VarScope::Local => {}
                VarScope::Global { configurable } => g.declare_globals(&exported, configurable),
                VarScope::Caller(caller) => {
                    exported.iter().for_each(|variable| g.declare_in_caller(variable.name, caller))
                }
            }
            g.hoist_functions_with(body.statements, Self::initialize_top_level_function);
            g.statements(body);
            g.load(completion);
            g.emit(Return {});
        });
        self.finish(*bare_template(
            FunctionKind::Script,
            strict,
            body.span,
            FunctionBody::Compiled(Box::new(code)),
        ))
    }

    /// The early errors of direct eval code that depend on the scopes around the call.
    fn check_against_caller(
        &self,
        exported: &[&Variable],
        var_scope: VarScope,
    ) -> Result<(), CompileError> {
        if let Some(private) = self
            .tree
            .outer_private_names
            .iter()
            .find(|private| self.environment.find(private.name).is_none())
        {
            return Err(CompileError::undeclared_private_name(
                private.span,
                &self.names.display(private.name),
            ));
        }
        let is_declared =
            |variable: &&&Variable| variable.kind != VariableKind::HoistedBlockFunction;
        match exported
            .iter()
            .filter(is_declared)
            .find(|variable| self.is_var_blocked(variable.name, var_scope))
        {
            Some(&&Variable { name, position, .. }) => {
                let span = Span::new(position, position + self.names.text(name).len() as u32);
                Err(CompileError::redeclaration(span, &self.names.display(name)))
            }
            None => Ok(()),
        }
    }

    /// Whether a `var` of eval code would hoist past a lexical declaration of its caller.
    fn is_var_blocked(&self, name: Name, var_scope: VarScope) -> bool {
        let outer = self.environment.outer_scopes();
        let first = if let VarScope::Caller(caller) = var_scope { caller.level } else { 0 };
        (first..outer.len()).any(|level| {
            self.environment.find_in_outer(name, level).is_some_and(|binding| match binding.kind {
                // An eval among the parameters declares its variables outside them.
                VariableKind::Parameter | VariableKind::Arguments => {
                    outer[level].has_parameter_expressions()
                }
                kind => kind.is_lexical(),
            })
        })
    }

    fn declare_globals(&mut self, variables: &[&Variable], configurable: bool) {
        if variables.is_empty() {
            return;
        }
        let entries = variables.iter().flat_map(|variable| {
            let declaration = match variable.kind {
                VariableKind::Function => GlobalDeclaration::Function,
                VariableKind::HoistedBlockFunction => GlobalDeclaration::BlockFunction,
                VariableKind::Let => GlobalDeclaration::Let,
                VariableKind::Const => GlobalDeclaration::Const,
                _ => GlobalDeclaration::Var,
            };
            [
                Constant::String(self.text(variable.name)),
                Constant::Number(f64::from(declaration as u8)),
            ]
        });
        let elements = Constant::Elements(entries.collect());
        let (elements, site) = (self.frame.constant(elements), self.frame.cache());
        self.emit(CreateArrayFromConstant { elements, site });
        self.intrinsic(
            Intrinsic::DeclareGlobals,
            &[Value::Accumulator, Value::Boolean(configurable)],
        );
    }

    /// The variable of this name that the caller of eval declares itself.
    fn callers_var(&self, name: Name, caller: ObjectScope) -> Option<Binding> {
        self.environment
            .find_in_outer(name, caller.level)
            .filter(|binding| binding.kind != VariableKind::FunctionName)
    }

    fn declare_in_caller(&mut self, name: Name, caller: ObjectScope) {
        if self.callers_var(name, caller).is_some() {
            return;
        }
        self.scoped(|g| {
            let key = g.register_with(Value::String(name));
            g.load_scope_object(caller);
            let object = g.spill();
            g.emit(In { key });
            g.unless(Is::Truthy, |g| {
                g.emit(LoadUndefined {});
                g.define_keyed(object, key);
            });
        });
    }

    fn assign_in_caller(&mut self, name: Name, caller: ObjectScope) {
        if let Some(binding) = self.callers_var(name, caller) {
            return self.write_binding(binding);
        }
        self.scoped(|g| {
            let value = g.spill();
            g.load_scope_object(caller);
            let object = g.spill();
            g.load(value);
            g.set_named(object, name);
        });
    }

    fn initialize_top_level_function(&mut self, name: Name) {
        match self.frame.var_scope {
            VarScope::Local => self.initialize_variable(name),
            VarScope::Global { configurable } => self.intrinsic(
                Intrinsic::InitializeGlobalFunction,
                &[Value::String(name), Value::Accumulator, Value::Boolean(configurable)],
            ),
            VarScope::Caller(caller) => self.assign_in_caller(name, caller),
        }
    }

    /// Annex B: evaluating the declaration of a function in a block assigns it to the `var`.
    pub(super) fn copy_block_function(&mut self, name: Name) {
        let Some(function) = self.environment.find(name).filter(|binding| binding.copied_to_var)
        else {
            return;
        };
        self.read_binding(function);
        match self.frame.var_scope {
            VarScope::Local => {
                let hidden = |binding: &Binding| self.environment.find_below(name, binding.level);
                let var = std::iter::successors(Some(function), hidden)
                    .find(|binding| binding.kind.is_var());
                self.write_binding(var.expect("scope analysis declared the var"));
            }
            var_scope if self.is_var_blocked(name, var_scope) => {}
            VarScope::Global { .. } => {
                self.intrinsic(
                    Intrinsic::AssignGlobalBlockFunction,
                    &[Value::String(name), Value::Accumulator],
                );
            }
            VarScope::Caller(caller) => self.assign_in_caller(name, caller),
        }
    }

    pub(crate) fn compile_module(
        mut self,
        module: &'a Module<'a>,
        cells: &FxHashMap<Name, u32>,
    ) -> Result<FunctionTemplate, CompileError> {
        let body = &module.body;
        let code =
            self.in_frame(Frame::new(FunctionKind::Module, true, Some(body.scope), 0), |g| {
                g.set(Register::THIS, Value::Undefined);
                g.enter_scope(body.scope, &|variable| match cells.get(&variable.name) {
                    Some(&cell) => Placement::Cell(cell),
                    None => place_implicit(variable),
                });
                g.hoist_functions(body.statements);
                g.create_coroutine();
                g.scoped(|g| {
                    let mode = g.register();
                    g.suspend(mode);
                });
                let evaluate = |g: &mut Self| {
                    g.statements(body);
                    g.emit(LoadUndefined {});
                    g.exit(Exit::Return);
                };
                if module.has_top_level_await { g.settling(evaluate) } else { evaluate(g) }
            });
        self.finish(*bare_template(
            FunctionKind::Module,
            true,
            body.span,
            FunctionBody::Compiled(Box::new(code)),
        ))
    }
}
