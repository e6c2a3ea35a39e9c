//! Choosing the positions at which the pattern is tried.

use std::mem::offset_of;

use caroni_regexp::machine::{ENTRY, SEEK};
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I8;

use super::{Outcome, State, Translator};
use crate::shorthands::Shorthands;

impl Translator<'_, '_> {
    pub(super) fn seek(&mut self) {
        let Some(first) = self.listing.first else { return self.go(self.give_up) };
        let start = self.get(self.position);
        let candidate = self.span(start, u32::MAX, |it, unit, found| {
            it.exit_if_surrogate(unit, it.give_up);
            it.guard_admits(!first, unit, found);
        });
        let (least_end, length) = (
            self.add(candidate, self.listing.min_length.min(u32::MAX as usize) as i64),
            self.length,
        );
        let (fits, failed) =
            (self.ins().icmp(IntCC::UnsignedLessThanOrEqual, least_end, length), self.block());
        self.guard(fits, failed);
        self.overwrite(0, candidate);
        self.builder.def_var(self.position, candidate);
        self.go(self.blocks[ENTRY as usize]);
        self.builder.switch_to_block(failed);
        self.finish(Outcome::Failed);
    }

    /// The stack is empty.
    pub(super) fn abandon_attempt(&mut self) {
        let (is_sticky, failed) =
            (self.load(I8, self.state, offset_of!(State, sticky)), self.block());
        self.exit_if(is_sticky, failed);
        let start = self.register(0);
        self.guard_below(start, self.length, failed);
        let mut position = self.add(start, 1);
        if let Some(class) = self.listing.leading_run {
            let end =
                self.span(start, u32::MAX, |it, unit, done| it.guard_member(class, unit, done));
            position = self.ins().umax(position, end);
        }
        // Captures made while the stack was empty have not been undone.
        (1..self.listing.capture_count).for_each(|capture| self.unset_capture(capture));
        self.builder.def_var(self.position, position);
        self.go(self.blocks[SEEK as usize]);
        self.builder.switch_to_block(failed);
        self.finish(Outcome::Failed);
    }
}
