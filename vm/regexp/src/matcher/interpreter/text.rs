//! Tests of the text at the current position.

use std::mem;

use super::{Flow, Interpreter};
use crate::Step;
use crate::input::{Unit, unit_at, unit_before};
use crate::matcher::backreference::BackReference;
use crate::matcher::stack::Frame;
use crate::matcher::state::MAX_SCAN;
use crate::syntax::tree::{Assertion, Direction};
use crate::unicode::{is_line_terminator, is_word_character};

impl<U: Unit> Interpreter<'_, U> {
    #[inline(always)]
    pub(super) fn literal(&mut self, literal: &[u16]) -> Flow {
        let rest = &self.input[self.thread.position..];
        let equal =
            literal.iter().zip(rest).take_while(|&(&a, &b)| u32::from(a) == b.into()).count();
        self.spend(equal);
        self.move_if(equal == literal.len(), self.thread.position + equal)
    }

    /// Leaves a choice for each member that matches, the longest on top, for backtracking to take.
    #[inline(always)]
    pub(super) fn strings(&mut self, set: u32) -> Result<Flow, Step> {
        let (address, stack) = (self.thread.address + 1, &mut self.memory.stack);
        let depth = stack.depth();
        let push = |end| stack.push(Frame::Choice { address, position: end as u32 });
        let read = self.program.string_sets[set as usize].for_each_match(
            self.input,
            self.thread.position,
            push,
        );
        let read = read.inspect_err(|_| stack.truncate(depth))?;
        self.spend(read);
        Ok(Flow::Backtrack)
    }

    #[inline(always)]
    pub(super) fn back_reference(
        &mut self,
        capture: u16,
        direction: Direction,
        ignore_case: bool,
    ) -> Flow {
        let captured = &self.input[self.memory.capture(capture.into()).unwrap_or_default()];
        let done = mem::take(&mut self.thread.progress);
        let reference = BackReference { captured, direction, ignore_case };
        let compared =
            reference.compare(self.program, self.input, self.thread.position, done, MAX_SCAN);
        self.spend(compared.length);
        match self.move_to(compared.position) {
            Flow::Next if done + compared.length < captured.len() => {
                self.thread.progress = done + compared.length;
                Flow::Again
            }
            flow => flow,
        }
    }

    #[inline(always)]
    pub(super) fn holds(&self, assertion: Assertion) -> bool {
        let before = unit_before(self.input, self.thread.position);
        let after = unit_at(self.input, self.thread.position);
        match assertion {
            Assertion::InputStart => before.is_none(),
            Assertion::InputEnd => after.is_none(),
            Assertion::LineStart => before.is_none_or(is_line_terminator),
            Assertion::LineEnd => after.is_none_or(is_line_terminator),
            Assertion::WordBoundary { negated, folded } => {
                let is_word = |unit| is_word_character(unit, folded);
                (before.is_some_and(is_word) != after.is_some_and(is_word)) != negated
            }
        }
    }
}
