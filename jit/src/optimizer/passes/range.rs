//! Removes the bounds checks and overflow checks that the ranges of integers make needless.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use rustc_hash::FxHashMap;

use crate::optimizer::ir::*;

/// Only so many of a value's latest bounds are consulted, which keeps the pass linear.
const MAX_BOUNDS: usize = 32;

#[derive(Clone, Copy)]
struct Range {
    least: i64,
    most: i64,
}

impl Range {
    const ANY: Self = Self::new(i32::MIN as i64, i32::MAX as i64);
    const NATURAL: Self = Self::new(0, i32::MAX as i64);

    const fn new(least: i64, most: i64) -> Self {
        Self { least, most }
    }

    fn fits(self) -> bool {
        Self::ANY.least <= self.least && self.most <= Self::ANY.most
    }

    fn within(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    fn combine(self, other: Self, apply: fn(i64, i64) -> i64) -> Self {
        let corners =
            [self.least, self.most].map(|it| [apply(it, other.least), apply(it, other.most)]);
        let corners = corners.as_flattened().iter().copied();
        corners.fold(Self::new(i64::MAX, i64::MIN), |all, it| {
            Self::new(all.least.min(it), all.most.max(it))
        })
    }
}

struct Pass<'g> {
    graph: &'g mut Graph,
    dominators: Dominators,
    block: BlockId,
    ranges: SecondaryMap<NodeId, Range>,
    /// For a value, each that it is less than, and from which block on.
    upper_bounds: FxHashMap<NodeId, Vec<(NodeId, BlockId)>>,
}

pub(super) fn remove_checks(graph: &mut Graph) {
    let (dominators, ranges) = (Dominators::of(graph), SecondaryMap::with_default(Range::ANY));
    let upper_bounds = FxHashMap::default();
    let mut pass = Pass { graph, dominators, block: Graph::ENTRY, ranges, upper_bounds };
    for block in pass.graph.block_ids() {
        pass.block = block;
        pass.learn_from_branch();
        for phi in pass.graph[block].phis.clone() {
            pass.ranges[phi] = pass.of_phi(phi);
        }
        pass.graph[block].nodes.clone().into_iter().for_each(|node| pass.visit(node));
    }
}

