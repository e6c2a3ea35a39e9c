//! Suspending and resuming frames.

use caroni_bytecode::{Instruction, Register, ResumeMode};

use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum CoroutineState {
    Running,
    Suspended,
    Done,
}

impl<'h> Raw<'h, ByteArray> {
    pub(crate) fn registers(self) -> impl Iterator<Item = (usize, Register)> + 'h {
        (0..self.tail_len() / 4).map(move |index| (index, Register(self.u32_at(index))))
    }
}

impl Local<'_, JsCoroutine> {
    /// Keeps what drives the coroutine: a promise, or a queue of requests.
    pub fn drive_with(self, driver: impl Is<Value>) {
        self.set_driver(driver);
    }

    /// Ends a coroutine without running it further, and lets go of its registers.
    pub fn finish(self) {
        self.set_state(CoroutineState::Done);
        self.clear_registers();
        self.clear_receiver();
    }
}

impl<'s> Cx<'s> {
    /// The coroutine for a call of `function` that is running.
    pub fn new_coroutine(
        &mut self,
        function: Local<'_, JsFunction>,
        prototype: Option<Local<'_, JsObject>>,
    ) -> Result<Local<'s, JsCoroutine>> {
        self.create_with_prototype::<JsCoroutine>(prototype)
            .inspect(|coroutine| coroutine.set_function(function))
    }

    /// Saves the `live` registers for the `Suspend` instruction at `offset`.
    ///
    /// # Safety
    /// `frame` is on the stack and has those registers.
    pub(crate) unsafe fn suspend(
        &mut self,
        coroutine: Local<'_, JsCoroutine>,
        frame: Frame,
        offset: u32,
        live: Local<'_, ByteArray>,
    ) -> Result<()> {
        let count = live.tail_len() / 4;
        let saved = match coroutine.registers(self).filter(|saved| saved.slot_count() >= count) {
            Some(saved) => saved,
            None => self
                .allocate_array::<FixedArray>(count)
                .inspect(|&saved| coroutine.set_registers(saved))?,
        };
        self.raw(live).registers().for_each(|(index, register)| {
            // SAFETY: the caller's contract.
            saved.set_at(index, unsafe { frame.local::<Value>(self.isolate, register) })
        });
        (count..saved.slot_count()).for_each(|index| saved.clear_at(index));
        // SAFETY: every frame has that register.
        coroutine.set_receiver(unsafe { frame.local::<Value>(self.isolate, Register::THIS) });
        coroutine.set_suspended_at(offset);
        coroutine.set_state(CoroutineState::Suspended);
        Ok(())
    }

    /// Runs a suspended coroutine until it suspends again, returns or throws. Its state says which.
    /// If the stack has no room for it, it stays suspended.
    pub fn resume(
        &mut self,
        coroutine: Local<'_, JsCoroutine>,
        mode: ResumeMode,
        value: Local<'_>,
    ) -> Result<Local<'s>> {
        assert_eq!(
            coroutine.state(),
            CoroutineState::Suspended,
            "only a suspended coroutine can be resumed"
        );
        let (function, undefined) = (coroutine.function(self), self.undefined());
        let code = function.shared(self).code(self).expect("a function that has run has code");
        coroutine.set_state(CoroutineState::Running);
        coroutine.set_has_yielded(false);
        let mut has_started = false;
        let result = self.with_frame(
            [function.upcast(), coroutine.receiver(self), undefined],
            &[] as &[Local<'_>],
            |cx, frame| {
                if cx
                    .check_frame(frame, code.register_count())
                    .and_then(|()| cx.spend_budget(code, code.call_cost().into()))
                    .is_err()
                {
                    return Word::EXCEPTION;
                }
                has_started = true;
                let code = cx.raw(code);
                let (Instruction::Suspend { mode: mode_register, live, .. }, end) =
                    code.instruction_at(coroutine.suspended_at())
                else {
                    unreachable!("a coroutine stops at a `Suspend`");
                };
                let saved = cx.raw(coroutine).registers().expect("suspending saved them");
                // SAFETY: there is room for the frame, and the registers are those of its own bytecode.
                unsafe {
                    frame.start(code);
                    frame.set(Register::CONTEXT, Word::UNDEFINED);
                    code.constant(live).expect::<ByteArray>().registers().for_each(
                        |(index, register)| frame.set(register, saved.slot(index).word()),
                    );
                    frame.set(mode_register, Word::smi(mode as i32));
                    continue_frame(cx.isolate, frame, end, value.word())
                }
            },
        );
        if !has_started {
            coroutine.set_state(CoroutineState::Suspended);
        } else if coroutine.state() == CoroutineState::Running {
            coroutine.finish();
        }
        result
    }
}
