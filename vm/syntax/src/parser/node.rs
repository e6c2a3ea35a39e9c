//! Making nodes, or not.

use super::Parser;
use crate::ast::{Expr, Expression, ExpressionKind, Statement, StatementKind};
use crate::{Arena, Name, Span};

pub(super) type List<'a, T> = bumpalo::collections::Vec<'a, T>;

/// All that early errors and scope analysis need to know of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Identifier(Name),
    This,
    Super,
    /// An array or object literal, which may be a pattern.
    Literal,
    Member,
    PrivateMember,
    /// `this.name`
    ThisMember(Name),
    /// `arguments[key]`
    ArgumentsElement,
    /// An optional chain that ends in a private name.
    OptionalPrivateMember,
    Call,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct Parsed<'a> {
    pub node: Expr<'a>,
    pub shape: Shape,
    /// With any enclosing parentheses.
    pub start: u32,
    pub parenthesized: bool,
}

impl Parsed<'_> {
    pub(super) fn is_bare(&self, shape: Shape) -> bool {
        self.shape == shape && !self.parenthesized
    }

    pub(super) fn bare_identifier(&self) -> Option<Name> {
        match self.shape {
            Shape::Identifier(name) if !self.parenthesized => Some(name),
            _ => None,
        }
    }
}

/// Stands for every expression in the pre-parser.
pub(super) const PLACEHOLDER: Expr<'static> =
    &Expression { kind: ExpressionKind::Null, span: Span::new(0, 0) };

impl<'a> Parser<'a> {
    /// The expression from `start` to the last token consumed.
    #[inline(always)]
    pub(super) fn node(
        &mut self,
        start: u32,
        shape: Shape,
        kind: impl FnOnce(&mut Self) -> ExpressionKind<'a>,
    ) -> Parsed<'a> {
        let node = if self.building {
            self.arena.alloc(Expression { kind: kind(self), span: self.span_from(start) })
        } else {
            PLACEHOLDER
        };
        Parsed { node, shape, start, parenthesized: false }
    }

    /// An expression of no special shape, whose parts need no allocation.
    #[inline(always)]
    pub(super) fn plain_node(&mut self, start: u32, kind: ExpressionKind<'a>) -> Parsed<'a> {
        self.node(start, Shape::Other, |_| kind)
    }

    #[inline(always)]
    pub(super) fn statement_node(
        &self,
        start: u32,
        kind: impl FnOnce(&'a Arena) -> StatementKind<'a>,
    ) -> Statement<'a> {
        let kind = if self.building { kind(self.arena) } else { StatementKind::Empty };
        Statement { kind, span: self.span_from(start) }
    }

    #[inline(always)]
    pub(super) fn list<T>(&self) -> List<'a, T> {
        List::new_in(self.arena)
    }

    #[inline(always)]
    pub(super) fn push<T>(&self, list: &mut List<'a, T>, item: T) {
        if self.building {
            list.push(item);
        }
    }
}