impl Pass<'_> {
    fn learn_from_branch(&mut self) {
        let &[from] = &self.graph[self.block].predecessors[..] else { return };
        let end = &self.graph[*self.graph[from].nodes.last().expect("a block has an end")];
        let Op::Branch(Condition::Int(test)) = end.op else { return };
        let is_taken = self.graph[from].successors[0] == self.block;
        match if is_taken { test } else { test.complement() } {
            IntCC::SignedLessThan => self.learn_less(end.inputs[0], end.inputs[1]),
            IntCC::SignedGreaterThan => self.learn_less(end.inputs[1], end.inputs[0]),
            _ => {}
        }
    }

    fn learn_less(&mut self, value: NodeId, bound: NodeId) {
        let [value, bound] = [value, bound].map(|node| self.graph.root(node));
        self.upper_bounds.entry(value).or_default().push((bound, self.block));
    }

    fn bounds_of(&self, value: NodeId) -> impl Iterator<Item = NodeId> {
        let all = self.upper_bounds.get(&self.graph.root(value)).into_iter().flatten();
        all.rev()
            .take(MAX_BOUNDS)
            .filter(|(_, from)| self.dominators.dominates(*from, self.block))
            .map(|&(bound, _)| bound)
    }

    fn declared(&self, value: NodeId) -> Range {
        match self.graph[value].op {
            Op::Int32(constant) => Range::new(constant.into(), constant.into()),
            _ => self.ranges[value],
        }
    }

    /// The range of a value in the present block.
    fn range(&self, value: NodeId) -> Range {
        let most = self.bounds_of(value).map(|bound| self.declared(bound).most - 1).min();
        self.declared(value).within(Range::new(i64::MIN, most.unwrap_or(i64::MAX)))
    }

    /// A loop's variable that only moves one way, without wrapping, keeps its start as a bound.
    fn of_phi(&self, phi: NodeId) -> Range {
        let graph = &*self.graph;
        let from_edge = |(&input, &from): (&NodeId, &BlockId)| {
            let next = &graph[graph.root(input)];
            let step = match (next.op, next.inputs.last().map(|&it| graph[it].op)) {
                _ if from < self.block => return self.declared(input),
                (Op::Checked(CheckedOp::Add), Some(Op::Int32(step))) => i64::from(step),
                (Op::Checked(CheckedOp::Subtract), Some(Op::Int32(step))) => -i64::from(step),
                _ => return Range::ANY,
            };
            match graph.root(next.inputs[0]) == phi {
                true if step >= 0 => Range::new(Range::ANY.most, Range::ANY.most),
                true => Range::new(Range::ANY.least, Range::ANY.least),
                false => Range::ANY,
            }
        };
        let ranges = graph[phi].inputs.iter().zip(&graph[self.block].predecessors).map(from_edge);
        let cover =
            |all: Range, it: Range| Range::new(all.least.min(it.least), all.most.max(it.most));
        ranges.reduce(cover).unwrap_or(Range::ANY)
    }

    fn visit(&mut self, id: NodeId) {
        let (op, inputs) = (self.graph[id].op, self.graph[id].inputs.clone());
        if self.graph[id].repr != Repr::Int32 {
            return;
        }
        let [left, right] =
            [0, 1].map(|at| inputs.get(at).map_or(Range::ANY, |&it| self.range(it)));
        let (range, unchecked) = match op {
            Op::Check(condition @ Condition::Int(IntCC::UnsignedLessThan), true, _) => {
                let bound = self.graph.root(inputs[1]);
                let is_less =
                    left.most < right.least || self.bounds_of(inputs[0]).any(|it| it == bound);
                // A negative bound is a large one to this comparison.
                if right.least >= 0 && !is_less {
                    self.learn_less(inputs[0], bound);
                }
                let range = if right.least >= 0 {
                    left.within(Range::new(0, right.most - 1))
                } else {
                    left
                };
                (range, (is_less && left.least >= 0).then_some(Op::Assume(condition)))
            }
            Op::Check(condition @ Condition::Int(IntCC::SignedGreaterThanOrEqual), true, _) => {
                let range = left.within(Range::new(right.least, i64::MAX));
                (range, (left.least >= right.most).then_some(Op::Assume(condition)))
            }
            Op::Checked(operation) => checked(operation, left, right),
            Op::Int(operation) => (wrapping(operation, left, right), None),
            Op::Load(Field::Size | Field::TypedLength { .. }) | Op::ArgumentCount => {
                (Range::NATURAL, None)
            }
            Op::LoadTyped(element) if element.size() < 4 => {
                let values = 1 << (8 * element.size());
                use caroni_runtime::ElementType::{Int8, Int16};
                let least = if matches!(element, Int8 | Int16) { -values / 2 } else { 0 };
                (Range::new(least, least + values - 1), None)
            }
            Op::CodeUnit => (Range::new(0, 0xFFFF), None),
            Op::BooleanToInt => (Range::new(0, 1), None),
            _ if op.is_alias() => (left, None),
            _ => (Range::ANY, None),
        };
        self.ranges[id] = range;
        if let Some(unchecked) = unchecked {
            self.graph[id].op = unchecked;
            self.graph[id].checkpoint.take_if(|_| !unchecked.can_deoptimize());
        }
    }
}

