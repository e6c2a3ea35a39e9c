//! Instructions that the runtime executes, and the choice between that and speculation.

use caroni_bytecode::{Instruction, Intrinsic, Register};
use caroni_runtime::optimized::Reason;

use super::{Builder, Built};
use crate::accumulator::{AccumulatorUse, accumulator_use};
use crate::optimizer::ir::*;

/// The fixed registers that an instruction reads without naming them.
fn unnamed_reads(instruction: Instruction) -> &'static [Register] {
    use Instruction::*;
    match instruction {
        PushContext { .. }
        | CloneContext { .. }
        | StoreContextSlot { .. }
        | CreateClosure { .. } => &[Register::CONTEXT],
        CoerceThis {} => &[Register::THIS],
        CallIntrinsic {
            intrinsic: Intrinsic::CallPossiblyEval | Intrinsic::MapArguments, ..
        } => &[Register::CONTEXT],
        CallIntrinsic { .. } => &[Register::CALLEE],
        _ => &[],
    }
}

impl Builder<'_, '_> {
    /// Has the runtime execute the current instruction, and gives its result.
    pub(super) fn generic(&mut self) -> Built<NodeId> {
        Ok(self.execute(true))
    }

    /// As [`generic`](Self::generic), for an instruction that changes nothing that exists.
    pub(super) fn harmless_generic(&mut self, ty: Type) -> Built<NodeId> {
        let result = self.execute(false);
        self.graph[result].ty = ty;
        Ok(result)
    }

    fn execute(&mut self, runs_script: bool) -> NodeId {
        let line = self.function.listing.line_at(self.function.start);
        let instruction = line.instruction;
        let mut registers: Vec<Register> = instruction.register_effects().reads().collect();
        registers.extend(unnamed_reads(instruction));
        let reads_accumulator = accumulator_use(instruction) == AccumulatorUse::Reads;
        let mut inputs = vec![if reads_accumulator { self.acc() } else { self.undefined() }];
        inputs.extend(registers.iter().map(|&register| self.get(register)));

        let (code, mut hash) = (self.function.code, None);
        if let Instruction::SetNamed { name, cache, .. } = instruction
            && self.broker.is_megamorphic(code, cache)
        {
            let name = self.broker.name(code, name);
            inputs.push(self.object(name));
            hash = self.broker.hash_of(name);
        }
        let window = self.graph.windows.len() as u32;
        self.graph.windows.push(Window { instruction, registers, hash });
        let result = self.add_call(Op::Generic(Generic { window, runs_script }), &inputs);
        for register in line.writes() {
            let value = self.add(Op::Written(register), &[]);
            if register == Register::CONTEXT {
                self.graph[value].ty = Type::INTERNAL;
            }
            self.set(register, value);
        }
        if !matches!(instruction, Instruction::IteratorStep { .. } | Instruction::ForInNext { .. })
        {
            self.graph[result].ty -= Type::HOLE;
        }
        result
    }

    /// For an instruction that has no feedback. It is left out, unless that has been tried.
    pub(super) fn skip_if_never_ran(&mut self, reason: Reason) -> Built {
        let has_run = self.broker.request().keeps_what_never_ran
            || self.function.listing.view.is_stand_in
            || self.failures().filter(|&failure| failure == reason).count() > 1;
        if has_run { Ok(()) } else { self.exit(reason) }
    }

    /// Builds `speculation`. Where that cannot be trusted, what it does not cover is left to the
    /// runtime instead of deoptimizing.
    pub(super) fn speculate(
        &mut self,
        is_trusted: bool,
        speculation: impl FnOnce(&mut Self) -> Built<NodeId>,
    ) -> Built<NodeId> {
        if is_trusted { speculation(self) } else { self.or_else(speculation, Self::generic) }
    }
}
