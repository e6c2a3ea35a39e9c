//! Removes the nodes whose values nothing needs.

use cranelift_codegen::entity::EntitySet;

use crate::optimizer::ir::{Graph, NodeId};

pub(super) fn remove_unused(graph: &mut Graph) {
    let scheduled = graph.blocks.values().flat_map(|block| &block.nodes).copied();
    let mut pending: Vec<NodeId> = scheduled.filter(|&id| graph[id].op.is_required()).collect();
    let mut needed = EntitySet::new();
    while let Some(node) = pending.pop() {
        if needed.insert(node) {
            pending.extend(graph[node].operands());
        }
    }
    for block in graph.blocks.values_mut() {
        block.phis.retain(|&phi| needed.contains(phi));
        block.nodes.retain(|&node| needed.contains(node));
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;
    use crate::optimizer::ir::{Condition, IntOp, Op};

    #[test]
    fn a_counter_that_only_feeds_itself_goes_and_a_check_stays() {
        let mut sketch = Sketch::new();
        let (step, zero) = (sketch.integer_parameter(0), sketch.graph.int32(0));
        let again = sketch.parameter(1);
        sketch.repeat(
            zero,
            |_, _| (Condition::Truthy, vec![again]),
            |sketch, count| sketch.add(Op::Int(IntOp::Add), &[count, step]),
        );
        let graph = sketch.finish(again, remove_unused);
        assert_eq!(Sketch::count(&graph, |op| matches!(op, Op::Phi(_) | Op::Int(_))), 0);
        assert_eq!(Sketch::count(&graph, |op| matches!(op, Op::Check(..))), 1);
    }
}
