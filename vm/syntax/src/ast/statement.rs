//! Statements and declarations.

use super::{Block, Class, Element, Expr, Function, Pattern};
use crate::scope::ScopeId;
use crate::{Name, Span};

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    /// Also an import or export that declares nothing to evaluate.
    Empty,
    Debugger,
    Expression(Expr<'a>),
    Variables(Variables<'a>),
    /// Without a name it is a module's default export, as is a class.
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    ExportDefault(Expr<'a>),
    Block(&'a Block<'a>),
    If(&'a If<'a>),
    /// Also a `while` loop.
    For(&'a For<'a>),
    DoWhile {
        body: &'a Statement<'a>,
        test: Expr<'a>,
    },
    ForEach(&'a ForEach<'a>),
    Switch(&'a Switch<'a>),
    Labelled {
        label: Name,
        body: &'a Statement<'a>,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<Expr<'a>>),
    Throw(Expr<'a>),
    Try(&'a Try<'a>),
    With {
        scope: ScopeId,
        object: Expr<'a>,
        body: &'a Statement<'a>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

impl DeclarationKind {
    pub fn is_using(self) -> bool {
        matches!(self, Self::Using | Self::AwaitUsing)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Variables<'a> {
    pub kind: DeclarationKind,
    pub declarators: &'a [Element<'a>],
}

/// An `if` and the `else if`s that follow it.
#[derive(Clone, Copy, Debug)]
pub struct If<'a> {
    pub branches: &'a [(Expr<'a>, Statement<'a>)],
    pub otherwise: Option<Statement<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct For<'a> {
    /// The scope of a lexical declaration in `init`.
    pub scope: Option<ScopeId>,
    pub init: Option<Statement<'a>>,
    pub test: Option<Expr<'a>>,
    pub update: Option<Expr<'a>>,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    In,
    Of,
    AwaitOf,
}

#[derive(Clone, Copy, Debug)]
pub struct ForEach<'a> {
    pub iteration: Iteration,
    /// The scope of a lexical declaration.
    pub scope: Option<ScopeId>,
    pub declaration: Option<DeclarationKind>,
    /// It has an initialiser only in Annex B's `for (var x = 0 in …)`.
    pub element: Element<'a>,
    pub subject: Expr<'a>,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Switch<'a> {
    pub discriminant: Expr<'a>,
    pub scope: ScopeId,
    pub cases: &'a [Case<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// `None` for `default`.
    pub test: Option<Expr<'a>>,
    pub statements: &'a [Statement<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Try<'a> {
    pub block: Block<'a>,
    pub catch: Option<Catch<'a>>,
    pub finally: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    pub scope: ScopeId,
    pub parameter: Option<Pattern<'a>>,
    pub body: Block<'a>,
}
