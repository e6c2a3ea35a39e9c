//! Control flow within one instruction: forks, joins, and requirements that may fail.

use caroni_runtime::optimized::Reason;
use smallvec::SmallVec;

use super::{Builder, Built, Unreachable};
use crate::optimizer::ir::*;
use crate::optimizer::passes::Verdict;

const MAX_KNOWN_SHAPES: usize = 8;

/// The end of an unfinished block, and what holds there.
#[derive(Clone)]
pub(super) struct Path {
    pub(super) block: BlockId,
    /// The last one, unless a script could tell that what follows it ran twice.
    pub(super) checkpoint: Option<NodeId>,
    /// No script has run since the code was last known to be valid.
    pub(super) is_validated: bool,
    /// The shapes that objects were last seen with. An alias may have changed them since.
    shapes: SmallVec<[(NodeId, u32); 4]>,
}

impl Path {
    pub(super) fn new(block: BlockId) -> Self {
        Self { block, checkpoint: None, is_validated: true, shapes: SmallVec::new() }
    }

    pub(super) fn forget_everything(&mut self) {
        *self = Self { is_validated: false, ..Self::new(self.block) };
    }
}

/// Paths that are to meet, each with its value.
pub(super) type Arms = Vec<(Path, NodeId)>;

impl Builder<'_, '_> {
    pub(super) fn note_effect(&mut self, effect: Effect, inputs: &[NodeId]) {
        match effect {
            Effect::Regions(regions) if regions.is_all() => self.path.forget_everything(),
            Effect::Regions(regions) => {
                if regions.contains(Regions::ELEMENTS_KIND) {
                    self.path.shapes.clear();
                }
                self.path.checkpoint = None;
            }
            // The interpreter would make an object that is newer than the checkpoint afresh.
            Effect::Field(_) | Effect::Shape(_) => {
                let object = self.graph.root(inputs[0]);
                let is_new = self.graph[object].op.makes_object();
                self.path.checkpoint.take_if(|&mut checkpoint| !is_new || object < checkpoint);
            }
        }
    }

    pub(super) fn known_shape(&self, object: NodeId) -> Option<u32> {
        let object = self.graph.root(object);
        self.path.shapes.iter().find(|known| known.0 == object).map(|known| known.1)
    }

    pub(super) fn note_shape(&mut self, object: NodeId, shape: u32) {
        let (object, shapes) = (self.graph.root(object), &mut self.path.shapes);
        shapes.retain(|known| known.0 != object);
        shapes.truncate(MAX_KNOWN_SHAPES - 1);
        shapes.insert(0, (object, shape));
    }

    /// Any object that had this shape may be the one that has just left it.
    pub(super) fn forget_shape(&mut self, shape: u32) {
        self.path.shapes.retain(|known| known.1 != shape);
    }

    /// A new block that only the current one leads to.
    pub(super) fn successor(&mut self) -> Path {
        let block = self.graph.new_block();
        self.graph[block].is_cold = self.graph[self.path.block].is_cold;
        self.graph.connect(self.path.block, block);
        Path { block, ..self.path.clone() }
    }

    /// Ends the block, and gives the paths on which the condition holds and on which it does not.
    /// One that is known never to be taken is left out.
    pub(super) fn fork(&mut self, condition: Condition, inputs: &[NodeId]) -> [Option<Path>; 2] {
        let (condition, truth, inputs) = match self.graph.simplify(condition, inputs) {
            Verdict::Open => (condition, true, inputs.into()),
            Verdict::Same(simpler, truth, inputs) => (simpler, truth, inputs),
            Verdict::Decided(holds) => {
                return [holds, !holds].map(|is_taken| is_taken.then(|| self.path.clone()));
            }
        };
        self.add(Op::Branch(condition), &inputs);
        let [first, second] = [(); 2].map(|()| Some(self.successor()));
        if truth { [first, second] } else { [second, first] }
    }

    pub(super) fn follow(&mut self, path: Option<Path>) -> Built {
        path.map(|path| self.path = path).ok_or(Unreachable)
    }

    /// Goes on where the condition holds, and adds the other path to `others`. Gives the first input,
    /// as whatever relies on the condition must use it.
    pub(super) fn assume(
        &mut self,
        condition: Condition,
        inputs: &[NodeId],
        others: &mut Vec<Path>,
    ) -> Built<NodeId> {
        let [holds, fails] = self.fork(condition, inputs);
        let is_certain = fails.is_none();
        others.extend(fails);
        self.follow(holds)?;
        Ok(if is_certain { inputs[0] } else { self.add(Op::Assume(condition), &inputs[..1]) })
    }

