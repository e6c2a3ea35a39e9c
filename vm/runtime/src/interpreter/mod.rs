//! The interpreter.
//!
//! `dispatch` runs control flow and, through `arithmetic` and `properties`, whatever needs no
//! allocation, on bare words. Everything else goes to `instructions`, which works with handles, and is compiled code's slow path too.
//!
//! The bytecode comes from our generator, or from the code cache through the verifier, so its
//! operands are trusted to be in range.

mod arithmetic;
mod bytecode;
mod calls;
mod classes;
mod dispatch;
mod enumerate;
mod instructions;
mod intrinsics;
mod literals;
mod machine;
mod operators;
mod properties;

pub(crate) use calls::result_of;
pub(crate) use dispatch::run;
pub(crate) use instructions::{Window, execute};

use crate::*;

/// Gets a frame that its caller has filled ready to start: its function has code, the stacks have
/// room, and interrupts are served.
///
/// # Safety
/// The frame's callee is a function that is not native, and no `Raw` is in use.
pub(crate) unsafe fn prepare_frame(isolate: &Isolate, frame: Frame) -> Result<Raw<'_, Code>> {
    // SAFETY: the caller's contract. Code is pinned, and the callee keeps it alive.
    unsafe {
        (*frame.0).code = Word::HOLE;
        isolate.stack.top.set(frame);
        let cx = &mut Cx::open(isolate);
        let code = cx.ensure_code(frame.local(isolate, caroni_bytecode::Register::CALLEE))?;
        cx.check_frame(frame, code.register_count())?;
        cx.run_tasks()?;
        cx.spend_budget(code, code.call_cost().into())?;
        code.set_invocations(code.invocations().wrapping_add(1));
        cx.optimize_if_hot(code, frame.local(isolate, caroni_bytecode::Register::CALLEE))?;
        Ok(Raw::from_word(isolate, code.word()))
    }
}

/// The [`Entry`] of a function until it is compiled.
///
/// # Safety
/// As for any [`Entry`].
pub(crate) unsafe extern "C" fn enter_interpreter(isolate: &Isolate, frame: Frame, _: u32) -> Word {
    // SAFETY: the contract of `Entry`.
    unsafe {
        let Ok(code) = prepare_frame(isolate, frame) else { return Word::EXCEPTION };
        if let (Tier::Compiled | Tier::Optimized, Some(entry)) =
            (code.info().tier(), code.info().entry())
        {
            return entry(isolate, frame, 0);
        }
        frame.start(code);
        run(isolate, frame, 0, Word::UNDEFINED)
    }
}

/// Runs a started frame from `offset` to its end, in the best tier that can enter there.
///
/// # Safety
/// The frame is the top one, and its registers suit that offset.
pub(crate) unsafe fn continue_frame(
    isolate: &Isolate,
    frame: Frame,
    offset: u32,
    accumulator: Word,
) -> Word {
    // SAFETY: the caller's contract.
    unsafe {
        let Some((entry, point)) = frame.code(isolate).entry_point(offset) else {
            return run(isolate, frame, offset, accumulator);
        };
        isolate.resumed_value.set(accumulator);
        match entry(isolate, frame, point) {
            Word::BAILOUT => run(isolate, frame, (*frame.0).offset, isolate.resumed_value.get()),
            result => result,
        }
    }
}
