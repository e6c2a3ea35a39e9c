//! The JavaScript stack, which all tiers share.
//!
//! It is apart from the native stack and grows upwards. A frame is a header and its registers:
//!
//! ```text
//! caller | arguments | count, offset | code | callee | this | new.target | context | parameters, locals
//! ```
//!
//! The caller fills the header but for `code`, and the first three registers; the callee fills the
//! rest before anything can collect. The frame of a native function has no code and ends after
//! `new.target`. Arguments stay where the caller has them: in its registers or, for a call from Rust,
//! between its frame and the callee's. So all from one frame's `code` to the next header are values.
//!
//! A frame of optimized code has other contents after `new.target`, which its safepoint describes.
//!
//! Frames are linked only by their `caller`. A CPU sampler's signal walks them from the [`Top`], at any
//! machine instruction. So in every tier a function makes its frame the top once it has written `code`,
//! and again after each call, before it pushes another frame.

use std::cell::Cell;
use std::io;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, compiler_fence};

use caroni_bytecode::Register;
use memmap2::{MmapOptions, MmapRaw};

use crate::*;

const STACK_BYTES: usize = 2 << 20;
/// Past the limit, for the header that a caller writes before the callee checks, and for the native
/// frames that make the `RangeError`.
const RESERVE_BYTES: usize = 4096;
const NATIVE_REGISTERS: u32 = Register::CONTEXT.0;

/// Runs the function in a frame that its caller has filled, and gives its result or
/// [`Word::EXCEPTION`]. The third argument is 0, or picks where compiled code takes a frame over.
///
/// # Safety
/// The frame is above every other. It is as its caller left it, and this is its callee's entry; or it
/// is started, and the entry and the third argument are for its present offset.
pub type Entry = unsafe extern "C" fn(&Isolate, Frame, u32) -> Word;

#[repr(C)]
pub struct FrameHeader {
    pub caller: Frame,
    pub arguments: *const Word,
    pub argument_count: u32,
    /// The offset of the end of the running instruction, whenever that calls out. In optimized code
    /// it is the index of the safepoint.
    pub offset: u32,
    /// The `Code`, the `OptimizedCode`, or the hole.
    pub code: Word,
}

/// What runs in a frame.
#[derive(Clone, Copy)]
pub(crate) enum Occupant<'h> {
    /// Also a function that has not started.
    Native,
    Bytecode(Raw<'h, Code>),
    Optimized(optimized::OptimizedFrame<'h>),
}

/// A pointer to a frame. Its unsafe methods require the frame to be on the stack.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Frame(pub(crate) *mut FrameHeader);

impl Frame {
    /// The distance from the frame to one of its registers.
    pub const fn offset_of(register: Register) -> usize {
        size_of::<FrameHeader>() + register.0 as usize * 8
    }

    #[inline(always)]
    pub(crate) fn register(self, register: Register) -> *mut Word {
        self.0.wrapping_byte_add(Self::offset_of(register)).cast()
    }

    /// # Safety
    /// The frame has that register.
    #[inline(always)]
    pub(crate) unsafe fn get(self, register: Register) -> Word {
        // SAFETY: the caller's contract.
        unsafe { self.register(register).read() }
    }

    /// # Safety
    /// The frame has that register, and `value` is current or the hole.
    #[inline(always)]
    pub(crate) unsafe fn set(self, register: Register, value: Word) {
        // SAFETY: the caller's contract.
        unsafe { self.register(register).write(value) }
    }

    /// # Safety
    /// The frame has that register, which holds a `T` for all of `'s`.
    #[inline(always)]
    pub(crate) unsafe fn local<'s, T>(
        self,
        isolate: &'s Isolate,
        register: Register,
    ) -> Local<'s, T> {
        // SAFETY: a register is a root, and the caller vouches for the rest.
        unsafe { Local::from_slot(isolate, NonNull::new_unchecked(self.register(register).cast())) }
    }

    /// # Safety
    /// The frame is on the stack for all of `'h`, and runs in the interpreter or in baseline code.
    #[inline(always)]
    pub(crate) unsafe fn code<'h>(self, isolate: &'h Isolate) -> Raw<'h, Code> {
        // SAFETY: the caller's contract. Code never moves.
        unsafe { Raw::from_word(isolate, (*self.0).code) }
    }

    /// # Safety
    /// The frame is complete, and on the stack for all of `'h`.
    #[inline(always)]
    pub(crate) unsafe fn occupant<'h>(self, isolate: &'h Isolate) -> Occupant<'h> {
        // SAFETY: the caller's contract. Neither kind of code moves.
        unsafe {
            let code = Raw::<Value>::from_word(isolate, (*self.0).code);
            match code.kind() {
                None => Occupant::Native,
                Some(Kind::Code) => Occupant::Bytecode(code.cast_unchecked()),
                _ => {
                    Occupant::Optimized(optimized::OptimizedFrame::new(self, code.cast_unchecked()))
                }
            }
        }
    }

    /// Where the next frame, or its arguments, can go.
    ///
    /// # Safety
    /// The frame is complete.
    #[inline(always)]
    pub(crate) unsafe fn end(self, isolate: &Isolate) -> *mut Word {
        // SAFETY: the caller's contract.
        self.register(Register(match unsafe { self.occupant(isolate) } {
            Occupant::Native => NATIVE_REGISTERS,
            Occupant::Bytecode(code) => code.register_count(),
            Occupant::Optimized(frame) => frame.safepoint().end,
        }))
    }

    /// Writes what a caller owes its callee, which is a complete native frame.
    ///
    /// # Safety
    /// `at` is within the stack's limit, and above every frame.
    #[inline(always)]
    pub(crate) unsafe fn push(
        at: *mut Word,
        caller: Self,
        arguments: *const Word,
        count: u32,
        fixed: [Word; 3],
    ) -> Self {
        let frame = Self(at.cast());
        // SAFETY: the reserve has room past the limit.
        unsafe {
            frame.0.write(FrameHeader {
                caller,
                arguments,
                argument_count: count,
                offset: 0,
                code: Word::HOLE,
            });
            frame.register(Register::CALLEE).cast::<[Word; 3]>().write(fixed);
        }
        frame
    }

    /// Turns a frame as its caller left it into one that runs `code`.
    ///
    /// # Safety
    /// The callee is a closure of `code`, and the stack has room for its registers.
    #[inline(always)]
    pub(crate) unsafe fn start(self, code: Raw<'_, Code>) {
        // SAFETY: the caller's contract; the arguments are in a frame below.
        unsafe {
            let callee = Raw::<JsFunction>::from_word(code.isolate, self.get(Register::CALLEE));
            let (arguments, passed) =
                ((*self.0).arguments, (*self.0).argument_count.min(code.parameter_count()));
            (*self.0).code = code.word();
            self.set(Register::CONTEXT, callee.load::<Value>(JsFunction::CONTEXT_OFFSET).word());
            for index in 0..code.register_count() - Register::FIRST_PARAMETER.0 {
                let value = if index < passed {
                    arguments.add(index as usize).read()
                } else {
                    Word::UNDEFINED
                };
                self.set(Register::FIRST_PARAMETER.plus(index), value);
            }
        }
    }
}

