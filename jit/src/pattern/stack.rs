//! The registers, and the backtrack stack.

use std::mem::offset_of;

use caroni_regexp::machine::{Address, Frame, Register, UNSET};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Type, Value};

use super::{State, Translator};
use crate::shorthands::Shorthands;

pub(super) const FRAME_SIZE: i64 = size_of::<Frame>() as i64;

/// The variants of a [`Frame`].
#[derive(Clone, Copy)]
pub(super) enum Tag {
    Choice,
    Retreat,
    Look,
    RestoreRegister,
    RestoreCapture,
}

/// The offset of a frame's 16-bit field, if it has one.
const SHORT_FIELD: usize = 2;

/// The offset of one of the 32-bit fields of a frame.
pub(super) fn long_field(index: usize) -> usize {
    4 + 4 * index
}

fn offset_of(register: Register) -> usize {
    register as usize * size_of::<u32>()
}

impl Translator<'_, '_> {
    pub(super) fn load_long(&mut self, base: Value, offset: usize) -> Value {
        let value = self.load(I32, base, offset);
        self.widen(value)
    }

    pub(super) fn store_long(&mut self, value: Value, base: Value, offset: usize) {
        let value = self.ins().ireduce(I32, value);
        self.store(value, base, offset);
    }

    pub(super) fn register(&mut self, register: Register) -> Value {
        self.load_long(self.registers, offset_of(register))
    }

    pub(super) fn overwrite(&mut self, register: Register, value: Value) {
        self.store_long(value, self.registers, offset_of(register));
    }

    pub(super) fn unset_capture(&mut self, capture: usize) {
        self.store_integer(I64, -1, self.registers, offset_of(2 * capture as Register));
    }

    /// Gives the instruction up if the stack is full.
    pub(super) fn push(&mut self, tag: Tag, short: u16, fields: &[Value]) {
        let (top, end) = (self.get(self.top), self.field(offset_of!(State, end)));
        self.guard_below(top, end, self.give_up);
        self.store_integer(I16, tag as i64, top, 0);
        if matches!(tag, Tag::Retreat | Tag::RestoreCapture) {
            self.store_integer(I16, short.into(), top, SHORT_FIELD);
        }
        (0..).zip(fields).for_each(|(index, &it)| self.store_long(it, top, long_field(index)));
        self.advance(self.top, FRAME_SIZE);
    }

    pub(super) fn push_choice(&mut self, tag: Tag, address: Address, position: Value) {
        let address = self.integer(I64, address.into());
        self.push(tag, 0, &[address, position]);
    }

    /// The address of the last frame.
    pub(super) fn last_frame(&mut self, if_empty: Block) -> Value {
        let (top, bottom) = (self.get(self.top), self.field(offset_of!(State, bottom)));
        self.guard_below(bottom, top, if_empty);
        self.add(top, -FRAME_SIZE)
    }

    fn push_undo(&mut self, tag: Tag, short: u16, fields: &[Value]) {
        let done = self.block();
        self.last_frame(done);
        self.push(tag, short, fields);
        self.enter(done);
    }

    /// Sets a register until the match backtracks past this point.
    pub(super) fn set(&mut self, register: Register, value: Value) {
        let fields = [self.integer(I64, register.into()), self.register(register)];
        self.push_undo(Tag::RestoreRegister, 0, &fields);
        self.overwrite(register, value);
    }

    pub(super) fn clear_capture(&mut self, capture: u16) {
        let (done, bounds) =
            (self.block(), [0, 1].map(|it| self.register(2 * Register::from(capture) + it)));
        bounds
            .into_iter()
            .for_each(|it| self.guard_compare(IntCC::NotEqual, it, UNSET.into(), done));
        self.push_undo(Tag::RestoreCapture, capture, &bounds);
        self.unset_capture(capture.into());
        self.enter(done);
    }

    fn guard_tag(&mut self, frame: Value, tag: Tag, exit: Block) {
        let actual = self.load(I16, frame, 0);
        self.guard_compare(IntCC::Equal, actual, tag as i64, exit);
    }

    /// Pops a `Choice` or a `Look`, and moves to its position.
    fn take_choice(&mut self, frame: Value) {
        let position = self.load_long(frame, long_field(1));
        self.builder.def_var(self.position, position);
        self.builder.def_var(self.top, frame);
    }

    /// For a look-around that has left no frames.
    pub(super) fn leave_look(&mut self) {
        let frame = self.last_frame(self.give_up);
        self.guard_tag(frame, Tag::Look, self.give_up);
        self.take_choice(frame);
    }

    /// The fuel that it takes stands for the instructions since the last time.
    pub(super) fn backtrack(&mut self) {
        let [empty, no_retreat, no_register, choice] = [(); 4].map(|()| self.block());
        self.spend(1 + self.blocks.len() / 8, self.give_up);
        let frame = self.last_frame(empty);
        let first = self.load(I32, frame, long_field(0));

        self.guard_tag(frame, Tag::Retreat, no_retreat);
        // The frame has the address after that of its loop.
        let (index, give_up) = (self.add(first, -1), self.give_up);
        self.dispatch(
            index,
            self.retreats.iter().map(|it| it.unwrap_or(give_up)).collect(),
            give_up,
        );

        self.builder.switch_to_block(no_retreat);
        self.guard_tag(frame, Tag::RestoreRegister, no_register);
        self.restore(frame, first, I32, long_field(1));

        self.builder.switch_to_block(no_register);
        self.guard_tag(frame, Tag::RestoreCapture, choice);
        let capture = self.load(I16, frame, SHORT_FIELD);
        self.restore(frame, capture, I64, long_field(0));

        self.builder.switch_to_block(choice);
        self.take_choice(frame);
        self.jump_with(self.resume, first);

        self.builder.switch_to_block(empty);
        self.abandon_attempt();
    }

    /// Pops a frame that has an item of the registers, taken as an array of `item`.
    fn restore(&mut self, frame: Value, index: Value, item: Type, offset: usize) {
        let (index, count) = (
            self.widen(index),
            self.listing.register_count * size_of::<u32>() / item.bytes() as usize,
        );
        self.guard_compare(IntCC::UnsignedLessThan, index, count as i64, self.give_up);
        let (registers, bytes) = (self.registers, self.shift_left(index, item.bytes().ilog2()));
        let (place, value) = (self.ins().iadd(registers, bytes), self.load(item, frame, offset));
        self.store(value, place, 0);
        self.builder.def_var(self.top, frame);
        self.go(self.fail());
    }
}
