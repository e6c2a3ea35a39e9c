//! The interpreter's state, and how it moves through a function.
//!
//! A `Machine` is made only by `run`, for the top frame. Its methods rely on that, and on operands
//! that come from the frame's own bytecode.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::compiler_fence;

use caroni_bytecode::{CacheSlot, ConstantIndex, JumpOffset, Opcode, Register, operands};

use super::bytecode::Operands;
use crate::*;

#[derive(Clone, Copy)]
pub(super) struct Machine<'a> {
    pub(super) isolate: &'a Isolate,
    pub(super) frame: Frame,
    /// Pinned, as is its bytecode.
    pub(super) code: Raw<'a, Code>,
    pub(super) pc: *const u8,
    pub(super) accumulator: Word,
}

/// What the main loop does after an instruction.
#[derive(Clone, Copy)]
pub(super) enum Flow {
    Next,
    /// The instruction has done nothing yet, and takes the general path.
    Slow,
    /// The accumulator is the function's result.
    Return,
    /// The instruction has thrown.
    Throw,
    /// The function has thrown, in code that has already looked for a handler.
    Unwind,
}

#[inline(always)]
pub(super) fn done(fast_path: Option<()>) -> Flow {
    fast_path.map_or(Flow::Slow, |()| Flow::Next)
}

impl<'a> Machine<'a> {
    /// Makes `frame` the top one.
    ///
    /// # Safety
    /// The frame is started, none above it is running, and `offset` is that of an instruction or its end.
    #[inline(always)]
    pub(super) unsafe fn new(
        isolate: &'a Isolate,
        frame: Frame,
        offset: u32,
        accumulator: Word,
    ) -> Self {
        isolate.stack.top.set(frame);
        // SAFETY: the caller's contract.
        let code = unsafe { frame.code(isolate) };
        Self {
            isolate,
            frame,
            code,
            pc: code.first_instruction().wrapping_add(offset as usize),
            accumulator,
        }
    }

    #[inline(always)]
    pub(super) fn offset_of(&self, pc: *const u8) -> u32 {
        (pc.addr() - self.code.first_instruction().addr()) as u32
    }

