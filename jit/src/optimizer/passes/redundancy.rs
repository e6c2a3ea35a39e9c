//! Removes what is known already: repeated computations, loads of values that are at hand, and
//! checks that earlier checks, branches or stores have answered.
//!
//! What cannot change is remembered for all the blocks that its own dominates. What depends on memory
//! flows from block to block until something may overwrite it.

use caroni_runtime::ElementsKind;
use caroni_runtime::optimized::Reason;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::IntCC;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::fold::Verdict;
use crate::optimizer::ir::*;

/// Older knowledge of memory makes way for newer, which keeps the pass linear.
const MAX_KNOWN: usize = 96;

/// A computation and its outcome. For a check, `value` is a node that stands for it, if any does.
#[derive(Clone, PartialEq)]
struct Known {
    op: Op,
    roots: Inputs,
    value: Option<NodeId>,
}

struct Pass<'g> {
    graph: &'g mut Graph,
    dominators: Dominators,
    block: BlockId,
    memory: Vec<Known>,
    /// By their first inputs.
    lasting: FxHashMap<NodeId, SmallVec<[(BlockId, Known); 2]>>,
}

/// The one form in which a check is remembered, whatever its reason.
fn holds(condition: Condition, truth: bool) -> Op {
    Op::Check(condition, truth, Reason::WrongShape)
}

pub(super) fn eliminate(graph: &mut Graph) {
    let (dominators, loops) = (Dominators::of(graph), Loop::all(graph));
    let effects_of = |it: &Loop| (it.header, it.effects(graph));
    let loop_effects: FxHashMap<_, _> = loops.iter().map(effects_of).collect();
    let mut at_end: SecondaryMap<BlockId, Vec<Known>> = SecondaryMap::new();
    let (block, lasting) = (Graph::ENTRY, FxHashMap::default());
    let mut pass = Pass { graph, dominators, block, memory: Vec::new(), lasting };
    // Code that is no longer valid is never entered.
    pass.learn(holds(Condition::Valid, true), &[], None);
    for block in pass.graph.block_ids() {
        pass.enter(block, &at_end);
        for &effect in loop_effects.get(&block).into_iter().flatten() {
            pass.forget(effect, None);
        }
        for node in std::mem::take(&mut pass.graph[block].nodes) {
            pass.visit(node);
        }
        at_end[block] = std::mem::take(&mut pass.memory);
    }
    graph.refresh_all();
}

