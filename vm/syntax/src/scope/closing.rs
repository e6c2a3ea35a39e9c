//! Closing a scope: hoisting, implicit variables, and the resolution of the references inside it.

use bitflags::bitflags;

use super::builder::{OpenScope, ScopeBuilder, Usage};
use super::{ScopeFlags, ScopeId, ScopeKind, Variable, VariableId, VariableKind};
use crate::ast::{FunctionForm, FunctionHead, Identifier};
use crate::{Name, Span};

bitflags! {
    /// The variables that a function has only if something uses them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Implicit: u8 {
        const THIS = 1;
        const NEW_TARGET = 1 << 1;
        const ACTIVE_FUNCTION = 1 << 2;
        const HOME_OBJECT = 1 << 3;
        const ARGUMENTS = 1 << 4;
        /// `arguments` aliases the parameters.
        const MAPPED_ARGUMENTS = 1 << 5;
        const OWN_NAME = 1 << 6;
    }
}

/// The error is a `var` that conflicts with a lexical declaration, at the later of the two.
type Closed<T> = Result<T, Identifier>;

impl ScopeBuilder {
    /// Closes any scope but a function's or an initialiser's.
    pub(crate) fn close(&mut self) -> Closed<ScopeId> {
        let open = self.innermost();
        if self.current().kind.holds_vars() {
            self.hoist_here(open)?;
        } else {
            self.hoist_through(open)?;
        }
        self.resolve(open);
        Ok(open.id)
    }

    pub(crate) fn close_initializer(&mut self) {
        let open = self.innermost();
        // Both are declared at once, because the skipped arrows that use them are not seen.
        if self.current().newest_variable == VariableId::NONE {
            self.declare_receiver_variables(Implicit::THIS | Implicit::NEW_TARGET);
        }
        if self.used_implicitly(open, None).contains(Implicit::HOME_OBJECT) {
            self.add_flags(ScopeFlags::NEEDS_HOME_OBJECT);
        }
        self.resolve(open);
    }

    /// Closes a function's scope and gives its implicit variables. `known` holds those that the
    /// pre-parser found, whose uses may lie in functions that have now been skipped.
    pub(crate) fn close_function(
        &mut self,
        head: FunctionHead,
        may_map_arguments: bool,
        known: Implicit,
    ) -> Closed<Implicit> {
        let open = self.innermost();
        if head.form == FunctionForm::Arrow {
            let borrowed = known | (self.used_implicitly(open, None) & Implicit::HOME_OBJECT);
            return self.close().map(|_| borrowed);
        }
        let own_name = head.name.filter(|_| head.form == FunctionForm::Expression);
        let mut implicit = known | self.used_implicitly(open, own_name.map(|name| name.name));
        match head.form {
            FunctionForm::DerivedConstructor => implicit |= Implicit::THIS,
            FunctionForm::Declaration | FunctionForm::Expression => {
                implicit -= Implicit::ACTIVE_FUNCTION | Implicit::HOME_OBJECT;
            }
            _ => implicit -= Implicit::ACTIVE_FUNCTION,
        }
        self.declare_receiver_variables(implicit);
        let start = self.current().start;
        if implicit.contains(Implicit::ARGUMENTS) && self.find(Name::ARGUMENTS).is_none() {
            self.add(Name::ARGUMENTS, VariableKind::Arguments, start);
        }
        self.hoist_here(open)?;
        if let Some(Identifier { name, span }) = own_name
            && implicit.contains(Implicit::OWN_NAME)
            && self.find(name).is_none()
        {
            self.add(name, VariableKind::FunctionName, span.start);
        }
        self.resolve(open);

        if may_map_arguments
            && (known.contains(Implicit::MAPPED_ARGUMENTS) || self.shows_aliasing(open.id))
        {
            implicit |= Implicit::MAPPED_ARGUMENTS;
            self.map_arguments(open.id);
        }
        Ok(implicit)
    }

