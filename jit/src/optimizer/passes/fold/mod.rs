//! Local simplification, which looks only at an operation and at what computes its inputs. The
//! builder applies it to every new node, and `redundancy` again once it knows more.

mod conditions;
mod numbers;

use caroni_runtime::Word;
pub(crate) use conditions::Verdict;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use crate::optimizer::ir::*;

/// A constant index above this is not worth an offset of its own.
const MAX_FIELD_INDEX: i32 = 1 << 16;

impl Graph {
    /// Adds the simplest nodes that compute `op`.
    pub(crate) fn add(&mut self, at: Position, op: Op, inputs: &[NodeId]) -> NodeId {
        self.fold(at, op, inputs).unwrap_or_else(|| self.append(at, op, inputs))
    }

    /// The value in another representation, which can hold it.
    pub(crate) fn convert(&mut self, at: Position, value: NodeId, wanted: Repr) -> NodeId {
        let op = match (self[value].repr, wanted) {
            (present, _) if present == wanted => return value,
            (_, Repr::Tagged) => Op::Box,
            (Repr::Int32, _) => Op::IntToFloat,
            (Repr::Tagged, Repr::Int32) => Op::UnboxInt32,
            (Repr::Tagged, Repr::Float64) => Op::UnboxFloat64,
            (Repr::Boolean, _) => {
                let integer = self.add(at, Op::BooleanToInt, &[value]);
                return self.convert(at, integer, wanted);
            }
            (_, Repr::Boolean) => Op::Test(Condition::Truthy, true),
            _ => Op::Truncate,
        };
        self.add(at, op, &[value])
    }

    /// A node with the value of `op`, if there is a simpler way to it. New nodes go to `at`.
    pub(crate) fn fold(&mut self, at: Position, op: Op, inputs: &[NodeId]) -> Option<NodeId> {
        let &first = inputs.first()?;
        match op {
            Op::Check(Condition::Type(Type::SMI), true, _)
                if self[self.unboxed(first)].repr == Repr::Float64 =>
            {
                let exact = Op::Exact { accepts_minus_zero: false };
                let integer = self.add(at, exact, &[self.unboxed(first)]);
                Some(self.add(at, Op::Box, &[integer]))
            }
            Op::Check(condition, holds, _) => {
                (self.simplify(condition, inputs) == Verdict::Decided(holds)).then_some(first)
            }
            Op::Test(condition, holds) => match self.simplify(condition, inputs) {
                Verdict::Open => None,
                Verdict::Decided(truth) => Some(self.constant(Op::Boolean(truth == holds))),
                Verdict::Same(Condition::Truthy, true, inputs)
                    if holds && self[inputs[0]].repr == Repr::Boolean =>
                {
                    Some(inputs[0])
                }
                Verdict::Same(simpler, truth, inputs) => {
                    Some(self.append(at, Op::Test(simpler, truth == holds), &inputs))
                }
            },
            Op::Box => {
                let word = match self.source(first) {
                    Op::Int32(value) => Word::smi(value),
                    Op::Float64(bits) => Word::number(f64::from_bits(bits)),
                    Op::Boolean(value) => Word::boolean(value),
                    Op::IntToFloat => return Some(self.add(at, op, &[self.input(first, 0)])),
                    _ => return None,
                };
                Some(self.immediate(word))
            }
            Op::Load(Field::Size) => match self.source(first) {
                Op::Allocate(index) => {
                    Some(self.int32(self.allocations[index as usize].header.aux() as i32))
                }
                Op::Helper(Helper::Flatten) => Some(self.add(at, op, &[self.input(first, 0)])),
                Op::Helper(Helper::Character) => Some(self.int32(1)),
                _ => None,
            },
            Op::LoadElement | Op::StoreElement => {
                // The index's own node stands for its bounds check, which the access must follow.
                let (Op::Allocate(_), Op::Int32(index @ 0..MAX_FIELD_INDEX)) =
                    (self.source(first), self[inputs[1]].op)
                else {
                    return None;
                };
                let field = Field::Element(index as u32);
                Some(match inputs.get(2) {
                    Some(&value) => self.append(at, Op::Store(field), &[first, value]),
                    None => self.append(at, Op::Load(field), &[first]),
                })
            }
            Op::Helper(Helper::Flatten) => {
                matches!(self.source(first), Op::Helper(Helper::Flatten | Helper::Character))
                    .then_some(first)
            }
            Op::Helper(equality @ (Helper::StrictEqual | Helper::LooseEqual)) => {
                self.fold_equality(at, equality == Helper::StrictEqual, [first, inputs[1]])
            }
            Op::Inherits if !self[first].ty.intersects(Type::OBJECT) => {
                Some(self.constant(Op::Boolean(false)))
            }
            _ => self.fold_number(at, op, inputs),
        }
    }

