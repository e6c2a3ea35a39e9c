//! Generates code for a tree.
//!
//! In place of recursion there is an agenda. A node is expanded by planning, in order, the
//! instructions, labels and child nodes that it consists of; these then take its place.

use std::collections::HashMap;

use super::assembler::{Assembler, Assembly, FAILURE, Label};
use super::facts::Facts;
use super::sets::SetBuilder;
use crate::limits::MAX_INSTRUCTIONS;
use crate::program::StringSet;
use crate::program::instruction::{Instruction, Register};
use crate::syntax::tree::{Direction, Node, NodeId, Tree};
use crate::unicode::CharSet;
use crate::utf16::{FIRST_SURROGATE, LAST_SURROGATE};
use crate::{Flags, Reason};
use Task::{Bind, Emit, Expand};

pub enum Task {
    Expand(NodeId, Direction),
    Emit(Instruction),
    Bind(Label),
}

pub struct Generator<'t> {
    tree: &'t Tree,
    pub facts: &'t [Facts],
    flags: Flags,
    captures_by_name: HashMap<&'t [u16], &'t [u16]>,
    sets: SetBuilder,
    pub assembler: Assembler,
    agenda: Vec<Task>,
}

pub fn generate(
    tree: &Tree,
    facts: &[Facts],
    flags: Flags,
    class_work: usize,
) -> Result<Assembly, Reason> {
    let mut generator = Generator {
        tree,
        facts,
        flags,
        captures_by_name: tree
            .group_names
            .iter()
            .map(|group| (&*group.name, &*group.captures))
            .collect(),
        sets: SetBuilder::new(flags, class_work),
        assembler: Assembler::new(tree.capture_count, flags.either_unicode()),
        agenda: vec![Emit(Instruction::Match), Expand(tree.root(), Direction::Forward)],
    };
    while let Some(task) = generator.agenda.pop() {
        match task {
            Emit(instruction) => generator.assembler.emit(instruction)?,
            Bind(label) => generator.assembler.bind(label),
            Expand(node, direction) => {
                let planned = generator.agenda.len();
                generator.expand(node, direction)?;
                generator.agenda[planned..].reverse();
            }
        }
    }
    Ok(generator.assembler.finish())
}

