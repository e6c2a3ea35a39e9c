//! Constants, and values in the form that an operation needs.

use caroni_runtime::optimized::{Constant, ConstantId, Reason};
use caroni_runtime::{Kind, ShapeView, Word};
use cranelift_codegen::ir::condcodes::IntCC;

use super::{Builder, Built};
use crate::optimizer::ir::*;

impl Builder<'_, '_> {
    pub(super) fn undefined(&mut self) -> NodeId {
        self.graph.immediate(Word::UNDEFINED)
    }

    pub(super) fn constant(&mut self, constant: Constant) -> NodeId {
        match constant {
            Constant::Immediate(word) => self.graph.immediate(word),
            Constant::Object(id) => self.object(id),
        }
    }

    pub(super) fn object(&mut self, id: ConstantId) -> NodeId {
        self.graph.object(id, Type::of_kind(self.broker.kind(id)))
    }

    /// The heap object that a value is known to be.
    pub(super) fn known_object(&self, value: NodeId) -> Option<ConstantId> {
        if let Op::Object(id) = self.graph.source(value) { Some(id) } else { None }
    }

    pub(super) fn known_function(&self, value: NodeId) -> Option<ConstantId> {
        self.known_object(value).filter(|&id| self.broker.kind(id) == Kind::JsFunction)
    }

    pub(super) fn has_type(&self, value: NodeId, ty: Type) -> bool {
        self.graph[value].ty.is(ty)
    }

    /// Tells the graph of a shape, and gives its id.
    pub(super) fn shape_id(&mut self, shape: ShapeView) -> u32 {
        self.graph.shapes.insert(shape.id, shape);
        shape.id
    }

    pub(super) fn has_shape(&mut self, shape: ShapeView) -> Condition {
        Condition::Shapes(ShapeSet::new([self.shape_id(shape)]))
    }

    pub(super) fn boxed(&mut self, value: NodeId) -> NodeId {
        self.graph.convert(self.position(), value, Repr::Tagged)
    }

    pub(super) fn require_type(&mut self, value: NodeId, ty: Type) -> Built<NodeId> {
        let reason = match ty {
            _ if self.has_type(value, ty) => return Ok(value),
            Type::SMI => Reason::NotSmi,
            Type::STRING => Reason::NotString,
            _ if ty.contains(Type::NUMBER) && !ty.contains(Type::STRING) => Reason::NotNumber,
            _ => Reason::WrongType,
        };
        self.require(Condition::Type(ty), &[value], reason)
    }

    /// Requires a value to be `expected`, and gives that.
    pub(super) fn require_same(
        &mut self,
        value: NodeId,
        expected: ConstantId,
        reason: Reason,
    ) -> Built<NodeId> {
        let expected = self.object(expected);
        self.require(Condition::Identical, &[value, expected], reason).map(|_| expected)
    }

    pub(super) fn smi(&mut self, value: NodeId) -> Built<NodeId> {
        let smi = self.require_type(value, Type::SMI)?;
        Ok(self.add(Op::UnboxInt32, &[smi]))
    }

    /// ToNumber of a value that is required to be of `ty`, which has only numbers and oddballs.
    pub(super) fn float(&mut self, value: NodeId, ty: Type) -> Built<NodeId> {
        let checked = self.require_type(value, ty)?;
        Ok(self.add(Op::UnboxFloat64, &[checked]))
    }

    /// ToInt32, as [`float`](Self::float) is ToNumber.
    pub(super) fn truncated(&mut self, value: NodeId, ty: Type) -> Built<NodeId> {
        let is_unboxed = self.graph.unboxed(value) != value;
        let checked = if is_unboxed { value } else { self.require_type(value, ty)? };
        let integer = self.add(Op::Truncate, &[checked]);
        Ok(self.graph.low_bits(self.position(), integer))
    }

    /// The integer that a key is required to equal.
    pub(super) fn index(&mut self, key: NodeId) -> Built<NodeId> {
        if self.function.misses.is_some() {
            return self.integer_if_any(key);
        }
        Ok(self.add(Op::Exact { accepts_minus_zero: true }, &[key]))
    }

    pub(super) fn require_below(&mut self, index: NodeId, bound: NodeId) -> Built<NodeId> {
        self.require(Condition::Int(IntCC::UnsignedLessThan), &[index, bound], Reason::OutOfBounds)
    }

    pub(super) fn require_natural(&mut self, integer: NodeId, reason: Reason) -> Built<NodeId> {
        let inputs = [integer, self.graph.int32(0)];
        self.require(Condition::Int(IntCC::SignedGreaterThanOrEqual), &inputs, reason)
    }
}
