//! Loops over one class, which need one frame however long they run.

use std::mem;

use super::{Flow, Interpreter};
use crate::Step;
use crate::input::Unit;
use crate::matcher::stack::Frame;
use crate::matcher::state::MAX_SCAN;
use crate::program::Class;
use crate::program::instruction::{Address, FilterId};
use crate::syntax::tree::Direction;

impl<U: Unit> Interpreter<'_, U> {
    #[inline(always)]
    pub(super) fn greedy(
        &mut self,
        class: &Class,
        min: u32,
        max: u32,
        follow: FilterId,
        possessive: bool,
    ) -> Result<Flow, Step> {
        let start = self.thread.position;
        let limit = self.input.len().min(start.saturating_add(max as usize));
        let resume = start + mem::take(&mut self.thread.progress);
        let scan_limit = limit.min(resume + MAX_SCAN);
        let end = class.span(self.input, resume, scan_limit);
        self.spend(end - resume);
        if (scan_limit..limit).contains(&end) {
            self.thread.progress = end - start;
            return Ok(Flow::Again);
        }
        if end - start < min as usize {
            return Ok(Flow::Backtrack);
        }
        let lowest = start + min as usize;
        if !possessive && lowest < end {
            self.push_retreat(self.thread.address + 1, follow, lowest, end - 1)?;
        }
        Ok(self.move_if(self.admits(follow, end), end))
    }

    /// Moves to the highest viable position of a `Retreat` frame that was just popped, and puts
    /// back what is left of the frame. Returns whether it found one.
    #[inline(always)]
    pub(super) fn retreat(
        &mut self,
        address: Address,
        follow: FilterId,
        lowest: usize,
        highest: usize,
    ) -> Result<bool, Step> {
        let filter = &self.program.filters[usize::from(follow)];
        let limit = lowest.max(highest.saturating_sub(MAX_SCAN));
        let viable = |&position: &usize| {
            filter.admits_at(self.input, position) && !self.inside_character(position)
        };
        let found = (limit..highest + 1).rfind(viable);
        let position = found.unwrap_or(limit);
        self.spend(highest - position);
        if lowest < position {
            self.push_retreat(address, follow, lowest, position - 1)?;
        }
        self.thread.position = position;
        Ok(found.is_some())
    }

    #[inline(always)]
    pub(super) fn lazy(&mut self, class: &Class, follow: FilterId) -> Result<Flow, Step> {
        let filter = &self.program.filters[usize::from(follow)];
        while self.fuel >= 0 {
            let next = class.step(self.input, self.thread.position, Direction::Forward);
            if filter.admits_at(self.input, self.thread.position) {
                if let Some(next) = next {
                    self.push_choice(self.thread.address, next)?;
                }
                return Ok(Flow::Next);
            }
            let Some(next) = next else {
                return Ok(Flow::Backtrack);
            };
            self.thread.position = next;
            self.fuel -= 1;
        }
        Ok(Flow::Again)
    }

    #[inline(always)]
    fn push_retreat(
        &mut self,
        address: Address,
        follow: FilterId,
        lowest: usize,
        highest: usize,
    ) -> Result<(), Step> {
        self.memory.stack.push(Frame::Retreat {
            address,
            follow,
            lowest: lowest as u32,
            highest: highest as u32,
        })
    }
}
