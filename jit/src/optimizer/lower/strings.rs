//! Strings.

use caroni_runtime::optimized::abi;
use caroni_runtime::{
    Concrete, FixedArray, HasTail, Kind, Latin1Rope, Latin1String, MAX_STRING_LENGTH,
    MIN_ROPE_LENGTH, SlicedString, Utf16String,
};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};

use super::Lowering;
use super::values::Operand;
use crate::assembler::{Assembler, HIGH_HALF};
use crate::optimizer::ir::Type;
use crate::shorthands::Shorthands;

/// The isolate keeps a string for each code unit below this.
const KEPT_CHARACTERS: i64 = 256;

impl Lowering<'_, '_> {
    /// The runtime converts a number, and copies a short result.
    pub(super) fn concatenate(&mut self) -> Value {
        let halves = [self.operand(0), self.operand(1)];
        let join = self.join_block(I64);
        if halves.iter().all(|half| half.ty.intersects(Type::STRING)) {
            let other = self.block();
            let rope = self.make_rope(halves, other);
            self.jump_with(join, rope);
            self.builder.switch_to_block(other);
        }
        let string = self.call_or_exit(abi::concatenate, &halves.map(|half| half.value));
        self.jump_with(join, string);
        self.enter_join(join)
    }

    /// Of two Latin-1 strings, neither of them a slice.
    fn make_rope(&mut self, halves: [Operand; 2], exit: Block) -> Value {
        let lengths = halves.map(|half| {
            self.guard_pointer(half, exit);
            let is_flat = self.has_kind_shape(half.value, Kind::Latin1String);
            let is_latin1 = self.block();
            self.exit_if(is_flat, is_latin1);
            let is_rope = self.has_kind_shape(half.value, Kind::Latin1Rope);
            self.ins().brif(is_rope, is_latin1, &[], exit, &[]);
            self.builder.switch_to_block(is_latin1);
            let length = self.aux(half.value);
            self.guard(length, exit);
            length
        });
        let length = self.ins().iadd(lengths[0], lengths[1]);
        let excess = self.add(length, -(MIN_ROPE_LENGTH as i64));
        let most = (MAX_STRING_LENGTH - MIN_ROPE_LENGTH) as i64;
        self.guard_compare(IntCC::UnsignedLessThanOrEqual, excess, most, exit);

        let site = self.graph.rope_sites.get(&self.node).copied();
        let buffer = self.advised_buffer([site].into_iter(), exit);
        let size = self.integer(I64, Latin1Rope::LAYOUT.size(0) as i64);
        let rope = self.bump_in(buffer, size, exit);
        self.store_integer(I32, self.abi().kind_shapes[Kind::Latin1Rope as usize].into(), rope, 0);
        self.store(length, rope, HIGH_HALF);
        self.store(halves[0].value, rope, Latin1Rope::FIRST_OFFSET);
        self.store(halves[1].value, rope, Latin1Rope::SECOND_OFFSET);
        rope
    }

    /// A rope that has been flattened has the result as its first half, and no second.
    pub(super) fn flatten(&mut self) -> Value {
        let string = self.input(0);
        let at_hand = |lowering: &mut Self, rare| {
            let (join, kind) = (lowering.join_block(I64), lowering.kind_of(string));
            let is_flat =
                lowering.compare(IntCC::UnsignedLessThanOrEqual, kind, Kind::SlicedString as i64);
            lowering.join_if(is_flat, join, string);
            let second = lowering.load(I64, string, Latin1Rope::SECOND_OFFSET);
            lowering.exit_if(second, rare);
            let first = lowering.load(I64, string, Latin1Rope::FIRST_OFFSET);
            lowering.jump_with(join, first);
            [lowering.enter_join(join)]
        };
        self.either_collecting(at_hand, |lowering| {
            [lowering.call_collecting(abi::flatten, &[string])]
        })[0]
    }

    /// The parent of a slice is no slice, so the loop turns at most twice.
    pub(super) fn code_unit(&mut self) -> Value {
        let (start, read, join) =
            ([self.input(0), self.input(1)], self.block(), self.join_block(I32));
        let go = |lowering: &mut Self, values: [Value; 2]| {
            _ = lowering.ins().jump(read, &values.map(BlockArg::from))
        };
        let [string, index] = [I64, I32].map(|of| self.builder.append_block_param(read, of));
        go(self, start);
        self.builder.switch_to_block(read);
        self.read_unit_if(string, index, Kind::Latin1String, join);
        self.read_unit_if(string, index, Kind::Utf16String, join);
        let (parent, first) = (
            self.load(I64, string, SlicedString::PARENT_OFFSET),
            self.load(I32, string, SlicedString::START_OFFSET),
        );
        let index = self.ins().iadd(first, index);
        go(self, [parent, index]);
        self.enter_join(join)
    }

    fn read_unit_if(&mut self, string: Value, index: Value, kind: Kind, join: Block) {
        let (other, is_of_kind, index) =
            (self.block(), self.has_kind_shape(string, kind), self.widen(index));
        self.guard(is_of_kind, other);
        let (of, bytes, offset) = match kind {
            Kind::Latin1String => (I8, index, Latin1String::TAIL_OFFSET),
            _ => (I16, self.shift_left(index, 1), Utf16String::TAIL_OFFSET),
        };
        let address = self.ins().iadd(string, bytes);
        let unit = self.load(of, address, offset);
        let unit = self.ins().uextend(I32, unit);
        self.jump_with(join, unit);
        self.builder.switch_to_block(other);
    }

    pub(super) fn character(&mut self) -> Value {
        let unit = self.input(0);
        let kept = |lowering: &mut Self, rare| {
            lowering.guard_compare(IntCC::UnsignedLessThan, unit, KEPT_CHARACTERS, rare);
            let (table, index) =
                (lowering.load_absolute(I64, lowering.abi().characters), lowering.widen(unit));
            let slot = lowering.indexed(table, index);
            let string = lowering.load(I64, slot, FixedArray::TAIL_OFFSET);
            lowering.guard(string, rare);
            [string]
        };
        self.either_collecting(kept, |lowering| [lowering.call_collecting(abi::character, &[unit])])
            [0]
    }
}
