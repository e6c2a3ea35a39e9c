//! Loops over one class.

use caroni_regexp::machine::{Class, FAIL, Filter};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::Translator;
use super::stack::{FRAME_SIZE, Tag, long_field};
use crate::shorthands::Shorthands;

/// A longer run is left to the interpreter, which can scan it with vectors, and in slices.
const LONG_RUN: u32 = 256;

impl Translator<'_, '_> {
    /// The end of the run of at most `max` units from `start` that `test` lets pass.
    pub(super) fn span(
        &mut self,
        start: Value,
        max: u32,
        test: impl FnOnce(&mut Self, Value, Block),
    ) -> Value {
        let (farthest, length) = (self.add(start, max.min(LONG_RUN).into()), self.length);
        let (limit, turn, done) =
            (self.ins().umin(farthest, length), self.join_block(I64), self.block());
        self.jump_with(turn, start);
        let end = self.enter_join(turn);
        self.guard_below(end, limit, done);
        let unit = self.unit_within(end, 0);
        test(self, unit, done);
        let following = self.add(end, 1);
        self.jump_with(turn, following);
        self.builder.switch_to_block(done);
        if max > LONG_RUN {
            self.guard_below(end, farthest, self.give_up);
        }
        let (fuel, scanned) = (self.get(self.fuel), self.ins().isub(end, start));
        let fuel = self.ins().isub(fuel, scanned);
        self.builder.def_var(self.fuel, fuel);
        end
    }

    pub(super) fn greedy(
        &mut self,
        class: &Class,
        (min, max): (u32, u32),
        follow: u16,
        possessive: bool,
    ) {
        let (start, filter) = (self.get(self.position), self.listing.filters[usize::from(follow)]);
        let end = self.span(start, max, |it, unit, done| it.guard_member(class, unit, done));
        let (lowest, exact, fail) = (self.add(start, min.into()), self.block(), self.fail());
        if min > 0 {
            let is_short = self.ins().icmp(IntCC::UnsignedLessThan, end, lowest);
            self.exit_if(is_short, fail);
        }
        let retreat = (!possessive && min < max).then(|| self.block());
        if let Some(retreat) = retreat {
            self.guard_below(lowest, end, exact);
            let (address, highest) =
                (self.integer(I64, i64::from(self.address) + 1), self.add(end, -1));
            self.push(Tag::Retreat, follow, &[address, lowest, highest]);
            self.guard_admits_at(filter, end, retreat);
            self.move_on(end);
        } else {
            self.go(exact);
        }
        self.builder.switch_to_block(exact);
        self.guard_admits_at(filter, end, fail);
        self.move_on(end);
        retreat.into_iter().for_each(|block| self.retreat(block, filter));
    }

    /// Goes on from the `Retreat` frame on top, which always says what is still to be tried.
    fn retreat(&mut self, block: Block, follow: Filter) {
        self.retreats[self.address as usize] = Some(block);
        let (give_up, rejected) = (self.giving_up_at(FAIL), self.block());
        self.builder.switch_to_block(block);
        self.spend(1, give_up);
        let top = self.get(self.top);
        let frame = self.add(top, -FRAME_SIZE);
        let [lowest, highest] = [1, 2].map(|index| self.load_long(frame, long_field(index)));
        let unit = self.unit_at(highest, give_up);
        self.exit_if_surrogate(unit, give_up);
        let (lower, has_more) =
            (self.add(highest, -1), self.ins().icmp(IntCC::UnsignedLessThan, lowest, highest));
        self.store_long(lower, frame, long_field(2));
        let top = self.ins().select(has_more, top, frame);
        self.builder.def_var(self.top, top);
        self.guard_admits(follow, unit, rejected);
        self.move_on(highest);
        self.builder.switch_to_block(rejected);
        let fail = self.fail();
        self.ins().brif(has_more, block, &[], fail, &[]);
    }

    pub(super) fn lazy(&mut self, class: &Class, follow: Filter) {
        let (position, skip) = (self.get(self.position), self.block());
        let step = |it: &mut Self, exit| {
            let unit = it.unit_at(position, exit);
            it.guard_member(class, unit, exit);
            it.add(position, 1)
        };
        self.guard_admits_at(follow, position, skip);
        let following = step(self, self.next());
        self.push_choice(Tag::Choice, self.address, following);
        self.go(self.next());
        self.builder.switch_to_block(skip);
        self.spend(1, self.give_up);
        let following = step(self, self.fail());
        self.builder.def_var(self.position, following);
        self.go(self.blocks[self.address as usize]);
    }
}
