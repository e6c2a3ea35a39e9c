//! The built-in functions that become nodes.

use caroni_runtime::optimized::{Inlined, Reason};
use caroni_runtime::{ElementsKind, Word};
use cranelift_codegen::ir::condcodes::IntCC;

use super::arguments::Actual;
use super::calls::CallSite;
use super::elements::FAST;
use super::{Builder, Built};
use crate::optimizer::ir::*;

const NUMERIC: Type = Type::NUMBER.union(Type::ODDBALL);

impl Builder<'_, '_> {
    /// `None` if this call of it is better made as any other.
    pub(super) fn inline_native(
        &mut self,
        native: Inlined,
        site: &CallSite,
    ) -> Option<Built<NodeId>> {
        use Inlined::*;
        let is_past_end = self.has_failed(Reason::OutOfBounds);
        let has_failed = self.misjudgements() > usize::from(is_past_end);
        let is_own_target =
            site.new_target.is_none_or(|it| self.graph.root(it) == self.graph.root(site.callee));
        let float = |builder: &mut Self, operation| builder.math(operation, &site.arguments);
        Some(match (native, &site.arguments[..]) {
            (Call, _) => {
                self.call_through(site, site.arguments.get(1..).unwrap_or_default().to_vec())
            }
            (Apply, _) => return self.apply(site),
            _ if has_failed || !is_own_target => return None,
            (Abs, &[value]) if self.has_type(value, Type::SMI) => self.absolute_integer(value),
            (Min | Max, &[left, right])
                if [left, right].iter().all(|&it| self.has_type(it, Type::SMI)) =>
            {
                self.integer_math(
                    if matches!(native, Min) { IntOp::Min } else { IntOp::Max },
                    &[left, right],
                )
            }
            (Abs, [_]) => float(self, FloatOp::Abs),
            (Ceil, [_]) => float(self, FloatOp::Ceil),
            (Floor, [_]) => float(self, FloatOp::Floor),
            (Round, [_]) => float(self, FloatOp::Round),
            (Trunc, [_]) => float(self, FloatOp::Trunc),
            (Sqrt, [_]) => float(self, FloatOp::Sqrt),
            (Fround, [_]) => float(self, FloatOp::Fround),
            (Min, [_, _, ..]) => float(self, FloatOp::Min),
            (Max, [_, _, ..]) => float(self, FloatOp::Max),
            (Unary(function), [_]) => float(self, FloatOp::Unary(function as usize)),
            (Binary(function), [_, _]) => float(self, FloatOp::Binary(function as usize)),
            (Imul, [_, _]) => self.integer_math(IntOp::Multiply, &site.arguments),
            (Clz32, [_]) => self.integer_math(IntOp::LeadingZeros, &site.arguments),

            (CharCodeAt | CharAt, &[index]) => {
                self.character_at(site.this, index, matches!(native, CharAt), is_past_end)
            }
            (FromCharCode, &[code]) => self.string_of_code(code),
            (Push, &[value]) if self.prototypes_lack_elements() => self.push(site.this, value),
            (Pop, []) => self.pop(site.this),
            (IsArray, &[value]) => self.is_array(value),
            (TypedLength, []) => self.typed_length(site.this),
            (ArrayConstructor, []) => {
                let shape = self.broker.array_shape(ElementsKind::PackedSmi);
                Ok(self.allocate_array(shape, &[], None))
            }
            (ArrayConstructor, &[length]) => {
                self.smi(length).map(|length| self.add(Op::Helper(Helper::NewArray), &[length]))
            }
            (StandIn(stand_in), arguments) if arguments.len() == stand_in.argument_count => {
                return self.call_stand_in(stand_in, site);
            }
            _ => return None,
        })
    }

    fn math(&mut self, operation: FloatOp, arguments: &[NodeId]) -> Built<NodeId> {
        let floats: Vec<_> =
            arguments.iter().map(|&it| self.float(it, NUMERIC)).collect::<Built<_>>()?;
        let (&first, others) = floats.split_first().expect("there is an argument");
        if others.is_empty() {
            return Ok(self.add(Op::Float(operation), &[first]));
        }
        Ok(others
            .iter()
            .fold(first, |result, &next| self.add(Op::Float(operation), &[result, next])))
    }

    fn integer_math(&mut self, operation: IntOp, arguments: &[NodeId]) -> Built<NodeId> {
        let integers: Inputs =
            arguments.iter().map(|&it| self.truncated(it, NUMERIC)).collect::<Built<_>>()?;
        Ok(self.add(Op::Int(operation), &integers))
    }