    /// An input of the node that computes `value`.
    fn input(&self, value: NodeId, index: usize) -> NodeId {
        self[self.root(value)].inputs[index]
    }

    fn fold_equality(&mut self, at: Position, strict: bool, sides: [NodeId; 2]) -> Option<NodeId> {
        let [left, right] = sides.map(|side| self[side].ty);
        let both = left | right;
        let (condition, repr) = if both.is(Type::SMI) {
            (Condition::Int(IntCC::Equal), Repr::Int32)
        } else if both.is(Type::NUMBER) {
            (Condition::Float(FloatCC::Equal), Repr::Float64)
        } else if strict {
            let is_by_identity = left.is(Type::UNIQUE)
                || right.is(Type::UNIQUE)
                || both.is(Type::UNIQUE | Type::SMI);
            (is_by_identity.then_some(Condition::Identical)?, Repr::Tagged)
        } else if [Type::OBJECT | Type::NULL, Type::BOOLEAN, Type::STRING]
            .iter()
            .any(|it| both.is(*it))
        {
            return Some(self.add(at, Op::Helper(Helper::StrictEqual), &sides));
        } else {
            let other = sides[usize::from(left.is(Type::NULLISH))];
            let is_nullish = Op::Test(Condition::Type(Type::NULLISH), true);
            return (left.is(Type::NULLISH) || right.is(Type::NULLISH))
                .then(|| self.add(at, is_nullish, &[other]));
        };
        let sides = sides.map(|side| self.convert(at, side, repr));
        Some(self.add(at, Op::Test(condition, true), &sides))
    }
}

#[cfg(test)]
mod tests {
    use super::super::redundancy::eliminate;
    use super::super::sketch::Sketch;
    use super::*;

    #[test]
    fn a_truncated_sum_of_integers_wraps() {
        let mut sketch = Sketch::new();
        let integers = [0, 1].map(|index| sketch.integer_parameter(index));
        let floats = integers.map(|integer| sketch.add(Op::IntToFloat, &[integer]));
        let sum = sketch.add(Op::Float(FloatOp::Add), &floats);
        let truncated = sketch.add(Op::Truncate, &[sum]);
        let graph = sketch.finish(truncated, eliminate);
        let result = &graph[Sketch::returned(&graph)];
        assert_eq!((result.op, &result.inputs[..]), (Op::Int(IntOp::Add), &integers[..]));
    }

    #[test]
    fn a_truncated_product_of_integers_keeps_its_rounding() {
        let mut sketch = Sketch::new();
        let integers = [0, 1].map(|index| sketch.integer_parameter(index));
        let floats = integers.map(|integer| sketch.add(Op::IntToFloat, &[integer]));
        let product = sketch.add(Op::Float(FloatOp::Multiply), &floats);
        let truncated = sketch.add(Op::Truncate, &[product]);
        assert_eq!(Sketch::returned(&sketch.finish(truncated, eliminate)), truncated);
    }

    #[test]
    fn constants_that_overflow_are_left_to_deoptimize() {
        let mut sketch = Sketch::new();
        let [most, one] = [i32::MAX, 1].map(|value| sketch.graph.int32(value));
        let less = sketch.add(Op::Checked(CheckedOp::Subtract), &[most, one]);
        let sum = sketch.add(Op::Checked(CheckedOp::Add), &[less, less]);
        let graph = sketch.finish(sum, eliminate);
        assert_eq!(Sketch::returned(&graph), sum);
        assert_eq!(graph[graph[sum].inputs[0]].op, Op::Int32(i32::MAX - 1));
    }
}
