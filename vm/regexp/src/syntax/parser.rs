//! Disjunctions, terms and quantifiers. Open groups wait on an explicit stack.

use std::mem;

use super::cursor::Cursor;
use super::escape::Context;
use super::group::{Census, GroupKind, Modifiers, Names};
use super::tree::{Assertion, ClassStep, Direction, Node, NodeId, Quantifier, Tree, UNBOUNDED};
use super::{class, class_set};
use crate::limits::{MAX_CAPTURES, MAX_PATTERN_LENGTH};
use crate::{Flags, Reason};

pub fn parse(pattern: &[u16], flags: Flags) -> Result<Tree, Reason> {
    if pattern.len() > MAX_PATTERN_LENGTH {
        return Err(Reason::TooLarge);
    }
    let census = Census::of(pattern, flags);
    Parser {
        cursor: Cursor::new(pattern, flags, census.has_names || flags.either_unicode()),
        total_groups: census.capturing_groups,
        nodes: Vec::new(),
        children: Vec::new(),
        group: OpenGroup::new(GroupKind::Plain, flags.into(), 1, 0),
        enclosing: Vec::new(),
        next_capture: 1,
        names: Names::default(),
    }
    .pattern()
}

/// A group whose `)` is still to come, or the pattern itself.
struct OpenGroup {
    kind: GroupKind,
    modifiers: Modifiers,
    /// The first capture within the group: its own, if it captures.
    first_capture: u16,
    /// The first capture within its current alternative, or its own until it has a second one.
    first_live_capture: u16,
    /// Where its finished alternatives begin in [`Parser::children`].
    alternatives: usize,
    /// Where the terms of its current alternative begin in [`Parser::children`].
    terms: usize,
}

impl OpenGroup {
    fn new(kind: GroupKind, modifiers: Modifiers, first_capture: u16, children: usize) -> Self {
        Self {
            kind,
            modifiers,
            first_capture,
            first_live_capture: first_capture,
            alternatives: children,
            terms: children,
        }
    }
}

struct Parser<'p> {
    cursor: Cursor<'p>,
    total_groups: u64,
    nodes: Vec<Node>,
    /// Nodes that have no parent yet.
    children: Vec<NodeId>,
    group: OpenGroup,
    enclosing: Vec<OpenGroup>,
    next_capture: u16,
    names: Names,
}

