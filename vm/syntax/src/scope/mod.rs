//! Scopes and their variables.
//!
//! The analysis finds redeclarations, hoists `var`s and learns which variables closures capture.
//! It leaves identifiers unresolved in the tree: the generator looks them up as it enters scopes.

mod builder;
mod closing;

use bitflags::bitflags;
pub(crate) use builder::{Mark, ScopeBuilder, Usage};
pub(crate) use closing::Implicit;

use crate::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ScopeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct VariableId(u32);

impl VariableId {
    /// Ends a list. It is out of every table's range.
    const NONE: Self = Self(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Script,
    Eval,
    Module,
    /// The parameters of a function, and its body unless that has a scope of its own.
    Function,
    Arrow,
    /// The function that runs a class's field initialisers or its static elements.
    Initializer,
    /// A static block, or the body of a function whose parameters contain expressions.
    Body,
    Block,
    /// The cases of a `switch`, where control can jump over a declaration.
    Switch,
    Catch,
    Class,
    With,
}

impl ScopeKind {
    /// Whether its code runs in a frame of its own.
    pub fn is_closure(self) -> bool {
        self.holds_vars() && self != Self::Body
    }

    /// Whether `var` declarations hoist to it.
    pub fn holds_vars(self) -> bool {
        !matches!(self, Self::Block | Self::Switch | Self::Catch | Self::Class | Self::With)
    }
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct ScopeFlags: u8 {
        /// A direct eval in it, or in a scope inside it, can reach all of its variables.
        const CONTAINS_EVAL = 1;
        /// Sloppy eval code may add variables to it, or to the scope that its `var`s hoist to.
        const SLOPPY_EVAL = 1 << 1;
        /// Some variable of it is captured.
        const HAS_CAPTURED = 1 << 2;
        const HAS_PARAMETER_EXPRESSIONS = 1 << 3;
        /// A program could tell whether `arguments` aliases the parameters.
        const MAPS_ARGUMENTS = 1 << 4;
        /// An initialiser that may use `super.x`.
        const NEEDS_HOME_OBJECT = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub kind: ScopeKind,
    pub flags: ScopeFlags,
    /// The scope of the function whose frame runs this one; itself if it is a closure's.
    pub closure: ScopeId,
    pub start: u32,
    newest_variable: VariableId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    /// A function declaration that acts as a `var`.
    Function,
    /// A `var` that exists only because Annex B hoists a function out of a block.
    HoistedBlockFunction,
    Parameter,
    Arguments,
    /// A catch parameter that is no pattern, which a `var` may redeclare.
    CatchParameter,
    /// The name by which a function expression knows itself.
    FunctionName,
    Let,
    Const,
    /// A function declaration in a block or a module.
    LexicalFunction,
    /// A plain one in a block of sloppy code, which Annex B lets be declared twice.
    SloppyBlockFunction,
    Import,
    /// One that only the engine can see.
    Internal,
    PrivateField,
    PrivateMethod,
    PrivateGetter,
    PrivateSetter,
    PrivateGetterAndSetter,
}

impl VariableKind {
    /// Whether a `var` of the same name may not hoist through or into its scope.
    pub fn is_lexical(self) -> bool {
        use VariableKind::*;
        matches!(self, Let | Const | LexicalFunction | SloppyBlockFunction | Import)
    }

    /// Whether it belongs to the global object when a script declares it.
    pub fn is_var(self) -> bool {
        matches!(self, Self::Var | Self::Function | Self::HoistedBlockFunction)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub kind: VariableKind,
    /// Whether code in another frame may use it.
    pub captured: bool,
    /// Whether Annex B copies this block function to a `var` when its declaration is evaluated.
    pub copied_to_var: bool,
    /// Where it is declared.
    pub position: u32,
    /// The offset at which its temporal dead zone has surely ended; zero if it has none.
    pub initialized_at: u32,
    usage: Usage,
    /// Whether its function has been closed.
    settled: bool,
    scope: ScopeId,
    /// The variable declared before it in its scope.
    older: VariableId,
    /// The variable that it hides while its scope is open.
    shadowed: VariableId,
}

/// The scopes of everything that was not skipped.
#[derive(Debug, Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    variables: Vec<Variable>,
}

impl Scopes {
    pub fn iter(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.iter()
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// The variables of a scope, from the last declared to the first.
    pub fn variables(&self, scope: ScopeId) -> impl Iterator<Item = &Variable> {
        let get = |id: VariableId| self.variables.get(id.0 as usize);
        std::iter::successors(get(self[scope].newest_variable), move |variable| get(variable.older))
    }
}

impl std::ops::Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}
