//! Entering the code, reading its frame, and calling out of it.

use std::mem::offset_of;

use caroni_bytecode::Register;
use caroni_runtime::optimized::{LiveSlot, Reason, Safepoint, Work, abi};
use caroni_runtime::{Frame, FrameHeader, FunctionInfo, JsFunction, Word};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Lowering;
use super::values::slot_offset;
use crate::assembler::Assembler;
use crate::optimizer::ir::*;
use crate::shorthands::Shorthands;

fn temporary(slot: u32) -> LiveSlot {
    LiveSlot { slot, variable: None }
}

impl Lowering<'_, '_> {
    /// Takes the frame over. Gives the constant that [`set_frame_limit`](Self::set_frame_limit) fills.
    pub(super) fn prologue(&mut self) -> Value {
        // A copy, which is free to live in a register that calls preserve.
        self.frame = self.add(self.frame, 0);
        let (frame, highest) = (self.frame, self.address(0));
        if !self.placement.is_for_loop {
            let (attend, start) = (self.cold_block(), self.block());
            let limit = self.load_absolute(I64, self.abi().native_limit);
            self.check_native_stack(limit, attend);
            let fits = self.ins().icmp(IntCC::UnsignedLessThanOrEqual, frame, highest);
            self.ins().brif(fits, start, &[], attend, &[]);
            self.in_cold_block(attend, |lowering| {
                let code = lowering.address(lowering.placement.code);
                let result = lowering.call_runtime(abi::enter_slowly as *const (), &[frame, code]);
                lowering.ins().return_(&[result]);
            });
            self.builder.switch_to_block(start);
        }
        self.store_integer(I64, self.placement.code as i64, frame, offset_of!(FrameHeader, code));
        self.become_top();

        // The homes take the place of the interpreter's registers, so all of those are read first.
        let is_moved = |&id: &NodeId| match self.graph[id].op {
            Op::Register(register) if register >= Register::CONTEXT => Some((id, register)),
            _ => None,
        };
        let registers: Vec<_> =
            self.graph[Graph::ENTRY].nodes.iter().filter_map(is_moved).collect();
        let values: Vec<_> =
            registers.iter().map(|it| self.load(I64, frame, Frame::offset_of(it.1))).collect();
        registers.into_iter().zip(values).for_each(|((node, _), value)| self.define(node, value));
        highest
    }

    pub(super) fn set_frame_limit(&mut self, constant: Value) {
        self.tables.stack_size = slot_offset(self.slot_count).max(self.graph.interpreter_stack);
        let highest = self.abi().frame_limit.saturating_sub(self.tables.stack_size);
        let dfg = &mut self.builder.func.dfg;
        let instruction = dfg.value_def(constant).unwrap_inst();
        self.builder.func.replace(instruction).iconst(I64, highest as i64);
    }

    /// Past the last argument lies more of the stack, so reading there is harmless.
    pub(super) fn read_frame(&mut self) -> Option<Value> {
        let frame = self.frame;
        let arguments = |it: &mut Self| it.load(I64, frame, offset_of!(FrameHeader, arguments));
        let count = |it: &mut Self| it.load(I32, frame, offset_of!(FrameHeader, argument_count));
        Some(match self.current().op {
            Op::Register(register) => {
                let is_needed = register < Register::CONTEXT
                    && self.homes.places[self.node] == Default::default();
                return is_needed.then(|| self.load(I64, frame, Frame::offset_of(register)));
            }
            Op::Written(register) => {
                self.load(I64, frame, slot_offset(self.homes.end + register.0))
            }
            Op::ArgumentCount => count(self),
            Op::Parameter(index) => {
                let (first, count) = (arguments(self), count(self));
                let (argument, undefined) =
                    (self.load(I64, first, index as usize * 8), self.word(Word::UNDEFINED));
                let is_passed = self.compare(IntCC::UnsignedGreaterThan, count, index.into());
                self.ins().select(is_passed, argument, undefined)
            }
            _ => {
                let (index, first) = (self.input(0), arguments(self));
                let index = self.widen(index);
                let address = self.indexed(first, index);
                self.load(I64, address, 0)
            }
        })
    }

    /// Goes on with `result` unless it is an exception.
    fn checked(&mut self, result: Value) -> Value {
        self.registers = Default::default();
        let landing = match self.current().checkpoint {
            Some(_) => self.exit(Reason::Catches),
            None => self.unwind(),
        };
        self.guard_compare(IntCC::NotEqual, result, Word::EXCEPTION.bits() as i64, landing);
        result
    }

    fn store_inputs(&mut self, first: usize, slots: impl Iterator<Item = u32>) {
        for (index, slot) in (first..).zip(slots) {
            let value = self.input(index);
            self.store(value, self.frame, slot_offset(slot));
        }
    }

    pub(super) fn generic(&mut self, generic: Generic) -> Value {
        let Window { instruction, registers, .. } = &self.graph.windows[generic.window as usize];
        let (window, effects) = (self.homes.end, instruction.register_effects());
        let slots = registers.iter().map(move |register| window + register.0);
        self.store_inputs(1, slots.clone());
        let touched = registers.iter().copied().chain(effects.writes());
        let end = window + touched.map(|register| register.0 + 1).max().unwrap_or(0);
        let (accumulator, safepoint) =
            (self.input(0), self.describe_safepoint(slots.map(temporary), end));
        self.enter_safepoint(Safepoint {
            work: Work::Execute { instruction: *instruction, window },
            ..safepoint
        });
        let result = self.call_runtime(abi::execute as *const (), &[self.frame, accumulator]);
        self.checked(result)
    }

    pub(super) fn call(&mut self, kind: CallKind) -> Value {
        let (frame, count) = (self.frame, self.current().inputs.len() as u32 - 3);
        let slots = self.homes.end..self.homes.end + count;
        self.store_inputs(3, slots.clone());
        let fixed = [0, 1, 2].map(|index| self.input(index));
        let safepoint = self.describe_safepoint(slots.clone().map(temporary), slots.end);
        self.enter_safepoint(safepoint);
        let (first, count) = if kind == CallKind::Forward {
            let first = self.load(I64, frame, offset_of!(FrameHeader, arguments));
            (first, self.load(I32, frame, offset_of!(FrameHeader, argument_count)))
        } else {
            (self.add(frame, slot_offset(slots.start) as i64), self.integer(I32, count.into()))
        };
        if kind == CallKind::Construct {
            let arguments = [frame, fixed[0], fixed[2], first, count];
            let result = self.call_runtime(abi::construct as *const (), &arguments);
            return self.checked(result);
        }
        let next = slot_offset(slots.end);
        self.store(frame, frame, next + offset_of!(FrameHeader, caller));
        self.store(first, frame, next + offset_of!(FrameHeader, arguments));
        self.store(count, frame, next + offset_of!(FrameHeader, argument_count));
        for (register, value) in (0..).map(Register).zip(fixed) {
            self.store(value, frame, next + Frame::offset_of(register));
        }
        let info = self.load(I64, fixed[0], JsFunction::SHARED_OFFSET);
        let entry = self.load(I64, info, FunctionInfo::ENTRY_OFFSET);
        let arguments = [self.add(frame, next as i64), self.integer(I32, 0)];
        let result = self.call_address(entry, &arguments, true).expect("an entry returns");
        self.become_top();
        self.checked(result)
    }
}
