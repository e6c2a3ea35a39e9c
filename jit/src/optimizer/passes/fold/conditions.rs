//! Simplifying conditions.

use std::cmp::Ordering;

use caroni_runtime::Word;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};

use crate::optimizer::ir::*;

#[derive(PartialEq)]
pub(crate) enum Verdict {
    Open,
    Decided(bool),
    /// It holds just when this condition on these inputs has this truth.
    Same(Condition, bool, Inputs),
}

fn holds_for(condition: IntCC, ordering: Ordering) -> bool {
    use IntCC::*;
    match condition {
        Equal => ordering.is_eq(),
        NotEqual => ordering.is_ne(),
        SignedLessThan | UnsignedLessThan => ordering.is_lt(),
        SignedLessThanOrEqual | UnsignedLessThanOrEqual => ordering.is_le(),
        SignedGreaterThan | UnsignedGreaterThan => ordering.is_gt(),
        SignedGreaterThanOrEqual | UnsignedGreaterThanOrEqual => ordering.is_ge(),
    }
}

fn on_integers(condition: FloatCC) -> Option<IntCC> {
    Some(match condition {
        FloatCC::Equal => IntCC::Equal,
        FloatCC::LessThan => IntCC::SignedLessThan,
        FloatCC::LessThanOrEqual => IntCC::SignedLessThanOrEqual,
        FloatCC::GreaterThan => IntCC::SignedGreaterThan,
        FloatCC::GreaterThanOrEqual => IntCC::SignedGreaterThanOrEqual,
        _ => return None,
    })
}

impl Graph {
    pub(crate) fn simplify(&mut self, condition: Condition, inputs: &[NodeId]) -> Verdict {
        match self.simplify_once(condition, inputs) {
            Verdict::Same(simpler, truth, inputs) => match self.simplify(simpler, &inputs) {
                Verdict::Open => Verdict::Same(simpler, truth, inputs),
                Verdict::Decided(holds) => Verdict::Decided(holds == truth),
                Verdict::Same(simplest, holds, inputs) => {
                    Verdict::Same(simplest, holds == truth, inputs)
                }
            },
            verdict => verdict,
        }
    }

    fn simplify_once(&mut self, condition: Condition, inputs: &[NodeId]) -> Verdict {
        let Some(&first) = inputs.first() else { return Verdict::Open };
        let ty = self[first].ty;
        match condition {
            Condition::Truthy => self.simplify_truth(first),
            Condition::Type(wanted) if ty.is(wanted) => Verdict::Decided(true),
            Condition::Callable if ty.is(Type::FUNCTION) => Verdict::Decided(true),
            Condition::Ordinary if ty.is(Type::ARRAY) => Verdict::Decided(true),
            Condition::Identical => {
                let [left, right] = [first, inputs[1]].map(|input| self.root(input));
                let may_be_same = ty.intersects(self[inputs[1]].ty) && self.may_alias(left, right);
                if left == right || !may_be_same {
                    Verdict::Decided(may_be_same)
                } else {
                    Verdict::Open
                }
            }
            Condition::Int(test) => match (self.source(first), self.source(inputs[1])) {
                (Op::Int32(left), Op::Int32(right)) if test == test.unsigned() => {
                    Verdict::Decided(holds_for(test, (left as u32).cmp(&(right as u32))))
                }
                (Op::Int32(left), Op::Int32(right)) => {
                    Verdict::Decided(holds_for(test, left.cmp(&right)))
                }
                (Op::BooleanToInt, Op::Int32(0)) if test == IntCC::Equal => {
                    Verdict::Same(Condition::Truthy, false, [self.input(first, 0)][..].into())
                }
                _ => Verdict::Open,
            },
            Condition::Float(test) => {
                let Some(test) = on_integers(test) else { return Verdict::Open };
                for (test, is_unsigned) in [(test, false), (test.unsigned(), true)] {
                    let integers = inputs.iter().map(|&it| self.integer_behind(it, is_unsigned));
                    if let Some(integers) = integers.collect() {
                        return Verdict::Same(Condition::Int(test), true, integers);
                    }
                }
                Verdict::Open
            }
            _ if !ty.intersects(self.type_where(condition)) => Verdict::Decided(false),
            _ => Verdict::Open,
        }
    }

    fn simplify_truth(&mut self, value: NodeId) -> Verdict {
        let (ty, root) = (self[value].ty, &self[self.root(value)]);
        match root.op {
            Op::Boolean(truth) => Verdict::Decided(truth),
            Op::Int32(integer) => Verdict::Decided(integer != 0),
            Op::Immediate(word) => Verdict::Decided(
                word.as_number().map_or(word == Word::TRUE, |it| it != 0.0 && !it.is_nan()),
            ),
            Op::Box | Op::BooleanToInt | Op::IntToFloat | Op::UintToFloat => {
                Verdict::Same(Condition::Truthy, true, root.inputs.clone())
            }
            Op::Test(condition, holds) if condition.reads().is_empty() => {
                Verdict::Same(condition, holds, root.inputs.clone())
            }
            _ if root.repr == Repr::Tagged
                && ty.is(Type::OBJECT | Type::SYMBOL | Type::NULLISH) =>
            {
                Verdict::Same(Condition::Type(Type::NULLISH), false, [value][..].into())
            }
            _ => Verdict::Open,
        }
    }

    /// The signed or unsigned 32-bit integer that a double is known to equal.
    pub(super) fn integer_behind(&mut self, float: NodeId, is_unsigned: bool) -> Option<NodeId> {
        match (self.source(float), is_unsigned) {
            (Op::IntToFloat, false) | (Op::UintToFloat, true) => Some(self.input(float, 0)),
            (Op::Float64(bits), _) => {
                let number = f64::from_bits(bits);
                let integer = if is_unsigned { number as u32 as i32 } else { number as i32 };
                let back = if is_unsigned { f64::from(integer as u32) } else { integer.into() };
                (back.to_bits() == bits).then(|| self.int32(integer))
            }
            _ => None,
        }
    }
}
