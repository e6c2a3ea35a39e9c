//! Entering and leaving scopes: giving variables their registers and context slots.

use caroni_syntax::Name;
use caroni_syntax::ast::{Block, Function, Statement, StatementKind};
use caroni_syntax::scope::{ScopeFlags, ScopeId, ScopeKind, Variable, VariableKind};

use super::Generator;
use super::closure::Naming;
use super::emit::Value;
use super::environment::{Binding, Status, Storage};
use super::private::function_slots;
use crate::scope_description::Slot;
use crate::{Constant, FunctionKind, Instruction, Intrinsic, Register, ScopeDescription};

/// Where a variable goes.
#[derive(Clone, Copy)]
pub(super) enum Placement {
    /// A context slot if it is captured, and otherwise a new register.
    Default,
    /// It starts with the value of this register, and stays there unless it is captured.
    From(Register),
    /// In the module's cell of this number.
    Cell(u32),
    /// Outside the scope: on the global object, or with the caller of eval code.
    Elsewhere,
}

/// The value with which a variable is set up when its scope is entered.
#[derive(Clone, Copy)]
enum Start {
    Copy(Register),
    Undefined,
    Hole,
    EvalVariables,
}

/// The offset of an initialisation that no position in the text is sure to follow.
const NEVER_SURE: u32 = u32::MAX;

impl<'a> Generator<'a> {
    /// Runs `body` in a scope. Entering keeps the accumulator unless the scope is a `switch`'s or
    /// has `var`s; leaving always does.
    pub(super) fn in_scope(&mut self, scope: ScopeId, body: impl FnOnce(&mut Self)) {
        self.scoped(|g| {
            g.enter_scope(scope, &|_| Placement::Default);
            body(g);
            g.leave_scope();
        });
    }

    pub(super) fn in_optional_scope(
        &mut self,
        scope: Option<ScopeId>,
        body: impl FnOnce(&mut Self),
    ) {
        match scope {
            Some(scope) => self.in_scope(scope, body),
            None => self.scoped(body),
        }
    }

    pub(super) fn block(&mut self, block: &'a Block<'a>) {
        self.in_scope(block.scope, |g| {
            g.hoist_functions(block.statements);
            g.statements(block);
        });
    }

    #[inline(never)]
    pub(super) fn enter_scope(&mut self, id: ScopeId, place: &dyn Fn(&Variable) -> Placement) {
        let scope = self.scopes[id];
        let mut variables: Vec<_> = self.scopes.variables(id).collect();
        variables.reverse();
        let (mut bindings, mut slots, mut starts, mut cells) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for variable in variables {
            let &Variable { name, kind, captured, copied_to_var, .. } = variable;
            let (initialized_at, status) = self.dead_zone(variable, scope.kind);
            let placement = place(variable);
            let is_still_undefined = self.frame.is_top_unused();
            let storage = match placement {
                Placement::Elsewhere => continue,
                Placement::Cell(cell) => {
                    cells.push((cell, slots.len() as u32));
                    Storage::Cell(slots.len() as u32)
                }
                _ if captured => Storage::Slot(slots.len() as u32),
                Placement::From(register) => Storage::Register(register),
                Placement::Default => Storage::Register(self.register()),
            };
            // The parameters of a CommonJS module, which are at 0, have no name in the source.
            if let Storage::Register(register) = storage
                && !name.is_internal()
                && variable.position > 0
                && !matches!(kind, VariableKind::Arguments | VariableKind::FunctionName)
            {
                self.frame.code.name_register(register, variable.position);
            }
            let in_register = matches!(storage, Storage::Register(_));
            if !in_register {
                let slot =
                    Slot { kind, initialized_at, holds_cell: matches!(storage, Storage::Cell(_)) };
                slots.push((name, slot));
                let functions = function_slots(kind);
                slots.extend(std::iter::repeat_n(
                    (name, Slot { kind: VariableKind::Internal, ..slot }),
                    functions,
                ));
            }
            let start = match (placement, kind) {
                (Placement::From(register), _) => {
                    (captured && status != Status::Uninitialized).then_some(Start::Copy(register))
                }
                (_, VariableKind::Var | VariableKind::HoistedBlockFunction) => {
                    (!in_register || !is_still_undefined).then_some(Start::Undefined)
                }
                _ if name == Name::EVAL_VARIABLES => Some(Start::EvalVariables),
                _ => (in_register && status == Status::Unknown).then_some(Start::Hole),
            };
            let level = self.environment.level_count();
            let binding =
                Binding { name, kind, storage, level, status, initialized_at, copied_to_var };
            bindings.push(binding);
            starts.extend(start.map(|start| (binding, start)));
        }

        if !slots.is_empty() {
            self.push_context(scope.flags.contains(ScopeFlags::HAS_PARAMETER_EXPRESSIONS), &slots);
        }
        self.environment.enter(!slots.is_empty(), bindings);
        for (cell, index) in cells {
            self.intrinsic(Intrinsic::ModuleCell, &[Value::Smi(cell.cast_signed())]);
            self.emit(Instruction::StoreContextSlot {
                hint: crate::Hint::default(),
                depth: 0,
                index,
            });
        }
        self.set_up_variables(&starts);
    }

