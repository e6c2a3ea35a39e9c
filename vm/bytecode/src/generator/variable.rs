//! Reading and writing variables whose binding is known, and globals.

use caroni_syntax::ast::{Expr, ExpressionKind};
use caroni_syntax::scope::VariableKind;
use caroni_syntax::{Name, Span};

use super::Generator;
use super::assembler::Is;
use super::emit::Value;
use super::environment::{Binding, Status, Storage};
use super::frame::GlobalAccess;
use crate::Instruction::*;
use crate::{ErrorKind, Intrinsic, Register};

impl<'a> Generator<'a> {
    /// The binding of a name, with its status as seen from `position`; none for a global.
    pub(super) fn resolve(&self, name: Name, position: u32) -> Option<Binding> {
        let mut binding = self.environment.find(name)?;
        if binding.level < self.frame.first_level {
            // A closure that is created after the initialisation cannot run before it.
            let depth = self.environment.depth_of(binding.level);
            let in_order = self.environment.ordered_contexts().unbounded_shr(depth) & 1 != 0;
            let is_sure =
                binding.initialized_at == 0 || (in_order && position >= binding.initialized_at);
            binding.status = if is_sure { Status::Initialized } else { Status::Unknown };
        }
        Some(binding)
    }

    /// The register of the variable that `expression` names, if it can stand for the value that
    /// the variable has now until the text up to `until` has been evaluated.
    pub(super) fn variable_register(&self, expression: Expr<'a>, until: u32) -> Option<Register> {
        let name = match expression.kind {
            ExpressionKind::Identifier(name) => name,
            ExpressionKind::This => Name::THIS,
            ExpressionKind::NewTarget => Name::NEW_TARGET,
            _ => return None,
        };
        self.register_of(name, Span::new(expression.span.end, until))
    }

    pub(super) fn register_of(&self, name: Name, unchanged_in: Span) -> Option<Register> {
        let binding = self.environment.find(name)?;
        let Storage::Register(register) = binding.storage else { return None };
        let is_usable = binding.status == Status::Initialized
            && (name.is_internal() || !self.may_be_hidden(Some(binding)))
            && !self.is_assigned_within(name, unchanged_in);
        is_usable.then_some(register)
    }

    /// Loads whatever a binding holds, which may be the hole.
    pub(super) fn read_binding(&mut self, binding: Binding) {
        let depth = self.environment.depth_of(binding.level);
        self.emit(match binding.storage {
            Storage::Register(_) if binding.status == Status::Uninitialized => LoadHole {},
            Storage::Register(source) => Load { source },
            Storage::Slot(index) => LoadContextSlot { depth, index },
            Storage::Cell(index) => LoadCellSlot { depth, index },
        });
    }

    pub(super) fn write_binding(&mut self, binding: Binding) {
        let depth = self.environment.depth_of(binding.level);
        self.emit(match binding.storage {
            Storage::Register(target) => Store { target },
            Storage::Slot(index) => StoreContextSlot { hint: crate::Hint::default(), depth, index },
            Storage::Cell(index) => StoreCellSlot { depth, index },
        });
    }

    /// Loads a variable that no object scope hides.
    pub(super) fn load_static(
        &mut self,
        name: Name,
        binding: Option<Binding>,
        access: GlobalAccess,
    ) {
        let Some(binding) = binding else { return self.load_global(name, access) };
        self.read_binding(binding);
        if binding.status != Status::Initialized {
            let name = self.string(name);
            self.emit(ThrowIfHole { name });
        }
    }

    fn load_global(&mut self, name: Name, access: GlobalAccess) {
        if name == Name::UNDEFINED {
            return self.emit(LoadUndefined {});
        }
        let (cache, name) = (self.frame.global_cache(name, access), self.string(name));
        self.emit(match access {
            GlobalAccess::Load => LoadGlobal { name, cache },
            GlobalAccess::LoadForTypeof => LoadGlobalForTypeof { name, cache },
        });
    }

    /// Assigns the accumulator, which stays, to a variable that no object scope hides.
    pub(super) fn assign_static(&mut self, name: Name, binding: Option<Binding>) {
        // A strict assignment to a missing global throws, but the instruction would be sloppy.
        let must_exist = self.is_strict() && !self.frame.strict;
        let may_be_dead = |binding: Binding| {
            binding.status != Status::Initialized && binding.kind != VariableKind::Import
        };
        if binding.map_or(must_exist, may_be_dead) {
            self.scoped(|g| {
                let value = g.spill();
                g.load_static(name, binding, GlobalAccess::Load);
                g.load(value);
            });
        }
        let Some(binding) = binding else {
            let (name, cache) = (self.string(name), self.frame.cache());
            return self.emit(StoreGlobal { name, cache });
        };
        match binding.kind {
            VariableKind::FunctionName if !self.is_strict() => {}
            VariableKind::Const | VariableKind::Import | VariableKind::FunctionName => {
                self.throw_error(ErrorKind::Type, "Assignment to constant variable.");
            }
            _ => self.write_binding(binding),
        }
    }

    pub(super) fn is_mutable(&self, name: Name) -> bool {
        use VariableKind::{Const, FunctionName, Import};
        self.environment
            .find(name)
            .is_some_and(|binding| !matches!(binding.kind, Const | Import | FunctionName))
    }

    /// Gives the accumulator to a variable as its declaration does.
    pub(super) fn initialize_variable(&mut self, name: Name) {
        match self.environment.find(name) {
            Some(binding) => {
                self.write_binding(binding);
                self.environment.mark_initialized(name);
            }
            None => self.intrinsic(
                Intrinsic::InitializeGlobalLexical,
                &[Value::String(name), Value::Accumulator],
            ),
        }
    }

    /// The binding of a variable that the parser is sure to have declared.
    pub(super) fn declared(&self, name: Name) -> Binding {
        self.environment.find(name).expect("scope analysis declares what the code needs")
    }

    /// The value of one of the engine's own variables, loaded unless it is in a register.
    pub(super) fn internal(&mut self, name: Name) -> Value {
        let binding = self.declared(name);
        if let Storage::Register(register) = binding.storage {
            return Value::In(register);
        }
        self.read_binding(binding);
        Value::Accumulator
    }

    pub(super) fn load_internal(&mut self, name: Name) {
        self.read_binding(self.declared(name));
    }

    pub(super) fn load_this(&mut self) {
        let Some(binding) = self.resolve(Name::THIS, 0) else {
            return self.intrinsic(Intrinsic::GlobalThis, &[]);
        };
        self.read_binding(binding);
        if binding.status != Status::Initialized {
            self.when(Is::Hole, |g| {
                g.throw_error(
                    ErrorKind::Reference,
                    "Must call super constructor in derived class before accessing 'this' or \
                     returning from derived constructor",
                );
            });
        }
    }
}
