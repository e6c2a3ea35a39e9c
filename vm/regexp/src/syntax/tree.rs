//! The syntax tree. It is flat, so that neither walking nor dropping it recurses.

use std::ops::Range;

use crate::unicode::Property;

/// An index into [`Tree::nodes`].
pub type NodeId = usize;

/// The `max` of a quantifier that has none. Greater counts are clamped to it: no input is so long.
pub const UNBOUNDED: u32 = u32::MAX;

pub struct Tree {
    /// Children come before their parents, and the root is last.
    pub nodes: Vec<Node>,
    /// Including the whole match.
    pub capture_count: u16,
    pub group_names: Vec<GroupName>,
}

impl Tree {
    pub fn root(&self) -> NodeId {
        self.nodes.len() - 1
    }
}

/// A name and the groups that bear it, of which at most one takes part in any match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GroupName {
    /// With its escapes resolved.
    pub name: Box<[u16]>,
    /// Capture indices, ascending.
    pub captures: Vec<u16>,
}

/// Flags and modifiers are already applied: each node carries those that affect it.
pub enum Node {
    Character { value: u32, ignore_case: bool },
    Dot { dot_all: bool },
    Class { steps: Box<[ClassStep]>, may_contain_strings: bool, ignore_case: bool },
    Assertion(Assertion),
    BackReference { capture: u16, ignore_case: bool },
    NamedReference { name: Box<[u16]>, ignore_case: bool },
    Sequence(Box<[NodeId]>),
    Alternation(Box<[NodeId]>),
    Capture { index: u16, body: NodeId },
    Look { direction: Direction, negated: bool, body: NodeId },
    Repeat { quantifier: Quantifier, captures: Range<u16>, body: NodeId },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Assertion {
    InputStart,
    InputEnd,
    LineStart,
    LineEnd,
    /// With `folded`, characters that fold to a word character are word characters too.
    WordBoundary {
        negated: bool,
        folded: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Quantifier {
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
}

/// A class is a program for a stack of sets, which begins with one empty set and ends with the
/// result. Parsing therefore builds no sets.
pub enum ClassStep {
    /// Adds an inclusive range to the top set.
    Range(u32, u32),
    /// Adds one alternative of `\q{…}` to the top set.
    String(Box<[u32]>),
    /// Adds a class escape's members to the top set.
    Escape(ClassEscape),
    /// Pushes an empty set.
    Open,
    /// Pops a set and combines it into the one below.
    Combine(SetOperation),
    /// Complements the top set.
    Complement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetOperation {
    Union,
    Intersection,
    Subtraction,
}

/// `\d`, `\s`, `\w`, `\p{…}` or a negation of one.
pub struct ClassEscape {
    pub set: NamedSet,
    pub negated: bool,
}

pub enum NamedSet {
    Digit,
    Space,
    Word,
    Property(Property),
}

impl ClassEscape {
    pub fn may_contain_strings(&self) -> bool {
        matches!(self.set, NamedSet::Property(Property::Emoji(_)))
    }
}
