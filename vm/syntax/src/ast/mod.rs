//! The syntax tree. It lives in an arena and has no destructors.
//!
//! Constructs that nest to the left in the grammar (operators, member accesses, calls, `else if`)
//! are flat lists here, so their length costs no stack.

mod expression;
mod function;
mod module;
mod statement;

pub use expression::*;
pub use function::*;
pub use module::*;
pub use statement::*;

use crate::scope::ScopeId;
use crate::{Name, Span};

#[derive(Clone, Copy, Debug)]
pub struct Identifier {
    pub name: Name,
    pub span: Span,
}

/// The root of a tree.
#[derive(Clone, Copy, Debug)]
pub enum Program<'a> {
    /// A script or eval code.
    Script {
        body: Block<'a>,
        strict: bool,
    },
    Module(&'a Module<'a>),
    /// A CommonJS module, or a function that was skipped before.
    Function(&'a Function<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub scope: ScopeId,
    pub statements: &'a [Statement<'a>],
    pub span: Span,
}
