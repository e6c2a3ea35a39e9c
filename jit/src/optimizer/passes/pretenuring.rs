//! Has a concatenation that goes into a new object follow the advice for that object's site, since
//! the string is likely to live as long.

use caroni_runtime::optimized::AllocationSite;

use crate::optimizer::ir::*;

pub(super) fn share_sites(graph: &mut Graph) {
    let nodes = graph.blocks.values().flat_map(|block| &block.nodes).map(|&id| &graph[id]);
    let stored_in_new = |node: &Node| match (node.op, graph.source(*node.inputs.first()?)) {
        (Op::Store(_), Op::Allocate(index)) => {
            Some((node.inputs[1], graph.allocations[index as usize].site?))
        }
        _ => None,
    };
    let mut pending: Vec<(NodeId, AllocationSite)> = nodes.filter_map(stored_in_new).collect();
    while let Some((value, site)) = pending.pop() {
        let value = graph.root(value);
        if graph[value].op == Op::Helper(Helper::Concatenate)
            && graph.rope_sites.insert(value, site).is_none()
        {
            pending.extend(graph[value].inputs.iter().map(|&half| (half, site)));
        }
    }
}

#[cfg(test)]
mod tests {
    use caroni_bytecode::CacheSlot;
    use caroni_runtime::optimized::ConstantId;

    use super::super::sketch::Sketch;
    use super::*;

    #[test]
    fn only_the_parts_of_a_stored_string_take_the_site() {
        let mut sketch = Sketch::new();
        let (object, text) = (sketch.allocate(), sketch.parameter(0));
        let site = AllocationSite { code: ConstantId(0), slot: CacheSlot(0), cell: 4 };
        sketch.graph.allocations[0].site = Some(site);
        let mut append = |string| sketch.add(Op::Helper(Helper::Concatenate), &[string, text]);
        let part = append(text);
        let stored = append(part);
        let returned = append(stored);
        sketch.add(Op::Store(Sketch::X), &[object, stored]);
        let graph = sketch.finish(returned, share_sites);
        let sites = [part, stored, returned].map(|node| graph.rope_sites.get(&node).copied());
        assert_eq!(sites, [Some(site), Some(site), None]);
    }
}
