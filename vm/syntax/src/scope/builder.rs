//! Records scopes, declarations and references as the parser meets them.
//!
//! Everything is kept on stacks. That makes it cheap to forget what was recorded since a [`Mark`],
//! as the parser must when it rewinds and when it leaves a function that it only pre-parsed.

use bitflags::bitflags;

use super::{Scope, ScopeFlags, ScopeId, ScopeKind, Scopes, Variable, VariableId, VariableKind};
use crate::Name;
use crate::ast::Identifier;

bitflags! {
    /// How a name is used, besides being read.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Usage: u8 {
        const ASSIGNED = 1;
        /// From inside another function.
        const CAPTURED = 1 << 1;
        /// `arguments` is used in a way that may change its elements.
        const ESCAPES = 1 << 2;
    }
}

/// A use of a name that no closed scope declares.
#[derive(Clone, Copy)]
pub(super) struct Reference {
    pub name: Name,
    pub usage: Usage,
}

/// A scope that the parser is inside, with the heights of the stacks when it was entered.
#[derive(Clone, Copy)]
pub(super) struct OpenScope {
    pub id: ScopeId,
    pub references: usize,
    pub vars: usize,
    pub block_functions: usize,
}

/// What is known of a name in the open scopes.
#[derive(Clone, Copy)]
pub(super) struct NameState {
    pub innermost: VariableId,
    /// Where in `references` the name was last kept; a hint for merging duplicates.
    pub reference: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    scopes: usize,
    variables: usize,
    references: usize,
    flags: ScopeFlags,
}

/// The initialiser of the variable is still being parsed.
const PENDING: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct ScopeBuilder {
    pub(super) tree: Scopes,
    pub(super) open: Vec<OpenScope>,
    pub(super) references: Vec<Reference>,
    /// `var` declarations on their way up. They are declared when their scope closes.
    pub(super) vars: Vec<Identifier>,
    /// Functions in blocks that Annex B may still hoist.
    pub(super) block_functions: Vec<VariableId>,
    /// Indexed by name.
    names: Vec<NameState>,
}

impl ScopeBuilder {
    pub(crate) fn finish(self) -> Scopes {
        self.tree
    }

    pub(crate) fn memory(&self) -> usize {
        size_of_val(&*self.tree.scopes)
            + size_of_val(&*self.tree.variables)
            + size_of_val(&*self.references)
            + size_of_val(&*self.vars)
            + size_of_val(&*self.names)
    }

    pub(crate) fn open(&mut self, kind: ScopeKind, start: u32) -> ScopeId {
        let id = ScopeId(self.tree.scopes.len() as u32);
        let closure = if kind.is_closure() { id } else { self.current().closure };
        let flags = ScopeFlags::empty();
        self.tree.scopes.push(Scope {
            kind,
            flags,
            closure,
            start,
            newest_variable: VariableId::NONE,
        });
        self.enter(id);
        id
    }

    /// Opens a closed scope again, for the next member of a class.
    pub(crate) fn reopen(&mut self, id: ScopeId) {
        self.enter(id);
        let mut next = self.tree[id].newest_variable;
        while let Some(&Variable { name, older, .. }) = self.variable(next) {
            let shadowed = std::mem::replace(&mut self.name_state(name).innermost, next);
            self.variable_mut(next).shadowed = shadowed;
            next = older;
        }
    }

    fn enter(&mut self, id: ScopeId) {
        self.open.push(OpenScope {
            id,
            references: self.references.len(),
            vars: self.vars.len(),
            block_functions: self.block_functions.len(),
        });
    }

    pub(super) fn innermost(&self) -> OpenScope {
        *self.open.last().expect("the root scope is open")
    }

    pub(crate) fn current(&self) -> &Scope {
        &self.tree[self.innermost().id]
    }

    pub(super) fn current_mut(&mut self) -> &mut Scope {
        let id = self.innermost().id;
        &mut self.tree.scopes[id.0 as usize]
    }

    pub(crate) fn flags(&self, id: ScopeId) -> ScopeFlags {
        self.tree[id].flags
    }

    pub(crate) fn add_flags(&mut self, flags: ScopeFlags) {
        self.current_mut().flags |= flags;
    }

    pub(super) fn variable(&self, id: VariableId) -> Option<&Variable> {
        self.tree.variables.get(id.0 as usize)
    }

    pub(super) fn variable_mut(&mut self, id: VariableId) -> &mut Variable {
        &mut self.tree.variables[id.0 as usize]
    }

    #[inline]
    pub(super) fn name_state(&mut self, name: Name) -> &mut NameState {
        if name.index() >= self.names.len() {
            let unknown = NameState { innermost: VariableId::NONE, reference: 0 };
            self.names.resize(name.index() + 64, unknown);
        }
        &mut self.names[name.index()]
    }

    /// The variable of this name in `scope`, if no scope inside it has one too.
    #[inline]
    pub(super) fn find_in(&mut self, scope: ScopeId, name: Name) -> Option<&mut Variable> {
        let id = self.names.get(name.index())?.innermost;
        self.tree.variables.get_mut(id.0 as usize).filter(|variable| variable.scope == scope)
    }

    /// The variable of this name in the current scope.
    pub(crate) fn find(&mut self, name: Name) -> Option<&mut Variable> {
        self.find_in(self.innermost().id, name)
    }