impl Parser<'_> {
    fn pattern(mut self) -> Result<Tree, Reason> {
        while let Some(next) = self.cursor.peek() {
            if self.cursor.eat("|") {
                self.end_alternative();
            } else if self.cursor.eat("(") {
                self.open_group()?;
            } else if self.cursor.eat(")") {
                self.close_group()?;
            } else if let Some(assertion) = self.assertion() {
                self.push(Node::Assertion(assertion));
            } else {
                let atom = self.atom(next)?;
                self.push(atom);
                self.quantify(self.next_capture)?;
            }
        }
        if !self.enclosing.is_empty() {
            return Err(Reason::UnterminatedGroup);
        }
        self.end_disjunction();
        let dangling = |node: &Node| matches!(node, Node::NamedReference { name, .. } if !self.names.contains(name));
        if self.nodes.iter().any(dangling) {
            return Err(Reason::UnknownGroupName);
        }
        Ok(Tree {
            nodes: self.nodes,
            capture_count: self.next_capture,
            group_names: self.names.groups,
        })
    }

    fn push(&mut self, node: Node) {
        self.children.push(self.nodes.len());
        self.nodes.push(node);
    }

    /// Gives the latest child a parent, which takes its place.
    fn wrap(&mut self, parent: impl FnOnce(NodeId) -> Node) {
        let child = self.children.pop().expect("a node was just parsed");
        self.push(parent(child));
    }

    /// Leaves one child in place of those from `first` on.
    fn gather(&mut self, first: usize, parent: fn(Box<[NodeId]>) -> Node) {
        if self.children.len() != first + 1 {
            let children = self.children.drain(first..).collect();
            self.push(parent(children));
        }
    }

    fn end_alternative(&mut self) {
        self.gather(self.group.terms, Node::Sequence);
        self.group.terms = self.children.len();
        self.group.first_live_capture = self.next_capture;
    }

    fn end_disjunction(&mut self) {
        self.end_alternative();
        self.gather(self.group.alternatives, Node::Alternation);
    }

    fn open_group(&mut self) -> Result<(), Reason> {
        let mut modifiers = self.group.modifiers;
        let kind = GroupKind::parse(&mut self.cursor, &mut modifiers)?;
        let group = OpenGroup::new(kind, modifiers, self.next_capture, self.children.len());
        if kind == GroupKind::Capture {
            if self.next_capture > MAX_CAPTURES {
                return Err(Reason::TooManyCaptures);
            }
            if self.cursor.eat("?<") {
                // Exclusion is transitive in pattern order, so one comparison is enough.
                let previous = self.names.declare(self.cursor.group_name()?, self.next_capture);
                if previous.is_some_and(|capture| self.might_participate(capture)) {
                    return Err(Reason::DuplicateGroupName);
                }
            }
            self.next_capture += 1;
        }
        self.enclosing.push(mem::replace(&mut self.group, group));
        Ok(())
    }

    /// *MightBothParticipate*, for an earlier group and one that begins here. They exclude each
    /// other if they lie in different alternatives of the innermost group that holds both.
    fn might_participate(&self, capture: u16) -> bool {
        let common = if self.group.first_capture <= capture {
            &self.group
        } else {
            let holders = self.enclosing.partition_point(|group| group.first_capture <= capture);
            &self.enclosing[holders - 1]
        };
        let is_common = common.kind == GroupKind::Capture && common.first_capture == capture;
        is_common || capture >= common.first_live_capture
    }

    fn close_group(&mut self) -> Result<(), Reason> {
        let parent = self.enclosing.pop().ok_or(Reason::UnmatchedParenthesis)?;
        self.end_disjunction();
        let OpenGroup { kind, first_capture, .. } = mem::replace(&mut self.group, parent);
        match kind {
            GroupKind::Plain => {}
            GroupKind::Capture => self.wrap(|body| Node::Capture { index: first_capture, body }),
            GroupKind::Look { direction, negated } => {
                self.wrap(|body| Node::Look { direction, negated, body });
                // Only Annex B lets a look-around repeat, and only a look-ahead.
                if self.cursor.unicode() || direction == Direction::Backward {
                    return self.quantifier()?.map_or(Ok(()), |_| Err(Reason::InvalidQuantifier));
                }
            }
        }
        self.quantify(first_capture)
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let Modifiers { ignore_case, multiline, .. } = self.group.modifiers;
        let folded = ignore_case && self.cursor.unicode();
        if self.cursor.eat("^") {
            Some(if multiline { Assertion::LineStart } else { Assertion::InputStart })
        } else if self.cursor.eat("$") {
            Some(if multiline { Assertion::LineEnd } else { Assertion::InputEnd })
        } else {
            let negated = self.cursor.eat(r"\B");
            (negated || self.cursor.eat(r"\b"))
                .then_some(Assertion::WordBoundary { negated, folded })
        }
    }

    fn atom(&mut self, next: char) -> Result<Node, Reason> {
        let Modifiers { ignore_case, dot_all, .. } = self.group.modifiers;
        let cursor = &mut self.cursor;
        if next == '{' && cursor.attempt(braced_bounds).is_some() {
            return Err(Reason::NothingToRepeat);
        }
        let value = cursor.character().expect("the caller saw a character");
        match next {
            '*' | '+' | '?' => Err(Reason::NothingToRepeat),
            '{' | '}' | ']' if cursor.unicode() => Err(Reason::LoneQuantifierBrackets),
            '.' => Ok(Node::Dot { dot_all }),
            '\\' => self.atom_escape(),
            '[' => {
                let (steps, may_contain_strings) = if cursor.flags.unicode_sets() {
                    class_set::parse(cursor)?
                } else {
                    (class::parse(cursor)?, false)
                };
                Ok(Node::Class { steps: steps.into(), may_contain_strings, ignore_case })
            }
            _ => Ok(Node::Character { value, ignore_case }),
        }
    }

    fn atom_escape(&mut self) -> Result<Node, Reason> {
        let ignore_case = self.group.modifiers.ignore_case;
        let cursor = &mut self.cursor;
        if let Some(escape) = cursor.class_escape(Context::Atom)? {
            let may_contain_strings = escape.may_contain_strings();
            let steps = Box::new([ClassStep::Escape(escape)]);
            return Ok(Node::Class { steps, may_contain_strings, ignore_case });
        }
        if matches!(cursor.peek(), Some('1'..='9')) {
            let reference = cursor.attempt(|cursor| {
                let number = cursor.number(10).filter(|&number| number <= self.total_groups)?;
                u16::try_from(number).ok()
            });
            if let Some(capture) = reference {
                return Ok(Node::BackReference { capture, ignore_case });
            } else if cursor.unicode() {
                return Err(Reason::InvalidEscape);
            }
        }
        if cursor.named_groups && cursor.eat("k") {
            if !cursor.eat("<") {
                return Err(Reason::InvalidNamedReference);
            }
            return Ok(Node::NamedReference { name: cursor.group_name()?, ignore_case });
        }
        Ok(Node::Character { value: cursor.character_escape(Context::Atom)?, ignore_case })
    }

    /// Applies a quantifier, if one follows, to the latest atom.
    fn quantify(&mut self, first_capture: u16) -> Result<(), Reason> {
        if let Some(quantifier) = self.quantifier()? {
            let captures = first_capture..self.next_capture;
            self.wrap(|body| Node::Repeat { quantifier, captures, body });
        }
        Ok(())
    }

    fn quantifier(&mut self) -> Result<Option<Quantifier>, Reason> {
        let cursor = &mut self.cursor;
        let (min, max) = if cursor.eat("*") {
            (0, u64::MAX)
        } else if cursor.eat("+") {
            (1, u64::MAX)
        } else if cursor.eat("?") {
            (0, 1)
        } else if let Some(bounds) = cursor.attempt(braced_bounds) {
            bounds
        } else if cursor.unicode() && cursor.looking_at("{") {
            return Err(Reason::IncompleteQuantifier);
        } else {
            return Ok(None);
        };
        if min > max {
            return Err(Reason::QuantifierOutOfOrder);
        }
        let [min, max] = [min, max].map(|count| u32::try_from(count).unwrap_or(UNBOUNDED));
        Ok(Some(Quantifier { min, max, greedy: !cursor.eat("?") }))
    }
}

/// `{n}`, `{n,}` or `{n,m}`.
fn braced_bounds(cursor: &mut Cursor) -> Option<(u64, u64)> {
    cursor.eat("{").then_some(())?;
    let min = cursor.number(10)?;
    let max = if cursor.eat(",") { cursor.number(10).unwrap_or(u64::MAX) } else { min };
    cursor.eat("}").then_some((min, max))
}