    /// Deoptimizes unless the condition holds or, within [`or_else`](Self::or_else), leaves for the
    /// alternative. Nothing that a script can see has happened in this instruction yet.
    pub(super) fn require(
        &mut self,
        condition: Condition,
        inputs: &[NodeId],
        reason: Reason,
    ) -> Built<NodeId> {
        let Some(mut misses) = self.function.misses.take() else {
            return Ok(self.add(Op::Check(condition, true, reason), inputs));
        };
        let value = self.assume(condition, inputs, &mut misses);
        self.function.misses = Some(misses);
        value
    }

    /// Builds `attempt`, and `alternative` for when one of its requirements fails.
    pub(super) fn or_else(
        &mut self,
        attempt: impl FnOnce(&mut Self) -> Built<NodeId>,
        alternative: impl FnOnce(&mut Self) -> Built<NodeId>,
    ) -> Built<NodeId> {
        let (outer, mut arms) = (self.function.misses.replace(Vec::new()), Arms::new());
        self.arm(&mut arms, attempt);
        let misses = std::mem::replace(&mut self.function.misses, outer).unwrap_or_default();
        self.arm(&mut arms, |builder| builder.meet(&misses).and_then(|()| alternative(builder)));
        self.join(arms)
    }

    /// `condition ? yes(first input) : no()`
    pub(super) fn choose(
        &mut self,
        condition: Condition,
        inputs: &[NodeId],
        yes: impl FnOnce(&mut Self, NodeId) -> Built<NodeId>,
        no: impl FnOnce(&mut Self) -> Built<NodeId>,
    ) -> Built<NodeId> {
        let (mut arms, mut others) = (Arms::new(), Vec::new());
        self.arm(&mut arms, |builder| {
            builder.assume(condition, inputs, &mut others).and_then(|value| yes(builder, value))
        });
        self.arm(&mut arms, |builder| builder.follow(others.pop()).and_then(|()| no(builder)));
        self.join(arms)
    }

    /// Builds the first case whose condition holds of `subject`. One of them is required to.
    pub(super) fn select<T>(
        &mut self,
        subject: NodeId,
        cases: Vec<(Condition, T)>,
        reason: Reason,
        mut build: impl FnMut(&mut Self, NodeId, T) -> Built<NodeId>,
    ) -> Built<NodeId> {
        let (mut arms, last) = (Arms::new(), cases.len() - 1);
        for (index, (condition, case)) in cases.into_iter().enumerate() {
            let mut others = Vec::new();
            self.arm(&mut arms, |builder| {
                let subject = if index == last {
                    builder.require(condition, &[subject], reason)
                } else {
                    builder.assume(condition, &[subject], &mut others)
                };
                build(builder, subject?, case)
            });
            if self.follow(others.pop()).is_err() {
                break;
            }
        }
        self.join(arms)
    }

    /// Adds what `build` gives to `arms`, if control gets that far.
    pub(super) fn arm(&mut self, arms: &mut Arms, build: impl FnOnce(&mut Self) -> Built<NodeId>) {
        if let Ok(value) = build(self) {
            let value = self.boxed(value);
            arms.push((self.path.clone(), value));
        }
    }

    pub(super) fn join(&mut self, arms: Arms) -> Built<NodeId> {
        let (paths, values): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
        self.meet(&paths)?;
        Ok(self.phi(&values))
    }

    /// Goes on where all the paths lead.
    pub(super) fn meet(&mut self, paths: &[Path]) -> Built {
        let (first, others) = paths.split_first().ok_or(Unreachable)?;
        self.path = first.clone();
        if others.is_empty() {
            return Ok(());
        }
        let block = self.graph.new_block();
        self.graph[block].is_cold = paths.iter().all(|path| self.graph[path.block].is_cold);
        for path in paths {
            self.go(path.block, block);
            self.path.checkpoint.take_if(|&mut checkpoint| path.checkpoint != Some(checkpoint));
            self.path.is_validated &= path.is_validated;
            self.path.shapes.retain(|known| path.shapes.contains(known));
        }
        self.path.block = block;
        Ok(())
    }

    pub(super) fn go(&mut self, from: BlockId, to: BlockId) {
        self.graph.append(Position { block: from, ..self.position() }, Op::Goto, &[]);
        self.graph.connect(from, to);
    }

    /// The value after paths have met with these values.
    pub(super) fn phi(&mut self, values: &[NodeId]) -> NodeId {
        if values.iter().all(|&value| value == values[0]) {
            return values[0];
        }
        let phi = self.graph.new_node(Op::Phi(Repr::Tagged), values, self.function.origin());
        self.graph[self.path.block].phis.push(phi);
        phi
    }

    /// Ends the path in the interpreter.
    pub(super) fn exit<T>(&mut self, reason: Reason) -> Built<T> {
        self.add(Op::Exit(reason), &[]);
        self.graph[self.path.block].is_cold |= reason != Reason::Suspends;
        Err(Unreachable)
    }
}
