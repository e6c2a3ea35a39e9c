//! What each frame of the stack holds.

use caroni_bytecode::Register;

use super::{HeapGraph, Node};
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
    pub fn variable_name(self, register: Register) -> Option<String> {
        let (code, register, offset) = match self.optimized {
            Some(frame) => frame.variable_in(register)?,
            // SAFETY: the frame is on the stack.
            None => (self.code, register, unsafe { (*self.frame.0).offset }.saturating_sub(1)),
        };
        let start = caroni_bytecode::declaration_of(code.positions().bytes(), register, offset)?;
        let source = code.info().script()?.source().chars();
        let rest = source.slice(source.len().min(start as usize)..source.len());
        let name = char::decode_utf16(rest.iter()).map_while(Result::ok);
        Some(name.take_while(|&it| it.is_alphanumeric() || matches!(it, '$' | '_')).collect())
    }

    fn register(self, register: Register) -> Option<Node<'g>> {
        // SAFETY: it is a fixed register, one that the code has, or one that the safepoint lists.
        self.graph.node(unsafe { self.frame.get(register) })
    }
}