    /// Whether the current scope is the body of a function or `catch` with this parameter.
    pub(super) fn hides_parameter(&mut self, name: Name) -> bool {
        let [.., parent, current] = self.open[..] else { return false };
        let is_body = self.tree[current.id].kind == ScopeKind::Body
            || (self.tree[parent.id].kind, self.tree[current.id].kind)
                == (ScopeKind::Catch, ScopeKind::Block);
        is_body && self.find_in(parent.id, name).is_some()
    }

    /// Adds a variable to the current scope, which has none of that name.
    pub(crate) fn add(&mut self, name: Name, kind: VariableKind, position: u32) -> &mut Variable {
        use VariableKind::*;
        let id = VariableId(self.tree.variables.len() as u32);
        let variable = Variable {
            name,
            kind,
            captured: false,
            copied_to_var: false,
            position,
            initialized_at: if matches!(kind, Let | Const | Parameter) { PENDING } else { 0 },
            usage: Usage::empty(),
            settled: false,
            scope: self.innermost().id,
            older: std::mem::replace(&mut self.current_mut().newest_variable, id),
            shadowed: std::mem::replace(&mut self.name_state(name).innermost, id),
        };
        if kind == SloppyBlockFunction {
            self.block_functions.push(id);
        }
        self.tree.variables.push_mut(variable)
    }

    /// Adds a variable that other frames use without the analysis seeing it.
    pub(crate) fn add_captured(&mut self, name: Name, kind: VariableKind, position: u32) {
        self.add(name, kind, position).captured = true;
    }

    /// Declares a name, and returns false if that is a redeclaration. One that involves a `var` is
    /// found when a scope closes.
    #[must_use]
    pub(crate) fn declare(&mut self, identifier: Identifier, kind: VariableKind) -> bool {
        let name = identifier.name;
        if kind == VariableKind::Var {
            self.vars.push(identifier);
            self.reference(name, Usage::ASSIGNED);
            return true;
        }
        if let Some(existing) = self.find(name) {
            existing.usage |= Usage::ASSIGNED;
            return match kind {
                VariableKind::Function => !existing.kind.is_lexical(),
                VariableKind::SloppyBlockFunction => existing.kind == kind,
                _ => false,
            };
        }
        if kind.is_lexical() && self.hides_parameter(name) {
            return false;
        }
        self.add(name, kind, identifier.span.start);
        true
    }

    /// Ends the dead zone of the variables just declared.
    pub(crate) fn initialize_pending(&mut self, position: u32) {
        let mut next = self.current().newest_variable;
        while let Some(variable) = self.tree.variables.get_mut(next.0 as usize)
            && variable.initialized_at == PENDING
        {
            variable.initialized_at = position;
            next = variable.older;
        }
    }

    /// Notes that no code can see the current scope's variables uninitialised.
    pub(crate) fn clear_dead_zones(&mut self) {
        let mut next = self.current().newest_variable;
        while let Some(variable) = self.tree.variables.get_mut(next.0 as usize) {
            variable.initialized_at = 0;
            next = variable.older;
        }
    }

    /// The names that the current scope declares or that are hoisting to it, since `mark`.
    pub(crate) fn declared_since(&self, mark: Mark, vars: usize) -> Vec<Name> {
        let id = self.innermost().id;
        let own =
            self.tree.variables[mark.variables..].iter().filter(|variable| variable.scope == id);
        own.map(|variable| variable.name)
            .chain(self.vars[vars..].iter().map(|var| var.name))
            .collect()
    }

    pub(crate) fn names_in(&self, scope: ScopeId) -> impl Iterator<Item = Name> {
        self.tree.variables(scope).map(|variable| variable.name)
    }

    pub(crate) fn hoisting_vars(&self) -> usize {
        self.vars.len()
    }

    #[inline]
    pub(crate) fn reference(&mut self, name: Name, usage: Usage) {
        self.references.push(Reference { name, usage });
    }

    /// Takes back the latest reference, which turned out to be an arrow's parameter.
    pub(crate) fn retract_reference(&mut self) {
        self.references.pop();
    }

    #[inline]
    pub(crate) fn mark(&self) -> Mark {
        Mark {
            scopes: self.tree.scopes.len(),
            variables: self.tree.variables.len(),
            references: self.references.len(),
            flags: self.current().flags,
        }
    }

    /// Forgets an expression. An expression declares nothing in the scope around it.
    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.discard_scopes(mark);
        self.references.truncate(mark.references);
        self.current_mut().flags = mark.flags;
    }

    /// Forgets the scopes of a closed function, but not what it refers to outside itself.
    pub(crate) fn discard_scopes(&mut self, mark: Mark) {
        self.tree.scopes.truncate(mark.scopes);
        self.tree.variables.truncate(mark.variables);
    }

    /// Whether each variable of the function opened at `mark` is captured. Inner functions must
    /// have been discarded.
    pub(crate) fn captures(&self, mark: Mark) -> impl ExactSizeIterator<Item = bool> {
        self.tree.variables[mark.variables..].iter().map(|variable| variable.captured)
    }

    /// Applies what [`Self::captures`] gave when the same function was pre-parsed. Both parsers
    /// declare the same variables in the same order.
    pub(crate) fn restore_captures(&mut self, mark: Mark, captures: impl Iterator<Item = bool>) {
        let own =
            self.tree.variables[mark.variables..].iter_mut().filter(|variable| !variable.settled);
        for (variable, captured) in own.zip(captures) {
            variable.settled = true;
            if captured {
                variable.captured = true;
                self.tree.scopes[variable.scope.0 as usize].flags |= ScopeFlags::HAS_CAPTURED;
            }
        }
    }
}
