//! Moves what a loop computes alike in every turn to before the loop.
//!
//! A check that moves deoptimizes at the loop's entry, even if the loop would never have reached it.
//! The loop is then blamed, and keeps its checks the next time. What relies on a check has it as an
//! input, and so never moves past it.

use caroni_runtime::optimized::Reason;
use cranelift_codegen::entity::SecondaryMap;

use crate::optimizer::ir::*;

/// In a larger loop, most of what some turns skip is not worth a register for all of them.
const MAX_EAGER_NODES: usize = 250;

pub(super) fn hoist_invariants(graph: &mut Graph) {
    let dominators = Dominators::of(graph);
    let mut homes: SecondaryMap<NodeId, BlockId> = SecondaryMap::with_default(Graph::ENTRY);
    for (id, block) in &graph.blocks {
        block.phis.iter().chain(&block.nodes).for_each(|&node| homes[node] = id);
    }
    for body in Loop::all(graph).iter().rev() {
        let (entry, effects) = (body.entry, body.effects(graph));
        let predecessors = graph[body.header].predecessors.clone();
        let (before, latches) = (predecessors[0], &predecessors[1..]);
        let size: usize = body.blocks().map(|block| graph[block].nodes.len()).sum();
        for block in body.blocks() {
            let always_runs = latches.iter().all(|&latch| dominators.dominates(block, latch));
            let is_eager = entry.may_hoist_eagerly && size <= MAX_EAGER_NODES;
            if !always_runs && (!is_eager || graph[block].is_cold) {
                continue;
            }
            let blame = if always_runs { Reason::HoistedCheck } else { Reason::EagerCheck };
            let mut nodes = std::mem::take(&mut graph[block].nodes);
            nodes.retain(|&id| {
                let node = &graph[id];
                let can_move = is_worth_moving(node.op)
                    && (entry.may_hoist_checks || !node.op.can_deoptimize())
                    && node.inputs.iter().all(|&input| !body.contains(homes[input]))
                    && !effects.iter().any(|&effect| graph.disturbs(effect, node.op));
                if can_move {
                    homes[id] = before;
                    graph.extend(before, |graph| graph[before].nodes.push(id));
                    if graph[id].op.can_deoptimize() {
                        graph[id].checkpoint = Some(entry.checkpoint);
                        (graph[id].origin, graph[id].blame) = (entry.origin, Some(blame));
                    }
                }
                !can_move
            });
            graph[block].nodes = nodes;
        }
    }
}

fn is_worth_moving(op: Op) -> bool {
    op.is_repeatable() && !op.always_calls() && op != Op::Box
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    /// How many of a check and the load behind it leave a loop that also does `more`.
    fn moved(more: impl FnOnce(&mut Sketch, NodeId)) -> usize {
        let mut sketch = Sketch::new();
        let (object, start) = (sketch.parameter(0), sketch.parameter(1));
        let step = |sketch: &mut Sketch, variable| {
            let checked = sketch.check_shape(object);
            let loaded = sketch.add(Op::Load(Sketch::X), &[checked]);
            more(sketch, variable);
            loaded
        };
        let result = sketch.repeat(start, |_, it| (Condition::Truthy, vec![it]), step);
        let graph = sketch.finish(result, hoist_invariants);
        let is_access = |id: &&NodeId| matches!(graph[**id].op, Op::Check(..) | Op::Load(_));
        graph[Graph::ENTRY].nodes.iter().filter(is_access).count()
    }

    #[test]
    fn what_the_loop_cannot_change_moves() {
        assert_eq!(moved(|_, _| {}), 2);
        assert_eq!(moved(|sketch, it| _ = sketch.add(Op::Store(Sketch::X), &[it, it])), 1);
        assert_eq!(moved(|sketch, it| _ = sketch.call(it)), 0);
    }

    #[test]
    fn a_load_stays_behind_a_check_that_stays() {
        let [from, to] = Sketch::SHAPES;
        assert_eq!(moved(|sketch, it| _ = sketch.add(Op::Transition { from, to }, &[it])), 0);
    }
}