impl Generator<'_> {
    pub fn plan(&mut self, tasks: impl IntoIterator<Item = Task>) {
        self.agenda.extend(tasks);
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.agenda.push(Emit(instruction));
    }

    fn expand(&mut self, node: NodeId, direction: Direction) -> Result<(), Reason> {
        let reference = |capture, ignore_case| {
            Emit(Instruction::BackReference { capture, direction, ignore_case })
        };
        match self.tree.nodes[node] {
            Node::Character { value, ignore_case: false } => self.character(value, direction),
            Node::Class { ref steps, may_contain_strings: true, ignore_case } => {
                let members = self.sets.class(steps, ignore_case)?;
                let set =
                    StringSet::new(&members.characters, members.strings, direction, ignore_case);
                let set = self.assembler.string_set(set);
                self.emit(Instruction::Strings(set));
            }
            Node::Character { .. } | Node::Dot { .. } | Node::Class { .. } => {
                let set = self.as_set(node)?.expect("these nodes match one character");
                self.set(set, direction);
            }
            Node::Assertion(assertion) => self.emit(Instruction::Assert(assertion)),
            Node::BackReference { capture, ignore_case } => {
                self.plan([reference(capture, ignore_case)])
            }
            Node::NamedReference { ref name, ignore_case } => {
                // All but one of these captures are unset, and so match the empty string.
                let captures = self.captures_by_name[&**name];
                self.plan(captures.iter().map(|&capture| reference(capture, ignore_case)));
            }
            Node::Sequence(ref terms) => {
                let terms = terms.iter().map(|&term| Expand(term, direction));
                match direction {
                    Direction::Forward => self.plan(terms),
                    Direction::Backward => self.plan(terms.rev()),
                }
            }
            // Each alternative takes two instructions. Refusing now keeps the agenda small.
            Node::Alternation(ref alternatives) if alternatives.len() > MAX_INSTRUCTIONS / 2 => {
                return Err(Reason::TooLarge);
            }
            Node::Alternation(ref alternatives) => self.alternation(alternatives, direction),
            Node::Capture { index, body } => self.capture(index, body, direction),
            Node::Look { direction, negated, body } => self.look(body, direction, negated),
            Node::Repeat { quantifier, ref captures, body } => {
                self.repeat(body, quantifier, captures.clone(), direction)?
            }
        }
        Ok(())
    }

    /// The characters that `node` matches, if it always matches exactly one.
    pub fn as_set(&mut self, node: NodeId) -> Result<Option<CharSet>, Reason> {
        Ok(Some(match self.tree.nodes[node] {
            Node::Character { value, ignore_case } => self.sets.character(value, ignore_case)?,
            Node::Dot { dot_all } => SetBuilder::dot(dot_all),
            Node::Class { ref steps, may_contain_strings: false, ignore_case } => {
                self.sets.class(steps, ignore_case)?.characters
            }
            _ => return Ok(None),
        }))
    }

    fn character(&mut self, value: u32, direction: Direction) {
        let mut buffer = [0; 2];
        let units = match char::from_u32(value) {
            Some(scalar) => scalar.encode_utf16(&mut buffer),
            // A lone surrogate must not match half of a pair.
            None if self.flags.either_unicode() => {
                return self.class(CharSet::new([(value, value)]), direction);
            }
            None => &mut [value as u16][..],
        };
        match direction {
            Direction::Forward => {
                self.plan(units.iter().map(|&unit| Emit(Instruction::Unit(unit))))
            }
            Direction::Backward => {
                self.plan(units.iter().rev().map(|&unit| Emit(Instruction::UnitBefore(unit))))
            }
        }
    }

    /// Uses the cheapest instruction that tests for `set`.
    fn set(&mut self, set: CharSet, direction: Direction) {
        let mut members = set.ranges().iter().flat_map(|&(low, high)| low..=high);
        match [members.next(), members.next(), members.next()] {
            [Some(only), None, _] => self.character(only, direction),
            [Some(a), Some(b), None]
                if direction == Direction::Forward
                    && !set.overlaps(FIRST_SURROGATE, LAST_SURROGATE)
                    && let (Ok(a), Ok(b)) = (a.try_into(), b.try_into()) =>
            {
                self.emit(Instruction::EitherUnit(a, b));
            }
            _ => self.class(set, direction),
        }
    }

    fn class(&mut self, set: CharSet, direction: Direction) {
        let (class, _) = self.assembler.class(set);
        self.emit(match direction {
            Direction::Forward => Instruction::Class(class),
            Direction::Backward => Instruction::ClassBefore(class),
        });
    }

    fn alternation(&mut self, alternatives: &[NodeId], direction: Direction) {
        let (&last, others) = alternatives.split_last().expect("there are two or more");
        let end = self.assembler.label();
        for &alternative in others {
            let next = self.assembler.label();
            self.plan([
                Emit(Instruction::fork(next)),
                Expand(alternative, direction),
                Emit(Instruction::Jump(end)),
                Bind(next),
            ]);
        }
        self.plan([Expand(last, direction), Bind(end)]);
    }

    fn capture(&mut self, index: u16, body: NodeId, direction: Direction) {
        let start = 2 * Register::from(index);
        let (first, second) = match direction {
            Direction::Forward => (start, start + 1),
            Direction::Backward => (start + 1, start),
        };
        self.plan([
            Emit(Instruction::OpenCapture(first)),
            Expand(body, direction),
            Emit(Instruction::StorePosition(second)),
        ]);
    }

    fn look(&mut self, body: NodeId, direction: Direction, negated: bool) {
        let otherwise = if negated { self.assembler.label() } else { FAILURE };
        self.plan([
            Emit(Instruction::EnterLook { otherwise }),
            Expand(body, direction),
            Emit(Instruction::LeaveLook),
        ]);
        if negated {
            self.plan([Emit(Instruction::Fail), Bind(otherwise)]);
        }
    }
}
