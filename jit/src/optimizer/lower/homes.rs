//! Where pointers are while the collector may move their objects.
//!
//! A pointer that lives across a call or into a loop has a *home* in the frame. It is stored there
//! once, and read again after each safepoint. One that only meets a few rarely taken safepoints stays
//! in a machine register, and each of those saves and restores it. Cranelift knows nothing of either.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use caroni_bytecode::Register;
use cranelift_codegen::entity::SecondaryMap;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::optimizer::ir::*;

/// A pointer that meets more rare safepoints than this gets a home, which takes less code.
const MAX_SAVES: u32 = 3;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Place {
    /// It is no pointer, or meets no safepoint.
    #[default]
    Stable,
    Saved,
    Home(u32),
}

pub(super) struct Homes {
    pub(super) places: SecondaryMap<NodeId, Place>,
    /// The first slot of the frame that is no home.
    pub(super) end: u32,
    /// The pointers that are needed during or after each safepoint.
    pub(super) live_across: FxHashMap<NodeId, Vec<NodeId>>,
    /// The saved pointers that are live into each block at which paths meet.
    pub(super) carried: SecondaryMap<BlockId, Vec<NodeId>>,
}

/// Pointers are numbered densely here.
struct Liveness<'g> {
    graph: &'g Graph,
    pointers: Vec<NodeId>,
    numbers: SecondaryMap<NodeId, Option<u32>>,
    live_in: SecondaryMap<BlockId, FixedBitSet>,
}

impl<'g> Liveness<'g> {
    fn of(graph: &'g Graph, blocks: &[BlockId]) -> Self {
        let nodes =
            blocks.iter().flat_map(|&block| graph[block].phis.iter().chain(&graph[block].nodes));
        let is_pointer = |&id: &NodeId| {
            let node = &graph[id];
            node.repr == Repr::Tagged
                && node.ty.intersects(Type::POINTER)
                && graph.carrier(id) == id
        };
        let (pointers, mut numbers) =
            (Vec::from_iter(nodes.copied().filter(is_pointer)), SecondaryMap::new());
        (0..).zip(&pointers).for_each(|(number, &pointer)| numbers[pointer] = Some(number));
        let live_in = SecondaryMap::with_default(FixedBitSet::with_capacity(pointers.len()));
        let mut liveness = Self { graph, pointers, numbers, live_in };
        for &block in blocks.iter().rev() {
            liveness.live_in[block] = liveness.walk(block, |_, _| {});
        }
        // What is live into a loop is live all through it.
        for body in Loop::all(graph) {
            let through = liveness.live_in[body.header].clone();
            body.blocks().for_each(|block| liveness.live_in[block].union_with(&through));
        }
        liveness
    }

    fn add_uses(&self, live: &mut FixedBitSet, operands: impl IntoIterator<Item = NodeId>) {
        for operand in operands {
            self.graph.for_each_value(operand, &mut |value| {
                live.extend(self.numbers[self.graph.carrier(value)].map(|number| number as usize));
            });
        }
    }

    fn live_out(&self, block: BlockId) -> FixedBitSet {
        let (graph, mut live) = (self.graph, FixedBitSet::with_capacity(self.pointers.len()));
        for &to in &graph[block].successors {
            live.union_with(&self.live_in[to]);
            let edge = graph[to].predecessors.iter().position(|&from| from == block);
            self.add_uses(
                &mut live,
                graph[to].phis.iter().map(|&phi| graph[phi].inputs[edge.unwrap_or(0)]),
            );
        }
        live
    }

