//! The invariants of a graph, which builds with debug assertions check after every pass.

use cranelift_codegen::entity::SecondaryMap;

use super::{BlockId, Dominators, Graph, NodeId, Op};

impl Graph {
    /// Says what is wrong, if anything is.
    pub(crate) fn verify(&self) -> Result<(), String> {
        let dominators = Dominators::of(self);
        let mut homes: SecondaryMap<NodeId, Option<BlockId>> = SecondaryMap::new();
        let check_use = |homes: &SecondaryMap<_, Option<_>>, user, operand, block| {
            let mut unavailable = None;
            self.for_each_value(operand, &mut |value| {
                let is_nowhere = self[value].op.is_constant() || self[value].op == Op::Removed;
                if !is_nowhere && !homes[value].is_some_and(|it| dominators.dominates(it, block)) {
                    unavailable = Some(value);
                }
            });
            unavailable.map_or(Ok(()), |value| Err(format!("{user} cannot see {value}")))
        };
        for block in self.block_ids() {
            self[block].phis.iter().for_each(|&phi| homes[phi] = Some(block));
            for &id in &self[block].nodes {
                self[id]
                    .operands()
                    .try_for_each(|operand| check_use(&homes, id, operand, block))?;
                if self[id].op.can_deoptimize() && self[id].checkpoint.is_none() {
                    return Err(format!("{id} has no checkpoint"));
                }
                homes[id] = Some(block);
            }
        }
        for block in self.block_ids() {
            let predecessors = &self[block].predecessors;
            for &phi in &self[block].phis {
                let inputs = &self[phi].inputs;
                if inputs.len() != predecessors.len()
                    || inputs.iter().any(|&input| self[input].repr != self[phi].repr)
                {
                    return Err(format!("{phi} does not match its inputs"));
                }
                for (&input, &from) in inputs.iter().zip(predecessors) {
                    check_use(&homes, phi, input, from)?;
                }
            }
        }
        Ok(())
    }
}
