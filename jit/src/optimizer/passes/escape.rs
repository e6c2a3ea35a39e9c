//! Removes the allocations whose objects only this code ever sees, and keeps their fields as values.
//! A checkpoint describes such an object, so that a deoptimization can make it after all.
//!
//! An object that is stored in another escapes until that one is gone, so the pass goes in rounds.

use caroni_runtime::Word;
use caroni_runtime::optimized::FieldPlace;
use cranelift_codegen::entity::EntitySet;
use rustc_hash::FxHashMap;

use super::control::remove_trivial_phis;
use super::redundancy::follows;
use crate::optimizer::ir::*;

const MAX_ROUNDS: usize = 5;

/// An allocation and what uses it, in the order of the graph.
struct Candidate {
    object: NodeId,
    block: BlockId,
    uses: Vec<(BlockId, NodeId)>,
    escapes: bool,
}

pub(super) fn remove_allocations(graph: &mut Graph) {
    let (dominators, loops) = (Dominators::of(graph), Loop::all(graph));
    for _ in 0..MAX_ROUNDS {
        let mut candidates = find_candidates(graph);
        candidates.retain(|it| !it.escapes && has_known_shapes(graph, it, &dominators, &loops));
        if candidates.is_empty() {
            return;
        }
        let mut gone = EntitySet::new();
        candidates.iter().for_each(|it| Removal::new(graph, it).run(&mut gone));
        graph.blocks.values_mut().for_each(|block| block.nodes.retain(|&it| !gone.contains(it)));
        remove_trivial_phis(graph);
    }
}

fn find_candidates(graph: &Graph) -> Vec<Candidate> {
    let (mut candidates, mut indexes) = (Vec::new(), FxHashMap::default());
    let blocks = graph.block_ids();
    for &block in &blocks {
        for &object in
            graph[block].nodes.iter().filter(|&&it| matches!(graph[it].op, Op::Allocate(_)))
        {
            indexes.insert(object, candidates.len());
            candidates.push(Candidate { object, block, uses: Vec::new(), escapes: false });
        }
    }
    for &block in blocks.iter().filter(|_| !indexes.is_empty()) {
        for &user in graph[block].phis.iter().chain(&graph[block].nodes) {
            let node = &graph[user];
            for (position, &input) in node.inputs.iter().chain(&node.activation).enumerate() {
                let is_harmless = match node.op {
                    Op::Load(field) | Op::Store(field) => position == 0 && field.place().is_some(),
                    op => op == Op::Checkpoint || position == 0 && op.is_alias(),
                };
                graph.for_each_value(input, &mut |value| {
                    let Some(&index) = indexes.get(&graph.root(value)) else { return };
                    let candidate = &mut candidates[index];
                    candidate.escapes |= !is_harmless;
                    if candidate.uses.last() != Some(&(block, user)) {
                        candidate.uses.push((block, user));
                    }
                });
            }
        }
    }
    candidates
}

fn allocation_of(graph: &Graph, object: NodeId) -> caroni_runtime::optimized::Allocation {
    let Op::Allocate(index) = graph[object].op else { unreachable!("it is an allocation") };
    graph.allocations[index as usize]
}

/// Whether the object has one shape at each use, which passes the checks on it.
fn has_known_shapes(
    graph: &Graph,
    it: &Candidate,
    dominators: &Dominators,
    loops: &[Loop],
) -> bool {
    let (mut shape, mut since) = (allocation_of(graph, it.object).header.shape_id(), it.block);
    let mut has_storage = false;
    it.uses.iter().all(|&(block, user)| {
        dominators.dominates(since, block)
            && match graph[user].op {
                Op::Transition { to, .. } => {
                    (shape, since) = (to, block);
                    loops.iter().all(|body| body.contains(it.block) || !body.contains(block))
                }
                Op::Check(Condition::Type(ty), truth, _) => graph[it.object].ty.is(ty) == truth,
                Op::Check(condition, truth, _) => {
                    follows(graph, Condition::Shapes(ShapeSet::new([shape])), condition)
                        == Some(truth)
                }
                Op::Store(Field::Storage) => {
                    has_storage = true;
                    block == it.block
                }
                Op::Load(Field::Storage) => has_storage,
                _ => true,
            }
    })
}