    #[inline(always)]
    pub(super) fn get(&self, register: Register) -> Raw<'a> {
        // SAFETY: see the module. Each `Raw` is used up before the instruction can collect.
        unsafe { Raw::from_word(self.isolate, self.frame.get(register)) }
    }

    #[inline(always)]
    pub(super) fn set(&self, register: Register, value: Word) {
        // SAFETY: see the module.
        unsafe { self.frame.set(register, value) }
    }

    #[inline(always)]
    pub(super) fn acc(&self) -> Raw<'a> {
        // SAFETY: as in `get`.
        unsafe { Raw::from_word(self.isolate, self.accumulator) }
    }

    #[inline(always)]
    pub(super) fn constant<T>(&self, index: ConstantIndex) -> Raw<'a, T> {
        // SAFETY: as in `get`; the instruction says what the constant is.
        unsafe { self.code.load(Code::TAIL_OFFSET + index.0 as usize * 8) }
    }

    #[inline(always)]
    pub(super) fn context(&self, depth: u32) -> Raw<'a, Context> {
        // SAFETY: the generator counted these contexts.
        unsafe {
            (0..depth).fold(self.get(Register::CONTEXT).cast_unchecked(), |context, _| {
                context.load(Context::PREVIOUS_OFFSET)
            })
        }
    }

    /// The site, if the function has feedback.
    #[inline(always)]
    pub(super) fn site(&self, slot: CacheSlot) -> Option<Site<'a>> {
        // SAFETY: see the module. The vector has an entry for each slot, and is never weak.
        unsafe {
            let feedback = self.code.load::<CacheArray>(Code::FEEDBACK_OFFSET);
            (feedback.word() != Word::HOLE)
                .then(|| Site { code: self.code, entry: feedback.entry_unchecked(slot.0 as usize) })
        }
    }

    /// The operands of the next instruction, if that has this opcode and no prefix. An instruction
    /// that runs its likely successor itself spares a dispatch.
    #[inline(always)]
    fn next_if(&mut self, opcode: Opcode) -> Option<Operands<'_, 1>> {
        // SAFETY: bytecode does not run off its end.
        if unsafe { self.pc.read() } != opcode as u8 {
            return None;
        }
        self.pc = self.pc.wrapping_add(1);
        Some(Operands(&mut self.pc))
    }

    #[inline(always)]
    pub(super) fn set_acc(&mut self, value: Word) -> Flow {
        self.accumulator = value;
        Flow::Next
    }

    /// Sets the accumulator, and runs a `Store` that follows.
    #[inline(always)]
    pub(super) fn load(&mut self, value: Word) -> Flow {
        if let Some(mut reader) = self.next_if(Opcode::Store) {
            let operands::Store { target } = operands::Store::read(&mut reader);
            self.set(target, value);
        }
        self.set_acc(value)
    }

    /// Sets the accumulator to a boolean, and runs a jump on it that follows.
    #[inline(always)]
    pub(super) fn decide(&mut self, truth: bool) -> Flow {
        self.accumulator = Word::boolean(truth);
        if let Some(mut reader) = self.next_if(Opcode::JumpIfFalse) {
            let target = operands::JumpIfFalse::read(&mut reader).target;
            self.jump_if(!truth, target)
        } else if let Some(mut reader) = self.next_if(Opcode::JumpIfTrue) {
            let target = operands::JumpIfTrue::read(&mut reader).target;
            self.jump_if(truth, target)
        } else {
            Flow::Next
        }
    }

    #[inline(always)]
    pub(super) fn jump_if(&mut self, condition: bool, target: JumpOffset) -> Flow {
        if condition {
            // A conditional move would make each later dispatch wait for the condition.
            compiler_fence(SeqCst);
            self.pc = self.pc.wrapping_offset(target.0 as isize);
        }
        Flow::Next
    }

    #[inline(always)]
    pub(super) fn save_offset(&self) {
        // SAFETY: see the module.
        unsafe { (*self.frame.0).offset = self.offset_of(self.pc) }
    }

    /// Tells a CPU sampler, and [`execute`](Self::execute), where the next instruction starts.
    #[inline(always)]
    pub(super) fn note_start(&self) {
        self.isolate.probes.ticks.interpreter_pc.store(self.pc.cast_mut(), Relaxed);
    }

    /// Runs the general path of the instruction that has just been read, and gives its result.
    #[inline(always)]
    pub(super) fn execute(&self) -> Word {
        let start = self.isolate.probes.ticks.interpreter_pc.load(Relaxed);
        // SAFETY: see the module.
        unsafe {
            super::execute::<false>(
                self.isolate,
                self.frame,
                self.accumulator,
                self.offset_of(start),
            )
        }
    }

    #[inline(always)]
    pub(super) fn take_result(&mut self, result: Word) -> Flow {
        self.accumulator = result;
        if result == Word::EXCEPTION { Flow::Throw } else { Flow::Next }
    }

    #[inline(always)]
    pub(super) fn loop_to(&mut self, target: JumpOffset) -> Flow {
        self.accumulator = Word::UNDEFINED;
        let budget = self.code.budget();
        if budget > 0 && !self.isolate.interrupts.is_requested() {
            self.code.set_budget(budget - 1);
            return self.jump_if(true, target);
        }
        self.save_offset();
        self.jump_if(true, target);
        let (flow, result, pc) = self.leave_loop();
        (self.accumulator, self.pc) = (result, pc);
        flow
    }

    /// Serves interrupts and tiers up, at the head of a loop. Compiled code may finish the function,
    /// or hand it back at another instruction. Gives the accumulator and the `pc` with the flow.
    #[cold]
    #[inline(never)]
    fn leave_loop(self) -> (Flow, Word, *const u8) {
        // SAFETY: see the module; the accumulator is dead.
        unsafe {
            let cx = &mut Cx::open(self.isolate);
            if cx.run_tasks().and_then(|()| cx.spend_budget(cx.root(self.code), 1)).is_err() {
                return (Flow::Throw, Word::EXCEPTION, self.pc);
            }
            let (offset, context) =
                (self.offset_of(self.pc), self.frame.local(self.isolate, Register::CONTEXT));
            let Ok(optimized) = cx.optimized_loop(cx.root(self.code), offset, context) else {
                return (Flow::Throw, Word::EXCEPTION, self.pc);
            };
            let Some((entry, point)) =
                optimized.map(|entry| (entry, 0)).or_else(|| self.code.entry_point(offset))
            else {
                return (Flow::Next, Word::UNDEFINED, self.pc);
            };
            self.isolate.resumed_value.set(Word::UNDEFINED);
            match entry(self.isolate, self.frame, point) {
                Word::BAILOUT => {
                    let pc = self.code.first_instruction().add((*self.frame.0).offset as usize);
                    (Flow::Next, self.isolate.resumed_value.get(), pc)
                }
                Word::EXCEPTION => (Flow::Unwind, Word::EXCEPTION, self.pc),
                result => (Flow::Return, result, self.pc),
            }
        }
    }
}