impl Pass<'_> {
    /// Starts from what all the ways into a block agree on, and from what its branch has shown.
    fn enter(&mut self, block: BlockId, at_end: &SecondaryMap<BlockId, Vec<Known>>) {
        self.block = block;
        let predecessors = self.graph[block].predecessors.clone();
        let Some(&first) = predecessors.first() else { return };
        self.memory.clone_from(&at_end[first]);
        for &other in predecessors[1..].iter().filter(|&&other| other < block) {
            self.memory.retain_mut(|known| {
                let is_same = |it: &&Known| it.op == known.op && it.roots == known.roots;
                let Some(twin) = at_end[other].iter().find(is_same) else { return false };
                known.value = known.value.filter(|_| known.value == twin.value);
                known.value.is_some() || matches!(known.op, Op::Check(..))
            });
        }
        let end = &self.graph[*self.graph[first].nodes.last().expect("a block has an end")];
        if let Op::Branch(condition) = end.op {
            let (truth, inputs) = (self.graph[first].successors[0] == block, end.inputs.clone());
            self.learn(holds(condition, truth), &inputs, None);
        }
    }

    fn visit(&mut self, id: NodeId) {
        self.graph.refresh(id);
        let node = &self.graph[id];
        let (op, inputs) = (node.op, node.inputs.clone());
        let Node { origin, checkpoint, blame, .. } = *node;
        let at = Position { block: self.block, origin, checkpoint, blame };
        if op.is_alias() {
            self.graph[id].ty = self.graph.result_of(op, &inputs).1;
        }
        let first_new = self.graph[self.block].nodes.len();
        if let Some(simpler) = self.graph.fold(at, op, &inputs) {
            self.graph.replace(id, simpler);
            let added = self.graph[self.block].nodes.split_off(first_new);
            return added.into_iter().for_each(|node| self.visit(node));
        }
        let same = match op {
            Op::Check(condition, truth, _) => self.visit_check(id, condition, truth),
            Op::Test(condition, truth)
                if let Some((answer, _)) = self.answer(condition, &inputs) =>
            {
                Some(self.graph.constant(Op::Boolean(answer == truth)))
            }
            Op::Branch(condition) => self.visit_branch(id, condition),
            _ if op.is_repeatable() => self.recall(op, &inputs).or_else(|| {
                self.learn(op, &inputs, Some(id));
                None
            }),
            _ => self.visit_effect(id, op, &inputs),
        };
        match same {
            Some(same) => self.graph.replace(id, same),
            None => self.graph[self.block].nodes.push(id),
        }
    }

    fn visit_check(&mut self, id: NodeId, condition: Condition, truth: bool) -> Option<NodeId> {
        if condition == Condition::Int(IntCC::UnsignedLessThan)
            && let Some(length) = self.length_within(self.graph[id].inputs[1])
        {
            self.graph[id].inputs[1] = length;
        }
        let inputs = self.graph[id].inputs.clone();
        match self.answer(condition, &inputs) {
            Some((answer, witness)) if answer == truth => {
                let is_as_precise = |&it: &NodeId| self.graph[it].ty.is(self.graph[id].ty);
                if let Some(witness) = witness.filter(is_as_precise) {
                    return Some(witness);
                }
                self.graph[id].op = Op::Assume(if truth { condition } else { Condition::Truthy });
                self.graph[id].checkpoint = None;
            }
            _ => {}
        }
        self.narrow_subject(id);
        self.learn(holds(condition, truth), &inputs, Some(id));
        None
    }

    /// Has a check start from the narrowest alias of its subject, and so test less. Only checks of a
    /// type are left out that way, since what follows may rely on any other.
    fn narrow_subject(&mut self, id: NodeId) {
        let &[subject] = &self.graph[id].inputs[..] else { return };
        let mut link = subject;
        while let Op::Check(Condition::Type(_), ..) = self.graph[link].op {
            link = self.graph[link].inputs[0];
        }
        if self.graph[link].op.is_alias() {
            return;
        }
        let (ty, inputs) = (self.graph[subject].ty, [subject]);
        let aliases = self.about(&inputs).filter(|known| matches!(known.op, Op::Check(..)));
        let is_narrower =
            |&alias: &NodeId| self.graph[alias].ty != ty && self.graph[alias].ty.is(ty);
        let narrowest = aliases.filter_map(|known| known.value).find(is_narrower);
        if let Some(alias) = narrowest {
            self.graph[id].inputs[0] = alias;
            self.graph[id].ty = self.graph.result_of(self.graph[id].op, &[alias]).1;
        }
    }

    /// For the capacity of an array's store, the array's length if that is at hand. Past it there
    /// are only holes, so it serves as the bound, and loops have compared with it already.
    fn length_within(&self, capacity: NodeId) -> Option<NodeId> {
        let loaded = |value: NodeId, field| {
            let node = &self.graph[self.graph.root(value)];
            (node.op == Op::Load(field)).then(|| node.inputs[0])
        };
        let store = loaded(capacity, Field::Size)?;
        let array = loaded(store, Field::Storage)?;
        self.recall(Op::Load(Field::Storage), &[array]).filter(|&current| current == store)?;
        self.recall(Op::Load(Field::ArrayLength), &[array])
    }

    fn visit_branch(&mut self, id: NodeId, mut condition: Condition) -> Option<NodeId> {
        let mut inputs = self.graph[id].inputs.clone();
        let mut decision = None;
        match self.graph.simplify(condition, &inputs) {
            Verdict::Open => {}
            Verdict::Decided(truth) => decision = Some(truth),
            Verdict::Same(simpler, truth, same) => {
                (condition, inputs) = (simpler, same);
                if !truth {
                    self.graph[self.block].successors.reverse();
                }
            }
        }
        if let Some(truth) = decision.or_else(|| Some(self.answer(condition, &inputs)?.0)) {
            condition = Condition::Truthy;
            inputs = [self.graph.constant(Op::Boolean(truth))][..].into();
        }
        (self.graph[id].op, self.graph[id].inputs) = (Op::Branch(condition), inputs);
        None
    }

    fn visit_effect(&mut self, id: NodeId, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        if let Some(effect) = op.effect() {
            let is_on_one = matches!(effect, Effect::Field(_) | Effect::Shape(_));
            self.forget(effect, is_on_one.then(|| self.graph.root(inputs[0])));
        }
        let has_shape = |shape| holds(Condition::Shapes(ShapeSet::new([shape])), true);
        match op {
            Op::Store(field) => self.learn(Op::Load(field), &inputs[..1], Some(inputs[1])),
            Op::StoreElement => self.learn(Op::LoadElement, &inputs[..2], Some(inputs[2])),
            Op::Transition { to, .. } => self.learn(has_shape(to), inputs, Some(id)),
            Op::Allocate(index) => {
                let shape = self.graph.allocations[index as usize].header.shape_id();
                self.learn(has_shape(shape), &[id], Some(id));
            }
            Op::Assume(condition @ (Condition::Shapes(_) | Condition::Type(_))) => {
                self.learn(holds(condition, true), inputs, Some(id));
            }
            _ => {}
        }
        None
    }

    fn forget(&mut self, effect: Effect, object: Option<NodeId>) {
        let graph = &*self.graph;
        self.memory.retain(|known| {
            !graph.disturbs(effect, known.op)
                || object.is_some_and(|object| !graph.may_alias(object, known.roots[0]))
        });
    }

    fn roots(&self, inputs: &[NodeId]) -> Inputs {
        inputs.iter().map(|&input| self.graph.root(input)).collect()
    }

    fn learn(&mut self, op: Op, inputs: &[NodeId], value: Option<NodeId>) {
        let known = Known { op, roots: self.roots(inputs), value };
        if op.reads().is_empty() {
            return self.lasting.entry(known.roots[0]).or_default().push((self.block, known));
        }
        if self.memory.len() == MAX_KNOWN {
            self.memory.remove(0);
        }
        self.memory.push(known);
    }

    /// What is known here about these inputs, the latest first.
    fn about(&self, inputs: &[NodeId]) -> impl Iterator<Item = &Known> {
        let roots = self.roots(inputs);
        let lasting = roots.first().and_then(|first| self.lasting.get(first)).into_iter().flatten();
        let lasting = lasting.rev().take(MAX_KNOWN);
        let visible = lasting.filter(|(block, _)| self.dominators.dominates(*block, self.block));
        let all = self.memory.iter().rev().chain(visible.map(|(_, known)| known));
        all.filter(move |known| known.roots == roots)
    }

    fn recall(&self, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        self.about(inputs).find(|known| known.op == op)?.value
    }

    /// The truth of a condition, if it follows from what is known, and the node that showed it.
    fn answer(&self, question: Condition, inputs: &[NodeId]) -> Option<(bool, Option<NodeId>)> {
        let mut ty = inputs.first().map_or(Type::all(), |&first| self.graph[first].ty);
        let mut latest = None;
        for known in self.about(inputs) {
            let Op::Check(fact, truth, _) = known.op else { continue };
            let answer = match (fact == question, truth) {
                (true, _) => Some(truth),
                (_, true) => follows(self.graph, fact, question),
                _ => None,
            };
            if let Some(answer) = answer {
                return Some((answer, known.value));
            }
            match (fact, truth) {
                (_, true) => ty &= self.graph.type_where(fact),
                (Condition::Type(excluded), _) => ty -= excluded,
                (Condition::Truthy, _) => ty -= Type::OBJECT,
                _ => {}
            }
            latest = latest.or(known.value);
        }
        match question {
            Condition::Type(wanted) if ty.is(wanted) => Some((true, latest)),
            _ => (!ty.intersects(self.graph.type_where(question))).then_some((false, None)),
        }
    }
}