/// The values of one field.
struct Variable {
    place: FieldPlace,
    repr: Repr,
    /// The last value that a block stores.
    at_end: FxHashMap<BlockId, NodeId>,
    at_start: FxHashMap<BlockId, NodeId>,
}

struct Removal<'g> {
    graph: &'g mut Graph,
    candidate: &'g Candidate,
    variables: Vec<Variable>,
    /// The phis that have no inputs yet, each with its block and variable.
    unfinished: Vec<(NodeId, BlockId, usize)>,
}

impl<'g> Removal<'g> {
    fn new(graph: &'g mut Graph, candidate: &'g Candidate) -> Self {
        let mut removal = Self { graph, candidate, variables: Vec::new(), unfinished: Vec::new() };
        for &(block, user) in &candidate.uses {
            if let Op::Store(field) = removal.graph[user].op {
                let (index, value) = (removal.variable(field), removal.graph[user].inputs[1]);
                removal.variables[index].at_end.insert(block, value);
            }
        }
        removal
    }

    fn variable(&mut self, field: Field) -> usize {
        let place = field.place().expect("other fields escape");
        self.variables.iter().position(|variable| variable.place == place).unwrap_or_else(|| {
            let (at_end, at_start) = Default::default();
            self.variables.push(Variable { place, repr: field.repr(), at_end, at_start });
            self.variables.len() - 1
        })
    }

    fn run(mut self, gone: &mut EntitySet<NodeId>) {
        let Candidate { object, block: home, ref uses, .. } = *self.candidate;
        let mut allocation = allocation_of(self.graph, object);
        let (mut current_block, mut stored) = (home, FxHashMap::default());
        for &(block, user) in uses {
            if std::mem::replace(&mut current_block, block) != block {
                stored.clear();
            }
            let value = |this: &mut Self, index: usize| {
                stored.get(&index).copied().unwrap_or_else(|| this.at_start(block, index))
            };
            match self.graph[user].op {
                Op::Load(Field::Size) => {
                    let size = self.graph.int32(allocation.header.aux() as i32);
                    self.graph.replace(user, size);
                }
                Op::Load(field) => {
                    let index = self.variable(field);
                    let loaded = value(&mut self, index);
                    self.graph.replace(user, loaded);
                }
                Op::Store(field) => {
                    stored.insert(self.variable(field), self.graph[user].inputs[1]);
                    gone.insert(user);
                }
                Op::Checkpoint => {
                    let values: Vec<_> =
                        (0..self.variables.len()).map(|it| value(&mut self, it)).collect();
                    let fields = self.variables.iter().map(|variable| variable.place).collect();
                    let layout = Op::Virtual(self.graph.virtuals.len() as u32);
                    self.graph.virtuals.push(VirtualLayout { object, allocation, fields });
                    let description = self.graph.new_node(layout, &values, self.graph[user].origin);
                    self.graph[user].inputs.push(description);
                }
                alias => {
                    if let Op::Transition { to, .. } = alias {
                        allocation.header = allocation.header.with_shape(to);
                    }
                    self.graph.replace(user, object);
                }
            }
        }
        while let Some((phi, block, index)) = self.unfinished.pop() {
            for from in self.graph[block].predecessors.clone() {
                let stored = self.variables[index].at_end.get(&from).copied();
                let input = stored.unwrap_or_else(|| self.at_start(from, index));
                self.graph[phi].inputs.push(input);
            }
        }
        self.graph[object].op = Op::Removed;
        gone.insert(object);
    }

