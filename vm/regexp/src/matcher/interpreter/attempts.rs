//! Chooses the positions at which the pattern is tried.

use super::{Flow, Interpreter};
use crate::Step;
use crate::input::Unit;
use crate::matcher::state::{MAX_SCAN, UNSET};
use crate::program::instruction::{Address, ENTRY, SEEK};

impl<U: Unit> Interpreter<'_, U> {
    #[inline(always)]
    pub(super) fn begin(&mut self) -> Result<(), Step> {
        if self.thread.position > self.input.len() {
            return Err(Step::Failed);
        }
        self.thread.position -= usize::from(self.inside_character(self.thread.position));
        if self.thread.sticky {
            self.begin_attempt()?;
            self.thread.address = ENTRY;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn seek(&mut self) -> Result<Flow, Step> {
        let start = self.thread.position;
        let limit = self.input.len().min(start + MAX_SCAN);
        let found = self.program.search.find(self.input, start, limit);
        let position = found.unwrap_or(limit);
        self.spend(position - start);
        let inside = self.inside_character(position);
        self.thread.position = position + usize::from(inside);
        // The end of the input is a candidate too, and no search reports it.
        if inside || (found.is_none() && limit < self.input.len()) {
            return Ok(Flow::Again);
        }
        self.begin_attempt()?;
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn begin_attempt(&mut self) -> Result<(), Step> {
        if self.input.len() - self.thread.position < self.program.search.min_length {
            return Err(Step::Failed);
        }
        self.memory.registers[0] = self.thread.position as u32;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn abandon_attempt(&mut self) -> Result<Address, Step> {
        let start = self.memory.get(0) as usize;
        if self.thread.sticky || start >= self.input.len() {
            return Err(Step::Failed);
        }
        self.thread.position = start + 1;
        if let Some(class) = self.program.search.leading_run {
            let limit = self.input.len().min(start + MAX_SCAN);
            let end = self.class(class).span(self.input, start, limit);
            self.spend(end - start);
            self.thread.position = end.max(start + 1);
        }
        // Captures made while the stack was empty have not been undone.
        if self.program.capture_count > 1 {
            self.memory.registers[..2 * self.program.capture_count].fill(UNSET);
            self.spend(self.program.capture_count);
        }
        Ok(SEEK)
    }
}
