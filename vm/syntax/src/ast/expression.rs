//! Expressions and patterns.

use super::{Class, Function, Identifier};
use crate::{Context, Name, Span};

pub type Expr<'a> = &'a Expression<'a>;

#[derive(Clone, Copy, Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    /// Without any enclosing parentheses.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    String(Name),
    BigInt {
        digits: &'a str,
        radix: u32,
    },
    RegExp {
        pattern: Name,
        flags: Name,
    },
    Template(&'a Template<'a>),
    Identifier(Name),
    This,
    NewTarget,
    ImportMeta,
    /// Only as the base of a chain.
    Super,
    /// Only on the left of `in`.
    PrivateName(Name),
    /// Only as an element of an array.
    Hole,
    /// Only as an element of an array or as an argument.
    Spread(Expr<'a>),
    Array(&'a [Expr<'a>]),
    Object(&'a [Property<'a>]),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    /// Member accesses and calls, at least one. An optional link skips the rest of the chain.
    Chain {
        base: Expr<'a>,
        links: &'a [Link<'a>],
    },
    New {
        callee: Expr<'a>,
        arguments: &'a [Expr<'a>],
    },
    Import {
        specifier: Expr<'a>,
        options: Option<Expr<'a>>,
    },
    Unary {
        operator: UnaryOperator,
        operand: Expr<'a>,
    },
    Update {
        increment: bool,
        prefix: bool,
        target: Expr<'a>,
    },
    /// `((first a) b) …`, with at least one operation.
    Binary {
        first: Expr<'a>,
        operations: &'a [Operation<'a>],
    },
    /// Two or more operands.
    Logical {
        operator: LogicalOperator,
        operands: &'a [Expr<'a>],
    },
    Conditional {
        test: Expr<'a>,
        consequent: Expr<'a>,
        alternate: Expr<'a>,
    },
    /// `position` is the operator's.
    Assign {
        operator: AssignOperator,
        position: u32,
        target: &'a Pattern<'a>,
        value: Expr<'a>,
    },
    Sequence(&'a [Expr<'a>]),
    Yield(Option<Expr<'a>>),
    YieldAll(Expr<'a>),
    Await(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    pub kind: LinkKind<'a>,
    /// Whether `?.` precedes it.
    pub optional: bool,
    /// From the name, bracket or parenthesis on.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum LinkKind<'a> {
    Named(Name),
    Private(Name),
    Keyed(Expr<'a>),
    Call(&'a [Expr<'a>]),
    /// A call of the identifier `eval`, with what its code may do if the eval is direct.
    Eval(&'a [Expr<'a>], Context),
    Tagged(&'a Template<'a>),
}

impl LinkKind<'_> {
    pub fn is_member(self) -> bool {
        matches!(self, Self::Named(_) | Self::Private(_) | Self::Keyed(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Template<'a> {
    /// One more than the substitutions.
    pub parts: &'a [TemplatePart],
    pub substitutions: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplatePart {
    /// Missing only in a tagged template, after an invalid escape.
    pub cooked: Option<Name>,
    pub raw: Name,
}

#[derive(Clone, Copy, Debug)]
pub struct Operation<'a> {
    pub operator: BinaryOperator,
    /// The operator's.
    pub position: u32,
    pub operand: Expr<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Minus,
    Not,
    BitNot,
    Typeof,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    InstanceOf,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOperator {
    Plain,
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey<'a> {
    /// An identifier or a string.
    Name(Name),
    /// Only in a class.
    Private(Name),
    /// An expression in brackets, or a numeric literal.
    Computed(Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Property<'a> {
    Value(PropertyKey<'a>, Expr<'a>),
    /// A method or an accessor.
    Method(PropertyKey<'a>, &'a Function<'a>),
    /// `__proto__: value`
    Prototype(Expr<'a>),
    Spread(Expr<'a>),
}

/// The target of a binding or an assignment.
#[derive(Clone, Copy, Debug)]
pub enum Pattern<'a> {
    Identifier(Identifier),
    /// A member access, an identifier in parentheses, or in sloppy code a call.
    Expression(Expr<'a>),
    Array(&'a ArrayPattern<'a>),
    Object(&'a ObjectPattern<'a>),
}

impl Pattern<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Identifier(identifier) => identifier.span,
            Self::Expression(expression) => expression.span,
            Self::Array(pattern) => pattern.span,
            Self::Object(pattern) => pattern.span,
        }
    }
}

/// A target with an optional initialiser: a declarator, a parameter or part of a pattern.
#[derive(Clone, Copy, Debug)]
pub struct Element<'a> {
    pub target: Pattern<'a>,
    pub initializer: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArrayPattern<'a> {
    /// `None` is an elision.
    pub elements: &'a [Option<Element<'a>>],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct ObjectPattern<'a> {
    pub properties: &'a [(PropertyKey<'a>, Element<'a>)],
    pub rest: Option<Pattern<'a>>,
    pub span: Span,
}
