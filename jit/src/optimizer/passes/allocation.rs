//! Folds neighbouring allocations into one, and finds the stores that need no barrier: those to an
//! object that was allocated since the last safepoint.

use caroni_heap::MAX_INLINE_SIZE;
use cranelift_codegen::entity::SecondaryMap;

use crate::optimizer::ir::*;

const MAX_GROUP: usize = caroni_runtime::optimized::abi::MAX_OPERANDS;

pub(super) fn fold_allocations(graph: &mut Graph) {
    let mut at_end: SecondaryMap<BlockId, Vec<NodeId>> = SecondaryMap::new();
    for block in graph.block_ids() {
        group(graph, block);
        let predecessors = &graph[block].predecessors;
        let mut fresh = predecessors.first().map_or_else(Vec::new, |&first| at_end[first].clone());
        fresh.retain(|object| predecessors.iter().all(|&from| at_end[from].contains(object)));
        for id in graph[block].nodes.clone() {
            if graph[id].is_safepoint() {
                fresh.clear();
            }
            match graph[id].op {
                Op::Allocate(_) => fresh.push(id),
                Op::Store(_) | Op::StoreElement | Op::Transition { .. } => {
                    graph[id].is_fresh = fresh.contains(&graph.root(graph[id].inputs[0]));
                }
                _ => {}
            }
        }
        at_end[block] = fresh;
    }
}

/// Moves each allocation up to the one before it, if no safepoint is between them. An object's slots
/// read as zero until they are stored to, so it is fit for the collector from the start.
fn group(graph: &mut Graph, block: BlockId) {
    let mut nodes = std::mem::take(&mut graph[block].nodes);
    // The positions of the open group, and its bytes.
    let mut open: Option<(std::ops::Range<usize>, usize)> = None;
    for position in 0..nodes.len() {
        let id = nodes[position];
        let Op::Allocate(index) = graph[id].op else {
            open.take_if(|_| graph[id].is_safepoint());
            continue;
        };
        let size = graph.allocations[index as usize].size;
        match &mut open {
            Some((members, total))
                if members.len() < MAX_GROUP && *total + size <= MAX_INLINE_SIZE =>
            {
                nodes[members.end..=position].rotate_right(1);
                (members.end, *total, graph[id].is_fresh) = (members.end + 1, *total + size, true);
            }
            _ => open = Some((position..position + 1, size)),
        }
    }
    graph[block].nodes = nodes;
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    /// Whether a second allocation joins the first, and a later store to the first needs no barrier.
    fn folded(between: impl FnOnce(&mut Sketch, NodeId)) -> (bool, bool) {
        let mut sketch = Sketch::new();
        let first = sketch.allocate();
        between(&mut sketch, first);
        let second = sketch.allocate();
        let store = sketch.add(Op::Store(Sketch::X), &[first, second]);
        let graph = sketch.finish(first, fold_allocations);
        (graph[second].is_fresh, graph[store].is_fresh)
    }

    #[test]
    fn only_a_safepoint_parts_two_allocations() {
        assert_eq!(folded(|sketch, object| _ = sketch.check_shape(object)), (true, true));
        assert_eq!(folded(|sketch, object| _ = sketch.call(object)), (false, false));
    }
}