    fn used_implicitly(&self, open: OpenScope, own_name: Option<Name>) -> Implicit {
        if self.current().flags.contains(ScopeFlags::CONTAINS_EVAL) {
            return Implicit::all() - Implicit::MAPPED_ARGUMENTS;
        }
        let mut used = Implicit::empty();
        for reference in &self.references[open.references..] {
            used |= match reference.name {
                Name::THIS => Implicit::THIS,
                Name::NEW_TARGET => Implicit::NEW_TARGET,
                Name::ACTIVE_FUNCTION => Implicit::ACTIVE_FUNCTION,
                Name::HOME_OBJECT => Implicit::HOME_OBJECT,
                Name::ARGUMENTS => Implicit::ARGUMENTS,
                name if Some(name) == own_name => Implicit::OWN_NAME,
                _ => continue,
            };
        }
        used
    }

    /// The home object has no variable here: it lives in a context around the method's closure.
    fn declare_receiver_variables(&mut self, implicit: Implicit) {
        let start = self.current().start;
        for (flag, name) in [
            (Implicit::THIS, Name::THIS),
            (Implicit::NEW_TARGET, Name::NEW_TARGET),
            (Implicit::ACTIVE_FUNCTION, Name::ACTIVE_FUNCTION),
        ] {
            if implicit.contains(flag) {
                self.add(name, VariableKind::Internal, start);
            }
        }
    }

    /// Whether a program could see `arguments` and the parameters change together.
    fn shows_aliasing(&self, function: ScopeId) -> bool {
        let of_kind =
            |kind| self.tree.variables(function).filter(move |variable| variable.kind == kind);
        let Some(arguments) = of_kind(VariableKind::Arguments).next() else { return false };
        let escapes = arguments.usage.contains(Usage::ESCAPES)
            || self.tree[function].flags.contains(ScopeFlags::CONTAINS_EVAL);
        of_kind(VariableKind::Parameter)
            .any(|parameter| escapes || parameter.usage.contains(Usage::ASSIGNED))
    }

    /// The arguments object reaches parameters through the context.
    fn map_arguments(&mut self, function: ScopeId) {
        let scope = &mut self.tree.scopes[function.0 as usize];
        scope.flags |= ScopeFlags::MAPS_ARGUMENTS | ScopeFlags::HAS_CAPTURED;
        let mut next = scope.newest_variable;
        while let Some(variable) = self.tree.variables.get_mut(next.0 as usize) {
            variable.captured |= variable.kind == VariableKind::Parameter;
            next = variable.older;
        }
    }

    fn check_var(&mut self, var: Identifier) -> Closed<()> {
        match self.find(var.name) {
            Some(lexical) if lexical.kind.is_lexical() => {
                let start = lexical.position.max(var.span.start);
                let span = Span::new(start, start + (var.span.end - var.span.start));
                Err(Identifier { span, ..var })
            }
            _ => Ok(()),
        }
    }

    fn hoist_through(&mut self, open: OpenScope) -> Closed<()> {
        if self.current().newest_variable == VariableId::NONE {
            return Ok(());
        }
        for index in open.vars..self.vars.len() {
            self.check_var(self.vars[index])?;
        }
        let mut kept = open.block_functions;
        for index in open.block_functions..self.block_functions.len() {
            let id = self.block_functions[index];
            let Variable { name, scope, .. } = *self.variable_mut(id);
            if scope == open.id || !self.find(name).is_some_and(|other| other.kind.is_lexical()) {
                self.block_functions[kept] = id;
                kept += 1;
            }
        }
        self.block_functions.truncate(kept);
        Ok(())
    }

