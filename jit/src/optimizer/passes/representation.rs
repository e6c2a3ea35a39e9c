//! Lets phis carry unboxed numbers and booleans, and finds the types of those that stay boxed.
//!
//! A loop's variable is often of unknown type only on the way in. If the loop checks it for a number,
//! it is checked once at the entry instead.

use caroni_runtime::optimized::Reason;
use cranelift_codegen::entity::{EntitySet, SecondaryMap};

use super::control::remove_trivial_phis;
use crate::optimizer::ir::*;

pub(super) fn unbox_phis(graph: &mut Graph) {
    remove_trivial_phis(graph);
    let mut phis = Vec::new();
    for block in graph.block_ids() {
        let boxed = graph[block].phis.iter().filter(|&&phi| graph[phi].repr == Repr::Tagged);
        phis.extend(boxed.map(|&phi| (block, phi)));
    }
    let reprs = choose(graph, &phis);
    phis.retain(|&(_, phi)| reprs[phi] != Repr::Tagged && reprs[phi] != Repr::None);

    // Each phi becomes the box of a new one, so that its users need no change.
    let mut unboxed = Vec::new();
    for &(block, phi) in &phis {
        let new = graph.new_node(Op::Phi(reprs[phi]), &[], graph[phi].origin);
        unboxed.push((new, std::mem::replace(&mut graph[phi].inputs, [new][..].into())));
        graph[phi].op = Op::Box;
        let index = graph[block].phis.iter().position(|&it| it == phi).expect("it is there");
        graph[block].phis[index] = new;
        graph[block].nodes.insert(0, phi);
        graph[new].ty = match reprs[phi] {
            Repr::Int32 => Type::SMI,
            Repr::Boolean => Type::BOOLEAN,
            _ => Type::NUMBER,
        };
        graph[phi].ty = graph[new].ty;
    }
    for (&(block, _), (phi, inputs)) in phis.iter().zip(unboxed) {
        for (input, from) in inputs.into_iter().zip(graph[block].predecessors.clone()) {
            let input = graph.extend(from, |graph| unbox(graph, input, from, block, phi));
            graph[phi].inputs.push(input);
        }
    }
    narrow_types(graph);
}

fn unbox(graph: &mut Graph, input: NodeId, from: BlockId, to: BlockId, phi: NodeId) -> NodeId {
    let (mut at, mut value, repr) =
        (Position::in_block(from), graph.unboxed(input), graph[phi].repr);
    if let Some(entry) = graph[to].loop_entry.filter(|_| from < to)
        && graph[value].repr == Repr::Tagged
    {
        (at.origin, at.checkpoint) = (entry.origin, Some(entry.checkpoint));
        let check = Op::Check(Condition::Type(graph[phi].ty), true, Reason::LoopVariable);
        value = graph.add(at, check, &[value]);
    }
    graph.convert(at, value, repr)
}

fn join(first: Repr, second: Repr) -> Repr {
    match (first, second) {
        (Repr::None, other) | (other, Repr::None) => other,
        (Repr::Int32, Repr::Float64) | (Repr::Float64, Repr::Int32) => Repr::Float64,
        _ if first == second => first,
        _ => Repr::Tagged,
    }
}

/// The narrowest representation for each phi, from `None` upwards.
fn choose(graph: &Graph, phis: &[(BlockId, NodeId)]) -> SecondaryMap<NodeId, Repr> {
    let used_as_numbers = checked_for_numbers(graph);
    let mut reprs = SecondaryMap::with_default(Repr::None);
    let of_type = |ty: Type| match ty {
        _ if ty.is(Type::SMI) => Repr::Int32,
        _ if ty.is(Type::NUMBER) => Repr::Float64,
        _ if ty.is(Type::BOOLEAN) => Repr::Boolean,
        _ => Repr::Tagged,
    };
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(block, phi) in phis {
            let of_input = |&input: &NodeId| match (graph.source(input), graph.root(input)) {
                (Op::Box, _) => graph[graph.unboxed(input)].repr,
                (Op::Phi(_), root) if reprs[root] != Repr::Tagged => reprs[root],
                _ => of_type(graph[input].ty),
            };
            let (first, rest) = graph[phi].inputs.split_first().expect("a phi has inputs");
            let (on_entry, later) =
                (of_input(first), rest.iter().map(of_input).fold(Repr::None, join));
            let is_checked_on_entry = on_entry == Repr::Tagged
                && later != Repr::Boolean
                && graph[block].loop_entry.is_some_and(|entry| entry.may_unbox)
                && graph[*first].ty.contains(Type::NUMBER)
                && used_as_numbers.contains(phi);
            let repr =
                join(reprs[phi], if is_checked_on_entry { later } else { join(on_entry, later) });
            has_changed |= std::mem::replace(&mut reprs[phi], repr) != repr;
        }
        // A phi that only ever takes its unchecked value from outside has learned nothing.
        if !has_changed && let Some(&(_, phi)) = phis.iter().find(|it| reprs[it.1] == Repr::None) {
            (reprs[phi], has_changed) = (Repr::Tagged, true);
        }
    }
    reprs
}

