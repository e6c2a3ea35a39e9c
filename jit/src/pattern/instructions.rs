//! Which code each instruction gets.

use caroni_regexp::machine::{Address, FAIL, Instruction, UNSET};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::stack::Tag;
use super::{Outcome, Translator};
use crate::shorthands::Shorthands;

/// The interpreter compares a longer literal, and clears more captures.
const MAX_LITERAL: u32 = 16;
const MAX_CLEARED: u16 = 4;

impl Translator<'_, '_> {
    /// Ends the block.
    pub(super) fn instruction(&mut self, instruction: Instruction) {
        use Instruction::*;
        let (listing, position, fail) = (self.listing, self.get(self.position), self.fail());
        let class = |id: u32| &listing.classes[id as usize];
        let filter = |id: u16| listing.filters[usize::from(id)];
        let one_of = |first: u16, second: u16| {
            move |it: &mut Self, unit| {
                let mut is_either = it.compare(IntCC::Equal, unit, first.into());
                if first != second {
                    let is_second = it.compare(IntCC::Equal, unit, second.into());
                    is_either = it.ins().bor(is_either, is_second);
                }
                it.guard(is_either, fail);
            }
        };
        let member = |id| move |it: &mut Self, unit| it.guard_member(class(id), unit, fail);
        match instruction {
            Fail if self.address == FAIL => return self.backtrack(),
            Fail => return self.go(fail),
            Seek => return self.seek(),
            Match => {
                self.overwrite(1, position);
                return self.finish(Outcome::Matched);
            }
            Unit(unit) => self.step(1, one_of(unit, unit)),
            EitherUnit(first, second) => self.step(1, one_of(first, second)),
            UnitBefore(unit) => self.step(-1, one_of(unit, unit)),
            Class(id) => self.step(1, member(id)),
            ClassBefore(id) => self.step(-1, member(id)),
            Literal { start, end } if end - start <= MAX_LITERAL => {
                self.literal(&listing.literals[start as usize..end as usize]);
            }
            Assert(assertion) => return self.assert(assertion),
            Greedy { class: id, min, max, follow, possessive } => {
                return self.greedy(class(id), (min, max), follow, possessive);
            }
            Lazy { class: id, follow } => return self.lazy(class(id), filter(follow)),
            Jump(target) => {
                let target = self.target(target);
                return self.go(target);
            }
            Fork { alternative, next_filter, alternative_filter } => {
                let target = self.target(alternative);
                self.guard_admits_at(filter(next_filter), position, target);
                self.guard_admits_at(filter(alternative_filter), position, self.next());
                self.push_choice(Tag::Choice, alternative, position);
            }
            OpenCapture(register) => self.overwrite(register, position),
            StorePosition(register) => self.set(register, position),
            ClearCaptures { start, end } if end - start <= MAX_CLEARED => {
                (start..end).for_each(|capture| self.clear_capture(capture));
            }
            RequireProgress(register) => {
                let start = self.register(register);
                let has_moved = self.ins().icmp(IntCC::NotEqual, start, position);
                self.guard(has_moved, fail);
            }
            ResetCounter(counter) => {
                let zero = self.integer(I64, 0);
                self.set(counter, zero);
            }
            IncrementCounter(counter) => {
                let count = self.register(counter);
                self.guard_compare(IntCC::NotEqual, count, UNSET.into(), self.give_up);
                let count = self.add(count, 1);
                self.set(counter, count);
            }
            JumpIfBelow { counter, bound, target } | JumpIfReached { counter, bound, target } => {
                let test = match instruction {
                    JumpIfBelow { .. } => IntCC::UnsignedGreaterThanOrEqual,
                    _ => IntCC::UnsignedLessThan,
                };
                let (target, count) = (self.target(target), self.register(counter));
                self.guard_compare(test, count, bound.into(), target);
            }
            EnterLook { otherwise } => self.push_choice(Tag::Look, otherwise, position),
            LeaveLook => self.leave_look(),
            Literal { .. } | ClearCaptures { .. } | Strings(_) | BackReference { .. } => {
                return self.go(self.give_up);
            }
        }
        self.go(self.next());
    }

    /// The block that the current instruction may jump to. One that closes a loop pays for a turn.
    fn target(&mut self, target: Address) -> Block {
        if let Some(length) = self.address.checked_sub(target) {
            self.spend(length as usize + 1, self.give_up);
        }
        self.blocks[target as usize]
    }

    /// Moves over one unit, forward or backward, if `test` lets that pass.
    fn step(&mut self, by: i64, test: impl FnOnce(&mut Self, Value)) {
        let position = self.get(self.position);
        let read_at = if by < 0 { self.add(position, by) } else { position };
        let unit = self.unit_at(read_at, self.fail());
        test(self, unit);
        self.advance(self.position, by);
    }

    fn literal(&mut self, units: &[u16]) {
        let position = self.get(self.position);
        let last = self.add(position, units.len() as i64 - 1);
        [position, last].into_iter().for_each(|it| self.guard_below(it, self.length, self.fail()));
        for (offset, &expected) in units.iter().enumerate() {
            let unit = self.unit_within(position, offset);
            self.guard_compare(IntCC::Equal, unit, expected.into(), self.fail());
        }
        self.advance(self.position, units.len() as i64);
    }

    /// Goes to the next instruction, at `position`.
    pub(super) fn move_on(&mut self, position: Value) {
        self.builder.def_var(self.position, position);
        self.go(self.next());
    }
}
