//! Entering a function, looping in it, and calling another.

use std::mem::offset_of;

use caroni_bytecode::{CacheSlot, FunctionKind, Register, RegisterList};
use caroni_runtime::{
    Frame, FrameHeader, FunctionInfo, JsFunction, Kind, Shape, ShapeFlags, Word, abi,
};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Operand};
use crate::assembler::Assembler;
use crate::shorthands::Shorthands;

/// More locals than this are cleared by a loop.
const MAX_UNROLLED_LOCALS: u32 = 48;

impl Emitter<'_, '_> {
    fn frame_size(&self) -> usize {
        Frame::offset_of(Register(self.job.register_count))
    }

    /// Checks the stacks, and does what `Frame::start` does.
    pub(super) fn prologue(&mut self) {
        let (frame, job, attend, start) = (self.frame, self.job, self.cold_block(), self.block());
        let limit = self.load_absolute(I64, job.abi.native_limit);
        self.check_native_stack(limit, attend);
        self.guard_compare(
            IntCC::UnsignedLessThanOrEqual,
            frame,
            (job.abi.frame_limit - self.frame_size()) as i64,
            attend,
        );
        self.warm_up(job.bytecode.len() as u32, 1, attend);
        self.builder.ins().jump(start, &[]);
        self.defer(attend, move |emitter| {
            let (failed, unwind) = (
                emitter.call_runtime(abi::check_entry as *const (), &[frame]),
                emitter.landing_for(None),
            );
            emitter.exit_if(failed, unwind);
            emitter.builder.ins().jump(start, &[]);
        });
        self.builder.switch_to_block(start);

        self.store_integer(I64, job.code as i64, frame, offset_of!(FrameHeader, code));
        self.become_top();
        let callee = self.load_register(Register::CALLEE);
        let context = self.load(I64, callee, JsFunction::CONTEXT_OFFSET);
        self.set(Register::CONTEXT, Operand::Tagged(context));
        self.copy_parameters();
        self.clear_locals(Register::FIRST_PARAMETER.plus(job.parameter_count));
    }

    /// Past the last argument lies more of the stack, so reading there is harmless.
    fn copy_parameters(&mut self) {
        if self.job.parameter_count == 0 {
            return;
        }
        let arguments = self.load(I64, self.frame, offset_of!(FrameHeader, arguments));
        let count = self.load(I32, self.frame, offset_of!(FrameHeader, argument_count));
        let undefined = self.word(Word::UNDEFINED);
        for index in 0..self.job.parameter_count {
            let argument = self.load(I64, arguments, index as usize * 8);
            let is_passed = self.compare(IntCC::UnsignedGreaterThan, count, index.into());
            let value = self.builder.ins().select(is_passed, argument, undefined);
            self.set(Register::FIRST_PARAMETER.plus(index), Operand::Tagged(value));
        }
    }

    fn clear_locals(&mut self, first: Register) {
        let undefined = Word::UNDEFINED.bits() as i64;
        if self.job.register_count - first.0 <= MAX_UNROLLED_LOCALS {
            for register in first.0..self.job.register_count {
                self.store_integer(
                    I64,
                    undefined,
                    self.frame,
                    Frame::offset_of(Register(register)),
                );
            }
            return;
        }
        let [start, end] = [Frame::offset_of(first), self.frame_size()]
            .map(|offset| self.add(self.frame, offset as i64));
        let step = self.join_block(I64);
        self.jump_with(step, start);
        let slot = self.enter_join(step);
        self.store_integer(I64, undefined, slot, 0);
        let next = self.add(slot, 8);
        let has_more = self.builder.ins().icmp(IntCC::NotEqual, next, end);
        self.join_if(has_more, step, next);
    }

    /// The interpreter serves an interrupt, and then enters the function's latest code.
    pub(super) fn loop_back(&mut self, target: u32) {
        let limit = self.load_absolute(I64, self.job.abi.native_limit);
        let is_replaced = self.load_absolute(I64, self.job.replaced_flag);
        let (limit, exit) = (self.builder.ins().bor(limit, is_replaced), self.bailout());
        self.check_native_stack(limit, exit);
        self.warm_up(self.end - target, 0, exit);
        self.set_acc(Operand::UNDEFINED);
        self.jump_to(target);
    }

    /// The callee, if its shape has `flag`.
    fn callee(&mut self, register: Register, flag: ShapeFlags) -> Value {
        let (operand, throw) = (self.get(register), self.throwing_path());
        let callee = self.pointer(operand, throw);
        let shape = self.shape_of(callee);
        let has_flag = self.has_flag(shape, flag);
        self.guard(has_flag, throw);
        callee
    }

