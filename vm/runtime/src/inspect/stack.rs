//! What each frame of the stack holds.

use caroni_bytecode::{Instruction, Register};

use super::{HeapGraph, Label, Node};
use crate::*;

/// The frame of a function that has bytecode.
#[derive(Clone, Copy)]
pub struct Activation<'g> {
    graph: &'g HeapGraph<'g>,
    frame: Frame,
    code: Raw<'g, Code>,
    optimized: Option<optimized::OptimizedFrame<'g>>,
}

impl HeapGraph<'_> {
    /// Innermost first.
    pub fn activations(&self) -> impl Iterator<Item = Activation<'_>> {
        self.isolate.stack.frames().filter_map(move |frame| {
            // SAFETY: the frame stays on the stack while the graph borrows the context.
            let (code, optimized) = match unsafe { frame.occupant(self.isolate) } {
                Occupant::Native => return None,
                Occupant::Bytecode(code) => (code, None),
                Occupant::Optimized(frame) => (frame.code.code(), Some(frame)),
            };
            Some(Activation { graph: self, frame, code, optimized })
        })
    }
}

impl<'g> Activation<'g> {
    pub fn function(self) -> Raw<'g, FunctionInfo> {
        self.code.info()
    }

    /// The same for all frames of one function.
    pub fn function_key(self) -> usize {
        self.code.address().get()
    }

    /// The variables that it shares with closures.
    pub fn scope(self) -> Option<Node<'g>> {
        match self.optimized {
            None => self.register(Register::CONTEXT),
            Some(frame) => self.register(frame.slot_of(Register::CONTEXT)?),
        }
    }

    pub fn receiver(self) -> Option<Node<'g>> {
        self.register(Register::THIS)
    }

    /// The objects among its parameters, variables and temporaries, each with its register.
    pub fn locals(self) -> impl Iterator<Item = (Register, Node<'g>)> {
        let end = if self.optimized.is_some() { 0 } else { self.code.register_count() };
        let slots = self.optimized.into_iter().flat_map(|frame| frame.live_slots());
        let registers = (Register::FIRST_PARAMETER.0..end).map(Register).chain(slots);
        registers.filter_map(move |register| Some((register, self.register(register)?)))
    }

    /// The name of the variable that one of the [`locals`](Self::locals) is, unless it is a temporary.
    pub fn variable_name(self, register: Register) -> Option<Label<'g>> {
        let (code, register, offset) = match self.optimized {
            Some(frame) => frame.variable_in(register)?,
            // SAFETY: the frame is on the stack.
            None => (self.code, register, unsafe { (*self.frame.0).offset }.saturating_sub(1)),
        };
        variable_name(code, register, offset)
    }

    fn register(self, register: Register) -> Option<Node<'g>> {
        // SAFETY: it is a fixed register, one that the code has, or one that the safepoint lists.
        self.graph.node(unsafe { self.frame.get(register) })
    }
}

impl<'g> Node<'g> {
    /// The objects in the variables that a generator or an async function has saved.
    pub(super) fn saved_variables(self) -> Option<impl Iterator<Item = (Label<'g>, Self)>> {
        let coroutine = self.object.cast::<JsCoroutine>()?;
        let (saved, offset) = (coroutine.registers()?, coroutine.suspended_at());
        let code = coroutine.function().shared().code()?;
        let (Instruction::Suspend { live, .. }, _) = code.instruction_at(offset) else {
            return None;
        };
        Some(code.constant(live).expect::<ByteArray>().registers().filter_map(
            move |(index, register)| {
                let value = self.beside(saved.slot(index))?;
                Some((variable_name(code, register, offset)?, value))
            },
        ))
    }
}

fn variable_name(code: Raw<'_, Code>, register: Register, offset: u32) -> Option<Label<'_>> {
    let start = caroni_bytecode::declaration_of(code.positions().bytes(), register, offset)?;
    Some(Label::Identifier(code.info().script()?, start))
}
