//! Dominators and loops.

use cranelift_codegen::entity::{EntityRef, SecondaryMap};
use fixedbitset::FixedBitSet;

use super::{BlockId, Effect, Graph, LoopEntry};

pub(crate) struct Dominators {
    /// The range of each block's subtree, in a preorder of the dominator tree.
    subtrees: SecondaryMap<BlockId, (u32, u32)>,
}

impl Dominators {
    /// The order of blocks is topological without back edges, which add no dominance. So one pass
    /// finds the tree.
    pub(crate) fn of(graph: &Graph) -> Self {
        let blocks = graph.block_ids();
        let mut parents = SecondaryMap::with_default(Graph::ENTRY);
        for &block in &blocks[1..] {
            let forward = graph[block].predecessors.iter().copied().filter(|&from| from < block);
            let common = |mut first: BlockId, mut second: BlockId| {
                while first != second {
                    let later = if first > second { &mut first } else { &mut second };
                    *later = parents[*later];
                }
                first
            };
            parents[block] = forward.reduce(common).expect("a block in use is reachable");
        }
        let mut sizes = SecondaryMap::with_default(1);
        for &block in blocks[1..].iter().rev() {
            sizes[parents[block]] += sizes[block];
        }
        let (mut subtrees, mut next_child) = (SecondaryMap::new(), SecondaryMap::with_default(1));
        subtrees[Graph::ENTRY] = (0, sizes[Graph::ENTRY]);
        for &block in &blocks[1..] {
            let start: u32 = next_child[parents[block]];
            next_child[parents[block]] += sizes[block];
            next_child[block] = start + 1;
            subtrees[block] = (start, start + sizes[block]);
        }
        Self { subtrees }
    }

    pub(crate) fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (start, end) = self.subtrees[above];
        (start..end).contains(&self.subtrees[below].0)
    }
}

pub(crate) struct Loop {
    pub(crate) header: BlockId,
    pub(crate) entry: LoopEntry,
    members: FixedBitSet,
}

impl Loop {
    /// Every loop, outer ones before those within them.
    pub(crate) fn all(graph: &Graph) -> Vec<Self> {
        let with_header = |header: BlockId| {
            let entry = graph[header].loop_entry?;
            let mut members = FixedBitSet::with_capacity(graph.blocks.len());
            members.insert(header.index());
            let mut pending = graph[header].predecessors[1..].to_vec();
            while let Some(block) = pending.pop() {
                if !members.put(block.index()) {
                    pending.extend(&graph[block].predecessors);
                }
            }
            Some(Self { header, entry, members })
        };
        graph.block_ids().into_iter().filter_map(with_header).collect()
    }

    pub(crate) fn contains(&self, block: BlockId) -> bool {
        self.members.contains(block.index())
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = BlockId> {
        self.members.ones().map(BlockId::new)
    }

    /// What the loop can do to objects that are older than it.
    pub(crate) fn effects(&self, graph: &Graph) -> Vec<Effect> {
        let (mut effects, mut made) = (Vec::new(), Vec::new());
        for &id in self.blocks().flat_map(|block| &graph[block].nodes) {
            let node = &graph[id];
            if node.op.makes_object() {
                made.push(id);
            }
            let is_on_new_object = || made.contains(&graph.root(node.inputs[0]));
            match node.op.effect() {
                Some(Effect::Field(_) | Effect::Shape(_)) if is_on_new_object() => {}
                effect => effects.extend(effect.filter(|effect| !effects.contains(effect))),
            }
        }
        effects
    }
}
