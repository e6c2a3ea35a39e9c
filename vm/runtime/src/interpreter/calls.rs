//! How the interpreter calls, returns and unwinds. What [`Machine`]'s module relies on holds here too.

use caroni_bytecode::{CacheSlot, Register, RegisterList};
use caroni_heap::{Header, PRETENURE};

use super::machine::{Flow, Machine};
use crate::*;

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn call(
        &mut self,
        callee: Register,
        this: Word,
        arguments: RegisterList,
        cache: CacheSlot,
    ) -> Flow {
        if self.get(callee).is_callable() {
            if let Some(site) = self.site(cache) {
                site.note_call(self.get(callee));
            }
            self.enter([self.get(callee).word(), this, Word::UNDEFINED], arguments)
        } else {
            Flow::Slow
        }
    }

    #[inline(always)]
    pub(super) fn construct(
        &mut self,
        callee: Register,
        new_target: Register,
        arguments: RegisterList,
        site: Option<Site<'_>>,
    ) -> Flow {
        let this = self
            .allocate_receiver(self.get(callee), self.get(new_target), site)
            .unwrap_or_else(|| self.execute());
        if this == Word::EXCEPTION {
            return Flow::Throw;
        }
        if let Some(site) = site {
            site.note_call(self.get(new_target));
        }
        self.enter([self.get(callee).word(), this, self.get(new_target).word()], arguments)
    }

    #[inline(always)]
    fn allocate_receiver(
        &self,
        callee: Raw<'_>,
        new_target: Raw<'_>,
        site: Option<Site<'_>>,
    ) -> Option<Word> {
        callee.cast::<JsFunction>().filter(|callee| callee.shared().needs_receiver())?;
        if site?.entry.high_bits() & PRETENURE != 0 {
            return None;
        }
        let shape = new_target.cast::<JsObject>()?.settled_initial_shape()?;
        // SAFETY: the size is the shape's.
        unsafe {
            self.isolate.fast_paths().bump(Header::new(shape.id(), 0), shape.layout().size(0))
        }
        .map(Word::pointer)
    }

    /// Calls a callable. An interpreted function with nothing to attend to runs in this same loop.
    #[inline(always)]
    fn enter(&mut self, fixed: [Word; 3], arguments: RegisterList) -> Flow {
        self.save_offset();
        // SAFETY: the callee is callable, and its frame goes right after this one.
        unsafe {
            let info = Raw::<JsObject>::from_word(self.isolate, fixed[0])
                .load::<FunctionInfo>(JsFunction::SHARED_OFFSET);
            let end = self.frame.register(Register(self.code.register_count()));
            let frame = Frame::push(
                end,
                self.frame,
                self.frame.register(arguments.first),
                arguments.count,
                fixed,
            );
            if let Some(code) = info.code().filter(|code| {
                code.budget() > i32::from(code.call_cost()) && info.tier() == Tier::Interpreted
            }) && self.isolate.stack.has_room(frame, code.register_count())
                && !self.isolate.interrupts.is_requested()
            {
                code.set_budget(code.budget() - i32::from(code.call_cost()));
                code.set_invocations(code.invocations().wrapping_add(1));
                frame.start(code);
                *self = Self::new(self.isolate, frame, 0, Word::UNDEFINED);
                return Flow::Next;
            }
            let result = info.entry().unwrap_unchecked()(self.isolate, frame, 0);
            self.isolate.stack.top.set(self.frame);
            self.take_result(if result == Word::EXCEPTION {
                result
            } else {
                result_of(self.isolate, frame, result)
            })
        }
    }

    /// Goes back to a caller that runs in this loop.
    #[inline(always)]
    pub(super) fn pop_frame(&mut self, accumulator: Word) {
        // SAFETY: `enter` saved the caller's offset.
        unsafe {
            let caller = (*self.frame.0).caller;
            *self = Self::new(self.isolate, caller, (*caller.0).offset, accumulator);
        }
    }

    /// Goes to the frame's handler for the instruction that last saved its offset, if it has one.
    #[inline(always)]
    pub(super) fn catch(&mut self) -> bool {
        // SAFETY: see the module.
        let Some(handler) = self.code.handler_for(unsafe { (*self.frame.0).offset } - 1) else {
            return false;
        };
        self.accumulator = abi::catch(self.isolate);
        self.pc = self.code.first_instruction().wrapping_add(handler as usize);
        self.accumulator != Word::EXCEPTION
    }
}

/// What a call gives for the value that its function returned.
///
/// # Safety
/// Nothing has collected or called since the frame's function returned.
#[inline(always)]
pub(crate) unsafe fn result_of(isolate: &Isolate, frame: Frame, returned: Word) -> Word {
    // SAFETY: the caller's contract.
    unsafe {
        let is_replaced = frame.get(Register::NEW_TARGET) != Word::UNDEFINED
            && !Raw::<Value>::from_word(isolate, returned).is::<JsObject>();
        if is_replaced { frame.get(Register::THIS) } else { returned }
    }
}