    fn absolute_integer(&mut self, value: NodeId) -> Built<NodeId> {
        let (zero, integer) = (self.graph.int32(0), self.smi(value)?);
        let negated = self.add(Op::Checked(CheckedOp::Subtract), &[zero, integer]);
        Ok(self.add(Op::Int(IntOp::Max), &[integer, negated]))
    }

    fn character_at(
        &mut self,
        string: NodeId,
        index: NodeId,
        wants_string: bool,
        is_past_end: bool,
    ) -> Built<NodeId> {
        let (string, index) = (self.require_type(string, Type::STRING)?, self.index(index)?);
        let read = |builder: &mut Self| {
            let unit = builder.code_unit(string, index)?;
            Ok(if wants_string {
                builder.add(Op::Helper(Helper::Character), &[unit])
            } else {
                unit
            })
        };
        if !is_past_end {
            return read(self);
        }
        let empty = self.broker.empty_string();
        let nothing = if wants_string { self.object(empty) } else { self.graph.float64(f64::NAN) };
        self.or_else(read, |_| Ok(nothing))
    }

    fn string_of_code(&mut self, code: NodeId) -> Built<NodeId> {
        let inputs = [self.truncated(code, NUMERIC)?, self.graph.int32(u16::MAX.into())];
        let unit = self.add(Op::Int(IntOp::And), &inputs);
        Ok(self.add(Op::Helper(Helper::Character), &[unit]))
    }

    pub(super) fn require_fast_array(&mut self, value: NodeId) -> Built<NodeId> {
        let array = self.require_type(value, Type::ARRAY)?;
        self.require(FAST, &[array], Reason::WrongElements)
    }

    fn step(&mut self, integer: NodeId, by: i32) -> NodeId {
        let by = self.graph.int32(by);
        self.add(Op::Int(IntOp::Add), &[integer, by])
    }

    fn push(&mut self, array: NodeId, value: NodeId) -> Built<NodeId> {
        let array = self.require_fast_array(array)?;
        let length = self.load(Field::ArrayLength, array);
        self.add(Op::Helper(Helper::PutElement), &[array, length, value]);
        Ok(self.step(length, 1))
    }

    /// The store keeps its capacity.
    fn pop(&mut self, array: NodeId) -> Built<NodeId> {
        let array = self.require_fast_array(array)?;
        let (length, zero) = (self.load(Field::ArrayLength, array), self.graph.int32(0));
        let take_last = |builder: &mut Self, length| {
            let (store, last) = (builder.load(Field::Storage, array), builder.step(length, -1));
            let value = builder.require_element(store, last)?;
            let hole = builder.graph.immediate(Word::HOLE);
            builder.add(Op::StoreElement, &[store, last, hole]);
            builder.store(Field::ArrayLength, array, last);
            Ok(value)
        };
        let is_filled = Condition::Int(IntCC::SignedGreaterThan);
        self.choose(is_filled, &[length, zero], take_last, |builder| Ok(builder.undefined()))
    }

    fn is_array(&mut self, value: NodeId) -> Built<NodeId> {
        self.add(Op::Check(Condition::Proxy, false, Reason::WrongType), &[value]);
        Ok(self.add(Op::Test(Condition::Type(Type::ARRAY), true), &[value]))
    }

    fn typed_length(&mut self, array: NodeId) -> Built<NodeId> {
        let is_fixed =
            self.known_object(array).and_then(|it| self.broker.fixed_typed_array(it)).is_some();
        let is_typed = Condition::TypedArray(None);
        let array =
            if is_fixed { array } else { self.require(is_typed, &[array], Reason::WrongType)? };
        let ([_, length], most) = (self.typed_view(array), self.graph.int32(i32::MAX));
        self.require(Condition::Int(IntCC::UnsignedLessThan), &[length, most], Reason::Overflow)
    }

    /// The call that `call` or `apply` makes.
    fn forwarded(&mut self, site: &CallSite, arguments: Vec<NodeId>) -> CallSite {
        let this = site.arguments.first().copied().unwrap_or_else(|| self.undefined());
        CallSite { callee: site.this, this, arguments, ..site.clone() }
    }

    fn call_through(&mut self, site: &CallSite, arguments: Vec<NodeId>) -> Built<NodeId> {
        let site = self.forwarded(site, arguments);
        self.call(site)
    }

    fn apply(&mut self, site: &CallSite) -> Option<Built<NodeId>> {
        let list = site.arguments.get(1).copied().filter(|&it| !self.has_type(it, Type::NULLISH));
        match list.map_or(Some(Actual::Known(Vec::new())), |list| self.actual_arguments(list))? {
            Actual::Known(values) => Some(self.call_through(site, values)),
            Actual::OfOutermost => {
                let site = self.forwarded(site, Vec::new());
                Some(Ok(self.call_plainly(CallKind::Forward, &site)))
            }
        }
    }
}
