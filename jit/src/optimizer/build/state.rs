//! The interpreter's state, as checkpoints describe it.

use caroni_bytecode::Register;
use caroni_runtime::optimized::{Origin, Reason};

use super::{Builder, Function};
use crate::optimizer::ir::*;

/// Where a frame goes on, and what it needs there.
pub(super) struct Resumption {
    pub(super) offset: u32,
    /// Ascending. The accumulator is among them if it is needed.
    pub(super) live: Vec<Register>,
}

impl Function {
    /// A `Frame` node. What a frame has by default is left out of it.
    pub(super) fn describe(&self, graph: &mut Graph, at: Resumption) -> NodeId {
        let value = |register: Register| self.values[register.0 as usize];
        let is_default = |register: Register| {
            let is_in_place = register == Register::CONTEXT || self.outer_frame.is_none();
            let initial = self.fixed.get(register.0 as usize).filter(|_| is_in_place);
            initial.is_some_and(|&initial| graph.root(initial) == graph.root(value(register)))
        };
        let mut registers = at.live;
        let accumulator = registers.pop_if(|last| *last == self.listing.accumulator());
        registers.retain(|&register| !is_default(register));
        let arguments = self.arguments.as_deref().unwrap_or_default();
        let arguments = if at.offset < self.listing.arguments_end { arguments } else { &[] };

        let mut inputs: Vec<NodeId> = registers.iter().copied().map(value).collect();
        inputs.push(accumulator.map_or(graph.immediate(caroni_runtime::Word::UNDEFINED), value));
        inputs.extend(arguments.iter().chain(&self.outer_frame));
        let resume_at = Origin { offset: at.offset, ..self.origin() };
        graph.frames.push(FrameLayout { resume_at, registers, argument_count: arguments.len() });
        graph.new_node(Op::Frame(graph.frames.len() as u32 - 1), &inputs, resume_at)
    }

    /// The frame while the current instruction waits for an inlined call.
    pub(super) fn describe_call(&self, graph: &mut Graph, keeps_accumulator: bool) -> NodeId {
        let (listing, accumulator) = (&self.listing, self.listing.accumulator());
        let handler = listing.line_at(self.start).handler;
        let offsets = handler.into_iter().chain([self.end]);
        let mut live: Vec<Register> = offsets.flat_map(|offset| listing.live_at(offset)).collect();
        live.retain(|&register| register != accumulator || keeps_accumulator);
        live.sort_unstable();
        live.dedup();
        self.describe(graph, Resumption { offset: self.start, live })
    }
}

impl Builder<'_, '_> {
    /// Where the interpreter resumes if a check fails now.
    pub(super) fn checkpoint(&mut self) -> NodeId {
        if let Some(checkpoint) = self.path.checkpoint {
            return checkpoint;
        }
        let offset = self.function.start;
        let live = self.function.listing.live_at(offset).collect();
        let frame = self.function.describe(&mut self.graph, Resumption { offset, live });
        self.live_values += self.graph[frame].inputs.len();
        let checkpoint = self.graph.append(self.position(), Op::Checkpoint, &[frame]);
        *self.path.checkpoint.insert(checkpoint)
    }

    /// The checkpoint at the handler for an exception from the current instruction, if the
    /// outermost function or one that is inlined in it has one.
    fn catch_point(&mut self) -> Option<NodeId> {
        let innermost_first = self.callers.iter().chain([&self.function]).rev();
        let (function, offset) = innermost_first
            .into_iter()
            .find_map(|it| Some((it, it.listing.line_at(it.start).handler?)))?;
        let listing = &function.listing;
        let live = listing.live_at(offset).filter(|&it| it != listing.accumulator()).collect();
        let frame = function.describe(&mut self.graph, Resumption { offset, live });
        Some(self.graph.append(self.position(), Op::Checkpoint, &[frame]))
    }

    /// Adds a node that can throw.
    pub(super) fn add_call(&mut self, op: Op, inputs: &[NodeId]) -> NodeId {
        let catch_point = self.catch_point();
        let call = self.add(op, inputs);
        self.graph[call].checkpoint = catch_point;
        self.graph[call].activation = self.function.activation;
        call
    }

    /// Goes before whatever relies on what the broker has promised about the heap.
    pub(super) fn rely(&mut self) {
        if !self.path.is_validated {
            self.add(Op::Check(Condition::Valid, true, Reason::Invalidated), &[]);
            self.path.is_validated = true;
        }
    }
}