/// The truth of `question` for inputs for which `fact` holds, if that decides it.
pub(super) fn follows(graph: &Graph, fact: Condition, question: Condition) -> Option<bool> {
    let for_shape = |id: u32| {
        let shape = graph.shapes[&id];
        Some(match question {
            Condition::Shapes(shapes) => shapes.contains(id),
            Condition::VariantOf(base) => shape.base == base && shape.id != base,
            // A unique shape changes its elements kind in place, and is described as a dictionary.
            Condition::Elements(_) if shape.elements_kind == ElementsKind::Dictionary => {
                return None;
            }
            Condition::Elements(least) => shape.elements_kind >= least,
            Condition::Ordinary => shape.kind.has_ordinary_elements(),
            _ => return None,
        })
    };
    match (fact, question) {
        (Condition::Shapes(shapes), _) => {
            let mut answers = shapes.iter().map(for_shape);
            let first = answers.next()?;
            first.filter(|_| answers.all(|answer| answer == first))
        }
        (Condition::Elements(known), Condition::Elements(least)) => {
            (known >= least).then_some(true)
        }
        (Condition::TypedArray(_), Condition::TypedArray(None)) => Some(true),
        (Condition::TypedArray(Some(_)), Condition::TypedArray(_)) => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    fn loads_and_checks(between: impl FnOnce(&mut Sketch, NodeId)) -> (usize, usize) {
        let mut sketch = Sketch::new();
        let (object, other) = (sketch.parameter(0), sketch.parameter(1));
        let load = |sketch: &mut Sketch| {
            let checked = sketch.check_shape(object);
            sketch.add(Op::Load(Sketch::X), &[checked])
        };
        load(&mut sketch);
        between(&mut sketch, other);
        let second = load(&mut sketch);
        let graph = sketch.finish(second, eliminate);
        let loads = Sketch::count(&graph, |op| matches!(op, Op::Load(_)));
        (loads, Sketch::count(&graph, |op| matches!(op, Op::Check(..))))
    }

    #[test]
    fn a_load_and_its_check_are_done_once() {
        assert_eq!(loads_and_checks(|_, _| {}), (1, 1));
        assert_eq!(
            loads_and_checks(|it, other| _ = it.add(Op::Store(Sketch::Y), &[other; 2])),
            (1, 1)
        );
    }

    #[test]
    fn a_store_to_an_object_that_may_be_the_same_repeats_the_load() {
        assert_eq!(
            loads_and_checks(|it, other| _ = it.add(Op::Store(Sketch::X), &[other; 2])),
            (2, 1)
        );
    }

    #[test]
    fn a_store_to_a_new_object_does_not() {
        let initialize = |sketch: &mut Sketch, other| {
            let new = sketch.allocate();
            sketch.add(Op::Store(Sketch::X), &[new, other]);
        };
        assert_eq!(loads_and_checks(initialize), (1, 1));
    }

    #[test]
    fn a_call_on_one_path_or_in_a_loop_repeats_both() {
        let sometimes = |sketch: &mut Sketch, other| {
            sketch.choose(Condition::Truthy, &[other], |it| it.call(other), |_| other);
        };
        let repeatedly = |sketch: &mut Sketch, other| {
            sketch.repeat(other, |_, it| (Condition::Truthy, vec![it]), Sketch::call);
        };
        assert_eq!([loads_and_checks(sometimes), loads_and_checks(repeatedly)], [(2, 2); 2]);
    }

    #[test]
    fn a_branch_answers_the_check_in_its_own_arm_only() {
        let mut sketch = Sketch::new();
        let (value, is_smi) = (sketch.parameter(0), Condition::Type(Type::SMI));
        let check = |sketch: &mut Sketch| sketch.check(is_smi, &[value]);
        let result = sketch.choose(is_smi, &[value], check, check);
        let graph = sketch.finish(result, eliminate);
        let ops: Vec<Op> = graph[result].inputs.iter().map(|&input| graph[input].op).collect();
        assert_eq!(ops, [Op::Assume(is_smi), holds(is_smi, true)]);
    }
}
