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

/// An expression's node, shape and start. It is two words, so that the levels of the grammar pass
/// it to each other in registers.
#[derive(Clone, Copy)]
pub(super) struct Parsed<'a> {
    pub node: Expr<'a>,
    /// From the lowest bit: the shape's tag (4), whether it is parenthesised (1), the shape's name
    /// (29) and the start (30). [`MAX_SOURCE_LENGTH`] keeps the last two in range.
    bits: u64,
}

pub(super) const MAX_SOURCE_LENGTH: usize = (1 << 30) - 1;

impl<'a> Parsed<'a> {
    const TAG: u64 = 0xf;
    const PARENTHESIZED: u64 = 1 << 4;
    const NAME_SHIFT: u32 = 5;
    const START_SHIFT: u32 = 34;
    const ALL_BUT_START: u64 = (1 << Self::START_SHIFT) - 1;

    #[inline(always)]
    fn new(node: Expr<'a>, shape: Shape, start: u32) -> Self {
        let named = |name: Name, tag| (name.index() as u64) << Self::NAME_SHIFT | tag;
        let shape = match shape {
            Shape::Identifier(name) => named(name, 0),
            Shape::ThisMember(name) => named(name, 1),
            Shape::This => 2,
            Shape::Super => 3,
            Shape::Literal => 4,
            Shape::Member => 5,
            Shape::PrivateMember => 6,
            Shape::ArgumentsElement => 7,
            Shape::OptionalPrivateMember => 8,
            Shape::Call => 9,
            Shape::Other => 10,
        };
        Self { node, bits: u64::from(start) << Self::START_SHIFT | shape }
    }

    #[inline(always)]
    pub(super) fn shape(self) -> Shape {
        let name = Name::from_index(((self.bits & Self::ALL_BUT_START) >> Self::NAME_SHIFT) as u32);
        match self.bits & Self::TAG {
            0 => Shape::Identifier(name),
            1 => Shape::ThisMember(name),
            2 => Shape::This,
            3 => Shape::Super,
            4 => Shape::Literal,
            5 => Shape::Member,
            6 => Shape::PrivateMember,
            7 => Shape::ArgumentsElement,
            8 => Shape::OptionalPrivateMember,
            9 => Shape::Call,
            _ => Shape::Other,
        }
    }

    /// With any enclosing parentheses.
    pub(super) fn start(self) -> u32 {
        (self.bits >> Self::START_SHIFT) as u32
    }

    pub(super) fn is_parenthesized(self) -> bool {
        self.bits & Self::PARENTHESIZED != 0
    }

    pub(super) fn in_parentheses_from(self, start: u32) -> Self {
        let rest = self.bits & Self::ALL_BUT_START | Self::PARENTHESIZED;
        Self { bits: u64::from(start) << Self::START_SHIFT | rest, ..self }
    }

    pub(super) fn is_bare(self, shape: Shape) -> bool {
        self.shape() == shape && !self.is_parenthesized()
    }

    pub(super) fn bare_identifier(self) -> Option<Name> {
        match self.shape() {
            Shape::Identifier(name) if !self.is_parenthesized() => Some(name),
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
        Parsed::new(node, shape, start)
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
