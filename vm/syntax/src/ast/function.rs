//! Functions and classes.

use super::{Block, Element, Expr, Identifier, Pattern, PropertyKey};
use crate::scope::ScopeId;
use crate::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionForm {
    Declaration,
    /// It binds its own name.
    Expression,
    Arrow,
    Method,
    Getter,
    Setter,
    BaseConstructor,
    DerivedConstructor,
}

/// What the text before the parameters says of a function.
#[derive(Clone, Copy, Debug)]
pub struct FunctionHead {
    pub form: FunctionForm,
    pub is_async: bool,
    pub is_generator: bool,
    pub name: Option<Identifier>,
}

/// What is known of a function whether it was parsed or skipped.
#[derive(Clone, Copy, Debug)]
pub struct FunctionFacts {
    pub strict: bool,
    /// Whether it, an arrow or eval code in it may use `super.x`.
    pub needs_home_object: bool,
    pub contains_eval: bool,
    /// ExpectedArgumentCount
    pub length: u32,
    /// The distinct names in assignments to `this.name`.
    pub assigned_properties: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub head: FunctionHead,
    pub facts: FunctionFacts,
    pub span: Span,
    pub body: FunctionBody<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum FunctionBody<'a> {
    Parsed(&'a Definition<'a>),
    /// What [`parse_skipped`](crate::parse_skipped) needs to parse it later.
    Skipped(&'a [u8]),
}

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub scope: ScopeId,
    pub parameters: &'a [Element<'a>],
    pub rest: Option<Pattern<'a>>,
    /// IsSimpleParameterList
    pub has_simple_parameters: bool,
    /// Its scope is `scope` itself unless the parameters contain expressions. The expression of a
    /// concise arrow is a `return` statement.
    pub body: Block<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Class<'a> {
    pub name: Option<Identifier>,
    /// Holds the name by which the class knows itself.
    pub name_scope: ScopeId,
    /// Holds the private names and computed field keys, which the heritage cannot see.
    pub body_scope: ScopeId,
    pub heritage: Option<Expr<'a>>,
    pub constructor: Option<&'a Function<'a>>,
    pub members: &'a [ClassMember<'a>],
    /// The scope of the function that initialises instances, if there are instance fields.
    pub instance_scope: Option<ScopeId>,
    /// The same for static fields and blocks.
    pub static_scope: Option<ScopeId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ClassMember<'a> {
    pub kind: ClassMemberKind<'a>,
    pub is_static: bool,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMemberKind<'a> {
    /// A method or an accessor.
    Method(PropertyKey<'a>, &'a Function<'a>),
    Field(FieldKey<'a>, Option<Expr<'a>>),
    StaticBlock(Block<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum FieldKey<'a> {
    Name(Name),
    Private(Name),
    /// The key is evaluated with the class and kept in a variable of the class's scope.
    Computed {
        key: Expr<'a>,
        variable: Name,
    },
}