    /// Does what `Frame::push` does, right after this frame, and calls the callee's entry.
    fn enter(&mut self, fixed: [Value; 3], arguments: RegisterList) -> Value {
        let (frame, next) = (self.frame, self.frame_size());
        self.store_integer(I32, self.end.into(), frame, offset_of!(FrameHeader, offset));
        self.store(frame, frame, next + offset_of!(FrameHeader, caller));
        let first = self.add(frame, Frame::offset_of(arguments.first) as i64);
        self.store(first, frame, next + offset_of!(FrameHeader, arguments));
        self.store_integer(
            I32,
            arguments.count.into(),
            frame,
            next + offset_of!(FrameHeader, argument_count),
        );
        for (register, value) in (0..).map(Register).zip(fixed) {
            self.store(value, frame, next + Frame::offset_of(register));
        }
        let info = self.load(I64, fixed[0], JsFunction::SHARED_OFFSET);
        let entry = self.load(I64, info, FunctionInfo::ENTRY_OFFSET);
        let arguments = [self.add(frame, next as i64), self.integer(I32, 0)];
        self.forget_copies();
        let result = self.call_address(entry, &arguments, true).expect("an entry returns");
        self.become_top();
        self.checked(result)
    }

    pub(super) fn call(
        &mut self,
        callee: Register,
        receiver: Option<Register>,
        arguments: RegisterList,
        site: CacheSlot,
    ) {
        let callee = self.callee(callee, ShapeFlags::CALLABLE);
        self.note_call(callee, site);
        let undefined = self.word(Word::UNDEFINED);
        let this = receiver.map_or(undefined, |receiver| self.load_register(receiver));
        let result = self.enter([callee, this, undefined], arguments);
        self.set_acc(Operand::Tagged(result));
    }

    pub(super) fn construct(
        &mut self,
        callee: Register,
        new_target: Register,
        arguments: RegisterList,
        site: CacheSlot,
    ) {
        self.forget_copies();
        let constructor = self.callee(callee, ShapeFlags::CONSTRUCTOR);
        let this = self.either(
            |emitter, slow| emitter.receiver(constructor, new_target, site, slow),
            |emitter| emitter.execute(Operand::UNDEFINED),
        );
        self.acc_register = None;
        let fixed = [self.load_register(callee), this, self.load_register(new_target)];
        self.note_call(fixed[2], site);
        let returned = self.enter(fixed, arguments);

        // The callee's frame is as it left it, and the collector has kept its `this` current.
        let (primitive, join) = (self.block(), self.join_block(I64));
        self.object(Operand::Tagged(returned), primitive);
        self.jump_with(join, returned);
        self.builder.switch_to_block(primitive);
        let this = self.load(I64, self.frame, self.frame_size() + Frame::offset_of(Register::THIS));
        self.jump_with(join, this);
        let result = self.enter_join(join);
        self.set_acc(Operand::Object(result));
    }

    /// The `this` with which a constructor starts. A native function has the kind of a script.
    fn receiver(
        &mut self,
        constructor: Value,
        new_target: Register,
        site: CacheSlot,
        slow: Block,
    ) -> Value {
        let (join, info) =
            (self.join_block(I64), self.load(I64, constructor, JsFunction::SHARED_OFFSET));
        let kind = self.load(I8, info, FunctionInfo::FUNCTION_KIND_OFFSET);
        for (without, this) in [
            (FunctionKind::DerivedConstructor, Word::HOLE),
            (FunctionKind::Script, Word::UNDEFINED),
        ] {
            let (has_none, this) =
                (self.compare(IntCC::Equal, kind, without as i64), self.word(this));
            self.join_if(has_none, join, this);
        }
        let new_target = self.load_register(new_target);
        let kind = self.kind_of(new_target);
        self.guard_compare(IntCC::Equal, kind, Kind::JsFunction as i64, slow);
        let shape = self.load(I64, new_target, JsFunction::PROTOTYPE_OR_SHAPE_OFFSET);
        self.guard(shape, slow);
        self.pointer(Operand::Tagged(shape), slow);
        let is_shape = self.has_kind_shape(shape, Kind::Shape);
        self.guard(is_shape, slow);
        let is_on_trial = self.load(I8, shape, Shape::CONSTRUCTIONS_LEFT_OFFSET);
        self.exit_if(is_on_trial, slow);
        self.check_not_pretenured(site, slow);

        let capacity = self.load(I8, shape, Shape::IN_OBJECT_CAPACITY_OFFSET);
        let capacity = self.widen(capacity);
        let header_size = self.integer(I64, 8);
        let size = self.indexed(header_size, capacity);
        let object = self.bump(size, slow);
        let end = self.ins().iadd(object, size);
        self.zero_between(object, end);
        let header = self.compress(shape);
        self.store(header, object, 0);
        self.jump_with(join, object);
        self.enter_join(join)
    }
}