/// The range of a result, and the operation that does the same here with fewer checks.
fn checked(operation: CheckedOp, left: Range, right: Range) -> (Range, Option<Op>) {
    let (exact, wrapping) = match operation {
        CheckedOp::Add => (left.combine(right, |a, b| a + b), IntOp::Add),
        CheckedOp::Subtract => (left.combine(right, |a, b| a - b), IntOp::Subtract),
        CheckedOp::Multiply | CheckedOp::MultiplyIgnoringSign => {
            (left.combine(right, |a, b| a * b), IntOp::Multiply)
        }
        CheckedOp::Remainder if left.least >= 0 => {
            let unchecked = (right.least > 0).then_some(Op::Int(IntOp::RemainderUnsigned));
            return (Range::new(0, left.most), unchecked);
        }
        CheckedOp::Divide | CheckedOp::Remainder => return (Range::ANY, None),
    };
    let has_no_minus_zero = operation != CheckedOp::Multiply
        || left.least.min(right.least) >= 0
        || left.least.max(right.least) > 0;
    let simpler = match (exact.fits(), wrapping) {
        (true, _) => Some(Op::Int(wrapping)),
        (_, IntOp::Multiply) => Some(Op::Checked(CheckedOp::MultiplyIgnoringSign)),
        _ => None,
    };
    (exact.within(Range::ANY), simpler.filter(|_| has_no_minus_zero))
}

fn wrapping(operation: IntOp, left: Range, right: Range) -> Range {
    let distance = (right.least == right.most).then_some(right.least & 31);
    let range = match (operation, distance) {
        (IntOp::Add, _) => left.combine(right, |a, b| a + b),
        (IntOp::And, _) => {
            let naturals = [left, right].into_iter().filter(|range| range.least >= 0);
            naturals.map(|range| range.most).min().map_or(Range::ANY, |most| Range::new(0, most))
        }
        (IntOp::Or | IntOp::Xor, _) if left.least >= 0 && right.least >= 0 => Range::new(
            0,
            (left.most.max(right.most).max(0) as u64 + 1).next_power_of_two() as i64 - 1,
        ),
        (IntOp::ShiftLeft, Some(by)) => Range::new(left.least << by, left.most << by),
        (IntOp::ShiftRight, Some(by)) => Range::new(left.least >> by, left.most >> by),
        (IntOp::ShiftRightUnsigned, Some(by)) => Range::new(0, i64::from(u32::MAX) >> by),
        _ => Range::ANY,
    };
    if range.fits() { range } else { Range::ANY }
}

#[cfg(test)]
mod tests {
    use super::super::sketch::Sketch;
    use super::*;

    /// The bounds checks and the overflow checks left in a loop over a store.
    fn checks_left(start: i32, test: IntCC, step: i32) -> (usize, usize) {
        let mut sketch = Sketch::new();
        let (store, [start, step]) =
            (sketch.parameter(0), [start, step].map(|it| sketch.graph.int32(it)));
        let size = sketch.add(Op::Load(Field::Size), &[store]);
        let turn = |sketch: &mut Sketch, index| {
            sketch.check(Condition::Int(IntCC::UnsignedLessThan), &[index, size]);
            sketch.add(Op::Checked(CheckedOp::Add), &[index, step])
        };
        let result =
            sketch.repeat(start, |_, index| (Condition::Int(test), vec![index, size]), turn);
        let graph = sketch.finish(result, remove_checks);
        let bounds = Sketch::count(&graph, |op| matches!(op, Op::Check(..)));
        (bounds, Sketch::count(&graph, |op| matches!(op, Op::Checked(_))))
    }

    #[test]
    fn counting_up_to_the_size_needs_no_check() {
        assert_eq!(checks_left(0, IntCC::SignedLessThan, 1), (0, 0));
    }

    #[test]
    fn an_index_that_has_passed_its_check_can_take_one_more() {
        assert_eq!(checks_left(0, IntCC::SignedLessThanOrEqual, 1), (1, 0));
    }

    #[test]
    fn a_loop_that_can_leave_the_range_keeps_its_checks() {
        assert_eq!(checks_left(0, IntCC::SignedLessThanOrEqual, 2), (1, 1));
        assert_eq!(checks_left(-1, IntCC::SignedLessThan, 1), (1, 0));
        assert_eq!(checks_left(0, IntCC::SignedLessThan, -1), (1, 1));
        assert_eq!(checks_left(0, IntCC::SignedLessThan, 2), (0, 1));
    }
}
