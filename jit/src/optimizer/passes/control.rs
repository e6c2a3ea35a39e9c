//! Simplifies control flow: takes decided branches, drops what cannot be reached, removes phis of
//! one value, and joins blocks that only follow each other.

use crate::optimizer::ir::{BlockId, Condition, Graph, NodeId, Op};

pub(super) fn simplify(graph: &mut Graph) {
    for block in graph.block_ids() {
        let is_reachable = graph[block].predecessors.iter().any(|&from| from < block);
        if block != Graph::ENTRY && !is_reachable {
            graph[block].successors.clone().into_iter().for_each(|to| disconnect(graph, block, to));
            graph[block].nodes.clear();
            graph[block].phis.clear();
        } else if let Some(taken) = decided_successor(graph, block) {
            let others = graph[block].successors.clone().into_iter().filter(|&to| to != taken);
            others.for_each(|to| disconnect(graph, block, to));
            let end = *graph[block].nodes.last().expect("a block has an end");
            graph[end].op = Op::Goto;
            graph[end].inputs.clear();
        }
    }
    remove_trivial_phis(graph);
    for block in graph.block_ids() {
        if graph[block].predecessors.len() == 1 {
            graph[block].loop_entry = None;
            join_to_predecessor(graph, block);
        }
    }
}

fn decided_successor(graph: &Graph, block: BlockId) -> Option<BlockId> {
    let (end, successors) = (&graph[*graph[block].nodes.last()?], &graph[block].successors);
    let index = match (end.op, graph[*end.inputs.first()?].op) {
        (Op::Branch(Condition::Truthy), Op::Boolean(holds)) => usize::from(!holds),
        (Op::Switch, Op::Int32(case)) => (case as u32 as usize).min(successors.len() - 1),
        _ => return None,
    };
    Some(successors[index])
}

fn disconnect(graph: &mut Graph, from: BlockId, to: BlockId) {
    graph[from].successors.retain(|successor| *successor != to);
    let index = graph[to].predecessors.iter().position(|&predecessor| predecessor == from);
    let index = index.expect("an edge has two ends");
    graph[to].predecessors.remove(index);
    for phi in graph[to].phis.clone() {
        graph[phi].inputs.remove(index);
    }
}

/// Replaces each phi whose inputs are all one value, or the phi itself, by that value.
pub(super) fn remove_trivial_phis(graph: &mut Graph) {
    let mut phis: Vec<NodeId> = graph.blocks.values().flat_map(|it| &it.phis).copied().collect();
    loop {
        let before = phis.len();
        phis.retain(|&phi| {
            let only = only_input(graph, phi);
            only.inspect(|&value| graph.replace(phi, value)).is_none()
        });
        if phis.len() == before {
            return graph.refresh_all();
        }
    }
}

/// An alias in a loop may stand for the phi. Different aliases of one value are left apart, since
/// what follows may rely on their checks.
fn only_input(graph: &Graph, phi: NodeId) -> Option<NodeId> {
    let inputs = graph[phi].inputs.iter().map(|&input| graph.resolve(input));
    let mut others = inputs.filter(|&input| graph.resolve(graph.root(input)) != phi);
    let first = others.next()?;
    others.all(|other| other == first).then_some(first)
}

fn join_to_predecessor(graph: &mut Graph, block: BlockId) {
    let from = graph[block].predecessors[0];
    if graph[from].successors.len() != 1 {
        return;
    }
    let joined = std::mem::take(&mut graph[block]);
    for &to in &joined.successors {
        let edges = graph[to].predecessors.iter_mut();
        edges.filter(|edge| **edge == block).for_each(|edge| *edge = from);
    }
    graph[from].nodes.pop();
    graph[from].nodes.extend(joined.nodes);
    graph[from].successors = joined.successors;
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    #[test]
    fn a_decided_branch_leaves_one_block_and_no_phi() {
        let mut sketch = Sketch::new();
        let (first, second) = (sketch.parameter(0), sketch.parameter(1));
        let no = sketch.graph.constant(Op::Boolean(false));
        let chosen = sketch.choose(Condition::Truthy, &[no], |_| first, |_| second);
        let graph = sketch.finish(chosen, simplify);
        assert_eq!(graph.block_ids(), [Graph::ENTRY]);
        assert_eq!(Sketch::returned(&graph), second);
    }

    #[test]
    fn a_variable_that_a_loop_leaves_alone_needs_no_phi() {
        let mut sketch = Sketch::new();
        let (value, again) = (sketch.parameter(0), sketch.parameter(1));
        let result = sketch.repeat(value, |_, _| (Condition::Truthy, vec![again]), |_, it| it);
        assert_eq!(Sketch::returned(&sketch.finish(result, simplify)), value);
    }
}