    fn hoist_here(&mut self, open: OpenScope) -> Closed<()> {
        let scope = *self.current();
        for index in open.vars..self.vars.len() {
            let var = self.vars[index];
            self.check_var(var)?;
            if self.find(var.name).is_none() {
                self.add(var.name, VariableKind::Var, var.span.start);
            }
        }
        self.vars.truncate(open.vars);

        let in_function = match scope.kind {
            ScopeKind::Body => self.tree[scope.closure].kind == ScopeKind::Function,
            kind => kind == ScopeKind::Function,
        };
        for index in open.block_functions..self.block_functions.len() {
            let id = self.block_functions[index];
            let Variable { name, position, .. } = *self.variable_mut(id);
            let existing = self.find(name).map(|variable| variable.kind);
            let is_blocked = existing.is_some_and(|kind| !kind.is_var())
                || (in_function && name == Name::ARGUMENTS)
                || (scope.kind == ScopeKind::Body && self.is_parameter(scope.closure, name));
            if !is_blocked {
                self.variable_mut(id).copied_to_var = true;
                if existing.is_none() {
                    self.add(name, VariableKind::HoistedBlockFunction, position);
                }
            }
        }
        self.block_functions.truncate(open.block_functions);

        let is_local =
            matches!(scope.kind, ScopeKind::Function | ScopeKind::Arrow | ScopeKind::Body);
        if is_local && scope.flags.contains(ScopeFlags::SLOPPY_EVAL) {
            self.add(Name::EVAL_VARIABLES, VariableKind::Internal, scope.start);
        }
        Ok(())
    }

    fn is_parameter(&self, function: ScopeId, name: Name) -> bool {
        self.tree.variables(function).any(|variable| variable.name == name)
    }

    /// Binds the references that the scope declares, passes the others outwards, and leaves it.
    fn resolve(&mut self, open: OpenScope) {
        let scope = *self.current();
        if scope.kind.is_closure() || scope.newest_variable != VariableId::NONE {
            self.bind_references(open, scope.kind);
        }
        if scope.kind == ScopeKind::Body
            && self.find(Name::ARGUMENTS).is_some_and(|var| var.kind.is_var())
        {
            // The `var` starts with the value of the function's `arguments`.
            self.reference(Name::ARGUMENTS, Usage::ESCAPES);
        }

        let contains_eval = scope.flags.contains(ScopeFlags::CONTAINS_EVAL);
        let mut next = scope.newest_variable;
        while let Some(variable) = self.tree.variables.get_mut(next.0 as usize) {
            variable.captured |= contains_eval || variable.usage.contains(Usage::CAPTURED);
            let Variable { name, captured, shadowed, older, .. } = *variable;
            if captured {
                self.add_flags(ScopeFlags::HAS_CAPTURED);
            }
            self.name_state(name).innermost = shadowed;
            next = older;
        }

        self.open.pop();
        let mut inherited = ScopeFlags::CONTAINS_EVAL;
        inherited.set(ScopeFlags::SLOPPY_EVAL, !scope.kind.holds_vars());
        if !self.open.is_empty() {
            self.add_flags(scope.flags & inherited);
        }
    }

    /// References that stay are merged by name, so a function passes on each name once.
    fn bind_references(&mut self, open: OpenScope, kind: ScopeKind) {
        let crossing = if kind.is_closure() { Usage::CAPTURED } else { Usage::empty() };
        let has_receiver = matches!(kind, ScopeKind::Function | ScopeKind::Initializer);
        let mut kept = open.references;
        for index in open.references..self.references.len() {
            let mut reference = self.references[index];
            if let Some(variable) = self.find_in(open.id, reference.name) {
                variable.usage |= reference.usage;
                continue;
            }
            if has_receiver && reference.name == Name::HOME_OBJECT {
                continue;
            }
            reference.usage |= crossing;
            let earlier = self.name_state(reference.name).reference as usize;
            if (open.references..kept).contains(&earlier)
                && self.references[earlier].name == reference.name
            {
                self.references[earlier].usage |= reference.usage;
            } else {
                self.name_state(reference.name).reference = kept as u32;
                self.references[kept] = reference;
                kept += 1;
            }
        }
        self.references.truncate(kept);
    }
}