/// The running frame or, for a moment after a return, the one that has returned.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Top(AtomicPtr<FrameHeader>);

impl Top {
    #[inline(always)]
    pub(crate) fn get(&self) -> Frame {
        Frame(self.0.load(Relaxed))
    }

    /// A signal handler sees the new frame only once it is filled, and the old one only while it is.
    #[inline(always)]
    pub(crate) fn set(&self, frame: Frame) {
        compiler_fence(SeqCst);
        self.0.store(frame.0, Relaxed);
        compiler_fence(SeqCst);
    }
}

pub(crate) struct Stack {
    pub(crate) top: Top,
    /// No frame but a native one ends above this.
    pub(crate) limit: usize,
    memory: MmapRaw,
}

impl Stack {
    pub(crate) fn new() -> io::Result<Self> {
        let memory: MmapRaw = MmapOptions::new()
            .len(STACK_BYTES + RESERVE_BYTES)
            .no_reserve_swap()
            .map_anon()?
            .into();
        let limit = memory.as_ptr().addr() + STACK_BYTES;
        let stack = Self { top: Top::default(), limit, memory };
        stack.clear();
        Ok(stack)
    }

    /// Leaves only the bottom frame, which belongs to no function.
    pub(crate) fn clear(&self) {
        let nothing = Frame(ptr::null_mut());
        // SAFETY: the start of the mapping is within the limit.
        self.top.set(unsafe {
            Frame::push(
                self.memory.as_mut_ptr().cast(),
                nothing,
                ptr::null(),
                0,
                [Word::UNDEFINED; 3],
            )
        });
    }

    #[inline(always)]
    pub(crate) fn has_room(&self, frame: Frame, registers: u32) -> bool {
        frame.register(Register(registers)).addr() <= self.limit
    }

    /// The frames from the top down.
    pub(crate) fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        std::iter::successors(Some(self.top.get()), |frame| {
            // SAFETY: the callers of a frame on the stack are on the stack.
            Some(unsafe { (*frame.0).caller }).filter(|caller| !caller.0.is_null())
        })
    }
}

impl Isolate {
    pub(crate) fn for_each_stack_slot(&self, mut visitor: impl FnMut(&Cell<u64>)) {
        // SAFETY: the top frame is complete whenever the runtime runs, and the module's invariant
        // makes each word of these ranges a value.
        unsafe {
            let mut end = self.stack.top.get().end(self);
            for frame in self.stack.frames() {
                let mut start = &raw mut (*frame.0).code;
                let mut visit = |start: *mut Word, end: *mut Word| {
                    let count = end.offset_from_unsigned(start);
                    std::slice::from_raw_parts(start.cast::<Cell<u64>>(), count)
                        .iter()
                        .for_each(&mut visitor);
                };
                if let Occupant::Optimized(optimized) = frame.occupant(self) {
                    visit(start, frame.register(Register(NATIVE_REGISTERS)));
                    for slot in optimized.live_slots().map(|slot| frame.register(slot)) {
                        visit(slot, slot.add(1));
                    }
                    start = frame.end(self);
                }
                visit(start, end);
                end = frame.0.cast();
            }
        }
    }
}