    /// Goes backwards through a block, shows each node what is live across it, and gives what is
    /// live at the start.
    fn walk(&self, block: BlockId, mut visit: impl FnMut(NodeId, &FixedBitSet)) -> FixedBitSet {
        let (graph, mut live) = (self.graph, self.live_out(block));
        // A state's values stay live up to the start, so each is added once.
        let mut last_checkpoint = None;
        for &id in graph[block].phis.iter().chain(&graph[block].nodes).rev() {
            let node = &graph[id];
            self.numbers[id].inspect(|&number| live.remove(number as usize));
            let checkpoint = node.checkpoint.filter(|&it| last_checkpoint.replace(it) != Some(it));
            self.add_uses(&mut live, checkpoint.into_iter().chain(node.activation));
            visit(id, &live);
            if !matches!(node.op, Op::Phi(_) | Op::Checkpoint | Op::Box | Op::Assume(_)) {
                self.add_uses(&mut live, node.inputs.iter().copied());
            }
        }
        live
    }
}

impl Homes {
    pub(super) fn of(graph: &Graph) -> Self {
        let blocks = graph.block_ids();
        let liveness = Liveness::of(graph, &blocks);
        let pointers = &liveness.pointers;
        let (mut saves, mut live_across) = (vec![0; pointers.len()], FxHashMap::default());
        // From the first position at which a pointer is live to the last. A block takes two.
        let mut spans = vec![(u32::MAX, 0); pointers.len()];
        let mut position = 0;
        for &block in &blocks {
            let mut cover = |number: usize, position: u32| {
                spans[number] = (spans[number].0.min(position), spans[number].1.max(position));
            };
            let start = position;
            position += (graph[block].phis.len() + graph[block].nodes.len() + 2) as u32;
            liveness.live_in[block].ones().for_each(|number| cover(number, start));
            liveness.live_out(block).ones().for_each(|number| cover(number, position - 1));
            let mut at = position - 1;
            liveness.walk(block, |id, live| {
                at -= 1;
                let node = &graph[id];
                let defined_at = if matches!(node.op, Op::Phi(_)) { start } else { at };
                liveness.numbers[id].inspect(|&number| cover(number as usize, defined_at));
                for operand in
                    node.operands().filter(|_| node.op != Op::Checkpoint && defined_at == at)
                {
                    graph.for_each_value(operand, &mut |value| {
                        liveness.numbers[graph.carrier(value)]
                            .inspect(|&it| cover(it as usize, at));
                    });
                }
                if node.is_safepoint() {
                    let cost = if node.op.always_calls() { MAX_SAVES + 1 } else { 1 };
                    live.ones().for_each(|number| saves[number] += cost);
                    live_across.insert(id, live.ones().map(|number| pointers[number]).collect());
                }
            });
            if graph[block].predecessors.iter().any(|&from| from >= block) {
                liveness.live_in[block].ones().for_each(|number| saves[number] += MAX_SAVES + 1);
            }
        }

        let mut homes = Self {
            places: SecondaryMap::new(),
            end: Register::CONTEXT.0,
            live_across,
            carried: SecondaryMap::new(),
        };
        let mut homeless = Vec::new();
        for (number, &pointer) in pointers.iter().enumerate() {
            match (graph[pointer].op, saves[number]) {
                (Op::Register(register), _) if register < Register::CONTEXT => {
                    homes.places[pointer] = Place::Home(register.0);
                }
                (_, 0) => {}
                (_, ..=MAX_SAVES) => homes.places[pointer] = Place::Saved,
                _ => homeless.push((spans[number], pointer)),
            }
        }
        homes.assign(homeless);
        for &block in blocks.iter().filter(|&&block| graph[block].predecessors.len() > 1) {
            let live = liveness.live_in[block].ones().map(|number| pointers[number]);
            homes.carried[block] = live.filter(|&it| homes.places[it] == Place::Saved).collect();
        }
        homes
    }

    /// Pointers whose spans do not touch share a slot.
    fn assign(&mut self, mut spans: Vec<((u32, u32), NodeId)>) {
        spans.sort_unstable();
        let mut taken = BinaryHeap::new();
        for ((first, last), pointer) in spans {
            let slot = match taken.peek() {
                Some(&Reverse((until, slot))) if until < first => {
                    taken.pop().map_or(slot, |_| slot)
                }
                _ => (self.end, self.end += 1).0,
            };
            taken.push(Reverse((last, slot)));
            self.places[pointer] = Place::Home(slot);
        }
    }
}