    /// A field's value before a block stores to it. In the block of the allocation that is zero.
    fn at_start(&mut self, mut block: BlockId, index: usize) -> NodeId {
        let (variable, home) = (&mut self.variables[index], self.candidate.block);
        let is_settled = variable.at_end.keys().all(|&storing| storing == home);
        while block != home {
            if let Some(&known) = variable.at_start.get(&block) {
                return known;
            }
            block = match self.graph[block].predecessors[..] {
                _ if is_settled => home,
                [only] => only,
                _ => {
                    let origin = self.graph[self.candidate.object].origin;
                    let phi = self.graph.new_node(Op::Phi(variable.repr), &[], origin);
                    self.graph[phi].ty =
                        if variable.repr == Repr::Int32 { Type::SMI } else { Type::all() };
                    self.graph[block].phis.push(phi);
                    self.unfinished.push((phi, block, index));
                    return *variable.at_start.entry(block).or_insert(phi);
                }
            };
            if let Some(&stored) = variable.at_end.get(&block) {
                return stored;
            }
        }
        if variable.repr == Repr::Int32 {
            self.graph.int32(0)
        } else {
            self.graph.immediate(Word::HOLE)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    fn allocations(graph: &Graph) -> usize {
        Sketch::count(graph, |op| matches!(op, Op::Allocate(_)))
    }

    #[test]
    fn a_field_that_a_loop_changes_becomes_a_phi() {
        let mut sketch = Sketch::new();
        let (object, start) = (sketch.allocate(), sketch.parameter(0));
        sketch.add(Op::Store(Sketch::X), &[object, start]);
        let turn = |sketch: &mut Sketch, _| {
            let old = sketch.add(Op::Load(Sketch::X), &[object]);
            let new = sketch.call(old);
            sketch.add(Op::Store(Sketch::X), &[object, new]);
            new
        };
        sketch.repeat(start, |_, it| (Condition::Truthy, vec![it]), turn);
        let last = sketch.add(Op::Load(Sketch::X), &[object]);
        let graph = sketch.finish(last, remove_allocations);
        let result = &graph[Sketch::returned(&graph)];
        assert_eq!(
            (allocations(&graph), result.op, result.inputs[0]),
            (0, Op::Phi(Repr::Tagged), start)
        );
    }

    #[test]
    fn a_checkpoint_describes_an_object_within_another() {
        let mut sketch = Sketch::new();
        let (outer, inner, value) = (sketch.allocate(), sketch.allocate(), sketch.parameter(0));
        sketch.add(Op::Store(Sketch::X), &[inner, value]);
        sketch.add(Op::Store(Sketch::Y), &[outer, inner]);
        let checkpoint = sketch.checkpoint(&[outer]);
        let graph = sketch.finish(value, remove_allocations);
        let fields: Vec<_> =
            graph[checkpoint].inputs[1..].iter().map(|&it| graph[it].inputs[0]).collect();
        assert_eq!((allocations(&graph), fields), (0, vec![inner, value]));
    }

    #[test]
    fn an_object_stays_if_it_is_passed_on_or_its_shape_is_in_doubt() {
        let kept = |with: fn(&mut Sketch, NodeId, NodeId)| {
            let mut sketch = Sketch::new();
            let (object, value) = (sketch.allocate(), sketch.parameter(0));
            with(&mut sketch, object, value);
            sketch.checkpoint(&[object]);
            allocations(&sketch.finish(value, remove_allocations))
        };
        assert_eq!(kept(|sketch, object, _| _ = sketch.check_shape(object)), 0);
        assert_eq!(kept(|sketch, object, _| _ = sketch.call(object)), 1);
        let sometimes = |sketch: &mut Sketch, object, value| {
            let [from, to] = Sketch::SHAPES;
            let change =
                |it: &mut Sketch| (it.add(Op::Transition { from, to }, &[object]), value).1;
            sketch.choose(Condition::Truthy, &[value], change, |_| value);
        };
        assert_eq!(kept(sometimes), 1);
    }
}