    fn dead_zone(&self, variable: &Variable, scope: ScopeKind) -> (u32, Status) {
        let is_derived_this =
            variable.name == Name::THIS && self.frame.kind == FunctionKind::DerivedConstructor;
        match variable.initialized_at {
            // In a cycle, an import can be uninitialised anywhere in the module.
            _ if is_derived_this || variable.kind == VariableKind::Import => {
                (NEVER_SURE, Status::Unknown)
            }
            0 => (0, Status::Initialized),
            _ if scope == ScopeKind::Switch => (NEVER_SURE, Status::Unknown),
            offset => (offset, Status::Uninitialized),
        }
    }

    fn set_up_variables(&mut self, starts: &[(Binding, Start)]) {
        let mut previous = None;
        for &(binding, start) in starts {
            match (previous.replace(start), start) {
                (Some(Start::Undefined), Start::Undefined) | (Some(Start::Hole), Start::Hole) => {}
                (_, Start::Undefined) => self.emit(Instruction::LoadUndefined {}),
                (_, Start::Hole) => self.emit(Instruction::LoadHole {}),
                (_, Start::Copy(source)) => self.load(source),
                (_, Start::EvalVariables) => self.intrinsic(Intrinsic::CreateVariableObject, &[]),
            }
            self.write_binding(binding);
        }
    }

    fn push_context(&mut self, has_parameter_expressions: bool, slots: &[(Name, Slot)]) {
        let description = ScopeDescription::encode(self.names, has_parameter_expressions, slots);
        let scope = self.frame.constant(Constant::Scope(description));
        self.emit(Instruction::PushContext { scope });
    }

    pub(super) fn leave_scope(&mut self) {
        if self.environment.leave() {
            self.emit(Instruction::PopContext {});
        }
    }

    /// If `needed`, runs `body` in a context of its own for the home object of the methods that it
    /// creates. `body` must initialise [`Name::HOME_OBJECT`].
    pub(super) fn in_home_scope(&mut self, needed: bool, body: impl FnOnce(&mut Self)) {
        if !needed {
            return body(self);
        }
        let (name, kind) = (Name::HOME_OBJECT, VariableKind::Internal);
        self.push_context(false, &[(name, Slot { kind, initialized_at: 0, holds_cell: false })]);
        let binding = Binding {
            name,
            kind,
            storage: Storage::Slot(0),
            level: self.environment.level_count(),
            status: Status::Initialized,
            initialized_at: 0,
            copied_to_var: false,
        };
        self.environment.enter(true, [binding]);
        body(self);
        self.leave_scope();
    }

    /// Creates the functions that `statements` declare in the scope just entered.
    pub(super) fn hoist_functions(&mut self, statements: &'a [Statement<'a>]) {
        self.hoist_functions_with(statements, Self::initialize_variable);
    }

    /// `initialize` takes each from the accumulator.
    pub(super) fn hoist_functions_with(
        &mut self,
        statements: &'a [Statement<'a>],
        initialize: fn(&mut Self, Name),
    ) {
        for statement in statements {
            if let StatementKind::Function(function) = statement.kind {
                self.environment.set_hoisting(true);
                self.closure(function, Naming::DefaultExport);
                self.environment.set_hoisting(false);
                initialize(self, declared_name(function));
            }
        }
    }
}

pub(super) fn declared_name(function: &Function<'_>) -> Name {
    function.head.name.map_or(Name::DEFAULT_EXPORT, |name| name.name)
}