/// The values that are checked for a number, themselves or through a phi.
fn checked_for_numbers(graph: &Graph) -> EntitySet<NodeId> {
    let checks = graph.blocks.values().flat_map(|block| &block.nodes).filter(|&&id| {
        matches!(graph[id].op, Op::Check(Condition::Type(ty), true, _) if ty.is(Type::NUMBER))
            || matches!(graph[id].op, Op::Exact { .. })
    });
    let mut pending: Vec<NodeId> = checks.map(|&check| graph[check].inputs[0]).collect();
    let mut checked = EntitySet::new();
    while let Some(value) = pending.pop().map(|value| graph.root(value)) {
        if checked.insert(value) && matches!(graph[value].op, Op::Phi(_)) {
            pending.extend(&graph[value].inputs);
        }
    }
    checked
}

/// Gives phis and aliases the least types that cover their inputs.
fn narrow_types(graph: &mut Graph) {
    let scheduled = graph.blocks.values().flat_map(|block| block.phis.iter().chain(&block.nodes));
    let passes_on = |&id: &NodeId| match graph[id].op {
        Op::Box => matches!(graph[graph[id].inputs[0]].op, Op::Phi(_)),
        op => op.is_alias() || matches!(op, Op::Phi(_)),
    };
    let nodes: Vec<NodeId> = scheduled.copied().filter(passes_on).collect();
    nodes.iter().for_each(|&id| graph[id].ty = Type::empty());
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &id in &nodes {
            let (_, ty) = graph.result_of(graph[id].op, &graph[id].inputs);
            has_changed |= std::mem::replace(&mut graph[id].ty, ty) != ty;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    fn counter(start: impl FnOnce(&mut Sketch) -> NodeId) -> (Graph, Op) {
        let mut sketch = Sketch::new();
        let (start, one) = (start(&mut sketch), sketch.graph.int32(1));
        let step = |sketch: &mut Sketch, count| {
            let integer = sketch.integer(count);
            let next = sketch.add(Op::Checked(CheckedOp::Add), &[integer, one]);
            sketch.add(Op::Box, &[next])
        };
        let result = sketch.repeat(start, |_, it| (Condition::Truthy, vec![it]), step);
        let graph = sketch.finish(result, unbox_phis);
        let phi = graph[Sketch::nodes(&graph, |op| matches!(op, Op::Phi(_)))[0]].op;
        (graph, phi)
    }

    #[test]
    fn a_counter_takes_the_widest_of_its_numbers() {
        let from = |word| counter(|sketch| sketch.graph.immediate(word)).1;
        assert_eq!(from(caroni_runtime::Word::smi(0)), Op::Phi(Repr::Int32));
        assert_eq!(from(caroni_runtime::Word::number(0.5)), Op::Phi(Repr::Float64));
        assert_eq!(from(caroni_runtime::Word::UNDEFINED), Op::Phi(Repr::Tagged));
    }

    #[test]
    fn an_unknown_start_is_checked_before_the_loop() {
        let (graph, phi) = counter(|sketch| sketch.parameter(0));
        let check = Op::Check(Condition::Type(Type::SMI), true, Reason::LoopVariable);
        assert_eq!(phi, Op::Phi(Repr::Int32));
        assert!(graph[Graph::ENTRY].nodes.iter().any(|&node| graph[node].op == check));
    }
}
